//! `statline import-descriptions`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use statline_core::{
    api::policy::{DisplayPolicy, DisplayPolicySpec},
    overlay::{
        Crd, SIZE_LIMIT,
        import::{import, schema_of_crd},
    },
};

use super::{files, note, print, render::yaml};

/// What the server adds to a CRD from a file, and our record in it.
const HEADROOM: usize = 20_000;

#[derive(clap::Args)]
pub struct Args {
    /// The CRD's name. Given its file instead, only what the CRD lacks and has room for is imported
    #[arg(value_name = "CRD")]
    target: String,
    /// A JSON Schema, an OpenAPI document, or a file with the CRD of another release, in JSON or YAML
    #[arg(long, value_name = "FILE")]
    schema: PathBuf,
    /// The definition of the whole object: its name, the part of that after a dot, or # for the file's top level.
    /// Of a file of CRDs, the kind; by default the CRD of the same name
    #[arg(long, value_name = "DEFINITION")]
    root: Option<String>,
    /// The most that the descriptions may add to the CRD
    #[arg(long, value_name = "BYTES", default_value_t = 240_000)]
    budget: usize,
}

pub fn run(args: &Args) -> Result<()> {
    let path = Path::new(&args.target);
    let is_a_file = path.is_file() || files::is_named_as_manifest(path);
    let target = if is_a_file { Some(read_crd(&args.target)?) } else { None };
    let text = target.as_ref().map(Value::to_string);
    let crd = text.as_deref().map(|text| Crd::parse(text)?.strip()).transpose().context(args.target.clone())?;
    let name = crd.as_ref().map_or(args.target.clone(), |crd| crd.metadata.name.clone());
    let is_name =
        name.contains('.') && name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || ".-".contains(c));
    ensure!(is_name, "{name} is neither a file nor the name of a CRD, such as workflows.argoproj.io");
    let room = crd.as_ref().map_or(usize::MAX, |crd| SIZE_LIMIT.saturating_sub(crd.size() + HEADROOM));

    let source = args.schema.display().to_string();
    let documents = files::values(&args.schema)?;
    let version = target.as_ref().and_then(storage_version);
    let (schema, root) = choose(&documents, args.root.as_deref(), &name, version).context(source.clone())?;
    let imported = import(schema, root, crd, args.budget.min(room)).context(source)?;

    let count = imported.descriptions.len() + usize::from(imported.description.is_some());
    note(format_args!("Imported {count} descriptions."));
    for (reason, paths) in imported.left_out {
        let examples = paths.iter().take(3).cloned().collect::<Vec<_>>().join(", ");
        note(format_args!("Left out, {reason}: {} field(s) and all below, such as {examples}", paths.len()));
    }
    let spec = DisplayPolicySpec {
        description: imported.description,
        descriptions: imported.descriptions,
        ..DisplayPolicySpec::default()
    };
    print(yaml(&DisplayPolicy::new(&name, spec))?)
}

/// The document to import from, and the definition in it.
fn choose<'a>(
    documents: &'a [Value],
    root: Option<&'a str>,
    name: &str,
    version: Option<&str>,
) -> Result<(&'a Value, &'a str)> {
    let objects = documents.iter().flat_map(|document| match document["items"].as_array() {
        Some(items) => items.as_slice(),
        None => std::slice::from_ref(document),
    });
    let crds: Vec<_> = objects.filter(|object| is_crd(object)).collect();
    let is_a_pointer = root.is_some_and(|root| root.starts_with('#'));
    if !crds.is_empty() && !is_a_pointer {
        return Ok((schema_of_crd(&crds, root.unwrap_or(name), version)?, "#"));
    }
    let [document] = documents else { bail!("expected one document, found {}", documents.len()) };
    Ok((document, root.context("the file holds no CustomResourceDefinition, so --root must name a definition")?))
}

fn is_crd(object: &Value) -> bool {
    object["kind"] == "CustomResourceDefinition"
}

fn storage_version(crd: &Value) -> Option<&str> {
    crd["spec"]["versions"].as_array()?.iter().find(|version| version["storage"] == true)?["name"].as_str()
}

fn read_crd(path: &str) -> Result<Value> {
    let mut documents = files::objects(&[path.into()])?;
    documents.retain(|document| is_crd(&document.object()));
    ensure!(documents.len() == 1, "{path}: expected one CustomResourceDefinition, found {}", documents.len());
    Ok(documents.swap_remove(0).object())
}
