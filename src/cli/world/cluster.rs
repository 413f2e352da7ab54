//! Reads from a live cluster, and never writes.

use anyhow::{Context, Result};
use kube::{Client, CustomResourceExt};

use super::{Definition, Objects, World};
use crate::{
    api::{meta::Key, policy::DisplayPolicy},
    client::{self, Class, Listing, crds, discovery},
    reconcile::plan::StoredPolicy,
    related::{Presence, Related},
};

pub struct Cluster {
    pub client: Client,
}

impl Cluster {
    pub async fn definition(&self, name: &str) -> Result<Definition> {
        let text = crds::get(&self.client, name).await?;
        let text = text.with_context(|| format!("the cluster has no CRD named {name}"))?;
        Ok(Definition { text, assumed: false })
    }

    pub async fn policy(&self, name: &str) -> Result<Option<StoredPolicy>> {
        // Discovery comes first: to a user with narrow rights, a kind that is not installed is forbidden.
        let Some(served) = discovery::find(&self.client, DisplayPolicy::crd_name(), &[]).await? else {
            return Ok(None);
        };
        let policy = client::objects::get(&self.client, &served.resource, &Key::new("", name)).await?;
        Ok(policy.map(|policy| StoredPolicy::decode(policy.json())))
    }

    pub async fn objects(&self, listing: &Listing) -> Result<Objects> {
        let mut objects = Objects::new();
        client::list(&self.client, listing, |object| {
            objects.insert(object.key(), object.into_json());
        })
        .await?;
        Ok(objects)
    }

    pub async fn feed(
        &self,
        world: &World,
        related: &dyn Related,
        index: usize,
        namespace: Option<&str>,
    ) -> Result<Presence> {
        let need = &related.needs()[index];
        let resource = &need.resource;
        let consequence = need.without.unwrap_or("the fields that read them are absent");
        let Some(served) = discovery::find(&self.client, resource, need.versions).await? else {
            world.say(format!("The cluster has no {resource}, so {consequence}."));
            return Ok(Presence::Missing);
        };
        // Only expressions could see another source's display fields.
        let crd =
            if need.without.is_none() { crds::get(&self.client, resource).await.unwrap_or_default() } else { None };
        let kind = served.kind(crd.as_deref());
        let listing = served.listing(namespace.filter(|_| !need.all_namespaces));
        let listed = client::list(&self.client, &listing, |object| {
            let key = object.key();
            if let Err(error) = related.put(index, &kind, &key, object.json()) {
                world.say(format!("warning: {} {key} cannot be read, and does not count: {error}", kind.name));
            }
        });
        match listed.await {
            Ok(()) => Ok(Presence::Listed),
            Err(error) if error.class == Class::Forbidden && (need.optional || need.without.is_none()) => {
                world.say(format!("warning: you may not list {resource}, so {consequence}."));
                Ok(Presence::Missing)
            }
            Err(error) => Err(error.into()),
        }
    }
}
