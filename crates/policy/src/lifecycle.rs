//! What is read of every object that has rules, whatever they say.

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;
use statline_cel::Reads;
use statline_core::source::status::{Time, observed_generation};

use crate::conventions::Guess;

#[derive(Default)]
pub struct Lifecycle<'a> {
    /// What the conventions say. It is there if the policy goes by them, and for any object that is being deleted.
    pub guess: Option<&'a Guess>,
    pub created: Option<Time>,
    pub deleted: Option<Time>,
    pub finalizers: Vec<String>,
    /// `None` where a write to the status would raise it.
    pub generation: Option<i64>,
    /// The generation that the owner says it is through with.
    observed: Option<i64>,
    /// The latest generation that one of its conditions is about.
    in_conditions: Option<i64>,
}

impl<'a> Lifecycle<'a> {
    pub fn reads() -> Reads {
        Reads::of_paths(&[
            "metadata.creationTimestamp",
            "metadata.deletionTimestamp",
            "metadata.finalizers",
            "metadata.generation",
            "status.observedGeneration",
            "status.conditions.observedGeneration",
        ])
    }

    pub fn of(object: &Value, guess: Option<&'a Guess>) -> Self {
        let (metadata, status) = (&object["metadata"], &object["status"]);
        let time = |name: &str| metadata[name].as_str()?.parse::<Timestamp>().ok();
        let conditions = status["conditions"].as_array().into_iter().flatten();
        Self {
            guess,
            created: Time::of(time("creationTimestamp")),
            deleted: time("deletionTimestamp").map(Time::from),
            finalizers: Deserialize::deserialize(&metadata["finalizers"]).unwrap_or_default(),
            generation: metadata["generation"].as_i64(),
            observed: observed_generation(status),
            in_conditions: conditions.filter_map(observed_generation).filter(|seen| *seen > 0).max(),
        }
    }

    /// The latest generation that the owner is known to have acted on. `before` is the one that the cells were about.
    pub fn acted_on(&self, is_failure: bool, before: Option<i64>, owner_has_written: bool) -> Option<i64> {
        let latest = self.generation?;
        // Some owners, as Flux does, move only their conditions' generation while they fail.
        let reported =
            if is_failure { self.observed.max(self.in_conditions) } else { self.observed.or(self.in_conditions) };
        Some(match reported {
            Some(reported) => reported.clamp(0, latest.max(0)),
            None if owner_has_written || latest <= 1 => latest,
            // A higher number is from before a restore.
            None => before.filter(|before| *before <= latest).unwrap_or(latest - 1),
        })
    }
}
