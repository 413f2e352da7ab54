//! A write to a target's CRD.

use super::Admitted;
use crate::{
    overlay::{
        Crd,
        ownership::{NUDGE_EMPTIED, is_nudge},
    },
    reconcile::plan::Plan,
};

/// Folds the overlay into a write of a target's CRD by `manager`.
pub fn crd(mut plan: Plan, old: Option<&str>, new: &str, manager: &str, drops_selectable: bool) -> Option<Admitted> {
    if plan.is_blind {
        return None;
    }
    let old = old.and_then(|old| Crd::parse(old).ok());
    if !is_nudge(manager) {
        plan.drop_proposal_unless_on(old.as_ref(), drops_selectable);
    }
    let incoming = Crd::parse(new).ok()?;
    let before = old.map(|mut old| old.live_fields()).unwrap_or_default();
    let desired = match plan.fit(&incoming, &before, manager == NUDGE_EMPTIED) {
        Some(fitted) => fitted.crd,
        // An overlay that is still on must not be what makes the owner's CRD too large.
        None => incoming.strip().ok()?,
    };
    // The server would count them as a change before it drops them, and end every watch on the kind for nothing.
    let desired = incoming.storable(desired, drops_selectable);
    if incoming.is(&desired, false) || incoming.is_split_by(&desired) {
        return Some(Admitted::default());
    }
    Some(Admitted { patch: Some(incoming.patch_to(&desired, &[])), ..Admitted::default() })
}
