//! The reasons, and all that goes with each. Alerts route on these names, so none is ever renamed.

use std::fmt;

use schemars::JsonSchema;
use serde::Deserialize;
use statline_core::source::{evidence, status};

pub type Clock = status::Clock<Reason>;
pub type Memory = status::Memory<Reason>;
pub type Verdict = status::Verdict<Reason>;
pub type Work = status::Work<Reason>;

// In the order of the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
pub enum Reason {
    Deleting,
    DeletionBlocked,
    EvidenceUnavailable,
    RegionUnreachable,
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
    ServiceConflict,
    ServiceRemovalFailed,
    ResourcesFailed,
    ServiceRejected,
    ServiceProviderDown,
    ServiceReportsStale,
    ServicesPaused,
    ServicesDryRun,
    ServicesDeploying,
    ServiceStuck,
    ConditionFalse,
    ConditionUnknown,
    Paused,
    ClusterPaused,
    ReleaseSuspended,
    DryRunOnLiveCluster,
    Ready,
    Unreadable,
    NoClusters,
    WaitingForDependency,
}

pub struct Properties {
    pub shown_on: ShownOn,
    pub proves: Proves,
    pub outranks: Outranks,
    /// In plain words, for `why` and `kubectl explain`.
    pub meaning: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ShownOn {
    Clusters,
    Rollouts,
    Both,
}

/// What a cluster's cells with this reason say of its past.
#[derive(Clone, Copy, PartialEq)]
pub enum Proves {
    NeverUp,
    BeenUp,
    /// It has been up unless the word is Failed.
    ByWord,
    Nothing,
}

/// The pauses that give way to this reason. A pause stands in only for work that it holds up, and for rest.
#[derive(Clone, Copy, PartialEq)]
pub enum Outranks {
    AnyPause,
    /// A suspended HelmRelease, which holds up neither services nor a rollout that has begun.
    Suspension,
    NoPause,
}

impl Reason {
    /// The schema lists the variants, so that no list here can fall behind.
    pub fn all() -> Vec<Self> {
        Vec::deserialize(&schemars::schema_for!(Self).as_value()["enum"]).unwrap_or_default()
    }

    /// Whether it means only that work has shown no progress for the timeout.
    pub fn is_timeout(self) -> bool {
        matches!(self, Self::StartTimedOut | Self::UpdateStuck | Self::RolloutStuck | Self::ServiceStuck)
    }

    #[rustfmt::skip]
    pub fn properties(self) -> Properties {
        use self::{Outranks::*, Proves::*, ShownOn::*};
        let (shown_on, proves, outranks, meaning) = match self {
            Self::Deleting => (Both, Nothing, AnyPause,
                "It is being deleted."),
            Self::DeletionBlocked => (Both, Nothing, AnyPause,
                "A step of its deletion fails, or that has taken longer than the timeout."),
            Self::EvidenceUnavailable => (Both, Nothing, AnyPause,
                evidence::MEANING),
            Self::RegionUnreachable => (Both, Nothing, AnyPause,
                "A region does not answer, so the state of its clusters is not known."),
            Self::SetupFailed => (Both, ByWord, AnyPause,
                "A set-up step fails, such as the template or the credential."),
            Self::HelmFailed => (Both, ByWord, AnyPause,
                "Helm could not install or upgrade the cluster's chart."),
            Self::DryRun => (Clusters, NeverUp, NoPause,
                "The configuration is only validated, and no cluster is created."),
            Self::NotReported => (Clusters, NeverUp, NoPause,
                "k0rdent has not reported on it yet."),
            Self::Starting => (Clusters, NeverUp, NoPause,
                "The cluster is coming up for the first time."),
            Self::StartTimedOut => (Both, NeverUp, NoPause,
                "The cluster never came up, and has made no progress for the timeout."),
            Self::NoEvidence => (Clusters, Nothing, NoPause,
                "It is adopted into a region that is out of sight, and nothing here says whether it is up."),
            Self::ClusterMissing => (Both, BeenUp, AnyPause,
                "The cluster has been up, and its Cluster or SveltosCluster is gone."),
            Self::ClusterUnreachable => (Both, BeenUp, AnyPause,
                "The cluster's API server does not answer."),
            Self::SpecChanging => (Clusters, BeenUp, NoPause,
                "k0rdent and Helm are acting on a change to the spec."),
            Self::UpdateStuck => (Clusters, BeenUp, NoPause,
                "k0rdent or Helm has not finished with a change within the timeout."),
            Self::NodesChanging => (Clusters, BeenUp, NoPause,
                "Machines are being added, removed or replaced."),
            Self::RolloutStuck => (Clusters, BeenUp, Suspension,
                "A rollout or scaling has made no progress for the timeout."),
            Self::NodesNotReady => (Clusters, BeenUp, AnyPause,
                "Some nodes are not ready, and no change explains that."),
            Self::ClusterUnavailable => (Clusters, BeenUp, AnyPause,
                "Cluster API reports a fault, and no change explains it."),
            Self::ServiceFailed => (Both, BeenUp, AnyPause,
                "A wanted service has failed."),
            Self::ServiceConflict => (Rollouts, BeenUp, AnyPause,
                "Another source holds a release, at another template or with other values."),
            Self::ServiceRemovalFailed => (Both, BeenUp, AnyPause,
                "A service that is no longer wanted cannot be uninstalled."),
            Self::ResourcesFailed => (Both, BeenUp, AnyPause,
                "Sveltos cannot apply a source's policyRefs, or the cloud credentials."),
            Self::ServiceRejected => (Both, BeenUp, AnyPause,
                "A MultiClusterService fails validation, so its services are not deployed."),
            Self::ServiceProviderDown => (Both, BeenUp, AnyPause,
                "The provider that deploys the services is not ready."),
            Self::ServiceReportsStale => (Both, BeenUp, Suspension,
                "k0rdent has no current report of the services' states."),
            Self::ServicesPaused => (Both, BeenUp, NoPause,
                "Some services are not ready, and their deployment is paused."),
            Self::ServicesDryRun => (Both, BeenUp, NoPause,
                "The services that are not ready have syncMode DryRun, so Sveltos only reports what it would do."),
            Self::ServicesDeploying => (Both, BeenUp, Suspension,
                "Some of the wanted services are not ready yet, or an unwanted one is not gone yet."),
            Self::ServiceStuck => (Both, BeenUp, Suspension,
                "A service is not as it is wanted, and has made no progress for the timeout."),
            Self::ConditionFalse => (Clusters, BeenUp, AnyPause,
                "Another of k0rdent's conditions is False."),
            Self::ConditionUnknown => (Clusters, BeenUp, NoPause,
                "Another of k0rdent's conditions is Unknown."),
            Self::Paused => (Clusters, Nothing, NoPause,
                "Reconciliation is paused."),
            Self::ClusterPaused => (Both, Nothing, NoPause,
                "A Cluster or SveltosCluster is paused, so no change reaches it."),
            Self::ReleaseSuspended => (Clusters, Nothing, NoPause,
                "Its HelmRelease is suspended, so no change to its configuration is applied."),
            Self::DryRunOnLiveCluster => (Clusters, BeenUp, NoPause,
                "The cluster is up, and with dryRun set no change reaches it."),
            Self::Ready => (Both, BeenUp, NoPause,
                "Everything that is wanted is up, at the current spec."),
            Self::Unreadable => (Both, Nothing, AnyPause,
                "The object does not have the shape that statline reads."),
            Self::NoClusters => (Rollouts, Nothing, NoPause,
                "It selects no cluster."),
            Self::WaitingForDependency => (Rollouts, Nothing, NoPause,
                "It waits for a MultiClusterService that it depends on."),
        };
        Properties { shown_on, proves, outranks, meaning }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}
