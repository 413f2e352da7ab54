//! What cells that depend on the time cost in writes, on a clock that the test moves.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use jiff::Timestamp;

use super::*;
use statline_core::{
    reconcile::{view::View, writer::*},
    related::Touched,
    source::Pass,
};

const HOUR: Duration = Duration::from_secs(3600);
const DAY: Duration = Duration::from_secs(24 * 3600);

/// A writer, and a server that takes every write.
struct Scene {
    view: View,
    rows: Rows,
    objects: BTreeMap<Key, Value>,
    version: u64,
    start: Instant,
    now: Instant,
    /// The cells that each object has been given.
    written: BTreeMap<Key, Vec<String>>,
}

impl Scene {
    /// Certificates that end so long from now.
    fn new(ends: impl Iterator<Item = Duration>) -> Self {
        let start = Instant::now();
        let mut scene = Self {
            view: view(
                &widgets("{}"),
                "fields: [{name: left, type: string, expression: timeLeft(self.spec.notAfter)}]",
            ),
            rows: Rows::new(Settings { grace: Duration::from_secs(2), ..Settings::default() }),
            objects: BTreeMap::new(),
            version: 0,
            start,
            now: start,
            written: BTreeMap::new(),
        };
        for (n, end) in ends.enumerate() {
            let key = Key::new("ns", &format!("{n:04}"));
            scene.objects.insert(key.clone(), json!({"spec": {"notAfter": Timestamp::UNIX_EPOCH + end}}));
            scene.store(&key);
        }
        scene.rows.finish_list(start);
        scene
    }

    fn store(&mut self, key: &Key) {
        self.version += 1;
        let (input, stored) = self.view.read(key, &self.objects[key].to_string());
        self.rows.put(key, Seen { version: self.version, input, stored }, self.now);
    }

    fn run_for(&mut self, time: Duration) {
        let end = self.now + time;
        while let Some(due) = self.rows.next_due().filter(|due| *due <= end) {
            self.now = self.now.max(due);
            let Some(Job::Compute(job)) = self.rows.next_job(self.now, Duration::ZERO) else {
                panic!("no computation is due")
            };
            let now = Now { instant: self.now, wall: Timestamp::UNIX_EPOCH + (self.now - self.start) };
            let computed = self.view.compute(&job.input, &mut Pass::new(now.wall, &job.previous)).unwrap();
            for effect in self.rows.computed(job, computed, true, now) {
                let Effect::Write(write) = effect else { panic!("{effect:?}") };
                self.take(write);
            }
        }
        self.now = end;
    }

    fn take(&mut self, Write { key, version, status, .. }: Write) {
        self.written.entry(key.clone()).or_default().push(status["left"].as_str().unwrap().to_owned());
        self.objects.get_mut(&key).unwrap()["status"] = json!(status);
        self.rows.answered(&key, version, Ok(self.version + 1), self.now);
        self.store(&key);
    }
}

#[test]
fn a_thousand_certificates_cause_one_write_each_a_day() {
    let days = |n: u32| 10 + n % 80;
    let mut scene = Scene::new((0..1000).map(|n| DAY * days(n) + Duration::from_secs(80) * (n + 1)));
    for _ in 0..3 {
        scene.run_for(DAY / 2);
        // The periodic look at all rows must add none.
        scene.rows.touch(&Touched::All, scene.now);
        scene.run_for(DAY / 2);
    }
    assert_eq!(scene.written.len(), 1000);
    for (n, cells) in (0..).zip(scene.written.values()) {
        assert_eq!(*cells, [0, 1, 2, 3].map(|passed| format!("{}d", days(n) - passed)));
    }
}

#[test]
fn the_last_two_days_take_a_write_an_hour_the_last_hour_one_a_minute_and_then_none() {
    let mut scene = Scene::new([DAY * 2 + HOUR].into_iter());
    scene.run_for(DAY * 3);
    let mut expected = vec!["2d".to_owned()];
    expected.extend((1..48).rev().map(|hours| format!("{hours}h")));
    expected.extend((1..60).rev().map(|minutes| format!("{minutes}m")));
    expected.extend(["<1m", "expired"].map(String::from));
    assert_eq!(scene.written.values().next(), Some(&expected));
    assert_eq!(scene.rows.next_due(), None);
}
