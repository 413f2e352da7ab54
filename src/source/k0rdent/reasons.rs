//! The words, and the reasons for them. Alerts route on these names, so none is ever renamed.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub enum Word {
    Deleting,
    Paused,
    Pending,
    Failed,
    DryRun,
    Provisioning,
    Updating,
    Degraded,
    Deploying,
    Unknown,
    Ready,
    NoClusters,
    Waiting,
}

impl Word {
    pub const OF_A_CLUSTER: [Self; 11] = [
        Self::Deleting,
        Self::Paused,
        Self::Pending,
        Self::Failed,
        Self::DryRun,
        Self::Provisioning,
        Self::Updating,
        Self::Degraded,
        Self::Deploying,
        Self::Unknown,
        Self::Ready,
    ];

    /// Whether it stands for work that times out.
    pub fn is_work(self) -> bool {
        matches!(self, Self::Pending | Self::Provisioning | Self::Updating | Self::Deploying | Self::Waiting)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub enum Reason {
    Deleting,
    DeletionBlocked,
    Paused,
    SetupFailed,
    HelmFailed,
    DryRun,
    NotReported,
    Starting,
    StartTimedOut,
    NoEvidence,
    ClusterMissing,
    ClusterUnreachable,
    SpecChanging,
    UpdateStuck,
    NodesChanging,
    RolloutStuck,
    NodesNotReady,
    ClusterUnavailable,
    ServiceFailed,
    ServiceRejected,
    ServiceProviderDown,
    ServiceReportsStale,
    ServicesPaused,
    ServicesDeploying,
    ServiceStuck,
    ConditionFalse,
    ConditionUnknown,
    DryRunOnLiveCluster,
    Ready,
    Unreadable,
    NoClusters,
    WaitingForDependency,
}

/// Each reason in plain words, in the order of the rules. `why` and `kubectl explain` print these.
pub const MEANINGS: [(Reason, &str); 32] = [
    (Reason::Deleting, "It is being deleted."),
    (Reason::DeletionBlocked, "A step of its deletion fails, or that has taken longer than the timeout."),
    (Reason::Paused, "Reconciliation is paused."),
    (Reason::SetupFailed, "A set-up step fails, such as the template or the credential."),
    (Reason::HelmFailed, "Helm could not install or upgrade the cluster's chart."),
    (Reason::DryRun, "The configuration is only validated, and no cluster is created."),
    (Reason::NotReported, "k0rdent has not reported on it yet."),
    (Reason::Starting, "The cluster is coming up for the first time."),
    (Reason::StartTimedOut, "The cluster never came up, and has made no progress for the timeout."),
    (Reason::NoEvidence, "It is adopted into a region, and nothing here says whether it is up."),
    (Reason::ClusterMissing, "The cluster has been up, and its Cluster or SveltosCluster is gone."),
    (Reason::ClusterUnreachable, "The cluster's API server does not answer."),
    (Reason::SpecChanging, "k0rdent and Helm are acting on a change to the spec."),
    (Reason::UpdateStuck, "k0rdent or Helm has not finished with a change within the timeout."),
    (Reason::NodesChanging, "Machines are being added, removed or replaced."),
    (Reason::RolloutStuck, "A rollout or scaling has made no progress for the timeout."),
    (Reason::NodesNotReady, "Some nodes are not ready, and no change explains that."),
    (Reason::ClusterUnavailable, "Cluster API reports a fault, and no change explains it."),
    (Reason::ServiceFailed, "A wanted service has failed."),
    (Reason::ServiceRejected, "A MultiClusterService fails validation, so its services are not deployed."),
    (Reason::ServiceProviderDown, "The provider that deploys the services is not ready."),
    (Reason::ServiceReportsStale, "k0rdent cannot collect the services' states, so those shown are old."),
    (Reason::ServicesPaused, "Some services are not ready, and their deployment is paused."),
    (Reason::ServicesDeploying, "Some of the wanted services are not ready yet."),
    (Reason::ServiceStuck, "A wanted service is not ready, and has made no progress for the timeout."),
    (Reason::ConditionFalse, "Another of k0rdent's conditions is False."),
    (Reason::ConditionUnknown, "Another of k0rdent's conditions is Unknown."),
    (Reason::DryRunOnLiveCluster, "The cluster is up, and with dryRun set no change reaches it."),
    (Reason::Ready, "Everything that is wanted is up, at the current spec."),
    (Reason::Unreadable, "The object does not have the shape that statline reads."),
    (Reason::NoClusters, "It selects no cluster."),
    (Reason::WaitingForDependency, "It waits for a MultiClusterService that it depends on."),
];

impl Reason {
    pub fn meaning(self) -> &'static str {
        MEANINGS.iter().find(|(reason, _)| *reason == self).map_or("", |(_, meaning)| meaning)
    }
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}
