//! The kinds that the views read.

use crate::related::{IfAbsent, Need};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    ServiceSet,
    MultiClusterService,
    Cluster,
    MachinePool,
    MachineDeployment,
    SveltosCluster,
    HelmRelease,
    /// Only the view of MultiClusterServices needs these, so they come last.
    ClusterDeployment,
}

impl Kind {
    pub const ALL: [Self; 8] = [
        Self::ServiceSet,
        Self::MultiClusterService,
        Self::Cluster,
        Self::MachinePool,
        Self::MachineDeployment,
        Self::SveltosCluster,
        Self::HelmRelease,
        Self::ClusterDeployment,
    ];

    pub fn group(self) -> &'static str {
        match self {
            Self::ServiceSet | Self::MultiClusterService | Self::ClusterDeployment => "k0rdent.mirantis.com",
            Self::Cluster | Self::MachinePool | Self::MachineDeployment => "cluster.x-k8s.io",
            Self::SveltosCluster => "lib.projectsveltos.io",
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
        format!("{}s.{}", format!("{self:?}").to_lowercase(), self.group())
    }

    pub fn need(self) -> Need {
        let consequence = match self {
            Self::ServiceSet => "SERVICES is <unknown>; they came with k0rdent v1.3",
            Self::MultiClusterService => "their services count only as far as ServiceSets show them",
            Self::Cluster => "NODES is <unknown>, and STATUS goes by k0rdent's summary",
            Self::MachinePool => "NODES may leave pools out",
            Self::MachineDeployment => "NODES may leave some workers out",
            Self::SveltosCluster => "an adopted cluster is taken to be reachable",
            Self::HelmRelease => "STATUS can be Ready for a moment before Helm has acted",
            Self::ClusterDeployment => "a MultiClusterService has no clusters",
        };
        let if_absent = match self {
            // The roles of release 0.1 lack these.
            Self::SveltosCluster | Self::HelmRelease => IfAbsent::GoOn(consequence),
            _ => IfAbsent::GoOnIfMissing(consequence),
        };
        Need { resource: self.crd(), versions: self.versions(), if_absent, ..Need::default() }
    }
}
