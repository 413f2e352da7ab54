//! One target object, and the decision whether to write to it now.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use compact_str::CompactString;

use super::{Written, echo::Echo, fight::Fight, report::Problem, retry::Retry, view::Input};
use crate::{
    api::error::{Class, Error},
    source::{Fields, WORD, activity},
};

/// Display fields as JSON, which is several times smaller than a map. Keys are sorted, so equal means the same.
pub type Text = Box<str>;

const NO_FIELDS: &str = "{}";

pub fn text(fields: &Fields) -> Text {
    serde_json::to_string(fields).unwrap_or_default().as_str().into()
}

pub fn fields(text: &str) -> Fields {
    serde_json::from_str(text).unwrap_or_default()
}

fn is_ready(text: &str) -> bool {
    fields(text).get(WORD).is_some_and(|word| word == "Ready")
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
    /// The fields as last computed, if some of them are not to be stored.
    unstored: Option<Text>,
    /// What we sent on top of `version`. Nothing more is sent until we know how that went.
    sent: Option<Text>,
    /// Somebody else has changed our fields since they were last compared.
    overwritten: bool,
    wrong_since: Option<Instant>,
    /// It was found in a list, or statline itself has changed its mind, so no owner is about to answer a change.
    listed: bool,
    fight: Fight,
    /// Under `writeTo: Object`, with the fields as last computed.
    echo: Option<Box<(Echo, Text)>>,
    /// When it is next looked at.
    pub due: Option<Instant>,
    /// It is not computed again before then.
    pub rests_until: Option<Instant>,
    pub failed_writes: Option<Box<FailedWrites>>,
    /// `None` until its fields have been computed once.
    pub evaluation: Option<Evaluation>,
}

/// The writes in a row that were not taken, and the last one's error.
pub struct FailedWrites {
    pub retry: Retry,
    pub error: Error,
    /// Nothing is sent before then, unless the object changes.
    pub until: Option<Instant>,
}

impl FailedWrites {
    /// The error, if it is worth a report.
    pub fn refusal(&self) -> Option<&Error> {
        let lasts = match self.error.class {
            Class::Conflict | Class::NotFound => false,
            Class::Invalid | Class::Denied => true,
            Class::Forbidden | Class::Throttled | Class::Unavailable | Class::Expired => self.retry.is_lasting(),
        };
        if lasts { Some(&self.error) } else { None }
    }
}

/// What the metrics and the report need of a row's last computation.
#[derive(Debug, Default, PartialEq)]
pub struct Evaluation {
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
            unstored: None,
            sent: None,
            overwritten: false,
            wrong_since: None,
            listed,
            fight: Fight::over(Written::Status),
            echo: None,
            due: None,
            rests_until: None,
            failed_writes: None,
            evaluation: None,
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

    /// Returns what the owner has changed, for a policy's target.
    pub fn update(&mut self, mut seen: Seen) -> Option<activity::Step> {
        let activities = seen.input.activity.as_mut().zip(self.input.activity.as_ref());
        let step = activities.map(|(activity, before)| activity.follow(before));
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
        // A denial is seldom about one version, so a busy object must not cost a denied write for each.
        if let Some(failed_writes) =
            self.failed_writes.as_mut().filter(|failed_writes| failed_writes.error.class != Class::Denied)
        {
            failed_writes.until = None;
        }
        self.version = seen.version;
        self.input = Arc::new(seen.input);
        step
    }

    /// The fields as they are, or as they were before they were erased, or as they would be if they were stored.
    pub fn previous(&self) -> &str {
        self.unstored.as_deref().or(self.erased.as_deref()).unwrap_or(&self.stored)
    }

    pub fn stores_fields(&self) -> bool {
        &*self.stored != NO_FIELDS
    }

    /// Notes all that was computed, and the part of it to store. Returns the fields from before, if they were not stored
    /// either and have changed.
    pub fn keep_unstored(&mut self, computed: &Fields, to_store: &Fields) -> Option<Fields> {
        if computed.len() == to_store.len() {
            // They stay at hand until they are back in the object.
            if let Some(unstored) = self.unstored.take()
                && !self.stores_fields()
            {
                self.erased = Some(unstored);
            }
            return None;
        }
        let before = self.unstored.replace(text(computed))?;
        if self.unstored.as_ref() == Some(&before) { None } else { Some(fields(&before)) }
    }

    /// The next write does not wait for the owner's.
    pub fn hurry(&mut self) {
        self.listed = true;
        self.failed_writes = None;
        self.fight = Fight::over(Written::Status);
    }

    /// The write on top of `version` stored nothing. Returns what it held.
    pub fn unsend(&mut self) -> Option<Text> {
        self.sent.take()
    }

    /// Whether its first computation, and the write that this called for, are behind it.
    pub fn is_looked_at(&self) -> bool {
        self.evaluation.is_some() && !(self.listed && self.sent.is_some())
    }

    /// Whether a fight has just become worth a report. Call it before [`Row::step`].
    pub fn notices_fight(&mut self, desired: &str, now: Instant) -> bool {
        if self.sent.is_some() {
            return false;
        }
        let was_overwritten = std::mem::take(&mut self.overwritten);
        was_overwritten && *self.stored != *desired && self.fight.undone(now)
    }

    /// Whether our writes have just turned out to set off their own next change. Call it before [`Row::step`].
    pub fn notices_echo(&mut self, desired: &Text, now: Instant) -> bool {
        let (echo, before) = &mut **self.echo.get_or_insert_default();
        let has_changed = std::mem::replace(before, desired.clone()) != *desired;
        if has_changed && self.stored == *desired {
            // The owner's own write has carried it.
            *echo = Echo::default();
        }
        has_changed && echo.changed(now)
    }

    pub fn is_denied(&self) -> bool {
        self.failed_writes.as_ref().is_some_and(|failed_writes| failed_writes.error.class == Class::Denied)
    }

    /// Wrong cells that may not be changed are worse than none, so every other try is to remove them.
    pub fn should_try_removal(&self, desired: &Text) -> bool {
        let is_its_turn =
            self.failed_writes.as_ref().is_some_and(|failed_writes| failed_writes.retry.failures() % 2 == 1);
        self.is_denied() && is_its_turn && self.stores_fields() && self.stored != *desired
    }

    pub fn has_sent_a_removal(&self) -> bool {
        self.sent.as_deref() == Some(NO_FIELDS)
    }

    pub fn is_echoed(&self) -> bool {
        self.echo.as_ref().is_some_and(|echo| echo.0.is_a_loop())
    }

    pub fn step(&mut self, desired: Text, grace: Duration, may_write: bool, now: Instant) -> Step {
        if self.sent.is_some() {
            return Step::Rest;
        }
        if self.stored == desired {
            self.wrong_since = None;
            self.listed = false;
            self.failed_writes = None;
            self.erased = None;
            return Step::Rest;
        }
        let wrong_since = *self.wrong_since.get_or_insert(now);
        if !may_write {
            return Step::Rest;
        }
        // People gate on Ready, so its end waits for no owner.
        let leaves_ready = is_ready(&self.stored) && !is_ready(&desired);
        let grace_ends = if self.listed || leaves_ready { None } else { Some(wrong_since + grace) };
        let retry_at = self.failed_writes.as_ref().and_then(|failed_writes| failed_writes.until);
        let echo_ends = self.echo.as_ref().filter(|_| !leaves_ready).and_then(|echo| echo.0.holds_until());
        if let Some(end) =
            grace_ends.max(retry_at).max(echo_ends).max(self.fight.holds_until(now)).filter(|end| *end > now)
        {
            return Step::Wait(end);
        }
        self.fight.wrote(now);
        if let Some(echo) = &mut self.echo {
            echo.0.wrote(now);
        }
        self.sent = Some(desired);
        Step::Write { wrong_since }
    }

    /// The server has answered its first write.
    pub fn answered(&mut self) {
        self.listed = false;
    }
}
