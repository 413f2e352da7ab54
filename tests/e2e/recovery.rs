//! After each fault every row ends up right, and no wrong value is written on the way.

use std::time::Duration;

use super::*;

const ROLE: &str = "/apis/rbac.authorization.k8s.io/v1/clusterroles/statline";

/// Takes a resource out of statline's role, and returns the way to put it back.
pub fn take_right<'a>(plane: &'a Plane, resource: &str) -> impl FnOnce() + use<'a> {
    let rules = plane.api.get(ROLE)["rules"].take();
    plane
        .api
        .patch(ROLE, &json!({"rules": yaml(&rules.to_string().replace(&format!("\"{resource}\""), "\"nothing\""))}));
    // The controller keeps a copy of some rights, which it can add only while it has them.
    let cleanup = format!("{ROLE}-cleanup");
    let mut kept = plane.api.get(&cleanup)["rules"].as_array().cloned().unwrap_or_default();
    kept.retain(|rule| rule["resources"][0] != resource);
    plane.api.patch(&cleanup, &json!({"rules": kept}));
    move || drop(plane.api.patch(ROLE, &json!({"rules": rules})))
}

/// Enough clusters that a list takes a while, and the first of them, which the tests change.
fn fleet(plane: &Plane) {
    for name in (0..20).map(|n| format!("c{n:02}")) {
        create(plane, &[service_set(&name, "", "dns ingress"), cluster(&name, 3, 3), deployment(&name, "dns ingress")]);
    }
}

/// Waits until the first `count` clusters show `cells` and the others are Ready.
fn await_first(plane: &Plane, count: usize, cells: &str) {
    let expected = (0..20).map(|n| format!("c{n:02} {}", if n < count { cells } else { "Ready 2/2 3/3" }));
    until_eq(expected.collect::<Vec<_>>(), || rows(plane));
}

fn await_fleet(plane: &Plane, first: &str) {
    await_first(plane, 1, first);
}

/// Flips the first cluster and waits for its row. One write, so any write of a wrong value shows in the count.
fn change(plane: &Plane, ready: bool) {
    plane.api.set_status(&service_set("c00", "", if ready { "dns ingress" } else { "dns ingress=Pending" }));
    await_fleet(plane, if ready { "Ready 2/2 3/3" } else { "Deploying 1/2 3/3" });
}

fn no_grace() -> Value {
    json!({"admission": {"gracePeriod": "0s"}})
}

fn leads(pod: &Pod) -> bool {
    pod.metric("statline_leader", "") == 1.0
}

#[test]
fn a_follower_admits_and_takes_over_after_a_kill_and_after_a_clean_stop() {
    let plane = standalone();
    fleet(&plane);
    let release = plane.install(&no_grace());
    let first = release.pod_at(&plane, &plane.address(1)).synced();
    await_fleet(&plane, "Ready 2/2 3/3");
    let mut second = release.pod(&plane).synced();
    assert!(leads(&first) && !leads(&second));
    until_eq(20.0, || second.metric("statline_clusters", "Ready"));
    admission::await_webhook(&plane, &second, &format!("{DEPLOYMENTS}/c01"));
    let reply = owner::replace_status(&plane.api, &plane.api.get(&format!("{DEPLOYMENTS}/c01")), &status(&[]));
    assert_eq!(reply.unwrap()["status"]["nodesRatio"], "3/3");

    first.signal("KILL");
    plane.api.set_status(&service_set("c00", "", "dns ingress=Pending"));
    assert!(until("the follower leads", || leads(&second)) < Duration::from_secs(20));
    await_fleet(&plane, "Deploying 1/2 3/3");

    let third = release.pod_at(&plane, &plane.address(2)).synced();
    second.signal("TERM");
    assert!(until("the follower leads", || leads(&third)) < Duration::from_secs(5));
    assert!(second.wait().success());
    change(&plane, true);
    until_eq(22, || plane.stored_rows());
    assert_eq!(
        [third.metric("statline_writes_total", "status"), third.metric("statline_lag_seconds_count", "")],
        [1.0; 2]
    );
}

#[test]
fn a_restart_of_the_api_server_and_a_right_taken_away_write_nothing_wrong() {
    let mut plane = standalone();
    fleet(&plane);
    let (_, pod) = running(&plane, no_grace());
    await_fleet(&plane, "Ready 2/2 3/3");
    plane.kill_server();
    plane.start_server();
    change(&plane, false);

    // A watch that is open outlives its right, so the right goes together with the server.
    drop(take_right(&plane, "servicesets"));
    plane.kill_server();
    plane.start_server();
    until("the missing right is named", || mentions(&pod, r#"cannot list resource "servicesets""#) > 0);
    assert!(pod.answers("/readyz") && pod.metric("statline_synced", "") == 0.0);
    plane.api.set_status(&service_set("c00", "", "dns ingress"));
    plane.kubectl("delete -n default serviceset c19");
    plane.api.create(&service_set("c19", "", "dns ingress"));
    let rules = plane.api.get(ROLE)["rules"].to_string().replace("nothing", "servicesets");
    plane.api.patch(ROLE, &json!({"rules": yaml(&rules)}));
    await_fleet(&plane, "Ready 2/2 3/3");
    until_eq(22, || plane.stored_rows());

    let give_back = take_right(&plane, "clusterdeployments/status");
    let mut ready = true;
    until("the missing rule is named", || {
        ready = !ready;
        plane.api.set_status(&service_set("c00", "", if ready { "dns ingress" } else { "dns=Pending" }));
        mentions(&pod, "{apiGroups: [k0rdent.mirantis.com], resources: [clusterdeployments/status], verbs: [patch]}")
            == 1
    });
    plane.api.set_status(&service_set("c00", "", "dns ingress=Failed"));
    give_back();
    await_fleet(&plane, "Degraded 1/2 3/3");
}

#[test]
fn an_expired_watch_is_listed_anew_and_what_was_deleted_meanwhile_is_forgotten() {
    let mut plane = standalone();
    fleet(&plane);
    let (_, pod) = running(&plane, json!({"admission": {"enabled": false}, "log": {"level": "debug"}}));
    await_fleet(&plane, "Ready 2/2 3/3");

    // A server that stops cleanly ends its watches, and its successor lacks the history that they would resume from.
    // The try to resume may meet a closed connection first, and then the server is never asked.
    let expired = (0..5).any(|round| {
        pod.signal("STOP");
        plane.stop_server();
        plane.start_server();
        plane.api.delete(&format!("{SERVICE_SETS}/c{round:02}"));
        plane.stop_server();
        plane.start_server();
        until("ServiceSets can be watched", || {
            plane.api.call("GET", &format!("{SERVICE_SETS}?watch=1&timeoutSeconds=1"), &Value::Null).is_ok()
        });
        pod.signal("CONT");
        await_first(&plane, round + 1, "Deploying 0/2 3/3");
        until_eq(21 + round, || plane.stored_rows());
        pod.log().lines().any(|line| line.contains("servicesets") && line.contains("too old resource version"))
    });
    assert!(expired, "{}", pod.log());
}

#[test]
fn a_kind_whose_conversion_webhook_hangs_is_named() {
    let plane = standalone();
    let name = "clusters.cluster.x-k8s.io";
    let change_crd = |spec: Value| plane.api.patch(&format!("{CRDS}/{name}"), &json!({"spec": spec}));
    let mut known = plane.crd(name)["spec"]["versions"][0].take();
    let mut stored = known.clone();
    (known["storage"], stored["name"]) = (json!(false), json!("v9"));
    change_crd(json!({"versions": [known, stored]}));
    let object = json!({"apiVersion": "cluster.x-k8s.io/v9", "kind": "Cluster", "metadata": {"name": "a"}});
    until("it is stored as v9", || {
        plane.api.call("POST", "/apis/cluster.x-k8s.io/v9/namespaces/default/clusters", &object).is_ok()
    });

    let (release, silent) = (plane.install(&json!({})), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let url = format!("https://{}", silent.local_addr().unwrap());
    let webhook = json!({"conversionReviewVersions": ["v1"], "clientConfig": {"url": url}});
    change_crd(json!({"conversion": {"strategy": "Webhook", "webhook": webhook}}));
    let pod = release.pod(&plane);
    until("the kind is named", || mentions(&pod, &format!("cannot watch {name}")) > 0);
}

#[test]
fn a_target_that_is_deleted_and_created_again_gets_its_overlay_and_its_rows() {
    let plane = standalone();
    fleet(&plane);
    let mut definition = plane.crd(TARGET);
    definition["metadata"] = json!({"name": TARGET});
    let _running = running(&plane, no_grace());
    await_fleet(&plane, "Ready 2/2 3/3");

    plane.kubectl(&format!("delete crd {TARGET}"));
    plane.api.must("POST", CRDS, &definition);
    plane.await_crds();
    let watch = plane.api.watch(DEPLOYMENTS);
    (0..20).for_each(|n| plane.api.create(&deployment(&format!("c{n:02}"), "dns ingress")));
    await_fleet(&plane, "Ready 2/2 3/3");
    let shown: Vec<Value> = watch
        .0
        .try_iter()
        .map(|mut row| row["status"].take())
        .filter(|status| status["nodesRatio"].is_string())
        .collect();
    assert!(
        !shown.is_empty()
            && shown.iter().all(|status| status["servicesRatio"] == "2/2" && status["nodesRatio"] == "3/3")
    );
}
