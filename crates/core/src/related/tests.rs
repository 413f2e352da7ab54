use std::collections::BTreeMap;

use fixtures::yaml;

use super::*;
use crate::api::meta::Key;

fn query(selector: &str) -> Query {
    Query::of_selector(&serde_json::from_value(yaml(selector)).unwrap()).unwrap()
}

fn labels(text: &str) -> Tags {
    Tags::of_labels(&serde_json::from_value::<BTreeMap<String, String>>(yaml(text)).unwrap())
}

#[test]
fn a_selector_matches_as_in_kubernetes() {
    let pod = labels("{app: web, tier: ''}");
    for (selector, expected) in [
        ("{}", true),
        ("matchLabels: {app: web, tier: ''}", true),
        ("matchLabels: {app: web, zone: ''}", false),
        ("matchLabels: {ap: pweb}", false),
        ("matchExpressions: [{key: app, operator: In, values: [db, web]}]", true),
        ("matchExpressions: [{key: app, operator: NotIn, values: [web]}]", false),
        ("matchExpressions: [{key: zone, operator: NotIn, values: [a]}]", true),
        ("matchExpressions: [{key: tier, operator: Exists}]", true),
        ("matchExpressions: [{key: tier, operator: DoesNotExist}]", false),
    ] {
        assert_eq!(query(selector).matches(&pod), expected, "{selector}");
    }
}

#[test]
fn a_change_touches_only_the_rows_that_had_the_object_or_have_it() {
    let mut index = Index::new(false);
    for (namespace, name) in [("ns", "a"), ("ns", "b"), ("other", "a"), ("", "a")] {
        index.follow(&Key::new(namespace, name), &query(&format!("matchLabels: {{app: web, of: {name}}}")));
    }
    let mut put = |owner: Option<&str>, value: u8| {
        let object = owner.map(|owner| (labels(&format!("{{app: web, of: {owner}}}")), value));
        Vec::from_iter(index.put(&Key::new("ns", "pod"), object).iter().map(Key::to_string)).join(" ")
    };
    assert_eq!(put(Some("a"), 1), "a ns/a");
    assert_eq!(put(Some("a"), 1), "");
    assert_eq!(put(Some("b"), 1), "a ns/a ns/b");
    assert_eq!(put(Some("b"), 2), "ns/b");
    assert_eq!(put(None, 0), "ns/b");
}
