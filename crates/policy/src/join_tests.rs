use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use fixtures::{widgets, yaml};
use jiff::Timestamp;
use proptest::prelude::*;
use serde_json::{Value, json};
use statline_core::{
    reconcile::view::View,
    related::{Event, Kind, Ours, Presence, Touched},
    source::{Computed, Fields, Pass, Postponed, Purpose},
};

use super::*;
use crate::testing::{spec, view};

const POLICY: &str = r#"
related:
  - {name: owned, resource: pods, owned: true}
  - {name: selected, resource: pods, selector: self.spec.?selector}
  - {name: named, resource: pods, match: {self: self.spec.names, other: other.metadata.name}, allNamespaces: true}
fields:
  - {name: owned, type: string, expression: "owned.map(p, p.metadata.name + p.status.phase).join(' ')"}
  - {name: selected, type: string, expression: "selected.map(p, p.metadata.name + p.status.phase).join(' ')"}
  - {name: named, type: string, expression: "named.map(p, p.metadata.name + p.status.phase).join(' ')"}
  - {name: alone, type: integer, expression: size(self.spec.names)}"#;

struct Scene {
    view: View,
    related: Arc<dyn Related>,
}

impl Scene {
    fn new(policy: &str) -> Self {
        let view = view(&widgets("{}"), policy);
        let related = view.related().remove(0);
        for need in 0..related.needs().len() {
            related.apply(need, Event::Listed);
        }
        Self { view, related }
    }

    fn put(&self, key: &Key, pod: Option<&Value>) -> BTreeSet<Key> {
        let kind = Kind {
            name: "Pod".into(),
            ours: Ours { fields: vec!["cell".into()], generation: false },
            ..Kind::default()
        };
        let mut touched = BTreeSet::new();
        for need in 0..self.related.needs().len() {
            let applied = match pod {
                Some(pod) => self.related.apply(need, Event::Put { kind: &kind, key, json: &pod.to_string() }),
                None => self.related.apply(need, Event::Gone(key)),
            };
            assert_eq!(applied.unreadable, None);
            for touch in applied.touches {
                let Touched::One(row) = touch.rows else { panic!("one object touches {touch:?}") };
                touched.insert(row);
            }
        }
        touched
    }

    fn compute(&self, key: &Key, row: &Value, previous: &Fields) -> Result<Computed, Postponed> {
        let (input, _) = self.view.read(key, &row.to_string());
        self.view.compute(&input, &mut Pass { purpose: Purpose::Write, ..Pass::new(Timestamp::UNIX_EPOCH, previous) })
    }

    fn cells(&self, key: &Key, row: &Value) -> Value {
        json!(self.compute(key, row, &Fields::new()).unwrap().fields)
    }
}

fn pick(rng: &mut Rng, words: &'static str) -> &'static str {
    rng.choice(Vec::from_iter(words.split('|'))).unwrap()
}

fn any_row(rng: &mut Rng, key: &Key) -> Value {
    let selectors = "null|{}|{app: a}|{app: a, tier: x}|matchLabels: {}|matchLabels: {app: b}|\
        matchExpressions: [{key: app, operator: NotIn, values: [a]}]|\
        matchExpressions: [{key: tier, operator: Exists}, {key: app, operator: In, values: [a, b]}]";
    let spec = json!({"selector": yaml(pick(rng, selectors)), "names": [pick(rng, "p|q|"), pick(rng, "p|r")]});
    json!({"metadata": {"uid": key.to_string()}, "spec": spec})
}

fn any_pod(rng: &mut Rng, key: &Key) -> Value {
    let labels = yaml(pick(rng, "{}|{app: a}|{app: b}|{app: a, tier: x}|{app: b, tier: z}"));
    let owners = json!([{"uid": pick(rng, "m/a|m/b|n/a|a")}, {"uid": pick(rng, "m/a|nobody")}]);
    json!({"metadata": {"name": key.name, "labels": labels, "ownerReferences": owners}, "status": {"phase": pick(rng, "1|2")}})
}

/// What the cells must be, found by trying every Pod, with none of the index.
fn expected(key: &Key, row: &Value, pods: &BTreeMap<Key, Value>) -> Value {
    use kube::core::{Selector, SelectorExt};
    let cell = |everywhere: bool, links: &dyn Fn(&Value) -> bool| {
        let near = |pod: &Key| everywhere || key.namespace.is_empty() || pod.namespace == key.namespace;
        let found = pods.iter().filter(|(at, pod)| near(at) && links(&pod["metadata"]));
        Vec::from_iter(found.map(|(at, pod)| format!("{}{}", at.name, pod["status"]["phase"].as_str().unwrap())))
            .join(" ")
    };
    let selects = |labels: &Value| {
        let given = &row["spec"]["selector"];
        let selector = if given["app"].is_string() { json!({"matchLabels": given}) } else { given.clone() };
        if selector.as_object().is_none_or(|selector| selector.is_empty()) {
            return false;
        }
        let selector: k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector =
            serde_json::from_value(selector).unwrap();
        Selector::try_from(selector).unwrap().matches(&serde_json::from_value(labels.clone()).unwrap())
    };
    json!({
        "owned": cell(false, &|pod| pod["ownerReferences"].as_array().unwrap().contains(&json!({"uid": key.to_string()}))),
        "selected": cell(false, &|pod| selects(&pod["labels"])),
        "named": cell(true, &|pod| row["spec"]["names"].as_array().unwrap().contains(&pod["name"])),
        "alone": 2,
    })
}

proptest! {
    #![proptest_config(fixtures::seeded(60))]

    /// A row is computed again only when it changes or is touched, as in the controller.
    #[test]
    fn after_any_order_of_events_the_joined_cells_equal_a_fresh_computation(seed: u64) {
        let (rng, scene) = (&mut Rng::with_seed(seed), Scene::new(POLICY));
        let (mut rows, mut pods, mut cells) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        for _ in 0..60 {
            let mut touched = BTreeSet::new();
            if rng.u8(..3) == 0 {
                let key = Key::new(pick(rng, "m|n|"), pick(rng, "a|b"));
                if rng.u8(..5) == 0 {
                    rows.remove(&key);
                    scene.view.forget(&key);
                } else {
                    rows.insert(key.clone(), any_row(rng, &key));
                    touched.insert(key);
                }
            } else {
                let key = Key::new(pick(rng, "m|n"), pick(rng, "p|q|r"));
                match rng.u8(..4) {
                    0 => pods.remove(&key),
                    _ => pods.insert(key.clone(), any_pod(rng, &key)),
                };
                touched = scene.put(&key, pods.get(&key));
            }
            for key in touched {
                cells.insert(key.clone(), scene.cells(&key, &rows[&key]));
            }
            for (key, row) in &rows {
                prop_assert_eq!(&cells[key], &expected(key, row, &pods));
            }
        }
    }
}

#[test]
fn only_what_is_read_of_a_related_object_counts_and_never_a_display_field() {
    let policy = "related: [{name: pods, resource: pods, owned: true}, {name: unread, resource: nodes, owned: true}]\n\
        fields: [{name: a, type: string, expression: \"pods.map(p, p.kind + p.status.phase + p.status.?cell.orValue('-')).join('')\"}]";
    let (scene, key, row) = (Scene::new(policy), Key::new("ns", "a"), yaml("metadata: {uid: u}"));
    assert_eq!(scene.related.needs().len(), 1);
    scene.cells(&key, &row);
    let put = |status: &str| {
        let pod = json!({"metadata": {"ownerReferences": [{"uid": "u"}]}, "status": yaml(status)});
        scene.put(&Key::new("ns", "p"), Some(&pod)).len()
    };
    assert_eq!([put("phase: A"), put("{phase: A, podIP: x, cell: c}"), put("{phase: B, cell: c}")], [1, 0, 1]);
    assert_eq!(scene.cells(&key, &row), json!({"a": "PodB-"}));
}

#[test]
fn a_kind_that_cannot_be_read_holds_back_only_the_fields_that_read_it() {
    let (scene, key, row) = (Scene::new(POLICY), Key::new("ns", "a"), yaml("spec: {names: []}"));
    let previous = Fields::from_iter([("owned".to_owned(), json!("before"))]);
    let cells = |presence| {
        scene.related.apply(0, if presence == Presence::Listed { Event::Listed } else { Event::Lost(presence) });
        scene
            .compute(&key, &row, &previous)
            .map(|computed| json!([computed.fields.get("owned"), computed.fields["alone"]]))
    };
    assert_eq!(cells(Presence::Loading), Err(Postponed::Loading));
    assert_eq!(cells(Presence::Missing), Ok(json!([null, 0])));
    assert_eq!(cells(Presence::Forbidden), Ok(json!([null, 0])));
    assert_eq!(cells(Presence::Unreachable("down".into())), Ok(json!(["before", 0])));
    scene.related.apply(0, Event::Delayed(statline_core::related::Delay::Overdue));
    assert_eq!(cells(Presence::Unreachable("down".into())), Ok(json!([null, 0])));
    assert_eq!(cells(Presence::Listed), Ok(json!(["", 0])));
}

#[test]
fn the_keys_of_a_related_object_cannot_depend_on_the_time() {
    let compile = |own: &str, other: &str| {
        let policy = format!(r#"related: [{{name: a, resource: pods, match: {{self: "{own}", other: "{other}"}}}}]"#);
        Policy::compile("widgets.example.com", &spec(&policy), &Overlay::default()).map(drop)
    };
    for call in ["timeLeft(X.t)", "timeSince(X.t)", "isPast(X.t) ? 'a' : ''", "string(nextRun(X.t))"] {
        assert_eq!(compile(&call.replace('X', "self"), "other.t"), Ok(()));
        let error = compile("self.t", &call.replace('X', "other")).unwrap_err();
        assert!(error.to_string().contains("cannot depend on the time"), "{call}: {error}");
    }
}

fn small_maps(count: usize) -> Value {
    Value::from(vec![json!({"a": 1}); count])
}

#[test]
fn what_would_take_too_much_memory_is_refused_before_it_is_decoded() {
    let policy = "
related: [{name: parts, resource: pods, owned: true}]
fields:
  - {name: own, type: integer, expression: 'self.spec.items[0].a'}
  - {name: joined, type: integer, expression: 'parts[0].items[0].a'}";
    let failures = |own: usize, parts: &[usize]| {
        let scene = Scene::new(policy);
        for (index, count) in parts.iter().enumerate() {
            let part = json!({"metadata": {"ownerReferences": [{"uid": "u"}]}, "items": small_maps(*count)});
            scene.put(&Key::new("ns", &index.to_string()), Some(&part));
        }
        let row = json!({"metadata": {"uid": "u"}, "spec": {"items": small_maps(own)}});
        scene.compute(&Key::new("ns", "a"), &row, &Fields::new()).unwrap().failures
    };
    assert_eq!(failures(10_000, &[10_000]), [""; 0]);
    assert_eq!(failures(50_000, &[1])[0], "own: what is read would take 21 MiB of memory, and the limit is 16 MiB");
    assert_eq!(failures(1, &[1, 50_000]), ["joined: related parts: what is read of ns/1 passes the limit of 16 MiB"]);
    assert_eq!(
        failures(20_000, &[15_000, 15_000]),
        ["joined: related parts: with 2 objects, what is read would take 21 MiB of memory, and the limit is 16 MiB"]
    );
}

#[test]
fn a_kind_whose_objects_together_pass_the_limit_is_dropped() {
    let policy = "related: [{name: maps, resource: configmaps, owned: true}]
fields: [{name: a, type: string, expression: 'maps[?0].data'}, {name: b, type: integer, expression: '1'}]";
    let scene = Scene::new(policy);
    let json = format!(r#"{{"metadata":{{}},"data":"{}"}}"#, "x".repeat(1 << 20));
    let put = |name: usize| {
        let (kind, key) = (Kind::default(), Key::new("ns", &name.to_string()));
        scene.related.apply(0, Event::Put { kind: &kind, key: &key, json: &json });
    };
    // An object that changes counts once.
    [0, 0, 0].into_iter().chain(0..39).for_each(put);
    assert_eq!(scene.related.presence(0), Presence::Listed);
    put(39);
    assert!(matches!(scene.related.presence(0), Presence::TooLarge(limit) if limit.contains("40 MiB")));
    assert_eq!(scene.cells(&Key::new("ns", "a"), &json!({})), json!({"b": 1}));
}

#[test]
fn a_rule_is_unknown_only_where_it_needs_a_kind_that_cannot_be_read() {
    let policy = "
related: [{name: pods, resource: pods, owned: true}]
variables: [{name: count, expression: size(pods)}]
rules:
  - {when: self.wanted && variables.count == 0, word: Failed, reason: NoPods}
  - {word: Ready, reason: Ready}";
    let scene = Scene::new(policy);
    let previous = Fields::from_iter([("shortStatusReason".to_owned(), json!("Before"))]);
    let reason = |wanted: bool| {
        let computed = scene.compute(&Key::new("ns", "a"), &json!({"wanted": wanted}), &previous).unwrap();
        computed.fields["shortStatusReason"].clone()
    };
    assert_eq!([reason(true), reason(false)], ["NoPods", "Ready"]);
    scene.related.apply(0, Event::Lost(Presence::Forbidden));
    assert_eq!([reason(true), reason(false)], ["RelatedUnavailable", "Ready"]);
    scene.related.apply(0, Event::Lost(Presence::Unreachable("down".into())));
    assert_eq!([reason(true), reason(false)], ["Before", "Ready"]);
    scene.related.apply(0, Event::Delayed(statline_core::related::Delay::Overdue));
    assert_eq!([reason(true), reason(false)], ["EvidenceUnavailable", "Ready"]);
}

#[test]
fn past_a_rule_that_cannot_be_tried_only_the_object_s_own_failure_counts() {
    let policy = "
related: [{name: pods, resource: pods, owned: true}]
rules:
  - {when: \"!('pods' in missingKinds) && size(pods) == 0\", word: Failed, reason: NoPods}
  - {when: self.phase == 'broken', word: Failed, reason: Broken}
  - {when: self.phase == 'fine', word: Ready, reason: Ready}
  - {word: Failed, reason: Otherwise}";
    let scene = Scene::new(policy);
    let reasons = |presence| {
        scene.related.apply(0, Event::Lost(presence));
        scene.related.apply(0, Event::Delayed(statline_core::related::Delay::Overdue));
        ["broken", "fine", "other"].map(|phase| {
            let computed = scene.compute(&Key::new("ns", "a"), &json!({"phase": phase}), &Fields::new()).unwrap();
            computed.fields["shortStatusReason"].clone()
        })
    };
    assert_eq!(reasons(Presence::Unreachable("down".into())), ["Broken", "EvidenceUnavailable", "EvidenceUnavailable"]);
    assert_eq!(reasons(Presence::Forbidden), ["Broken", "RelatedUnavailable", "RelatedUnavailable"]);
    assert_eq!(reasons(Presence::Missing), ["Broken", "Ready", "Otherwise"]);
}
