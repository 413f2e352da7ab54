//! Which spec of a DisplayPolicy a target gets: the latest, or after a broken edit the last that worked.

use crate::{
    api::policy::{DisplayPolicy, DisplayPolicySpec},
    source::policy::report::Problem,
    view::{BuiltIn, Sources},
};

#[derive(Clone, Debug)]
pub struct Choice {
    pub spec: Option<DisplayPolicySpec>,
    pub sources: Sources,
}

#[derive(Debug)]
pub struct Plan {
    /// Why the policy's spec is not valid.
    pub invalid: Option<Problem>,
    /// A valid spec that no server has taken yet. Only the leader tries it, so it never meets an owner's write.
    pub proposed: Option<Choice>,
    /// `status.applied`, which is where replicas and restarts find the spec that works.
    pub applied: Option<Choice>,
    /// The target with no policy.
    pub bare: Choice,
}

impl Plan {
    pub fn new(target: &str, built_in: Option<BuiltIn>, policy: Option<&DisplayPolicy>) -> Self {
        let bare = Sources::of(target, built_in);
        let compile =
            |spec: &DisplayPolicySpec| bare.with(spec).map(|sources| Choice { spec: Some(spec.clone()), sources });
        let applied = policy.and_then(|policy| policy.status.as_ref()?.applied.as_ref());
        let edited = policy.map(|policy| &policy.spec).filter(|spec| Some(*spec) != applied).map(compile).transpose();
        Self {
            invalid: edited.as_ref().err().map(|invalid| Problem::new(invalid.reason(), invalid)),
            proposed: edited.ok().flatten(),
            applied: applied.and_then(|spec| compile(spec).ok()),
            bare: Choice { spec: None, sources: bare },
        }
    }

    /// What is known to work.
    pub fn proven(&self) -> &Choice {
        self.applied.as_ref().unwrap_or(&self.bare)
    }

    /// What the policy asks for, as far as that is valid.
    pub fn best(&self) -> &Choice {
        self.proposed.as_ref().unwrap_or(self.proven())
    }

    /// The choices from best to worst. The first whose overlay fits the CRD is the one.
    pub fn choices(&self, with_proposed: bool) -> impl Iterator<Item = &Choice> {
        self.proposed.iter().filter(move |_| with_proposed).chain(&self.applied).chain([&self.bare])
    }
}
