//! STATUS: one word and its reason, from the table in docs/clusterdeployments.md.
//!
//! - Ready needs evidence.
//! - Ordinary work is no fault, but a cluster that cannot be reached is not at work.
//! - Nothing is progress for ever.
//! - Failed means that it never came up.
//! - A pause is shown, and hides no fault.
//! - A cause that is in the objects is shown.

use statline_core::source::{
    evidence::{Gap, Partial},
    explanation::Cause,
    status::{Time, Word},
};

use crate::{
    facts::Facts,
    fault_age::FaultAge,
    objects::Condition,
    reasons::{Outranks, Reason, Verdict, Work},
    region,
    services::{Services, Whose},
    stage::{self, Stage},
    times::latest,
};

/// Those that a cluster can have.
pub const WORDS: [Word; 11] = [
    Word::Deleting,
    Word::Paused,
    Word::Pending,
    Word::Failed,
    Word::DryRun,
    Word::Provisioning,
    Word::Updating,
    Word::Degraded,
    Word::Deploying,
    Word::Unknown,
    Word::Ready,
];

type Rule = fn(&Facts) -> Option<Verdict>;

const NEVER_UP: &[Rule] = &[failed_start, not_reported, dry_run, no_evidence, starting];
const BEEN_UP: &[Rule] = &[
    missing,
    unreachable,
    failed_set_up,
    spec_change,
    machines,
    failed_services,
    stale_reports,
    unready_services,
    other_conditions,
    no_evidence,
];

/// The first rule that matches wins, unless a pause accounts for what it has found.
pub fn decide(facts: &Facts) -> Verdict {
    if let Some(since) = facts.cd.deleted {
        return deletion(facts, since);
    }
    if let Some(outage) = &facts.outage
        && !facts.fleet.is_only_a_dry_run(facts.cd)
    {
        return region::verdict(outage.clone(), &facts.clock);
    }
    let rules = match stage::of(facts) {
        Stage::NeverUp => NEVER_UP,
        Stage::Up | Stage::HasBeenUp => BEEN_UP,
    };
    let mut verdicts = rules.iter().filter_map(|rule| rule(facts));
    let Some(pause) = pause(facts) else { return verdicts.next().unwrap_or_else(|| at_rest(facts)) };

    // Work that the pause holds up may yet turn into a fault that it does not explain.
    let mut expires = None;
    for verdict in verdicts {
        if outranks(&verdict, pause.reason, facts) {
            return verdict;
        }
        expires = expires.or(verdict.expires);
    }
    pause.until(expires)
}

/// What the objects in sight give, for [`evidence::weigh`](statline_core::source::evidence::weigh).
pub fn partial(verdict: &Verdict) -> Partial {
    let is_reported_fault = verdict.word.is_fault() && !verdict.reason.is_timeout();
    let is_evident = is_reported_fault || verdict.word == Word::Deleting || verdict.reason == Reason::RegionUnreachable;
    Partial { word: Some(verdict.word), is_evident, follows_an_edit: false }
}

pub fn unavailable(gap: Option<&Gap>) -> Verdict {
    Verdict::new(Word::Unknown, Reason::EvidenceUnavailable).with(Vec::from_iter(gap.map(Gap::cause)))
}

/// Which spec a verdict's fault is about.
pub fn age(facts: &Facts, verdict: &Verdict) -> FaultAge {
    let own_ready = facts.release.and_then(|release| release.ready.as_ref());
    match (verdict.reason, &facts.services) {
        _ if facts.cd.behind || facts.release.is_some_and(|release| release.ready_behind) => FaultAge::Earlier,
        // kcm's copy of the HelmRelease's Ready lags.
        (Reason::HelmFailed, _) => FaultAge::earlier_if(own_ready.is_some_and(|ready| !ready.is_false())),
        (Reason::ServiceStuck, Some(services)) => services.age_of_a_timeout(Whose::Cluster),
        (
            Reason::ServiceFailed | Reason::ServiceRemovalFailed | Reason::ResourcesFailed | Reason::ServiceRejected,
            Some(services),
        ) => services.faults(Whose::Cluster).iter().map(|fault| fault.age).max().unwrap_or(FaultAge::Current),
        _ => FaultAge::Current,
    }
}

fn deletion(facts: &Facts, since: Time) -> Verdict {
    let step = facts.cd.deleting.as_ref();
    let cause = step.map_or_else(|| Cause::new("Waiting for k0rdent to begin the deletion", None), Condition::cause);
    let has_failed = step.is_some_and(|step| step.reason() == "Failed");
    let work = Work {
        under_way: (Word::Deleting, if has_failed { Reason::DeletionBlocked } else { Reason::Deleting }),
        given_up: (Word::Deleting, Reason::DeletionBlocked),
        last_progress: Some(since),
        causes: [Some(cause), facts.outage.clone()].into_iter().flatten().collect(),
    };
    Verdict::of(work, &facts.clock).since(Some(since))
}

fn pause(facts: &Facts) -> Option<Verdict> {
    if let Some(paused) = &facts.cd.paused {
        return Some(Verdict::new(Word::Paused, Reason::Paused).since(paused.since));
    }
    if facts.fleet.is_paused(facts.cd) {
        let since = facts.cluster.and_then(|cluster| cluster.pause_transition);
        return Some(Verdict::new(Word::Paused, Reason::ClusterPaused).since(since));
    }
    if facts.release.is_some_and(|release| release.suspended) {
        return Some(Verdict::new(Word::Paused, Reason::ReleaseSuspended));
    }
    None
}

fn outranks(verdict: &Verdict, pause: Reason, facts: &Facts) -> bool {
    let came_first = facts.clock.memory.is_some_and(|memory| memory.reason == verdict.reason);
    match verdict.reason.properties().outranks {
        _ if verdict.word.is_fault() && came_first => true,
        Outranks::AnyPause => true,
        Outranks::Suspension => pause == Reason::ReleaseSuspended,
        Outranks::NoPause => false,
    }
}

// It has never been up.

fn failed_start(facts: &Facts) -> Option<Verdict> {
    let (reason, causes) = facts.set_up_failure()?;
    Some(Verdict::new(Word::Failed, reason).with(causes))
}

fn not_reported(facts: &Facts) -> Option<Verdict> {
    if facts.cd.is_reported_on { None } else { Some(start(facts, Word::Pending, Reason::NotReported)) }
}

fn dry_run(facts: &Facts) -> Option<Verdict> {
    if !facts.fleet.is_only_a_dry_run(facts.cd) {
        return None;
    }
    Some(Verdict::new(Word::DryRun, Reason::DryRun).since(facts.cd.created))
}

fn no_evidence(facts: &Facts) -> Option<Verdict> {
    if !facts.is_adopted_out_of_sight() || facts.services.as_ref().is_some_and(|services| services.ready() > 0) {
        return None;
    }
    let unknown = || Verdict::new(Word::Unknown, Reason::NoEvidence).since(facts.start_progress());
    Some(failed_services(facts).unwrap_or_else(unknown))
}

fn starting(facts: &Facts) -> Option<Verdict> {
    Some(start(facts, Word::Provisioning, Reason::Starting))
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
        last_progress: latest([progress, began]),
        causes: facts.start_waits(),
    };
    let verdict = Verdict::of(work, clock);
    if verdict.word == word { verdict.since(facts.cd.created) } else { verdict }
}

// It has been up.

fn degraded(reason: Reason, causes: Vec<Cause>) -> Option<Verdict> {
    Some(Verdict::new(Word::Degraded, reason).with(causes))
}

fn missing(facts: &Facts) -> Option<Verdict> {
    degraded(Reason::ClusterMissing, vec![facts.missing()?])
}

fn unreachable(facts: &Facts) -> Option<Verdict> {
    degraded(Reason::ClusterUnreachable, vec![facts.unreachable()?])
}

fn failed_set_up(facts: &Facts) -> Option<Verdict> {
    let (reason, causes) = facts.set_up_failure()?;
    degraded(reason, causes)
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
    let restarted = clock.memory.filter(|memory| memory.reason == Reason::SpecChanging).map(|memory| memory.since);
    let work = Work {
        under_way: (Word::Updating, Reason::SpecChanging),
        given_up: (Word::Degraded, Reason::UpdateStuck),
        // Helm may be waiting for the machines.
        last_progress: latest([began, restarted, facts.change_transition()]),
        causes: facts.obstacle().into_iter().chain(causes).collect(),
    };
    Some(Verdict::of(work, clock))
}

fn machines(facts: &Facts) -> Option<Verdict> {
    let mut causes = facts.machine_faults();
    causes.extend(facts.machine_change().map(Condition::cause));
    if causes.is_empty() {
        facts.settles_at()?;
        let cause = Cause::new("Cluster API is not through with the last Helm upgrade", None);
        return Some(Verdict::new(Word::Updating, Reason::NodesChanging).with(vec![cause]));
    }
    let work = Work {
        under_way: (Word::Updating, Reason::NodesChanging),
        given_up: (Word::Degraded, machine_fault(facts)),
        last_progress: facts.machine_progress(),
        causes: facts.obstacle().into_iter().chain(causes).collect(),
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

fn failed_services(facts: &Facts) -> Option<Verdict> {
    let faults = facts.services.as_ref()?.faults(Whose::Cluster);
    degraded(faults.first()?.reason, faults.into_iter().map(|fault| fault.cause).collect())
}

fn stale_reports(facts: &Facts) -> Option<Verdict> {
    let services = facts.services.as_ref()?;
    let uncollected = services.uncollected()?;
    if !services.are_done(Whose::Cluster) || facts.reports_are_stale_from().is_some_and(|from| facts.clock.now < from) {
        return None;
    }
    let work = Work {
        under_way: (Word::Unknown, Reason::ServiceReportsStale),
        given_up: (Word::Degraded, Reason::ServiceReportsStale),
        last_progress: uncollected.since,
        causes: vec![uncollected.cause()],
    };
    Some(Verdict::of(work, &facts.clock))
}

fn unready_services(facts: &Facts) -> Option<Verdict> {
    let services = facts.services.as_ref()?;
    if services.are_done(Whose::Cluster) {
        None
    } else if services.are_paused(Whose::Cluster) {
        Some(Verdict::new(Word::Paused, Reason::ServicesPaused).with(services.waits(Whose::Cluster)))
    } else if services.are_dry_runs(Whose::Cluster) {
        Some(Verdict::new(Word::DryRun, Reason::ServicesDryRun).with(services.waits(Whose::Cluster)))
    } else {
        Some(deployment_of_services(facts, services))
    }
}

fn deployment_of_services(facts: &Facts, services: &Services) -> Verdict {
    let (cd, clock) = (facts.cd, &facts.clock);
    let own_spec_since = if cd.generation == Some(1) { cd.created } else { None };
    let guess = services.waiting_since(Whose::Cluster, own_spec_since).unwrap_or(clock.now);
    let began = clock.start_of(Word::Deploying, &[Reason::ServiceStuck], latest([Some(guess), facts.up_since()]));
    let mut causes = services.waits(Whose::Cluster);
    causes.extend(services.uncollected().map(Condition::cause));
    let work = Work {
        under_way: (Word::Deploying, Reason::ServicesDeploying),
        given_up: (Word::Degraded, Reason::ServiceStuck),
        last_progress: latest([services.last_progress(Whose::Cluster), began]),
        causes,
    };
    Verdict::of(work, clock)
}

fn other_conditions(facts: &Facts) -> Option<Verdict> {
    let (failed, unknown): (Vec<_>, Vec<_>) = facts.other_conditions().partition(|condition| condition.is_false());
    let causes = |conditions: Vec<&Condition>| conditions.into_iter().map(Condition::cause).collect();
    if !failed.is_empty() {
        degraded(Reason::ConditionFalse, causes(failed))
    } else if !unknown.is_empty() {
        Some(Verdict::new(Word::Unknown, Reason::ConditionUnknown).with(causes(unknown)))
    } else {
        None
    }
}

fn at_rest(facts: &Facts) -> Verdict {
    if facts.cd.dry_run {
        Verdict::new(Word::DryRun, Reason::DryRunOnLiveCluster)
    } else if facts.sveltos.is_some() && facts.clock.memory.is_some() {
        // A SveltosCluster does not say when it came right, which may be long after all else did.
        Verdict::new(Word::Ready, Reason::Ready)
    } else {
        Verdict::new(Word::Ready, Reason::Ready).since(facts.ready_since())
    }
}
