//! The catalog of policies, with no cluster. The samples are in tests/catalog.

mod kinds;
mod page;
mod server;
mod values;

use jiff::Timestamp;

use self::kinds::{Kind, Sample, catalog, policy_file, projects, text};
use super::*;

const NOW: &str = "2026-01-10T12:00:00Z";

fn now() -> Timestamp {
    NOW.parse().unwrap()
}

fn preview(kind: &Kind, objects: &[Value], flags: &[&str]) -> String {
    let policy = policy_file(&kind.stem);
    let args = [&["preview", "--now", NOW, "-f", &policy, "-f", "-"], flags].concat();
    let list = json!({"apiVersion": "v1", "kind": "List", "items": objects});
    offline(&args, &list.to_string()).unwrap_or_else(|error| panic!("{}: {error}", kind.stem))
}

fn objects(samples: &[Sample]) -> Vec<Value> {
    let mut objects = Vec::new();
    for sample in samples {
        objects.push(sample.object.clone());
        objects.extend(sample.related_to(&sample.object));
    }
    objects
}

fn words(kind: &Kind, objects: &[Value]) -> Vec<String> {
    Table::parse(&preview(kind, objects, &[])).select("NAME STATUS")
}

#[test]
fn each_sample_has_its_word_with_no_crd_and_no_related_object() {
    for kind in catalog() {
        let samples = kind.samples(now());
        let mut objects: Vec<Value> = samples.iter().map(|sample| sample.object.clone()).collect();
        let mut expected: Vec<String> =
            samples.iter().map(|sample| format!("{} {}", sample.name, kind.word(sample))).collect();

        let mut deleted = kind.sample("healthy", now()).object;
        json_patch::merge(&mut deleted, &json!({"metadata": {"name": "deleted", "deletionTimestamp": NOW}}));
        objects.push(deleted.clone());
        expected.push("deleted Deleting".to_owned());

        // KEDA says nothing of an authentication's health, so there is nothing to wait for.
        let word = if kind.stem == "triggerauthentication" { "Unknown" } else { "Pending" };
        objects
            .push(json!({"apiVersion": deleted["apiVersion"], "kind": deleted["kind"], "metadata": {"name": "bare"}}));
        expected.push(format!("bare {word}"));

        let mut found = words(&kind, &objects);
        found.sort();
        expected.sort();
        assert_eq!(found, expected, "{}", kind.stem);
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
fn preview_gives_each_sample_its_row() {
    for kind in catalog() {
        let samples = kind.samples(now());
        let table = Table::parse(&preview(&kind, &objects(&samples), &["-f", &kind.crd_file()]));
        assert_eq!(kind.found(&table, &samples), kind.expected(&samples));
    }
}
