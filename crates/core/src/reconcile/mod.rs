//! Every decision that the controller makes, with no I/O: events and the time go in, and effects come out.
//!
//! ```text
//! plan      which spec applies, and the overlay for it     view        an object's fields, from all its sources
//! keeper    when to write a CRD, and what to sweep         admission   the patch for an owner's write
//! passes    when to go over a target again                 claims      whose a value is, where no schema says
//! writer    what to compute and write, and when            unrest      whether our fields keep an owner busy
//! fight     when another writer undoes ours                denial      whether they get an owner's write denied
//! report    what a policy says about itself                stand_back  what a probe has found for a kind
//! outage    how long a kind has been out of reach          echo        whether they set off their own next change
//! resume    whether a broken watch takes a list            alarms      which changes of a word get an Event
//! ```

pub mod admission;
pub mod alarms;
pub mod claims;
pub mod denial;
mod echo;
pub mod fight;
pub mod keeper;
pub mod outage;
pub mod passes;
pub mod plan;
pub mod report;
pub mod resume;
pub mod retry;
mod row;
pub mod stand_back;
pub mod unrest;
pub mod view;
pub mod writer;

/// What a write is to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Written {
    Status,
    Crd,
    Policy,
}
