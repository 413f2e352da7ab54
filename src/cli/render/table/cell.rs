//! A value as the text of a cell. The server and kubectl are Go programs, so numbers and times follow Go's rules.

use std::sync::LazyLock;

use jiff::{SignedDuration, Timestamp, civil::DateTime, tz::Offset};
use regex::Regex;
use serde_json::Value;
use statline_core::{jsonpath::stored_integer, text};

/// A value that is not of the column's type gives an empty cell, except in a string column.
pub fn cell(value: &Value, r#type: &str, now: Timestamp) -> Option<String> {
    match (r#type, value) {
        ("string", Value::String(text)) => Some(text.clone()),
        ("string", Value::Null) => Some("<no value>".to_owned()),
        ("string", Value::Number(_)) => number(value),
        ("string", _) | ("boolean", Value::Bool(_)) => Some(json(value)),
        // The server makes it a float, which rounds a large integer.
        ("number", _) => number(&value.as_f64()?.into()),
        ("integer", _) => {
            let whole = value.as_i64().or(stored_integer(&value.as_f64()?.trunc().into()));
            // That is what a float out of range becomes on x86-64.
            Some(whole.unwrap_or(i64::MIN).to_string())
        }
        ("date", Value::String(text)) => Some(age(text, now)),
        _ => None,
    }
}

fn number(value: &Value) -> Option<String> {
    match stored_integer(value) {
        Some(integer) => Some(integer.to_string()),
        None => Some(float(value.as_f64()?, -4..6, 2)),
    }
}

/// With an exponent of at least `digits` digits, unless that would be in `plain`.
fn float(value: f64, plain: std::ops::Range<i32>, digits: usize) -> String {
    let scientific = format!("{value:e}");
    let Some((mantissa, exponent)) = scientific.split_once('e') else { return scientific };
    match exponent.parse::<i32>() {
        Ok(exponent) if !plain.contains(&exponent) => format!("{mantissa}e{exponent:+0width$}", width = digits + 1),
        _ => value.to_string(),
    }
}

fn json(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(json)).join(",")),
        Value::Object(entries) => {
            let entries = entries.iter().map(|(key, value)| format!("{}:{}", json(&key.as_str().into()), json(value)));
            format!("{{{}}}", Vec::from_iter(entries).join(","))
        }
        Value::String(_) => {
            let mut text = value.to_string();
            for unsafe_in_html in ['<', '>', '&', '\u{2028}', '\u{2029}'] {
                text = text.replace(unsafe_in_html, &format!("\\u{:04x}", u32::from(unsafe_in_html)));
            }
            text
        }
        Value::Number(number) if !number.is_i64() => float(number.as_f64().unwrap_or_default(), -6..21, 1),
        _ => value.to_string(),
    }
}

fn age(text: &str, now: Timestamp) -> String {
    /// The start of the year 1, which Go takes for no time.
    const ZERO: Timestamp = Timestamp::constant(-62_135_596_800, 0);
    const LONGEST: SignedDuration = SignedDuration::from_nanos(i64::MAX);
    let time = if matches!(text, "" | "null") { Some(ZERO) } else { time(text) };
    match time {
        None => "<invalid>".to_owned(),
        Some(time) if time == ZERO => "<unknown>".to_owned(),
        Some(time) => text::age(now.duration_since(time).min(LONGEST)),
    }
}

/// jiff's own parser takes many more spellings than the server does.
fn time(text: &str) -> Option<Timestamp> {
    static SHAPE: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let date = "([0-9]{4}-[0-9]{2}-[0-9]{2})";
        let clock = "([0-9]{1,2})(:[0-9]{2}:[0-5][0-9])(?:[.,]([0-9]{1,9})[0-9]*)?";
        let offset = "(?:Z|([+-])([01][0-9]|2[0-4]):([0-5][0-9]|60))";
        Regex::new(&format!("^{date}T{clock}{offset}$")).ok()
    });
    let parts = SHAPE.as_ref()?.captures(text)?;
    let fraction = parts.get(4).map_or("0", |digits| digits.as_str());
    let local: DateTime = format!("{}T{:0>2}{}.{fraction}", &parts[1], &parts[2], &parts[3]).parse().ok()?;
    let mut east = 0;
    if let Some(sign) = parts.get(5) {
        east = parts[6].parse::<i32>().ok()? * 3600 + parts[7].parse::<i32>().ok()? * 60;
        if sign.as_str() == "-" {
            east = -east;
        }
    }
    Offset::from_seconds(east).ok()?.to_timestamp(local).ok()
}
