//! `make demo`: the chart on a real control plane, and what the real kubectl then prints.

use std::io::IsTerminal;

use harness::{
    Plane,
    fixtures::{self, cluster, condition, service_set, status},
    repository, tool, until_eq,
};
use serde_json::{Value, json};

fn main() {
    let example = std::env::current_exe().expect("the demo knows its own path");
    say("Starting etcd and kube-apiserver on loopback, with small stand-ins for k0rdent's CRDs.");
    let plane = Plane::start(example.ancestors().nth(2).expect("cargo's folder").join("statline"));
    plane.apply_crds(&repository("crds/standalone"));
    // The stand-ins come with statline's columns on.
    plane.statline("restore").expect("the columns come off");
    install_leader_worker_sets(&plane);
    fixtures::sample_fleet().iter().for_each(|object| plane.api.create(object));
    say("Before statline:");
    show(&plane, "get clusterdeployment");

    say("helm install statline charts/statline --set 'policies={leaderworkerset}'");
    let release = plane.install(&json!({ "policies": ["leaderworkerset"] }));
    let _controller = release.pod(&plane).synced();
    await_rows(&plane, ["Failed 0/0 0/3", "Deploying 3/5 5/5", "Ready 2/2 3/3"]);
    show(&plane, "get clusterdeployment");
    show(&plane, "get clusterdeployment -o wide");
    statline(&plane, "why cluster2");

    say("cluster1 gets its credential, a service of cluster2 fails, and cluster3 is paused.");
    let starting = |r#type| condition(r#type, "False", "Progressing", "Waiting for machines");
    plane.api.set_status(&cluster("cluster1", 1, 3));
    plane.api.set_status(&service_set("cluster2", "observability", "logs metrics=Failed"));
    report(&plane, "cluster1", &[starting("Ready"), starting("CAPIClusterSummary")]);
    report(&plane, "cluster3", &[condition("Paused", "True", "Paused", "")]);
    await_rows(&plane, ["Provisioning 0/0 1/3", "Degraded 3/5 5/5", "Paused 2/2 3/3"]);
    show(&plane, "get clusterdeployment -o wide");
    say("The morning check:");
    statline(&plane, "why -A");

    say("Everything comes up.");
    plane.api.set_status(&cluster("cluster1", 3, 3));
    plane.api.set_status(&service_set("cluster2", "observability", "logs metrics traces"));
    ["cluster1", "cluster2", "cluster3"].into_iter().for_each(|name| report(&plane, name, &[]));
    await_rows(&plane, ["Ready 0/0 3/3", "Ready 5/5 5/5", "Ready 2/2 3/3"]);
    show(&plane, "get clusterdeployment");
    show(&plane, "explain clusterdeployment.status.shortStatus");
    roll_out(&plane);

    say("A DisplayPolicy does the same for any CRD.");
    until_eq(["2/3 Pending"], || plane.get("leaderworkerset").select("READY STATUS"));
    until_eq(["True"], || plane.get("displaypolicy").select("READY"));
    show(&plane, "get leaderworkerset");
    show(&plane, "get displaypolicy");

    if std::io::stdout().is_terminal() {
        say("The cluster stays up until Ctrl-C. To explore it from another terminal:");
        println!("export KUBECONFIG={}\nalias kubectl={}", plane.kubeconfig.display(), tool("kubectl"));
        loop {
            std::thread::park();
        }
    }
}

fn roll_out(plane: &Plane) {
    say("A MultiClusterService rolls a service out to every cluster, and it fails on two.");
    let everyone = json!({ "matchExpressions": [{ "key": "env", "operator": "Exists" }] });
    plane.api.create(&fixtures::multi_cluster_service("security", &everyone, "scanner"));
    for (name, state) in [("cluster1", "scanner=Failed"), ("cluster2", "scanner"), ("cluster3", "scanner=Failed")] {
        plane.api.create(&service_set(name, "security", state));
    }
    until_eq(["Degraded 1/3 2"], || plane.get("multiclusterservice security").select("STATUS CLUSTERS FAILED"));
    show(plane, "get multiclusterservice");
    statline(plane, "why mcs/security");

    say("It is repaired, and a pipeline waits for it.");
    for name in ["cluster1", "cluster3"] {
        plane.api.set_status(&service_set(name, "security", "scanner"));
    }
    statline(plane, "wait mcs/security --stable 2s");
}

fn install_leader_worker_sets(plane: &Plane) {
    let mut crd = fixtures::crd("LeaderWorkerSet", "leaderworkerset.x-k8s.io");
    let version = &mut crd["spec"]["versions"][0];
    version["schema"]["openAPIV3Schema"]["properties"]["status"]["properties"]["updatedReplicas"] =
        json!({ "type": "integer" });
    version["additionalPrinterColumns"] = json!([
        { "name": "Up-to-date", "type": "integer", "jsonPath": ".status.updatedReplicas" },
        { "name": "Age", "type": "date", "jsonPath": ".metadata.creationTimestamp" },
    ]);
    plane.apply(&crd.to_string());
    plane.await_crds();
    plane.api.create(&json!({
        "apiVersion": "leaderworkerset.x-k8s.io/v1",
        "kind": "LeaderWorkerSet",
        "metadata": { "name": "inference", "namespace": "default" },
        "spec": { "replicas": 3 },
        "status": { "readyReplicas": 2, "updatedReplicas": 3 },
    }));
}

/// Replaces a ClusterDeployment's status, as k0rdent does.
fn report(plane: &Plane, name: &str, conditions: &[Value]) {
    let mut deployment = fixtures::deployment(name, "");
    deployment["status"] = status(conditions);
    plane.api.set_status(&deployment);
}

fn await_rows(plane: &Plane, rows: [&str; 3]) {
    until_eq(rows, || plane.get("clusterdeployment").select("STATUS SERVICES NODES"));
}

fn say(text: &str) {
    println!("\n# {text}");
}

fn show(plane: &Plane, args: &str) {
    println!("\n$ kubectl {args}\n{}", plane.kubectl(args).trim_end());
}

fn statline(plane: &Plane, args: &str) {
    println!("\n$ statline {args}\n{}", plane.statline(args).expect("the command succeeds").trim_end());
}
