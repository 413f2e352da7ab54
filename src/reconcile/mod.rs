//! Every decision that the controller makes, with no I/O: events and the time go in, and effects come out.
//!
//! ```text
//! plan      which spec applies, and the overlay for it     view     an object's fields, from all its sources
//! rows      what to compute and write, and when            admit    the patch for an owner's write
//! fight     when another writer undoes ours                claims   whose a value is, where no schema says
//! report    what a policy says about itself
//! ```

pub mod admit;
pub mod alarms;
pub mod claims;
pub mod fight;
pub mod plan;
pub mod report;
mod row;
pub mod rows;
#[cfg(test)]
mod tests;
pub mod view;

use std::time::Duration;

/// What a write is to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Written {
    Status,
    Crd,
    Policy,
}

/// Doubles `first` for each earlier failure, up to `longest`.
pub fn backoff(first: Duration, failures: u32, longest: Duration) -> Duration {
    first.saturating_mul(1 << failures.min(20)).min(longest)
}
