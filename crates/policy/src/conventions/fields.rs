//! What the plain fields of a status say: `phase`, `ready`, `error`, and counts.

use serde_json::Value;

use super::vocabulary::{
    Name,
    Tone::{self, *},
};

const STATES: [&str; 5] = ["health", "phase", "result", "state", "status"];
/// Such a field says nothing about the present.
pub const OTHER_TIMES: &[&str] =
    &["desired", "events", "history", "next", "old", "prev", "previous", "target", "transition", "transitions"];

/// Such a field holds a name or a setting that somebody chose, so its text says nothing of health.
const CHOICES: &[&str] = &[
    "action",
    "class",
    "color",
    "colour",
    "id",
    "level",
    "mode",
    "name",
    "namespace",
    "policy",
    "priority",
    "strategy",
];
const MOST_TEXTS: usize = 128;

/// The state that a field such as `phase` or `health` names.
pub fn state(key: &Name, value: &Value) -> Option<Name> {
    if !key.ends_with(&STATES) {
        return None;
    }
    let named = [value, &value["state"], &value["status"], &value["phase"]].into_iter().find(|text| text.is_string());
    // A container's state is `waiting: {reason: CrashLoopBackOff}`.
    let only_member = value.as_object().filter(|members| members.len() == 1 && key.is("state"));
    named.or_else(|| only_member?.values().next()?.get("reason")).map(Name::of)
}

pub fn state_tone(key: &Name, state: &Name) -> Option<Tone> {
    match state.tone() {
        _ if state.is("down") => Some(Bad),
        _ if state.is("new") => Some(Busy),
        _ if state.is("unknown") && key.ends_with(&["health"]) => Some(Doubtful),
        Some(Doubtful) if state.ends_with(&["warn", "warning"]) => Some(Bad),
        Some(Unmet) => Some(Busy),
        // A controller that writes a sentence has something to complain of.
        Some(Good) if state.is_a_sentence() => None,
        tone => tone,
    }
}

/// Of a field that names no state.
pub fn tone(key: &Name, value: &Value) -> Option<Tone> {
    match value {
        Value::Bool(holds) => flag_tone(key, *holds),
        Value::Number(count) if count.as_i64() > Some(0) => count_tone(key),
        Value::String(text) if text.eq_ignore_ascii_case("faulted") && !key.has(&["last"]) => Some(Bad),
        _ => error_tone(key, value).or_else(|| ratio_tone(key, value.as_str()?)),
    }
}

fn flag_tone(key: &Name, holds: bool) -> Option<Tone> {
    let is = |words: &[&str]| words.iter().any(|word| key.is(word));
    match holds {
        true if is(&["available", "healthy", "ready", "valid"]) => Some(Good),
        true if is(&["degraded", "failed"]) => Some(Bad),
        true if is(&["paused", "suspended"]) => Some(Paused),
        false if is(&["healthy", "valid"]) => Some(Bad),
        false if is(&["applied", "available", "synced"]) || key.ends_with(&["ready"]) => Some(Busy),
        _ => None,
    }
}

/// Of a count above zero. One of failures may be of attempts long past, so it only casts doubt.
fn count_tone(key: &Name) -> Option<Tone> {
    if key.has(&["max", "min", "last"]) {
        None
    } else if key.has(&["unavailable", "unready"]) {
        Some(Busy)
    } else if key.has(&["degraded", "failed", "unhealthy"]) {
        Some(Doubtful)
    } else {
        None
    }
}

fn error_tone(key: &Name, value: &Value) -> Option<Tone> {
    let is_list = value.as_array().is_some_and(|items| !items.is_empty());
    let is_text = value.as_str().or(value["message"].as_str()).is_some_and(|text| !text.is_empty());
    let names_errors = key.ends_with(&["error", "errors"])
        || (key.starts_with(&["error", "failure"]) && !key.has(&["domain", "domains", "policy", "time"]))
        || (key.starts_with(&["failed"]) && is_list);
    if !names_errors || !(is_list || is_text) {
        return None;
    }
    // Some owners keep the last error after they recover.
    Some(if key.starts_with(&["last"]) { Doubtful } else { Bad })
}

/// `2/3`, perhaps with words after it.
fn ratio_tone(key: &Name, text: &str) -> Option<Tone> {
    let (part, whole) = text.split(' ').next()?.split_once('/')?;
    let (part, whole): (u64, u64) = (part.parse().ok()?, whole.parse().ok()?);
    if key.has(&["allocated", "capacity", "failed", "free", "ports", "quota", "usage", "used"]) {
        None
    } else if part < whole {
        Some(Busy)
    } else if whole > 0 && key.has(&["available", "healthy", "ready"]) {
        Some(Good)
    } else {
        None
    }
}

/// Whether any text at the top of a status is plainly bad, whatever its field is called: `robustness: degraded`.
pub fn has_bad_text(status: &Value) -> bool {
    for (name, value) in status.as_object().into_iter().flatten().take(MOST_TEXTS) {
        let Some(text) = value.as_str() else { continue };
        let key = Name::new(name);
        if !key.has(OTHER_TIMES) && !key.ends_with(CHOICES) && Name::new(leading_words(text)).tone() == Some(Bad) {
            return true;
        }
    }
    false
}

/// The words up to the first digit or sign. An identifier such as `error-pages-5d` or a URL has none.
fn leading_words(text: &str) -> &str {
    let end = text.find(|c: char| !c.is_ascii_alphabetic() && c != ' ' && c != '_').unwrap_or(text.len());
    let (words, rest) = text.split_at(end);
    let is_prose = rest.is_empty() || words.contains(' ') || rest.starts_with(": ") || rest.starts_with(", ");
    if is_prose { words } else { "" }
}

/// Whether a count such as `readyInstances` is below its `instances`, `desiredInstances` or `totalInstances`.
pub fn is_short(status: &Value, key: &str) -> bool {
    let Some(things) = key.strip_prefix("ready").filter(|things| *things != "Replicas") else { return false };
    let Some(ready) = status[key].as_i64() else { return false };
    let totals = [format!("desired{things}"), format!("total{things}"), things.to_lowercase()];
    totals.iter().find_map(|total| status[total].as_i64()).is_some_and(|total| ready < total)
}
