//! Values whose type Kubernetes takes from a schema, and we from what they meet.
//!
//! In JSON a time or a duration is a string. A `number` that holds 3.0 is the integer 3 where no schema is at hand.

use cel::{
    ExecutionError,
    common::{
        types::{CelDouble, CelDuration, CelInt, CelList, CelMap, CelOptional, CelTimestamp, Kind},
        value::Val,
    },
};

use crate::{
    native::{self, advice},
    numbers, temporal,
};

type Boxed = Box<dyn Val>;

pub fn is_optional(value: &dyn Val) -> bool {
    value.downcast_ref::<CelOptional>().is_some()
}

pub fn as_double(value: &dyn Val) -> Option<Boxed> {
    Some(Box::new(CelDouble::from(*value.downcast_ref::<CelInt>()?.inner() as f64)))
}

/// `Some` for a double with no fraction.
pub fn as_integer(value: &dyn Val) -> Option<Boxed> {
    Some(Box::new(CelInt::from(numbers::whole(*value.downcast_ref::<CelDouble>()?.inner())?)))
}

pub fn as_time(value: &dyn Val) -> Option<Boxed> {
    Some(Box::new(CelTimestamp::from(temporal::parse_time(native::text(value)?)?)))
}

pub fn as_duration(value: &dyn Val) -> Option<Boxed> {
    Some(Box::new(CelDuration::from(temporal::parse_duration(native::text(value)?)?)))
}

/// A string as the time or the duration that it spells.
pub fn as_temporal(value: &dyn Val) -> Option<Boxed> {
    as_time(value).or_else(|| as_duration(value))
}

pub fn is_temporal(value: &dyn Val) -> bool {
    matches!(value.get_type().kind(), Kind::Timestamp | Kind::Duration)
}

/// `Some` if doubles and integers are mixed.
pub fn as_doubles<'v>(items: &[Box<dyn Val + 'v>]) -> Option<Vec<Box<dyn Val + 'v>>> {
    let has = |kind| items.iter().any(|item| item.get_type().kind() == kind);
    if !has(Kind::Double) || !has(Kind::Int) {
        return None;
    }
    let mut doubles = items.to_vec();
    for item in &mut doubles {
        if let Some(double) = as_double(item.as_ref()) {
            *item = double;
        }
    }
    Some(doubles)
}

/// `Some` if every item spells a time. As text, times with different offsets or precision are out of order.
pub fn as_times<'v>(items: &[Box<dyn Val + 'v>]) -> Option<Vec<Box<dyn Val + 'v>>> {
    let mut times: Vec<Box<dyn Val + 'v>> = Vec::new();
    for item in items {
        times.push(as_time(item.as_ref())?);
    }
    Some(times)
}

/// The crate's equality, but for values that it would quietly call different because of their types.
pub fn equal(a: &dyn Val, b: &dyn Val) -> Result<bool, ExecutionError> {
    if let (Some(a), Some(b)) = (a.downcast_ref::<CelList>(), b.downcast_ref::<CelList>()) {
        let pairs = a.iter().zip(b.iter()).map(|(a, b)| (a.as_ref(), b.as_ref()));
        return Ok(a.len() == b.len() && all_equal(pairs)?);
    }
    if let (Some(a), Some(b)) = (a.downcast_ref::<CelOptional>(), b.downcast_ref::<CelOptional>())
        && let (Some(a), Some(b)) = (a.option(), b.option())
    {
        return equal(a, b);
    }
    if let (Some(ours), Some(theirs)) = (a.downcast_ref::<CelMap>(), b.downcast_ref::<CelMap>()) {
        return Ok(same_entries(ours, theirs) || (has_number_keys(ours) && a.equals(b)));
    }
    match (a.get_type().kind(), b.get_type().kind()) {
        (Kind::String, Kind::Timestamp | Kind::Duration) => spells(a, b),
        (Kind::Timestamp | Kind::Duration, Kind::String) => spells(b, a),
        (Kind::String, Kind::Bytes) | (Kind::Bytes, Kind::String) => {
            Err(advice("a string never equals bytes; a field of bytes is its base64 text here, so compare with that"))
        }
        _ if native::is_ours(a) != native::is_ours(b) => {
            Err(advice("only one side is a quantity, a version or a URL; convert the other, as in quantity(x)"))
        }
        _ => Ok(a.equals(b)),
    }
}

fn all_equal<'a, 'v: 'a, 'w: 'a>(
    pairs: impl Iterator<Item = (&'a (dyn Val + 'v), &'a (dyn Val + 'w))>,
) -> Result<bool, ExecutionError> {
    for (a, b) in pairs {
        if !equal(a, b)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// An error counts as a difference, because which entry comes first changes from run to run.
fn same_entries(a: &CelMap, b: &CelMap) -> bool {
    let is_in_b = |key, value| b.inner().get(key).is_some_and(|other| equal(value, other.as_ref()) == Ok(true));
    a.len() == b.len() && a.inner().iter().all(|(key, value)| is_in_b(key, value.as_ref()))
}

/// `1` and `1u` are one key.
fn has_number_keys(map: &CelMap) -> bool {
    map.keys().any(|key| native::text(key.inner()).is_none())
}

fn spells(text: &dyn Val, other: &dyn Val) -> Result<bool, ExecutionError> {
    if let Some(parsed) = as_temporal(text) {
        return Ok(parsed.equals(other));
    }
    // A schema allows more ways to write one than we read, such as `1d`.
    if !native::text(text).is_some_and(|text| text.starts_with(|c: char| c.is_ascii_digit())) {
        Ok(false)
    } else if other.get_type().kind() == Kind::Timestamp {
        Err(temporal::not_a_time())
    } else {
        Err(temporal::not_a_duration())
    }
}

/// Where the first of `items` is that equals `wanted`.
pub fn position<'a, 'v: 'a>(
    items: impl Iterator<Item = (usize, &'a Box<dyn Val + 'v>)>,
    wanted: &dyn Val,
) -> Result<Option<usize>, ExecutionError> {
    for (at, item) in items {
        if equal(item.as_ref(), wanted)? {
            return Ok(Some(at));
        }
    }
    Ok(None)
}

/// `indexOf` or `lastIndexOf`, whose names the crate has taken for strings.
pub fn index_of<'v>(
    method: &str,
    list: &CelList<'v>,
    wanted: &(dyn Val + 'v),
) -> Result<Box<dyn Val + 'v>, ExecutionError> {
    if is_optional(wanted) {
        return Err(native::no_overload(method, [list, wanted]));
    }
    let items = list.iter().enumerate();
    let found = if method == "indexOf" { position(items, wanted)? } else { position(items.rev(), wanted)? };
    Ok(Box::new(CelInt::from(found.map_or(-1, |at| at as i64))))
}
