//! Keeps a source's related objects current: finds each kind that it needs, and subscribes to it.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use kube::Client;
use tokio::{sync::watch::Receiver, time::sleep};
use tracing::{info, warn};

use super::{Catalog, Change, Complaint, Subscription, Watches};
use crate::{
    client::{Class, Error, Raw, crds, discovery},
    reconcile::retry::Retry,
    related::{Event, Kind, Need, Presence, Related, Touch},
    tasks::{Task, blocking_unless},
    text,
};

/// A kind with no CRD, such as an aggregated API's, comes with no event that we watch.
const LOOK_AGAIN: Duration = Duration::from_secs(60);

/// What it takes to start a [`Feed`].
#[derive(Clone)]
pub struct Feeder {
    pub client: Client,
    pub watches: Watches,
    pub catalog: Receiver<Catalog>,
    /// The one namespace that the targets are in.
    pub namespace: Option<String>,
    pub on_touch: Arc<dyn Fn(Vec<Touch>) + Send + Sync>,
}

/// Stops when dropped.
pub struct Feed {
    pub related: Arc<dyn Related>,
    _tasks: Vec<Task>,
}

impl Feeder {
    pub fn start(&self, related: Arc<dyn Related>) -> Feed {
        let mut tasks = Vec::new();
        for index in 0..related.needs().len() {
            let supply =
                Supply { feeder: self.clone(), related: related.clone(), index, explained: AtomicBool::new(false) };
            tasks.push(self.watches.tasks.spawn(Arc::new(supply).run()));
        }
        Feed { related, _tasks: tasks }
    }
}

/// One need.
struct Supply {
    feeder: Feeder,
    related: Arc<dyn Related>,
    index: usize,
    /// The log has said that the source does without the kind.
    explained: AtomicBool,
}

impl Supply {
    fn need(&self) -> &Need {
        &self.related.needs()[self.index]
    }

    /// Starts anew whenever the kind's CRD comes, goes or changes.
    async fn run(self: Arc<Self>) {
        let mut catalog = self.feeder.catalog.clone();
        let definition = |catalog: &Catalog| {
            let stamp = catalog.crds.items.get(&self.need().resource)?;
            Some((stamp.uid.clone(), stamp.generation, stamp.marked))
        };
        loop {
            let current = catalog.wait_for(|catalog| catalog.crds.synced).await.ok().and_then(|c| definition(&c));
            self.set_presence(Presence::Loading);
            tokio::select! {
                () = self.clone().supply(current.is_some()) => {}
                () = async { drop(catalog.wait_for(|catalog| definition(catalog) != current).await) } => {}
            }
        }
    }

    async fn supply(self: Arc<Self>, has_crd: bool) {
        let mut retry = Retry::default();
        let _subscription = loop {
            let is_lasting = retry.is_lasting();
            let mut wait = retry.failed();
            match self.clone().subscribe(has_crd).await {
                Ok(Some(subscription)) => break subscription,
                Ok(None) if !has_crd => {
                    self.set_presence(Presence::Missing);
                    wait = LOOK_AGAIN;
                }
                Ok(None) if is_lasting => self.set_presence(Presence::Missing),
                Err(error) if is_lasting => {
                    if retry.failures() == 6 {
                        warn!("cannot find {}: {error}", self.need().resource);
                    }
                    self.set_presence(Presence::Unreachable(error.to_string()));
                }
                _ => {}
            }
            sleep(wait).await;
        };
        std::future::pending().await
    }

    async fn subscribe(self: Arc<Self>, has_crd: bool) -> Result<Option<Subscription>, Error> {
        let (need, client) = (self.need(), &self.feeder.client);
        let Some(served) = discovery::find(client, &need.resource, need.versions).await? else { return Ok(None) };
        // Only expressions need what the CRD says of the kind.
        let crd = if has_crd && need.for_expressions { crds::get(client, &need.resource).await? } else { None };
        let kind = served.kind(crd.as_deref());
        let listing = served.listing(self.feeder.namespace.as_deref().filter(|_| !need.all_namespaces));

        let watches = self.feeder.watches.clone();
        let mut complaint = Complaint::default();
        let mut has_warned = false;
        Ok(Some(watches.subscribe(listing, move |change| match change {
            Change::Put(object) => self.put(&kind, object, &mut has_warned),
            Change::Gone(object) => {
                (self.feeder.on_touch)(self.related.apply(self.index, Event::Gone(&object.key())).touches)
            }
            Change::Listed | Change::Lost(_) => {
                let presence = presence_after(change);
                if !self.does_without(&presence) {
                    complaint.observe(&self.need().resource, change);
                }
                self.set_presence(presence);
            }
        })))
    }

    fn put(&self, kind: &Kind, object: &Raw, has_warned: &mut bool) {
        let key = object.key();
        let event = Event::Put { kind, key: &key, json: object.json() };
        let applied = blocking_unless(!self.need().for_expressions, || self.related.apply(self.index, event));
        // An expression that fails on one Pod may fail on 50,000.
        if let Some(error) = applied.unreadable
            && !*has_warned
        {
            let error = text::one_line(&error, 300);
            warn!(object = %key, "this {} cannot be read, and neither it nor others like it count: {error}", kind.name);
            *has_warned = true;
        }
        (self.feeder.on_touch)(applied.touches);
    }

    fn does_without(&self, presence: &Presence) -> bool {
        *presence == Presence::Missing || (*presence == Presence::Forbidden && self.need().is_met_by(presence))
    }

    fn set_presence(&self, presence: Presence) {
        if self.does_without(&presence) && self.need().is_met_by(&presence) && !self.explained.swap(true, Relaxed) {
            let state = if presence == Presence::Missing { "the cluster has no" } else { "statline may not list" };
            info!("{state} {}, so {}", self.need(), self.need().consequence());
        }
        let event = if presence == Presence::Listed { Event::Listed } else { Event::Lost(presence) };
        (self.feeder.on_touch)(self.related.apply(self.index, event).touches);
    }
}

fn presence_after(change: &Change) -> Presence {
    match change {
        Change::Lost(None) => Presence::Loading,
        Change::Lost(Some(error)) => match error.class {
            Class::Forbidden => Presence::Forbidden,
            Class::NotFound => Presence::Missing,
            _ => Presence::Unreachable(error.to_string()),
        },
        _ => Presence::Listed,
    }
}
