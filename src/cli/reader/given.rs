//! The policies that `--policy` gives.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use anyhow::{Context, Result, ensure};
use kube::core::ApiResource;
use serde_json::{Value, json};
use statline_core::{api::policy::DisplayPolicy, reconcile::plan::StoredPolicy};
use statline_policy::catalog;

use crate::cli::files;

/// By the name of a CRD, or of a group.
pub type Policies = BTreeMap<String, StoredPolicy>;

/// Each of `given` is a file of DisplayPolicies or of the chart's values, or else a name in the catalog. Also returns the targets whose policies are from there.
pub fn policies(given: &[PathBuf]) -> Result<(Policies, BTreeSet<String>)> {
    let (mut policies, mut from_catalog) = (Policies::new(), BTreeSet::new());
    let mut paths = Vec::new();
    for path in given {
        let shipped = if path.is_file() { Vec::new() } else { catalog::named(&path.to_string_lossy()) };
        if shipped.is_empty() {
            paths.push(path.clone());
        }
        for shipped in shipped {
            policies.extend([policy(&shipped.policy)?]);
            from_catalog.insert(shipped.target);
        }
    }
    for document in files::objects(&paths)? {
        let object = document.object();
        let entries = object["policies"].as_array().filter(|_| object.get("kind").is_none());
        let Some(entries) = entries else {
            let (target, policy) = policy(&object).context(document.origin)?;
            from_catalog.remove(&target);
            policies.insert(target, policy);
            continue;
        };
        for name in entries.iter().filter_map(Value::as_str) {
            let shipped = catalog::named(name);
            ensure!(!shipped.is_empty(), "{}: policies: {name} is not shipped", document.origin);
            for shipped in shipped {
                policies.extend([policy(&shipped.policy)?]);
                from_catalog.insert(shipped.target);
            }
        }
        for object in entries.iter().filter_map(of_entry) {
            let (target, policy) = policy(&object).context(document.origin.clone())?;
            from_catalog.remove(&target);
            policies.insert(target, policy);
        }
    }
    Ok((policies, from_catalog))
}

/// The policy that the chart makes of an entry in its values. An entry that only grants rights has none.
fn of_entry(entry: &Value) -> Option<Value> {
    let mut spec = entry.get("spec").cloned();
    if entry.get("group").is_some() {
        let spec = spec.get_or_insert(json!({"conventions": true, "waitForStatus": true}));
        spec.as_object_mut().filter(|spec| !spec.is_empty())?.insert("forGroup".to_owned(), true.into());
    }
    let name = entry.get("group").unwrap_or(&entry["name"]);
    let ApiResource { api_version, kind, .. } = ApiResource::erase::<DisplayPolicy>(&());
    Some(json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": spec?}))
}

pub fn policy(object: &Value) -> Result<(String, StoredPolicy)> {
    let expected = ApiResource::erase::<DisplayPolicy>(&());
    let is_policy = object["kind"] == expected.kind && object["apiVersion"] == expected.api_version;
    ensure!(is_policy, "expected apiVersion {} and kind {}", expected.api_version, expected.kind);

    let mut unknown = Vec::new();
    let mut name_unknown = |path: serde_ignored::Path| unknown.push(path.to_string().replace(".?", ""));
    let result = serde_path_to_error::deserialize(serde_ignored::Deserializer::new(object, &mut name_unknown));
    // A mistyped key also shows as a missing one, and is the better thing to name.
    unknown.retain(|key| !matches!(key.as_str(), "apiVersion" | "kind") && !key.starts_with("metadata."));
    ensure!(unknown.is_empty(), "the DisplayPolicy has an unknown key: {}", unknown.join(", "));
    let policy: DisplayPolicy = result?;
    let name = policy.metadata.name.clone().filter(|name| name.contains('.'));
    let name = name.context("a DisplayPolicy's metadata.name must be that of its CRD, such as widgets.example.com")?;
    Ok((name, policy.into()))
}
