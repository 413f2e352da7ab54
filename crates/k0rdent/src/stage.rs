//! Whether a cluster has ever been up. That decides between Failed and Degraded, and between Provisioning and Updating.

use statline_core::source::status::{Time, Word};

use crate::{
    facts::Facts,
    kinds::Kind,
    objects::Condition,
    reasons::Proves,
    times::{MOMENT, ONE_EVENT, SUMMARY_LAG},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    NeverUp,
    Up,
    /// It has been up, and now it is not, or not wholly.
    HasBeenUp,
}

/// | the objects say that it is up | its cells say | it has been up if |
/// |---|---|---|
/// | yes | anything | it is [`Stage::Up`] |
/// | no | that it has been up | always, even if it was restored from a backup and its objects are new |
/// | no | that it never was | it was Available and has lost its connection |
/// | no | nothing | the times of its conditions show it |
pub fn of(facts: &Facts) -> Stage {
    if is_up(facts) {
        return Stage::Up;
    }
    let has_been_up = match remembered(facts) {
        Some(true) => true,
        // In a start, conditions go back and forth as they do in a fault. Only a lost connection tells them apart.
        Some(false) => facts.unreachable().is_some() && has_lost_availability(facts),
        None => conditions_show_it_has_been_up(facts),
    };
    if has_been_up { Stage::HasBeenUp } else { Stage::NeverUp }
}

/// Whether it had been up when its cells were written, if they say.
fn remembered(facts: &Facts) -> Option<bool> {
    let memory = facts.clock.memory?;
    match memory.reason.properties().proves {
        Proves::NeverUp => Some(false),
        Proves::BeenUp => Some(true),
        Proves::ByWord => Some(memory.word != Word::Failed),
        Proves::Nothing => None,
    }
}

/// The best evidence that there is decides.
fn is_up(facts: &Facts) -> bool {
    let summary_holds = facts.summary.map(Condition::is_true);
    if is_installing(facts) {
        return false;
    }
    if let Some(cluster) = facts.cluster {
        let says_so = facts.is_available() || summary_holds == Some(true);
        return says_so && facts.machine_faults().is_empty() && cluster.change.is_none();
    }
    if let Some(sveltos) = facts.sveltos {
        return sveltos.ready;
    }
    if let Some(holds) = summary_holds {
        return holds && !facts.can_read(Kind::Cluster);
    }
    if facts.host.is_none() {
        return facts.cd.looks_adopted && facts.services.as_ref().is_some_and(|services| services.ready() > 0);
    }
    facts.trusted_from().is_some_and(|from| from <= facts.clock.now)
}

/// Helm is not through with its first install, although what that has made may be up already.
fn is_installing(facts: &Facts) -> bool {
    let made = facts.cluster.and_then(|cluster| cluster.created).or(facts.sveltos.and_then(|sveltos| sveltos.created));
    let began_before = |ready: &Condition| ready.since.zip(made).is_some_and(|(since, made)| since <= made + MOMENT);
    let is_new = facts.release.is_some_and(|release| release.is_new && facts.is_within(facts.clock.timeout, made));
    is_new || facts.helm().any(|ready| ready.status.is_none() && began_before(ready))
}

/// Available is False from the first seconds of a start, so a later time means that it has been True.
fn has_lost_availability(facts: &Facts) -> bool {
    let Some(cluster) = facts.cluster.filter(|cluster| cluster.initialized) else { return false };
    let start = cluster.initialized_at.map(|at| at + MOMENT).or(cluster.created.map(|at| at + SUMMARY_LAG));
    has_fallen_after(cluster.available.as_ref(), start)
}

fn has_fallen_after(condition: Option<&Condition>, start: Option<Time>) -> bool {
    let fell = condition.filter(|condition| !condition.is_true()).and_then(|condition| condition.since);
    fell.zip(start).is_some_and(|(fell, start)| fell > start)
}

fn conditions_show_it_has_been_up(facts: &Facts) -> bool {
    let summary_holds = facts.summary.is_some_and(Condition::is_true);
    let summary_fell_after = |start: Option<Time>| has_fallen_after(facts.summary, start.map(|at| at + ONE_EVENT));
    let Some(cluster) = facts.cluster else {
        let installed = facts.helm().find(|ready| ready.reason() == "InstallSucceeded").and_then(|ready| ready.since);
        return summary_holds || summary_fell_after(installed.or(facts.cd.created));
    };
    if !cluster.initialized || is_installing(facts) {
        return false;
    }
    let is_young = facts.is_within(facts.clock.timeout, cluster.created);
    // The summary knows nothing of a pool's Nodes.
    if summary_holds {
        return !(is_young && facts.nodes.only_pools_are_short() && facts.upgraded().is_none());
    }
    match &cluster.available {
        Some(available) if available.is_true() => {
            summary_fell_after(available.since) || (!is_young && facts.summary.is_none())
        }
        Some(_) => has_lost_availability(facts),
        None => summary_fell_after(cluster.created),
    }
}
