use std::time::{Duration, Instant};

use super::*;
use statline_core::{
    reconcile::unrest::{Finding, Unrest},
    source::activity::Step,
};

const TICK: u64 = 100;

#[derive(Debug, Default, PartialEq)]
struct Run {
    /// The second at which the owner was found restless.
    restless_at: Option<u64>,
    probes: usize,
    blank_seconds: u64,
}

/// Ten minutes of `objects` objects. `writes` says what the owner writes to one, at a millisecond, given whether it has
/// our fields.
fn run(objects: u64, mut writes: impl FnMut(u64, u64, bool) -> Option<Step>) -> Run {
    let (mut unrest, start) = (Unrest::default(), Instant::now());
    let (mut run, mut withheld, mut blank) = (Run::default(), None, 0);
    for millisecond in (0..600_000).step_by(TICK as usize) {
        let now = start + Duration::from_millis(millisecond);
        for object in 0..objects {
            let key = Key::new("ns", &object.to_string());
            let has_fields = withheld.as_ref() != Some(&key);
            if let Some(step) = writes(object, millisecond, has_fields) {
                unrest.changed(&key, step, has_fields, now);
            }
        }
        let wanted = match unrest.conclude(now) {
            Finding::Nothing | Finding::GiveBack => None,
            Finding::Withhold(key, _) => Some(key),
            Finding::Heartbeat(_, gap) => {
                unrest.heartbeat = Some(gap);
                None
            }
            Finding::Restless(..) => return Run { restless_at: Some(millisecond / 1000), ..run },
        };
        if wanted != withheld {
            // That takes a write of ours.
            unrest.changed(wanted.as_ref().or(withheld.as_ref()).unwrap(), Step::Nothing, wanted.is_none(), now);
            run.probes += usize::from(wanted.is_some());
            withheld = wanted;
        }
        blank += if withheld.is_some() { TICK } else { 0 };
        run.blank_seconds = blank / 1000;
    }
    run
}

fn times(writes: bool) -> Option<Step> {
    writes.then_some(Step::Times)
}

#[test]
fn a_loop_is_found_within_a_minute_or_at_ten_seconds_a_pass_within_three() {
    for (period, within) in [(100, 60), (900, 60), (3000, 60), (6000, 180), (10_000, 180)] {
        let found = run(1, |_, at, has_fields| times(has_fields && at % period == 0)).restless_at;
        assert!(found.is_some_and(|second| second < within), "{period}: {found:?}");
    }
    assert!(run(50, |object, at, has_fields| times(has_fields && at % 15_000 == object * 300)).restless_at.is_some());
}

#[test]
fn a_heartbeat_costs_one_short_probe_however_many_objects_have_it() {
    assert_eq!(run(20, |_, at, _| times(at % 500 == 0)), Run { restless_at: None, probes: 1, blank_seconds: 3 });
    assert_eq!(run(1, |_, at, _| times(at % 10_000 == 0)).probes, 1);
    assert_eq!(run(1, |_, at, _| times(at % 30_000 == 0)), Run::default());
}

#[test]
fn neither_a_heartbeat_nor_a_burst_hides_a_later_loop() {
    let loops = |at, has_fields| times(at > 60_000 && has_fields);
    let beside_a_heartbeat = run(2, |object, at, has| if object == 0 { times(at % 1000 == 0) } else { loops(at, has) });
    assert!(beside_a_heartbeat.restless_at.is_some());
    let after_a_burst = run(1, |_, at, has| if at < 30_000 { Some(Step::Progress) } else { loops(at, has) });
    assert!(after_a_burst.restless_at.is_some_and(|second| second < 120));
}

#[test]
fn progress_is_never_probed_whether_steady_random_or_in_bursts() {
    for seed in 0..50 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (busy, idle, mean) = (rng.u64(5..60) * 1000, rng.u64(0..30) * 1000, rng.u64(1..30));
        let owner = |_, at, _| (at % (busy + idle) < busy && rng.u64(..mean) == 0).then_some(Step::Progress);
        assert_eq!(run(3, owner), Run::default(), "{seed}");
    }
}

#[test]
fn new_times_that_end_during_a_probe_or_come_in_bursts_are_no_loop() {
    for end in (10_000..30_000).step_by(500) {
        assert_eq!(run(1, |_, at, _| times(at < end && at % 500 == 0)).restless_at, None, "{end}");
    }
    for seed in 0..50 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (busy, idle) = (rng.u64(5..60) * 1000, rng.u64(1..30) * 1000);
        assert_eq!(
            run(1, |_, at, _| times(at % (busy + idle) < busy && at % 500 == 0)).restless_at,
            None,
            "{busy} {idle}"
        );
    }
}
