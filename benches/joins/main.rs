//! What DisplayPolicies cost: the release binary and the chart, on a real control plane for each case.
//!
//! It fails if a row is wrong or a figure is past its bound. docs/performance.md explains each figure.

mod bounds;
mod catalog;
mod commands;
mod group;
mod isolation;
mod large;
mod pods;
#[path = "../fleet/probes.rs"]
mod probes;
mod rig;

use std::{path::PathBuf, process::ExitCode};

use clap::{Parser, ValueEnum};
use harness::Plane;

/// Measures statline with costly policies, large objects and many related objects.
#[derive(Parser)]
struct Args {
    /// What to measure [default: all]
    cases: Vec<Case>,
    /// The statline to measure
    #[arg(long, default_value = env!("CARGO_BIN_EXE_statline"))]
    binary: PathBuf,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Case {
    /// Another kind's writes beside a costly policy
    Isolation,
    /// 200 objects of 500 KB
    Large,
    /// 2,000 objects joined to 50,000 Pods
    Pods,
    /// One object of 180,000 small maps
    Dense,
    /// 5.8 MB of small maps joined to one row
    DenseJoin,
    /// 150 ConfigMaps of 900 KB that no row links to
    Unlinked,
    /// Six policies that each read 30 MB
    Budget,
    /// One entry over 300 CRDs with 30,000 objects
    Group,
    /// `preview` on dumps of 24 and 236 MiB
    Dumps,
    /// `wait` on 100 names and on one
    Watches,
    /// Every shipped policy on its real CRD; needs STATLINE_UPSTREAM
    Catalog,
}

struct Figure {
    what: &'static str,
    value: f64,
    bound: f64,
    /// The unit, and what the value comes from.
    text: String,
}

fn main() -> ExitCode {
    let args = Args::parse();
    let binary = args.binary.canonicalize().expect("the binary exists");
    let cases = if args.cases.is_empty() { Case::value_variants() } else { &args.cases };
    let mut exit = ExitCode::SUCCESS;
    for case in cases {
        let measure = match case {
            Case::Isolation => isolation::measure,
            Case::Large => large::measure,
            Case::Pods => pods::measure,
            Case::Dense => bounds::dense_object,
            Case::DenseJoin => bounds::dense_join,
            Case::Unlinked => bounds::unlinked,
            Case::Budget => bounds::six_policies,
            Case::Group => group::measure,
            Case::Watches => commands::watches,
            Case::Dumps => commands::dumps,
            Case::Catalog if std::env::var_os("STATLINE_UPSTREAM").is_some() => catalog::measure,
            Case::Catalog => {
                println!("{:24} skipped, since STATLINE_UPSTREAM is not set", "the whole catalog");
                continue;
            }
        };
        for Figure { what, value, bound, text } in measure(&Plane::start_with(&binary, &[])) {
            println!("{what:24} {value:.2} {text}");
            if value > bound {
                println!("{:24} MISSED: the bound is {bound}", "");
                exit = ExitCode::FAILURE;
            }
        }
    }
    exit
}
