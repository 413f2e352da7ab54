//! One YAML or JSON document, read so that a long `List` is never a parsed value all at once.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{self, MapAccess, SeqAccess, Visitor},
};
use serde_json::{Map, Value};

#[derive(Default)]
pub struct Manifest {
    /// All but `items`. It is null for a document that is no mapping.
    rest: Value,
    /// Each as JSON.
    items: Option<Vec<Box<str>>>,
}

#[derive(Deserialize)]
#[serde(from = "Value")]
struct Item(Box<str>);

impl From<Value> for Item {
    fn from(mut value: Value) -> Self {
        drop_nulls(&mut value);
        Self(value.to_string().into())
    }
}

impl Manifest {
    /// Adds its one object, or those of its list, as JSON.
    pub fn flatten(mut self, objects: &mut Vec<Box<str>>) {
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        struct Head {
            api_version: Option<String>,
            kind: Option<String>,
        }
        let item_kind = self.rest["kind"].as_str().and_then(|kind| kind.strip_suffix("List")).map(str::to_owned);
        let (Some(item_kind), Some(items)) = (item_kind, self.items.as_mut()) else {
            if let Some(items) = self.items {
                self.rest["items"] = items.iter().filter_map(|item| item.parse::<Value>().ok()).collect();
            }
            return objects.push(Item::from(self.rest).0);
        };
        for json in std::mem::take(items) {
            let Head { api_version, kind } = serde_json::from_str(&json).unwrap_or_default();
            if api_version.is_some() && kind.is_some_and(|kind| !kind.ends_with("List")) {
                objects.push(json);
                continue;
            }
            let mut item: Self = serde_json::from_str(&json).unwrap_or_default();
            // The items of a typed list may leave their type to the list.
            if let Some(members) = item.rest.as_object_mut().filter(|_| !item_kind.is_empty()) {
                members.entry("kind").or_insert(item_kind.as_str().into());
                members.entry("apiVersion").or_insert(self.rest["apiVersion"].clone());
            }
            item.flatten(objects);
        }
    }
}

impl<'de> Deserialize<'de> for Manifest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ManifestVisitor)
    }
}

struct ManifestVisitor;

impl<'de> Visitor<'de> for ManifestVisitor {
    type Value = Manifest;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a mapping with apiVersion and kind")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Manifest, A::Error> {
        let (mut rest, mut items) = (Map::new(), None);
        while let Some(key) = map.next_key::<String>()? {
            if key == "items" {
                let all: Option<Vec<Item>> = map.next_value()?;
                items = Some(all.into_iter().flatten().map(|item| item.0).collect());
            } else {
                rest.insert(key, map.next_value()?);
            }
        }
        Ok(Manifest { rest: rest.into(), items })
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Manifest, A::Error> {
        while items.next_element::<de::IgnoredAny>()?.is_some() {}
        Ok(Manifest::default())
    }

    fn visit_str<E: de::Error>(self, _: &str) -> Result<Manifest, E> {
        Ok(Manifest::default())
    }
}

/// As the API server does with `labels:` and nothing after it.
fn drop_nulls(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        Value::Object(object) => {
            object.retain(|_, value| !value.is_null());
            object.values_mut().for_each(drop_nulls);
        }
        _ => {}
    }
}
