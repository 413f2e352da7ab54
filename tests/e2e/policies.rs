//! DisplayPolicies, added, broken, mended and deleted while statline runs.

use super::*;

const WIDGETS: &str = "widgets.example.com";
const POLICIES: &str = "/apis/statline.dev/v1alpha1/displaypolicies";
const RATIO: &str =
    "{name: ratio, type: string, expression: 'ratio(self.?status.?readyReplicas.orValue(0), self.spec.replicas)'}";

pub fn apply_policy(plane: &Plane, name: &str, spec: &str) {
    let policy = json!({"apiVersion": "statline.dev/v1alpha1", "kind": "DisplayPolicy", "metadata": {"name": name}, "spec": yaml(spec)});
    plane.apply(&policy.to_string());
}

/// Waits for the Ready condition of the policy's latest generation.
#[track_caller]
pub fn await_report(plane: &Plane, name: &str, reason: &str, message: &str) {
    until_eq("as expected", || {
        let policy = plane.api.get(&format!("{POLICIES}/{name}"));
        let ready = &policy["status"]["conditions"][0];
        let is_current = ready["observedGeneration"] == policy["metadata"]["generation"];
        let matches = ready["reason"] == reason && ready["message"].as_str().unwrap().contains(message);
        if is_current && matches { "as expected".to_owned() } else { ready.to_string() }
    });
}

fn object(kind: &str, name: &str, spec: Value) -> Value {
    json!({"apiVersion": "example.com/v1", "kind": kind, "metadata": {"name": name, "namespace": "default"}, "spec": spec})
}

fn working() -> String {
    format!("{{fields: [{RATIO}], columns: [{{name: Ready, field: ratio}}]}}")
}

fn rules_for(names: &[&str]) -> Value {
    let policies: Vec<Value> = names.iter().map(|name| json!({"name": name})).collect();
    json!({"k0rdent": {"enabled": false}, "admission": {"gracePeriod": "0s"}, "policies": policies})
}

fn install_crd(plane: &Plane, definition: &Value) {
    plane.apply(&definition.to_string());
    plane.await_crds();
}

#[test]
fn a_policy_is_added_before_its_target_changed_and_deleted_also_while_statline_is_down() {
    let plane = Plane::start(BINARY);
    let (release, mut pod) = running(&plane, rules_for(&[WIDGETS]));
    apply_policy(&plane, WIDGETS, &working());
    await_report(&plane, WIDGETS, "TargetNotFound", WIDGETS);
    assert_eq!(plane.get("displaypolicy -o wide").headings(), "NAME READY REASON FAILING AGE MESSAGE");

    install_crd(&plane, &crd("Widget", "example.com"));
    plane.api.create(&object("Widget", "a", json!({"replicas": 3})));
    until_eq(["a 0/3"], || plane.get("widget").select("NAME READY"));
    assert_eq!(plane.get("widget").headings(), "NAME READY AGE");
    explains(&plane, "widget.status.ratio", "Computed by statline");

    apply_policy(
        &plane,
        WIDGETS,
        "{fields: [{name: ratio, type: integer, expression: self.spec.replicas * 2}], columns: [{name: Twice, field: ratio}]}",
    );
    until_eq(["a 6 (no READY)"], || plane.get("widget").select("NAME TWICE READY"));
    let is_bare = || !plane.crd(WIDGETS).to_string().contains("statline");
    plane.kubectl(&format!("delete displaypolicy {WIDGETS}"));
    until("the overlay is off", is_bare);

    apply_policy(&plane, WIDGETS, &working());
    until_eq(["a 0/3"], || plane.get("widget").select("NAME READY"));
    pod.signal("TERM");
    pod.wait();
    plane.kubectl(&format!("delete displaypolicy {WIDGETS}"));
    let _pod = release.pod(&plane);
    until("the overlay is off", is_bare);
    assert_eq!(plane.get("widget").headings(), "NAME AGE");
}

#[test]
fn a_broken_edit_is_reported_and_leaves_the_working_overlay_also_across_a_restart() {
    let plane = Plane::start(BINARY);
    ["Widget", "Gadget"].into_iter().for_each(|kind| install_crd(&plane, &crd(kind, "example.com")));
    create(&plane, &[object("Widget", "a", json!({"replicas": 3})), object("Gadget", "g", json!({"replicas": 1}))]);
    let (release, mut pod) = running(&plane, rules_for(&[WIDGETS, "gadgets.example.com"]));
    for name in [WIDGETS, "gadgets.example.com"] {
        apply_policy(&plane, name, &working());
        await_report(&plane, name, "Ready", "");
    }
    let overlaid = plane.crd(WIDGETS)["spec"].take();

    let field = |expression: &str| format!("fields: [{{name: ratio, type: string, expression: '{expression}'}}]");
    let too_large =
        format!("descriptions: {{{}}}", (0..9000).map(|n| format!("spec.f{n}.a.b: x,")).collect::<String>());
    for (spec, reason, message) in [
        (field("1 + * 2"), "InvalidExpression", "field ratio: syntax error at line 1, column 5"),
        (field("rateo(1, 2)"), "InvalidExpression", "unknown function rateo"),
        (too_large, "OverlayTooLarge", "the limit is 1500000"),
        ("columns: [{name: A, jsonPath: '.spec[oops'}]".to_owned(), "InvalidJSONPath", "column A"),
    ] {
        apply_policy(&plane, WIDGETS, &spec);
        await_report(&plane, WIDGETS, reason, message);
        assert_eq!(plane.crd(WIDGETS)["spec"], overlaid);
    }

    pod.signal("TERM");
    pod.wait();
    let policy_writes = plane.writes("displaypolicies");
    let _pod = release.pod(&plane).synced();
    for (kind, name) in [("widget", "a"), ("gadget", "g")] {
        plane.api.patch(
            &format!("/apis/example.com/v1/namespaces/default/{kind}s/{name}"),
            &json!({"spec": {"replicas": 5}}),
        );
        until_eq(["0/5"], || plane.get(kind).select("READY"));
    }
    assert_eq!((plane.crd(WIDGETS)["spec"].take(), plane.writes("displaypolicies")), (overlaid, policy_writes));

    let mistyped = format!(
        "{{apiVersion: statline.dev/v1alpha1, kind: DisplayPolicy, metadata: {{name: {WIDGETS}}}, spec: {{colums: []}}}}"
    );
    assert!(
        plane
            .try_kubectl(&["apply", "--server-side", "-f", "-"], &format!("---\n{mistyped}"))
            .unwrap_err()
            .contains("colums")
    );
}

#[test]
fn a_policy_reports_what_its_target_or_its_rights_stand_in_the_way_of() {
    let plane = Plane::start(BINARY);
    let mut no_subresource = crd("Gadget", "example.com");
    no_subresource["spec"]["versions"][0]["subresources"] = json!({});
    [crd("Widget", "example.com"), no_subresource, crd("Gizmo", "example.com")]
        .iter()
        .for_each(|crd| install_crd(&plane, crd));
    create(&plane, &[object("Widget", "good", json!({"replicas": 1})), object("Gadget", "g", json!({"replicas": 2}))]);
    create(&plane, &["bad1", "bad2"].map(|name| object("Widget", name, json!({"replicas": "hunter2"}))));
    let (release, _pod) = running(&plane, rules_for(&[WIDGETS, "gadgets.example.com"]));

    apply_policy(&plane, WIDGETS, &working());
    await_report(
        &plane,
        WIDGETS,
        "EvaluationFailed",
        "2 object(s), such as default/bad1: ratio: ratio does not apply to (int, string)",
    );
    assert_eq!(plane.get("displaypolicy").select("FAILING"), ["2"]);
    until_eq(["bad1", "bad2", "good 0/1"], || plane.get("widget").select("NAME READY"));
    plane.kubectl("delete widget bad1 bad2");
    await_report(&plane, WIDGETS, "Ready", "");

    apply_policy(
        &plane,
        WIDGETS,
        &format!("fields: [{RATIO}, {{name: readyReplicas, type: integer, expression: '7'}}]"),
    );
    await_report(&plane, WIDGETS, "FieldOwned", "status.readyReplicas");
    assert_eq!(
        plane.api.get("/apis/example.com/v1/namespaces/default/widgets/good")["status"],
        json!({"ratio": "0/1"})
    );

    let columns = "[{name: Ready, field: ratio}, {name: Size, jsonPath: .spec.replicas}]";
    apply_policy(&plane, "gadgets.example.com", &format!("{{fields: [{RATIO}], columns: {columns}}}"));
    await_report(&plane, "gadgets.example.com", "NoStatusSubresource", "");
    until_eq(["(no READY) 2"], || plane.get("gadget").select("READY SIZE"));

    apply_policy(&plane, "gizmos.example.com", &working());
    await_report(&plane, "gizmos.example.com", "NotEnabled", "add {name: gizmos.example.com} or {group: example.com");
    release.upgrade(&plane, &rules_for(&[WIDGETS, "gadgets.example.com", "gizmos.example.com"]));
    await_report(&plane, "gizmos.example.com", "Ready", "");

    release.uninstall(&plane);
    assert!(!plane.api.get(CRDS).to_string().contains("statline.dev/v2/"));
}

#[test]
fn an_edit_that_needs_more_rights_leaves_the_working_overlay_kept() {
    let plane = Plane::start(BINARY);
    let definition = crd("Widget", "example.com");
    install_crd(&plane, &definition);
    plane.api.create(&object("Widget", "a", json!({"replicas": 3})));
    let policy = json!({"name": WIDGETS, "spec": yaml("columns: [{name: Size, jsonPath: .spec.replicas}]")});
    let _running = running(&plane, json!({"admission": {"enabled": false}, "policies": [policy]}));
    await_report(&plane, WIDGETS, "Ready", "");
    plane.api.patch(&format!("{POLICIES}/{WIDGETS}"), &json!({"spec": yaml(&working())}));
    await_report(&plane, WIDGETS, "Forbidden", "widgets/status");

    plane.api.patch(&format!("{CRDS}/{WIDGETS}"), &json!({"spec": definition["spec"]}));
    until("the overlay is back", || plane.crd(WIDGETS)["spec"].to_string().contains("Size"));
    until_eq("NAME SIZE AGE", || plane.get("widget").headings());
}

#[test]
fn a_refused_write_is_forgotten_once_it_is_no_longer_needed() {
    let plane = Plane::start(BINARY);
    install_crd(&plane, &crd("Widget", "example.com"));
    let _running = running(&plane, rules_for(&[WIDGETS]));
    apply_policy(&plane, WIDGETS, &working());
    await_report(&plane, WIDGETS, "Ready", "");

    let give_back = recovery::take_right(&plane, "widgets/status");
    let may_write =
        ["auth", "can-i", "patch", "widgets", "--subresource=status", "--as=system:serviceaccount:statline:statline"];
    until("the right is gone", || plane.try_kubectl(&may_write, "").is_err());
    plane.api.create(&object("Widget", "a", json!({"replicas": 3})));
    await_report(&plane, WIDGETS, "Forbidden", "widgets/status");
    plane.kubectl("delete widget a");
    give_back();
    await_report(&plane, WIDGETS, "Ready", "");
}

#[test]
fn followers_learn_of_a_new_spec_before_the_leader_has_been_through_every_object() {
    let plane = Plane::start(BINARY);
    install_crd(&plane, &crd("Widget", "example.com"));
    let widgets: Vec<Value> = (0..80).map(|n| object("Widget", &format!("w{n}"), json!({"replicas": 3}))).collect();
    create(&plane, &widgets);
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    plane.apply(&format!(
        "---\n{{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {{name: slow}},
          webhooks: [{{name: slow.example.com, sideEffects: None, admissionReviewVersions: [v1], timeoutSeconds: 2,
            clientConfig: {{url: 'https://{}'}},
            rules: [{{apiGroups: [example.com], apiVersions: [v1], operations: [UPDATE], resources: [widgets/status]}}]}}]}}",
        silent.local_addr().unwrap()
    ));
    let _running = running(&plane, rules_for(&[WIDGETS]));
    let watch = plane.api.watch(POLICIES);
    apply_policy(&plane, WIDGETS, &working());
    let applied = watch.until(|policy| policy["status"]["applied"].is_object()).pop().unwrap();
    assert_eq!(applied["status"].get("failingObjects"), None);
}

#[test]
fn a_target_may_be_cluster_scoped_with_several_versions_and_a_status_that_requires_a_field() {
    let plane = Plane::start(BINARY);
    let mut definition = crd("Widget", "example.com");
    let mut stored = definition["spec"]["versions"][0].take();
    stored["schema"]["openAPIV3Schema"]["properties"]["status"]["required"] = json!(["readyReplicas"]);
    let mut preferred = stored.clone();
    json_patch::merge(&mut preferred, &json!({"name": "v2", "storage": false}));
    json_patch::merge(&mut definition["spec"], &json!({"scope": "Cluster", "versions": [preferred, stored]}));
    install_crd(&plane, &definition);
    let widget =
        json!({"apiVersion": "example.com/v2", "kind": "Widget", "metadata": {"name": "a"}, "spec": {"replicas": 3}});
    plane.api.create(&widget);
    let mut values = rules_for(&[WIDGETS]);
    values["log"] = json!({"level": "debug"});
    let (_, pod) = running(&plane, values);
    apply_policy(&plane, WIDGETS, &working());
    until_eq(1, || mentions(&pod, "readyReplicas: Required value"));

    let write_as_owner = |query: &str| {
        let path = format!("/apis/example.com/v2/widgets/a/status{query}");
        plane.api.patch(&path, &json!({"status": {"readyReplicas": 2}}))["status"]["ratio"].take()
    };
    until_eq("2/3", || write_as_owner("?dryRun=All"));
    assert_eq!(write_as_owner(""), "2/3");
    until_eq(["a 2/3"], || plane.get("widgets.v2.example.com").select("NAME READY"));
    assert_eq!(plane.get("widgets.v1.example.com").select("NAME READY"), ["a 2/3"]);
    assert_eq!(
        Table::parse(&plane.statline(&format!("preview {WIDGETS} -A")).unwrap()).select("NAME READY"),
        ["a 2/3"]
    );
    // The refused write is tried once for each list, and the change to the CRD may have cost statline its first watch.
    let (tries, lists) = (plane.writes("widgets"), 1 + mentions(&pod, &format!("the watch on {WIDGETS} failed")));
    assert!((1..=lists).contains(&tries), "{tries} tries after {lists} lists");
}

#[test]
fn in_a_schemaless_status_a_name_that_the_owner_writes_stays_the_owner_s() {
    let plane = Plane::start(BINARY);
    let mut definition = crd("Widget", "example.com");
    let open = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
    definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["status"] = open;
    install_crd(&plane, &definition);
    let mut theirs = object("Widget", "theirs", json!({"replicas": 3}));
    create(&plane, &[object("Widget", "ours", json!({"replicas": 3})), theirs.clone()]);
    let (_, pod) = running(&plane, rules_for(&[WIDGETS]));
    apply_policy(&plane, WIDGETS, &working().replace("type: string", "type: string, selectable: true"));
    await_report(&plane, WIDGETS, "NotSelectable", "status.ratio");
    until_eq(["ours 0/3", "theirs 0/3"], || plane.get("widget").select("NAME READY"));

    admission::await_webhook(&plane, &pod, &path(&theirs));
    theirs["status"] = json!({"ratio": 0.25});
    plane.api.set_status(&theirs);
    plane.api.patch("/apis/example.com/v1/namespaces/default/widgets/ours", &json!({"spec": {"replicas": 4}}));
    until_eq(["ours 0/4", "theirs 0.25"], || plane.get("widget").select("NAME READY"));
}

#[test]
fn the_sample_policy_lays_cluster_deployments_out_anew() {
    let plane = standalone();
    create(&plane, &[deployment("a", ""), cluster("a", 4, 5)]);
    let _running = running(&plane, json!({}));
    let sample = repository("config/samples/clusterdeployments-policy.yaml");
    let tried = Table::parse(&plane.statline(&format!("preview --policy {sample}")).unwrap());
    plane.apply(&read(&sample));
    until_eq("NAME READY STATUS SERVICES TEMPLATE AGE", || plane.get("clusterdeployment").headings());
    until_eq(["a 4/5 Degraded 0/0 1"], || {
        plane.get("clusterdeployment -o wide").select("NAME READY STATUS SERVICES MISSING")
    });
    assert_eq!(tried.select("NAME READY STATUS"), ["a 4/5 Degraded"]);
    table::assert_preview_agrees(&plane, "clusterdeployments,clusters,displaypolicies");

    plane.kubectl(&format!("delete displaypolicy {TARGET}"));
    until_eq("NAME READY STATUS SERVICES NODES TEMPLATE AGE", || plane.get("clusterdeployment").headings());
}
