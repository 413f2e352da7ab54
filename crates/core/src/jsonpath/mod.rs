//! The JSONPath of printer columns.
//!
//! Kubernetes has a dialect of its own, in which `\.` escapes a dot and names may hold dashes, so the RFC 9535
//! crates do not fit. A test compares the results with the real server's. The server takes a map's entries in
//! a random order, and we in the order of their keys.

mod parse;
#[cfg(test)]
mod tests;

use std::{cmp::Ordering, str::FromStr};

use serde_json::Value;

pub use self::parse::Error;

#[derive(Clone, Debug, PartialEq)]
pub struct JsonPath(Vec<Step>);

#[derive(Clone, Debug, PartialEq)]
enum Step {
    Field(String),
    Slice(Slice),
    /// `.*`. Unlike `[*]`, it takes a map too.
    Every,
    Descend,
    Union(Vec<JsonPath>),
    Exists(JsonPath),
    Compare(JsonPath, String, JsonPath),
    Literal(Value),
    /// A bare word, which parses and then fails on every object.
    Word,
}

#[derive(Clone, Debug, PartialEq)]
struct Slice {
    start: i64,
    /// `None` is the end of the list.
    end: Option<i64>,
    stride: i64,
}

/// The server gave up on the object, so the cell is empty whatever had matched before.
struct Abandoned;

/// For a policy's column. It also refuses what the server parses and can never use, such as `=` for `==`.
impl FromStr for JsonPath {
    type Err = Error;

    fn from_str(source: &str) -> Result<Self, Error> {
        parse::usable(source)
    }
}

impl JsonPath {
    /// For any column of a CRD. The server accepts a path that gives `None`, and drops that column and all after it.
    pub fn of_column(source: &str) -> Option<Self> {
        parse::any(source).ok()
    }

    /// A column shows only the first match.
    pub fn first<'a>(&'a self, object: &'a Value) -> Option<&'a Value> {
        self.walk(vec![object]).ok()?.first().copied()
    }

    fn walk<'a>(&'a self, mut values: Vec<&'a Value>) -> Result<Vec<&'a Value>, Abandoned> {
        for step in &self.0 {
            values = step.apply(&values)?;
        }
        Ok(values)
    }

    /// One side of a comparison.
    fn operand<'a>(&'a self, item: &'a Value) -> Result<Option<&'a Value>, Abandoned> {
        match self.walk(vec![item])?[..] {
            [] => Ok(None),
            [value] => Ok(Some(value)),
            _ => Err(Abandoned),
        }
    }
}

impl Step {
    fn apply<'a>(&'a self, values: &[&'a Value]) -> Result<Vec<&'a Value>, Abandoned> {
        let mut found = Vec::new();
        match self {
            Self::Field(name) => found.extend(values.iter().filter_map(|value| value.get(name))),
            Self::Every => found.extend(values.iter().flat_map(|value| children(value))),
            Self::Descend => descend(values, &mut found),
            Self::Slice(slice) => return slice.apply(values),
            Self::Union(paths) => {
                for path in paths {
                    found.extend(path.walk(values.to_vec())?);
                }
            }
            // Here alone, a path that fails counts as a match.
            Self::Exists(path) => {
                return filter(values, |item| Ok(!path.walk(vec![item]).is_ok_and(|all| all.is_empty())));
            }
            Self::Compare(left, operator, right) => return filter(values, |item| holds(item, left, operator, right)),
            Self::Literal(literal) => found.resize(values.len(), literal),
            Self::Word => return Err(Abandoned),
        }
        Ok(found)
    }
}

impl Slice {
    fn apply<'a>(&self, values: &[&'a Value]) -> Result<Vec<&'a Value>, Abandoned> {
        let mut found = Vec::new();
        for value in values.iter().filter(|value| !value.is_null()) {
            let items = value.as_array().ok_or(Abandoned)?;
            let length = items.len() as i64;
            let position = |index: i64| if index < 0 { index + length } else { index };
            let start = position(self.start);
            let end = self.end.map_or(length, position);
            // An empty range ends the search, even if later lists have something.
            if start == end {
                break;
            }
            if start < 0 || start > end || end > length || self.stride <= 0 {
                return Err(Abandoned);
            }
            found.extend(items[start as usize..end as usize].iter().step_by(self.stride as usize));
        }
        Ok(found)
    }
}

fn children(value: &Value) -> Vec<&Value> {
    match value {
        Value::Array(items) => items.iter().collect(),
        Value::Object(entries) => entries.values().collect(),
        _ => Vec::new(),
    }
}

/// Every value that has children, each before its own.
fn descend<'a>(values: &[&'a Value], found: &mut Vec<&'a Value>) {
    for value in values {
        let below = children(value);
        if !below.is_empty() {
            found.push(value);
        }
        descend(&below, found);
    }
}

fn filter<'a>(
    lists: &[&'a Value],
    keeps: impl Fn(&'a Value) -> Result<bool, Abandoned>,
) -> Result<Vec<&'a Value>, Abandoned> {
    let mut kept = Vec::new();
    for list in lists {
        for item in list.as_array().ok_or(Abandoned)? {
            if keeps(item)? {
                kept.push(item);
            }
        }
    }
    Ok(kept)
}

fn holds(item: &Value, left: &JsonPath, operator: &str, right: &JsonPath) -> Result<bool, Abandoned> {
    let Some(left_value) = left.operand(item)? else { return Ok(false) };
    let Some(right_value) = right.operand(item)? else { return Ok(false) };
    let ordering = match (left_value, right_value) {
        (Value::String(a), Value::String(b)) => Some(a.cmp(b)),
        (Value::Bool(a), Value::Bool(b)) if matches!(operator, "==" | "!=") => Some(a.cmp(b)),
        // An integer does not compare with a fraction.
        (Value::Number(a), Value::Number(b)) => match (integer(left, left_value), integer(right, right_value)) {
            (Some(a), Some(b)) => Some(a.cmp(&b)),
            (None, None) => a.as_f64().partial_cmp(&b.as_f64()),
            _ => None,
        },
        _ => None,
    };
    let ordering: Ordering = ordering.ok_or(Abandoned)?;
    match operator {
        "==" => Ok(ordering.is_eq()),
        "!=" => Ok(ordering.is_ne()),
        "<" => Ok(ordering.is_lt()),
        "<=" => Ok(ordering.is_le()),
        ">" => Ok(ordering.is_gt()),
        ">=" => Ok(ordering.is_ge()),
        _ => Err(Abandoned),
    }
}

/// `3.0` stays a fraction in a path, but not in an object.
fn integer(path: &JsonPath, value: &Value) -> Option<i64> {
    match path.0.last() {
        Some(Step::Literal(_)) => value.as_i64(),
        _ => stored_integer(value),
    }
}

/// The number, if the server holds it as an integer. It stores 3.0 as 3.
pub fn stored_integer(value: &Value) -> Option<i64> {
    // A float's `Display` has the shortest digits and no exponent, as the server's JSON has in this range.
    value.as_i64().or_else(|| value.as_f64()?.to_string().parse().ok())
}
