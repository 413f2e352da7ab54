//! What a DisplayPolicy says about itself.

use jiff::Timestamp;

use crate::{
    api::policy::{DisplayPolicySpec, DisplayPolicyStatus, PolicyCondition},
    text,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub reason: &'static str,
    pub message: String,
}

impl Problem {
    pub fn new(reason: &'static str, message: impl ToString) -> Self {
        Self { reason, message: text::one_line(&message.to_string(), 1000) }
    }
}

/// The objects on which an expression fails.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Failures {
    pub count: usize,
    /// The first by name, with its error.
    pub example: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    pub generation: Option<i64>,
    /// Why the spec is not used.
    pub rejected: Option<Problem>,
    /// Why the spec in effect is not wholly on the CRD.
    pub incomplete: Option<Problem>,
    /// `None` while no objects are being evaluated.
    pub failures: Option<Failures>,
    pub applied: Option<DisplayPolicySpec>,
}

impl Report {
    /// A condition keeps its time in `previous` unless its status changes, so that no change means no write.
    pub fn status(&self, previous: &DisplayPolicyStatus, now: Timestamp) -> DisplayPolicyStatus {
        let failing =
            self.failures.as_ref().filter(|failures| failures.count > 0).map(|Failures { count, example }| {
                Problem::new("EvaluationFailed", format!("an expression fails on {count} object(s), such as {example}"))
            });
        let never_applied =
            self.applied.is_none().then(|| Problem::new("NotAccepted", "no spec has been in effect yet"));
        let incomplete = self.incomplete.clone().or(never_applied);

        let condition = |r#type: &str, problem: Option<&Problem>, fine: &str| {
            let (status, reason, message) = match problem {
                Some(problem) => ("False", problem.reason, problem.message.as_str()),
                None if r#type == "Evaluated" && self.failures.is_none() => {
                    ("Unknown", "NotEvaluated", "no objects are being evaluated")
                }
                None => ("True", r#type, fine),
            };
            let unchanged = previous.conditions.iter().find(|c| c.r#type == r#type && c.status == status);
            PolicyCondition {
                r#type: r#type.to_owned(),
                status: status.to_owned(),
                reason: reason.to_owned(),
                message: message.to_owned(),
                last_transition_time: unchanged.map_or(format!("{now:.0}"), |c| c.last_transition_time.clone()),
                observed_generation: self.generation,
            }
        };
        let first = self.rejected.as_ref().or(incomplete.as_ref()).or(failing.as_ref());
        DisplayPolicyStatus {
            conditions: vec![
                condition("Ready", first, "the policy is in effect"),
                condition("Accepted", self.rejected.as_ref(), "the spec is valid"),
                condition("Applied", incomplete.as_ref(), "all of status.applied is on the CRD"),
                condition("Evaluated", failing.as_ref(), "no expression fails on any object"),
            ],
            observed_generation: self.generation,
            failing_objects: self.failures.as_ref().map(|failures| failures.count as i64),
            applied: self.applied.clone(),
        }
    }
}
