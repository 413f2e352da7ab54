//! statline as its users meet it: the binary and the chart, on a real API server, through kubectl and helm.
//!
//! Each test has a control plane of its own.

mod admission;
mod alerts;
mod cases;
mod catalog;
mod columns;
mod commands;
mod connection;
mod descriptions;
mod docs;
mod evidence;
mod fights;
mod fleet;
mod groups;
mod habits;
mod harmless;
mod health;
mod object_writes;
mod owned;
mod packaging;
mod policies;
mod publishing;
mod reading;
mod recovery;
mod regions;
mod related;
mod rules;
mod scopes;
mod shipped;
mod table;
mod time;
mod upgrades;

use std::process::Command;

use harness::{fixtures::*, *};
use serde_json::{Value, json};

const BINARY: &str = env!("CARGO_BIN_EXE_statline");
const CRDS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const TARGET: &str = harness::DEPLOYMENTS;
use fixtures::DEPLOYMENTS;

/// A plane with the standalone CRDs as we ship them, overlay included.
fn standalone_with_overlay() -> Plane {
    let plane = Plane::start(BINARY);
    plane.apply_crds(&repository("crds/standalone"));
    plane
}

/// A plane with the standalone CRDs as an owner would ship them, with no overlay.
fn standalone() -> Plane {
    let plane = standalone_with_overlay();
    plane.statline("restore").unwrap();
    plane
}

fn k0rdent_crds(version: &str) -> Vec<String> {
    let files = std::fs::read_dir(upstream(&format!("k0rdent-{version}"))).unwrap();
    files.map(|file| file.unwrap().path().display().to_string()).collect()
}

/// A plane with k0rdent's real CRDs from a Helm release, and Cluster API's.
fn k0rdent(version: &str) -> Plane {
    let plane = Plane::start(BINARY);
    owner::upgrade_chart(&plane, "helm", &k0rdent_crds(version)).unwrap();
    plane.apply_crds(&upstream("cluster-api"));
    plane
}

fn create(plane: &Plane, objects: &[Value]) {
    objects.iter().for_each(|object| plane.api.create(object));
}

fn running(plane: &Plane, values: Value) -> (Release, Pod) {
    let release = plane.install(&values);
    let pod = release.pod(plane).synced();
    (release, pod)
}

fn without_admission() -> Value {
    json!({"admission": {"enabled": false}})
}

fn rows(plane: &Plane) -> Vec<String> {
    plane.get("clusterdeployment").select("NAME STATUS SERVICES NODES")
}

const SAMPLE_ROWS: [&str; 3] = ["cluster1 Failed 0/0 0/3", "cluster2 Deploying 3/5 5/5", "cluster3 Ready 2/2 3/3"];

/// Shows that statline has worked through all that came before, by having it fill in a new object. One write.
fn catch_up(plane: &Plane, name: &str) {
    let mut marker = deployment(name, "");
    marker.as_object_mut().unwrap().remove("status");
    plane.api.create(&marker);
    until_eq("Pending", || plane.api.get(&path(&marker))["status"]["shortStatus"].clone());
    plane.api.delete(&path(&marker));
}

/// The CRD's spec, annotations and field ownership: all that statline must leave as the owner has it.
fn owners_part(plane: &Plane, name: &str) -> Value {
    let crd = plane.crd(name);
    let entries = crd["metadata"]["managedFields"].as_array().unwrap().iter();
    let entries = entries.filter(|entry| entry["subresource"] != "status");
    let mut ownership: Vec<String> =
        entries.map(|e| json!([e["manager"], e["operation"], e["fieldsV1"]]).to_string()).collect();
    ownership.sort();
    json!({"spec": crd["spec"], "annotations": crd["metadata"]["annotations"], "ownership": ownership})
}

/// Waits for kubectl, since the server publishes a schema a moment after it has taken it.
fn explains(plane: &Plane, field: &str, text: &str) {
    let words = || {
        plane.try_kubectl(&["explain", field], "").unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ")
    };
    until(&format!("kubectl explain {field} says {text}"), || words().contains(text));
}

fn yaml(text: &str) -> Value {
    serde_saphyr::from_str_with_options(text, serde_saphyr::options! { strict_booleans: true, budget: None }).unwrap()
}

fn read(file: &str) -> String {
    std::fs::read_to_string(file).unwrap()
}

/// Runs the binary where there is no cluster to find.
fn offline(args: &[&str], input: &str) -> Result<String, String> {
    output(Command::new(BINARY).env_clear().env("KUBECONFIG", "/nonexistent").args(args), input)
}

/// Counts the lines of a log that hold `text`.
fn mentions(process: &Process, text: &str) -> usize {
    process.log().lines().filter(|line| line.contains(text)).count()
}
