//! Every field that we decode must be one that its owner really has, under that name.

use std::{collections::BTreeMap, fmt::Debug};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use statline_core::api::decode;

use super::*;
use fixtures::yaml;

/// An object that has every property of a schema, and none at its type's default.
fn filled(schema: &Value) -> Value {
    match schema["type"].as_str() {
        Some("array") => json!([filled(&schema["items"])]),
        Some("string") if schema["format"] == "date-time" => json!("2026-01-01T00:00:00Z"),
        Some("string") => json!("x"),
        Some("integer") => json!(1),
        Some("boolean") => json!(true),
        _ if schema["additionalProperties"].is_object() => json!({"x": filled(&schema["additionalProperties"])}),
        _ => schema["properties"]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(name, one)| (name.clone(), filled(one)))
            .collect(),
    }
}

/// One object for each version of a CRD.
fn of_crd(file: &str) -> Vec<Value> {
    let crd = yaml(&std::fs::read_to_string(fixtures::upstream(file)).unwrap());
    crd["spec"]["versions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|version| filled(&version["schema"]["openAPIV3Schema"]))
        .collect()
}

/// Sveltos's CRDs are not among the upstream files, so its recorded objects stand in for them.
fn recorded(kind: &str) -> Vec<Value> {
    let lines = std::fs::read_to_string(fixtures::upstream("../rollouts/v1.11-rollouts.jsonl")).unwrap();
    let mut objects: Vec<Value> = lines.lines().map(|line| line.parse::<Value>().unwrap()["object"].take()).collect();
    for file in std::fs::read_dir(fixtures::repository("tests/cases/services")).unwrap() {
        objects.extend(std::fs::read_to_string(file.unwrap().path()).unwrap().split("\n---\n").map(yaml));
    }
    objects.retain(|object| object["kind"] == kind);
    objects
}

/// Whether each `Type.field` has had a value.
#[derive(Default)]
struct Seen(BTreeMap<String, bool>);

impl Seen {
    fn decode<T: DeserializeOwned + Debug>(&mut self, objects: Vec<Value>) {
        assert!(!objects.is_empty());
        for object in objects {
            let mut types: Vec<String> = Vec::new();
            for line in format!("{:#?}", decode::<T>(&object.to_string()).unwrap()).lines().map(str::trim) {
                let (field, value) = line.split_once(": ").unwrap_or(("", line));
                if let Some(r#type) = types.last().filter(|r#type| !r#type.is_empty() && !field.is_empty()) {
                    let is_default = ["\"\",", "None,", "false,", "0,", "[],"].contains(&value);
                    *self.0.entry(format!("{type}.{field}")).or_default() |= !is_default;
                }
                if let Some(r#type) = value.strip_suffix('{') {
                    types.push(r#type.trim().to_owned());
                } else if line.starts_with('}') {
                    types.pop();
                }
            }
        }
    }
}

#[test]
#[ignore = "needs STATLINE_UPSTREAM"]
fn every_field_is_filled_from_the_owner_s_real_shape() {
    let mut seen = Seen::default();
    seen.decode::<k0rdent::ClusterDeployment>(of_crd("k0rdent-v1.11.4/clusterdeployments.yaml"));
    seen.decode::<k0rdent::MultiClusterService>(of_crd("k0rdent-v1.11.4/multiclusterservices.yaml"));
    seen.decode::<k0rdent::ServiceSet>(of_crd("k0rdent-v1.11.4/servicesets.yaml"));
    seen.decode::<k0rdent::Conditioned>(of_crd("k0rdent-others/regions.yaml"));
    seen.decode::<k0rdent::Conditioned>(of_crd("k0rdent-others/credentials.yaml"));
    seen.decode::<cluster_api::Cluster>(of_crd("cluster-api/clusters.yaml"));
    seen.decode::<cluster_api::MachineGroup>(of_crd("cluster-api/machinepools.yaml"));
    seen.decode::<cluster_api::MachineGroup>(of_crd("cluster-api/machinedeployments.yaml"));
    seen.decode::<cluster_api::Machine>(of_crd("others/machines.yaml"));
    seen.decode::<flux::HelmRelease>(of_crd("others/helmreleases.yaml"));
    seen.decode::<sveltos::SveltosCluster>(of_crd("others/sveltosclusters.yaml"));
    seen.decode::<sveltos::Profile>(recorded("Profile"));
    seen.decode::<sveltos::ClusterSummary>(recorded("ClusterSummary"));
    seen.decode::<sveltos::ClusterConfiguration>(recorded("ClusterConfiguration"));

    assert!(seen.0["MachineStatus.failure_message"] && seen.0.len() > 100);
    let never: Vec<&String> = seen
        .0
        .iter()
        .filter(|(name, is_seen)| !**is_seen && !name.starts_with("Metadata."))
        .map(|(name, _)| name)
        .collect();
    // No recording has these fields of Sveltos's. Their names are as in the API types of its v1.12.0.
    let unrecorded = [
        "ConfigurationStatus.cluster_profile_resources",
        "HelmChart.values_from",
        "ProfileSpec.kustomization_refs",
        "Reference.path",
        "Reference.values_from",
        "RemoteUrl.interval",
        "SummaryStatus.reconciliation_suspended",
    ];
    assert_eq!(never, unrecorded);
}
