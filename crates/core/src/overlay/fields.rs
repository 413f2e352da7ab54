//! Adds the schemas of display fields to one version of a CRD.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{
    FieldSchema, Omission, PrinterColumn,
    descriptions::{VALIDATIONS, anything, is_schemaless},
    json::Json,
    mark::Mark,
    rules,
};

pub const ROOT: [&str; 2] = ["schema", "openAPIV3Schema"];
pub const STATUS: [&str; 4] = ["schema", "openAPIV3Schema", "properties", "status"];
pub const SELECTABLE: &str = "selectableFields";
const MOST_SELECTABLE: usize = 8;

pub fn property<'n, 'a>(version: &'n mut Json<'a>, name: &str) -> Option<&'n mut Json<'a>> {
    version.at(&STATUS)?.at(&["properties", name])
}

/// Returns the JSONPaths that it made selectable. The `optional` fields come last, and are never an omission.
pub fn make_selectable(
    version: &mut Json,
    fields: &[&FieldSchema],
    optional: &[String],
    omissions: &mut BTreeSet<Omission>,
) -> Vec<String> {
    let mut wanted = Vec::from_iter(fields.iter().filter(|field| field.selectable));
    wanted.sort_by_key(|field| optional.contains(&field.name));
    let mut selectable: Vec<Value> = version.read(SELECTABLE).unwrap_or_default();
    let mut added = Vec::new();
    for field in wanted {
        let path = format!(".status.{}", field.name);
        let omission = if !property(version, &field.name).is_some_and(|property| property.has("type")) {
            Omission::NotSelectable(field.name.clone())
        } else if selectable.len() >= MOST_SELECTABLE {
            Omission::TooManySelectable(field.name.clone())
        } else {
            if selectable.iter().all(|entry| entry["jsonPath"] != path) {
                selectable.push(json!({ "jsonPath": path }));
                added.push(path);
            }
            continue;
        };
        if !optional.contains(&field.name) {
            omissions.insert(omission);
        }
    }
    version.set_list(SELECTABLE, selectable);
    added
}

pub fn add(version: &mut Json, fields: &[&FieldSchema], writes_to_object: bool) -> Result<(), Omission> {
    if !writes_to_object && version.at(&["subresources", "status"]).is_none() {
        return Err(Omission::NoStatusSubresource);
    }
    let root = version.at(&ROOT).ok_or(Omission::StatusClosed)?;
    let validated = root.has(VALIDATIONS);
    if root.at(&["properties", "status"]).is_none() {
        add_status(root)?;
    }
    let is_guarded = rules::see_the_whole_status(root);

    let status = root.at(&["properties", "status"]).ok_or(Omission::StatusClosed)?;
    let schemaless = is_schemaless(status);
    let is_object = schemaless || status.read::<String>("type").is_some_and(|r#type| r#type == "object");
    if !is_object || rules::limits_properties(status) {
        return Err(Omission::StatusClosed);
    }
    if is_guarded {
        return Err(Omission::StatusGuarded);
    }
    // In a schemaless status the owner may use the name unannounced, and a type of ours could fail its write.
    // So could a property with no type, where the owner's CEL rules come upon it.
    if schemaless && (validated || status.has(VALIDATIONS)) {
        return Err(Omission::StatusClosed);
    }
    let properties = status.child("properties").and_then(Json::object).ok_or(Omission::StatusClosed)?;
    for field in fields {
        let mut property = if schemaless { anything() } else { json!({ "type": field.r#type.stored_as() }).into() };
        property.set("description", field.description.as_str());
        Mark::Field.put(&mut property);
        properties.insert(field.name.clone(), property);
    }
    Ok(())
}

/// A status that keeps what the root kept: anything if that has no schema, and else only our fields.
fn add_status(root: &mut Json) -> Result<(), Omission> {
    let schemaless = is_schemaless(root);
    if rules::see_the_whole_status(root) {
        return Err(Omission::StatusGuarded);
    }
    if rules::limits_properties(root) || (schemaless && root.has(VALIDATIONS)) {
        return Err(Omission::StatusClosed);
    }
    let mut status = if schemaless { anything() } else { json!({ "type": "object" }).into() };
    Mark::Added.put(&mut status);
    let properties = root.child("properties").and_then(Json::object).ok_or(Omission::StatusClosed)?;
    properties.insert("status".into(), status);
    Ok(())
}

/// The column that shows a field. Where the owner has taken the name, it shows the owner's value.
pub fn column(version: &mut Json, field: &FieldSchema) -> Option<PrinterColumn> {
    let property = property(version, &field.name)?;
    let r#type = match property.read::<String>("type") {
        Some(r#type) if r#type == field.r#type.stored_as() => field.r#type.name(),
        Some(_) => "string",
        None => field.r#type.name(),
    };
    let description = field.description.split("\n\n").next().unwrap_or_default().replace('\n', " ");
    Some(PrinterColumn { description, ..PrinterColumn::new("", r#type, &format!(".status.{}", field.name)) })
}
