use fixtures::yaml;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::error::EvalError;

pub fn object() -> Value {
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

fn pods() -> Value {
    yaml(
        "
        - metadata: {name: a, labels: {app: web, tier: front}}
          spec: {nodeName: n1, hosts: {x: {name: deep}}, containers: [{name: c, image: i, env: [{name: e, value: v}]}]}
          status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}
        - metadata: {name: b}
          spec: {hosts: [[{name: nested, port: 1}], {name: flat, port: 2}], containers: []}
          status: {phase: Pending}
        ",
    )
}

/// A function of a caller's.
static FUNCTIONS: &[Function] = &[Function::of_object("shortStatus", &["status.conditions"], |object| {
    if object["status"]["conditions"][0]["status"] == "True" { "Ready" } else { "Pending" }.into()
})];

pub fn compile(source: &str) -> Result<Program, CompileError> {
    Program::compile(source, &["self", "pods"], FUNCTIONS)
}

fn bindings(object: Value, pods: Value) -> Bindings {
    let mut bindings = Bindings::new("2026-01-10T12:00:00Z".parse().unwrap());
    bindings.set("self", object);
    bindings.set("pods", pods);
    bindings
}

pub fn evaluate(source: &str, object: Value) -> Result<Value, EvalError> {
    let program = compile(source).unwrap_or_else(|error| panic!("{source}: {error}"));
    program.evaluate(&bindings(object, pods()), &mut Budget::new(usize::MAX))
}

/// As the controller does it: on just what the expression reads, with related objects trimmed one by one.
fn evaluate_trimmed(source: &str) -> Result<Value, EvalError> {
    let program = compile(source).unwrap();
    let trim = |name, json: &Value| program.reads(name).map(|reads| reads.project(&json.to_string()).unwrap());
    let pods = pods().as_array().unwrap().iter().filter_map(|pod| trim("pods", pod)).collect();
    program.evaluate(&bindings(trim("self", &object()).into(), pods), &mut Budget::new(usize::MAX))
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
    let program = compile("self.?spec.replicas + size(self.metadata.labels['a']) + self.spec.missing").unwrap();
    let kept = program.reads("self").unwrap().project(&object().to_string()).unwrap();
    assert_eq!(kept, json!({"spec": {"replicas": 3}, "metadata": {"labels": {"a": "1"}}}));
    assert_eq!(program.reads("pods"), None);
    assert_eq!(compile("[1].map(pods, pods)").unwrap().reads("pods"), None);
}

#[test]
fn reads_follow_loop_variables() {
    for (source, kept) in [
        ("size(pods)", "{}"),
        ("size(pods.filter(p, p.status.?phase.orValue('') == 'Running'))", "status: {phase: Running}"),
        ("pods[?0].?spec.?nodeName", "spec: {nodeName: n1}"),
        ("pods[size(pods) - 2].spec.nodeName", "spec: {nodeName: n1}"),
        (
            "pods.sortBy(p, p.metadata.name).reverse()[0].status.phase",
            "{metadata: {name: a}, status: {phase: Running}}",
        ),
        ("pods[?0].optMap(p, has(p.spec) ? p.status : {}).orValue({}).phase", "{spec: {}, status: {phase: Running}}"),
        ("pods.map(p, p.spec.containers.map(c, c.image))", "spec: {containers: [{image: i}]}"),
        ("pods.map(p, p.spec.containers).flatten().map(c, size(c.env))", "spec: {containers: [{env: [{}]}]}"),
        ("pods.all(p, condition(p, 'Ready').hasValue())", "status: {conditions: [{type: Ready}]}"),
        ("size(pods[0].metadata.labels)", "metadata: {labels: {app: web, tier: front}}"),
    ] {
        let reads = compile(source).unwrap().reads("pods").unwrap().clone();
        assert_eq!(reads.project(&pods().to_string()).unwrap()[0], yaml(kept), "{source}");
        assert_eq!(evaluate_trimmed(source), Ok(evaluate(source, object()).unwrap()), "{source}");
    }
}

#[test]
fn choices_that_double_at_each_step_compile_at_once() {
    assert!(compile(&format!("pods{}", ".map(p, true ? p.a : p.b)".repeat(28))).is_ok());
}

#[test]
fn an_owners_rule_reads_only_what_it_names() {
    let part = |name: &str, reads| Some(Reads::Parts([(name.to_owned(), reads)].into()));
    for (rule, variable, expected) in [
        ("has(self.status)", "self", part("status", Reads::default())),
        ("has(self.status)", "oldSelf", None),
        ("self.a == oldSelf.a", "oldSelf", part("a", Reads::Whole)),
        ("isCIDR(self.a)", "self", part("a", Reads::Whole)),
        ("size(self.status) < 3", "self", part("status", Reads::Whole)),
        ("!oldSelf.hasValue() || oldSelf.value().a == 1", "oldSelf", part("a", Reads::Whole)),
        ("self == oldSelf", "self", Some(Reads::Whole)),
        ("oldSelf.value() == self", "oldSelf", Some(Reads::Whole)),
        ("self.all(key, key != 'a')", "self", Some(Reads::Whole)),
        ("self.a +", "self", Some(Reads::Whole)),
    ] {
        assert_eq!(rule_reads(rule, variable), expected, "{rule}");
    }
}

#[test]
fn evaluations_share_a_budget() {
    let (program, bindings) = (compile("pods.map(p, p.metadata.name)").unwrap(), bindings(object(), pods()));
    let mut budget = Budget::new(1000);
    let results: Vec<_> = (0..100).map(|_| program.evaluate(&bindings, &mut budget)).collect();
    assert_eq!(results[0], Ok(json!(["a", "b"])));
    assert_eq!(results[99], Err(EvalError::TooCostly));
    assert!(budget.is_empty());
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
        ("[1].filter(i, x, x > 0)", "filter takes 2"),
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
        let error = on_a_real_stack(move || compile(&source).unwrap_err().to_string());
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
fn two_thousand_related_objects_can_be_counted_by_a_condition() {
    let condition =
        |n| json!({"type": format!("Step{n}"), "status": "True", "reason": "Fine", "message": "m".repeat(80)});
    let pod = json!({"status": {"conditions": Vec::from_iter((0..7).map(condition))}});
    let source = "ratio(size(pods.filter(p, condition(p, 'Step6').?status.orValue('') == 'True')), size(pods))";
    let program = compile(source).unwrap();
    let trimmed = program.reads("pods").unwrap().project(&pod.to_string()).unwrap();
    let bindings = bindings(object(), vec![trimmed; 2000].into());
    assert_eq!(program.evaluate(&bindings, &mut Budget::new(Budget::EXPRESSION)), Ok(json!("2000/2000")));
}

#[test]
fn two_hundred_pods_can_be_counted_by_their_word() {
    let time = "2026-01-01T00:00:00Z";
    let conditions = ["PodReadyToStartContainers", "Initialized", "Ready", "ContainersReady", "PodScheduled"]
        .map(|name| json!({"type": name, "status": "True", "lastTransitionTime": time}));
    let container = json!({
        "name": "web", "ready": true, "started": true, "restartCount": 0, "state": {"running": {"startedAt": time}},
        "image": "i".repeat(40), "imageID": "i".repeat(110), "containerID": "c".repeat(77), "lastState": {},
    });
    let pod = json!({"status": {
        "phase": "Running", "startTime": time, "podIP": "10.0.0.1", "hostIP": "10.0.1.1", "qosClass": "Burstable",
        "conditions": conditions, "containerStatuses": [container, container],
    }});
    let program = compile("size(pods.filter(p, shortStatus(p) == 'Ready'))").unwrap();
    let bindings = bindings(object(), vec![pod; 200].into());
    assert_eq!(program.evaluate(&bindings, &mut Budget::new(Budget::EXPRESSION)), Ok(json!(200)));
}

#[test]
fn a_slip_is_an_error_with_its_remedy_and_never_a_wrong_result() {
    for (source, expected) in [
        ("condition(self, 'Ready').status == 'True'", "== does not apply to an optional; add .orValue("),
        ("3 != self.spec.?replicas", "!= does not apply to an optional"),
        ("self.spec.?missing == null", "== does not apply to an optional"),
        ("self.spec.?replicas in [3]", "in does not apply to an optional"),
        ("self.spec.?replicas + 1", "+ does not apply to an optional"),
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
        (A).matches('a+') (A).getHours(B) math.abs(A) math.least(A,B) (A).transformList(i,x,[i,x,B]) (A).all(i,x,x==B) \
        [A].indexOf(B) [A,B].isSorted() sets.contains([A],[B]) (A).findAll('a',B) timeLeft(A) timeSince(A) nextRun(A,B) \
        quantity(A) quantity(A).add(B) percent(A,B) humanBytes(A) semver(A,true) url(A) (A).a__dash__b";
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

/// Chains of the operations that pass parts of an object on, which is where too little could be kept.
fn chain() -> impl Strategy<Value = String> {
    let starts = "pods pods pods[0] pods[1].spec pods[0].spec.hosts pods[1].spec.hosts pods.map(p,p.spec.hosts) \
        pods.map(p,p.spec) pods[0].spec.containers self self.metadata";
    let steps = "A.spec A.?hosts A.?name A.?labels A.?containers A[0] A[?1] A[?'x'] A[?('x'+'')] A[?(1-1)] size(A) [A] \
        (A+A) (A+pods) A.map(x,x) A.map(x,size(x)) A.map(x,x.?name) A.map(x,x.map(y,y)) A.filter(x,has(x.name)) \
        A.map(pods,pods.?port) A.exists(x,x=='x') A.sortBy(x,size(x)) A.flatten() A.reverse() A.slice(0,1) dyn(A) \
        A.orValue(pods[0]) A.optMap(x,size(x)) A.value() A.hasValue() optional.of(A) optional.ofNonZeroValue(A) \
        (true?A:self) {'x':A} [?A] ('x'in(A)) A.distinct() condition(A,'Ready') condition(A,'Ready').?status size(A.filter(x,has(x.spec))) shortStatus(A) \
        A.transformList(i,x,x.?name) A.transformMap(i,x,size(x)) A.?a__dot__b";
    let choose = |words: &'static str| proptest::sample::select(words.split_whitespace().collect::<Vec<_>>());
    (choose(starts), proptest::collection::vec(choose(steps), 1..5))
        .prop_map(|(start, steps)| steps.iter().fold(start.to_owned(), |chain, step| step.replace('A', &chain)))
}

proptest! {
    #![proptest_config(fixtures::seeded(3000))]

    #[test]
    fn any_expression_gives_the_same_result_every_time_and_on_the_trimmed_object(source in expression()) {
        if compile(&source).is_ok() {
            let result = evaluate(&source, object());
            prop_assert_ne!(&result, &Err(EvalError::Panicked));
            prop_assert!(!result.as_ref().is_err_and(|error| error.to_string().contains("hunter")));
            prop_assert_eq!(result, evaluate_trimmed(&source));
        }
    }

    #[test]
    fn any_chain_gives_the_same_result_on_trimmed_objects(source in chain()) {
        if compile(&source).is_ok() {
            prop_assert_eq!(evaluate(&source, object()), evaluate_trimmed(&source));
        }
    }

    #[test]
    fn any_text_compiles_or_gets_a_short_error(source in r#"(self|has|map|[ -~é\n]|[.?()\[\]{}'"\\,:]){0,16}"#) {
        if let Err(error) = compile(&source) {
            prop_assert!(error != CompileError::Panicked && error.to_string().len() < 250, "{error}");
        }
    }
}
