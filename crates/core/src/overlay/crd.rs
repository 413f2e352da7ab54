//! A CRD as raw JSON, with the overlay going on and coming off. A typed round trip would lose fields.

use std::collections::{BTreeMap, BTreeSet};

use kube::core::{ApiResource, Version};
use serde::Deserialize;
use serde_json::{Value, json, value::RawValue};

use super::{
    ANNOTATION, Error, FieldSchema, Omission, Overlay, PrinterColumn, SIZE_LIMIT, STAND_BACK, columns, descriptions,
    fields::{self, ROOT, SELECTABLE},
    json::Json,
    mark::{self, Record},
    mark_v1, shape,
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

    /// Whether its overlay is from a release up to 0.2.
    pub fn has_first_marks(&self) -> bool {
        self.annotation(ANNOTATION).is_some_and(|format| format == mark_v1::FORMAT)
    }

    /// The CRD as its owner gave it.
    pub fn strip(&self) -> Result<Self, Error> {
        let mut crd = self.without_overlay()?;
        if let Some(annotations) = &mut crd.metadata.annotations {
            annotations.remove(STAND_BACK);
        }
        Ok(crd)
    }

    fn without_overlay(&self) -> Result<Self, Error> {
        let mut crd = self.clone();
        let format = crd.metadata.annotations.as_mut().and_then(|annotations| annotations.remove(ANNOTATION));
        // A later release may keep its marks where this one would not see them.
        if format.is_some_and(|format| format != mark::FORMAT && format != mark_v1::FORMAT) {
            return Err(Error::UnknownMark);
        }
        for version in crd.versions.items() {
            let Some(root) = version.at(&ROOT) else { continue };
            let records = Record::take_all(root)?;
            mark::strip(root);
            for record in records {
                if !record.columns.is_empty() {
                    let columns = columns::owners(version.read(COLUMNS).unwrap_or_default(), &record);
                    version.set_list(COLUMNS, columns.iter().map(|column| json!(column)).collect());
                }
                remove_selectable(version, &record);
            }
        }
        Ok(crd)
    }

    /// The CRD with `overlay` in place of any earlier one, and what had to be left out. [`STAND_BACK`] stays for as
    /// long as there is an overlay.
    pub fn with(&self, overlay: &Overlay) -> Result<(Self, BTreeSet<Omission>), Error> {
        let mut omissions = BTreeSet::new();
        if *overlay == Overlay::default() {
            return Ok((self.strip()?, omissions));
        }
        let mut crd = self.without_overlay()?;

        let mut ours: Vec<&FieldSchema> = Vec::new();
        for field in &overlay.fields {
            let mut versions = crd.workable_versions();
            if versions.iter_mut().any(|version| fields::property(version, &field.name).is_some()) {
                omissions.insert(Omission::FieldOwned(field.name.clone()));
            } else {
                ours.push(field);
            }
        }
        crd.decorate(overlay, &ours, &mut omissions);
        crd.keep_selectable_fields_apart();

        let annotations = crd.metadata.annotations.get_or_insert_default();
        annotations.insert(ANNOTATION.to_owned(), mark::FORMAT.to_owned());
        if annotations.iter().map(|(key, value)| key.len() + value.len()).sum::<usize>() > ANNOTATIONS_LIMIT {
            return Err(Error::AnnotationsFull);
        }
        let size = crd.size();
        if size > SIZE_LIMIT {
            return Err(Error::TooLarge(size));
        }
        Ok((crd, omissions))
    }

    /// The storage version goes first, since the others can have only the fields that it has.
    fn decorate(&mut self, overlay: &Overlay, ours: &[&FieldSchema], omissions: &mut BTreeSet<Omission>) {
        let preferred = self.preferred_version();
        let converts = self.converts();
        let mut versions = self.used_versions().into_iter();
        let Some(stored) = versions.next() else { return };
        let has_fields = decorate(stored, overlay, ours, omissions);

        // Conversion would drop the fields on the way to any other version.
        let elsewhere = if has_fields && !converts { ours } else { &[] };
        for version in versions {
            // Other versions may well lack a column or a path, which is not worth a report.
            let has_them_too = decorate(version, overlay, elsewhere, &mut BTreeSet::new());
            let name = shape::name(version);
            if has_fields && !has_them_too && preferred.as_ref() == Some(&name) {
                omissions.insert(Omission::NotInPreferredVersion { preferred: name, stored: shape::name(stored) });
            }
        }
    }

    /// The server folds a list that all versions share into one, and then refuses it unless they share their schema
    /// too. So the version that matters least goes without ours.
    fn keep_selectable_fields_apart(&mut self) {
        if !self.is_shared(SELECTABLE) || self.is_shared("schema") {
            return;
        }
        let versions = self.versions.items();
        let rank =
            |version: &mut Json| (version.read::<bool>("served"), Version::parse(&shape::name(version)).priority());
        let Some(least) = (0..versions.len()).min_by_key(|at| rank(&mut versions[*at])) else { return };
        let record = versions[least].at(&ROOT).and_then(Record::read).unwrap_or_default();
        remove_selectable(&mut versions[least], &record);
    }

    fn is_shared(&self, part: &str) -> bool {
        let mut versions = self.versions.clone();
        let Some((first, rest)) = versions.items().split_first_mut() else { return false };
        let Some(first) = first.at(&[part]) else { return false };
        rest.iter_mut().all(|other| other.at(&[part]).is_some_and(|other| other.same(first)))
    }

    pub fn size(&self) -> usize {
        self.rest + super::stored_size(&self.versions_json())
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
        [ANNOTATION, STAND_BACK].iter().all(|key| self.annotation(key) == desired.annotation(key))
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
        let is_split = |part: &str| self.is_shared(part) && !desired.is_shared(part) && desired.any_version_has(part);
        ["schema", COLUMNS, SELECTABLE].into_iter().any(is_split)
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
        let mut before: String = first.iter().map(|operation| format!("{operation},")).collect();
        if self.metadata.annotations != desired.metadata.annotations {
            before += &format!("{annotations},");
        }
        format!(r#"[{before}{{"op":"replace","path":"/spec/versions","value":{}}}]"#, desired.versions_json())
    }

    fn converts(&self) -> bool {
        self.head.conversion["strategy"] == "Webhook"
    }

    /// The storage version, and then the others that are served.
    fn used_versions(&mut self) -> Vec<&mut Json<'a>> {
        let mut versions = Vec::new();
        for version in self.versions.items() {
            if version.read("storage") == Some(true) {
                versions.insert(0, version);
            } else if version.read("served") == Some(true) {
                versions.push(version);
            }
        }
        versions
    }

    /// The versions that can have display fields, the storage version first.
    pub(super) fn workable_versions(&mut self) -> Vec<&mut Json<'a>> {
        let converts = self.converts();
        let mut versions = self.used_versions();
        if converts {
            versions.truncate(1);
        }
        versions
    }

    pub(super) fn storage_schema(&mut self) -> Option<&mut Json<'a>> {
        self.workable_versions().into_iter().next()?.at(&ROOT)
    }

    pub(super) fn schema(&mut self, version: &str) -> Option<&mut Json<'a>> {
        self.version(version)?.at(&ROOT)
    }

    fn version(&mut self, name: &str) -> Option<&mut Json<'a>> {
        let versions = self.versions.items();
        let position = versions.iter_mut().position(|version| shape::name(version) == name)?;
        versions.get_mut(position)
    }

    /// The [`Overlay::settings`] of the overlay that is on it. Marks of format v1 have none.
    pub fn settings(&mut self) -> BTreeMap<String, String> {
        self.storage_schema().and_then(Record::read).unwrap_or_default().settings
    }

    pub fn served_versions(&mut self) -> Vec<String> {
        let mut names = Vec::new();
        for version in self.versions.items() {
            if version.read("served") == Some(true) {
                names.push(shape::name(version));
            }
        }
        names
    }

    pub fn resource(&self, version: &str) -> ApiResource {
        let Head { group, names, .. } = &self.head;
        ApiResource {
            group: group.clone(),
            version: version.to_owned(),
            api_version: if group.is_empty() { version.to_owned() } else { format!("{group}/{version}") },
            kind: names.kind.clone(),
            plural: names.plural.clone(),
        }
    }

    pub fn has_status_subresource(&self) -> bool {
        self.clone()
            .workable_versions()
            .first_mut()
            .is_some_and(|stored| stored.at(&["subresources", "status"]).is_some())
    }

    pub fn is_namespaced(&self) -> bool {
        self.head.scope == "Namespaced"
    }

    /// The version that plain kubectl asks for.
    pub fn preferred_version(&mut self) -> Option<String> {
        self.served_versions().into_iter().max_by_key(|name| Version::parse(name).priority())
    }

    /// The columns that kubectl shows after NAME.
    pub fn columns(&mut self, version: &str) -> Vec<PrinterColumn> {
        let columns = self.version(version).and_then(|version| version.read(COLUMNS));
        columns.unwrap_or_else(|| vec![PrinterColumn::age()])
    }
}

fn remove_selectable(version: &mut Json, record: &Record) {
    let mut selectable: Vec<Value> = version.read(SELECTABLE).unwrap_or_default();
    selectable.retain(|entry| record.selectable.iter().all(|path| entry["jsonPath"] != *path));
    version.set_list(SELECTABLE, selectable);
}

/// Returns whether the version got the fields.
fn decorate(version: &mut Json, overlay: &Overlay, ours: &[&FieldSchema], omissions: &mut BTreeSet<Omission>) -> bool {
    let mut record = Record { settings: overlay.settings.clone(), ..Record::default() };
    let mut has_fields = false;
    if !ours.is_empty() {
        match fields::add(version, ours, overlay.writes_to_object || is_only_retiring(overlay)) {
            Ok(()) => has_fields = true,
            Err(omission) => {
                omissions.insert(omission);
            }
        }
    }
    if has_fields {
        record.selectable = fields::make_selectable(version, ours, &overlay.selectable_if_possible, omissions);
        record.retiring.clone_from(&overlay.retiring);
    }

    if !overlay.layouts.is_empty() || (has_fields && !overlay.added_columns.is_empty()) {
        let mut shown: BTreeMap<&str, PrinterColumn> = BTreeMap::new();
        for field in &overlay.fields {
            if let Some(column) = fields::column(version, field) {
                shown.insert(&field.name, column);
            }
        }
        record.owner_columns = version.read(COLUMNS).unwrap_or_default();
        let mut columns = record.owner_columns.clone();
        for layout in &overlay.layouts {
            columns = columns::lay_out(columns, layout, &shown, omissions);
        }
        columns::add(&mut columns, &overlay.added_columns, &shown);
        record.columns = columns.iter().map(PrinterColumn::identity).collect();
        version.set_list(COLUMNS, columns.iter().map(|column| json!(column)).collect());
    }

    if let Some(root) = version.at(&ROOT) {
        omissions.extend(descriptions::add_all(root, &overlay.descriptions));
        record.put(root);
    }
    has_fields
}

/// Values that were written to the object must be removed from there too, after the policy that asked for it is gone.
fn is_only_retiring(overlay: &Overlay) -> bool {
    overlay.fields.len() == overlay.retiring.len()
}
