use jiff::Timestamp;

use super::*;
use statline_core::{api::policy::DisplayPolicyStatus, reconcile::report::*};

fn applied() -> PolicyReport {
    PolicyReport { applied: Some(spec("{}")), ..PolicyReport::default() }
}

#[test]
fn a_condition_keeps_its_time_until_its_status_changes() {
    let (early, late) = (Timestamp::UNIX_EPOCH, Timestamp::from_second(60).unwrap());
    let fine = PolicyReport { failures: Some(Failures::default()), ..applied() };
    let first = fine.status(&Default::default(), early);
    assert_eq!(fine.status(&first, late), first);

    let broken = PolicyReport { rejected: Some(Problem::new(Reason::InvalidSpec, "no")), ..fine }.status(&first, late);
    let conditions =
        broken.conditions.iter().map(|c| format!("{}={} {}", c.r#type, c.status, &c.last_transition_time[14..16]));
    assert_eq!(
        Vec::from_iter(conditions),
        ["Ready=False 01", "Accepted=False 01", "Applied=True 00", "Evaluated=True 00"]
    );
}

#[test]
fn a_policy_is_ready_only_once_every_object_has_its_cells() {
    let stored = DisplayPolicyStatus { applied: Some(spec("{}")), ..Default::default() };
    let ready = |objects: Option<Objects>, stored: &DisplayPolicyStatus| {
        let status = applied().with(objects, stored)?.status(stored, Timestamp::UNIX_EPOCH);
        Some(format!("{} {}", status.conditions[0].status, status.conditions[0].reason))
    };
    let listed = Objects { listed: true, ..Objects::default() };
    let with = |failures| Some(Objects { failures: Some(failures), ..listed.clone() });
    let refused = Failures { count: 2, example: Some(Problem::new(Reason::WriteDenied, "no")) };
    let blocked = Objects { obstacle: Some(Problem::new(Reason::RelatedNotFound, "no")), ..Objects::default() };

    assert_eq!(ready(None, &stored).unwrap(), "True Ready");
    assert_eq!(ready(Some(listed.clone()), &stored), None, "a restart changes no status");
    assert_eq!(ready(Some(listed.clone()), &Default::default()).unwrap(), "Unknown NotEvaluated");
    assert_eq!(ready(with(Failures::default()), &stored).unwrap(), "True Ready");
    assert_eq!(ready(with(refused), &stored).unwrap(), "False WriteDenied");
    assert_eq!(ready(Some(blocked), &stored).unwrap(), "False RelatedNotFound");
}
