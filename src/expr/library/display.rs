//! The functions that make a cell's text.

use cel::{
    ExecutionError,
    common::types::{CelDuration, CelInt, CelOptional},
};
use jiff::SignedDuration;
use serde_json::Value;

use super::{
    Call, Returned,
    quantity::{self, ONE},
    string, time,
};
use crate::{
    conventions,
    expr::{native, value},
    text,
};

/// Its word lists cost far more than a copy, but it looks at a bounded part of the object.
const SHORT_STATUS_COST: usize = 4000;

pub fn ratio<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    string(text::ratio(call.get::<CelInt>(0)?.inner(), call.get::<CelInt>(1)?.inner()))
}

pub fn percent<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    let (part, whole) = (quantity::amount(call, 0)?, quantity::amount(call, 1)?);
    if whole == 0 {
        return Err(native::advice("percent of zero; test for it first, as in b == 0 ? '-' : percent(a, b)"));
    }
    let scaled = part.checked_mul(100 * whole.signum()).ok_or_else(quantity::out_of_range)?;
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
        Some(text) => time::parse_duration(text).ok_or_else(time::not_a_duration)?,
        None => *call.get::<CelDuration>(0)?.inner(),
    };
    string(text::age(SignedDuration::from_secs(duration.num_seconds())))
}

pub fn condition<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    let (object, r#type) = (object(call)?, call.text(1)?);
    let mut conditions = object["status"]["conditions"].as_array().into_iter().flatten();
    let found = conditions.find(|condition| condition["type"] == r#type);
    Ok(Box::new(CelOptional::from(found.cloned().map(value::from_json))))
}

pub fn short_status<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    call.spend(SHORT_STATUS_COST)?;
    string(format!("{:?}", conventions::short_status(&object(call)?)))
}

fn object(call: &Call) -> Result<Value, ExecutionError> {
    value::to_json(call.args[0]).ok().filter(Value::is_object).ok_or_else(|| call.misapplied())
}
