//! When a target is gone over again, and what its policy is told of the last pass.

use std::time::Instant;

use super::{
    plan::{Choice, Plan, StoredPolicy},
    report::{PolicyReport, Problem, Reason},
    retry::Retry,
};
use crate::api::error::{Class, Error};

#[derive(Default)]
pub struct Passes {
    retry: Retry,
    /// When to make another pass, although nothing has changed.
    pub due: Option<Instant>,
}

/// A pass that went through. Its problems are in the plan.
#[derive(Default)]
pub struct Converged {
    /// What is on the CRD now. `None` if this replica has left it as it was.
    pub choice: Option<Choice>,
    pub again_at: Option<Instant>,
}

impl Passes {
    /// Returns the new report, or `None` if the last one stands because a failure may yet pass by itself.
    pub fn finish(
        &mut self,
        plan: Plan,
        result: Result<Converged, Error>,
        policy: Option<&StoredPolicy>,
        now: Instant,
    ) -> Option<PolicyReport> {
        self.due = result.as_ref().ok().and_then(|converged| converged.again_at);
        let lacks_rights = plan.incomplete.as_ref().is_some_and(|problem| problem.reason.is_about_rights());
        if result.is_err() || lacks_rights {
            self.due = Some(now + self.retry.failed());
            if !self.retry.is_lasting() {
                return None;
            }
        } else {
            self.retry = Retry::default();
        }

        let mut report = PolicyReport {
            generation: policy.and_then(|policy| policy.generation),
            rejected: plan.rejected,
            incomplete: plan.incomplete,
            failures: None,
            applied: policy.and_then(StoredPolicy::applied).cloned(),
        };
        if report.incomplete.as_ref().is_some_and(|problem| problem.reason == Reason::NotEnabled) {
            report.applied = None;
        }
        match result {
            // It was put off, so nothing is known yet.
            Ok(Converged { choice: None, again_at: Some(_) }) if report.incomplete.is_none() => return None,
            Ok(converged) => report.applied = converged.choice.and_then(|choice| choice.spec).or(report.applied),
            Err(error) if error.class == Class::Conflict => return None,
            Err(error) => {
                let message = format!("cannot keep the overlay: {error}");
                report.incomplete = Some(Problem::new(Reason::OverlayFailed, message));
            }
        }
        Some(report)
    }
}
