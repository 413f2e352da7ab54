//! `make bench`: the release binary and the chart on a real control plane, with a fleet of a chosen size.
//!
//! It prints figures, and fails only if a row is wrong. docs/performance.md explains each figure.

mod commands;
mod latency;
mod load;
mod model;
mod probes;
mod quiet;
mod regions;
mod rig;
mod soak;
mod start;

use clap::{Parser, ValueEnum};

/// Measures statline on a fleet. With STATLINE_UPSTREAM set, on the real CRDs of k0rdent and Cluster API.
#[derive(Parser)]
struct Args {
    /// The size of the fleet
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(20..=99_999))]
    clusters: u32,
    /// How many cold starts and triages to take the median of
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// The figures to measure, separated by commas [default: all]
    #[arg(long, value_delimiter = ',')]
    only: Vec<Figure>,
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

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Figure {
    /// The peak of the first install, and of a relist
    Memory,
    /// A cold start against the floor
    Start,
    /// `why -A` against the lists, and `why NAME` against `why -A`
    Why,
    /// From a change to its cell
    Latency,
    /// What admission adds to an owner's write
    Admission,
    /// The writes after a restart and after edits to MultiClusterServices
    Quiet,
    /// The memory of up to 1,000 clusters in ten regions, against that of local ones
    Regions,
    /// `why -A --all` among 300 CRDs
    Survey,
}

impl Args {
    fn wants(&self, figure: Figure) -> bool {
        self.only.is_empty() || self.only.contains(&figure)
    }
}

fn main() {
    let args = Args::parse();
    let needs_the_fleet = |figure: &Figure| !matches!(figure, Figure::Regions | Figure::Survey);
    if args.only.is_empty() || args.only.iter().any(needs_the_fleet) || args.idle_minutes + args.soak_minutes > 0 {
        measure_the_fleet(&args);
    }
    if args.wants(Figure::Regions) {
        regions::memory(args.clusters.min(1000) as usize);
    }
    if args.wants(Figure::Survey) {
        commands::survey(args.rounds);
    }
}

fn measure_the_fleet(args: &Args) {
    let started = std::time::Instant::now();
    let rig = &mut rig::Rig::local(args.clusters as usize);
    report("clusters", format!("{}, set up in {:.0?}", args.clusters, started.elapsed()));
    let (first, pod) = start::fill_the_table(rig);
    if args.wants(Figure::Memory) {
        start::memory(rig, &first, &pod);
    }
    rig::stop(pod);
    if args.wants(Figure::Why) {
        commands::why(rig, args.rounds);
    }
    if args.wants(Figure::Start) {
        start::cold_start(rig, &first, args.rounds);
    }
    if args.wants(Figure::Latency) {
        latency::change_to_cell(rig);
    }
    if args.wants(Figure::Admission) {
        latency::admission(rig);
    }
    if args.wants(Figure::Quiet) {
        quiet::multi_cluster_services(rig);
    }
    if args.wants(Figure::Quiet) || args.idle_minutes > 0 {
        quiet::restart_and_idle(rig, args.idle_minutes);
    }
    if args.soak_minutes > 0 {
        soak::soak(rig, args.soak_minutes);
    }
}

fn report(what: &str, figures: String) {
    println!("{what:24} {figures}");
}
