//! A ServiceSet: what kcm has released of one source's services for one cluster, and its reports on them.

use compact_str::CompactString;
use internment::ArcIntern;
use statline_core::{api::meta::Key, source::status::Time};

use super::{
    condition::{Condition, Detail},
    service::{self, Action, Service},
};
use crate::api::k0rdent as api;

const PAUSED: &str = "k0rdent.mirantis.com/service-set-paused";
const SVELTOS: &str = "ksm-projectsveltos";

#[derive(Debug, PartialEq)]
pub struct ServiceSet {
    /// The MultiClusterService it comes from; empty for the ClusterDeployment's own.
    pub source: CompactString,
    pub created: Option<Time>,
    pub terminating: bool,
    /// What kcm has released for deployment so far.
    pub services: Box<[Service]>,
    pub reports: Box<[ServiceReport]>,
    /// Its provider is the one that k0rdent ships. One of another name may be Sveltos too.
    pub has_default_provider: bool,
    /// Its spec is not its first.
    pub has_changed: bool,
    /// Its reports are about an earlier spec.
    pub behind: bool,
    /// kcm has not yet tried to write a Profile for this spec.
    pub profile_behind: bool,
    /// Somebody has paused it, or its provider.
    pub paused: bool,
    /// Nothing reconciles it.
    pub provider_down: bool,
    /// From v1.12 kcm checks health, and rewrites the time of an unhealthy service on every pass.
    pub checks_health: bool,
    /// Why kcm cannot write its Profile.
    pub profile_failure: Option<Box<Condition>>,
    /// Why its reports are old.
    pub uncollected: Option<Box<Condition>>,
}

/// What one ServiceSet says about one service.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ServiceReport {
    reported: ArcIntern<ReportedState>,
    pub since: Option<Time>,
    pub trouble: Option<Box<Trouble>>,
}

/// The part of a report that is the same on most clusters.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ReportedState {
    pub id: Key,
    pub r#type: ServiceType,
    pub state: CompactString,
    /// kcm copies it from the spec before Sveltos acts.
    pub template: CompactString,
    /// From v1.12, the last that kcm has confirmed on the cluster. Before that it is a copy too.
    pub version: CompactString,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ServiceType {
    Helm,
    Kustomize,
    Resource,
}

/// Why a service has failed or is not healthy.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Trouble {
    pub message: String,
    /// It comes from a health check, which only kcm makes.
    pub is_unhealthy: bool,
    /// A health condition's time, which is not rewritten.
    pub since: Option<Time>,
}

impl ServiceSet {
    /// The set with its ClusterDeployment, whose name is empty for the management cluster.
    pub fn trim(api::ServiceSet { metadata, spec, status }: api::ServiceSet, detail: Detail) -> (Key, Self) {
        let find = |r#type: &str| status.conditions.iter().find(|condition| condition.r#type == r#type);
        let generation_of = |r#type: &str| find(r#type)?.observed_generation;
        let failed = |r#type: &str| {
            let condition = find(r#type).filter(|condition| condition.status == "False")?;
            Some(Box::new(Condition::new(condition, detail)))
        };
        let profile_failure = failed("ServiceSetProfile");
        let profile_behind = metadata.is_ahead_of(generation_of("ServiceSetProfile"));
        let behind = match generation_of("ServiceSetStatusesCollected") {
            Some(collected) => metadata.is_ahead_of(Some(collected)),
            None => profile_behind || profile_failure.is_some(),
        };

        let mut reports: Vec<ServiceReport> =
            status.services.iter().map(|state| ServiceReport::new(state, detail)).collect();
        reports.sort();
        let paused = metadata.annotations.contains_key(PAUSED) || status.provider.is_some_and(|state| state.suspended);
        let set = Self {
            source: spec.multi_cluster_service.into(),
            created: Time::of(metadata.creation_timestamp),
            terminating: metadata.deletion_timestamp.is_some(),
            services: service::list(&spec.services),
            reports: reports.into(),
            has_default_provider: spec.provider.name == SVELTOS,
            has_changed: generation_of("ServiceSetProfile").unwrap_or(1) > 1,
            behind,
            profile_behind,
            paused,
            // A new set has no status yet, and `ready` is left out when false.
            provider_down: !paused && status.provider.is_some_and(|state| !state.ready),
            checks_health: find("ServiceSetHealthRules").is_some()
                || status.services.iter().any(|state| !state.conditions.is_empty()),
            profile_failure,
            uncollected: failed("ServiceSetStatusesCollected"),
        };
        (Key::new(&metadata.namespace, &spec.cluster), set)
    }

    /// The service as kcm has released it, if it is meant to run.
    pub fn released(&self, id: &Key) -> Option<&Service> {
        self.services.iter().find(|service| service.id == *id && service.action == Action::Install)
    }

    pub fn report(&self, id: &Key) -> Option<&ServiceReport> {
        self.reports.iter().find(|report| report.id == *id)
    }

    /// Why kcm cannot turn it into a Profile, which will not pass by waiting.
    pub fn build_failure(&self) -> Option<&Condition> {
        self.profile_failure.as_deref().filter(|condition| condition.reason().ends_with("BuildFailed"))
    }
}

impl ServiceReport {
    fn new(state: &api::ServiceState, detail: Detail) -> Self {
        let failure = || Trouble { message: detail.keep(&state.failure_message), is_unhealthy: false, since: None };
        let unhealthy = state.conditions.iter().find(|c| c.r#type.starts_with("ServiceHealth") && c.status == "False");
        let trouble = match unhealthy.map(|condition| Condition::new(condition, detail)) {
            _ if state.state == "Failed" && !state.failure_message.is_empty() => Some(failure()),
            Some(health) => Some(Trouble { message: health.message(), is_unhealthy: true, since: health.since }),
            None if state.failure_message.is_empty() => None,
            None => Some(failure()),
        };
        let reported = ReportedState {
            id: service::id(&state.namespace, &state.name),
            r#type: match state.r#type.as_str() {
                "Kustomize" => ServiceType::Kustomize,
                "Resource" => ServiceType::Resource,
                _ => ServiceType::Helm,
            },
            state: state.state.as_str().into(),
            template: state.template.as_str().into(),
            version: state.version.as_str().into(),
        };
        Self {
            reported: ArcIntern::new(reported),
            since: Time::of(state.last_state_transition_time),
            trouble: trouble.map(Box::new),
        }
    }
}

impl std::ops::Deref for ServiceReport {
    type Target = ReportedState;

    fn deref(&self) -> &ReportedState {
        &self.reported
    }
}
