//! What an expression is evaluated on: its variables, and the time.

use std::{collections::BTreeMap, sync::Arc};

use cel::{
    common::{
        types::CelList,
        value::{CowVal, Val},
    },
    context::VariableResolver,
};
use jiff::Timestamp;
use parking_lot::Mutex;
use serde_json::Value;

use crate::{error::EvalError, meter::Budget, value};

pub struct Bindings {
    variables: BTreeMap<String, Box<dyn Val>>,
    /// The variables that have no value.
    failures: BTreeMap<String, EvalError>,
    /// What the values of a policy's variables may still take, since all are in memory at once.
    room: Budget,
    pub(super) clock: Arc<Clock>,
}

impl Bindings {
    pub fn new(now: Timestamp) -> Self {
        Self {
            variables: BTreeMap::new(),
            failures: BTreeMap::new(),
            room: Budget::new(Budget::EXPRESSION / 2),
            clock: Arc::new(Clock { now, next_change: Mutex::new(None) }),
        }
    }

    pub fn set(&mut self, name: &str, value: Value) {
        self.variables.insert(name.to_owned(), value::from_json(value));
    }

    /// Takes the items one at a time, so that the list is never in memory in two forms.
    pub fn set_list(&mut self, name: &str, items: impl Iterator<Item = Value>) {
        self.variables.insert(name.to_owned(), Box::new(CelList::from(Vec::from_iter(items.map(value::from_json)))));
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.variables.contains_key(name) || self.failures.contains_key(name)
    }

    pub(super) fn set_variable(&mut self, name: &str, result: Result<Box<dyn Val>, EvalError>) {
        let error = match result {
            Ok(value) if self.room.metered(|meter| meter.spend_on(value.as_ref())).is_some() => {
                self.variables.insert(name.to_owned(), value);
                return;
            }
            Ok(_) => EvalError::Value("the variables together hold too much of this object"),
            Err(error) => error,
        };
        let error = match error {
            EvalError::Variable(..) => error,
            _ => EvalError::Variable(name.to_owned(), Box::new(error)),
        };
        self.failures.insert(name.to_owned(), error);
    }

    /// Why `path`, which is a name and perhaps fields of it, has no value.
    pub(super) fn failure_of(&self, path: &str) -> EvalError {
        let name = Vec::from_iter(path.split('.').take(2)).join(".");
        self.failures.get(&name).cloned().unwrap_or(EvalError::Other)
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
