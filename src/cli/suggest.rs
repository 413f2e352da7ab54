//! `statline suggest`.

use std::{collections::BTreeSet, path::PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::{
    connect::Connection,
    flags::ViewFlags,
    note, print,
    reader::{self, Reader},
    yaml,
};
use crate::inspect::{catalog, draft};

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
            drafts.push(json!({"name": name, "spec": draft::spec(&crd)}));
        }
    }

    let undrafted = &reader.crd_names().await? - &drafted;
    let mut policies: Vec<Value> = catalog::entries_for(&undrafted).into_iter().map(Value::from).collect();
    policies.extend(drafts);
    if policies.is_empty() {
        note("No shipped policy is for any of these CRDs. Name a kind to get a first policy for it.");
    }
    print(yaml(&json!({"policies": policies}))?)
}
