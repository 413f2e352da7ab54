//! `statline why`.

use anyhow::{Result, ensure};
use serde::Serialize;
use statline_core::related::Need;

use super::{
    flags::ViewFlags,
    inspect::{gather, report::Report, triage::Triage},
    print, print_in_colour,
    reader::{self, Reader, Request, RulesFor, Target},
    render,
};

#[derive(clap::Args)]
pub struct Args {
    /// KIND/NAME or KIND NAME. With no NAME, all of the kinds that are not Ready [default kind: ClusterDeployment]
    #[arg(value_name = "[KIND/]NAME")]
    objects: Vec<String>,

    /// Every custom resource that you may list, in place of a kind or a field selector
    #[arg(long, conflicts_with_all = ["objects", "field_selector"])]
    all: bool,

    /// Exit with 1 if anything is Failed or Degraded, also in what the objects own
    #[arg(long)]
    exit_code: bool,

    /// Print it for a script. Of a kind, `name` lists the objects that are not Ready or own a fault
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
        let triage = if targets.is_empty() {
            gather::every_kind(&reader).await?
        } else {
            gather::kinds(&reader, &targets).await?
        };
        reader.name_unread_kinds();
        print_triage(&triage, &reader, args.output)?;
        triage.has_a_fault()
    };
    ensure!(!(args.exit_code && has_a_fault), "something is Failed or Degraded");
    Ok(())
}

fn print_triage(triage: &Triage, reader: &Reader, output: Option<Output>) -> Result<()> {
    match output {
        Some(Output::Json) => print_json(triage),
        Some(Output::Yaml) => print(render::yaml(triage)?),
        Some(Output::Name) => {
            for group in triage.groups.iter().filter(|group| triage.counts(group)) {
                for object in &group.objects {
                    let name = object.rsplit('/').next().unwrap_or_default();
                    print(render::name(&group.kind, &group.origin.resource, name) + "\n")?;
                }
            }
            for (kind, resource, key) in &triage.owners_of_faults {
                print(render::name(kind, resource, &key.name) + "\n")?;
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

fn print_json(value: &impl Serialize) -> Result<()> {
    print(render::escape_json(&serde_json::to_string_pretty(value)?) + "\n")
}
