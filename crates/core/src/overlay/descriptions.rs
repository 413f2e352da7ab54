//! Adds `kubectl explain` text without changing what the server accepts or stores.

use std::collections::BTreeMap;

use serde_json::json;

use super::{Crd, Omission, json::Json, mark::Mark};

pub const PRESERVE: &str = "x-kubernetes-preserve-unknown-fields";
pub const VALIDATIONS: &str = "x-kubernetes-validations";

/// What becomes of a description.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fit {
    Added,
    /// The owner's stays.
    Described,
    /// The schema has no such field, and adding it would change something.
    Nowhere,
}

/// A property that accepts and keeps anything, as its schemaless parent already did.
pub fn anything<'a>() -> Json<'a> {
    json!({ "nullable": true, PRESERVE: true }).into()
}

pub fn add_all(root: &mut Json, descriptions: &BTreeMap<String, String>) -> Option<Omission> {
    let mut misfits = Vec::new();
    for (path, text) in descriptions {
        if add(root, path, text) == Fit::Nowhere {
            misfits.push(path);
        }
    }
    Some(Omission::PathNotFound { count: misfits.len(), example: misfits.first()?.to_string() })
}

/// Tries a description on the storage version of `crd`, which it may change.
pub fn fit(crd: &mut Crd, path: &str) -> Fit {
    crd.storage_schema().map_or(Fit::Nowhere, |root| add(root, path, "-"))
}

fn add(root: &mut Json, path: &str, text: &str) -> Fit {
    let Some((node, ours)) = reach(root, path) else { return Fit::Nowhere };
    if node.read::<String>("description").is_some_and(|text| !text.is_empty()) {
        return Fit::Described;
    }
    node.set("description", text);
    if !ours {
        Mark::Described.put(node);
    }
    Fit::Added
}

/// Walks a dotted path as `kubectl explain` does, making the properties that a schemaless part lacks. Also says
/// whether the property it ends at is one that we made.
fn reach<'n, 'a>(root: &'n mut Json<'a>, path: &str) -> Option<(&'n mut Json<'a>, bool)> {
    let (mut node, mut ours, mut validated) = (root, false, false);
    for (depth, name) in path.split_terminator('.').enumerate() {
        validated |= node.has(VALIDATIONS);
        while let Some(key) = ["items", "additionalProperties"].into_iter().find(|key| node.has(key)) {
            node = node.at(&[key])?;
            validated |= node.has(VALIDATIONS);
        }
        // The server has rules of its own for these, and describes them itself.
        let is_resource = depth == 0 || node.has("x-kubernetes-embedded-resource");
        if is_resource && matches!(name, "apiVersion" | "kind" | "metadata") {
            return None;
        }
        let exists = node.at(&["properties", name]).is_some();
        // An owner's CEL rule that compares whole objects fails on a property with no type.
        if !exists && (validated || !is_schemaless(node)) {
            return None;
        }
        node = node.child("properties")?.object()?.entry(name.to_owned()).or_insert_with(anything);
        if !exists && !ours {
            Mark::Added.put(node);
        }
        ours |= !exists || Mark::on(node) == Some(Mark::Added);
    }
    Some((node, ours))
}

pub fn is_schemaless(node: &mut Json) -> bool {
    node.read(PRESERVE) == Some(true)
        && node.read::<String>("type").is_none_or(|r#type| r#type == "object")
        && !node.has("x-kubernetes-int-or-string")
}
