//! The catalog of policies, with no cluster. The samples are in tests/catalog.

mod cases;
mod kinds;
mod page;
mod rules;
mod server;
mod values;

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};

use self::kinds::{Kind, Sample, catalog, policy_file, projects, text};
use super::*;

const NOW: &str = "2026-01-10T12:00:00Z";

fn now() -> Timestamp {
    NOW.parse().unwrap()
}

/// `objects` has the policy too.
fn preview(objects: &[Value], time: Timestamp, flags: &[&str]) -> String {
    let time = time.to_string();
    let args = [&["preview", "--now", &time, "-f", "-"], flags].concat();
    let list = json!({"apiVersion": "v1", "kind": "List", "items": objects});
    offline(&args, &list.to_string()).unwrap_or_else(|error| panic!("{}: {error}", objects[0]["metadata"]["name"]))
}

/// A policy's samples over time, with the cells that statline would have stored in them.
struct Timeline {
    policy: Value,
    samples: Vec<Value>,
    related: Vec<Value>,
}

impl Timeline {
    fn new(policy: &Value, samples: &[Sample]) -> Self {
        // The controller remembers the cells that it does not store. Between two previews, only the objects can.
        let mut policy = policy.clone();
        if policy["spec"]["writeTo"] == "None" {
            policy["spec"]["writeTo"] = json!("Status");
        }
        Self {
            policy,
            samples: samples.iter().map(|sample| sample.object.clone()).collect(),
            related: samples.iter().flat_map(|sample| sample.related_to(&sample.object)).collect(),
        }
    }

    /// Each sample's status at `time`, by name.
    fn at(&mut self, time: Timestamp) -> BTreeMap<String, Value> {
        let objects = [std::slice::from_ref(&self.policy), &self.samples, &self.related].concat();
        let target = text(&self.policy["metadata"]["name"]);
        let list: Value = serde_json::from_str(&preview(&objects, time, &[target, "-A", "-o", "json"])).unwrap();
        self.samples = list["items"].as_array().unwrap().clone();
        let status = |object: &Value| (text(&object["metadata"]["name"]).to_owned(), object["status"].clone());
        self.samples.iter().map(status).collect()
    }
}

/// Such as `Failed/Stuck`.
fn reading(status: &Value) -> String {
    let part = |name: &str| status[name].as_str().unwrap_or_default();
    format!("{}/{}", part("shortStatus"), part("shortStatusReason"))
}

/// Reports all that is wrong at once.
fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "{} wrong:\n{}", faults.len(), faults.join("\n"));
}

fn passes_statline_test(flags: impl Fn(&Kind) -> Vec<String>) {
    let mut faults = Vec::new();
    for kind in catalog() {
        let mut test = Command::new(BINARY);
        test.args([
            "test",
            &repository(&format!("tests/catalog/{}.yaml", kind.stem)),
            "--policy",
            &policy_file(&kind.stem),
        ]);
        let output = test.args(flags(&kind)).output().unwrap();
        if !output.status.success() {
            faults.push(String::from_utf8([output.stdout, output.stderr].concat()).unwrap());
        }
    }
    assert_none(&faults);
}

#[test]
fn each_sample_has_its_word_reason_and_message_now_and_later_with_no_crd() {
    passes_statline_test(|_| Vec::new());
}

#[test]
fn a_deleted_object_is_deleting_and_a_bare_one_is_not_ready() {
    for kind in catalog() {
        let mut deleted = kind.sample("healthy", now()).object;
        json_patch::merge(&mut deleted, &json!({"metadata": {"name": "deleted", "deletionTimestamp": NOW}}));
        let bare = json!({"apiVersion": deleted["apiVersion"], "kind": deleted["kind"], "metadata": {"name": "bare"}});
        let statuses =
            Timeline { policy: kind.policy.clone(), samples: vec![deleted, bare], related: Vec::new() }.at(now());
        assert_eq!(statuses["deleted"]["shortStatus"], "Deleting", "{}", kind.stem);

        let word = &statuses["bare"]["shortStatus"];
        let is_waiting = kind.policy["spec"]["waitForStatus"] == true && word.is_null();
        // KEDA says nothing of an authentication's health, so there is nothing to wait for.
        let expected = if kind.stem == "triggerauthentication" { "Unknown" } else { kind.bare_word() };
        assert!(is_waiting || word == expected, "{}: a bare object is {word}", kind.stem);
    }
}

#[test]
fn each_kind_has_a_healthy_a_busy_and_a_broken_sample() {
    for kind in catalog().iter().filter(|kind| kind.stem != "triggerauthentication") {
        for (name, word) in [("healthy", "Ready"), ("busy", "Pending"), ("broken", "Failed")] {
            let sample = kind.sample(name, now());
            assert_eq!((kind.word(&sample), sample.offline), (word, false), "{} {name}", kind.stem);
        }
    }
}

#[test]
#[ignore = "needs STATLINE_UPSTREAM"]
fn each_sample_has_its_row_and_each_path_is_in_the_real_crd() {
    passes_statline_test(|kind| vec!["--crd".to_owned(), kind.crd_file()]);
}
