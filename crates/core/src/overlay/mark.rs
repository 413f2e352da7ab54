//! The marks that tell our parts of a CRD from the owner's. Users store these: docs/architecture.md has the format.
//!
//! A mark is a line of text in a schema's `example`. Where the owner has an example, the line is added to the `title`.
//! The server stores both and enforces neither, and `kubectl explain` prints neither.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Error, columns::PrinterColumn, json::Json, mark_v1};

/// On the CRD's metadata, so that a metadata-only list finds an overlay whose policy is gone. Its value is the format.
pub const ANNOTATION: &str = "statline.dev/overlay";
pub const FORMAT: &str = "v2";
/// On the CRD's metadata, while statline stores nothing in the kind's objects. Its value is JSON that says why.
pub const STAND_BACK: &str = "statline.dev/stand-back";

/// What the marks of every format start with.
pub const PREFIX: &str = "statline.dev/";
/// The record's JSON follows this.
const RECORD: &str = "statline.dev/v2/record ";
const EXAMPLE: &str = "example";
const TITLE: &str = "title";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    /// The property is a display field.
    Field,
    /// The property, and all below it, was added to hold something of ours.
    Added,
    /// The property is the owner's, and its description is ours.
    Described,
}

impl Mark {
    fn line(self) -> &'static str {
        match self {
            Self::Field => "statline.dev/v2/field",
            Self::Added => "statline.dev/v2/added",
            Self::Described => "statline.dev/v2/described",
        }
    }

    /// The mark on a property, in either format.
    pub fn on(node: &mut Json) -> Option<Self> {
        let lines = lines(node);
        for mark in [Self::Field, Self::Added, Self::Described] {
            if lines.iter().any(|line| line == mark.line()) {
                return Some(mark);
            }
        }
        mark_v1::on(node)
    }

    pub fn put(self, node: &mut Json) {
        add_line(node, self.line());
    }
}

/// What cannot carry a mark of its own, kept at the root of a version's schema.
#[derive(Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Record {
    /// The columns as the owner gave them.
    pub owner_columns: Vec<PrinterColumn>,
    /// The name and JSONPath of each column that we left in their place. Empty if we left the columns alone.
    pub columns: Vec<(String, String)>,
    /// The JSONPaths that we made selectable.
    pub selectable: Vec<String>,
    /// The display fields whose values are being removed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub retiring: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub settings: BTreeMap<String, String>,
}

impl Record {
    pub fn put(&self, root: &mut Json) {
        add_line(root, &format!("{RECORD}{}", json!(self)));
    }

    /// The record in either format.
    pub fn read(root: &mut Json) -> Option<Self> {
        match lines(root).iter().find_map(|line| line.strip_prefix(RECORD)) {
            Some(json) => serde_json::from_str(json).ok(),
            None => mark_v1::record(root),
        }
    }

    /// Takes the records off a schema, the newest first. There are two if an older release has met our overlay, and
    /// has put its own on top.
    pub fn take_all(root: &mut Json) -> Result<Vec<Self>, Error> {
        let mut records = Vec::from_iter(mark_v1::take_record(root)?);
        for line in lines(root) {
            if line != Mark::Described.line() {
                let record = line.strip_prefix(RECORD).and_then(|json| serde_json::from_str(json).ok());
                records.push(record.ok_or(Error::UnknownMark)?);
                remove_line(root, &line);
            }
        }
        Ok(records)
    }
}

/// Takes everything marked out of a schema.
pub fn strip(node: &mut Json) {
    if !node.may_contain(PREFIX) {
        return;
    }
    if Mark::on(node) == Some(Mark::Described) {
        node.remove("description");
        remove_line(node, Mark::Described.line());
        mark_v1::remove(node);
    }
    for key in ["items", "additionalProperties"] {
        if let Some(child) = node.at(&[key]) {
            strip(child);
        }
    }
    if let Some(properties) = node.at(&["properties"]).and_then(Json::object) {
        let had_properties = !properties.is_empty();
        properties.retain(|_, child| !is_wholly_ours(child));
        properties.values_mut().for_each(strip);
        if had_properties && properties.is_empty() {
            node.remove("properties");
        }
    }
}

fn is_wholly_ours(property: &mut Json) -> bool {
    property.may_contain(PREFIX) && matches!(Mark::on(property), Some(Mark::Field | Mark::Added))
}

/// Whether a line is a mark of any format. An owner's example may well be a label such as `statline.dev/project`.
fn is_mark(line: &str) -> bool {
    let format = line.strip_prefix(PREFIX).and_then(|rest| rest.strip_prefix('v')?.split_once('/'));
    format.is_some_and(|(number, _)| number.parse::<u32>().is_ok())
}

fn lines(node: &mut Json) -> Vec<String> {
    let mut lines = Vec::new();
    for key in [EXAMPLE, TITLE] {
        let text: String = node.read(key).unwrap_or_default();
        lines.extend(text.split('\n').filter(|line| is_mark(line)).map(str::to_owned));
    }
    lines
}

fn add_line(node: &mut Json, line: &str) {
    let is_ours = node.read::<String>(EXAMPLE).is_some_and(|example| is_mark(&example));
    let key = if is_ours || !node.has(EXAMPLE) { EXAMPLE } else { TITLE };
    match node.read::<String>(key) {
        Some(text) if !text.is_empty() => node.set(key, format!("{text}\n{line}")),
        _ => node.set(key, line),
    }
}

fn remove_line(node: &mut Json, unwanted: &str) {
    for key in [EXAMPLE, TITLE] {
        let Some(text) = node.read::<String>(key) else { continue };
        let kept = Vec::from_iter(text.split('\n').filter(|line| *line != unwanted));
        if kept.is_empty() {
            node.remove(key);
        } else {
            node.set(key, kept.join("\n"));
        }
    }
}
