//! Cells that depend on the time.

use jiff::{SignedDuration, Timestamp};

use super::{
    policies::await_report,
    related::{WIDGETS, object, plane_with, values},
    *,
};

const CLOCKS: &str = r#"
fields:
  - {name: running, type: string, expression: timeSince(self.spec.start)}
  - {name: left, type: string, expression: timeLeft(self.spec.end)}
columns: [{name: Running, field: running}, {name: Left, field: left}]
"#;

#[test]
fn a_cell_moves_on_with_no_event_just_when_its_text_changes() {
    let plane = plane_with(&["Widget"]);
    let _running = running(&plane, values(json!([{"name": WIDGETS, "spec": yaml(CLOCKS)}])));
    await_report(&plane, WIDGETS, "Ready", "");
    let watch = plane.api.watch("/apis/example.com/v1/widgets");

    let now = Timestamp::now();
    let at = |seconds: i64| now + SignedDuration::from_secs(seconds);
    plane.api.create(&object("Widget", "a", &format!("spec: {{start: '{}', end: '{}'}}", at(-55), at(7))));
    watch.until(|widget| widget["status"] == yaml("{running: <1m, left: <1m}"));
    for (seconds, status) in [(5, "{running: 1m, left: <1m}"), (7, "{running: 1m, left: expired}")] {
        assert_eq!(watch.until(|_| true)[0]["status"], yaml(status));
        // Sooner than the periodic look at all rows would have it.
        assert!((at(seconds)..at(seconds + 30)).contains(&Timestamp::now()));
    }
    assert_eq!(plane.get("widget").select("RUNNING LEFT"), ["1m expired"]);
}
