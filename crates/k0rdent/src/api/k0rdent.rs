//! The parts of k0rdent's kinds that the rules read.

use jiff::Timestamp;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use schemars::JsonSchema;
use serde::Deserialize;
use statline_core::api::meta::{Condition, Object, Unread, lenient_time};

pub type ClusterDeployment = Object<DeploymentSpec, DeploymentStatus>;
pub type ServiceSet = Object<ServiceSetSpec, ServiceSetStatus>;
pub type MultiClusterService = Object<MultiClusterServiceSpec, MultiClusterServiceStatus>;
/// A Region or a Credential, of which only the conditions are read.
pub type Conditioned = Object<Unread, Conditions>;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Conditions {
    pub conditions: Vec<Condition>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct DeploymentSpec {
    /// The ClusterTemplate that the cluster is made from.
    pub template: String,
    /// The Credential that the cluster is made with.
    pub credential: String,
    /// Validate the configuration without creating a cluster.
    pub dry_run: bool,
    /// The services to run on the cluster.
    pub service_spec: ServiceSpec,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct DeploymentStatus {
    /// What k0rdent has found out about the cluster.
    pub conditions: Vec<Condition>,
    /// The generation of the spec that k0rdent last acted on.
    pub observed_generation: Option<i64>,
    /// The regional cluster that holds the Cluster API objects, if it is not this one.
    pub region: String,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ServiceSpec {
    /// The add-ons, such as Helm releases.
    pub services: Vec<Service>,
    /// What deploys them.
    pub provider: Provider,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Provider {
    /// The StateManagementProvider; Sveltos when left out.
    pub name: String,
    /// Deploy the services on the management cluster too.
    pub self_management: bool,
}

/// An add-on, such as a Helm release.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Service {
    /// The name of the release.
    pub name: String,
    /// The namespace of the release; `default` when left out.
    pub namespace: String,
    /// The ServiceTemplate to deploy.
    pub template: String,
    /// The version of that template's chart.
    pub version: String,
    /// The chart's values, as YAML.
    pub values: String,
    /// The ConfigMaps and Secrets that have more values.
    pub values_from: Vec<ValuesSource>,
    /// Leave this service out.
    pub disable: bool,
    /// Install or Uninstall.
    pub helm_action: String,
}

/// An object that has values.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ValuesSource {
    /// ConfigMap or Secret.
    pub kind: String,
    /// The name of the object.
    pub name: String,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ServiceSetSpec {
    /// The ClusterDeployment in this namespace that gets the services; empty for the management cluster.
    pub cluster: String,
    /// The MultiClusterService that the services come from; empty for the ClusterDeployment's own.
    pub multi_cluster_service: String,
    /// What deploys the services.
    pub provider: Provider,
    /// The services released for deployment so far.
    pub services: Vec<Service>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ServiceSetStatus {
    /// What k0rdent has found out about the set.
    pub conditions: Vec<Condition>,
    /// The state of each service.
    pub services: Vec<ServiceState>,
    /// The state of what deploys them.
    pub provider: Option<ProviderState>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ProviderState {
    /// Whether the provider runs.
    pub ready: bool,
    /// Whether somebody has paused it.
    pub suspended: bool,
}

/// The state of one service.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ServiceState {
    /// The name of the release.
    pub name: String,
    /// The namespace of the release.
    pub namespace: String,
    /// Deployed, Provisioning, Pending, Failed, Deleting or Deleted.
    pub state: String,
    /// Why the service is Failed.
    pub failure_message: String,
    /// Helm, Kustomize or Resource.
    pub r#type: String,
    /// The ServiceTemplate that the state is about.
    pub template: String,
    /// The version that k0rdent has seen on the cluster.
    pub version: String,
    /// What the health rules have found.
    pub conditions: Vec<Condition>,
    /// When the state last changed.
    #[serde(deserialize_with = "lenient_time")]
    #[schemars(with = "String")]
    pub last_state_transition_time: Option<Timestamp>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct MultiClusterServiceSpec {
    /// Chooses ClusterDeployments by their labels.
    #[schemars(with = "Unread")]
    pub cluster_selector: LabelSelector,
    /// The MultiClusterServices that must be ready on a cluster first.
    pub depends_on: Vec<String>,
    /// Leave the services on a cluster that the selector no longer matches.
    pub keep_services_on_selector_mismatch: bool,
    /// The services to run on each chosen cluster.
    pub service_spec: ServiceSpec,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct MultiClusterServiceStatus {
    /// What k0rdent has found out about the rollout.
    pub conditions: Vec<Condition>,
    /// The generation of the spec that k0rdent last acted on.
    pub observed_generation: Option<i64>,
}
