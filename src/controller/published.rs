//! What a target's task shares with admission.

use std::time::{Duration, Instant};

use statline_core::{api::meta::Key, reconcile::view::View};

use super::{Context, Writer};

/// How long the API server may go on judging writes, and listing, by a CRD's old schema.
pub const SCHEMA_LAG: Duration = Duration::from_secs(2);

pub struct Published {
    pub view: View,
    /// The UID and the generation of the CRD that the view was made from.
    made_from: (String, i64),
    /// A field has just changed its type, and a value of the new one could still fail a write.
    unsettled_until: Option<Instant>,
}

impl Published {
    pub(super) fn new(view: View, made_from: (String, i64), before: Option<&View>) -> Self {
        let mut old_fields = before.into_iter().flat_map(|before| &before.shape.fields);
        let is_retyped =
            old_fields.any(|old| view.fields().iter().any(|new| new.name == old.name && new.r#type != old.r#type));
        let unsettled_until = if is_retyped { Some(Instant::now() + SCHEMA_LAG) } else { None };
        Self { view, made_from, unsettled_until }
    }

    pub(super) fn is_made_from(&self, uid: &str, generation: i64) -> bool {
        self.made_from.0 == uid && self.made_from.1 == generation
    }

    /// Whether computed values are both true and safe. If not, admission carries the stored ones over.
    pub fn may_compute(&self, context: &Context, target: &str, writer: Option<&Writer>, key: &Key) -> bool {
        if context.link.is_down() || self.unsettled_until.is_some_and(|end| Instant::now() < end) {
            return false;
        }
        // Only the server knows which objects a selector has, and it tells the writer.
        if context.settings.selector.is_some() && !writer.is_some_and(|writer| writer.has(key)) {
            return false;
        }
        let cache = context.cache.borrow();
        let (uid, generation) = &self.made_from;
        let is_current = cache.crd(target).is_some_and(|crd| crd.uid == *uid && crd.generation <= *generation);
        is_current && cache.crds.synced
    }
}
