//! What a source reads besides its target: the kinds that it needs, and the rows that a change to one touches.
//!
//! ```text
//! source --declares--> Need
//!                       |
//!   a watch, a list or files --> Event --> RelatedSet: the presence of each need, and the source's own Store
//! ```
mod index;
mod kind;
mod need;
mod query;
mod set;
#[cfg(test)]
mod tests;

pub use statline_cel::numbers::Numbers;

pub use self::{
    index::Index,
    kind::{Kind, Ours},
    need::{Cluster, Delay, Filter, IfAbsent, Need, Presence, Selection},
    query::{Query, Tags},
    set::{Applied, Event, Loaded, Related, RelatedSet, Store, Targets, Touch, Touched},
};
