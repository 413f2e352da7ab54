use std::time::{Duration, Instant};

use super::*;
use statline_core::{
    api::error::{Class, Error},
    overlay::{Crd, Overlay},
    reconcile::{
        keeper::{self, History, Permission, Progress},
        passes::{Converged, Passes},
        plan::{Plan, StoredPolicy},
        report::Reason,
    },
};

const COLUMNS: &str = "columns: [{name: Wanted, jsonPath: .spec.replicas}]";

fn plan(policy: Option<&str>) -> Plan {
    let policy = policy.map(|text| StoredPolicy { spec: Some(spec(text)), ..StoredPolicy::default() });
    statline_policy::plan("widgets.example.com", None, policy.as_ref())
}

#[test]
fn a_dropped_field_leaves_the_schema_once_its_values_have_gone_or_cannot_be_made_to() {
    let text = widgets("{}").to_string();
    let bare = Crd::parse(&text).unwrap();
    let retyped = RATIO.replace("string", "integer");
    let refused = |class| Progress::Refused(Error::new(class, "no"));
    for (policy, progress, leaves, reason) in [
        (Some(COLUMNS), Progress::Sweeping, false, None),
        (Some(COLUMNS), Progress::Done, true, None),
        (Some(COLUMNS), refused(Class::Invalid), true, None),
        (Some(COLUMNS), refused(Class::Forbidden), false, Some(Reason::Forbidden)),
        (Some(retyped.as_str()), refused(Class::Invalid), false, Some(Reason::ChangingType)),
        (None, refused(Class::Forbidden), true, Some(Reason::Forbidden)),
    ] {
        let mut history = History::default();
        history.kept(&mut plan(Some(RATIO)).fit(&bare, &[], false).unwrap());

        // An upgrade of the owner's has taken the overlay off meanwhile, which must not make the values forgotten.
        let mut edited = plan(policy);
        let mut fitted = edited.fit(&bare, &history.fields_before(&bare), false).unwrap();
        let sweep = history.kept(&mut fitted);
        assert_eq!(sweep.retiring.len(), 1);
        assert_eq!(
            keeper::is_emptied(&history.fields_before(&bare), &sweep, &progress, &edited),
            leaves,
            "{progress:?}"
        );
        assert_eq!(keeper::problem(&fitted, Some(&progress)).map(|problem| problem.reason), reason, "{progress:?}");
    }
}

#[test]
fn only_the_same_overlay_again_and_again_is_held_back() {
    let (mut history, now, overlay) = (History::default(), Instant::now(), Overlay::default());
    for _ in 0..2 {
        assert_eq!(history.may_write(&overlay, now), Permission::default());
        history.wrote(&overlay, now);
    }
    assert_eq!(history.may_write(&overlay, now).not_before, Some(now + Duration::from_secs(4)));
    assert!(!history.trusts_the_webhook());
    let another = plan(Some(RATIO)).best().unwrap().overlay();
    assert_eq!(history.may_write(&another, now), Permission::default());
}

#[test]
fn a_failed_pass_is_made_again_and_is_reported_once_it_lasts_unless_it_is_a_conflict() {
    let now = Instant::now();
    for (class, reported) in [(Class::Unavailable, Some(Reason::OverlayFailed)), (Class::Conflict, None)] {
        let mut passes = Passes::default();
        let mut reasons = Vec::new();
        for _ in 0..5 {
            let report = passes.finish(plan(None), Err(Error::new(class, "no")), None, now);
            reasons.push(report.map(|report| report.incomplete.unwrap().reason));
            assert!(passes.due > Some(now));
        }
        assert_eq!(reasons, [None, None, None, None, reported]);

        let converged = Converged { choice: plan(Some(RATIO)).best().cloned(), again_at: None };
        let report = passes.finish(plan(None), Ok(converged), None, now).unwrap();
        assert_eq!((report.applied, report.incomplete, passes.due), (Some(spec(RATIO)), None, None));
    }
}
