//! The memory that many related objects take, and the CPU time for a change to one.

use harness::{Plane, Pod, Release};
use serde_json::{Value, json};

use crate::{
    Figure,
    probes::{await_count, bar, cpu_seconds, for_each, mebibytes, paced},
    rig::{await_cells, install_kinds, install_policies, object, one_cell, stop, writes},
};

const ROWS: usize = 2000;
const PODS_A_ROW: usize = 25;
/// The rows that have Pods from the start. All changes are to theirs.
const FIRST_ROWS: usize = 200;
const CHANGES: usize = 4 * FIRST_ROWS;
const PODS: &str = "/api/v1/namespaces/default/pods";
const RUNNING: &str = "size(pods.filter(p, p.status.phase == 'Running'))";

pub fn measure(plane: &Plane) -> Vec<Figure> {
    install_kinds(plane, &["Widget"]);
    plane.kubectl("create serviceaccount default");
    for_each("creating the objects", ROWS, |row| {
        plane.api.create(&object("Widget", row, json!({ "selector": selector(row) })));
    });
    let release = install_policies(plane, &[("widgets", policy(&format!("ratio({RUNNING}, size(pods))")))]);

    let why_with_none = crate::commands::why_seconds(plane);
    create_pods(plane, 0..FIRST_ROWS);
    let size = plane.api.get(&format!("{PODS}/{}", name(0, 0))).to_string().len();
    assert!(size >= 5000, "a Pod has {size} bytes");
    let statline = start(plane, &release, FIRST_ROWS, ROWS);
    let few = cpu_milliseconds_a_change(plane, &statline);
    stop(statline);

    create_pods(plane, FIRST_ROWS..ROWS);
    let why = crate::commands::why_seconds(plane);
    let statline = start(plane, &release, ROWS, ROWS - FIRST_ROWS);
    let many = cpu_milliseconds_a_change(plane, &statline);
    let first_peak = mebibytes(&statline, "VmHWM");

    let before = writes(&statline);
    let edit = json!({ "spec": policy(&format!("string(size(pods) - {RUNNING})")) });
    plane.api.patch("/apis/statline.dev/v1alpha1/displaypolicies/widgets.example.com", &edit);
    await_count("an edit to the policy", ROWS, || writes(&statline) - before);
    await_cells(plane, ROWS, |_| PODS_A_ROW.to_string());

    let peak = Figure {
        what: "2,000 with 50,000 Pods",
        value: mebibytes(&statline, "VmHWM"),
        bound: 64.0,
        text: format!("MiB at the peak with a relist, {first_peak:.1} before it; a Pod has {size} bytes"),
    };
    let text = format!("times the CPU time: {many:.2} ms with 50,000 Pods, {few:.2} ms with 5,000");
    // Were it to grow with the number of Pods, it would be near 10.
    vec![
        peak,
        Figure { what: "a change to a Pod", value: many / few, bound: 1.5, text },
        Figure {
            what: "why beside 50,000 Pods",
            value: why / why_with_none,
            bound: 2.0,
            text: format!("times as long as with none: {why:.2} s"),
        },
    ]
}

fn policy(expression: &str) -> Value {
    let mut spec = one_cell(expression);
    spec["related"] = json!([{ "name": "pods", "resource": "pods", "selector": "self.spec.selector" }]);
    spec
}

/// Every Pod has the first label, so a search that began there would take them all in.
fn selector(row: usize) -> Value {
    json!({ "app.kubernetes.io/component": "server", "app.kubernetes.io/instance": format!("storefront-{row}") })
}

fn name(row: usize, index: usize) -> String {
    format!("storefront-{row}-6d5f8b7c94-{index:05}")
}

fn create_pods(plane: &Plane, rows: std::ops::Range<usize>) {
    let padding = "x".repeat(2900);
    for_each("creating the Pods", rows.len() * PODS_A_ROW, |at| {
        let row = rows.start + at / PODS_A_ROW;
        let mut labels = selector(row);
        labels["app.kubernetes.io/name"] = json!("storefront");
        labels["app.kubernetes.io/version"] = json!("1.2.3");
        labels["pod-template-hash"] = json!(format!("{row:010}"));
        let pod = json!({
            "metadata": { "name": name(row, at % PODS_A_ROW), "labels": labels, "annotations": { "padding": padding } },
            "spec": { "containers": [{ "name": "server", "image": "storefront:1.2.3" }] },
        });
        plane.api.text("POST", PODS, "application/json", pod.to_string()).expect("the Pod is created");
    });
}

/// Starts statline, and waits until it has written the `wrong` rows.
fn start(plane: &Plane, release: &Release, rows_with_pods: usize, wrong: usize) -> Pod {
    let statline = release.pod(plane);
    await_count("cold start", wrong, || writes(&statline));
    await_cells(plane, ROWS, |row| format!("0/{}", if row < rows_with_pods { PODS_A_ROW } else { 0 }));
    statline
}

/// Each change makes one cell change, and each second round undoes the first.
fn cpu_milliseconds_a_change(plane: &Plane, statline: &Pod) -> f64 {
    let (cpu, before) = (cpu_seconds(statline), writes(statline));
    for turn in bar("changes to Pods", CHANGES).wrap_iter(paced(50, CHANGES)) {
        let (round, row) = (turn / FIRST_ROWS, turn % FIRST_ROWS);
        let phase = if round % 2 == 0 { "Running" } else { "Pending" };
        plane.api.patch(&format!("{PODS}/{}/status", name(row, 0)), &json!({ "status": { "phase": phase } }));
    }
    await_count("the last changes", CHANGES, || writes(statline) - before);
    (cpu_seconds(statline) - cpu) * 1000.0 / CHANGES as f64
}
