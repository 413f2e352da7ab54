//! How objects get from a server to a source: lists, watches, and what they keep current.
//!
//! The controller and the commands share the first line, and differ only in the second.
//!
//! ```text
//! server: a client and its discovery --> follow: a list, then a watch --> related_listing: one need's events
//! feed, registry, cache, region: for as long as the controller runs     load: for one command
//! ```

mod cache;
mod feed;
mod follow;
pub mod load;
pub mod region;
mod registry;
mod related_listing;

use kube::Client;

pub use self::{
    cache::{Cache, CrdState},
    feed::{Feed, FeedConfig},
    follow::{Change, ErrorLog, list, watch},
    registry::{Subscription, Watches},
};
use crate::{cluster::discovery::Discovery, tasks::Tasks};

/// One API server: the local cluster's, or a region's.
pub struct Server {
    pub client: Client,
    pub discovery: Discovery,
    pub watches: Watches,
}

impl Server {
    pub fn new(client: Client, tasks: Tasks) -> Self {
        Self { discovery: Discovery::new(client.clone()), watches: Watches::new(client.clone(), tasks), client }
    }
}
