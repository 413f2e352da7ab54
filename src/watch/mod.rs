//! Watches, and the trimmed state that they keep current.

mod catalog;
mod fleet;
mod follow;

pub use self::{
    catalog::{Catalog, Stamp, follow_crds, follow_policies},
    fleet::{FleetCache, follow_kind},
    follow::{Change, follow},
};
