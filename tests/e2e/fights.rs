//! With no webhook, against writers that undo ours.

use std::time::{Duration, Instant};

use super::*;

/// Runs `undo` at once and after every event, for the 20 seconds that the limit is about.
fn fight(watch: &Watch, mut undo: impl FnMut()) {
    let end = Instant::now() + Duration::from_secs(20);
    undo();
    while watch.0.recv_timeout(end.saturating_duration_since(Instant::now())).is_ok() && Instant::now() < end {
        undo();
    }
}

fn assert_reported_once(plane: &Plane, pod: &Pod, kind: &str, remedy: &str) {
    assert_eq!(mentions(pod, "keeps undoing"), 1, "{}", pod.log());
    assert_eq!(pod.metric("statline_write_fights_total", &format!(r#"remedy="{remedy}""#)), 1.0);
    let events = plane.api.get("/api/v1/events?fieldSelector=reason%3DWriteFight")["items"].take();
    assert_eq!((events.as_array().unwrap().len(), &events[0]["involvedObject"]["kind"]), (1, &json!(kind)));
    assert!(
        events[0]["message"].as_str().unwrap().contains("admission") && events[0]["involvedObject"]["uid"].is_string()
    );
}

#[test]
fn an_owner_that_rewrites_on_every_event_gets_at_most_ten_writes_in_twenty_seconds() {
    let plane = standalone();
    create(
        &plane,
        &[deployment("fought", ""), deployment("other", ""), cluster("fought", 1, 1), cluster("other", 1, 1)],
    );
    let (_, pod) = running(&plane, without_admission());
    until_eq(["fought Ready 0/0 1/1", "other Ready 0/0 1/1"], || rows(&plane));

    let before = plane.writes("clusterdeployments");
    fight(&plane.api.watch(DEPLOYMENTS), || {
        owner::replace_status(&plane.api, &plane.api.get(&format!("{DEPLOYMENTS}/fought")), &status(&[])).ok();
    });
    let writes = plane.writes("clusterdeployments") - before;
    assert!((4..=10).contains(&writes), "{writes} writes");

    plane.api.set_status(&cluster("other", 2, 2));
    until_eq(["fought Ready 0/0 1/1", "other Ready 0/0 2/2"], || rows(&plane));
    assert_reported_once(&plane, &pod, "ClusterDeployment", "enable-admission");
}

#[test]
fn a_tool_that_keeps_reverting_the_crd_gets_at_most_ten_writes_in_twenty_seconds() {
    let plane = standalone();
    create(&plane, &[deployment("a", ""), cluster("a", 1, 1)]);
    let revert = json!({"spec": {"versions": plane.crd(TARGET)["spec"]["versions"]}});
    // The webhook is configured, but the Service does not lead to this Pod.
    let pod = plane.install(&json!({})).pod_at(&plane, &plane.address(1)).synced();
    until_eq(["a Ready 0/0 1/1"], || rows(&plane));

    let before = plane.writes("customresourcedefinitions");
    fight(&plane.api.watch(CRDS), || drop(plane.api.patch(&format!("{CRDS}/{TARGET}?fieldManager=gitops"), &revert)));
    let writes = plane.writes("customresourcedefinitions") - before;
    assert!((2..=10).contains(&writes), "{writes} writes");

    until_eq(["a Ready 0/0 1/1"], || rows(&plane));
    assert_reported_once(&plane, &pod, "CustomResourceDefinition", "check-webhook");
}
