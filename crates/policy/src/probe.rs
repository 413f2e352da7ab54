//! One expression, tried among a policy's related kinds and variables.

use std::sync::Arc;

use jiff::Timestamp;
use serde_json::Value;
use statline_core::{
    api::{
        meta::Key,
        policy::{DisplayPolicySpec, Field, FieldType, WriteTo},
    },
    overlay::Overlay,
    related::{Kind, Ours, Related},
    source::{Fields, Pass},
};

use crate::{Invalid, Policy, subject::Object};

pub struct Probe {
    policy: Arc<Policy>,
    kind: Kind,
}

impl Probe {
    pub fn compile(target: &str, kind: Kind, spec: &DisplayPolicySpec, expression: &str) -> Result<Self, Invalid> {
        let field = Field {
            name: "value".to_owned(),
            r#type: FieldType::String,
            description: None,
            expression: expression.to_owned(),
            selectable: false,
        };
        let alone = DisplayPolicySpec {
            related: spec.related.clone(),
            variables: spec.variables.clone(),
            fields: vec![field],
            ..Default::default()
        };
        let ours = Ours { fields: super::field_names(spec), generation: spec.write_to == Some(WriteTo::Object) };
        Ok(Self {
            policy: Arc::new(Policy::compile(target, &alone, &Overlay::default())?),
            kind: Kind { ours, ..kind },
        })
    }

    pub fn related(&self) -> Arc<dyn Related> {
        self.policy.joins.set.clone()
    }

    /// Null where a related kind is missing.
    pub fn evaluate(&self, key: &Key, json: &str, now: Timestamp) -> Result<Value, String> {
        Object::read(self.policy.clone(), key, json, &self.kind).only_value(&mut Pass::new(now, &Fields::new()))
    }
}
