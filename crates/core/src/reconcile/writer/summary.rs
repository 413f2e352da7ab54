//! What a target's rows say as a whole, for the policy's status and the metrics.

use super::{Evaluation, Rows};
use crate::{
    api::{
        error::{Class, Error},
        meta::Key,
    },
    reconcile::{
        report::{Failures, Objects, Problem, Reason},
        stand_back::Cause,
    },
};

pub(super) fn echo_problem() -> Problem {
    let message = "its owner answers each write of statline's with work that changes a cell, so statline writes to it ever \
                   less often. Set writeTo: None";
    Problem::new(Reason::OwnerRestless, message)
}

impl Rows {
    /// Each row that has been computed, with its fields as JSON.
    pub fn evaluations(&self) -> impl Iterator<Item = (&Key, &Evaluation, &str)> {
        self.rows.iter().filter_map(|(key, row)| Some((key, row.evaluation.as_ref()?, row.previous())))
    }

    /// Why the writer stands back from some objects, if it does.
    pub fn harm(&self) -> Option<Cause> {
        let is_restless = self.stand_back.as_ref().is_some_and(|record| record.cause == Cause::OwnerRestless);
        if is_restless || self.rows.values().any(|row| row.is_echoed()) {
            return Some(Cause::OwnerRestless);
        }
        self.rows.values().any(|row| row.is_denied()).then_some(Cause::WriteDenied)
    }

    pub fn is_denied(&self, key: &Key) -> bool {
        self.rows.get(key).is_some_and(|row| row.is_denied())
    }

    pub fn summary(&self, target: &str) -> Objects {
        let unreachable = |error: &Error| Problem::new(Reason::TargetUnreachable, error);
        let mut obstacle = self.list_error.as_ref().map(unreachable);
        let mut failures = Failures::default();
        let mut is_complete = self.listed;
        for (key, row) in &self.rows {
            is_complete &= row.is_looked_at();
            let refused = row.failed_writes.as_ref().and_then(|failed_writes| failed_writes.refusal());
            if obstacle.is_none() {
                obstacle = refused.filter(|error| error.class == Class::Forbidden).map(unreachable);
            }
            let computed = || row.evaluation.as_ref()?.problem.as_deref().cloned();
            let Some(problem) = row.is_echoed().then(echo_problem).or(refused.map(Problem::of_write)).or_else(computed)
            else {
                continue;
            };
            failures.count += 1;
            if failures.example.as_ref().is_none_or(|example| problem.reason < example.reason) {
                failures.example = Some(Problem::new(problem.reason, format!("{key}: {}", problem.message)));
            }
        }
        if let Some(problem) = self.stand_back.as_ref().and_then(|record| record.problem(target)) {
            failures = Failures { count: self.rows.len(), example: Some(problem) };
            is_complete = self.listed;
        }
        Objects { listed: self.listed, obstacle, failures: if is_complete { Some(failures) } else { None } }
    }
}
