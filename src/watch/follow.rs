//! One list and watch that says when it cannot be trusted.

use std::{convert::Infallible, fmt::Debug, pin::pin, time::Duration};

use futures::TryStreamExt;
use kube::{
    Api, Resource,
    runtime::watcher::{self, Event, watcher},
};
use serde::de::DeserializeOwned;
use tokio::time::{Instant, sleep};
use tracing::{debug, info, warn};

use crate::client::{self, Error};

/// The server ends a watch after this many seconds, which is how a dead one gets noticed.
const WATCH_SECONDS: u32 = 60;
/// A watch that has lived so long was not part of a failure, and a list that took so long to fail was no hiccup.
const STEADY: Duration = Duration::from_secs(15);

pub enum Change<K> {
    /// Forget every object: a list follows. Comes with the cause once that is more than a hiccup.
    Lost(Option<Error>),
    Put(K),
    Gone(K),
    /// The objects put since `Lost` are all there are.
    Synced,
}

/// After any error this starts again from a list. `watcher` would resume by itself, but in silence, and we would not
/// know from when on the cache is true again.
pub async fn follow<K>(api: Api<K>, selector: Option<&str>, what: &str, mut on: impl FnMut(Change<K>)) -> Infallible
where
    K: Resource + Clone + DeserializeOwned + Debug + Send + 'static,
{
    let mut config = watcher::Config::default().page_size(client::PAGE_SIZE).timeout(WATCH_SECONDS);
    config.label_selector = selector.map(str::to_owned);
    let mut failures = 0;
    let mut reported = None;
    on(Change::Lost(None));
    loop {
        let (mut since, mut listed) = (Instant::now(), false);
        let mut events = pin!(watcher(api.clone(), config.clone()));
        let error = loop {
            match events.try_next().await {
                Ok(Some(Event::Init)) => {}
                Ok(Some(Event::InitApply(object) | Event::Apply(object))) => on(Change::Put(object)),
                Ok(Some(Event::Delete(object))) => on(Change::Gone(object)),
                Ok(Some(Event::InitDone)) => {
                    reported.is_some().then(|| info!("listed {what} again"));
                    (since, listed) = (Instant::now(), true);
                    on(Change::Synced);
                }
                Ok(None) => break Error::other("the watch ended"),
                Err(error) => break cause(error),
            }
        };
        let took_long = since.elapsed() > STEADY;
        if listed && took_long {
            (failures, reported) = (0, None);
        }
        // An expired watch, or storage that restarts after a change to its CRD, is routine.
        let lasting = error.is(403) || failures >= 3 || (!listed && took_long);
        if lasting && reported.replace(error.code) != Some(error.code) {
            warn!("cannot watch {what}, so nothing that depends on them is written: {error}");
        }
        debug!(%error, "the watch on {what} failed");
        on(Change::Lost(lasting.then_some(error)));
        sleep(client::backoff(Duration::from_millis(100), failures, Duration::from_secs(8))).await;
        failures += 1;
    }
}

fn cause(error: watcher::Error) -> Error {
    use watcher::Error::*;
    match error {
        InitialListFailed(error) | WatchStartFailed(error) | WatchFailed(error) => error.into(),
        WatchError(status) => kube::Error::Api(status).into(),
        NoResourceVersion => Error::other(error),
    }
}
