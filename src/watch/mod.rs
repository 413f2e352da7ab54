//! How objects get from a server to a source: lists, watches, and what they keep current.
//!
//! The controller and the commands share the first line, and differ only in the second.
//!
//! ```text
//! server: a client and its discovery --> follow: a list, then a watch --> supply: one need's events
//! feed, registry, catalog, region: for as long as the controller runs     load: for one command
//! ```

mod catalog;
mod feed;
mod follow;
pub mod load;
pub mod region;
mod registry;
mod supply;

use kube::Client;

pub use self::{
    catalog::{Catalog, Stamp},
    feed::{Feed, Feeder},
    follow::{Change, Complaint, list, watch},
    registry::{Subscription, Watches},
};
use crate::{client::discovery::Discovery, tasks::Tasks};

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
