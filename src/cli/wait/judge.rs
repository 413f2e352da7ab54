//! Puts each object of a look to its gate, and prints each change.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use anyhow::{Result, bail, ensure};
use jiff::Timestamp;

use super::{look::Look, tell};
use crate::{
    api::meta::Key,
    cli::reader::{Reader, Target},
    inspect::{
        gate::{Gate, Outcome, Sighting, Terms},
        report::{Report, Standing},
    },
    render,
    source::{Fields, READY_GENERATION},
    text,
};

pub struct Judge {
    terms: Terms,
    /// By the name of the CRD, and the object's.
    followed: BTreeMap<(String, Key), Followed>,
}

/// What is known of one object.
#[derive(Default)]
struct Followed {
    gate: Gate,
    /// Our own last result, since statline may not be installed to keep it.
    fields: Option<Fields>,
    printed: String,
    has_passed: bool,
}

/// How things stand after a look.
#[derive(Default)]
pub struct Progress {
    /// The objects that are still waited for.
    pub unfinished: Vec<Report>,
    /// When that may change although no object does.
    pub look_again: Option<Instant>,
}

impl Judge {
    pub fn new(terms: Terms) -> Self {
        Self { terms, followed: BTreeMap::new() }
    }

    /// The objects were out of sight, so nothing says that they stayed as they were.
    pub fn interrupt(&mut self) {
        for followed in self.followed.values_mut() {
            followed.gate.interrupt();
        }
    }

    /// An error is the end of the wait.
    pub fn judge(&mut self, reader: &Reader, look: &Look) -> Result<Progress> {
        self.check_departures(look)?;
        let mut progress = Progress::default();
        for (name, target) in &look.targets {
            if !name.is_empty() {
                reader.only(target, name)?;
            }
            let mut is_any_selected = false;
            for (key, json) in &target.objects {
                is_any_selected |= self.judge_one(reader, target, key, json, &mut progress)?;
            }
            ensure!(is_any_selected, "there is no {} to wait for", target.kind());
        }
        Ok(progress)
    }

    /// To lose sight of an object is not to see it Ready.
    fn check_departures(&mut self, look: &Look) -> Result<()> {
        let targets = || look.targets.iter().map(|(_, target)| target);
        let has_left = |(resource, key): &(String, Key), _: &mut Followed| {
            !targets().any(|target| target.name == *resource && target.objects.contains_key(key))
        };
        for ((resource, key), followed) in self.followed.extract_if(.., has_left) {
            let kind = targets().find(|target| target.name == resource).map_or("", Target::kind);
            ensure!(followed.has_passed, "{kind} {key} was deleted, or left the selection, before it was Ready");
        }
        Ok(())
    }

    /// Returns whether the object is among those waited for.
    fn judge_one(
        &mut self,
        reader: &Reader,
        target: &Target,
        key: &Key,
        json: &str,
        progress: &mut Progress,
    ) -> Result<bool> {
        let (now, instant) = (Timestamp::now(), Instant::now());
        let place = (target.name.clone(), key.clone());
        let previous = self.followed.get_mut(&place).and_then(|followed| followed.fields.take());
        let cells = target.cells(reader, key, json, previous, now)?;
        // An object that was selected once is waited for, although its fields move on.
        if !self.followed.contains_key(&place) && !target.is_selected(json, &cells)? {
            return Ok(false);
        }

        let followed = self.followed.entry(place).or_default();
        followed.note(target, key, &cells.computed.fields);
        let forbidden = target.forbidden();
        let sighting = Sighting {
            json,
            fields: &cells.computed.fields,
            stored: if forbidden.is_some() { Some(&cells.stored) } else { None },
            predates_spec: cells.computed.predates_spec,
            has_generations: target.view.shape.status_subresource,
            has_ready_generation: target.view.computes(READY_GENERATION),
        };
        let outcome = followed.gate.look(&sighting, &self.terms, instant);
        followed.has_passed = outcome == Outcome::Passed;
        let expires =
            cells.computed.expires.map(|at| instant + Duration::try_from(at.duration_since(now)).unwrap_or_default());
        progress.look_again = progress.look_again.into_iter().chain(expires).min();

        match outcome {
            Outcome::Passed => {}
            Outcome::Waiting(until) => {
                progress.look_again = progress.look_again.into_iter().chain(until).min();
                progress.unfinished.push(target.report(key, cells, now));
            }
            Outcome::Failed => {
                let report = target.report(key, cells, now);
                tell(&format!("\n{}", render::why::report(&report, now)));
                bail!("{}", summary(&report));
            }
            Outcome::CannotTell => bail!(
                "cannot tell whether {} {key} is Ready: you may not list {}, and no statline keeps its cells",
                target.kind(),
                forbidden.unwrap_or_default()
            ),
        }
        Ok(true)
    }
}

impl Followed {
    fn note(&mut self, target: &Target, key: &Key, fields: &Fields) {
        self.fields = Some(fields.clone());
        let standing = Standing::of(fields);
        let mut line = format!("{} {key}: {}", target.kind(), render::why::headline(&standing));
        for (name, value) in fields {
            if let (Some(what), Some(ratio)) = (name.strip_suffix("Ratio"), value.as_str()) {
                line += &format!(", {what} {}", text::one_line(ratio, 40));
            }
        }
        if line != self.printed {
            tell(&format!("{line}\n"));
            self.printed = line;
        }
    }
}

pub fn summary(report: &Report) -> String {
    let standing = match &report.stored {
        Some(stored) if report.standing.is_ready() => stored,
        _ => &report.standing,
    };
    let start = format!("{} {} is {}", report.kind, report.key(), standing.status);
    match report.explanation.causes.first() {
        Some(cause) => format!("{start}: {}", cause.message),
        None if standing.is_ready() => format!("{start}, but has not been so for long enough at its latest spec"),
        None if !standing.errors.is_empty() => format!("{start}: {}", standing.errors),
        None => start,
    }
}
