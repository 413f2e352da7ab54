//! Which changes of a word become Events.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use super::report::Problem;
use crate::{
    api::meta::Key,
    source::{Fields, standing::Standing},
    text,
};

/// Two token buckets: the size of each, and the time that a token takes to come back.
const FOR_A_TARGET: (u32, Duration) = (50, Duration::from_secs(2));
const FOR_AN_OBJECT: (u32, Duration) = (4, Duration::from_secs(300));
/// An Event's note may have 1,024 bytes.
const NOTE_LIMIT: usize = 240;

#[derive(Debug, PartialEq)]
pub struct Alarm {
    pub is_fault: bool,
    /// The new word, or NoLonger and the old one.
    pub reason: String,
    pub note: String,
}

/// Each time is when a bucket will be full again.
#[derive(Default)]
pub struct Alarms {
    target: Option<Instant>,
    objects: BTreeMap<Key, Instant>,
}

impl Alarms {
    /// An alarm if the object has entered or left Failed or Degraded, and both buckets have a token.
    pub fn raise(&mut self, key: &Key, before: &Fields, after: &Fields, now: Instant) -> Option<Alarm> {
        let (before, after) = (Standing::of(before), Standing::of(after));
        if after.status.is_empty() || before.status == after.status || !(before.is_fault() || after.is_fault()) {
            return None;
        }
        self.take_tokens(key, now)?;

        let mut note = format!("It is {}", after.status);
        if !after.reason.is_empty() && after.reason != after.status {
            note += &format!(" ({})", after.reason);
        }
        if !before.status.is_empty() {
            note += &format!(", and was {}", before.status);
        }
        if !after.errors.is_empty() {
            note += &format!(": {}", after.errors);
        }
        let reason = if after.is_fault() { after.status.clone() } else { format!("NoLonger{}", before.status) };
        Some(Alarm { is_fault: after.is_fault(), reason, note: text::one_line(&note, NOTE_LIMIT) })
    }

    /// An alarm that statline stands back from the object, if both buckets have a token.
    pub fn of_problem(&mut self, key: &Key, problem: Problem, now: Instant) -> Option<Alarm> {
        self.take_tokens(key, now)?;
        Some(Alarm { is_fault: true, reason: problem.reason.to_string(), note: problem.message })
    }

    fn take_tokens(&mut self, key: &Key, now: Instant) -> Option<()> {
        self.objects.retain(|_, restored| *restored > now);
        let for_the_object = spend(self.objects.get(key).copied(), FOR_AN_OBJECT, now)?;
        self.target = Some(spend(self.target, FOR_A_TARGET, now)?);
        self.objects.insert(key.clone(), for_the_object);
        Some(())
    }
}

/// When the bucket will be full again after one more token is taken. `None` if it is empty.
fn spend(restored: Option<Instant>, (burst, spacing): (u32, Duration), now: Instant) -> Option<Instant> {
    let restored = restored.map_or(now, |restored| restored.max(now)) + spacing;
    if restored <= now + spacing * burst { Some(restored) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn raise(alarms: &mut Alarms, name: &str, before: &str, after: &str, now: Instant) -> Option<String> {
        let fields = |word: &str| Fields::from_iter([("shortStatus".to_owned(), word.into())]);
        alarms.raise(&Key::new("ns", name), &fields(before), &fields(after), now).map(|alarm| alarm.reason)
    }

    #[test]
    fn only_entering_and_leaving_a_fault_count() {
        for (before, after, reason) in [
            ("Ready", "Degraded", Some("Degraded")),
            ("", "Failed", Some("Failed")),
            ("Degraded", "Updating", Some("NoLongerDegraded")),
            ("Degraded", "Degraded", None),
            ("Degraded", "", None),
            ("Ready", "Updating", None),
        ] {
            assert_eq!(raise(&mut Alarms::default(), "a", before, after, Instant::now()).as_deref(), reason);
        }
    }

    #[test]
    fn neither_a_flapping_object_nor_a_whole_fleet_floods_the_server() {
        let (mut alarms, now) = (Alarms::default(), Instant::now());
        assert_eq!((0..100).filter_map(|_| raise(&mut alarms, "a", "Ready", "Degraded", now)).count(), 4);
        assert_eq!((0..1000).filter_map(|n| raise(&mut alarms, &n.to_string(), "Ready", "Failed", now)).count(), 46);
        assert!(raise(&mut alarms, "a", "Degraded", "Ready", now + Duration::from_secs(300)).is_some());
    }
}
