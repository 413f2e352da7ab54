//! The [`Fleet`] as the runtime sees it: what it needs, and which rows a change touches.

use std::collections::BTreeMap;

use compact_str::CompactString;
use jiff::{SignedDuration, Timestamp};
use serde_json::Value;
use statline_core::{
    api::meta::Key,
    related::{self, Presence, RelatedSet, Selection, Targets, Touch, Touched},
};

use crate::{
    Options,
    cells::Cells,
    fleet::{self, Change, Fleet, KindAndHost, Objects},
    kinds::{CLUSTER_DEPLOYMENTS, Kind, MULTI_CLUSTER_SERVICES},
    objects::{ClusterSelector, Detail, MultiClusterService},
    presences::Presences,
    reasons::Clock,
    region::{self, Link},
    selection,
    services::{self, Site},
};

pub struct Store {
    pub timeout: SignedDuration,
    pub detail: Detail,
    /// Whether the view of MultiClusterServices is on.
    pub has_rollouts: bool,
    /// Of each need.
    origins: Vec<KindAndHost>,
}

impl Store {
    pub fn related(options: &Options) -> RelatedSet<Self> {
        let has_rollouts = options.multi_cluster_services;
        let kinds = if has_rollouts { &Kind::ALL } else { Kind::OF_A_CLUSTER };
        let (needs, origins, objects) = fleet::lay_out(kinds, &options.regions);
        let detail = if options.full_messages { Detail::Full } else { Detail::Cell };
        RelatedSet::new(Self { timeout: options.provisioning_timeout, detail, has_rollouts, origins }, needs, objects)
    }

    /// `generation` is the object's.
    pub fn clock(&self, now: Timestamp, cells: Cells, generation: Option<i64>) -> Clock {
        Clock { now: now.into(), timeout: self.timeout, memory: cells.memory_at(generation, now.into()) }
    }

    fn apply(&self, fleet: &mut Fleet, need: usize, key: &Key, change: Change) -> Vec<Touch> {
        let origin = self.origins[need];
        let mut deployments = Vec::new();
        let mut touches = match &change {
            _ if *fleet.presence(need) != Presence::Listed => Vec::new(),
            Change::Multi(new) => self.touched_by_multi(fleet, fleet.multi.get(&key.name), new.as_ref()),
            Change::Region(new) if fleet.failing_regions.get(key) != new.as_ref() => everything(),
            _ => {
                deployments = fleet.concerned(origin, key, &change);
                Vec::new()
            }
        };

        let standings = |fleet: &Fleet| Vec::from_iter(deployments.iter().map(|key| self.standing(fleet, key)));
        let before = standings(fleet);
        fleet.apply(origin, key, change);
        let after = standings(fleet);
        for (before, after) in before.iter().zip(&after) {
            for name in before.keys().chain(after.keys()) {
                let stays_settled = before.get(name) == Some(&true) && after.get(name) == Some(&true);
                let touch = rollouts(Touched::One(Key::new("", name)));
                if !stays_settled && !touches.contains(&touch) {
                    touches.push(touch);
                }
            }
        }
        if origin.kind != Kind::ClusterDeployment {
            touches.extend(deployments.into_iter().map(|key| clusters(Touched::One(key))));
        }
        touches
    }

    /// Each MultiClusterService that counts a cluster or is still leaving it, and whether all is well with it there.
    fn standing(&self, fleet: &Fleet, deployment: &Key) -> BTreeMap<CompactString, bool> {
        let mut standing = BTreeMap::new();
        let (site, is_counted, is_calm) = match fleet.deployments.main(deployment) {
            _ if !self.has_rollouts => return standing,
            _ if deployment.name.is_empty() => (Site::Management, true, true),
            Some((_, cd)) => (
                Site::Cluster(cd),
                cd.deleted.is_none() && !fleet.is_only_a_dry_run(cd),
                !fleet.is_paused(cd) && region::outage(cd, fleet).is_none() && region::link(cd, fleet) != Link::Loading,
            ),
            None => return standing,
        };
        let services = services::judge(site, fleet, None);
        if is_counted {
            for mcs in &services.counted_by {
                standing.insert(mcs.name.clone(), is_calm && services.are_settled_for(&mcs.name));
            }
        }
        for source in services.deliveries.iter().map(|delivery| &delivery.set.source) {
            if fleet.multi.get(source).is_some_and(|mcs| mcs.deleted.is_some()) {
                standing.insert(source.clone(), false);
            }
        }
        standing
    }

    fn touched_by_multi(
        &self,
        fleet: &Fleet,
        old: Option<&MultiClusterService>,
        new: Option<&MultiClusterService>,
    ) -> Vec<Touch> {
        let mut touches = Vec::new();
        if old == new {
            return touches;
        }
        for mcs in old.iter().chain(&new) {
            touches.push(clusters(match &mcs.selector {
                ClusterSelector::Labels(query) if !mcs.keeps_on_mismatch => Touched::Selected(query.clone()),
                _ => Touched::All,
            }));
            for other in fleet.multi.values() {
                if self.has_rollouts && bears_on(mcs, other) {
                    touches.push(rollouts(Touched::One(Key::new("", &other.name))));
                }
            }
        }
        touches
    }
}

/// A service is judged across all that want it, and a dependency holds up both a rollout and a deletion.
fn bears_on(one: &MultiClusterService, other: &MultiClusterService) -> bool {
    let depends = |a: &MultiClusterService, b: &MultiClusterService| a.depends_on.iter().any(|name| *name == b.name);
    let is_shared = other.services.iter().any(|theirs| one.services.iter().any(|ours| ours.id == theirs.id));
    is_shared || depends(one, other) || depends(other, one)
}

fn everything() -> Vec<Touch> {
    vec![clusters(Touched::All), rollouts(Touched::All)]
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
        Change::read(self.origins[need].kind, Some(json), self.detail).map_err(|error| error.to_string())
    }

    fn put(&self, fleet: &mut Fleet, need: usize, key: &Key, change: Option<Change>) -> Vec<Touch> {
        let deletion = || Change::read(self.origins[need].kind, None, self.detail).ok();
        match change.or_else(deletion) {
            Some(change) => self.apply(fleet, need, key, change),
            None => Vec::new(),
        }
    }

    fn clear(&self, objects: &mut Objects, need: usize) {
        objects.clear(self.origins[need]);
    }

    fn touched_by_presence(&self, fleet: &Fleet, need: usize) -> Vec<Touch> {
        let origin = self.origins[need];
        match origin.kind {
            _ if fleet.is_awaited(need) => Vec::new(),
            Kind::ClusterDeployment => vec![rollouts(Touched::All)],
            _ if fleet.is_loading(Kind::OF_A_CLUSTER) => Vec::new(),
            _ if region::link_to(fleet.host(origin), fleet) == Link::Loading => Vec::new(),
            _ => everything(),
        }
    }

    fn select(&self, fleet: &Fleet, need: usize, targets: &Targets) -> Selection {
        selection::select(fleet, self.origins[need], targets)
    }

    fn absent_from_files(&self, fleet: &Fleet, need: usize, targets: &Targets) -> (Presence, Option<String>) {
        let (kind, need) = (self.origins[need].kind, &fleet.needs()[need]);
        let lacking = Some(format!("warning: the files have no {need}, so {}.", need.consequence()));
        let uses_sveltos = || fleet.sets.after(None).any(|set| set.has_default_provider && !set.services.is_empty());
        let any_deployment = |test: fn(&Value) -> bool| {
            targets.objects.values().any(|json| serde_json::from_str::<Value>(json).is_ok_and(|cd| test(&cd)))
        };
        match kind {
            Kind::ServiceSet if any_deployment(predates_service_sets) => (Presence::Missing, lacking),
            Kind::ServiceSet => {
                let remark = "warning: the files have no ServiceSets, so no service counts as ready.";
                (Presence::Listed, Some(remark.to_owned()))
            }
            // ServiceSets come first among the needs.
            Kind::MultiClusterService if fleet.sets.after(None).any(|set| !set.source.is_empty()) => {
                (Presence::Missing, lacking)
            }
            Kind::SveltosCluster if any_deployment(looks_adopted) => (Presence::Missing, lacking),
            Kind::ClusterSummary if uses_sveltos() => (Presence::Missing, lacking),
            Kind::ClusterDeployment => (Presence::Missing, lacking),
            _ => (Presence::Missing, None),
        }
    }
}

/// Files cannot say that a kind does not exist, but an old k0rdent, or statline beside one, leaves traces.
fn predates_service_sets(cd: &Value) -> bool {
    let is_cut_off = cd["status"]["shortStatusReason"] == "RegionUnreachable";
    (cd["status"]["servicesRatio"] == "<unknown>" && !is_cut_off)
        || cd.pointer("/status/services/0/clusterName").is_some()
}

fn looks_adopted(cd: &Value) -> bool {
    cd["spec"]["template"].as_str().is_some_and(|template| template.contains("adopted"))
}
