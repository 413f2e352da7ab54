//! What every source of display fields shares, and every decision that the controller makes.
//!
//! ```text
//! source --declares--> needs
//!                        |
//!     a watch, a list or files --> one related set: presence, and trimmed, indexed objects
//!                        |
//!     compute(object, related, last fields, now) --> writer: a status patch, when they differ
//!                                                --> admission: folded into the owner's own write
//!                                                --> preview, why, wait
//! ```
//!
//! The crate has no client and no async code, and the time is passed in.

pub mod api;
pub mod definitions;
pub mod gate;
pub mod jsonpath;
pub mod overlay;
pub mod reconcile;
pub mod related;
pub mod source;
pub mod text;
