//! Kinds with no status subresource, whose cells go into the object itself, and kinds with no schema for a status.
//!
//! The catalog's test has Argo's owners write through the webhook, and tries the guard on their CRDs.

use super::{
    policies::await_report,
    related::{WIDGETS, object, values},
    *,
};

const GADGETS: &str = "gadgets.example.com";
const GIZMOS: &str = "gizmos.example.com";

const PROGRESS: &str = r#"
writeTo: Object
fields:
  - {name: progressRatio, type: string, expression: "ratio(self.status.?readyReplicas.orValue(0), self.spec.replicas)"}
  - {name: seesGeneration, type: boolean, expression: has(self.metadata.generation)}
columns: [{name: Ready, field: progressRatio}]
"#;

/// The small CRD, with a merge patch to its version.
fn crd_with(kind: &str, patch: &str) -> Value {
    let mut definition = crd(kind, "example.com");
    json_patch::merge(&mut definition["spec"]["versions"][0], &yaml(patch));
    definition
}

/// As an owner that knows nothing of our fields does it.
fn replace(plane: &Plane, read: &Value, ready: u32, query: &str) -> Value {
    let mut object = read.clone();
    object["status"] = json!({"readyReplicas": ready});
    plane.api.must("PUT", &format!("{}?fieldManager=owner{query}", path(read)), &object)
}

fn assert_cells_ride_in_the_owner_s_writes(plane: &Plane, widget: &Value) {
    let mut read = plane.api.get(&path(widget));
    until_eq("9/3", || replace(plane, &read, 9, "&dryRun=All")["status"]["progressRatio"].take());
    let watch = plane.api.watch(&collection(widget));
    for ready in 1..=20 {
        read = replace(plane, &read, ready, "");
    }
    let seen = watch.until(|object| object["metadata"] == read["metadata"]);
    let cells: Vec<&str> = seen.iter().map(|object| object["status"]["progressRatio"].as_str().unwrap()).collect();
    assert_eq!(cells, Vec::from_iter((1..=20).map(|ready| format!("{ready}/3"))));
    assert_eq!(replace(plane, &read, 20, "")["metadata"], read["metadata"], "the same status again is no change");

    let mut scaled = plane.api.patch(&path(widget), &json!({"spec": {"replicas": 30}}));
    assert!(scaled["status"].as_object_mut().unwrap().remove("statlineDigest").is_some());
    assert_eq!(scaled["status"], json!({"readyReplicas": 20, "progressRatio": "20/30", "seesGeneration": false}));
}

fn assert_statline_may_change_only_the_status(plane: &Plane, widget: &Value) {
    let statline = Api::new(&plane.url(), &plane.token("statline", "statline"));
    let path = format!("{}?dryRun=All", path(widget));
    for change in [
        "spec: {replicas: 4}",
        "spec: {added: 1}",
        "spec: null",
        "{spec: {replicas: 4}, status: {progressRatio: x}}",
        "metadata: {labels: {tier: other}}",
        "metadata: {labels: null}",
        "metadata: {annotations: {a: b}}",
        "metadata: {finalizers: [example.com/a]}",
        "metadata: {ownerReferences: [{apiVersion: v1, kind: Pod, name: p, uid: u}]}",
    ] {
        plane.api.patch(&path, &yaml(change));
        until(&format!("the server refuses statline {change}"), || {
            statline.call("PATCH", &path, &yaml(change)).is_err_and(|(_, why)| why.contains("statline may"))
        });
    }
    statline.patch(&path, &yaml("status: {progressRatio: x}"));
}

/// Restarts statline, and has it fill in a new object, which shows that it has been through the others.
fn restart(plane: &Plane, release: &Release, mut pod: Pod, new: &Value) -> Pod {
    pod.signal("TERM");
    pod.wait();
    let pod = release.pod(plane).synced();
    plane.api.must("POST", &collection(new), new);
    until("the new object has its cell", || plane.api.get(&path(new))["status"]["progressRatio"].is_string());
    pod
}

fn has_traces(plane: &Plane, target: &str, object: &Value) -> bool {
    plane.crd(target).to_string().contains("statline")
        || plane.api.get(&path(object)).to_string().contains("progressRatio")
}

#[test]
fn a_kind_with_no_status_subresource_or_no_status_schema_takes_cells_and_nothing_else_changes() {
    let plane = Plane::start(BINARY);
    let no_schema = "schema: {openAPIV3Schema: {properties: {status: null}}}";
    // Here the server would keep a value that statline left behind.
    let open = "schema: {openAPIV3Schema: {properties: {status: {x-kubernetes-preserve-unknown-fields: true}}}}";
    plane.api.create(&crd_with("Widget", &format!("{{subresources: null, {open}}}")));
    plane.api.create(&crd_with("Gadget", no_schema));
    plane.api.create(&crd_with("Gizmo", &format!("{{subresources: null, {no_schema}}}")));
    plane.await_crds();
    let [widget, gadget, gizmo] = ["Widget", "Gadget", "Gizmo"]
        .map(|kind| object(kind, "a", "{metadata: {labels: {tier: one}}, spec: {replicas: 3, share: 0.5}}"));
    create(&plane, &[widget.clone(), gadget.clone(), gizmo.clone()]);

    let policy = |name: &str, spec: &str| json!({"name": name, "spec": yaml(spec)});
    let to_status = PROGRESS.replace("writeTo: Object", "");
    let policies = [policy(WIDGETS, PROGRESS), policy(GADGETS, &to_status), policy(GIZMOS, PROGRESS)];
    let (release, pod) = running(&plane, values(json!(policies)));
    for target in [WIDGETS, GADGETS, GIZMOS] {
        await_report(&plane, target, "Ready", "");
        until_eq(["a 0/3"], || plane.get(target).select("NAME READY"));
    }
    assert_statline_may_change_only_the_status(&plane, &widget);

    let writes = plane.writes("widgets");
    assert_cells_ride_in_the_owner_s_writes(&plane, &widget);
    let _pod = restart(&plane, &release, pod, &object("Widget", "b", "spec: {replicas: 1}"));
    until_eq(writes + 1, || plane.writes("widgets"));

    release.upgrade(&plane, &values(json!(policies[1..])));
    until("the dropped policy has left nothing", || !has_traces(&plane, WIDGETS, &widget));
    let may_patch = ["auth", "can-i", "patch", "widgets", "--as=system:serviceaccount:statline:statline"];
    until("its rights have gone", || plane.try_kubectl(&may_patch, "").is_err());
    release.uninstall(&plane);
    assert!(!has_traces(&plane, GADGETS, &gadget) && !has_traces(&plane, GIZMOS, &gizmo));
}

#[test]
#[ignore = "needs STATLINE_UPSTREAM"]
fn argo_s_settled_objects_get_no_write_at_a_restart_and_are_left_as_they_were_found() {
    let plane = Plane::start(BINARY);
    plane.apply_crds(&upstream("others/workflows-minimal.yaml"));
    plane.apply_crds(&upstream("catalog/applications.argoproj.io.json"));
    let argo = |kind: &str, name: &str, rest: &str| {
        object(kind, name, &format!("{{apiVersion: argoproj.io/v1alpha1, {rest}}}"))
    };
    let workflow = argo("Workflow", "a", "spec: {entrypoint: main}, status: {phase: Succeeded}");
    let application = argo("Application", "a", "spec: {project: p, destination: {}}, status: {sourceType: Helm}");
    let kinds = [("workflows.argoproj.io", &workflow), ("applications.argoproj.io", &application)];
    for (_, object) in kinds {
        plane.api.must("POST", &collection(object), object);
    }

    let spec = yaml(
        "{writeTo: Object, fields: [{name: progressRatio, type: string, expression: 'ratio(size(self.status), 1)'}]}",
    );
    let (release, pod) = running(&plane, values(json!(kinds.map(|(name, _)| json!({"name": name, "spec": spec})))));
    for (target, object) in kinds {
        await_report(&plane, target, "Ready", "");
        assert_eq!(plane.api.get(&path(object))["status"]["progressRatio"], "1/1");
    }
    let writes = [plane.writes("workflows") + 1, plane.writes("applications")];
    let _pod = restart(&plane, &release, pod, &argo("Workflow", "b", "spec: {}"));
    until_eq(writes, || [plane.writes("workflows"), plane.writes("applications")]);

    release.uninstall(&plane);
    for (target, object) in kinds {
        assert!(!has_traces(&plane, target, object), "{target}");
        let left = plane.api.get(&path(object));
        assert_eq!([&left["spec"], &left["status"]], [&object["spec"], &object["status"]]);
    }
}
