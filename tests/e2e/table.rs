//! The main job: what `kubectl get clusterdeployment` shows.

use super::*;

fn shows_the_designed_table(plane: Plane) {
    create(&plane, &sample_fleet());
    create(&plane, &[deployment("pooled", ""), cluster("pooled", 1, 1)]);
    create(&plane, &[machine_group("MachinePool", "pooled", 2, 2), machine_group("MachineDeployment", "pooled", 1, 1)]);
    plane.api.patch(&format!("{DEPLOYMENTS}/pooled"), &json!({"metadata": {"labels": null}}));
    let before = (plane.api.get(DEPLOYMENTS), owners_part(&plane, TARGET));
    let (release, pod) = running(&plane, json!({}));

    until_eq([&SAMPLE_ROWS[..], &["pooled Ready 0/0 4/4"]].concat(), || rows(&plane));
    assert_eq!(plane.get("clusterdeployment").headings(), "NAME READY STATUS SERVICES NODES TEMPLATE AGE");
    let wide = plane.get("clusterdeployment -o wide");
    assert_eq!(wide.headings(), "NAME READY STATUS SERVICES NODES TEMPLATE AGE SINCE REASON ERRORS DRYRUN MESSAGES");
    assert_eq!(wide.select("READY TEMPLATE ERRORS")[..2], ["False aws-1-0-0 Credential not found", "False aws-1-0-0"]);
    explains(&plane, "clusterdeployment.status.shortStatus", "Degraded: it came up");
    explains(&plane, "clusterdeployment.status.readyNodes", "<integer>");
    if plane.minor_version() >= 31 {
        assert_eq!(
            plane.get("clusterdeployment --field-selector status.shortStatus!=Ready").select("NAME"),
            ["cluster1", "cluster2"]
        );
    }
    assert_preview_agrees(
        &plane,
        "clusterdeployments,servicesets,multiclusterservices,clusters,machinepools,machinedeployments",
    );
    assert_eq!(without_ours(plane.api.get(DEPLOYMENTS)), without_ours(before.0));
    assert_eq!(owners_part(&plane, TARGET)["ownership"], before.1["ownership"]);
    assert_eq!(mentions(&pod, "WARN"), 0, "{}", pod.log());

    plane.api.set_status(&service_set("cluster2", "observability", "logs metrics traces"));
    plane.kubectl("wait clusterdeployment/cluster2 --for=jsonpath={.status.shortStatus}=Ready --timeout=60s");
    release.uninstall(&plane);
    assert_eq!(owners_part(&plane, TARGET), before.1);
}

fn without_ours(mut list: Value) -> Value {
    let ours = "shortStatus shortStatusReason shortStatusSince shortStatusGeneration readyGeneration errorSummary \
        readyServices totalServices servicesRatio readyNodes totalNodes nodesRatio";
    for object in list["items"].as_array_mut().unwrap() {
        object["status"].as_object_mut().unwrap().retain(|name, _| !ours.split(' ').any(|our| our == name));
        object["metadata"]["managedFields"].as_array_mut().unwrap().retain(|entry| entry["manager"] != "statline");
        object["metadata"]["resourceVersion"].take();
    }
    list["items"].take()
}

/// Byte for byte. AGE moves on between the calls, so it takes a few tries.
pub fn assert_preview_agrees(plane: &Plane, kinds: &str) {
    let dump = plane.write("dump.yaml", &plane.kubectl(&format!("get {kinds} -A -o yaml")));
    for flags in ["", " -A -o wide"] {
        for source in [String::new(), format!(" -f {dump}")] {
            until_eq("", || {
                let kubectl = plane.kubectl(&format!("get clusterdeployment{flags}"));
                let preview = plane.statline(&format!("preview{source}{flags}")).unwrap();
                if kubectl == preview { String::new() } else { kubectl + &preview }
            });
        }
    }
}

#[test]
fn the_standalone_crds_show_the_designed_table() {
    shows_the_designed_table(standalone());
}

#[test]
#[ignore = "needs STATLINE_UPSTREAM"]
fn k0rdent_v1_5_shows_the_designed_table() {
    shows_the_designed_table(k0rdent("v1.5.0"));
}

#[test]
#[ignore = "needs STATLINE_UPSTREAM"]
fn k0rdent_v1_9_shows_the_designed_table() {
    shows_the_designed_table(k0rdent("v1.9.0"));
}

#[test]
#[ignore = "needs STATLINE_UPSTREAM"]
fn k0rdent_v1_11_shows_the_designed_table() {
    shows_the_designed_table(k0rdent("v1.11.4"));
}

#[test]
#[ignore = "needs STATLINE_UPSTREAM"]
fn k0rdent_v1_2_with_an_old_cluster_api_shows_status_and_nodes_and_says_why_once() {
    let plane = Plane::start(BINARY);
    plane.apply_crds(&upstream("k0rdent-v1.2.0"));
    let mut clusters = yaml(&read(&upstream("cluster-api/clusters.yaml")));
    clusters["spec"]["versions"].as_array_mut().unwrap().retain(|version| version["name"] == "v1beta1");
    clusters["spec"]["versions"][0]["storage"] = json!(true);
    plane.apply(&clusters.to_string());
    shows_status_and_nodes_with_no_service_sets(plane);
}

#[test]
fn with_no_service_sets_and_an_old_cluster_api_it_shows_status_and_nodes_and_says_why_once() {
    let plane = standalone();
    plane.kubectl("delete crd servicesets.k0rdent.mirantis.com clusters.cluster.x-k8s.io");
    plane.api.create(&open_crd("Cluster", "cluster.x-k8s.io/v1beta1"));
    shows_status_and_nodes_with_no_service_sets(plane);
}

fn shows_status_and_nodes_with_no_service_sets(plane: Plane) {
    plane.await_crds();
    let mut old = cluster("old", 3, 3);
    json_patch::merge(&mut old, &json!({"apiVersion": "cluster.x-k8s.io/v1beta1", "spec": null}));
    old["status"] = json!({"v1beta2": old["status"]});
    create(&plane, &[old, deployment("old", "dns")]);

    let (_, pod) = running(&plane, json!({}));
    until_eq(["old Ready <unknown> 3/3"], || rows(&plane));
    assert_eq!(mentions(&pod, "came with k0rdent v1.3"), 1);
    assert_preview_agrees(&plane, "clusterdeployments,multiclusterservices,clusters");
}

#[test]
fn a_settled_fleet_and_a_restart_get_no_writes_and_a_change_gets_one() {
    let plane = standalone();
    create(&plane, &sample_fleet());
    let (release, mut pod) = running(&plane, without_admission());
    until_eq(SAMPLE_ROWS, || rows(&plane));
    catch_up(&plane, "first");
    until_eq(4, || plane.stored_rows());

    pod.signal("TERM");
    assert!(pod.wait().success());
    let counts = || ["clusterdeployments", "customresourcedefinitions"].map(|resource| plane.writes(resource));
    let [writes, crd_writes] = counts();
    let _pod = release.pod(&plane).synced();
    let mcs = "/apis/k0rdent.mirantis.com/v1beta1/multiclusterservices/observability";
    // No cluster has this service yet, so its new values change no cell.
    plane.api.patch(mcs, &json!([{"op": "add", "path": "/spec/serviceSpec/services/2/values", "value": "a: 1"}]));
    plane.api.patch(&format!("{DEPLOYMENTS}/cluster3"), &json!({"metadata": {"annotations": {"a": "b"}}}));
    catch_up(&plane, "second");
    until_eq([writes + 1, crd_writes], counts);

    plane.api.patch(mcs, &json!([{"op": "remove", "path": "/spec/serviceSpec/services/2"}]));
    until_eq("cluster2 Deploying 3/4 5/5", || rows(&plane)[1].clone());
    catch_up(&plane, "third");
    until_eq([writes + 3, crd_writes], counts);
}

#[test]
fn the_word_changes_at_the_timeout_with_no_event() {
    let plane = standalone();
    let _running = running(&plane, json!({"k0rdent": {"provisioningTimeout": "8s"}, "admission": {"enabled": false}}));
    // With a healthy status it would count as having been up, if it were seen before the Cluster's status.
    let mut slow = deployment("slow", "");
    slow["status"] = status(&[condition("CAPIClusterSummary", "False", "IssuesReported", "no machine yet")]);
    create(&plane, &[cluster("slow", 0, 3), slow]);
    until_eq(["slow Provisioning 0/0 0/3"], || rows(&plane));
    until_eq(["slow Failed 0/0 0/3"], || rows(&plane));
}

#[test]
fn with_no_flags_it_follows_kinds_as_they_come_and_go() {
    let plane = Plane::start(BINARY);
    let _controller = Process::start(plane.command(BINARY).arg("run"), &plane.file("run.log"));
    let standalone = read(&repository("crds/standalone/crds.yaml"));
    let install = |kind: &str| {
        plane.apply(standalone.split("---\n").find(|crd| crd.contains(&format!("  kind: {kind}\n"))).unwrap());
        plane.await_crds();
    };

    install("ClusterDeployment");
    plane.api.create(&deployment("a", "dns"));
    until_eq(["a Ready <unknown> <unknown>"], || rows(&plane));
    ["ServiceSet", "Cluster"].into_iter().for_each(install);
    until_eq(["a Degraded 0/1 <unknown>"], || rows(&plane));
    create(&plane, &[service_set("a", "", "dns"), cluster("a", 2, 2)]);
    until_eq(["a Ready 1/1 2/2"], || rows(&plane));
    plane.kubectl("delete crd clusters.cluster.x-k8s.io servicesets.k0rdent.mirantis.com");
    until_eq(["a Ready <unknown> <unknown>"], || rows(&plane));
    assert_eq!(plane.api.get(&format!("{DEPLOYMENTS}/a"))["status"].get("totalNodes"), None);
}

#[test]
fn one_odd_object_spoils_no_other_row() {
    let plane = standalone();
    create(&plane, &sample_fleet());
    let mut noisy = deployment("noisy", "");
    let message = "\u{1b}[31m\"quoted\"\\ {{x}} é\r\nnext line ".repeat(900);
    noisy["status"] = status(&["Ready", "TemplateReady"].map(|name| condition(name, "False", "Failed", &message)));
    let bad_selector = json!({"matchExpressions": [{"key": "env", "operator": "Near"}]});
    let unreadable = multi_cluster_service("unreadable", &json!({"matchLabels": ["env"]}), "y");
    create(&plane, &[noisy, cluster("noisy", 1, 1), service_set("noisy", "observability", "logs=Levitating")]);
    create(&plane, &[multi_cluster_service("bad", &bad_selector, "x")]);
    let (_, pod) = running(&plane, json!({}));
    plane.api.create(&unreadable);

    until_eq([&SAMPLE_ROWS[..], &["noisy Degraded 0/3 1/1"]].concat(), || rows(&plane));
    until_eq(1, || mentions(&pod, "spec.clusterSelector.matchLabels"));
    let errors = &plane.get("clusterdeployment noisy -o wide").select("ERRORS")[0];
    assert!(errors.starts_with("\"quoted\"\\ {{x}} é next line") && errors.chars().count() == 160, "{errors}");
    assert_eq!(Table::parse(&plane.statline("preview").unwrap()).select("NAME STATUS SERVICES NODES"), rows(&plane));
    plane.api.delete(&path(&unreadable));
    assert_preview_agrees(&plane, "clusterdeployments,servicesets,multiclusterservices,clusters");
}

#[test]
fn preview_and_why_work_read_only_before_anything_is_installed() {
    let mut plane = standalone();
    create(&plane, &sample_fleet());
    plane.kubectl("create serviceaccount reader");
    plane.kubectl("create clusterrolebinding reader --clusterrole=reader --serviceaccount=default:reader");
    let kubeconfig = plane.kubeconfig_for("reader", &plane.token("default", "reader"));
    let as_reader = |args: &str| plane.statline(&format!("{args} --kubeconfig {}", kubeconfig.display()));

    plane.kubectl("create clusterrole reader --verb=get,list --resource=crd");
    until("the missing right is named", || {
        as_reader("preview").is_err_and(|e| e.contains(r#"cannot list resource "clusterdeployments""#))
    });
    assert_eq!(as_reader("preview").unwrap_err().lines().count(), 1);

    let everything = json!({"rules": [{"apiGroups": ["*"], "resources": ["*"], "verbs": ["get", "list"]}]});
    plane.api.patch("/apis/rbac.authorization.k8s.io/v1/clusterroles/reader", &everything);
    until_eq(SAMPLE_ROWS, || {
        Table::parse(&as_reader("preview").unwrap_or_default()).select("NAME STATUS SERVICES NODES")
    });
    let why = as_reader("why cluster2").unwrap();
    let causes: Vec<_> = why.lines().filter(|line| line.starts_with("  - ")).collect();
    assert!(why.contains("are not ready yet") && causes.len() == 2 && causes[1].contains("traces"), "{why}");
    assert!(
        as_reader("why cluster2 -n other")
            .unwrap_err()
            .contains("no ClusterDeployment cluster2 in the namespace other")
    );
    assert_eq!(plane.writes("clusterdeployments") + plane.writes("customresourcedefinitions"), 0);

    plane.kill_server();
    for command in ["preview", "why a", "restore", "run"] {
        let error = plane.statline(command).unwrap_err();
        assert!(error.contains(&plane.url()) && error.contains("refused") && error.lines().count() == 1, "{error}");
    }
}
