//! `shortStatus(self)`: one word for an object of any kind, from the conventions that controllers tend to follow.
//!
//! It knows no kinds and no API groups, only English. It is a guess: docs/short-status.md says how good a one.

mod signs;
#[cfg(test)]
mod tests;
mod vocabulary;

use serde_json::Value;

use self::{
    signs::{Condition, Signs},
    vocabulary::Tone,
};

/// The parts of an object that [`short_status`] looks at.
pub const READS: &[&str] = &[
    "metadata.annotations",
    "metadata.deletionTimestamp",
    "metadata.generation",
    "spec.pause",
    "spec.paused",
    "spec.replicas",
    "spec.suspend",
    "spec.suspended",
    "status",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    Ready,
    Pending,
    Failed,
    Paused,
    Deleting,
    Unknown,
}

/// The first rule that matches wins. Ready needs evidence for it and none against.
pub fn short_status(object: &Value) -> Word {
    let status = &object["status"];
    let signs = Signs::of(status);
    let summary = signs.summary();

    if object["metadata"]["deletionTimestamp"].is_string() {
        return Word::Deleting;
    }
    if asks_for_pause(object) || signs.has(Tone::Paused) {
        return Word::Paused;
    }
    if is_behind(object, summary) {
        return Word::Pending;
    }
    if signs.has(Tone::Bad) {
        return Word::Failed;
    }
    if signs.has(Tone::Busy) || lacks_replicas(object) == Some(true) {
        return Word::Pending;
    }
    if let Some(deciding) = summary.or_else(|| signs.unmet()) {
        return deciding.status.map_or(Word::Pending, |holds| if holds { Word::Ready } else { Word::Failed });
    }
    if signs.has(Tone::Good) || lacks_replicas(object) == Some(false) {
        return Word::Ready;
    }
    let says_something = |(key, value): (&String, &Value)| {
        key != "observedGeneration" && value.as_array().is_none_or(|list| !list.is_empty())
    };
    if status.as_object().into_iter().flatten().any(says_something) { Word::Unknown } else { Word::Pending }
}

fn asks_for_pause(object: &Value) -> bool {
    let mut annotations = object["metadata"]["annotations"].as_object().into_iter().flatten();
    ["pause", "paused", "suspend", "suspended"].iter().any(|key| object["spec"][key] == true)
        || annotations.any(|(key, value)| key.ends_with("/paused") && value != "false")
}

fn is_behind(object: &Value, summary: Option<&Condition>) -> bool {
    let seen = object["status"].get("observedGeneration").or(summary.and_then(|c| c.source.get("observedGeneration")));
    let seen = seen.and_then(|seen| seen.as_i64().or_else(|| seen.as_str()?.parse().ok()));
    seen.zip(object["metadata"]["generation"].as_i64()).is_some_and(|(seen, latest)| seen < latest)
}

/// `None` where the object does not count replicas.
fn lacks_replicas(object: &Value) -> Option<bool> {
    let count = |key: &str| object["status"][key].as_i64();
    let wanted = object["spec"]["replicas"].as_i64().or(count("replicas"))?;
    let (ready, updated) = (count("availableReplicas").or(count("readyReplicas")), count("updatedReplicas"));
    // Go leaves a zero out, so where updated replicas are counted, no count of ready ones means none.
    let ready = ready.or(updated.map(|_| 0))?;
    let old_ones_remain = updated.zip(count("replicas")).is_some_and(|(updated, all)| updated < all);
    Some(ready < wanted || updated.is_some_and(|updated| updated < wanted) || old_ones_remain)
}
