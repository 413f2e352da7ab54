//! The running controller: thin drivers around the decisions in [`statline_core::reconcile`].
//!
//! A [`target`] task keeps the overlay on its CRD and the status of its policy, publishes a view for admission, and
//! runs a [`writer`] for its objects. Followers do all the same work but the writes, so they can admit and take over.

mod admission;
mod alarms;
mod departures;
mod events;
mod group;
mod guard;
mod health;
pub mod installation;
mod keeper;
pub mod leader;
mod link;
mod published;
mod report;
mod rights;
mod sweeper;
mod target;
pub mod telemetry;
pub mod webhook;
mod writer;

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    convert::Infallible,
    sync::{Arc, Weak},
    time::{Duration, Instant},
};

use kube::Client;
use parking_lot::{Mutex, RwLock};
use statline_core::{
    reconcile::report::PolicyReport,
    related::{Related, Touch},
    source::built_in::Registry,
};
use tokio::sync::watch::{Receiver, Sender};

pub use self::{admission::OwnersWrite, health::routes, published::Published, writer::Writer};
use self::{events::Events, link::Link};
use crate::{
    cluster::watch::{
        Cache, Feed, FeedConfig, Server,
        region::{Reach, Region},
    },
    controller::telemetry::Metrics,
    tasks::{Task, Tasks},
};

pub struct Settings {
    pub namespace: Option<String>,
    pub selector: Option<String>,
    /// Of several instances, one writes the CRDs and the policies' status.
    pub keeps_overlays: bool,
    pub admission: bool,
    /// It runs as a release of the chart, whose role says which kinds and groups the release covers.
    pub is_a_release: bool,
    /// How long to wait for the owner's own write to carry a change.
    pub grace: Duration,
    pub identity: String,
    /// The server may be too old for `selectableFields`.
    pub drops_selectable: bool,
    /// Whether there are series for each object.
    pub object_metrics: bool,
}

impl Settings {
    /// The one namespace that a kind's objects are limited to.
    fn namespace_of(&self, is_namespaced: bool) -> Option<String> {
        if is_namespaced { self.namespace.clone() } else { None }
    }
}

pub struct Context {
    pub client: Client,
    pub settings: Settings,
    pub built_in: Registry,
    pub metrics: Metrics,
    pub cache: Sender<Cache>,
    pub leading: Sender<bool>,
    pub tasks: Tasks,
    pub link: Link,
    started: Instant,
    server: Arc<Server>,
    regions: BTreeMap<String, Receiver<Reach>>,
    _region_links: Vec<Task>,
    events: Events,
    /// Has an entry for each target that has been looked at; a view if it has display fields.
    views: RwLock<HashMap<String, Option<Arc<Published>>>>,
    writers: RwLock<HashMap<String, Arc<Writer>>>,
    /// The report of each kind that goes by its group's policy. It is `None` until the kind has been gone through.
    group_reports: Sender<BTreeMap<String, Option<PolicyReport>>>,
    feeds: Mutex<Vec<Weak<Feed>>>,
}

impl Context {
    pub fn new(client: Client, settings: Settings, built_in: Registry, regions: Vec<Region>) -> Arc<Self> {
        let tasks = Tasks::default();
        let mut reaches = BTreeMap::new();
        let mut links = Vec::new();
        for region in regions {
            let reach = Sender::default();
            reaches.insert(region.name.clone(), reach.subscribe());
            links.push(tasks.spawn(region.follow(reach, tasks.clone())));
        }
        Arc::new(Self {
            server: Arc::new(Server::new(client.clone(), tasks.clone())),
            regions: reaches,
            _region_links: links,
            events: Events::new(client.clone(), &settings.identity),
            metrics: Metrics::default(),
            cache: Sender::default(),
            leading: Sender::new(false),
            link: Link::default(),
            started: Instant::now(),
            views: RwLock::default(),
            writers: RwLock::default(),
            group_reports: Sender::default(),
            feeds: Mutex::default(),
            client,
            settings,
            built_in,
            tasks,
        })
    }

    pub fn published(&self, target: &str) -> Option<Arc<Published>> {
        self.views.read().get(target)?.clone()
    }

    pub fn writer(&self, target: &str) -> Option<Arc<Writer>> {
        self.writers.read().get(target).cloned()
    }

    fn may_write(&self) -> bool {
        *self.leading.borrow() && self.cache.borrow().is_synced()
    }

    /// The CRDs that have an overlay or should have one. `None` while that is not known.
    fn targets(&self) -> Option<BTreeSet<String>> {
        let cache = self.cache.borrow();
        if !cache.is_synced() {
            return None;
        }
        let mut targets = cache.policy_targets();
        targets.extend(self.built_in.all().iter().map(|built_in| built_in.target.to_owned()));
        targets.extend(cache.marked_crds());
        Some(targets)
    }

    /// The feed of `related`, which runs for as long as any view holds it.
    fn feed(self: &Arc<Self>, related: Arc<dyn Related>, namespaced: bool) -> Arc<Feed> {
        let mut feeds = self.feeds.lock();
        feeds.retain(|feed| feed.strong_count() > 0);
        if let Some(feed) = feeds.iter().filter_map(Weak::upgrade).find(|feed| Arc::ptr_eq(&feed.related, &related)) {
            return feed;
        }
        let context = self.clone();
        let config = FeedConfig {
            local: self.server.clone(),
            regions: self.regions.clone(),
            cache: self.cache.subscribe(),
            namespace: self.settings.namespace_of(namespaced),
            on_touch: Arc::new(move |touches| context.touch(touches)),
        };
        let feed = Arc::new(config.start(related));
        feeds.push(Arc::downgrade(&feed));
        feed
    }

    fn touch(&self, touches: Vec<Touch>) {
        for Touch { target, rows } in touches {
            if let Some(writer) = self.writer(&target) {
                writer.touch(&rows);
            }
        }
    }
}

/// Runs until a task dies.
pub async fn run(context: Arc<Context>) {
    tokio::select! {
        _ = Cache::follow(&context.cache, &context.server.watches) => {}
        _ = context.link.probe(&context.client, &context.server.watches), if context.settings.admission => {}
        _ = run_targets(&context) => {}
        _ = group::run(&context), if context.settings.keeps_overlays => {}
        () = context.tasks.until_one_dies() => {}
    }
}

async fn run_targets(context: &Arc<Context>) -> Infallible {
    let mut updates = context.cache.subscribe();
    let mut running: HashMap<String, Task> = HashMap::new();
    loop {
        if let Some(targets) = context.targets() {
            let gone: Vec<Task> = running.extract_if(|name, _| !targets.contains(name)).map(|(_, task)| task).collect();
            for task in gone {
                // It takes back what it has published, which must not undo a successor's work.
                task.abort();
                task.await.ok();
            }
            for name in targets {
                running.entry(name.clone()).or_insert_with(|| context.tasks.spawn(target::run(context.clone(), name)));
            }
        }
        updates.changed().await.ok();
    }
}
