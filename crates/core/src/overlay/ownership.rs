//! Gives `spec.versions` back to whoever managed it before our patch.
//!
//! The list is atomic, so a patch makes it ours, and the owner's next server-side apply would fail with a conflict.
//! The server ignores managed fields in a patch that changes anything they cover, so this takes a second patch. The
//! first leaves a note on the CRD, from which any later process can finish the job.

use serde_json::{Value, json};

/// The annotation that holds the note between the two patches.
pub const NOTE: &str = "statline.dev/hand-back";
/// Our field manager. Admission leaves writes under this name as they are.
pub const MANAGER: &str = "statline";
/// The field manager of the empty patch that asks our own webhook for the overlay of the latest spec.
pub const NUDGE: &str = "statline-nudge";
/// The same, once the retiring fields have no values left.
pub const NUDGE_EMPTIED: &str = "statline-nudge-emptied";

const VERSIONS: &str = "/fieldsV1/f:spec/f:versions";

pub fn is_nudge(manager: &str) -> bool {
    manager == NUDGE || manager == NUDGE_EMPTIED
}

fn is_ours(entry: &Value) -> bool {
    entry["manager"] == MANAGER
}

/// Lists the managers of `spec.versions`.
pub fn note(managed_fields: &[Value]) -> String {
    let mut owners = managed_fields.to_vec();
    owners.retain(|entry| !is_ours(entry) && entry.pointer(VERSIONS).is_some());
    for entry in &mut owners {
        entry["fieldsV1"] = json!({});
    }
    Value::from(owners).to_string()
}

/// The managed fields without us, and with the managers in `note` holding `spec.versions` again.
pub fn hand_back(managed_fields: &[Value], note: &str) -> Vec<Value> {
    let (ours, mut entries): (Vec<Value>, Vec<Value>) = managed_fields.iter().cloned().partition(is_ours);
    // If somebody has taken the list from us since, it is theirs.
    if ours.iter().any(|entry| entry.pointer(VERSIONS).is_some()) {
        for owner in serde_json::from_str::<Vec<Value>>(note).unwrap_or_default().into_iter().filter(Value::is_object) {
            let is_same =
                |entry: &Value| ["manager", "operation", "subresource"].iter().all(|key| entry[key] == owner[key]);
            let at = entries.iter().position(is_same).unwrap_or(entries.len());
            if at == entries.len() {
                entries.push(owner);
            }
            json_patch::merge(&mut entries[at], &json!({ "fieldsV1": { "f:spec": { "f:versions": {} } } }));
        }
    }
    // To the server an empty list means "no change", and a list of one empty entry means "none".
    if entries.is_empty() { vec![json!({})] } else { entries }
}
