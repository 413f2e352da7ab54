//! What `why` says about one object, as data.

use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use crate::related::{Cluster, Filter};

/// How long the installed controller may take to write a change: its grace period and its pace, with some to spare.
const CATCHING_UP: SignedDuration = SignedDuration::from_secs(10);

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Explanation {
    /// The reason, in plain words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub because: Option<String>,
    /// The word comes from the conventions, and not from rules for the kind.
    #[serde(rename = "guess", skip_serializing_if = "std::ops::Not::not")]
    pub is_guess: bool,
    pub causes: Vec<Cause>,
    /// When the word changes for the worse, if nothing makes progress.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub times_out_at: Option<Timestamp>,
    pub sections: Vec<Section>,
    /// What is worth reading on demand, to go further down.
    #[serde(skip)]
    pub lookups: Vec<Lookup>,
}

impl Explanation {
    /// Whether a word that began at `since` is so new that the stored cells may rightly still have the one before.
    pub fn is_recent(&self, since: Option<Timestamp>, now: Timestamp) -> bool {
        let is_recent = |time: Timestamp| now.duration_since(time) < CATCHING_UP;
        let mut cause_times = self.causes.iter().filter_map(|cause| cause.since).peekable();
        since.is_some_and(is_recent) && (cause_times.peek().is_none() || cause_times.any(is_recent))
    }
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
pub struct Lookup {
    pub resource: String,
    pub versions: &'static [&'static str],
    pub cluster: Cluster,
    pub namespace: String,
    pub filter: Filter,
    /// Gives the section for the objects found, if they have anything to say.
    pub describe: fn(&[&str]) -> Option<Section>,
}
