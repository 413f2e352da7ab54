//! Which CRDs and DisplayPolicies the cluster has.

use std::{collections::BTreeMap, convert::Infallible, sync::Arc, time::Duration};

use kube::{Api, Client, CustomResourceExt, ResourceExt};
use tokio::sync::watch::Sender;
use tracing::warn;

use super::{Change, follow};
use crate::{
    api::{self, policy::DisplayPolicy},
    client::{self, Raw, crds},
};

#[derive(Default)]
pub struct Catalog {
    pub crds: Listing<Stamp>,
    pub policies: Listing<Arc<DisplayPolicy>>,
}

/// Changes whenever a CRD does in a way that concerns us.
#[derive(Clone, Debug, PartialEq)]
pub struct Stamp {
    uid: String,
    generation: Option<i64>,
    pub marked: bool,
    handing_back: bool,
}

/// Objects by name. They outlast a lost watch, so that a gap in our knowledge never reads as a deletion.
pub struct Listing<T> {
    pub items: BTreeMap<String, T>,
    pub synced: bool,
    ever_synced: bool,
    incoming: BTreeMap<String, T>,
}

impl<T> Default for Listing<T> {
    fn default() -> Self {
        Self { items: BTreeMap::new(), synced: false, ever_synced: false, incoming: BTreeMap::new() }
    }
}

impl<T> Listing<T> {
    /// `None` before the first list.
    pub fn known(&self) -> Option<&BTreeMap<String, T>> {
        self.ever_synced.then_some(&self.items)
    }

    /// Returns whether readers can see a change.
    fn apply<K: ResourceExt>(&mut self, change: Change<K>, trim: impl Fn(&K) -> Option<T>) -> bool {
        let was_synced = self.synced;
        match change {
            Change::Lost(_) => (self.synced, self.incoming) = (false, BTreeMap::new()),
            Change::Put(object) => {
                let items = if self.synced { &mut self.items } else { &mut self.incoming };
                items.extend(trim(&object).map(|item| (object.name_any(), item)));
            }
            Change::Gone(object) => drop(self.items.remove(&object.name_any())),
            Change::Synced => (self.synced, self.items) = (true, std::mem::take(&mut self.incoming)),
        }
        self.ever_synced |= self.synced;
        was_synced || self.synced
    }
}

impl Catalog {
    pub fn is_synced(&self) -> bool {
        self.crds.synced && self.policies.synced
    }
}

pub async fn follow_crds(client: Client, catalog: &Sender<Catalog>) -> Infallible {
    let stamp = |crd: &crds::Metadata| {
        Some(Stamp {
            uid: crd.uid()?,
            generation: crd.metadata.generation,
            marked: crds::is_marked(crd),
            handing_back: crd.annotations().contains_key(crate::overlay::ownership::NOTE),
        })
    };
    let on = |change| _ = catalog.send_if_modified(|catalog| catalog.crds.apply(change, stamp));
    follow(Api::all(client), None, "CustomResourceDefinitions", on).await
}

pub async fn follow_policies(client: Client, catalog: &Sender<Catalog>) -> Infallible {
    let trim = |raw: &Raw| match api::decode::<DisplayPolicy>(raw.json()) {
        Ok(mut policy) => {
            (policy.metadata.managed_fields, policy.metadata.annotations) = (None, None);
            Some(Arc::new(policy))
        }
        Err(error) => {
            warn!(policy = %raw.key(), "cannot read the DisplayPolicy: {error}");
            None
        }
    };
    let apply = |change| _ = catalog.send_if_modified(|catalog| catalog.policies.apply(change, trim));
    let kind = Optional { crd: DisplayPolicy::crd_name(), versions: &["v1alpha1"], needs: None, namespace: None };
    let on = |change| match change {
        Some(change) => apply(change),
        None => [Change::Lost(None), Change::Synced].into_iter().for_each(apply),
    };
    kind.follow(&client, catalog, on).await
}

/// A kind that may be missing, come later or go away.
pub(super) struct Optional<'a> {
    pub crd: &'a str,
    /// The versions that we can read, the preferred one first.
    pub versions: &'a [&'a str],
    /// A CRD without which this kind is of no interest. Until then it stays lost.
    pub needs: Option<&'a str>,
    pub namespace: Option<&'a str>,
}

impl Optional<'_> {
    /// As [`follow`], with `None` for "the cluster does not have this kind".
    pub async fn follow(
        &self,
        client: &Client,
        catalog: &Sender<Catalog>,
        mut on: impl FnMut(Option<Change<Raw>>),
    ) -> Infallible {
        let mut updates = catalog.subscribe();
        // Outer `None`: do not look. Inner `None`: not installed.
        let state = |catalog: &Catalog| {
            let crds = &catalog.crds.items;
            let wanted = self.needs.is_none_or(|needed| crds.contains_key(needed));
            wanted.then(|| crds.get(self.crd).map(|stamp| (stamp.uid.clone(), stamp.generation)))
        };
        loop {
            let current =
                updates.wait_for(|catalog| catalog.crds.synced).await.ok().and_then(|catalog| state(&catalog));
            let work = async {
                match current {
                    None => on(Some(Change::Lost(None))),
                    Some(None) => on(None),
                    Some(Some(_)) => self.follow_installed(client, &mut on).await,
                }
                std::future::pending::<()>().await;
            };
            let changed = async { drop(updates.wait_for(|catalog| state(catalog) != current).await) };
            tokio::select! { () = work => {}, () = changed => {} }
        }
    }

    async fn follow_installed(&self, client: &Client, on: &mut impl FnMut(Option<Change<Raw>>)) {
        on(Some(Change::Lost(None)));
        for failures in 0.. {
            match self.resolve(client).await {
                Ok(Some(api)) => match follow(api, None, self.crd, |change| on(Some(change))).await {},
                Ok(None) => return on(None),
                Err(error) if failures == 0 => warn!("cannot read the CRD {}: {error}", self.crd),
                Err(_) => {}
            }
            tokio::time::sleep(client::backoff(Duration::from_millis(250), failures, Duration::from_secs(8))).await;
        }
    }

    async fn resolve(&self, client: &Client) -> Result<Option<Api<Raw>>, client::Error> {
        let Some(text) = crds::get(client, self.crd).await? else { return Ok(None) };
        let mut crd = crds::parse(&text)?;
        let served = crd.served_versions();
        let Some(version) = self.versions.iter().find(|known| served.iter().any(|served| served == *known)) else {
            warn!("{} serves none of the versions {:?}, so it is treated as missing", self.crd, self.versions);
            return Ok(None);
        };
        Ok(Some(Raw::api(client, &crd.resource(version), self.namespace.filter(|_| crd.is_namespaced()))))
    }
}
