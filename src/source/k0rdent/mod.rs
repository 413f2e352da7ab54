//! The built-in views of k0rdent's ClusterDeployments and MultiClusterServices.
//!
//! ```text
//! MultiClusterService --clusterSelector--> ClusterDeployment <--spec.cluster-- ServiceSet
//!                                             ^         ^
//!                                   same name |         | label helm.toolkit.fluxcd.io/name
//!                                    HelmRelease        Cluster, SveltosCluster
//!                                                          ^
//!                        MachinePool, MachineDeployment ---+ spec.clusterName
//! ```
//!
//! [`objects`] trims each kind and [`fleet`] joins them. [`services`] and [`nodes`] count, [`facts`] weighs the
//! evidence, and [`rules`] gives a cluster its word. [`rollout`] does that for a MultiClusterService.

mod children;
mod clock;
mod explain;
mod facts;
mod fields;
mod fleet;
mod kinds;
mod nodes;
mod objects;
mod reasons;
mod rollout;
mod rules;
mod selection;
mod services;
pub mod stand_ins;
mod store;
#[cfg(test)]
mod tests;
mod verdict;
mod view;

use std::sync::Arc;

pub use self::fields::installed_timeout;
use self::{reasons::Word, rollout::RolloutView, store::Store, view::DeploymentView};
use super::registry::{BuiltIn, Census, Options};

pub const CLUSTER_DEPLOYMENTS: &str = "clusterdeployments.k0rdent.mirantis.com";
pub const MULTI_CLUSTER_SERVICES: &str = "multiclusterservices.k0rdent.mirantis.com";

/// The two views share their related objects.
pub fn views(options: &Options) -> Vec<BuiltIn> {
    let related = Arc::new(Store::related(options));
    let mut views = vec![BuiltIn {
        target: CLUSTER_DEPLOYMENTS,
        source: Arc::new(DeploymentView::new(related.clone())),
        stand_in: stand_ins::cluster_deployments,
        census: Some(Census {
            metric: "clusters",
            help: "ClusterDeployments by their STATUS",
            words: Word::OF_A_CLUSTER.map(|word| word.to_string()).into(),
        }),
    }];
    if options.multi_cluster_services {
        views.push(BuiltIn {
            target: MULTI_CLUSTER_SERVICES,
            source: Arc::new(RolloutView::new(related)),
            stand_in: stand_ins::multi_cluster_services,
            census: None,
        });
    }
    views
}
