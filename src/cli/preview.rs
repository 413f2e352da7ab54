//! `statline preview`.

use anyhow::Result;
use serde_json::{Value, json};

use super::{
    flags::ViewFlags,
    note, print,
    reader::{self, Reader, Target},
};
use crate::cli::render::table::{self, Layout};

#[derive(clap::Args)]
pub struct Args {
    /// The kind to show [default: ClusterDeployments, and the targets of the policies given]
    #[arg(value_name = "KIND")]
    target: Option<String>,
    /// The wide table, or the objects with their display fields
    #[arg(short, long, value_name = "FORMAT")]
    output: Option<Output>,
    #[command(flatten)]
    view_flags: ViewFlags,
    #[command(flatten)]
    reader: reader::Args,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Output {
    Wide,
    Json,
}

pub async fn run(args: Args) -> Result<()> {
    let reader = Reader::open(&args.reader, &args.view_flags).await?;
    let names = match &args.target {
        Some(given) => vec![reader.resolve(given).await?],
        None => reader.shown_targets().await?,
    };
    let mut items = Vec::new();
    let mut tables = Vec::new();
    for name in names {
        let target = reader.target(&name, None).await?;
        let objects = objects(&reader, &target)?;
        if args.output == Some(Output::Json) {
            items.extend(objects);
        } else if !objects.is_empty() {
            let namespace = |object: &Value| object["metadata"]["namespace"].clone();
            let spans_namespaces = objects.windows(2).any(|pair| namespace(&pair[0]) != namespace(&pair[1]));
            let layout = Layout {
                wide: args.output == Some(Output::Wide),
                with_namespace: (args.reader.scope.all_namespaces || spans_namespaces) && target.view.shape.namespaced,
            };
            tables.push(table::objects(&target.columns, &objects, &layout, reader.now));
        }
    }
    reader.name_unread_kinds();

    if args.output == Some(Output::Json) {
        let list = json!({ "apiVersion": "v1", "kind": "List", "items": items });
        return print(crate::cli::render::escape_json(&format!("{list:#}")) + "\n");
    }
    match &reader.namespace {
        _ if !tables.is_empty() => {}
        Some(namespace) => note(format_args!("No resources found in {namespace} namespace.")),
        None => note("No resources found"),
    }
    print(tables.join("\n"))
}

/// The objects with their display fields, in kubectl's order.
fn objects(reader: &Reader, target: &Target) -> Result<Vec<Value>> {
    let mut objects = Vec::new();
    for (key, json) in &target.objects {
        let cells = target.cells(reader, key, json, None, reader.now)?;
        if !target.is_selected(json, &cells)? {
            continue;
        }
        for failure in &cells.computed.failures {
            note(format_args!("warning: {key}: {failure}"));
        }
        for name in &cells.computed.foreign {
            note(format_args!("warning: {key}: another manager writes status.{name}"));
        }
        objects.push((key.to_string(), target.object(json, &cells)?));
    }
    // The server's order is that of its storage keys, in which `a-b/x` comes before `a/x`.
    objects.sort_by(|(a, _), (b, _)| a.cmp(b));
    Ok(objects.into_iter().map(|(_, object)| object).collect())
}
