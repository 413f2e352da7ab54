//! All of one target's objects: which to compute next, what to write, and what to do when that fails.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::{Duration, Instant},
};

use jiff::Timestamp;
use serde_json::Value;

pub use super::row::{Outcome, Seen};
use super::{
    backoff,
    report::{Failures, Objects, Problem, Reason},
    row::{self, Row, Setback, Step},
    view::Input,
};
use crate::{
    api::{
        error::{Class, Error},
        meta::Key,
    },
    related::Touched,
    source::{Computed, Fields, WORD},
};

/// After a conflict, the watch has so long to bring the newer version. Then the object is read.
const WATCH_LAG: Duration = Duration::from_secs(3);
/// Between any two retries, so that a fleet whose writes are all refused is not retried at full speed.
const RETRY_SPACING: Duration = Duration::from_millis(100);
/// Failures that pass by themselves are reported only from so many in a row.
const HICCUPS: u32 = 3;

#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    /// How long to wait for the owner's own write to carry a change.
    pub grace: Duration,
    pub owner_creates_status: bool,
}

/// The monotonic clock for waits, and the wall clock for what cells say.
#[derive(Clone, Copy, Debug)]
pub struct Now {
    pub instant: Instant,
    pub wall: Timestamp,
}

#[derive(Default)]
pub struct Rows {
    settings: Settings,
    rows: BTreeMap<Key, Box<Row>>,
    queue: BTreeSet<(Instant, Key)>,
    listed: bool,
    /// Why the objects cannot be listed.
    list_error: Option<Error>,
    last_retry: Option<Instant>,
    /// The last write was refused for want of a right, whether or not its row still needs it.
    pub was_forbidden: bool,
    /// There may be something new to say in the policy's status.
    pub has_news: bool,
}

/// What to do for a row that is due.
pub enum Job {
    Compute(Computation),
    /// Read the object, since its watch is silent about a version that exists.
    Read(Key),
}

/// All that it takes to compute a row with no lock held.
pub struct Computation {
    pub key: Key,
    pub version: u64,
    pub input: Arc<Input>,
    pub previous: Fields,
}

#[derive(Debug, PartialEq)]
pub enum Effect {
    Write(Write),
    ReportFight(Key),
}

#[derive(Debug, PartialEq)]
pub struct Write {
    pub key: Key,
    pub version: u64,
    /// A merge patch of the status, with null for a field that should not be there.
    pub status: Fields,
    pub wrong_since: Instant,
}

impl Rows {
    pub fn new(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
    }

    /// Forgets every row, since a list follows. Returns their keys.
    pub fn lose(&mut self, cause: Option<Error>) -> Vec<Key> {
        let keys = std::mem::take(&mut self.rows).into_keys().collect();
        *self = Self { list_error: cause, has_news: true, ..Self::new(self.settings) };
        keys
    }

    pub fn finish_list(&mut self, now: Instant) {
        self.listed = true;
        self.list_error = None;
        self.has_news = true;
        self.touch(&Touched::All, now);
    }

    /// Returns the fields that the object had before, if it is not new and this version is.
    pub fn put(&mut self, key: &Key, seen: Seen, now: Instant) -> Option<Fields> {
        let mut before = None;
        match self.rows.get_mut(key) {
            Some(row) if row.knows(&seen) => return None,
            Some(row) => {
                before = Some(row::fields(row.previous()));
                row.update(seen);
            }
            None => {
                self.rows.insert(key.clone(), Box::new(Row::new(seen, !self.listed)));
            }
        }
        self.schedule(key, now);
        before
    }

    pub fn remove(&mut self, key: &Key) {
        if let Some(due) = self.rows.remove(key).and_then(|row| row.due) {
            self.queue.remove(&(due, key.clone()));
        }
        self.has_news = true;
    }

    pub fn has(&self, key: &Key) -> bool {
        self.rows.contains_key(key)
    }

    pub fn has_seen(&self, key: &Key, version: u64) -> bool {
        self.rows.get(key).is_some_and(|row| row.version >= version)
    }

    pub fn touch(&mut self, touched: &Touched, now: Instant) {
        let keys: Vec<Key> = match touched {
            _ if !self.listed => return,
            Touched::One(key) => return self.schedule(key, now),
            Touched::Selected(selector) => self.keys_where(|row| row.input.is_selected(selector)),
            Touched::All => self.keys_where(|_| true),
        };
        for key in keys {
            self.schedule(&key, now);
        }
    }

    fn keys_where(&self, test: impl Fn(&Row) -> bool) -> Vec<Key> {
        self.rows.iter().filter(|(_, row)| test(row)).map(|(key, _)| key.clone()).collect()
    }

    /// Of several times for one row the earliest wins, so each look at a row schedules the next one anew.
    fn schedule(&mut self, key: &Key, at: Instant) {
        let Some(row) = self.rows.get_mut(key).filter(|_| self.listed) else { return };
        let at = row.rests_until.map_or(at, |end| at.max(end));
        if row.due.is_some_and(|due| due <= at) {
            return;
        }
        if let Some(later) = row.due.replace(at) {
            self.queue.remove(&(later, key.clone()));
        }
        self.queue.insert((at, key.clone()));
    }

    pub fn next_due(&self) -> Option<Instant> {
        self.queue.first().map(|(due, _)| *due)
    }

    /// The row is not due again within `pace`.
    pub fn next_job(&mut self, now: Instant, pace: Duration) -> Option<Job> {
        if self.next_due()? > now {
            return None;
        }
        let (_, key) = self.queue.pop_first()?;
        let row = self.rows.get_mut(&key)?;
        row.due = None;
        if !pace.is_zero() {
            row.rests_until = Some(now + pace);
        }
        if let Some(setback) = &mut row.setback
            && matches!(setback.error.class, Class::Conflict | Class::NotFound)
            && setback.until.take_if(|until| *until <= now).is_some()
        {
            return Some(Job::Read(key));
        }
        let previous = row::fields(row.previous());
        Some(Job::Compute(Computation { key, version: row.version, input: row.input.clone(), previous }))
    }

    /// Takes the result of a [`Job::Compute`].
    pub fn computed(&mut self, job: Computation, computed: Computed, may_write: bool, now: Now) -> Vec<Effect> {
        let key = job.key;
        // A newer version has made the row due again.
        let Some(row) = self.rows.get_mut(&key).filter(|row| row.version == job.version) else { return Vec::new() };
        let awaits_owner = self.settings.owner_creates_status && !row.input.has_status;
        let outcome = outcome(&computed, awaits_owner);
        let had_setback = row.setback.is_some();
        if row.outcome.as_ref().is_none_or(|before| before.problem != outcome.problem) {
            self.has_news = true;
        }
        row.outcome = Some(outcome);

        let mut effects = Vec::new();
        let desired = row::text(&computed.fields);
        if row.notices_fight(&desired, now.instant) {
            effects.push(Effect::ReportFight(key.clone()));
        }
        let step = row.step(desired, self.settings.grace, may_write && !awaits_owner, now.instant);
        if had_setback && row.setback.is_none() {
            self.has_news = true;
        }
        if let Some(expires) = computed.expires {
            let wait = Duration::try_from(expires.duration_since(now.wall)).unwrap_or_default();
            self.schedule(&key, now.instant + wait);
        }
        match step {
            Step::Rest => {}
            Step::Wait(until) => self.schedule(&key, until),
            Step::Write { wrong_since } => {
                let status = merge_patch(job.previous, computed);
                effects.push(Effect::Write(Write { key, version: job.version, status, wrong_since }));
            }
        }
        effects
    }

    /// Takes the answer to a write on top of `version`. Returns the error if it has just become worth a report.
    /// The caller then [`put`](Self::put)s the object that the server has answered with.
    pub fn answered(&mut self, key: &Key, version: u64, answer: Result<u64, Error>, now: Instant) -> Option<Error> {
        let is_forbidden = answer.as_ref().is_err_and(|error| error.class == Class::Forbidden);
        self.has_news |= is_forbidden != self.was_forbidden;
        self.was_forbidden = is_forbidden;
        let row = self.rows.get_mut(key)?;
        self.has_news |= !row.is_looked_at() || row.setback.is_some();
        row.answered();
        let earlier = row.setback.take();
        let error = match answer {
            Ok(stored) if stored > version => {
                if earlier.is_some_and(|setback| matches!(setback.error.class, Class::Denied | Class::Forbidden)) {
                    self.retry_refused(now);
                }
                return None;
            }
            _ if row.version != version => return None,
            // The server prunes unknown fields with a mere warning, and takes a moment to load a new schema.
            Ok(_) => Error::unavailable("the API server dropped the fields"),
            Err(error) => error,
        };
        row.unsend();
        let count = earlier.map_or(0, |setback| setback.count);
        let mut until = now + retry_delay(&error, count);
        if error.class != Class::Invalid && count > 0 {
            until = self.last_retry.map_or(until, |last| until.max(last + RETRY_SPACING));
            self.last_retry = Some(until);
        }
        let setback = Setback { count: count + 1, error, until: Some(until) };
        let lasting = refusal(&setback).cloned();
        row.setback = Some(Box::new(setback));
        self.has_news |= lasting.is_some();
        self.schedule(key, until);
        lasting
    }

    /// One refusal has ended, so the others may have too.
    fn retry_refused(&mut self, now: Instant) {
        let mut keys = Vec::new();
        for (key, row) in &mut self.rows {
            if let Some(setback) = &mut row.setback
                && matches!(setback.error.class, Class::Denied | Class::Forbidden)
                && setback.until.take().is_some()
            {
                keys.push(key.clone());
            }
        }
        self.last_retry = None;
        for key in keys {
            self.schedule(&key, now);
        }
    }

    pub fn is_listed(&self) -> bool {
        self.listed
    }

    /// Each row that has been computed, with its fields as JSON.
    pub fn outcomes(&self) -> impl Iterator<Item = (&Key, &Outcome, &str)> {
        self.rows.iter().filter_map(|(key, row)| Some((key, row.outcome.as_ref()?, row.previous())))
    }

    pub fn summary(&self) -> Objects {
        let unreachable = |error: &Error| Problem::new(Reason::TargetUnreachable, error);
        let mut obstacle = self.list_error.as_ref().map(unreachable);
        let mut failures = Failures::default();
        let mut is_complete = self.listed;
        for (key, row) in &self.rows {
            is_complete &= row.is_looked_at();
            let refused = row.setback.as_deref().and_then(refusal);
            if obstacle.is_none() {
                obstacle = refused.filter(|error| error.class == Class::Forbidden).map(unreachable);
            }
            let computed = || row.outcome.as_ref()?.problem.as_deref().cloned();
            let Some(problem) = refused.map(Problem::of_write).or_else(computed) else { continue };
            failures.count += 1;
            if failures.example.as_ref().is_none_or(|example| problem.reason < example.reason) {
                failures.example = Some(Problem::new(problem.reason, format!("{key}: {}", problem.message)));
            }
        }
        Objects { listed: self.listed, obstacle, failures: if is_complete { Some(failures) } else { None } }
    }
}

fn outcome(computed: &Computed, awaits_owner: bool) -> Outcome {
    let problem = if awaits_owner {
        let message = "its owner has written no status, and has rules that ours would make the first one fail";
        Some(Problem::new(Reason::WriteRefused, message))
    } else if let Some(name) = computed.foreign.first() {
        Some(Problem::new(Reason::FieldOwned, format!("another manager writes status.{name}")))
    } else {
        computed.failures.first().map(|failure| Problem::new(Reason::EvaluationFailed, failure))
    };
    Outcome {
        word: computed.fields.get(WORD).and_then(Value::as_str).unwrap_or_default().into(),
        caused_by: computed.caused_by.as_deref().map(Box::from),
        problem: problem.map(Box::new),
    }
}

fn merge_patch(previous: Fields, computed: Computed) -> Fields {
    let mut status = computed.fields;
    for (name, _) in previous {
        status.entry(name).or_insert(Value::Null);
    }
    for name in &computed.foreign {
        status.remove(name);
    }
    status
}

/// How long to wait after a write has failed, with `earlier` failures before it.
fn retry_delay(error: &Error, earlier: u32) -> Duration {
    match error.class {
        Class::Conflict | Class::NotFound => WATCH_LAG,
        // Such as a status that lacks the owner's required fields. A change to the object ends the wait.
        Class::Invalid => Duration::from_secs(600),
        Class::Denied => backoff(Duration::from_secs(2), earlier, Duration::from_secs(20)),
        Class::Forbidden | Class::Throttled | Class::Unavailable | Class::Expired => {
            let ours = backoff(Duration::from_millis(250), earlier, Duration::from_secs(15));
            ours.max(error.retry_after.unwrap_or_default())
        }
    }
}

/// The error, if it is more than a hiccup.
fn refusal(setback: &Setback) -> Option<&Error> {
    let lasts = match setback.error.class {
        Class::Conflict | Class::NotFound => false,
        Class::Invalid | Class::Denied => true,
        Class::Forbidden | Class::Throttled | Class::Unavailable | Class::Expired => setback.count > HICCUPS,
    };
    if lasts { Some(&setback.error) } else { None }
}
