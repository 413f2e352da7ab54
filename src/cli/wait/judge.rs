//! Puts each object of a look to its gate, and prints each change.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use anyhow::{Result, bail, ensure};
use jiff::Timestamp;
use statline_core::{
    api::meta::Key,
    gate::{Awaited, Gate, Liveness, Observation, Outcome, Terms},
    source::{Fields, LOOKS_READY, NO_EVIDENCE, READY_GENERATION, REASON, standing::Standing},
    text,
};

use super::{look::Look, tell};
use crate::cli::{
    inspect::report::Report,
    reader::{Basis, Earlier, Reader, Target},
    render,
};

/// An owner may write its phase before its conditions.
const PATIENCE_WITH_A_GUESS: Duration = Duration::from_secs(10);

pub struct Judge {
    terms: Terms,
    liveness: Liveness,
    /// By the name of the CRD, and the object's.
    followed: BTreeMap<(String, Key), Followed>,
}

/// What is known of one object.
#[derive(Default)]
struct Followed {
    gate: Gate,
    earlier: Option<Earlier>,
    printed: String,
    has_passed: bool,
    only_guessed_since: Option<Instant>,
}

pub struct Unfinished {
    /// The name of its CRD.
    pub target: String,
    pub report: Report,
    pub awaited: Awaited,
}

/// How things stand after a look.
#[derive(Default)]
pub struct Progress {
    /// The objects that are still waited for.
    pub unfinished: Vec<Unfinished>,
    /// The first whose word ends the wait.
    pub failed: Option<Unfinished>,
    /// Some object is judged by its stored cells.
    pub needs_the_controller: bool,
    /// When that may change although no object does.
    pub look_again: Option<Instant>,
}

impl Judge {
    pub fn new(terms: Terms) -> Self {
        Self { terms, liveness: Liveness::default(), followed: BTreeMap::new() }
    }

    /// The objects were out of sight, so nothing says that they stayed as they were.
    pub fn interrupt(&mut self) {
        for followed in self.followed.values_mut() {
            followed.gate.interrupt();
        }
    }

    /// An error is the end of the wait.
    pub fn judge(&mut self, reader: &Reader, look: &Look, liveness: Liveness) -> Result<Progress> {
        self.liveness = liveness;
        self.check_departures(look)?;
        let mut progress = Progress::default();
        for target in &look.targets {
            for name in &target.query.names {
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
        let targets = || look.targets.iter();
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
        let earlier = self.followed.get_mut(&place).and_then(|followed| followed.earlier.take());
        let cells = target.cells(reader, key, json, earlier, now)?;
        // An object that was selected once is waited for, although its fields move on.
        if !self.followed.contains_key(&place) && !target.is_selected(json, &cells)? {
            return Ok(false);
        }

        let followed = self.followed.entry(place).or_default();
        followed.earlier = Some(cells.as_earlier());
        let hidden = match &cells.computed.unread_region {
            Some(region) if cells.are_the_stored_ones() => Some(format!("the region {region} is not read")),
            _ if target.basis == Basis::StoredCells => Some("you may not read its DisplayPolicy".to_owned()),
            _ => None,
        };
        let hidden = target.forbidden().map(|kind| format!("you may not list {kind}")).or(hidden);
        progress.needs_the_controller |= hidden.is_some();
        let observation = Observation {
            json,
            fields: &cells.computed.fields,
            stored: if hidden.is_some() { Some(&cells.stored) } else { None },
            liveness: self.liveness,
            predates_spec: cells.computed.predates_spec,
            is_evident: cells.computed.is_evident,
            owner_has_written: cells.owner_has_written(),
            has_generations: target.view.shape.status_subresource,
            has_ready_generation: target.view.computes(READY_GENERATION)
                && (target.basis != Basis::StoredCells || cells.stored.contains_key(REASON)),
        };
        let mut outcome = followed.gate.look(&observation, &self.terms, instant);
        let standing = Standing::of(&cells.computed.fields);
        if target.has_conventions
            && [LOOKS_READY, NO_EVIDENCE].contains(&standing.reason.as_str())
            && outcome != Outcome::Failed
        {
            let end = *followed.only_guessed_since.get_or_insert(instant) + PATIENCE_WITH_A_GUESS;
            ensure!(
                instant < end,
                "cannot tell whether {} {key} is Ready: it has no Ready, Available or Succeeded condition, and a guess \
                 passes no gate. Give a --policy; `statline suggest {}` drafts one",
                target.kind(),
                target.name
            );
            outcome = Outcome::Waiting(Some(end), Awaited::TheWord);
        } else {
            followed.only_guessed_since = None;
        }
        let awaited = if let Outcome::Waiting(_, awaited) = outcome { awaited } else { Awaited::TheWord };
        followed.note(target, key, &cells.computed.fields, awaited);
        followed.has_passed = outcome == Outcome::Passed;
        let expires =
            cells.computed.expires.map(|at| instant + Duration::try_from(at.duration_since(now)).unwrap_or_default());
        progress.look_again = progress.look_again.into_iter().chain(expires).min();

        match outcome {
            Outcome::Passed => {}
            Outcome::Waiting(until, awaited) => {
                progress.look_again = progress.look_again.into_iter().chain(until).min();
                progress.unfinished.push(Unfinished {
                    target: target.name.clone(),
                    report: target.report(key, json, cells, now),
                    awaited,
                });
            }
            Outcome::Failed => {
                progress.failed.get_or_insert(Unfinished {
                    target: target.name.clone(),
                    report: target.report(key, json, cells, now),
                    awaited,
                });
            }
            Outcome::CannotTell => bail!(
                "cannot tell whether {} {key} is Ready: {}, and no running statline is seen to keep its cells",
                target.kind(),
                hidden.unwrap_or_default()
            ),
        }
        Ok(true)
    }
}

impl Followed {
    fn note(&mut self, target: &Target, key: &Key, fields: &Fields, awaited: Awaited) {
        let standing = Standing::of(fields);
        let mut line = format!("{} {key}: {}", target.kind(), render::why::headline(&standing));
        for (name, value) in fields {
            if let (Some(what), Some(ratio)) = (name.strip_suffix("Ratio"), value.as_str()) {
                line += &format!(", {what} {}", text::one_line(ratio, 40));
            }
        }
        if let Some(what) = in_words(awaited) {
            line += &format!("; waiting for {what}");
        }
        if line != self.printed {
            tell(&format!("{line}\n"));
            self.printed = line;
        }
    }
}

fn in_words(awaited: Awaited) -> Option<&'static str> {
    match awaited {
        Awaited::TheWord => None,
        Awaited::TheOwnersReport => Some("its controller to act on the latest spec"),
        Awaited::TheOwnersWrite => {
            Some("its controller to write a status after the last edit (--allow-unobserved passes without one)")
        }
        Awaited::TheController => Some("a sign that statline is running, since only it can see all the evidence"),
    }
}

impl Unfinished {
    /// Prints all that `why` would, and returns one line of it.
    pub async fn explain(mut self, reader: &Reader) -> String {
        if let Err(error) = reader.add_owned(&self.target, &mut self.report).await {
            reader.say(format!("warning: what it owns is left out: {error:#}"));
        }
        tell(&format!("\n{}", render::why::report(&self.report, Timestamp::now())));
        let summary = summary(&self.report, self.awaited);
        match self.report.root_cause() {
            Some((owned, cause)) => format!("{summary}; {} {}: {}", owned.kind, owned.key(), cause.message),
            None => summary,
        }
    }
}

fn summary(report: &Report, awaited: Awaited) -> String {
    let standing = match &report.stored {
        Some(stored) if report.standing.is_ready() => stored,
        _ => &report.standing,
    };
    let start = format!("{} {} is {}", report.kind, report.key(), standing.status);
    if let Some(what) = in_words(awaited) {
        return format!("{start}, and the wait is for {what}");
    }
    match report.explanation.causes.first() {
        Some(cause) => format!("{start}: {}", cause.message),
        None if standing.is_ready() => format!("{start}, but has not been so for long enough at its latest spec"),
        None if !standing.errors.is_empty() => format!("{start}: {}", standing.errors),
        None => start,
    }
}
