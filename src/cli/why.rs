//! `statline why`.

use std::io::{IsTerminal, Write, stderr};

use anyhow::{Result, ensure};
use futures::{StreamExt, stream};
use serde::Serialize;
use statline_core::{
    related::Need,
    source::{WORD, standing::Standing},
};

use super::{
    flags::ViewFlags,
    print, print_in_colour,
    reader::{self, Named, Reader, Surveyed, Target},
};
use crate::cli::{
    inspect::triage::{RuleSource, Skipped, Triage},
    render,
};

const KINDS_AT_ONCE: usize = 4;

#[derive(clap::Args)]
pub struct Args {
    /// The object. With no NAME, all of the kind that are not Ready [default kind: ClusterDeployment]
    #[arg(value_name = "[KIND/]NAME")]
    object: Option<Named>,

    /// Every custom resource that you may list. A kind with no view and no policy gets a guess
    #[arg(long, conflicts_with_all = ["object", "field_selector"])]
    all: bool,

    /// Print it for a script
    #[arg(short, long, value_name = "FORMAT")]
    output: Option<Output>,

    #[command(flatten)]
    view_flags: ViewFlags,

    #[command(flatten)]
    reader: reader::Args,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Output {
    Json,
}

pub async fn run(args: Args) -> Result<()> {
    let reader = Reader::open(&args.reader, &args.view_flags).await?;
    let triage = match &args.object {
        None if args.all => survey(&reader).await?,
        None => triage(&reader, &reader.fleet_targets().await?).await?,
        Some(Named { kind, name, .. }) if name.is_empty() => triage(&reader, &[reader.resolve(kind).await?]).await?,
        Some(named) => return explain(&reader, named, args.output).await,
    };
    reader.name_unread_kinds();
    match args.output {
        Some(Output::Json) => print_json(&triage),
        None if triage.kinds.is_empty() => print("No custom resource reports a status.\n"),
        None => print_in_colour(&render::why::triage(&triage, reader.now)),
    }
}

async fn explain(reader: &Reader, named: &Named, output: Option<Output>) -> Result<()> {
    let target = reader.named_target("why", named).await?;
    let (key, json) = reader.only(&target, &named.name)?;
    let mut report = target.report(key, target.cells(reader, key, json, None, reader.now)?, reader.now);
    for lookup in std::mem::take(&mut report.explanation.lookups) {
        let need =
            Need { resource: lookup.resource, versions: lookup.versions, cluster: lookup.cluster, ..Need::default() };
        let objects = reader.look_up(&need, Some(&lookup.namespace), Some(lookup.filter)).await;
        let objects: Vec<&str> = objects.values().map(|json| &**json).collect();
        report.explanation.sections.extend((lookup.describe)(&objects));
    }
    reader.name_unread_kinds();
    match output {
        Some(Output::Json) => print_json(&report),
        None => print_in_colour(&render::why::report(&report, reader.now)),
    }
}

async fn triage(reader: &Reader, targets: &[String]) -> Result<Triage> {
    let mut triage = Triage::default();
    for name in targets {
        match reader.target(name, None).await {
            Ok(target) if target.has_word() => add(reader, &mut triage, &target, &RuleSource::default())?,
            Ok(_) => reader.say(format!("{name} are left out, as no policy gives them a {WORD}.")),
            Err(error) if triage.kinds.is_empty() => return Err(error),
            Err(error) => skip(reader, &mut triage, name, &error),
        }
    }
    ensure!(!triage.kinds.is_empty(), "found no kind to look at");
    Ok(triage)
}

async fn survey(reader: &Reader) -> Result<Triage> {
    let mut triage = Triage::default();
    // The built-in views share their related objects, so they go one after another.
    let (built_in, others): (Vec<_>, Vec<_>) =
        reader.custom_kinds().await?.into_iter().partition(|name| reader.is_built_in(name));
    let total = built_in.len() + others.len();
    let read = async |name: String| (reader.survey(&name).await, name);
    let built_in = stream::iter(built_in).then(&read);
    let mut results = std::pin::pin!(built_in.chain(stream::iter(others).map(&read).buffer_unordered(KINDS_AT_ONCE)));

    let mut done = 0;
    while let Some((result, name)) = results.next().await {
        let added = result.and_then(|surveyed| match surveyed {
            Surveyed::NoObjects => Ok(()),
            Surveyed::NoStatus => {
                triage.without_status.push(name.clone());
                Ok(())
            }
            Surveyed::Judged { target, is_guess } => {
                add(reader, &mut triage, &target, &RuleSource { resource: name.clone(), guess: is_guess })
            }
        });
        if let Err(error) = added {
            skip(reader, &mut triage, &name, &error);
        }
        done += 1;
        show_progress(&format!("Read {done} of {total} kinds"));
    }
    show_progress("");

    triage.sort();
    if !triage.without_status.is_empty() {
        reader.say(format!("{} kind(s) report no status, and are left out.", triage.without_status.len()));
    }
    Ok(triage)
}

/// The cursor goes back to the start of the line, so that the next line takes its place.
fn show_progress(line: &str) {
    if stderr().is_terminal() {
        write!(stderr(), "\x1b[2K{line}\r").ok();
    }
}

fn skip(reader: &Reader, triage: &mut Triage, name: &str, error: &anyhow::Error) {
    reader.say(format!("warning: {name} are left out: {error:#}"));
    triage.skipped.push(Skipped { resource: name.to_owned(), error: format!("{error:#}") });
}

fn add(reader: &Reader, triage: &mut Triage, target: &Target, origin: &RuleSource) -> Result<()> {
    let mut total = 0;
    let mut differing = 0;
    let mut unready = Vec::new();
    for (key, json) in &target.objects {
        let cells = target.cells(reader, key, json, None, reader.now)?;
        if !target.is_selected(json, &cells)? {
            continue;
        }
        total += 1;
        let (standing, stored) = (Standing::of(&cells.computed.fields), Standing::of(&cells.stored));
        let differs = !stored.status.is_empty() && stored.status != standing.status;
        if standing.is_ready() && !differs {
            continue;
        }
        let report = target.report(key, cells, reader.now);
        if differs && !report.explanation.is_recent(standing.since, reader.now) {
            differing += 1;
        }
        if !standing.is_ready() {
            unready.push(report);
        }
    }
    if differing > 0 {
        reader.say(format!("warning: kubectl shows another word for {differing} of the {}.", target.name));
    }
    triage.add(target.kind(), origin, total, unready);
    Ok(())
}

fn print_json(value: &impl Serialize) -> Result<()> {
    print(crate::cli::render::escape_json(&serde_json::to_string_pretty(value)?) + "\n")
}
