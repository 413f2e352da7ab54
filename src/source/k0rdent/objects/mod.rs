//! Each kind, trimmed to what the rules read. A fleet repeats the same texts, so those are interned.

mod cluster;
mod condition;
mod deployment;
mod selector;
mod service;
mod time;

pub use self::{
    cluster::{Cluster, HelmRelease, MachineGroup, SveltosCluster},
    condition::{Condition, Detail, MESSAGE_LIMIT},
    deployment::ClusterDeployment,
    selector::ClusterSelector,
    service::{MultiClusterService, Report, Service, ServiceSet},
    time::Time,
};
