//! The fields that a schema types as `number`. The server sends 3.0 as `3`, so only the schema says that it is a double.

use std::collections::BTreeMap;

use serde_json::Value;

/// Up to here a double holds every integer.
const LARGEST_EXACT: u64 = 1 << 53;

/// Where the numbers are in one value.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Numbers {
    #[default]
    Nowhere,
    Here,
    InProperties(BTreeMap<String, Numbers>),
    /// In each item of a list, or each value of a map.
    InEach(Box<Numbers>),
}

impl Numbers {
    pub fn make_doubles(&self, value: &mut Value) {
        match (self, value) {
            (Self::Here, value) => {
                if let Some(integer) = value.as_i64().filter(|integer| integer.unsigned_abs() <= LARGEST_EXACT) {
                    *value = (integer as f64).into();
                }
            }
            (Self::InProperties(properties), Value::Object(object)) => {
                for (name, value) in object {
                    if let Some(numbers) = properties.get(name) {
                        numbers.make_doubles(value);
                    }
                }
            }
            (Self::InEach(numbers), Value::Object(map)) => {
                for value in map.values_mut() {
                    numbers.make_doubles(value);
                }
            }
            (Self::InEach(numbers), Value::Array(items)) => {
                for item in items {
                    numbers.make_doubles(item);
                }
            }
            _ => {}
        }
    }
}

/// Gives every number the form in which the server sends it.
pub fn make_integers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_integers),
        Value::Object(object) => object.values_mut().for_each(make_integers),
        Value::Number(number) if number.is_f64() => {
            if let Some(integer) = number.as_f64().and_then(whole) {
                *value = integer.into();
            }
        }
        _ => {}
    }
}

/// A double with no fraction, as the integer that the server would send.
pub fn whole(double: f64) -> Option<i64> {
    if double.fract() == 0.0 && double.abs() <= LARGEST_EXACT as f64 { Some(double as i64) } else { None }
}
