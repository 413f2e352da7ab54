//! What the commands work from: a cluster, read-only, or files that stand for one.

mod cluster;
mod files;
mod target;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
    sync::Arc,
};

use anyhow::{Result, bail};
use jiff::Timestamp;
use parking_lot::Mutex;

pub use self::target::Target;
use self::{cluster::Cluster, files::Files};
use super::{connect::Connection, files::Document, flags::Rules, note};
use crate::{
    api::meta::Key,
    reconcile::plan::StoredPolicy,
    related::{Presence, Related},
    source::registry::{self, Registry},
};

/// Objects as JSON.
pub type Objects = BTreeMap<Key, Box<str>>;

#[derive(clap::Args)]
#[group(id = "world")]
pub struct Args {
    /// Read objects from this YAML or JSON file or folder (- is standard input), and not from the cluster
    #[arg(short, long = "filename", value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Use the DisplayPolicy in this file in place of the installed one
    #[arg(long, value_name = "FILE")]
    pub policy: Vec<PathBuf>,
    /// Only this namespace [default: the kubeconfig's; with -f, all]
    #[arg(short, long)]
    pub namespace: Option<String>,
    /// Every namespace
    #[arg(short = 'A', long)]
    pub all_namespaces: bool,
    /// Compute as at this time, such as 2026-01-10T12:00:00Z, for a dump made earlier
    #[arg(long, value_name = "TIME")]
    pub now: Option<Timestamp>,
    #[command(flatten)]
    pub connection: Connection,
}

enum Store {
    Cluster(Cluster),
    Files(Files),
}

pub struct World {
    store: Store,
    /// The namespace that the targets' objects are limited to.
    pub namespace: Option<String>,
    pub now: Timestamp,
    /// The policies that stand in for the installed ones.
    given: BTreeMap<String, StoredPolicy>,
    built_in: Registry,
    /// The related objects that have been read, and for which namespace.
    fed: Vec<(Arc<dyn Related>, Option<String>)>,
    said: Mutex<BTreeSet<String>>,
}

/// A target's CRD.
pub struct Definition {
    pub text: String,
    /// It is our guess, so the owner's columns and fields are not known.
    pub assumed: bool,
}

impl World {
    pub async fn open(args: &Args, rules: &Rules) -> Result<Self> {
        Self::with(super::files::objects(&args.files)?, args, rules).await
    }

    /// For a caller that has read the files, since standard input can be read only once.
    pub async fn with(documents: Vec<Document>, args: &Args, rules: &Rules) -> Result<Self> {
        let given = files::policies(&args.policy)?;
        let mut namespace = args.namespace.clone();
        let store = if args.files.is_empty() {
            let (client, _) = args.connection.open().await?;
            namespace.get_or_insert_with(|| client.default_namespace().to_owned());
            Store::Cluster(Cluster { client })
        } else {
            Store::Files(Files::new(documents, namespace.as_deref().unwrap_or("default"), &given)?)
        };
        Ok(Self {
            store,
            namespace: namespace.filter(|_| !args.all_namespaces),
            now: args.now.unwrap_or_else(Timestamp::now),
            given,
            built_in: Registry::new(rules.options(None)),
            fed: Vec::new(),
            said: Mutex::default(),
        })
    }

    /// One line on standard error, unless it has been said.
    pub fn say(&self, message: String) {
        if self.said.lock().insert(message.clone()) {
            note(message);
        }
    }

    /// The targets to show when none is named.
    pub fn default_targets(&self) -> Vec<String> {
        match &self.store {
            Store::Files(files) => files.targets(&self.given),
            Store::Cluster(_) if self.given.is_empty() => vec![registry::DEFAULT_TARGET.to_owned()],
            Store::Cluster(_) => self.given.keys().cloned().collect(),
        }
    }

    /// The name of the CRD that `given` means.
    pub async fn resolve(&self, given: &str) -> Result<String> {
        if let Store::Files(_) = &self.store
            && self.built_in.get(given).is_none()
        {
            let targets = self.default_targets();
            if !targets.iter().any(|target| target == given) {
                bail!("the files have no policy for a CRD named {given}; they can show [{}]", targets.join(", "));
            }
        }
        Ok(given.to_owned())
    }

    pub async fn policy(&self, target: &str) -> Result<Option<StoredPolicy>> {
        if let Some(policy) = self.given.get(target) {
            return Ok(Some(policy.clone()));
        }
        match &self.store {
            Store::Files(files) => Ok(files.policies.get(target).cloned()),
            Store::Cluster(cluster) => cluster.policy(target).await,
        }
    }

    pub async fn definition(&self, target: &str) -> Result<Definition> {
        let stand_in = self.built_in.get(target).map(|built_in| (built_in.stand_in)());
        match &self.store {
            Store::Files(files) => Ok(files.definition(target, stand_in)),
            Store::Cluster(cluster) => cluster.definition(target).await,
        }
    }

    /// Fills `related` for the objects of a target in `namespace`, unless it has been.
    pub async fn feed(&self, related: &Arc<dyn Related>, namespace: Option<&str>, targets: &Objects) -> Result<()> {
        if self.fed.iter().any(|(fed, within)| Arc::ptr_eq(fed, related) && within.as_deref() == namespace) {
            return Ok(());
        }
        let needs = (0..related.needs().len()).map(async |need| {
            related.set_presence(need, Presence::Loading);
            let presence = match &self.store {
                Store::Files(files) => files.feed(self, &**related, need, targets)?,
                Store::Cluster(cluster) => cluster.feed(self, &**related, need, namespace).await?,
            };
            related.set_presence(need, presence);
            anyhow::Ok(())
        });
        futures::future::try_join_all(needs).await.map(drop)
    }
}
