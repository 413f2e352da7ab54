//! What a target's rows say as a whole, for the policy's status and the metrics.

use super::{Evaluation, Rows};
use crate::{
    api::{
        error::{Class, Error},
        meta::Key,
    },
    reconcile::report::{Failures, Objects, Problem, Reason},
};

impl Rows {
    /// Each row that has been computed, with its fields as JSON.
    pub fn evaluations(&self) -> impl Iterator<Item = (&Key, &Evaluation, &str)> {
        self.rows.iter().filter_map(|(key, row)| Some((key, row.evaluation.as_ref()?, row.previous())))
    }

    pub fn summary(&self, target: &str) -> Objects {
        let unreachable = |error: &Error| Problem::new(Reason::TargetUnreachable, error);
        let mut obstacle = self.list_error.as_ref().map(unreachable);
        let mut failures = Failures::default();
        let mut is_complete = self.listed;
        for (key, row) in &self.rows {
            is_complete &= row.is_looked_at();
            let refused = row.setback.as_ref().and_then(|setback| setback.refusal());
            if obstacle.is_none() {
                obstacle = refused.filter(|error| error.class == Class::Forbidden).map(unreachable);
            }
            let computed = || row.evaluation.as_ref()?.problem.as_deref().cloned();
            let Some(problem) = refused.map(Problem::of_write).or_else(computed) else { continue };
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
