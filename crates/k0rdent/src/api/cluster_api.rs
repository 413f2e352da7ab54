//! The parts of Cluster API's kinds that the rules read, in v1beta2 and v1beta1.

use schemars::JsonSchema;
use serde::Deserialize;
use statline_core::api::meta::{Condition, Object, Unread};

pub type Cluster = Object<ClusterSpec, ClusterStatus>;
/// A MachinePool or a MachineDeployment.
pub type MachineGroup = Object<MachineGroupSpec, MachineGroupStatus>;
pub type Machine = Object<Unread, MachineStatus>;

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ClusterSpec {
    /// The object that provides the control plane.
    pub control_plane_ref: Reference,
    /// Stop reconciling the cluster.
    pub paused: bool,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Reference {
    /// The kind of the object.
    pub kind: String,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct ClusterStatus {
    /// What Cluster API has found out about the cluster.
    pub conditions: Vec<Condition>,
    /// The replicas of the control plane.
    pub control_plane: Counters,
    /// The worker machines.
    pub workers: Counters,
    /// Milestones of the first start.
    pub initialization: Initialization,
    /// In v1beta1, the conditions and counters above are nested here.
    #[schemars(skip)]
    pub v1beta2: Option<Box<ClusterStatus>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Counters {
    /// How many are ready.
    pub ready_replicas: Option<i32>,
    /// How many there should be.
    pub desired_replicas: Option<i32>,
    /// How many there are.
    pub replicas: Option<i32>,
    /// How many have the latest spec.
    pub up_to_date_replicas: Option<i32>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Initialization {
    /// Whether the control plane has ever answered.
    pub control_plane_initialized: Option<bool>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct MachineGroupSpec {
    /// The Cluster that the machines belong to.
    pub cluster_name: String,
    /// How many machines there should be.
    pub replicas: Option<i32>,
    /// What the machines are made from.
    pub template: MachineTemplate,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct MachineTemplate {
    /// The spec of each machine.
    pub spec: MachineSpec,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct MachineSpec {
    /// The provider's object for the machines.
    pub infrastructure_ref: Reference,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct MachineGroupStatus {
    /// How many machines are ready.
    pub ready_replicas: Option<i32>,
    /// How many there are.
    pub replicas: Option<i32>,
    /// How many have the latest spec.
    pub up_to_date_replicas: Option<i32>,
    /// The generation of the spec that Cluster API last acted on.
    pub observed_generation: Option<i64>,
    /// What only the older version of the API has.
    pub deprecated: Option<Deprecated>,
    /// In v1beta1, the counter that agrees with the Cluster's is nested here.
    #[schemars(skip)]
    pub v1beta2: Option<Box<MachineGroupStatus>>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Deprecated {
    /// The counters of v1beta1.
    pub v1beta1: Option<Counters>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct MachineStatus {
    pub phase: String,
    pub conditions: Vec<Condition>,
    /// In v1beta1, the newer conditions are nested here.
    pub v1beta2: Option<Box<MachineStatus>>,
    /// In v1beta1, why the provider has given up.
    pub failure_message: String,
    pub deprecated: DeprecatedMachineStatus,
}

/// Where v1beta2 keeps the fields of v1beta1.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct DeprecatedMachineStatus {
    pub v1beta1: Option<Box<MachineStatus>>,
}
