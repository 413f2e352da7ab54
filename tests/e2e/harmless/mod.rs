//! statline never fails an owner's write, and never calls a blank table Ready.
//!
//! Checks that share a plane have a kind each, and run side by side.

mod conversion;
mod denials;
mod fields;
mod owners;
mod replicas;
mod reports;
mod restore;

use std::time::Duration;

use harness::chaos::{self, Habits, Kind, Owners, Style};

use super::{
    admission::await_webhook,
    policies::{apply_policy, await_report},
    *,
};

const RATIO: &[(&str, &str)] = &[("ratio", "string")];
const NONE: [&str; 0] = [];

/// Gives a kind its policy, and waits for every cell.
#[track_caller]
fn show(plane: &Plane, kind: &Kind, fields: &[(&str, &str)]) {
    kind.show(&plane.api, fields);
    await_report(plane, &kind.target(), "Ready", "");
    until_eq(NONE, || kind.wrong_cells(&plane.api, fields));
}

/// One write by the owner, made again after a conflict.
#[track_caller]
fn write(plane: &Plane, style: Style, object: &Value) -> Value {
    loop {
        match style.write(&plane.api, object, true, Duration::ZERO) {
            Err((409, _)) => {}
            reply => return reply.unwrap(),
        }
    }
}

fn await_served(plane: &Plane, kind: &Kind) {
    until("the kind is served", || !plane.api.get(&collection(&kind.object(""))).is_null());
}

fn side_by_side(checks: &[&(dyn Fn() + Sync)]) {
    std::thread::scope(|scope| {
        for check in checks {
            scope.spawn(check);
        }
    });
}

#[test]
fn in_a_short_chaos_run_no_write_fails_and_every_cell_ends_right() {
    let outcome = chaos::run(&Plane::start(BINARY), 2, 1000);
    assert!(outcome.writes.taken >= 1000 && outcome.edits >= 4 && outcome.upgrades >= 4, "{outcome:?}");
}

#[test]
fn a_first_install_logs_no_warning() {
    let plane = standalone();
    create(&plane, &sample_fleet());
    let kind = Kind::typed("Widget");
    chaos::install(&plane, &[&kind]);
    kind.populate(&plane.api, 3);
    let field =
        json!({"name": "ratio", "type": "string", "expression": "ratio(self.status.ready, self.spec.replicas)"});
    let with_policy = json!({"policies": [{"name": kind.target(), "spec": {"fields": [field]}}, "leaderworkerset"]});

    for values in [json!({}), with_policy] {
        let release = plane.install(&values);
        let mut pods = [release.pod(&plane), release.pod_at(&plane, &plane.address(1))].map(Pod::synced);
        until("every cluster has a word", || rows(&plane).iter().all(|row| row.split_whitespace().count() == 4));
        until("the overlay is on", || plane.get("clusterdeployment").headings().contains("NODES"));
        if values.get("policies").is_some() {
            await_report(&plane, &kind.target(), "Ready", "");
        }
        for pod in &pods {
            pod.signal("TERM");
        }
        for pod in &mut pods {
            pod.wait();
            assert!(mentions(pod, "INFO") > 0);
            assert_eq!(mentions(pod, "WARN") + mentions(pod, "ERROR"), 0, "{}", pod.log());
        }
        if values.get("policies").is_none() {
            release.uninstall(&plane);
        }
    }
}
