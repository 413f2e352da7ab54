//! What a row's own cells remember, where the objects keep no record.

use serde::Deserialize;
use serde_json::{Value, value::RawValue};
use statline_core::source::{
    Fields, GENERATION, READY_GENERATION, REASON, SINCE, WORD,
    status::{self, Time, Word},
};

use crate::reasons::{Memory, Reason};

const TOTAL_NODES: &str = "totalNodes";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cells {
    pub memory: Option<Memory>,
    pub total_nodes: Option<i64>,
    /// The generation that they are about.
    pub generation: Option<i64>,
}

impl Cells {
    pub fn of(fields: &Fields) -> Self {
        let fields = status::built_in_cells(fields);
        let memory = Memory::of(&fields);
        let total_nodes = memory.and(fields.get(TOTAL_NODES)).and_then(Value::as_i64);
        Self { memory, total_nodes, generation: status::generation_of(&fields) }
    }

    /// Whether they are about an earlier spec than that of `generation`.
    pub fn predate(&self, generation: Option<i64>) -> bool {
        self.generation.zip(generation).is_some_and(|(was, is)| was < is)
    }

    /// What they remember for the object at `generation`. A new spec starts a timeout anew, also one that has run out.
    pub fn memory_at(&self, generation: Option<i64>, now: Time) -> Option<Memory> {
        let memory = self.memory?;
        if !self.predate(generation) {
            return Some(memory);
        }
        let (word, reason) = match memory.reason {
            _ if memory.word.is_work() => (memory.word, memory.reason),
            Reason::StartTimedOut if memory.word == Word::Failed => (Word::Provisioning, Reason::Starting),
            Reason::UpdateStuck | Reason::RolloutStuck => (Word::Updating, Reason::SpecChanging),
            Reason::ServiceStuck => (Word::Deploying, Reason::ServicesDeploying),
            _ => return Some(memory),
        };
        Some(Memory { word, reason, since: now })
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
        for name in [WORD, REASON, SINCE, GENERATION, TOTAL_NODES, status::OVERRIDDEN] {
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
