//! Adds a policy to the sources of its target.

use std::sync::Arc;

use statline_core::{
    api::policy::DisplayPolicySpec,
    reconcile::{
        plan::{Choice, Plan, StoredPolicy},
        report::{Problem, Reason},
    },
    source::Source,
};

use crate::{Invalid, Policy, catalog};

/// The sources of `choice`, and after them the policy that `spec` describes.
pub fn add(choice: &Choice, target: &str, spec: &DisplayPolicySpec) -> Result<Choice, Invalid> {
    let mut sources = choice.sources.clone();
    sources.push(Arc::new(Policy::compile(target, spec, &choice.overlay())?));
    Ok(Choice { spec: Some(spec.clone()), sources })
}

pub fn plan(target: &str, built_in: Option<Arc<dyn Source>>, policy: Option<&StoredPolicy>) -> Plan {
    Plan::new(built_in, policy, |bare, spec| add(bare, target, spec).map_err(|invalid| Problem::from(&invalid)))
}

impl From<&Invalid> for Problem {
    fn from(invalid: &Invalid) -> Self {
        let reason = match invalid {
            Invalid::Expression(..) => Reason::InvalidExpression,
            Invalid::JsonPath(..) => Reason::InvalidJSONPath,
            Invalid::Entry(..) | Invalid::TooMany => Reason::InvalidSpec,
            Invalid::TooLarge(_) => Reason::OverlayTooLarge,
        };
        Self::new(reason, invalid)
    }
}

/// The name of the group's policy that would cover a CRD. There is none for a kind whose owner is known to be upset
/// by fields in its status.
pub fn group_of(target: &str) -> Option<&str> {
    let (_, group) = target.split_once('.')?;
    if catalog::stores_nothing(target) { None } else { Some(group) }
}
