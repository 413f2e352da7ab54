//! `statline import-descriptions`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{files, note, print, yaml};
use crate::{
    api::policy::{DisplayPolicy, DisplayPolicySpec},
    overlay::import::import,
    overlay::{Crd, SIZE_LIMIT},
};

/// What the server adds to a CRD from a file, and our record in it.
const HEADROOM: usize = 20_000;

#[derive(clap::Args)]
pub struct Args {
    /// The CRD's name. Given its file instead, only what the CRD lacks and has room for is imported
    #[arg(value_name = "CRD")]
    target: String,
    /// A JSON Schema or OpenAPI file, in JSON or YAML
    #[arg(long, value_name = "FILE")]
    schema: PathBuf,
    /// The definition of the whole object: its name, the part of that after a dot, or # for the file's top level
    #[arg(long, value_name = "DEFINITION")]
    root: String,
    /// The most that the descriptions may add to the CRD
    #[arg(long, value_name = "BYTES", default_value_t = 240_000)]
    budget: usize,
}

pub fn run(args: &Args) -> Result<()> {
    let path = Path::new(&args.target);
    let text = (path.is_file() || files::is_named_as_manifest(path)).then(|| crd_text(&args.target)).transpose()?;
    let crd = text.as_deref().map(|text| Crd::parse(text)?.strip()).transpose().context(args.target.clone())?;
    let name = crd.as_ref().map_or(args.target.clone(), |crd| crd.metadata.name.clone());
    let is_name =
        name.contains('.') && name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || ".-".contains(c));
    ensure!(is_name, "{name} is neither a file nor the name of a CRD, such as workflows.argoproj.io");
    let room = crd.as_ref().map_or(usize::MAX, |crd| SIZE_LIMIT.saturating_sub(crd.size() + HEADROOM));

    let documents = files::values(&args.schema)?;
    let [schema] = documents.as_slice() else {
        anyhow::bail!("{}: expected one document, found {}", args.schema.display(), documents.len());
    };
    let imported = import(schema, &args.root, crd, args.budget.min(room)).context(args.schema.display().to_string())?;

    note(format_args!("Imported {} descriptions.", imported.descriptions.len()));
    for (reason, paths) in imported.left_out {
        let examples = paths.iter().take(3).cloned().collect::<Vec<_>>().join(", ");
        note(format_args!("Left out, {reason}: {} field(s) and all below, such as {examples}", paths.len()));
    }
    let spec = DisplayPolicySpec { descriptions: imported.descriptions, ..DisplayPolicySpec::default() };
    print(yaml(&DisplayPolicy::new(&name, spec))?)
}

fn crd_text(path: &str) -> Result<String> {
    let mut documents = files::objects(&[path.into()])?;
    documents.retain(|document| document.object["kind"] == "CustomResourceDefinition");
    ensure!(documents.len() == 1, "{path}: expected one CustomResourceDefinition, found {}", documents.len());
    Ok(documents.swap_remove(0).object.to_string())
}
