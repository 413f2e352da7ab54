//! JSON to CEL and back. The crate's own conversion makes integers unsigned, so that `replicas - 1` fails.

use std::collections::HashMap;

use cel::common::{
    types::{CelBool, CelDouble, CelInt, CelList, CelMap, CelMapKey, CelNull, CelOptional, CelString},
    value::Val,
};
use serde_json::Value;

use super::EvalError;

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
