//! A field leaves a schema in two steps: first its values go, then its property.
//!
//! A value that outlives its type fails every server-side apply to its object, and one that outlives its property
//! fails a strict client that has read it.

use super::{FieldSchema, LiveField, Overlay};
use crate::api::policy::FieldType;

impl Overlay {
    /// This overlay, for a CRD that has had the fields `before`. One that it drops or gives another type stays as it
    /// was, and is marked as retiring. Once they are `emptied`, those already marked go.
    pub fn succeeding(mut self, before: &[LiveField], emptied: bool) -> Self {
        for old in before {
            let stays = self.fields.iter().any(|new| new.name == old.name && fits(old, new));
            if stays || (old.retiring && emptied) {
                continue;
            }
            self.fields.retain(|new| new.name != old.name);
            self.fields.push(retiring(old));
            self.retiring.push(old.name.clone());
        }
        self
    }
}

fn fits(old: &LiveField, new: &FieldSchema) -> bool {
    old.r#type.as_deref().is_none_or(|r#type| r#type == new.r#type.stored_as())
}

fn retiring(old: &LiveField) -> FieldSchema {
    let r#type = match old.r#type.as_deref() {
        Some("integer") => FieldType::Integer,
        Some("boolean") => FieldType::Boolean,
        _ => FieldType::String,
    };
    let description = "statline is removing the values of this field.".to_owned();
    FieldSchema { name: old.name.clone(), r#type, description, selectable: false }
}
