//! What the commands work from: a cluster, read-only, or files that stand for one.

mod cluster;
mod files;
mod names;
mod target;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use anyhow::Result;
use futures::future::try_join_all;
use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;

use self::{cluster::Cluster, files::Files};
pub use self::{names::Named, target::Target};
use super::{connect::Connection, files::Document, flags::Rules, note};
use crate::{
    api::meta::Key,
    inspect::selectors::{FieldFilter, LabelFilter},
    reconcile::plan::StoredPolicy,
    related::{Event, Presence, Related},
    source::{
        explanation::{Lookup, Section},
        registry::{self, Registry},
    },
};

/// Objects as JSON.
pub type Objects = BTreeMap<Key, Box<str>>;

#[derive(clap::Args)]
#[group(id = "world")]
pub struct Args {
    /// Read objects from this YAML or JSON file or folder (- is standard input), and not from the cluster
    #[arg(short, long = "filename", value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Compute as at this time, such as 2026-01-10T12:00:00Z, for a dump made earlier
    #[arg(long, value_name = "TIME")]
    pub now: Option<Timestamp>,
    #[command(flatten)]
    pub scope: Scope,
}

#[derive(clap::Args, Default)]
pub struct Scope {
    /// Use the DisplayPolicy in this file, or those shipped under this name, in place of the installed one
    #[arg(long, value_name = "FILE|NAME")]
    pub policy: Vec<PathBuf>,
    /// Only this namespace [default: the kubeconfig's; with -f, all]
    #[arg(short, long)]
    pub namespace: Option<String>,
    /// Every namespace
    #[arg(short = 'A', long)]
    pub all_namespaces: bool,
    /// Only objects with these labels, such as env=prod
    #[arg(short = 'l', long)]
    pub selector: Option<LabelFilter>,
    /// Only objects with these fields, such as status.shortStatus!=Ready
    #[arg(long, value_name = "SELECTOR")]
    pub field_selector: Option<FieldFilter>,
    #[command(flatten)]
    pub connection: Connection,
}

impl Scope {
    /// Going by the fields that the object has.
    pub fn selects(&self, object: &serde_json::Value) -> bool {
        self.selector.as_ref().is_none_or(|labels| labels.matches(&object.to_string()))
            && self.field_selector.as_ref().is_none_or(|fields| fields.matches(object))
    }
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
    /// The targets among them whose policies are shipped ones, and so are shown only where they have objects.
    shipped: BTreeSet<String>,
    labels: Option<LabelFilter>,
    fields: Option<FieldFilter>,
    rules: Rules,
    built_in: Registry,
    /// The controller's timeout, once it has been read.
    installed_timeout: Option<SignedDuration>,
    refreshed: Instant,
    /// Some related kind is forbidden.
    is_partial: AtomicBool,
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
        let scope = &args.scope;
        let (given, shipped) = files::policies(&scope.policy)?;
        let mut namespace = scope.namespace.clone();
        let store = if args.files.is_empty() {
            let (client, _) = scope.connection.open().await?;
            namespace.get_or_insert_with(|| client.default_namespace().to_owned());
            Store::Cluster(Cluster { client })
        } else {
            Store::Files(Files::new(documents, namespace.as_deref().unwrap_or("default"), &given)?)
        };
        Ok(Self {
            store,
            namespace: namespace.filter(|_| !scope.all_namespaces),
            now: args.now.unwrap_or_else(Timestamp::now),
            given,
            shipped,
            labels: scope.selector.clone(),
            fields: scope.field_selector.clone(),
            rules: rules.clone(),
            installed_timeout: None,
            refreshed: Instant::now(),
            is_partial: AtomicBool::new(false),
            built_in: Registry::new(rules.options(None)),
            fed: Vec::new(),
            said: Mutex::default(),
        })
    }

    /// Has all be read again, and computed for the present.
    pub fn refresh(&mut self) {
        self.fed.clear();
        self.now = Timestamp::now();
        self.refreshed = Instant::now();
    }

    pub fn age(&self) -> Duration {
        self.refreshed.elapsed()
    }

    pub fn is_partial(&self) -> bool {
        self.is_partial.load(Ordering::Relaxed)
    }

    pub fn is_built_in(&self, target: &str) -> bool {
        self.built_in.get(target).is_some()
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

    /// As [`World::default_targets`], less those of shipped policies whose kinds are not there.
    pub async fn shown_targets(&self) -> Result<Vec<String>> {
        let mut targets = Vec::new();
        for target in self.default_targets() {
            let is_there = match &self.store {
                _ if !self.shipped.contains(&target) => true,
                Store::Files(files) => files.has(&target),
                Store::Cluster(cluster) => cluster.has(&target).await?,
            };
            if is_there {
                targets.push(target);
            }
        }
        Ok(targets)
    }

    /// The targets of a triage. A built-in view that spans the fleet is among them where all namespaces are.
    pub async fn fleet_targets(&self) -> Result<Vec<String>> {
        let mut targets = self.shown_targets().await?;
        if self.namespace.is_some() || !targets.iter().any(|target| target == registry::DEFAULT_TARGET) {
            return Ok(targets);
        }
        for built_in in self.built_in.all() {
            let is_there = match &self.store {
                Store::Files(files) => files.has(built_in.target),
                Store::Cluster(_) => true,
            };
            if is_there && !targets.iter().any(|target| target == built_in.target) {
                targets.push(built_in.target.to_owned());
            }
        }
        Ok(targets)
    }

    pub async fn crd_names(&self) -> Result<BTreeSet<String>> {
        match &self.store {
            Store::Files(files) => Ok(files.crd_names()),
            Store::Cluster(cluster) => cluster.crd_names().await,
        }
    }

    /// Reads what no watch caches.
    pub async fn follow(&self, lead: &Lookup) -> Result<Option<Section>> {
        use crate::related::Filter;
        let (labels, name) = match &lead.filter {
            _ if lead.cluster != crate::related::Cluster::Local => return Ok(None),
            Filter::Labels(labels) => (Some(labels.clone()), None),
            Filter::Name(name) | Filter::UsualName(name) => (None, Some(name.as_str())),
        };
        let mut objects = match &self.store {
            Store::Files(files) => files.objects(&lead.resource, Some(&lead.namespace)),
            Store::Cluster(cluster) => cluster.follow(self, lead, labels.clone(), name).await?,
        };
        let filter: Option<LabelFilter> = labels.and_then(|labels| labels.parse().ok());
        objects.retain(|key, _| name.is_none_or(|name| key.name == name));
        objects.retain(|_, json| filter.as_ref().is_none_or(|filter| filter.matches(json)));
        Ok((lead.describe)(&Vec::from_iter(objects.values().map(|json| &**json))))
    }

    pub async fn policy(&self, target: &str) -> Result<Option<StoredPolicy>> {
        if let Some(policy) = self.given.get(target) {
            return Ok(Some(policy.clone()));
        }
        match &self.store {
            Store::Files(files) => Ok(files.policies.get(target).cloned()),
            Store::Cluster(cluster) => cluster.policy(self, target).await,
        }
    }

    pub async fn definition(&self, target: &str) -> Result<Definition> {
        let stand_in = self.built_in.get(target).map(|built_in| (built_in.stand_in)());
        match &self.store {
            Store::Files(files) => Ok(files.definition(target, stand_in)),
            Store::Cluster(cluster) => cluster.definition(self, target, stand_in).await,
        }
    }

    /// Fills `related` for the objects of a target in `namespace`.
    pub async fn feed(&self, related: &dyn Related, namespace: Option<&str>, targets: &Objects) -> Result<()> {
        let needs = 0..related.needs().len();
        match &self.store {
            Store::Files(files) => {
                for need in needs {
                    related.apply(need, Event::Lost(Presence::Loading));
                    let presence = files.feed(self, related, need, targets)?;
                    related
                        .apply(need, if presence == Presence::Listed { Event::Listed } else { Event::Lost(presence) });
                }
            }
            Store::Cluster(cluster) => {
                try_join_all(needs.map(|need| cluster.feed(self, related, need, namespace, None))).await?;
            }
        }
        Ok(())
    }

    fn is_fed(&self, related: &Arc<dyn Related>, namespace: Option<&str>) -> bool {
        self.fed.iter().any(|(fed, within)| Arc::ptr_eq(fed, related) && within.as_deref() == namespace)
    }
}
