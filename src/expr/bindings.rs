//! What an expression is evaluated on: its variables, and the time.

use std::{collections::BTreeMap, sync::Arc};

use cel::{
    common::value::{CowVal, Val},
    context::VariableResolver,
};
use jiff::Timestamp;
use parking_lot::Mutex;
use serde_json::Value;

use super::value;

pub struct Bindings {
    variables: BTreeMap<String, Box<dyn Val>>,
    pub(super) clock: Arc<Clock>,
}

impl Bindings {
    pub fn new(now: Timestamp) -> Self {
        Self { variables: BTreeMap::new(), clock: Arc::new(Clock { now, next_change: Mutex::new(None) }) }
    }

    pub fn set(&mut self, name: &str, value: Value) {
        self.variables.insert(name.to_owned(), value::from_json(value));
    }

    /// The earliest moment at which a time function that was evaluated with these bindings gives another result.
    pub fn next_change(&self) -> Option<Timestamp> {
        *self.clock.next_change.lock()
    }
}

impl VariableResolver for Bindings {
    fn resolve<'b>(&'b self, variable: &str) -> Option<CowVal<'b, 'b>> {
        self.variables.get(variable).map(|value| CowVal::Borrowed(value.as_ref()))
    }
}

/// The present, and the next moment at which it matters that time has passed.
pub struct Clock {
    pub now: Timestamp,
    next_change: Mutex<Option<Timestamp>>,
}

impl Clock {
    /// A moment after the year 9999 never comes.
    pub fn changes_at(&self, nanosecond: i128) {
        if nanosecond > Timestamp::MAX.as_nanosecond() {
            return;
        }
        let Ok(moment) = Timestamp::from_nanosecond(nanosecond) else { return };
        let mut next_change = self.next_change.lock();
        *next_change = Some(next_change.map_or(moment, |earlier| earlier.min(moment)));
    }
}
