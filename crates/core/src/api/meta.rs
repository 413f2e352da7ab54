//! What all kinds have in common.

use std::{collections::BTreeMap, fmt};

use compact_str::CompactString;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de::IgnoredAny};

pub type Labels = BTreeMap<String, String>;

/// Names an object within its kind. The namespace is empty for a cluster-scoped one.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    pub namespace: CompactString,
    pub name: CompactString,
}

impl Key {
    pub fn new(namespace: &str, name: &str) -> Self {
        Self { namespace: namespace.into(), name: name.into() }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.namespace.as_str() {
            "" => write!(f, "{}", self.name),
            namespace => write!(f, "{namespace}/{}", self.name),
        }
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Metadata {
    pub name: String,
    pub namespace: String,
    pub labels: Labels,
    /// Only their keys.
    pub annotations: BTreeMap<CompactString, IgnoredAny>,
    pub generation: Option<i64>,
    pub creation_timestamp: Option<Timestamp>,
    pub deletion_timestamp: Option<Timestamp>,
    pub managed_fields: Option<Vec<ManagedFields>>,
}

/// One manager's last write.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct ManagedFields {
    pub subresource: CompactString,
    #[serde(deserialize_with = "lenient_time")]
    pub time: Option<Timestamp>,
}

impl Metadata {
    /// Whether a controller that has `observed` this generation has yet to act on the latest spec.
    pub fn is_ahead_of(&self, observed: Option<i64>) -> bool {
        self.generation.zip(observed).is_some_and(|(generation, observed)| generation > observed)
    }
}

/// A part that statline does not read.
#[derive(Debug, Default, Deserialize, JsonSchema)]
pub struct Unread {}

/// The usual three parts of an object.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(bound = "Spec: JsonSchema + Default, Status: JsonSchema + Default")]
pub struct Object<Spec, Status> {
    #[schemars(skip)]
    pub metadata: Metadata,
    /// The desired state.
    pub spec: Spec,
    /// The state last observed.
    pub status: Status,
}

/// One aspect of an object's state.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Condition {
    /// The aspect, in CamelCase.
    pub r#type: String,
    /// True, False or Unknown.
    pub status: String,
    /// Why the status is what it is, in CamelCase.
    pub reason: String,
    /// The same for a person to read.
    pub message: String,
    /// When the status last changed.
    #[serde(deserialize_with = "lenient_time")]
    #[schemars(with = "String")]
    pub last_transition_time: Option<Timestamp>,
    /// The generation of the spec that it is about.
    pub observed_generation: Option<i64>,
}

impl Condition {
    pub fn is_true(&self) -> bool {
        self.status == "True"
    }
}

/// The API server accepts some times that are not RFC 3339. One of those should not hide the whole object.
pub fn lenient_time<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Timestamp>, D::Error> {
    Ok(Option::<CompactString>::deserialize(deserializer)?.and_then(|text| text.parse().ok()))
}
