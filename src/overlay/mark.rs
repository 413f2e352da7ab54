//! The marks that tell our parts of a CRD from the owner's. Users store these: docs/architecture.md has the format.
//!
//! They are `externalDocs` entries, which the server keeps but neither enforces nor publishes.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Error, columns::PrinterColumn, json::Json};

/// On the CRD's metadata, so that a metadata-only list finds an overlay whose policy is gone. Its value is the format.
pub const ANNOTATION: &str = "statline.dev/overlay";
pub const FORMAT: &str = "v1";

const KEY: &str = "externalDocs";
const PREFIX: &str = "statline.dev/";
const RECORD: &str = "statline.dev/v1/record";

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
    fn url(self) -> &'static str {
        match self {
            Self::Field => "statline.dev/v1/field",
            Self::Added => "statline.dev/v1/added",
            Self::Described => "statline.dev/v1/described",
        }
    }

    pub fn on(node: &mut Json) -> Option<Self> {
        let url = url(node)?;
        [Self::Field, Self::Added, Self::Described].into_iter().find(|mark| mark.url() == url)
    }

    /// False if the owner has put a link where the mark would go.
    pub fn fits(node: &mut Json) -> bool {
        !node.has(KEY)
    }

    pub fn put(self, node: &mut Json) {
        node.set(KEY, json!({ "url": self.url() }));
    }
}

fn url(node: &mut Json) -> Option<String> {
    node.at(&[KEY])?.read("url")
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
    /// The owner's own link, which the record displaces.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub external_docs: Option<Value>,
}

impl Record {
    pub fn put(mut self, root: &mut Json) {
        self.external_docs = root.read(KEY);
        root.set(KEY, json!({ "url": RECORD, "description": json!(self).to_string() }));
    }

    pub fn read(root: &mut Json) -> Option<Self> {
        if url(root)? != RECORD {
            return None;
        }
        let text: String = root.at(&[KEY])?.read("description")?;
        serde_json::from_str(&text).ok()
    }

    pub fn take(root: &mut Json) -> Result<Option<Self>, Error> {
        match url(root) {
            Some(url) if url == RECORD => {}
            Some(url) if url.starts_with(PREFIX) => return Err(Error::UnknownMark),
            _ => return Ok(None),
        }
        let mut record = Self::read(root).ok_or(Error::UnknownMark)?;
        match record.external_docs.take() {
            Some(docs) => root.set(KEY, docs),
            None => root.remove(KEY),
        }
        Ok(Some(record))
    }
}

/// Takes everything marked out of a schema.
pub fn strip(node: &mut Json) {
    if !node.may_contain(PREFIX) {
        return;
    }
    if Mark::on(node) == Some(Mark::Described) {
        node.remove(KEY);
        node.remove("description");
    }
    for key in ["items", "additionalProperties"] {
        node.at(&[key]).map(strip);
    }
    if let Some(properties) = node.at(&["properties"]).and_then(Json::object) {
        let before = properties.len();
        properties.retain(|_, child| {
            !child.may_contain(PREFIX) || !matches!(Mark::on(child), Some(Mark::Field | Mark::Added))
        });
        properties.values_mut().for_each(strip);
        if properties.is_empty() && before > 0 {
            node.remove("properties");
        }
    }
}
