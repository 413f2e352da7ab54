//! Decides, from what this replica knows, how to treat an owner's write to a target's object.

use jiff::Timestamp;
use serde_json::value::RawValue;

use super::Context;
use crate::{
    api::meta::Key,
    reconcile::{
        admit::{self, Admitted, Mode, Write},
        stand_back::Cause,
    },
    tasks::blocking_unless,
};

/// What an admission review says of a write.
pub struct OwnersWrite<'a> {
    pub key: Key,
    /// The API version of both objects.
    pub version: &'a str,
    pub is_to_status: bool,
    pub is_dry_run: bool,
    pub old: &'a RawValue,
    pub new: &'a RawValue,
}

impl Context {
    /// `None` if the write is none of our business.
    pub fn admit(&self, target: &str, request: &OwnersWrite) -> Option<Admitted> {
        let published = self.published(target)?;
        let (view, key) = (&published.view, &request.key);
        let shape = &view.shape;
        let is_elsewhere = self.settings.namespace.as_ref().is_some_and(|ours| *ours != key.namespace);
        let is_known_version = shape.versions.iter().any(|version| version == request.version);
        let holds_the_status = shape.status_subresource == request.is_to_status;
        if !is_known_version || (shape.namespaced && is_elsewhere) || !holds_the_status {
            return None;
        }
        let writer = self.writer(target);
        let stand_back = writer.as_ref().and_then(|writer| writer.stand_back());
        let mode = match stand_back {
            // A policy that denies our fields may deny their removal too.
            Some(record) if record.cause == Cause::WriteDenied => return None,
            Some(record) if record.withholds(key) => Mode::Withhold,
            _ if published.may_compute(self, target, writer.as_deref(), key) => {
                Mode::Compute { leads: self.may_write() }
            }
            _ => Mode::CarryOver,
        };
        let remembered = || writer.as_ref()?.rows().remembered(key);
        let write = Write { key: key.clone(), old: request.old, new: request.new, remembered: &remembered };
        let mut admitted = blocking_unless(view.is_quick(), || admit::object(view, &write, mode, Timestamp::now()))?;
        if let (Some(writer), Some((fields, version))) = (&writer, admitted.written.take())
            && !request.is_dry_run
        {
            writer.guard.admitted(key, version, || admit::sample(&write, fields));
        }
        Some(admitted)
    }
}
