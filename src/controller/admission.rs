//! Decides, from what this replica knows, how to treat an owner's write to a target's object.

use std::time::{Duration, Instant};

use jiff::Timestamp;
use serde_json::value::RawValue;
use statline_core::{
    api::meta::Key,
    reconcile::{
        admission::{self, Admitted, Base, Mode, Write},
        denial::Treatment,
    },
};

use super::{Context, Writer};
use crate::tasks::{blocking, blocking_unless};

/// A write that the server has taken is in etcd by then.
const STORED_BY: Duration = Duration::from_millis(250);
const POLL: Duration = Duration::from_millis(2);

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
        let remembered = || writer.as_ref()?.rows().remembered(key);
        let write = Write { key: key.clone(), old: request.old, new: request.new, remembered: &remembered };
        let judged = writer.as_deref().zip(admission::base(view, &write));
        let treatment = judged.as_ref().map_or(Treatment::Add, |(writer, base)| writer.treatment(key, base));
        let is_withheld =
            writer.as_ref().and_then(|writer| writer.verdict()).is_some_and(|record| record.withholds(key));
        let mode = match treatment {
            _ if is_withheld => Mode::Withhold,
            Treatment::Remove => Mode::Withhold,
            Treatment::Add if published.may_compute(self, target, writer.as_deref(), key) => {
                Mode::Compute { leads: self.may_write() }
            }
            Treatment::Add | Treatment::Keep => Mode::CarryOver,
        };
        let admitted = blocking_unless(view.is_quick(), || admission::object(view, &write, mode, Timestamp::now()))?;
        let could_be_our_fault = admitted.has_fields || treatment != Treatment::Add;
        if let Some((writer, base)) =
            judged.filter(|_| admitted.is_a_change && could_be_our_fault && !request.is_dry_run)
        {
            writer.denials.lock().offered(key, base.version, treatment, Instant::now());
        }
        Some(admitted)
    }
}

impl Writer {
    fn treatment(&self, key: &Key, base: &Base) -> Treatment {
        self.note_stored(key, base.version, base.has_fields);
        // The write before may only be on its way, and must not be overtaken by one with no cells.
        let before = self.denials.lock().last_offer(key, base.version);
        let is_on_its_way = || {
            before.is_some_and(|at| at.elapsed() < STORED_BY)
                && self.denials.lock().last_offer(key, base.version).is_some()
        };
        while is_on_its_way() {
            blocking(|| std::thread::sleep(POLL));
        }
        self.denials.lock().treatment(key, base.version, Instant::now())
    }
}
