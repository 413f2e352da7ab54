//! Each kind, trimmed to what the rules read. A fleet repeats the same texts, so those are interned.

mod cluster;
mod condition;
mod deployment;
mod selector;
mod service;
mod set;
mod sveltos;

pub use self::{
    cluster::{Cluster, HelmRelease, MachineGroup, RELEASE_LABEL, SveltosCluster},
    condition::{Condition, Detail},
    deployment::ClusterDeployment,
    selector::ClusterSelector,
    service::{Action, MultiClusterService, Service},
    set::{ServiceReport, ServiceSet, ServiceType},
    sveltos::{
        CLUSTER_NAME_LABEL, Chart, ClusterConfiguration, ClusterSummary, DRY_RUN, Deployed, Feature, MANAGEMENT,
        Profile, ReleaseTrouble, SyncMode, is_conflict,
    },
};
