//! Whether the owner's validation of a status could notice display fields in it.

use serde::Deserialize;
use statline_cel::Reads;

use super::{descriptions::VALIDATIONS, json::Json};

#[derive(Deserialize)]
struct Rule {
    rule: String,
}

/// A rule such as `self == oldSelf` would refuse the owner's unchanged write, if that adds, drops or changes a
/// display field. Even a careful webhook cannot help, since the owner's write must pass while it is down.
pub fn see_the_whole_status(root: &mut Json) -> bool {
    ["self", "oldSelf"].iter().any(|variable| reads_of_status(root, variable).contains(&Reads::Whole))
}

/// Such a rule applies only once there is an old status, so ours would make it judge the owner's first write.
pub fn compare_with_the_old_status(root: &mut Json) -> bool {
    !reads_of_status(root, "oldSelf").is_empty()
}

/// What each rule that mentions the status reads of it through `variable`.
fn reads_of_status(root: &mut Json, variable: &str) -> Vec<Reads> {
    let mut all = Vec::new();
    for reads in reads_of(root, variable) {
        match reads {
            Reads::Whole => all.push(Reads::Whole),
            Reads::Parts(mut parts) => all.extend(parts.remove("status")),
        }
    }
    if let Some(status) = root.at(&["properties", "status"]) {
        all.extend(reads_of(status, variable));
    }
    all
}

fn reads_of(node: &mut Json, variable: &str) -> Vec<Reads> {
    let rules: Vec<Rule> = node.read(VALIDATIONS).unwrap_or_default();
    rules.iter().filter_map(|rule| statline_cel::rule_reads(&rule.rule, variable)).collect()
}

/// Whether a schema limits which properties an object may have, or how many.
pub fn limits_properties(node: &mut Json) -> bool {
    if ["additionalProperties", "maxProperties", "enum"].iter().any(|limit| node.has(limit)) {
        return true;
    }
    for junctor in ["allOf", "anyOf", "oneOf"] {
        if node.at(&[junctor]).is_some_and(|parts| parts.items().iter_mut().any(limits_properties)) {
            return true;
        }
    }
    node.at(&["not"]).is_some_and(|negated| negated.has("minProperties"))
}
