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
    let lease = plane.api.get("/apis/coordination.k8s.io/v1/namespaces/statline/leases/statline");
    assert_eq!(lease["metadata"]["ownerReferences"][0]["uid"], release.deployment(&plane)["metadata"]["uid"]);
    release.uninstall(&plane);
    assert_eq!(owners_part(&plane, target), expected);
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

    release.upgrade(&plane, &json!({"policies": after}));
    until("the fields have gone", || !plane.api.get(CRDS).to_string().contains("statline.dev/v2/field"));
    until("the rights have gone", || {
        !plane.kubectl("get clusterrole statline statline-cleanup -o yaml").contains("dgets/status")
    });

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

/// A plane with a Widget, and the CRD as its owner has it.
fn with_a_widget() -> (Plane, Value) {
    let plane = Plane::start(BINARY);
    plane.apply(&crd("Widget", "example.com").to_string());
    plane.await_crds();
    plane.api.create(&yaml("{apiVersion: example.com/v1, kind: Widget, metadata: {name: a, namespace: default}}"));
    let owners = owners_part(&plane, WIDGETS);
    (plane, owners)
}

fn with_the_policy() -> Value {
    json!({"policies": [{"name": WIDGETS, "spec": word_policy()}]})
}

fn await_cell(plane: &Plane) {
    until_eq(["a x"], || plane.get("widgets").select("NAME STATUS"));
    until("the rights are kept", || {
        plane.kubectl("get clusterrole statline-cleanup -o yaml").contains("widgets/status")
    });
}

/// A value that was only hidden is still in etcd.
fn assert_no_value_is_stored(plane: &Plane) {
    use base64::{Engine, prelude::BASE64_STANDARD};
    let key = BASE64_STANDARD.encode("/registry/example.com/widgets/default/a");
    let reply = plane.etcd().must("POST", "/v3/kv/range", &json!({"key": key}));
    let stored = BASE64_STANDARD.decode(reply["kvs"][0]["value"].as_str().unwrap()).unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&stored).unwrap()["status"].get("shortStatus"), None);
}

#[test]
fn a_rollback_past_a_policy_cleans_up_though_the_controller_is_down_at_the_time() {
    let (plane, owners) = with_a_widget();
    let (release, mut pod) = running(&plane, json!({"log": {"format": "json"}}));
    let webhook = || plane.api.get(admission::WEBHOOKS)["webhooks"][0]["clientConfig"].take();
    let first = webhook();
    release.upgrade(&plane, &with_the_policy());
    await_cell(&plane);
    assert_eq!(webhook(), first);
    assert!(pod.log().lines().all(|line| serde_json::from_str::<Value>(line).unwrap()["message"].is_string()));

    pod.signal("TERM");
    pod.wait();
    plane.helm("helm", &["rollback", "statline", "1", "-n", "statline"]).unwrap();
    assert!(!plane.kubectl("get clusterrole statline -o yaml").contains("widgets"));
    let _pod = release.pod(&plane);
    until_eq(owners, || owners_part(&plane, WIDGETS));
    assert_no_value_is_stored(&plane);
    until("the rights have gone", || !plane.kubectl("get clusterroles -o yaml").contains("widgets"));
}

/// As Argo CD does it: with no hook and no view of the cluster, and a deletion that starts with the Deployment.
#[test]
fn rendered_manifests_clean_up_after_a_dropped_policy_and_when_they_are_deleted() {
    let (plane, owners) = with_a_widget();
    plane.kubectl("create namespace statline");
    plane.apply_crds(&repository("crds/displaypolicies.yaml"));
    let sync = |values: Value| {
        let (chart, values) = (repository("charts/statline"), plane.write("values.json", &values.to_string()));
        let args = ["template", "statline", &chart, "-n", "statline", "--kube-version=1.30.0", "-f", &values];
        let manifests = plane.helm("helm", &[&args[..], &["--set", "bindAddress=$(POD_IP)"]].concat()).unwrap();
        plane.try_kubectl(&["apply", "-f", "-"], &manifests).unwrap();
    };
    sync(with_the_policy());
    let release = Release { name: "statline".to_owned() };
    let mut pod = release.pod(&plane);
    await_cell(&plane);

    sync(json!({}));
    plane.kubectl("delete displaypolicy --all");
    until_eq(owners.clone(), || owners_part(&plane, WIDGETS));
    assert_no_value_is_stored(&plane);

    sync(with_the_policy());
    await_cell(&plane);
    plane.kubectl("delete deployment statline -n statline --cascade=foreground --wait=false");
    release.collect_garbage(&plane);
    assert!(pod.wait().success(), "{}", pod.log());
    assert_eq!(owners_part(&plane, WIDGETS), owners);
    assert_no_value_is_stored(&plane);
}

#[test]
fn an_uninstall_needs_no_running_controller_and_stops_at_once_where_it_lacks_a_right() {
    let (plane, owners) = with_a_widget();
    let (release, pod) = running(&plane, with_the_policy());
    await_cell(&plane);
    drop(pod);

    let mut foreign = crd("Gadget", "example.com");
    foreign["metadata"]["annotations"] = json!({"statline.dev/overlay": "v2"});
    plane.api.create(&foreign);
    let error = release.try_uninstall(&plane).unwrap_err();
    assert!(error.contains("no right to take the overlay off gadgets.example.com"), "{error}");
    assert_eq!(release.deployment(&plane)["spec"]["replicas"], 2);

    plane.kubectl("annotate crd gadgets.example.com statline.dev/overlay-");
    release.uninstall(&plane);
    assert_eq!(owners_part(&plane, WIDGETS), owners);
    assert_no_value_is_stored(&plane);
    let left = plane.kubectl("get clusterroles,clusterrolebindings,validatingadmissionpolicies,jobs -A -o name");
    assert!(!left.contains("statline"), "{left}");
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
