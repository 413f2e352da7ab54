//! `statline preview`.

use anyhow::{Result, ensure};
use serde_json::Value;
use statline_core::source::REASON;

use super::{
    flags::ViewFlags,
    note, print,
    reader::{self, Reader, Request, RulesFor, Target},
    render::{
        self,
        table::{self, Columns, Layout},
    },
};

#[derive(clap::Args)]
pub struct Args {
    /// KIND[,KIND], KIND NAME... or KIND/NAME... [default: ClusterDeployments, and the targets of the policies given]
    #[arg(value_name = "KIND")]
    objects: Vec<String>,
    /// The wide table, the objects with their display fields, or their names
    #[arg(short, long, value_name = "FORMAT")]
    output: Option<Output>,
    /// Print no headings
    #[arg(long)]
    no_headers: bool,
    #[command(flatten)]
    view_flags: ViewFlags,
    #[command(flatten)]
    reader: reader::Args,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Output {
    Wide,
    Json,
    Yaml,
    Name,
}

/// All that has been printed or is still to be. An object is kept only as text.
#[derive(Default)]
struct Printed {
    /// Tables, or the items of a list.
    parts: Vec<String>,
    rows: usize,
    evaluated: usize,
}

pub async fn run(args: Args) -> Result<()> {
    let reader = Reader::open(&args.reader, &args.view_flags).await?;
    let mut printed = Printed::default();
    for Request { target, names } in requests(&reader, &args).await? {
        let target = reader.target(&target, &reader.query(names), RulesFor::Table).await?;
        for name in &target.query.names {
            if target.objects.keys().all(|key| key.name != name) {
                reader.only(&target, name)?;
            }
        }
        if !target.objects.is_empty() {
            reader.say_basis(&target);
        }
        printed.add(&reader, &target, &args)?;
    }
    reader.name_unread_kinds();

    let parts = &printed.parts;
    match args.output {
        Some(Output::Json) if parts.is_empty() => {
            print("{\n  \"apiVersion\": \"v1\",\n  \"items\": [],\n  \"kind\": \"List\"\n}\n")?
        }
        Some(Output::Json) => print_between(
            "{\n  \"apiVersion\": \"v1\",\n  \"items\": [\n",
            parts,
            ",\n",
            "\n  ],\n  \"kind\": \"List\"\n}\n",
        )?,
        Some(Output::Yaml) if parts.is_empty() => print("apiVersion: v1\nitems: []\nkind: List\n")?,
        Some(Output::Yaml) => print_between("apiVersion: v1\nitems:\n", parts, "\n", "\nkind: List\n")?,
        _ if parts.is_empty() => match &reader.namespace {
            Some(namespace) => note(format_args!("No resources found in {namespace} namespace.")),
            None => note("No resources found"),
        },
        Some(Output::Name) => print_between("", parts, "\n", "\n")?,
        Some(Output::Wide) | None => print_between("", parts, if args.no_headers { "" } else { "\n" }, "")?,
    }
    ensure!(printed.rows == 0 || printed.evaluated > 0, "the policy fails on every object");
    Ok(())
}

async fn requests(reader: &Reader, args: &Args) -> Result<Vec<Request>> {
    if let [kind] = args.objects.as_slice()
        && !kind.contains(['/', ','])
    {
        return Ok(vec![Request { target: reader.resolve(kind).await?, names: [].into() }]);
    }
    if !args.objects.is_empty() {
        return reader.requests(&args.objects).await;
    }
    let mut targets = reader.shown_targets().await?;
    if targets.is_empty() && args.reader.scope.policy.is_empty() {
        ensure!(!args.reader.files.is_empty(), "name a kind, as in `statline preview certificates`");
        targets.extend(reader.custom_kinds().await?);
    }
    Ok(targets.into_iter().map(|target| Request { target, names: [].into() }).collect())
}

fn print_between(start: &str, parts: &[String], separator: &str, end: &str) -> Result<()> {
    print(start)?;
    for (at, part) in parts.iter().enumerate() {
        print(format_args!("{}{part}", if at == 0 { "" } else { separator }))?;
    }
    print(end)
}

impl Printed {
    fn add(&mut self, reader: &Reader, target: &Target, args: &Args) -> Result<()> {
        let mut objects = Vec::from_iter(&target.objects);
        // The server's order is that of its storage keys, in which `a-b/x` comes before `a/x`.
        objects.sort_by_cached_key(|(key, _)| key.to_string());
        let spans_namespaces = objects.windows(2).any(|pair| pair[0].0.namespace != pair[1].0.namespace);
        let layout = Layout {
            wide: args.output == Some(Output::Wide),
            with_namespace: (args.reader.scope.all_namespaces || spans_namespaces) && target.view.shape.namespaced,
        };
        let columns = Columns::new(&target.columns, &layout);
        let mut rows = Vec::new();
        for (key, json) in objects {
            let cells = target.cells(reader, key, json, None, reader.now)?;
            if !target.is_selected(json, &cells)? {
                continue;
            }
            let computed = &cells.computed;
            for failure in &computed.failures {
                note(format_args!("warning: {key}: {failure}"));
            }
            for name in &computed.foreign {
                note(format_args!("warning: {key}: another manager writes status.{name}"));
            }
            let has_nothing = computed.fields.is_empty()
                || computed.fields.get(REASON).is_some_and(|reason| reason == "EvaluationFailed");
            self.rows += 1;
            self.evaluated += usize::from(computed.failures.is_empty() || !has_nothing);

            let object: Value = target.object(json, &cells)?;
            match args.output {
                Some(Output::Json) => self
                    .parts
                    .push(format!("    {}", render::escape_json(&format!("{object:#}")).replace('\n', "\n    "))),
                Some(Output::Yaml) => self.parts.push(format!(
                    "- {}",
                    render::yaml(&object)?.strip_suffix('\n').unwrap_or_default().replace('\n', "\n  ")
                )),
                Some(Output::Name) => self.parts.push(render::name(target.kind(), &target.name, &key.name)),
                Some(Output::Wide) | None => rows.push(columns.row(&object, reader.now)),
            }
        }
        if !rows.is_empty() {
            rows.splice(..0, (!args.no_headers).then(|| columns.headings()));
            self.parts.push(table::align(&rows));
        }
        Ok(())
    }
}
