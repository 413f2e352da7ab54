//! The memory at rest with every shipped policy on, and its project's real CRD installed.

use std::{collections::BTreeSet, fs, path::Path};

use harness::{Plane, repository, upstream};
use serde_json::{Value, json};

use crate::{
    Figure,
    probes::{await_count, bar, mebibytes, paced},
};

const IDLE_SECONDS: usize = 20;

pub fn measure(plane: &Plane) -> Vec<Figure> {
    for folder in ["k0rdent-v1.11.4", "cluster-api"] {
        plane.apply_crds(&upstream(folder));
    }
    let mut projects = BTreeSet::new();
    let mut policies = 0;
    for file in fs::read_dir(repository("charts/statline/policies")).expect("the catalog").flatten() {
        projects.insert(text_at(&file.path(), "/metadata/labels/statline.dev~1project"));
        let samples = Path::new(&repository("tests/catalog")).join(file.file_name());
        let crd = upstream(&text_at(&samples, "/x-crd"));
        plane.try_kubectl(&["apply", "--server-side", "-f", &crd], "").expect("the CRD is taken");
        policies += 1;
    }
    plane.await_crds();

    let statline = plane.install(&json!({ "policies": projects })).pod(plane);
    await_count("Ready policies", policies, || {
        plane.get("displaypolicies").select("READY").iter().filter(|ready| *ready == "True").count()
    });
    bar("idle", IDLE_SECONDS).wrap_iter(paced(1, IDLE_SECONDS + 1)).for_each(drop);
    let text = format!("MiB at rest with {policies} policies, {:.1} at the peak", mebibytes(&statline, "VmHWM"));
    vec![Figure { what: "the whole catalog", value: mebibytes(&statline, "VmRSS"), bound: 48.0, text }]
}

fn text_at(file: &Path, pointer: &str) -> String {
    let document: Value = serde_saphyr::from_str(&fs::read_to_string(file).expect("it can be read")).expect("YAML");
    document.pointer(pointer).and_then(Value::as_str).expect("it has the key").to_owned()
}
