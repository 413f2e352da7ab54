//! One registry of watches, and what they keep current.

mod catalog;
mod feed;
mod follow;
mod registry;

pub use self::{
    catalog::{Catalog, Stamp},
    feed::{Feed, Feeder},
    follow::{Change, Complaint},
    registry::{Subscription, Watches},
};
