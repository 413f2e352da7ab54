//! What the keeper of a CRD's overlay remembers and decides.

use std::time::Instant;

use super::{
    Written,
    claims::Sweep,
    fight::Fight,
    plan::{Choice, Fitted, Plan},
    report::{Problem, Reason},
};
use crate::{
    api::error::{Class, Error},
    overlay::{Crd, LiveField, Omission, Overlay},
};

/// How far the removal of old values has got.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Progress {
    #[default]
    Sweeping,
    Done,
    /// It goes on trying.
    Refused(Error),
}

pub struct History {
    last_written: Option<Overlay>,
    /// The CRD's UID, and the fields that it last had. An owner's upgrade that no webhook sees hides their values,
    /// and does not remove them.
    last_fields: (String, Vec<LiveField>),
    fight: Fight,
}

/// Whether to write an overlay that the CRD lacks.
#[derive(Debug, Default, PartialEq)]
pub struct Permission {
    pub not_before: Option<Instant>,
    /// Somebody has now taken it off often enough for a report.
    pub reports_fight: bool,
}

impl Default for History {
    fn default() -> Self {
        Self { last_written: None, last_fields: Default::default(), fight: Fight::over(Written::Crd) }
    }
}

impl History {
    /// The fields that the objects may have values of.
    pub fn fields_before(&self, live: &Crd) -> Vec<LiveField> {
        let fields = live.clone().live_fields();
        let (uid, last_fields) = &self.last_fields;
        if fields.is_empty() && *uid == live.metadata.uid { last_fields.clone() } else { fields }
    }

    pub fn forget_fields(&mut self) {
        self.last_fields = Default::default();
    }

    /// To need the same overlay written again means that somebody took it off.
    pub fn may_write(&mut self, overlay: &Overlay, now: Instant) -> Permission {
        if self.last_written.as_ref() != Some(overlay) {
            return Permission::default();
        }
        let reports_fight = self.fight.undone(now);
        Permission { not_before: self.fight.holds_until(now), reports_fight }
    }

    /// In a fight the webhook evidently does not work.
    pub fn trusts_the_webhook(&self) -> bool {
        !self.fight.is_on()
    }

    pub fn wrote(&mut self, overlay: &Overlay, now: Instant) {
        self.fight.wrote(now);
        self.last_written = Some(overlay.clone());
    }

    /// Notes what is on the CRD now, and returns the values that must not stay under it.
    pub fn kept(&mut self, fitted: &mut Fitted) -> Sweep {
        let fields = fitted.crd.live_fields();
        let mut sweep = Sweep { retiring: retiring(&fields), taken: Vec::new() };
        self.last_fields = (fitted.crd.metadata.uid.clone(), fields);
        for omission in &fitted.omissions {
            if let Omission::FieldOwned(name) = omission {
                sweep.taken.extend(fitted.crd.owners_field(name));
            }
        }
        sweep
    }
}

fn retiring(fields: &[LiveField]) -> Vec<LiveField> {
    fields.iter().filter(|field| field.retiring).cloned().collect()
}

/// Whether the retiring fields among `before` may leave the schema, given the sweep that is running.
pub fn is_emptied(before: &[LiveField], sweep: &Sweep, progress: &Progress, plan: &Plan) -> bool {
    if sweep.retiring != retiring(before) {
        return false;
    }
    let best = plan.best();
    match progress {
        Progress::Sweeping => false,
        Progress::Done => true,
        // The policy can say which right is lacking, and the values then go once it is granted.
        Progress::Refused(error) if error.class == Class::Forbidden && best.is_some_and(|best| best.spec.is_some()) => {
            false
        }
        // A field whose values cannot be removed may go, since that hides them. It may not come back with another type.
        Progress::Refused(_) => {
            let wanted = best.map(Choice::overlay).unwrap_or_default().fields;
            sweep.retiring.iter().all(|old| wanted.iter().all(|new| new.name != old.name))
        }
    }
}

/// What the policy has to say about the overlay and the sweep.
pub fn problem(fitted: &Fitted, progress: Option<&Progress>) -> Option<Problem> {
    let Some(Progress::Refused(error)) = progress else { return fitted.problem() };
    let refusal = format!("old values cannot be removed: {error}");
    match fitted.problem() {
        Some(problem) => Some(Problem::new(problem.reason, format!("{}; {refusal}", problem.message))),
        None if error.class == Class::Forbidden => Some(Problem::new(Reason::Forbidden, refusal)),
        None => None,
    }
}
