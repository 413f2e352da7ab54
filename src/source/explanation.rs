//! What `why` says about one object, as data.

use jiff::Timestamp;
use serde::Serialize;

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Explanation {
    /// The reason, in plain words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub because: Option<String>,
    pub causes: Vec<Cause>,
    /// When the word changes for the worse, if nothing makes progress.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub times_out_at: Option<Timestamp>,
    pub sections: Vec<Section>,
    /// What is worth reading on demand, to go further down.
    #[serde(skip)]
    pub leads: Vec<Lead>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Cause {
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<Timestamp>,
    /// The objects that have this cause, where it stands for several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub objects: Vec<String>,
}

impl Cause {
    pub fn new(message: impl Into<String>, since: Option<Timestamp>) -> Self {
        Self { message: message.into(), since, objects: Vec::new() }
    }
}

/// A heading with a value, such as `Nodes: 4/5`, and a table or a note below it.
#[derive(Debug, Default, Serialize)]
pub struct Section {
    pub title: &'static str,
    pub summary: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    pub columns: Vec<&'static str>,
    pub rows: Vec<Vec<String>>,
}

impl Section {
    pub fn new(title: &'static str, summary: impl Into<String>, columns: &[&'static str]) -> Self {
        Self { title, summary: summary.into(), columns: columns.into(), ..Self::default() }
    }
}

/// Objects that no watch caches.
#[derive(Debug)]
pub struct Lead {
    pub resource: String,
    pub versions: &'static [&'static str],
    pub namespace: String,
    /// A label that they have, or the name of the one.
    pub label: Option<(&'static str, String)>,
    pub name: Option<String>,
    /// Gives the section for the objects found, if they have anything to say.
    pub describe: fn(&[&str]) -> Option<Section>,
}
