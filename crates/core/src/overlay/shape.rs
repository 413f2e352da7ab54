//! What a CRD says about its objects and their display fields, as it is right now.

use kube::core::ApiResource;
use serde_json::Value;

use super::{
    Crd, descriptions,
    fields::{ROOT, STATUS},
    json::Json,
    mark::{Mark, Record},
    rules,
};
use crate::related::{Kind, Numbers, Ours};

#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub resource: ApiResource,
    pub namespaced: bool,
    /// The versions in which an object has the same content as in `resource`, and our fields.
    pub versions: Vec<String>,
    pub fields: Vec<LiveField>,
    /// The owner may keep fields in the status that its schema does not name.
    pub schemaless_status: bool,
    /// Without it, the status is written with the rest of the object.
    pub status_subresource: bool,
    /// The owner's rules would refuse its own first status if ours came before it.
    pub owner_creates_status: bool,
    pub numbers: Numbers,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LiveField {
    pub name: String,
    /// `None` takes any value.
    pub r#type: Option<String>,
    /// Its values are being removed, and then its schema will be.
    pub retiring: bool,
}

impl LiveField {
    pub fn accepts(&self, value: &Value) -> bool {
        match self.r#type.as_deref() {
            Some("string") => value.is_string(),
            Some("integer") => value.is_i64(),
            Some("number") => value.is_number(),
            Some("boolean") => value.is_boolean(),
            Some("object") => value.is_object(),
            Some("array") => value.is_array(),
            other => other.is_none(),
        }
    }
}

impl Shape {
    pub fn kind(&self) -> Kind {
        Kind {
            api_version: self.resource.api_version.clone(),
            name: self.resource.kind.clone(),
            ours: Ours {
                fields: self.fields.iter().map(|field| field.name.clone()).collect(),
                generation: !self.status_subresource && !self.fields.is_empty(),
            },
            numbers: self.numbers.clone(),
        }
    }
}

impl Crd<'_> {
    /// `None` if no version that we can work in is served.
    pub fn shape(&mut self) -> Option<Shape> {
        let served = self.served_versions();
        // What the storage version lacks would be pruned, whichever version it is written in.
        let fields = self.live_fields();
        let mut versions = self.workable_versions();
        versions.retain_mut(|version| served.contains(&name(version)) && live_fields(version) == fields);

        let names: Vec<String> = versions.iter_mut().map(|version| name(version)).collect();
        let first = versions.first_mut()?;
        let schemaless_status = first.at(&STATUS).is_some_and(descriptions::is_schemaless);
        let status_subresource = first.at(&["subresources", "status"]).is_some();
        let owner_creates_status = first.at(&ROOT).is_some_and(rules::compare_with_the_old_status);
        Some(Shape {
            resource: self.resource(names.first()?),
            namespaced: self.is_namespaced(),
            numbers: self.numbers(names.first()?),
            versions: names,
            fields,
            schemaless_status,
            status_subresource,
            owner_creates_status,
        })
    }

    /// The display fields in the storage version's schema.
    pub fn live_fields(&mut self) -> Vec<LiveField> {
        self.workable_versions().first_mut().map(|version| live_fields(version)).unwrap_or_default()
    }

    /// The owner's own field of this name in the status.
    pub fn owners_field(&mut self, name: &str) -> Option<LiveField> {
        let property = self.storage_schema()?.at(&["properties", "status", "properties", name])?;
        Some(LiveField { name: name.to_owned(), r#type: property.read("type"), retiring: false })
    }
}

pub(super) fn name(version: &mut Json) -> String {
    version.read("name").unwrap_or_default()
}

fn live_fields(version: &mut Json) -> Vec<LiveField> {
    let retiring = version.at(&ROOT).and_then(Record::read).unwrap_or_default().retiring;
    let properties = version.at(&STATUS).and_then(|status| status.at(&["properties"])?.object());
    let mut fields = Vec::new();
    for (name, property) in properties.into_iter().flatten() {
        if Mark::on(property) == Some(Mark::Field) {
            let retiring = retiring.contains(name);
            fields.push(LiveField { name: name.clone(), r#type: property.read("type"), retiring });
        }
    }
    fields
}
