//! The objects that a ClusterDeployment is joined with, trimmed and indexed.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use compact_str::CompactString;

use super::{
    Deployment,
    nodes::{self, Cluster},
    selector::ClusterSelector,
    services::{MultiClusterService, ServiceSet},
};
use crate::api::{
    self, DecodeError,
    cluster_api::Counters,
    meta::{Key, Labels},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    ServiceSet,
    MultiClusterService,
    Cluster,
    MachinePool,
    MachineDeployment,
}

impl Kind {
    pub const ALL: [Self; 5] =
        [Self::ServiceSet, Self::MultiClusterService, Self::Cluster, Self::MachinePool, Self::MachineDeployment];

    pub fn name(self) -> &'static str {
        match self {
            Self::ServiceSet => "ServiceSet",
            Self::MultiClusterService => "MultiClusterService",
            Self::Cluster => "Cluster",
            Self::MachinePool => "MachinePool",
            Self::MachineDeployment => "MachineDeployment",
        }
    }

    pub fn group(self) -> &'static str {
        match self {
            Self::ServiceSet | Self::MultiClusterService => "k0rdent.mirantis.com",
            Self::Cluster | Self::MachinePool | Self::MachineDeployment => "cluster.x-k8s.io",
        }
    }

    /// The versions that we can read, the preferred one first.
    pub fn versions(self) -> &'static [&'static str] {
        match self {
            Self::ServiceSet | Self::MultiClusterService => &["v1beta1"],
            Self::Cluster | Self::MachinePool | Self::MachineDeployment => &["v1beta2", "v1beta1"],
        }
    }

    pub fn crd(self) -> String {
        format!("{}s.{}", self.name().to_lowercase(), self.group())
    }
}

/// How much we know of a kind.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Presence {
    #[default]
    Unsynced,
    /// The cluster does not have the kind.
    Absent,
    Synced,
}

/// The ClusterDeployments whose cells a change may alter.
#[derive(Clone, Debug, PartialEq)]
pub enum Touched {
    One(Key),
    Selected(ClusterSelector),
    All,
}

impl Touched {
    pub fn includes(&self, cd: &Deployment) -> bool {
        match self {
            Self::One(key) => *key == cd.key,
            Self::Selected(selector) => selector.matches(&cd.labels) != Some(false),
            Self::All => true,
        }
    }
}

#[derive(Debug, Default)]
pub struct Fleet {
    presence: [Presence; Kind::ALL.len()],
    sets: Children<ServiceSet>,
    clusters: Children<Cluster>,
    pools: Children<Counters>,
    deployments: Children<Counters>,
    multi: BTreeMap<CompactString, MultiClusterService>,
    /// MultiClusterServices by a label that they require, so that a cluster is not tried against every selector.
    anchored: HashMap<String, HashMap<String, BTreeSet<CompactString>>>,
    unanchored: BTreeSet<CompactString>,
}

impl Fleet {
    /// Computing from a kind that is half listed would write `0/5` across the fleet.
    pub fn is_synced(&self) -> bool {
        !self.presence.contains(&Presence::Unsynced)
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.presence[kind as usize] == Presence::Synced
    }

    /// Unless it is synced, a kind is forgotten, so that a relist never holds two copies.
    pub fn set_presence(&mut self, kind: Kind, presence: Presence) {
        self.presence[kind as usize] = presence;
        match kind {
            _ if presence == Presence::Synced => {}
            Kind::ServiceSet => self.sets = Children::default(),
            Kind::Cluster => self.clusters = Children::default(),
            Kind::MachinePool => self.pools = Children::default(),
            Kind::MachineDeployment => self.deployments = Children::default(),
            Kind::MultiClusterService => (self.multi, self.anchored, self.unanchored) = Default::default(),
        }
    }

    /// Takes in an object, or with `None` its deletion. A change to nothing that the rules read touches nobody.
    pub fn apply(&mut self, kind: Kind, key: &Key, json: Option<&str>) -> Result<Vec<Touched>, DecodeError> {
        fn read<T: serde::de::DeserializeOwned>(json: Option<&str>) -> Result<Option<T>, DecodeError> {
            json.map(api::decode).transpose()
        }
        let deployments = match kind {
            Kind::MultiClusterService => {
                return Ok(self.put_multi(&key.name, read(json)?.and_then(MultiClusterService::trim)));
            }
            Kind::ServiceSet => self.sets.put(key, read(json)?.and_then(ServiceSet::trim)),
            Kind::Cluster => self.clusters.put(key, read(json)?.and_then(Cluster::trim)),
            Kind::MachinePool | Kind::MachineDeployment => {
                let groups = if kind == Kind::MachinePool { &mut self.pools } else { &mut self.deployments };
                let clusters = groups.put(key, read(json)?.map(nodes::trim_group));
                clusters.iter().filter_map(|cluster| self.clusters.parent_of(cluster)).collect()
            }
        };
        Ok(deployments.into_iter().map(Touched::One).collect())
    }

    fn put_multi(&mut self, name: &CompactString, new: Option<MultiClusterService>) -> Vec<Touched> {
        if self.multi.get(name) == new.as_ref() {
            return Vec::new();
        }
        let old = self.multi.remove(name);
        let touched = old.iter().chain(&new).map(MultiClusterService::reach).collect();

        self.unanchored.remove(name);
        if let Some(ClusterSelector::Labels { anchors, .. }) = old.map(|old| old.selector) {
            for (key, value) in anchors {
                let values = self.anchored.entry(key).or_default();
                values.entry(value).or_default().remove(name);
                values.retain(|_, names| !names.is_empty());
            }
        }
        if let Some(ClusterSelector::Labels { anchors, .. }) = new.as_ref().map(|new| &new.selector) {
            for (key, value) in anchors {
                self.anchored.entry(key.clone()).or_default().entry(value.clone()).or_default().insert(name.clone());
            }
            self.unanchored.extend(anchors.is_empty().then(|| name.clone()));
        }
        self.multi.extend(new.map(|new| (name.clone(), new)));
        touched
    }

    pub(super) fn selecting<'a>(
        &'a self,
        labels: &'a Labels,
    ) -> impl Iterator<Item = (&'a str, &'a MultiClusterService)> {
        let anchored = labels.iter().filter_map(|(key, value)| self.anchored.get(key)?.get(value)).flatten();
        let candidates =
            anchored.chain(&self.unanchored).filter_map(|name| Some((name.as_str(), self.multi.get(name)?)));
        candidates.filter(|(_, mcs)| mcs.selector.matches(labels) == Some(true))
    }

    pub(super) fn multi_cluster_service(&self, name: &str) -> Option<&MultiClusterService> {
        self.multi.get(name)
    }

    pub(super) fn service_sets(&self, deployment: &Key) -> impl Iterator<Item = &ServiceSet> {
        self.sets.of(deployment).iter().map(|(_, set)| set)
    }

    /// Of several Clusters from one release, the one that has the ClusterDeployment's name.
    pub(super) fn cluster(&self, deployment: &Key) -> Option<(&Key, &Cluster)> {
        let clusters = self.clusters.of(deployment);
        let (key, cluster) = clusters.iter().find(|(key, _)| key == deployment).or(clusters.first())?;
        Some((key, cluster))
    }

    pub(super) fn machine_groups(
        &self,
        kind: Kind,
        cluster: &Key,
    ) -> impl Iterator<Item = (&str, &Counters)> + use<'_> {
        let groups = if kind == Kind::MachinePool { &self.pools } else { &self.deployments };
        groups.of(cluster).iter().map(|(key, counters)| (key.name.as_str(), counters))
    }
}

/// Objects of one kind, found by the parent that they name in their own namespace.
#[derive(Debug)]
struct Children<T> {
    parent_names: HashMap<Key, CompactString>,
    /// Each list is sorted, so that the order of events does not show.
    by_parent: HashMap<Key, Vec<(Key, T)>>,
}

impl<T> Default for Children<T> {
    fn default() -> Self {
        Self { parent_names: HashMap::new(), by_parent: HashMap::new() }
    }
}

impl<T: PartialEq> Children<T> {
    fn of(&self, parent: &Key) -> &[(Key, T)] {
        self.by_parent.get(parent).map_or(&[], Vec::as_slice)
    }

    fn parent_of(&self, child: &Key) -> Option<Key> {
        self.parent_names.get(child).map(|name| Key::new(&child.namespace, name))
    }

    /// Returns the parents whose children changed.
    fn put(&mut self, child: &Key, new: Option<(Key, T)>) -> Vec<Key> {
        let old = self.take(child);
        let mut changed: Vec<Key> = old.iter().chain(&new).filter(|_| old != new).map(|(key, _)| key.clone()).collect();
        changed.dedup();
        if let Some((parent, value)) = new {
            self.parent_names.insert(child.clone(), parent.name.clone());
            let siblings = self.by_parent.entry(parent).or_default();
            siblings.reserve_exact(1);
            siblings.insert(siblings.partition_point(|(key, _)| key < child), (child.clone(), value));
        }
        changed
    }

    fn take(&mut self, child: &Key) -> Option<(Key, T)> {
        let parent = Key::new(&child.namespace, &self.parent_names.remove(child)?);
        let siblings = self.by_parent.get_mut(&parent)?;
        let (_, value) = siblings.remove(siblings.iter().position(|(key, _)| key == child)?);
        if siblings.is_empty() {
            self.by_parent.remove(&parent);
        }
        Some((parent, value))
    }
}
