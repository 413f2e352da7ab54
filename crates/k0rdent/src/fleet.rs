//! The objects that the views join, trimmed and indexed.

use std::collections::BTreeMap;

use compact_str::CompactString;
use internment::ArcIntern;
use statline_core::{
    api::{self, DecodeError, meta::Key},
    related::{self, Index, Loaded, Need, Tags},
};

use crate::{api::k0rdent::Conditioned, cells::Cells, children::Children, kinds::Kind, objects::*};

/// The objects, with how much is known of each kind.
pub type Fleet = Loaded<Objects>;

#[derive(Debug)]
pub struct Objects {
    pub sets: Children<ServiceSet>,
    pub releases: Children<HelmRelease>,
    pub deployments: Children<ClusterDeployment>,
    pub multi: BTreeMap<CompactString, MultiClusterService>,
    /// The selectors of `multi`, so that a cluster is not tried against every one.
    selectors: Index<()>,
    pub cluster_profiles: BTreeMap<Key, ArcIntern<Profile>>,
    /// The Ready of each Region that kcm cannot get at.
    pub failing_regions: BTreeMap<Key, Condition>,
    /// The management cluster, and then each region that has a kubeconfig.
    hosts: Vec<Host>,
}

/// A cluster in which Cluster API and Sveltos run, with their objects. Names are unique only within one.
#[derive(Debug, Default)]
pub struct Host {
    pub location: related::Cluster,
    /// The place of the first of [`Kind::HOSTED`] among the needs.
    first_need: usize,
    pub clusters: Children<Cluster>,
    pub pools: Children<MachineGroup>,
    pub machine_deployments: Children<MachineGroup>,
    pub sveltos_clusters: Children<SveltosCluster>,
    pub profiles: BTreeMap<Key, ArcIntern<Profile>>,
    pub summaries: Children<ClusterSummary>,
    pub configurations: Children<ClusterConfiguration>,
}

/// A need's kind, and the host that it is read in.
#[derive(Clone, Copy)]
pub struct KindAndHost {
    pub kind: Kind,
    host: usize,
}

/// An object with its parent, or with `None` its deletion.
pub enum Change {
    Set(Option<(Key, ServiceSet)>),
    Multi(Option<MultiClusterService>),
    Release(Option<(Key, HelmRelease)>),
    Region(Option<Condition>),
    ClusterProfile(Option<ArcIntern<Profile>>),
    Cluster(Option<(Key, Cluster)>),
    Pool(Option<(Key, MachineGroup)>),
    MachineDeployment(Option<(Key, MachineGroup)>),
    SveltosCluster(Option<(Key, SveltosCluster)>),
    Profile(Option<ArcIntern<Profile>>),
    Summary(Option<(Key, ClusterSummary)>),
    Configuration(Option<(Key, ClusterConfiguration)>),
    Deployment(Option<(Key, ClusterDeployment)>),
}

impl Change {
    pub fn read(kind: Kind, json: Option<&str>, detail: Detail) -> Result<Self, DecodeError> {
        fn read<T: serde::de::DeserializeOwned>(json: Option<&str>) -> Result<Option<T>, DecodeError> {
            json.map(api::decode).transpose()
        }
        let profile = |profile: crate::api::sveltos::Profile| Profile::trim(profile.spec);
        // A component that is not ready has another reason, and does not cut the region off.
        let failure = |region: Conditioned| {
            let ready = Condition::find(&region.status.conditions, "Ready", detail);
            ready.filter(|ready| ready.is_false() && ready.reason() == "ConfigurationError")
        };
        let deployment = |cd| {
            let cells = Cells::in_object(json.unwrap_or_default());
            let cd = ClusterDeployment { cells, ..ClusterDeployment::trim(cd, detail) };
            (cd.key.clone(), cd)
        };
        Ok(match kind {
            Kind::ServiceSet => Self::Set(read(json)?.map(|set| ServiceSet::trim(set, detail))),
            Kind::MultiClusterService => Self::Multi(read(json)?.map(|mcs| MultiClusterService::trim(mcs, detail))),
            Kind::HelmRelease => Self::Release(read(json)?.map(|release| HelmRelease::trim(release, detail))),
            Kind::Region => Self::Region(read(json)?.and_then(failure)),
            Kind::ClusterProfile => Self::ClusterProfile(read(json)?.map(profile)),
            Kind::Cluster => Self::Cluster(read(json)?.and_then(|cluster| Cluster::trim(cluster, detail))),
            Kind::MachinePool => Self::Pool(read(json)?.map(MachineGroup::trim_pool)),
            Kind::MachineDeployment => Self::MachineDeployment(read(json)?.map(MachineGroup::trim_deployment)),
            Kind::SveltosCluster => {
                Self::SveltosCluster(read(json)?.and_then(|cluster| SveltosCluster::trim(cluster, detail)))
            }
            Kind::Profile => Self::Profile(read(json)?.map(profile)),
            Kind::ClusterSummary => {
                Self::Summary(read(json)?.and_then(|summary| ClusterSummary::trim(summary, detail)))
            }
            Kind::ClusterConfiguration => Self::Configuration(read(json)?.map(ClusterConfiguration::trim)),
            Kind::ClusterDeployment => Self::Deployment(read(json)?.map(deployment)),
        })
    }
}

/// The needs for `kinds` here and for the hosted kinds in each region, where each comes from, and an empty fleet.
pub fn lay_out(kinds: &[Kind], regions: &[String]) -> (Vec<Need>, Vec<KindAndHost>, Objects) {
    let mut origins: Vec<KindAndHost> = kinds.iter().map(|kind| KindAndHost { kind: *kind, host: 0 }).collect();
    let mut hosts = vec![Host { first_need: Kind::HOSTED[0] as usize, ..Host::default() }];
    for region in regions {
        let location = related::Cluster::Region(region.clone());
        let host = Host { location, first_need: origins.len(), ..Host::default() };
        origins.extend(Kind::HOSTED.iter().map(|kind| KindAndHost { kind: *kind, host: hosts.len() }));
        hosts.push(host);
    }
    let needs = origins.iter().map(|origin| origin.kind.need(hosts[origin.host].location.clone())).collect();
    let objects = Objects {
        sets: Children::default(),
        releases: Children::default(),
        deployments: Children::default(),
        multi: BTreeMap::new(),
        selectors: Index::new(true),
        cluster_profiles: BTreeMap::new(),
        failing_regions: BTreeMap::new(),
        hosts,
    };
    (needs, origins, objects)
}

impl Host {
    /// The place of one of [`Kind::HOSTED`] among the needs.
    pub fn need(&self, kind: Kind) -> usize {
        self.first_need + kind as usize - Kind::HOSTED[0] as usize
    }

    pub fn is_a_region(&self) -> bool {
        self.location != related::Cluster::Local
    }
}

impl Objects {
    pub fn management(&self) -> &Host {
        &self.hosts[0]
    }

    pub fn host(&self, origin: KindAndHost) -> &Host {
        &self.hosts[origin.host]
    }

    /// `None` for a region that has no kubeconfig. The objects of its clusters' names here are somebody else's.
    pub fn host_of(&self, cd: &ClusterDeployment) -> Option<&Host> {
        let Some(region) = &cd.region else { return Some(self.management()) };
        self.hosts.iter().find(|host| matches!(&host.location, related::Cluster::Region(name) if *name == **region))
    }

    /// Its Cluster, with the Cluster's name.
    pub fn cluster_of(&self, cd: &ClusterDeployment) -> Option<(&str, &Cluster)> {
        self.host_of(cd)?.clusters.main(&cd.key)
    }

    /// The SveltosCluster of one that has no Cluster.
    pub fn sveltos_cluster_of(&self, cd: &ClusterDeployment) -> Option<&SveltosCluster> {
        let (_, sveltos) = self.host_of(cd)?.sveltos_clusters.main(&cd.key)?;
        if self.cluster_of(cd).is_some() { None } else { Some(sveltos) }
    }

    /// Whether its Cluster or SveltosCluster is paused.
    pub fn is_paused(&self, cd: &ClusterDeployment) -> bool {
        self.cluster_of(cd).is_some_and(|(_, cluster)| cluster.paused)
            || self.sveltos_cluster_of(cd).is_some_and(|sveltos| sveltos.paused)
    }

    /// Whether it is a dry run that has made no cluster.
    pub fn is_only_a_dry_run(&self, cd: &ClusterDeployment) -> bool {
        let is_installed_out_of_sight = self.host_of(cd).is_none() && cd.release.is_some();
        cd.dry_run
            && !is_installed_out_of_sight
            && self.cluster_of(cd).is_none()
            && self.sveltos_cluster_of(cd).is_none()
    }

    pub fn clear(&mut self, origin: KindAndHost) {
        let host = &mut self.hosts[origin.host];
        match origin.kind {
            Kind::ServiceSet => self.sets = Children::default(),
            Kind::MultiClusterService => {
                self.multi.clear();
                self.selectors = Index::new(true);
            }
            Kind::HelmRelease => self.releases = Children::default(),
            Kind::Region => self.failing_regions.clear(),
            Kind::ClusterProfile => self.cluster_profiles.clear(),
            Kind::Cluster => host.clusters = Children::default(),
            Kind::MachinePool => host.pools = Children::default(),
            Kind::MachineDeployment => host.machine_deployments = Children::default(),
            Kind::SveltosCluster => host.sveltos_clusters = Children::default(),
            Kind::Profile => host.profiles.clear(),
            Kind::ClusterSummary => host.summaries = Children::default(),
            Kind::ClusterConfiguration => host.configurations = Children::default(),
            Kind::ClusterDeployment => self.deployments = Children::default(),
        }
    }

    /// The ClusterDeployments whose facts a change would alter, unless it is to a MultiClusterService or a Region.
    /// An empty name stands for the management cluster.
    pub fn concerned(&self, origin: KindAndHost, key: &Key, change: &Change) -> Vec<Key> {
        let host = self.host(origin);
        let of_clusters =
            |clusters: Vec<Key>| clusters.iter().filter_map(|cluster| Some(host.clusters.get(cluster)?.0)).collect();
        let mut deployments = match change {
            Change::Multi(_) | Change::Region(_) => Vec::new(),
            Change::Set(new) => self.sets.changed_by(key, new.as_ref()),
            Change::Release(new) => self.releases.changed_by(key, new.as_ref()),
            Change::ClusterProfile(new) if self.cluster_profiles.get(key) == new.as_ref() => Vec::new(),
            Change::ClusterProfile(_) => vec![Key::default()],
            Change::Pool(new) => of_clusters(host.pools.changed_by(key, new.as_ref())),
            Change::MachineDeployment(new) => of_clusters(host.machine_deployments.changed_by(key, new.as_ref())),
            Change::SveltosCluster(new) => host.sveltos_clusters.changed_by(key, new.as_ref()),
            Change::Profile(new) if host.profiles.get(key) == new.as_ref() => Vec::new(),
            Change::Profile(_) => Vec::from_iter(self.sets.get(key).map(|(deployment, _)| deployment)),
            Change::Summary(new) => host.summaries.changed_by(key, new.as_ref()),
            Change::Configuration(new) => host.configurations.changed_by(key, new.as_ref()),
            Change::Deployment(new) => self.deployments.changed_by(key, new.as_ref()),
            Change::Cluster(new) => {
                let mut deployments = host.clusters.changed_by(key, new.as_ref());
                if host.clusters.get(key).is_some() != new.is_some() {
                    let name = deployments.first().map(|deployment| deployment.name.clone()).unwrap_or_default();
                    deployments.extend(host.clusters.namesakes(&name).map(|(namesake, _)| namesake));
                    deployments.extend(self.releases.namesakes(&name).map(|(namesake, _)| namesake));
                    deployments.sort();
                    deployments.dedup();
                }
                deployments
            }
        };
        if deployments.contains(&Key::new(MANAGEMENT, MANAGEMENT)) {
            deployments.push(Key::default());
        }
        deployments
    }

    pub fn apply(&mut self, origin: KindAndHost, key: &Key, change: Change) {
        let host = &mut self.hosts[origin.host];
        match change {
            Change::Set(new) => self.sets.put(key, new),
            Change::Release(new) => self.releases.put(key, new),
            Change::Region(new) => put(&mut self.failing_regions, key, new),
            Change::ClusterProfile(new) => put(&mut self.cluster_profiles, key, new),
            Change::Cluster(new) => host.clusters.put(key, new),
            Change::Pool(new) => host.pools.put(key, new),
            Change::MachineDeployment(new) => host.machine_deployments.put(key, new),
            Change::SveltosCluster(new) => host.sveltos_clusters.put(key, new),
            Change::Profile(new) => put(&mut host.profiles, key, new),
            Change::Summary(new) => host.summaries.put(key, new),
            Change::Configuration(new) => host.configurations.put(key, new),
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

fn put<T>(objects: &mut BTreeMap<Key, T>, key: &Key, new: Option<T>) {
    match new {
        Some(object) => objects.insert(key.clone(), object),
        None => objects.remove(key),
    };
}
