//! Replicas that stop, lose their link, or miss an event.

use harness::chaos::Replicas;

use super::*;

const COUNTS_PARTS: &str = r#"
related: [{name: parts, resource: configmaps, selector: "{'widget': self.metadata.name}"}]
fields: [{name: parts, type: integer, expression: size(parts)}]
"#;

#[test]
fn replicas_are_cut_off_stopped_and_left_without_an_event_and_the_cells_stay_right() {
    let plane = Plane::start(BINARY);
    let [joined, busy] = ["Widget", "Gadget"].map(Kind::typed);
    let mut values = chaos::install(&plane, &[&joined, &busy]);
    values["policies"][0]["related"] = json!([{"resource": "configmaps"}]);
    let release = plane.install(&values);
    let mut replicas = Replicas::start(&plane, &release);
    // Until the server has a connection to the leader, this decides whom it calls.
    replicas.serve_by(&[1]);

    let widget = &joined.populate(&plane.api, 1)[0];
    let gadgets = busy.populate(&plane.api, 8);
    apply_policy(&plane, &joined.target(), COUNTS_PARTS);
    show(&plane, &busy, RATIO);
    await_report(&plane, &joined.target(), "Ready", "");

    a_follower_that_is_cut_off_carries_the_stored_values_over(&plane, &replicas, widget);
    replicas_that_stop_leave_no_blank_cell(&plane, &release, &mut replicas, &busy, &gadgets);
    after_a_conflict_that_no_event_follows_the_object_is_read(&plane, &replicas, &busy, &gadgets[0]);
}

fn a_follower_that_is_cut_off_carries_the_stored_values_over(plane: &Plane, replicas: &Replicas, widget: &Value) {
    let [leader, follower] = &replicas.all;
    let parts_after_a_write = || write(plane, Style::Replace, widget)["status"]["parts"].take();
    await_webhook(plane, &follower.pod, &path(widget));
    until_eq(0, parts_after_a_write);

    follower.link.cut();
    let metadata = json!({"name": "part", "namespace": "default", "labels": {"widget": "n0"}});
    plane.api.create(&json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata}));
    let noticed_in = until("the follower is not ready", || {
        parts_after_a_write();
        !follower.pod.answers("/readyz")
    });
    assert!(noticed_in < Duration::from_secs(10), "{noticed_in:?}");
    until_eq(1, || plane.api.get(&path(widget))["status"]["parts"].take());
    let carried = follower.pod.metric("statline_admissions_total", "carried");
    for _ in 0..20 {
        assert_eq!(parts_after_a_write(), 1);
    }
    assert!(follower.pod.metric("statline_admissions_total", "carried") >= carried + 20.0);
    assert_eq!(leader.pod.metric("statline_write_fights_total", ""), 0.0);

    follower.link.mend();
    until("the follower is ready", || {
        assert_eq!(parts_after_a_write(), 1);
        follower.pod.answers("/readyz") && follower.pod.metric("statline_synced", "") == 1.0
    });
    // However soon the link came back, the follower had given up its caches.
    assert!(follower.pod.log().contains("only carries cells over"), "{}", follower.pod.log());
}

fn replicas_that_stop_leave_no_blank_cell(
    plane: &Plane,
    release: &Release,
    replicas: &mut Replicas,
    kind: &Kind,
    objects: &[Value],
) {
    let habits = Habits { styles: &[Style::Replace, Style::JsonPatch], thinks: Duration::ZERO, ..Habits::default() };
    let owners = Owners::start(&plane.api, objects, habits);
    // Each time, the server's connections are to the replica that stops.
    for index in [1, 0, 1] {
        let reviews = || replicas.all[index].pod.metric("statline_admissions_total", &kind.target());
        let before = reviews();
        until("the replica is being called", || reviews() > before + 10.0);
        replicas.replace(plane, release, index);
    }
    let tally = owners.stop();
    assert_eq!(tally.failures, NONE);
    assert_eq!(tally.blanks, 0, "of {}", tally.taken);
    until_eq(NONE, || kind.wrong_cells(&plane.api, RATIO));
}

fn after_a_conflict_that_no_event_follows_the_object_is_read(
    plane: &Plane,
    replicas: &Replicas,
    kind: &Kind,
    object: &Value,
) {
    until("one replica leads", || replicas.all.iter().any(|replica| replica.leads()));
    let leader = replicas.all.iter().find(|replica| replica.leads()).unwrap();
    let conflicts = || leader.pod.metric("statline_write_conflicts_total", r#"of="status""#);
    let before = conflicts();

    // The leader sees the first change and waits out its grace. The second ends its watch in silence.
    plane.api.patch(&path(object), &json!({"spec": {"replicas": 20}}));
    std::thread::sleep(Duration::from_millis(500));
    leader.link.lose_next_large_message();
    let ballast = json!({"ballast": "x".repeat(100_000)});
    plane.api.patch(&path(object), &json!({"metadata": {"annotations": ballast}, "spec": {"replicas": 30}}));

    let right_in = until_eq(NONE, || kind.wrong_cells(&plane.api, RATIO));
    assert!(conflicts() > before);
    assert!(right_in < Duration::from_secs(20), "{right_in:?}");
}
