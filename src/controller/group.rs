//! Writes the status of each group's policy, from the reports of the kinds that go by it.

use std::{
    collections::HashMap,
    convert::Infallible,
    time::{Duration, Instant},
};

use statline_core::reconcile::{plan::StoredPolicy, report::PolicyReport};
use tokio::time::{sleep, sleep_until};

use super::{Context, report::Reporter};

/// Gathers the changes of many kinds into one write.
const DELAY: Duration = Duration::from_millis(250);

pub async fn run(context: &Context) -> Infallible {
    let (mut cache, mut leading) = (context.cache.subscribe(), context.leading.subscribe());
    let mut reports = context.group_reports.subscribe();
    let mut reporters: HashMap<String, Reporter> = HashMap::new();
    loop {
        let wake_at = if context.may_write() { reconcile(context, &mut reporters).await } else { None };
        tokio::select! {
            _ = cache.changed() => {}
            _ = leading.changed() => {}
            _ = reports.changed() => {}
            () = sleep_until(wake_at.unwrap_or_else(Instant::now).into()), if wake_at.is_some() => {}
        }
        sleep(DELAY).await;
    }
}

/// Returns when to try again, if that should not wait for a change.
async fn reconcile(context: &Context, reporters: &mut HashMap<String, Reporter>) -> Option<Instant> {
    let groups = context.cache.borrow().groups();
    reporters.retain(|group, _| groups.contains(group));
    let mut wake_at = None;
    for group in groups {
        let Some(policy) = context.cache.borrow().group_policy(&group) else { continue };
        let Some(report) = report(context, &group, &policy) else { continue };
        let again_at = reporters.entry(group.clone()).or_default().publish(context, &group, &policy, report).await;
        wake_at = wake_at.into_iter().chain(again_at).min();
    }
    wake_at
}

/// `None` while a kind has yet to report on this spec, so that a restart does not change the status.
fn report(context: &Context, group: &str, policy: &StoredPolicy) -> Option<PolicyReport> {
    let cache = context.cache.borrow();
    let reports = context.group_reports.borrow();
    let (mut kinds, mut is_whole) = (Vec::new(), true);
    let targets = cache.policy_targets();
    for target in targets.iter().filter(|target| target.split_once('.').is_some_and(|(_, its)| its == group)) {
        if cache.policy(target, context.built_in.get(target).is_some()).is_some_and(|its| its.is_for_group()) {
            match reports.get(target).and_then(Option::as_ref).filter(|report| report.generation == policy.generation) {
                Some(report) => kinds.push((target.as_str(), report)),
                None => is_whole = false,
            }
        }
    }
    let mut report = PolicyReport::of_group(group, policy, kinds);
    if !is_whole {
        // Followers admit by `status.applied`, so a new one cannot wait for every kind.
        report.failures = None;
        return Some(report).filter(|report| report.applied.as_ref() != policy.applied());
    }
    Some(report)
}
