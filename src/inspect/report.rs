//! All that `why` has found out about one object.

use jiff::Timestamp;
use serde::Serialize;

use crate::{
    api::meta::Key,
    source::{
        ERRORS, Fields, REASON, SINCE, WORD,
        explanation::{Cause, Explanation},
    },
};

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub kind: String,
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
}

/// The fields that mean the same in every source. Each is empty where the source does not have it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Standing {
    pub status: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub reason: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<Timestamp>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub errors: String,
}

impl Standing {
    pub fn of(fields: &Fields) -> Self {
        let text = |name: &str| fields.get(name).and_then(|value| value.as_str()).unwrap_or_default().to_owned();
        Self { status: text(WORD), reason: text(REASON), since: text(SINCE).parse().ok(), errors: text(ERRORS) }
    }

    pub fn is_ready(&self) -> bool {
        self.status == "Ready"
    }

    pub fn is_fault(&self) -> bool {
        matches!(self.status.as_str(), "Failed" | "Degraded")
    }
}

impl Report {
    pub fn new(kind: &str, key: &Key, stored: &Fields, fields: Fields, mut explanation: Explanation) -> Self {
        let (standing, stored) = (Standing::of(&fields), Standing::of(stored));
        if explanation.causes.is_empty() && !standing.errors.is_empty() {
            explanation.causes.push(Cause::new(&standing.errors, None));
        }
        Self {
            kind: kind.to_owned(),
            namespace: key.namespace.to_string(),
            name: key.name.to_string(),
            stored: Some(stored).filter(|stored| !stored.status.is_empty() && stored.status != standing.status),
            standing,
            fields,
            explanation,
        }
    }

    pub fn key(&self) -> Key {
        Key::new(&self.namespace, &self.name)
    }
}
