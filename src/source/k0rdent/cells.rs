//! What a row's own cells remember, where the objects keep no record.

use serde::Deserialize;
use serde_json::{Value, value::RawValue};

use super::reasons::Memory;
use crate::source::{Fields, READY_GENERATION, REASON, SINCE, WORD, status};

const TOTAL_NODES: &str = "totalNodes";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cells {
    pub memory: Option<Memory>,
    pub total_nodes: Option<i64>,
}

impl Cells {
    pub fn of(fields: &Fields) -> Self {
        let fields = status::built_in_cells(fields);
        let memory = Memory::of(&fields);
        Self { memory, total_nodes: memory.and(fields.get(TOTAL_NODES)).and_then(Value::as_i64) }
    }

    /// Those that are stored in an object.
    pub fn in_object(json: &str) -> Self {
        #[derive(Default, Deserialize)]
        struct Object<'a> {
            #[serde(borrow)]
            status: std::collections::BTreeMap<&'a str, &'a RawValue>,
        }
        let object: Object = serde_json::from_str(json).unwrap_or_default();
        let mut fields = Fields::new();
        for name in [WORD, REASON, SINCE, TOTAL_NODES, status::OVERRIDDEN] {
            if let Some(value) = object.status.get(name).and_then(|raw| raw.get().parse().ok()) {
                fields.insert(name.to_owned(), value);
            }
        }
        Self::of(&fields)
    }
}

/// The generation at which the row was Ready, if it was.
pub fn ready_generation(fields: &Fields) -> Option<i64> {
    status::built_in_cells(fields).get(READY_GENERATION)?.as_i64()
}
