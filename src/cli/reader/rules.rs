//! Which rules judge a kind. Every command takes the first of [`Basis`] that there is.

use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use serde::Serialize;
use statline_core::{
    api::{
        names,
        policy::{DisplayPolicySpec, WriteTo},
    },
    reconcile::plan::StoredPolicy,
    source::{ERRORS, WORD},
};
use statline_policy::{catalog, field_names, group_of};

use super::{Backend, Reader, cluster};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Basis {
    GivenPolicy,
    #[default]
    BuiltInView,
    InstalledPolicy,
    /// For a user who may not read the installed policy.
    StoredCells,
    ShippedPolicy,
    Conventions,
}

impl Basis {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::GivenPolicy => "the policy given",
            Self::BuiltInView => "the built-in view",
            Self::InstalledPolicy => "the installed policy",
            Self::StoredCells => "their stored cells, since you may not read DisplayPolicies",
            Self::ShippedPolicy => "the rules that statline ships",
            Self::Conventions => "the conventions, which are a guess",
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum RulesFor {
    /// The table of a policy as it is, also one that gives no word.
    Table,
    Word,
}

pub struct Rules {
    pub basis: Basis,
    pub policy: Option<StoredPolicy>,
}

impl Rules {
    fn of(basis: Basis, spec: DisplayPolicySpec) -> Self {
        Self { basis, policy: Some(StoredPolicy { spec: Some(spec), ..StoredPolicy::default() }) }
    }

    pub fn conventions(basis: Basis, wanted: RulesFor) -> Self {
        Self::fallback(basis, DisplayPolicySpec { conventions: true, ..DisplayPolicySpec::default() }, wanted)
    }

    /// For a word alone, nothing has to fit on the CRD.
    fn fallback(basis: Basis, spec: DisplayPolicySpec, wanted: RulesFor) -> Self {
        if wanted == RulesFor::Table {
            return Self::of(basis, spec);
        }
        let (columns, descriptions) = Default::default();
        Self::of(
            basis,
            DisplayPolicySpec { write_to: Some(WriteTo::None), columns, descriptions, description: None, ..spec },
        )
    }
}

impl Reader {
    pub async fn rules(&self, target: &str, wanted: RulesFor) -> Result<Rules> {
        let is_given = self.given_policy(target).is_some();
        let mut policy = self.policy(target).await?;
        if self.is_built_in(target) {
            return Ok(Rules { basis: if is_given { Basis::GivenPolicy } else { Basis::BuiltInView }, policy });
        }
        let basis = if is_given { Basis::GivenPolicy } else { Basis::InstalledPolicy };
        let shipped =
            || catalog::for_target(target).and_then(|mut one| serde_json::from_value(one.policy["spec"].take()).ok());
        if let Some(stored) = &mut policy {
            let fields = stored.spec.as_ref().map(field_names);
            let has = |name: &str| fields.as_ref().is_none_or(|fields| fields.iter().any(|field| field == name));
            if let Some(spec) = stored.spec.as_mut().filter(|_| wanted == RulesFor::Word) {
                // Its fields stay, and the conventions add the word.
                spec.conventions |= !has(WORD) && !has(ERRORS) && (is_given || shipped().is_none());
                spec.wait_for_status &= !spec.conventions;
            }
            if wanted == RulesFor::Table || has(WORD) || stored.spec.as_ref().is_some_and(|spec| spec.conventions) {
                return Ok(Rules { basis, policy });
            }
        }
        Ok(match shipped() {
            Some(spec) => Rules::fallback(Basis::ShippedPolicy, spec, wanted),
            None => Rules::conventions(Basis::Conventions, wanted),
        })
    }

    /// The policy that is given or installed for a kind, or else for its group.
    pub async fn policy(&self, target: &str) -> Result<Option<StoredPolicy>> {
        if let Some(policy) = self.given_policy(target) {
            return Ok(Some(policy.clone()));
        }
        if let Some(own) = self.installed(target).await?.filter(|policy| !policy.is_for_group()) {
            return Ok(Some(own));
        }
        let Some(group) = self.group_of(target) else { return Ok(None) };
        Ok(self.installed(group).await?.filter(StoredPolicy::is_for_group))
    }

    fn group_of<'a>(&self, target: &'a str) -> Option<&'a str> {
        if self.is_built_in(target) || !names::is_custom(target) { None } else { group_of(target) }
    }

    fn given_policy(&self, target: &str) -> Option<&StoredPolicy> {
        let own = self.given.get(target).filter(|policy| !policy.is_for_group());
        own.or_else(|| self.given.get(self.group_of(target)?).filter(|policy| policy.is_for_group()))
    }

    async fn installed(&self, name: &str) -> Result<Option<StoredPolicy>> {
        match &self.backend {
            Backend::Files(files) => Ok(files.policies.get(name).cloned()),
            Backend::Cluster(_) if self.policies_are_hidden.load(Relaxed) || !name.contains('.') => Ok(None),
            Backend::Cluster(servers) => cluster::policy(self, servers, name).await,
        }
    }
}
