//! Kubernetes' quantities, such as `500m` and `1.5Gi`.

use cel::{
    ExecutionError,
    common::types::{CelDouble, CelInt, CelUInt},
};

use super::call::{Call, Returned, boolean, integer};
use crate::{
    native::{self, advice},
    opaque::{Quantity, out_of_range},
};

/// Kubernetes keeps nine decimals.
pub const ONE: i128 = 1_000_000_000;
const LENGTH_LIMIT: usize = 64;

/// Rounds away from zero, as Kubernetes does.
fn parse(text: &str) -> Option<i128> {
    if text.is_empty() || text.len() > LENGTH_LIMIT {
        return None;
    }
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let end = unsigned.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(unsigned.len());
    let (number, suffix) = unsigned.split_at(end);
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let fraction = fraction.trim_end_matches('0');
    let digits: u128 = ["0", whole, fraction].concat().parse().ok()?;
    if number.matches('.').count() > 1 {
        return None;
    }

    let binary = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"].iter().position(|unit| *unit == suffix);
    let decimal = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"].iter().position(|unit| *unit == suffix);
    let (factor, exponent) = match (binary, decimal) {
        (Some(at), _) => (1024_u128.pow(at as u32 + 1), 0),
        (_, Some(at)) => (1, 3 * at as i32 - 9),
        _ => (1, suffix.strip_prefix(['e', 'E'])?.parse::<i16>().ok()?.into()),
    };
    let (digits, shift) = (digits.checked_mul(factor)?, exponent + 9 - fraction.len() as i32);
    let scale = 10_u128.saturating_pow(shift.unsigned_abs());
    let mut amount =
        i128::try_from(if shift < 0 { digits.div_ceil(scale) } else { digits.checked_mul(scale)? }).ok()?;
    if binary.is_some() {
        amount = amount.min(i128::from(i64::MAX) * ONE);
    }
    Some(if text.starts_with('-') { -amount } else { amount })
}

/// A quantity's field may hold a string or a number.
pub fn amount(call: &Call, at: usize) -> Result<i128, ExecutionError> {
    let value = call.args[at];
    if let Some(text) = native::text(value) {
        parse(text).ok_or_else(|| advice("the text is not a quantity such as 500m or 1.5Gi; test it with isQuantity"))
    } else if let Some(number) = value.downcast_ref::<CelInt>() {
        Ok(i128::from(*number.inner()) * ONE)
    } else if let Some(number) = value.downcast_ref::<CelUInt>() {
        Ok(i128::from(*number.inner()) * ONE)
    } else if let Some(number) = value.downcast_ref::<CelDouble>() {
        parse(&format!("{:.9}", number.inner())).ok_or_else(out_of_range)
    } else {
        call.get::<Quantity>(at).map(|quantity| quantity.0)
    }
}

pub fn quantity<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    Ok(Box::new(Quantity(amount(call, 0)?)))
}

pub fn is_quantity<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    match amount(call, 0) {
        Err(error @ ExecutionError::NoSuchOverload(_)) => Err(error),
        amount => boolean(amount.is_ok()),
    }
}

pub fn combine<'v>(call: &Call<'_, 'v>, operation: fn(i128, i128) -> Option<i128>) -> Returned<'v> {
    let result = operation(call.get::<Quantity>(0)?.0, amount(call, 1)?);
    Ok(Box::new(Quantity(result.ok_or_else(out_of_range)?)))
}

pub fn sign<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    integer(call.get::<Quantity>(0)?.0.signum() as i64)
}

pub fn as_float<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    let amount = call.get::<Quantity>(0)?.0;
    Ok(Box::new(CelDouble::from((amount / ONE) as f64 + (amount % ONE) as f64 / ONE as f64)))
}

pub fn is_integer<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    boolean(whole(call.get(0)?).is_some())
}

pub fn as_integer<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    integer(whole(call.get(0)?).ok_or_else(|| advice("the quantity is not an integer; use asApproximateFloat"))?)
}

fn whole(quantity: &Quantity) -> Option<i64> {
    if quantity.0 % ONE == 0 { i64::try_from(quantity.0 / ONE).ok() } else { None }
}
