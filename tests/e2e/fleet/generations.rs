//! The gates pass and fail only on a word that is about the current spec.

use harness::chaos::Kind;

use super::*;
use crate::health::health_of;

/// Its owner reports no generation, as CloudNativePG does not.
const RULES: &str = r#"
rules:
  - {when: "self.status.?phase.orValue('') == 'Broken'", word: Failed, reason: Broken}
  - {when: "self.status.?phase.orValue('') == 'Slow'", word: Pending, reason: Slow, timeout: 8s}
  - {word: Ready, reason: Ready}
"#;

struct Widget<'a> {
    plane: &'a Plane,
    name: &'a str,
    path: String,
}

impl<'a> Widget<'a> {
    fn new(plane: &'a Plane, kind: &Kind, name: &'a str, phase: &str) -> Self {
        plane.api.create(&kind.object(name));
        let widget = Self { plane, name, path: path(&kind.object(name)) };
        widget.report(phase);
        widget
    }

    fn report(&self, phase: &str) {
        self.plane.api.patch(&format!("{}/status?fieldManager=owner", self.path), &json!({"status": {"phase": phase}}));
    }

    fn edit(&self, replicas: Value) {
        self.plane.api.patch(&self.path, &json!({"spec": {"replicas": replicas}}));
    }

    fn health(&self) -> String {
        health_of(&self.plane.api.get(&self.path))
    }

    fn wait(&self, flags: &str) -> Process {
        start_waiting(self.plane, &format!("widget/{} --stable 0{flags}", self.name))
    }
}

#[test]
fn each_gate_waits_for_the_owner_and_none_fails_a_repair() {
    let plane = standalone();
    let kind = Kind::typed("Widget");
    harness::chaos::install(&plane, &[&kind]);
    let policy = json!({"name": kind.target(), "spec": yaml(RULES)});
    let (_, pod) = running(&plane, json!({"policies": [policy]}));
    let probe = Widget::new(&plane, &kind, "probe", "Fine");
    admission::await_webhook(&plane, &pod, &probe.path);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            an_edit_that_no_owner_answers_passes_no_gate(&Widget::new(&plane, &kind, "edited", "Fine"), json!(9))
        });
        scope.spawn(|| {
            an_edit_that_no_owner_answers_passes_no_gate(&Widget::new(&plane, &kind, "cut", "Fine"), Value::Null)
        });
        scope.spawn(|| a_repair_is_not_failed(&Widget::new(&plane, &kind, "mended", "Broken")));
        scope.spawn(|| a_new_spec_ends_stuck(&Widget::new(&plane, &kind, "stuck", "Slow")));
    });
}

fn an_edit_that_no_owner_answers_passes_no_gate(widget: &Widget, replicas: Value) {
    until_eq("Healthy", || widget.health());
    // The owner's last write is then later than the user's.
    hold(1, &[]);
    widget.report("Still fine");
    widget.edit(replicas);
    until_eq(Value::Null, || widget.plane.api.get(&widget.path)["status"]["readyGeneration"].take());
    let mut wait = widget.wait("");
    until("it says what it waits for", || wait.log().contains("waiting for its controller to write a status"));
    assert!(widget.wait(" --allow-unobserved").wait().success());
    hold(2, &[&wait]);
    assert_eq!(widget.health(), "Progressing");

    widget.report("Fine");
    assert!(wait.wait().success(), "{}", wait.log());
    until_eq("Healthy", || widget.health());
}

fn a_repair_is_not_failed(widget: &Widget) {
    until_eq("Degraded", || widget.health());
    assert!(!widget.wait("").wait().success());
    widget.edit(json!(9));
    let mut wait = widget.wait("");
    until("it has looked", || wait.log().contains("mended: Failed"));
    hold(4, &[&wait]);
    assert_eq!(widget.health(), "Progressing");
    widget.report("Fine");
    assert!(wait.wait().success(), "{}", wait.log());
}

fn a_new_spec_ends_stuck(widget: &Widget) {
    let reason = || widget.plane.api.get(&widget.path)["status"]["shortStatusReason"].take();
    until_eq("Stuck", reason);
    widget.edit(json!(9));
    assert_eq!(widget.health(), "Progressing");
    let mut wait = widget.wait("");
    until_eq("Slow", reason);
    widget.report("Fine");
    assert!(wait.wait().success(), "{}", wait.log());
}

#[test]
fn a_label_that_adds_a_service_ends_ready_with_no_grace_period() {
    let plane = standalone_with_overlay();
    let mut unlabelled = deployment("a", "");
    unlabelled["metadata"]["labels"] = json!({});
    create(&plane, &[unlabelled, cluster("a", 3, 3), multi_cluster_service("m", &prod(), "logs")]);
    let _running = running(&plane, json!({"admission": {"gracePeriod": "1h"}}));
    let cd = path(&deployment("a", ""));
    until_eq("Healthy", || health_of(&plane.api.get(&cd)));
    plane.api.patch(&cd, &json!({"metadata": {"labels": {"env": "prod"}}}));
    until_eq("Progressing", || health_of(&plane.api.get(&cd)));
    assert!(plane.statline("wait a --stable 0 --timeout 2s").unwrap_err().contains("a is Deploying"));
}
