//! JSON that is parsed only where it is touched.
//!
//! A 1.2 MB CRD takes over 20 MB as a `serde_json::Value`. Here the parts that an overlay does not reach stay slices
//! of the original text, which also hands them back to the server byte for byte.

use std::collections::BTreeMap;

use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, value::RawValue};

pub type Object<'a> = BTreeMap<String, Json<'a>>;

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Json<'a> {
    Raw(&'a RawValue),
    Object(Object<'a>),
    Array(Vec<Json<'a>>),
    Scalar(Value),
}

impl<'a> Json<'a> {
    /// Parses one level.
    fn open(&mut self) {
        let Self::Raw(raw) = *self else { return };
        let text = raw.get();
        let opened = match text.as_bytes().first() {
            Some(b'{') => serde_json::from_str::<BTreeMap<String, &RawValue>>(text)
                .map(|object| Self::Object(object.into_iter().map(|(key, raw)| (key, Self::Raw(raw))).collect())),
            Some(b'[') => serde_json::from_str::<Vec<&RawValue>>(text)
                .map(|array| Self::Array(array.into_iter().map(Self::Raw).collect())),
            _ => serde_json::from_str(text).map(Self::Scalar),
        };
        if let Ok(opened) = opened {
            *self = opened;
        }
    }

    pub fn object(&mut self) -> Option<&mut Object<'a>> {
        self.open();
        if let Self::Object(object) = self { Some(object) } else { None }
    }

    pub fn items(&mut self) -> &mut [Self] {
        self.open();
        if let Self::Array(array) = self { array } else { &mut [] }
    }

    pub fn at(&mut self, path: &[&str]) -> Option<&mut Self> {
        path.iter().try_fold(self, |node, key| node.object()?.get_mut(*key))
    }

    pub fn has(&mut self, key: &str) -> bool {
        self.at(&[key]).is_some()
    }

    /// The value at `key`, if it is there and of that type.
    pub fn read<T: DeserializeOwned>(&mut self, key: &str) -> Option<T> {
        match self.at(&[key])? {
            Self::Raw(raw) => serde_json::from_str(raw.get()).ok(),
            opened => serde_json::from_str(&opened.to_string()).ok(),
        }
    }

    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        if let Some(object) = self.object() {
            object.insert(key.to_owned(), value.into().into());
        }
    }

    /// Sets a list, or removes it if it is empty, as the server would.
    pub fn set_list(&mut self, key: &str, items: Vec<Value>) {
        if items.is_empty() { self.remove(key) } else { self.set(key, items) }
    }

    pub fn remove(&mut self, key: &str) {
        if let Some(object) = self.object() {
            object.remove(key);
        }
    }

    /// The object at `key`, made if need be.
    pub fn child(&mut self, key: &str) -> Option<&mut Self> {
        Some(self.object()?.entry(key.to_owned()).or_insert_with(|| Self::Object(Object::new())))
    }

    /// False only if `text` is certainly nowhere inside.
    pub fn may_contain(&self, text: &str) -> bool {
        if let Self::Raw(raw) = self { raw.get().contains(text) } else { true }
    }

    /// Compares by value, opening only the parts whose text differs.
    pub fn same(&mut self, other: &mut Self) -> bool {
        if matches!((&*self, &*other), (Self::Raw(a), Self::Raw(b)) if a.get() == b.get()) {
            return true;
        }
        self.open();
        other.open();
        match (self, other) {
            (Self::Object(a), Self::Object(b)) => {
                a.keys().eq(b.keys()) && a.values_mut().zip(b.values_mut()).all(|(a, b)| a.same(b))
            }
            (Self::Array(a), Self::Array(b)) => a.len() == b.len() && a.iter_mut().zip(b).all(|(a, b)| a.same(b)),
            (Self::Scalar(a), Self::Scalar(b)) => a == b,
            _ => false,
        }
    }
}

impl From<Value> for Json<'_> {
    fn from(value: Value) -> Self {
        match value {
            Value::Object(object) => Self::Object(object.into_iter().map(|(key, value)| (key, value.into())).collect()),
            Value::Array(array) => Self::Array(array.into_iter().map(Self::from).collect()),
            scalar => Self::Scalar(scalar),
        }
    }
}

impl std::fmt::Display for Json<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| std::fmt::Error)?)
    }
}
