//! The functions that make a cell's text.

use cel::common::{
    types::{CelDuration, CelInt, CelList, CelMap, CelMapKey, CelOptional},
    value::Val,
};
use jiff::SignedDuration;
use serde_json::Value;

use super::{
    call::{Call, Returned, string},
    quantity::{self, ONE},
};
use crate::{native, numbers, opaque, temporal, text, value};

/// A caller's function costs several copies of its object, up to the bounded part that it may look at.
const OBJECT_COPIES: usize = 3;
const OBJECT_MOST: usize = 24_000;

pub fn ratio<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    string(format!("{}/{}", call.get::<CelInt>(0)?.inner(), call.get::<CelInt>(1)?.inner()))
}

pub fn percent<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    let (part, whole) = (quantity::amount(call, 0)?, quantity::amount(call, 1)?);
    if whole == 0 {
        return Err(native::advice("percent of zero; test for it first, as in b == 0 ? '-' : percent(a, b)"));
    }
    let scaled = part.checked_mul(100 * whole.signum()).ok_or_else(opaque::out_of_range)?;
    string(format!("{}%", scaled.div_euclid(whole.saturating_abs())))
}

pub fn human_bytes<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    const UNITS: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
    let bytes = quantity::amount(call, 0)? / ONE;
    let sign = if bytes < 0 { "-" } else { "" };
    let power = (bytes.abs().max(1).ilog(1024) as usize).min(UNITS.len() - 1);
    let tenths = (bytes.abs() * 10) >> (10 * power);
    match tenths % 10 {
        0 => string(format!("{sign}{}{}", tenths / 10, UNITS[power])),
        tenth => string(format!("{sign}{}.{tenth}{}", tenths / 10, UNITS[power])),
    }
}

pub fn human_duration<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    let duration = match native::text(call.args[0]) {
        Some(text) => temporal::parse_duration(text).ok_or_else(temporal::not_a_duration)?,
        None => *call.get::<CelDuration>(0)?.inner(),
    };
    string(text::age(SignedDuration::from_secs(duration.num_seconds())))
}

/// Looks into the object where it lies, so that to test one condition of many objects costs little.
pub fn condition<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    let object = call.args[0].downcast_ref::<CelOptional>().and_then(CelOptional::option).unwrap_or(call.args[0]);
    if object.downcast_ref::<CelMap>().is_none() {
        return Err(call.misapplied());
    }
    let r#type = call.text(1)?;
    let conditions = member(object, "status").and_then(|status| member(status, "conditions"));
    for condition in conditions.and_then(|all| all.downcast_ref::<CelList>()).map_or(&[][..], CelList::inner) {
        call.spend(1 + r#type.len() / 256)?;
        if member(condition.as_ref(), "type").and_then(native::text) == Some(r#type) {
            return Ok(Box::new(CelOptional::of(condition.clone())));
        }
    }
    Ok(Box::new(CelOptional::none()))
}

fn member<'a, 'v>(map: &'a (dyn Val + 'v), name: &'static str) -> Option<&'a (dyn Val + 'v)> {
    let key = CelMapKey::String(name.into());
    map.downcast_ref::<CelMap>()?.inner().get(&key).map(AsRef::as_ref)
}

pub fn describe<'v>(call: &Call<'_, 'v>, describe: fn(&Value) -> Value) -> Returned<'v> {
    let copy = call.shared.meter.spend_on(call.args[0])?;
    call.spend((copy * OBJECT_COPIES).min(OBJECT_MOST))?;
    let mut object = value::to_json(call.args[0]).ok().filter(Value::is_object).ok_or_else(|| call.misapplied())?;
    numbers::make_integers(&mut object);
    Ok(value::from_json(describe(&object)))
}
