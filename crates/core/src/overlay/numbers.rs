//! Finds the fields of type `number` in a CRD.

use std::collections::BTreeMap;

use super::{Crd, json::Json};
use crate::related::Numbers;

/// Each level is parsed by itself, so the parser's own limit does not apply.
const DEPTH_LIMIT: usize = 32;

impl Crd<'_> {
    pub fn numbers(&mut self, version: &str) -> Numbers {
        self.schema(version).map(|schema| find(schema, 0)).unwrap_or_default()
    }
}

fn find(schema: &mut Json, depth: usize) -> Numbers {
    if depth > DEPTH_LIMIT || !schema.may_contain(r#""number""#) {
        return Numbers::Nowhere;
    }
    if schema.read::<String>("type").as_deref() == Some("number") {
        return Numbers::Here;
    }
    for key in ["items", "additionalProperties"] {
        match schema.at(&[key]).map(|each| find(each, depth + 1)) {
            None | Some(Numbers::Nowhere) => {}
            Some(numbers) => return Numbers::InEach(Box::new(numbers)),
        }
    }
    let mut properties = BTreeMap::new();
    for (name, property) in schema.at(&["properties"]).and_then(Json::object).into_iter().flatten() {
        let numbers = find(property, depth + 1);
        if numbers != Numbers::Nowhere {
            properties.insert(name.clone(), numbers);
        }
    }
    if properties.is_empty() { Numbers::Nowhere } else { Numbers::InProperties(properties) }
}
