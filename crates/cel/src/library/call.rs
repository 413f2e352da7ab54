//! One call of a function of the library: its arguments, and the forms of its result.

use std::sync::Arc;

use cel::{
    ExecutionError,
    common::{
        types::{CelBool, CelInt, CelList, CelOptional, CelString},
        value::{FromVal, Val},
    },
};

use crate::{bindings::Clock, meter::Meter, native, patterns::Patterns};

pub type Returned<'v> = Result<Box<dyn Val + 'v>, ExecutionError>;

/// What the calls of one evaluation share.
pub struct Shared {
    pub meter: Meter,
    pub clock: Arc<Clock>,
    pub patterns: Arc<Patterns>,
}

pub struct Call<'a, 'v> {
    pub name: &'static str,
    pub args: Vec<&'a (dyn Val + 'v)>,
    pub shared: &'a Shared,
}

impl<'a, 'v> Call<'a, 'v> {
    pub fn get<T: FromVal<'a, 'v>>(&self, at: usize) -> Result<&'a T, ExecutionError> {
        self.optional(at)?.ok_or_else(|| self.misapplied())
    }

    /// An argument that may be left out.
    pub fn optional<T: FromVal<'a, 'v>>(&self, at: usize) -> Result<Option<&'a T>, ExecutionError> {
        self.args.get(at).map(|&value| value.downcast_ref().ok_or_else(|| self.misapplied())).transpose()
    }

    pub fn text(&self, at: usize) -> Result<&'a str, ExecutionError> {
        self.get::<CelString>(at).map(CelString::inner)
    }

    pub fn list(&self, at: usize) -> Result<&'a [Box<dyn Val + 'v>], ExecutionError> {
        self.get::<CelList>(at).map(CelList::inner)
    }

    pub fn spend(&self, units: usize) -> Result<(), ExecutionError> {
        self.shared.meter.spend(units)
    }

    pub fn misapplied(&self) -> ExecutionError {
        native::no_overload(self.name, self.args.iter().copied())
    }
}

pub fn boolean<'v>(value: bool) -> Returned<'v> {
    Ok(Box::new(CelBool::from(value)))
}

pub fn integer<'v>(value: i64) -> Returned<'v> {
    Ok(Box::new(CelInt::from(value)))
}

pub fn optional<'v>(value: Option<Box<dyn Val + 'v>>) -> Returned<'v> {
    Ok(Box::new(value.map_or_else(CelOptional::none, CelOptional::of)))
}

pub fn string<'v>(text: impl Into<String>) -> Returned<'v> {
    Ok(Box::new(CelString::from(text.into())))
}
