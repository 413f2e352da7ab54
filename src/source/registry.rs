//! The built-in sources. The runtime and the commands know them only from here.

use std::sync::Arc;

use jiff::SignedDuration;
use serde_json::{Value, json};

pub use super::k0rdent::installed_timeout;
use super::{Source, k0rdent};
use crate::overlay;

/// The target that the commands show when none is named.
pub const DEFAULT_TARGET: &str = k0rdent::CLUSTER_DEPLOYMENTS;

/// The kind whose objects stand for the clusters that `--region` names.
pub const REGIONS: &str = "regions.k0rdent.mirantis.com";

/// The kinds that only `why` reads, for one cluster at a time.
pub const LOOKED_UP: [&str; 2] = ["machines.cluster.x-k8s.io", "credentials.k0rdent.mirantis.com"];

#[derive(Clone, Debug)]
pub struct Options {
    pub k0rdent: bool,
    pub multi_cluster_services: bool,
    pub provisioning_timeout: SignedDuration,
    /// Keep messages whole, and not only as much as a cell shows.
    pub full_messages: bool,
    /// The regions that there is a kubeconfig for.
    pub regions: Vec<String>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            k0rdent: true,
            multi_cluster_services: true,
            provisioning_timeout: SignedDuration::from_mins(30),
            full_messages: false,
            regions: Vec::new(),
        }
    }
}

pub struct BuiltIn {
    pub target: &'static str,
    pub source: Arc<dyn Source>,
    /// The CRD as its owner ships it, in short, for a command that cannot read the real one.
    pub stand_in: fn() -> Value,
    pub word_gauge: Option<WordGauge>,
}

/// A gauge of a target's objects by their word.
pub struct WordGauge {
    pub metric: &'static str,
    pub help: &'static str,
    pub words: Vec<String>,
}

#[derive(Default)]
pub struct Registry(Vec<BuiltIn>);

impl Registry {
    pub fn new(options: Options) -> Self {
        let mut built_in = Vec::new();
        if options.k0rdent {
            built_in.extend(k0rdent::views(&options));
        }
        Self(built_in)
    }

    pub fn all(&self) -> &[BuiltIn] {
        &self.0
    }

    pub fn get(&self, target: &str) -> Option<&BuiltIn> {
        self.0.iter().find(|built_in| built_in.target == target)
    }

    pub fn source(&self, target: &str) -> Option<Arc<dyn Source>> {
        self.get(target).map(|built_in| built_in.source.clone())
    }
}

/// Small CRDs for the kinds that the built-in sources read, with the overlays on.
pub fn stand_ins() -> Result<Vec<Value>, overlay::Error> {
    k0rdent::stand_ins::all()
}

/// The chart's values that name these regions, each with a Secret that the user has yet to make.
pub fn region_values(names: &[String]) -> Value {
    let mut regions = Vec::new();
    for name in names {
        let secret = json!({"name": format!("statline-{name}"), "key": "kubeconfig"});
        regions.push(json!({"name": name, "kubeconfigSecret": secret}));
    }
    json!({"k0rdent": {"regions": regions}})
}
