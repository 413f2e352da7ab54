//! What probing has found out about a kind's owner.
//!
//! It is kept as an annotation on the target's CRD. So every replica learns of it from the watch that it has anyway,
//! and it outlasts a restart.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::report::{Problem, Reason};
use crate::{api::meta::Key, overlay::STAND_BACK};

/// A probe that no leader has ended by then is over.
const LONGEST_PROBE: SignedDuration = SignedDuration::from_mins(3);
/// The owner may have been mended, so a verdict runs out. Each that follows lasts twice as long.
const FIRST_TERM: SignedDuration = SignedDuration::from_hours(1);
const LONGEST_TERM: SignedDuration = SignedDuration::from_hours(24);

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StandBack {
    pub cause: Cause,
    /// The object on which it was seen.
    namespace: String,
    name: String,
    /// A hash of the policy's spec. Another spec starts afresh.
    spec: String,
    since: Timestamp,
    /// The time between the owner's writes to that object.
    #[serde(default)]
    period_ms: u64,
    /// The period of a heartbeat that an earlier probe has found, and how many verdicts have run out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    heartbeat_ms: Option<u64>,
    #[serde(default)]
    earlier_verdicts: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
pub enum Cause {
    /// One object goes without its fields for a moment, to see whether its owner comes to rest.
    #[default]
    Probe,
    OwnerRestless,
    /// The owner writes whether or not there are fields, so nothing is withheld.
    Heartbeat,
    /// Release 0.3 stored this for a whole kind. A denial is now judged for each object, so it withholds nothing.
    WriteDenied,
}

impl StandBack {
    /// `before` is the record that it takes the place of.
    pub fn new(
        cause: Cause,
        object: &Key,
        period: Duration,
        spec: &str,
        before: Option<&Self>,
        now: Timestamp,
    ) -> Self {
        let period_ms = period.as_millis().try_into().unwrap_or(u64::MAX);
        let verdicts =
            |before: &Self| before.earlier_verdicts.saturating_add((before.cause == Cause::OwnerRestless).into());
        Self {
            cause,
            namespace: object.namespace.to_string(),
            name: object.name.to_string(),
            spec: spec.to_owned(),
            since: now,
            period_ms,
            heartbeat_ms: if cause == Cause::Heartbeat {
                Some(period_ms)
            } else {
                before.and_then(|before| before.heartbeat_ms)
            },
            earlier_verdicts: before.map_or(0, verdicts),
        }
    }

    pub fn object(&self) -> Key {
        Key::new(&self.namespace, &self.name)
    }

    pub fn period(&self) -> Duration {
        Duration::from_millis(self.period_ms)
    }

    pub fn heartbeat(&self) -> Option<Duration> {
        self.heartbeat_ms.map(Duration::from_millis)
    }

    /// Whether it withholds anything, for the spec that has this hash.
    pub fn holds(&self, spec: &str, now: Timestamp) -> bool {
        let term = match self.cause {
            Cause::Probe => LONGEST_PROBE,
            Cause::OwnerRestless => (FIRST_TERM * (1 << self.earlier_verdicts.min(8))).min(LONGEST_TERM),
            Cause::Heartbeat | Cause::WriteDenied => return false,
        };
        self.spec == spec && now.duration_since(self.since) < term
    }

    /// The same probe, while its object has the fields again.
    pub fn given_back(&self) -> Self {
        Self { cause: Cause::Probe, since: Timestamp::UNIX_EPOCH, ..self.clone() }
    }

    /// What is worth keeping of it, where no probe is under way.
    pub fn at_rest(&self, spec: &str, now: Timestamp) -> Option<Self> {
        // A verdict that has run out stays for as long as it takes to find the owner restless again.
        if self.cause == Cause::OwnerRestless && self.holds(spec, now - FIRST_TERM) {
            return Some(self.clone());
        }
        self.heartbeat_ms.map(|_| Self { cause: Cause::Heartbeat, ..self.clone() })
    }

    pub fn withholds(&self, key: &Key) -> bool {
        self.cause != Cause::Probe || (key.namespace == self.namespace && key.name == self.name)
    }

    /// `None` for a probe, which is no fault.
    pub fn problem(&self, target: &str) -> Option<Problem> {
        let message = format!(
            "{}: its owner works again and again while it has statline's fields, and rests without them, so for now none \
             is stored for this kind. Set writeTo: None, or try again with kubectl annotate crd {target} {STAND_BACK}-",
            self.object()
        );
        (self.cause == Cause::OwnerRestless).then(|| Problem::new(Reason::OwnerRestless, message))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hour(hours: i64) -> Timestamp {
        Timestamp::UNIX_EPOCH + SignedDuration::from_hours(hours)
    }

    fn record(cause: Cause, before: Option<&StandBack>) -> StandBack {
        StandBack::new(cause, &Key::new("ns", "a"), Duration::from_secs(1), "spec", before, hour(0))
    }

    #[test]
    fn a_verdict_runs_out_and_the_next_lasts_twice_as_long() {
        let first = record(Cause::OwnerRestless, None);
        let second = record(Cause::OwnerRestless, Some(&record(Cause::Probe, Some(&first))));
        assert_eq!([0, 1, 2].map(|hours| first.holds("spec", hour(hours))), [true, false, false]);
        assert_eq!([0, 1, 2].map(|hours| second.holds("spec", hour(hours))), [true, true, false]);
        assert!(!first.holds("edited", hour(0)));
        assert_eq!([1, 2].map(|hours| first.at_rest("spec", hour(hours)).is_some()), [true, false]);
    }

    #[test]
    fn a_heartbeat_outlasts_an_edit_and_a_later_probe() {
        let probe = record(Cause::Probe, Some(&record(Cause::Heartbeat, None)));
        assert!(probe.withholds(&Key::new("ns", "a")) && !probe.withholds(&Key::new("ns", "b")));
        let kept = probe.at_rest("edited", hour(900)).unwrap();
        assert_eq!((kept.heartbeat(), kept.holds("spec", hour(0))), (Some(Duration::from_secs(1)), false));
    }

    #[test]
    fn what_release_0_3_stored_is_understood() {
        let stored = |cause: &str| -> StandBack {
            let json = r#"{"cause":"CAUSE","namespace":"ns","name":"a","spec":"spec","since":"1970-01-01T00:00:00Z","message":"no"}"#;
            serde_json::from_str(&json.replace("CAUSE", cause)).unwrap()
        };
        assert!(stored("OwnerRestless").holds("spec", hour(0)) && stored("Probe").holds("spec", hour(0)));
        assert_eq!(stored("WriteDenied").at_rest("spec", hour(0)), None);
    }
}
