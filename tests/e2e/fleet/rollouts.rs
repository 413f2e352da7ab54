//! A MultiClusterService on its way to 30 clusters.

use super::*;

fn failing(name: &str, message: &str) -> Value {
    let mut set = service_set(name, "web", "app=Failed");
    set["status"]["services"][0]["failureMessage"] = json!(message);
    set
}

#[test]
fn a_rollout_is_counted_explained_announced_and_waited_for() {
    roll_out(standalone());
}

#[test]
#[ignore = "needs STATLINE_UPSTREAM"]
fn a_rollout_goes_the_same_way_on_k0rdent_s_own_crds() {
    roll_out(k0rdent("v1.11.4"));
}

fn roll_out(plane: Plane) {
    let names: Vec<String> = (0..30).map(|n| format!("c{n:02}")).collect();
    for name in &names {
        create(&plane, &[deployment(name, ""), cluster(name, 1, 1)]);
    }
    let (_, pod) = running(&plane, json!({}));
    let row = || plane.get("mcs -o wide").select("STATUS CLUSTERS FAILED SERVICES");
    plane.api.create(&multi_cluster_service("web", &prod(), "app"));
    until_eq(["Deploying 0/30 0 0/1"], row);
    assert!(plane.get("mcs").headings().starts_with("NAME STATUS CLUSTERS FAILED SERVICES"));

    let (started, writes) = (std::time::Instant::now(), plane.writes("multiclusterservices"));
    let long = format!("pull failed:\n{}the end", "manifest unknown; ".repeat(20));
    for (n, name) in names.iter().enumerate() {
        plane.api.create(&match n {
            0..3 => failing(name, &long),
            3..5 => failing(name, &format!("default/{name} is over its quota")),
            _ => service_set(name, "web", "app"),
        });
    }
    until_eq(["Degraded 25/30 5 0/1"], row);
    assert!(plane.writes("multiclusterservices") - writes <= 2 + 2 * started.elapsed().as_secs() as usize);
    assert!(plane.get("mcs -o wide").select("ERRORS")[0].starts_with("3 clusters: Service app/app: pull failed"));

    let causes = json_of(&plane, "why mcs/web")["causes"].take();
    assert_eq!(causes[0]["message"], format!("Service app/app: {long}"));
    assert_eq!(causes[1]["objects"], json!(["default/c03", "default/c04"]));
    let triage = plane.statline("why -A").unwrap();
    assert!(triage.starts_with("ClusterDeployment: 25/30 Ready\nMultiClusterService: 0/1 Ready"), "{triage}");
    assert!(triage.contains("3 x ClusterDeployment") && triage.contains("<name> is over its quota"), "{triage}");
    let events =
        |reason: &str| plane.api.get(&format!("/api/v1/events?fieldSelector=reason%3D{reason}"))["items"].take();
    until_eq(6, || events("Degraded").as_array().unwrap().len());

    let path = format!("{ROLLOUTS}/web");
    admission::await_webhook(&plane, &pod, &path);
    for n in 0..20 {
        let status =
            json!({"observedGeneration": 1, "conditions": [condition("Ready", "False", "Failed", &n.to_string())]});
        let reply = owner::replace_status(&plane.api, &plane.api.get(&path), &status).unwrap();
        assert_eq!(reply["status"]["clustersRatio"], "25/30");
    }
    for name in &names[..5] {
        plane.api.set_status(&service_set(name, "web", "app"));
    }
    until_eq(["Ready 30/30 0 1/1"], row);
    until_eq(6, || events("NoLongerDegraded").as_array().unwrap().len());

    // A new template: kcm sees it, copies it into the reports before Sveltos acts, and polls a moment later.
    plane
        .api
        .patch(&path, &json!([{"op": "replace", "path": "/spec/serviceSpec/services/0/template", "value": "app-2"}]));
    let mut wait = start_waiting(&plane, "mcs/web --stable 8s");
    hold(9, &[&wait]);
    plane.api.patch(&format!("{path}/status"), &json!({"status": {"observedGeneration": 2}}));
    let report = |name: &str, state: &str| {
        let set = service_set(name, "web", &format!("app={state}")).to_string().replace("app-1-0-0", "app-2");
        let set: Value = set.parse().unwrap();
        plane.api.patch(&harness::path(&set), &json!({"spec": set["spec"]}));
        plane.api.set_status(&set);
    };
    for name in &names {
        report(name, "Deployed");
    }
    hold(2, &[&wait]);
    report("c07", "Provisioning");
    hold(9, &[&wait]);
    report("c07", "Deployed");
    assert!(wait.wait().success() && wait.log().contains("clusters 29/30"), "{}", wait.log());
}

#[test]
fn an_upgrade_is_ready_only_once_sveltos_lists_it_as_deployed() {
    let plane = standalone_with_overlay();
    create(&plane, &sveltos_crds());
    plane.await_crds();
    let (mcs, old) = (multi_cluster_service("web", &prod(), "app"), service_set("a", "web", "app"));
    let upgraded = |object: &Value| -> Value {
        object.to_string().replace("1-0-0", "2-0-0").replace("1.0.0", "2.0.0").parse().unwrap()
    };
    let new = upgraded(&old);
    let configuration = |set: &Value| cluster_configuration(std::slice::from_ref(set));
    create(&plane, &[deployment("a", ""), cluster("a", 1, 1), mcs.clone(), old.clone()]);
    create(&plane, &[profile(&old), cluster_summary(&old, "Provisioned"), configuration(&old)]);
    let _running = running(&plane, json!({}));
    let assert_reads = |word: &str, cause: &str| {
        for name in ["cld/a", "mcs/web"] {
            let why = json_of(&plane, &format!("why {name}"));
            assert!(why["status"] == word && why["causes"].to_string().contains(cause), "{why}");
            until_eq([word], || plane.get(name).select("STATUS"));
        }
    };
    let set_spec = |object: &Value| plane.api.patch(&path(object), &json!({"spec": object["spec"]}));
    assert_reads("Ready", "");

    set_spec(&upgraded(&mcs));
    let mut wait = start_waiting(&plane, "mcs/web --stable 0s");
    assert_reads("Deploying", "its ServiceSet still has app-1-0-0");

    // From here on kcm's report calls the new template Deployed.
    set_spec(&profile(&new));
    set_spec(&new);
    plane.api.set_status(&new);
    assert_reads("Deploying", "Sveltos has not taken up");
    set_spec(&cluster_summary(&new, "Provisioned"));
    assert_reads("Deploying", "Sveltos lists version 1.0.0");
    plane.api.set_status(&cluster_summary(&new, "Failed"));
    assert_reads("Degraded", "install timed out");
    plane.api.set_status(&cluster_summary(&new, "Provisioned"));
    hold(1, &[&wait]);

    plane.api.set_status(&configuration(&new));
    assert_reads("Ready", "");
    assert!(wait.wait().success(), "{}", wait.log());
}
