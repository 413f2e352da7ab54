//! The policies that the chart ships.

use std::{collections::BTreeSet, sync::LazyLock};

use include_dir::{Dir, File, include_dir};
use serde_json::Value;

static POLICIES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../charts/statline/policies");

/// Rules for Kubernetes' own workloads. Only the commands use them, so nothing is ever stored in those objects.
static WORKLOADS: Dir = include_dir!("$CARGO_MANIFEST_DIR/workloads");

pub struct Shipped {
    /// What the chart's `policies` calls it.
    pub name: String,
    pub project: String,
    pub target: String,
    pub policy: Value,
}

fn parse(file: &File) -> Shipped {
    let options = serde_saphyr::options! { strict_booleans: true };
    let policy: Value = serde_saphyr::from_slice_with_options(file.contents(), options).expect("a test reads each");
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    Shipped {
        name: file.path().with_extension("").display().to_string(),
        project: text(&policy["metadata"]["labels"]["statline.dev/project"]),
        target: text(&policy["metadata"]["name"]),
        policy,
    }
}

pub fn all() -> Vec<Shipped> {
    POLICIES.files().map(parse).collect()
}

/// The policy for the CRD of this name. Parsing is slow, so only the files that have the name in them are parsed.
pub fn for_target(target: &str) -> Option<Shipped> {
    let line = format!("\n  name: {target}\n");
    let has_the_name = |file: &&File| file.contents_utf8().is_some_and(|text| text.contains(&line));
    POLICIES.files().chain(WORKLOADS.files()).filter(has_the_name).map(parse).find(|shipped| shipped.target == target)
}

/// The plural and group of each workload that there are rules for.
pub fn workloads() -> impl Iterator<Item = &'static str> {
    WORKLOADS.files().filter_map(|file| file.path().file_stem()?.to_str())
}

/// Whether the shipped policy for this CRD has `writeTo: None`.
pub fn stores_nothing(target: &str) -> bool {
    static TARGETS: LazyLock<Vec<String>> = LazyLock::new(|| {
        let mentions_it = |file: &&File| file.contents_utf8().is_some_and(|text| text.contains("writeTo: None"));
        let shipped = POLICIES.files().filter(mentions_it).map(parse);
        shipped.filter(|one| one.policy["spec"]["writeTo"] == "None").map(|one| one.target).collect()
    });
    TARGETS.iter().any(|known| known == target)
}

/// The policies of a project or of one kind.
pub fn named(name: &str) -> Vec<Shipped> {
    all().into_iter().filter(|shipped| shipped.project == name || shipped.name == name).collect()
}

/// The entries for the chart's `policies` that cover `crds`: a project where it has them all, and else its kinds.
pub fn entries_for(crds: &BTreeSet<String>) -> BTreeSet<String> {
    let all = all();
    let mut entries = BTreeSet::new();
    for shipped in all.iter().filter(|shipped| crds.contains(&shipped.target)) {
        let mut siblings = all.iter().filter(|other| other.project == shipped.project);
        let is_whole = siblings.all(|sibling| crds.contains(&sibling.target));
        entries.insert(if is_whole { shipped.project.clone() } else { shipped.name.clone() });
    }
    entries
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_project_is_suggested_only_where_all_its_kinds_are_installed() {
        let mut crds: BTreeSet<String> = named("velero").into_iter().map(|shipped| shipped.target).collect();
        crds.extend(["helmreleases.helm.toolkit.fluxcd.io", "widgets.example.com"].map(String::from));
        assert_eq!(Vec::from_iter(entries_for(&crds)), ["helmrelease", "velero"]);
        assert!(named("flux").len() > 1 && named("certificate").len() == 1 && named("other").is_empty());
    }

    #[test]
    fn each_policy_is_found_by_its_target_and_by_no_part_of_it() {
        for shipped in all() {
            assert_eq!(for_target(&shipped.target).map(|found| found.name), Some(shipped.name));
            assert!(for_target(&shipped.target[1..]).is_none());
        }
    }
}
