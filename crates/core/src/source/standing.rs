//! How an object stands, as its display fields tell.

use jiff::Timestamp;
use serde::Serialize;

use super::{ERRORS, Fields, REASON, SINCE, WORD};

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
        is_fault(&self.status)
    }
}

pub fn is_fault(word: &str) -> bool {
    matches!(word, "Failed" | "Degraded")
}
