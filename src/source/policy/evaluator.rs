//! Evaluates a policy's expressions on one object and its related objects.

use serde_json::Value;

use crate::expr::{Bindings, Budget, Program, Scope};

/// Why an expression has no value.
#[derive(Clone)]
pub enum Obstacle {
    Failed(String),
    /// The related kind of this name is missing or forbidden, which the policy's status says.
    Absent(String),
    /// The lists of the related kind of this name keep failing.
    Unreachable(String),
}

pub struct Evaluator<'a> {
    pub scope: &'a Scope,
    pub bindings: Bindings,
    pub budget: &'a mut Budget,
    /// The related kinds that are not in `bindings`, by name.
    pub unbound: Vec<(&'a str, Obstacle)>,
}

impl Evaluator<'_> {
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
