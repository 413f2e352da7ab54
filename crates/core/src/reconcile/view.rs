//! A target's sources, tied to the fields that its schema has for them.
//!
//! The writer, admission and the commands all compute here, so they cannot disagree.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, value::RawValue};

use super::{
    claims::{self, Claims, DIGEST},
    plan::Choice,
};
use crate::{
    api::meta::Key,
    overlay::{LiveField, Shape},
    related::{Kind, Query, Related},
    source::{
        Computed, Fields, Pass, Postponed, Purpose, Source, Storage, Subject, WORD, activity::Activity,
        explanation::Explanation,
    },
};

pub struct View {
    sources: Vec<Arc<dyn Source>>,
    pub shape: Shape,
    /// The live fields that the sources compute.
    fields: Vec<LiveField>,
    /// All that is written to an object: `fields`, and in a schemaless status their digest.
    written: Vec<LiveField>,
    pub storage: Storage,
    kind: Kind,
    /// The policy's spec as JSON, or nothing.
    spec: String,
    pub spec_hash: String,
    /// When this process found the CRD with the marks of a release that stored no digests.
    pub migrated_at: Option<Timestamp>,
}

/// A target object, trimmed to what the sources read.
#[derive(Default)]
pub struct Input {
    subjects: Box<[Box<dyn Subject>]>,
    /// In a schemaless status, the values under our names that another manager wrote.
    claimed: Option<Box<Fields>>,
    /// Those values were written before [`View::migrated_at`], and the object has had no digest yet.
    predates_digests: bool,
    /// In a schemaless status, values of ours that this view does not compute: retiring ones, or those of a newer view.
    leftovers: Option<Box<Fields>>,
    pub has_status: bool,
    /// Its status has something besides our fields.
    pub has_owners_status: bool,
    /// Only a policy's target has one: the built-in views' owners report their generations.
    pub activity: Option<Activity>,
}

impl View {
    pub fn new(choice: &Choice, shape: Shape) -> Self {
        let defined = choice.overlay().fields;
        let mut fields = shape.fields.clone();
        fields.retain(|live| !live.retiring && defined.iter().any(|field| field.name == live.name));
        let mut written = fields.clone();
        let mut kind = shape.kind();
        if shape.schemaless_status && !fields.is_empty() {
            written.push(LiveField { name: DIGEST.to_owned(), r#type: None, retiring: false });
            kind.ours.fields.push(DIGEST.to_owned());
        }
        let mut storage = Storage::default();
        for source in &choice.sources {
            let Storage { unstored, waits_for_status } = source.storage();
            storage.unstored.extend(unstored);
            storage.waits_for_status |= waits_for_status;
        }
        let spec = choice.spec.as_ref().and_then(|spec| serde_json::to_string(spec).ok()).unwrap_or_default();
        let spec_hash = claims::short_hash(&spec);
        Self {
            sources: choice.sources.clone(),
            shape,
            fields,
            written,
            storage,
            kind,
            spec,
            spec_hash,
            migrated_at: None,
        }
    }

    pub fn fields(&self) -> &[LiveField] {
        &self.fields
    }

    pub fn written(&self) -> &[LiveField] {
        &self.written
    }

    /// The fields that it computes, stored or not.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.fields.iter().map(|field| &field.name).chain(&self.storage.unstored)
    }

    pub fn computes(&self, name: &str) -> bool {
        self.names().any(|ours| ours == name)
    }

    pub fn only_stored(&self, mut fields: Fields) -> Fields {
        fields.retain(|name, _| self.written.iter().any(|field| field.name == *name));
        fields
    }

    pub fn has_policy(&self) -> bool {
        !self.spec.is_empty()
    }

    pub fn related(&self) -> Vec<Arc<dyn Related>> {
        self.sources.iter().filter_map(|source| source.related()).collect()
    }

    pub fn is_quick(&self) -> bool {
        self.sources.iter().all(|source| source.is_quick())
    }

    pub fn pace(&self) -> Duration {
        self.sources.iter().map(|source| source.pace()).max().unwrap_or_default()
    }

    pub fn forget(&self, row: &Key) {
        for source in &self.sources {
            source.forget(row);
        }
    }

    /// Trims an object, and gives the values that its display fields have.
    pub fn read(&self, key: &Key, json: &str) -> (Input, Fields) {
        self.read_after(key, json, "")
    }

    /// The same for an object that a write is about to make of `old`.
    pub fn read_after(&self, key: &Key, json: &str, old: &str) -> (Input, Fields) {
        let status = raw_status(json);
        let mut input = Input {
            subjects: self.sources.iter().map(|source| source.clone().read(key, json, &self.kind)).collect(),
            claimed: None,
            predates_digests: false,
            leftovers: None,
            has_status: status.is_some(),
            has_owners_status: status.iter().flatten().any(|(name, _)| !self.kind.ours.fields.contains(name)),
            activity: None,
        };
        if self.has_policy() {
            input.activity = Some(Activity::of(json, &self.kind.ours.fields, self.shape.status_subresource));
        }
        let stored = values_in(&status.unwrap_or_default(), &self.written);
        if self.shape.schemaless_status && !self.written.is_empty() {
            let claims = Claims::of(json).after(old);
            let mut leftovers = claims.vouched_for(json);
            leftovers.retain(|name, _| !stored.contains_key(name));
            input.leftovers = Some(leftovers).filter(|leftovers| !leftovers.is_empty()).map(Box::new);
            let mut claimed = stored.clone();
            claimed.retain(|name, value| claims.is_anothers(name, value));
            if !claimed.is_empty() {
                input.predates_digests = self.migrated_at.is_some_and(|at| claims.predate_digests(at));
                input.claimed = Some(Box::new(claimed));
            }
        }
        (input, stored)
    }

    /// What the display fields should be. One that is held or is the owner's has the value that it has now.
    pub fn compute(&self, input: &Input, pass: &mut Pass) -> Result<Computed, Postponed> {
        let mut computed = Computed::default();
        pass.owner_has_written = input.owner_has_written() || matches!(pass.purpose, Purpose::Admit { .. });
        for subject in &input.subjects {
            subject.compute(pass, &mut computed)?;
            // A later source reads the values that will be stored.
            for name in &computed.held {
                match pass.previous.get(name) {
                    Some(value) => computed.fields.insert(name.clone(), value.clone()),
                    None => computed.fields.remove(name),
                };
            }
        }
        // Anything that the live schema does not take would fail the write that carries it.
        computed.fields.retain(|name, value| {
            self.storage.unstored.contains(name)
                || self.fields.iter().any(|live| live.name == *name && live.accepts(value))
        });
        if !self.shape.schemaless_status {
            return Ok(computed);
        }

        let mut ours = self.only_stored(computed.fields.clone());
        for (name, value) in input.claimed() {
            if !(input.predates_digests && self.looks_like_ours(name, value, &computed.fields)) {
                ours.remove(name);
                computed.fields.insert(name.clone(), value.clone());
                computed.foreign.push(name.clone());
            }
        }
        if pass.purpose != Purpose::Show {
            computed.fields.extend(input.digest(ours));
        }
        Ok(computed)
    }

    /// Only for the one migration of the values that releases up to 0.2 stored with no digest.
    fn looks_like_ours(&self, name: &str, value: &Value, computed: &Fields) -> bool {
        if name.starts_with(WORD) || computed.get(name).is_some_and(|ours| claims::have_one_form(ours, value)) {
            return true;
        }
        let Some(text) = value.as_str().filter(|text| !text.is_empty()) else { return false };
        self.spec.contains(&format!("'{text}'")) || self.spec.contains(&format!("\\\"{text}\\\""))
    }
}

impl Input {
    pub fn owner_has_written(&self) -> bool {
        self.activity.as_ref().is_some_and(|activity| activity.owner_has_written)
    }

    pub fn claimed(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.claimed.iter().flat_map(|claimed| claimed.iter())
    }

    /// The entry for the digest, in a status that is to have the fields `ours`.
    pub fn digest(&self, mut ours: Fields) -> Option<(String, Value)> {
        ours.extend(self.leftovers.iter().flat_map(|leftovers| Fields::clone(leftovers)));
        if ours.is_empty() { None } else { Some((DIGEST.to_owned(), claims::digest(&ours).into())) }
    }

    pub fn is_selected(&self, selector: &Query) -> bool {
        self.subjects.iter().all(|subject| subject.is_selected(selector))
    }

    pub fn unreadable(&self) -> Option<&str> {
        self.subjects.iter().find_map(|subject| subject.unreadable())
    }

    pub fn explain(&self, pass: &mut Pass, computed: &Computed) -> Explanation {
        let mut explanation = Explanation::default();
        pass.owner_has_written = self.owner_has_written();
        for subject in &self.subjects {
            subject.explain(pass, computed, &mut explanation);
        }
        explanation
    }
}

/// The values that `fields` have in an object. `None` if it has no status.
pub fn status_of(json: &str, fields: &[LiveField]) -> Option<Fields> {
    Some(values_in(&raw_status(json)?, fields))
}

pub(super) fn raw_status(json: &str) -> Option<BTreeMap<String, &RawValue>> {
    #[derive(Deserialize)]
    struct Object<'a> {
        #[serde(borrow)]
        status: BTreeMap<String, &'a RawValue>,
    }
    serde_json::from_str::<Object>(json).ok().map(|object| object.status)
}

fn values_in(status: &BTreeMap<String, &RawValue>, fields: &[LiveField]) -> Fields {
    let mut values = Fields::new();
    for field in fields {
        if let Some(value) = status.get(&field.name).and_then(|raw| serde_json::from_str(raw.get()).ok()) {
            values.insert(field.name.clone(), value);
        }
    }
    values
}
