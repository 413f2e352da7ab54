//! The kinds that the views read.

use statline_core::related::{Cluster, IfAbsent, Need};

pub const CLUSTER_DEPLOYMENTS: &str = "clusterdeployments.k0rdent.mirantis.com";
pub const MULTI_CLUSTER_SERVICES: &str = "multiclusterservices.k0rdent.mirantis.com";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    ServiceSet,
    MultiClusterService,
    HelmRelease,
    Region,
    ClusterProfile,
    Cluster,
    MachinePool,
    MachineDeployment,
    SveltosCluster,
    Profile,
    ClusterSummary,
    ClusterConfiguration,
    /// Only the view of MultiClusterServices needs these, so they come last.
    ClusterDeployment,
}

impl Kind {
    pub const ALL: [Self; 13] = [
        Self::ServiceSet,
        Self::MultiClusterService,
        Self::HelmRelease,
        Self::Region,
        Self::ClusterProfile,
        Self::Cluster,
        Self::MachinePool,
        Self::MachineDeployment,
        Self::SveltosCluster,
        Self::Profile,
        Self::ClusterSummary,
        Self::ClusterConfiguration,
        Self::ClusterDeployment,
    ];
    /// Those that the view of ClusterDeployments reads.
    pub const OF_A_CLUSTER: &[Self] = Self::ALL.split_at(Self::ClusterDeployment as usize).0;
    /// Those that a regional ClusterDeployment has in its region.
    pub const HOSTED: &[Self] = Self::OF_A_CLUSTER.split_at(Self::Cluster as usize).1;

    /// Those that SERVICES is counted from, and those that NODES is.
    pub const OF_SERVICES: &[Self] =
        &[Self::ServiceSet, Self::MultiClusterService, Self::Profile, Self::ClusterSummary, Self::ClusterConfiguration];
    pub const OF_NODES: &[Self] = &[Self::Cluster, Self::MachinePool, Self::MachineDeployment];

    pub fn group(self) -> &'static str {
        match self {
            Self::ServiceSet | Self::MultiClusterService | Self::Region | Self::ClusterDeployment => {
                "k0rdent.mirantis.com"
            }
            Self::Cluster | Self::MachinePool | Self::MachineDeployment => "cluster.x-k8s.io",
            Self::SveltosCluster => "lib.projectsveltos.io",
            Self::Profile | Self::ClusterProfile | Self::ClusterSummary | Self::ClusterConfiguration => {
                "config.projectsveltos.io"
            }
            Self::HelmRelease => "helm.toolkit.fluxcd.io",
        }
    }

    /// The versions that we can read, the preferred one first.
    pub fn versions(self) -> &'static [&'static str] {
        match self {
            Self::Cluster | Self::MachinePool | Self::MachineDeployment => &["v1beta2", "v1beta1"],
            Self::HelmRelease => &["v2", "v2beta2"],
            _ => &["v1beta1"],
        }
    }

    pub fn crd(self) -> String {
        match self {
            Self::ClusterSummary => format!("clustersummaries.{}", self.group()),
            _ => format!("{}s.{}", format!("{self:?}").to_lowercase(), self.group()),
        }
    }

    pub fn need(self, cluster: Cluster) -> Need {
        let consequence = match self {
            Self::ServiceSet => "SERVICES is <unknown>; they came with k0rdent v1.3",
            Self::MultiClusterService => "their services count only as far as ServiceSets show them",
            Self::HelmRelease => "STATUS can be Ready for a moment before Helm has acted",
            Self::Region => "a region's outage may show late",
            Self::Cluster => "NODES is <unknown>, and STATUS goes by k0rdent's summary",
            Self::MachinePool => "NODES may leave pools out",
            Self::MachineDeployment => "NODES may leave some workers out",
            Self::SveltosCluster => "an adopted cluster is taken to be reachable",
            Self::Profile | Self::ClusterProfile => "a template is matched to its chart by name and version",
            Self::ClusterSummary => "services go by k0rdent's reports, which can be Ready before Sveltos acts",
            Self::ClusterConfiguration => "nothing confirms which version of a chart is deployed",
            Self::ClusterDeployment => "a MultiClusterService has no clusters",
        };
        let if_absent = IfAbsent::GoOnIfMissing(consequence);
        Need { resource: self.crd(), versions: self.versions(), cluster, if_absent, ..Need::default() }
    }
}
