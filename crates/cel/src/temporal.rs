//! Times and durations as objects spell them.

use cel::ExecutionError;
use chrono::{DateTime, FixedOffset, TimeDelta};

use crate::native;

// In nanoseconds. Certificates that never expire end on the last day of 9999, which a `jiff::Timestamp` cannot hold.
pub const SECOND: i128 = 1_000_000_000;
pub const MINUTE: i128 = 60 * SECOND;
pub const HOUR: i128 = 60 * MINUTE;
pub const DAY: i128 = 24 * HOUR;

/// More than the longest duration takes to write.
const DURATION_LENGTH: usize = 64;

/// What a schema calls a `date-time` or a `date`.
pub fn parse_time(text: &str) -> Option<DateTime<FixedOffset>> {
    match (text.len(), text.as_bytes().get(4)) {
        (10, Some(b'-')) => DateTime::parse_from_rfc3339(&format!("{text}T00:00:00Z")).ok(),
        (20..=40, Some(b'-')) => DateTime::parse_from_rfc3339(text).ok(),
        _ => None,
    }
}

/// As Go reads it. The crate stops at what it does not know, and takes `2h 30m` for two hours.
pub fn parse_duration(text: &str) -> Option<TimeDelta> {
    let is_numeral = |c: char| c.is_ascii_digit() || c == '.';
    let mut rest = text.strip_prefix(['-', '+']).unwrap_or(text);
    if rest == "0" {
        return Some(TimeDelta::zero());
    }
    if rest.is_empty() || text.len() > DURATION_LENGTH {
        return None;
    }
    let mut total: i128 = 0;
    while !rest.is_empty() {
        let (number, after) = rest.split_at(rest.find(|c| !is_numeral(c))?);
        let (unit, after) = after.split_at(after.find(is_numeral).unwrap_or(after.len()));
        let unit = match unit {
            "ns" => 1,
            "us" | "\u{b5}s" | "\u{3bc}s" => 1000,
            "ms" => 1_000_000,
            "s" => SECOND,
            "m" => MINUTE,
            "h" => HOUR,
            _ => return None,
        };
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        if fraction.contains('.') {
            return None;
        }
        let fraction = &fraction[..fraction.len().min(18)];
        let digits: i128 = [whole, fraction].concat().parse().ok()?;
        total = total.checked_add(digits.checked_mul(unit)? / 10_i128.pow(fraction.len() as u32))?;
        rest = after;
    }
    let signed = if text.starts_with('-') { -total } else { total };
    signed.try_into().ok().map(TimeDelta::nanoseconds)
}

pub fn not_a_time() -> ExecutionError {
    native::advice("the text is not an RFC 3339 time such as 2026-01-31T12:00:00Z")
}

pub fn not_a_duration() -> ExecutionError {
    native::advice("duration failed: write it as in 1h30m, with the units h, m, s, ms, us and ns")
}
