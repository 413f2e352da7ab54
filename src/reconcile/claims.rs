//! Whose a value in a status is, where the schema does not say.
//!
//! Managed fields name whoever wrote it last. But a restore from a backup, or an owner that applies the status it has
//! read, makes another the manager of a value that is ours. So such a value is the owner's only if it is unfamiliar.

use std::{
    collections::HashSet,
    hash::{BuildHasher, RandomState},
};

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value;

use super::view::status_of;
use crate::{
    api::meta::Key,
    overlay::{LiveField, ownership::MANAGER},
    source::Fields,
};

/// About a megabyte.
const MOST_FORMS: usize = 100_000;

/// The managed fields of one object.
pub struct Claims(Vec<Entry>);

#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry {
    manager: String,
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
        struct Object {
            metadata: Metadata,
        }
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        struct Metadata {
            managed_fields: Option<Vec<Entry>>,
        }
        let Object { metadata } = serde_json::from_str(json).unwrap_or_default();
        Self(metadata.managed_fields.unwrap_or_default())
    }

    /// Whether a manager other than statline has `status.<name>`.
    pub fn is_anothers(&self, name: &str) -> bool {
        let key = format!("f:{name}");
        self.0.iter().any(|entry| entry.manager != MANAGER && entry.fields.status.contains_key(&key))
    }

    pub fn is_statlines(&self, name: &str) -> bool {
        let key = format!("f:{name}");
        let is_ours = self.0.iter().any(|entry| entry.manager == MANAGER && entry.fields.status.contains_key(&key));
        is_ours && !self.is_anothers(name)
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
            let is_ours = field.r#type.is_some() || !claims.is_anothers(&field.name);
            if values.contains_key(&field.name) && is_ours {
                names.push(field.name.clone());
            }
        }
        for field in &self.taken {
            let Some(value) = values.get(&field.name).filter(|value| !value.is_null()) else { continue };
            if !field.accepts(value) || claims.is_statlines(&field.name) {
                names.push(field.name.clone());
            }
        }
        names
    }
}

/// The forms of the values that a view has computed.
#[derive(Default)]
pub struct Familiar {
    hasher: RandomState,
    forms: Mutex<HashSet<u64>>,
}

impl Familiar {
    pub fn learn(&self, row: &Key, fields: &Fields) {
        let mut forms = self.forms.lock();
        if forms.len() > MOST_FORMS {
            forms.clear();
        }
        for (name, value) in fields {
            forms.insert(self.form(row, name, value));
        }
    }

    pub fn knows(&self, row: &Key, name: &str, value: &Value) -> bool {
        self.forms.lock().contains(&self.form(row, name, value))
    }

    /// `3/3` and `12/20` have one form, on any object. A bare number or boolean could be anybody's, so it is familiar
    /// only as it is, and only where it was computed.
    fn form(&self, row: &Key, name: &str, value: &Value) -> u64 {
        match value.as_str() {
            Some(text) if text.contains(|c: char| !c.is_ascii_digit()) => {
                let mut form: Vec<char> = text.chars().map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
                form.dedup_by(|a, b| *a == '0' && *b == '0');
                self.hasher.hash_one((name, form))
            }
            _ => self.hasher.hash_one((name, row, value.to_string())),
        }
    }
}
