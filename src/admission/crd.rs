//! Folds the overlay into a write of a target's CRD.

use super::{Admitted, Request};
use crate::{client::crds::NUDGE, controller::Context, overlay::Crd, plan::Plan};

pub fn admit(context: &Context, request: &Request) -> Option<Admitted> {
    let incoming = Crd::parse(request.object?.get()).ok()?;
    let target = incoming.metadata.name.clone();
    // While a watch is down these are the policies as last known, which is what is on the CRD.
    let policy = context.catalog.borrow().policies.known()?.get(&target).cloned();
    let plan = Plan::new(&target, context.settings.built_in, policy.as_deref());

    let mut fitting =
        plan.choices(request.manager() == NUDGE).filter_map(|choice| incoming.with(&choice.sources.overlay()).ok());
    // Where none fits, one that is still on must not be what makes the owner's CRD too large.
    let desired = fitting.next().map(|(desired, _)| desired).or_else(|| incoming.strip().ok())?;
    // The server would count them as a change before it drops them, and end every watch on the kind for nothing.
    let desired = incoming.storable(desired, context.settings.drops_selectable);
    let changes = !incoming.is(&desired, false) && !incoming.is_split_by(&desired);
    let patch = changes.then(|| incoming.patch_to(&desired, &[]));
    // A name from a request is no metric label unless it is a target's.
    let is_target = policy.is_some() || plan.bare.sources.built_in.is_some();
    Some(Admitted { target: if is_target { target } else { String::new() }, carried: false, patch })
}
