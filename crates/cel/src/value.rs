//! JSON to CEL and back. The crate's own conversion makes integers unsigned, so that `replicas - 1` fails.

use std::collections::HashMap;

use cel::common::{
    types::{
        CelBool, CelBytes, CelDouble, CelDuration, CelInt, CelList, CelMap, CelMapKey, CelNull, CelOptional, CelString,
        CelTimestamp, CelUInt,
    },
    value::{StaticVal, Val},
};
use serde_json::Value;

use crate::{
    error::EvalError,
    opaque::{Quantity, Url, Version},
};

pub fn from_json(json: Value) -> Box<dyn Val> {
    match json {
        Value::Null => Box::new(CelNull),
        Value::Bool(value) => Box::new(CelBool::from(value)),
        Value::Number(number) => match number.as_i64() {
            Some(integer) => Box::new(CelInt::from(integer)),
            None => Box::new(CelDouble::from(number.as_f64().unwrap_or(f64::NAN))),
        },
        Value::String(text) => Box::new(CelString::from(text)),
        Value::Array(items) => Box::new(CelList::from(items.into_iter().map(from_json).collect::<Vec<_>>())),
        Value::Object(object) => {
            // `orValue` does not replace a null, and to Kubernetes a null field is an absent one.
            let present = object.into_iter().filter(|(_, value)| !value.is_null());
            let entries = present.map(|(name, value)| (CelMapKey::String(name.into()), from_json(value)));
            Box::new(CelMap::from(entries.collect::<HashMap<_, _>>()))
        }
    }
}

/// A copy that borrows nothing from the expression or its bindings.
pub fn detach(value: &dyn Val) -> Result<Box<dyn Val>, EvalError> {
    if let Some(optional) = value.downcast_ref::<CelOptional>() {
        let inner = optional.option().map(detach).transpose()?;
        return Ok(Box::new(inner.map_or_else(CelOptional::none, CelOptional::of)));
    }
    if let Some(list) = value.downcast_ref::<CelList>() {
        let items: Result<Vec<_>, _> = list.iter().map(|item| detach(item.as_ref())).collect();
        return Ok(Box::new(CelList::from(items?)));
    }
    if let Some(map) = value.downcast_ref::<CelMap>() {
        let mut entries = HashMap::new();
        for (key, value) in map.inner() {
            entries.insert(key.clone().into_static(), detach(value.as_ref())?);
        }
        return Ok(Box::new(CelMap::from(entries)));
    }
    if let Some(text) = value.downcast_ref::<CelString>() {
        return Ok(Box::new(text.clone().into_static()));
    }
    if let Some(bytes) = value.downcast_ref::<CelBytes>() {
        return Ok(Box::new(bytes.clone().into_static()));
    }
    let copies = [
        copy::<CelBool>,
        copy::<CelInt>,
        copy::<CelUInt>,
        copy::<CelDouble>,
        copy::<CelNull>,
        copy::<CelTimestamp>,
        copy::<CelDuration>,
        copy::<Quantity>,
        copy::<Version>,
        copy::<Url>,
    ];
    let copied = copies.iter().find_map(|copy| copy(value));
    copied.ok_or(EvalError::Value("a variable cannot hold a type"))
}

fn copy<T: StaticVal>(value: &dyn Val) -> Option<Box<dyn Val>> {
    value.downcast_ref::<T>().map(|value| value.clone_as_boxed())
}

pub fn to_json(value: &dyn Val) -> Result<Value, EvalError> {
    let not_json = || EvalError::NotJson(value.get_type().name().to_owned());
    if let Some(optional) = value.downcast_ref::<CelOptional>() {
        return optional.option().map_or(Ok(Value::Null), to_json);
    }
    if let Some(list) = value.downcast_ref::<CelList>() {
        return list.iter().map(|item| to_json(item.as_ref())).collect();
    }
    if let Some(map) = value.downcast_ref::<CelMap>() {
        // Sorted, because `1` and `"1"` become one key and the same one must win every time.
        let mut entries: Vec<_> = map.inner().iter().collect();
        entries.sort_by_key(|(key, _)| *key);
        let name = |key: Value| key.as_str().map_or_else(|| key.to_string(), str::to_owned);
        return entries.into_iter().map(|(key, v)| Ok((name(to_json(key.inner())?), to_json(v.as_ref())?))).collect();
    }
    match cel::Value::try_from(value).map_err(|_| not_json())? {
        cel::Value::Null => Ok(Value::Null),
        cel::Value::Bool(value) => Ok(value.into()),
        cel::Value::Int(value) => Ok(value.into()),
        cel::Value::UInt(value) => Ok(value.into()),
        cel::Value::Float(value) if value.is_finite() => Ok(value.into()),
        cel::Value::String(text) => Ok(text.as_str().into()),
        cel::Value::Timestamp(time) => Ok(time.to_utc().to_rfc3339().replace("+00:00", "Z").into()),
        cel::Value::Duration(duration) => Ok(format!("{}s", duration.as_seconds_f64()).into()),
        _ => Err(not_json()),
    }
}
