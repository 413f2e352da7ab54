//! One target object, and the decision whether to write to it now.

use std::time::Duration;

use compact_str::CompactString;
use tokio::time::Instant;

use super::fight::Fight;
use crate::{source::k0rdent::Word, telemetry::Written, view::Input};

pub struct Row {
    pub version: CompactString,
    pub input: Input,
    /// Our fields as the server has them, as JSON.
    stored: Box<str>,
    /// What we sent on top of `version`. Nothing more is sent until the watch shows how that went.
    sent: Option<Box<str>>,
    /// Somebody else has changed our fields since they were last compared.
    overwritten: bool,
    wrong_since: Option<Instant>,
    /// It was found in a list, so no owner is about to answer a change.
    listed: bool,
    fight: Fight,
    pub failed_writes: u32,
    pub queued: bool,
    /// `None` until its fields have been computed once.
    pub outcome: Option<Outcome>,
}

#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub word: Option<Word>,
    pub failure: Option<Box<str>>,
}

#[derive(Debug, PartialEq)]
pub enum Step {
    Rest,
    Wait(Instant),
    Write { wrong_since: Instant },
}

impl Row {
    pub fn new(version: &str, input: Input, stored: Box<str>, listed: bool) -> Self {
        Self {
            version: version.into(),
            input,
            stored,
            sent: None,
            overwritten: false,
            wrong_since: None,
            listed,
            fight: Fight::over(Written::Status),
            failed_writes: 0,
            queued: false,
            outcome: None,
        }
    }

    pub fn update(&mut self, version: &str, input: Input, stored: Box<str>) {
        self.overwritten |= *self.sent.take().as_ref().unwrap_or(&self.stored) != stored;
        // The owner has answered. What is still wrong comes from a later change, which gets its own grace.
        if stored != self.stored {
            self.wrong_since = None;
        }
        (self.version, self.input, self.stored) = (version.into(), input, stored);
    }

    /// The write on top of `version` changed nothing, so no event will follow it.
    pub fn unsent(&mut self, stored: Option<Box<str>>) {
        self.sent = None;
        if let Some(stored) = stored {
            self.stored = stored;
        }
    }

    /// As of the last step.
    pub fn is_right(&self) -> bool {
        self.wrong_since.is_none()
    }

    /// Also says whether a fight has just begun.
    pub fn step(&mut self, desired: &str, grace: Duration, may_write: bool, now: Instant) -> (Step, bool) {
        if self.sent.is_some() {
            return (Step::Rest, false);
        }
        let overwritten = std::mem::take(&mut self.overwritten);
        if *self.stored == *desired {
            (self.wrong_since, self.listed) = (None, false);
            return (Step::Rest, false);
        }
        let fighting = overwritten && self.fight.undone(now);
        let wrong_since = *self.wrong_since.get_or_insert(now);
        let grace_ends = Some(wrong_since + grace).filter(|end| !self.listed && *end > now);
        let step = match grace_ends.max(self.fight.truce(now)) {
            _ if !may_write => Step::Rest,
            Some(end) => Step::Wait(end),
            None => {
                self.fight.wrote(now);
                (self.sent, self.listed) = (Some(desired.into()), false);
                Step::Write { wrong_since }
            }
        };
        (step, fighting)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GRACE: Duration = Duration::from_secs(2);

    fn settled(now: Instant) -> Row {
        let mut row = Row::new("1", Input::default(), "a".into(), true);
        assert_eq!(row.step("a", GRACE, true, now).0, Step::Rest);
        row
    }

    #[test]
    fn grace_runs_from_the_first_change_that_the_owner_has_not_answered() {
        let start = Instant::now();
        let at = |seconds| start + Duration::from_secs(seconds);
        let mut row = settled(start);
        assert_eq!(row.step("b", GRACE, true, at(0)).0, Step::Wait(at(2)));
        assert_eq!(row.step("c", GRACE, true, at(1)).0, Step::Wait(at(2)));
        row.update("2", Input::default(), "c".into());
        assert_eq!(row.step("d", GRACE, true, at(2)).0, Step::Wait(at(4)));
        assert_eq!(row.step("e", GRACE, true, at(4)).0, Step::Write { wrong_since: at(2) });
    }

    #[test]
    fn a_listed_row_is_written_at_once_and_only_once() {
        let now = Instant::now();
        let mut row = Row::new("1", Input::default(), "a".into(), true);
        assert_eq!(row.step("b", GRACE, false, now).0, Step::Rest);
        assert_eq!(row.step("b", GRACE, true, now).0, Step::Write { wrong_since: now });
        assert_eq!(row.step("b", GRACE, true, now).0, Step::Rest);
    }

    #[test]
    fn many_quick_changes_that_nobody_undoes_are_no_fight() {
        let now = Instant::now();
        let mut row = settled(now);
        for change in 0..20 {
            let value = change.to_string();
            assert_eq!(row.step(&value, Duration::ZERO, true, now), (Step::Write { wrong_since: now }, false));
            row.update(&value, Input::default(), value.as_str().into());
        }
    }
}
