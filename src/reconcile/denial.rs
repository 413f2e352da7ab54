//! Notices the writes that admission has added our fields to, and that the server then did not store.
//!
//! Validation comes after the webhook, so only the owner hears of a denial. While the cells are right the writer has
//! nothing to send, and would never find out. A suspect write is therefore tried again as a dry run.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use crate::{api::meta::Key, source::Fields};

/// A sample is enough: a denied owner tries again, or meets the denial on its next object.
const MOST_SUSPECTS: usize = 16;
/// A write that was stored has come through the watch by then.
const WATCH_LAG: Duration = Duration::from_secs(1);
/// A write that changes nothing stores nothing either, so it is suspect only if it keeps coming for so long.
const REPEATED_FOR: Duration = Duration::from_secs(5);
const LEAST_REPEATS: u32 = 3;
const FORGOTTEN_AFTER: Duration = Duration::from_secs(15);
/// Between two dry runs.
const SPACING: Duration = Duration::from_secs(5);
/// Some owners write the same status on every pass. Each dry run for them makes the next wait twice as long.
const MOST_DOUBLINGS: u32 = 6;

#[derive(Default)]
pub struct Suspects {
    writes: BTreeMap<Key, Suspect>,
    last_dry_run: Option<Instant>,
    dry_runs_for_no_ops: u32,
}

struct Suspect {
    /// The version that it was on top of.
    version: u64,
    first: Instant,
    last: Instant,
    repeats: u32,
    write: Sample,
}

/// A write as admission has left it.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    pub fields: Fields,
    pub changes_anything: bool,
}

impl Suspects {
    /// `sample` is called only if there is room, so that most of an owner's writes cost nothing more.
    pub fn admitted(&mut self, key: &Key, version: u64, sample: impl FnOnce() -> Sample, now: Instant) {
        let has_room = self.writes.len() < MOST_SUSPECTS;
        match self.writes.get_mut(key) {
            Some(suspect) if suspect.version == version => {
                suspect.last = now;
                suspect.repeats += 1;
                if !suspect.write.changes_anything {
                    suspect.write = sample();
                }
            }
            // The one before was stored. Once that has been seen, a later write takes its place.
            Some(_) => {}
            None if has_room => {
                self.writes
                    .insert(key.clone(), Suspect { version, first: now, last: now, repeats: 1, write: sample() });
            }
            None => {}
        }
    }

    /// The writer's own write was denied, which outranks any sample.
    pub fn denied(&mut self, key: &Key, version: u64, fields: Fields, now: Instant) {
        if self.writes.len() >= MOST_SUSPECTS {
            self.writes.pop_last();
        }
        let write = Sample { fields, changes_anything: true };
        let first = self.writes.get(key).map_or(now, |suspect| suspect.first);
        self.writes.insert(key.clone(), Suspect { version, first, last: now, repeats: 1, write });
    }

    pub fn is_empty(&self) -> bool {
        self.writes.is_empty()
    }

    /// The write to try as a dry run now. `version_of` gives an object's version as the watch has it.
    pub fn due(&mut self, version_of: impl Fn(&Key) -> Option<u64>, now: Instant) -> Option<(Key, Fields)> {
        self.writes.retain(|key, suspect| {
            let is_unstored = version_of(key).is_some_and(|version| version <= suspect.version);
            is_unstored && now - suspect.last < FORGOTTEN_AFTER
        });
        let has_waited = |spacing: Duration| self.last_dry_run.is_none_or(|last| now - last >= spacing);
        let is_due = |suspect: &Suspect| {
            if suspect.write.changes_anything {
                return now - suspect.first >= WATCH_LAG && has_waited(SPACING);
            }
            let keeps_coming = suspect.repeats >= LEAST_REPEATS && suspect.last - suspect.first >= REPEATED_FOR;
            keeps_coming && has_waited(SPACING * (1 << self.dry_runs_for_no_ops.min(MOST_DOUBLINGS)))
        };
        let key = self.writes.iter().find(|(_, suspect)| is_due(suspect))?.0.clone();
        let suspect = self.writes.remove(&key)?;
        self.last_dry_run = Some(now);
        if !suspect.write.changes_anything {
            self.dry_runs_for_no_ops += 1;
        }
        Some((key, suspect.write.fields))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds of the dry runs in ten minutes, for an owner that writes once a second.
    fn dry_runs(changes_anything: bool, is_stored: bool) -> Vec<u64> {
        let (mut suspects, start, key) = (Suspects::default(), Instant::now(), Key::new("ns", "a"));
        let (mut version, mut seconds) = (1, Vec::new());
        for second in 0..600 {
            let now = start + Duration::from_secs(second);
            suspects.admitted(&key, version, || Sample { fields: Fields::new(), changes_anything }, now);
            version += u64::from(is_stored);
            seconds.extend(suspects.due(|_| Some(version), now).map(|_| second));
        }
        seconds
    }

    #[test]
    fn only_a_write_that_was_not_stored_is_tried_again_and_a_no_op_ever_less_often() {
        assert_eq!(dry_runs(true, true), [0; 0]);
        assert_eq!(dry_runs(true, false)[..3], [1, 6, 11]);
        assert_eq!(dry_runs(false, false), [5, 15, 35, 75, 155, 315]);
    }
}
