//! The functions of the present. Each tells the clock when its result next changes.

use cel::{ExecutionError, common::types::CelTimestamp};
use chrono::{DateTime, FixedOffset};

use super::call::{Call, Returned, boolean, string};
use crate::{
    native,
    temporal::{DAY, HOUR, MINUTE, SECOND, not_a_time, parse_time},
};

pub fn time_left<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    let (end, clock) = (moment(call)?, &call.shared.clock);
    let left = end - clock.now.as_nanosecond();
    if left <= 0 {
        return string("expired");
    }
    let step = Step::of(left);
    // With exactly 29 days left the text is still `29d`, but with nothing left it is `expired`.
    clock.changes_at(if step.from == 0 { end } else { end - step.from + 1 });
    string(step.text)
}

pub fn time_since<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    let (start, clock) = (moment(call)?, &call.shared.clock);
    let step = Step::of(clock.now.as_nanosecond() - start);
    clock.changes_at(start + step.until);
    string(step.text)
}

pub fn is_past<'v>(call: &Call<'_, 'v>) -> Returned<'v> {
    let (moment, clock) = (moment(call)?, &call.shared.clock);
    let is_past = moment <= clock.now.as_nanosecond();
    if !is_past {
        clock.changes_at(moment);
    }
    boolean(is_past)
}

/// The lengths of time that share one text.
struct Step {
    text: String,
    from: i128,
    until: i128,
}

impl Step {
    fn of(length: i128) -> Self {
        let (unit, symbol) = match length {
            ..MINUTE => return Self { text: "<1m".to_owned(), from: 0, until: MINUTE },
            MINUTE..HOUR => (MINUTE, 'm'),
            _ if length < 2 * DAY => (HOUR, 'h'),
            _ => (DAY, 'd'),
        };
        let count = length / unit;
        Self { text: format!("{count}{symbol}"), from: count * unit, until: (count + 1) * unit }
    }
}

/// An argument that is a timestamp or spells one.
pub fn argument(call: &Call, at: usize) -> Result<DateTime<FixedOffset>, ExecutionError> {
    match native::text(call.args[at]) {
        Some(text) => parse_time(text).ok_or_else(not_a_time),
        None => Ok(*call.get::<CelTimestamp>(at)?.inner()),
    }
}

fn moment(call: &Call) -> Result<i128, ExecutionError> {
    let time = argument(call, 0)?;
    Ok(i128::from(time.timestamp()) * SECOND + i128::from(time.timestamp_subsec_nanos()))
}
