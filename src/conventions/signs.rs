//! Gathers what a status says about health: its conditions, and fields such as `phase` and `ready`.

use serde_json::Value;

use super::vocabulary::{Name, Tone};

/// Bounds on the work for one object, which a CEL expression pays a flat price for.
const MOST_CONDITIONS: usize = 48;
const MOST_FIELDS: usize = 64;
const MOST_PARTS: usize = 8;

#[derive(Default)]
pub struct Signs<'a> {
    conditions: Vec<Condition<'a>>,
    tones: Vec<Tone>,
}

pub struct Condition<'a> {
    r#type: Name,
    /// `None` is Unknown.
    pub status: Option<bool>,
    pub source: &'a Value,
}

impl<'a> Signs<'a> {
    /// A status that says nothing at its top may report by part: by parent, by replica, by last operation.
    pub fn of(status: &'a Value) -> Self {
        let mut signs = Self::default();
        let mut level = vec![status];
        for _ in 0..3 {
            level.iter().for_each(|part| signs.gather(part));
            if !signs.conditions.is_empty() || !signs.tones.is_empty() {
                break;
            }
            let members = level.iter().filter_map(|part| part.as_object()).flat_map(|part| part.values());
            let items =
                members.flat_map(|member| member.as_array().map_or(std::slice::from_ref(member), Vec::as_slice));
            level = items.filter(|item| item.is_object()).take(MOST_PARTS).collect();
        }
        signs
    }

    fn gather(&mut self, status: &'a Value) {
        let earlier = self.conditions.len();
        // Some controllers append to the list as to a log, so the last of a type is the current one.
        for source in
            status["conditions"].as_array().into_iter().flatten().rev().take(MOST_CONDITIONS.saturating_sub(earlier))
        {
            let holds = source["status"].as_bool().or_else(|| source["status"].as_str()?.to_lowercase().parse().ok());
            let condition = Condition { r#type: name(&source["type"]), status: holds, source };
            if self.conditions[earlier..].iter().all(|later| later.r#type != condition.r#type) {
                self.tones.extend(condition.tone());
                self.conditions.push(condition);
            }
        }
        let is_a_run = ["startTime", "startedAt"].iter().any(|key| status.get(key).is_some());
        let fields = status.as_object().into_iter().flatten().take(MOST_FIELDS);
        self.tones.extend(fields.filter_map(|(key, value)| field_tone(key, value, is_a_run)));
        self.tones.extend(name(status).tone());
    }

    pub fn has(&self, tone: Tone) -> bool {
        self.tones.contains(&tone)
    }

    /// The condition that sums the others up; of several parts', the worst.
    pub fn summary(&self) -> Option<&Condition<'a>> {
        let named = |name: &str| self.conditions.iter().filter(|c| c.r#type.is(name)).min_by_key(|c| c.status);
        ["Ready", "Available", "Healthy", "Succeeded"].into_iter().find_map(named)
    }

    /// A condition that should be True and is not.
    pub fn unmet(&self) -> Option<&Condition<'a>> {
        self.conditions
            .iter()
            .find(|condition| condition.r#type.tone() == Some(Tone::Good) && condition.status != Some(true))
    }
}

fn name(text: &Value) -> Name {
    Name::new(text.as_str().unwrap_or_default())
}

impl Condition<'_> {
    /// What the condition says, given the polarity that its type suggests.
    fn tone(&self) -> Option<Tone> {
        use Tone::*;
        let reason = name(&self.source["reason"]);
        match (self.r#type.tone(), self.status, reason.tone()) {
            (Some(Good), Some(true), _) if self.r#type.is("Running") && reason.is("Running") => Some(Busy),
            (Some(Good) | None, Some(true), Some(Bad)) => Some(Bad),
            // A Deployment and its imitators leave Progressing True when they are done, and say so in the reason.
            (Some(Busy), _, Some(Good)) => None,
            (polarity, Some(true), _) => polarity,
            (Some(Bad | Paused), ..) => None,
            (Some(Busy), _, tone @ Some(Bad | Paused)) => tone,
            (Some(Busy), status, _) => status.is_none().then_some(Busy),
            (polarity, _, reason) => {
                let severity = self.source["severity"].as_str().and_then(|severity| match severity {
                    "Error" => Some(Bad),
                    "Info" => Some(Busy),
                    _ => None,
                });
                let message = || name(&self.source["message"]).tone().filter(|tone| matches!(tone, Bad | Busy));
                let tone = severity.or(reason.filter(|tone| *tone != Good)).or_else(message);
                // Of a condition with no known polarity, only an outright failure means something.
                tone.filter(|tone| *tone == Bad || polarity.is_some())
            }
        }
    }
}

fn field_tone(key: &str, value: &Value, is_a_run: bool) -> Option<Tone> {
    let has_text = || value.as_str().or(value["message"].as_str()).is_some_and(|text| !text.is_empty());
    match (key, value.as_bool()) {
        ("ready" | "available" | "healthy", Some(true)) => Some(Tone::Good),
        ("ready" | "available", Some(false)) => Some(Tone::Busy),
        ("healthy", Some(false)) => Some(Tone::Bad),
        _ if key.starts_with("error") || key.starts_with("failure") => has_text().then_some(Tone::Bad),
        _ if Name::new(key).names_a_state() => {
            let state =
                name([value, &value["state"], &value["status"], &value["phase"]].into_iter().find(|v| v.is_string())?);
            match state.tone()? {
                // Running is the goal of a server, and only the way there for a job.
                Tone::Good if is_a_run && state.is("Running") => Some(Tone::Busy),
                // A controller that writes a sentence has something to complain of.
                Tone::Good if state.is_a_sentence() => None,
                tone => Some(tone),
            }
        }
        _ => None,
    }
}
