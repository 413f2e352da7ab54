//! YAML in, cells out.

mod nodes;
mod properties;
mod services;
mod words;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::*;
use crate::{
    api::{self, meta::Key},
    testing::yaml,
};

const TIMEOUT: SignedDuration = SignedDuration::from_mins(30);

fn now() -> Timestamp {
    "2026-06-01T12:00:00Z".parse().unwrap()
}

fn ago(minutes: i64) -> String {
    (now() - SignedDuration::from_mins(minutes)).to_string()
}

/// From `Type=Status/Reason@minutes ago`, of which the last two parts are optional.
fn conditions(specs: &str) -> Value {
    let condition = |spec: &str| {
        let (spec, minutes) = spec.split_once('@').unwrap_or((spec, "1"));
        let (spec, reason) = spec.split_once('/').unwrap_or((spec, ""));
        let (r#type, status) = spec.split_once('=').unwrap();
        json!({"type": r#type, "status": status, "reason": reason, "lastTransitionTime": ago(minutes.parse().unwrap())})
    };
    specs.split_whitespace().map(condition).collect()
}

/// The ClusterDeployment `ns/cd`, a day old and healthy until a test says otherwise.
struct Scene {
    cd: Value,
    fleet: Fleet,
}

fn scene() -> Scene {
    let metadata = json!({"name": "cd", "namespace": "ns", "generation": 2, "creationTimestamp": ago(1440), "labels": {"env": "prod"}});
    let mut fleet = Fleet::default();
    Kind::ALL.into_iter().for_each(|kind| fleet.set_presence(kind, Presence::Synced));
    Scene { cd: json!({"metadata": metadata, "status": {"observedGeneration": 2}}), fleet }
        .conditions("HelmReleaseReady=True")
}

impl Scene {
    fn cd(mut self, patch: &str) -> Self {
        json_patch::merge(&mut self.cd, &yaml(patch));
        self
    }

    fn conditions(mut self, specs: &str) -> Self {
        self.cd["status"]["conditions"] = conditions(specs);
        self
    }

    fn without(mut self, kind: Kind) -> Self {
        self.fleet.set_presence(kind, Presence::Absent);
        self
    }

    fn put(&mut self, kind: Kind, name: &str, mut object: Value) -> Vec<Touched> {
        let namespace = object["metadata"]["namespace"].as_str().unwrap_or("ns").to_owned();
        json_patch::merge(&mut object, &json!({"metadata": {"name": name, "namespace": namespace}}));
        self.fleet.apply(kind, &Key::new(&namespace, name), Some(&object.to_string())).unwrap()
    }

    fn with(mut self, kind: Kind, name: &str, object: &str) -> Self {
        self.put(kind, name, yaml(object));
        self
    }

    fn wanting(self, services: &str) -> Self {
        self.cd(&format!("spec: {{serviceSpec: {{services: {services}}}}}"))
    }

    fn reporting(self, set: &str, states: &str) -> Self {
        self.with(Kind::ServiceSet, set, &format!("{{spec: {{cluster: cd}}, status: {{services: {states}}}}}"))
    }

    fn cluster(mut self, age: i64, specs: &str, patch: &str) -> Self {
        let metadata = json!({"creationTimestamp": ago(age), "labels": {"helm.toolkit.fluxcd.io/name": "cd"}});
        let mut cluster = json!({"metadata": metadata, "status": {"conditions": conditions(specs)}});
        json_patch::merge(&mut cluster, &yaml(patch));
        let name = cluster["metadata"]["name"].as_str().unwrap_or("cd").to_owned();
        self.put(Kind::Cluster, &name, cluster);
        self
    }

    fn deployment(&self) -> Deployment {
        api::decode::<api::k0rdent::ClusterDeployment>(&self.cd.to_string()).unwrap().into()
    }

    fn verdict_at(&self, now: Timestamp) -> Verdict {
        assess(&self.deployment(), &self.fleet, TIMEOUT, now).verdict
    }

    fn fields(&self) -> DisplayFields {
        (&assess(&self.deployment(), &self.fleet, TIMEOUT, now())).into()
    }
}
