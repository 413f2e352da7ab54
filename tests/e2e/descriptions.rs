//! `kubectl explain` text for fields that their owner left undescribed.

use fastrand::Rng;

use super::{
    policies::{apply_policy, await_report},
    *,
};

const WORKFLOWS: &str = "workflows.argoproj.io";

fn import_onto(crd: &str, argument: &str) -> (Plane, Pod) {
    let plane = Plane::start(BINARY);
    plane.apply_crds(&upstream(crd));
    let (_, pod) = running(&plane, json!({"k0rdent": {"enabled": false}, "policies": [{"name": WORKFLOWS}]}));
    let schema = upstream("others/workflows-schema.json");
    let policy = offline(&["import-descriptions", argument, "--schema", &schema, "--root", "Workflow"], "").unwrap();
    // Client-side, which also needs the policy to fit in an annotation.
    plane.try_kubectl(&["apply", "-f", "-"], &policy).unwrap();
    (plane, pod)
}

#[test]
#[ignore = "needs STATLINE_UPSTREAM"]
fn argo_s_minimal_crd_gets_descriptions_from_its_published_schema() {
    let (plane, _pod) = import_onto("others/workflows-minimal.yaml", WORKFLOWS);
    await_report(&plane, WORKFLOWS, "Ready", "");
    explains(&plane, "workflow.spec.workflowTemplateRef.name", "name of the workflow template. (Type: string)");
    explains(&plane, "workflow.spec.templates.dag.tasks.template", "template to execute (Type: string)");
    explains(&plane, "workflow.spec.templates", "(Type: []object)");
    explains(&plane, "workflow.status.phase", "where the workflow is in its lifecycle");
}

#[test]
#[ignore = "needs STATLINE_UPSTREAM"]
fn argo_s_full_crd_gets_its_status_described_and_still_fits() {
    let full = "others/workflows-full.yaml";
    for argument in [WORKFLOWS.to_owned(), upstream(full)] {
        let (plane, _pod) = import_onto(full, &argument);
        until_eq(["True"], || {
            plane.get("displaypolicy -o custom-columns=OK:.status.conditions[1].status").select("OK")
        });
        explains(&plane, "workflow.status.phase", "where the workflow is in its lifecycle");
        explains(&plane, "workflow.status.nodes.podIP", "(Type: string)");
        plane.api.patch(&format!("{CRDS}/{WORKFLOWS}"), &json!({"metadata": {"labels": {"still": "writable"}}}));
    }
}

#[test]
fn another_release_s_crd_describes_the_kind_and_its_fields() {
    const NOTES: &str = "notes.example.com";
    let release = |schema: Value| {
        json!({
            "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": NOTES},
            "spec": {
                "group": "example.com", "scope": "Namespaced", "names": {"kind": "Note", "plural": "notes"},
                "versions": [{"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": schema}}],
            },
        })
    };
    let bare = release(yaml("{type: object, properties: {spec: {type: object}}}"));
    let described = release(yaml(
        "{type: object, description: A note on the wall., properties: {spec: {type: object, description: What it says.}}}",
    ));
    let bundle =
        format!("kind: Namespace\n---\n{described}\n---\n{}", read(&repository("tests/formats/v1/owner.yaml")));
    let policy = offline(&["import-descriptions", NOTES, "--schema", "-"], &bundle).unwrap();
    for (root, file) in [("Note", bundle), ("#/spec/versions/0/schema/openAPIV3Schema", described.to_string())] {
        assert_eq!(offline(&["import-descriptions", NOTES, "--schema", "-", "--root", root], &file).unwrap(), policy);
    }

    let plane = Plane::start(BINARY);
    plane.apply(&bare.to_string());
    plane.await_crds();
    let _running = running(&plane, json!({"k0rdent": {"enabled": false}, "policies": [{"name": NOTES}]}));
    plane.apply(&policy);
    explains(&plane, "note", "A note on the wall.");
    explains(&plane, "note.spec", "What it says.");
}

/// The schema is far larger than a CRD may be, and the CRD has no schema of its own.
#[test]
fn a_published_schema_describes_a_bare_crd_as_far_as_the_budget_goes() {
    let text = "Says what the part does. ".repeat(20);
    let parts: Value =
        (0..4000).map(|n| (format!("part{n}"), json!({"type": "string", "description": text}))).collect();
    let steps =
        json!({"type": "array", "description": "What to do.", "items": {"$ref": "#/definitions/io.example.Step"}});
    let schema = json!({"definitions": {
        "io.example.Widget": {"properties": {"spec": {"properties": {"steps": steps}}}},
        "io.example.Step": {"type": "object", "properties": parts},
    }});
    let import = ["import-descriptions", "widgets.example.com", "--schema", "-", "--root", "Widget"];
    let policy = offline(&import, &schema.to_string()).unwrap();

    let plane = Plane::start(BINARY);
    plane.apply(&crd("Widget", "example.com").to_string());
    let _running =
        running(&plane, json!({"k0rdent": {"enabled": false}, "policies": [{"name": "widgets.example.com"}]}));
    // Client-side, which also needs the policy to fit in an annotation.
    plane.try_kubectl(&["apply", "-f", "-"], &policy).unwrap();
    await_report(&plane, "widgets.example.com", "Ready", "");
    explains(&plane, "widget.spec.steps", "What to do. (Type: []object)");
    explains(&plane, "widget.spec.steps.part0", "what the part does. (Type: string)");
    assert!(!plane.kubectl("explain widget.spec.steps").contains("statline.dev"));
    plane.api.patch(&format!("{CRDS}/widgets.example.com"), &json!({"metadata": {"labels": {"still": "writable"}}}));
}

const NAMES: [&str; 6] = ["free", "note", "size", "parts", "name", "checked"];

fn any_value(rng: &mut Rng, depth: u8) -> Value {
    match rng.u8(if depth == 0 { 0..5 } else { 0..11 }) {
        0 => Value::Null,
        1 => json!(rng.i64(0..12)),
        2 => json!("text"),
        3 => json!(true),
        4 => json!(0.5),
        5 | 6 => (0..rng.u8(..3)).map(|_| any_value(rng, depth - 1)).collect(),
        _ => (0..rng.u8(..4)).map(|_| (rng.choice(NAMES).unwrap(), any_value(rng, depth - 1))).collect(),
    }
}

/// Two kinds with one schema, of which one has every path up to four deep described, meet the same seeded objects.
#[test]
fn descriptions_never_change_what_the_server_accepts_or_stores() {
    let plane = Plane::start(BINARY);
    let definition = read(&repository("tests/formats/v1/owner.yaml"));
    plane.apply(&definition);
    plane.apply(&definition.replace("widget", "gadget").replace("Widget", "Gadget"));
    plane.await_crds();
    let _running =
        running(&plane, json!({"k0rdent": {"enabled": false}, "policies": [{"name": "widgets.example.com"}]}));
    let mut paths = vec!["spec".to_owned()];
    for depth in 0..3 {
        let parents: Vec<String> = paths.iter().filter(|path| path.matches('.').count() == depth).cloned().collect();
        paths.extend(parents.iter().flat_map(|parent| NAMES.map(|name| format!("{parent}.{name}"))));
    }
    let descriptions: Value = paths.iter().map(|path| (path, "Described.")).collect();
    apply_policy(&plane, "widgets.example.com", &json!({"descriptions": descriptions}).to_string());
    explains(&plane, "widget.spec.free.note.name", "Described.");

    let (mut rng, mut accepted, mut refused) = (Rng::with_seed(7), 0, 0);
    for n in 0..300 {
        let mut spec = json!({"free": {rng.choice(NAMES).unwrap(): any_value(&mut rng, 3)}, "checked": {"note": any_value(&mut rng, 2)}});
        spec[rng.choice(NAMES).unwrap()] = any_value(&mut rng, 3);
        let update = json!({"spec": {"free": any_value(&mut rng, 3)}});
        let [described, plain] = ["Widget", "Gadget"].map(|kind| {
            let object = json!({"apiVersion": "example.com/v1", "kind": kind, "metadata": {"name": format!("o{n}"), "namespace": "default"}, "spec": spec});
            let apply = format!("{}?fieldManager=test", path(&object));
            let created = match n % 2 {
                0 => plane.api.call("POST", &collection(&object), &object),
                _ => plane.api.text("PATCH", &apply, "application/apply-patch+yaml", object.to_string()).map(|text| text.parse().unwrap()),
            };
            let outcome = |reply: Reply| reply.map(|mut stored| stored["spec"].take()).map_err(|(code, _)| code);
            (outcome(created), outcome(plane.api.call("PATCH", &path(&object), &update)))
        });
        assert_eq!(described, plain, "{spec} then {update}");
        *(if plain.0.is_ok() { &mut accepted } else { &mut refused }) += 1;
    }
    assert!(accepted > 50 && refused > 50, "{accepted} accepted, {refused} refused");
}
