//! When statline cannot see, it says Unknown, and no gate passes.

use std::{net::TcpListener, time::Duration};

use harness::chaos::{Kind, Replicas};

use super::{health::health_of, *};

const POOLS: &str = "machinepools.cluster.x-k8s.io";

const READS_POOLS: &str = r#"
related: [{name: pools, resource: machinepools.cluster.x-k8s.io, selector: "{'matchLabels': {}}"}]
rules:
  - {when: size(pools) > 9, word: Pending, reason: Crowded}
  - {when: "self.status.?phase.orValue('') == 'Broken'", word: Failed, reason: Broken}
  - {word: Ready, reason: Ready}
"#;

fn verdict(plane: &Plane, path: &str) -> String {
    let status = plane.api.get(path)["status"].take();
    let text = |name: &str| status[name].as_str().unwrap_or_default().to_owned();
    format!("{}/{}", text("shortStatus"), text("shortStatusReason"))
}

/// Gives MachinePools an object in a version that has to be converted.
fn store_a_pool_in_another_version(plane: &Plane) {
    let mut known = plane.crd(POOLS)["spec"]["versions"][0].take();
    let mut stored = known.clone();
    (known["storage"], stored["name"]) = (json!(false), json!("v1alpha1"));
    plane.api.patch(&format!("{CRDS}/{POOLS}"), &json!({"spec": {"versions": [known, stored]}}));
    let pool = json!({"apiVersion": "cluster.x-k8s.io/v1alpha1", "kind": "MachinePool", "metadata": {"name": "a"}});
    until("it is stored", || {
        plane.api.call("POST", "/apis/cluster.x-k8s.io/v1alpha1/namespaces/default/machinepools", &pool).is_ok()
    });
}

#[test]
fn with_a_dead_conversion_webhook_faults_show_and_ready_runs_out_and_all_comes_back() {
    let plane = standalone();
    let kind = Kind::typed("Widget");
    harness::chaos::install(&plane, &[&kind]);
    store_a_pool_in_another_version(&plane);
    for name in ["idle", "failing", "deleted"] {
        let mut cd = deployment(name, "");
        cd["metadata"]["finalizers"] = json!(["example.com/hold"]);
        create(&plane, &[cd.clone(), cluster(name, 3, 3)]);
        let mut widget = kind.object(name);
        widget["metadata"]["finalizers"] = cd["metadata"]["finalizers"].take();
        plane.api.create(&widget);
    }
    let [idle, failing, deleted] =
        ["idle", "failing", "deleted"].map(|name| [path(&deployment(name, "")), path(&kind.object(name))]);
    let verdicts = |paths: &[String; 2]| paths.each_ref().map(|path| verdict(&plane, path));

    let values =
        json!({"metrics": {"objects": true}, "policies": [{"name": kind.target(), "spec": yaml(READS_POOLS)}]});
    let release = plane.install(&values);
    let leader = release.pod_at(&plane, &plane.address(1)).synced();
    until_eq([["Ready/Ready"; 2]; 3], || [&idle, &failing, &deleted].map(verdicts));
    let follower = release.pod(&plane).synced();
    admission::await_webhook(&plane, &follower, &idle[0]);

    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let webhook = json!({"conversionReviewVersions": ["v1"], "clientConfig": {"url": format!("https://{}", silent.local_addr().unwrap())}});
    let convert =
        |conversion: Value| plane.api.patch(&format!("{CRDS}/{POOLS}"), &json!({"spec": {"conversion": conversion}}));
    convert(json!({"strategy": "Webhook", "webhook": webhook}));
    let began = std::time::Instant::now();
    until("the kind is out of sight", || leader.metric("statline_synced", "") == 0.0);

    let broken = status(&[condition("CredentialReady", "False", "Failed", "no such credential")]);
    owner::replace_status(&plane.api, &plane.api.get(&failing[0]), &broken).unwrap();
    plane.api.patch(&format!("{}/status", failing[1]), &json!({"status": {"phase": "Broken"}}));
    deleted.iter().for_each(|path| plane.api.delete(path));
    let shown_in = until_eq([["Degraded/SetupFailed", "Failed/Broken"], ["Deleting/Deleting"; 2]], || {
        [&failing, &deleted].map(verdicts)
    });
    assert!(shown_in < Duration::from_secs(15), "{shown_in:?}");
    assert_eq!(verdicts(&idle), ["Ready/Ready"; 2], "a short gap changes no word");

    let command = plane.command(BINARY).args(["preview", "-o", "wide"]).output().unwrap();
    assert!(String::from_utf8_lossy(&command.stderr).contains(&format!("cannot list {POOLS}")), "{command:?}");
    assert!(String::from_utf8_lossy(&command.stdout).contains("EvidenceUnavailable"), "{command:?}");

    until_eq(["Unknown/EvidenceUnavailable"; 2], || verdicts(&idle));
    assert!(began.elapsed() < Duration::from_secs(75), "{:?}", began.elapsed());
    for path in &idle {
        let object = plane.api.get(path);
        assert_eq!((&object["status"]["readyGeneration"], health_of(&object).as_str()), (&Value::Null, "Progressing"));
    }
    let written = owner::replace_status(&plane.api, &plane.api.get(&idle[0]), &status(&[])).unwrap();
    assert_eq!(written["status"]["shortStatusReason"], "EvidenceUnavailable");
    assert_eq!(leader.metric("statline_object_status", &format!(r#"caused_by="Kind/{POOLS}""#)), 2.0);

    convert(json!({"strategy": "None", "webhook": null}));
    until_eq(["Ready/Ready"; 2], || verdicts(&idle));
    until_eq("3/3", || plane.api.get(&failing[0])["status"]["nodesRatio"].take());
}

#[test]
fn a_reset_of_every_connection_causes_no_list() {
    let plane = standalone();
    create(&plane, &[deployment("a", "dns"), cluster("a", 3, 3), service_set("a", "", "dns")]);
    let replicas = Replicas::start(&plane, &plane.install(&json!({})));
    until_eq(["a Ready 1/1 3/3"], || rows(&plane));
    let lists = || {
        let page = plane.api.get("/metrics");
        let is_related = |line: &&str| {
            ["servicesets", "clusters", "machinepools"]
                .iter()
                .any(|kind| line.contains(&format!(r#"resource="{kind}""#)))
        };
        let lines = Vec::from_iter(page.as_str().unwrap().lines().filter(is_related));
        sum_series(&lines.join("\n"), "apiserver_request_total", r#"verb="LIST""#)
    };
    // The overlay on MultiClusterServices is the last thing that a start changes.
    until("both overlays are on", || {
        plane.crd("multiclusterservices.k0rdent.mirantis.com").to_string().contains("clustersRatio")
    });
    let before = lists();
    for (state, row) in [("dns=Failed", "a Degraded 0/1 3/3"), ("dns", "a Ready 1/1 3/3")].repeat(2) {
        replicas.all.iter().for_each(|replica| replica.link.reset());
        plane.api.set_status(&service_set("a", "", state));
        until_eq([row], || rows(&plane));
    }
    assert!(before > 0.0 && lists() == before, "{before} and then {}", lists());
}
