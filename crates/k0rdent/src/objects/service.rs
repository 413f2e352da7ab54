//! Services, and the MultiClusterServices that want them.

use std::hash::{DefaultHasher, Hash, Hasher};

use compact_str::CompactString;
use internment::ArcIntern;
use statline_core::{api::meta::Key, source::status::Time};

use super::{
    condition::{Condition, Detail},
    selector::ClusterSelector,
};
use crate::api::k0rdent as api;

const DEPENDENCY_VALIDATION: &str = "MultiClusterServiceDependencyValidation";
const VALIDATIONS: [&str; 3] = ["ServicesReferencesValidation", "ServicesDependencyValidation", DEPENDENCY_VALIDATION];

/// Stands for values, which can be large and secret, where it only matters whether they are the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digest(u64);

impl Digest {
    pub fn of(value: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        value.hash(&mut hasher);
        Self(hasher.finish())
    }

    /// `sources` are the kinds and names of the objects that have more values.
    pub fn of_values<'a>(values: &str, sources: impl Iterator<Item = (&'a String, &'a String)>) -> Self {
        Self::of((values.trim(), Vec::from_iter(sources)))
    }
}

pub type Service = ArcIntern<ServiceSpec>;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ServiceSpec {
    /// A service counts once by this, however many sources want it.
    pub id: Key,
    pub template: CompactString,
    /// A user may set it to anything.
    pub version: CompactString,
    pub values: Digest,
    pub action: Action,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Action {
    Install,
    Uninstall,
    /// It is disabled. kcm may leave what it has deployed.
    Ignore,
}

impl ServiceSpec {
    /// Whether both ask for the same template with the same values.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.values == other.values && self.has_template(&other.template)
    }

    /// Older reports name no template.
    pub fn has_template(&self, template: &str) -> bool {
        self.template == template || self.template.is_empty() || template.is_empty()
    }
}

pub fn id(namespace: &str, name: &str) -> Key {
    Key::new(if namespace.is_empty() { "default" } else { namespace }, name)
}

/// Sorted, since kcm reorders them.
pub fn list(services: &[api::Service]) -> Box<[Service]> {
    let mut list = Vec::new();
    for service in services {
        let action = if service.disable {
            Action::Ignore
        } else if service.helm_action == "Uninstall" {
            Action::Uninstall
        } else {
            Action::Install
        };
        let sources = service.values_from.iter().map(|source| (&source.kind, &source.name));
        list.push(ArcIntern::new(ServiceSpec {
            id: id(&service.namespace, &service.name),
            template: service.template.as_str().into(),
            version: service.version.as_str().into(),
            values: Digest::of_values(&service.values, sources),
            action,
        }));
    }
    list.sort();
    list.dedup();
    list.into()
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
    /// The validation that it has failed. kcm goes no further with it, or with its deletion.
    pub rejection: Option<Condition>,
    /// From v1.12, what it waits for.
    pub unmet_dependency: Option<Condition>,
}

impl MultiClusterService {
    pub fn trim(api::MultiClusterService { metadata, spec, status }: api::MultiClusterService, detail: Detail) -> Self {
        let failed = |r#type: &str| Condition::find(&status.conditions, r#type, detail).filter(Condition::is_false);
        let rejection = match metadata.deletion_timestamp {
            Some(_) => failed(DEPENDENCY_VALIDATION),
            None => VALIDATIONS.into_iter().find_map(failed),
        };
        // v1.3 leaves `observedGeneration` behind after an edit that changes no status. Only there do the validations
        // have no generation of their own.
        let is_unreliable = rejection.is_none()
            && status.conditions.iter().any(|condition| VALIDATIONS.contains(&condition.r#type.as_str()))
            && status.conditions.iter().all(|condition| condition.observed_generation.is_none());
        Self {
            name: metadata.name.as_str().into(),
            generation: metadata.generation,
            created: Time::of(metadata.creation_timestamp),
            deleted: metadata.deletion_timestamp.map(Time::from),
            behind: metadata.is_ahead_of(status.observed_generation) && !is_unreliable,
            selector: ClusterSelector::from(&spec.cluster_selector),
            keeps_on_mismatch: spec.keep_services_on_selector_mismatch,
            manages_self: spec.service_spec.provider.self_management,
            services: list(&spec.service_spec.services),
            depends_on: spec.depends_on.into(),
            rejection,
            unmet_dependency: failed("MultiClusterServiceDependencyReady"),
        }
    }

    /// The services that are meant to run.
    pub fn wanted(&self) -> impl Iterator<Item = &Service> {
        self.services.iter().filter(|service| service.action == Action::Install)
    }
}
