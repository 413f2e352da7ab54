//! One target object, and the decision whether to write to it now.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use compact_str::CompactString;

use super::{Written, fight::Fight, report::Problem, view::Input};
use crate::{api::error::Error, source::Fields};

/// Display fields as JSON, which is several times smaller than a map. Keys are sorted, so equal means the same.
pub type Text = Box<str>;

const NO_FIELDS: &str = "{}";

pub fn text(fields: &Fields) -> Text {
    serde_json::to_string(fields).unwrap_or_default().as_str().into()
}

pub fn fields(text: &str) -> Fields {
    serde_json::from_str(text).unwrap_or_default()
}

/// A target object at one version.
pub struct Seen {
    pub version: u64,
    pub input: Input,
    pub stored: Fields,
}

pub struct Row {
    pub version: u64,
    pub input: Arc<Input>,
    /// Our fields as the server has them.
    stored: Text,
    /// What they were before an owner's write erased them, so that a time such as `shortStatusSince` outlasts that.
    erased: Option<Text>,
    /// What we sent on top of `version`. Nothing more is sent until we know how that went.
    sent: Option<Text>,
    /// Somebody else has changed our fields since they were last compared.
    overwritten: bool,
    wrong_since: Option<Instant>,
    /// It was found in a list, so no owner is about to answer a change.
    listed: bool,
    fight: Fight,
    /// When it is next looked at.
    pub due: Option<Instant>,
    /// It is not computed again before then.
    pub rests_until: Option<Instant>,
    pub setback: Option<Box<Setback>>,
    /// `None` until its fields have been computed once.
    pub outcome: Option<Outcome>,
}

/// The writes in a row that were not taken, and the last one's error.
pub struct Setback {
    pub count: u32,
    pub error: Error,
    /// Nothing is sent before then, unless the object changes.
    pub until: Option<Instant>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Outcome {
    pub word: CompactString,
    pub caused_by: Option<Box<str>>,
    /// Why a cell is missing, although the fields are as computed.
    pub problem: Option<Box<Problem>>,
}

#[derive(Debug, PartialEq)]
pub enum Step {
    Rest,
    Wait(Instant),
    Write { wrong_since: Instant },
}

impl Row {
    pub fn new(seen: Seen, listed: bool) -> Self {
        Self {
            version: seen.version,
            input: Arc::new(seen.input),
            stored: text(&seen.stored),
            erased: None,
            sent: None,
            overwritten: false,
            wrong_since: None,
            listed,
            fight: Fight::over(Written::Status),
            due: None,
            rests_until: None,
            setback: None,
            outcome: None,
        }
    }

    /// A watch that began under an older schema hides the newer fields, so one version can come twice, and differ.
    pub fn knows(&self, seen: &Seen) -> bool {
        if seen.version != self.version {
            return seen.version < self.version;
        }
        let stored = fields(&self.stored);
        seen.stored.keys().all(|name| stored.contains_key(name))
    }

    pub fn update(&mut self, seen: Seen) {
        let stored = text(&seen.stored);
        let sent = self.sent.take();
        let expected = sent.as_ref().unwrap_or(&self.stored);
        if stored != *expected {
            self.overwritten = true;
        }
        if stored != self.stored {
            // The owner has answered. What is still wrong comes from a later change, which gets its own grace.
            self.wrong_since = None;
            let before = std::mem::replace(&mut self.stored, stored);
            let is_erased = &*self.stored == NO_FIELDS && sent.as_deref() != Some(NO_FIELDS);
            self.erased = if is_erased { Some(before) } else { None };
        }
        if let Some(setback) = &mut self.setback {
            setback.until = None;
        }
        self.version = seen.version;
        self.input = Arc::new(seen.input);
    }

    /// The fields as they are, or as they were before they were erased.
    pub fn previous(&self) -> &str {
        self.erased.as_deref().unwrap_or(&self.stored)
    }

    /// The write on top of `version` stored nothing. Returns what it held.
    pub fn unsend(&mut self) -> Option<Text> {
        self.sent.take()
    }

    /// Whether its first computation, and the write that this called for, are behind it.
    pub fn is_looked_at(&self) -> bool {
        self.outcome.is_some() && !(self.listed && self.sent.is_some())
    }

    /// Whether a fight has just become worth a report. Call it before [`Row::step`].
    pub fn notices_fight(&mut self, desired: &str, now: Instant) -> bool {
        if self.sent.is_some() {
            return false;
        }
        let was_overwritten = std::mem::take(&mut self.overwritten);
        was_overwritten && *self.stored != *desired && self.fight.undone(now)
    }

    pub fn step(&mut self, desired: Text, grace: Duration, may_write: bool, now: Instant) -> Step {
        if self.sent.is_some() {
            return Step::Rest;
        }
        if self.stored == desired {
            self.wrong_since = None;
            self.listed = false;
            self.setback = None;
            self.erased = None;
            return Step::Rest;
        }
        let wrong_since = *self.wrong_since.get_or_insert(now);
        if !may_write {
            return Step::Rest;
        }
        let grace_ends = if self.listed { None } else { Some(wrong_since + grace) };
        let retry_at = self.setback.as_ref().and_then(|setback| setback.until);
        if let Some(end) = grace_ends.max(retry_at).max(self.fight.holds_until(now)).filter(|end| *end > now) {
            return Step::Wait(end);
        }
        self.fight.wrote(now);
        self.sent = Some(desired);
        Step::Write { wrong_since }
    }

    /// The server has answered its first write.
    pub fn answered(&mut self) {
        self.listed = false;
    }
}
