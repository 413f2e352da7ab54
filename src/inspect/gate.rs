//! When a wait for one object is over.

use std::time::{Duration, Instant};

use serde::Deserialize;

pub struct Terms {
    /// For how long it must have been Ready.
    pub stable: Duration,
    /// The words that end the wait in failure.
    pub fatal: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Waiting,
    Passed,
    Failed,
}

#[derive(Default)]
pub struct Gate {
    /// What it has been at every look, and since when.
    held: Option<(Sighting, Instant)>,
}

#[derive(PartialEq)]
struct Sighting {
    word: String,
    object: Object,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(default)]
struct Object {
    metadata: Metadata,
    status: Status,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(default)]
struct Metadata {
    uid: String,
    generation: Option<i64>,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Status {
    observed_generation: Option<i64>,
}

impl Gate {
    /// With no status subresource the generation moves with every write, so that `has_generations` is false.
    pub fn look(&mut self, word: &str, json: &str, has_generations: bool, terms: &Terms, now: Instant) -> Outcome {
        let object = if has_generations { serde_json::from_str(json).unwrap_or_default() } else { Object::default() };
        let generations = object.metadata.generation.zip(object.status.observed_generation);
        let is_behind = generations.is_some_and(|(latest, observed)| latest > observed);

        let sighting = Sighting { word: word.to_owned(), object };
        let since = self.held.take().filter(|(before, _)| *before == sighting).map_or(now, |(_, since)| since);
        self.held = Some((sighting, since));
        let is_stable = now.duration_since(since) >= terms.stable;

        if terms.fatal.iter().any(|fatal| fatal.eq_ignore_ascii_case(word)) {
            // The latest spec may be the repair, so its owner gets a moment to act on it.
            return if is_behind && !is_stable { Outcome::Waiting } else { Outcome::Failed };
        }
        if word == "Ready" && is_stable && !is_behind { Outcome::Passed } else { Outcome::Waiting }
    }

    /// The object was out of sight, so nothing says that it stayed as it was.
    pub fn interrupt(&mut self) {
        self.held = None;
    }
}

#[cfg(test)]
mod tests {
    use super::{Outcome::*, *};

    /// Each look is a second, a word, a generation and the observed one.
    fn outcomes(looks: &[(u64, &str, i64, i64)]) -> Vec<Outcome> {
        let terms = Terms { stable: Duration::from_secs(15), fatal: vec!["Failed".into()] };
        let (mut gate, start) = (Gate::default(), Instant::now());
        let look = |(second, word, generation, observed): &(u64, &str, i64, i64)| {
            let json =
                serde_json::json!({"metadata": {"generation": generation}, "status": {"observedGeneration": observed}});
            gate.look(word, &json.to_string(), true, &terms, start + Duration::from_secs(*second))
        };
        looks.iter().map(look).collect()
    }

    #[test]
    fn ready_must_last_at_one_generation() {
        assert_eq!(
            outcomes(&[(0, "Ready", 1, 1), (14, "Ready", 1, 1), (15, "Ready", 1, 1)]),
            [Waiting, Waiting, Passed]
        );
        assert_eq!(outcomes(&[(0, "Ready", 1, 1), (9, "Deploying", 1, 1), (20, "Ready", 1, 1)]), [Waiting; 3]);
        assert_eq!(
            outcomes(&[(0, "Ready", 1, 1), (20, "Ready", 2, 2), (35, "Ready", 2, 2)]),
            [Waiting, Waiting, Passed]
        );
        assert_eq!(outcomes(&[(0, "Ready", 2, 1), (60, "Ready", 2, 1)]), [Waiting; 2]);
    }

    #[test]
    fn a_failure_ends_it_at_once_unless_it_is_of_an_earlier_spec() {
        assert_eq!(outcomes(&[(0, "Degraded", 1, 1), (1, "Failed", 1, 1)]), [Waiting, Failed]);
        assert_eq!(outcomes(&[(0, "Failed", 2, 1), (15, "Failed", 2, 1)]), [Waiting, Failed]);
    }
}
