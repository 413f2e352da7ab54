//! SERVICES: what is wanted on one cluster, and how each of those stands. Both views judge a service here.

mod desired;
mod hops;
mod judge;
mod versions;

pub use self::{
    desired::{DesiredService, Services, Whose},
    hops::State,
    judge::{Site, judge},
};
