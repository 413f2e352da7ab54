//! What the cases share: small kinds, their policies, and their rows.

use harness::{Plane, Pod, Release, fixtures};
use serde_json::{Value, json};

use crate::probes::await_count;

pub fn install_kinds(plane: &Plane, kinds: &[&str]) {
    for kind in kinds {
        plane.api.create(&fixtures::crd(kind, "example.com"));
    }
    plane.await_crds();
}

/// Installs the chart, with a policy for each plural.
pub fn install_policies(plane: &Plane, specs: &[(&str, Value)]) -> Release {
    let entry = |(plural, spec): &(&str, Value)| json!({ "name": format!("{plural}.example.com"), "spec": spec });
    let policies: Vec<Value> = specs.iter().map(entry).collect();
    plane.install(
        &json!({ "k0rdent": { "enabled": false }, "admission": { "gracePeriod": "0s" }, "policies": policies }),
    )
}

/// A spec whose one field has the column CELL.
pub fn one_cell(expression: &str) -> Value {
    json!({
        "fields": [{ "name": "cell", "type": "string", "expression": expression }],
        "columns": [{ "name": "Cell", "field": "cell" }],
    })
}

pub fn object(kind: &str, index: usize, spec: Value) -> Value {
    let metadata = json!({ "name": format!("n{index:04}"), "namespace": "default" });
    json!({ "apiVersion": "example.com/v1", "kind": kind, "metadata": metadata, "spec": spec })
}

pub fn writes(statline: &Pod) -> usize {
    statline.metric("statline_writes_total", r#"of="status""#) as usize
}

/// Waits until kubectl shows each of `count` Widgets with the cell that `expected` gives for its index.
pub fn await_cells(plane: &Plane, count: usize, expected: impl Fn(usize) -> String) {
    await_count("right rows", count, || {
        let cells = plane.get("widgets").select("CELL");
        cells.iter().enumerate().filter(|(index, cell)| **cell == expected(*index)).count()
    });
}

/// Stops a replica cleanly, so that the next need not wait for its Lease.
pub fn stop(mut statline: Pod) {
    statline.signal("TERM");
    assert!(statline.wait().success(), "{}", statline.log());
}
