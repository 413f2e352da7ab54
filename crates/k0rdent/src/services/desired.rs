//! The services that are desired on one cluster, and the questions that the rules ask of them.

use std::cmp::Reverse;

use statline_core::{
    api::meta::Key,
    source::{explanation::Cause, status::Time},
};

use super::hops::{Delivery, Finding, State};
use crate::{
    fault_age::FaultAge,
    objects::{Condition, MultiClusterService, Service, ServiceSet, ServiceType},
    reasons::Reason,
    times::latest,
};

#[derive(Debug, Default)]
pub struct Services<'a> {
    /// By service, and then by source.
    pub entries: Vec<DesiredService<'a>>,
    pub removals: Vec<Removal<'a>>,
    /// The MultiClusterServices that have this among their clusters.
    pub counted_by: Vec<&'a MultiClusterService>,
    pub deliveries: Vec<Delivery<'a>>,
}

/// A service as one source wants it.
#[derive(Debug)]
pub struct DesiredService<'a> {
    /// A MultiClusterService's name; empty for the ClusterDeployment itself.
    pub source: &'a str,
    pub service: &'a Service,
    pub finding: Finding<'a>,
}

/// The releases of one set that nobody wants, and that are not gone yet.
#[derive(Debug)]
pub struct Removal<'a> {
    pub delivery: Delivery<'a>,
    pub releases: Vec<&'a Key>,
    pub failure: Option<&'a str>,
}

/// Whose entries a question is about.
#[derive(Clone, Copy)]
pub enum Whose<'a> {
    /// The cluster's. A service counts once, and is ready if it is as any of its sources wants it.
    Cluster,
    /// Those of the MultiClusterService of this name, each of which must be met.
    Multi(&'a str),
}

/// What will not pass by waiting.
#[derive(Debug)]
pub struct Fault<'a> {
    pub reason: Reason,
    pub cause: Cause,
    pub source: &'a str,
    pub age: FaultAge,
}

impl Whose<'_> {
    fn includes(self, source: &str) -> bool {
        match self {
            Self::Cluster => true,
            Self::Multi(name) => name == source,
        }
    }
}

impl<'a> Services<'a> {
    /// The entries for each service.
    pub fn by_service(&self) -> impl Iterator<Item = &[DesiredService<'a>]> {
        self.entries.chunk_by(|a, b| a.service.id == b.service.id)
    }

    /// For each service, the entry that has got furthest.
    pub fn judged(&self, whose: Whose) -> impl Iterator<Item = &DesiredService<'a>> {
        self.by_service().filter_map(move |entries| {
            entries.iter().filter(|entry| whose.includes(entry.source)).max_by_key(|entry| entry.finding.state)
        })
    }

    pub fn unready(&self, whose: Whose) -> impl Iterator<Item = &DesiredService<'a>> {
        self.judged(whose).filter(|entry| entry.finding.state != State::Ready)
    }

    pub fn removals(&self, whose: Whose) -> impl Iterator<Item = &Removal<'a>> {
        self.removals.iter().filter(move |removal| whose.includes(&removal.delivery.set.source))
    }

    pub fn total(&self) -> usize {
        self.by_service().count()
    }

    pub fn ready(&self) -> usize {
        self.total() - self.unready(Whose::Cluster).count()
    }

    /// Whether every wanted service is ready, and every other one gone.
    pub fn are_done(&self, whose: Whose) -> bool {
        self.unready(whose).next().is_none() && self.removals(whose).next().is_none()
    }

    pub fn are_settled_for(&self, source: &str) -> bool {
        self.are_done(Whose::Multi(source)) && self.faults(Whose::Multi(source)).is_empty()
    }

    fn live_sets(&self) -> impl Iterator<Item = &'a ServiceSet> {
        self.deliveries.iter().map(|delivery| delivery.set).filter(|set| !set.terminating)
    }

    /// Whether a pause may hide a change to a source's set. Sveltos takes in a new spec then, and keeps its old status
    /// until its first pass after the pause.
    pub fn may_hide_a_change(&self, source: &str, is_paused: bool) -> bool {
        self.deliveries.iter().filter(|delivery| delivery.set.source == source).any(|delivery| {
            let is_suspended = delivery.summary.is_some_and(|summary| summary.status.suspended);
            (is_paused || is_suspended) && (delivery.set.has_changed || delivery.set.profile_behind)
        })
    }

    fn wants_something(&self, source: &str) -> bool {
        self.entries.iter().any(|entry| entry.source == source)
    }

    /// Whether a source has an entry that is not met, or a release that is not gone.
    fn is_awaited(&self, source: &str, whose: Whose) -> bool {
        let mut own = self.entries.iter().filter(|entry| entry.source == source);
        own.any(|own| self.unready(whose).any(|entry| entry.service.id == own.service.id))
            || self.removals(whose).any(|removal| removal.delivery.set.source == source)
    }

    /// The most telling first.
    pub fn faults(&self, whose: Whose) -> Vec<Fault<'a>> {
        let mut faults = Vec::new();
        for entry in self.unready(whose) {
            let reason = match (entry.finding.state, whose) {
                (State::Conflict, Whose::Multi(_)) => Reason::ServiceConflict,
                // No source of the cluster's holds the release, or its entry would be the one that counts.
                (State::Conflict | State::Failed, _) => Reason::ServiceFailed,
                _ => continue,
            };
            let age = match entry.finding.set {
                _ if entry.finding.is_of_an_earlier_spec => FaultAge::Earlier,
                Some(set) => FaultAge::of_report(set, entry.finding.since),
                None => FaultAge::Current,
            };
            faults.push(Fault { reason, cause: entry.cause(), source: entry.source, age });
        }
        faults.extend(self.faults_of_sources(whose));
        for removal in self.removals(whose).filter(|removal| removal.failure.is_some()) {
            let (set, cause) = (removal.delivery.set, removal.cause());
            let age = FaultAge::of_report(set, Time::of(cause.since));
            faults.push(Fault { reason: Reason::ServiceRemovalFailed, cause, source: &set.source, age });
        }
        for set in self.live_sets().filter(|set| whose.includes(&set.source)) {
            if let Some(failure) = set.build_failure() {
                let age = FaultAge::earlier_if(set.profile_behind);
                faults.push(Fault { reason: Reason::ServiceFailed, cause: failure.cause(), source: &set.source, age });
            }
        }
        for mcs in self.counted_by.iter().filter(|mcs| whose.includes(&mcs.name)) {
            if let Some(rejection) = &mcs.rejection
                && self.is_awaited(&mcs.name, whose)
            {
                let message = format!("MultiClusterService {}: {}", mcs.name, rejection.message());
                let (cause, age) = (Cause { message, ..rejection.cause() }, FaultAge::earlier_if(mcs.behind));
                faults.push(Fault { reason: Reason::ServiceRejected, cause, source: &mcs.name, age });
            }
        }
        let idle = self.live_sets().filter(|set| set.provider_down && whose.includes(&set.source));
        if let Some(set) = idle.filter(|set| self.wants_something(&set.source)).max_by_key(|set| &set.source) {
            let message = "The provider of the services is not ready, so nothing deploys or checks them";
            let (cause, age) = (Cause::new(message, None), FaultAge::Current);
            faults.push(Fault { reason: Reason::ServiceProviderDown, cause, source: &set.source, age });
        }
        faults
    }

    /// The failures that belong to a source as a whole, and to none of its services.
    fn faults_of_sources(&self, whose: Whose) -> Vec<Fault<'a>> {
        let mut faults = Vec::new();
        for delivery in &self.deliveries {
            let set = delivery.set;
            if set.terminating || !whose.includes(&set.source) {
                continue;
            }
            let since = delivery.summary.and_then(|summary| summary.applied);
            let mut add = |reason, what: &str, failure: &str| {
                let source = match set.source.as_str() {
                    "" => "the ClusterDeployment".to_owned(),
                    name => format!("MultiClusterService {name}"),
                };
                let cause = Cause::new(format!("{what} of {source}: {failure}"), since.map(Time::timestamp));
                faults.push(Fault { reason, cause, source: &set.source, age: FaultAge::of_report(set, since) });
            };
            let own = || self.unready(whose).filter(|entry| entry.source == set.source).map(|entry| &entry.finding);
            if let Some(failure) = own().find_map(|finding| finding.source_failure) {
                add(Reason::ServiceFailed, "Services", failure);
            }
            // A Resource service has the same failure as its own.
            let is_shown = own().any(|finding| {
                finding.state == State::Failed
                    && finding.report.is_some_and(|report| report.r#type == ServiceType::Resource)
            });
            if let Some(failure) = delivery.resources_failure().filter(|_| !is_shown) {
                let what = if set.source.is_empty() { "Credentials or policyRefs" } else { "policyRefs" };
                add(Reason::ResourcesFailed, what, failure);
            }
        }
        faults
    }

    /// Whether there is something left to do, and Sveltos is told to do none of it.
    pub fn are_dry_runs(&self, whose: Whose) -> bool {
        !self.are_done(whose)
            && self.unready(whose).all(|entry| entry.finding.state == State::DryRun)
            && self.removals(whose).all(|removal| removal.delivery.is_dry_run())
    }

    /// Whether there is something left to do, and all of it is for sets that somebody has paused.
    pub fn are_paused(&self, whose: Whose) -> bool {
        let is_paused = |source: &str| self.live_sets().any(|set| set.paused && set.source == source);
        !self.are_done(whose)
            && self.unready(whose).all(|entry| is_paused(entry.source))
            && self.removals(whose).all(|removal| removal.delivery.set.paused)
    }

    /// The oldest sign that reports are not being collected, of the sets that nothing else speaks for.
    pub fn uncollected(&self) -> Option<&'a Condition> {
        let untraced = self.deliveries.iter().filter(|delivery| !delivery.is_traced).map(|delivery| delivery.set);
        let in_use = untraced.filter(|set| !set.terminating && !set.paused && self.wants_something(&set.source));
        in_use.filter_map(|set| set.uncollected.as_deref()).min_by_key(|condition| condition.since)
    }

    /// Why they are not done, the most telling first.
    pub fn waits(&self, whose: Whose) -> Vec<Cause> {
        let mut unready: Vec<&DesiredService> = self.unready(whose).collect();
        unready.sort_by_key(|entry| Reverse(entry.finding.state));
        let mut causes: Vec<Cause> = unready.into_iter().map(DesiredService::cause).collect();
        causes.extend(self.removals(whose).map(Removal::cause));
        causes
    }

    /// A timeout may have run out on an earlier spec, while a later one is still travelling the hops.
    pub fn age_of_a_timeout(&self, whose: Whose) -> FaultAge {
        FaultAge::earlier_if(self.unready(whose).all(|DesiredService { finding, .. }| {
            matches!(finding.state, State::Pending | State::Provisioning)
                && finding.set.is_some_and(|set| set.has_changed)
        }))
    }

    /// The last sign of progress towards the services that are not ready.
    pub fn last_progress(&self, whose: Whose) -> Option<Time> {
        // One that has no report may be waiting for any other.
        let waits_for_any = self.unready(whose).any(|entry| entry.finding.report.is_none());
        let matters = |source: &str| waits_for_any || self.is_awaited(source, whose);
        let mut times = Vec::new();
        for mcs in self.counted_by.iter().filter(|mcs| matters(&mcs.name)) {
            times.push(mcs.created);
        }
        for delivery in self.deliveries.iter().filter(|delivery| !delivery.set.terminating) {
            if matters(&delivery.set.source) {
                times.extend([delivery.set.created, delivery.summary.and_then(|summary| summary.applied)]);
            }
        }
        for Finding { state, set, since, .. } in self.entries.iter().map(|entry| &entry.finding) {
            let Some(set) = set.filter(|set| matters(&set.source)) else { continue };
            if *state == State::Ready || (*state == State::Provisioning && !set.checks_health) {
                times.push(*since);
            }
        }
        latest(times)
    }

    /// When the last of the ready services became so.
    pub fn ready_since(&self, whose: Whose) -> Option<Time> {
        let ready = self.judged(whose).filter(|entry| entry.finding.state == State::Ready);
        ready.filter_map(|entry| entry.finding.since).max()
    }

    /// The best guess at when the wait began, for a row whose cells do not say. `None` if it may be just now.
    pub fn waiting_since(&self, whose: Whose, own_spec_since: Option<Time>) -> Option<Time> {
        let guess = |entry: &DesiredService| {
            // At the start of an upgrade a report's time is that of the last one, so the finding has none.
            if entry.finding.since.is_some() || entry.finding.report.is_some() {
                return entry.finding.since;
            }
            if entry.source.is_empty() {
                return own_spec_since;
            }
            let source = self.counted_by.iter().find(|mcs| mcs.name == entry.source)?;
            if source.generation == Some(1) { source.created } else { None }
        };
        self.unready(whose).filter_map(guess).min()
    }

    /// The MultiClusterService that answers for all that is wrong here, or the first of several.
    pub fn blame(&self) -> Option<&'a str> {
        let mut sources: Vec<&str> = self.faults(Whose::Cluster).iter().map(|fault| fault.source).collect();
        if sources.is_empty() {
            sources.extend(self.unready(Whose::Cluster).map(|entry| entry.source));
            sources.extend(self.removals.iter().map(|removal| removal.delivery.set.source.as_str()));
        }
        let all_answer = sources.iter().all(|source| self.counted_by.iter().any(|mcs| mcs.name == *source));
        if all_answer { sources.first().copied() } else { None }
    }
}

impl DesiredService<'_> {
    fn cause(&self) -> Cause {
        let Finding { remark, since, .. } = &self.finding;
        Cause::new(format!("Service {}: {remark}", self.service.id), since.map(Time::timestamp))
    }
}

impl Removal<'_> {
    pub fn cause(&self) -> Cause {
        let names: Vec<String> = self.releases.iter().map(ToString::to_string).collect();
        let subject = if names.is_empty() { "A service".to_owned() } else { format!("Service {}", names.join(", ")) };
        match self.failure {
            Some(failure) => {
                let since = self.delivery.summary.and_then(|summary| summary.applied).map(Time::timestamp);
                Cause::new(format!("{subject} cannot be uninstalled: {failure}"), since)
            }
            None => Cause::new(format!("{subject}: it is no longer wanted, and not uninstalled yet"), None),
        }
    }

    /// kcm has yet to take a release out of the ServiceSet.
    pub fn is_unreleased(&self) -> bool {
        self.releases.iter().any(|release| self.delivery.set.released(release).is_some())
    }
}
