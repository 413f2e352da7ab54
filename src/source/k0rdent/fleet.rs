//! The objects that the views join, trimmed and indexed.

use std::collections::BTreeMap;

use compact_str::CompactString;
use serde::Deserialize;

use super::{children::Children, clock::Memory, kinds::Kind, objects::*};
use crate::{
    api::{self, DecodeError, meta::Key},
    related::{Index, Loaded, Presence, Tags},
};

/// The objects, with how much is known of each kind.
pub type Fleet = Loaded<Objects>;

#[derive(Debug)]
pub struct Objects {
    pub sets: Children<ServiceSet>,
    pub clusters: Children<Cluster>,
    pub pools: Children<MachineGroup>,
    pub machine_deployments: Children<MachineGroup>,
    pub sveltos_clusters: Children<SveltosCluster>,
    pub releases: Children<HelmRelease>,
    pub deployments: Children<ClusterDeployment>,
    pub multi: BTreeMap<CompactString, MultiClusterService>,
    /// The selectors of `multi`, so that a cluster is not tried against every one.
    selectors: Index<()>,
}

/// An object with its parent, or with `None` its deletion.
pub enum Change {
    Set(Option<(Key, ServiceSet)>),
    Multi(Option<MultiClusterService>),
    Cluster(Option<(Key, Cluster)>),
    Pool(Option<(Key, MachineGroup)>),
    MachineDeployment(Option<(Key, MachineGroup)>),
    Sveltos(Option<(Key, SveltosCluster)>),
    Release(Option<(Key, HelmRelease)>),
    Deployment(Option<(Key, ClusterDeployment)>),
}

impl Change {
    pub fn read(kind: Kind, json: Option<&str>, detail: Detail) -> Result<Self, DecodeError> {
        fn read<T: serde::de::DeserializeOwned>(json: Option<&str>) -> Result<Option<T>, DecodeError> {
            json.map(api::decode).transpose()
        }
        Ok(match kind {
            Kind::ServiceSet => Self::Set(read(json)?.and_then(|set| ServiceSet::trim(set, detail))),
            Kind::MultiClusterService => Self::Multi(read(json)?.map(|mcs| MultiClusterService::trim(mcs, detail))),
            Kind::Cluster => Self::Cluster(read(json)?.and_then(|cluster| Cluster::trim(cluster, detail))),
            Kind::MachinePool => Self::Pool(read(json)?.map(MachineGroup::trim_pool)),
            Kind::MachineDeployment => Self::MachineDeployment(read(json)?.map(MachineGroup::trim_deployment)),
            Kind::SveltosCluster => {
                Self::Sveltos(read(json)?.and_then(|cluster| SveltosCluster::trim(cluster, detail)))
            }
            Kind::HelmRelease => Self::Release(read(json)?.map(|release| HelmRelease::trim(release, detail))),
            Kind::ClusterDeployment => Self::Deployment(read(json)?.map(|cd| {
                let cd = ClusterDeployment { memory: json.and_then(memory_in), ..ClusterDeployment::trim(cd, detail) };
                (cd.key.clone(), cd)
            })),
        })
    }
}

fn memory_in(json: &str) -> Option<Memory> {
    #[derive(Deserialize)]
    struct Object {
        status: Memory,
    }
    serde_json::from_str::<Object>(json).ok().map(|object| object.status)
}

impl Default for Objects {
    fn default() -> Self {
        Self {
            sets: Children::default(),
            clusters: Children::default(),
            pools: Children::default(),
            machine_deployments: Children::default(),
            sveltos_clusters: Children::default(),
            releases: Children::default(),
            deployments: Children::default(),
            multi: BTreeMap::new(),
            selectors: Index::new(true),
        }
    }
}

impl Fleet {
    pub fn has(&self, kind: Kind) -> bool {
        *self.presence(kind as usize) == Presence::Listed
    }

    /// Computing from a kind that is half listed would write `0/5` across the fleet.
    pub fn is_loading(&self, kinds: &[Kind]) -> bool {
        kinds.iter().any(|kind| *self.presence(*kind as usize) == Presence::Loading)
    }

    /// Whether the cells that read the kind must keep their values.
    pub fn is_out_of_reach(&self, kind: Kind) -> bool {
        let presence = self.presence(kind as usize);
        *presence != Presence::Loading && !self.needs()[kind as usize].is_met_by(presence)
    }
}

impl Objects {
    pub fn clear(&mut self, kind: Kind) {
        match kind {
            Kind::ServiceSet => self.sets = Children::default(),
            Kind::Cluster => self.clusters = Children::default(),
            Kind::MachinePool => self.pools = Children::default(),
            Kind::MachineDeployment => self.machine_deployments = Children::default(),
            Kind::SveltosCluster => self.sveltos_clusters = Children::default(),
            Kind::HelmRelease => self.releases = Children::default(),
            Kind::ClusterDeployment => self.deployments = Children::default(),
            Kind::MultiClusterService => {
                self.multi.clear();
                self.selectors = Index::new(true);
            }
        }
    }

    /// The ClusterDeployments whose facts a change would alter, unless it is to a MultiClusterService.
    pub fn concerned(&self, key: &Key, change: &Change) -> Vec<Key> {
        let of_clusters =
            |clusters: Vec<Key>| clusters.iter().filter_map(|cluster| Some(self.clusters.get(cluster)?.0)).collect();
        match change {
            Change::Set(new) => self.sets.changed_by(key, new.as_ref()),
            Change::Pool(new) => of_clusters(self.pools.changed_by(key, new.as_ref())),
            Change::MachineDeployment(new) => of_clusters(self.machine_deployments.changed_by(key, new.as_ref())),
            Change::Sveltos(new) => self.sveltos_clusters.changed_by(key, new.as_ref()),
            Change::Release(new) => self.releases.changed_by(key, new.as_ref()),
            Change::Deployment(new) => self.deployments.changed_by(key, new.as_ref()),
            Change::Multi(_) => Vec::new(),
            Change::Cluster(new) => {
                let mut deployments = self.clusters.changed_by(key, new.as_ref());
                if self.clusters.get(key).is_some() != new.is_some() {
                    let name = deployments.first().map(|deployment| deployment.name.clone()).unwrap_or_default();
                    deployments.extend(self.clusters.namesakes(&name).map(|(namesake, _)| namesake));
                    deployments.extend(self.releases.namesakes(&name).map(|(namesake, _)| namesake));
                    deployments.sort();
                    deployments.dedup();
                }
                deployments
            }
        }
    }

    pub fn apply(&mut self, key: &Key, change: Change) {
        match change {
            Change::Set(new) => self.sets.put(key, new),
            Change::Cluster(new) => self.clusters.put(key, new),
            Change::Pool(new) => self.pools.put(key, new),
            Change::MachineDeployment(new) => self.machine_deployments.put(key, new),
            Change::Sveltos(new) => self.sveltos_clusters.put(key, new),
            Change::Release(new) => self.releases.put(key, new),
            Change::Deployment(new) => self.deployments.put(key, new),
            Change::Multi(new) => {
                let key = Key::new("", &key.name);
                self.multi.remove(&key.name);
                self.selectors.forget(&key);
                let Some(mcs) = new else { return };
                if let ClusterSelector::Labels(query) = &mcs.selector {
                    self.selectors.follow(&key, query);
                }
                self.multi.insert(key.name, mcs);
            }
        }
    }

    /// The MultiClusterServices whose selectors match, by name.
    pub fn selecting(&self, deployment: &Key, labels: &Tags) -> Vec<&MultiClusterService> {
        let mut selecting = Vec::new();
        for (key, _) in self.selectors.rows_for(deployment, labels) {
            selecting.extend(self.multi.get(&key.name));
        }
        selecting.sort_by_key(|mcs| &mcs.name);
        selecting
    }
}
