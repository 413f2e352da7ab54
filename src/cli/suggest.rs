//! `statline suggest`.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use anyhow::{Context, Result, ensure};
use kube::CustomResourceExt;
use serde::Serialize;
use serde_json::Value;
use statline_core::{
    api::{
        names,
        policy::{DisplayPolicy, DisplayPolicySpec},
    },
    overlay::Crd,
};
use statline_policy::catalog;

use super::{
    flags::ViewFlags,
    note, print,
    reader::{self, Reader},
    render::yaml,
};
use crate::{
    built_in::{self, REGIONS},
    cli::inspect::draft,
    cluster::connect::Connection,
};

#[derive(clap::Args)]
pub struct Args {
    /// Kinds to draft a first policy for, from their schemas
    #[arg(value_name = "KIND")]
    kinds: Vec<String>,
    /// Read the CRDs from this YAML or JSON file or folder (- is standard input), and not from the cluster
    #[arg(short, long = "filename", value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    connection: Connection,
}

/// An entry of the chart's `policies`. A spec is printed in the order in which it runs.
#[derive(Serialize)]
#[serde(untagged)]
enum Entry {
    Shipped(String),
    Group { group: String },
    Kind { name: String, spec: Box<DisplayPolicySpec> },
}

pub async fn run(Args { kinds, files, connection }: Args) -> Result<()> {
    let args = reader::Args { files, now: None, scope: reader::Scope { connection, ..reader::Scope::default() } };
    let reader = Reader::open(&args, &ViewFlags::default()).await?;

    let mut drafts = Vec::new();
    let mut drafted = BTreeSet::new();
    for kind in &kinds {
        let name = reader.resolve(kind).await?;
        if reader.is_built_in(&name) {
            note(format_args!("{name} have a built-in view, and need no policy."));
        } else if drafted.insert(name.clone()) {
            let definition = reader.definition(&name).await?;
            ensure!(!definition.assumed, "the CRD {name} is not at hand");
            let crd: Value = serde_json::from_str(&definition.text).context(name.clone())?;
            drafts.push(Entry::Kind { name, spec: serde_json::from_value(draft::spec(&crd))? });
        }
    }

    let installed = reader.crd_names().await?;
    let undrafted = &installed - &drafted;
    let mut policies = Vec::from_iter(catalog::entries_for(&undrafted).into_iter().map(Entry::Shipped));
    if kinds.is_empty() {
        policies.extend(groups(&reader, &installed).await?.into_iter().map(|group| Entry::Group { group }));
    }
    policies.extend(drafts);
    if policies.is_empty() {
        note("No shipped policy is for any of these CRDs. Name a kind to get a first policy for it.");
    }
    print(yaml(&BTreeMap::from([("policies", policies)]))?)?;

    if installed.contains(REGIONS) {
        match region_names(&reader).await {
            Ok(names) if names.is_empty() => {}
            Ok(names) => print_regions(&names)?,
            Err(error) => note(format_args!("warning: the Regions cannot be listed: {error}")),
        }
    }
    Ok(())
}

/// The groups that nothing better is known for, and in which some kind can have cells.
async fn groups(reader: &Reader, crds: &BTreeSet<String>) -> Result<BTreeSet<String>> {
    let group = |name: &str| name.split_once('.').map(|(_, group)| group.to_owned());
    let mut known = BTreeSet::from_iter(catalog::all().iter().filter_map(|shipped| group(&shipped.target)));
    known.extend(group(DisplayPolicy::crd_name()));
    // What a built-in view reads is best left as its owners write it.
    for view in built_in::views(built_in::Options::default()).all() {
        known.extend(
            view.source.related().iter().flat_map(|related| related.needs()).filter_map(|need| group(&need.resource)),
        );
    }
    let mut groups = BTreeSet::new();
    for name in crds.iter().filter(|name| names::is_custom(name)) {
        let Some(group) = group(name).filter(|group| !known.contains(group) && !groups.contains(group)) else {
            continue;
        };
        if Crd::parse(&reader.definition(name).await?.text).is_ok_and(|crd| crd.has_status_subresource()) {
            groups.insert(group);
        }
    }
    Ok(groups)
}

async fn region_names(reader: &Reader) -> Result<Vec<String>> {
    let definition = reader.definition(REGIONS).await?;
    let shape = Crd::parse(&definition.text)?.shape().context("the CRD does not serve its storage version")?;
    Ok(reader.objects(REGIONS, &shape).await?.into_keys().map(|key| key.name.into()).collect())
}

/// As comments, because the values are of no use until their Secrets exist.
fn print_regions(names: &[String]) -> Result<()> {
    print("\n# To read these Regions, put a read-only kubeconfig for each in a Secret, and then use these values.\n")?;
    for line in yaml(&built_in::region_values(names))?.lines() {
        print(format_args!("# {line}\n"))?;
    }
    Ok(())
}
