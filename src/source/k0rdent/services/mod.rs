//! SERVICES: what is wanted on one cluster, and how each of those stands. Both views judge a service here.

mod hops;
mod judge;
mod versions;
mod wishes;

pub use self::{
    hops::State,
    judge::{Site, judge},
    wishes::{Services, Whose, Wish},
};
