//! Which CRDs and DisplayPolicies the cluster has.

use std::{collections::BTreeMap, convert::Infallible, sync::Arc};

use kube::{CustomResourceExt, ResourceExt, core::ApiResource};
use tokio::sync::watch::Sender;

use super::{Change, Complaint, Subscription, Watches};
use crate::{
    api::{self, policy::DisplayPolicy},
    client::{Listing, Raw, crds},
    overlay::{STAND_BACK, ownership::NOTE},
    reconcile::{plan::StoredPolicy, stand_back::StandBack},
};

#[derive(Default)]
pub struct Catalog {
    pub crds: Known<Stamp>,
    pub policies: Known<Arc<StoredPolicy>>,
}

/// The part of a CRD's metadata that changes whenever the CRD does in a way that concerns us.
#[derive(Clone, Debug, PartialEq)]
pub struct Stamp {
    pub uid: String,
    pub generation: i64,
    pub marked: bool,
    handing_back: bool,
    pub stand_back: Option<Box<StandBack>>,
}

/// Objects by name. They outlast a lost watch, so that a gap in our knowledge never reads as a deletion.
pub struct Known<T> {
    pub items: BTreeMap<String, T>,
    pub synced: bool,
    pub ever_synced: bool,
    incoming: BTreeMap<String, T>,
}

impl<T> Default for Known<T> {
    fn default() -> Self {
        Self { items: BTreeMap::new(), synced: false, ever_synced: false, incoming: BTreeMap::new() }
    }
}

impl<T> Known<T> {
    /// Returns whether readers can see a change.
    fn apply(&mut self, change: &Change, trim: fn(&Raw) -> T) -> bool {
        let was_synced = self.synced;
        match change {
            Change::Lost(_) => {
                self.synced = false;
                self.incoming.clear();
            }
            Change::Put(object) => {
                let items = if self.synced { &mut self.items } else { &mut self.incoming };
                items.insert(object.name_any(), trim(object));
            }
            Change::Gone(object) => {
                self.items.remove(&object.name_any());
            }
            Change::Listed => self.replace_with_incoming(),
        }
        was_synced || self.synced
    }

    fn replace_with_incoming(&mut self) {
        self.items = std::mem::take(&mut self.incoming);
        self.synced = true;
        self.ever_synced = true;
    }
}

impl Catalog {
    pub fn is_synced(&self) -> bool {
        self.crds.synced && self.policies.synced
    }

    /// Keeps `catalog` current.
    pub async fn follow(catalog: &Sender<Self>, watches: &Watches) -> Infallible {
        let _crds = subscribe(catalog, watches, crds::listing(), |catalog, change| catalog.crds.apply(change, stamp));
        let uid = |catalog: &Self| catalog.crds.items.get(DisplayPolicy::crd_name()).map(|stamp| stamp.uid.clone());
        let mut updates = catalog.subscribe();
        loop {
            let installed =
                updates.wait_for(|catalog| catalog.crds.synced).await.ok().and_then(|catalog| uid(&catalog));
            let mut _policies = None;
            if installed.is_some() {
                let listing = Listing::all(ApiResource::erase::<DisplayPolicy>(&()));
                _policies = Some(subscribe(catalog, watches, listing, |catalog, change| {
                    catalog.policies.apply(change, |object| Arc::new(StoredPolicy::decode(object.json())))
                }));
            } else {
                catalog.send_modify(|catalog| {
                    catalog.policies.incoming.clear();
                    catalog.policies.replace_with_incoming();
                });
            }
            updates.wait_for(|catalog| uid(catalog) != installed).await.ok();
        }
    }
}

fn subscribe(
    catalog: &Sender<Catalog>,
    watches: &Watches,
    listing: Listing,
    apply: fn(&mut Catalog, &Change) -> bool,
) -> Subscription {
    let (catalog, name) = (catalog.clone(), listing.name());
    let mut complaint = Complaint::default();
    watches.subscribe(listing, move |change| {
        complaint.observe(&name, change);
        catalog.send_if_modified(|catalog| apply(catalog, change));
    })
}

fn stamp(object: &Raw) -> Stamp {
    let crd: crds::Metadata = api::decode(object.json()).unwrap_or_default();
    Stamp {
        uid: crd.uid().unwrap_or_default(),
        generation: crd.metadata.generation.unwrap_or_default(),
        marked: crds::is_marked(&crd),
        handing_back: crd.annotations().contains_key(NOTE),
        stand_back: crd.annotations().get(STAND_BACK).and_then(|text| serde_json::from_str(text).ok()),
    }
}
