//! The built-in views of k0rdent's ClusterDeployments and MultiClusterServices.
//!
//! ```text
//! MultiClusterService --clusterSelector--> ClusterDeployment <--spec.cluster-- ServiceSet
//!                                          |    ^     ^                            ^
//!                            status.region |    |     | same name                  | same name
//!                                          v    |    HelmRelease                   |
//!                                       Region  |                                  |
//! - - here, or in the region - - - - - - - - - -|- - - - - - - - - - - - - - - - - | - - - - - - - - - - - - -
//!             label helm.toolkit.fluxcd.io/name |                               Profile
//!                                  Cluster, SveltosCluster                         ^ profile name
//!                                     ^ spec.clusterName                           |
//!                        MachinePool, MachineDeployment                ClusterSummary, ClusterConfiguration
//! ```
//!
//! [`objects`] trims each kind and [`fleet`] joins them. [`services`] and [`nodes`] count, [`facts`] and [`stage`]
//! weigh the evidence, and [`rules`] gives a cluster its word. [`rollout`] does that for a MultiClusterService.

mod api;
mod cells;
mod children;
mod explain;
mod facts;
mod fault_age;
mod fields;
mod fleet;
mod gist;
mod kinds;
mod last_wanted;
mod lookups;
mod nodes;
mod objects;
mod options;
mod presences;
mod reasons;
mod region;
mod rollout;
mod rules;
mod selection;
mod services;
mod stage;
pub mod stand_ins;
mod store;
#[cfg(test)]
mod tests;
mod times;
mod view;

use std::sync::Arc;

use statline_core::source::built_in::{BuiltIn, WordGauge};

pub use self::{
    fields::installed_timeout,
    kinds::{CLUSTER_DEPLOYMENTS, MULTI_CLUSTER_SERVICES},
};
use self::{rollout::RolloutView, store::Store, view::DeploymentView};

pub use self::options::{Options, region_values};

/// The kind whose objects stand for the clusters that `--region` names.
pub const REGIONS: &str = "regions.k0rdent.mirantis.com";

/// The kinds that are read and have no namespace, for files that lack their CRDs.
pub const CLUSTER_SCOPED: [&str; 2] = [REGIONS, "clusterprofiles.config.projectsveltos.io"];

/// The kinds that only `why` reads, for one cluster at a time.
pub const LOOKED_UP: [&str; 2] = ["machines.cluster.x-k8s.io", "credentials.k0rdent.mirantis.com"];

/// The two views share their related objects.
pub fn views(options: &Options) -> Vec<BuiltIn> {
    let related = Arc::new(Store::related(options));
    let mut views = vec![BuiltIn {
        target: CLUSTER_DEPLOYMENTS,
        source: Arc::new(DeploymentView::new(related.clone())),
        stand_in: stand_ins::cluster_deployments,
        word_gauge: Some(WordGauge {
            metric: "clusters",
            help: "ClusterDeployments by their STATUS",
            words: rules::WORDS.map(|word| word.to_string()).into(),
        }),
    }];
    if options.multi_cluster_services {
        views.push(BuiltIn {
            target: MULTI_CLUSTER_SERVICES,
            source: Arc::new(RolloutView::new(related)),
            stand_in: stand_ins::multi_cluster_services,
            word_gauge: None,
        });
    }
    views
}
