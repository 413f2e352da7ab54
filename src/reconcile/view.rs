//! A target's sources, tied to the fields that its schema has for them.
//!
//! The writer, admission and the commands all compute here, so they cannot disagree.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{
    claims::{Claims, Familiar},
    plan::Choice,
};
use crate::{
    api::meta::Key,
    overlay::{LiveField, Shape},
    related::{Kind, Query, Related},
    source::{Computed, Fields, Pass, Postponed, Purpose, Source, Subject, explanation::Explanation},
};

pub struct View {
    sources: Vec<Arc<dyn Source>>,
    pub shape: Shape,
    /// The live fields that the sources compute.
    fields: Vec<LiveField>,
    kind: Kind,
    familiar: Arc<Familiar>,
}

/// A target object, trimmed to what the sources read.
#[derive(Default)]
pub struct Input {
    subjects: Box<[Box<dyn Subject>]>,
    /// In a schemaless status, the values under our names that another manager wrote.
    claimed: Option<Box<Fields>>,
    pub has_status: bool,
}

impl View {
    pub fn new(choice: &Choice, shape: Shape) -> Self {
        let defined = choice.overlay().fields;
        let mut fields = shape.fields.clone();
        fields.retain(|live| !live.retiring && defined.iter().any(|field| field.name == live.name));
        Self { sources: choice.sources.clone(), fields, kind: shape.kind(), shape, familiar: Arc::default() }
    }

    /// The objects still hold what the view before an edit or an upgrade computed.
    pub fn succeeding(self, before: &Self) -> Self {
        Self { familiar: before.familiar.clone(), ..self }
    }

    pub fn fields(&self) -> &[LiveField] {
        &self.fields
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
        let status = status_of(json, &self.fields);
        let mut input = Input {
            subjects: self.sources.iter().map(|source| source.clone().read(key, json, &self.kind)).collect(),
            claimed: None,
            has_status: status.is_some(),
        };
        let stored = status.unwrap_or_default();
        if self.shape.schemaless_status && !stored.is_empty() {
            let claims = Claims::of(json);
            let mut claimed = stored.clone();
            claimed.retain(|name, _| claims.is_anothers(name));
            if !claimed.is_empty() {
                input.claimed = Some(Box::new(claimed));
            }
        }
        (input, stored)
    }

    /// What the display fields should be. One that is held or is the owner's has the value that it has now.
    pub fn compute(&self, key: &Key, input: &Input, pass: &mut Pass) -> Result<Computed, Postponed> {
        let mut computed = Computed::default();
        for subject in &input.subjects {
            subject.compute(pass, &mut computed)?;
        }
        if pass.purpose == Purpose::Show {
            computed.held.clear();
        }
        for name in &computed.held {
            match pass.previous.get(name) {
                Some(value) => computed.fields.insert(name.clone(), value.clone()),
                None => computed.fields.remove(name),
            };
        }
        // Anything that the live schema does not take would fail the write that carries it.
        computed.fields.retain(|name, value| self.fields.iter().any(|live| live.name == *name && live.accepts(value)));

        if self.shape.schemaless_status {
            self.familiar.learn(key, &computed.fields);
        }
        for (name, value) in input.claimed.iter().flat_map(|claimed| claimed.iter()) {
            if !self.familiar.knows(key, name, value) {
                computed.fields.insert(name.clone(), value.clone());
                computed.foreign.push(name.clone());
            }
        }
        Ok(computed)
    }
}

impl Input {
    pub fn is_selected(&self, selector: &Query) -> bool {
        self.subjects.iter().all(|subject| subject.is_selected(selector))
    }

    pub fn unreadable(&self) -> Option<&str> {
        self.subjects.iter().find_map(|subject| subject.unreadable())
    }

    pub fn explain(&self, pass: &mut Pass, computed: &Computed) -> Explanation {
        let mut explanation = Explanation::default();
        for subject in &self.subjects {
            subject.explain(pass, computed, &mut explanation);
        }
        explanation
    }
}

/// The values that `fields` have in an object. `None` if it has no status.
pub fn status_of(json: &str, fields: &[LiveField]) -> Option<Fields> {
    #[derive(Deserialize)]
    struct Object<'a> {
        #[serde(borrow)]
        status: BTreeMap<String, &'a RawValue>,
    }
    let Object { status } = serde_json::from_str(json).ok()?;
    let mut values = Fields::new();
    for field in fields {
        if let Some(value) = status.get(&field.name).and_then(|raw| serde_json::from_str(raw.get()).ok()) {
            values.insert(field.name.clone(), value);
        }
    }
    Some(values)
}
