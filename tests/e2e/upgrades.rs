//! The owner's Helm upgrades, our own, and the way out.

use super::*;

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
    release.uninstall(&plane);
    assert_eq!(owners_part(&plane, target), expected);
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
        let annotations = json!({"statline.dev/hand-back": json!([owner]).to_string(), "statline.dev/overlay": "v1"});
        let patch =
            json!({"metadata": {"annotations": annotations}, "spec": {"versions": shipped["spec"]["versions"]}});
        plane.api.patch(&format!("{CRDS}/{TARGET}?fieldManager=statline"), &patch);
        assert_ne!(owners_part(&plane, TARGET)["ownership"], before["ownership"]);
    };

    crash_between_the_patches();
    plane.statline("restore").unwrap();
    assert_eq!(owners_part(&plane, TARGET), before);

    crash_between_the_patches();
    let _running = running(&plane, without_admission());
    until_eq(before["ownership"].clone(), || owners_part(&plane, TARGET)["ownership"].take());
}
