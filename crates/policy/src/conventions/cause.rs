//! Finds, among the signs that gave a word, the one that says most about why.

use jiff::Timestamp;
use serde_json::Value;

use super::{
    condition::Condition,
    signs::{Place, Signs},
    vocabulary::{Name, Tone},
};

/// Where a status keeps the text that goes with a state, the most telling first.
const TEXTS: [&str; 7] = ["failureMessage", "errorMessage", "error", "message", "msg", "description", "reason"];

#[derive(Default)]
pub struct Cause {
    pub reason: Option<String>,
    pub message: Option<String>,
    pub since: Option<Timestamp>,
    /// It sums up other signs.
    is_symptom: bool,
}

/// Of the signs with one of `tones`, the earlier tones first. Where none has a message, a condition that is not met may.
pub fn find(levels: &[&Signs], tones: &[Tone]) -> Cause {
    let mut candidates = Vec::new();
    for signs in levels {
        for sign in &signs.all {
            let rank = tones.iter().position(|tone| *tone == sign.tone);
            candidates.extend(rank.map(|rank| (rank, Cause::at(sign.place))));
        }
        let unmet = signs.conditions.iter().filter(|condition| condition.is_unmet());
        candidates.extend(unmet.map(|condition| (tones.len(), Cause::of(condition))));
    }
    let best = candidates.into_iter().min_by_key(|(rank, cause)| {
        let message = cause.message.as_deref().unwrap_or_default();
        let names_a_fault = matches!(Name::new(message).tone(), Some(Tone::Bad | Tone::Missing));
        (message.is_empty(), *rank == tones.len(), cause.is_symptom, *rank, !names_a_fault, cause.reason.is_none())
    });
    best.map(|(_, cause)| cause).unwrap_or_default()
}

/// What holds up a deletion that began at `deleted`. A fault from before it counts only if it speaks of one.
pub fn of_deletion(status: &Value, deleted: Timestamp) -> Option<String> {
    let speaks_of_it = |text: &Value| {
        let text = text.as_str().unwrap_or_default().to_lowercase();
        ["delet", "terminating", "finaliz", "drain", "uninstall", "clean", "destroy"]
            .iter()
            .any(|stem| text.contains(stem))
    };
    let mut candidates = Vec::new();
    for condition in Signs::levels(status).0.conditions {
        let (source, cause) = (condition.source, Cause::of(&condition));
        let is_a_fault = matches!(condition.tone(false), Some(Tone::Bad | Tone::Missing));
        let is_unwell = is_a_fault || condition.is_unmet();
        let is_its_own = speaks_of_it(&source["type"]) && (condition.status == Some(true) || is_unwell);
        let mentions_it = is_unwell && (speaks_of_it(&source["reason"]) || speaks_of_it(&source["message"]));
        if is_its_own || mentions_it || (is_a_fault && cause.since >= Some(deleted)) {
            candidates.extend(cause.message.map(|message| ((!is_its_own, !is_a_fault, cause.is_symptom), message)));
        }
    }
    let in_a_field = || TEXTS.iter().map(|key| &status[key]).find(|text| speaks_of_it(text)).and_then(text);
    candidates.into_iter().min_by_key(|(rank, _)| *rank).map(|(_, message)| message).or_else(in_a_field)
}

impl Cause {
    fn at(place: Place) -> Self {
        match place {
            Place::Condition(source) => Self::of(&Condition::new(source)),
            Place::State { value, within } => {
                // A container's state is `waiting: {reason: CrashLoopBackOff}`.
                let inner = value.as_object().and_then(|members| members.values().find(|member| member.is_object()));
                let holders = [value, inner.unwrap_or(value), within];
                let names =
                    holders.iter().map(|holder| &holder["reason"]).chain([value, &value["status"], &value["state"]]);
                Self {
                    reason: names.filter_map(Value::as_str).find_map(as_reason),
                    message: holders.into_iter().find_map(text_in).or_else(|| sentence(value)),
                    since: None,
                    is_symptom: within.get("conditions").is_some(),
                }
            }
            Place::Field { name, value, within } => {
                let first = value.get(0).unwrap_or(value);
                let own = sentence(first).or_else(|| text_in(first));
                Self {
                    reason: within["reason"].as_str().and_then(as_reason),
                    is_symptom: own.is_none(),
                    message: own.or_else(|| text_in(within)).or_else(|| Some(format!("{name} is {first}"))),
                    since: None,
                }
            }
        }
    }

    fn of(condition: &Condition) -> Self {
        let source = condition.source;
        let r#type = source["type"].as_str().and_then(as_reason);
        let by_type = r#type.map(|name| if condition.is_unmet() { format!("Not{name}") } else { name });
        // Some owners put the error where the reason should be.
        let error = sentence(&source["reason"]).filter(|_| condition.reason.is_a_sentence());
        Self {
            reason: source["reason"].as_str().and_then(as_reason).or(by_type),
            message: error.or_else(|| text(&source["message"])),
            since: condition.changed_at(),
            is_symptom: condition.sums_up(),
        }
    }
}

fn text(value: &Value) -> Option<String> {
    value.as_str().filter(|text| !text.trim().is_empty()).map(str::to_owned)
}

fn sentence(value: &Value) -> Option<String> {
    text(value).filter(|text| text.trim().contains(' '))
}

fn text_in(holder: &Value) -> Option<String> {
    TEXTS.iter().find_map(|key| sentence(&holder[key]).or_else(|| sentence(&holder[key]["message"])))
}

/// `CONFIG_ERROR` becomes `ConfigError`. A sentence is no reason, and nor is what has a number in it: a reason is a
/// label of a metric.
fn as_reason(text: &str) -> Option<String> {
    let mut reason = String::new();
    for word in text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()) {
        let (first, rest) = word.split_at(1);
        let is_shouted = !text.contains(|c: char| c.is_ascii_lowercase());
        reason += &(first.to_uppercase() + &if is_shouted { rest.to_lowercase() } else { rest.to_owned() });
    }
    let is_a_name = text.split(' ').count() <= 2 && reason.matches(|c: char| c.is_ascii_digit()).count() <= 1;
    (is_a_name && reason.len() <= 60 && reason.starts_with(|c: char| c.is_ascii_alphabetic())).then_some(reason)
}
