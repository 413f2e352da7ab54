//! Evaluates a policy's fields for one object.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{Policy, conform::conform, joins::Found};
use crate::{
    api::meta::Key,
    expr::{Bindings, Budget, Program},
    related::{Kind, Presence, Related},
    source::{
        Computed, Pass, Postponed, Subject,
        explanation::{Cause, Explanation, Section},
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

impl Object {
    pub fn read(policy: Arc<Policy>, key: &Key, json: &str, kind: &Kind) -> Self {
        let mut object = policy.reads.project(json).unwrap_or_default();
        kind.present(&mut object);
        Self { policy, key: key.clone(), json: object.to_string().into() }
    }

    fn has_field(&self, name: &str) -> bool {
        self.policy.overlay.fields.iter().any(|field| field.name == name)
    }

    /// Sets `self`, and finds the objects of each related kind.
    fn join(&self, pass: &mut Pass, computed: &Computed) -> (Bindings, Vec<Found>) {
        let mut object: Value = serde_json::from_str(&self.json).unwrap_or_default();
        for (name, value) in &computed.fields {
            if !self.has_field(name) {
                json_patch::merge(&mut object, &json!({ "status": { name: value } }));
            }
        }
        let uid = object["metadata"]["uid"].as_str().unwrap_or_default().to_owned();
        let mut bindings = Bindings::new(pass.now);
        bindings.set("self", object);
        let found = self.policy.joins.find(&self.key, &uid, &bindings, pass);
        (bindings, found)
    }

    /// Sets the variables of the related kinds. One whose objects no expression could afford counts as failed.
    fn bind(&self, found: &mut [Found], bindings: &mut Bindings, budget: &mut Budget) -> Result<(), Postponed> {
        for (join, found) in self.policy.joins.store.all.iter().zip(found) {
            let Found::Objects(objects) = found else { continue };
            let cost = objects.iter().map(|(_, json)| json.len()).sum::<usize>() / BYTES_A_UNIT;
            if cost > Budget::EXPRESSION {
                *found = Found::Failed(format!("related {}: too much is read of {} objects", join.name, objects.len()));
                continue;
            }
            if !budget.spend(cost) {
                return Err(Postponed::TooCostly);
            }
            let values = objects.iter().map(|(_, json)| serde_json::from_str::<Value>(json).unwrap_or_default());
            bindings.set(&join.name, values.collect());
        }
        Ok(())
    }

    /// The value of a policy's one expression, whatever its type.
    pub fn only_value(&self, pass: &mut Pass) -> Result<Value, String> {
        let Some(program) = self.policy.programs.first() else { return Ok(Value::Null) };
        let (mut bindings, mut found) = self.join(pass, &Computed::default());
        self.bind(&mut found, &mut bindings, &mut pass.budget).map_err(|_| "the related objects are too large")?;
        match self.obstacle(program, &found) {
            None => program.evaluate(&bindings, &mut pass.budget).map_err(|error| error.to_string()),
            Some(Found::Failed(error)) => Err(error.clone()),
            Some(_) => Ok(Value::Null),
        }
    }

    /// The first related kind that `program` reads and has no objects for.
    fn obstacle<'f>(&self, program: &Program, found: &'f [Found]) -> Option<&'f Found> {
        for (join, found) in self.policy.joins.store.all.iter().zip(found) {
            if program.reads(&join.name).is_some() && !matches!(found, Found::Objects(_)) {
                return Some(found);
            }
        }
        None
    }
}

impl Subject for Object {
    fn compute(&self, pass: &mut Pass, computed: &mut Computed) -> Result<(), Postponed> {
        if !pass.budget.spend(self.json.len() / BYTES_A_UNIT) {
            return Err(Postponed::TooCostly);
        }
        let (mut bindings, mut found) = self.join(pass, computed);
        if found.iter().any(|found| matches!(found, Found::NotListed(Presence::Loading))) {
            return Err(Postponed::Loading);
        }
        self.bind(&mut found, &mut bindings, &mut pass.budget)?;

        // A policy's field takes the place of a built-in one with its name.
        computed.fields.retain(|name, _| !self.has_field(name));
        for (field, program) in self.policy.overlay.fields.iter().zip(&self.policy.programs) {
            let result = match self.obstacle(program, &found) {
                None => program.evaluate(&bindings, &mut pass.budget).map_err(|error| error.to_string()),
                Some(Found::Failed(error)) => Err(error.clone()),
                Some(Found::NotListed(Presence::Unreachable(_))) => {
                    computed.held.push(field.name.clone());
                    continue;
                }
                // The policy's status names the kind.
                Some(_) => continue,
            };
            if pass.budget.is_empty() {
                return Err(Postponed::TooCostly);
            }
            match result.and_then(|value| conform(value, field.r#type)) {
                Ok(Value::Null) => {}
                Ok(value) => {
                    computed.fields.insert(field.name.clone(), value);
                }
                Err(error) => computed.failures.push(format!("{}: {error}", field.name)),
            }
        }
        computed.expire(bindings.next_change());
        Ok(())
    }

    fn explain(&self, pass: &mut Pass, computed: &Computed, explanation: &mut Explanation) {
        explanation.causes.extend(computed.failures.iter().map(|failure| Cause::new(failure, None)));

        let mut fields = Section::new("Fields", "", &["FIELD", "VALUE"]);
        for field in &self.policy.overlay.fields {
            let value = match computed.fields.get(&field.name) {
                Some(Value::String(text)) => text.clone(),
                Some(other) => other.to_string(),
                None => "<absent>".to_owned(),
            };
            fields.rows.push(vec![field.name.clone(), value]);
        }
        explanation.sections.push(fields);

        let joins = &self.policy.joins;
        let (_, found) = self.join(pass, computed);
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
