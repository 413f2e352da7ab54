//! One watch for each listing, whoever needs it. It starts with its first subscriber and stops with its last.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Arc, Weak},
};

use kube::Client;
use parking_lot::Mutex;
use tokio::sync::Notify;

use super::follow::{Change, follow};
use crate::{
    cluster::Listing,
    tasks::{Task, Tasks},
};

type Sink = Box<dyn FnMut(&Change) + Send>;

#[derive(Clone)]
pub struct Watches {
    pub client: Client,
    pub tasks: Tasks,
    /// Fires when no watch can be trusted any longer.
    pub distrusted: Arc<Notify>,
    running: Arc<Mutex<HashMap<Listing, Weak<Watch>>>>,
}

struct Watch {
    subscribers: Arc<Subscribers>,
    _task: Task,
}

#[derive(Default)]
struct Subscribers {
    sinks: Mutex<Sinks>,
    relist: Notify,
}

#[derive(Default)]
struct Sinks {
    last_id: u64,
    /// Each with whether it has had the start of a list.
    by_id: BTreeMap<u64, (Sink, bool)>,
}

/// Once it is dropped, its sink gets no more changes.
pub struct Subscription {
    watch: Arc<Watch>,
    id: u64,
}

impl Watches {
    pub fn new(client: Client, tasks: Tasks) -> Self {
        Self { client, tasks, distrusted: Arc::default(), running: Arc::default() }
    }

    /// Nobody caches whole objects, so a new subscriber makes the watch start again from a list.
    pub fn subscribe(&self, listing: Listing, sink: impl FnMut(&Change) + Send + 'static) -> Subscription {
        let mut running = self.running.lock();
        running.retain(|_, watch| watch.strong_count() > 0);
        if let Some(watch) = running.get(&listing).and_then(Weak::upgrade) {
            drop(running);
            let id = watch.subscribers.add(Box::new(sink));
            watch.subscribers.relist.notify_one();
            return Subscription { watch, id };
        }
        let subscribers = Arc::new(Subscribers::default());
        let id = subscribers.add(Box::new(sink));
        let task = self.tasks.spawn(serve(self.client.clone(), listing.clone(), subscribers.clone()));
        let watch = Arc::new(Watch { subscribers, _task: task });
        running.insert(listing, Arc::downgrade(&watch));
        Subscription { watch, id }
    }

    /// For when the link to the server has been down: a watch may be dead, and not know it yet.
    pub fn relist_all(&self) {
        self.distrusted.notify_waiters();
        for watch in self.running.lock().values().filter_map(Weak::upgrade) {
            watch.subscribers.relist.notify_one();
        }
    }
}

async fn serve(client: Client, listing: Listing, subscribers: Arc<Subscribers>) {
    loop {
        tokio::select! {
            biased;
            () = subscribers.relist.notified() => {}
            _ = follow(&client, &listing, |change| subscribers.deliver(change)) => {}
        }
    }
}

impl Subscribers {
    fn add(&self, sink: Sink) -> u64 {
        let mut sinks = self.sinks.lock();
        sinks.last_id += 1;
        let id = sinks.last_id;
        sinks.by_id.insert(id, (sink, false));
        id
    }

    fn deliver(&self, change: &Change) {
        for (sink, has_started) in self.sinks.lock().by_id.values_mut() {
            if matches!(change, Change::Lost(_)) {
                *has_started = true;
            }
            if *has_started {
                sink(change);
            }
        }
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let sink = self.watch.subscribers.sinks.lock().by_id.remove(&self.id);
        // It may hold the last reference to other subscriptions, so the lock goes first.
        drop(sink);
    }
}
