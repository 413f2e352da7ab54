//! Judges every object of some kinds, and what those own, for a [`Triage`].

use std::{
    collections::BTreeSet,
    io::{IsTerminal, Write, stderr},
};

use anyhow::{Result, bail, ensure};
use futures::{StreamExt, stream};
use statline_core::source::{WORD, standing::Standing};

use super::{
    lineage::Lineage,
    triage::{Owned, RuleSource, Skipped, Triage},
};
use crate::cli::reader::{Basis, Owner, Reader, RulesFor, Surveyed, Target, is_forbidden};

const KINDS_AT_ONCE: usize = 4;

struct Gathering<'a> {
    reader: &'a Reader,
    triage: Triage,
    /// The objects to look below, each with the name of its kind.
    owners: Vec<(String, Owner)>,
    forbidden: BTreeSet<String>,
}

pub async fn kinds(reader: &Reader, targets: &[String]) -> Result<Triage> {
    let mut gathering = Gathering::new(reader);
    for name in targets {
        match reader.target(name, &reader.query([]), RulesFor::Word).await {
            Ok(target) if target.has_word() => {
                reader.say_basis(&target);
                gathering.add(&target)?;
            }
            Ok(_) => reader.say(format!("{name} are left out, as no policy gives them a {WORD}.")),
            Err(error) if gathering.triage.kinds.is_empty() => return Err(error),
            Err(error) => gathering.skip(name, &error),
        }
    }
    ensure!(!gathering.triage.kinds.is_empty(), "found no kind to look at");
    gathering.finish(targets.iter().cloned().collect()).await
}

/// Every custom resource that the user may list.
pub async fn every_kind(reader: &Reader) -> Result<Triage> {
    let mut gathering = Gathering::new(reader);
    let all = reader.custom_kinds().await?;
    // The built-in views share their related objects, so they go one after another.
    let (built_in, others): (Vec<_>, Vec<_>) = all.iter().cloned().partition(|name| reader.is_built_in(name));
    let read = async |name: String| (reader.survey(&name).await, name);
    let built_in = stream::iter(built_in).then(&read);
    let mut results = std::pin::pin!(built_in.chain(stream::iter(others).map(&read).buffer_unordered(KINDS_AT_ONCE)));

    let mut done = 0;
    while let Some((result, name)) = results.next().await {
        let added = result.and_then(|surveyed| match surveyed {
            Surveyed::NoObjects => Ok(()),
            Surveyed::NoStatus => {
                gathering.triage.without_status.push(name.clone());
                Ok(())
            }
            Surveyed::Judged(target) => gathering.add(&target),
        });
        match added {
            Ok(()) => {}
            Err(error) if is_forbidden(&error) => {
                gathering.triage.skipped.push(Skipped { resource: name.clone(), error: format!("{error:#}") });
                gathering.forbidden.insert(name);
            }
            Err(error) => gathering.skip(&name, &error),
        }
        done += 1;
        show_progress(&format!("Read {done} of {} kinds", all.len()));
    }
    show_progress("");

    gathering.triage.sort();
    let triage = gathering.finish(all).await?;
    if !triage.without_status.is_empty() {
        reader.say(format!("{} kind(s) report no status, and are left out.", triage.without_status.len()));
    }
    Ok(triage)
}

/// The cursor goes back to the start of the line, so that the next line takes its place.
fn show_progress(line: &str) {
    if stderr().is_terminal() {
        write!(stderr(), "\x1b[2K{line}\r").ok();
    }
}

impl<'a> Gathering<'a> {
    fn new(reader: &'a Reader) -> Self {
        Self { reader, triage: Triage::default(), owners: Vec::new(), forbidden: BTreeSet::new() }
    }

    fn skip(&mut self, name: &str, error: &anyhow::Error) {
        self.reader.say(format!("warning: {name} are left out: {error:#}"));
        self.triage.skipped.push(Skipped { resource: name.to_owned(), error: format!("{error:#}") });
    }

    fn add(&mut self, target: &Target) -> Result<()> {
        let reader = self.reader;
        let mut total = 0;
        let mut differing = 0;
        let mut unready = Vec::new();
        for (key, json) in &target.objects {
            let cells = target.cells(reader, key, json, None, reader.now)?;
            if !target.is_selected(json, &cells)? {
                continue;
            }
            total += 1;
            let (standing, stored) = (Standing::of(&cells.computed.fields), Standing::of(&cells.stored));
            if !reader.is_built_in(&target.name) {
                let (resource, is_ready) = (target.name.clone(), standing.is_ready());
                let owner = Owner { resource, key: key.clone(), lineage: Lineage::of(json), is_ready };
                self.owners.push((target.kind().to_owned(), owner));
            }
            let differs = !stored.status.is_empty() && stored.status != standing.status;
            if standing.is_ready() && !differs {
                continue;
            }
            let report = target.report(key, json, cells, reader.now);
            if differs && !report.is_recent(reader.now) {
                differing += 1;
            }
            if !standing.is_ready() {
                unready.push(report);
            }
        }
        if differing > 0 {
            reader.say(format!("warning: kubectl shows another word for {differing} of the {}.", target.name));
        }
        let origin = RuleSource {
            resource: target.name.clone(),
            guess: target.has_conventions && target.basis != Basis::StoredCells,
            judged_by: Some(target.basis),
        };
        self.triage.add(target.kind(), &origin, total, unready);
        Ok(())
    }

    /// Looks below the objects, in every kind but those that are `shown`. Below one that is Ready, only a fault counts.
    async fn finish(mut self, shown: BTreeSet<String>) -> Result<Triage> {
        let mut search = self.reader.search(shown);
        let mut owned = Vec::new();
        // Kinds arrive in any order, and the first owner that reaches an object gets it.
        self.owners.sort_by(|(_, a), (_, b)| a.resource.cmp(&b.resource));
        for (kind, owner) in &self.owners {
            for report in search.unready_below(owner).await? {
                if owner.is_ready && report.has_a_fault() {
                    self.triage.owners_of_faults.insert((kind.clone(), owner.resource.clone(), owner.key.clone()));
                }
                if !owner.is_ready || report.has_a_fault() {
                    let owner_identities = owner.lineage.identities.clone();
                    owned.push(Owned { report, owner: format!("{kind} {}", owner.key), owner_identities });
                }
            }
        }
        // The line names only a few, so the kinds that were asked for come first.
        let forbidden: Vec<String> = self.forbidden.into_iter().chain(search.forbidden).collect();
        self.reader.say_forbidden(&forbidden, "so they are left out");
        if self.triage.kinds.is_empty() && !self.triage.skipped.is_empty() {
            let may_need_a_namespace = self.reader.namespace.is_none() && !forbidden.is_empty();
            let advice =
                if may_need_a_namespace { ". With rights in one namespace, use -n in place of -A" } else { "" };
            bail!("could not read any kind that has objects{advice}");
        }
        if let Some(namespace) = &self.reader.namespace
            && self.triage.kinds.iter().all(|kind| kind.total == 0)
        {
            self.reader.say(format!("Found nothing in the namespace {namespace}. -A looks in all."));
        }
        self.triage.add_owned(owned);
        self.triage.arrange(self.reader.now);
        Ok(self.triage)
    }
}
