//! NODES: how many of the desired machines are ready.

use jiff::Timestamp;

use super::{Deployment, Fleet, Kind};
use crate::api::{
    cluster_api::{self as api, Counters},
    meta::{Condition, Key},
};

/// Flux, which installs the cluster's chart for kcm, labels what it creates with the ClusterDeployment's name.
const RELEASE_LABEL: &str = "helm.toolkit.fluxcd.io/name";

#[derive(Debug, PartialEq)]
pub struct Cluster {
    pub created: Option<Timestamp>,
    pub available: bool,
    pub initialized: bool,
    /// When it last began to roll out or to scale, if it still is.
    pub changing_since: Option<Timestamp>,
    control_plane: Counters,
    workers: Counters,
}

#[derive(Debug, Default)]
pub struct Nodes<'a> {
    pub cluster: Option<(&'a Key, &'a Cluster)>,
    /// What the count is the sum of. Empty where it is not known.
    pub parts: Vec<Part<'a>>,
}

#[derive(Debug)]
pub struct Part<'a> {
    pub role: &'static str,
    /// The name of a MachinePool or MachineDeployment.
    pub name: Option<&'a str>,
    pub ready: i64,
    pub desired: i64,
}

pub fn count<'a>(cd: &Deployment, fleet: &'a Fleet) -> Nodes<'a> {
    // A regional deployment's Cluster is elsewhere, and one of its name here is somebody else's.
    let Some((key, cluster)) = fleet.cluster(&cd.key).filter(|_| !cd.regional) else {
        return Nodes::default();
    };
    let groups =
        |kind: Kind| fleet.machine_groups(kind, key).map(move |(name, counters)| (kind.name(), Some(name), *counters));

    let mut counters = vec![("control plane", None, cluster.control_plane)];
    // `workers` leaves pools out up to Cluster API 1.13 and includes them from 1.14.
    if groups(Kind::MachinePool).next().is_some() {
        counters.extend(groups(Kind::MachinePool).chain(groups(Kind::MachineDeployment)));
    } else {
        counters.push(("workers", None, cluster.workers));
    }

    let mut parts = Vec::new();
    for (role, name, counters) in counters {
        let ready = i64::from(counters.ready_replicas.unwrap_or(0).max(0));
        match counters.desired_replicas.map(|desired| i64::from(desired.max(0))) {
            // Capped part by part, so that a surplus worker during a rollout cannot hide a missing controller.
            Some(desired) => parts.push(Part { role, name, ready: ready.min(desired), desired }),
            None if ready == 0 => {}
            None => return Nodes { cluster: Some((key, cluster)), parts: Vec::new() },
        }
    }
    Nodes { cluster: Some((key, cluster)), parts }
}

impl Nodes<'_> {
    /// Ready and desired, where known.
    pub fn total(&self) -> Option<(i64, i64)> {
        self.parts.iter().map(|part| (part.ready, part.desired)).reduce(|a, b| (a.0 + b.0, a.1 + b.1))
    }
}

impl Cluster {
    /// The Cluster with its ClusterDeployment. `None` for one that k0rdent did not create.
    pub fn trim(api::Cluster { metadata, spec, status }: api::Cluster) -> Option<(Key, Self)> {
        let deployment = Key::new(&metadata.namespace, metadata.labels.get(RELEASE_LABEL)?);
        let current = status.v1beta2.as_deref().unwrap_or(&status);
        let find = |r#type: &str| current.conditions.iter().chain(&status.conditions).find(|c| c.r#type == r#type);

        // Before Cluster API had Available, Ready said the same.
        let available = find("Available").or_else(|| find("Ready")).is_some_and(Condition::is_true);
        let any_ready = [current.control_plane, current.workers].iter().any(|part| part.ready_replicas > Some(0));
        let initialized = (status.initialization.control_plane_initialized)
            .or_else(|| find("ControlPlaneInitialized").map(Condition::is_true))
            .unwrap_or(available || any_ready);
        let changes = ["RollingOut", "ScalingUp", "ScalingDown"].into_iter().filter_map(find);

        // k0smotron's replicas are pods, and a cloud's managed control plane has no nodes of ours.
        let kind = spec.control_plane_ref.kind;
        let has_nodes = kind != "K0smotronControlPlane" && !kind.ends_with("ManagedControlPlane");
        let cluster = Self {
            created: metadata.creation_timestamp,
            available,
            initialized,
            changing_since: changes.filter(|c| c.is_true()).filter_map(|c| c.last_transition_time).max(),
            control_plane: if has_nodes { current.control_plane } else { Counters::default() },
            workers: current.workers,
        };
        Some((deployment, cluster))
    }
}

/// The counters of a MachinePool or MachineDeployment, with its Cluster.
pub fn trim_group(api::MachineGroup { metadata, spec, status }: api::MachineGroup) -> (Key, Counters) {
    let ready_replicas = status.v1beta2.and_then(|nested| nested.ready_replicas).or(status.ready_replicas);
    (Key::new(&metadata.namespace, &spec.cluster_name), Counters { ready_replicas, desired_replicas: spec.replicas })
}
