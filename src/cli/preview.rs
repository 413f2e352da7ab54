//! `statline preview`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::{
    note, print,
    snapshot::{Source, Target},
};
use crate::{
    overlay::{Crd, Omission, PrinterColumn},
    plan::Plan,
    render::table::{self, Layout},
    source::k0rdent::Fleet,
    view::{BuiltIn, View},
};

#[derive(clap::Args)]
pub struct Args {
    /// The full name of the CRD to show [default: ClusterDeployments, and the targets of the policies in the files]
    #[arg(value_name = "CRD")]
    target: Option<String>,
    /// Try the DisplayPolicy in this file in place of the installed one
    #[arg(long, value_name = "FILE")]
    policy: Vec<PathBuf>,
    /// The wide table, or the objects with their display fields
    #[arg(short, long, value_name = "FORMAT")]
    output: Option<Output>,
    #[command(flatten)]
    source: Source,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Output {
    Wide,
    Json,
}

struct Shown {
    columns: Vec<PrinterColumn>,
    namespaced: bool,
    objects: Vec<Value>,
}

pub async fn run(args: Args) -> Result<()> {
    let snapshot = args.source.snapshot(args.target.as_deref(), &args.policy).await?;
    let (built_in, now) = (args.source.rules.built_in(), Timestamp::now());
    let mut all = Vec::new();
    for (name, target) in snapshot.targets {
        all.push(show(&name, target, &snapshot.fleet, built_in, now).context(name)?);
    }
    all.retain(|shown| !shown.objects.is_empty());

    if args.output == Some(Output::Json) {
        let items: Vec<Value> = all.into_iter().flat_map(|shown| shown.objects).collect();
        return print(format_args!("{:#}\n", json!({ "apiVersion": "v1", "kind": "List", "items": items })));
    }
    if all.is_empty() {
        note(
            snapshot
                .namespace
                .map_or("No resources found".to_owned(), |ns| format!("No resources found in {ns} namespace.")),
        );
    }
    let tables = all.iter().map(|shown| {
        let spans_namespaces =
            shown.objects.windows(2).any(|pair| pair[0]["metadata"]["namespace"] != pair[1]["metadata"]["namespace"]);
        let layout = Layout {
            wide: args.output == Some(Output::Wide),
            with_namespace: (args.source.all_namespaces || spans_namespaces) && shown.namespaced,
        };
        table::objects(&shown.columns, &shown.objects, &layout, now)
    });
    print(tables.collect::<Vec<_>>().join("\n"))
}

/// Does to a copy what the controller does to the cluster.
fn show(name: &str, target: Target, fleet: &Fleet, built_in: BuiltIn, now: Timestamp) -> Result<Shown> {
    let plan = Plan::new(name, Some(built_in), target.policy.as_ref());
    match &plan.invalid {
        Some(problem) if plan.applied.is_none() => bail!("the DisplayPolicy is not valid: {}", problem.message),
        Some(problem) => {
            note(format_args!("warning: {name}: showing status.applied, as the spec is not valid: {}", problem.message))
        }
        None => {}
    }
    let sources = &plan.best().sources;
    let (mut crd, omissions) = Crd::parse(&target.crd)?.with(&sources.overlay())?;
    for omission in omissions {
        match omission {
            Omission::PathNotFound { .. } | Omission::NotSelectable(_) if target.assumed => {}
            Omission::ColumnNotFound(column) if target.assumed => {
                note(format_args!("The owner's column {column} is left out, because the CRD is not among the files."));
            }
            _ => note(format_args!("warning: {name}: {omission}")),
        }
    }
    if target.assumed && target.objects.is_empty() {
        note(format_args!("The files have no objects of {name}. If its plural is irregular, add its CRD to them."));
    }
    let shape = crd.shape().context("the CRD does not serve its storage version")?;
    let view = View::new(sources.clone(), &shape);

    let mut objects = Vec::new();
    for (key, mut object) in target.objects {
        let input = view.trim(&object.to_string());
        let mut computed = view.compute(&input, fleet, now).context("related objects are missing")?;
        computed.failures.iter().for_each(|failure| note(format_args!("warning: {key}: {failure}")));
        for field in view.fields(&input) {
            json_patch::merge(&mut object, &json!({ "status": { &field.name: computed.fields.remove(&field.name) } }));
        }
        // kubectl hides these too.
        json_patch::merge(&mut object, &json!({ "metadata": { "managedFields": null } }));
        objects.push((key.to_string(), object));
    }
    // The server's order is that of its storage keys, in which `a-b/x` comes before `a/x`.
    objects.sort_by(|(a, _), (b, _)| a.cmp(b));
    let objects = objects.into_iter().map(|(_, object)| object).collect();
    Ok(Shown { columns: crd.columns(&shape.resource.version), namespaced: shape.namespaced, objects })
}
