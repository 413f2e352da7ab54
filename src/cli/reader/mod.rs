//! What the commands work from: a cluster, read-only, or files that stand for one.

mod cells;
mod cluster;
mod files;
mod given;
mod names;
mod owned;
mod related;
mod rules;
mod survey;
mod target;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Instant,
};

use anyhow::{Result, ensure};
use jiff::Timestamp;
use parking_lot::Mutex;
use statline_core::{api::meta::Key, reconcile::plan::StoredPolicy, source::built_in::Registry};
use statline_policy::group_of;

pub use self::{
    cells::Earlier,
    cluster::apply,
    names::Request,
    owned::Owner,
    rules::{Basis, RulesFor},
    survey::Surveyed,
    target::{Query, Target},
};
use self::{files::Files, target::BuiltIn};
use super::{files::Document, flags::ViewFlags, note};
use crate::{
    built_in::{self, Options},
    cli::inspect::selectors::{FieldFilter, LabelFilter},
    cluster::{Class, Error, connect::Connection, watch::load::Servers},
};

/// Objects as JSON.
pub type Objects = BTreeMap<Key, Box<str>>;

#[derive(clap::Args)]
#[group(id = "reader")]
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
    /// Use the DisplayPolicies or the chart's values in this file, or the policies shipped under this name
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

enum Backend {
    Cluster(Servers),
    Files(Files),
}

pub struct Reader {
    backend: Backend,
    /// The namespace that the targets' objects are limited to.
    pub namespace: Option<String>,
    pub now: Timestamp,
    /// The policies that stand in for the installed ones.
    given: BTreeMap<String, StoredPolicy>,
    /// The targets among them whose policies are shipped ones, and so are shown only where they have objects.
    shipped: BTreeSet<String>,
    labels: Option<LabelFilter>,
    fields: Option<FieldFilter>,
    view_flags: ViewFlags,
    /// The built-in views, for their names alone.
    known: Registry,
    /// Made when the first of them is planned, since that brings the controller's settings.
    built_in: Mutex<Option<BuiltIn>>,
    said: Mutex<BTreeSet<String>>,
    is_quiet: AtomicBool,
    /// The user may not read DisplayPolicies.
    policies_are_hidden: AtomicBool,
}

/// A target's CRD.
pub struct Definition {
    pub text: String,
    /// It is our guess, so the owner's columns and fields are not known.
    pub assumed: bool,
    /// The user may not read the real one.
    pub is_hidden: bool,
}

pub fn is_forbidden(error: &anyhow::Error) -> bool {
    error.downcast_ref::<Error>().is_some_and(|error| error.class == Class::Forbidden)
}

impl Reader {
    pub async fn open(args: &Args, view_flags: &ViewFlags) -> Result<Self> {
        Self::with(super::files::objects(&args.files)?, args, view_flags).await
    }

    /// For a caller that has read the files, since standard input can be read only once.
    pub async fn with(documents: Vec<Document>, args: &Args, view_flags: &ViewFlags) -> Result<Self> {
        let scope = &args.scope;
        let (given, shipped) = given::policies(&scope.policy)?;
        let mut namespace = scope.namespace.clone();
        let backend = if args.files.is_empty() {
            let servers = cluster::connect(&scope.connection, view_flags.regions()?).await?;
            namespace.get_or_insert_with(|| servers.local.client.default_namespace().to_owned());
            Backend::Cluster(servers)
        } else {
            ensure!(
                view_flags.regions()?.is_empty(),
                "--region is for a cluster; with -f, put the region's objects in the files"
            );
            Backend::Files(Files::new(documents, namespace.as_deref().unwrap_or("default"), &given)?)
        };
        Ok(Self {
            backend,
            namespace: if scope.all_namespaces { None } else { namespace },
            now: args.now.unwrap_or_else(Timestamp::now),
            given,
            shipped,
            labels: scope.selector.clone(),
            fields: scope.field_selector.clone(),
            view_flags: view_flags.clone(),
            known: crate::built_in::views(Options::default()),
            built_in: Mutex::default(),
            said: Mutex::default(),
            is_quiet: AtomicBool::default(),
            policies_are_hidden: AtomicBool::default(),
        })
    }

    /// `None` for files.
    pub fn servers(&self) -> Option<&Servers> {
        match &self.backend {
            Backend::Cluster(servers) => Some(servers),
            Backend::Files(_) => None,
        }
    }

    /// Kinds may have come or gone.
    pub fn rediscover(&mut self) {
        if let Backend::Cluster(servers) = &mut self.backend {
            servers.since = Instant::now();
        }
    }

    /// The next target shares no related objects with those before it.
    pub fn forget_related(&self) {
        *self.built_in.lock() = None;
    }

    pub fn is_built_in(&self, target: &str) -> bool {
        self.known.get(target).is_some()
    }

    /// One line on standard error, unless it has been said.
    pub fn say(&self, message: String) {
        if !self.is_quiet.load(Relaxed) && self.said.lock().insert(message.clone()) {
            note(message);
        }
    }

    /// For a command that reports by itself what is missing.
    pub fn keep_quiet(&self) {
        self.is_quiet.store(true, Relaxed);
    }

    /// A misspelt kind would take its evidence away in silence. Call this once all has been read.
    pub fn name_unread_kinds(&self) {
        let Backend::Files(files) = &self.backend else { return };
        let unread = files.unread();
        if !unread.is_empty() {
            self.say(format!("warning: nothing read these kinds in the files: {}.", unread.join(", ")));
        }
    }

    /// Whether ClusterDeployments are there to be the default kind.
    pub async fn has_default_target(&self) -> Result<bool> {
        self.has_kind(built_in::DEFAULT_TARGET).await
    }

    async fn has_kind(&self, target: &str) -> Result<bool> {
        Ok(match &self.backend {
            Backend::Files(files) => files.has(target),
            Backend::Cluster(servers) => cluster::find(servers, target).await?.is_some(),
        })
    }

    /// The targets to show when none is named: those of the policies given, and ClusterDeployments. Those of shipped
    /// policies are left out where their kinds are not there.
    pub async fn shown_targets(&self) -> Result<Vec<String>> {
        let mut targets = Vec::new();
        match &self.backend {
            Backend::Files(files) => targets = files.targets(&self.given),
            Backend::Cluster(_) if self.given.is_empty() => {
                targets.extend(self.has_default_target().await?.then(|| built_in::DEFAULT_TARGET.to_owned()));
            }
            Backend::Cluster(_) => {
                for (name, policy) in &self.given {
                    if policy.is_for_group() {
                        let kinds = self.custom_kinds().await?.into_iter();
                        targets.extend(
                            kinds.filter(|kind| group_of(kind) == Some(name) && !self.given.contains_key(kind)),
                        );
                    } else {
                        targets.push(name.clone());
                    }
                }
            }
        }
        let mut shown = Vec::new();
        for target in targets {
            if !self.shipped.contains(&target) || self.has_kind(&target).await? {
                shown.push(target);
            }
        }
        Ok(shown)
    }

    /// The targets of a triage. A built-in view that spans the fleet is among them where all namespaces are.
    pub async fn fleet_targets(&self) -> Result<Vec<String>> {
        let mut targets = self.shown_targets().await?;
        if self.namespace.is_some() || !targets.iter().any(|target| target == built_in::DEFAULT_TARGET) {
            return Ok(targets);
        }
        for built_in in self.known.all() {
            let is_there = match &self.backend {
                Backend::Files(files) => files.has(built_in.target),
                Backend::Cluster(_) => true,
            };
            if is_there && !targets.iter().any(|target| target == built_in.target) {
                targets.push(built_in.target.to_owned());
            }
        }
        Ok(targets)
    }

    pub async fn definition(&self, target: &str) -> Result<Definition> {
        let stand_in = self.known.get(target).map(|built_in| (built_in.stand_in)());
        match &self.backend {
            Backend::Files(files) => Ok(files.definition(target, stand_in)),
            Backend::Cluster(servers) => cluster::definition(servers, target, stand_in).await,
        }
    }
}
