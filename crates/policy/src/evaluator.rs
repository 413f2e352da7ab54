//! Evaluates a policy's expressions on one object and its related objects.

use jiff::Timestamp;
use serde_json::Value;
use statline_cel::{Bindings, Budget, Program, Scope, size};
use statline_core::source::{Postponed, evidence::Gap};

use crate::joins::Found;

/// One unit of a [`Budget`] pays for parsing so much text, or for filling so much memory with values.
const TEXT_A_UNIT: usize = 16;
const MEMORY_A_UNIT: usize = 64;

/// Why an expression has no value.
#[derive(Clone)]
pub enum Obstacle {
    Failed(String),
    /// The related kind of this name is missing, forbidden or too large, which the policy's status says.
    Absent(String),
    /// The lists of a related kind fail or hang.
    OutOfReach(Gap),
}

pub struct Evaluator<'a> {
    scope: &'a Scope,
    pub bindings: Bindings,
    pub budget: &'a mut Budget,
    /// What is not in `bindings`, by name.
    unbound: Vec<(&'a str, Obstacle)>,
    /// What the objects in `bindings` take in memory.
    decoded: usize,
}

impl<'a> Evaluator<'a> {
    pub fn new(scope: &'a Scope, now: Timestamp, budget: &'a mut Budget) -> Self {
        Self { scope, bindings: Bindings::new(now), budget, unbound: Vec::new(), decoded: 0 }
    }

    /// For the caller to bind. It is null where the object could not be read.
    pub fn decode_self(&mut self, json: Result<&str, &str>) -> Result<Value, Postponed> {
        match json {
            Ok(json) => {
                self.pay(json.len(), size::decoded(json))?;
                Ok(serde_json::from_str(json).unwrap_or_default())
            }
            Err(error) => {
                self.unbound.push(("self", Obstacle::Failed(error.to_owned())));
                Ok(Value::Null)
            }
        }
    }

    pub fn bind_related(&mut self, name: &'a str, found: &Found) -> Result<(), Postponed> {
        let obstacle = match found {
            Found::Awaited => return Err(Postponed::Loading),
            Found::OutOfReach(gap) => Obstacle::OutOfReach(gap.clone()),
            Found::Absent(_) => Obstacle::Absent(name.to_owned()),
            Found::Failed(error) => Obstacle::Failed(error.clone()),
            Found::Objects(objects) => {
                let texts = objects.iter().map(|(_, json)| &**json);
                let memory: usize = texts.clone().map(size::decoded).sum();
                if self.decoded + memory <= size::LIMIT {
                    self.pay(texts.clone().map(str::len).sum(), memory)?;
                    self.bindings.set_list(name, texts.map(|json| serde_json::from_str(json).unwrap_or_default()));
                    return Ok(());
                }
                let refusal = size::refusal(self.decoded + memory);
                Obstacle::Failed(format!("related {name}: with {} objects, {refusal}", objects.len()))
            }
        };
        self.unbound.push((name, obstacle));
        Ok(())
    }

    fn pay(&mut self, text: usize, memory: usize) -> Result<(), Postponed> {
        self.decoded += memory;
        let cost = (text / TEXT_A_UNIT).max(memory / MEMORY_A_UNIT);
        if self.budget.spend(cost) { Ok(()) } else { Err(Postponed::TooCostly) }
    }

    /// A related kind that cannot be read is an obstacle only if the result depends on it.
    pub fn evaluate(&mut self, program: &Program) -> Result<Value, Obstacle> {
        let result = self.scope.evaluate(program, &mut self.bindings, self.budget);
        result.map_err(|error| self.obstacle(program).unwrap_or_else(|| Obstacle::Failed(error.to_string())))
    }

    /// A related kind that cannot be read is an obstacle wherever it is mentioned.
    pub fn evaluate_field(&mut self, program: &Program) -> Result<Value, Obstacle> {
        match self.obstacle(program) {
            Some(obstacle) => Err(obstacle),
            None => self.evaluate(program),
        }
    }

    fn obstacle(&self, program: &Program) -> Option<Obstacle> {
        let (_, obstacle) = self.unbound.iter().find(|(name, _)| program.reads(name).is_some())?;
        Some(obstacle.clone())
    }
}
