//! statline computes display fields such as `3/5` into the `.status` of other projects' custom resources, and adds
//! the schema and columns that show them to those projects' CRDs.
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
//! The first group of modules is pure: no client, no async, and the time is passed in. It never imports the second.

mod api;
mod conventions;
mod definitions;
mod expr;
mod inspect;
mod jsonpath;
mod overlay;
mod reconcile;
mod related;
mod render;
mod source;
#[cfg(test)]
mod testing;
mod text;

mod admission;
mod allocator;
mod cli;
mod client;
mod controller;
mod installation;
mod tasks;
mod telemetry;
mod watch;

fn main() -> std::process::ExitCode {
    allocator::tune();
    cli::main()
}
