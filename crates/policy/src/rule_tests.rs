use fixtures::{widgets, yaml};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use statline_core::{
    reconcile::view::View,
    source::{Computed, Fields, Pass, explanation::Explanation},
};

use super::*;
use crate::testing::{spec, view};

const RULES: &str = r#"
variables:
  - {name: phase, expression: "self.status.?phase.orValue('')"}
  - {name: ready, expression: "condition(self, 'Ready')"}
  - {name: cause, expression: variables.ready.?message}
rules:
  - {when: "variables.phase == 'paused'", word: Paused, reason: Suspended, message: "'by hand'"}
  - when: variables.ready.?status.orValue('') == 'False'
    word: Failed
    reason: SyncFailed
    description: The last sync failed.
    message: variables.cause
    since: variables.ready.?lastTransitionTime
  - {when: "variables.phase == 'ready'", word: Ready, reason: Ready}
  - {when: "variables.phase == 'manual'", word: Pending, reason: ManualSync, timeout: never}
  - {when: "variables.phase == 'sync'", word: Pending, reason: Syncing, message: "'3 left'", since: self.status.?started}
  - {when: "variables.phase == ''", word: Pending, reason: NotReported, timeout: 10m}
"#;

/// So many minutes after the objects were created.
fn minute(minutes: i64) -> Timestamp {
    "2026-01-01T00:00:00Z".parse::<Timestamp>().unwrap() + SignedDuration::from_mins(minutes)
}

/// One object over time. All that passes from one look to the next is its cells, as over a restart.
struct Story {
    view: View,
    metadata: Value,
    cells: Fields,
}

impl Story {
    fn new(policy: &str) -> Self {
        let metadata = json!({"creationTimestamp": minute(0), "generation": 2});
        Self { view: view(&widgets("{}"), policy), metadata, cells: Fields::new() }
    }

    fn look(&mut self, minutes: i64, status: &str) -> (Computed, Explanation) {
        let object = json!({"metadata": self.metadata, "status": yaml(status)});
        let (key, now) = (Key::default(), minute(minutes));
        let (input, _) = self.view.read(&key, &object.to_string());
        let computed = self.view.compute(&input, &mut Pass::new(now, &self.cells)).unwrap();
        let explanation = input.explain(&mut Pass::new(now, &self.cells), &computed);
        self.cells = computed.fields.clone();

        let again = self.view.compute(&input, &mut Pass::new(now + SignedDuration::from_secs(5), &self.cells));
        assert_eq!(again.unwrap().fields, self.cells, "a write calls for no other");
        (computed, explanation)
    }

    /// Such as `Failed/Stuck since 10: the errorSummary`.
    fn reads(&mut self, minutes: i64, status: &str) -> String {
        let fields = self.look(minutes, status).0.fields;
        let text = |name: &str| fields[name].as_str().unwrap();
        let since = text("shortStatusSince").parse::<Timestamp>().unwrap().duration_since(minute(0)).as_mins();
        let mut row = format!("{}/{} since {since}", text("shortStatus"), text("shortStatusReason"));
        if fields.contains_key("errorSummary") {
            row += &format!(": {}", text("errorSummary"));
        }
        row
    }
}

#[test]
fn pending_turns_stuck_stays_so_and_recovers() {
    let mut story = Story::new(RULES);
    assert_eq!(story.reads(5, "{}"), "Pending/NotReported since 5");
    assert_eq!(story.look(14, "{}").0.expires, Some(minute(15)));
    assert_eq!(story.reads(17, "{}"), "Failed/Stuck since 15: Still NotReported after 10m");
    assert_eq!(story.look(900, "{}").0.expires, None);
    assert_eq!(
        story.reads(901, "{phase: sync}"),
        "Failed/Stuck since 15: Still NotReported after 10m; now Syncing: 3 left"
    );
    assert_eq!(story.reads(902, "{phase: ready}"), "Ready/Ready since 902");
    assert_eq!(story.reads(903, "{}"), "Pending/NotReported since 903");
}

#[test]
fn the_clock_runs_on_across_pending_rules_but_not_from_one_that_never_times_out() {
    let mut story = Story::new(RULES);
    assert_eq!(story.reads(1, "{}"), "Pending/NotReported since 1");
    assert_eq!(story.reads(9, "{phase: sync}"), "Pending/Syncing since 1");
    assert_eq!(story.reads(30, "{phase: manual}"), "Pending/ManualSync since 1");
    assert_eq!(story.reads(9000, "{phase: manual}"), "Pending/ManualSync since 1");
    assert_eq!(story.reads(9001, "{phase: sync}"), "Pending/Syncing since 9001");
    assert_eq!(story.reads(9031, "{phase: sync}"), "Failed/Stuck since 9031: Still Syncing after 30m: 3 left");
    assert_eq!(story.reads(9032, "{phase: manual}"), "Pending/ManualSync since 9032");
}

#[test]
fn a_rule_s_own_time_starts_the_timeout_and_progress_ends_stuck() {
    let started = |minutes| format!("{{phase: sync, started: '{}'}}", minute(minutes));
    let mut story = Story::new(RULES);
    assert_eq!(story.reads(100, &started(20)), "Failed/Stuck since 50: Still Syncing after 30m: 3 left");
    assert_eq!(story.reads(101, &started(99)), "Pending/Syncing since 99");
    assert_eq!(story.look(102, &started(99)).1.times_out_at, Some(minute(129)));

    let unset = "{phase: sync, started: '0001-01-01T00:00:00Z'}";
    assert_eq!(Story::new(RULES).reads(100, unset), "Pending/Syncing since 100");
}

#[test]
fn a_new_spec_or_a_longer_timeout_ends_stuck() {
    let stuck = || {
        let mut story = Story::new(RULES);
        story.reads(5, "{}");
        assert_eq!(story.reads(17, "{}"), "Failed/Stuck since 15: Still NotReported after 10m");
        story
    };
    let mut edited = stuck();
    edited.metadata["generation"] = json!(3);
    assert_eq!(edited.reads(20, "{}"), "Pending/NotReported since 20");
    assert_eq!(edited.reads(30, "{}"), "Failed/Stuck since 30: Still NotReported after 10m");

    let mut raised = Story { view: view(&widgets("{}"), &RULES.replace("10m", "1h")), ..stuck() };
    assert_eq!(raised.reads(20, "{}"), "Pending/NotReported since 5");
    assert_eq!(raised.reads(65, "{}"), "Failed/Stuck since 65: Still NotReported after 1h");

    // The owner's own time is from before the edit.
    let mut edited = Story::new(RULES);
    let old = format!("{{phase: sync, started: '{}'}}", minute(1));
    assert_eq!(edited.reads(40, &old), "Failed/Stuck since 31: Still Syncing after 30m: 3 left");
    edited.metadata["generation"] = json!(3);
    assert_eq!([41, 70].map(|minutes| edited.reads(minutes, &old)), ["Pending/Syncing since 41"; 2]);

    // The next rule's 30 minutes are not over.
    assert_eq!(stuck().reads(20, "{phase: sync}"), "Pending/Syncing since 5");
}

#[test]
fn a_failure_is_about_the_generation_that_the_owner_has_acted_on() {
    let about = |status: &str| {
        let status = format!("{{{status}conditions: [{{type: Ready, status: 'False', observedGeneration: 1}}]}}");
        Story::new(RULES).look(1, &status).0.fields["shortStatusGeneration"].clone()
    };
    assert_eq!([about(""), about("observedGeneration: 2, "), about("observedGeneration: -1, ")], [1, 2, 1]);
}

#[test]
fn since_is_neither_before_the_creation_nor_in_the_future() {
    for (transition, since) in [(-600, 0), (7, 7), (500, 10)] {
        let status =
            format!("conditions: [{{type: Ready, status: 'False', lastTransitionTime: '{}'}}]", minute(transition));
        assert_eq!(Story::new(RULES).reads(10, &status), format!("Failed/SyncFailed since {since}: SyncFailed"));
    }
}

#[test]
fn only_a_fault_has_an_error_summary_and_why_has_the_whole_message() {
    let long = format!("first\n{}", "x".repeat(500));
    let status = json!({"conditions": [{"type": "Ready", "status": "False", "message": long}]});
    let (computed, explanation) = Story::new(RULES).look(1, &status.to_string());
    assert_eq!(computed.fields["errorSummary"], format!("first {}...", "x".repeat(151)));
    assert_eq!(explanation.causes[0].message, long);
    assert_eq!(explanation.because.as_deref(), Some("The last sync failed."));
    assert_eq!(explanation.sections[0].summary, "2 (SyncFailed)");

    let (computed, explanation) = Story::new(RULES).look(1, "{phase: paused}");
    assert_eq!(computed.fields.get("errorSummary"), None);
    assert_eq!(explanation.causes[0].message, "by hand");
}

#[test]
fn ready_generation_is_there_only_while_the_current_spec_is_ready() {
    let generation = |policy: &str, status| Story::new(policy).look(1, status).0.fields.get("readyGeneration").cloned();
    assert_eq!(generation(RULES, "{phase: ready}"), None);
    assert_eq!(generation(RULES, "{phase: ready, observedGeneration: '2'}"), Some(json!(2)));
    assert_eq!(generation(RULES, "{phase: ready, conditions: [{type: A, observedGeneration: 2}]}"), Some(json!(2)));
    assert_eq!(generation(RULES, "{phase: ready, conditions: [{type: A, observedGeneration: 1}]}"), None);
    assert_eq!(generation(RULES, "{phase: ready, observedGeneration: 2}"), Some(json!(2)));
    assert_eq!(generation(RULES, "{phase: ready, observedGeneration: 1}"), None);
    assert_eq!(generation(RULES, "{phase: sync}"), None);
    assert_eq!(generation(&format!("{RULES}writeTo: Object"), "{phase: ready}"), None);
}

#[test]
fn deletion_needs_no_rule_and_no_match_is_unknown() {
    let mut story = Story::new(RULES);
    assert_eq!(story.reads(1, "{phase: other}"), "Unknown/NoRuleMatched since 1");
    story.metadata["deletionTimestamp"] = json!(minute(2));
    story.metadata["finalizers"] = json!(["a/b"]);
    assert_eq!(story.reads(3, "{phase: ready}"), "Deleting/Deleting since 2: Waiting for finalizers: a/b");
    assert_eq!(story.reads(32, "{phase: ready}"), "Deleting/DeletionBlocked since 2: Waiting for finalizers: a/b");
}

#[test]
fn a_rule_that_fails_never_falls_through() {
    for (when, expected) in [
        ("self.missing", "no such field: missing"),
        ("self.?missing", "gives no value"),
        ("self.metadata.generation", "gives an integer"),
        ("variables.second.a > 0", "variables.first: division by zero"),
    ] {
        let policy = format!(
            "variables: [{{name: first, expression: 1/0}}, {{name: second, expression: variables.first}}]
rules: [{{when: '{when}', word: Failed, reason: Bad}}, {{word: Ready, reason: Ready}}]"
        );
        assert_eq!(Story::new(&policy).reads(1, "{}"), "Unknown/EvaluationFailed since 1");
        let failures = Story::new(&policy).look(1, "{}").0.failures;
        assert!(failures[0].starts_with("rule 1 (Bad): when: ") && failures[0].contains(expected), "{failures:?}");
    }
}

#[test]
fn a_message_or_a_time_that_fails_is_reported_and_hides_no_fault() {
    let mut story = Story::new("rules: [{word: Failed, reason: Bad, message: self.missing, since: \"'soon'\"}]");
    assert_eq!(story.reads(1, "{}"), "Failed/Bad since 1: Bad");
    let failures = story.look(1, "{}").0.failures;
    assert!(failures[0].starts_with("rule 1 (Bad): message: ") && failures[1].starts_with("rule 1 (Bad): since: "));
}

#[test]
fn a_variable_keeps_its_type_and_fails_only_where_it_is_needed() {
    for (variable, reader, expected) in [
        ("1/0", "true || variables.v > 0", json!(true)),
        ("1/0", "false ? variables.v > 0 : true", json!(true)),
        ("self.status.?missing", "!variables.v.hasValue()", json!(true)),
        ("self.status.items", "variables.v.exists(item, item.a == 2) && size(variables.v) == 2", json!(true)),
        ("self.status.items.filter(item, item.a > 1)", "variables.v[0].b == 'y'", json!(true)),
        ("self.status.labels", "variables.v.all(key, key == 'k') && has(variables.v.k)", json!(true)),
        ("self.status", "variables.v.labels == {'k': 'v'}", json!(true)),
        ("{'q': quantity('1Ki'), 'd': duration('1m')}", "variables.v.q.asInteger() == 1024", json!(true)),
        ("timestamp(self.metadata.creationTimestamp)", "isPast(variables.v)", json!(true)),
        ("[semver('1.2.3'), url('https://a/b'), 1u, 1.5, null, b'a']", "variables.v[0].minor() == 2", json!(true)),
        ("1", "[{'v': 2}].all(variables, variables.v == 2)", json!(true)),
        ("1/0", "variables.v > 0", Value::Null),
    ] {
        let policy = json!({
            "variables": [{"name": "v", "expression": variable}],
            "fields": [{"name": "cell", "type": "boolean", "expression": reader}],
        });
        let status = "{items: [{a: 1, b: x}, {a: 2, b: y}], labels: {k: v}}";
        let computed = Story::new(&policy.to_string()).look(1, status).0;
        assert_eq!(json!(computed.fields)["cell"], expected, "{variable}, {reader}: {:?}", computed.failures);
    }
}

#[test]
fn only_what_a_variable_s_readers_need_is_cached() {
    let text = "
variables: [{name: spec, expression: self.spec}, {name: unread, expression: self.data}]
fields: [{name: cell, type: string, expression: variables.spec.a}]";
    let policy = Policy::compile("a", &spec(text), &Overlay::default()).unwrap();
    assert_eq!(policy.reads, Reads::of_paths(&["spec.a"]));
}

#[test]
fn explain_lists_the_reasons() {
    let policy = Policy::compile("a", &spec(RULES), &Overlay::default()).unwrap();
    let description = &policy.overlay.fields[1].description;
    for line in [
        "SyncFailed (Failed): The last sync failed.",
        "ManualSync (Pending, with no timeout)",
        "NotReported (Pending, for up to 10m)",
        "Stuck (Failed): It has been Pending for longer than its timeout.",
    ] {
        assert!(description.lines().any(|listed| listed == line), "{description}");
    }
}

#[test]
fn a_broken_rule_or_variable_is_refused_by_name() {
    let second = |rule: &str| format!("rules: [{{when: 'true', word: Ready, reason: Ready}}, {rule}]");
    for (text, expected) in [
        (second("{when: 'f()', word: Failed, reason: Bad}"), "rule 2 (Bad): when: unknown function f"),
        (second("{since: variables.a, word: Failed, reason: Bad}"), "rule 2 (Bad): since: unknown name variables.a"),
        (second("{word: Failed, reason: Bad, timeout: 1m}"), "only a Pending rule has a timeout"),
        (second("{word: Pending, reason: Slow, timeout: 1d}"), "a timeout is never, or"),
        (second("{word: Pending, reason: Slow, timeout: 0s}"), "a timeout is never, or"),
        (second("{word: Failed, reason: not well}"), "a reason is a letter"),
        (second("{word: Failed, reason: Stuck}"), "choose another"),
        (second("{word: Failed, reason: Bad}, {word: Ready, reason: Late}"), r#"rule "3 (Late)": it is never reached"#),
        (format!("{RULES}fields: [{{name: errorSummary, type: string, expression: '1'}}]"), "the rules write a field"),
        (format!("{RULES}related: [{{name: variables, resource: pods, owned: true}}]"), "has the name"),
        (
            "variables: [{name: a, expression: variables.b}, {name: b, expression: '1'}]".into(),
            "variable a: unknown name",
        ),
        ("fields: [{name: statlineDigest, type: string, expression: '1'}]".into(), "values of its own"),
        ("variables: [{name: a, expression: variables.a}]".into(), "variable a: unknown name"),
        ("variables: [{name: a, expression: '1'}, {name: a, expression: '1'}]".into(), "another variable"),
    ] {
        let error = Policy::compile("a", &spec(&text), &Overlay::default()).err().unwrap().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_policy_that_stores_nothing_has_no_field_in_its_overlay() {
    let text = format!("{RULES}writeTo: None\nwaitForStatus: true\ncolumns: [{{name: Status, field: shortStatus}}]");
    let policy = Policy::compile("a", &spec(&text), &Overlay::default()).unwrap();
    assert_eq!(policy.overlay, Overlay::default());
    assert_eq!(policy.storage(), Storage { unstored: rules::FIELDS.map(String::from).into(), waits_for_status: true });
}
