//! What a costly policy on one kind adds to the writes of another kind's owner.

use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Instant,
};

use harness::{Plane, path, until};
use serde_json::{Value, json};

use crate::{
    Figure,
    probes::{await_count, bar, cpu_seconds, paced, percentile, seconds},
    rig::{install_kinds, install_policies, object, one_cell},
};

const FIELDS: usize = 32;
/// With so many, each field takes most of an expression's budget.
const ITEMS: usize = 120;
const NEIGHBOURS: usize = 4;
const ROUNDS: usize = 3;
const WRITES: usize = 200;

/// Widgets have the costly policy. Gizmos are the same objects with a cheap one, so that the server has the owners'
/// writes to serve either way.
pub fn measure(plane: &Plane) -> Vec<Figure> {
    install_kinds(plane, &["Widget", "Gizmo", "Gadget"]);
    let spec = json!({ "items": Vec::from_iter(0..ITEMS) });
    let neighbours = |kind: &str| Vec::from_iter((0..NEIGHBOURS).map(|index| object(kind, index, spec.clone())));
    let (widgets, gizmos, gadget) = (neighbours("Widget"), neighbours("Gizmo"), object("Gadget", 0, json!({})));
    for object in widgets.iter().chain(&gizmos).chain([&gadget]) {
        plane.api.create(object);
    }
    let cheap = one_cell("string(self.status.?readyReplicas.orValue(0))");
    let policies = [("widgets", costly()), ("gizmos", cheap.clone()), ("gadgets", cheap)];
    let statline = install_policies(plane, &policies).pod(plane).synced();
    until("the webhook is called", || {
        let answer = plane.api.patch(&format!("{}/status?dryRun=All", path(&gadget)), &status(7));
        answer["status"]["cell"] == "7"
    });

    let (mut with_cheap, mut with_costly, mut loads) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        await_costly_cells(plane, &widgets);
        with_cheap.extend(while_writing_to(plane, &gizmos, || time_writes(plane, &gadget)));
        let (cpu, started) = (cpu_seconds(&statline), Instant::now());
        with_costly.extend(while_writing_to(plane, &widgets, || time_writes(plane, &gadget)));
        loads.push((cpu_seconds(&statline) - cpu) / started.elapsed().as_secs_f64());
    }
    await_costly_cells(plane, &widgets);

    let [with_cheap, with_costly] = [&with_cheap, &with_costly].map(|samples| percentile(samples, 50) * 1000.0);
    let cores = percentile(&loads, 50);
    let text = format!("times the median write: {with_costly:.1} ms to {with_cheap:.1} ms, at {cores:.2} cores");
    vec![Figure { what: "beside a costly policy", value: with_costly / with_cheap, bound: 2.0, text }]
}

/// Each field counts the pairs of items, and adds what the owner has last written.
fn costly() -> Value {
    let pairs = "self.spec.items.map(a, size(self.spec.items.filter(b, b < a))).sum()";
    let expression = format!("{pairs} + self.status.?readyReplicas.orValue(0)");
    let field = |index| json!({ "name": format!("f{index}"), "type": "integer", "expression": expression });
    json!({ "fields": Vec::from_iter((0..FIELDS).map(field)) })
}

fn status(ready: usize) -> Value {
    json!({ "status": { "readyReplicas": ready } })
}

/// What is too costly for admission must still be served, by the writer.
fn await_costly_cells(plane: &Plane, widgets: &[Value]) {
    let is_right = |widget: &&Value| {
        let status = plane.api.get(&path(widget))["status"].take();
        let expected = (ITEMS * (ITEMS - 1) / 2) as u64 + status["readyReplicas"].as_u64().unwrap_or_default();
        (0..FIELDS).all(|index| status[format!("f{index}")] == expected)
    };
    await_count("the costly rows", widgets.len(), || widgets.iter().filter(is_right).count());
}

/// The seconds that each write takes. Each must come back with its new cell.
fn time_writes(plane: &Plane, gadget: &Value) -> Vec<f64> {
    let path = format!("{}/status", path(gadget));
    let write = |turn: usize| assert_eq!(plane.api.patch(&path, &status(turn))["status"]["cell"], turn.to_string());
    bar("the other kind's writes", WRITES).wrap_iter(paced(40, WRITES)).map(|turn| seconds(|| write(turn))).collect()
}

/// Runs `work` while each object's owner changes its status five times a second.
fn while_writing_to<T: Send>(plane: &Plane, objects: &[Value], work: impl FnOnce() -> T + Send) -> T {
    let is_done = &AtomicBool::new(false);
    std::thread::scope(|scope| {
        for object in objects {
            scope.spawn(move || {
                for turn in paced(5, usize::MAX).take_while(|_| !is_done.load(Relaxed)) {
                    plane.api.patch(&format!("{}/status", path(object)), &status(turn));
                }
            });
        }
        // In a thread of its own, so that a panic stops the owners too.
        let result = scope.spawn(work).join();
        is_done.store(true, Relaxed);
        result.expect("the writes succeed")
    })
}
