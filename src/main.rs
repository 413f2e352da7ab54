//! statline computes display fields such as `3/5` into the `.status` of other projects' custom resources, and adds
//! the schema and columns that show them to those projects' CRDs.
//!
//! The decisions are in `crates/`. This binary has what does I/O: [`cluster`] talks to the API server, [`controller`]
//! runs the reconcile loops and the webhook, and [`cli`] has the commands.

mod allocator;
mod built_in;
mod cli;
mod cluster;
mod controller;
mod tasks;

fn main() -> std::process::ExitCode {
    allocator::tune();
    // SAFETY: no other thread exists yet.
    unsafe { cluster::connect::drop_empty_no_proxy_entries() };
    cli::main()
}
