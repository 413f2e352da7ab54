//! A MultiClusterService's `clusterSelector`.

use std::sync::LazyLock;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use kube::core::{Selector, SelectorExt};
use regex_lite::Regex;

use crate::api::meta::Labels;

static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    let name = "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?";
    Regex::new(&format!("^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?{name}=({name})?$")).expect("the pattern is valid")
});

#[derive(Clone, Debug, PartialEq)]
pub enum ClusterSelector {
    /// Matches every cluster up to k0rdent v1.8 and none from v1.9, so only the ServiceSets can tell.
    Empty,
    /// kcm cannot act on it, and leaves the ServiceSets as they are.
    Invalid,
    Labels {
        selector: Selector,
        /// A match has at least one of these labels. Empty where the selector names none, as with `NotIn`.
        anchors: Vec<(String, String)>,
    },
}

impl From<LabelSelector> for ClusterSelector {
    fn from(source: LabelSelector) -> Self {
        if !is_valid(&source) {
            return Self::Invalid;
        }
        let anchors = anchors(&source);
        match Selector::try_from(source) {
            Ok(selector) if selector.selects_all() => Self::Empty,
            Ok(selector) => Self::Labels { selector, anchors },
            Err(_) => Self::Invalid,
        }
    }
}

impl ClusterSelector {
    /// `None` where the selector cannot say.
    pub fn matches(&self, labels: &Labels) -> Option<bool> {
        match self {
            Self::Labels { selector, .. } => Some(selector.matches(labels)),
            Self::Empty | Self::Invalid => None,
        }
    }
}

/// The checks that kcm's Go library makes and kube does not.
fn is_valid(source: &LabelSelector) -> bool {
    let is_label = |key: &str, value: &str| LABEL.is_match(&format!("{key}={value}"));
    source.match_labels.iter().flatten().all(|(key, value)| is_label(key, value))
        && source.match_expressions.iter().flatten().all(|expression| {
            let values = expression.values.as_deref().unwrap_or_default();
            matches!(expression.operator.as_str(), "In" | "NotIn") != values.is_empty()
                && is_label(&expression.key, "")
                && values.iter().all(|value| is_label(&expression.key, value))
        })
}

fn anchors(source: &LabelSelector) -> Vec<(String, String)> {
    if let Some((key, value)) = source.match_labels.iter().flatten().next() {
        return vec![(key.clone(), value.clone())];
    }
    let one_of = source.match_expressions.iter().flatten().find(|expression| expression.operator == "In");
    one_of.iter().flat_map(|e| e.values.iter().flatten().map(|value| (e.key.clone(), value.clone()))).collect()
}
