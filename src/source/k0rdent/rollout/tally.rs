//! How one MultiClusterService's services stand across its clusters.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    api::meta::Key,
    source::{
        explanation::Cause,
        k0rdent::{
            clock::Clock,
            facts::Facts,
            fleet::Fleet,
            objects::{ClusterDeployment, MultiClusterService, Time},
            reasons::{Reason, Word},
            rules,
            services::{self, Services, Site},
            verdict::Verdict,
        },
    },
    text,
};

const MANAGEMENT_CLUSTER: &str = "(management cluster)";

#[derive(Debug, Default)]
pub struct Tally {
    pub total: usize,
    pub ready: usize,
    pub failed: usize,
    /// The services that are not ready on some cluster.
    pub unready: BTreeSet<Key>,
    /// Clusters by what is wrong there, and by what they wait for.
    pub faults: Groups,
    pub waits: Groups,
    /// How many of the waiting clusters have no ServiceSet of this one yet.
    pub without_a_set: usize,
    pub last_progress: Option<Time>,
    /// Where its cells remember nothing, the best guess at when the wait began. `None` for a cluster with no guess.
    pub waiting_since: Vec<Option<Time>>,
    pub last_good_news: Option<Time>,
    /// When a cluster's own verdict may change.
    pub expires: Option<Time>,
}

/// By reason and message.
#[derive(Debug, Default)]
pub struct Groups(BTreeMap<(Reason, String), Cause>);

impl Groups {
    fn add(&mut self, cluster: &str, reason: Reason, cause: &Cause) {
        // The same error names each cluster in turn.
        let message = text::replace_name(&cause.message, cluster, "<cluster>");
        let group = self.0.entry((reason, message.clone())).or_insert_with(|| Cause::new(message, cause.since));
        group.since = group.since.into_iter().chain(cause.since).min();
        group.objects.push(cluster.to_owned());
    }

    /// The reason of the most common cause, and all causes from that one down.
    pub fn ranked(&self) -> Option<(Reason, Vec<Cause>)> {
        let mut groups: Vec<_> = self.0.iter().collect();
        groups.sort_by_key(|(_, cause)| std::cmp::Reverse(cause.objects.len()));
        let ((reason, _), _) = groups.first()?;
        Some((*reason, groups.iter().map(|(_, cause)| (*cause).clone()).collect()))
    }
}

impl Tally {
    pub fn add_cluster(&mut self, mcs: &MultiClusterService, cd: &ClusterDeployment, fleet: &Fleet, clock: &Clock) {
        if cd.deleted.is_some() || mcs.selector.matches(&cd.labels) == Some(false) {
            return;
        }
        let services = services::judge(Site::Cluster(cd), fleet, Some(mcs));
        if services.counted_by.iter().any(|counting| counting.name == mcs.name) {
            let verdict = || rules::decide(&Facts::gather(cd, fleet, Clock { memory: cd.memory, ..*clock }));
            self.add(mcs, || cd.key.to_string(), &services, || Some(verdict()));
        }
    }

    pub fn add_management_cluster(&mut self, mcs: &MultiClusterService, fleet: &Fleet) {
        let services = services::judge(Site::Management, fleet, Some(mcs));
        self.add(mcs, || MANAGEMENT_CLUSTER.to_owned(), &services, || None);
    }

    /// Most clusters are settled, so the name and the cluster's own verdict are made only on demand.
    fn add(
        &mut self,
        mcs: &MultiClusterService,
        name: impl FnOnce() -> String,
        services: &Services,
        verdict: impl FnOnce() -> Option<Verdict>,
    ) {
        self.total += 1;
        let mut is_ready = true;
        for (id, wanted) in services.wanted.iter().filter(|(_, wanted)| wanted.is_from(&mcs.name)) {
            if wanted.state == services::State::Ready {
                self.last_good_news = self.last_good_news.max(wanted.report.and_then(|(_, report)| report.since));
            } else {
                is_ready = false;
                self.unready.insert((*id).clone());
            }
        }
        if is_ready {
            self.ready += 1;
        }
        if let Some(fault) = services.faults.iter().find(|fault| fault.sources.contains(&mcs.name.as_str())) {
            self.faults.add(&name(), fault.reason, &fault.cause);
            self.failed += usize::from(!is_ready);
        } else if !is_ready {
            self.add_unready(mcs, &name(), services, verdict());
        }
    }

    /// A service that cannot get on, or that the cluster's own cells call stuck, counts as failed.
    fn add_unready(&mut self, mcs: &MultiClusterService, name: &str, services: &Services, verdict: Option<Verdict>) {
        let Some(wait) = services.waits(Some(&mcs.name)).into_iter().next() else { return };
        let fault = verdict.as_ref().and_then(|verdict| match (verdict.word, verdict.reason) {
            (_, Reason::ServiceStuck) => Some((verdict.reason, &wait)),
            (Word::Failed, _) | (_, Reason::ClusterUnreachable | Reason::ClusterMissing) => {
                Some((verdict.reason, verdict.causes.first()?))
            }
            _ => None,
        });
        if let Some((reason, cause)) = fault {
            self.faults.add(name, reason, cause);
            self.failed += 1;
            return;
        }

        self.waits.add(name, Reason::ServicesDeploying, &wait);
        if services.sets.iter().all(|set| set.source != mcs.name) {
            self.without_a_set += 1;
        }
        self.last_progress = self.last_progress.max(services.last_progress());
        self.waiting_since.push(services.waiting_since(None));
        // A cluster that is at work times out by itself, and until then so much is progress.
        if let Some(verdict) = verdict.filter(|verdict| verdict.word.is_work()) {
            self.expires = self.expires.into_iter().chain(verdict.expires).min();
        }
    }
}
