//! The commands on real workloads. The image is statline's own, whose arguments say whether it ends well.

use harness::{fixtures::condition, until};
use serde_json::{Value, json};

use crate::cluster::Cluster;

const IMAGE: &str = "localhost/statline:test";

fn widget(name: &str, ready: &str) -> Value {
    let status = json!({"conditions": [condition("Ready", ready, "Creating", "Unready resources: workload")]});
    json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": name, "namespace": "statline"}, "status": status})
}

fn deployment(name: &str, pod: Value) -> Value {
    let mut spec =
        json!({"containers": [{"name": "main", "image": "localhost/pause:1"}], "terminationGracePeriodSeconds": 1});
    json_patch::merge(&mut spec, &pod);
    let labels = json!({"app": name});
    json!({
        "apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name, "namespace": "statline"},
        "spec": {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": spec}},
    })
}

fn job(name: &str, argument: &str) -> Value {
    let pod = json!({"restartPolicy": "Never", "containers": [{"name": "main", "image": IMAGE, "args": [argument]}]});
    json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": name, "namespace": "statline"}, "spec": {"backoffLimit": 0, "template": {"spec": pod}}})
}

#[test]
#[ignore = "needs a node: make test-node"]
fn why_names_each_way_in_which_an_owned_workload_fails_and_wait_agrees_with_kubectl() {
    let cluster = Cluster::prepare("privileged");
    let claim = json!({"accessModes": ["ReadWriteOnce"], "storageClassName": "fast", "resources": {"requests": {"storage": "1Gi"}}});
    cluster.api.create(&json!({"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": "data", "namespace": "statline"}, "spec": claim}));
    let faults = [
        (
            "pull",
            json!({"containers": [{"name": "main", "image": "localhost/statline:missing"}]}),
            "cannot pull the image localhost/statline:missing",
        ),
        (
            "crash",
            json!({"containers": [{"name": "main", "image": IMAGE, "args": ["--wrong"]}]}),
            "ended with exit code 2",
        ),
        ("place", json!({"nodeSelector": {"disk": "none"}}), "didn't match Pod's node affinity/selector"),
        (
            "claim",
            json!({"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]}),
            "The storage class fast has given it no volume",
        ),
    ];
    for (name, pod, _) in &faults {
        cluster.api.create(&widget(name, "False"));
        let uid = cluster.api.get(&harness::path(&widget(name, "False")))["metadata"]["uid"].take();
        let mut owned = deployment(name, pod.clone());
        owned["metadata"]["ownerReferences"] =
            json!([{"apiVersion": "example.com/v1", "kind": "Widget", "name": name, "uid": uid}]);
        cluster.api.must("POST", &harness::collection(&owned), &owned);
    }
    for (name, _, cause) in faults {
        until(cause, || cluster.statline(&format!("why widget/{name} -n statline")).contains(cause));
    }

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().display();
    let apply = |name: &str, object: Value| {
        std::fs::write(folder.path().join(format!("{name}.json")), object.to_string()).unwrap();
        cluster.kubectl(&format!("apply -f {path}"));
    };
    let wait = |timeout: &str| cluster.try_statline(&format!("wait -f {path} --stable 0 --timeout {timeout}"));
    let rollout =
        |timeout: &str| cluster.try_kubectl(&format!("rollout status deployment/shop -n statline --timeout {timeout}"));
    apply(
        "settings",
        json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings", "namespace": "statline"}}),
    );
    apply("shop", deployment("shop", json!({})));
    apply("migrate", job("migrate", "--version"));
    apply("widget", widget("shop", "True"));
    assert!(wait("5s").unwrap_err().contains("timed out"));
    cluster.api.set_status(&widget("shop", "True"));
    wait("90s").unwrap();
    rollout("1s").unwrap();

    let mut broken =
        deployment("shop", json!({"containers": [{"name": "main", "image": "localhost/statline:missing"}]}));
    broken["spec"]["progressDeadlineSeconds"] = json!(15);
    apply("shop", broken);
    let error = wait("90s").unwrap_err();
    assert!(error.contains("shop is Failed") && error.contains("cannot pull the image"), "{error}");
    assert!(rollout("5s").unwrap_err().contains("progress deadline"));

    cluster.api.must("POST", "/apis/batch/v1/namespaces/statline/jobs", &job("bad", "--wrong"));
    assert!(cluster.try_statline("wait job/bad -n statline").unwrap_err().contains("ended with exit code 2"));
}
