//! A MultiClusterService's word, from the table in docs/multiclusterservices.md.

use statline_core::source::{
    explanation::Cause,
    status::{Time, Word},
};

use super::tally::Tally;
use crate::{
    fault_age::FaultAge,
    objects::{Condition, MultiClusterService},
    reasons::{Clock, Reason, Verdict, Work},
    times::latest,
};

/// The first rule that matches wins. `was_ready` says that its cells were Ready at the current spec.
pub fn decide(mcs: &MultiClusterService, tally: &Tally, was_ready: bool, clock: &Clock) -> Verdict {
    if let Some(since) = mcs.deleted {
        return deletion(mcs, tally, since, clock);
    }
    if let Some(rejection) = &mcs.rejection {
        return Verdict::new(Word::Failed, Reason::ServiceRejected).with(vec![rejection.cause()]);
    }
    if tally.total == 0 {
        return Verdict::new(Word::NoClusters, Reason::NoClusters).since(mcs.created);
    }
    if let Some(reason) = tally.faults.reason() {
        return Verdict::new(Word::Degraded, reason).with(tally.faults.causes()).until(tally.deadline);
    }
    if let Some(reason) = tally.unknown.reason() {
        return Verdict::new(Word::Unknown, reason).with(tally.unknown.causes());
    }
    if let Some(dependency) = unmet_dependency(mcs, tally) {
        return rollout(tally, clock, (Word::Waiting, Reason::WaitingForDependency), Some(dependency));
    }
    if mcs.behind {
        let behind = Cause::new("k0rdent has not acted on the latest spec", None);
        return rollout(tally, clock, (Word::Deploying, Reason::ServicesDeploying), Some(behind));
    }
    if tally.waits.clusters() > 0 {
        return rollout(tally, clock, (Word::Deploying, Reason::ServicesDeploying), None);
    }
    if let Some(reason) = tally.paused.reason() {
        let word = if reason == Reason::ServicesDryRun { Word::DryRun } else { Word::Paused };
        return Verdict::new(word, reason).with(tally.paused.causes());
    }
    if !was_ready && let Some(cause) = unconfirmed_under_a_pause(tally, clock) {
        return Verdict::new(Word::Paused, Reason::ClusterPaused).with(vec![cause]);
    }
    Verdict::new(Word::Ready, Reason::Ready).since(latest([tally.ready_since, mcs.created]))
}

/// Which spec a verdict's fault is about.
pub fn age(mcs: &MultiClusterService, tally: &Tally, verdict: &Verdict) -> FaultAge {
    if mcs.behind {
        FaultAge::Earlier
    } else if verdict.word == Word::Degraded && tally.faults.clusters() > 0 {
        tally.age
    } else {
        FaultAge::Current
    }
}

fn deletion(mcs: &MultiClusterService, tally: &Tally, since: Time, clock: &Clock) -> Verdict {
    let mut causes = Vec::new();
    if let Some(rejection) = &mcs.rejection {
        let mut message = rejection.message();
        if !tally.dependents.is_empty() {
            message = format!("Other MultiClusterServices depend on it: {}", tally.dependents.join(", "));
        }
        message += &format!("; clusters left: {}", tally.remaining.len());
        causes.push(Cause { message, ..rejection.cause() });
    }
    causes.extend(tally.removal_failures.causes());
    let reason = if causes.is_empty() { Reason::Deleting } else { Reason::DeletionBlocked };
    if !tally.remaining.is_empty() {
        causes.push(Cause { objects: tally.remaining.clone(), ..Cause::new("Its ServiceSet is not gone yet", None) });
    }
    let work = Work {
        under_way: (Word::Deleting, reason),
        given_up: (Word::Deleting, Reason::DeletionBlocked),
        last_progress: Some(since),
        causes,
    };
    Verdict::of(work, clock).since(Some(since))
}

fn unmet_dependency(mcs: &MultiClusterService, tally: &Tally) -> Option<Cause> {
    let waiting = tally.waits.clusters();
    if waiting == 0 {
        return None;
    }
    let said = mcs.unmet_dependency.as_ref().map(Condition::cause);
    if said.is_some() || tally.held_back < waiting {
        return said;
    }
    Some(Cause::new(format!("It waits for {}", mcs.depends_on.join(", ")), None))
}

fn rollout(tally: &Tally, clock: &Clock, under_way: (Word, Reason), first: Option<Cause>) -> Verdict {
    let causes = first.into_iter().chain(tally.waits.causes()).collect();
    let guess = tally.waiting_since.iter().map(|since| since.unwrap_or(clock.now)).max().unwrap_or(clock.now);
    let began = clock.start_of(under_way.0, &[Reason::ServiceStuck], Some(guess));
    // While a cluster is at work, its own timeout is the one that counts.
    if tally.deadline.is_some() {
        return Verdict::new(under_way.0, under_way.1).with(causes).since(began).until(tally.deadline);
    }
    let last_progress = latest([tally.last_progress, tally.ready_since, began]);
    Verdict::of(Work { under_way, given_up: (Word::Degraded, Reason::ServiceStuck), last_progress, causes }, clock)
}

/// A paused cluster's ClusterSummary takes new values and keeps its old status. So it confirms only what it has
/// applied since the work began, or what the cells knew to be Ready.
fn unconfirmed_under_a_pause(tally: &Tally, clock: &Clock) -> Option<Cause> {
    let began = match clock.memory {
        Some(memory) if memory.word != Word::Ready => memory.since,
        _ => clock.now,
    };
    let unconfirmed =
        tally.ready_but_paused.iter().filter(|(_, applied)| applied.is_none_or(|applied| applied < began));
    let objects: Vec<String> = unconfirmed.map(|(cluster, _)| cluster.clone()).collect();
    if objects.is_empty() {
        return None;
    }
    Some(Cause { objects, ..Cause::new("The cluster is paused, so nothing confirms the latest spec there", None) })
}
