//! Where the two sources of display fields meet: the built-in k0rdent view and a DisplayPolicy.
//!
//! The reconciler, admission and `preview` all come through here, so they cannot disagree.

use std::{collections::BTreeMap, sync::Arc};

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde_json::{Map, Value, json, value::RawValue};

use crate::{
    api::{self, k0rdent::ClusterDeployment},
    overlay::{LiveField, Overlay, Shape, ownership},
    source::k0rdent::{self, Deployment, DisplayFields, Fleet, Touched, Word},
    source::policy::Policy,
};

pub type Fields = Map<String, Value>;

/// The built-in view's one setting.
#[derive(Clone, Copy, Debug)]
pub struct BuiltIn {
    pub timeout: SignedDuration,
}

/// The sources of one target's display fields and overlay.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    pub built_in: Option<BuiltIn>,
    pub policy: Option<Arc<Policy>>,
}

impl Sources {
    /// What `target` has with no policy.
    pub fn of(target: &str, built_in: Option<BuiltIn>) -> Self {
        Self { built_in: built_in.filter(|_| target == k0rdent::TARGET), policy: None }
    }

    pub fn with(&self, spec: &api::policy::DisplayPolicySpec) -> Result<Self, crate::source::policy::Invalid> {
        let policy = Policy::compile(spec, &Self { policy: None, ..*self }.overlay())?;
        Ok(Self { policy: Some(Arc::new(policy)), ..*self })
    }

    pub fn overlay(&self) -> Overlay {
        let built_in = self.built_in.map(|_| k0rdent::overlay()).unwrap_or_default();
        self.policy.iter().fold(built_in, |overlay, policy| overlay.and(&policy.overlay))
    }
}

/// Sources, tied to the fields that the target's schema has for them.
#[derive(Debug)]
pub struct View {
    sources: Sources,
    fields: Vec<LiveField>,
    schemaless_status: bool,
}

/// A target object, trimmed to what the sources read.
#[derive(Debug, Default)]
pub struct Input {
    /// `None` without the built-in view, or if the object cannot be read.
    deployment: Option<Box<Deployment>>,
    /// What the policy's expressions read. JSON text is several times smaller than a parsed value.
    subject: Box<str>,
    /// Names of our fields that somebody else writes on this object.
    foreign: Box<[String]>,
}

#[derive(Debug, Default)]
pub struct Computed {
    pub fields: Fields,
    pub failures: Vec<String>,
    pub word: Option<Word>,
    /// When the fields may change although no object does.
    pub expires: Option<Timestamp>,
}

impl View {
    pub fn new(sources: Sources, shape: &Shape) -> Self {
        let defined = sources.overlay().fields;
        let fields = shape.fields.iter().filter(|live| defined.iter().any(|field| field.name == live.name));
        Self { fields: fields.cloned().collect(), schemaless_status: shape.schemaless_status, sources }
    }

    pub fn has_fields(&self) -> bool {
        !self.fields.is_empty()
    }

    /// Whether anything but the object itself goes into its fields.
    pub fn joins(&self) -> bool {
        self.sources.built_in.is_some()
    }

    /// The fields that are ours to write on this object.
    pub fn fields<'a>(&'a self, input: &'a Input) -> impl Iterator<Item = &'a LiveField> {
        self.fields.iter().filter(|field| !input.foreign.contains(&field.name))
    }

    pub fn trim(&self, json: &str) -> Input {
        let deployment = self.sources.built_in.and_then(|_| api::decode::<ClusterDeployment>(json).ok());
        let mut input = Input {
            deployment: deployment.map(|cd| Box::new(cd.into())),
            subject: Box::default(),
            foreign: if self.schemaless_status { self.written_by_others(json) } else { Box::default() },
        };
        if let Some(mut object) = self.sources.policy.as_ref().and_then(|policy| policy.reads.project(json).ok()) {
            hide(&mut object, self.fields(&input).map(|field| field.name.as_str()));
            input.subject = object.to_string().into();
        }
        input
    }

    /// A schemaless status does not say which names the owner uses, but the object's managed fields do.
    fn written_by_others(&self, json: &str) -> Box<[String]> {
        #[derive(Default, Deserialize)]
        struct Object {
            metadata: Value,
        }
        let Object { metadata } = serde_json::from_str(json).unwrap_or_default();
        let managers = metadata["managedFields"].as_array().map_or(&[][..], Vec::as_slice);
        let claims = |entry: &Value, name: &String| {
            entry["manager"] != ownership::MANAGER && entry["fieldsV1"]["f:status"].get(format!("f:{name}")).is_some()
        };
        let names = self.fields.iter().map(|field| &field.name);
        names.filter(|name| managers.iter().any(|entry| claims(entry, name))).cloned().collect()
    }

    /// The values that our fields have in `json`.
    pub fn stored(&self, input: &Input, json: &str) -> Fields {
        #[derive(Default, Deserialize)]
        struct Object<'a> {
            #[serde(borrow)]
            status: BTreeMap<String, &'a RawValue>,
        }
        let Object { status } = serde_json::from_str(json).unwrap_or_default();
        let value = |name: &String| serde_json::from_str(status.get(name)?.get()).ok();
        self.fields(input).filter_map(|field| Some((field.name.clone(), value(&field.name)?))).collect()
    }

    /// `None` while the objects that it joins with are not synced.
    pub fn compute(&self, input: &Input, fleet: &Fleet, now: Timestamp) -> Option<Computed> {
        let mut computed = Computed::default();
        if let Some(BuiltIn { timeout }) = self.sources.built_in {
            if !fleet.is_synced() {
                return None;
            }
            let assessment = input.deployment.as_ref().map(|cd| k0rdent::assess(cd, fleet, timeout, now));
            computed.word = Some(assessment.as_ref().map_or(Word::Unknown, |assessment| assessment.verdict.word));
            computed.expires = assessment.as_ref().and_then(|assessment| assessment.verdict.expires);
            if let Value::Object(fields) = json!(assessment.as_ref().map_or_else(DisplayFields::unknown, Into::into)) {
                computed.fields = self.fitting(input, fields);
            }
        }
        if let Some(policy) = &self.sources.policy {
            let mut object: Value = serde_json::from_str(&input.subject).unwrap_or_default();
            if !computed.fields.is_empty() {
                json_patch::merge(&mut object, &json!({ "status": computed.fields }));
            }
            let evaluation = policy.evaluate(object);
            computed.fields.extend(self.fitting(input, evaluation.fields));
            computed.failures = evaluation.failures;
        }
        Some(computed)
    }

    /// For when they cannot be computed: the `given` fields, and those of `old_json` in place of missing ones.
    pub fn carry_over(&self, input: &Input, old_json: &str, given: &Fields) -> Fields {
        self.fitting(input, self.stored(input, old_json)).into_iter().chain(given.clone()).collect()
    }

    /// Only what the live schema takes, since anything else would fail the write that carries it.
    fn fitting(&self, input: &Input, mut fields: Fields) -> Fields {
        fields.retain(|name, value| self.fields(input).any(|field| field.name == *name && field.accepts(value)));
        fields
    }
}

impl Input {
    pub fn is_among(&self, touched: &Touched) -> bool {
        self.deployment.as_ref().is_none_or(|cd| touched.includes(cd))
    }
}

/// Takes out all that a write of ours changes. An expression that could see it could call for write after write.
pub fn hide<'a>(object: &mut Value, our_fields: impl Iterator<Item = &'a str>) {
    let Some(object) = object.as_object_mut() else { return };
    if let Some(Value::Object(metadata)) = object.get_mut("metadata") {
        metadata.retain(|key, _| !matches!(key.as_str(), "managedFields" | "resourceVersion"));
    }
    // Our first write may be what creates the status.
    if let Value::Object(status) = object.entry("status").or_insert_with(|| json!({})) {
        our_fields.for_each(|name| drop(status.remove(name)));
    }
}
