//! Where the Pods run: on the host's network, and on nodes of their own.

use std::collections::BTreeSet;

use harness::until;
use serde_json::{Value, json};

use crate::cluster::{Cluster, is_ready, name};

#[test]
#[ignore = "needs a node: make test-node"]
fn on_the_network_of_a_single_node_an_install_ends_and_an_upgrade_waits_for_its_pod() {
    let cluster = Cluster::prepare("privileged");
    cluster.install("--wait --timeout=2m --set hostNetwork=true");
    cluster.await_admission();

    cluster.install("--wait --timeout=2m --set hostNetwork=true,podLabels.upgraded=yes");
    let pods =
        Vec::from_iter(cluster.pods().iter().map(|pod| json!([pod["metadata"]["labels"]["upgraded"], is_ready(pod)])));
    assert_eq!(pods, [json!(["yes", true])]);
    cluster.await_admission();
    cluster.helm("uninstall statline").unwrap();
    cluster.assert_nothing_is_left();
}

/// Three Nodes with no kubelet, for the real scheduler and the real Deployment controller to work on. If old Pods
/// counted, the first new one would take the empty Node, and the second would then find all three alike.
struct BareNodes<'a>(&'a Cluster);

impl<'a> BareNodes<'a> {
    fn add(cluster: &'a Cluster) -> Self {
        for name in ["bare-1", "bare-2", "bare-3"] {
            let room = json!({"cpu": "4", "memory": "4Gi", "pods": "100"});
            let node = json!({
                "metadata": {"name": name, "labels": {"kubernetes.io/hostname": name, "bare": "yes"}},
                "spec": {"taints": [{"key": "bare", "effect": "NoSchedule"}]},
                "status": {"capacity": room, "allocatable": room},
            });
            cluster.api.must("POST", "/api/v1/nodes", &node);
        }
        Self(cluster)
    }

    /// Does the kubelets' part once, and returns the Pods as they were.
    fn run_pods(&self) -> Vec<Value> {
        let pods = self.0.pods();
        for pod in pods.iter().filter(|pod| pod["spec"]["nodeName"].is_string()) {
            let path = format!("/api/v1/namespaces/statline/pods/{}", name(pod));
            if pod["metadata"]["deletionTimestamp"].is_string() {
                self.0.api.call("DELETE", &path, &json!({"gracePeriodSeconds": 0})).ok();
            } else if !is_ready(pod) {
                let status =
                    json!({"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}});
                self.0.api.call("PATCH", &format!("{path}/status"), &status).ok();
            }
        }
        pods
    }
}

impl Drop for BareNodes<'_> {
    fn drop(&mut self) {
        self.0.helm("uninstall statline --no-hooks").ok();
        self.0.try_kubectl("delete pods --all -n statline --force").ok();
        self.0.try_kubectl("delete nodes -l bare").ok();
    }
}

#[test]
#[ignore = "needs a node: make test-node"]
fn after_each_of_24_rollouts_the_replicas_are_on_different_nodes() {
    let cluster = Cluster::prepare("restricted");
    let nodes = BareNodes::add(&cluster);
    cluster.install("--set-string nodeSelector.bare=yes --set tolerations[0].operator=Exists");
    let mut shared = 0;
    for rollout in 0..24 {
        let labels = json!({"spec": {"template": {"metadata": {"labels": {"rollout": rollout.to_string()}}}}});
        cluster.api.patch("/apis/apps/v1/namespaces/statline/deployments/statline", &labels);
        let is_current =
            |pod: &Value| is_ready(pod) && pod["metadata"]["labels"]["rollout"] == rollout.to_string().as_str();
        let mut pods = Vec::new();
        until("the rollout is over", || {
            pods = nodes.run_pods();
            pods.len() == 2 && pods.iter().all(is_current)
        });
        let places = BTreeSet::from_iter(pods.iter().map(|pod| pod["spec"]["nodeName"].to_string()));
        shared += usize::from(places.len() == 1);
    }
    assert_eq!(shared, 0, "rollouts after which both replicas were on one node");
}
