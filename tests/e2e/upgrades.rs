//! The owner's Helm upgrades, our own, and the way out.

use super::*;

const WIDGETS: &str = "widgets.example.com";

fn has_overlay(crd: &Value) -> bool {
    crd["spec"]["versions"].to_string().contains(".status.shortStatus")
}

/// The owner goes from `old` to `new` with statline in between, and ends as it would have without.
pub fn assert_upgrade_and_uninstall(helm: &str, values: Value, target: &str, [old, new]: [Vec<String>; 2]) {
    let expected = {
        let alone = Plane::start(BINARY);
        [&old, &new].into_iter().for_each(|files| drop(owner::upgrade_chart(&alone, helm, files).unwrap()));
        owners_part(&alone, target)
    };
    let plane = Plane::start(BINARY);
    owner::upgrade_chart(&plane, helm, &old).unwrap();
    let admission = values["admission"]["enabled"] != false;
    let (release, pod) = running(&plane, values);
    let settled =
        || has_overlay(&plane.crd(target)) && !plane.crd(target)["metadata"].to_string().contains("hand-back");
    until("the overlay is on", settled);
    until("a policy is in effect", || plane.get("displaypolicy").select("READY").iter().all(|ready| ready == "True"));
    until("the webhook is called", || {
        plane.api.patch(&format!("{CRDS}/{target}?dryRun=All"), &json!({}));
        !admission || pod.metric("statline_admissions_total", r#"of="crd""#) > 0.0
    });

    let watch = plane.api.watch(CRDS);
    owner::upgrade_chart(&plane, helm, &new).expect("the owner's upgrade needs no force");
    until("the overlay is back", settled);
    let generation = plane.crd(target)["metadata"]["generation"].take();
    let versions = watch.until(|crd| crd["metadata"]["name"] == target && crd["metadata"]["generation"] == generation);
    assert_eq!(versions.iter().filter(|crd| crd["metadata"]["name"] == target).all(has_overlay), admission);

    if admission {
        owner::upgrade_chart(&plane, helm, &new).unwrap();
        assert_eq!(
            plane.crd(target)["metadata"]["generation"],
            generation,
            "an upgrade that changes nothing is no change"
        );
    }
    assert_eq!(plane.get("lease -n statline").select("NAME"), ["statline"]);
    release.uninstall(&plane);
    assert_eq!(owners_part(&plane, target), expected);
    assert_eq!(plane.api.get("/apis/coordination.k8s.io/v1/namespaces/statline/leases")["items"], json!([]));
}

/// The owner's next release moves a column, and adds a field and a version.
fn widget_upgrade(helm: &str, admission: bool) {
    let folder = tempfile::tempdir().unwrap();
    let old = yaml(&read(&repository("tests/formats/v1/owner.yaml")));
    let mut new = old.clone();
    let version = &mut new["spec"]["versions"][0];
    version["additionalPrinterColumns"].as_array_mut().unwrap().reverse();
    version["schema"]["openAPIV3Schema"]["properties"]["status"]["properties"]["phase"] = json!({"type": "string"});
    let mut next = version.clone();
    json_patch::merge(&mut next, &json!({"name": "v2alpha1", "storage": false}));
    new["spec"]["versions"].as_array_mut().unwrap().push(next);
    let policy = json!({"name": WIDGETS, "spec": word_policy()});
    let values = json!({"k0rdent": {"enabled": false}, "policies": [policy], "admission": {"enabled": admission}});
    assert_upgrade_and_uninstall(helm, values, WIDGETS, as_releases(&folder, old, new));
}

/// The files of two releases, each with one CRD.
fn as_releases(folder: &tempfile::TempDir, old: Value, new: Value) -> [Vec<String>; 2] {
    [("old.yaml", old), ("new.yaml", new)].map(|(name, definition)| {
        let file = folder.path().join(name);
        std::fs::write(&file, definition.to_string()).unwrap();
        vec![file.display().to_string()]
    })
}

fn word_policy() -> Value {
    yaml(
        r#"{fields: [{name: shortStatus, type: string, expression: "'x'"}], columns: [{name: Status, field: shortStatus}]}"#,
    )
}

#[test]
fn with_admission_an_owner_upgrades_with_helm_3_and_the_columns_never_go() {
    widget_upgrade("helm3", true);
}

#[test]
fn with_admission_an_owner_upgrades_with_helm_4_and_the_columns_never_go() {
    widget_upgrade("helm", true);
}

#[test]
fn without_admission_an_owner_upgrades_with_helm_4_and_the_columns_come_back() {
    widget_upgrade("helm", false);
}

#[test]
fn without_admission_an_owner_upgrades_with_helm_3_and_the_columns_come_back() {
    widget_upgrade("helm3", false);
}

#[test]
fn the_owner_of_a_built_in_view_s_target_upgrades_and_the_columns_never_go() {
    let mut old = standalone().crd(TARGET);
    old = json!({"apiVersion": old["apiVersion"], "kind": old["kind"], "metadata": {"name": TARGET}, "spec": old["spec"]});
    let mut new = old.clone();
    let version = &mut new["spec"]["versions"][0];
    version["additionalPrinterColumns"].as_array_mut().unwrap().reverse();
    version["schema"]["openAPIV3Schema"]["properties"]["status"]["properties"]["phase"] = json!({"type": "string"});
    let folder = tempfile::tempdir().unwrap();
    assert_upgrade_and_uninstall("helm", json!({}), TARGET, as_releases(&folder, old, new));
}

#[test]
fn an_upgrade_after_which_a_policy_stores_nothing_keeps_the_right_to_remove_its_values() {
    let plane = Plane::start(BINARY);
    let mut unstored = word_policy();
    unstored["writeTo"] = json!("None");
    let kinds = [("Widget", yaml("columns: [{name: Age}]")), ("Gadget", unstored)];
    let (mut before, mut after, mut objects) = (Vec::new(), Vec::new(), Vec::new());
    for (kind, spec) in kinds {
        let name = plane.api.must("POST", CRDS, &crd(kind, "example.com"))["metadata"]["name"].take();
        before.push(json!({"name": name, "spec": word_policy()}));
        after.push(json!({"name": name, "spec": spec}));
        objects.push(
            json!({"apiVersion": "example.com/v1", "kind": kind, "metadata": {"name": "a", "namespace": "default"}}),
        );
    }
    plane.await_crds();
    create(&plane, &objects);
    let (release, _pod) = running(&plane, json!({"policies": before}));
    let words =
        || Vec::from_iter(objects.iter().map(|object| plane.api.get(&path(object))["status"]["shortStatus"].take()));
    until_eq(["x", "x"], words);

    // The second upgrade comes while the fields are retiring.
    release.upgrade(&plane, &json!({"policies": after}));
    release.upgrade(&plane, &json!({"policies": after}));
    until("the fields have gone", || !plane.api.get(CRDS).to_string().contains("statline.dev/v2/field"));
    release.upgrade(&plane, &json!({"policies": after}));
    assert!(!plane.kubectl("get clusterrole statline -o yaml").contains("dgets/status"));

    // A value that was only hidden would come back once the owner took its name.
    for (object, policy) in objects.iter().zip(&after) {
        let property = "/spec/versions/0/schema/openAPIV3Schema/properties/status/properties/shortStatus";
        let take = json!([{"op": "add", "path": property, "value": {"type": "integer"}}]);
        plane.api.patch(&format!("{CRDS}/{}", policy["name"].as_str().unwrap()), &take);
        let status = format!("{}/status?dryRun=All", path(object));
        until("the server has the owner's field", || {
            let reply = plane.api.call("PATCH", &status, &json!({"status": {"shortStatus": 1}}));
            reply.is_ok_and(|reply| reply["status"]["shortStatus"] == 1)
        });
    }
    assert_eq!(words(), [Value::Null, Value::Null]);
}

fn k0rdent_upgrade(helm: &str, values: Value) {
    assert_upgrade_and_uninstall(helm, values, TARGET, ["v1.9.0", "v1.11.4"].map(k0rdent_crds));
}

#[test]
#[ignore = "needs STATLINE_UPSTREAM"]
fn with_admission_k0rdent_upgrades_with_helm_4_and_the_columns_never_go() {
    k0rdent_upgrade("helm", json!({}));
}

#[test]
#[ignore = "needs STATLINE_UPSTREAM"]
fn with_admission_k0rdent_upgrades_with_helm_3_and_the_columns_never_go() {
    k0rdent_upgrade("helm3", json!({}));
}

#[test]
#[ignore = "needs STATLINE_UPSTREAM"]
fn without_admission_k0rdent_upgrades_with_helm_4_and_the_columns_come_back() {
    k0rdent_upgrade("helm", without_admission());
}

#[test]
#[ignore = "needs STATLINE_UPSTREAM"]
fn without_admission_k0rdent_upgrades_with_helm_3_and_the_columns_come_back() {
    k0rdent_upgrade("helm3", without_admission());
}

/// The server refuses a CRD whose versions a webhook has made differ, and only the served version gets the overlay.
#[test]
fn a_crd_with_an_unserved_twin_version_can_be_installed_and_upgraded_beside_the_webhook() {
    let plane = Plane::start(BINARY);
    let spec = json!({"fields": [{"name": "shortStatus", "type": "string", "expression": "'x'", "selectable": true}], "columns": [{"name": "Status", "field": "shortStatus"}]});
    let (_, pod) = running(&plane, json!({"policies": [{"name": "widgets.example.com", "spec": spec}]}));
    let mut definition = crd("Widget", "example.com");
    let mut stored = definition["spec"]["versions"][0].take();
    stored["additionalPrinterColumns"] = json!([{"name": "Size", "type": "integer", "jsonPath": ".spec.size"}]);
    until("the webhook is called", || {
        let mut single = definition.clone();
        single["spec"]["versions"] = json!([stored]);
        plane.api.must("POST", &format!("{CRDS}?dryRun=All"), &single);
        pod.metric("statline_admissions_total", r#"of="crd""#) > 0.0
    });
    // First the versions share everything, then only their columns.
    for description in [None, Some("Retired.")] {
        let mut twin = stored.clone();
        json_patch::merge(
            &mut twin,
            &json!({"name": "v1alpha1", "served": false, "storage": false, "schema": {"openAPIV3Schema": {"description": description}}}),
        );
        definition["spec"]["versions"] = json!([twin, stored]);
        owner::upgrade_chart(&plane, "helm", &[plane.write("widgets.yaml", &definition.to_string())]).unwrap();
        until("the overlay is on", || {
            let crd = plane.crd("widgets.example.com");
            has_overlay(&crd) && !crd["metadata"].to_string().contains("hand-back")
        });
        policies::await_report(&plane, "widgets.example.com", "Ready", "");
        assert_eq!(plane.crd("widgets.example.com")["spec"]["versions"][0], twin);
    }
}

#[test]
fn our_own_upgrade_and_rollback_keep_the_certificate_and_a_dropped_policy_comes_off() {
    let plane = standalone();
    plane.apply(&crd("Widget", "example.com").to_string());
    plane.api.create(&deployment("a", ""));
    let widgets = owners_part(&plane, "widgets.example.com");
    let policy = json!({"name": "widgets.example.com", "spec": {"fields": [{"name": "shortStatus", "type": "string", "expression": "'x'", "selectable": true}]}});
    let (release, pod) = running(&plane, json!({"policies": [policy]}));
    until_eq(["True"], || plane.get("displaypolicy").select("READY"));
    let certificate = || plane.api.get("/api/v1/namespaces/statline/secrets/statline-tls")["data"].take();
    let first = certificate();

    release.upgrade(&plane, &json!({"replicas": 3, "log": {"format": "json"}}));
    until_eq(widgets, || owners_part(&plane, "widgets.example.com"));
    assert_eq!(certificate(), first);
    let upgraded = release.pod_at(&plane, &plane.address(1)).synced();
    assert!(upgraded.log().lines().all(|line| serde_json::from_str::<Value>(line).unwrap()["message"].is_string()));

    plane.helm("helm", &["rollback", "statline", "1", "-n", "statline"]).unwrap();
    until_eq(["True"], || plane.get("displaypolicy").select("READY"));
    assert_eq!((certificate(), release.deployment(&plane)["spec"]["replicas"].take()), (first, json!(2)));
    admission::await_webhook(&plane, &pod, &format!("{DEPLOYMENTS}/a"));
}

#[test]
fn a_hand_back_that_a_crash_cut_short_is_finished() {
    let plane = standalone();
    let before = owners_part(&plane, TARGET);
    let crash_between_the_patches = || {
        let managers = plane.crd(TARGET)["metadata"]["managedFields"].take();
        let mut owner =
            managers.as_array().unwrap().iter().find(|entry| entry["operation"] == "Apply").unwrap().clone();
        owner["fieldsV1"] = json!({});
        let shipped = yaml(read(&repository("crds/standalone/crds.yaml")).split("---\n").nth(1).unwrap());
        let annotations = json!({"statline.dev/hand-back": json!([owner]).to_string(), "statline.dev/overlay": "v2"});
        let patch =
            json!({"metadata": {"annotations": annotations}, "spec": {"versions": shipped["spec"]["versions"]}});
        plane.api.patch(&format!("{CRDS}/{TARGET}?fieldManager=statline"), &patch);
        assert_ne!(owners_part(&plane, TARGET)["ownership"], before["ownership"]);
    };

    crash_between_the_patches();
    plane.statline("restore").unwrap();
    assert_eq!(owners_part(&plane, TARGET), before);

    let note = json!({"metadata": {"annotations": {"statline.dev/stand-back": "{}"}}});
    plane.api.patch(&format!("{CRDS}/{TARGET}?fieldManager=statline"), &note);
    plane.statline("restore").unwrap();
    assert_eq!(owners_part(&plane, TARGET), before);

    crash_between_the_patches();
    let _running = running(&plane, without_admission());
    until_eq(before["ownership"].clone(), || owners_part(&plane, TARGET)["ownership"].take());
}
