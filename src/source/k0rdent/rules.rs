//! STATUS: one word and its reason, from the table in docs/clusterdeployments.md.
//!
//! - Ready needs evidence.
//! - Ordinary work is no fault, but a cluster that cannot be reached is not at work.
//! - Nothing is progress for ever.
//! - Failed means that it never came up.
//! - A cause that is in the objects is shown.

use super::{
    facts::{Facts, ONE_EVENT},
    objects::{Condition, Time},
    reasons::{Reason, Word},
    services::Services,
    verdict::{Verdict, Work},
};
use crate::source::explanation::Cause;

/// The first rule that matches wins.
pub fn decide(facts: &Facts) -> Verdict {
    let cd = facts.cd;
    if let Some(since) = cd.deleted {
        return deletion(facts, since);
    }
    if let Some(paused) = &cd.paused {
        return Verdict::new(Word::Paused, Reason::Paused).since(paused.since);
    }

    if !facts.has_been_up() {
        if let Some((reason, causes)) = facts.set_up_failure() {
            return Verdict::new(Word::Failed, reason).with(causes);
        }
        if !cd.is_reported_on {
            return start(facts, Word::Pending, Reason::NotReported);
        }
        if cd.dry_run && facts.cluster.is_none() && facts.sveltos.is_none() {
            return Verdict::new(Word::DryRun, Reason::DryRun).since(cd.created);
        }
        if cd.regional && cd.looks_adopted && cd.release.as_ref().is_some_and(Condition::is_true) {
            return Verdict::new(Word::Unknown, Reason::NoEvidence).since(facts.start_progress());
        }
        return start(facts, Word::Provisioning, Reason::Starting).until(facts.trusted_from());
    }

    if let Some(cause) = facts.missing() {
        return Verdict::new(Word::Degraded, Reason::ClusterMissing).with(vec![cause]);
    }
    if let Some(cause) = facts.unreachable() {
        return Verdict::new(Word::Degraded, Reason::ClusterUnreachable).with(vec![cause]);
    }
    if let Some((reason, causes)) = facts.set_up_failure() {
        return Verdict::new(Word::Degraded, reason).with(causes);
    }
    if let Some(verdict) = spec_change(facts) {
        return verdict;
    }
    if let Some(verdict) = machines(facts) {
        return verdict;
    }
    let (services, look_again) =
        facts.services.as_ref().map_or((None, None), |services| self::services(facts, services));
    if let Some(verdict) = services {
        return verdict.until(look_again);
    }
    let verdict = if let Some(causes) = any(facts.other_conditions().filter(|condition| condition.is_false())) {
        Verdict::new(Word::Degraded, Reason::ConditionFalse).with(causes)
    } else if let Some(causes) = any(facts.other_conditions()) {
        Verdict::new(Word::Unknown, Reason::ConditionUnknown).with(causes)
    } else if cd.dry_run {
        Verdict::new(Word::DryRun, Reason::DryRunOnLiveCluster)
    } else {
        Verdict::new(Word::Ready, Reason::Ready).since(facts.last_good_news())
    };
    verdict.until(look_again)
}

fn deletion(facts: &Facts, since: Time) -> Verdict {
    let step = facts.cd.deleting.as_ref();
    let cause = step.map_or_else(|| Cause::new("Waiting for k0rdent to begin the deletion", None), Condition::cause);
    let has_failed = step.is_some_and(|step| step.reason() == "Failed");
    let work = Work {
        under_way: (Word::Deleting, if has_failed { Reason::DeletionBlocked } else { Reason::Deleting }),
        given_up: (Word::Deleting, Reason::DeletionBlocked),
        last_progress: Some(since),
        causes: vec![cause],
    };
    Verdict::of(work, &facts.clock).since(Some(since))
}

fn start(facts: &Facts, word: Word, reason: Reason) -> Verdict {
    let clock = &facts.clock;
    let progress = facts.start_progress();
    let began = clock.start_of(word, &[Reason::StartTimedOut], progress.or(Some(clock.now)));
    let work = Work {
        under_way: (word, reason),
        // One that serves has come up, if not wholly.
        given_up: if facts.is_available() {
            (Word::Degraded, machine_fault(facts))
        } else {
            (Word::Failed, Reason::StartTimedOut)
        },
        last_progress: progress.max(began),
        causes: facts.start_waits(),
    };
    let verdict = Verdict::of(work, clock);
    if verdict.word == word { verdict.since(facts.cd.created) } else { verdict }
}

fn spec_change(facts: &Facts) -> Option<Verdict> {
    let clock = &facts.clock;
    let mut causes = facts.set_up_waits();
    let mut began = Time::of(causes.iter().filter_map(|cause| cause.since).max());
    if began.is_none() {
        causes.extend(facts.not_acted_on());
        began = clock.start_of(Word::Updating, &[Reason::UpdateStuck], Some(clock.now));
    }
    if causes.is_empty() {
        return None;
    }
    let work = Work {
        under_way: (Word::Updating, Reason::SpecChanging),
        given_up: (Word::Degraded, Reason::UpdateStuck),
        // Helm may be waiting for the machines.
        last_progress: began.max(facts.cluster.and_then(|(_, cluster)| facts.turned(cluster))),
        causes,
    };
    Some(Verdict::of(work, clock))
}

fn machines(facts: &Facts) -> Option<Verdict> {
    let mut causes = facts.machine_faults();
    causes.extend(facts.machine_change().map(Condition::cause));
    if causes.is_empty() {
        let end = facts.settles_at()?;
        let cause = Cause::new("Cluster API is not through with the last Helm upgrade", None);
        return Some(Verdict::new(Word::Updating, Reason::NodesChanging).with(vec![cause]).until(Some(end)));
    }
    let work = Work {
        under_way: (Word::Updating, Reason::NodesChanging),
        given_up: (Word::Degraded, machine_fault(facts)),
        last_progress: facts.machine_progress(),
        causes,
    };
    Some(Verdict::of(work, &facts.clock))
}

fn machine_fault(facts: &Facts) -> Reason {
    if facts.machine_change().is_some() {
        Reason::RolloutStuck
    } else if facts.nodes.are_short() {
        Reason::NodesNotReady
    } else {
        Reason::ClusterUnavailable
    }
}

/// The verdict, if the services call for one, and when they may call for another.
fn services(facts: &Facts, services: &Services) -> (Option<Verdict>, Option<Time>) {
    let clock = &facts.clock;
    if let Some(first) = services.faults.first() {
        let causes = services.faults.iter().map(|fault| fault.cause.clone()).collect();
        return (Some(Verdict::new(Word::Degraded, first.reason).with(causes)), None);
    }

    // Reports are not collected for some seconds of a healthy start too.
    let uncollected = services.uncollected();
    let stale_from = uncollected.and_then(|condition| condition.since).map(|since| since + ONE_EVENT);
    let look_again = stale_from.filter(|from| clock.now < *from);
    let has_unready = services.ready() < services.total();
    let verdict = if let Some(condition) = uncollected.filter(|_| look_again.is_none() && !has_unready) {
        let work = Work {
            under_way: (Word::Unknown, Reason::ServiceReportsStale),
            given_up: (Word::Degraded, Reason::ServiceReportsStale),
            last_progress: condition.since,
            causes: vec![condition.cause()],
        };
        Some(Verdict::of(work, clock))
    } else if services.are_paused() {
        Some(Verdict::new(Word::Paused, Reason::ServicesPaused).with(services.waits(None)))
    } else if has_unready {
        Some(deployment_of_services(facts, services))
    } else {
        None
    };
    (verdict, look_again)
}

fn deployment_of_services(facts: &Facts, services: &Services) -> Verdict {
    let (cd, clock) = (facts.cd, &facts.clock);
    let own_spec_since = cd.created.filter(|_| cd.generation == Some(1));
    let guess = services.waiting_since(own_spec_since).unwrap_or(clock.now);
    let began = clock.start_of(Word::Deploying, &[Reason::ServiceStuck], Some(guess).max(facts.up_since()));
    let mut causes = services.waits(None);
    causes.extend(services.uncollected().map(Condition::cause));
    let work = Work {
        under_way: (Word::Deploying, Reason::ServicesDeploying),
        given_up: (Word::Degraded, Reason::ServiceStuck),
        last_progress: services.last_progress().max(began),
        causes,
    };
    Verdict::of(work, clock)
}

fn any<'a>(conditions: impl Iterator<Item = &'a Condition>) -> Option<Vec<Cause>> {
    let causes: Vec<Cause> = conditions.map(Condition::cause).collect();
    if causes.is_empty() { None } else { Some(causes) }
}
