//! Evaluates a policy's rules and fields for one object.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{
    Policy,
    conform::conform,
    evaluator::{Evaluator, Obstacle},
    joins::Found,
    rules::{self, Lifecycle},
};
use crate::{
    api::meta::Key,
    expr::{Bindings, Budget},
    related::{Kind, Presence, Related},
    source::{
        Computed, Fields, Pass, Postponed, Subject,
        explanation::{Cause, Explanation, Section},
        status::{self, OVERRIDDEN},
    },
};

/// Parsing so much JSON costs about one unit of a [`Budget`].
const BYTES_A_UNIT: usize = 16;

pub struct Object {
    policy: Arc<Policy>,
    key: Key,
    /// What the expressions read. JSON text is several times smaller than a parsed value.
    json: Box<str>,
}

struct Joined {
    lifecycle: Lifecycle,
    /// Has `self`.
    bindings: Bindings,
    /// One for each related kind.
    found: Vec<Found>,
}

impl Object {
    pub fn read(policy: Arc<Policy>, key: &Key, json: &str, kind: &Kind) -> Self {
        let mut object = policy.reads.project(json).unwrap_or_default();
        kind.present(&mut object);
        Self { policy, key: key.clone(), json: object.to_string().into() }
    }

    /// Sets `self`, and finds the objects of each related kind.
    fn join(&self, pass: &mut Pass, computed: &Computed) -> Joined {
        let mut object: Value = serde_json::from_str(&self.json).unwrap_or_default();
        for (name, value) in &computed.fields {
            if !self.policy.overridden.contains(name) {
                json_patch::merge(&mut object, &json!({ "status": { name: value } }));
            }
        }
        let uid = object["metadata"]["uid"].as_str().unwrap_or_default().to_owned();
        let lifecycle = Lifecycle::of(&object);
        let mut bindings = Bindings::new(pass.now);
        bindings.set("self", object);
        let found = self.policy.joins.find(&self.key, &uid, &bindings, pass);
        Joined { lifecycle, bindings, found }
    }

    /// Binds the related kinds. One whose objects no expression could afford counts as failed.
    fn evaluator<'a>(
        &'a self,
        mut bindings: Bindings,
        found: &[Found],
        budget: &'a mut Budget,
    ) -> Result<Evaluator<'a>, Postponed> {
        let mut unbound = Vec::new();
        for (join, found) in self.policy.joins.store.all.iter().zip(found) {
            let name = join.name.as_str();
            let obstacle = match found {
                Found::NotListed(Presence::Loading) => return Err(Postponed::Loading),
                Found::NotListed(Presence::Unreachable(_)) => Obstacle::Unreachable(name.to_owned()),
                Found::NotListed(_) => Obstacle::Absent(name.to_owned()),
                Found::Failed(error) => Obstacle::Failed(error.clone()),
                Found::Objects(objects) => {
                    let cost = objects.iter().map(|(_, json)| json.len()).sum::<usize>() / BYTES_A_UNIT;
                    if cost > Budget::EXPRESSION {
                        Obstacle::Failed(format!("related {name}: too much is read of {} objects", objects.len()))
                    } else if budget.spend(cost) {
                        let values =
                            objects.iter().map(|(_, json)| serde_json::from_str::<Value>(json).unwrap_or_default());
                        bindings.set(name, values.collect());
                        continue;
                    } else {
                        return Err(Postponed::TooCostly);
                    }
                }
            };
            unbound.push((name, obstacle));
        }
        Ok(Evaluator { scope: &self.policy.scope, bindings, budget, unbound })
    }

    /// The value of a policy's one expression, whatever its type.
    pub fn only_value(&self, pass: &mut Pass) -> Result<Value, String> {
        let Some(field) = self.policy.fields.first() else { return Ok(Value::Null) };
        let Joined { bindings, found, .. } = self.join(pass, &Computed::default());
        let mut evaluator =
            self.evaluator(bindings, &found, &mut pass.budget).map_err(|_| "the related objects are too large")?;
        match evaluator.evaluate_field(&field.program) {
            Ok(value) => Ok(value),
            Err(Obstacle::Failed(error)) => Err(error),
            Err(Obstacle::Absent(_) | Obstacle::Unreachable(_)) => Ok(Value::Null),
        }
    }

    /// Moves the built-in values whose names the policy takes into one field, where their view finds them again.
    fn set_aside_overridden(&self, previous: &Fields, computed: &mut Computed) {
        if self.policy.overridden.is_empty() {
            return;
        }
        let before = status::built_in_cells(previous);
        let mut overridden = Fields::new();
        for name in &self.policy.overridden {
            let mut value = computed.fields.remove(name);
            if computed.held.contains(name) {
                value = before.get(name).cloned();
            }
            overridden.insert(name.clone(), value.unwrap_or_default());
        }
        computed.fields.insert(OVERRIDDEN.to_owned(), Value::from(overridden).to_string().into());
    }
}

impl Subject for Object {
    fn compute(&self, pass: &mut Pass, computed: &mut Computed) -> Result<(), Postponed> {
        if !pass.budget.spend(self.json.len() / BYTES_A_UNIT) {
            return Err(Postponed::TooCostly);
        }
        let Joined { lifecycle, bindings, found } = self.join(pass, computed);
        let mut evaluator = self.evaluator(bindings, &found, &mut pass.budget)?;
        self.set_aside_overridden(pass.previous, computed);

        if !self.policy.rules.is_empty() {
            let decision = self.policy.rules.decide(&lifecycle, &mut evaluator, pass.now.into(), pass.previous);
            computed.fields.extend(decision.fields());
            computed.expire(decision.expires());
            if decision.is_held {
                computed.held.extend(rules::FIELDS.map(str::to_owned));
            }
            computed.failures.extend(decision.failures);
        }
        for field in &self.policy.fields {
            let value = evaluator.evaluate_field(&field.program);
            match value.and_then(|value| conform(value, field.r#type).map_err(Obstacle::Failed)) {
                Ok(Value::Null) | Err(Obstacle::Absent(_)) => {}
                Ok(value) => {
                    computed.fields.insert(field.name.clone(), value);
                }
                Err(Obstacle::Unreachable(_)) => computed.held.push(field.name.clone()),
                Err(Obstacle::Failed(error)) => computed.failures.push(format!("{}: {error}", field.name)),
            }
        }
        if evaluator.budget.is_empty() {
            return Err(Postponed::TooCostly);
        }
        computed.expire(evaluator.bindings.next_change());
        Ok(())
    }

    fn explain(&self, pass: &mut Pass, computed: &Computed, explanation: &mut Explanation) {
        let Joined { lifecycle, bindings, found } = self.join(pass, computed);
        if !self.policy.rules.is_empty()
            && let Ok(mut evaluator) = self.evaluator(bindings, &found, &mut pass.budget)
        {
            self.policy.rules.decide(&lifecycle, &mut evaluator, pass.now.into(), pass.previous).explain(explanation);
        }
        explanation.causes.extend(computed.failures.iter().map(|failure| Cause::new(failure, None)));

        let mut fields = Section::new("Fields", "", &["FIELD", "VALUE"]);
        for field in &self.policy.fields {
            let value = match computed.fields.get(&field.name) {
                Some(Value::String(text)) => text.clone(),
                Some(other) => other.to_string(),
                None => "<absent>".to_owned(),
            };
            fields.rows.push(vec![field.name.clone(), value]);
        }
        if !fields.rows.is_empty() {
            explanation.sections.push(fields);
        }

        let joins = &self.policy.joins;
        for ((join, need), found) in joins.store.all.iter().zip(joins.needs()).zip(found) {
            let mut section =
                Section::new("Related", format!("{} ({})", join.name, need.resource), &["OBJECT", "READ"]);
            match found {
                Found::Objects(objects) if objects.is_empty() => section.note = Some("There are none.".to_owned()),
                Found::Objects(objects) => {
                    section.rows = objects.iter().map(|(key, json)| vec![key.to_string(), json.to_string()]).collect();
                }
                Found::Failed(error) => section.note = Some(error),
                Found::NotListed(_) => section.note = Some("They cannot be read.".to_owned()),
            }
            explanation.sections.push(section);
        }
    }
}
