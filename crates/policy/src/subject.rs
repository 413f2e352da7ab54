//! Evaluates a policy's rules and fields for one object.

use std::sync::Arc;

use serde_json::{Value, json};
use statline_cel::Reads;
use statline_core::{
    api::meta::Key,
    related::{Kind, Presence, Related},
    source::{
        Computed, Fields, Pass, Postponed, Purpose, Subject, WORD,
        explanation::{Cause, Explanation, Section},
        status::{self, OVERRIDDEN, Word},
    },
};

use crate::{
    MISSING_KINDS, Policy,
    conform::conform,
    conventions::{self, Guess},
    evaluator::{Evaluator, Obstacle},
    joins::Found,
    lifecycle::Lifecycle,
    rules::{self, Circumstances},
};

pub struct Object {
    policy: Arc<Policy>,
    /// Only related objects are found by it, and most policies have none.
    key: Option<Box<Key>>,
    /// What the expressions read, or why that cannot be had. JSON text is several times smaller than a parsed value.
    json: Result<Box<str>, Box<str>>,
    /// It does not depend on the time, so the whole status that it is made from need not be kept.
    guess: Option<Box<Guess>>,
}

/// An object with its related objects, ready for expressions.
struct Joined<'a> {
    lifecycle: Lifecycle<'a>,
    evaluator: Evaluator<'a>,
    /// One for each related kind.
    found: Vec<Found>,
}

fn guess_at(json: &str, kind: &Kind) -> Option<Guess> {
    let mut object = Reads::of_paths(conventions::READS).project(json).ok()?;
    kind.ours.hide(&mut object);
    // A command may be looking at the cells of a policy that it does not know.
    if let Some(status) = object["status"].as_object_mut().filter(|status| status.contains_key(WORD)) {
        status.retain(|name, _| !rules::FIELDS.contains(&name.as_str()));
    }
    Some(Guess::of_lasting(&object))
}

impl Object {
    pub fn read(policy: Arc<Policy>, key: &Key, json: &str, kind: &Kind) -> Self {
        let mut guess = None;
        let json = match policy.reads.project(json) {
            Ok(mut object) => {
                if policy.rules.has_conventions || object["metadata"]["deletionTimestamp"].is_string() {
                    guess = guess_at(json, kind).map(Box::new);
                }
                kind.present(&mut object);
                Ok(object.to_string().into())
            }
            Err(error) => Err(error.to_string().into()),
        };
        let key = if policy.joins.set.store.all.is_empty() { None } else { Some(Box::new(key.clone())) };
        Self { policy, key, json, guess }
    }

    /// `built_in` are the fields of the sources before the policy.
    fn join<'a>(&'a self, pass: &'a mut Pass, built_in: &Fields) -> Result<Joined<'a>, Postponed> {
        let (policy, now, purpose) = (&self.policy, pass.now, pass.purpose);
        let mut evaluator = Evaluator::new(&policy.scope, now, &mut pass.budget);
        let mut object = evaluator.decode_self(self.json.as_deref().map_err(|error| &**error))?;
        for (name, value) in built_in {
            if object.is_object() && !policy.overridden.contains(name) {
                json_patch::merge(&mut object, &json!({ "status": { name: value } }));
            }
        }
        let uid = object["metadata"]["uid"].as_str().unwrap_or_default().to_owned();
        let lifecycle = Lifecycle::of(&object, self.guess.as_deref());
        if object.is_object() {
            evaluator.bindings.set("self", object);
        }

        let found = match &self.key {
            Some(key) => policy.joins.find(key, &uid, &evaluator.bindings, evaluator.budget, purpose),
            None => Vec::new(),
        };
        // A command leaves out what its user may not list, and says so. The controller should have the right.
        let is_missing = |found: &Found| match found {
            Found::Absent(Presence::Missing) => true,
            Found::Absent(Presence::Forbidden) => purpose == Purpose::Show,
            _ => false,
        };
        let missing = policy.joins.set.store.all.iter().zip(&found).filter(|(_, found)| is_missing(found));
        if policy.joins.set.store.all.iter().all(|join| join.name != MISSING_KINDS) {
            evaluator.bindings.set_list(MISSING_KINDS, missing.map(|(join, _)| json!(join.name)));
        }
        for (join, found) in policy.joins.set.store.all.iter().zip(&found) {
            evaluator.bind_related(&join.name, found)?;
        }
        Ok(Joined { lifecycle, evaluator, found })
    }

    /// The value of a policy's one expression, whatever its type.
    pub fn only_value(&self, pass: &mut Pass) -> Result<Value, String> {
        let Some(field) = self.policy.fields.first() else { return Ok(Value::Null) };
        let mut evaluator =
            self.join(pass, &Fields::new()).map_err(|_| "the related objects cannot be read")?.evaluator;
        match evaluator.evaluate_field(&field.program) {
            Ok(value) => Ok(value),
            Err(Obstacle::Failed(error)) => Err(error),
            Err(Obstacle::Absent(_) | Obstacle::OutOfReach(_)) => Ok(Value::Null),
        }
    }

    /// Moves the built-in values whose names the policy takes into one field, where their view finds them again.
    fn save_overridden(&self, previous: &Fields, computed: &mut Computed) {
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
        let circumstances = Circumstances::of(pass);
        let Joined { lifecycle, mut evaluator, .. } = self.join(pass, &computed.fields)?;
        self.save_overridden(circumstances.previous, computed);

        if !self.policy.rules.is_empty() {
            let decision = self.policy.rules.decide(&lifecycle, &mut evaluator, &circumstances);
            computed.fields.extend(decision.fields());
            computed.expire(decision.expires());
            if decision.is_held {
                computed.held.extend(rules::FIELDS.map(str::to_owned));
            }
            computed.is_evident = decision.is_evident();
            computed.caused_by = decision.caused_by.or(computed.caused_by.take());
            computed.failures.extend(decision.failures);
        }
        for field in &self.policy.fields {
            let value = evaluator.evaluate_field(&field.program);
            match value.and_then(|value| conform(value, field.r#type).map_err(Obstacle::Failed)) {
                Ok(Value::Null) | Err(Obstacle::Absent(_)) => {}
                Ok(value) => {
                    computed.fields.insert(field.name.clone(), value);
                }
                Err(Obstacle::OutOfReach(gap)) if !gap.is_overdue => computed.held.push(field.name.clone()),
                Err(Obstacle::OutOfReach(gap)) if field.name == WORD => {
                    computed.fields.insert(WORD.to_owned(), json!(Word::Unknown));
                    computed.caused_by = Some(gap.blame());
                }
                Err(Obstacle::OutOfReach(_)) => {}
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
        let circumstances = Circumstances::of(pass);
        let Ok(Joined { lifecycle, mut evaluator, found }) = self.join(pass, &computed.fields) else { return };
        if !self.policy.rules.is_empty() {
            self.policy.rules.decide(&lifecycle, &mut evaluator, &circumstances).explain(explanation);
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

        let joins = &self.policy.joins.set;
        for ((join, need), found) in joins.store.all.iter().zip(joins.needs()).zip(found) {
            let mut section =
                Section::new("Related", format!("{} ({})", join.name, need.resource), &["OBJECT", "READ"]);
            match found {
                Found::Objects(objects) if objects.is_empty() => section.note = Some("There are none.".to_owned()),
                Found::Objects(objects) => {
                    section.rows = objects.iter().map(|(key, json)| vec![key.to_string(), json.to_string()]).collect();
                }
                Found::Failed(error) => section.note = Some(error),
                Found::Awaited | Found::OutOfReach(_) | Found::Absent(_) => {
                    section.note = Some("They cannot be read.".to_owned())
                }
            }
            explanation.sections.push(section);
        }
    }
}
