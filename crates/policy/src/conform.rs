//! Holds an expression's value to its field's type. A wrong one would fail the write, which may be the owner's.

use jiff::Timestamp;
use serde_json::Value;
use statline_cel::numbers;
use statline_core::{api::policy::FieldType, text};

/// The longest text in a field. kubectl has no limit of its own.
const TEXT_LIMIT: usize = 256;

pub fn conform(mut value: Value, r#type: FieldType) -> Result<Value, String> {
    numbers::make_integers(&mut value);
    let found = match (r#type, &value) {
        (_, Value::Null) | (FieldType::Boolean, Value::Bool(_)) => return Ok(value),
        (FieldType::Integer, _) if value.is_i64() => return Ok(value),
        (FieldType::String, Value::String(text)) => return Ok(text::one_line(text, TEXT_LIMIT).into()),
        (FieldType::Date, Value::String(text)) => match text.parse::<Timestamp>() {
            Ok(time) => return Ok(format!("{time:.0}").into()),
            Err(_) => "a string that is not an RFC 3339 time",
        },
        _ => type_of(&value),
    };
    Err(format!("the expression gives {found}, and the field's type is {}", r#type.name()))
}

pub fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "no value",
        Value::String(_) => "a string",
        Value::Bool(_) => "a boolean",
        Value::Number(_) if value.is_i64() => "an integer",
        Value::Number(_) => "a double",
        Value::Array(_) => "a list",
        Value::Object(_) => "a map",
    }
}
