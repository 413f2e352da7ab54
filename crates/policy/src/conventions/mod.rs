//! A word with its reason, message and time for an object of any kind, from the conventions that controllers tend to follow.
//!
//! It knows no kinds and no API groups, only English. It is a guess: docs/conventions.md says how good a one.

mod cause;
mod condition;
mod fields;
mod signs;
#[cfg(test)]
mod tests;
mod vocabulary;

use compact_str::CompactString;
use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;
use statline_core::{
    api::policy::Word,
    source::{LOOKS_READY, NO_EVIDENCE, status::observed_generation},
};

use self::{cause::Cause, condition::Condition, signs::Signs, vocabulary::Tone};
use crate::rules::RESERVED_REASONS;

/// The parts of an object that [`guess`] looks at.
pub const READS: &[&str] = &[
    "metadata.annotations",
    "metadata.creationTimestamp",
    "metadata.deletionTimestamp",
    "metadata.generation",
    "spec.pause",
    "spec.paused",
    "spec.replicas",
    "spec.suspend",
    "spec.suspended",
    "status",
];

/// The reason of a run.
pub const RUNNING: &str = "Running";
const NOT_REPORTED: &str = "NotReported";

/// A run may rightly last, and some kinds never get a status.
pub fn never_times_out(reason: &str) -> bool {
    [RUNNING, NOT_REPORTED].contains(&reason)
}

/// The conventions' whole answer for one object.
#[derive(Debug, PartialEq, Serialize)]
pub struct Guess {
    pub word: Word,
    pub reason: CompactString,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<Box<str>>,
    /// When the object says that this began, or for Pending when it last showed progress.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<Timestamp>,
}

impl Guess {
    fn new(word: Word, reason: &str) -> Self {
        Self { word, reason: reason.into(), message: None, since: None }
    }

    fn from(word: Word, default_reason: &str, cause: Cause) -> Self {
        // Nothing of an owner's may pass for a reason that means something to statline.
        let is_ours = |reason: &String| {
            RESERVED_REASONS.contains(&reason.as_str()) || never_times_out(reason) || reason == NO_EVIDENCE
        };
        let reason = cause.reason.filter(|reason| !is_ours(reason)).unwrap_or_else(|| default_reason.to_owned());
        Self { word, reason: reason.into(), message: cause.message.map(Box::from), since: cause.since }
    }

    /// For a cell. A status that holds only zeros may stay so for good, as that of a mere setting does, and must not
    /// time out into a failure.
    pub fn of_lasting(object: &Value) -> Self {
        let guess = guess(object);
        let has_status = object["status"].as_object().is_some_and(|status| !status.is_empty());
        if guess.reason == NOT_REPORTED && has_status { Self::new(Word::Unknown, NO_EVIDENCE) } else { guess }
    }
}

/// The first rule that matches wins. Ready needs evidence for it and none against.
pub fn guess(object: &Value) -> Guess {
    const FAULTS: &[Tone] = &[Tone::Bad, Tone::Missing];
    let (metadata, status) = (&object["metadata"], &object["status"]);
    let time = |name: &str| metadata[name].as_str()?.parse().ok();
    let (signs, parts) = Signs::levels(status);

    if metadata["deletionTimestamp"].is_string() {
        let since = time("deletionTimestamp");
        let message = since.and_then(|deleted| cause::of_deletion(status, deleted)).map(Box::from);
        return Guess { message, since, ..Guess::new(Word::Deleting, "Deleting") };
    }
    if asks_for_pause(object) || signs.has(Tone::Paused) {
        return Guess::new(Word::Paused, "Paused");
    }
    if let Some(generation) = unseen_generation(object, &signs) {
        // Some owners move `observedGeneration` only when they succeed.
        let current = signs.at_generation(generation);
        return match verdict(&current, None) {
            Some(Word::Failed) => Guess::from(Word::Failed, "Failed", cause::find(&[&current], FAULTS)),
            _ if current.is_silent() => Guess::new(Word::Pending, "SpecChanged"),
            _ => pending(object, &current, &Signs::default()),
        };
    }
    // A job may fail a step and go on.
    let parts = if signs.is_running_a_job || signs.is_finished { Signs::default() } else { parts };
    let word = if parts.has(Tone::Bad) { Some(Word::Failed) } else { verdict(&signs, lacks_replicas(object)) };
    match word {
        Some(Word::Failed) => Guess::from(Word::Failed, "Failed", cause::find(&[&signs, &parts], FAULTS)),
        Some(Word::Ready) if is_in_doubt(&signs, &parts) || fields::has_bad_text(status) => {
            let cause = cause::find(&[&signs, &parts], &[Tone::Doubtful, Tone::Missing, Tone::Busy]);
            Guess::from(Word::Unknown, "InDoubt", cause)
        }
        Some(Word::Ready) => ready(object, &signs),
        Some(_) => pending(object, &signs, &parts),
        None if says_something(status) => Guess::new(Word::Unknown, NO_EVIDENCE),
        None => Guess { since: time("creationTimestamp"), ..Guess::new(Word::Pending, NOT_REPORTED) },
    }
}

/// Only the owner's own word for the current spec makes it more than a guess.
fn ready(object: &Value, signs: &Signs) -> Guess {
    let is_current = |condition: &Condition| {
        let seen = condition.observed_generation().filter(|seen| *seen > 0);
        seen.zip(object["metadata"]["generation"].as_i64()).is_none_or(|(seen, latest)| seen >= latest)
    };
    match signs.summary().filter(|summary| !summary.r#type.is("healthy") && is_current(summary)) {
        Some(summary) => Guess { since: summary.changed_at(), ..Guess::new(Word::Ready, "Ready") },
        None => Guess::new(Word::Ready, LOOKS_READY),
    }
}

fn pending(object: &Value, signs: &Signs, parts: &Signs) -> Guess {
    let status = &object["status"];
    let mut guess =
        Guess::from(Word::Pending, "InProgress", cause::find(&[signs, parts], &[Tone::Missing, Tone::Busy]));
    let is_undecided =
        signs.summary().is_some_and(|summary| summary.r#type.is("succeeded") && summary.status.is_none());
    let has_started = signs.summary().is_none()
        && ["startTime", "startedAt", "startTimestamp"].iter().any(|key| status[key].is_string());
    if signs.is_running_a_job || is_undecided || has_started {
        guess.reason = RUNNING.into();
    } else if guess.since.is_some() {
        // Any condition that changes is progress, and a Deployment's imitators note theirs in `lastUpdateTime`.
        for condition in &signs.conditions {
            let updated = condition.source["lastUpdateTime"].as_str().filter(|_| condition.r#type.is("progressing"));
            guess.since = guess.since.max(condition.changed_at()).max(updated.and_then(|time| time.parse().ok()));
        }
    }
    if guess.message.is_none() && lacks_replicas(object) == Some(true) {
        guess.message = Some("Not all replicas are up to date and ready".into());
    }
    guess
}

fn verdict(signs: &Signs, lacks_replicas: Option<bool>) -> Option<Word> {
    // An owner that counts replicas makes their workload itself, a moment after it has found that there is none.
    let awaits_its_workload = lacks_replicas == Some(true)
        && signs.summary().is_some_and(|summary| summary.reason.has(&["deployment", "pod", "pods", "set"]));
    let is_being_made = awaits_its_workload || signs.has_condition(Tone::Busy, true);
    if signs.has(Tone::Bad) || (signs.has(Tone::Missing) && !is_being_made) {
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
