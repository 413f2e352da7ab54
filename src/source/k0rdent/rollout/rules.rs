//! A MultiClusterService's word, from the table in docs/multiclusterservices.md.

use super::tally::Tally;
use crate::source::{
    explanation::Cause,
    k0rdent::{
        clock::Clock,
        objects::{Condition, MultiClusterService},
        reasons::{Reason, Word},
        verdict::{Verdict, Work},
    },
};

/// The first rule that matches wins.
pub fn decide(mcs: &MultiClusterService, tally: &Tally, clock: &Clock) -> Verdict {
    if mcs.deleted.is_some() {
        return Verdict::new(Word::Deleting, Reason::Deleting).since(mcs.deleted);
    }
    if let Some(rejection) = &mcs.rejection {
        return Verdict::new(Word::Failed, Reason::ServiceRejected).with(vec![rejection.cause()]);
    }
    if tally.total == 0 {
        return Verdict::new(Word::NoClusters, Reason::NoClusters).since(mcs.created);
    }
    if let Some((reason, causes)) = tally.faults.ranked() {
        return Verdict::new(Word::Degraded, reason).with(causes).until(tally.expires);
    }
    if let Some(dependency) = unmet_dependency(mcs, tally) {
        return rollout(tally, clock, (Word::Waiting, Reason::WaitingForDependency), Some(dependency));
    }
    if tally.ready < tally.total || mcs.behind {
        let behind = Cause::new("k0rdent has not acted on the latest spec", None);
        return rollout(
            tally,
            clock,
            (Word::Deploying, Reason::ServicesDeploying),
            Some(behind).filter(|_| mcs.behind),
        );
    }
    Verdict::new(Word::Ready, Reason::Ready).since(tally.last_good_news.max(mcs.created))
}

/// Before v1.12 no condition says so, but kcm makes no ServiceSet until the dependency is met.
fn unmet_dependency(mcs: &MultiClusterService, tally: &Tally) -> Option<Cause> {
    let waiting = tally.total - tally.ready;
    if waiting == 0 {
        return None;
    }
    let said = mcs.unmet_dependency.as_ref().map(Condition::cause);
    if said.is_some() || mcs.depends_on.is_empty() || tally.without_a_set < waiting {
        return said;
    }
    Some(Cause::new(format!("It waits for {}", mcs.depends_on.join(", ")), None))
}

fn rollout(tally: &Tally, clock: &Clock, under_way: (Word, Reason), first: Option<Cause>) -> Verdict {
    let mut causes = Vec::from_iter(first);
    causes.extend(tally.waits.ranked().into_iter().flat_map(|(_, causes)| causes));
    let guess = tally.waiting_since.iter().map(|since| since.unwrap_or(clock.now)).max().unwrap_or(clock.now);
    let began = clock.start_of(under_way.0, &[Reason::ServiceStuck], Some(guess));
    // While a cluster is at work, its own timeout is the one that counts.
    if tally.expires.is_some() {
        return Verdict::new(under_way.0, under_way.1).with(causes).since(began).until(tally.expires);
    }
    let last_progress = tally.last_progress.max(tally.last_good_news).max(began);
    Verdict::of(Work { under_way, given_up: (Word::Degraded, Reason::ServiceStuck), last_progress, causes }, clock)
}
