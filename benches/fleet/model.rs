//! The fleet that the benchmark builds, and what each row must say, worked out with none of statline's code.

use harness::fixtures::{self, condition};
use serde_json::{Value, json};

/// Each source of three services: the cluster's own list, and two MultiClusterServices that match every cluster.
pub const SOURCES: [&str; 3] = ["", "security", "observability"];
pub const GROUPS: usize = 200;
const NODES: u32 = 5;

#[derive(Clone)]
pub struct Member {
    pub name: String,
    group: usize,
    pub states: [[&'static str; 3]; 3],
    pub ready_nodes: u32,
    pub paused: bool,
}

impl Member {
    pub fn new(index: usize) -> Self {
        let mut states = [["Deployed"; 3]; 3];
        states[2][2] = if index % 10 == 9 { "Provisioning" } else { "Deployed" };
        Self { name: format!("cluster-{index:05}"), group: index % GROUPS, states, ready_nodes: NODES, paused: false }
    }

    pub fn deployment(&self) -> Value {
        let mut object = with_values(fixtures::deployment(&self.name, &names(0).join(" ")), "/spec/serviceSpec");
        object["metadata"]["labels"]["group"] = json!(format!("g{}", self.group));
        object["spec"]["config"] = (0..20).map(|n| (format!("setting{n:02}"), format!("{:.<36}", self.name))).collect();
        object["status"] = self.status("");
        object
    }

    /// The owner's part of the status. No rule reads `note`.
    pub fn status(&self, note: &str) -> Value {
        let mut changes = vec![condition("Ready", "True", "Succeeded", note)];
        changes.extend(self.paused.then(|| condition("Paused", "True", "Paused", "")));
        fixtures::status(&changes)
    }

    pub fn service_set(&self, source: usize) -> Value {
        let states = names(source).into_iter().zip(self.states[source]).map(|(name, state)| format!("{name}={state}"));
        with_values(fixtures::service_set(&self.name, SOURCES[source], &Vec::from_iter(states).join(" ")), "/spec")
    }

    pub fn cluster(&self) -> Value {
        fixtures::cluster(&self.name, self.ready_nodes, NODES)
    }

    /// kcm copies the config into it.
    pub fn helm_release(&self) -> Value {
        let mut release = fixtures::helm_release(&self.name);
        release["spec"]["values"] = self.deployment()["spec"]["config"].take();
        release
    }

    /// STATUS, SERVICES and NODES, if `extra` more services are wanted that no ServiceSet has.
    pub fn row(&self, extra: usize) -> String {
        let count = |wanted: &str| self.states.as_flattened().iter().filter(|state| **state == wanted).count();
        let (ready, total) = (count("Deployed"), 9 + extra);
        let word = match () {
            () if self.paused => "Paused",
            () if self.ready_nodes < NODES || count("Failed") > 0 => "Degraded",
            // The benchmark gives statline a timeout that no run reaches.
            () if ready < total => "Deploying",
            () => "Ready",
        };
        format!("{word} {ready}/{total} {}/{NODES}", self.ready_nodes)
    }
}

/// The cells that an object has, as [`Member::row`] writes them.
pub fn shown(object: &Value) -> String {
    ["shortStatus", "servicesRatio", "nodesRatio"].map(|name| object["status"][name].as_str().unwrap_or("-")).join(" ")
}

pub fn names(source: usize) -> [String; 3] {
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
