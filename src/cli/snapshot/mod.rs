//! What `preview` and `why` work from: the objects that the controller would have in its caches.

mod from_cluster;
mod from_files;

use std::{collections::BTreeMap, path::PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::{Rules, connect::Connection};
use crate::{
    api::{meta::Key, policy::DisplayPolicy},
    source::k0rdent::{Fleet, Kind},
};

#[derive(clap::Args)]
pub struct Source {
    /// Read objects from this YAML or JSON file or folder (- is standard input), and not from the cluster
    #[arg(short, long = "filename", value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Only this namespace [default: the kubeconfig's; with -f, all]
    #[arg(short, long)]
    namespace: Option<String>,
    /// Every namespace
    #[arg(short = 'A', long)]
    pub all_namespaces: bool,
    #[command(flatten)]
    pub rules: Rules,
    #[command(flatten)]
    connection: Connection,
}

#[derive(Default)]
pub struct Snapshot {
    pub fleet: Fleet,
    pub targets: BTreeMap<String, Target>,
    /// The namespace that the targets' objects are limited to.
    pub namespace: Option<String>,
}

pub struct Target {
    pub crd: String,
    /// The CRD is our guess, so the owner's columns and fields are not known.
    pub assumed: bool,
    pub policy: Option<DisplayPolicy>,
    pub objects: BTreeMap<Key, Value>,
}

impl Source {
    /// `only` limits the snapshot to one target. `policy_files` replace the policies found with the objects.
    pub async fn snapshot(&self, only: Option<&str>, policy_files: &[PathBuf]) -> Result<Snapshot> {
        let policies = from_files::policies(policy_files)?;
        let snapshot = match self.files.is_empty() {
            true => from_cluster::read(self, only, policies).await?,
            false => from_files::read(self, only, policies)?,
        };
        if snapshot.targets.contains_key(crate::source::k0rdent::TARGET) && !snapshot.fleet.has(Kind::ServiceSet) {
            super::note("SERVICES is <unknown>: there are no ServiceSets, which came with k0rdent v1.3.");
        }
        Ok(snapshot)
    }
}
