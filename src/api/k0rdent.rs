//! The parts of k0rdent's kinds that the rules read.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use schemars::JsonSchema;
use serde::Deserialize;

use super::meta::{Condition, Object};

pub type ClusterDeployment = Object<DeploymentSpec, DeploymentStatus>;
pub type ServiceSet = Object<ServiceSetSpec, ServiceSetStatus>;
pub type MultiClusterService = Object<MultiClusterServiceSpec, Unread>;

/// A part that statline does not read.
#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct Unread {}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct DeploymentSpec {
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
}

/// An add-on, such as a Helm release.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Service {
    /// The name of the release.
    pub name: String,
    /// The namespace of the release; `default` when left out.
    pub namespace: String,
    /// Leave this service out.
    pub disable: bool,
    /// Install or Uninstall.
    pub helm_action: String,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ServiceSetSpec {
    /// The ClusterDeployment in this namespace that gets the services; empty for the management cluster.
    pub cluster: String,
    /// The MultiClusterService that the services come from; empty for the ClusterDeployment's own.
    pub multi_cluster_service: String,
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
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct MultiClusterServiceSpec {
    /// Chooses ClusterDeployments by their labels.
    #[schemars(with = "Unread")]
    pub cluster_selector: LabelSelector,
    /// Leave the services on a cluster that the selector no longer matches.
    pub keep_services_on_selector_mismatch: bool,
    /// The services to run on each chosen cluster.
    pub service_spec: ServiceSpec,
}
