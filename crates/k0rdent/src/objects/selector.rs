//! A MultiClusterService's `clusterSelector`.

use std::sync::LazyLock;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use regex::Regex;
use statline_core::related::{Query, Tags};

static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    let name = "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?";
    Regex::new(&format!("^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?{name}=({name})?$")).expect("the pattern is valid")
});

#[derive(Clone, Debug, PartialEq)]
pub enum ClusterSelector {
    /// Only the ServiceSets can tell. An empty selector matches every cluster up to k0rdent v1.8 and none from v1.9,
    /// and with an invalid one kcm leaves the sets as they are.
    Undecided,
    Labels(Query),
}

impl From<&LabelSelector> for ClusterSelector {
    fn from(source: &LabelSelector) -> Self {
        match Query::of_selector(source) {
            Ok(query) if is_valid(source) && !query.is_empty() => Self::Labels(query),
            _ => Self::Undecided,
        }
    }
}

impl ClusterSelector {
    /// `None` where the selector cannot say.
    pub fn matches(&self, labels: &Tags) -> Option<bool> {
        match self {
            Self::Labels(query) => Some(query.matches(labels)),
            Self::Undecided => None,
        }
    }
}

/// The checks that kcm's Go library makes of keys and values.
fn is_valid(source: &LabelSelector) -> bool {
    let is_label = |key: &str, value: &str| LABEL.is_match(&format!("{key}={value}"));
    source.match_labels.iter().flatten().all(|(key, value)| is_label(key, value))
        && source.match_expressions.iter().flatten().all(|expression| {
            let mut values = expression.values.iter().flatten();
            is_label(&expression.key, "") && values.all(|value| is_label(&expression.key, value))
        })
}
