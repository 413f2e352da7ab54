//! All that `why` has found out about one object.

use jiff::Timestamp;
use serde::Serialize;
use statline_core::{
    api::meta::Key,
    source::{
        Fields, evidence,
        explanation::{Cause, Explanation},
        standing::Standing,
    },
};

use super::lineage::Lineage;
use crate::cli::reader::Basis;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub kind: String,
    /// The name of its CRD.
    #[serde(skip)]
    pub resource: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub namespace: String,
    pub name: String,
    #[serde(flatten)]
    pub standing: Standing,
    /// What kubectl shows, where that is another word.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stored: Option<Standing>,
    pub fields: Fields,
    #[serde(flatten)]
    pub explanation: Explanation,
    pub judged_by: Basis,
    /// What it owns that is not Ready, the faults first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub owns: Vec<Report>,
    #[serde(skip)]
    pub lineage: Lineage,
    /// Nothing says when the word began, so it may have just now.
    #[serde(skip)]
    pub is_new_to_us: bool,
}

impl Report {
    pub fn new(kind: &str, key: &Key, stored: &Fields, fields: Fields, mut explanation: Explanation) -> Self {
        let (standing, stored) = (Standing::of(&fields), Standing::of(stored));
        if explanation.causes.is_empty() && !standing.errors.is_empty() {
            explanation.causes.push(Cause::new(&standing.errors, None));
        }
        Self {
            kind: kind.to_owned(),
            resource: String::new(),
            namespace: key.namespace.to_string(),
            name: key.name.to_string(),
            stored: Some(stored).filter(|stored| !stored.status.is_empty() && stored.status != standing.status),
            standing,
            fields,
            explanation,
            judged_by: Basis::default(),
            owns: Vec::new(),
            lineage: Lineage::default(),
            is_new_to_us: false,
        }
    }

    /// In itself or in what it owns.
    pub fn has_a_fault(&self) -> bool {
        self.standing.is_fault() || self.owns.iter().any(Self::has_a_fault)
    }

    /// The object at the end of the chain of what it owns, if that has a cause.
    pub fn root_cause(&self) -> Option<(&Self, &Cause)> {
        let first = self.owns.first()?;
        first.root_cause().or_else(|| Some((first, first.explanation.causes.first()?)))
    }

    /// Whether the stored cells may rightly still have the word before.
    pub fn is_recent(&self, now: Timestamp) -> bool {
        // A controller that cannot see will not catch up.
        if self.stored.as_ref().is_some_and(|stored| stored.reason == evidence::REASON) {
            return false;
        }
        self.explanation.is_recent(if self.is_new_to_us { Some(now) } else { self.standing.since }, now)
    }

    pub fn key(&self) -> Key {
        Key::new(&self.namespace, &self.name)
    }
}
