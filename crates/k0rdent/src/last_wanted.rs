//! What each row was asked to run when its services were last in sight.
//!
//! A label or another object can add a service with no new generation. Normally the ServiceSets show that, and while they
//! are out of reach only this does.

use std::{
    collections::BTreeMap,
    hash::{BuildHasher, Hash, RandomState},
};

use parking_lot::Mutex;
use statline_core::api::meta::Key;

/// It holds hashes, since a fleet has many rows.
#[derive(Default)]
pub struct LastWanted {
    hasher: RandomState,
    last_seen: Mutex<BTreeMap<u64, u64>>,
}

impl LastWanted {
    pub fn remember(&self, row: &Key, wanted: impl Hash) {
        self.last_seen.lock().insert(self.hasher.hash_one(row), self.hasher.hash_one(wanted));
    }

    /// A process that starts during an outage goes by the first that it sees.
    pub fn has_changed(&self, row: &Key, wanted: impl Hash) -> bool {
        let wanted = self.hasher.hash_one(wanted);
        *self.last_seen.lock().entry(self.hasher.hash_one(row)).or_insert(wanted) != wanted
    }

    pub fn forget(&self, row: &Key) {
        self.last_seen.lock().remove(&self.hasher.hash_one(row));
    }
}
