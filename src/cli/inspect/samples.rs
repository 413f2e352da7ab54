//! The file of samples that `statline test` reads. docs/writing-a-policy.md describes it.

use std::{collections::BTreeMap, path::PathBuf};

use anyhow::{Context, Result, bail, ensure};
use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use statline_core::source::standing::Standing;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Samples {
    pub policy: Option<PathBuf>,
    pub crd: Option<PathBuf>,
    columns: Option<String>,
    /// Paths that the policy reads on purpose although this CRD lacks them, as for other releases of the kind.
    #[serde(default)]
    pub absent_paths: Vec<String>,
    #[serde(default = "default_time")]
    pub now: Timestamp,
    pub object: Value,
    samples: BTreeMap<String, Option<Sample>>,
}

#[derive(Clone, Default, Deserialize)]
pub struct Sample {
    row: Option<String>,
    word: Option<String>,
    reason: Option<String>,
    message: Option<String>,
    #[serde(default)]
    after: BTreeMap<String, String>,
    #[serde(default)]
    related: Vec<Value>,
    /// A merge patch on the common object.
    #[serde(flatten)]
    patch: Map<String, Value>,
}

fn default_time() -> Timestamp {
    "2026-01-10T12:00:00Z".parse().expect("the time is valid")
}

impl Samples {
    pub fn parse(mut file: Value) -> Result<Self> {
        let members = file.as_object_mut().context("expected a mapping with object and samples")?;
        members.retain(|key, _| !key.starts_with("x-"));
        let samples: Self = serde_path_to_error::deserialize(file)?;
        ensure!(!samples.samples.is_empty(), "samples: there are none");
        ensure!(
            samples.object["apiVersion"].is_string() && samples.object["kind"].is_string(),
            "object: give its apiVersion and kind"
        );
        for (name, sample) in &samples.samples {
            let Sample { row, word, reason, message, after, patch, .. } = sample.clone().unwrap_or_default();
            let is_known = |key: &str| {
                ["metadata", "spec", "status"].contains(&key)
                    || key.starts_with("x-")
                    || samples.object.get(key).is_some()
            };
            if let Some(key) = patch.keys().find(|key| !is_known(key)) {
                bail!("samples.{name}: unknown key {key}");
            }
            let expects = row.or(word).or(reason).or(message).is_some() || !after.is_empty();
            ensure!(expects, "samples.{name}: it expects nothing; give a row, a word, a reason, a message or after");
        }
        Ok(samples)
    }

    pub fn each(&self) -> impl Iterator<Item = (&String, &Sample)> {
        self.samples.iter().filter_map(|(name, sample)| Some((name, sample.as_ref()?)))
    }

    /// Every sample, and every related object.
    pub fn objects(&self) -> Result<Vec<Value>> {
        let mut objects = Vec::new();
        for (name, sample) in self.each() {
            let mut object = self.object.clone();
            let mut patch = sample.patch.clone();
            patch.retain(|key, _| !key.starts_with("x-"));
            json_patch::merge(&mut object, &json!({"metadata": {"generation": 1, "uid": name}}));
            json_patch::merge(&mut object, &patch.into());
            json_patch::merge(&mut object, &json!({"metadata": {"name": name}}));
            let owner = json!({"apiVersion": object["apiVersion"], "kind": object["kind"], "name": name, "uid": object["metadata"]["uid"]});
            let start = objects.len();
            objects.push(object);
            for mut related in sample.related.clone() {
                json_patch::merge(&mut related, &json!({"metadata": {"ownerReferences": [owner]}}));
                objects.push(related);
            }
            for object in &mut objects[start..] {
                expand(object, self.now).with_context(|| format!("samples.{name}"))?;
            }
        }
        Ok(objects)
    }

    /// The headings after NAME, if the file gives them.
    pub fn headings(&self) -> Option<Vec<&str>> {
        self.columns.as_deref().map(cells)
    }
}

fn cells(row: &str) -> Vec<&str> {
    row.split('|').map(str::trim).collect()
}

impl Sample {
    /// What it should read as after so long with no change, the earliest first.
    pub fn later(&self) -> Result<Vec<(SignedDuration, &str)>> {
        let mut later = Vec::new();
        for (time, reading) in &self.after {
            let delay = time.parse().ok().filter(SignedDuration::is_positive);
            later.push((
                delay.with_context(|| format!("after: {time} is no time such as 31m or 2h"))?,
                reading.as_str(),
            ));
        }
        later.sort();
        Ok(later)
    }

    /// `found` has each cell with its heading. `headings` are those that the expected row is for.
    pub fn differences(&self, standing: &Standing, headings: &[&str], found: &BTreeMap<String, String>) -> Vec<String> {
        let mut differences = Vec::new();
        let mut compare = |what: &str, expected: Option<&str>, found: &str| {
            if let Some(expected) = expected.filter(|expected| *expected != found) {
                differences.push(format!("{what}: expected {expected:?}, found {found:?}"));
            }
        };
        compare("word", self.word.as_deref(), &standing.status);
        compare("reason", self.reason.as_deref(), &standing.reason);
        let headings = Vec::from_iter(headings.iter().copied().filter(|heading| *heading != "AGE"));
        let row = self.row.as_deref().map(cells).unwrap_or_default();
        for (heading, expected) in headings.iter().zip(&row) {
            if let Some(found) = found.get(*heading) {
                compare(heading, Some(expected), found);
            }
        }
        if self.row.is_some() && row.len() != headings.len() {
            differences.push(format!(
                "row: expected {} cells, and the columns are {}",
                row.len(),
                headings.join(" | ")
            ));
        }
        if let Some(part) = self.message.as_ref().filter(|part| !standing.errors.contains(*part)) {
            differences.push(format!("message: expected {part:?} in {:?}", standing.errors));
        }
        differences
    }
}

/// Writes out the short forms of times and conditions.
fn expand(value: &mut Value, now: Timestamp) -> Result<()> {
    for condition in value.get_mut("conditions").and_then(Value::as_array_mut).into_iter().flatten() {
        if let Some(short) = condition.as_str() {
            *condition =
                long_form(short).with_context(|| format!("{short} is no condition such as Ready=False/BuildFailed"))?;
        }
    }
    match value {
        Value::Object(members) => members.values_mut().try_for_each(|member| expand(member, now))?,
        Value::Array(items) => items.iter_mut().try_for_each(|item| expand(item, now))?,
        Value::String(text) if text.starts_with("now+") || text.starts_with("now-") => {
            let time = text["now".len()..].parse::<SignedDuration>().and_then(|offset| now.checked_add(offset));
            *text = format!("{:.0}", time.ok().with_context(|| format!("{text} is no time such as now-3h"))?);
        }
        _ => {}
    }
    Ok(())
}

fn long_form(condition: &str) -> Option<Value> {
    let (r#type, rest) = condition.split_once('=')?;
    let mut parts = rest.split('/');
    let (status, reason, since) = (parts.next()?, parts.next().unwrap_or(r#type), parts.next().unwrap_or("now-0s"));
    Some(json!({"type": r#type, "status": status, "reason": reason, "message": reason, "lastTransitionTime": since}))
}
