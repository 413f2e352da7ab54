use std::time::{Duration, Instant};

use jiff::Timestamp;

use super::*;
use statline_core::{
    api::error::{Class, Error},
    reconcile::{
        report::Reason,
        stand_back::{Cause, StandBack},
        view::Input,
        writer::*,
    },
    related::Touched,
    source::{Computed, Fields, Storage},
};

/// One row, whose one field is `cell`, on a clock that the test moves.
struct Scene {
    rows: Rows,
    start: Instant,
    seconds: f64,
    version: u64,
    pace: Duration,
}

fn cell(value: &str) -> Fields {
    if value.is_empty() { Fields::new() } else { Fields::from_iter([("cell".to_owned(), json!(value))]) }
}

impl Scene {
    fn listed(stored: &str, settings: Settings) -> Self {
        let mut scene =
            Self { rows: Rows::new(settings), start: Instant::now(), seconds: 0.0, version: 0, pace: Duration::ZERO };
        scene.store(stored);
        assert!(scene.rows.next_due().is_none(), "nothing is computed from half a list");
        scene.rows.finish_list(scene.now());
        scene
    }

    fn settled(grace: u64) -> Self {
        let mut scene = Self::listed("a", Settings { grace: Duration::from_secs(grace), ..Settings::default() });
        assert_eq!(scene.compute("a"), "");
        scene
    }

    fn now(&self) -> Instant {
        self.start + Duration::from_secs_f64(self.seconds)
    }

    fn store(&mut self, stored: &str) {
        self.version += 1;
        let seen = Seen { version: self.version, input: Input::default(), stored: cell(stored) };
        self.rows.put(&key(), seen, self.now());
    }

    fn job(&mut self) -> Computation {
        self.rows.touch(&Touched::One(key()), self.now());
        let Some(Job::Compute(job)) = self.rows.next_job(self.now(), self.pace) else {
            panic!("no computation is due")
        };
        job
    }

    /// The effects, in short.
    fn compute(&mut self, desired: &str) -> String {
        let (job, now) = (self.job(), Now { instant: self.now(), wall: Timestamp::UNIX_EPOCH });
        let effects = self.rows.computed(job, Computed { fields: cell(desired), ..Computed::default() }, true, now);
        let describe = |effect: Effect| match effect {
            Effect::Write(write) => format!("write {}", write.status["cell"]),
            Effect::ReportFight(_) => "fight".to_owned(),
            Effect::ReportHarm(_, problem) => problem.reason.to_string(),
            Effect::Announce { after, .. } => format!("announce {}", after["cell"]),
        };
        Vec::from_iter(effects.into_iter().map(describe)).join(", ")
    }

    fn fail(&mut self, class: Class) -> bool {
        self.rows.answered(&key(), self.version, Err(Error::new(class, "no")), self.now()).is_some()
    }

    /// Moves the clock to when the row is due, and returns by how many seconds.
    fn wait(&mut self) -> f64 {
        let waited = (self.rows.next_due().unwrap() - self.now()).as_secs_f64();
        self.seconds += waited;
        waited
    }
}

#[test]
fn a_listed_row_is_written_at_once_and_only_once() {
    let mut scene = Scene::listed("a", Settings { grace: Duration::from_secs(2), ..Settings::default() });
    assert_eq!([scene.compute("b"), scene.compute("b")], [r#"write "b""#, ""]);
    assert_eq!(scene.rows.summary("widgets").failures, None, "the policy is not Ready before the write is answered");
    scene.rows.answered(&key(), 1, Ok(2), scene.now());
    scene.store("b");
    assert_eq!((scene.compute("b"), scene.rows.summary("widgets").failures.unwrap().count), (String::new(), 0));
}

#[test]
fn a_field_with_no_value_is_removed() {
    assert_eq!(Scene::settled(0).compute(""), "write null");
}

#[test]
fn grace_runs_from_the_first_change_that_the_owner_has_not_answered() {
    let mut scene = Scene::settled(2);
    assert_eq!(scene.compute("b"), "");
    scene.seconds = 1.0;
    assert_eq!((scene.compute("c"), scene.wait()), (String::new(), 1.0));
    scene.store("c");
    assert_eq!((scene.compute("d"), scene.wait()), (String::new(), 2.0));
    assert_eq!(scene.compute("e"), r#"write "e""#);
}

#[test]
fn a_follower_computes_and_does_not_write_and_a_timer_is_set_for_the_next_change() {
    let mut scene = Scene::settled(0);
    let (job, now) = (scene.job(), Now { instant: scene.now(), wall: Timestamp::UNIX_EPOCH });
    let computed = Computed { fields: cell("b"), expires: Timestamp::from_second(90).ok(), ..Computed::default() };
    assert_eq!((scene.rows.computed(job, computed, false, now), scene.wait()), (vec![], 90.0));
}

#[test]
fn a_result_for_an_older_version_is_dropped_and_so_is_an_older_version() {
    let mut scene = Scene::settled(0);
    let (job, now) = (scene.job(), Now { instant: scene.now(), wall: Timestamp::UNIX_EPOCH });
    scene.store("c");
    assert_eq!(scene.rows.computed(job, Computed::default(), true, now), []);
    scene.version = 0;
    scene.store("a");
    assert_eq!(scene.job().previous, cell("c"));
}

#[test]
fn a_watch_that_hides_our_fields_is_corrected_by_the_answer_to_the_write() {
    for views_of_one_version in [["", "a"], ["a", ""]] {
        let mut scene = Scene::listed("", Settings::default());
        assert_eq!(scene.compute("a"), r#"write "a""#);
        for stored in views_of_one_version {
            scene.version = 1;
            scene.store(stored);
        }
        assert_eq!(scene.compute("a"), "");
    }
}

#[test]
fn what_an_owner_erases_is_remembered_until_it_is_back() {
    let mut scene = Scene::settled(0);
    scene.store("");
    scene.store("");
    assert_eq!((scene.job().previous, scene.compute("a")), (cell("a"), r#"write "a""#.to_owned()));
}

#[test]
fn many_quick_changes_are_no_fight_and_five_undone_writes_are() {
    let mut scene = Scene::settled(0);
    for value in (0..20).map(|n| n.to_string()) {
        assert_eq!(scene.compute(&value), format!("write \"{value}\""));
        scene.store(&value);
    }
    let mut effects = Vec::new();
    for _ in 0..6 {
        scene.store("");
        effects.push(scene.compute("a"));
        if !effects.last().unwrap().contains("write") {
            scene.wait();
            assert_eq!(scene.compute("a"), r#"write "a""#);
        }
        scene.store("a");
    }
    assert_eq!(effects[2..], [r#"write "a""#, "", "fight", ""]);
}

#[test]
fn a_conflict_that_no_newer_version_follows_leads_to_a_read() {
    let mut scene = Scene::settled(0);
    scene.compute("b");
    assert!(!scene.fail(Class::Conflict));
    scene.wait();
    assert!(matches!(scene.rows.next_job(scene.now(), scene.pace), Some(Job::Read(_))));
    scene.store("a");
    assert_eq!(scene.compute("b"), r#"write "b""#);

    assert!(!scene.fail(Class::Conflict));
    scene.store("a");
    assert_eq!(scene.compute("b"), r#"write "b""#, "a newer version ends the wait");
}

#[test]
fn each_class_of_failure_has_its_waits_and_is_reported_once_it_lasts() {
    for (class, waits, first_reported, reason) in [
        (Class::Denied, [0.1, 0.2, 0.4, 0.8, 1.6], 0, Reason::WriteDenied),
        (Class::Invalid, [600.0; 5], 0, Reason::WriteRefused),
        (Class::Unavailable, [0.1, 0.2, 0.4, 0.8, 1.6], 4, Reason::WriteRefused),
    ] {
        let mut scene = Scene::settled(0);
        for (round, wait) in waits.into_iter().enumerate() {
            let is_a_removal = class == Class::Denied && round % 2 == 1;
            assert_eq!(scene.compute("b"), if is_a_removal { "write null" } else { r#"write "b""# });
            assert_eq!(scene.fail(class), round >= first_reported, "{class:?}");
            assert_eq!(scene.compute("b"), "");
            assert!((0.99 * wait..2.01 * wait).contains(&scene.wait()), "{class:?}");
            scene.seconds += 0.001;
        }
        let example = scene.rows.summary("widgets").failures.unwrap().example.unwrap();
        assert_eq!((example.reason, example.message.as_str()), (reason, "ns/a: no"));
        scene.compute("a");
        assert_eq!(scene.rows.summary("widgets").failures.unwrap().count, 0, "a write that is not needed is forgotten");
    }
}

#[test]
fn a_paced_row_is_computed_no_more_often_than_that() {
    let mut scene = Scene { pace: Duration::from_secs(1), ..Scene::listed("a", Settings::default()) };
    scene.compute("a");
    scene.rows.touch(&Touched::All, scene.now());
    assert_eq!(scene.wait(), 1.0);
}

#[test]
fn no_status_is_created_where_that_would_make_the_owner_s_rules_apply() {
    let mut scene = Scene::listed("", Settings { owner_creates_status: true, ..Settings::default() });
    assert_eq!((scene.compute("a"), scene.rows.summary("widgets").failures.unwrap().count), (String::new(), 1));
}

#[test]
fn a_field_that_is_not_stored_is_still_remembered_and_announced() {
    let storage = Storage { unstored: vec!["cell".to_owned()], waits_for_status: false };
    let mut scene = Scene::listed("", Settings { storage, ..Settings::default() });
    assert_eq!([scene.compute("a"), scene.compute("a"), scene.compute("b")], ["", "", r#"announce "b""#]);
    assert_eq!(scene.job().previous, cell("b"));
}

#[test]
fn a_policy_that_waits_for_a_status_writes_none_and_has_no_problem() {
    let storage = Storage { unstored: Vec::new(), waits_for_status: true };
    let mut scene = Scene::listed("", Settings { storage, ..Settings::default() });
    assert_eq!((scene.compute("a"), scene.rows.summary("widgets").failures.unwrap().count), (String::new(), 0));
    let (input, _) = view(&widgets("{}"), RATIO).read(&key(), r#"{"status": {"ready": 1}}"#);
    scene.rows.put(&key(), Seen { version: 2, input, stored: cell("") }, scene.now());
    assert_eq!(scene.compute("a"), r#"write "a""#);
}

#[test]
fn to_stand_back_removes_the_values_at_once_and_only_a_probe_is_not_reported() {
    for (cause, reason) in [(Cause::Probe, None), (Cause::OwnerRestless, Some(Reason::OwnerRestless))] {
        let mut scene = Scene::settled(2);
        scene.rows.stand_back(
            Some(StandBack::new(cause, &key(), Duration::ZERO, "", None, Timestamp::UNIX_EPOCH)),
            scene.now(),
        );
        assert_eq!(scene.compute("a"), "write null");
        scene.store("");
        assert_eq!((scene.compute("a"), scene.job().previous), (String::new(), cell("a")));
        assert_eq!(scene.rows.summary("widgets").failures.unwrap().example.map(|problem| problem.reason), reason);

        scene.rows.stand_back(None, scene.now());
        assert_eq!(scene.compute("a"), r#"write "a""#);
    }
}

#[test]
fn the_report_hears_of_a_first_write_whose_event_comes_before_its_answer() {
    let mut scene = Scene::listed("", Settings::default());
    assert_eq!(scene.compute("a"), r#"write "a""#);
    assert_eq!(scene.rows.summary("widgets").failures, None);
    scene.rows.report_changed = false;
    scene.store("a");
    assert!(scene.rows.report_changed && scene.rows.summary("widgets").failures.is_some());
}
