//! What a row says while a kind that its word depends on cannot be listed. Every source shares this.

use super::{
    Purpose,
    explanation::Cause,
    status::{Memory, Word},
};
use crate::related::{Delay, Loaded};

/// The reason of a word that is Unknown for this cause.
pub const REASON: &str = "EvidenceUnavailable";
pub const MEANING: &str = "Something that the word depends on has been out of reach for a minute, or since an edit.";

/// A related kind that is out of reach.
#[derive(Clone, Debug, PartialEq)]
pub struct Gap {
    pub resource: String,
    /// What was last seen of it is too old to go by.
    pub is_overdue: bool,
}

/// What becomes of the word that was computed from the objects in sight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    Show,
    /// The cells keep their values.
    Hold,
    /// The word is Unknown, with [`REASON`].
    Unknown,
}

/// The word that the objects in sight give.
#[derive(Clone, Copy)]
pub struct Partial {
    /// `None` if they give none.
    pub word: Option<Word>,
    /// See [`super::Computed::is_evident`].
    pub is_evident: bool,
    /// What is asked of the object has changed since the cells were computed, so they are about something else.
    pub follows_an_edit: bool,
}

impl Gap {
    /// A command has seen nothing earlier that it could go by. Nor does a follower decide that time is up.
    pub fn new<Objects>(loaded: &Loaded<Objects>, need: usize, purpose: Purpose) -> Self {
        let is_overdue = match purpose {
            Purpose::Show => true,
            Purpose::Admit { leads: false } => false,
            Purpose::Write | Purpose::Admit { leads: true } => loaded.delay(need) == Delay::Overdue,
        };
        Self { resource: loaded.needs()[need].resource.clone(), is_overdue }
    }

    pub fn cause(&self) -> Cause {
        Cause::new(format!("statline cannot list {}", self.resource), None)
    }

    /// For the label `caused_by`, so that one kind raises one alert.
    pub fn blame(&self) -> String {
        format!("Kind/{}", self.resource)
    }
}

/// `before` is what the cells said.
pub fn weigh<R: ToString>(
    gap: Option<&Gap>,
    computed: Partial,
    before: Option<&Memory<R>>,
    purpose: Purpose,
) -> Answer {
    let was_unavailable = before.is_some_and(|before| before.reason.to_string() == REASON);
    let word_before = before.map(|before| before.word);
    let Some(gap) = gap else {
        let is_for_the_leader = was_unavailable && !computed.is_evident && purpose == Purpose::Admit { leads: false };
        return if is_for_the_leader { Answer::Hold } else { Answer::Show };
    };
    if computed.is_evident {
        // A short gap, as in a slow start, is no cause to reword a fault that is known.
        let is_known = word_before == computed.word && !gap.is_overdue;
        return if is_known { Answer::Hold } else { Answer::Show };
    }
    match computed.word.filter(|word| word_before == Some(Word::Ready) && *word != Word::Ready) {
        _ if gap.is_overdue || was_unavailable => Answer::Unknown,
        // What is in sight ends a Ready. But a timeout may have missed the progress that is out of sight.
        Some(word) if word.is_fault() => Answer::Unknown,
        Some(_) => Answer::Show,
        None if computed.follows_an_edit && word_before == Some(Word::Ready) => Answer::Unknown,
        None => Answer::Hold,
    }
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::{Answer::*, Word::*, *};

    #[test]
    fn a_fault_shows_at_once_and_any_other_word_lasts_only_until_the_gap_is_overdue() {
        let (writer, follower) = (Purpose::Write, Purpose::Admit { leads: false });
        for (is_overdue, before, word, purpose, expected) in [
            (Some(false), (Ready, "Ready"), Some(Ready), writer, Hold),
            (Some(false), (Ready, "Ready"), None, writer, Hold),
            (Some(true), (Ready, "Ready"), Some(Ready), writer, Answer::Unknown),
            (Some(false), (Ready, "Ready"), Some(Updating), follower, Show),
            (Some(false), (Ready, "Ready"), Some(Degraded), follower, Show),
            (Some(false), (Degraded, "HelmFailed"), Some(Degraded), writer, Hold),
            (Some(false), (Degraded, "HelmFailed"), Some(Deleting), writer, Show),
            (Some(true), (Degraded, "HelmFailed"), Some(Degraded), writer, Show),
            (Some(true), (Degraded, "ServiceFailed"), Some(Ready), writer, Answer::Unknown),
            (None, (Word::Unknown, REASON), Some(Ready), writer, Show),
            (None, (Word::Unknown, REASON), Some(Ready), follower, Hold),
            (None, (Word::Unknown, REASON), Some(Degraded), follower, Show),
        ] {
            let gap = is_overdue.map(|is_overdue| Gap { resource: "pods".into(), is_overdue });
            let memory = Memory { word: before.0, reason: before.1, since: Timestamp::UNIX_EPOCH.into() };
            let is_evident = matches!(word, Some(Degraded | Deleting));
            let computed = Partial { word, is_evident, follows_an_edit: false };
            assert_eq!(weigh(gap.as_ref(), computed, Some(&memory), purpose), expected, "{gap:?} {before:?} {word:?}");
        }
    }
}
