//! Every custom resource that the user may list, each judged by the best rules that there are for it.

use std::collections::BTreeSet;

use anyhow::Result;
use serde::Deserialize;
use statline_core::{
    api::names,
    related::{Kind, Selection},
    source::Fields,
};

use super::{Backend, Reader, Target, cluster, is_forbidden, rules::RulesFor};
use crate::cluster::{Listing, Pages, crds};

pub enum Surveyed {
    NoObjects,
    /// None of its objects has a status, so there is nothing to guess from.
    NoStatus,
    Judged(Box<Target>),
}

pub fn has_status(json: &str) -> bool {
    #[derive(Deserialize)]
    struct Object {
        status: Fields,
    }
    serde_json::from_str::<Object>(json).is_ok_and(|object| !object.status.is_empty())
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

    /// The name of the CRD of an object in the files.
    pub fn resource_of(&self, api_version: &str, kind: &str) -> Option<String> {
        let Backend::Files(files) = &self.backend else { return None };
        Some(files.resource_name(&Kind {
            api_version: api_version.to_owned(),
            name: kind.to_owned(),
            ..Kind::default()
        }))
    }

    pub async fn custom_kinds(&self) -> Result<BTreeSet<String>> {
        let mut names: BTreeSet<String> = match &self.backend {
            Backend::Files(files) => files.kind_names(),
            Backend::Cluster(servers) => {
                // Reading any of the kinds takes discovery, so it is asked for meanwhile.
                let (names, groups) = tokio::join!(self.crd_names(), servers.local.discovery.groups(servers.since));
                match names {
                    Err(error) if is_forbidden(&error) => groups?.served.iter().map(|kind| kind.name()).collect(),
                    names => return names,
                }
            }
        };
        names.retain(|name| names::is_custom(name));
        Ok(names)
    }

    pub async fn survey(&self, name: &str) -> Result<Surveyed> {
        if !self.has_objects(name).await? {
            return Ok(Surveyed::NoObjects);
        }
        let target = self.target(name, &self.query([]), RulesFor::Word).await?;
        if target.has_conventions && !target.objects.values().any(|json| has_status(json)) {
            return Ok(Surveyed::NoStatus);
        }
        Ok(Surveyed::Judged(Box::new(target)))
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
