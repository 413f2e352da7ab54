//! What is known of a kind, so that an expression sees its objects the same way everywhere.

use serde_json::{Value, json};

use super::Numbers;

/// What the server says of a kind.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Kind {
    pub api_version: String,
    pub name: String,
    pub ours: Ours,
    pub numbers: Numbers,
}

impl Kind {
    /// Makes an object what an expression is to see.
    pub fn present(&self, object: &mut Value) {
        self.ours.hide(object);
        self.numbers.make_doubles(object);
    }
}

/// All that a write of statline's changes in the objects of a kind.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ours {
    pub fields: Vec<String>,
    /// With no status subresource, a change to the status raises the generation.
    pub generation: bool,
}

impl Ours {
    /// An expression that could see any of it could call for write after write.
    pub fn hide(&self, object: &mut Value) {
        let Some(object) = object.as_object_mut() else { return };
        if let Some(Value::Object(metadata)) = object.get_mut("metadata") {
            metadata.remove("managedFields");
            metadata.remove("resourceVersion");
            if self.generation {
                metadata.remove("generation");
            }
        }
        // Our first write may be what creates the status.
        if let Value::Object(status) = object.entry("status").or_insert_with(|| json!({})) {
            for name in &self.fields {
                status.remove(name);
            }
        }
    }
}
