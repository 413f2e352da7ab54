//! Objects that are valid for the real CRDs of k0rdent and Cluster API, and for the standalone ones.
//!
//! All are in the namespace `default`. Lists of names are separated by spaces.

use std::sync::LazyLock;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

const K0RDENT: &str = "k0rdent.mirantis.com/v1beta1";
const SVELTOS: &str = "config.projectsveltos.io/v1beta1";
pub const DEPLOYMENTS: &str = "/apis/k0rdent.mirantis.com/v1beta1/namespaces/default/clusterdeployments";
pub const SERVICE_SETS: &str = "/apis/k0rdent.mirantis.com/v1beta1/namespaces/default/servicesets";
/// Fixed, so that the same status written twice is the same.
const SINCE: &str = "2026-01-01T00:00:00Z";
/// As fixed, but recent, so that a service that is not ready has not timed out.
static LATELY: LazyLock<String> = LazyLock::new(|| format!("{:.0}", jiff::Timestamp::now()));

pub fn condition(r#type: &str, status: &str, reason: &str, message: &str) -> Value {
    json!({ "type": r#type, "status": status, "reason": reason, "message": message, "lastTransitionTime": SINCE })
}

/// The status of a ClusterDeployment whose six conditions are True, but for those in `changes`.
pub fn status(changes: &[Value]) -> Value {
    let types =
        ["Ready", "TemplateReady", "CredentialReady", "HelmChartReady", "HelmReleaseReady", "CAPIClusterSummary"];
    let unchanged = types.into_iter().filter(|r#type| changes.iter().all(|change| change["type"] != *r#type));
    let ready = |r#type| condition(r#type, "True", "Succeeded", if r#type == "Ready" { "Object is ready" } else { "" });
    json!({ "observedGeneration": 1, "conditions": Vec::from_iter(changes.iter().cloned().chain(unchanged.map(ready))) })
}

fn services(names: &str) -> Value {
    names
        .split_whitespace()
        .map(|name| json!({ "name": name, "namespace": name, "template": format!("{name}-1-0-0") }))
        .collect()
}

/// A healthy ClusterDeployment with the label `env=prod`.
pub fn deployment(name: &str, wanted: &str) -> Value {
    json!({
        "apiVersion": K0RDENT,
        "kind": "ClusterDeployment",
        "metadata": { "name": name, "namespace": "default", "labels": { "env": "prod" } },
        "spec": { "template": "aws-1-0-0", "credential": "aws", "serviceSpec": { "services": services(wanted) } },
        "status": status(&[]),
    })
}

pub fn multi_cluster_service(name: &str, selector: &Value, wanted: &str) -> Value {
    json!({
        "apiVersion": K0RDENT,
        "kind": "MultiClusterService",
        "metadata": { "name": name },
        "spec": { "clusterSelector": selector, "serviceSpec": { "services": services(wanted) } },
    })
}

/// As kcm names it. `source` is a MultiClusterService, or empty for the ClusterDeployment's own services.
pub fn service_set_name(cluster: &str, source: &str) -> String {
    if source.is_empty() {
        return cluster.to_owned();
    }
    let hash = format!("{:x}", Sha256::digest(source));
    format!("{cluster}-{}", &hash[..8])
}

/// `source` is a MultiClusterService or empty. Each of `states` is `name=State`, or a name alone if it is Deployed.
pub fn service_set(cluster: &str, source: &str, states: &str) -> Value {
    let states: Vec<(&str, &str)> =
        states.split_whitespace().map(|entry| entry.split_once('=').unwrap_or((entry, "Deployed"))).collect();
    let reports = states.iter().map(|(name, state)| {
        json!({
            "name": name, "namespace": name, "state": state, "template": format!("{name}-1-0-0"), "type": "Helm",
            "version": "1.0.0", "lastStateTransitionTime": *LATELY,
            "failureMessage": if *state == "Failed" { "install timed out" } else { "" },
        })
    });
    json!({
        "apiVersion": K0RDENT,
        "kind": "ServiceSet",
        "metadata": { "name": service_set_name(cluster, source), "namespace": "default" },
        "spec": {
            "cluster": cluster,
            "multiClusterService": source,
            "provider": { "name": "sveltos" },
            "services": services(&states.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(" ")),
        },
        "status": { "deployed": states.iter().all(|(_, state)| *state == "Deployed"), "services": Vec::from_iter(reports) },
    })
}

/// The services of a ServiceSet. The template `web-1-2-0` is version 1.2.0 of the chart `web`.
fn charts(set: &Value) -> Vec<Value> {
    let mut charts = Vec::new();
    for service in set["spec"]["services"].as_array().expect("the set has services") {
        let [name, template] = ["name", "template"].map(|field| service[field].as_str().expect("it is a string"));
        charts.push(json!({
            "releaseName": name, "releaseNamespace": name, "repositoryURL": "https://charts.example.com",
            "chartName": name, "chartVersion": template[name.len() + 1..].replace('-', "."),
            "values": service["values"].as_str().unwrap_or_default(), "helmChartAction": "Install",
        }));
    }
    charts
}

fn of_sveltos(kind: &str, name: &str, set: &Value) -> Value {
    let labels =
        json!({ "projectsveltos.io/cluster-name": set["spec"]["cluster"], "projectsveltos.io/cluster-type": "Capi" });
    json!({ "apiVersion": SVELTOS, "kind": kind, "metadata": { "name": name, "namespace": "default", "labels": labels } })
}

/// The Profile that kcm writes for a ServiceSet.
pub fn profile(set: &Value) -> Value {
    let mut profile = of_sveltos("Profile", set["metadata"]["name"].as_str().expect("a name"), set);
    profile["spec"] = json!({ "helmCharts": charts(set), "syncMode": "Continuous" });
    profile
}

/// Sveltos's copy of that Profile. `state` is Provisioning, Provisioned, or Failed for a failure of its last chart.
pub fn cluster_summary(set: &Value, state: &str) -> Value {
    let [name, cluster] =
        [&set["metadata"]["name"], &set["spec"]["cluster"]].map(|name| name.as_str().expect("a name"));
    let mut feature = json!({ "featureID": "Helm", "status": state, "lastAppliedTime": *LATELY });
    let mut releases = Vec::new();
    for chart in charts(set) {
        releases.push(json!({ "releaseName": chart["releaseName"], "releaseNamespace": chart["releaseNamespace"], "status": "Managing" }));
    }
    if let ("Failed", Some(last)) = (state, releases.last_mut()) {
        let name = last["releaseName"].as_str().expect("a name");
        feature["failureMessage"] =
            json!(format!("chart={name}, releaseNamespace={name}, releaseName={name}: install timed out"));
        last["failureMessage"] = json!("install timed out");
    }

    let mut summary = of_sveltos("ClusterSummary", &format!("p--{name}-capi-{cluster}"), set);
    summary["metadata"]["labels"]["projectsveltos.io/profile-name"] = json!(name);
    summary["spec"] = json!({ "clusterName": cluster, "clusterProfileSpec": profile(set)["spec"] });
    summary["status"] = json!({ "featureSummaries": [feature], "helmReleaseSummaries": releases });
    summary
}

/// Lists the services of one cluster's ServiceSets as deployed.
pub fn cluster_configuration(sets: &[Value]) -> Value {
    let mut profiles = Vec::new();
    for set in sets {
        let mut deployed = Vec::new();
        for chart in charts(set) {
            deployed.push(json!({
                "releaseName": chart["releaseName"], "namespace": chart["releaseNamespace"],
                "chartVersion": chart["chartVersion"], "lastAppliedTime": *LATELY,
            }));
        }
        profiles.push(json!({ "profileName": set["metadata"]["name"], "Features": [{ "featureID": "Helm", "charts": deployed }] }));
    }
    let cluster = sets[0]["spec"]["cluster"].as_str().expect("a name");
    let mut configuration = of_sveltos("ClusterConfiguration", &format!("capi--{cluster}"), &sets[0]);
    configuration["status"] = json!({ "profileResources": profiles });
    configuration
}

/// Stand-ins for the CRDs of the three kinds above.
pub fn sveltos_crds() -> [Value; 3] {
    ["Profile", "ClusterSummary", "ClusterConfiguration"].map(|kind| open_crd(kind, SVELTOS))
}

/// A Cluster with one control plane node, and workers for the rest.
pub fn cluster(name: &str, ready: u32, desired: u32) -> Value {
    let available = if ready > 0 { "True" } else { "False" };
    json!({
        "apiVersion": "cluster.x-k8s.io/v1beta2",
        "kind": "Cluster",
        "metadata": { "name": name, "namespace": "default", "labels": { "helm.toolkit.fluxcd.io/name": name } },
        "spec": { "controlPlaneRef": { "apiGroup": "controlplane.cluster.x-k8s.io", "kind": "K0sControlPlane", "name": name } },
        "status": {
            "conditions": [condition("Available", available, "Available", "")],
            "initialization": { "controlPlaneInitialized": ready > 0 },
            "controlPlane": { "readyReplicas": ready.min(1), "desiredReplicas": 1 },
            "workers": { "readyReplicas": ready.saturating_sub(1), "desiredReplicas": desired - 1 },
        },
    })
}

/// `kind` is MachinePool or MachineDeployment.
pub fn machine_group(kind: &str, cluster: &str, ready: u32, desired: u32) -> Value {
    let machine = json!({
        "clusterName": cluster,
        "bootstrap": { "dataSecretName": "none" },
        "infrastructureRef": { "apiGroup": "infrastructure.cluster.x-k8s.io", "kind": "AWSMachineTemplate", "name": cluster },
    });
    json!({
        "apiVersion": "cluster.x-k8s.io/v1beta2",
        "kind": kind,
        "metadata": { "name": format!("{cluster}-workers"), "namespace": "default" },
        "spec": { "clusterName": cluster, "replicas": desired, "selector": {}, "template": { "spec": machine } },
        "status": { "readyReplicas": ready },
    })
}

/// The HelmRelease of a ClusterDeployment, at rest.
pub fn helm_release(name: &str) -> Value {
    json!({
        "apiVersion": "helm.toolkit.fluxcd.io/v2",
        "kind": "HelmRelease",
        "metadata": { "name": name, "namespace": "default", "labels": { "k0rdent.mirantis.com/managed": "true" } },
        "spec": { "interval": "10m", "chartRef": { "kind": "HelmChart", "name": "aws-1-0-0" } },
        "status": {
            "observedGeneration": 1,
            "conditions": [condition("Ready", "True", "InstallSucceeded", &format!("Helm install succeeded for {name}"))],
        },
    })
}

/// A small CRD with a status that takes anything.
pub fn open_crd(kind: &str, api_version: &str) -> Value {
    let (group, version) = api_version.split_once('/').expect("a group and a version");
    let mut crd = crd(kind, group);
    crd["spec"]["versions"][0]["name"] = json!(version);
    let properties = &mut crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"];
    properties["status"] = properties["spec"].clone();
    crd
}

/// The fleet of the README: cluster1 Failed, cluster2 Deploying, cluster3 Ready.
pub fn sample_fleet() -> Vec<Value> {
    let [mut failed, mut deploying] = [deployment("cluster1", ""), deployment("cluster2", "dns ingress")];
    failed["metadata"]["labels"] = json!({ "env": "dev" });
    let no_credential = |r#type| condition(r#type, "False", "Failed", "Credential not found");
    failed["status"] = status(&[no_credential("Ready"), no_credential("CredentialReady")]);
    deploying["status"] = status(&[
        condition("Ready", "False", "Progressing", "Waiting for services"),
        condition("ServicesInReadyState", "False", "Progressing", "3/4"),
    ]);
    let mut ready = deployment("cluster3", "dns ingress");
    ready["metadata"]["labels"] = json!({ "env": "dev" });
    ready["status"] = status(&[condition("ServicesInReadyState", "True", "Succeeded", "2/2")]);
    vec![
        multi_cluster_service("observability", &json!({ "matchLabels": { "env": "prod" } }), "logs metrics traces"),
        service_set("cluster2", "", "dns ingress"),
        service_set("cluster2", "observability", "logs metrics=Provisioning"),
        service_set("cluster3", "", "dns ingress"),
        cluster("cluster1", 0, 3),
        cluster("cluster2", 5, 5),
        cluster("cluster3", 3, 3),
        failed,
        deploying,
        ready,
    ]
}

/// A small CRD whose status has conditions and `readyReplicas`, and whose spec takes anything.
pub fn crd(kind: &str, group: &str) -> Value {
    let plural = crate::api::plural(kind);
    let open = json!({ "type": "object", "x-kubernetes-preserve-unknown-fields": true });
    let status = json!({ "readyReplicas": { "type": "integer" }, "conditions": { "type": "array", "items": open } });
    let schema = json!({ "type": "object", "properties": { "spec": open, "status": { "type": "object", "properties": status } } });
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": { "name": format!("{plural}.{group}") },
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": { "kind": kind, "plural": plural },
            "versions": [{
                "name": "v1", "served": true, "storage": true, "subresources": { "status": {} },
                "schema": { "openAPIV3Schema": schema },
            }],
        },
    })
}
