//! `shortStatus(self)`: one word for an object of any kind, from the conventions that controllers tend to follow.
//!
//! It knows no kinds and no API groups, only English. It is a guess: docs/short-status.md says how good a one.

mod condition;
mod fields;
mod signs;
#[cfg(test)]
mod tests;
mod vocabulary;

use serde_json::Value;
use statline_core::api::policy::Word;

use self::{condition::Condition, signs::Signs, vocabulary::Tone};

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

/// The first rule that matches wins. Ready needs evidence for it and none against.
pub fn short_status(object: &Value) -> Word {
    let status = &object["status"];
    let (signs, parts) = Signs::levels(status);

    if object["metadata"]["deletionTimestamp"].is_string() {
        return Word::Deleting;
    }
    if asks_for_pause(object) || signs.has(Tone::Paused) {
        return Word::Paused;
    }
    if let Some(generation) = unseen_generation(object, &signs) {
        // Some owners move `observedGeneration` only when they succeed.
        let current = verdict(&signs.at_generation(generation), None);
        return if current == Some(Word::Failed) { Word::Failed } else { Word::Pending };
    }
    // A job may fail a step and go on.
    let parts = if signs.is_running_a_job || signs.is_finished { Signs::default() } else { parts };
    if parts.has(Tone::Bad) {
        return Word::Failed;
    }
    match verdict(&signs, lacks_replicas(object)) {
        Some(Word::Ready) if is_in_doubt(&signs, &parts) || fields::has_bad_text(status) => Word::Unknown,
        Some(word) => word,
        None if says_something(status) => Word::Unknown,
        None => Word::Pending,
    }
}

fn verdict(signs: &Signs, lacks_replicas: Option<bool>) -> Option<Word> {
    if signs.has(Tone::Bad) || (signs.has(Tone::Missing) && !signs.has_condition(Tone::Busy, true)) {
        return Some(Word::Failed);
    }
    if signs.has(Tone::Busy) || signs.has(Tone::Missing) || lacks_replicas == Some(true) {
        return Some(Word::Pending);
    }
    if let Some(deciding) = signs.summary().or_else(|| signs.conditions.iter().find(|c| c.is_unmet())) {
        return Some(match deciding.status {
            Some(true) => Word::Ready,
            Some(false) if !signs.has_condition(Tone::Bad, false) => Word::Failed,
            _ => Word::Pending,
        });
    }
    if signs.has(Tone::Good) || lacks_replicas == Some(false) { Some(Word::Ready) } else { None }
}

fn is_in_doubt(signs: &Signs, parts: &Signs) -> bool {
    let part_lags = [Tone::Busy, Tone::Missing, Tone::Doubtful].into_iter().any(|tone| parts.has(tone));
    let is_denied = signs.conditions.iter().chain(&parts.conditions).any(Condition::denies_health);
    signs.has(Tone::Doubtful) || part_lags || is_denied
}

/// Go writes zeros for what a controller has not yet set.
fn says_something(value: &Value) -> bool {
    match value {
        Value::Object(members) => members.iter().any(|(key, v)| key != "observedGeneration" && says_something(v)),
        Value::Array(items) => !items.is_empty(),
        _ => !(value.is_null() || value == "" || value == 0 || value == false),
    }
}

fn asks_for_pause(object: &Value) -> bool {
    let mut annotations = object["metadata"]["annotations"].as_object().into_iter().flatten();
    ["pause", "paused", "suspend", "suspended"].iter().any(|key| object["spec"][key] == true)
        || annotations.any(|(key, value)| key.ends_with("/paused") && value != "false")
}

/// The object's generation, if its owner has yet to report on it. Where our own writes raise it, it is hidden.
fn unseen_generation(object: &Value, signs: &Signs) -> Option<i64> {
    let by_conditions = || match signs.summary() {
        Some(summary) => summary.observed_generation(),
        None => signs.conditions.iter().filter_map(Condition::observed_generation).max(),
    };
    let seen = observed_generation(&object["status"]).or_else(by_conditions)?;
    object["metadata"]["generation"].as_i64().filter(|latest| seen < *latest)
}

fn observed_generation(holder: &Value) -> Option<i64> {
    let seen = &holder["observedGeneration"];
    seen.as_i64().or_else(|| seen.as_str()?.parse().ok())
}

/// `None` where the object does not count replicas.
fn lacks_replicas(object: &Value) -> Option<bool> {
    let count = |key: &str| object["status"][key].as_i64();
    let wanted = object["spec"]["replicas"].as_i64().or(count("replicas")).or(count("desiredNumberScheduled"))?;
    let (ready, updated) =
        (count("availableReplicas").or(count("readyReplicas")).or(count("numberReady")), count("updatedReplicas"));
    // Go leaves a zero out, so where updated replicas are counted, no count of ready ones means none.
    let ready = ready.or(updated.map(|_| 0))?;
    let old_ones_remain = updated.zip(count("replicas")).is_some_and(|(updated, all)| updated < all);
    Some(ready < wanted || updated.is_some_and(|updated| updated < wanted) || old_ones_remain)
}
