//! The built-in view of k0rdent's ClusterDeployments.
//!
//! ```text
//! MultiClusterService --clusterSelector--> ClusterDeployment <--spec.cluster-- ServiceSet
//!                                                 ^
//!                                                 | label helm.toolkit.fluxcd.io/name
//!       MachinePool, MachineDeployment --spec.clusterName--> Cluster
//! ```

mod deployment;
mod fields;
mod fleet;
mod nodes;
mod selector;
mod services;
mod short_status;
pub mod stand_ins;
#[cfg(test)]
mod tests;
mod view;

use jiff::{SignedDuration, Timestamp};

pub use self::{
    deployment::Deployment,
    fields::{DisplayFields, overlay},
    fleet::{Fleet, Kind, Presence, Touched},
    nodes::Nodes,
    services::Services,
    short_status::{Verdict, Word},
    view::views,
};

/// The CRD that this view decorates.
pub const CLUSTER_DEPLOYMENTS: &str = "clusterdeployments.k0rdent.mirantis.com";

/// The longest `errorSummary`, and so the longest message worth caching.
const MESSAGE_LIMIT: usize = 160;

/// All that the rules conclude about one ClusterDeployment.
pub struct Assessment<'a> {
    /// `None` where k0rdent has no ServiceSets.
    pub services: Option<Services<'a>>,
    pub nodes: Nodes<'a>,
    pub verdict: Verdict,
}

pub fn assess<'a>(cd: &'a Deployment, fleet: &'a Fleet, timeout: SignedDuration, now: Timestamp) -> Assessment<'a> {
    let services = fleet.has(Kind::ServiceSet).then(|| services::count(cd, fleet));
    let nodes = nodes::count(cd, fleet);
    let verdict = short_status::decide(cd, services.as_ref(), &nodes, timeout, now);
    Assessment { services, nodes, verdict }
}
