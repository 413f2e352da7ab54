use super::*;
use statline_core::{
    overlay::Crd,
    reconcile::{plan::*, report::*},
};

fn policy(spec: &str, applied: &str) -> StoredPolicy {
    let status = if applied.is_empty() { Value::Null } else { json!({"applied": yaml(applied)}) };
    StoredPolicy::decode(&json!({"metadata": {"name": "a"}, "spec": yaml(spec), "status": status}).to_string())
}

fn column(name: &str) -> String {
    format!("columns: [{{name: {name}, jsonPath: .a}}]")
}

/// The first heading of the spec that is chosen, and the reasons that the plan gives.
fn chosen(mut plan: Plan) -> (String, Vec<Reason>) {
    let crd = widgets("{}").to_string();
    let spec = plan.fit(&Crd::parse(&crd).unwrap(), &[], false).unwrap().choice.spec;
    let reasons = plan.rejected.iter().chain(&plan.incomplete).map(|problem| problem.reason).collect();
    (spec.map(|spec| spec.columns[0].name.clone()).unwrap_or_default(), reasons)
}

#[test]
fn the_latest_spec_that_works_is_chosen() {
    let too_large =
        format!("descriptions: {{{}}}", (0..9000).map(|n| format!("spec.f{n}.a.b: x,")).collect::<String>());
    let too_long = format!("descriptions: {{spec: {}}}", "x".repeat(850_000));
    for (spec, applied, heading, reasons) in [
        (column("New"), String::new(), "New", vec![]),
        (column("New"), column("Old"), "New", vec![]),
        ("columns: [{name: A, field: b}]".to_owned(), column("Old"), "Old", vec![Reason::InvalidSpec]),
        ("columns: 7".to_owned(), column("Old"), "Old", vec![Reason::InvalidSpec]),
        (too_large.clone(), column("Old"), "Old", vec![Reason::OverlayTooLarge]),
        (too_long, String::new(), "", vec![Reason::OverlayTooLarge]),
        (too_large.clone(), too_large, "", vec![Reason::OverlayTooLarge]),
    ] {
        let plan = statline_policy::plan("a", None, Some(&policy(&spec, &applied)));
        assert_eq!(chosen(plan), (heading.to_owned(), reasons), "{spec:.60}");
    }
}

#[test]
fn a_spec_that_the_server_refuses_gives_way_to_the_one_before() {
    let mut plan = statline_policy::plan("a", None, Some(&policy(&column("New"), &column("Old"))));
    plan.rule_out(Problem::new(Reason::OverlayRefused, "no"));
    assert_eq!(chosen(plan), ("Old".to_owned(), vec![Reason::OverlayRefused]));
}

#[test]
fn a_policy_of_which_nothing_can_be_read_is_no_deletion() {
    assert!(statline_policy::plan("a", None, Some(&policy("columns: 7", "columns: 7"))).is_blind);
    assert!(!statline_policy::plan("a", None, None).is_blind);
}
