use proptest::prelude::*;
use serde_json::json;

use super::*;

fn object() -> Value {
    json!({"a": {"x.io/n-1": "label"}, "list": [{"t": "A", "n": 1}, {"t": "B", "n": 2, "only": true}]})
}

#[test]
fn a_path_finds_its_first_match() {
    for (path, expected) in [
        (r".a.x\.io/n-1", json!("label")),
        (r".a['x\.io/n-1']", json!("label")),
        (".a.*", json!("label")),
        (".a[*]", Value::Null),
        (".list[*].t", json!("A")),
        (".list[-1].t", json!("B")),
        (".list[1:].t", json!("B")),
        (".list[1,0].t", json!("B")),
        (".list[::2].only", Value::Null),
        (r#".list[?(@.t=="B")].n"#, json!(2)),
        (".list[?( @.t == 'B' )].n", json!(2)),
        (".list[?(@.n>1)].t", json!("B")),
        (".list[?(@.n>1.0)].t", Value::Null),
        (".list[?(@.only)].t", json!("B")),
        ("..only", json!(true)),
        (".list[7].t", Value::Null),
    ] {
        let parsed: JsonPath = path.parse().unwrap();
        assert_eq!(parsed.first(&object()).unwrap_or(&Value::Null), &expected, "{path}");
    }
}

#[test]
fn a_policy_s_path_that_can_show_nothing_is_refused_with_its_position() {
    for (path, at, server_parses) in [
        ("spec", 1, true),
        ("{.a}", 1, false),
        (".a[", 4, false),
        (".a[0", 5, false),
        (".a[1-:2]", 4, false),
        ("..*", 3, false),
        (".a[?(@.t=B)]", 9, true),
        (".a[?(@.t==B)]", 11, true),
        (".a[?(@.n>1e3)]", 11, true),
        (".a[::0]", 4, true),
        (".a b", 4, true),
        (".a.", 4, true),
    ] {
        assert_eq!(path.parse::<JsonPath>().unwrap_err().at, at, "{path}");
        assert_eq!(JsonPath::of_column(path).is_some(), server_parses, "{path}");
    }
}

proptest! {
    #![proptest_config(fixtures::seeded(5000))]

    #[test]
    fn no_path_panics_and_an_error_points_into_it(
        path in r#"\.(list|a|é|x|u|[.\[\]*:'"\\@=<)1, {}-]|\[\?\(@|\)\]){0,12}"#
    ) {
        let lenient = JsonPath::of_column(&path);
        if let Some(parsed) = &lenient {
            parsed.first(&object());
        }
        match path.parse::<JsonPath>() {
            Ok(parsed) => prop_assert_eq!(Some(parsed), lenient),
            Err(error) => prop_assert!(error.at <= path.chars().count() + 1),
        }
    }
}
