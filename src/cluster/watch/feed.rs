//! Keeps a source's related objects current: finds each kind that it needs, and subscribes to it.

use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use statline_core::{
    reconcile::{outage::Outage, retry::Retry},
    related::{Cluster, Event, Need, Presence, Related, Touch},
    text,
};
use tokio::{
    sync::{Notify, watch::Receiver},
    time::sleep,
};
use tracing::{info, warn};

use super::{Cache, Change, ErrorLog, Server, Subscription, region::Reach, related_listing::RelatedListing};
use crate::tasks::Task;

/// A kind that comes to a region, or that has no CRD, comes with no event that we watch.
const LOOK_AGAIN: Duration = Duration::from_secs(30);
/// A kind that was too large to keep may have shrunk by then.
const LIST_AGAIN: Duration = Duration::from_secs(300);

/// What it takes to start a [`Feed`].
#[derive(Clone)]
pub struct FeedConfig {
    pub local: Arc<Server>,
    pub regions: BTreeMap<String, Receiver<Reach>>,
    pub cache: Receiver<Cache>,
    /// The one namespace that the targets are in.
    pub namespace: Option<String>,
    pub on_touch: Arc<dyn Fn(Vec<Touch>) + Send + Sync>,
}

/// Stops when dropped.
pub struct Feed {
    pub related: Arc<dyn Related>,
    _tasks: Vec<Task>,
}

impl FeedConfig {
    pub fn start(self, related: Arc<dyn Related>) -> Feed {
        let config = Arc::new(self);
        let mut tasks = Vec::new();
        for index in 0..related.needs().len() {
            let one = KindWatcher {
                config: config.clone(),
                related: related.clone(),
                index,
                is_explained: false.into(),
                received: 0.into(),
                lost: Notify::new(),
            };
            tasks.push(config.local.watches.tasks.spawn(Arc::new(one).run()));
        }
        Feed { related, _tasks: tasks }
    }
}

struct KindWatcher {
    config: Arc<FeedConfig>,
    related: Arc<dyn Related>,
    index: usize,
    /// The log has said that the source does without the kind.
    is_explained: AtomicBool,
    /// How many objects have come, which shows whether a list makes progress.
    received: AtomicU64,
    /// Fires when the kind is no longer listed.
    lost: Notify,
}

impl KindWatcher {
    fn need(&self) -> &Need {
        &self.related.needs()[self.index]
    }

    async fn run(self: Arc<Self>) {
        match &self.need().cluster {
            Cluster::Local => {
                tokio::join!(self.follow_the_crd(), self.time_outages());
            }
            Cluster::Region(name) => match self.config.regions.get(name) {
                Some(reach) => self.follow_the_region(reach.clone()).await,
                None => self.lose(Presence::Missing),
            },
        }
    }

    /// Tells the related set how long the kind has been out of reach. A region's outage has a clock of its own.
    async fn time_outages(&self) {
        loop {
            let mut outage = Outage::new(self.received.load(Relaxed), Instant::now());
            loop {
                let presence = self.related.presence(self.index);
                if matches!(presence, Presence::Listed | Presence::Missing | Presence::TooLarge(_)) {
                    break;
                }
                let delay = outage.delay(&presence, self.received.load(Relaxed), Instant::now());
                (self.config.on_touch)(self.related.apply(self.index, Event::Delayed(delay)).touches);
                sleep(Duration::from_secs(1)).await;
            }
            self.lost.notified().await;
        }
    }

    /// Starts anew whenever the kind's CRD comes, goes or changes.
    async fn follow_the_crd(self: &Arc<Self>) {
        let mut cache = self.config.cache.clone();
        let definition = |cache: &Cache| {
            let crd_state = cache.crd(&self.need().resource)?;
            Some((crd_state.uid.clone(), crd_state.generation, crd_state.marked))
        };
        loop {
            let current = cache.wait_for(|cache| cache.crds.synced).await.ok().and_then(|c| definition(&c));
            tokio::select! {
                () = self.related_listing(&self.config.local, current.is_some()) => {}
                () = async { drop(cache.wait_for(|cache| definition(cache) != current).await) } => {}
            }
        }
    }

    /// Starts anew whenever the region comes, goes or gets another kubeconfig.
    async fn follow_the_region(self: &Arc<Self>, mut reach: Receiver<Reach>) {
        loop {
            let current = reach.borrow_and_update().clone();
            let work = async {
                match current {
                    Reach::Up(server) => return self.related_listing(&server, false).await,
                    Reach::Down(cause) => self.lose(Presence::Unreachable(cause)),
                    Reach::NotYetKnown => {}
                }
                std::future::pending().await
            };
            tokio::select! {
                () = work => {}
                Ok(()) = reach.changed() => {}
            }
        }
    }

    /// Returns when it is time to start anew.
    async fn related_listing(self: &Arc<Self>, server: &Server, has_crd: bool) {
        self.lose(Presence::Loading);
        let _subscription = self.subscribe(server, self.find(server, has_crd).await);
        loop {
            sleep(LIST_AGAIN).await;
            if matches!(self.related.presence(self.index), Presence::TooLarge(_)) {
                return;
            }
        }
    }

    async fn find(&self, server: &Server, has_crd: bool) -> RelatedListing {
        let mut retry = Retry::default();
        loop {
            let found = RelatedListing::find(
                server,
                (self.index, self.need()),
                self.config.namespace.as_deref(),
                Instant::now(),
            );
            let mut delay = retry.failed();
            match found.await {
                Ok(Some(related_listing)) => return related_listing,
                Ok(None) if !has_crd => {
                    self.lose(Presence::Missing);
                    retry = Retry::default();
                    delay = LOOK_AGAIN;
                }
                // Discovery lags a new CRD by a moment.
                _ if !retry.is_lasting() => {}
                Ok(None) => self.lose(Presence::Missing),
                Err(error) => {
                    if !matches!(self.related.presence(self.index), Presence::Unreachable(_)) {
                        warn!("cannot find {}: {error}", self.need());
                    }
                    self.lose(Presence::Unreachable(error.to_string()));
                }
            }
            sleep(delay).await;
        }
    }

    fn subscribe(self: &Arc<Self>, server: &Server, related_listing: RelatedListing) -> Subscription {
        let this = self.clone();
        let mut error_log = ErrorLog::default();
        let mut has_warned = false;
        server.watches.subscribe(related_listing.listing.clone(), move |change| {
            let applied = related_listing.apply(&*this.related, change);
            (this.config.on_touch)(applied.touches);
            match change {
                Change::Lost(_) => this.lost.notify_one(),
                _ => drop(this.received.fetch_add(1, Relaxed)),
            }
            match (change, applied.unreadable) {
                (Change::Lost(_), _) if this.does_without() => {}
                (Change::Lost(_) | Change::Listed, _) => error_log.observe(&this.need().to_string(), change),
                // An expression that fails on one Pod may fail on 50,000.
                (Change::Put(object), Some(error)) if !has_warned => {
                    let (kind, error) = (&related_listing.kind.name, text::one_line(&error, 300));
                    warn!(object = %object.key(), "this {kind} cannot be read, and neither it nor others like it count: {error}");
                    has_warned = true;
                }
                _ => {}
            }
        })
    }

    fn lose(&self, presence: Presence) {
        (self.config.on_touch)(self.related.apply(self.index, Event::Lost(presence)).touches);
        self.lost.notify_one();
        self.does_without();
    }

    /// Whether the kind is absent and that is no fault of the watch. The log says once what follows from it.
    fn does_without(&self) -> bool {
        let (need, presence) = (self.need(), self.related.presence(self.index));
        if !need.is_met_by(&presence) {
            return presence == Presence::Missing;
        }
        if !self.is_explained.swap(true, Relaxed) {
            info!("the cluster has no {need}, so {}", need.consequence());
        }
        true
    }
}
