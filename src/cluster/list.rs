//! A list in pages that are bounded by bytes. A page that fails is asked for again; the list does not start over.

use std::time::Duration;

use futures::{Stream, StreamExt};
use kube::{
    Client, Resource,
    api::{ListParams, WatchEvent, WatchParams},
    core::{ApiResource, ListMeta, Request},
};
use serde::Deserialize;
use statline_core::reconcile::retry::Retry;

use super::{Class, Error, Raw, read, timed};

/// The objects in the first page, whose size is not known yet.
const FIRST_PAGE: u32 = 100;
/// kubectl's. For each page the server goes through all objects that are left, so small pages cost it more.
const LONGEST_PAGE: usize = 500;
/// What a page should take. It is in memory twice while it is parsed, and several kinds are listed at once.
const PAGE_BYTES: usize = 1 << 20;
/// A page that turns out larger than this is dropped, and asked for again with fewer objects.
const LARGEST_PAGE: usize = 4 << 20;

/// For one page, with all its tries. A kind whose conversion webhook is down is put off for minutes otherwise.
const PAGE_TIMEOUT: Duration = Duration::from_secs(30);

/// The server ends a watch after this many seconds, which is how a dead one gets noticed.
const WATCH_SECONDS: u32 = 60;

/// The objects that a list or a watch is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Listing {
    pub resource: ApiResource,
    pub namespace: Option<String>,
    pub labels: Option<String>,
    pub fields: Option<String>,
    pub metadata_only: bool,
    /// For a list of a few objects out of many, or of the names of large ones. The server answers from its cache, which
    /// may be a moment behind. Otherwise it may have to decode every object of the kind.
    pub from_cache: bool,
}

impl Listing {
    pub fn all(resource: ApiResource) -> Self {
        Self { resource, namespace: None, labels: None, fields: None, metadata_only: false, from_cache: false }
    }

    /// The plural and the group.
    pub fn name(&self) -> String {
        super::discovery::full_name(&self.resource.plural, &self.resource.group)
    }

    fn requests(&self) -> Request {
        Request::new(Raw::url_path(&self.resource, self.namespace.as_deref()))
    }

    pub async fn watch(
        &self,
        client: &Client,
        version: &str,
    ) -> Result<impl Stream<Item = Result<WatchEvent<Raw>, Error>> + use<>, Error> {
        let mut params = WatchParams::default().timeout(WATCH_SECONDS);
        params.label_selector.clone_from(&self.labels);
        params.field_selector.clone_from(&self.fields);
        let request = if self.metadata_only {
            self.requests().watch_metadata(&params, version)
        } else {
            self.requests().watch(&params, version)
        };
        let events = timed(client.request_events::<Raw>(request.map_err(Error::unavailable)?)).await?;
        Ok(events.map(|event| event.map_err(super::classed)))
    }
}

static PAGES: crate::tasks::Turns = crate::tasks::Turns::new(12);

pub struct Pages<'a> {
    client: &'a Client,
    listing: &'a Listing,
    params: ListParams,
    is_done: bool,
    /// Where a watch goes on from.
    pub version: String,
}

impl<'a> Pages<'a> {
    pub fn new(client: &'a Client, listing: &'a Listing) -> Self {
        let mut params = if listing.from_cache {
            ListParams::default().match_any()
        } else {
            ListParams::default().limit(FIRST_PAGE)
        };
        params.label_selector.clone_from(&listing.labels);
        params.field_selector.clone_from(&listing.fields);
        Self { client, listing, params, is_done: false, version: String::new() }
    }

    pub async fn next(&mut self) -> Result<Option<Vec<Raw>>, Error> {
        #[derive(Deserialize)]
        struct Page {
            metadata: ListMeta,
            items: Option<Vec<Raw>>,
        }
        if self.is_done {
            return Ok(None);
        }
        let no_answer = |_| Error::unavailable(format!("the API server has sent no objects in {PAGE_TIMEOUT:?}"));
        let text = PAGES
            .in_turn(async { tokio::time::timeout(PAGE_TIMEOUT, self.read_page()).await })
            .await
            .map_err(no_answer)??;
        let Page { metadata, items } = serde_json::from_str(&text).map_err(Error::unavailable)?;
        let items = items.unwrap_or_default();
        if !items.is_empty() {
            let fitting = items.len() * PAGE_BYTES / text.len();
            self.params.limit = Some(fitting.clamp(1, LONGEST_PAGE) as u32);
        }
        self.params.continue_token = metadata.continue_.filter(|token| !token.is_empty());
        self.is_done = self.params.continue_token.is_none();
        self.version = metadata.resource_version.unwrap_or_default();
        Ok(Some(items))
    }

    /// Whether there is any object, for the price of one.
    pub async fn has_any(mut self) -> Result<bool, Error> {
        self.params.limit = Some(1);
        while let Some(page) = self.next().await? {
            if !page.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    async fn read_page(&mut self) -> Result<String, Error> {
        let mut retry = Retry::default();
        loop {
            let requests = self.listing.requests();
            let request = if self.listing.metadata_only {
                requests.list_metadata(&self.params)
            } else {
                requests.list(&self.params)
            };
            let objects = self.params.limit.unwrap_or(1);
            let bytes = if objects > 1 { LARGEST_PAGE } else { usize::MAX };
            // Before the first page there is no work to lose, and a server that is down should be named at once.
            let is_under_way = self.params.continue_token.is_some();
            match read::up_to(self.client, &request.map_err(Error::unavailable)?, bytes).await {
                Ok(Some(text)) => return Ok(text),
                Ok(None) => self.params.limit = Some((objects / 4).max(1)),
                Err(error) if error.class == Class::Unavailable && is_under_way && !retry.is_lasting() => {
                    tokio::time::sleep(retry.failed()).await;
                }
                Err(error) => return Err(error),
            }
        }
    }
}
