//! What the real controllers wrote, replayed as the recordings' README says.

use std::time::{Duration, Instant};

use statline_core::gate::{Gate, Observation, Outcome, Terms};

use super::*;

struct Step {
    expected: Value,
    events: Vec<Value>,
}

fn recordings() -> Vec<(String, Vec<Step>)> {
    let mut recordings = Vec::new();
    for (file, lines) in recorded("recordings") {
        let mut steps: Vec<Step> = Vec::new();
        for line in lines {
            match line.get("step") {
                Some(_) => steps.push(Step { expected: line, events: Vec::new() }),
                None => steps.last_mut().unwrap().events.push(line),
            }
        }
        recordings.push((file, steps));
    }
    assert!(recordings.iter().map(|(_, steps)| steps.len()).sum::<usize>() >= 46);
    recordings
}

impl Step {
    fn allows(&self, key: &str, word: &str) -> bool {
        self.expected[key].as_array().is_some_and(|words| words.contains(&json!(word)))
    }

    fn is_not_ready(&self, at: Timestamp) -> bool {
        self.expected["notReady"].as_array().is_some_and(|span| (time(&span[0])..time(&span[1])).contains(&at))
    }
}

impl Scene {
    fn deployment(&self) -> Option<(Key, String)> {
        let found = self.objects.iter().find(|((kind, _), _)| *kind == Kind::ClusterDeployment as usize);
        found.map(|((_, key), object)| (key.clone(), object.to_string()))
    }

    fn row(&mut self, at: Timestamp) -> Option<Fields> {
        let (key, _) = self.deployment()?;
        Some(self.settle(Kind::ClusterDeployment, &key, at))
    }
}

#[test]
#[ignore = "needs STATLINE_UPSTREAM"]
fn every_step_reads_right() {
    let mut wrong = Vec::new();
    for (file, steps) in recordings() {
        let mut scene = Scene::empty().without_sveltos();
        for step in steps {
            let mut check = |holds: bool, what: &str, at: Timestamp, fields: &Fields| {
                if !holds {
                    wrong.push(format!("{file} {} {what} at {at}: {}", step.expected["step"], json!(fields)));
                }
            };
            let mut last = time(&step.expected["at"]);
            for event in &step.events {
                scene.replay(event);
                last = time(&event["at"]);
                let Some(fields) = scene.row(last) else { continue };
                let word = text(&fields, "shortStatus");
                check(step.allows("may", word), "may", last, &fields);
                check(word != "Ready" || !step.is_not_ready(last), "notReady", last, &fields);
            }

            let until = time(&step.expected["until"]);
            let times = [60, 59, 0].map(|minutes| until - SignedDuration::from_mins(minutes));
            for at in times.into_iter().filter(|at| *at >= last) {
                let Some(fields) = scene.row(at) else { continue };
                check(step.allows("ends", text(&fields, "shortStatus")), "ends", at, &fields);
            }
            let Some(fields) = scene.row(until) else { continue };
            for (key, name) in [("services", "servicesRatio"), ("nodes", "nodesRatio")] {
                check(
                    step.expected[key].as_str().is_none_or(|ratio| ratio == text(&fields, name)),
                    key,
                    until,
                    &fields,
                );
            }
            let errors = text(&fields, "errorSummary");
            let has_cause =
                step.expected["cause"].as_str().is_none_or(|part| !errors.is_empty() && errors.contains(part));
            check(has_cause, "cause", until, &fields);
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// `wait` starts with the step, remembers nothing from before, and looks every second.
#[test]
#[ignore = "needs STATLINE_UPSTREAM"]
fn a_wait_does_not_pass_before_the_work_is_over() {
    let terms = Terms { stable: Duration::from_secs(15), fatal: Vec::new(), allows_unobserved: false };
    let mut tried = 0;
    for (file, steps) in recordings() {
        let mut scene = Scene::empty().without_sveltos();
        for step in steps {
            let mut events = step.events.iter().peekable();
            if let Some(span) = step.expected["notReady"].as_array() {
                tried += 1;
                scene.remembered.clear();
                let (mut gate, started, start) = (Gate::default(), Instant::now(), time(&step.expected["at"]));
                let seconds = time(&span[1]).duration_since(start).as_secs();
                // The quiet hours are passed in larger strides.
                for second in (0..seconds).filter(|second| *second < 600 || second % 20 == 0) {
                    let at = start + SignedDuration::from_secs(second);
                    while let Some(event) = events.next_if(|event| time(&event["at"]) <= at) {
                        scene.replay(event);
                    }
                    let Some(((_, json), fields)) = scene.deployment().zip(scene.row(at)) else { continue };
                    let instant = started + Duration::from_secs(second.unsigned_abs());
                    let observation = Observation {
                        json: &json,
                        fields: &fields,
                        stored: None,
                        liveness: Default::default(),
                        predates_spec: false,
                        is_evident: false,
                        owner_has_written: false,
                        has_generations: true,
                        has_ready_generation: true,
                    };
                    let outcome = gate.look(&observation, &terms, instant);
                    assert_ne!(outcome, Outcome::Passed, "{file} {} at {at}", step.expected["step"]);
                }
            }
            for event in events {
                scene.replay(event);
            }
        }
    }
    assert!(tried > 10);
}
