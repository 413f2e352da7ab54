//! Reads from a live cluster and its regions, and never writes.

use std::{
    collections::BTreeMap,
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Instant,
};

use anyhow::{Context, Result};
use kube::CustomResourceExt;
use parking_lot::Mutex;
use serde_json::Value;
use statline_core::{
    api::{meta::Key, names, policy::DisplayPolicy},
    definitions,
    reconcile::plan::StoredPolicy,
    related::Selection,
};

use super::{Definition, Objects, Reader};
use crate::{
    cli::flags::RegionFlag,
    cluster::{
        self, Class, Error, Listing,
        connect::{self, Connection, Trust},
        crds,
        discovery::Served,
        watch::{self, Change, Server, load::Servers},
    },
    tasks::Tasks,
};

pub async fn connect(connection: &Connection, regions: &[RegionFlag]) -> Result<Servers> {
    let server = |client| Arc::new(Server::new(client, Tasks::default()));
    let mut by_name = BTreeMap::new();
    for RegionFlag { name, kubeconfig } in regions {
        let client = connect::from_file(kubeconfig, Trust::User).with_context(|| format!("the region {name}"))?;
        by_name.insert(name.clone(), server(client));
    }
    let (client, _) = connection.open().await?;
    Ok(Servers { local: server(client), regions: by_name, since: Instant::now() })
}

pub async fn find(servers: &Servers, name: &str) -> Result<Option<Served>, Error> {
    servers.local.discovery.find(name, &[], servers.since).await
}

/// The objects, and the version that a watch can go on from.
pub async fn list(server: &Server, listing: &Listing, selection: &Selection) -> Result<(Objects, String), Error> {
    let objects = Mutex::new(Objects::new());
    let on = |change: &Change| apply(&mut objects.lock(), change);
    let version = watch::list(&server.client, listing, selection, &on).await?;
    Ok((objects.into_inner(), version))
}

pub fn apply(objects: &mut Objects, change: &Change) {
    match change {
        Change::Lost(_) => objects.clear(),
        Change::Put(object) => drop(objects.insert(object.key(), object.json().into())),
        Change::Gone(object) => drop(objects.remove(&object.key())),
        Change::Listed => {}
    }
}

pub async fn definition(servers: &Servers, name: &str, stand_in: Option<Value>) -> Result<Definition> {
    let no_crd = || format!("the cluster has no CRD named {name}");
    let is_hidden = match crds::get(&servers.local.client, name).await {
        Ok(Some(text)) => return Ok(Definition { text, assumed: false, is_hidden: false }),
        // One of Kubernetes' own kinds has none.
        Ok(None) => false,
        Err(error) if error.class == Class::Forbidden => names::is_custom(name),
        Err(error) => return Err(error.into()),
    };
    let Served { resource, namespaced, has_status_subresource, .. } =
        find(servers, name).await?.with_context(no_crd)?;
    let assumed = stand_in.is_none();
    let mut crd =
        stand_in.unwrap_or_else(|| definitions::assumed(name, &resource.api_version, &resource.kind, namespaced));
    crd["spec"]["versions"][0]["name"] = resource.version.into();
    if !has_status_subresource {
        crd["spec"]["versions"][0]["subresources"] = serde_json::json!({});
    }
    Ok(Definition { text: crd.to_string(), assumed, is_hidden })
}

pub async fn policy(reader: &Reader, servers: &Servers, name: &str) -> Result<Option<StoredPolicy>> {
    // Discovery comes first: to a user with narrow rights, a kind that is not installed is forbidden.
    let Some(served) = find(servers, DisplayPolicy::crd_name()).await? else { return Ok(None) };
    match cluster::objects::get(&servers.local.client, &served.resource, &Key::new("", name)).await {
        Ok(policy) => Ok(policy.map(|policy| StoredPolicy::decode(policy.json()))),
        Err(error) if error.class == Class::Forbidden => {
            reader.policies_are_hidden.store(true, Relaxed);
            Ok(None)
        }
        Err(error) => Err(error.into()),
    }
}
