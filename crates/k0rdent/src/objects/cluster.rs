//! What a ClusterDeployment's chart makes, and the HelmRelease that installs it.

use statline_core::{
    api::meta::{self, Key, Metadata},
    source::status::Time,
};

use super::condition::{Condition, Detail};
use crate::{
    api::{
        cluster_api::{self, Counters},
        flux, sveltos,
    },
    gist,
};

/// Flux, which installs the cluster's chart for kcm, labels what it creates with the ClusterDeployment's name.
pub const RELEASE_LABEL: &str = "helm.toolkit.fluxcd.io/name";
const CHANGES: [&str; 3] = ["RollingOut", "ScalingUp", "ScalingDown"];
/// The conditions whose reasons come from a provider. The summary has only their messages.
const PROVIDED: [&str; 3] = ["TopologyReconciled", "InfrastructureReady", "ControlPlaneAvailable"];

fn deployment_of(metadata: &Metadata) -> Option<Key> {
    Some(Key::new(&metadata.namespace, metadata.labels.get(RELEASE_LABEL)?))
}

#[derive(Debug, PartialEq)]
pub struct Cluster {
    pub created: Option<Time>,
    pub available: Option<Condition>,
    /// `RemoteConnectionProbe`, while it is False.
    pub failed_probe: Option<Condition>,
    pub initialized: bool,
    pub initialized_at: Option<Time>,
    /// A rollout or scaling that is under way.
    pub change: Option<Condition>,
    /// When one last began or ended.
    pub change_transition: Option<Time>,
    /// When the replacement of an unhealthy machine last began or ended.
    pub remediated: Option<Time>,
    /// When a step of its start last succeeded.
    pub advanced: Option<Time>,
    pub control_plane: Counters,
    pub workers: Counters,
    pub paused: bool,
    /// When a pause last began or ended.
    pub pause_transition: Option<Time>,
    /// What keeps it from getting on, where a condition names a fault.
    pub obstacle: Option<Box<str>>,
}

impl Cluster {
    /// The Cluster with its ClusterDeployment. `None` for one that k0rdent did not create.
    pub fn trim(
        cluster_api::Cluster { metadata, spec, status }: cluster_api::Cluster,
        detail: Detail,
    ) -> Option<(Key, Self)> {
        let deployment = deployment_of(&metadata)?;
        let current = status.v1beta2.as_deref().unwrap_or(&status);
        let all = || current.conditions.iter().chain(&status.conditions);
        let find = |r#type: &str| all().find(|condition| condition.r#type == r#type);
        let keep = |condition: &meta::Condition| Condition::new(condition, detail);
        let since = |condition: &meta::Condition| Time::of(condition.last_transition_time);

        // Before Cluster API had Available, Ready said the same.
        let available = find("Available").or_else(|| find("Ready"));
        let initialization = find("ControlPlaneInitialized");
        let any_ready =
            [current.control_plane, current.workers].iter().any(|part| part.ready_replicas.unwrap_or(0) > 0);
        let initialized = (status.initialization.control_plane_initialized)
            .or(initialization.map(meta::Condition::is_true))
            .unwrap_or(any_ready || available.is_some_and(meta::Condition::is_true));
        let changes = || CHANGES.into_iter().filter_map(find);
        let is_step = |c: &&meta::Condition| c.is_true() && c.r#type != "Remediating" && !CHANGES.contains(&&*c.r#type);

        // k0smotron's replicas are pods, and a cloud's managed control plane has no nodes of ours.
        let kind = spec.control_plane_ref.kind;
        let has_nodes = kind != "K0smotronControlPlane" && !kind.ends_with("ManagedControlPlane");
        let cluster = Self {
            created: Time::of(metadata.creation_timestamp),
            available: available.map(keep),
            failed_probe: find("RemoteConnectionProbe").map(keep).filter(Condition::is_false),
            initialized,
            initialized_at: initialization.filter(|condition| condition.is_true()).and_then(since),
            change: changes().find(|condition| condition.is_true()).map(keep),
            change_transition: changes().filter_map(since).max(),
            remediated: find("Remediating").and_then(since),
            advanced: all().filter(is_step).filter_map(since).max(),
            control_plane: if has_nodes { current.control_plane } else { Counters::default() },
            workers: current.workers,
            paused: spec.paused
                || metadata.annotations.contains_key("cluster.x-k8s.io/paused")
                || find("Paused").is_some_and(meta::Condition::is_true),
            pause_transition: find("Paused").and_then(since),
            obstacle: PROVIDED.into_iter().chain(CHANGES).filter_map(find).find_map(|c| obstacle(c, detail)),
        };
        Some((deployment, cluster))
    }
}

fn obstacle(condition: &meta::Condition, detail: Detail) -> Option<Box<str>> {
    let meta::Condition { r#type, reason, message, .. } = condition;
    if CHANGES.contains(&r#type.as_str()) {
        // Cluster API says so even while the condition is False.
        return if message.contains("blocked") { Some(detail.keep(message).into()) } else { None };
    }
    if condition.is_true() || !gist::names_a_fault(reason) {
        return None;
    }
    let message = if message.is_empty() { String::new() } else { format!(": {}", detail.keep(message)) };
    Some(format!("{type}: {reason}{message}").into())
}

/// A MachinePool or a MachineDeployment.
#[derive(Debug, PartialEq)]
pub struct MachineGroup {
    pub counters: Counters,
    /// Cluster API has not acted on the latest spec yet.
    pub behind: bool,
}

impl MachineGroup {
    /// The group with its Cluster.
    pub fn trim_deployment(
        cluster_api::MachineGroup { metadata, spec, status }: cluster_api::MachineGroup,
    ) -> (Key, Self) {
        let nested = status.v1beta2.as_deref();
        let counters = Counters {
            ready_replicas: nested.and_then(|nested| nested.ready_replicas).or(status.ready_replicas),
            desired_replicas: spec.replicas,
            replicas: status.replicas,
            up_to_date_replicas: nested.unwrap_or(&status).up_to_date_replicas,
        };
        let behind = metadata.is_ahead_of(status.observed_generation);
        (Key::new(&metadata.namespace, &spec.cluster_name), Self { counters, behind })
    }

    /// A pool has two counts of what is ready. One is of Nodes, and is not counted again once full. The other is of
    /// Machines: a mere copy of the replicas where the provider makes none, and on GKE always 0.
    pub fn trim_pool(cluster_api::MachineGroup { metadata, spec, status }: cluster_api::MachineGroup) -> (Key, Self) {
        let older = status.deprecated.and_then(|deprecated| deprecated.v1beta1);
        let (nodes, machines) = match (status.v1beta2, older) {
            (Some(newer), _) => (status.ready_replicas, newer.ready_replicas),
            (None, Some(older)) => (older.ready_replicas, status.ready_replicas),
            (None, None) => (status.ready_replicas, None),
        };
        let nodes = nodes.unwrap_or(0);
        let mut counters = Counters {
            ready_replicas: Some(machines.map_or(nodes, |machines| machines.min(nodes))),
            desired_replicas: spec.replicas,
            replicas: status.replicas,
            up_to_date_replicas: None,
        };
        if spec.template.spec.infrastructure_ref.kind == "GCPManagedMachinePool" {
            counters.ready_replicas = Some(nodes);
            // GKE scales a pool by itself, and nothing updates the spec.
            counters.desired_replicas = status.replicas.filter(|replicas| *replicas > 0).or(spec.replicas);
        }
        let behind = metadata.is_ahead_of(status.observed_generation);
        (Key::new(&metadata.namespace, &spec.cluster_name), Self { counters, behind })
    }
}

/// All that there is of an adopted cluster. It carries no times.
#[derive(Debug, PartialEq)]
pub struct SveltosCluster {
    pub created: Option<Time>,
    /// It has answered at some time. This stays when it goes down.
    pub ready: bool,
    /// It has missed several tries in a row.
    pub down: bool,
    pub failure: Box<str>,
    pub paused: bool,
}

impl SveltosCluster {
    pub fn trim(
        sveltos::SveltosCluster { metadata, spec, status }: sveltos::SveltosCluster,
        detail: Detail,
    ) -> Option<(Key, Self)> {
        let cluster = Self {
            created: Time::of(metadata.creation_timestamp),
            ready: status.ready,
            down: status.connection_status == "Down",
            failure: detail.keep(&status.failure_message).into(),
            paused: spec.paused,
        };
        Some((deployment_of(&metadata)?, cluster))
    }
}

#[derive(Debug, PartialEq)]
pub struct HelmRelease {
    pub ready: Option<Condition>,
    /// Flux is not through with the latest spec. Its `observedGeneration` moves last.
    pub behind: bool,
    /// Nor has it been with any.
    pub is_new: bool,
    /// Its Ready is about an earlier spec.
    pub ready_behind: bool,
    /// Flux then moves `observedGeneration` without acting.
    pub suspended: bool,
}

impl HelmRelease {
    pub fn trim(flux::HelmRelease { metadata, spec, status }: flux::HelmRelease, detail: Detail) -> (Key, Self) {
        let observed = status.observed_generation.unwrap_or(-1);
        let ready = status.conditions.iter().find(|condition| condition.r#type == "Ready");
        let release = Self {
            ready: ready.map(|ready| Condition::new(ready, detail)),
            behind: metadata.is_ahead_of(Some(observed)),
            is_new: observed < 1 && metadata.generation.is_some(),
            ready_behind: metadata.generation.unwrap_or(1) > 1
                && metadata.is_ahead_of(ready.and_then(|ready| ready.observed_generation).or(Some(observed))),
            suspended: spec.suspend,
        };
        (Key::new(&metadata.namespace, &metadata.name), release)
    }
}
