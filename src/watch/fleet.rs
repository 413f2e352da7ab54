//! Keeps the [`Fleet`] current, and tells listeners which clusters a change concerns.

use std::convert::Infallible;

use kube::Client;
use parking_lot::RwLock;
use tokio::sync::{broadcast, watch::Sender};
use tracing::{info, warn};

use super::{Catalog, Change, catalog::Optional};
use crate::{
    client::Raw,
    source::k0rdent::{self, Fleet, Kind, Presence, Touched},
    text,
};

pub struct FleetCache {
    pub fleet: RwLock<Fleet>,
    /// A listener that falls behind must treat that as [`Touched::All`].
    pub touched: broadcast::Sender<Touched>,
}

impl Default for FleetCache {
    fn default() -> Self {
        Self { fleet: RwLock::default(), touched: broadcast::Sender::new(1024) }
    }
}

pub async fn follow_kind(
    client: Client,
    catalog: &Sender<Catalog>,
    cache: &FleetCache,
    kind: Kind,
    namespace: Option<&str>,
) -> Infallible {
    let crd = kind.crd();
    let optional = Optional { crd: &crd, versions: kind.versions(), needs: Some(k0rdent::TARGET), namespace };
    let mut said_why = kind != Kind::ServiceSet;
    let on = |change: Option<Change<Raw>>| {
        if change.is_none() && !std::mem::replace(&mut said_why, true) {
            info!("SERVICES is <unknown>: the cluster has no ServiceSets, which came with k0rdent v1.3");
        }
        cache.apply(kind, change);
    };
    optional.follow(&client, catalog, on).await
}

impl FleetCache {
    fn apply(&self, kind: Kind, change: Option<Change<Raw>>) {
        let mut fleet = self.fleet.write();
        let mut set_presence = |presence| {
            fleet.set_presence(kind, presence);
            Ok(vec![Touched::All])
        };
        let result = match change {
            None => set_presence(Presence::Absent),
            Some(Change::Lost(_)) => set_presence(Presence::Unsynced),
            Some(Change::Synced) => set_presence(Presence::Synced),
            Some(Change::Gone(object)) => fleet.apply(kind, &object.key(), None),
            Some(Change::Put(object)) => fleet.apply(kind, &object.key(), Some(object.json())).or_else(|error| {
                let error = text::one_line(&error.to_string(), 300);
                warn!(object = %object.key(), "this {} cannot be read, and does not count: {error}", kind.name());
                fleet.apply(kind, &object.key(), None)
            }),
        };
        if fleet.is_synced() {
            result.into_iter().flatten().for_each(|touched| drop(self.touched.send(touched)));
        }
    }
}
