//! The [`Fleet`] as the runtime sees it: what it needs, and which rows a change touches.

use std::collections::BTreeMap;

use compact_str::CompactString;
use jiff::SignedDuration;

use serde_json::Value;

use super::{
    CLUSTER_DEPLOYMENTS, MULTI_CLUSTER_SERVICES,
    fleet::{Change, Fleet, Objects},
    kinds::Kind,
    objects::{ClusterSelector, Detail, MultiClusterService},
    selection,
    services::{self, Site},
};
use crate::{
    api::meta::Key,
    related::{self, Presence, RelatedSet, Selection, Targets, Touch, Touched},
    source::registry::Options,
};

pub struct Store {
    pub timeout: SignedDuration,
    pub detail: Detail,
    /// Whether the view of MultiClusterServices is on.
    pub has_rollouts: bool,
}

impl Store {
    pub fn related(options: &Options) -> RelatedSet<Self> {
        let has_rollouts = options.multi_cluster_services;
        let kinds = Kind::ALL.into_iter().filter(|kind| has_rollouts || *kind != Kind::ClusterDeployment);
        let store = Self {
            timeout: options.provisioning_timeout,
            detail: if options.full_messages { Detail::Full } else { Detail::Cell },
            has_rollouts,
        };
        RelatedSet::new(store, kinds.map(Kind::need).collect(), Objects::default())
    }

    fn apply(&self, fleet: &mut Fleet, kind: Kind, key: &Key, change: Change) -> Vec<Touch> {
        if !fleet.has(kind) {
            fleet.apply(key, change);
            return Vec::new();
        }
        if let Change::Multi(new) = &change {
            let touches = self.touched_by_multi(fleet, fleet.multi.get(&key.name), new.as_ref());
            fleet.apply(key, change);
            return touches;
        }

        let deployments = fleet.concerned(key, &change);
        let standings = |fleet: &Fleet| Vec::from_iter(deployments.iter().map(|key| self.standing(fleet, key)));
        let before = standings(fleet);
        fleet.apply(key, change);
        let after = standings(fleet);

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

impl related::Store for Store {
    type Objects = Objects;
    type Trimmed = Change;

    fn trim(&self, need: usize, _: &related::Kind, _: &Key, json: &str) -> Result<Change, String> {
        Change::read(Kind::ALL[need], Some(json), self.detail).map_err(|error| error.to_string())
    }

    fn put(&self, fleet: &mut Fleet, need: usize, key: &Key, change: Option<Change>) -> Vec<Touch> {
        let kind = Kind::ALL[need];
        let deletion = || Change::read(kind, None, self.detail).ok();
        match change.or_else(deletion) {
            Some(change) => self.apply(fleet, kind, key, change),
            None => Vec::new(),
        }
    }

    fn clear(&self, objects: &mut Objects, need: usize) {
        objects.clear(Kind::ALL[need]);
    }

    fn touched_by_presence(&self, fleet: &Fleet, need: usize) -> Vec<Touch> {
        match Kind::ALL[need] {
            _ if *fleet.presence(need) == Presence::Loading => Vec::new(),
            Kind::ClusterDeployment => vec![rollouts(Touched::All)],
            _ if fleet.is_loading(super::view::KINDS) => Vec::new(),
            _ => vec![clusters(Touched::All), rollouts(Touched::All)],
        }
    }

    fn select(&self, fleet: &Fleet, need: usize, targets: &Targets) -> Selection {
        selection::select(fleet, Kind::ALL[need], targets)
    }

    fn absent_from_files(&self, fleet: &Fleet, need: usize, targets: &Targets) -> (Presence, Option<String>) {
        let lacking = |kind: Kind| {
            let need = kind.need();
            Some(format!("warning: the files have no {need}, so {}.", need.consequence()))
        };
        let kind = Kind::ALL[need];
        let any_deployment = |test: fn(&Value) -> bool| {
            targets.objects.values().any(|json| serde_json::from_str::<Value>(json).is_ok_and(|cd| test(&cd)))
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
