//! One list and watch that says when it cannot be trusted.

use std::{convert::Infallible, pin::pin, time::Duration};

use futures::{Stream, TryStreamExt};
use kube::{Client, api::WatchEvent};
use statline_core::{
    reconcile::{
        resume::{self, Resume},
        retry::Retry,
    },
    related::{Filter, Selection},
};
use tokio::time::{Instant, sleep, timeout};
use tracing::{debug, info, warn};

use crate::{
    cluster::{Class, Error, Listing, Pages, Raw},
    tasks::blocking,
};

/// A watch that lasts this long resets the backoff. A list that takes longer to fail is reported at once.
const STEADY: Duration = Duration::from_secs(15);
/// A watch that stayed open for so long did work, although it brought no event.
const OPENED: Duration = Duration::from_secs(1);

pub enum Change<'a> {
    /// Forget every object: a list follows. Comes with the cause once that is more than a hiccup.
    Lost(Option<&'a Error>),
    Put(&'a Raw),
    Gone(&'a Raw),
    /// The objects put since `Lost` are all there are.
    Listed,
}

/// Lists again after a watch has expired or keeps failing. kube's `watcher` would go on trying in silence, and we would
/// not know that the cache is no longer true.
///
/// Lists are handed over in [`blocking`]. If a single event may take long, `on` calls that itself.
pub async fn follow(client: &Client, listing: &Listing, on: impl Fn(&Change)) -> Infallible {
    let mut retry = Retry::default();
    blocking(|| on(&Change::Lost(None)));
    loop {
        let started = Instant::now();
        let mut was_slow = false;
        let error = match Box::pin(list(client, listing, &Selection::All, &on)).await {
            Ok(version) => {
                let listed = Instant::now();
                let Err(error) = watch(client, listing, version, &on).await;
                if listed.elapsed() > STEADY {
                    retry = Retry::default();
                }
                error
            }
            Err(error) => {
                was_slow = started.elapsed() > STEADY;
                error
            }
        };
        debug!(%error, "the watch on {} failed", listing.name());
        let delay = retry.failed();
        let cause = if was_slow || retry.is_lasting() { Some(&error) } else { None };
        blocking(|| on(&Change::Lost(cause)));
        sleep(delay).await;
    }
}

/// Returns the version to watch from. A list that has expired between two pages starts again.
pub async fn list(
    client: &Client,
    listing: &Listing,
    selection: &Selection,
    on: &impl Fn(&Change),
) -> Result<String, Error> {
    let mut retry = Retry::default();
    loop {
        let result = match selection {
            Selection::Only(filters) if !filters.is_empty() => list_some(client, listing, filters, on).await,
            Selection::Only(_) | Selection::Nothing => {
                read_pages(client, listing, 1, &|_| {}).await.map(|(version, _)| version)
            }
            Selection::All | Selection::NotYetKnown => {
                read_pages(client, listing, usize::MAX, on).await.map(|(version, _)| version)
            }
        };
        match result {
            Err(error) if error.class == Class::Expired && !retry.is_lasting() => {
                blocking(|| on(&Change::Lost(None)));
                sleep(retry.failed()).await;
            }
            result => return result,
        }
    }
}

/// The version is that of the first list, so that a watch misses nothing that happens during the others.
async fn list_some(
    client: &Client,
    listing: &Listing,
    filters: &[Filter],
    on: &impl Fn(&Change),
) -> Result<String, Error> {
    let mut first_version = None;
    let mut lacks_a_usual_name = false;
    for filter in filters {
        let mut narrowed = listing.clone();
        match filter {
            Filter::Labels(selector) => {
                narrowed.labels = Some(selector.clone());
                narrowed.from_cache = true;
            }
            Filter::Name(name) | Filter::UsualName(name) => narrowed.fields = Some(format!("metadata.name={name}")),
        }
        let (version, count) = read_pages(client, &narrowed, usize::MAX, on).await?;
        first_version.get_or_insert(version);
        lacks_a_usual_name |= count == 0 && matches!(filter, Filter::UsualName(_));
    }
    if lacks_a_usual_name {
        read_pages(client, listing, 1, on).await?;
    }
    Ok(first_version.unwrap_or_default())
}

/// Returns the list's version, and how many objects it had.
async fn read_pages(
    client: &Client,
    listing: &Listing,
    most_pages: usize,
    on: &impl Fn(&Change),
) -> Result<(String, usize), Error> {
    let mut pages = Pages::new(client, listing);
    let mut count = 0;
    for _ in 0..most_pages {
        let Some(page) = pages.next().await? else { break };
        count += page.len();
        blocking(|| {
            for object in &page {
                on(&Change::Put(object));
            }
        });
    }
    Ok((pages.version, count))
}

/// Goes on from the last resource version after a broken connection, and returns the error that takes a list.
///
/// The list counts only once the server has not refused the watch. Else a kind that can be listed and not watched
/// would come and go with every try, and its cells with it.
pub async fn watch(
    client: &Client,
    listing: &Listing,
    mut version: String,
    on: &impl Fn(&Change),
) -> Result<Infallible, Error> {
    let mut resume = Resume::default();
    let mut is_announced = false;
    loop {
        let patience = if resume.is_failing() { resume::PATIENCE } else { STEADY };
        let opened = timeout(patience, listing.watch(client, &version)).await;
        let opened = opened.unwrap_or_else(|_| Err(Error::unavailable("the API server does not answer")));
        // The server puts a watch off just after a change to the kind's CRD.
        let is_refused = opened.as_ref().is_err_and(|error| error.class != Class::Throttled);
        if !is_announced && !is_refused {
            blocking(|| on(&Change::Listed));
            is_announced = true;
        }

        let (started, first_version) = (Instant::now(), version.clone());
        let result = match opened {
            Ok(events) => deliver(events, &mut version, on).await,
            Err(error) => Err(error),
        };
        if version != first_version || started.elapsed() >= OPENED {
            resume = Resume::default();
        }
        let delay = match result {
            // A server that ends every watch at once must not make this spin.
            Ok(()) => Duration::from_millis(100).saturating_sub(started.elapsed()),
            Err(error) => {
                debug!(%error, "the watch on {} was interrupted", listing.name());
                resume.after(&error, Instant::now().into_std()).ok_or(error)?
            }
        };
        sleep(delay).await;
    }
}

/// Hands over one connection's events, and keeps `version` at the last of them.
async fn deliver(
    events: impl Stream<Item = Result<WatchEvent<Raw>, Error>>,
    version: &mut String,
    on: &impl Fn(&Change),
) -> Result<(), Error> {
    let mut events = pin!(events);
    while let Some(event) = events.try_next().await? {
        match event {
            WatchEvent::Added(object) | WatchEvent::Modified(object) => {
                on(&Change::Put(&object));
                object.resource_version().clone_into(version);
            }
            WatchEvent::Deleted(object) => {
                on(&Change::Gone(&object));
                object.resource_version().clone_into(version);
            }
            WatchEvent::Bookmark(bookmark) => *version = bookmark.metadata.resource_version,
            WatchEvent::Error(status) => return Err(crate::cluster::classed(kube::Error::Api(status))),
        }
    }
    Ok(())
}

/// Says once in the log that a kind cannot be watched, and once that it can again.
#[derive(Default)]
pub struct ErrorLog(Option<Class>);

impl ErrorLog {
    pub fn observe(&mut self, what: &str, change: &Change) {
        match change {
            Change::Lost(Some(error)) if self.0 != Some(error.class) => {
                self.0 = Some(error.class);
                warn!("cannot watch {what}: {error}");
            }
            Change::Listed if self.0.is_some() => {
                self.0 = None;
                info!("listed {what} again");
            }
            _ => {}
        }
    }
}
