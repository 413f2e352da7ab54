//! Whose a value in a status is, where the schema does not say.
//!
//! Managed fields name whoever wrote it last. But a restore from a backup, or an owner that applies the status it has
//! read, makes another the manager of a value that is ours. So a digest of our values is stored beside them. It
//! travels with them, and any process can tell from it that a value is ours. Whoever writes the digest must keep in it
//! every value of ours that stays, or that value would be the owner's for good.

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::view::{raw_status, status_of};
use crate::{
    api::meta::lenient_time,
    overlay::{LiveField, ownership::MANAGER},
    source::Fields,
};

/// The key of the digest, in a status that has no schema.
pub const DIGEST: &str = "statlineDigest";

/// A short hash that is the same in every process and release.
pub fn short_hash(text: &str) -> String {
    format!("{:.8x}", Sha256::digest(text))
}

fn hash(name: &str, value: &Value) -> String {
    short_hash(&format!("{name}={value}"))
}

/// The value of [`DIGEST`] for these fields.
pub fn digest(fields: &Fields) -> String {
    Vec::from_iter(fields.iter().map(|(name, value)| hash(name, value))).join(".")
}

/// Whether two values have one form, as `3/3` and `12/20` do. A bare number could be anybody's, so it has none.
pub fn have_one_form(a: &Value, b: &Value) -> bool {
    let form = |text: &str| {
        let mut form: Vec<char> = text.chars().map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
        form.dedup_by(|a, b| *a == '0' && *b == '0');
        form
    };
    match (a.as_str(), b.as_str()) {
        (Some(a), Some(b)) if form(a) != ['0'] => form(a) == form(b),
        _ => a == b,
    }
}

/// The managed fields of one object, and its digest.
pub struct Claims {
    entries: Vec<Entry>,
    digest: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry {
    manager: String,
    #[serde(deserialize_with = "lenient_time")]
    time: Option<Timestamp>,
    #[serde(rename = "fieldsV1")]
    fields: Managed,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Managed {
    #[serde(rename = "f:status")]
    status: Fields,
}

impl Claims {
    pub fn of(json: &str) -> Self {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Object {
            metadata: Metadata,
            status: Option<Status>,
        }
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Status {
            #[serde(rename = "statlineDigest")]
            digest: Value,
        }
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        struct Metadata {
            managed_fields: Option<Vec<Entry>>,
        }
        let Object { metadata, status } = serde_json::from_str(json).unwrap_or_default();
        let digest = status.unwrap_or_default().digest.as_str().unwrap_or_default().to_owned();
        Self { entries: metadata.managed_fields.unwrap_or_default(), digest }
    }

    /// For the result of a write to `old`. The write may keep a value and drop or replace the digest.
    pub fn after(mut self, old: &str) -> Self {
        self.digest = format!("{}.{}", self.digest, Self::of(old).digest).trim_matches('.').to_owned();
        self
    }

    /// The values in an object's status that the digest shows to be ours, under whatever name.
    pub fn vouched_for(&self, json: &str) -> Fields {
        let mut values = Fields::new();
        if self.digest.is_empty() {
            return values;
        }
        for (name, raw) in raw_status(json).unwrap_or_default() {
            if !raw.get().starts_with(['{', '['])
                && let Ok(value) = serde_json::from_str(raw.get())
                && self.is_in_the_digest(&name, &value)
            {
                values.insert(name, value);
            }
        }
        values
    }

    pub fn is_in_the_digest(&self, name: &str, value: &Value) -> bool {
        self.digest.contains(&hash(name, value))
    }

    fn managers(&self, name: &str) -> Vec<&str> {
        let key = format!("f:{name}");
        let entries = self.entries.iter().filter(|entry| entry.fields.status.contains_key(&key));
        entries.map(|entry| entry.manager.as_str()).collect()
    }

    /// Whether a manager other than statline has written `status.<name>`, with a value that it did not get from us.
    pub fn is_anothers(&self, name: &str, value: &Value) -> bool {
        if name == DIGEST || self.is_in_the_digest(name, value) {
            return false;
        }
        self.managers(name).iter().any(|manager| *manager != MANAGER)
    }

    /// Whether the object has no digest, and nobody has written its status since `time`.
    pub fn predate_digests(&self, time: Timestamp) -> bool {
        let mut writers = self.entries.iter().filter(|entry| !entry.fields.status.is_empty());
        self.digest.is_empty() && writers.all(|entry| entry.time.is_some_and(|written| written <= time))
    }

    fn is_statlines(&self, name: &str) -> bool {
        self.managers(name) == [MANAGER]
    }

    /// Whether the object has a digest, and no value of those in it but `leaving`.
    fn has_a_spent_digest(&self, json: &str, leaving: &[String]) -> bool {
        !self.digest.is_empty() && self.vouched_for(json).keys().all(|name| leaving.contains(name))
    }
}

/// Values of ours that must leave the objects.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sweep {
    /// Display fields that are about to leave the schema.
    pub retiring: Vec<LiveField>,
    /// Fields of the owner's whose names were ours. A value that fits one and has no manager may be the owner's
    /// default, so it stays.
    pub taken: Vec<LiveField>,
}

impl Sweep {
    /// The names to remove from one object's status.
    pub fn names_in(&self, json: &str) -> Vec<String> {
        let values = status_of(json, &[self.retiring.as_slice(), &self.taken].concat()).unwrap_or_default();
        if values.is_empty() {
            return Vec::new();
        }
        let claims = Claims::of(json);
        let mut names = Vec::new();
        for field in &self.retiring {
            let Some(value) = values.get(&field.name) else { continue };
            if field.r#type.is_some() || !claims.is_anothers(&field.name, value) {
                names.push(field.name.clone());
            }
        }
        for field in &self.taken {
            let Some(value) = values.get(&field.name).filter(|value| !value.is_null()) else { continue };
            if !field.accepts(value) || claims.is_statlines(&field.name) {
                names.push(field.name.clone());
            }
        }
        if claims.has_a_spent_digest(json, &names) {
            names.push(DIGEST.to_owned());
        }
        names
    }
}
