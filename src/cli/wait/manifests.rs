//! Finds in the cluster the objects that `wait -f` names.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use serde_json::Value;
use statline_core::{api::names, related::Selection};

use crate::{
    cli::{
        files::Head,
        reader::{Basis, Query, Reader, RulesFor},
    },
    cluster::{
        Listing,
        discovery::Served,
        watch::{self, Change},
    },
};

/// The objects that there are and that have a status to wait for, and the names of those that are not there yet.
pub async fn find(reader: &Reader, manifests: &[Head]) -> Result<(Vec<(String, Query)>, Vec<String>)> {
    let servers = reader.servers().context("there is no cluster")?;
    let discovery = &servers.local.discovery;
    let (core, groups) = tokio::try_join!(discovery.core(servers.since), discovery.groups(servers.since))?;
    let mut absent = Vec::new();
    let mut kinds: BTreeMap<(String, String), (&Served, BTreeSet<String>)> = BTreeMap::new();
    for Head { api_version, kind, key, .. } in manifests {
        let group = api_version.split_once('/').map_or("", |(group, _)| group);
        let is_meant = |served: &&Served| served.resource.group == group && served.resource.kind == *kind;
        let Some(served) = core.served.iter().chain(&groups.served).find(is_meant) else {
            absent.push(format!("{kind} {key}, of a kind that the cluster does not have"));
            continue;
        };
        let mut namespace = if served.namespaced { key.namespace.to_string() } else { String::new() };
        if served.namespaced && namespace.is_empty() {
            namespace = reader.namespace.as_deref().unwrap_or(servers.local.client.default_namespace()).to_owned();
        }
        kinds.entry((served.name(), namespace)).or_insert((served, BTreeSet::new())).1.insert(key.name.to_string());
    }

    let mut queries = Vec::new();
    for ((resource, namespace), (served, names)) in kinds {
        let fields = Query::field_selector(&names);
        let listing = Listing { metadata_only: true, fields, ..served.listing(Some(&namespace)) };
        let missing = parking_lot::Mutex::new(names.clone());
        let on = |change: &Change| {
            if let Change::Put(object) = change {
                missing.lock().remove(object.key().name.as_str());
            }
        };
        watch::list(&servers.local.client, &listing, &Selection::All, &on).await.context(resource.clone())?;
        let missing = missing.into_inner();
        absent.extend(missing.iter().map(|name| format!("{} {name}", served.resource.kind)));
        let names = &names - &missing;
        if !names.is_empty() && has_a_status(reader, served).await? {
            queries.push((resource, Query { namespace: Some(namespace), names, ..Query::default() }));
        }
    }
    Ok((queries, absent))
}

/// Of Kubernetes' own kinds, only the workloads have one that says whether they are ready.
async fn has_a_status(reader: &Reader, served: &Served) -> Result<bool> {
    let name = served.name();
    let rules = reader.rules(&name, RulesFor::Word).await?;
    if rules.basis != Basis::Conventions {
        return Ok(true);
    }
    if !names::is_custom(&name) || served.has_status_subresource {
        return Ok(names::is_custom(&name));
    }
    let definition = reader.definition(&name).await?;
    let crd: Value = serde_json::from_str(&definition.text)?;
    let mut versions = crd["spec"]["versions"].as_array().into_iter().flatten();
    Ok(!definition.assumed
        && versions.any(|version| version.pointer("/schema/openAPIV3Schema/properties/status").is_some()))
}
