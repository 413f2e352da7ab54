//! Which spec of a DisplayPolicy a target gets: the latest, or after a broken edit the last that worked.
//!
//! The keeper, admission and the commands all choose here.

use std::{collections::BTreeSet, sync::Arc};

use serde::Deserialize;

use super::report::{Problem, Reason};
use crate::{
    api::{
        self,
        policy::{DisplayPolicy, DisplayPolicySpec, DisplayPolicyStatus},
    },
    overlay::{Crd, LiveField, Omission, Overlay},
    source::Source,
};

/// A DisplayPolicy as the server has it. One that cannot be read is still there, and is no deletion.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StoredPolicy {
    pub uid: String,
    pub version: String,
    pub generation: Option<i64>,
    /// `None` if it cannot be read, which `unreadable` explains.
    pub spec: Option<DisplayPolicySpec>,
    pub status: Option<DisplayPolicyStatus>,
    pub unreadable: Option<String>,
}

impl StoredPolicy {
    pub fn decode(json: &str) -> Self {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Part<T> {
            metadata: kube::core::ObjectMeta,
            status: Option<T>,
        }
        let error = match api::decode::<DisplayPolicy>(json) {
            Ok(policy) => return policy.into(),
            Err(error) => error,
        };
        let metadata = api::decode::<Part<serde::de::IgnoredAny>>(json).unwrap_or_default().metadata;
        let status = api::decode::<Part<DisplayPolicyStatus>>(json).unwrap_or_default().status;
        let readable = Self::from(DisplayPolicy { metadata, spec: DisplayPolicySpec::default(), status });
        Self { spec: None, unreadable: Some(error.to_string()), ..readable }
    }

    pub fn is_for_group(&self) -> bool {
        self.spec.as_ref().or(self.applied()).is_some_and(|spec| spec.for_group)
    }

    pub fn applied(&self) -> Option<&DisplayPolicySpec> {
        self.status.as_ref()?.applied.as_ref()
    }
}

impl From<DisplayPolicy> for StoredPolicy {
    fn from(DisplayPolicy { metadata, spec, status }: DisplayPolicy) -> Self {
        Self {
            uid: metadata.uid.unwrap_or_default(),
            version: metadata.resource_version.unwrap_or_default(),
            generation: metadata.generation,
            spec: Some(spec),
            status,
            unreadable: None,
        }
    }
}

/// The sources that a target could have.
#[derive(Clone, Default)]
pub struct Choice {
    pub spec: Option<DisplayPolicySpec>,
    pub sources: Vec<Arc<dyn Source>>,
}

impl Choice {
    pub fn overlay(&self) -> Overlay {
        self.sources.iter().fold(Overlay::default(), |overlay, source| overlay.and(source.overlay()))
    }
}

pub struct Plan {
    /// A valid spec that no server has taken yet. Only the leader tries it, so it never meets an owner's write.
    proposed: Option<Choice>,
    /// `status.applied`, which is where replicas and restarts find the spec that works.
    applied: Option<Choice>,
    /// The target with no policy.
    bare: Option<Choice>,
    /// Why the policy's spec is not used.
    pub rejected: Option<Problem>,
    /// Why the spec in effect is not wholly on the CRD.
    pub incomplete: Option<Problem>,
    /// The policy exists, and nothing of it can be read. Whatever overlay it has must stay.
    pub is_blind: bool,
}

/// A CRD with the best overlay that fits it.
pub struct Fitted<'a> {
    pub choice: Choice,
    pub overlay: Overlay,
    pub crd: Crd<'a>,
    pub omissions: BTreeSet<Omission>,
}

impl Plan {
    /// `add` compiles a spec, and adds it to the sources of a choice.
    pub fn new(
        built_in: Option<Arc<dyn Source>>,
        policy: Option<&StoredPolicy>,
        add: impl Fn(&Choice, &DisplayPolicySpec) -> Result<Choice, Problem>,
    ) -> Self {
        let bare = Choice { spec: None, sources: built_in.into_iter().collect() };
        let mut plan =
            Self { proposed: None, applied: None, bare: None, rejected: None, incomplete: None, is_blind: false };
        if let Some(policy) = policy {
            plan.applied = policy.applied().and_then(|spec| add(&bare, spec).ok());
            if let Some(error) = &policy.unreadable {
                plan.rejected = Some(Problem::new(Reason::InvalidSpec, format!("it cannot be read: {error}")));
                plan.is_blind = plan.applied.is_none();
            }
            if let Some(spec) = &policy.spec
                && (plan.applied.is_none() || policy.applied() != Some(spec))
            {
                match add(&bare, spec) {
                    Ok(choice) => plan.proposed = Some(choice),
                    Err(problem) => plan.rejected = Some(problem),
                }
            }
        }
        plan.bare = Some(bare);
        plan
    }

    /// What is known to work.
    pub fn proven(&self) -> Choice {
        self.applied.as_ref().or(self.bare.as_ref()).cloned().unwrap_or_default()
    }

    /// What the policy asks for, as far as that has not been ruled out.
    pub fn best(&self) -> Option<&Choice> {
        self.proposed.as_ref().or(self.applied.as_ref()).or(self.bare.as_ref())
    }

    /// Returns whether there was a proposal.
    pub fn drop_proposal(&mut self) -> bool {
        self.proposed.take().is_some()
    }

    /// Drops the proposal, unless `crd` shows that the server has taken it. `status.applied` says so only a moment
    /// later, and an owner that answers every change to its CRD is quicker than that.
    pub fn drop_proposal_unless_on(&mut self, crd: Option<&Crd>, drops_selectable: bool) {
        let is_on = self.proposed.as_ref().zip(crd).is_some_and(|(proposed, crd)| {
            let overlay = proposed.overlay().succeeding(&crd.clone().live_fields(), false);
            crd.with(&overlay).is_ok_and(|(with_it, _)| crd.is(&with_it, drops_selectable))
        });
        if !is_on {
            self.drop_proposal();
        }
    }

    /// Leaves the target as it would be with no policy.
    pub fn drop_policy(&mut self) {
        self.proposed = None;
        self.applied = None;
    }

    /// The best choice cannot be on the CRD, so the next is the best.
    pub fn rule_out(&mut self, problem: Problem) {
        if self.drop_proposal() {
            self.rejected = Some(problem);
            return;
        }
        if self.applied.take().is_none() {
            self.bare = None;
        }
        self.incomplete.get_or_insert(problem);
    }

    /// Rules out choices until one fits `crd`. `before` and `emptied` are for [`Overlay::succeeding`].
    pub fn fit<'a>(&mut self, crd: &Crd<'a>, before: &[LiveField], emptied: bool) -> Option<Fitted<'a>> {
        loop {
            let choice = self.best()?.clone();
            // Such a kind is not the group's to cover, so that is no problem.
            if choice.spec.as_ref().is_some_and(|spec| spec.for_group) && !crd.has_status_subresource() {
                self.drop_policy();
                continue;
            }
            let overlay = choice.overlay().succeeding(before, emptied);
            match crd.with(&overlay) {
                Ok((crd, omissions)) => return Some(Fitted { choice, overlay, crd, omissions }),
                Err(error) => self.rule_out(Problem::from(&error)),
            }
        }
    }
}

impl Fitted<'_> {
    /// The fields of the choice that wait for their old values to go.
    pub fn changing_type(&self) -> Vec<String> {
        let names = self.choice.overlay().fields.into_iter().map(|field| field.name);
        names.filter(|name| self.overlay.retiring.contains(name)).collect()
    }

    /// What keeps plain kubectl from showing all of the choice.
    pub fn problem(&self) -> Option<Problem> {
        if let Some(name) = self.changing_type().first() {
            let message = format!("status.{name} gets its new type once its old values are gone");
            return Some(Problem::new(Reason::ChangingType, message));
        }
        let all: Vec<String> = self.omissions.iter().map(ToString::to_string).collect();
        Some(Problem::new(Reason::from(self.omissions.first()?), all.join("; ")))
    }
}
