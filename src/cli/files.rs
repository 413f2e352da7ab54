//! Reads what `kubectl -f` reads: YAML or JSON, several documents, a `List`, a folder, `-`.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::Value;

const SIZE_LIMIT: u64 = 256 << 20;

pub struct Document {
    /// The file, and the object's place in it, for messages.
    pub origin: String,
    pub object: Value,
}

pub fn objects(paths: &[PathBuf]) -> Result<Vec<Document>> {
    let mut documents = Vec::new();
    for path in paths {
        for file in expand(path)? {
            let mut objects = Vec::new();
            values(&file)?.into_iter().for_each(|value| flatten(value, &mut objects));
            for (at, mut object) in objects.into_iter().enumerate() {
                let origin = format!("{}, object {}", name(&file), at + 1);
                ensure!(object.is_object(), "{origin}: expected a mapping with apiVersion and kind");
                drop_nulls(&mut object);
                documents.push(Document { origin, object });
            }
        }
    }
    Ok(documents)
}

/// The documents of one file, less the empty ones.
pub fn values(path: &Path) -> Result<Vec<Value>> {
    let mut values = read(path).and_then(|text| parse(&text)).with_context(|| name(path))?;
    values.retain(|value| !value.is_null());
    Ok(values)
}

fn name(path: &Path) -> String {
    if path == "-" { "standard input".to_owned() } else { path.display().to_string() }
}

pub fn is_named_as_manifest(path: &Path) -> bool {
    path.extension().is_some_and(|end| ["yaml", "yml", "json"].iter().any(|known| end == *known))
}

fn expand(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries =
        path.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>());
    let mut files = entries.with_context(|| name(path))?;
    files.retain(|file| file.is_file() && is_named_as_manifest(file));
    files.sort();
    ensure!(!files.is_empty(), "{}: the folder has no .yaml, .yml or .json file", name(path));
    Ok(files)
}

fn read(path: &Path) -> Result<String> {
    let too_large = || anyhow!("larger than the limit of {} MiB", SIZE_LIMIT >> 20);
    if path != "-" && path.metadata()?.len() > SIZE_LIMIT {
        return Err(too_large());
    }
    let source: Box<dyn Read> = if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).utf8_passthru(true).build(source);
    let text = io::read_to_string(decoder.by_ref().take(SIZE_LIMIT + 1))?;
    if text.len() as u64 > SIZE_LIMIT { Err(too_large()) } else { Ok(text) }
}

fn parse(text: &str) -> Result<Vec<Value>> {
    // JSON values one after another, as jq prints them, are not YAML.
    if text.trim_start().starts_with('{')
        && let Ok(values) = serde_json::Deserializer::from_str(text).into_iter().collect()
    {
        return Ok(values);
    }
    // The defaults suit a configuration file. Here the size is limited, and aliases have limits of their own.
    let budget = serde_saphyr::budget! {
        max_documents: usize::MAX,
        max_events: usize::MAX,
        max_nodes: usize::MAX,
        max_total_scalar_bytes: 2 * SIZE_LIMIT as usize,
        max_depth: 120,
        enforce_alias_anchor_ratio: false,
    };
    // To kubectl, 0755 is octal.
    let options = serde_saphyr::options! { budget: budget, with_snippet: false, legacy_octal_numbers: true };
    match serde_saphyr::from_multiple_with_options(text, options) {
        Ok(values) => Ok(values),
        Err(error) => {
            bail!("not valid YAML or JSON: {}", error.render_with_formatter(&serde_saphyr::UserMessageFormatter))
        }
    }
}

fn flatten(mut value: Value, objects: &mut Vec<Value>) {
    let item_kind = value["kind"].as_str().and_then(|kind| kind.strip_suffix("List")).map(str::to_owned);
    let has_items = value.get("items").is_some_and(|items| items.is_array() || items.is_null());
    let (Some(item_kind), true) = (item_kind, has_items) else {
        return objects.push(value);
    };
    let Value::Array(items) = value["items"].take() else { return };
    for mut item in items {
        // The items of a typed list may leave their type to the list.
        if !item_kind.is_empty()
            && let Some(item) = item.as_object_mut()
        {
            item.entry("kind").or_insert(item_kind.as_str().into());
            item.entry("apiVersion").or_insert(value["apiVersion"].clone());
        }
        flatten(item, objects);
    }
}

/// As the API server does with `labels:` and nothing after it.
fn drop_nulls(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        Value::Object(object) => {
            object.retain(|_, value| !value.is_null());
            object.values_mut().for_each(drop_nulls);
        }
        _ => {}
    }
}
