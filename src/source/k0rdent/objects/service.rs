//! Services, the MultiClusterServices that want them, and the ServiceSets that report on them.

use compact_str::CompactString;
use internment::ArcIntern;

use super::{ClusterSelector, Condition, Detail, Time};
use crate::api::{k0rdent as api, meta::Key};

const VALIDATIONS: [&str; 3] =
    ["ServicesReferencesValidation", "ServicesDependencyValidation", "MultiClusterServiceDependencyValidation"];
const PAUSED: &str = "k0rdent.mirantis.com/service-set-paused";

pub type Service = ArcIntern<Release>;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Release {
    /// A service counts once by this, however many sources want it.
    pub id: Key,
    pub template: CompactString,
    pub version: CompactString,
}

fn service(namespace: &str, name: &str, template: &str, version: &str) -> Service {
    let id = Key::new(if namespace.is_empty() { "default" } else { namespace }, name);
    ArcIntern::new(Release { id, template: template.into(), version: version.into() })
}

/// The services of a list that are meant to run.
pub fn wanted(services: &[api::Service]) -> Box<[Service]> {
    let running = services.iter().filter(|service| !service.disable && service.helm_action != "Uninstall");
    let mut wanted: Vec<Service> = running.map(|s| service(&s.namespace, &s.name, &s.template, &s.version)).collect();
    wanted.sort();
    wanted.dedup();
    wanted.into()
}

#[derive(Debug, PartialEq)]
pub struct MultiClusterService {
    pub name: CompactString,
    pub generation: Option<i64>,
    pub created: Option<Time>,
    pub deleted: Option<Time>,
    /// kcm has not acted on the latest spec yet.
    pub behind: bool,
    pub selector: ClusterSelector,
    pub keeps_on_mismatch: bool,
    /// Its services go on the management cluster too.
    pub manages_self: bool,
    pub services: Box<[Service]>,
    pub depends_on: Box<[String]>,
    /// The validation that it has failed. kcm goes no further with it.
    pub rejection: Option<Condition>,
    /// From v1.12, what it waits for.
    pub unmet_dependency: Option<Condition>,
}

impl MultiClusterService {
    pub fn trim(api::MultiClusterService { metadata, spec, status }: api::MultiClusterService, detail: Detail) -> Self {
        let failed = |r#type: &str| Condition::find(&status.conditions, r#type, detail).filter(Condition::is_false);
        Self {
            name: metadata.name.as_str().into(),
            generation: metadata.generation,
            created: Time::of(metadata.creation_timestamp),
            deleted: metadata.deletion_timestamp.map(Time::from),
            behind: metadata.is_ahead_of(status.observed_generation),
            selector: ClusterSelector::from(&spec.cluster_selector),
            keeps_on_mismatch: spec.keep_services_on_selector_mismatch,
            manages_self: spec.service_spec.provider.self_management,
            services: wanted(&spec.service_spec.services),
            depends_on: spec.depends_on.into(),
            rejection: VALIDATIONS.into_iter().find_map(failed),
            unmet_dependency: failed("MultiClusterServiceDependencyReady"),
        }
    }
}

#[derive(Debug, PartialEq)]
pub struct ServiceSet {
    /// The MultiClusterService it comes from; empty for the ClusterDeployment's own.
    pub source: CompactString,
    pub created: Option<Time>,
    /// What kcm has released for deployment so far.
    pub services: Box<[Service]>,
    pub reports: Box<[Report]>,
    /// Somebody has paused it, or its provider.
    pub paused: bool,
    /// Nothing reconciles it.
    pub provider_down: bool,
    /// From v1.12 kcm checks health, and rewrites the time of an unhealthy service on every pass.
    pub rewrites_times: bool,
    /// Why kcm cannot turn it into a deployment.
    pub build_failure: Option<Box<Condition>>,
    /// Why its reports are old.
    pub uncollected: Option<Box<Condition>>,
}

/// What one ServiceSet says about one service.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Report {
    pub service: Service,
    pub state: ArcIntern<String>,
    pub since: Option<Time>,
    pub trouble: Option<Box<Trouble>>,
}

/// Why a service has failed or is not healthy.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Trouble {
    pub message: String,
    /// A health condition's time, which is not rewritten.
    pub since: Option<Time>,
}

impl ServiceSet {
    /// The set with its ClusterDeployment, whose name is empty for the management cluster. `None` if it is terminating.
    pub fn trim(api::ServiceSet { metadata, spec, status }: api::ServiceSet, detail: Detail) -> Option<(Key, Self)> {
        if metadata.deletion_timestamp.is_some() {
            return None;
        }
        let failed = |r#type: &str| {
            let condition = status.conditions.iter().find(|c| c.r#type == r#type && c.status == "False")?;
            Some(Box::new(Condition::new(condition, detail)))
        };
        let mut reports: Vec<Report> = status.services.iter().map(|state| Report::new(state, detail)).collect();
        reports.sort();
        let paused = metadata.annotations.contains_key(PAUSED) || status.provider.is_some_and(|state| state.suspended);
        let set = Self {
            source: spec.multi_cluster_service.into(),
            created: Time::of(metadata.creation_timestamp),
            services: wanted(&spec.services),
            reports: reports.into(),
            paused,
            // A new set has no status yet, and `ready` is left out when false.
            provider_down: !paused && status.provider.is_some_and(|state| !state.ready),
            rewrites_times: status.conditions.iter().any(|condition| condition.r#type == "ServiceSetHealthRules")
                || status.services.iter().any(|state| !state.conditions.is_empty()),
            build_failure: failed("ServiceSetProfile").filter(|condition| condition.reason().ends_with("BuildFailed")),
            uncollected: failed("ServiceSetStatusesCollected"),
        };
        Some((Key::new(&metadata.namespace, &spec.cluster), set))
    }
}

impl Report {
    fn new(state: &api::ServiceState, detail: Detail) -> Self {
        let unhealthy = state.conditions.iter().find(|c| c.r#type.starts_with("ServiceHealth") && c.status == "False");
        let trouble = match unhealthy.map(|condition| Condition::new(condition, detail)) {
            _ if state.state == "Failed" && !state.failure_message.is_empty() => {
                Some(Trouble { message: detail.keep(&state.failure_message), since: None })
            }
            Some(condition) => Some(Trouble { message: condition.message(), since: condition.since }),
            None if state.failure_message.is_empty() => None,
            None => Some(Trouble { message: detail.keep(&state.failure_message), since: None }),
        };
        // Only a Helm service's version is ever confirmed.
        let version = if matches!(state.r#type.as_str(), "Helm" | "") { state.version.as_str() } else { "" };
        Self {
            service: service(&state.namespace, &state.name, &state.template, version),
            state: ArcIntern::from_ref(state.state.as_str()),
            since: Time::of(state.last_state_transition_time),
            trouble: trouble.map(Box::new),
        }
    }
}
