//! statline computes display fields such as `3/5` into the `.status` of other projects' custom resources, and adds
//! the schema and columns that show them to those projects' CRDs.
//!
//! ```text
//! ServiceSet, MultiClusterService,                            +-> controller: a status patch, when they differ
//! Cluster API -> k0rdent -+                                   |
//!                         +-> view -> display fields ---------+-> admission: folded into the owner's own write
//! DisplayPolicy -> policy +-> plan -> overlay on the CRD -----+
//!                                                             +-> cli: printed
//! ```
//!
//! The first group of modules is pure: no client, no async, and the time is passed in. It never imports the second.

mod api;
mod conventions;
mod definitions;
mod expr;
mod overlay;
mod plan;
mod render;
mod source;
#[cfg(test)]
mod testing;
mod text;
mod view;

mod admission;
mod cli;
mod client;
mod controller;
mod telemetry;
mod watch;

fn main() -> std::process::ExitCode {
    cli::main()
}
