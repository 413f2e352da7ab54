//! SERVICES: how many of the wanted services are ready.

use std::collections::BTreeMap;

use compact_str::CompactString;

use super::{Deployment, Fleet, MESSAGE_LIMIT, Touched, deployment::Condition, selector::ClusterSelector};
use crate::{
    api::{k0rdent as api, meta::Key},
    text,
};

/// A service counts once, however many sources want it.
pub type ServiceId = Key;

#[derive(Debug, PartialEq)]
pub struct MultiClusterService {
    pub selector: ClusterSelector,
    keeps_on_mismatch: bool,
    services: Box<[ServiceId]>,
}

#[derive(Debug, PartialEq)]
pub struct ServiceSet {
    /// The MultiClusterService it comes from; empty for the ClusterDeployment's own.
    source: CompactString,
    services: Box<[ServiceId]>,
    reports: Box<[Report]>,
    build_failure: Option<Box<str>>,
}

/// What one ServiceSet says about one service.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Report {
    id: ServiceId,
    pub state: CompactString,
    pub failure: Box<str>,
}

#[derive(Debug, Default)]
pub struct Services<'a> {
    pub wanted: BTreeMap<&'a ServiceId, Wanted<'a>>,
    /// Why kcm could not turn a ServiceSet into a deployment.
    pub build_failures: Vec<&'a str>,
}

#[derive(Debug, Default)]
pub struct Wanted<'a> {
    /// The MultiClusterServices that want it; `None` is the ClusterDeployment itself.
    pub sources: Vec<Option<&'a str>>,
    /// `None` while it is in no ServiceSet's status, as when `dependsOn` holds it back.
    pub report: Option<&'a Report>,
}

/// Counts what is wanted, where kcm counts only what ServiceSets have come to list.
pub fn count<'a>(cd: &'a Deployment, fleet: &'a Fleet) -> Services<'a> {
    let mut wanted: BTreeMap<&ServiceId, Wanted> = BTreeMap::new();
    let mut want = |ids: &'a [ServiceId], source: Option<&'a str>| {
        ids.iter().for_each(|id| wanted.entry(id).or_default().sources.push(source));
    };

    want(&cd.services, None);
    for (name, mcs) in fleet.selecting(&cd.labels) {
        want(&mcs.services, Some(name));
    }
    for set in fleet.service_sets(&cd.key) {
        let Some(mcs) = fleet.multi_cluster_service(&set.source) else { continue };
        let frozen = mcs.selector.matches(&cd.labels).is_none_or(|matches| !matches && mcs.keeps_on_mismatch);
        if frozen {
            want(&set.services, Some(&set.source));
        }
    }

    for report in fleet.service_sets(&cd.key).flat_map(|set| &set.reports) {
        if let Some(service) = wanted.get_mut(&report.id) {
            service.report = service.report.into_iter().chain([report]).max_by_key(|report| report.weight());
        }
    }
    let build_failures = fleet.service_sets(&cd.key).filter_map(|set| set.build_failure.as_deref()).collect();
    Services { wanted, build_failures }
}

impl Services<'_> {
    pub fn total(&self) -> usize {
        self.wanted.len()
    }

    pub fn ready(&self) -> usize {
        self.wanted.values().filter(|service| service.report.is_some_and(Report::is_deployed)).count()
    }

    /// One line for each service that is Failed and nowhere Deployed, then for each set that could not be built.
    pub fn failures(&self) -> Vec<String> {
        let failed = self.wanted.values().filter_map(|service| service.report).filter(|report| report.is_failed());
        let lines = failed.map(|report| match &*report.failure {
            "" => format!("Service {} failed", report.id),
            failure => format!("Service {}: {failure}", report.id),
        });
        lines.chain(self.build_failures.iter().map(|&failure| failure.to_owned())).collect()
    }
}

impl Report {
    fn is_deployed(&self) -> bool {
        self.state == "Deployed"
    }

    fn is_failed(&self) -> bool {
        self.state == "Failed"
    }

    /// Deployed anywhere wins, because the loser of a duplicate reports Failed. The rest only breaks ties.
    fn weight(&self) -> (bool, bool, &Self) {
        (self.is_deployed(), self.is_failed(), self)
    }
}

fn identify(namespace: &str, name: &str) -> ServiceId {
    Key::new(if namespace.is_empty() { "default" } else { namespace }, name)
}

/// The services of a list that are meant to run.
pub fn wanted(services: &[api::Service]) -> Box<[ServiceId]> {
    let running = services.iter().filter(|service| !service.disable && service.helm_action != "Uninstall");
    let mut ids: Vec<ServiceId> = running.map(|service| identify(&service.namespace, &service.name)).collect();
    ids.sort();
    ids.dedup();
    ids.into()
}

impl MultiClusterService {
    /// `None` for one that is terminating: it wants nothing.
    pub fn trim(mcs: api::MultiClusterService) -> Option<Self> {
        mcs.metadata.deletion_timestamp.is_none().then(|| Self {
            selector: mcs.spec.cluster_selector.into(),
            keeps_on_mismatch: mcs.spec.keep_services_on_selector_mismatch,
            services: wanted(&mcs.spec.service_spec.services),
        })
    }

    /// The clusters that it may want services on.
    pub fn reach(&self) -> Touched {
        if self.keeps_on_mismatch { Touched::All } else { Touched::Selected(self.selector.clone()) }
    }
}

impl ServiceSet {
    /// The set with its ClusterDeployment. `None` for one that is terminating or for the management cluster.
    pub fn trim(api::ServiceSet { metadata, spec, status }: api::ServiceSet) -> Option<(Key, Self)> {
        if metadata.deletion_timestamp.is_some() || spec.cluster.is_empty() {
            return None;
        }
        let reports = status.services.iter().map(|service| Report {
            id: identify(&service.namespace, &service.name),
            state: service.state.as_str().into(),
            failure: text::one_line(&service.failure_message, MESSAGE_LIMIT).into(),
        });
        let build_failure = status
            .conditions
            .iter()
            .find(|c| c.r#type == "ServiceSetProfile" && c.status == "False" && c.reason.ends_with("BuildFailed"));
        let set = Self {
            source: spec.multi_cluster_service.into(),
            services: wanted(&spec.services),
            reports: reports.collect(),
            build_failure: build_failure.map(|condition| Condition::from(condition).cause().into()),
        };
        Some((Key::new(&metadata.namespace, &spec.cluster), set))
    }
}
