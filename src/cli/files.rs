//! Reads what `kubectl -f` reads: YAML or JSON, several documents, a `List`, a folder, `-`.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::de::DeserializeOwned;
use serde_json::Value;
use statline_cel::Reads;
use statline_core::api::meta::Key;

use super::manifest::Manifest;

const SIZE_LIMIT: u64 = 256 << 20;

/// One object. It is kept as text, which is several times smaller than its parsed value.
pub struct Document {
    /// The file, and the object's place in it, for messages.
    pub origin: String,
    pub json: Box<str>,
}

impl Document {
    pub fn new(origin: String, object: &Value) -> Self {
        Self { origin, json: object.to_string().into() }
    }

    pub fn object(&self) -> Value {
        serde_json::from_str(&self.json).unwrap_or_default()
    }
}

/// What says which object a document is.
pub struct Head {
    pub api_version: String,
    pub kind: String,
    pub key: Key,
    pub version: Option<u64>,
    /// It has been on a server.
    pub is_dumped: bool,
}

impl Head {
    pub fn of(document: &Document) -> Result<Self> {
        const PATHS: [&str; 7] = [
            "apiVersion",
            "kind",
            "metadata.name",
            "metadata.namespace",
            "metadata.resourceVersion",
            "metadata.uid",
            "metadata.creationTimestamp",
        ];
        let head = Reads::of_paths(&PATHS).project(&document.json).with_context(|| document.origin.clone())?;
        let text = |path: &str| head.pointer(&format!("/{}", path.replace('.', "/"))).and_then(Value::as_str);
        let required =
            |path| text(path).with_context(|| format!("{}: {path} is missing or is not a string", document.origin));
        Ok(Self {
            api_version: required("apiVersion")?.to_owned(),
            kind: required("kind")?.to_owned(),
            key: Key::new(text("metadata.namespace").unwrap_or_default(), required("metadata.name")?),
            version: text("metadata.resourceVersion").and_then(|version| version.parse().ok()),
            is_dumped: text("metadata.uid").is_some() && text("metadata.creationTimestamp").is_some(),
        })
    }
}

pub fn objects(paths: &[PathBuf]) -> Result<Vec<Document>> {
    let mut documents = Vec::new();
    for path in paths {
        for file in expand(path)? {
            let manifests: Vec<Option<Manifest>> =
                read(&file).and_then(|text| parse(&text)).with_context(|| name(&file))?;
            if manifests.iter().all(Option::is_none) {
                // What a failed `kubectl get > dump.yaml` leaves behind.
                ensure!(path.is_dir(), "{}: it is empty", name(&file));
                super::note(format_args!("warning: {}: it is empty", name(&file)));
            }
            let mut objects = Vec::new();
            manifests.into_iter().flatten().for_each(|manifest| manifest.flatten(&mut objects));
            for (at, json) in objects.into_iter().enumerate() {
                let origin = format!("{}, object {}", name(&file), at + 1);
                ensure!(json.starts_with('{'), "{origin}: expected a mapping with apiVersion and kind");
                documents.push(Document { origin, json });
            }
        }
    }
    Ok(documents)
}

/// The documents of one file, less the empty ones.
pub fn values(path: &Path) -> Result<Vec<Value>> {
    let mut values: Vec<Value> = read(path).and_then(|text| parse(&text)).with_context(|| name(path))?;
    values.retain(|value| !value.is_null());
    Ok(values)
}

fn name(path: &Path) -> String {
    if path == "-" { "standard input".to_owned() } else { path.display().to_string() }
}

pub fn is_named_as_manifest(path: &Path) -> bool {
    path.extension().is_some_and(|end| ["yaml", "yml", "json"].iter().any(|known| end == *known))
}

pub fn expand(path: &Path) -> Result<Vec<PathBuf>> {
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
    let mut text = String::with_capacity(path.metadata().map_or(0, |file| file.len() as usize + 1));
    decoder.by_ref().take(SIZE_LIMIT + 1).read_to_string(&mut text)?;
    if text.len() as u64 > SIZE_LIMIT { Err(too_large()) } else { Ok(text) }
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<Vec<T>> {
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
