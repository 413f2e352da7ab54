//! How one MultiClusterService's services stand across its clusters.

use std::{
    collections::{BTreeMap, BTreeSet},
    hash::{DefaultHasher, Hash},
};

use statline_core::{
    api::meta::Key,
    source::{
        explanation::Cause,
        status::{Time, Word},
    },
};

use super::groups::Groups;
use crate::{
    facts::Facts,
    fault_age::FaultAge,
    fleet::Fleet,
    objects::{ClusterDeployment, MultiClusterService},
    reasons::{Clock, Reason, Verdict},
    region::{self, Link},
    rules,
    services::{self, Services, Site, State, Whose},
    times::{earliest, latest},
};

const MANAGEMENT_CLUSTER: &str = "(management cluster)";

#[derive(Debug, Default)]
pub struct Tally {
    pub total: usize,
    pub ready: usize,
    pub failed: usize,
    /// A hash of the clusters whose labels match.
    pub selected: DefaultHasher,
    /// The services that are not ready on some cluster.
    pub unready: BTreeSet<Key>,

    /// Clusters by what is wrong there.
    pub faults: Groups,
    /// Which spec the faults are about.
    pub age: FaultAge,
    /// Clusters whose region has just stopped answering.
    pub unknown: Groups,
    /// Clusters that have work left, and those on which a pause or a dry run holds it up.
    pub waits: Groups,
    pub paused: Groups,
    /// How many of the waiting clusters `dependsOn` holds back.
    pub held_back: usize,
    /// Paused clusters that look ready, with when they became so. Sveltos would not say if it had a change to apply.
    pub ready_but_paused: Vec<(String, Option<Time>)>,

    /// Once it is being deleted: the clusters that still have a set of it, and the others that depend on it.
    pub remaining: Vec<String>,
    pub removal_failures: Groups,
    pub dependents: Vec<String>,

    pub last_progress: Option<Time>,
    /// Where its cells remember nothing, the best guess at when the wait began. `None` for a cluster with no guess.
    pub waiting_since: Vec<Option<Time>>,
    pub ready_since: Option<Time>,
    /// When the first of the clusters that are at work times out.
    pub deadline: Option<Time>,
    /// When a cluster's own verdict may change.
    pub next_look: Option<Time>,

    /// Some cluster is in a region that has a kubeconfig.
    pub has_links: bool,
    pub awaits_a_region: bool,
    /// See [`Link::is_for_the_writer`].
    pub is_for_the_writer: bool,
    pub region_to_blame: Option<String>,
    pub unread_regions: BTreeSet<String>,

    /// For `why`: each service's clusters, by whether it is ready there and by what runs.
    pub versions: Option<BTreeMap<Key, ClustersByVersion>>,
    pub has_untraced: bool,
}

pub type ClustersByVersion = BTreeMap<(bool, Option<String>), Vec<String>>;

impl Tally {
    pub fn new(with_versions: bool) -> Self {
        Self { versions: with_versions.then(BTreeMap::new), ..Self::default() }
    }

    pub fn add_cluster(&mut self, mcs: &MultiClusterService, cd: &ClusterDeployment, fleet: &Fleet, clock: &Clock) {
        let is_selected = mcs.selector.matches(&cd.labels) != Some(false);
        if !is_selected && mcs.deleted.is_none() {
            return;
        }
        cd.key.hash(&mut self.selected);
        let name = || cd.key.to_string();
        let services = services::judge(Site::Cluster(cd), fleet, Some(mcs));
        self.note_remains(mcs, name, &services);
        if !counts(mcs, &services) || cd.deleted.is_some() || fleet.is_only_a_dry_run(cd) {
            return;
        }

        let link = region::link(cd, fleet);
        self.has_links |= link != Link::None;
        self.awaits_a_region |= link == Link::Loading;
        self.is_for_the_writer |= link.is_for_the_writer(cd.cells);
        self.unread_regions.extend(region::unread(cd, fleet));
        if let Some(outage) = region::outage(cd, fleet) {
            return self.add_cut_off(mcs, cd, outage, clock);
        }

        let is_paused = fleet.is_paused(cd);
        if !self.add(mcs, name, &services) {
            let facts = Facts::gather(cd, fleet, cd.cells, *clock);
            self.look_at(facts.next_look());
            self.add_unready(mcs, &name(), &services, Some(rules::decide(&facts)), is_paused, fleet);
        } else if services.may_hide_a_change(&mcs.name, is_paused) && services.are_done(Whose::Multi(&mcs.name)) {
            self.ready_but_paused.push((name(), services.ready_since(Whose::Multi(&mcs.name))));
        }
    }

    /// Adds what does not belong to a ClusterDeployment.
    pub fn finish(&mut self, mcs: &MultiClusterService, fleet: &Fleet) {
        let dependents = fleet.multi.values().filter(|other| other.depends_on.iter().any(|name| *name == mcs.name));
        self.dependents = dependents.map(|other| other.name.to_string()).collect();

        let name = || MANAGEMENT_CLUSTER.to_owned();
        let services = services::judge(Site::Management, fleet, Some(mcs));
        self.note_remains(mcs, name, &services);
        if counts(mcs, &services) && !self.add(mcs, name, &services) {
            self.add_unready(mcs, MANAGEMENT_CLUSTER, &services, None, false, fleet);
        }
    }

    fn look_at(&mut self, time: Option<Time>) {
        self.next_look = earliest([self.next_look, time]);
    }

    fn note_remains(&mut self, mcs: &MultiClusterService, name: impl Fn() -> String, services: &Services) {
        if mcs.deleted.is_none() || services.deliveries.iter().all(|delivery| delivery.set.source != mcs.name) {
            return;
        }
        self.remaining.push(name());
        if let Some(removal) = services.removals(Whose::Multi(&mcs.name)).find(|removal| removal.failure.is_some()) {
            self.removal_failures.add(&name(), Reason::DeletionBlocked, &removal.cause());
        }
    }

    fn add_cut_off(&mut self, mcs: &MultiClusterService, cd: &ClusterDeployment, outage: Cause, clock: &Clock) {
        self.total += 1;
        for service in mcs.wanted() {
            self.unready.insert(service.id.clone());
            self.note_version(&service.id, false, || None, || cd.key.to_string());
        }
        let verdict = region::verdict(outage.clone(), &Clock { memory: cd.cells.memory, ..*clock });
        self.look_at(verdict.expires);
        if verdict.word == Word::Degraded {
            self.add_fault(&cd.key.to_string(), verdict.reason, &outage, FaultAge::Current);
            self.failed += 1;
            self.region_to_blame = self.region_to_blame.take().or(region::blame(cd));
        } else {
            self.unknown.add(&cd.key.to_string(), verdict.reason, &outage);
        }
    }

    fn add_fault(&mut self, name: &str, reason: Reason, cause: &Cause, age: FaultAge) {
        self.faults.add(name, reason, cause);
        self.age = self.age.max(age);
    }

    /// Most clusters are settled, so a name is made only on demand.
    fn note_version(
        &mut self,
        service: &Key,
        is_ready: bool,
        running: impl FnOnce() -> Option<String>,
        name: impl FnOnce() -> String,
    ) {
        if let Some(versions) = &mut self.versions {
            versions.entry(service.clone()).or_default().entry((is_ready, running())).or_default().push(name());
        }
    }

    /// Counts a cluster. Returns false if it is neither ready nor has a fault, and so is left to `add_unready`.
    fn add(&mut self, mcs: &MultiClusterService, name: impl Fn() -> String + Copy, services: &Services) -> bool {
        let whose = Whose::Multi(&mcs.name);
        self.total += 1;
        self.ready_since = latest([self.ready_since, services.ready_since(whose)]);
        for entry in services.judged(whose) {
            let is_ready = entry.finding.state == State::Ready;
            if !is_ready {
                self.unready.insert(entry.service.id.clone());
            }
            self.has_untraced |= entry.finding.set.is_some() && !entry.finding.is_traced;
            self.note_version(&entry.service.id, is_ready, || entry.finding.running(), name);
        }

        let faults = services.faults(whose);
        let is_done = services.are_done(whose) && faults.iter().all(|fault| fault.reason != Reason::ResourcesFailed);
        self.ready += usize::from(is_done);
        let Some(first) = faults.first() else { return is_done };
        let age = faults.iter().map(|fault| fault.age).max().unwrap_or_default();
        self.add_fault(&name(), first.reason, &first.cause, age);
        self.failed += usize::from(!is_done);
        true
    }

    /// A service that cannot get on, or that the cluster's own `verdict` calls stuck, counts as failed.
    fn add_unready(
        &mut self,
        mcs: &MultiClusterService,
        name: &str,
        services: &Services,
        verdict: Option<Verdict>,
        is_paused: bool,
        fleet: &Fleet,
    ) {
        let whose = Whose::Multi(&mcs.name);
        let Some(wait) = services.waits(whose).into_iter().next() else { return };
        if services.are_dry_runs(whose) {
            return self.paused.add(name, Reason::ServicesDryRun, &wait);
        }
        let fault = verdict.as_ref().and_then(|verdict| match (verdict.word, verdict.reason) {
            _ if services.are_paused(whose) => None,
            (_, Reason::ServiceStuck) => Some((verdict.reason, &wait, services.age_of_a_timeout(whose))),
            (Word::Failed, _) | (_, Reason::ClusterUnreachable | Reason::ClusterMissing) => {
                Some((verdict.reason, verdict.causes.first()?, FaultAge::Current))
            }
            _ => None,
        });
        if let Some((reason, cause, age)) = fault {
            self.add_fault(name, reason, cause, age);
            self.failed += 1;
            return;
        }
        if is_paused || services.are_paused(whose) {
            let reason = if is_paused { Reason::ClusterPaused } else { Reason::ServicesPaused };
            return self.paused.add(name, reason, &wait);
        }

        self.waits.add(name, Reason::ServicesDeploying, &wait);
        self.held_back += usize::from(is_held_back(mcs, services, fleet));
        self.last_progress = latest([self.last_progress, services.last_progress(whose)]);
        self.waiting_since.push(services.waiting_since(whose, None));
        // A cluster that is at work times out by itself, and until then so much is progress.
        if let Some(verdict) = verdict.filter(|verdict| verdict.word.is_work()) {
            self.deadline = earliest([self.deadline, verdict.expires]);
        }
    }
}

fn counts(mcs: &MultiClusterService, services: &Services) -> bool {
    services.counted_by.iter().any(|counting| counting.name == mcs.name)
}

/// kcm neither makes nor updates a set while a dependency is not ready on the cluster. Before v1.12 it does not say so.
fn is_held_back(mcs: &MultiClusterService, services: &Services, fleet: &Fleet) -> bool {
    let whose = Whose::Multi(&mcs.name);
    let is_unreleased = services.unready(whose).any(|entry| entry.finding.is_unreleased())
        || services.removals(whose).any(|removal| removal.is_unreleased());
    let has_no_set = services.deliveries.iter().all(|delivery| delivery.set.source != mcs.name);
    let is_unmet = |dependency: &String| {
        has_no_set || !fleet.multi.contains_key(dependency.as_str()) || !services.are_done(Whose::Multi(dependency))
    };
    is_unreleased && mcs.depends_on.iter().any(is_unmet)
}
