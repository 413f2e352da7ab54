//! Functions of lists, and of lists as sets.

use std::{cmp::Ordering, collections::HashMap};

use cel::{
    ExecutionError,
    common::{
        types::{CelInt, CelList, CelMap, CelOptional},
        value::{CowVal, Val},
    },
};

use super::call::{Call, Returned, boolean, integer};
use crate::{
    native::{self, advice},
    untyped,
};

pub fn sum<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    let items = call.list(0)?;
    let doubles = untyped::as_doubles(items);
    let Some((first, rest)) = doubles.as_deref().unwrap_or(items).split_first() else { return integer(0) };
    // Strings and lists can be added too, at a quadratic cost.
    if first.as_sizer().is_some() {
        return Err(advice("sum takes numbers, durations or quantities; convert each item first, with map"));
    }
    let mut total = first.clone();
    for item in rest {
        let next = total.as_adder().ok_or_else(|| call.misapplied())?.add(item.as_ref()).map(CowVal::into_owned)?;
        total = next;
    }
    Ok(total)
}

/// The values of those optionals in a list that have one.
pub fn unwrap<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    let mut values: Vec<Box<dyn Val + 'v>> = Vec::new();
    for item in call.list(0)? {
        let optional = item.downcast_ref::<CelOptional>().ok_or_else(|| advice("unwrap takes a list of optionals"))?;
        values.extend(optional.option().map(|value| value.clone_as_boxed()));
    }
    Ok(Box::new(CelList::from(values)))
}

pub fn extreme<'v>(call: &Call<'_, 'v>, towards: Ordering) -> Returned<'v> {
    let items = call.list(0)?;
    let times = call.shared.meter.as_times(items)?;
    let keys = times.as_deref().unwrap_or(items);
    let mut best = 0;
    for at in 1..keys.len() {
        if compare(call, keys[at].as_ref(), keys[best].as_ref())? == towards {
            best = at;
        }
    }
    items.get(best).cloned().ok_or_else(|| ExecutionError::function_error(call.name, "the list is empty"))
}

pub fn is_sorted<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    let items = call.list(0)?;
    let times = call.shared.meter.as_times(items)?;
    for pair in times.as_deref().unwrap_or(items).windows(2) {
        if compare(call, pair[0].as_ref(), pair[1].as_ref())?.is_gt() {
            return boolean(false);
        }
    }
    boolean(true)
}

fn compare(call: &Call, a: &dyn Val, b: &dyn Val) -> Result<Ordering, ExecutionError> {
    a.as_comparer().ok_or_else(|| call.misapplied())?.compare(b)
}

pub fn contains_all<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    boolean(count_found(call, 0, 1)? == call.list(1)?.len())
}

pub fn equivalent<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    boolean(count_found(call, 0, 1)? == call.list(1)?.len() && count_found(call, 1, 0)? == call.list(0)?.len())
}

pub fn intersects<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    boolean(count_found(call, 0, 1)? > 0)
}

/// How many items of the argument `wanted` are in the argument `within`. The crate's own sets do not pay for their
/// quadratic work, nor take a time in an object for a time.
fn count_found(call: &Call, within: usize, wanted: usize) -> Result<usize, ExecutionError> {
    let (items, mut found) = (call.list(within)?, 0);
    for item in call.list(wanted)? {
        call.shared.meter.spend_on(call.args[within])?;
        found += usize::from(untyped::position(items.iter().enumerate(), item.as_ref())?.is_some());
    }
    Ok(found)
}

/// What the first variable of a two-variable macro runs through: a list's indexes, or a map's keys.
pub fn keys<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    let keys: Vec<Box<dyn Val + 'v>> = if let Some(map) = call.args[0].downcast_ref::<CelMap>() {
        call.spend(map.len() * 4)?;
        let mut keys: Vec<_> = map.keys().collect();
        keys.sort();
        keys.iter().map(|key| key.inner().clone_as_boxed()).collect()
    } else if let Some(list) = call.args[0].downcast_ref::<CelList>() {
        (0..list.len() as i64).map(|at| Box::new(CelInt::from(at)) as _).collect()
    } else {
        return Err(native::no_overload("a loop", [call.args[0]]));
    };
    Ok(Box::new(CelList::from(keys)))
}

/// One map from a list of maps, for `transformMap` and `transformMapEntry`.
pub fn merge<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    let mut merged = HashMap::new();
    for entries in call.list(0)? {
        let entries = entries.downcast_ref::<CelMap>().ok_or_else(|| advice("transformMapEntry needs a map"))?;
        for (key, value) in entries.inner() {
            if merged.insert(key.clone(), value.clone()).is_some() {
                return Err(advice("transformMapEntry gives one key twice"));
            }
        }
    }
    Ok(Box::new(CelMap::from(merged)))
}
