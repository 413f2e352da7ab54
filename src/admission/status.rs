//! Folds the display fields into the owner's own write of a status.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde_json::{Value, json, value::RawValue};

use super::{Admitted, Request};
use crate::{api::meta::Key, controller::Context, overlay::ownership::MANAGER, view::Fields};

type Parts<'a> = BTreeMap<String, &'a RawValue>;

fn parts(json: &RawValue) -> Option<Parts<'_>> {
    serde_json::from_str(json.get()).ok()
}

pub fn admit(context: &Context, request: &Request) -> Option<Admitted> {
    let target = format!("{}.{}", request.resource.resource, request.resource.group);
    let writer = context.writer(&target).filter(|writer| writer.shape.versions.contains(&request.resource.version))?;
    let (old_json, settings, view) = (request.old_object?, &context.settings, &writer.view);
    if writer.shape.namespaced && settings.namespace.as_ref().is_some_and(|ours| *ours != request.namespace) {
        return None;
    }
    let (old, new) = (parts(old_json)?, parts(request.object?)?);
    // A status made of our fields alone could lack ones that the owner requires.
    let status = *new.get("status").filter(|status| status.get().starts_with('{'))?;
    let (old_metadata, new_metadata) = (parts(old.get("metadata")?)?, parts(new.get("metadata")?)?);

    let managed = new_metadata.get("managedFields").copied().unwrap_or(RawValue::NULL);
    let object = as_it_will_be_stored(&old, &old_metadata, status, managed)?;
    let input = view.trim(&object);
    let given = view.stored(&input, &object);
    let is_ours = settings.selector.is_none() || writer.has(&Key::new(&request.namespace, &request.name));
    let computed = is_ours.then(|| view.compute(&input, &context.related.fleet.read(), Timestamp::now())).flatten();
    let carried = computed.is_none();
    let desired = computed.map_or_else(|| view.carry_over(&input, old_json.get(), &given), |computed| computed.fields);

    let mut operations = changes(&given, &desired);
    // A write that leaves our fields out strikes us off the managed fields. That alone would make a no-op a change.
    if let Some((before, old_status)) = old_metadata.get("managedFields").zip(old.get("status"))
        && before.get() != managed.get()
        && before.get().contains(MANAGER)
        && changes_only_our_entry(before, managed)
        && is_same_but_for(&desired, status, old_status)
    {
        operations.push(json!({ "op": "add", "path": "/metadata/managedFields", "value": before }));
    }
    Some(Admitted { target, carried, patch: (!operations.is_empty()).then(|| Value::from(operations).to_string()) })
}

/// From a write to `/status` the server keeps the status and the managed fields, whatever else the request holds.
fn as_it_will_be_stored(old: &Parts, metadata: &Parts, status: &RawValue, managed: &RawValue) -> Option<String> {
    let mut metadata = metadata.clone();
    metadata.insert("managedFields".to_owned(), managed);
    let metadata = serde_json::value::to_raw_value(&metadata).ok()?;
    let mut object = old.clone();
    object.extend([("metadata".to_owned(), &*metadata), ("status".to_owned(), status)]);
    serde_json::to_string(&object).ok()
}

/// Field names are letters and digits, so they need no escaping in a path.
fn changes(given: &Fields, desired: &Fields) -> Vec<Value> {
    let added = desired.iter().filter(|(name, value)| given.get(*name) != Some(value));
    let removed = given.keys().filter(|name| !desired.contains_key(*name));
    (added.map(|(name, value)| json!({ "op": "add", "path": format!("/status/{name}"), "value": value })))
        .chain(removed.map(|name| json!({ "op": "remove", "path": format!("/status/{name}") })))
        .collect()
}

fn changes_only_our_entry(before: &RawValue, after: &RawValue) -> bool {
    let others = |entries: &RawValue| {
        let mut entries: Vec<Fields> = serde_json::from_str(entries.get()).unwrap_or_default();
        entries.retain(|entry| entry.get("manager").is_none_or(|name| name != MANAGER));
        entries.iter_mut().for_each(|entry| drop(entry.remove("time")));
        entries
    };
    let (before, after) = (others(before), others(after));
    before.len() == after.len() && before.iter().all(|entry| after.contains(entry))
}

/// Whether `status`, once it has `fields`, is `old_status`.
fn is_same_but_for(fields: &Fields, status: &RawValue, old_status: &RawValue) -> bool {
    let [mut status, old_status] =
        [status, old_status].map(|json| serde_json::from_str::<Fields>(json.get()).unwrap_or_default());
    status.extend(fields.clone());
    status == old_status
}
