//! One entry for a large group, beside a bare client that makes the same lists, CRD patches and writes.

use harness::{Plane, collection, fixtures, path};
use serde_json::{Value, json};

use crate::{
    Figure,
    probes::{await_count, for_each, mebibytes, seconds},
    rig::{object, writes},
};

const KINDS: usize = 300;
const OBJECTS: usize = 30_000;
const CRDS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";

fn nth(index: usize) -> Value {
    object(&format!("Kind{}", index % KINDS), index / KINDS, json!({}))
}

pub fn measure(plane: &Plane) -> Vec<Figure> {
    for_each("creating the CRDs", KINDS, |kind| {
        plane.api.create(&fixtures::crd(&format!("Kind{kind}"), "example.com"))
    });
    plane.await_crds();
    let conditions = ["Ready", "Synced"].map(|r#type| fixtures::condition(r#type, "True", "Available", ""));
    for_each("creating the objects", OBJECTS, |index| {
        let mut object = nth(index);
        object["status"] = json!({ "conditions": conditions });
        plane.api.create(&object);
    });

    let bare = seconds(|| {
        for_each("a bare client's CRDs", KINDS, |kind| {
            let column = json!([{ "name": "Count", "type": "integer", "jsonPath": ".status.readyReplicas" }]);
            let patch = json!([{ "op": "add", "path": "/spec/versions/0/additionalPrinterColumns", "value": column }]);
            plane.api.patch(&format!("{CRDS}/kind{kind}s.example.com"), &patch);
            plane.api.get(&collection(&nth(kind)));
        });
        for_each("a bare client's writes", OBJECTS, |index| {
            plane.api.patch(&format!("{}/status", path(&nth(index))), &json!({ "status": { "readyReplicas": 1 } }));
        });
    });

    let values = json!({ "k0rdent": { "enabled": false }, "metrics": { "objects": true }, "policies": [{ "group": "example.com" }] });
    let statline = plane.install(&values).pod(plane);
    let filled = seconds(|| {
        await_count("the policy is Ready", 1, || {
            std::thread::sleep(std::time::Duration::from_millis(500));
            let policy = plane.api.get("/apis/statline.dev/v1alpha1/displaypolicies/example.com");
            usize::from(policy["status"]["conditions"][0]["status"] == "True")
        })
    });
    // A write that comes before the server has loaded the new schema is made again.
    assert!((OBJECTS..OBJECTS + OBJECTS / 100).contains(&writes(&statline)));
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| assert_eq!(statline.metric("statline_object_status", r#"status="Ready""#), OBJECTS as f64));
        }
    });
    let text = format!("times a bare client: {filled:.0} s and {bare:.0} s");
    vec![
        Figure { what: "a group of 300 CRDs", value: filled / bare, bound: 1.5, text },
        Figure {
            what: "with three scrapes",
            value: mebibytes(&statline, "VmHWM"),
            bound: 96.0,
            text: "MiB at the peak".to_owned(),
        },
    ]
}
