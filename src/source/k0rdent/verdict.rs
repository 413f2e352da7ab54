//! What a table of rules concludes.

use super::{
    clock::Clock,
    objects::{MESSAGE_LIMIT, Time},
    reasons::{Reason, Word},
};
use crate::{source::explanation::Cause, text};

#[derive(Debug, PartialEq)]
pub struct Verdict {
    pub word: Word,
    pub reason: Reason,
    /// What made the rule match, the most telling first.
    pub causes: Vec<Cause>,
    /// When the objects say that this began.
    pub began: Option<Time>,
    /// When the verdict may change although no object does.
    pub expires: Option<Time>,
}

/// Work that reads as one thing while it shows progress, and as another after the timeout.
pub struct Work {
    pub under_way: (Word, Reason),
    pub given_up: (Word, Reason),
    pub last_progress: Option<Time>,
    pub causes: Vec<Cause>,
}

impl Verdict {
    pub fn new(word: Word, reason: Reason) -> Self {
        Self { word, reason, causes: Vec::new(), began: None, expires: None }
    }

    /// It began with the first cause that has a time.
    pub fn with(self, causes: Vec<Cause>) -> Self {
        Self { began: Time::of(causes.iter().find_map(|cause| cause.since)), causes, ..self }
    }

    pub fn since(self, began: Option<Time>) -> Self {
        Self { began: began.or(self.began), ..self }
    }

    /// A restored object can have conditions that are older than itself.
    pub fn not_before(self, created: Option<Time>) -> Self {
        Self { began: self.began.and_then(|began| created.max(Some(began))), ..self }
    }

    pub fn until(self, expires: Option<Time>) -> Self {
        Self { expires: self.expires.into_iter().chain(expires).min(), ..self }
    }

    pub fn of(work: Work, clock: &Clock) -> Self {
        let deadline = work.last_progress.map(|progress| progress + clock.timeout);
        if deadline.is_some_and(|deadline| clock.now < deadline) {
            let (word, reason) = work.under_way;
            return Self::new(word, reason).with(work.causes).since(work.last_progress).until(deadline);
        }
        let (word, reason) = work.given_up;
        let verdict = Self::new(word, reason).with(work.causes);
        // A fault that came long after the last change began by itself.
        let began = verdict.began.max(deadline);
        verdict.since(began)
    }

    /// The first cause and how many more there are, where the word calls for one.
    pub fn error_summary(&self) -> Option<String> {
        if !matches!(self.word, Word::Failed | Word::Degraded | Word::Deleting) {
            return None;
        }
        let (first, rest) = self.causes.split_first()?;
        let before = match first.objects.len() {
            0 => String::new(),
            1 => "1 cluster: ".to_owned(),
            count => format!("{count} clusters: "),
        };
        let after = if rest.is_empty() { String::new() } else { format!(" (+{} more)", rest.len()) };
        Some(format!("{before}{}{after}", text::one_line(&first.message, MESSAGE_LIMIT - before.len() - after.len())))
    }
}
