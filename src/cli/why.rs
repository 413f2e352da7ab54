//! `statline why`.

use std::{
    collections::BTreeSet,
    io::{IsTerminal, Write, stderr},
};

use anyhow::{Result, ensure};
use futures::{StreamExt, stream};
use serde::Serialize;
use statline_core::{
    related::Need,
    source::{WORD, standing::Standing},
};

use super::{
    flags::ViewFlags,
    inspect::{
        report::Report,
        triage::{RuleSource, Skipped, Triage},
    },
    print, print_in_colour,
    reader::{self, Reader, Request, RulesFor, Surveyed, Target},
    render,
};
use crate::cluster::{Class, Error};

const KINDS_AT_ONCE: usize = 4;

#[derive(clap::Args)]
pub struct Args {
    /// KIND/NAME or KIND NAME. With no NAME, all of the kinds that are not Ready [default kind: ClusterDeployment]
    #[arg(value_name = "[KIND/]NAME")]
    objects: Vec<String>,

    /// Every custom resource that you may list. A kind with no view and no policy gets a guess
    #[arg(long, conflicts_with_all = ["objects", "field_selector"])]
    all: bool,

    /// Exit with 1 if anything is Failed or Degraded
    #[arg(long)]
    exit_code: bool,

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
    Yaml,
    Name,
}

pub async fn run(args: Args) -> Result<()> {
    let reader = Reader::open(&args.reader, &args.view_flags).await?;
    let requests = reader.requests(&args.objects).await?;
    let has_a_fault = if requests.iter().any(|request| !request.names.is_empty()) {
        explain_each(&reader, requests, args.output).await?
    } else {
        let mut targets = Vec::from_iter(requests.into_iter().map(|request| request.target));
        if targets.is_empty() && !args.all {
            targets = reader.fleet_targets().await?;
        }
        let mut triage = if targets.is_empty() { survey(&reader).await? } else { triage(&reader, &targets).await? };
        triage.arrange(reader.now);
        reader.name_unread_kinds();
        print_triage(&triage, &reader, args.output)?;
        triage.groups.iter().any(|group| Standing { status: group.status.clone(), ..Standing::default() }.is_fault())
    };
    ensure!(!(args.exit_code && has_a_fault), "something is Failed or Degraded");
    Ok(())
}

fn print_triage(triage: &Triage, reader: &Reader, output: Option<Output>) -> Result<()> {
    match output {
        Some(Output::Json) => print_json(triage),
        Some(Output::Yaml) => print(render::yaml(triage)?),
        Some(Output::Name) => {
            for group in &triage.groups {
                for object in &group.objects {
                    let name = object.rsplit('/').next().unwrap_or_default();
                    print(render::name(&group.kind, &group.origin.resource, name) + "\n")?;
                }
            }
            Ok(())
        }
        None if triage.kinds.is_empty() => print("No custom resource that was selected reports a status.\n"),
        None => print_in_colour(&render::why::triage(triage, reader.now)),
    }
}

/// Returns whether any has a fault.
async fn explain_each(reader: &Reader, requests: Vec<Request>, output: Option<Output>) -> Result<bool> {
    let mut reports = Vec::new();
    for Request { target, names } in requests {
        ensure!(!names.is_empty(), "give a name for {target} too, or for none of the kinds");
        let target = reader.target(&target, &reader.query(names), RulesFor::Word).await?;
        for name in &target.query.names {
            reports.push((target.name.clone(), explain(reader, &target, name).await?));
        }
    }
    reader.name_unread_kinds();
    for (at, (target, report)) in reports.iter().enumerate() {
        let before = |separator| if at == 0 { "" } else { separator };
        match output {
            Some(Output::Json) => print_json(report)?,
            Some(Output::Yaml) => print(format_args!("{}{}", before("---\n"), render::yaml(report)?))?,
            Some(Output::Name) => print(render::name(&report.kind, target, &report.name) + "\n")?,
            None => print_in_colour(&format!("{}{}", before("\n"), render::why::report(report, reader.now)))?,
        }
    }
    Ok(reports.iter().any(|(_, report)| report.has_a_fault()))
}

async fn explain(reader: &Reader, target: &Target, name: &str) -> Result<Report> {
    let (key, json) = reader.only(target, name)?;
    reader.say_basis(target);
    let mut report = target.report(key, json, target.cells(reader, key, json, None, reader.now)?, reader.now);
    for lookup in std::mem::take(&mut report.explanation.lookups) {
        let need =
            Need { resource: lookup.resource, versions: lookup.versions, cluster: lookup.cluster, ..Need::default() };
        let objects = reader.look_up(&need, Some(&lookup.namespace), Some(lookup.filter)).await;
        let objects: Vec<&str> = objects.values().map(|json| &**json).collect();
        report.explanation.sections.extend((lookup.describe)(&objects));
    }
    reader.add_owned(&target.name, &mut report).await?;
    Ok(report)
}

async fn triage(reader: &Reader, targets: &[String]) -> Result<Triage> {
    let mut triage = Triage::default();
    for name in targets {
        match reader.target(name, &reader.query([]), RulesFor::Word).await {
            Ok(target) if target.has_word() => {
                reader.say_basis(&target);
                add(reader, &mut triage, &target)?;
            }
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

    let (mut done, mut forbidden) = (0, BTreeSet::new());
    while let Some((result, name)) = results.next().await {
        let added = result.and_then(|surveyed| match surveyed {
            Surveyed::NoObjects => Ok(()),
            Surveyed::NoStatus => {
                triage.without_status.push(name.clone());
                Ok(())
            }
            Surveyed::Judged(target) => add(reader, &mut triage, &target),
        });
        match added {
            Ok(()) => {}
            Err(error) if error.downcast_ref::<Error>().is_some_and(|error| error.class == Class::Forbidden) => {
                triage.skipped.push(Skipped { resource: name.clone(), error: format!("{error:#}") });
                forbidden.insert(name);
            }
            Err(error) => skip(reader, &mut triage, &name, &error),
        }
        done += 1;
        show_progress(&format!("Read {done} of {total} kinds"));
    }
    show_progress("");

    triage.sort();
    reader.say_forbidden(&forbidden, "so they are left out");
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

fn add(reader: &Reader, triage: &mut Triage, target: &Target) -> Result<()> {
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
        let report = target.report(key, json, cells, reader.now);
        if differs && !report.is_recent(reader.now) {
            differing += 1;
        }
        if !standing.is_ready() {
            unready.push(report);
        }
    }
    if differing > 0 {
        reader.say(format!("warning: kubectl shows another word for {differing} of the {}.", target.name));
    }
    let origin = RuleSource {
        resource: target.name.clone(),
        guess: target.has_conventions && target.basis != reader::Basis::StoredCells,
        judged_by: Some(target.basis),
    };
    triage.add(target.kind(), &origin, total, unready);
    Ok(())
}

fn print_json(value: &impl Serialize) -> Result<()> {
    print(render::escape_json(&serde_json::to_string_pretty(value)?) + "\n")
}
