use std::time::{Duration, Instant};

use super::*;
use crate::reconcile::unrest::{Finding, Unrest};

const STEP: u64 = 100;

#[derive(Debug, Default, PartialEq)]
struct Run {
    /// The second at which the owner was found restless.
    restless_at: Option<u64>,
    probes: usize,
    blank_seconds: u64,
}

/// Ten minutes of `objects` objects. `writes` says whether the owner writes one, at a millisecond, given whether it has
/// our fields.
fn run(objects: u64, mut writes: impl FnMut(u64, u64, bool) -> bool) -> Run {
    let (mut unrest, start) = (Unrest::default(), Instant::now());
    let (mut run, mut withheld, mut blank) = (Run::default(), None, 0);
    for millisecond in (0..600_000).step_by(STEP as usize) {
        let now = start + Duration::from_millis(millisecond);
        for object in 0..objects {
            let key = Key::new("ns", &object.to_string());
            let has_fields = withheld.as_ref() != Some(&key);
            if writes(object, millisecond, has_fields) {
                unrest.changed(&key, has_fields, now);
            }
        }
        let wanted = match unrest.conclude(now) {
            Finding::Nothing => None,
            Finding::Withhold(key) => Some(key),
            Finding::Restless(_) => return Run { restless_at: Some(millisecond / 1000), ..run },
        };
        if wanted != withheld {
            // That takes a write of ours.
            unrest.changed(wanted.as_ref().or(withheld.as_ref()).unwrap(), wanted.is_none(), now);
            run.probes += usize::from(wanted.is_some());
            withheld = wanted;
        }
        blank += if withheld.is_some() { STEP } else { 0 };
        run.blank_seconds = blank / 1000;
    }
    run
}

#[test]
fn an_owner_that_writes_only_while_it_has_our_fields_is_found_within_a_minute() {
    for period in [100, 300, 1000, 2500, 3000] {
        let found = run(1, |_, at, has_fields| has_fields && at % period == 0).restless_at;
        assert!(found.is_some_and(|second| second < 60), "{period}: {found:?}");
    }
}

#[test]
fn so_is_one_that_takes_turns_on_many_objects_though_later() {
    assert!(run(50, |object, at, has_fields| has_fields && at % 15_000 == object * 300).restless_at.is_some());
}

#[test]
fn a_heartbeat_costs_one_short_probe_however_many_objects_have_it() {
    assert_eq!(run(20, |_, at, _| at % 500 == 0), Run { restless_at: None, probes: 1, blank_seconds: 3 });
    assert_eq!(run(1, |_, at, _| at % 10_000 == 0), Run::default());
}

#[test]
fn a_heartbeat_does_not_hide_a_loop_on_another_object() {
    let owner = |object, at, has_fields| if object == 0 { at % 1000 == 0 } else { at > 60_000 && has_fields };
    assert!(run(2, owner).restless_at.is_some());
}

#[test]
fn work_that_ends_during_a_probe_or_comes_in_bursts_is_not_restless() {
    for end in (10_000..30_000).step_by(500) {
        assert_eq!(run(1, |_, at, _| at < end && at % 500 == 0).restless_at, None, "{end}");
    }
    for seed in 0..50 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (busy, idle) = (rng.u64(5..60) * 1000, rng.u64(1..30) * 1000);
        assert_eq!(run(1, |_, at, _| at % (busy + idle) < busy && at % 500 == 0).restless_at, None, "{busy} {idle}");
    }
}
