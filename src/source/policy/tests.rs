use proptest::prelude::*;
use serde_json::json;

use super::{report::*, *};
use crate::{
    overlay::Crd,
    source::k0rdent::{self, Fleet},
    testing::yaml,
    view::{Sources, View},
};

fn spec(text: &str) -> DisplayPolicySpec {
    serde_json::from_value(yaml(text)).unwrap()
}

fn view(crd: &Value, spec: &DisplayPolicySpec) -> Option<View> {
    let (sources, text) = (Sources::default().with(spec).ok()?, crd.to_string());
    let shape = Crd::parse(&text).unwrap().with(&sources.overlay()).unwrap().0.shape().unwrap();
    Some(View::new(sources, &shape))
}

fn computed(view: &View, object: &Value) -> Value {
    json!(view.compute(&view.trim(&object.to_string()), &Fleet::default(), Timestamp::UNIX_EPOCH).unwrap().fields)
}

#[test]
fn a_broken_spec_is_refused_with_the_entry_at_fault() {
    let field = |name: &str| format!("{{name: '{name}', type: string, expression: '1'}}");
    for (text, expected) in [
        (format!("fields: [{}]", field("a/b")), r#"field "a/b": a name is a letter"#),
        (format!("fields: [{0}, {0}]", field("a")), r#"field "a": another field"#),
        (format!("fields: [{}]", field("nodesRatio")), "built in"),
        (format!("fields: [{}]", vec![field("a"); 33].join(",")), "at most 32"),
        ("fields: [{name: a, type: string, expression: 'f()'}]".into(), "field a: unknown function f"),
        ("columns: [{name: A, field: b}]".into(), "not in spec.fields"),
        ("columns: [{name: A}, {name: a}]".into(), "another column"),
        ("columns: [{name: \"A\\nB\"}]".into(), "one line"),
        ("columns: [{name: A, field: nodesRatio, jsonPath: .a}]".into(), "either field or jsonPath"),
        ("columns: [{name: A, type: date}]".into(), "only with jsonPath"),
        ("columns: [{name: A, jsonPath: '.a['}]".into(), "column A: the jsonPath does not parse"),
        ("descriptions: {.spec: Text.}".into(), "a path is"),
    ] {
        let error = Policy::compile(&spec(&text), &k0rdent::overlay()).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_field_that_fails_is_left_out_and_the_others_stay() {
    let policy = spec(
        r#"fields:
        - {name: text, type: string, expression: self.text}
        - {name: time, type: date, expression: self.time}
        - {name: none, type: string, expression: self.?missing}
        - {name: fails, type: string, expression: self.missing}
        - {name: mistyped, type: integer, expression: self.text}
        - {name: notTime, type: date, expression: self.text}"#,
    );
    let object = json!({"text": "one\ntwo", "time": "2026-01-01T01:00:00.5+01:00"});
    let evaluation = Policy::compile(&policy, &Overlay::default()).unwrap().evaluate(object);
    assert_eq!(json!(evaluation.fields), json!({"text": "one two", "time": "2026-01-01T00:00:00Z"}));
    let failed: Vec<_> = evaluation.failures.iter().map(|failure| failure.split(':').next().unwrap()).collect();
    assert_eq!(failed, ["fails", "mistyped", "notTime"]);
}

#[test]
fn no_expression_can_see_what_our_own_write_changes() {
    let policy = spec("fields: [{name: seen, type: integer, expression: 'size(self.status) + size(self.metadata)'}]");
    let view = view(&harness::fixtures::crd("Widget", "example.com"), &policy).unwrap();
    let before = json!({"metadata": {"name": "a", "resourceVersion": "1"}});
    let after = json!({"metadata": {"name": "a", "resourceVersion": "2", "managedFields": []}, "status": {"seen": 1}});
    assert_eq!([computed(&view, &before), computed(&view, &after)], [json!({"seen": 1}), json!({"seen": 1})]);
}

#[test]
fn a_condition_keeps_its_time_until_its_status_changes() {
    let (early, late) = (Timestamp::UNIX_EPOCH, Timestamp::from_second(60).unwrap());
    let fine = Report { applied: Some(spec("{}")), failures: Some(Failures::default()), ..Report::default() };
    let first = fine.status(&Default::default(), early);
    assert_eq!(fine.status(&first, late), first);

    let broken = Report { rejected: Some(Problem::new("InvalidSpec", "no")), ..fine }.status(&first, late);
    let conditions =
        broken.conditions.iter().map(|c| format!("{}={} {}", c.r#type, c.status, &c.last_transition_time[14..16]));
    assert_eq!(
        conditions.collect::<Vec<_>>(),
        ["Ready=False 01", "Accepted=False 01", "Applied=True 00", "Evaluated=True 00"]
    );
}

fn any_spec() -> impl Strategy<Value = Value> {
    let one_of = |words: &'static str| proptest::sample::select(words.split('|').collect::<Vec<_>>());
    let field = (
        one_of("a|b|readyReplicas|é"),
        one_of("string|integer|boolean|date"),
        one_of("self|1|'x'|true|self.spec.x|1/0|("),
        any::<bool>(),
    );
    let field = field.prop_map(|(name, r#type, expression, selectable)| json!({"name": name, "type": r#type, "expression": expression, "selectable": selectable}));
    let column = (one_of("A|B|Age|"), one_of("field|jsonPath|other"), one_of("a|.spec.x|.a[*]"), any::<bool>());
    let column = column.prop_map(|(name, key, value, wide)| json!({"name": name, key: value, "wide": wide}));
    let descriptions = proptest::collection::btree_map(
        "(spec|status|a|items|properties)(\\.(a|conditions|x|externalDocs)){0,3}",
        "[a-z<]{1,3}",
        0..4,
    );
    (proptest::collection::vec(field, 0..3), proptest::collection::vec(column, 0..3), descriptions).prop_map(
        |(fields, columns, descriptions)| json!({"fields": fields, "columns": columns, "descriptions": descriptions}),
    )
}

proptest! {
    #![proptest_config(crate::testing::seeded(1000))]

    #[test]
    fn any_policy_is_refused_or_gives_typed_fields_and_an_overlay_that_comes_off(spec in any_spec()) {
        let (spec, crd) = (serde_json::from_value(spec).unwrap(), harness::fixtures::crd("Widget", "example.com"));
        let Some(view) = view(&crd, &spec) else { return Ok(()) };
        for (name, value) in computed(&view, &json!({"spec": {"x": "2026-01-01T00:00:00Z"}})).as_object().unwrap() {
            let r#type = spec.fields.iter().find(|field| field.name == *name).unwrap().r#type;
            prop_assert_eq!(conform(value.clone(), r#type), Ok(value.clone()));
            prop_assert_ne!(name, "readyReplicas");
        }
        let text = crd.to_string();
        let original = Crd::parse(&text).unwrap();
        let overlaid = original.with(&Sources::default().with(&spec).unwrap().overlay()).unwrap().0;
        prop_assert!(overlaid.strip().unwrap().is(&original, false));
    }
}
