//! A CRD as raw JSON, with the overlay going on and coming off. A typed round trip would lose fields.

use std::collections::{BTreeMap, BTreeSet};

use kube::core::ApiResource;
use serde::Deserialize;
use serde_json::{Value, json, value::RawValue};

use super::{
    ANNOTATION, Error, FieldSchema, Omission, Overlay, PrinterColumn, SIZE_LIMIT, columns, descriptions,
    fields::{self, ROOT, SELECTABLE, STATUS},
    json::Json,
    mark::{self, Mark, Record},
};

const COLUMNS: &str = "additionalPrinterColumns";
/// The server's limit, less room for the hand-back note.
const ANNOTATIONS_LIMIT: usize = 256 * 1024 - 2048;

#[derive(Clone, Debug)]
pub struct Crd<'a> {
    pub metadata: Metadata,
    head: Head,
    versions: Json<'a>,
    /// The size of everything but the versions.
    rest: usize,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Metadata {
    pub name: String,
    pub uid: String,
    pub generation: i64,
    pub resource_version: String,
    pub annotations: Option<BTreeMap<String, String>>,
    pub managed_fields: Vec<Value>,
}

#[derive(Clone, Debug, Deserialize)]
struct Head {
    group: String,
    names: Names,
    scope: String,
    #[serde(default)]
    conversion: Value,
}

#[derive(Clone, Debug, Deserialize)]
struct Names {
    kind: String,
    plural: String,
}

/// How to reach a CRD's objects, and which display fields its schema has right now.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub resource: ApiResource,
    pub namespaced: bool,
    /// The versions in which an object has the same content as in `resource`, and our fields.
    pub versions: Vec<String>,
    pub fields: Vec<LiveField>,
    /// The owner may keep fields in the status that its schema does not name.
    pub schemaless_status: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LiveField {
    pub name: String,
    /// `None` takes any value.
    pub r#type: Option<String>,
}

impl<'a> Crd<'a> {
    pub fn parse(text: &'a str) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Parts<Spec> {
            #[serde(default)]
            metadata: Metadata,
            spec: Spec,
        }
        #[derive(Deserialize)]
        struct Versions<'a> {
            #[serde(borrow)]
            versions: &'a RawValue,
        }
        let Parts { metadata, spec } = serde_json::from_str::<Parts<&RawValue>>(text)?;
        let Versions { versions } = serde_json::from_str(spec.get())?;
        let rest = text.len() - versions.get().len();
        Ok(Self { metadata, head: serde_json::from_str(spec.get())?, versions: Json::Raw(versions), rest })
    }

    /// The CRD as its owner gave it.
    pub fn strip(&self) -> Result<Self, Error> {
        let mut crd = self.clone();
        crd.metadata.annotations.as_mut().map(|annotations| annotations.remove(ANNOTATION));
        for version in crd.versions.items() {
            let Some(root) = version.at(&ROOT) else { continue };
            let record = Record::take(root)?.unwrap_or_default();
            mark::strip(root);
            if !record.columns.is_empty() {
                let columns = columns::owners(version.read(COLUMNS).unwrap_or_default(), &record);
                version.set_list(COLUMNS, columns.iter().map(|column| json!(column)).collect());
            }
            let mut selectable: Vec<Value> = version.read(SELECTABLE).unwrap_or_default();
            selectable.retain(|entry| record.selectable.iter().all(|path| entry["jsonPath"] != *path));
            version.set_list(SELECTABLE, selectable);
        }
        Ok(crd)
    }

    /// The CRD with `overlay` in place of any earlier one, and what had to be left out.
    pub fn with(&self, overlay: &Overlay) -> Result<(Self, BTreeSet<Omission>), Error> {
        let mut crd = self.strip()?;
        let mut omissions = BTreeSet::new();
        if *overlay == Overlay::default() {
            return Ok((crd, omissions));
        }

        let mut versions = crd.workable_versions();
        let (owned, ours): (Vec<&FieldSchema>, Vec<&FieldSchema>) = (overlay.fields.iter())
            .partition(|field| versions.iter_mut().any(|version| fields::property(version, &field.name).is_some()));
        omissions.extend(owned.iter().map(|field| Omission::FieldOwned(field.name.clone())));
        for (index, version) in versions.into_iter().enumerate() {
            // Older versions may well lack a column or a path. Only the first, the storage version, is reported on.
            let mut missed = BTreeSet::new();
            decorate(version, overlay, &ours, &mut missed);
            omissions.extend(missed.into_iter().filter(|_| index == 0));
        }

        let annotations = crd.metadata.annotations.get_or_insert_default();
        annotations.insert(ANNOTATION.to_owned(), mark::FORMAT.to_owned());
        if annotations.iter().map(|(key, value)| key.len() + value.len()).sum::<usize>() > ANNOTATIONS_LIMIT {
            return Err(Error::AnnotationsFull);
        }
        match crd.size() {
            size if size > SIZE_LIMIT => Err(Error::TooLarge(size)),
            _ => Ok((crd, omissions)),
        }
    }

    /// The size as the server writes it, which is with six bytes for each of `<`, `>` and `&`.
    pub fn size(&self) -> usize {
        let versions = self.versions_json();
        self.rest + versions.len() + 5 * versions.bytes().filter(|byte| b"<>&".contains(byte)).count()
    }

    pub fn versions_json(&self) -> String {
        serde_json::to_string(&self.versions).unwrap_or_default()
    }

    pub fn annotation(&self, key: &str) -> Option<&String> {
        self.metadata.annotations.as_ref()?.get(key)
    }

    /// Whether `self`, as read from the server, is already `desired`. A server that `drops_selectable` fields must
    /// not look like a difference.
    pub fn is(&self, desired: &Self, drops_selectable: bool) -> bool {
        let mut wanted = self.storable(desired.clone(), drops_selectable);
        self.annotation(ANNOTATION) == desired.annotation(ANNOTATION)
            && self.versions.clone().same(&mut wanted.versions)
    }

    /// `desired` without selectable fields, if the server may be one that drops them and `self` has none either.
    pub fn storable(&self, mut desired: Self, drops_selectable: bool) -> Self {
        if drops_selectable && !self.any_version_has(SELECTABLE) {
            desired.versions.items().iter_mut().for_each(|version| version.remove(SELECTABLE));
        }
        desired
    }

    /// Whether `desired` differs between versions in a part that all versions of `self` share. The server folds such a
    /// part into one and fails to unfold it after a webhook, so it would refuse the write as invalid.
    pub fn is_split_by(&self, desired: &Self) -> bool {
        let is_shared = |crd: &Self, part: &str| {
            let mut versions = crd.versions.clone();
            let Some((first, rest)) = versions.items().split_first_mut() else { return false };
            let Some(first) = first.at(&[part]) else { return false };
            rest.iter_mut().all(|other| other.at(&[part]).is_some_and(|other| other.same(first)))
        };
        (["schema", COLUMNS, SELECTABLE].into_iter())
            .any(|part| is_shared(self, part) && !is_shared(desired, part) && desired.any_version_has(part))
    }

    fn any_version_has(&self, part: &str) -> bool {
        self.versions.clone().items().iter_mut().any(|version| version.has(part))
    }

    /// A JSON Patch from `self` to `desired`, after the operations in `first`.
    pub fn patch_to(&self, desired: &Self, first: &[Value]) -> String {
        let annotations = json!({
            "op": "add",
            "path": "/metadata/annotations",
            "value": desired.metadata.annotations.clone().unwrap_or_default(),
        });
        let changed = self.metadata.annotations != desired.metadata.annotations;
        let before: String = first.iter().chain(changed.then_some(&annotations)).map(|op| format!("{op},")).collect();
        format!(r#"[{before}{{"op":"replace","path":"/spec/versions","value":{}}}]"#, desired.versions_json())
    }

    /// The versions that get the overlay, the storage version first. A conversion webhook would drop our fields on
    /// the way to any other.
    fn workable_versions(&mut self) -> Vec<&mut Json<'a>> {
        let converts = self.head.conversion["strategy"] == "Webhook";
        let mut versions = Vec::new();
        for version in self.versions.items() {
            if version.read("storage") == Some(true) {
                versions.insert(0, version);
            } else if version.read("served") == Some(true) && !converts {
                versions.push(version);
            }
        }
        versions
    }

    pub(super) fn storage_schema(&mut self) -> Option<&mut Json<'a>> {
        self.workable_versions().into_iter().next()?.at(&ROOT)
    }

    pub fn served_versions(&mut self) -> Vec<String> {
        let versions = self.versions.items().iter_mut();
        versions.filter_map(|version| version.read::<bool>("served")?.then(|| version.read("name"))?).collect()
    }

    pub fn resource(&self, version: &str) -> ApiResource {
        let Head { group, names, .. } = &self.head;
        ApiResource {
            group: group.clone(),
            version: version.to_owned(),
            api_version: format!("{group}/{version}"),
            kind: names.kind.clone(),
            plural: names.plural.clone(),
        }
    }

    pub fn is_namespaced(&self) -> bool {
        self.head.scope == "Namespaced"
    }

    /// `None` if no version that we can work in is served.
    pub fn shape(&mut self) -> Option<Shape> {
        let served = self.served_versions();
        let mut described: Vec<(String, Vec<LiveField>, bool)> = (self.workable_versions().into_iter())
            .map(|version| {
                let schemaless = version.at(&STATUS).is_some_and(descriptions::is_schemaless);
                (version.read("name").unwrap_or_default(), live_fields(version), schemaless)
            })
            .collect();
        // What the storage version lacks would be pruned, whichever version it is written in.
        let stored = described.first()?.1.clone();
        described.retain(|(name, fields, _)| served.contains(name) && *fields == stored);
        let (version, _, schemaless_status) = described.first()?.clone();
        Some(Shape {
            resource: self.resource(&version),
            namespaced: self.is_namespaced(),
            versions: described.into_iter().map(|(name, ..)| name).collect(),
            fields: stored,
            schemaless_status,
        })
    }

    /// The columns that kubectl shows after NAME.
    pub fn columns(&mut self, version: &str) -> Vec<PrinterColumn> {
        let mut versions = self.versions.items().iter_mut();
        let columns = versions.find_map(|v| (v.read::<String>("name")? == version).then(|| v.read(COLUMNS))?);
        columns.unwrap_or_else(|| vec![PrinterColumn::age()])
    }
}

fn decorate(version: &mut Json, overlay: &Overlay, ours: &[&FieldSchema], omissions: &mut BTreeSet<Omission>) {
    let mut record = Record { selectable: fields::add(version, ours, omissions), ..Record::default() };

    if !overlay.layouts.is_empty() {
        let shown: BTreeMap<&str, PrinterColumn> = (overlay.fields.iter())
            .filter_map(|field| Some((field.name.as_str(), fields::column(version, field)?)))
            .collect();
        record.owner_columns = version.read(COLUMNS).unwrap_or_default();
        let columns = overlay.layouts.iter().fold(record.owner_columns.clone(), |columns, layout| {
            columns::lay_out(columns, layout, |field| shown.get(field).cloned(), omissions)
        });
        record.columns = columns.iter().map(PrinterColumn::identity).collect();
        version.set_list(COLUMNS, columns.iter().map(|column| json!(column)).collect());
    }

    if let Some(root) = version.at(&ROOT) {
        omissions.extend(descriptions::add_all(root, &overlay.descriptions));
        record.put(root);
    }
}

fn live_fields(version: &mut Json) -> Vec<LiveField> {
    let properties = version.at(&STATUS).and_then(|status| status.at(&["properties"])?.object());
    (properties.into_iter().flatten())
        .filter_map(|(name, property)| {
            (Mark::on(property)? == Mark::Field)
                .then(|| LiveField { name: name.clone(), r#type: property.read("type") })
        })
        .collect()
}

impl LiveField {
    pub fn accepts(&self, value: &Value) -> bool {
        match self.r#type.as_deref() {
            Some("string") => value.is_string(),
            Some("integer") => value.is_i64(),
            Some("boolean") => value.is_boolean(),
            other => other.is_none(),
        }
    }
}
