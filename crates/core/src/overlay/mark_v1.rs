//! The marks that 0.1.0 and 0.2.0 wrote, which are `externalDocs` entries. They are read and removed, never written.

use serde_json::Value;

use super::{
    Error,
    json::Json,
    mark::{Mark, PREFIX, Record},
};

pub const FORMAT: &str = "v1";
const KEY: &str = "externalDocs";
const RECORD: &str = "statline.dev/v1/record";

fn url(node: &mut Json) -> Option<String> {
    node.at(&[KEY])?.read("url")
}

pub fn on(node: &mut Json) -> Option<Mark> {
    match url(node)?.as_str() {
        "statline.dev/v1/field" => Some(Mark::Field),
        "statline.dev/v1/added" => Some(Mark::Added),
        "statline.dev/v1/described" => Some(Mark::Described),
        _ => None,
    }
}

pub fn remove(node: &mut Json) {
    if on(node).is_some() {
        node.remove(KEY);
    }
}

/// The record is JSON, in the entry's description.
fn record_json(root: &mut Json) -> Option<Value> {
    if url(root)? != RECORD {
        return None;
    }
    let text: String = root.at(&[KEY])?.read("description")?;
    serde_json::from_str(&text).ok()
}

pub fn record(root: &mut Json) -> Option<Record> {
    serde_json::from_value(record_json(root)?).ok()
}

/// The record took the place of the root's own entry, and holds it. That entry goes back.
pub fn take_record(root: &mut Json) -> Result<Option<Record>, Error> {
    if !url(root).is_some_and(|url| url.starts_with(PREFIX)) {
        return Ok(None);
    }
    let record = record(root).ok_or(Error::UnknownMark)?;
    match record_json(root).and_then(|json| json.get(KEY).cloned()) {
        Some(displaced) => root.set(KEY, displaced),
        None => root.remove(KEY),
    }
    Ok(Some(record))
}
