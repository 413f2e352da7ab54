//! Reads from a live cluster, and never writes.

use std::{
    collections::BTreeSet,
    sync::{Arc, atomic::Ordering},
};

use anyhow::{Context, Result};
use futures::future::{try_join, try_join_all};
use kube::{Client, CustomResourceExt};
use serde_json::Value;

use super::{Definition, Objects, World};
use crate::{
    api::{meta::Key, policy::DisplayPolicy},
    client::{
        self, Class, Listing, Pages, Raw, crds,
        discovery::{self, Served},
    },
    definitions,
    reconcile::plan::StoredPolicy,
    related::{Event, Presence, Related},
    source::explanation::Lookup,
};

pub struct Cluster {
    pub client: Client,
}

impl Cluster {
    pub async fn has(&self, name: &str) -> Result<bool> {
        Ok(discovery::find(&self.client, name, &[]).await?.is_some())
    }

    pub async fn crd_names(&self) -> Result<BTreeSet<String>> {
        let crds = self.objects(&crds::listing()).await?;
        Ok(crds.into_keys().map(|key| key.name.into()).collect())
    }

    pub async fn definition(&self, world: &World, name: &str, stand_in: Option<Value>) -> Result<Definition> {
        let no_crd = || format!("the cluster has no CRD named {name}");
        match crds::get(&self.client, name).await {
            Ok(text) => Ok(Definition { text: text.with_context(no_crd)?, assumed: false }),
            Err(error) if error.class == Class::Forbidden => {
                let Served { resource, namespaced } =
                    discovery::find(&self.client, name, &[]).await?.with_context(no_crd)?;
                world.say(format!(
                    "warning: you may not read the CRD {name}, so its installed columns and settings are not known."
                ));
                let assumed = stand_in.is_none();
                let mut crd = stand_in
                    .unwrap_or_else(|| definitions::assumed(name, &resource.api_version, &resource.kind, namespaced));
                crd["spec"]["versions"][0]["name"] = resource.version.into();
                Ok(Definition { text: crd.to_string(), assumed })
            }
            Err(error) => Err(error.into()),
        }
    }

    pub async fn policy(&self, world: &World, name: &str) -> Result<Option<StoredPolicy>> {
        // Discovery comes first: to a user with narrow rights, a kind that is not installed is forbidden.
        let Some(served) = discovery::find(&self.client, DisplayPolicy::crd_name(), &[]).await? else {
            return Ok(None);
        };
        match client::objects::get(&self.client, &served.resource, &Key::new("", name)).await {
            Ok(policy) => Ok(policy.map(|policy| StoredPolicy::decode(policy.json()))),
            Err(error) if error.class == Class::Forbidden => {
                world.say(
                    "warning: you may not read DisplayPolicies, so only one given with --policy counts.".to_owned(),
                );
                Ok(None)
            }
            Err(error) => Err(error.into()),
        }
    }

    pub async fn follow(
        &self,
        world: &World,
        lead: &Lookup,
        labels: Option<String>,
        name: Option<&str>,
    ) -> Result<Objects> {
        let Some(served) = discovery::find(&self.client, &lead.resource, lead.versions).await? else {
            return Ok(Objects::new());
        };
        let fields = name.map(|name| format!("metadata.name={name}"));
        let listing = Listing { labels, fields, ..served.listing(Some(&lead.namespace)) };
        Ok(self.objects(&listing).await.unwrap_or_else(|error| {
            world.say(format!("warning: {} are left out: {error:#}", lead.resource));
            Objects::new()
        }))
    }

    pub async fn objects(&self, listing: &Listing) -> Result<Objects> {
        let mut objects = Objects::new();
        client::list(&self.client, listing, |object| objects.extend([entry(object)])).await?;
        Ok(objects)
    }

    /// A target's objects. If there are any, all that `related` needs is read beside them.
    pub async fn objects_and_related(
        &self,
        world: &World,
        listing: &Listing,
        related: &[Arc<dyn Related>],
    ) -> Result<Objects> {
        // The first page fixes the moment that the whole list shows, so no related object is older than a target.
        let mut pages = Pages::new(&self.client, listing);
        let mut objects = Objects::new();
        while objects.is_empty() {
            let Some(page) = pages.next().await? else { return Ok(objects) };
            objects.extend(page.into_iter().map(entry));
        }

        let namespace = listing.namespace.as_deref();
        let mut other_lists = Vec::new();
        let mut met_by_this_list = Vec::new();
        for related in related {
            for (index, need) in related.needs().iter().enumerate() {
                if listing.fields.is_none() && !need.for_expressions && need.resource == listing.name() {
                    met_by_this_list.push((related, index));
                } else {
                    other_lists.push(self.feed(world, &**related, index, namespace, None));
                }
            }
        }
        let other_pages = async {
            while let Some(page) = pages.next().await? {
                objects.extend(page.into_iter().map(entry));
            }
            Ok(())
        };
        try_join(other_pages, try_join_all(other_lists)).await?;
        for (related, index) in met_by_this_list {
            self.feed(world, &**related, index, namespace, Some(&objects)).await?;
        }
        Ok(objects)
    }

    /// Meets one need, from `listed` if its objects are at hand.
    pub async fn feed(
        &self,
        world: &World,
        related: &dyn Related,
        index: usize,
        namespace: Option<&str>,
        listed: Option<&Objects>,
    ) -> Result<()> {
        related.apply(index, Event::Lost(Presence::Loading));
        let presence = self.put_all(world, related, index, namespace, listed).await?;
        related.apply(index, if presence == Presence::Listed { Event::Listed } else { Event::Lost(presence) });
        Ok(())
    }

    async fn put_all(
        &self,
        world: &World,
        related: &dyn Related,
        index: usize,
        namespace: Option<&str>,
        listed: Option<&Objects>,
    ) -> Result<Presence> {
        let need = &related.needs()[index];
        let resource = &need.resource;
        let consequence = need.consequence();
        let Some(served) = discovery::find(&self.client, resource, need.versions).await? else {
            world.say(format!("The cluster has no {resource}, so {consequence}."));
            return Ok(Presence::Missing);
        };
        // Only expressions need what the CRD says of the kind.
        let crd = if need.for_expressions { crds::get(&self.client, resource).await.unwrap_or_default() } else { None };
        let kind = served.kind(crd.as_deref());
        let listing = served.listing(namespace.filter(|_| !need.all_namespaces));
        let put = |key: &Key, json: &str| {
            if let Some(error) = related.apply(index, Event::Put { kind: &kind, key, json }).unreadable {
                world.say(format!("warning: {} {key} cannot be read, and does not count: {error}", kind.name));
            }
        };
        if let Some(objects) = listed {
            objects.iter().for_each(|(key, json)| put(key, json));
            return Ok(Presence::Listed);
        }
        match client::list(&self.client, &listing, |object| put(&object.key(), object.json())).await {
            Ok(()) => Ok(Presence::Listed),
            Err(error) if error.class == Class::Forbidden => {
                world.is_partial.store(true, Ordering::Relaxed);
                world.say(format!("warning: you may not list {resource}, so {consequence}."));
                Ok(Presence::Missing)
            }
            Err(error) => Err(error.into()),
        }
    }
}

fn entry(object: Raw) -> (Key, Box<str>) {
    (object.key(), object.into_json())
}
