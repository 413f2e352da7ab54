use fixtures::{widgets, yaml};
use jiff::Timestamp;
use proptest::prelude::*;
use serde_json::{Value, json};
use statline_core::{
    overlay::Crd,
    reconcile::view::View,
    source::{Computed, Pass},
};

use super::*;
use crate::{
    conform::conform,
    testing::{spec, view},
};

fn compute(view: &View, object: &Value) -> Computed {
    let (input, stored) = view.read(&Key::default(), &object.to_string());
    view.compute(&input, &mut Pass::new(Timestamp::UNIX_EPOCH, &stored)).unwrap()
}

fn computed(view: &View, object: &Value) -> Value {
    json!(compute(view, object).fields)
}

#[test]
fn a_broken_spec_is_refused_with_the_entry_at_fault() {
    let field = |name: &str| format!("{{name: '{name}', type: string, expression: '1'}}");
    for (text, expected) in [
        (format!("fields: [{}]", field("a/b")), r#"field "a/b": a name is a letter"#),
        (format!("fields: [{0}, {0}]", field("a")), r#"field "a": another field"#),
        ("related: [{name: a, resource: secrets, owned: true}]".into(), "Secrets are never"),
        ("related: [{name: a, resource: Pods, owned: true}]".into(), "a plural and its group"),
        ("related: [{name: a, resource: pods}]".into(), "one of owned, selector and match"),
        ("related: [{name: a, resource: pods, owned: true, selector: a}]".into(), "one of owned"),
        ("related: [{name: self, resource: pods, owned: true}]".into(), "has the name"),
        ("related: [{name: a, resource: pods, match: {self: other, other: other}}]".into(), "related a: unknown name"),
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
        let error = Policy::compile("a", &spec(&text), &Overlay::default()).err().unwrap().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_field_that_fails_is_left_out_and_the_others_stay() {
    let view = view(
        &widgets("{}"),
        r#"fields:
        - {name: text, type: string, expression: self.text}
        - {name: time, type: date, expression: self.time}
        - {name: none, type: string, expression: self.?missing}
        - {name: fails, type: string, expression: self.missing}
        - {name: mistyped, type: integer, expression: self.text}
        - {name: notTime, type: date, expression: self.text}"#,
    );
    let object = json!({"text": "one\ntwo", "time": "2026-01-01T01:00:00.5+01:00"});
    let evaluation = compute(&view, &object);
    assert_eq!(json!(evaluation.fields), json!({"text": "one two", "time": "2026-01-01T00:00:00Z"}));
    let failed: Vec<_> = evaluation.failures.iter().map(|failure| failure.split(':').next().unwrap()).collect();
    assert_eq!(failed, ["fails", "mistyped", "notTime"]);
}

#[test]
fn no_expression_can_see_what_our_own_write_changes() {
    let mut crd = widgets("{}");
    crd["spec"]["versions"][0]["subresources"] = json!({});
    let field = "{name: seen, type: integer, expression: 'size(self.status) + size(self.metadata)'}";
    let view = view(&crd, &format!("{{writeTo: Object, fields: [{field}]}}"));
    let before = json!({"metadata": {"name": "a", "resourceVersion": "1"}});
    let after = json!({"metadata": {"name": "a", "resourceVersion": "2", "generation": 2, "managedFields": []}, "status": {"seen": 1}});
    assert_eq!([computed(&view, &before), computed(&view, &after)], [json!({"seen": 1}), json!({"seen": 1})]);
}

#[test]
fn a_number_in_the_schema_divides_as_a_double_and_still_serves_as_a_count() {
    let schema = "
        properties:
          three: {type: number}
          count: {type: integer}
          ready: {type: number}
          total: {type: number}
          parts: {type: array, items: {type: object, properties: {weight: {type: number}}}}
          shares: {type: object, additionalProperties: {type: number}}";
    let status =
        "{three: 3, count: 3, ready: 1, total: 2, parts: [{weight: 1}, {weight: 2}], shares: {a: 1}, phase: Running}";
    let object = json!({"status": yaml(status)});
    for (r#type, expression, expected) in [
        ("string", "string(S.three / S.total)", json!("1.5")),
        ("string", "string(S.three / 2)", json!("1.5")),
        ("string", "string(3 / S.total)", json!("1.5")),
        ("string", "string((S.three + 2) / 2)", json!("2.5")),
        ("string", "string(S.parts.map(part, part.weight).sum() / size(S.parts))", json!("1.5")),
        ("string", "string(S.shares.a / S.total * 100.0)", json!("50")),
        ("boolean", "type(S.three) == double && S.three == 3 && S.three > 2", json!(true)),
        ("integer", "S.count / 2", json!(1)),
        ("integer", "int(S.three) / 2", json!(1)),
        ("integer", "S.three", json!(3)),
        ("integer", "S.three * 100 / 5 - 1", json!(59)),
        ("integer", "S.count / 2 * S.three", json!(3)),
        ("integer", "(S.three + 2) % S.total", json!(1)),
        ("integer", "S.parts[S.ready].weight + S.parts[?S.ready].value().weight", json!(4)),
        ("string", "ratio(S.ready, S.total) + ' %d'.format([S.three])", json!("1/2 3")),
        ("string", "S.phase.substring(S.ready, S.three) + S.phase.split('n', S.total)[1]", json!("unning")),
        ("date", "timestamp(S.three)", json!("1970-01-01T00:00:03Z")),
        ("integer", "S.three / 2", Value::Null),
        ("integer", "3.0 + 1", Value::Null),
    ] {
        let field = json!({"name": "cell", "type": r#type, "expression": expression.replace("S.", "self.status.")});
        let view = view(&widgets(schema), &json!({"fields": [field]}).to_string());
        let computed = compute(&view, &object);
        assert_eq!(json!(computed.fields)["cell"], expected, "{expression}: {:?}", computed.failures);
    }

    let word = |schema: &str| {
        let view = view(&widgets(schema), "fields: [{name: cell, type: string, expression: shortStatus(self)}]");
        computed(&view, &yaml("{spec: {replicas: 2}, status: {readyReplicas: 2}}"))
    };
    assert_eq!(word("properties: {readyReplicas: {type: number}}"), json!({"cell": "Ready"}));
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
    #![proptest_config(fixtures::seeded(1000))]

    #[test]
    fn any_policy_is_refused_or_gives_typed_fields_and_an_overlay_that_comes_off(spec in any_spec()) {
        let (text, crd) = (spec.to_string(), widgets("{}"));
        let spec: DisplayPolicySpec = serde_json::from_value(spec).unwrap();
        let Ok(policy) = Policy::compile("a", &spec, &Overlay::default()) else { return Ok(()) };
        let view = view(&crd, &text);
        for (name, value) in computed(&view, &json!({"spec": {"x": "2026-01-01T00:00:00Z"}})).as_object().unwrap() {
            let r#type = spec.fields.iter().find(|field| field.name == *name).unwrap().r#type;
            prop_assert_eq!(conform(value.clone(), r#type), Ok(value.clone()));
            prop_assert_ne!(name, "readyReplicas");
        }
        let text = crd.to_string();
        let original = Crd::parse(&text).unwrap();
        let overlaid = original.with(policy.overlay()).unwrap().0;
        prop_assert!(overlaid.strip().unwrap().is(&original, false));
    }
}
