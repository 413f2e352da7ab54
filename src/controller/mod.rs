//! The running controller: one task for each watch, and one for each target.
//!
//! A [`target`] task keeps the overlay on its CRD and the status of its policy, and runs a [`writer`] that keeps the
//! display fields of its objects. Followers do all the same work but the writes, so they can admit and take over.

mod fight;
mod health;
mod keeper;
pub mod leader;
mod reporter;
mod rights;
mod row;
mod target;
mod writer;

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
    time::Duration,
};

use kube::Client;
use parking_lot::RwLock;
use tokio::{
    sync::watch::Sender,
    task::{AbortHandle, JoinError, JoinSet},
};

pub use self::{health::routes, writer::Writer};
use crate::{
    source::k0rdent::{self, Kind},
    telemetry::Metrics,
    view::BuiltIn,
    watch::{self, Catalog, FleetCache},
};

pub struct Settings {
    /// `None` turns the k0rdent view off.
    pub built_in: Option<BuiltIn>,
    pub namespace: Option<String>,
    pub selector: Option<String>,
    /// Of several instances, one writes the CRDs and the policies' status.
    pub keeps_overlays: bool,
    pub admission: bool,
    /// How long to wait for the owner's own write to carry a change.
    pub grace: Duration,
    pub identity: String,
    /// The server may be too old for `selectableFields`.
    pub drops_selectable: bool,
}

pub struct Context {
    pub client: Client,
    pub settings: Settings,
    pub metrics: Metrics,
    pub catalog: Sender<Catalog>,
    pub related: FleetCache,
    pub leading: Sender<bool>,
    /// Has an entry for each target that has been looked at; a writer if it has display fields.
    writers: RwLock<HashMap<String, Option<Arc<Writer>>>>,
}

impl Context {
    pub fn new(client: Client, settings: Settings) -> Arc<Self> {
        Arc::new(Self {
            client,
            settings,
            metrics: Metrics::default(),
            catalog: Sender::default(),
            related: FleetCache::default(),
            leading: Sender::new(false),
            writers: RwLock::default(),
        })
    }

    pub fn writer(&self, target: &str) -> Option<Arc<Writer>> {
        self.writers.read().get(target)?.clone()
    }

    fn may_write(&self) -> bool {
        *self.leading.borrow() && self.catalog.borrow().is_synced()
    }

    /// The CRDs that have an overlay or should have one. `None` while that is not known.
    fn targets(&self) -> Option<BTreeSet<String>> {
        let catalog = self.catalog.borrow();
        let marked = catalog.crds.items.iter().filter(|(_, stamp)| stamp.marked).map(|(name, _)| name);
        let built_in = self.settings.built_in.map(|_| k0rdent::TARGET.to_owned());
        catalog.is_synced().then(|| catalog.policies.items.keys().chain(marked).cloned().chain(built_in).collect())
    }
}

/// Runs until a task dies.
pub async fn run(context: Arc<Context>) -> JoinError {
    let mut tasks: JoinSet<Result<(), JoinError>> = JoinSet::new();
    let cx = context.clone();
    tasks.spawn(async move { match watch::follow_crds(cx.client.clone(), &cx.catalog).await {} });
    let cx = context.clone();
    tasks.spawn(async move { match watch::follow_policies(cx.client.clone(), &cx.catalog).await {} });
    for kind in Kind::ALL.into_iter().filter(|_| context.settings.built_in.is_some()) {
        let cx = context.clone();
        tasks.spawn(async move {
            let namespace = cx.settings.namespace.as_deref();
            match watch::follow_kind(cx.client.clone(), &cx.catalog, &cx.related, kind, namespace).await {}
        });
    }

    let mut updates = context.catalog.subscribe();
    let mut running: HashMap<String, AbortHandle> = HashMap::new();
    loop {
        if let Some(targets) = context.targets() {
            running.extract_if(|name, _| !targets.contains(name)).for_each(|(_, task)| task.abort());
            context.writers.write().retain(|name, _| targets.contains(name));
            for name in targets {
                running.entry(name.clone()).or_insert_with(|| tasks.spawn(target::run(context.clone(), name)));
            }
        }
        tokio::select! {
            _ = updates.changed() => {}
            Some(Err(error) | Ok(Err(error))) = tasks.join_next() => if !error.is_cancelled() {
                return error;
            }
        }
    }
}
