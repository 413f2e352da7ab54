//! What a DisplayPolicy says about itself.

use jiff::Timestamp;

use super::plan::StoredPolicy;
use crate::{
    api::{
        error::{Class, Error},
        policy::{DisplayPolicySpec, DisplayPolicyStatus, PolicyCondition},
    },
    overlay::{self, Omission},
    related::{Cluster, Need, Presence},
    text,
};

/// docs/displaypolicy.md explains each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    // Accepted
    InvalidExpression,
    InvalidJSONPath,
    InvalidSpec,
    OverlayTooLarge,
    OverlayRefused,
    // Applied
    NotAccepted,
    NotEnabled,
    TargetNotFound,
    TargetNotServed,
    TargetUnreadable,
    TargetUnreachable,
    RelatedNotFound,
    RelatedUnreachable,
    RelatedTooLarge,
    Forbidden,
    NoStatusSubresource,
    StatusClosed,
    StatusGuarded,
    NotInPreferredVersion,
    ChangingType,
    NotSelectable,
    TooManySelectable,
    ColumnNotFound,
    PathNotFound,
    WriteFight,
    OverlayFailed,
    // Evaluated, the most telling first
    OwnerRestless,
    WriteDenied,
    WriteRefused,
    FieldOwned,
    EvaluationFailed,
}

impl Reason {
    /// Nothing tells when rights change, so they are asked for again and again.
    pub fn is_about_rights(self) -> bool {
        matches!(self, Self::Forbidden | Self::NotEnabled)
    }
}

impl std::fmt::Display for Reason {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Debug::fmt(self, f)
    }
}

impl From<&Omission> for Reason {
    fn from(omission: &Omission) -> Self {
        match omission {
            Omission::NoStatusSubresource => Self::NoStatusSubresource,
            Omission::StatusClosed => Self::StatusClosed,
            Omission::StatusGuarded => Self::StatusGuarded,
            Omission::NotInPreferredVersion { .. } => Self::NotInPreferredVersion,
            Omission::FieldOwned(_) => Self::FieldOwned,
            Omission::TooManySelectable(_) => Self::TooManySelectable,
            Omission::NotSelectable(_) => Self::NotSelectable,
            Omission::ColumnNotFound(_) => Self::ColumnNotFound,
            Omission::PathNotFound { .. } => Self::PathNotFound,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub reason: Reason,
    pub message: String,
}

impl Problem {
    pub fn new(reason: Reason, message: impl ToString) -> Self {
        Self { reason, message: text::one_line(&message.to_string(), 1000) }
    }

    /// Why one object's write was not taken.
    pub fn of_write(error: &Error) -> Self {
        Self::new(if error.class == Class::Denied { Reason::WriteDenied } else { Reason::WriteRefused }, error)
    }

    /// `None` if the kind is listed or about to be, or if its source can do without it. A region's
    /// faults show in its own rows.
    pub fn of_need(need: &Need, presence: &Presence) -> Option<Self> {
        if need.is_met_by(presence) || need.cluster != Cluster::Local {
            return None;
        }
        let resource = &need.resource;
        let (plural, group) = resource.split_once('.').unwrap_or((resource, "\"\""));
        match presence {
            Presence::Missing => {
                Some(Self::new(Reason::RelatedNotFound, format!("the cluster has no related kind {resource}")))
            }
            Presence::Forbidden => {
                let rule = format!("{{apiGroups: [{group}], resources: [{plural}], verbs: [list, watch]}}");
                Some(Self::new(Reason::Forbidden, format!("to read {resource}, statline's role lacks the rule {rule}")))
            }
            Presence::Unreachable(cause) => {
                Some(Self::new(Reason::RelatedUnreachable, format!("cannot list {resource}: {cause}")))
            }
            Presence::TooLarge(limit) => Some(Self::new(Reason::RelatedTooLarge, format!("{resource}: {limit}"))),
            Presence::Loading | Presence::Listed => None,
        }
    }
}

impl From<&overlay::Error> for Problem {
    fn from(error: &overlay::Error) -> Self {
        let reason = match error {
            overlay::Error::TooLarge(_) | overlay::Error::AnnotationsFull => Reason::OverlayTooLarge,
            overlay::Error::Unreadable(_) | overlay::Error::UnknownMark => Reason::TargetUnreadable,
        };
        Self::new(reason, error)
    }
}

/// The objects that lack a cell.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Failures {
    pub count: usize,
    /// The first by name of those with the most telling reason.
    pub example: Option<Problem>,
}

impl Failures {
    fn problem(&self) -> Option<Problem> {
        let Problem { reason, message } = self.example.as_ref()?;
        let what = match reason {
            Reason::EvaluationFailed => "an expression fails on",
            _ => "cells are missing on",
        };
        Some(Problem::new(*reason, format!("{what} {} object(s), such as {message}", self.count)))
    }
}

/// How things stand with a target's objects.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Objects {
    pub listed: bool,
    /// Why they, or a kind that they are joined with, cannot be listed or written at all.
    pub obstacle: Option<Problem>,
    /// `None` until every one has been looked at.
    pub failures: Option<Failures>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PolicyReport {
    pub generation: Option<i64>,
    /// Why the spec is not used.
    pub rejected: Option<Problem>,
    /// Why the spec in effect is not wholly on the CRD.
    pub incomplete: Option<Problem>,
    /// `None` while no objects are being evaluated.
    pub failures: Option<Failures>,
    pub applied: Option<DisplayPolicySpec>,
}

impl PolicyReport {
    /// The report of a group's policy, from those of its kinds. A problem is that of the first kind that has one.
    pub fn of_group<'a>(
        group: &str,
        policy: &StoredPolicy,
        kinds: impl IntoIterator<Item = (&'a str, &'a Self)>,
    ) -> Self {
        let mut all = Self { generation: policy.generation, applied: policy.applied().cloned(), ..Self::default() };
        let mut failures = Some(Failures::default());
        let mut is_empty = true;
        for (target, kind) in kinds {
            is_empty = false;
            let named = |problem: &Problem| Problem::new(problem.reason, format!("{target}: {}", problem.message));
            all.rejected = all.rejected.or(kind.rejected.as_ref().map(named));
            all.incomplete = all.incomplete.or(kind.incomplete.as_ref().map(named));
            // One server's yes is what lets the followers go by a spec.
            if kind.applied.is_some() && kind.applied == policy.spec {
                all.applied.clone_from(&kind.applied);
            }
            match (&mut failures, &kind.failures) {
                (Some(sum), Some(Failures { count, example })) => {
                    sum.count += count;
                    sum.example = sum.example.take().or(example.as_ref().map(named));
                }
                (_, None) if kind.applied.is_some() => failures = None,
                _ => {}
            }
        }
        if is_empty || (all.applied.is_none() && all.rejected.is_none() && all.incomplete.is_none()) {
            let message = format!("the group {group} has no CRD with a status subresource and no policy of its own");
            all.incomplete = Some(Problem::new(Reason::TargetNotFound, message));
        }
        Self { failures, ..all }
    }

    /// Adds what is known of the objects, of which there is nothing to know if no field is computed.
    ///
    /// `None` while they are still being gone through, so that a restart does not change the status.
    pub fn with(mut self, objects: Option<Objects>, stored: &DisplayPolicyStatus) -> Option<Self> {
        let Some(objects) = objects else {
            if self.applied.is_some() && self.incomplete.is_none() {
                self.failures = Some(Failures::default());
            }
            return Some(self);
        };
        let lacks_rights = self.incomplete.as_ref().is_some_and(|problem| problem.reason.is_about_rights());
        let is_stuck = lacks_rights || objects.obstacle.is_some();
        // Followers admit by `status.applied`, so a new one cannot wait for every object to be written.
        let is_urgent = objects.listed && self.applied != stored.applied;
        if objects.failures.is_none() && !is_stuck && !is_urgent {
            return None;
        }
        self.incomplete = self.incomplete.or(objects.obstacle);
        self.failures = objects.failures;
        Some(self)
    }

    /// A condition keeps its time in `previous` unless its status changes, so that no change means no write.
    pub fn status(&self, previous: &DisplayPolicyStatus, now: Timestamp) -> DisplayPolicyStatus {
        let failing = self.failures.as_ref().and_then(Failures::problem);
        let mut incomplete = self.incomplete.clone();
        if self.applied.is_none() {
            incomplete.get_or_insert(Problem::new(Reason::NotAccepted, "no spec has been in effect yet"));
        }

        let condition = |r#type: &str, problem: Option<&Problem>, fine: &str| {
            let needs_objects = matches!(r#type, "Ready" | "Evaluated");
            let (status, reason, message) = match problem {
                Some(problem) => ("False", problem.reason.to_string(), problem.message.as_str()),
                None if needs_objects && self.failures.is_none() => {
                    ("Unknown", "NotEvaluated".to_owned(), "the objects have not all been evaluated")
                }
                None => ("True", r#type.to_owned(), fine),
            };
            let unchanged = previous.conditions.iter().find(|c| c.r#type == r#type && c.status == status);
            PolicyCondition {
                r#type: r#type.to_owned(),
                status: status.to_owned(),
                reason,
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
