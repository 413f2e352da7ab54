//! An owner's write to an object.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde_json::{Value, json, value::RawValue};
use statline_cel::Budget;

use super::Admitted;
use crate::{
    api::meta::Key,
    overlay::ownership::MANAGER,
    reconcile::{
        claims::Claims,
        view::{Input, View, status_of},
    },
    source::{Fields, Pass, Purpose, SINCE},
};

/// A few milliseconds, for all of an object's expressions. The writer serves an object that takes more.
const BUDGET: usize = 60_000;

type Parts<'a> = BTreeMap<String, &'a RawValue>;

/// An owner's write to an object or its status.
pub struct Write<'a> {
    pub key: Key,
    pub old: &'a RawValue,
    pub new: &'a RawValue,
    /// The fields that the object last had, for one that has none now.
    pub remembered: &'a dyn Fn() -> Option<Fields>,
}

/// What admission does with the display fields.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Compute {
        leads: bool,
    },
    /// Only keep the write from erasing them.
    CarryOver,
    /// Take them out, in case the owner writes back what it has read.
    Withhold,
}

/// Folds the display fields into a write.
pub fn object(view: &View, write: &Write, mode: Mode, now: Timestamp) -> Option<Admitted> {
    let (old, new) = (parts(write.old)?, parts(write.new)?);
    // A status made of our fields alone could lack ones that the owner requires.
    let status = *new.get("status").filter(|status| status.get().starts_with('{'))?;
    let old_metadata = parts(old.get("metadata")?)?;
    let managed = parts(new.get("metadata")?)?.get("managedFields").copied().unwrap_or(RawValue::NULL);
    let object = if view.shape.status_subresource {
        with_status(&old, &old_metadata, status, managed)?
    } else {
        write.new.get().to_owned()
    };

    let (input, mut given) = view.read_after(&write.key, &object, write.old.get());
    let stored = status_of(write.old.get(), view.written()).unwrap_or_default();
    let awaits_owner = view.storage.waits_for_status && !input.has_owners_status;
    let mode = if awaits_owner { Mode::Withhold } else { mode };

    let mut computed = None;
    if let Mode::Compute { leads } = mode {
        let remembered = if stored.is_empty() { (write.remembered)() } else { None };
        let mut previous = remembered.as_ref().unwrap_or(&stored);
        if is_restored(&given, previous, &old_metadata) {
            previous = &given;
        }
        let mut pass =
            Pass { purpose: Purpose::Admit { leads }, budget: Budget::new(BUDGET), ..Pass::new(now, previous) };
        computed = view.compute(&input, &mut pass).ok();
    }
    let carried = mode != Mode::Withhold && computed.as_ref().is_none_or(|computed| !computed.held.is_empty());
    let desired = match computed {
        Some(computed) => view.only_stored(computed.fields),
        None if mode == Mode::Withhold => {
            let claimed = input.claimed().map(|(name, value)| (name.clone(), value.clone()));
            claimed.chain(input.digest(Fields::new())).collect()
        }
        None => carry_over(view, &input, [write.old.get(), &object], stored, &given),
    };

    // A view that is out of date may call a name retiring that has since become another field, or the owner's.
    if matches!(mode, Mode::Compute { .. }) {
        given.extend(retiring_values(view, &object));
    }
    let mut operations = changes(&given, &desired);
    // A write that leaves our fields out strikes us off the managed fields. That alone would make a no-op a change.
    let is_same_status =
        old.get("status").is_some_and(|old_status| is_same_but_for(view, &desired, status, old_status));
    if let Some(before) = old_metadata.get("managedFields")
        && is_same_status
        && before.get() != managed.get()
        && before.get().contains(MANAGER)
        && changes_only_our_entry(before, managed)
    {
        operations.push(json!({ "op": "add", "path": "/metadata/managedFields", "value": before }));
    }
    let patch = if operations.is_empty() { None } else { Some(Value::from(operations).to_string()) };
    let has_new_spec = !view.shape.status_subresource
        && old.get("spec").map(|spec| spec.get()) != new.get("spec").map(|spec| spec.get());
    Some(Admitted { carried, patch, is_a_change: !is_same_status || has_new_spec, has_fields: !desired.is_empty() })
}

/// The stored object that a write is on top of.
pub struct Base {
    pub version: u64,
    pub has_fields: bool,
}

/// `None` for a write that names another version, which will fail with a conflict whatever we do.
pub fn base(view: &View, write: &Write) -> Option<Base> {
    let version = |object| {
        let metadata = parts(parts(object)?.get("metadata")?)?;
        metadata.get("resourceVersion")?.get().trim_matches('"').parse::<u64>().ok()
    };
    let stored = version(write.old)?;
    let has_fields = status_of(write.old.get(), view.written()).is_some_and(|fields| !fields.is_empty());
    version(write.new).is_none_or(|named| named == stored).then_some(Base { version: stored, has_fields })
}

/// A restore from a backup makes the object anew, and then writes its old status, whose cells are older than it.
fn is_restored(given: &Fields, previous: &Fields, metadata: &Parts) -> bool {
    let Some(created) = metadata.get("creationTimestamp").map(|time| time.get().trim_matches('"')) else {
        return false;
    };
    // The server and statline write times in one form, so they compare as text.
    let is_older = |fields: &Fields| fields.get(SINCE).and_then(Value::as_str).is_some_and(|since| since < created);
    is_older(given) && !is_older(previous)
}

fn parts(json: &RawValue) -> Option<Parts<'_>> {
    serde_json::from_str(json.get()).ok()
}

/// From a write to `/status` the server keeps the status and the managed fields, whatever else the request holds.
fn with_status(old: &Parts, metadata: &Parts, status: &RawValue, managed: &RawValue) -> Option<String> {
    let mut metadata = metadata.clone();
    metadata.insert("managedFields".to_owned(), managed);
    let metadata = serde_json::value::to_raw_value(&metadata).ok()?;
    let mut object = old.clone();
    object.insert("metadata".to_owned(), &metadata);
    object.insert("status".to_owned(), status);
    serde_json::to_string(&object).ok()
}

/// The `given` values, and the `previous` ones in place of missing ones.
fn carry_over(view: &View, input: &Input, [old, new]: [&str; 2], mut previous: Fields, given: &Fields) -> Fields {
    previous.retain(|name, value| view.written().iter().any(|live| live.name == *name && live.accepts(value)));
    if view.shape.schemaless_status {
        // The owner may mean to remove a value of its own.
        let claims = Claims::of(old);
        previous.retain(|name, value| !claims.is_anothers(name, value));
    }
    previous.extend(given.clone());
    if view.shape.schemaless_status {
        // The values now come from two versions, and the digest of either may lack some.
        let (claims, mut ours) = (Claims::of(new).after(old), previous.clone());
        ours.retain(|name, value| claims.is_in_the_digest(name, value));
        previous.extend(input.digest(ours));
    }
    previous
}

/// An owner that writes back what it has read would keep these alive. In a schemaless status they do no harm.
fn retiring_values(view: &View, object: &str) -> Fields {
    let mut retiring = view.shape.fields.clone();
    retiring.retain(|field| field.retiring && field.r#type.is_some());
    if retiring.is_empty() { Fields::new() } else { status_of(object, &retiring).unwrap_or_default() }
}

/// Field names are letters and digits, so they need no escaping in a path.
fn changes(given: &Fields, desired: &Fields) -> Vec<Value> {
    let mut operations = Vec::new();
    for (name, value) in desired {
        if given.get(name) != Some(value) {
            operations.push(json!({ "op": "add", "path": format!("/status/{name}"), "value": value }));
        }
    }
    for name in given.keys() {
        if !desired.contains_key(name) {
            operations.push(json!({ "op": "remove", "path": format!("/status/{name}") }));
        }
    }
    operations
}

fn changes_only_our_entry(before: &RawValue, after: &RawValue) -> bool {
    let others = |entries: &RawValue| {
        let mut entries: Vec<Fields> = serde_json::from_str(entries.get()).unwrap_or_default();
        entries.retain(|entry| entry.get("manager").is_none_or(|name| name != MANAGER));
        for entry in &mut entries {
            entry.remove("time");
        }
        entries
    };
    let (before, after) = (others(before), others(after));
    before.len() == after.len() && before.iter().all(|entry| after.contains(entry))
}

/// Whether `status`, once it has `fields`, is `old_status`. The server spells equal values alike, so the owner's are
/// compared as text: decoded, they could take a hundred times their size.
fn is_same_but_for(view: &View, fields: &Fields, status: &RawValue, old_status: &RawValue) -> bool {
    let mut new = parts(status).unwrap_or_default();
    let mut old = parts(old_status).unwrap_or_default();
    for (name, value) in fields {
        new.remove(name);
        let stored: Option<Value> = old.remove(name).and_then(|raw| raw.get().parse().ok());
        if stored.as_ref() != Some(value) {
            return false;
        }
    }
    new.retain(|name, _| view.written().iter().all(|ours| ours.name != *name));
    new.iter().map(|(name, raw)| (name, raw.get())).eq(old.iter().map(|(name, raw)| (name, raw.get())))
}
