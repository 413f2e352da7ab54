//! Every custom resource that the user may list, each judged by the best rules that there are for it.

use std::collections::BTreeSet;

use anyhow::Result;
use serde::Deserialize;
use statline_core::{
    api::policy::{DisplayPolicySpec, Field, FieldType, WriteTo},
    reconcile::plan::StoredPolicy,
    related::Selection,
    source::{ERRORS, Fields, WORD},
};
use statline_policy::catalog;

use super::{Backend, Reader, Target, cluster};
use crate::cluster::{Class, Error, Listing, Pages, crds};

pub enum Surveyed {
    NoObjects,
    /// None of its objects has a status, so there is nothing to guess from.
    NoStatus,
    Judged {
        target: Box<Target>,
        is_guess: bool,
    },
}

/// For a user who may not list CRDs. Kubernetes' own groups have no dot or end in `.k8s.io`, as a few others do too.
fn looks_custom(name: &str, shipped: &BTreeSet<String>) -> bool {
    let group = name.split_once('.').map_or("", |(_, group)| group);
    shipped.contains(name) || (group.contains('.') && !group.ends_with(".k8s.io"))
}

fn has_status(json: &str) -> bool {
    #[derive(Deserialize)]
    struct Object {
        status: Fields,
    }
    serde_json::from_str::<Object>(json).is_ok_and(|object| !object.status.is_empty())
}

/// The message of a condition that says what is wrong, or else the one that the status has.
const MESSAGE: &str = r#"
    (self.status.?conditions.orValue([]).filter(c,
        c.?status.orValue('') == 'True'
            ? c.?type.orValue('').matches('Stalled|Terminal|Fail|Degraded|Error')
            : c.?type.orValue('').matches('Ready|Synced|Available|Healthy|Succeeded|Reconciled'))
        .map(c, c.?message.orValue(''))
    + [self.status.?message.orValue('')])
    .filter(text, type(text) == string && text != '')[?0]"#;

/// For a kind that nothing is known of.
fn guess() -> DisplayPolicySpec {
    let field = |name: &str, expression: &str| Field {
        name: name.to_owned(),
        r#type: FieldType::String,
        description: None,
        expression: expression.to_owned(),
        selectable: false,
    };
    DisplayPolicySpec { fields: vec![field(WORD, "shortStatus(self)"), field(ERRORS, MESSAGE)], ..Default::default() }
}

/// Nothing of it has to fit on the CRD.
fn unstored(spec: DisplayPolicySpec) -> StoredPolicy {
    let spec = DisplayPolicySpec {
        write_to: Some(WriteTo::None),
        columns: Vec::new(),
        descriptions: Default::default(),
        description: None,
        ..spec
    };
    StoredPolicy { spec: Some(spec), ..StoredPolicy::default() }
}

impl Reader {
    pub async fn crd_names(&self) -> Result<BTreeSet<String>> {
        match &self.backend {
            Backend::Files(files) => Ok(files.crd_names()),
            Backend::Cluster(servers) => {
                let listing = Listing { from_cache: true, ..crds::listing() };
                let (crds, _) = cluster::list(&servers.local, &listing, &Selection::All).await?;
                Ok(crds.into_keys().map(|key| key.name.into()).collect())
            }
        }
    }

    pub async fn custom_kinds(&self) -> Result<BTreeSet<String>> {
        let mut names: BTreeSet<String> = match &self.backend {
            Backend::Files(files) => files.kind_names(),
            Backend::Cluster(servers) => {
                // Reading any of the kinds takes discovery, so it is asked for meanwhile.
                let (names, groups) = tokio::join!(self.crd_names(), servers.local.discovery.groups(servers.since));
                match names {
                    Err(error) if error.downcast_ref::<Error>().is_some_and(|e| e.class == Class::Forbidden) => {
                        groups?.served.iter().map(|kind| kind.name()).collect()
                    }
                    names => return names,
                }
            }
        };
        let shipped = catalog::all().into_iter().map(|shipped| shipped.target).collect();
        names.retain(|name| looks_custom(name, &shipped));
        Ok(names)
    }

    pub async fn survey(&self, name: &str) -> Result<Surveyed> {
        if !self.has_objects(name).await? {
            return Ok(Surveyed::NoObjects);
        }
        let has_word = |spec: &DisplayPolicySpec| statline_policy::field_names(spec).iter().any(|name| name == WORD);
        let mut policy = self.policy(name).await?;
        let mut is_guess = false;
        if !self.is_built_in(name) && !policy.as_ref().and_then(|policy| policy.spec.as_ref()).is_some_and(has_word) {
            let shipped = catalog::for_target(name);
            let shipped = shipped.and_then(|mut shipped| serde_json::from_value(shipped.policy["spec"].take()).ok());
            let shipped = shipped.filter(has_word);
            is_guess = shipped.is_none();
            policy = Some(unstored(shipped.unwrap_or_else(guess)));
        }

        let mut target = self.plan(name, policy.as_ref()).await?;
        self.fill(&mut target, None).await?;
        if is_guess && !target.objects.values().any(|json| has_status(json)) {
            return Ok(Surveyed::NoStatus);
        }
        Ok(Surveyed::Judged { target: Box::new(target), is_guess })
    }

    /// Most kinds have none, and then their CRDs and policies need not be read.
    async fn has_objects(&self, name: &str) -> Result<bool> {
        let servers = match &self.backend {
            Backend::Cluster(servers) => servers,
            Backend::Files(files) => return Ok(!files.objects(name, self.namespace.as_deref()).is_empty()),
        };
        let Some(served) = cluster::find(servers, name).await? else { return Ok(false) };
        if self.namespace.is_some() && !served.namespaced {
            return Ok(false);
        }
        let labels = self.labels.as_ref().map(|labels| labels.text.clone());
        let listing = Listing { labels, ..served.listing(self.namespace.as_deref()) };
        Ok(Pages::new(&servers.local.client, &listing).has_any().await?)
    }
}
