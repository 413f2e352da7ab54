//! What the flags and the chart set.

use jiff::SignedDuration;
use serde_json::{Value, json};

#[derive(Clone, Debug)]
pub struct Options {
    pub enabled: bool,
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
            enabled: true,
            multi_cluster_services: true,
            provisioning_timeout: SignedDuration::from_mins(30),
            full_messages: false,
            regions: Vec::new(),
        }
    }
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
