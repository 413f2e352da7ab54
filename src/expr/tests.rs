use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::testing::yaml;

fn object() -> Value {
    yaml(
        "
        metadata: {name: web, labels: {b: '2', a: '1', d: '4', c: '3', e: '5'}}
        spec: {replicas: 3, hosts: [a.example, b.example], token: hunter2, nothing: null, weight: 0.5}
        status:
          started: 2026-01-01T00:00:00Z
          ended: 2026-01-03T12:00:00Z
          conditions: [{type: Ready, status: 'True', reason: Fine}]
        ",
    )
}

fn evaluate(source: &str, object: Value) -> Result<Value, EvalError> {
    Program::compile(source).unwrap_or_else(|error| panic!("{source}: {error}")).evaluate(&object.into())
}

/// As the controller does it, on just what the expression reads.
fn evaluate_trimmed(source: &str) -> Result<Value, EvalError> {
    evaluate(source, Program::compile(source).unwrap().reads().project(&object().to_string()).unwrap())
}

#[test]
fn expressions_give_what_their_authors_expect() {
    for (source, expected) in [
        ("self.spec.replicas - 1", json!(2)),
        ("ratio(self.?status.?ready.orValue(0), self.spec.replicas)", json!("0/3")),
        ("self.spec.?nothing.orValue('-')", json!("-")),
        ("self.?spec.?missing", Value::Null),
        ("has(self.spec.hosts) && !has(self.spec.missing)", json!(true)),
        ("self.spec.hosts.join(',')", json!("a.example,b.example")),
        ("self.spec.hosts.map(h, h.split('.')[0].upperAscii())", json!(["A", "B"])),
        ("self.spec.hosts.filter(h, h.matches('^b\\\\.')).size()", json!(1)),
        ("self.spec.hosts.exists(h, h.indexOf('ex') == 2) && self.spec.hosts.all(h, h.endsWith('e'))", json!(true)),
        ("self.spec.hosts.exists_one(h, h.startsWith('a'))", json!(true)),
        ("self.metadata.labels.map(key, key).join('')", json!("abcde")),
        ("self.metadata.labels['a'].replace('1', 'one')", json!("one")),
        ("[3, 1, 3].distinct().sort() + [[1, 2].sum(), [4, 5].min(), [4, 5].max()]", json!([1, 3, 3, 4, 5])),
        ("['bb', 'a'].sortBy(s, size(s))", json!(["a", "bb"])),
        ("'%d%%'.format([int(math.round(self.spec.weight * 100.0))])", json!("50%")),
        ("math.greatest(1, self.spec.replicas)", json!(3)),
        ("condition(self, 'Ready').reason.orValue('')", json!("Fine")),
        ("condition(self, 'Other').?reason.orValue('none')", json!("none")),
        ("condition(self, 'Ready').optMap(c, c.status == 'True')", json!(true)),
        ("humanDuration(timestamp(self.status.ended) - timestamp(self.status.started))", json!("2d12h")),
        ("timestamp(self.status.started) + duration('90m')", json!("2026-01-01T01:30:00Z")),
        ("[duration('-1.5h30ms'), duration(duration('0'))]", json!(["-5400.03s", "0s"])),
        ("[self.spec.?replicas == optional.of(3), self.spec.?missing != optional.none()]", json!([true, false])),
        ("[1 == 1.0, 'a' != 'b', [1] == [1], 1 == 'a', 2 in [1, 2]]", json!([true, true, true, false, true])),
        ("shortStatus(self)", json!("Ready")),
        ("type(self.spec.replicas) == int", json!(true)),
    ] {
        assert_eq!(evaluate(source, object()), Ok(expected.clone()), "{source}");
        assert_eq!(evaluate_trimmed(source), Ok(expected), "{source}");
    }
}

#[test]
fn only_what_is_read_is_kept() {
    let program =
        Program::compile("self.?spec.replicas + size(self.metadata.labels['a']) + self.spec.missing").unwrap();
    let kept = program.reads().project(&object().to_string()).unwrap();
    assert_eq!(kept, json!({"spec": {"replicas": 3}, "metadata": {"labels": {"a": "1"}}}));
}

#[test]
fn mistakes_are_found_before_any_object_is_seen() {
    for (source, expected) in [
        ("1 +\n  * 2", "syntax error at line 2, column 3"),
        ("", "syntax error at line 1"),
        ("false && ration(1, 2)", "unknown function ration"),
        ("self.spec.hosts.lenght()", "unknown function lenght"),
        ("lists.range(1000000000)", "unknown function lists.range"),
        ("now - self.x", "unknown name now"),
        ("slef.spec.size()", "unknown name slef"),
        ("[1].map(x, x) + [x]", "unknown name x"),
        ("[1].map(self, self)", "cannot be named self"),
        ("[1].all(i, x, x > 0)", "all takes 2"),
        ("ratio(1)", "ratio takes 2"),
        ("'a'.matches(self.x)", "string literal"),
        ("'a'.matches('(')", "matches: "),
        ("'a'.matches('((a{99}){99}){99}')", "matches: "),
        (&"1".repeat(2049), "longer than 2048"),
        (&format!("{}1{}", "(".repeat(1000), ")".repeat(1000)), "nested too deeply"),
        (&"[".repeat(2048), "nested too deeply"),
        (&format!("1{}", "+1".repeat(1023)), "nested too deeply"),
        (&format!("self{}", ".a".repeat(1020)), "nested too deeply"),
    ] {
        let source = source.to_owned();
        let error = on_a_real_stack(move || Program::compile(&source).unwrap_err().to_string());
        assert!(error.contains(expected) && error.len() < 200, "{error}");
    }
}

/// Test threads have a quarter of the stack that statline's have.
fn on_a_real_stack<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    std::thread::Builder::new().stack_size(8 << 20).spawn(work).unwrap().join().unwrap()
}

#[test]
fn the_deepest_expressions_that_are_allowed_evaluate() {
    let nested = format!("{}1{}", "(".repeat(31), ")".repeat(31));
    let chained = format!("0{}", "+1".repeat(31));
    assert_eq!(
        on_a_real_stack(move || [nested, chained].map(|source| evaluate(&source, object()))),
        [Ok(json!(1)), Ok(json!(31))]
    );
}

#[test]
fn runaway_expressions_run_out_of_budget() {
    let large = json!({"list": Vec::from_iter(0..2000), "text": "a".repeat(65_536)});
    for source in [
        "self.list.map(a, self.list.map(b, self.list.map(c, a + b + c)))",
        "self.list.all(a, self.list.all(b, self.list.all(c, true))) || true",
        "self.list.map(a, self.text)",
        "self.list.map(a, self.?list[0])",
        "self.text.replace('a', self.text)",
        "self.text.replace('', self.text)",
        "self.list.map(a, 'x').join(self.text)",
        "(self.list + self.list).distinct()",
        "self.text.indexOf(self.text.substring(30000) + 'b')",
        "self.text.matches('(a{1,20}){1,10}b')",
        "[self.text].map(a, a+a+a+a).map(a, a+a+a+a).map(a, a+a+a+a).map(a, a+a+a+a).map(a, a+a+a+a)",
    ] {
        assert_eq!(evaluate(source, large.clone()), Err(EvalError::TooCostly), "{source}");
    }
}

#[test]
fn ordinary_work_on_a_large_object_is_within_the_budget() {
    let items: Value =
        (0..5000).map(|n| json!({"name": format!("item-{n}"), "ready": n % 2 == 0, "note": "x".repeat(160)})).collect();
    let source = "ratio(self.status.items.filter(i, i.ready).size(), size(self.status.items))";
    assert_eq!(evaluate(source, json!({"status": {"items": items}})), Ok(json!("2500/5000")));

    let item = json!({"group": "apps", "version": "v1", "kind": "Deployment", "namespace": "a", "name": "b", "health": "Healthy", "status": "Synced"});
    let source = "size(self.items.filter(i, i.status == 'Synced'))";
    assert_eq!(evaluate(source, json!({"items": vec![item; 2000]})), Ok(json!(2000)));
}

#[test]
fn a_slip_is_an_error_with_its_remedy_and_never_a_wrong_result() {
    for (source, expected) in [
        ("condition(self, 'Ready').status == 'True'", "== does not apply to an optional; add .orValue("),
        ("3 != self.spec.?replicas", "!= does not apply to an optional"),
        ("self.spec.?missing == null", "== does not apply to an optional"),
        ("self.spec.?replicas in [3]", "in does not apply to an optional"),
        ("self.spec.?replicas + 1", "add does not apply to an optional"),
        ("ratio(self.spec.?replicas, 1)", "ratio does not apply to an optional"),
        ("duration('2h 30m')", "duration failed"),
        ("duration('1h30')", "duration failed"),
        ("duration('1h5d')", "duration failed"),
        ("self.spec.replica", "write .?replica.orValue("),
        ("self.metadata.labels['example.com/tier']", r#"write [?"example.com/tier"].orValue("#),
    ] {
        let error = evaluate(source, object()).unwrap_err().to_string();
        assert!(error.contains(expected), "{source}: {error}");
    }
}

#[test]
fn no_error_quotes_the_object() {
    for source in [
        "int(self.spec.token)",
        "self.spec.token + 1",
        "self.spec.token < 1",
        "self.spec[self.spec.token]",
        "self.spec.hosts[self.spec.token]",
        "timestamp(self.spec.token)",
        "duration(self.spec.token)",
        "self.spec.token.substring(99)",
        "self.spec.token.x",
        "{self.spec.token: 1, self.spec.token: 2}",
        "'%d'.format([self.spec.token])",
        "ratio(self.spec.token, 1)",
        "self.spec.token ? 1 : 2",
        "[] + self.spec",
    ] {
        let error = evaluate(source, object()).unwrap_err().to_string();
        assert!(!error.contains("hunter") && error.len() < 120, "{source}: {error}");
    }
    assert_eq!(evaluate("self.spec.replica", object()), Err(EvalError::NoSuchField("replica".into())));
}

fn expression() -> impl Strategy<Value = String> {
    let leaves = "self self.spec self.spec.hosts self.metadata.labels self.spec.token self.?spec.?missing self.status.started \
        0 -1 9223372036854775807 2u 0.0/0.0 1.5 '' 'é%s' b'x' true null [] {} duration('1h') timestamp(self.status.ended)";
    let shapes = "A+B A-B A*B A/B A%B A==B A<B A||B A&&B (A)[B] (A)[?B] [A,B] {A:B} -(A) !(A) (A)?(A):(B) (A).map(x,[x,B]) \
        (A).filter(x,B) (A).exists(x,x==B) (A).sortBy(x,B) (A).orValue(B) (A).optMap(x,B) (A).?spec (A).hosts size(A) \
        string(A) int(A) timestamp(A) duration(A) ratio(A,B) condition(A,B) shortStatus(A) humanDuration(A) (A).join(B) \
        (A).split(B) (A).replace(B,B) (A).substring(B) (A).charAt(B) (A).indexOf(B) (A).format([B]) (A).slice(B,B) \
        [A,B].sort() [A,B].flatten() (A).flatten(B) [A,B].distinct() [A,B].sum() [A,B].max() (A).reverse() \
        (A).matches('a+') (A).getHours(B) math.abs(A) math.least(A,B)";
    let choose = |words: &'static str| proptest::sample::select(words.split_whitespace().collect::<Vec<_>>());
    choose(leaves).prop_map(str::to_owned).prop_recursive(3, 12, 2, move |inner| {
        (choose(shapes), inner.clone(), inner).prop_map(|(shape, a, b)| {
            let parts = shape.chars().map(|c| match c {
                'A' if !shape.contains("charAt") => a.clone(),
                'B' => b.clone(),
                c => c.to_string(),
            });
            parts.collect::<String>().replace("(A)", &format!("({a})"))
        })
    })
}

proptest! {
    #![proptest_config(crate::testing::seeded(3000))]

    #[test]
    fn any_expression_gives_the_same_result_every_time_and_on_the_trimmed_object(source in expression()) {
        if Program::compile(&source).is_ok() {
            let result = evaluate(&source, object());
            prop_assert_ne!(&result, &Err(EvalError::Panicked));
            prop_assert!(!result.as_ref().is_err_and(|error| error.to_string().contains("hunter")));
            prop_assert_eq!(result, evaluate_trimmed(&source));
        }
    }

    #[test]
    fn any_text_compiles_or_gets_a_short_error(source in r#"(self|has|map|[ -~é\n]|[.?()\[\]{}'"\\,:]){0,16}"#) {
        if let Err(error) = Program::compile(&source) {
            prop_assert!(error != CompileError::Panicked && error.to_string().len() < 250, "{error}");
        }
    }
}
