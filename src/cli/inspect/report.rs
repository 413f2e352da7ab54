//! All that `why` has found out about one object.

use serde::Serialize;
use statline_core::{
    api::meta::Key,
    source::{
        Fields,
        explanation::{Cause, Explanation},
        standing::Standing,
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
