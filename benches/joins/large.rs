//! The memory that a list of large objects takes.

use harness::Plane;
use serde_json::json;

use crate::{
    Figure,
    probes::{await_count, for_each, mebibytes},
    rig::{await_cells, install_kinds, install_policies, object, one_cell, writes},
};

const OBJECTS: usize = 200;
const BYTES: usize = 500_000;

pub fn measure(plane: &Plane) -> Vec<Figure> {
    install_kinds(plane, &["Widget"]);
    let padding = "x".repeat(BYTES);
    for_each("creating the objects", OBJECTS, |index| {
        plane.api.create(&object("Widget", index, json!({ "replicas": index, "padding": padding })));
    });
    let statline = install_policies(plane, &[("widgets", one_cell("ratio(0, self.spec.replicas)"))]).pod(plane);
    await_count("cold start", OBJECTS, || writes(&statline));
    await_cells(plane, OBJECTS, |index| format!("0/{index}"));
    let value = mebibytes(&statline, "VmHWM");
    vec![Figure { what: "200 objects of 500 KB", value, bound: 64.0, text: "MiB at the peak".to_owned() }]
}
