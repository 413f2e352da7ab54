//! SERVICES: what is wanted on one cluster, and how each of those stands. Both views judge a service here.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::{
    fleet::Fleet,
    kinds::Kind,
    objects::{ClusterDeployment, Condition, MultiClusterService, Report, Service, ServiceSet, Time},
    reasons::Reason,
};
use crate::{api::meta::Key, source::explanation::Cause};

/// A cluster that services go on.
#[derive(Clone, Copy)]
pub enum Site<'a> {
    Cluster(&'a ClusterDeployment),
    Management,
}

#[derive(Debug, Default)]
pub struct Services<'a> {
    pub wanted: BTreeMap<&'a Key, Wanted<'a>>,
    /// The MultiClusterServices that have this among their clusters.
    pub counted_by: Vec<&'a MultiClusterService>,
    /// What will not pass by waiting, the most telling first.
    pub faults: Vec<Fault<'a>>,
    pub sets: Vec<&'a ServiceSet>,
}

#[derive(Debug, Default)]
pub struct Wanted<'a> {
    /// Nearly always one, and a count of the fleet makes them for every cluster.
    pub wishes: SmallVec<[Wish<'a>; 1]>,
    pub state: State,
    /// The report that the state comes from.
    pub report: Option<(&'a ServiceSet, &'a Report)>,
}

/// One source's wish for a service.
#[derive(Debug)]
pub struct Wish<'a> {
    /// A MultiClusterService's name; empty for the ClusterDeployment itself.
    pub source: &'a str,
    pub service: &'a Service,
}

/// Of several reports on one service, the one with the last state here counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    /// In no ServiceSet's status, as when `dependsOn` holds it back.
    #[default]
    Waiting,
    /// Failed only because another source's set manages it.
    Outbid,
    /// Deployed at a template that nobody wants.
    Outdated,
    Busy,
    /// Deployed, at a version that kcm has not seen on the cluster yet.
    Unconfirmed,
    Failed,
    Ready,
}

#[derive(Debug)]
pub struct Fault<'a> {
    pub reason: Reason,
    pub cause: Cause,
    pub sources: Vec<&'a str>,
}

/// Counts what is wanted, where kcm counts only what ServiceSets have come to list. `fresh` stands in for the fleet's
/// copy of it.
pub fn judge<'a>(site: Site<'a>, fleet: &'a Fleet, fresh: Option<&'a MultiClusterService>) -> Services<'a> {
    let mut services = Services::default();
    match site {
        Site::Cluster(cd) => services.want_on_a_cluster(cd, fleet, fresh),
        Site::Management => services.want_on_the_management_cluster(fleet, fresh),
    }
    for set in &services.sets {
        for report in &set.reports {
            let Some(wanted) = services.wanted.get_mut(&report.service.id) else { continue };
            let state = state(report, set, &wanted.wishes);
            if wanted.report.is_none() || state > wanted.state {
                wanted.state = state;
                wanted.report = Some((set, report));
            }
        }
    }
    services.find_faults();
    services
}

fn state(report: &Report, set: &ServiceSet, wishes: &[Wish]) -> State {
    // Older reports name no template, and with no health rules none names a version.
    let agree = |a: &str, b: &str| a == b || a.is_empty() || b.is_empty();
    let Report { service, .. } = report;
    let released = set.services.iter().find(|released| released.id == service.id);
    match report.state.as_str() {
        "Deployed" if !wishes.iter().any(|wish| agree(&wish.service.template, &service.template)) => State::Outdated,
        "Deployed" if released.is_some_and(|released| !agree(&released.version, &service.version)) => {
            State::Unconfirmed
        }
        "Deployed" => State::Ready,
        "Failed" if report.trouble.as_ref().is_some_and(|trouble| is_conflict(&trouble.message)) => State::Outbid,
        "Failed" => State::Failed,
        _ => State::Busy,
    }
}

/// Sveltos lets one profile manage a release, and fails the others.
fn is_conflict(message: &str) -> bool {
    message.contains("cannot manage") || message.contains("managing it")
}

impl<'a> Services<'a> {
    fn want(&mut self, source: &'a str, services: &'a [Service]) {
        for service in services {
            self.wanted.entry(&service.id).or_default().wishes.push(Wish { source, service });
        }
    }

    fn want_on_a_cluster(
        &mut self,
        cd: &'a ClusterDeployment,
        fleet: &'a Fleet,
        fresh: Option<&'a MultiClusterService>,
    ) {
        self.sets.extend(fleet.sets.of(&cd.key).iter().map(|(_, set)| set));
        self.want("", &cd.services);
        let selecting = fleet.selecting(&cd.key, &cd.labels).into_iter().filter(|mcs| is_in_force(mcs, fresh));
        for mcs in selecting.chain(fresh.filter(|mcs| mcs.selector.matches(&cd.labels) == Some(true))) {
            self.want(&mcs.name, &mcs.services);
            self.counted_by.push(mcs);
        }

        // Where no selector decides, what a set has is what is wanted.
        for set in self.sets.clone().into_iter().filter(|set| !set.source.is_empty()) {
            let known = fleet.multi.get(&set.source).filter(|mcs| is_in_force(mcs, fresh));
            let Some(mcs) = known.or(fresh.filter(|mcs| mcs.name == set.source)) else {
                if !fleet.has(Kind::MultiClusterService) {
                    self.want(&set.source, &set.services);
                }
                continue;
            };
            match mcs.selector.matches(&cd.labels) {
                None => {
                    self.want(&set.source, &set.services);
                    self.counted_by.push(mcs);
                }
                Some(false) if mcs.keeps_on_mismatch => self.want(&set.source, &set.services),
                Some(_) => {}
            }
        }
    }

    fn want_on_the_management_cluster(&mut self, fleet: &'a Fleet, fresh: Option<&'a MultiClusterService>) {
        self.sets.extend(fleet.sets.namesakes("").flat_map(|(_, sets)| sets).map(|(_, set)| set));
        let all = fleet.multi.values().filter(|mcs| is_in_force(mcs, fresh)).chain(fresh);
        for mcs in all.filter(|mcs| mcs.manages_self) {
            self.want(&mcs.name, &mcs.services);
            self.counted_by.push(mcs);
        }
    }

    fn find_faults(&mut self) {
        let mut faults = Vec::new();
        for (id, wanted) in &self.wanted {
            // To be outbid by a source that nobody sees is a failure like any other.
            if wanted.state == State::Failed || (wanted.state == State::Outbid && wanted.wishes.len() == 1) {
                faults.push(Fault {
                    reason: Reason::ServiceFailed,
                    cause: wanted.cause(id),
                    sources: wanted.sources(),
                });
            }
        }
        for set in &self.sets {
            if let Some(failure) = &set.build_failure {
                faults.push(Fault {
                    reason: Reason::ServiceFailed,
                    cause: failure.cause(),
                    sources: vec![&set.source],
                });
            }
        }
        for mcs in &self.counted_by {
            if let Some(rejection) = &mcs.rejection
                && self.unready().any(|(_, wanted)| wanted.is_from(&mcs.name))
            {
                let cause = Cause {
                    message: format!("MultiClusterService {}: {}", mcs.name, rejection.message()),
                    ..rejection.cause()
                };
                faults.push(Fault { reason: Reason::ServiceRejected, cause, sources: vec![&mcs.name] });
            }
        }
        let idle: Vec<&str> = self.sets_in_use().filter(|set| set.provider_down).map(|set| &*set.source).collect();
        if !idle.is_empty() {
            let cause =
                Cause::new("The provider of the services is not ready, so nothing deploys or checks them", None);
            faults.push(Fault { reason: Reason::ServiceProviderDown, cause, sources: idle });
        }
        self.faults = faults;
    }

    /// The sets of the sources that want something.
    fn sets_in_use(&self) -> impl Iterator<Item = &'a ServiceSet> {
        self.sets.iter().copied().filter(|set| self.wanted.values().any(|wanted| wanted.is_from(&set.source)))
    }

    pub fn total(&self) -> usize {
        self.wanted.len()
    }

    pub fn ready(&self) -> usize {
        self.total() - self.unready().count()
    }

    pub fn unready(&self) -> impl Iterator<Item = (&'a Key, &Wanted<'a>)> {
        self.wanted.iter().filter(|(_, wanted)| wanted.state != State::Ready).map(|(id, wanted)| (*id, wanted))
    }

    pub fn are_settled_for(&self, source: &str) -> bool {
        !self.unready().any(|(_, wanted)| wanted.is_from(source))
            && !self.faults.iter().any(|fault| fault.sources.contains(&source))
    }

    /// Whether some are not ready, and all of those are in sets that somebody has paused.
    pub fn are_paused(&self) -> bool {
        let is_paused = |wanted: &Wanted| self.sets.iter().any(|set| set.paused && wanted.is_from(&set.source));
        self.ready() < self.total() && self.unready().all(|(_, wanted)| is_paused(wanted))
    }

    /// The oldest sign that reports are not being collected.
    pub fn uncollected(&self) -> Option<&'a Condition> {
        let sets = self.sets_in_use().filter(|set| !set.paused);
        sets.filter_map(|set| set.uncollected.as_deref()).min_by_key(|condition| condition.since)
    }

    /// Why those that are not ready are not, the most telling first. With a `source`, only its own.
    pub fn waits(&self, source: Option<&str>) -> Vec<Cause> {
        let mut unready: Vec<_> = self.unready().collect();
        unready.retain(|(_, wanted)| source.is_none_or(|source| wanted.is_from(source)));
        unready.sort_by_key(|(_, wanted)| std::cmp::Reverse((wanted.trouble().is_some(), wanted.state)));
        unready.into_iter().map(|(id, wanted)| wanted.cause(id)).collect()
    }

    /// The last sign of progress towards the services that are not ready.
    pub fn last_progress(&self) -> Option<Time> {
        // One that has no report may be waiting for any other.
        let waits_for_any = self.unready().any(|(_, wanted)| wanted.report.is_none());
        let matters = |source: &str| waits_for_any || self.unready().any(|(_, wanted)| wanted.is_from(source));
        let mut last = None;
        for mcs in self.counted_by.iter().filter(|mcs| matters(&mcs.name)) {
            last = last.max(mcs.created);
        }
        for set in self.sets.iter().filter(|set| matters(&set.source)) {
            last = last.max(set.created);
        }
        for wanted in self.wanted.values() {
            let Some((set, report)) = wanted.report.filter(|(set, _)| matters(&set.source)) else { continue };
            if wanted.state == State::Ready || (wanted.state == State::Busy && !set.rewrites_times) {
                last = last.max(report.since);
            }
        }
        last
    }

    /// The best guess at when the wait began, for a cluster whose cells do not say. `None` if it may be just now.
    pub fn waiting_since(&self, own_spec_since: Option<Time>) -> Option<Time> {
        let guess = |wanted: &Wanted| match wanted.report {
            Some((_, report)) if wanted.state == State::Busy => wanted.trouble_since().or(report.since),
            // At the start of an upgrade, a report's time is that of the last one.
            Some(_) => None,
            None if wanted.is_from("") => own_spec_since,
            None => {
                let source = self.counted_by.iter().find(|mcs| wanted.is_from(&mcs.name))?;
                source.created.filter(|_| source.generation == Some(1))
            }
        };
        self.unready().filter_map(|(_, wanted)| guess(wanted)).min()
    }

    /// The MultiClusterService that answers for all that is wrong here, or the first of several.
    pub fn blame(&self) -> Option<&'a str> {
        let mut groups: Vec<Vec<&'a str>> = self.faults.iter().map(|fault| fault.sources.clone()).collect();
        if groups.is_empty() {
            groups.extend(self.unready().map(|(_, wanted)| wanted.sources()));
        }
        let answers = |source: &&str| self.counted_by.iter().any(|mcs| mcs.name == **source);
        let blamed: Option<Vec<&str>> = groups.into_iter().map(|sources| sources.into_iter().find(answers)).collect();
        blamed?.first().copied()
    }
}

/// One that is terminating wants nothing.
fn is_in_force(mcs: &MultiClusterService, fresh: Option<&MultiClusterService>) -> bool {
    mcs.deleted.is_none() && fresh.is_none_or(|fresh| fresh.name != mcs.name)
}

impl<'a> Wanted<'a> {
    pub fn is_from(&self, source: &str) -> bool {
        self.wishes.iter().any(|wish| wish.source == source)
    }

    fn sources(&self) -> Vec<&'a str> {
        self.wishes.iter().map(|wish| wish.source).collect()
    }

    fn trouble(&self) -> Option<&str> {
        Some(&self.report?.1.trouble.as_ref()?.message)
    }

    fn trouble_since(&self) -> Option<Time> {
        self.report?.1.trouble.as_ref()?.since
    }

    /// What there is to say about its state.
    pub fn remark(&self) -> String {
        let template = self.wishes.first().map_or("", |wish| &wish.service.template);
        let Some((set, report)) = self.report else { return "no ServiceSet reports on it yet".to_owned() };
        let Report { service, .. } = report;
        match (self.state, self.trouble()) {
            (State::Ready, _) => String::new(),
            (State::Outdated, _) => format!("{} is deployed, and {template} is wanted", service.template),
            (State::Unconfirmed, _) => {
                let released = set.services.iter().find(|released| released.id == service.id);
                let version = released.map_or("", |released| &released.version);
                format!("version {} is on the cluster, and {version} is not confirmed", service.version)
            }
            (_, Some(message)) => message.to_owned(),
            (_, None) => format!("it is {}", report.state),
        }
    }

    fn cause(&self, id: &Key) -> Cause {
        let reported = self.report.filter(|_| matches!(self.state, State::Failed | State::Outbid | State::Busy));
        let since = self.trouble_since().or(reported.and_then(|(_, report)| report.since));
        Cause::new(format!("Service {id}: {}", self.remark()), since.map(Time::timestamp))
    }
}
