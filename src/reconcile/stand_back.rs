//! Why statline stores nothing for a kind.
//!
//! It is kept as an annotation on the target's CRD. So every replica learns of it from the watch that it has anyway,
//! it outlasts a restart, and it needs no DisplayPolicy.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::report::{Problem, Reason};
use crate::{api::meta::Key, overlay::STAND_BACK, text};

/// A probe that its leader has not ended by then is over.
const LONGEST_PROBE: SignedDuration = SignedDuration::from_mins(3);

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct StandBack {
    pub cause: Cause,
    /// The object on which it was seen.
    namespace: String,
    name: String,
    /// A hash of the policy's spec. Another spec starts afresh.
    spec: String,
    since: Timestamp,
    /// What the server said.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub enum Cause {
    /// One object goes without its fields for a moment, to see whether its owner comes to rest.
    Probe,
    OwnerRestless,
    /// An admission policy denies a write that has our fields, and so would deny the owner's.
    WriteDenied,
}

impl StandBack {
    pub fn new(cause: Cause, object: &Key, spec: &str, message: &str, now: Timestamp) -> Self {
        Self {
            cause,
            namespace: object.namespace.to_string(),
            name: object.name.to_string(),
            spec: spec.to_owned(),
            since: now,
            message: text::one_line(message, 400),
        }
    }

    pub fn object(&self) -> Key {
        Key::new(&self.namespace, &self.name)
    }

    /// Whether it is in force for the spec that has this hash.
    pub fn holds(&self, spec: &str, now: Timestamp) -> bool {
        match self.cause {
            Cause::Probe => self.spec == spec && now.duration_since(self.since) < LONGEST_PROBE,
            Cause::OwnerRestless => self.spec == spec,
            // It is lifted on evidence alone, since to try another spec could fail the owner's writes.
            Cause::WriteDenied => true,
        }
    }

    pub fn withholds(&self, key: &Key) -> bool {
        self.cause != Cause::Probe || (key.namespace == self.namespace && key.name == self.name)
    }

    /// `None` for a probe, which is no fault.
    pub fn problem(&self, target: &str) -> Option<Problem> {
        let object = self.object();
        match self.cause {
            Cause::Probe => None,
            Cause::OwnerRestless => {
                let message = format!(
                    "{object}: its owner works again and again while it has statline's fields, and rests without them, \
                     so none is stored for this kind. Set writeTo: None, or try again with kubectl annotate crd {target} \
                     {STAND_BACK}-"
                );
                Some(Problem::new(Reason::OwnerRestless, message))
            }
            Cause::WriteDenied => {
                let message = format!("{object}: {}; no field is stored for this kind until that ends", self.message);
                Some(Problem::new(Reason::WriteDenied, message))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_probe_is_for_one_object_and_expires_and_only_a_denial_outlasts_an_edit() {
        let (start, later) = (Timestamp::UNIX_EPOCH, Timestamp::UNIX_EPOCH + SignedDuration::from_hours(1));
        for (cause, expected) in [
            (Cause::Probe, [true, false, false, false]),
            (Cause::OwnerRestless, [true, true, false, true]),
            (Cause::WriteDenied, [true, true, true, true]),
        ] {
            let record = StandBack::new(cause, &Key::new("ns", "a"), "spec", "", start);
            let found = [
                record.holds("spec", start) && record.withholds(&Key::new("ns", "a")),
                record.holds("spec", later),
                record.holds("edited", start),
                record.withholds(&Key::new("ns", "b")),
            ];
            assert_eq!(found, expected, "{cause:?}");
        }
    }
}
