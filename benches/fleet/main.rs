//! `make bench`: the release binary and the chart on a real control plane, with a fleet of a chosen size.
//!
//! It prints figures, and fails only if a row is wrong. docs/performance.md explains each figure.

mod latency;
mod model;
mod probes;
mod quiet;
mod rig;
mod soak;
mod start;

use clap::Parser;

/// Measures statline on a fleet. With STATLINE_UPSTREAM set, on the real CRDs of k0rdent and Cluster API.
#[derive(Parser)]
struct Args {
    /// The size of the fleet
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(100..=99_999))]
    clusters: u32,
    /// How many cold starts and triages to take the median of
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// How long to count the writes to a fleet that does not change
    #[arg(long, default_value_t = 0)]
    idle_minutes: usize,
    /// How long to make random changes and kills
    #[arg(long, default_value_t = 0)]
    soak_minutes: usize,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() {
    let args = Args::parse();
    let rig = &mut rig::Rig::build(args.clusters as usize);
    report("clusters", args.clusters.to_string());
    start::cold_start(rig, args.rounds);
    start::triage(rig, args.rounds);
    latency::change_to_cell(rig);
    latency::admission(rig);
    quiet::multi_cluster_services(rig);
    quiet::restart_and_idle(rig, args.idle_minutes);
    if args.soak_minutes > 0 {
        soak::soak(rig, args.soak_minutes);
    }
}

fn report(what: &str, figures: String) {
    println!("{what:24} {figures}");
}
