//! What the commands cost on large inputs.

use std::process::Stdio;

use harness::{Plane, Process, fixtures, repository, sum_series, until, until_eq};
use serde_json::json;

use crate::{Figure, probes::seconds, rig::object};

pub fn dumps(plane: &Plane) -> Vec<Figure> {
    let (small, _) = preview(plane, "json", 24);
    let (large, json_memory) = preview(plane, "json", 236);
    let (_, yaml_memory) = preview(plane, "yaml", 24);
    let times_its_size = || "times its size in memory".to_owned();
    vec![
        Figure { what: "236 MiB of JSON", value: json_memory, bound: 4.0, text: times_its_size() },
        Figure { what: "24 MiB of YAML", value: yaml_memory, bound: 4.0, text: times_its_size() },
        Figure {
            what: "ten times the objects",
            value: large / small,
            bound: 12.0,
            text: format!("times as long: {large:.1} s and {small:.1} s"),
        },
    ]
}

/// The seconds that it takes to preview one `List` of this size, and the peak memory as a multiple of that.
fn preview(plane: &Plane, format: &str, mebibytes: usize) -> (f64, f64) {
    let mut widget = object("Widget", 0, json!({ "ports": vec![json!({ "name": "http", "port": 80 }); 40] }));
    widget["metadata"]["name"] = json!("NAME");
    widget["status"] = json!({ "conditions": [fixtures::condition("Ready", "True", "Available", "")] });
    let (start, item, separator, end) = match format {
        "json" => (r#"{"apiVersion":"v1","items":["#, widget.to_string(), ",", r#"],"kind":"List"}"#),
        _ => ("apiVersion: v1\nitems:\n", serde_saphyr::to_string(&[widget]).expect("it is YAML"), "", "kind: List\n"),
    };
    let items =
        Vec::from_iter((0..(mebibytes << 20) / (item.len() + 4)).map(|n| item.replace("NAME", &format!("n{n}"))));
    let file = plane.write(&format!("dump.{format}"), &[start, &items.join(separator), end].concat());

    let mut command = plane.command(&plane.binary);
    command.args(["preview", "-f", &file]).stdout(Stdio::null()).stderr(Stdio::null());
    let mut peak = 0.0_f64;
    let taken = seconds(|| {
        let mut child = command.spawn().expect("it starts");
        while child.try_wait().expect("it is our child").inspect(|status| assert!(status.success())).is_none() {
            let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
            let kibibytes =
                status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok());
            peak = peak.max(kibibytes.unwrap_or(0.0) / 1024.0);
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
    });
    (taken, peak / mebibytes as f64)
}

pub fn watches(plane: &Plane) -> Vec<Figure> {
    plane.apply_crds(&repository("crds/standalone"));
    let names = Vec::from_iter((0..100).map(|n| format!("c{n}")));
    names.iter().for_each(|name| plane.api.create(&fixtures::deployment(name, "")));
    let open = || {
        let page = plane.api.get("/metrics");
        sum_series(page.as_str().unwrap_or_default(), "apiserver_longrunning_requests", r#"verb="WATCH""#)
    };
    let idle = open();
    let [one, hundred] = [&names[..1], &names].map(|names| {
        let log = plane.file(&format!("wait-{}.log", names.len()));
        let wait = Process::start(plane.command(&plane.binary).arg("wait").args(names), &log);
        until("it has looked", || wait.log().contains("c0:") && open() > idle);
        std::thread::sleep(std::time::Duration::from_secs(2));
        let opened = open() - idle;
        drop(wait);
        until_eq(idle, open);
        opened
    });
    vec![Figure { what: "wait on 100 names", value: hundred, bound: one, text: format!("watches, and {one} for one") }]
}

/// The median seconds of `why` on a Gadget in a namespace of its own.
pub fn why_seconds(plane: &Plane) -> f64 {
    if plane.try_kubectl(&["create", "namespace", "apart"], "").is_ok() {
        crate::rig::install_kinds(plane, &["Gadget"]);
        let mut gadget = object("Gadget", 0, json!({}));
        gadget["metadata"]["namespace"] = json!("apart");
        plane.api.create(&gadget);
    }
    let times = Vec::from_iter(
        (0..9).map(|_| seconds(|| drop(plane.statline("why gadget/n0000 -n apart").expect("it answers")))),
    );
    crate::probes::percentile(&times, 50)
}
