//! Gathers what a status, and each part of it, says about health.

use serde_json::Value;

use super::{
    condition::Condition,
    fields,
    vocabulary::{Name, Tone},
};

/// Bounds on the work for one object, which a CEL expression pays a flat price for beside its size.
const MOST_CONDITIONS: usize = 96;
const MOST_FIELDS: usize = 64;
const MOST_PARTS: usize = 32;

#[derive(Clone, Copy)]
pub struct Sign<'a> {
    pub tone: Tone,
    pub place: Place<'a>,
}

#[derive(Clone, Copy)]
pub enum Place<'a> {
    Condition(&'a Value),
    /// A field such as `phase`, and the object that has it.
    State {
        value: &'a Value,
        within: &'a Value,
    },
    /// An error, a flag or a count.
    Field {
        name: &'a str,
        value: &'a Value,
        within: &'a Value,
    },
}

/// The signs on one level of a status.
#[derive(Default)]
pub struct Signs<'a> {
    pub conditions: Vec<Condition<'a>>,
    pub all: Vec<Sign<'a>>,
    /// It is a job, and not a server.
    pub is_running_a_job: bool,
    pub is_finished: bool,
}

impl<'a> Signs<'a> {
    /// The signs at the top, and those of the parts below. A status that says nothing at its top may report by
    /// part alone: by parent, by replica, by last operation. Then those parts are its top.
    pub fn levels(status: &'a Value) -> (Self, Self) {
        let (mut top, mut parts) = (Self::default(), Self::default());
        let mut level = vec![status];
        for _ in 0..3 {
            let signs = if top.is_silent() { &mut top } else { &mut parts };
            level.iter().for_each(|part| signs.gather(part));
            level = parts_of(&level, top.is_silent());
        }
        (top, parts)
    }

    /// Only the conditions that were written for `generation`.
    pub fn at_generation(self, generation: i64) -> Self {
        let is_current = |condition: &Condition| condition.observed_generation() >= Some(generation);
        let mut signs = Self::default();
        signs.add(self.conditions.into_iter().filter(is_current).collect());
        signs
    }

    pub fn is_silent(&self) -> bool {
        self.conditions.is_empty() && self.all.is_empty()
    }

    fn gather(&mut self, status: &'a Value) {
        let mut conditions = current_conditions(status, MOST_CONDITIONS - self.conditions.len());
        let has_started = ["startTime", "startedAt"].iter().any(|key| status.get(key).is_some());
        let is_a_job = has_started && summary(&conditions).is_none_or(|summary| summary.r#type.is("succeeded"));
        let mut is_finished = conditions.iter().any(|c| c.status == Some(true) && c.r#type.says_finished());

        let mut plain = Vec::new();
        for (name, value) in status.as_object().into_iter().flatten().take(MOST_FIELDS) {
            let key = Name::new(name);
            let field = |tone| Sign { tone, place: Place::Field { name, value, within: status } };
            if fields::is_short(status, name) {
                plain.push(field(Tone::Busy));
            }
            if key.has(fields::OTHER_TIMES) {
                continue;
            }
            plain.extend(fields::tone(&key, value).map(field));
            let Some(state) = fields::state(&key, value) else { continue };
            is_finished |= key.is_one_word() && state.says_finished();
            let sign = |tone| Sign { tone, place: Place::State { value, within: status } };
            // Running is the goal of a server, and only the way there for a job.
            if is_a_job && state.is("running") {
                self.is_running_a_job = true;
                self.all.push(sign(Tone::Busy));
            } else {
                self.all.extend(fields::state_tone(&key, &state).map(sign));
            }
        }
        if has_started && is_finished {
            // What has run to its end is no longer ready, and may have skipped or retried some steps.
            self.is_finished = true;
            conditions.retain(|condition| !condition.is_unmet() || condition.tone(false) == Some(Tone::Bad));
            plain.retain(|sign| sign.tone == Tone::Bad);
        }
        let is_well = self.has(Tone::Good) && self.all.iter().all(|sign| sign.tone == Tone::Good);
        forget_history(&mut conditions, is_well);
        self.all.extend(plain);
        let place = Place::State { value: status, within: status };
        self.all.extend(Name::of(status).tone().map(|tone| Sign { tone, place }));
        self.add(conditions);
    }

    fn add(&mut self, conditions: Vec<Condition<'a>>) {
        let summary_holds = summary(&conditions).is_some_and(|summary| summary.status == Some(true));
        for condition in &conditions {
            let place = Place::Condition(condition.source);
            self.all.extend(condition.tone(summary_holds).map(|tone| Sign { tone, place }));
        }
        self.conditions.extend(conditions);
    }

    pub fn has(&self, tone: Tone) -> bool {
        self.all.iter().any(|sign| sign.tone == tone)
    }

    pub fn has_condition(&self, polarity: Tone, status: bool) -> bool {
        self.conditions.iter().any(|c| c.polarity == Some(polarity) && c.status == Some(status))
    }

    pub fn summary(&self) -> Option<&Condition<'a>> {
        summary(&self.conditions)
    }
}

/// The condition that sums the others up; of several parts', the worst.
fn summary<'c, 'a>(conditions: &'c [Condition<'a>]) -> Option<&'c Condition<'a>> {
    let named = |name: &str| conditions.iter().filter(|c| c.r#type.is(name)).min_by_key(|c| c.status);
    ["ready", "available", "healthy", "succeeded"].into_iter().find_map(named)
}

/// Some controllers append to the list as to a log, so the last of a type is the current one.
fn current_conditions(status: &Value, most: usize) -> Vec<Condition<'_>> {
    let mut conditions: Vec<Condition> = Vec::new();
    for source in status["conditions"].as_array().into_iter().flatten().rev().take(most) {
        let condition = Condition::new(source);
        if conditions.iter().all(|later| later.r#type != condition.r#type) {
            conditions.push(condition);
        }
    }
    conditions
}

/// In a log, no entry ever turns False. If it ends with Ready, the start that came before is over. So is all else that
/// came before, where a field such as `state` says that all `is_well`. The conditions come last first.
fn forget_history(conditions: &mut Vec<Condition>, is_well: bool) {
    const STARTS: &[&str] = &["creating", "initializing", "installing", "pending", "provisioning", "starting"];
    let Some(ready_at) = conditions.first().filter(|last| last.sums_up()).and_then(Condition::changed_at) else {
        return;
    };
    if conditions.iter().all(|condition| condition.status == Some(true)) {
        let is_earlier = |condition: &Condition| condition.changed_at().is_some_and(|time| time < ready_at);
        conditions.retain(|condition| !(is_earlier(condition) && (is_well || condition.r#type.has(STARTS))));
    }
}

/// The objects one level down. The last operation counts only `as_a_last_resort`, because it may be long over.
fn parts_of<'a>(level: &[&'a Value], as_a_last_resort: bool) -> Vec<&'a Value> {
    let mut parts = Vec::new();
    for (name, member) in
        level.iter().filter_map(|part| part.as_object()).flat_map(|part| part.iter().take(MOST_FIELDS))
    {
        if !(member.is_object() || member.is_array()) || name == "conditions" {
            continue;
        }
        let key = Name::new(name);
        if key.has(fields::OTHER_TIMES) || (key.starts_with(&["last"]) && !as_a_last_resort) {
            continue;
        }
        let items = member.as_array().map_or(std::slice::from_ref(member), Vec::as_slice);
        parts.extend(items.iter().filter(|item| item.is_object()).take(MOST_PARTS - parts.len()));
    }
    parts
}
