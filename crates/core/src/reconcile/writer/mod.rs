//! All of one target's objects: which to compute next, what to write, and what to do when that fails.

mod summary;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::{Duration, Instant},
};

use jiff::Timestamp;
use serde_json::Value;

pub use super::row::{Evaluation, Seen};
use super::{
    report::{Problem, Reason},
    row::{self, FailedWrites, Row, Step},
    stand_back::StandBack,
    unrest::Unrest,
    view::Input,
};
use crate::{
    api::{
        error::{Class, Error},
        meta::Key,
    },
    related::Touched,
    source::{Computed, Fields, Storage, WORD},
};

/// After a conflict, the watch has so long to bring the newer version. Then the object is read.
const WATCH_LAG: Duration = Duration::from_secs(3);
/// Between any two retries, so that a fleet whose writes are all refused is not retried at full speed.
const RETRY_SPACING: Duration = Duration::from_millis(100);
/// After a write that breaks the schema, such as a status that lacks the owner's required fields. A change to the
/// object ends the wait.
const AFTER_INVALID: Duration = Duration::from_secs(600);

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// How long to wait for the owner's own write to carry a change.
    pub grace: Duration,
    pub owner_creates_status: bool,
    pub storage: Storage,
    /// The owner of a built-in view's target is known to rest, so it is never probed.
    pub may_probe: bool,
    /// Each write of ours raises the object's generation.
    pub writes_to_object: bool,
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
    pub report_changed: bool,
    stand_back: Option<StandBack>,
    pub unrest: Unrest,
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
    ReportHarm(Key, Problem),
    /// Fields that are not stored have changed, so no watch will tell of it.
    Announce {
        key: Key,
        before: Fields,
        after: Fields,
    },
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
        self.queue.clear();
        self.listed = false;
        self.list_error = cause;
        self.was_forbidden = false;
        self.report_changed = true;
        self.unrest.interrupt();
        keys
    }

    pub fn finish_list(&mut self, now: Instant) {
        self.listed = true;
        self.list_error = None;
        self.report_changed = true;
        self.touch(&Touched::All, now);
    }

    /// Returns the fields that the object had before, if it is not new and this version is.
    pub fn put(&mut self, key: &Key, seen: Seen, now: Instant) -> Option<Fields> {
        let mut before = None;
        match self.rows.get_mut(key) {
            Some(row) if row.knows(&seen) => return None,
            Some(row) => {
                // The watch can bring the result of the row's first write before the server's answer does.
                self.report_changed |= !row.is_looked_at();
                before = Some(row::fields(row.previous()));
                let may_judge = self.stand_back.is_none() || self.unrest.is_probing();
                if let Some(step) = row.update(seen).filter(|_| self.settings.may_probe && may_judge) {
                    self.unrest.changed(key, step, row.stores_fields(), now);
                }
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
        self.unrest.forget(key);
        self.report_changed = true;
    }

    pub fn has(&self, key: &Key) -> bool {
        self.rows.contains_key(key)
    }

    pub fn version(&self, key: &Key) -> Option<u64> {
        self.rows.get(key).map(|row| row.version)
    }

    /// See [`Row::previous`]. `None` until the row has been computed.
    pub fn remembered(&self, key: &Key) -> Option<Fields> {
        let row = self.rows.get(key)?;
        row.evaluation.as_ref().map(|_| row::fields(row.previous()))
    }

    /// From now on, the rows that `record` withholds the fields from store none.
    pub fn stand_back(&mut self, record: Option<StandBack>, now: Instant) {
        if record == self.stand_back {
            return;
        }
        let before = std::mem::replace(&mut self.stand_back, record);
        self.report_changed = true;
        let keys: Vec<Key> = self.rows.keys().cloned().collect();
        for key in keys {
            if withholds(&before, &key) != withholds(&self.stand_back, &key) {
                self.rows.entry(key.clone()).and_modify(|row| row.hurry());
                self.schedule(&key, now);
            }
        }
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
        if !self.listed {
            return;
        }
        let Some(row) = self.rows.get_mut(key) else { return };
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
        if let Some(failed_writes) = &mut row.failed_writes
            && matches!(failed_writes.error.class, Class::Conflict | Class::NotFound)
            && failed_writes.until.take_if(|until| *until <= now).is_some()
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
        let evaluation = evaluation(&computed, awaits_owner);
        let had_failed = row.failed_writes.is_some();
        if row.evaluation.as_ref().is_none_or(|before| before.problem != evaluation.problem) {
            self.report_changed = true;
        }
        row.evaluation = Some(evaluation);

        let mut effects = Vec::new();
        let storage = &self.settings.storage;
        let is_withheld =
            withholds(&self.stand_back, &key) || (storage.waits_for_status && !row.input.has_owners_status);
        let mut to_store = computed.fields.clone();
        to_store.retain(|name, _| computed.foreign.contains(name) || !(is_withheld || storage.unstored.contains(name)));
        if let Some(before) = row.keep_unstored(&computed.fields, &to_store) {
            effects.push(Effect::Announce { key: key.clone(), before, after: computed.fields });
        }

        if row.should_try_removal(&row::text(&to_store)) {
            to_store.retain(|name, _| computed.foreign.contains(name));
        }
        let desired = row::text(&to_store);
        if row.notices_fight(&desired, now.instant) {
            effects.push(Effect::ReportFight(key.clone()));
        }
        let was_echoed = row.is_echoed();
        if self.settings.writes_to_object && row.notices_echo(&desired, now.instant) {
            effects.push(Effect::ReportHarm(key.clone(), summary::echo_problem()));
        }
        self.report_changed |= row.is_echoed() != was_echoed;
        let step = row.step(desired, self.settings.grace, may_write && !awaits_owner, now.instant);
        if had_failed && row.failed_writes.is_none() {
            self.report_changed = true;
        }
        if let Some(expires) = computed.expires {
            let wait = Duration::try_from(expires.duration_since(now.wall)).unwrap_or_default();
            self.schedule(&key, now.instant + wait);
        }
        match step {
            Step::Rest => {}
            Step::Wait(until) => self.schedule(&key, until),
            Step::Write { wrong_since } => {
                let mut status = merge_patch(job.previous, to_store);
                status.retain(|name, _| {
                    !computed.foreign.contains(name) && !self.settings.storage.unstored.contains(name)
                });
                effects.push(Effect::Write(Write { key, version: job.version, status, wrong_since }));
            }
        }
        effects
    }

    /// Takes the answer to a write on top of `version`. Returns the error if it is worth a report.
    /// The caller then [`put`](Self::put)s the object that the server has answered with.
    pub fn answered(&mut self, key: &Key, version: u64, answer: Result<u64, Error>, now: Instant) -> Option<Error> {
        let is_forbidden = answer.as_ref().is_err_and(|error| error.class == Class::Forbidden);
        self.report_changed |= is_forbidden != self.was_forbidden;
        self.was_forbidden = is_forbidden;
        let row = self.rows.get_mut(key)?;
        self.report_changed |= !row.is_looked_at() || row.failed_writes.is_some();
        row.answered();
        let earlier = row.failed_writes.take();
        let error = match answer {
            Ok(stored) if stored > version => {
                let was_refused = earlier
                    .is_some_and(|failed_writes| matches!(failed_writes.error.class, Class::Denied | Class::Forbidden));
                if was_refused && !row.has_sent_a_removal() {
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
        let mut retry = earlier.map(|failed_writes| failed_writes.retry).unwrap_or_default();
        let delay = retry.failed();
        let mut until = match error.class {
            Class::Conflict | Class::NotFound => now + WATCH_LAG,
            Class::Invalid => now + AFTER_INVALID,
            _ => now + delay.max(error.retry_after.unwrap_or_default()),
        };
        if error.class != Class::Invalid && retry.failures() > 1 {
            until = self.last_retry.map_or(until, |last| until.max(last + RETRY_SPACING));
            self.last_retry = Some(until);
        }
        let failed_writes = FailedWrites { retry, error, until: Some(until) };
        let lasting = failed_writes.refusal().cloned();
        row.failed_writes = Some(Box::new(failed_writes));
        self.report_changed |= lasting.is_some();
        self.schedule(key, until);
        lasting
    }

    /// One refusal has ended, so the others may have too.
    fn retry_refused(&mut self, now: Instant) {
        let mut keys = Vec::new();
        for (key, row) in &mut self.rows {
            if let Some(failed_writes) = &mut row.failed_writes
                && matches!(failed_writes.error.class, Class::Denied | Class::Forbidden)
                && failed_writes.until.take().is_some()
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
}

fn withholds(record: &Option<StandBack>, key: &Key) -> bool {
    record.as_ref().is_some_and(|record| record.withholds(key))
}

fn evaluation(computed: &Computed, awaits_owner: bool) -> Evaluation {
    let problem = if awaits_owner {
        let message = "its owner has written no status, and has rules that ours would make the first one fail";
        Some(Problem::new(Reason::WriteRefused, message))
    } else if let Some(name) = computed.foreign.first() {
        Some(Problem::new(Reason::FieldOwned, format!("another manager writes status.{name}")))
    } else {
        computed.failures.first().map(|failure| Problem::new(Reason::EvaluationFailed, failure))
    };
    Evaluation {
        word: computed.fields.get(WORD).and_then(Value::as_str).unwrap_or_default().into(),
        caused_by: computed.caused_by.as_deref().map(Box::from),
        problem: problem.map(Box::new),
    }
}

fn merge_patch(previous: Fields, mut desired: Fields) -> Fields {
    for (name, _) in previous {
        desired.entry(name).or_insert(Value::Null);
    }
    desired
}
