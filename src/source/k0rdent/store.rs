//! The [`Fleet`] as the runtime sees it: what it needs, and which rows a change touches.

use std::collections::BTreeMap;

use compact_str::CompactString;
use jiff::SignedDuration;
use parking_lot::RwLock;
use serde_json::Value;

use super::{
    CLUSTER_DEPLOYMENTS, MULTI_CLUSTER_SERVICES,
    fleet::{Change, Fleet},
    kinds::Kind,
    objects::{ClusterSelector, Detail, MultiClusterService},
    services::{self, Site},
};
use crate::{
    api::meta::Key,
    related::{self, Need, Presence, Related, Touch, Touched},
    source::registry::Options,
};

pub struct Store {
    pub fleet: RwLock<Fleet>,
    pub timeout: SignedDuration,
    pub detail: Detail,
    /// Whether the view of MultiClusterServices is on.
    pub has_rollouts: bool,
    needs: Vec<Need>,
}

impl Store {
    pub fn new(options: Options) -> Self {
        let has_rollouts = options.multi_cluster_services;
        let kinds = Kind::ALL.into_iter().filter(|kind| has_rollouts || *kind != Kind::ClusterDeployment);
        Self {
            fleet: RwLock::default(),
            timeout: options.provisioning_timeout,
            detail: if options.full_messages { Detail::Full } else { Detail::Cell },
            has_rollouts,
            needs: kinds.map(Kind::need).collect(),
        }
    }

    fn apply(&self, kind: Kind, key: &Key, change: Change) -> Vec<Touch> {
        let mut fleet = self.fleet.write();
        // The end of the list touches every row.
        if !fleet.has(kind) {
            fleet.apply(key, change);
            return Vec::new();
        }
        if let Change::Multi(new) = &change {
            let touches = self.touched_by_multi(&fleet, fleet.multi.get(&key.name), new.as_ref());
            fleet.apply(key, change);
            return touches;
        }

        let deployments = fleet.concerned(key, &change);
        let standings = |fleet: &Fleet| Vec::from_iter(deployments.iter().map(|key| self.standing(fleet, key)));
        let before = standings(&fleet);
        fleet.apply(key, change);
        let after = standings(&fleet);

        let mut touches = Vec::new();
        for (before, after) in before.iter().zip(&after) {
            for name in before.keys().chain(after.keys()) {
                let stays_settled = before.get(name) == Some(&true) && after.get(name) == Some(&true);
                let touch = rollouts(Touched::One(Key::new("", name)));
                if !stays_settled && !touches.contains(&touch) {
                    touches.push(touch);
                }
            }
        }
        if kind != Kind::ClusterDeployment {
            touches.extend(deployments.into_iter().map(|key| clusters(Touched::One(key))));
        }
        touches
    }

    /// Each MultiClusterService that counts a cluster, and whether all is well with its services there.
    fn standing(&self, fleet: &Fleet, deployment: &Key) -> BTreeMap<CompactString, bool> {
        let site = match fleet.deployments.main(deployment) {
            _ if !self.has_rollouts => return BTreeMap::new(),
            _ if deployment.name.is_empty() => Site::Management,
            Some((_, cd)) if cd.deleted.is_none() => Site::Cluster(cd),
            _ => return BTreeMap::new(),
        };
        let services = services::judge(site, fleet, None);
        services.counted_by.iter().map(|mcs| (mcs.name.clone(), services.are_settled_for(&mcs.name))).collect()
    }

    fn touched_by_multi(
        &self,
        fleet: &Fleet,
        old: Option<&MultiClusterService>,
        new: Option<&MultiClusterService>,
    ) -> Vec<Touch> {
        let mut touches = Vec::new();
        for mcs in old.iter().chain(&new).filter(|_| old != new) {
            touches.push(clusters(match &mcs.selector {
                ClusterSelector::Labels(query) if !mcs.keeps_on_mismatch => Touched::Selected(query.clone()),
                _ => Touched::All,
            }));
            // A service is judged across all that want it.
            for other in fleet.multi.values().filter(|_| self.has_rollouts) {
                if other.services.iter().any(|theirs| mcs.services.iter().any(|ours| ours.id == theirs.id)) {
                    touches.push(rollouts(Touched::One(Key::new("", &other.name))));
                }
            }
        }
        touches
    }
}

fn clusters(rows: Touched) -> Touch {
    Touch { target: CLUSTER_DEPLOYMENTS.into(), rows }
}

fn rollouts(rows: Touched) -> Touch {
    Touch { target: MULTI_CLUSTER_SERVICES.into(), rows }
}

impl Related for Store {
    fn needs(&self) -> &[Need] {
        &self.needs
    }

    fn presence(&self, need: usize) -> Presence {
        self.fleet.read().presence(Kind::ALL[need]).clone()
    }

    fn set_presence(&self, need: usize, presence: Presence) -> Vec<Touch> {
        let (kind, mut fleet) = (Kind::ALL[need], self.fleet.write());
        let is_news = *fleet.presence(kind) != presence && presence != Presence::Loading;
        fleet.set_presence(kind, presence);
        match kind {
            _ if !is_news => Vec::new(),
            Kind::ClusterDeployment => vec![rollouts(Touched::All)],
            _ if fleet.is_loading(super::view::KINDS) => Vec::new(),
            _ => vec![clusters(Touched::All), rollouts(Touched::All)],
        }
    }

    fn put(&self, need: usize, _: &related::Kind, key: &Key, json: &str) -> Result<Vec<Touch>, String> {
        let change = Change::read(Kind::ALL[need], Some(json), self.detail).map_err(|error| error.to_string())?;
        Ok(self.apply(Kind::ALL[need], key, change))
    }

    fn remove(&self, need: usize, key: &Key) -> Vec<Touch> {
        let deletion = Change::read(Kind::ALL[need], None, self.detail);
        deletion.map(|change| self.apply(Kind::ALL[need], key, change)).unwrap_or_default()
    }

    fn is_quick(&self) -> bool {
        true
    }

    fn presence_in_files(&self, need: usize, targets: &[&str]) -> (Presence, Option<String>) {
        let fleet = self.fleet.read();
        let lacking = |kind: Kind| {
            let need = kind.need();
            Some(format!("warning: the files have no {}, so {}.", need.resource, need.without.unwrap_or_default()))
        };
        let kind = Kind::ALL[need];
        let any_deployment = |test: fn(&Value) -> bool| {
            targets.iter().any(|json| serde_json::from_str::<Value>(json).is_ok_and(|cd| test(&cd)))
        };
        match kind {
            Kind::ServiceSet if any_deployment(predates_service_sets) => (Presence::Missing, lacking(kind)),
            Kind::ServiceSet => {
                let remark = "warning: the files have no ServiceSets, so no service counts as ready.";
                (Presence::Listed, Some(remark.to_owned()))
            }
            // ServiceSets come first among the needs.
            Kind::MultiClusterService if fleet.sets.after(None).any(|set| !set.source.is_empty()) => {
                (Presence::Missing, lacking(kind))
            }
            Kind::SveltosCluster if any_deployment(looks_adopted) => (Presence::Missing, lacking(kind)),
            Kind::ClusterDeployment => (Presence::Missing, lacking(kind)),
            _ => (Presence::Missing, None),
        }
    }
}

/// Files cannot say that a kind does not exist, but an old k0rdent, or statline beside one, leaves traces.
fn predates_service_sets(cd: &Value) -> bool {
    cd["status"]["servicesRatio"] == "<unknown>" || cd.pointer("/status/services/0/clusterName").is_some()
}

fn looks_adopted(cd: &Value) -> bool {
    cd["spec"]["template"].as_str().is_some_and(|template| template.contains("adopted"))
}
