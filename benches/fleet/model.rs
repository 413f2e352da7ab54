//! The fleet that the benchmark builds, and what each row must say, worked out with none of statline's code.

use harness::fixtures::{self, condition};
use serde_json::{Value, json};

/// Each source of three services: the cluster's own list, and two MultiClusterServices that match every cluster.
pub const SOURCES: [&str; 3] = ["", "security", "observability"];
pub const GROUPS: usize = 200;
/// A cluster is as the one so many before it, but for its name and its group.
pub const VARIANTS: usize = 10;
/// Says which region an object would be in. Each variant has one.
pub const REGION_LABEL: &str = "region";
const NODES: u32 = 5;

/// How the services of one source stand on one cluster.
#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Provisioned,
    /// Sveltos is at work on all three.
    Provisioning,
    /// The last of the three has failed.
    Failed,
}

#[derive(Clone)]
pub struct Member {
    pub name: String,
    pub group: String,
    pub region: String,
    pub is_regional: bool,
    pub states: [State; 3],
    pub ready_nodes: u32,
    pub paused: bool,
}

impl Member {
    pub fn new(index: usize) -> Self {
        let variant = index % VARIANTS;
        let last = if variant == VARIANTS - 1 { State::Provisioning } else { State::Provisioned };
        Self {
            name: format!("cluster-{index:05}"),
            group: group(index % GROUPS),
            region: format!("region-{variant}"),
            is_regional: false,
            states: [State::Provisioned, State::Provisioned, last],
            ready_nodes: NODES,
            paused: false,
        }
    }

    /// Those that are always in the management cluster.
    pub fn managed_objects(&self) -> Vec<Value> {
        let mut objects = vec![self.deployment(), self.helm_release()];
        objects.extend((0..3).map(|source| self.service_set(source)));
        objects
    }

    /// Those of Cluster API and Sveltos, which a regional cluster has in its region.
    pub fn hosted_objects(&self) -> Vec<Value> {
        let sets = [0, 1, 2].map(|source| self.service_set(source));
        let mut objects = vec![self.cluster(), fixtures::cluster_configuration(&sets)];
        for (source, set) in sets.iter().enumerate() {
            objects.extend([fixtures::profile(set), self.summary(source)]);
        }
        for object in &mut objects {
            object["metadata"]["labels"][REGION_LABEL] = json!(self.region);
        }
        objects
    }

    fn deployment(&self) -> Value {
        let mut object = with_values(fixtures::deployment(&self.name, &names(0).join(" ")), "/spec/serviceSpec");
        object["metadata"]["labels"]["group"] = json!(self.group);
        object["spec"]["config"] = (0..20).map(|n| (format!("setting{n:02}"), format!("{:.<36}", self.name))).collect();
        object["status"] = self.status("");
        object
    }

    /// The owner's part of the status. No rule reads `note`.
    pub fn status(&self, note: &str) -> Value {
        let mut changes = vec![condition("Ready", "True", "Succeeded", note)];
        changes.extend(self.paused.then(|| condition("Paused", "True", "Paused", "")));
        let mut status = fixtures::status(&changes);
        if self.is_regional {
            status["region"] = json!(self.region);
        }
        status
    }

    pub fn service_set(&self, source: usize) -> Value {
        let [first, second, last] = names(source);
        let states = match self.states[source] {
            State::Provisioned => format!("{first} {second} {last}"),
            State::Provisioning => format!("{first}=Provisioning {second}=Provisioning {last}=Provisioning"),
            State::Failed => format!("{first} {second} {last}=Failed"),
        };
        let mut set = with_values(fixtures::service_set(&self.name, SOURCES[source], &states), "/spec");
        set["spec"]["provider"]["name"] = json!("ksm-projectsveltos");
        set
    }

    pub fn summary(&self, source: usize) -> Value {
        let state = match self.states[source] {
            State::Provisioned => "Provisioned",
            State::Provisioning => "Provisioning",
            State::Failed => "Failed",
        };
        fixtures::cluster_summary(&self.service_set(source), state)
    }

    pub fn cluster(&self) -> Value {
        fixtures::cluster(&self.name, self.ready_nodes, NODES)
    }

    /// kcm copies the config into it.
    fn helm_release(&self) -> Value {
        let mut release = fixtures::helm_release(&self.name);
        release["spec"]["values"] = self.deployment()["spec"]["config"].take();
        release
    }

    /// STATUS, SERVICES and NODES, if `extra` more services are wanted that no ServiceSet has.
    pub fn row(&self, extra: usize) -> String {
        let count = |wanted: State| self.states.iter().filter(|state| **state == wanted).count();
        let (ready, total) = (3 * count(State::Provisioned) + 2 * count(State::Failed), 9 + extra);
        // The benchmark gives statline a timeout that no run reaches.
        let word = if self.ready_nodes < NODES || count(State::Failed) > 0 {
            "Degraded"
        } else if self.paused {
            "Paused"
        } else if ready < total {
            "Deploying"
        } else {
            "Ready"
        };
        format!("{word} {ready}/{total} {}/{NODES}", self.ready_nodes)
    }
}

/// The cells that an object has, as [`Member::row`] writes them.
pub fn shown(object: &Value) -> String {
    ["shortStatus", "servicesRatio", "nodesRatio"].map(|name| object["status"][name].as_str().unwrap_or("-")).join(" ")
}

pub fn group(number: usize) -> String {
    format!("group-{number:03}")
}

fn names(source: usize) -> [String; 3] {
    [0, 1, 2].map(|n| format!("service-{source}-{n}"))
}

pub fn multi_cluster_service(source: usize, extra: usize) -> Value {
    let wanted = names(source).into_iter().chain((0..extra).map(|n| format!("extra-{n}")));
    let everyone = json!({ "matchLabels": { "env": "prod" } });
    let object = fixtures::multi_cluster_service(SOURCES[source], &everyone, &Vec::from_iter(wanted).join(" "));
    with_values(object, "/spec/serviceSpec")
}

fn with_values(mut object: Value, parent: &str) -> Value {
    let services = object.pointer_mut(parent).and_then(|parent| parent["services"].as_array_mut());
    services.into_iter().flatten().for_each(|service| service["values"] = json!("replicaCount: 3\n".repeat(19)));
    object
}

/// About 1.2 MB as JSON, like Argo's full Workflow CRD.
pub fn large_crd() -> Value {
    let leaves: Value = (0..100).map(|n| (format!("field{n:03}"), json!({ "type": "string" }))).collect();
    let branch = json!({ "type": "object", "properties": leaves });
    let branches: Value = (0..410).map(|n| (format!("branch{n:03}"), branch.clone())).collect();
    let mut crd = fixtures::crd("Giant", "example.com");
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"] =
        json!({ "type": "object", "properties": branches });
    crd
}
