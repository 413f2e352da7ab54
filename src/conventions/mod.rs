//! `shortStatus(self)`: one word for an object of any kind, from the conventions that controllers tend to follow.
//!
//! It knows no kinds and no API groups, only English. It is a guess: docs/short-status.md says how good a one.

#[cfg(test)]
mod tests;
mod vocabulary;

use serde_json::Value;

use self::vocabulary::{Name, Tone};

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
    let conditions = conditions(status);
    let states = states(status);
    let any_condition = |tone: Tone| conditions.iter().any(|condition| condition.tone() == Some(tone));
    let summary = ["Ready", "Available", "Healthy", "Succeeded"]
        .iter()
        .find_map(|name| conditions.iter().find(|condition| condition.r#type.is(name)));

    if object["metadata"]["deletionTimestamp"].is_string() {
        return Word::Deleting;
    }
    if asks_for_pause(object) || states.contains(&Tone::Paused) || any_condition(Tone::Paused) {
        return Word::Paused;
    }
    if is_behind(object, summary) {
        return Word::Pending;
    }
    if states.contains(&Tone::Bad) || any_condition(Tone::Bad) || reports_error(status) {
        return Word::Failed;
    }
    if states.contains(&Tone::Busy) || any_condition(Tone::Busy) || lacks_replicas(object) == Some(true) {
        return Word::Pending;
    }
    match summary.map(|summary| summary.status) {
        Some(Some(true)) => return Word::Ready,
        Some(Some(false)) => return Word::Failed,
        Some(None) => return Word::Pending,
        None => {}
    }
    if conditions.iter().any(Condition::is_unmet) {
        return Word::Pending;
    }
    if states.contains(&Tone::Good) || any_condition(Tone::Good) || lacks_replicas(object) == Some(false) {
        return Word::Ready;
    }
    let has_reported = status.as_object().is_some_and(|status| status.keys().any(|key| key != "observedGeneration"));
    if has_reported && status["conditions"].as_array().is_none_or(|all| !all.is_empty()) {
        Word::Unknown
    } else {
        Word::Pending
    }
}

struct Condition<'a> {
    r#type: Name,
    /// `None` is Unknown.
    status: Option<bool>,
    reason: Name,
    source: &'a Value,
}

fn conditions(status: &Value) -> Vec<Condition<'_>> {
    let all = status["conditions"].as_array().into_iter().flatten();
    let mut conditions: Vec<Condition> = Vec::new();
    // Some controllers append to the list as to a log, so the last of a type is the current one.
    for source in all.rev() {
        let name = |key: &str| Name::new(source[key].as_str().unwrap_or_default());
        let status = source["status"].as_bool().or_else(|| source["status"].as_str()?.to_lowercase().parse().ok());
        let condition = Condition { r#type: name("type"), status, reason: name("reason"), source };
        if conditions.len() < 64 && conditions.iter().all(|later| later.r#type != condition.r#type) {
            conditions.push(condition);
        }
    }
    conditions
}

impl Condition<'_> {
    /// What the condition says, given the polarity that its type suggests.
    fn tone(&self) -> Option<Tone> {
        let message = || Name::new(self.source["message"].as_str().unwrap_or_default());
        match (self.r#type.tone(), self.status) {
            // A Deployment and its imitators leave Progressing True when they are done, and say so in the reason.
            (Some(Tone::Busy), Some(true)) if self.reason.tone() == Some(Tone::Good) => None,
            (tone @ Some(_), Some(true)) => tone,
            (Some(Tone::Bad | Tone::Paused), _) | (_, Some(true)) => None,
            (Some(Tone::Busy), _) => self.reason.tone().filter(|tone| *tone == Tone::Bad),
            (polarity, _) => match self.source["severity"].as_str() {
                Some("Error") => Some(Tone::Bad),
                Some("Info") if polarity.is_some() => Some(Tone::Busy),
                _ => (self.reason.tone().filter(|tone| *tone != Tone::Good))
                    .or_else(|| message().tone().filter(|tone| matches!(tone, Tone::Bad | Tone::Busy)))
                    .filter(|tone| *tone == Tone::Bad || (polarity.is_some() && *tone == Tone::Busy)),
            },
        }
    }

    fn is_unmet(&self) -> bool {
        self.r#type.tone() == Some(Tone::Good) && self.status != Some(true)
    }
}

/// The tones of fields such as `phase`, `state`, `health.status` and `ready`.
fn states(status: &Value) -> Vec<Tone> {
    let fields = status.as_object().into_iter().flatten();
    let mut tones: Vec<Tone> = (fields.filter(|(key, _)| Name::new(key).names_a_state()))
        .filter_map(|(_, value)| {
            [value, &value["state"], &value["status"], &value["phase"]].into_iter().find_map(Value::as_str)
        })
        .chain(status.as_str())
        .filter_map(|state| Name::new(state).tone())
        .collect();
    tones.extend(status["ready"].as_bool().map(|ready| if ready { Tone::Good } else { Tone::Busy }));
    tones
}

fn reports_error(status: &Value) -> bool {
    let is_set = |value: &Value| value.as_str().or(value["message"].as_str()).is_some_and(|text| !text.is_empty());
    ["error", "errorMessage", "failureMessage", "failureReason"].iter().any(|key| is_set(&status[key]))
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
