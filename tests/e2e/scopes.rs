//! Several releases that share a fleet.

use super::*;

#[test]
fn scoped_instances_disturb_neither_each_other_nor_the_shared_overlay() {
    let plane = standalone();
    plane.kubectl("create namespace team");
    let placed = |name: &str, namespace: &str, shard: &str| {
        let mut object = deployment(name, "");
        object["metadata"] = json!({"name": name, "namespace": namespace, "labels": {"shard": shard}});
        object
    };
    let objects = [
        placed("a", "default", "a"),
        placed("b", "default", "b"),
        placed("nobodys", "default", "c"),
        placed("t", "team", "c"),
    ];
    create(&plane, &objects);
    for object in &objects {
        let mut cluster = cluster(object["metadata"]["name"].as_str().unwrap(), 1, 1);
        cluster["metadata"]["namespace"] = object["metadata"]["namespace"].clone();
        plane.api.create(&cluster);
    }
    let policy = json!({"name": TARGET, "spec": {"fields": [{"name": "onlyA", "type": "integer", "expression": "{'a': 1}[self.metadata.name]"}]}});
    let start = |name: &str, scope: Value| {
        let release = Release { name: format!("statline-{name}") };
        release.upgrade(&plane, &json!({"scope": scope, "keepOverlays": name == "a", "policies": [policy]}));
        let pod = release.pod(&plane).synced();
        (release, pod)
    };
    let (_, a) = start("a", json!({"selector": {"matchLabels": {"shard": "a"}}}));
    until_eq(["True 0"], || plane.get("displaypolicy").select("READY FAILING"));
    let shared = || (plane.crd(TARGET)["metadata"].take(), plane.writes("displaypolicies"));
    until("the hand-back is done", || !shared().0.to_string().contains("hand-back"));
    let before = shared();

    let (release_b, b) = start(
        "b",
        json!({"selector": {"matchExpressions": [{"key": "shard", "operator": "NotIn", "values": ["a", "c"]}]}}),
    );
    let (_, team) = start("team", json!({"namespace": "team"}));
    let words = || plane.get("clusterdeployment -A").select("NAME STATUS");
    until_eq(["a Ready", "b Ready", "nobodys", "t Ready"], words);

    for (pod, object) in [(&a, &objects[0]), (&b, &objects[1]), (&team, &objects[3])] {
        admission::await_webhook(&plane, pod, &path(object));
        let paused = status(&[condition("Paused", "True", "Paused", "")]);
        assert_eq!(
            owner::replace_status(&plane.api, &plane.api.get(&path(object)), &paused).unwrap()["status"]["shortStatus"],
            "Paused"
        );
        assert_eq!(pod.metric("statline_clusters", ""), 1.0);
    }
    assert_eq!(plane.stored_rows(), 3);
    // The first release changed the CRD, so it may have had to try twice.
    assert_eq!([&b, &team].map(|pod| pod.metric("statline_writes_total", r#"of="status""#)), [1.0; 2]);
    plane.api.patch(&path(&objects[2]), &json!({"metadata": {"labels": {"shard": "b"}}}));
    until_eq(["a Paused", "b Paused", "nobodys Ready", "t Paused"], words);
    may_only_stand_back(&plane, "statline-b");
    release_b.uninstall(&plane);
    assert_eq!(shared(), before);

    // Nothing would keep the cells of an object that leaves.
    plane.api.patch(&path(&objects[0]), &json!({"metadata": {"labels": {"shard": "c"}}}));
    until_eq("a", || words().remove(0).trim().to_owned());
}

/// A release that does not keep the overlays can change one annotation of a CRD, and nothing else.
fn may_only_stand_back(plane: &Plane, release: &str) {
    let api = Api::new(&plane.url(), &plane.token(release, release));
    for (patch, is_allowed) in [
        ("metadata: {annotations: {statline.dev/stand-back: '{}'}}", true),
        ("metadata: {annotations: {a: b}}", false),
        ("metadata: {labels: {a: b}}", false),
        ("spec: {names: {categories: [a]}}", false),
    ] {
        let reply = api.call("PATCH", &format!("{CRDS}/{TARGET}?dryRun=All"), &yaml(patch)).map(drop);
        match reply {
            Ok(()) => assert!(is_allowed, "{patch} was allowed"),
            Err((_, message)) => assert!(!is_allowed && message.contains("this release of statline may"), "{message}"),
        }
    }
}
