//! When a wait for one object is over.

use std::time::{Duration, Instant};

use serde_json::Value;

use crate::{
    overlay::ownership::MANAGER,
    source::{Fields, GENERATION, READY_GENERATION, standing::Standing, status::observed_generation},
};

/// A failure must stand for so long. Just after a repair, an owner may show its old result beside the new spec.
const SETTLING: Duration = Duration::from_secs(2);
/// An installed statline has given an object its cells by then.
const FIRST_CELLS: Duration = Duration::from_secs(5);
/// A controller that has not renewed its Lease for so long may be dead.
const LEASE: Duration = Duration::from_secs(12);
/// A controller that was only restarting is back by then.
const RESTART: Duration = Duration::from_secs(45);

pub struct Terms {
    /// For how long it must have been Ready.
    pub stable: Duration,
    /// The words that end the wait in failure.
    pub fatal: Vec<String>,
    /// Ready counts with no sign that the owner has seen the latest spec, if it is one that reports no generation.
    pub allows_unobserved: bool,
}

/// An object at one moment.
pub struct Observation<'a> {
    pub json: &'a str,
    pub fields: &'a Fields,
    /// The cells that it has, if some evidence is hidden from us. An installed statline may see what we may not.
    pub stored: Option<&'a Fields>,
    pub liveness: Liveness,
    /// See [`crate::source::Computed`] for these two.
    pub predates_spec: bool,
    pub is_evident: bool,
    /// The owner has written the status since the spec last changed.
    pub owner_has_written: bool,
    /// With no status subresource the generation moves with every write, so this is false.
    pub has_generations: bool,
    pub has_ready_generation: bool,
}

/// What is known of the installed controller.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Liveness {
    /// No Lease of its is in sight.
    #[default]
    NotFound,
    /// When its Lease was last seen to be renewed.
    Found(Option<Instant>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    /// With the time at which that changes if the object does not.
    Waiting(Option<Instant>, Awaited),
    Passed,
    Failed,
    /// It looks Ready, but we cannot see the evidence, nor a running statline that can.
    CannotTell,
}

/// What a wait is for, where the word does not say.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Awaited {
    TheWord,
    /// The owner says that it has yet to act on the latest spec.
    TheOwnersReport,
    /// The owner reports no generation, and has written nothing since the edit.
    TheOwnersWrite,
    TheController,
}

#[derive(Default)]
pub struct Gate {
    /// What it has been at every look, and since when.
    held: Option<(State, Instant)>,
    /// Its UID and its spec, and the first generation that they were seen at.
    spec: Option<([Value; 2], i64)>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Ready,
    Unconfirmed,
    Fatal,
    Other(Awaited),
}

impl Gate {
    pub fn look(&mut self, observation: &Observation, terms: &Terms, now: Instant) -> Outcome {
        let object: Value = serde_json::from_str(observation.json).unwrap_or_default();
        let generation = object["metadata"]["generation"].as_i64().unwrap_or_default();
        let version = if observation.has_generations { generation.into() } else { object["spec"].clone() };
        let spec = [object["metadata"]["uid"].clone(), version];
        if self.spec.as_ref().is_none_or(|(before, _)| *before != spec) {
            self.spec = Some((spec, generation));
            self.held = None;
        }

        let renewed = if let Liveness::Found(renewed) = observation.liveness { renewed } else { None };
        let is_alive = renewed.is_some_and(|at| now - at < LEASE);
        let state = match believed(observation, is_alive) {
            Some(fields) => self.state(observation, fields, &object, generation, terms),
            None if Standing::of(observation.fields).is_ready() => State::Unconfirmed,
            None => State::Other(Awaited::TheWord),
        };
        self.held.take_if(|(before, _)| *before != state);
        let (_, since) = *self.held.get_or_insert((state, now));
        let (needed, awaited, outcome) = match state {
            State::Ready => (terms.stable, Awaited::TheWord, Outcome::Passed),
            State::Unconfirmed if is_alive || observation.liveness == Liveness::NotFound => {
                (FIRST_CELLS, Awaited::TheController, Outcome::CannotTell)
            }
            State::Unconfirmed => (RESTART, Awaited::TheController, Outcome::CannotTell),
            State::Fatal => (SETTLING, Awaited::TheWord, Outcome::Failed),
            State::Other(awaited) => return Outcome::Waiting(None, awaited),
        };
        let end = since + needed;
        if now < end {
            return Outcome::Waiting(Some(end), awaited);
        }
        // The controller must have outlived the time for which its cells were believed.
        if state == State::Ready && observation.stored.is_some() && renewed < Some(end) {
            return Outcome::Waiting(None, Awaited::TheWord);
        }
        outcome
    }

    fn state(
        &self,
        observation: &Observation,
        fields: &Fields,
        object: &Value,
        generation: i64,
        terms: &Terms,
    ) -> State {
        let standing = Standing::of(fields);
        let is_about = |name: &str| fields.get(name).and_then(Value::as_i64).map(|about| about == generation);
        let conditions = object["status"]["conditions"].as_array().into_iter().flatten();
        let in_conditions = conditions.filter_map(observed_generation).filter(|seen| *seen > 0).max();
        let observed = observed_generation(&object["status"]).or(in_conditions);
        let (is_behind, awaited) = match observed {
            Some(observed) => (self.is_behind(object, observed, observation.has_generations), Awaited::TheOwnersReport),
            None => (!observation.owner_has_written, Awaited::TheOwnersWrite),
        };

        if terms.fatal.iter().any(|fatal| fatal.eq_ignore_ascii_case(&standing.status)) {
            // Some owners, as Flux does, move only their conditions' generation while they fail.
            let has_acted = is_about(GENERATION).unwrap_or(!is_behind || in_conditions >= Some(generation));
            // The latest spec may be the repair.
            return if has_acted && !observation.predates_spec { State::Fatal } else { State::Other(awaited) };
        }
        if !standing.is_ready() {
            return State::Other(Awaited::TheWord);
        }
        let mut is_for_this_spec = !is_behind;
        if observation.has_ready_generation && observation.has_generations {
            is_for_this_spec = is_about(READY_GENERATION) == Some(true) && !(is_behind && observed.is_some());
        }
        if is_for_this_spec || (terms.allows_unobserved && observed.is_none()) {
            State::Ready
        } else {
            State::Other(awaited)
        }
    }

    /// Whether the owner says that it has yet to act on the latest spec.
    fn is_behind(&self, object: &Value, observed: i64, has_generations: bool) -> bool {
        let Some((_, first_seen)) = self.spec else { return false };
        if observed >= first_seen {
            return false;
        }
        has_generations || !only_the_status_has_changed(object, observed)
    }

    /// The object was out of sight, so nothing says that it stayed as it was.
    pub fn interrupt(&mut self) {
        self.held = None;
    }
}

/// The cells to go by. `None` if that would be the stored ones, and nothing vouches for them.
fn believed<'a>(observation: &Observation<'a>, is_alive: bool) -> Option<&'a Fields> {
    let Some(stored) = observation.stored.filter(|_| !observation.is_evident) else { return Some(observation.fields) };
    let standing = Standing::of(stored);
    if standing.status.is_empty() || !is_alive {
        return None;
    }
    let is_contradicted = standing.is_ready() && !Standing::of(observation.fields).is_ready();
    Some(if is_contradicted { observation.fields } else { stored })
}

/// With no status subresource, the owner's own report raises the generation, and so does a write of statline's. The
/// managed fields show whether anybody else has written since. Their times are whole seconds.
fn only_the_status_has_changed(object: &Value, observed: i64) -> bool {
    let entries = object["metadata"]["managedFields"].as_array().map(Vec::as_slice).unwrap_or_default();
    let reports = |entry: &&Value| {
        ["f:observedGeneration", "f:conditions"].iter().any(|key| entry["fieldsV1"]["f:status"].get(key).is_some())
    };
    let edits = |entry: &&Value| entry.pointer("/fieldsV1/f:spec").is_some() && !reports(entry);
    let reported_at = entries.iter().filter(reports).filter_map(|entry| entry["time"].as_str()).max();
    let edited_at = entries.iter().filter(edits).filter_map(|entry| entry["time"].as_str()).max();
    let Some((reported_at, edited_at)) = reported_at.zip(edited_at) else { return false };

    let our_writes = i64::from(entries.iter().any(|entry| entry["manager"] == MANAGER));
    let later_writes = object["metadata"]["generation"].as_i64().unwrap_or_default().saturating_sub(observed);
    reported_at > edited_at || (reported_at == edited_at && later_writes <= 1 + our_writes)
}

#[cfg(test)]
mod tests {
    use fixtures::yaml;
    use serde_json::json;

    use super::*;

    /// Each look is a second, a word, and a merge patch to the object. Gives each outcome's first letter.
    fn outcomes(adjust: impl Fn(&mut Observation), looks: &[(u64, &str, &str)]) -> String {
        let terms = Terms { stable: Duration::from_secs(15), fatal: vec!["Failed".into()], allows_unobserved: false };
        let (mut gate, start) = (Gate::default(), Instant::now());
        let mut object = yaml("{metadata: {generation: 1}, spec: {size: 1}, status: {observedGeneration: 1}}");
        let mut letters = String::new();
        for (second, word, patch) in looks {
            json_patch::merge(&mut object, &yaml(patch));
            let mut observation = Observation {
                json: &object.to_string(),
                fields: &word_alone(word),
                stored: None,
                liveness: Liveness::Found(Some(start + Duration::from_secs(*second))),
                predates_spec: false,
                is_evident: false,
                owner_has_written: true,
                has_generations: true,
                has_ready_generation: false,
            };
            adjust(&mut observation);
            let outcome = gate.look(&observation, &terms, start + Duration::from_secs(*second));
            letters += &format!("{outcome:?}")[..1];
        }
        letters
    }

    fn word_alone(word: &str) -> Fields {
        Fields::from_iter([("shortStatus".to_owned(), json!(word))])
    }

    const EDITED: &str = "{metadata: {generation: 2}, spec: {size: 2}}";
    const OBSERVED: &str = "status: {observedGeneration: 2}";

    #[test]
    fn ready_must_last_at_one_generation_that_the_owner_has_seen() {
        let plain = |looks| outcomes(|_| {}, looks);
        assert_eq!(plain(&[(0, "Ready", "{}"), (14, "Ready", "{}"), (15, "Ready", "{}")]), "WWP");
        assert_eq!(plain(&[(0, "Ready", "{}"), (9, "Deploying", "{}"), (20, "Ready", "{}")]), "WWW");
        assert_eq!(
            plain(&[(0, "Ready", EDITED), (60, "Ready", "{}"), (61, "Ready", OBSERVED), (76, "Ready", "{}")]),
            "WWWP"
        );
        assert_eq!(plain(&[(0, "Ready", "status: {observedGeneration: '0'}"), (60, "Ready", "{}")]), "WW");
        assert_eq!(outcomes(|one| one.has_ready_generation = true, &[(0, "Ready", "{}"), (60, "Ready", "{}")]), "WW");
    }

    #[test]
    fn a_failure_ends_it_unless_it_is_of_an_earlier_spec() {
        let plain = |looks| outcomes(|_| {}, looks);
        assert_eq!(plain(&[(0, "Degraded", "{}"), (1, "Failed", "{}"), (3, "Failed", "{}")]), "WWF");
        assert_eq!(
            plain(&[(0, "Failed", EDITED), (600, "Failed", "{}"), (601, "Failed", OBSERVED), (603, "Failed", "{}")]),
            "WWWF"
        );
        let by_a_condition = "status: {conditions: [{observedGeneration: 2}]}";
        assert_eq!(
            outcomes(|_| {}, &[(0, "Failed", EDITED), (1, "Failed", by_a_condition), (3, "Failed", "{}")]),
            "WWF"
        );
        assert_eq!(outcomes(|one| one.predates_spec = true, &[(0, "Failed", "{}"), (600, "Failed", "{}")]), "WW");
    }

    #[test]
    fn where_evidence_is_forbidden_only_an_installed_statline_can_confirm_ready() {
        for (stored, computed, expected) in [
            ("", "Ready", "WC"),
            ("Ready", "Ready", "WP"),
            ("Deploying", "Ready", "WW"),
            ("Ready", "Updating", "WW"),
            ("Failed", "Ready", "WF"),
        ] {
            let stored: &Fields = Box::leak(Box::new(word_alone(stored)));
            assert_eq!(
                outcomes(|one| one.stored = Some(stored), &[(0, computed, "{}"), (15, computed, "{}")]),
                expected
            );
        }
    }

    #[test]
    fn stored_cells_count_only_while_the_controller_lives_and_never_against_a_fault_in_sight() {
        let ready: &Fields = Box::leak(Box::new(word_alone("Ready")));
        let provisioning: &Fields = Box::leak(Box::new(word_alone("Provisioning")));
        let looks = |word| [(0, word, "{}"), (15, word, "{}"), (45, word, "{}")];
        let with = |liveness| move |one: &mut Observation| (one.stored, one.liveness) = (Some(ready), liveness);
        assert_eq!(outcomes(with(Liveness::NotFound), &looks("Ready")), "WCC");
        assert_eq!(outcomes(with(Liveness::Found(None)), &looks("Ready")), "WWC");
        // It dies just after the first look.
        assert_eq!(outcomes(with(Liveness::Found(Some(Instant::now()))), &looks("Ready")), "WWW");
        let failed = |one: &mut Observation| (one.stored, one.is_evident) = (Some(provisioning), true);
        assert_eq!(outcomes(failed, &looks("Failed")), "WFF");
    }

    #[test]
    fn an_owner_that_reports_no_generation_must_have_written_since_the_edit() {
        for (word, expected) in [("Ready", "WP"), ("Failed", "WF")] {
            let looks = [(0, word, "status: null"), (15, word, "{}")];
            assert_eq!(outcomes(|one| one.owner_has_written = false, &looks), "WW");
            assert_eq!(outcomes(|_| {}, &looks), expected);
        }
    }

    #[test]
    fn with_no_status_subresource_the_owner_is_behind_unless_only_the_status_has_changed() {
        let passes = |generation: i64, edited: u8, reported: u8| {
            let entry = |manager, second: u8, fields| json!({"manager": manager, "time": format!("2026-01-01T00:00:{second:02}Z"), "fieldsV1": fields});
            let entries = [
                entry("user", edited, json!({"f:spec": {}})),
                entry("owner", reported, yaml("f:status: {f:observedGeneration: {}}")),
            ];
            let patch = json!({"metadata": {"generation": generation, "managedFields": entries}}).to_string();
            outcomes(|one| one.has_generations = false, &[(0, "Ready", &patch), (15, "Ready", "{}")]) == "WP"
        };
        assert_eq!([passes(2, 1, 1), passes(9, 1, 2), passes(3, 1, 1), passes(3, 2, 1)], [true, true, false, false]);

        let caught_up = "{metadata: {generation: 3}, status: {observedGeneration: 2}}";
        let looks = [
            (0, "Ready", EDITED),
            (20, "Ready", "{}"),
            (21, "Ready", caught_up),
            (36, "Ready", "metadata: {generation: 4}"),
        ];
        assert_eq!(outcomes(|one| one.has_generations = false, &looks), "WWWP");
    }
}
