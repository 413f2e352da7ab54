//! Inputs that would take hundreds of MiB. Each is refused with its limit, and another target goes on.

use harness::{Plane, Pod, fixtures, owner, path};
use serde_json::{Value, json};

use crate::{
    Figure,
    probes::{await_count, for_each, mebibytes},
    rig::{await_cells, install_kinds, install_policies, object, one_cell},
};

/// Each takes 8 bytes as text.
fn small_maps(count: usize) -> Value {
    Value::from(vec![json!({ "a": 1 }); count])
}

pub fn dense_object(plane: &Plane) -> Vec<Figure> {
    install_kinds(plane, &["Widget", "Gadget"]);
    let mut gadget = object("Gadget", 0, json!({}));
    gadget["status"] = json!({ "conditions": small_maps(180_000) });
    plane.api.create(&gadget);

    let mut policy = one_cell("string(size(self.status.conditions.filter(c, c.a == 1)))");
    let constant = json!({ "name": "constant", "type": "integer", "expression": "1" });
    policy["fields"].as_array_mut().expect("a list").push(constant);
    let statline = start(plane, policy, "EvaluationFailed", "the limit is 16 MiB");

    // The webhook gets the object twice in each of the owner's writes.
    await_count("the owner's writes", 3, || {
        drop(owner::replace_status(&plane.api, &plane.api.get(&path(&gadget)), &gadget["status"]));
        statline.metric("statline_admissions_total", r#"of="status""#) as usize
    });
    peak("180,000 small maps", &statline)
}

pub fn dense_join(plane: &Plane) -> Vec<Figure> {
    install_kinds(plane, &["Widget", "Gadget", "Part"]);
    plane.api.create(&object("Gadget", 0, json!({})));
    // Each is within the limit by itself.
    for_each("creating the objects", 29, |index| {
        plane.api.create(&object("Part", index, json!({ "gadget": "n0000", "items": small_maps(25_000) })));
    });

    let mut policy = one_cell("string(parts.map(p, size(p.spec.items.filter(i, i.a == 1))).sum())");
    let link = json!({ "self": "self.metadata.name", "other": "other.spec.gadget" });
    policy["related"] = json!([{ "name": "parts", "resource": "parts.example.com", "match": link }]);
    peak("5.8 MB joined to one row", &start(plane, policy, "EvaluationFailed", "with 29 objects"))
}

pub fn unlinked(plane: &Plane) -> Vec<Figure> {
    install_kinds(plane, &["Widget", "Gadget"]);
    plane.api.create(&object("Gadget", 0, json!({ "config": "absent", "key": "mode" })));
    let padding = "x".repeat(900_000);
    for_each("creating the objects", 150, |index| {
        let metadata = json!({ "name": format!("n{index:04}"), "namespace": "default" });
        let data = json!({ "padding": padding });
        plane.api.create(&json!({ "apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data }));
    });

    let mut policy = one_cell("settings[?0].data[?self.spec.key].orValue('-')");
    let link = json!({ "self": "self.spec.config", "other": "other.metadata.name" });
    policy["related"] = json!([{ "name": "settings", "resource": "configmaps", "match": link }]);
    peak("150 unlinked ConfigMaps", &start(plane, policy, "RelatedTooLarge", "the limit of 40 MiB"))
}

pub fn six_policies(plane: &Plane) -> Vec<Figure> {
    const KINDS: [&str; 6] = ["Ant", "Bee", "Cat", "Dog", "Eel", "Fig"];
    install_kinds(plane, &[&KINDS[..], &["Widget"]].concat());
    let padding = "x".repeat(100_000);
    for_each("creating the objects", 300, |index| {
        let metadata = json!({ "name": format!("n{index:04}"), "namespace": "default" });
        plane.api.create(
            &json!({ "apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": { "padding": padding } }),
        );
    });
    let mut policy = one_cell("string(size(settings[?0].data.padding.orValue('')))");
    let link = json!({ "self": "self.metadata.name", "other": "other.metadata.name" });
    policy["related"] = json!([{ "name": "settings", "resource": "configmaps", "match": link }]);
    let plurals = KINDS.map(fixtures::plural);
    let mut policies = Vec::from_iter(plurals.iter().map(|plural| (plural.as_str(), policy.clone())));
    policies.push(("widgets", one_cell("'fine'")));
    KINDS.iter().chain(&["Widget"]).for_each(|kind| plane.api.create(&object(kind, 0, json!({}))));

    let statline = install_policies(plane, &policies).pod(plane);
    await_count("one fits, and five say that they do not", 1, || {
        let mut reasons = plane.get("displaypolicy").select("REASON");
        reasons.sort();
        usize::from(reasons == [&["Ready"; 2][..], &["RelatedTooLarge"; 5]].concat())
    });
    peak("six policies of 30 MB", &statline)
}

/// Runs statline until the Gadgets' `policy` reports its refusal, and a Widget made after that has its cell.
fn start(plane: &Plane, policy: Value, reason: &str, message: &str) -> Pod {
    let statline = install_policies(plane, &[("gadgets", policy), ("widgets", one_cell("'fine'"))]).pod(plane);
    await_count("the refusal", 1, || {
        let policy = plane.api.get("/apis/statline.dev/v1alpha1/displaypolicies/gadgets.example.com");
        let ready = &policy["status"]["conditions"][0];
        usize::from(ready["reason"] == reason && ready["message"].to_string().contains(message))
    });
    plane.api.create(&object("Widget", 0, json!({})));
    await_cells(plane, 1, |_| "fine".to_owned());
    statline
}

fn peak(what: &'static str, statline: &Pod) -> Vec<Figure> {
    vec![Figure { what, value: mebibytes(statline, "VmHWM"), bound: 96.0, text: "MiB at the peak".to_owned() }]
}
