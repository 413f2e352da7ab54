//! The shipped policies, each with its samples. tests/catalog/README.md has the format.

use std::{collections::BTreeSet, path::Path};

use jiff::{SignedDuration, Timestamp};

use super::*;

pub struct Kind {
    /// The policy's name in the chart's values.
    pub stem: String,
    pub policy: Value,
    cases: Value,
}

pub struct Sample {
    pub name: String,
    pub object: Value,
    pub related: Vec<Value>,
    pub row: String,
    pub offline: bool,
    word: Option<String>,
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// All of them, or those that `STATLINE_POLICIES` names.
pub fn catalog() -> Vec<Kind> {
    let mut kinds = Vec::new();
    for file in std::fs::read_dir(repository("charts/statline/policies")).unwrap() {
        let file = file.unwrap().file_name();
        kinds.push(Kind::named(Path::new(&file).file_stem().unwrap().to_str().unwrap()));
    }
    if let Ok(wanted) = std::env::var("STATLINE_POLICIES") {
        kinds.retain(|kind| wanted.split(',').any(|name| name == kind.stem || name == kind.project()));
        assert!(!kinds.is_empty(), "STATLINE_POLICIES names no policy and no project");
    }
    kinds.sort_by(|a, b| (a.project(), &a.stem).cmp(&(b.project(), &b.stem)));
    kinds
}

pub fn projects(kinds: &[Kind]) -> BTreeSet<&str> {
    kinds.iter().map(Kind::project).collect()
}

impl Kind {
    pub fn named(stem: &str) -> Self {
        Self {
            stem: stem.to_owned(),
            policy: yaml(&read(&policy_file(stem))),
            cases: yaml(&read(&repository(&format!("tests/catalog/{stem}.yaml")))),
        }
    }

    pub fn project(&self) -> &str {
        text(&self.policy["metadata"]["labels"]["statline.dev/project"])
    }

    /// The CRD's name.
    pub fn target(&self) -> &str {
        text(&self.policy["metadata"]["name"])
    }

    pub fn plural(&self) -> &str {
        self.target().split('.').next().unwrap()
    }

    pub fn crd_file(&self) -> String {
        upstream(text(&self.cases["x-crd"]))
    }

    pub fn headings(&self) -> Vec<&str> {
        text(&self.cases["columns"]).split(" | ").collect()
    }

    /// The URL path of the samples' collection.
    pub fn collection(&self) -> String {
        let guessed = collection(&self.cases["object"]);
        let (parent, _) = guessed.rsplit_once('/').unwrap();
        format!("{parent}/{}", self.plural())
    }

    pub fn samples(&self, now: Timestamp) -> Vec<Sample> {
        let mut samples = Vec::new();
        for (name, case) in self.cases["samples"].as_object().unwrap() {
            let mut patch = case.clone();
            expand(&mut patch, now);
            let mut take = |key: &str| patch.as_object_mut().unwrap().remove(key).unwrap_or_default();
            let (row, related, offline) = (take("row"), take("related"), take("x-offline"));

            let [word, ..] = ["word", "reason", "message", "after"].map(|key| take(key).as_str().map(str::to_owned));
            let mut object = self.cases["object"].clone();
            json_patch::merge(&mut object, &json!({"metadata": {"name": name, "generation": 1, "uid": name}}));
            json_patch::merge(&mut object, &patch);
            samples.push(Sample {
                name: name.clone(),
                object,
                related: related.as_array().cloned().unwrap_or_default(),
                row: text(&row).to_owned(),
                offline: offline == true,
                word,
            });
        }
        samples
    }

    pub fn sample(&self, name: &str, now: Timestamp) -> Sample {
        self.samples(now).into_iter().find(|sample| sample.name == name).unwrap()
    }

    pub fn rules(&self) -> &[Value] {
        self.policy["spec"]["rules"].as_array().map_or(&[], Vec::as_slice)
    }

    pub fn is_stored(&self) -> bool {
        self.policy["spec"]["writeTo"] != "None"
    }

    /// The word of an object that has only a name.
    pub fn bare_word(&self) -> &str {
        self.cases["x-bare"].as_str().unwrap_or("Pending")
    }

    pub fn word<'a>(&self, sample: &'a Sample) -> &'a str {
        if let Some(word) = &sample.word {
            return word;
        }
        let at = self.headings().iter().position(|heading| *heading == "STATUS").unwrap();
        sample.row.split(" | ").nth(at).unwrap()
    }

    /// A table's headings and the samples' rows, in the form of [`Kind::expected`].
    pub fn found(&self, table: &Table, samples: &[Sample]) -> Vec<String> {
        let mut lines = vec![format!("{}: {}", self.stem, table.header.join(" | "))];
        for sample in samples {
            let row = table.rows.iter().find(|row| row[0] == sample.name);
            let mut cells = Vec::new();
            for (heading, cell) in table.header.iter().zip(row.into_iter().flatten()) {
                if heading != "NAME" && heading != "AGE" {
                    cells.push(cell.as_str());
                }
            }
            lines.push(format!("{}: {}", sample.name, cells.join(" | ")));
        }
        lines
    }

    pub fn expected(&self, samples: &[Sample]) -> Vec<String> {
        let mut lines = vec![format!("{}: NAME | {}", self.stem, self.headings().join(" | "))];
        lines.extend(samples.iter().map(|sample| format!("{}: {}", sample.name, sample.row)));
        lines
    }
}

impl Sample {
    /// The related objects, owned by `owner`.
    pub fn related_to(&self, owner: &Value) -> Vec<Value> {
        let reference = json!({
            "apiVersion": owner["apiVersion"],
            "kind": owner["kind"],
            "name": owner["metadata"]["name"],
            "uid": owner["metadata"]["uid"],
        });
        let mut related = self.related.clone();
        for object in &mut related {
            object["metadata"]["ownerReferences"] = json!([reference]);
        }
        related
    }
}

pub fn policy_file(stem: &str) -> String {
    repository(&format!("charts/statline/policies/{stem}.yaml"))
}

/// Writes out the short forms of times and conditions.
fn expand(value: &mut Value, now: Timestamp) {
    if let Some(conditions) = value.get_mut("conditions").and_then(Value::as_array_mut) {
        for condition in conditions.iter_mut().filter(|condition| condition.is_string()) {
            *condition = long_form(text(condition));
        }
    }
    match value {
        Value::Object(fields) => fields.values_mut().for_each(|field| expand(field, now)),
        Value::Array(items) => items.iter_mut().for_each(|item| expand(item, now)),
        Value::String(time) if time.starts_with("now+") || time.starts_with("now-") => {
            let offset: SignedDuration = time["now".len()..].parse().unwrap();
            *time = format!("{:.0}", now + offset);
        }
        _ => {}
    }
}

fn long_form(condition: &str) -> Value {
    let (r#type, rest) = condition.split_once('=').unwrap();
    let parts: Vec<&str> = rest.split('/').collect();
    let since = parts.get(2).unwrap_or(&"now-0s");
    json!({"type": r#type, "status": parts[0], "reason": parts[1], "message": parts[1], "lastTransitionTime": since})
}
