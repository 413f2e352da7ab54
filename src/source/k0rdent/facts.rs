//! The evidence about one cluster, weighed. Each method answers one question that the rules ask.

use jiff::SignedDuration;

use super::{
    clock::Clock,
    fleet::Fleet,
    kinds::Kind,
    nodes::{self, Nodes},
    objects::{Cluster, ClusterDeployment, Condition, HelmRelease, SveltosCluster, Time},
    reasons::{Reason, Word},
    services::{self, Services, Site},
};
use crate::{api::meta::Key, source::explanation::Cause, text};

/// In the order in which kcm works through them, so that the first cause is the earliest.
const SET_UP: [&str; 9] = [
    "TemplateReady",
    "HelmChartReady",
    "CredentialReady",
    "DataSourceReady",
    "ClusterDataSourceReady",
    "ClusterAuthenticationReady",
    "ClusterAuditPolicyReady",
    "PredeclaredSecretsExist",
    "ServicesDependencyValidation",
];
/// With one of these reasons, a set-up condition that is False is no failure.
const WAITS: [&str; 3] = ["Progressing", "SourceNotReady", "DependencyNotReady"];
/// kcm stopped updating these when ServiceSets came, and never removes them.
const RETIRED: [&str; 4] =
    ["SveltosProfileReady", "SveltosClusterReady", "FetchServicesStatusSuccess", "ServicesReferencesValidation"];

/// How long one controller takes to answer another.
const MOMENT: SignedDuration = SignedDuration::from_secs(10);
/// How long the summary may lag the Cluster.
const SUMMARY_LAG: SignedDuration = SignedDuration::from_mins(1);
/// Times that are closer than this belong to one event.
pub const ONE_EVENT: SignedDuration = SignedDuration::from_mins(2);

pub struct Facts<'a> {
    pub cd: &'a ClusterDeployment,
    /// With its name.
    pub cluster: Option<(&'a str, &'a Cluster)>,
    pub sveltos: Option<&'a SveltosCluster>,
    pub release: Option<&'a HelmRelease>,
    pub nodes: Nodes<'a>,
    /// `None` where k0rdent has no ServiceSets.
    pub services: Option<Services<'a>>,
    pub clock: Clock,
    summary: Option<&'a Condition>,
    fleet: &'a Fleet,
}

impl<'a> Facts<'a> {
    pub fn gather(cd: &'a ClusterDeployment, fleet: &'a Fleet, clock: Clock) -> Self {
        // A regional deployment's objects are elsewhere, and those of its name here are somebody else's.
        let cluster = fleet.clusters.main(&cd.key).filter(|_| !cd.regional);
        let sveltos = fleet.sveltos_clusters.main(&cd.key).filter(|_| !cd.regional && cluster.is_none());
        // Up to v1.8 the summary can come from a Cluster of the same name in another namespace.
        let has_namesake = fleet.clusters.namesakes(&cd.key.name).any(|(other, _)| other != cd.key);
        let can_do_without = cluster.is_some() || (!cd.regional && clock.is_within(clock.timeout, cd.created));
        let count = |(name, cluster)| nodes::count(&Key::new(&cd.key.namespace, name), cluster, fleet);
        Self {
            cd,
            cluster,
            sveltos: sveltos.map(|(_, sveltos)| sveltos),
            release: fleet.releases.main(&cd.key).map(|(_, release)| release),
            nodes: cluster.map(count).unwrap_or_default(),
            services: fleet.has(Kind::ServiceSet).then(|| services::judge(Site::Cluster(cd), fleet, None)),
            clock,
            summary: cd.summary.as_ref().filter(|_| sveltos.is_none() && !(has_namesake && can_do_without)),
            fleet,
        }
    }

    fn local(&self) -> Option<&'a Cluster> {
        self.cluster.map(|(_, cluster)| cluster)
    }

    fn available(&self) -> Option<&'a Condition> {
        self.local()?.available.as_ref()
    }

    pub fn is_available(&self) -> bool {
        self.available().is_some_and(Condition::is_true)
    }

    /// The HelmRelease's own Ready, and kcm's copy of it.
    fn helm(&self) -> impl Iterator<Item = &'a Condition> {
        self.release.and_then(|release| release.ready.as_ref()).into_iter().chain(&self.cd.release)
    }

    fn helm_is_ready(&self) -> bool {
        self.cd.release.is_some() && self.helm().all(Condition::is_true)
    }

    fn helm_turned(&self) -> Option<Time> {
        self.helm().filter_map(|condition| condition.since).max()
    }

    fn upgraded(&self) -> Option<Time> {
        let upgrades = self.helm().filter(|ready| ready.is_true() && ready.reason() != "InstallSucceeded");
        upgrades.filter_map(|ready| ready.since).max()
    }

    // Has it been up?

    pub fn has_been_up(&self) -> bool {
        match self.clock.memory.and_then(|memory| memory.had_been_up()) {
            Some(true) => true,
            // In a start, conditions go back and forth as they do in a fault. Only a lost connection tells them apart.
            Some(false) => self.is_up() || (self.unreachable().is_some() && self.was_available()),
            None => self.is_up() || self.was_up(),
        }
    }

    fn is_up(&self) -> bool {
        let summary_holds = self.summary.map(Condition::is_true);
        if self.is_installing() {
            return false;
        }
        if let Some(cluster) = self.local() {
            let says_so = self.is_available() || summary_holds == Some(true);
            return says_so && self.machine_faults().is_empty() && cluster.change.is_none();
        }
        if let Some(sveltos) = self.sveltos {
            return sveltos.ready;
        }
        if let Some(holds) = summary_holds {
            return holds && (self.cd.regional || !self.fleet.has(Kind::Cluster));
        }
        if self.cd.regional {
            return self.services.as_ref().is_some_and(|services| services.ready() > 0) && self.cd.looks_adopted;
        }
        self.trusted_from().is_some_and(|from| from <= self.clock.now)
    }

    /// Where SveltosClusters cannot be read, a chart that has made no Cluster is taken to have adopted one.
    pub fn trusted_from(&self) -> Option<Time> {
        let has_other_evidence = self.cluster.is_some() || self.summary.is_some() || self.cd.regional;
        if has_other_evidence || self.fleet.has(Kind::SveltosCluster) || !self.helm_is_ready() {
            return None;
        }
        let installed = self.helm_turned().filter(|_| !self.cd.looks_adopted);
        Some(installed.map_or(self.clock.now, |installed| installed + SUMMARY_LAG))
    }

    /// Helm is not through with its first install, although what that has made may be up already.
    fn is_installing(&self) -> bool {
        let made =
            self.local().and_then(|cluster| cluster.created).or(self.sveltos.and_then(|sveltos| sveltos.created));
        let began_before =
            |ready: &Condition| ready.since.zip(made).is_some_and(|(since, made)| since <= made + MOMENT);
        let is_new =
            self.release.is_some_and(|release| release.is_new && self.clock.is_within(self.clock.timeout, made));
        is_new || self.helm().any(|ready| ready.status.is_none() && began_before(ready))
    }

    /// Available is False from the first seconds of a start, so a later time means that it has been True.
    fn was_available(&self) -> bool {
        let Some(cluster) = self.local().filter(|cluster| cluster.initialized) else { return false };
        let start = cluster.initialized_at.map(|at| at + MOMENT).or(cluster.created.map(|at| at + SUMMARY_LAG));
        let lost = cluster.available.as_ref().filter(|available| !available.is_true());
        lost.and_then(|available| available.since).zip(start).is_some_and(|(since, start)| since > start)
    }

    /// Going by the objects alone.
    fn was_up(&self) -> bool {
        let summary_holds = self.summary.is_some_and(Condition::is_true);
        let summary_fell_after = |start: Option<Time>| {
            let fell = self.summary.filter(|summary| !summary.is_true()).and_then(|summary| summary.since);
            fell.zip(start).is_some_and(|(fell, start)| fell > start + ONE_EVENT)
        };
        let Some(cluster) = self.local() else {
            let installed =
                self.helm().find(|ready| ready.reason() == "InstallSucceeded").and_then(|ready| ready.since);
            return summary_holds || summary_fell_after(installed.or(self.cd.created));
        };
        if !cluster.initialized || self.is_installing() {
            return false;
        }
        let is_young = self.clock.is_within(self.clock.timeout, cluster.created);
        // The summary knows nothing of a pool's Nodes.
        if summary_holds {
            return !(is_young && self.nodes.only_pools_are_short() && self.upgraded().is_none());
        }
        match &cluster.available {
            Some(available) if available.is_true() => {
                summary_fell_after(available.since) || (!is_young && self.summary.is_none())
            }
            Some(_) => self.was_available(),
            None => summary_fell_after(cluster.created),
        }
    }

    // What is wrong?

    /// The reason, and the causes.
    pub fn set_up_failure(&self) -> Option<(Reason, Vec<Cause>)> {
        let has_failed = |condition: &&Condition| condition.is_false() && !WAITS.contains(&condition.reason());
        let mut causes: Vec<Cause> = self.set_up_steps().filter(has_failed).map(Condition::cause).collect();
        let helm = self.helm().find(has_failed);
        let reason = if causes.is_empty() && helm.is_some() { Reason::HelmFailed } else { Reason::SetupFailed };
        causes.extend(helm.map(Condition::cause));
        let summary = self.summary.filter(|summary| matches!(summary.reason(), "Failed" | "CAPIClusterMissing"));
        causes.extend(summary.map(Condition::cause));
        if causes.is_empty() { None } else { Some((reason, causes)) }
    }

    /// Those that are not True.
    fn set_up_steps(&self) -> impl Iterator<Item = &'a Condition> {
        SET_UP.iter().filter_map(|step| self.cd.unmet.iter().find(|condition| condition.r#type() == *step))
    }

    /// For a cluster that has been up.
    pub fn missing(&self) -> Option<Cause> {
        if let Some(summary) = self.summary.filter(|summary| summary.reason() == "CAPIClusterMissing") {
            return Some(summary.cause());
        }
        let kind = if self.cd.summary.is_some() { Kind::Cluster } else { Kind::SveltosCluster };
        if self.cd.regional || self.cluster.is_some() || self.sveltos.is_some() || !self.fleet.has(kind) {
            return None;
        }
        Some(Cause::new(format!("There is no {kind:?} for it"), None))
    }

    /// For a cluster that has been up: in a start the probe fails too.
    pub fn unreachable(&self) -> Option<Cause> {
        if let Some(cluster) = self.local() {
            return cluster.failed_probe.as_ref().map(Condition::cause);
        }
        if let Some(sveltos) = self.sveltos {
            return if sveltos.down || !sveltos.ready { Some(sveltos_cause(sveltos)) } else { None };
        }
        self.summary.filter(|_| self.cd.probe_fails).map(Condition::cause)
    }

    /// The signs that machines are missing. The summary alone will not do: up to v1.10 it stays True once it is.
    pub fn machine_faults(&self) -> Vec<Cause> {
        let mut causes = Vec::new();
        for condition in self.summary.into_iter().chain(self.available()).filter(|condition| !condition.is_true()) {
            causes.push(condition.cause());
        }
        if let Some((ready, desired)) = self.nodes.total().filter(|_| self.nodes.are_short()) {
            causes.push(Cause::new(format!("{} nodes are ready", text::ratio(ready, desired)), None));
        }
        causes
    }

    /// The conditions that no other rule reads, and that are not True.
    pub fn other_conditions(&self) -> impl Iterator<Item = &'a Condition> {
        let is_retired = |condition: &Condition| self.services.is_some() && RETIRED.contains(&condition.r#type());
        self.cd.unmet.iter().filter(move |condition| !is_retired(condition))
    }

    // What is under way, and when did it last move?

    pub fn start_waits(&self) -> Vec<Cause> {
        let mut causes = self.set_up_waits();
        causes.extend(self.machine_faults());
        causes.extend(self.sveltos.map(sveltos_cause));
        if causes.is_empty() {
            let message = match self.cd.release {
                None => "k0rdent has made no HelmRelease; an unbound IPAM claim or a missing Region can stop it",
                Some(_) if self.cluster.is_some() => "The Cluster does not say that it is up",
                Some(_) if self.cd.regional => "Helm is done, and the region reports no Cluster",
                Some(_) => "Helm is done, and there is no Cluster or SveltosCluster for it",
            };
            causes.push(Cause::new(message, None));
        }
        causes
    }

    pub fn start_progress(&self) -> Option<Time> {
        let of_cluster =
            self.local().and_then(|cluster| cluster.created.max(cluster.advanced).max(self.turned(cluster)));
        let of_sveltos = self.sveltos.and_then(|sveltos| sveltos.created);
        self.cd.created.max(self.cd.set_up).max(self.helm_turned()).max(of_cluster).max(of_sveltos)
    }

    /// What k0rdent or Flux says that it waits for.
    pub fn set_up_waits(&self) -> Vec<Cause> {
        self.set_up_steps().chain(self.helm().find(|ready| !ready.is_true())).map(Condition::cause).collect()
    }

    /// Who has yet to act on the spec. No object says since when.
    pub fn not_acted_on(&self) -> Option<Cause> {
        let who = if self.cd.behind || self.cd.release.is_none() {
            "k0rdent"
        } else if self.release.is_some_and(|release| release.behind) {
            "Flux"
        } else {
            return None;
        };
        Some(Cause::new(format!("{who} has not acted on the latest spec"), None))
    }

    /// When a rollout or scaling last began or ended. To replace an unhealthy machine, again and again, is neither.
    pub fn turned(&self, cluster: &Cluster) -> Option<Time> {
        let remediated =
            cluster.remediated.filter(|at| cluster.created.is_none_or(|created| *at > created + ONE_EVENT));
        cluster.turned.filter(|turned| remediated.is_none_or(|remediated| *turned > remediated + ONE_EVENT))
    }

    pub fn machine_change(&self) -> Option<&'a Condition> {
        self.local()?.change.as_ref()
    }

    pub fn machine_progress(&self) -> Option<Time> {
        let memory = self.clock.memory;
        let was_changing = memory.is_some_and(|memory| memory.reason == Reason::NodesChanging);
        let mut turned = match self.local() {
            Some(cluster) => self.turned(cluster),
            // Of a regional cluster's rollout, only the summary's going back and forth shows here.
            None => self.summary.filter(|_| was_changing).and_then(|summary| summary.since),
        };
        // A change that was over when the cells last settled does not explain a later fault.
        let is_over = memory.is_some_and(|memory| memory.word != Word::Updating && turned <= Some(memory.since));
        if is_over && self.machine_change().is_none() && !self.clock.is_within(ONE_EVENT, turned) {
            turned = None;
        }

        // Pools and hosted control planes have no conditions for a change, and others have them a moment late.
        let desired = self.nodes.total().map(|(_, desired)| desired);
        let is_resized = memory.and_then(|memory| memory.total_nodes).zip(desired).is_some_and(|(was, is)| was != is);
        let mut began = None;
        if self.machine_change().is_none() && (was_changing || is_resized || self.nodes.lacks_machines) {
            let faults =
                [Reason::NodesNotReady, Reason::ClusterUnavailable, Reason::RolloutStuck, Reason::ClusterUnreachable];
            began = self.clock.start_of(Word::Updating, &faults, None);
        }
        self.upgraded().max(turned).max(began)
    }

    /// Until when the last Helm upgrade may still be on its way through Cluster API, although all is up.
    pub fn settles_at(&self) -> Option<Time> {
        let upgraded = self.upgraded()?;
        let turned =
            self.local().and_then(|cluster| cluster.turned).max(self.summary.and_then(|summary| summary.since));
        let updating_since =
            self.clock.memory.filter(|memory| memory.word == Word::Updating).map(|memory| memory.since);
        // Helm 3 does not wait until Cluster API has seen what it changed.
        let is_unseen = updating_since.is_some_and(|since| turned < Some(since));
        let wait = match self.local() {
            _ if self.nodes.is_unsettled => self.clock.timeout,
            Some(_) if is_unseen => MOMENT,
            None if is_unseen && self.summary.is_some() => SUMMARY_LAG,
            _ => return None,
        };
        Some(upgraded + wait).filter(|end| self.clock.now < *end)
    }

    /// The last time at which something came right.
    pub fn last_good_news(&self) -> Option<Time> {
        let of_machines =
            self.summary.into_iter().chain(self.available()).filter_map(|condition| condition.since).max();
        let reports =
            self.services.iter().flat_map(|services| services.wanted.values()).filter_map(|wanted| wanted.report);
        let of_services = reports.filter_map(|(_, report)| report.since).max();
        self.cd.created.max(self.cd.set_up).max(self.helm_turned()).max(of_machines).max(of_services)
    }

    /// When the cluster itself last came right, before which no service could.
    pub fn up_since(&self) -> Option<Time> {
        let of_machines =
            self.summary.into_iter().chain(self.available()).filter_map(|condition| condition.since).max();
        of_machines.max(self.sveltos.and_then(|sveltos| sveltos.created)).max(self.cd.created)
    }
}

fn sveltos_cause(sveltos: &SveltosCluster) -> Cause {
    Cause::new(if sveltos.failure.is_empty() { "Sveltos has no connection to it" } else { &sveltos.failure }, None)
}
