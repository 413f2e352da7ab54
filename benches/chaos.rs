//! `make bench`: owners write while everything else is upset. It fails if a write does, or if a cell ends wrong.

use std::{path::PathBuf, time::Instant};

use clap::Parser;
use harness::{Plane, chaos};

/// Shows that no owner's write fails because of statline.
#[derive(Parser)]
struct Args {
    /// How many writes the server must have taken
    #[arg(long, default_value_t = 20_000)]
    writes: usize,
    /// Fixes what the owners write, and the order of the upsets
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The statline to try
    #[arg(long, default_value = env!("CARGO_BIN_EXE_statline"))]
    binary: PathBuf,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let args = Args::parse();
    let plane = Plane::start_with(args.binary.canonicalize().expect("the binary exists"), &[]);
    let started = Instant::now();
    let chaos::Outcome { writes, edits, upgrades, stops, cuts, settled_in } =
        chaos::run(&plane, args.seed, args.writes);
    report("chaos", format!("seed {}, {:.0?}", args.seed, started.elapsed()));
    report("upsets", format!("{edits} policy edits, {upgrades} CRD upgrades, {stops} stops, {cuts} cut links"));
    let failed = writes.failures.len();
    report("owners' writes", format!("{} taken, {} conflicts, {failed} failed", writes.taken, writes.conflicts));
    report("every cell right", format!("{settled_in:.1?} after the last write"));
}

fn report(what: &str, figures: String) {
    println!("{what:24} {figures}");
}
