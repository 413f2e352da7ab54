//! What a user does, from the first install to the uninstall, under the restricted Pod Security level.

use base64::{Engine, prelude::BASE64_STANDARD};
use harness::{repository, until, until_eq};
use serde_json::Value;

use crate::{
    cluster::{Cluster, WIDGETS, name, setting},
    owner::Owner,
};

fn webhooks(cluster: &Cluster) -> Vec<Value> {
    let configuration = cluster.api.get("/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/statline");
    configuration["webhooks"].as_array().unwrap().clone()
}

/// The Pods whose certificates the API server trusts.
fn trusted(cluster: &Cluster) -> Vec<String> {
    let bundle = BASE64_STANDARD.decode(webhooks(cluster)[0]["clientConfig"]["caBundle"].as_str().unwrap()).unwrap();
    let bundle = String::from_utf8(bundle).unwrap();
    let mut names = Vec::from_iter(bundle.lines().filter_map(|line| line.strip_prefix("# ")).map(str::to_owned));
    names.sort();
    names
}

#[test]
#[ignore = "needs a node: make test-node"]
fn a_first_install_fails_no_probe_and_its_cells_come_back_after_the_leader_is_killed() {
    let cluster = Cluster::prepare("restricted");
    cluster.install("--wait");
    cluster.await_admission();
    let owner = Owner::start(&cluster.api);
    owner.saw_no_blank_row_in("the install");
    assert_eq!(cluster.events("Unhealthy"), [Value::Null; 0]);

    // Calls go to a Pod that has crashed until the kubelet has noticed, and they fail open.
    let leader = cluster.leader();
    let container = leader["status"]["containerStatuses"][0]["containerID"].as_str().unwrap();
    cluster
        .on_the_node(&format!("ctr -n k8s.io tasks kill -s KILL {}", container.replace("containerd://", "")))
        .unwrap();
    until("the container has started again", || {
        cluster.pods().iter().any(|pod| pod["status"]["containerStatuses"][0]["restartCount"] == 1)
    });
    cluster.await_pods(2, &[]);
    cluster.leader();
    cluster.await_admission();
    owner.after("the leader's crash");
    owner.saw_no_blank_row_in("the time after it");
    assert_eq!(trusted(&cluster), Vec::from_iter(cluster.pods().iter().map(name)));

    cluster.helm("uninstall statline").unwrap();
    owner.after("the uninstall");
    cluster.assert_nothing_is_left();
}

#[test]
#[ignore = "needs a node: make test-node"]
fn from_the_previous_release_to_the_uninstall_no_write_fails_and_no_row_is_blank() {
    let cluster = Cluster::prepare("restricted");
    let is_ipv6 = cluster.kubectl("get service kubernetes -o jsonpath={.spec.ipFamilies[0]}") == "IPv6";
    let address = if is_ipv6 { "--set bindAddress=::" } else { "" };
    let image = "--set image.repository=localhost/statline,image.tag=previous";
    cluster.helm(&format!("install statline {} --wait {image} {address}", setting("STATLINE_PREVIOUS_CHART"))).unwrap();
    cluster.await_admission();
    let owner = Owner::start(&cluster.api);
    Owner::amid_edits(&cluster.api, || {
        owner.saw_no_blank_row_in("the previous release");
        let old = cluster.pods();
        cluster.kubectl(&format!("apply --server-side --force-conflicts -f {}", repository("charts/statline/crds")));
        cluster.install("--reset-then-reuse-values --wait");
        cluster.await_pods(2, &old);
    });
    until("the previous release's webhooks have gone", || webhooks(&cluster).len() == 3);
    owner.saw_no_blank_row_in("the upgrade");

    let leader = cluster.leader();
    cluster.kubectl(&format!("delete pod -n statline {}", name(&leader)));
    cluster.await_pods(2, &[leader]);
    cluster.leader();
    owner.saw_no_blank_row_in("the loss of the leader");

    let old = cluster.pods();
    cluster.kubectl("rollout restart deployment/statline -n statline");
    cluster.await_pods(2, &old);
    until_eq(Vec::from_iter(cluster.pods().iter().map(name)), || trusted(&cluster));
    owner.saw_no_blank_row_in("the renewal of the certificates");

    let field = r#"{"name":"shortStatus","type":"string","expression":"'Ready'"}"#;
    let spec = format!(r#"{{"fields":[{field}],"columns":[{{"name":"Status","field":"shortStatus"}}]}}"#);
    cluster.install(&format!(r#"--reuse-values --wait --set-json policies=[{{"name":"{WIDGETS}","spec":{spec}}}]"#));
    until_eq(["a Ready"], || cluster.rows("widgets", "NAME STATUS"));
    until("its rights are kept", || {
        cluster.kubectl("get clusterrole statline-cleanup -o yaml").contains("widgets/status")
    });
    cluster.helm("rollback statline 2 --wait").unwrap();
    until("the policy has left nothing", || cluster.has_as_its_owner_left_it(WIDGETS));
    until("its rights have gone", || !cluster.kubectl("get clusterroles -o yaml").contains("widgets"));
    owner.saw_no_blank_row_in("the rollback past a policy");
    assert_eq!(cluster.events("WebhookUnreachable"), [Value::Null; 0]);

    cluster.helm("uninstall statline").unwrap();
    owner.after("the uninstall");
    cluster.assert_nothing_is_left();
}
