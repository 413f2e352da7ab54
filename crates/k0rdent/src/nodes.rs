//! NODES: how many of the desired machines are ready.

use statline_core::api::meta::Key;

use crate::{api::cluster_api::Counters, fleet::Host, objects::Cluster};

#[derive(Debug, Default)]
pub struct Nodes<'a> {
    /// What the count is the sum of. Empty where it is not known.
    pub parts: Vec<Part<'a>>,
    /// Some desired machines do not exist yet, which is how scaling begins.
    pub lacks_machines: bool,
    /// Counters show work that no condition does: machines to spare or to replace, or a spec not yet acted on. Some
    /// providers leave them so for ever, so this is never a fault.
    pub is_unsettled: bool,
}

#[derive(Debug)]
pub struct Part<'a> {
    pub role: Role<'a>,
    pub ready: i64,
    pub desired: i64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role<'a> {
    ControlPlane,
    Workers,
    Pool(&'a str),
    Deployment(&'a str),
}

/// `key` is the Cluster's.
pub fn count<'a>(key: &Key, cluster: &Cluster, host: &'a Host) -> Nodes<'a> {
    let (pools, deployments) = (host.pools.of(key), host.machine_deployments.of(key));
    let mut counted = vec![(Role::ControlPlane, cluster.control_plane)];
    // `workers` leaves pools out up to Cluster API 1.13 and includes them from 1.14.
    if pools.is_empty() {
        counted.push((Role::Workers, cluster.workers));
    } else {
        counted.extend(pools.iter().map(|(name, pool)| (Role::Pool(name), pool.counters)));
        counted.extend(deployments.iter().map(|(name, group)| (Role::Deployment(name), group.counters)));
    }

    let mut nodes = Nodes::default();
    for (_, group) in pools.iter().chain(deployments) {
        // The Cluster's own counters follow these a moment later.
        let Counters { ready_replicas, desired_replicas, up_to_date_replicas, .. } = group.counters;
        let is_short = |count: Option<i32>| count.zip(desired_replicas).is_some_and(|(count, desired)| count < desired);
        nodes.is_unsettled |= group.behind || is_short(ready_replicas) || is_short(up_to_date_replicas);
    }
    for (role, counters) in counted {
        let ready = i64::from(counters.ready_replicas.unwrap_or(0).max(0));
        let desired = match counters.desired_replicas {
            Some(desired) => desired.max(0),
            None if ready == 0 => continue,
            None => return Nodes::default(),
        };
        nodes.lacks_machines |= counters.replicas.is_some_and(|replicas| replicas < desired);
        nodes.is_unsettled |= counters.replicas.is_some_and(|replicas| replicas > desired);
        // Machines that nothing rolls out count as 0 up to date.
        nodes.is_unsettled |= counters.up_to_date_replicas.is_some_and(|current| (1..desired).contains(&current));
        // Capped part by part, so that a surplus worker during a rollout cannot hide a missing controller.
        nodes.parts.push(Part { role, ready: ready.min(desired.into()), desired: desired.into() });
    }
    nodes
}

impl Nodes<'_> {
    /// Ready and desired, where known.
    pub fn total(&self) -> Option<(i64, i64)> {
        self.parts.iter().map(|part| (part.ready, part.desired)).reduce(|a, b| (a.0 + b.0, a.1 + b.1))
    }

    pub fn are_short(&self) -> bool {
        self.parts.iter().any(|part| part.ready < part.desired)
    }

    pub fn only_pools_are_short(&self) -> bool {
        let mut short = self.parts.iter().filter(|part| part.ready < part.desired);
        self.are_short() && short.all(|part| matches!(part.role, Role::Pool(_)))
    }
}
