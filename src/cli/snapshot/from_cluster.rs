//! A snapshot of a live cluster. It only reads.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use kube::{
    Api, Client,
    core::{ApiResource, GroupVersionKind},
};

use super::{Snapshot, Source, Target};
use crate::{
    api::policy::DisplayPolicy,
    cli::{connect::list, note},
    client::{self, Raw, crds},
    source::k0rdent::{self, Fleet, Kind, Presence},
};

pub async fn read(
    source: &Source,
    only: Option<&str>,
    mut policies: BTreeMap<String, DisplayPolicy>,
) -> Result<Snapshot> {
    let (client, _) = source.connection.open().await?;
    let namespace = source.namespace.clone().unwrap_or_else(|| client.default_namespace().to_owned());
    let mut snapshot = Snapshot { namespace: (!source.all_namespaces).then_some(namespace), ..Snapshot::default() };
    let namespace = snapshot.namespace.as_deref();

    let names: BTreeSet<String> = match only {
        None if !policies.is_empty() => policies.keys().cloned().collect(),
        _ => [only.unwrap_or(k0rdent::TARGET).to_owned()].into(),
    };
    for name in names {
        let text = crds::get(&client, &name)
            .await?
            .with_context(|| format!("the cluster has no CRD named {name}; `kubectl get crd` lists the full names"))?;
        let mut crd = crds::parse(&text)?;
        let shape = crd.shape().with_context(|| format!("{name} does not serve its storage version"))?;
        let mut objects = BTreeMap::new();
        let api = Raw::api(&client, &shape.resource, namespace.filter(|_| shape.namespaced));
        list(&api, |object| {
            objects.insert(object.key(), serde_json::from_str(object.json())?);
            Ok(())
        })
        .await?;

        let policy = match policies.remove(&name) {
            None => installed_policy(&client, &name).await?,
            given => given,
        };
        if name == k0rdent::TARGET {
            for kind in Kind::ALL {
                read_kind(&client, kind, namespace, &mut snapshot.fleet).await?;
            }
        }
        snapshot.targets.insert(name, Target { crd: text, assumed: false, policy, objects });
    }
    Ok(snapshot)
}

/// Asks discovery first: to a user with narrow rights, a kind that is not installed is forbidden and not missing.
async fn is_served(client: &Client, resource: &ApiResource) -> Result<bool> {
    let served = client::found(client::timed(client.list_api_group_resources(&resource.api_version)).await)?;
    Ok(served.is_some_and(|served| served.resources.iter().any(|served| served.name == resource.plural)))
}

async fn installed_policy(client: &Client, name: &str) -> Result<Option<DisplayPolicy>> {
    if !is_served(client, &ApiResource::erase::<DisplayPolicy>(&())).await? {
        return Ok(None);
    }
    Ok(client::timed(Api::all(client.clone()).get_opt(name)).await?)
}

async fn read_kind(client: &Client, kind: Kind, namespace: Option<&str>, fleet: &mut Fleet) -> Result<()> {
    fleet.set_presence(kind, Presence::Absent);
    for version in kind.versions() {
        let resource = ApiResource::from_gvk(&GroupVersionKind::gvk(kind.group(), version, kind.name()));
        if is_served(client, &resource).await? {
            fleet.set_presence(kind, Presence::Synced);
            let api = Raw::api(client, &resource, namespace.filter(|_| kind != Kind::MultiClusterService));
            let take_in = |object: Raw| {
                if let Err(error) = fleet.apply(kind, &object.key(), Some(object.json())) {
                    note(format_args!(
                        "warning: {} {} cannot be read, and does not count: {error}",
                        kind.name(),
                        object.key()
                    ));
                }
                Ok(())
            };
            return list(&api, take_in).await;
        }
    }
    Ok(())
}
