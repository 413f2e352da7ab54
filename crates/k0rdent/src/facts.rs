//! The evidence about one cluster, weighed. Each method answers one question that the rules ask.

use jiff::SignedDuration;
use statline_core::{
    api::meta::Key,
    related::Presence,
    source::{
        explanation::Cause,
        status::{Time, Word},
    },
    text,
};

use crate::{
    cells::Cells,
    fleet::{Fleet, Host},
    kinds::Kind,
    nodes::{self, Nodes},
    objects::{Cluster, ClusterDeployment, Condition, HelmRelease, SveltosCluster},
    presences::Presences,
    reasons::{Clock, Reason},
    region,
    services::{self, Services, Site, Whose},
    times::{MOMENT, ONE_EVENT, SUMMARY_LAG, latest},
};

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

pub struct Facts<'a> {
    pub cd: &'a ClusterDeployment,
    /// Where its Cluster API and Sveltos objects are. `None` for a region that has no kubeconfig.
    pub host: Option<&'a Host>,
    /// Why its region counts as down.
    pub outage: Option<Cause>,
    pub cluster: Option<&'a Cluster>,
    pub cluster_name: &'a str,
    pub sveltos: Option<&'a SveltosCluster>,
    pub release: Option<&'a HelmRelease>,
    /// kcm's summary, unless it may be another cluster's.
    pub summary: Option<&'a Condition>,
    pub nodes: Nodes<'a>,
    /// `None` where k0rdent has no ServiceSets, and in an outage.
    pub services: Option<Services<'a>>,
    pub clock: Clock,
    /// How many nodes its cells last said there should be.
    desired_before: Option<i64>,
    pub fleet: &'a Fleet,
}

impl<'a> Facts<'a> {
    pub fn gather(cd: &'a ClusterDeployment, fleet: &'a Fleet, cells: Cells, clock: Clock) -> Self {
        let (cluster_name, cluster) = fleet.cluster_of(cd).unzip();
        let mut facts = Self {
            cd,
            host: fleet.host_of(cd),
            outage: region::outage(cd, fleet),
            cluster,
            cluster_name: cluster_name.unwrap_or_default(),
            sveltos: fleet.sveltos_cluster_of(cd),
            release: fleet.releases.main(&cd.key).map(|(_, release)| release),
            summary: cd.summary.as_ref(),
            nodes: Nodes::default(),
            services: None,
            clock: Clock { memory: cells.memory_at(cd.generation, clock.now), ..clock },
            desired_before: cells.total_nodes,
            fleet,
        };
        if facts.sveltos.is_some() || facts.may_have_a_namesake_s_summary() {
            facts.summary = None;
        }
        if facts.outage.is_some() {
            return facts;
        }
        // A count that lacks some of the machines would pass for a fault.
        let lacks_machines = |host: &Host| Kind::OF_NODES.iter().any(|kind| fleet.is_failing(host.need(*kind)));
        if let Some((cluster, host)) = cluster.zip(facts.host).filter(|(_, host)| !lacks_machines(host)) {
            facts.nodes = nodes::count(&Key::new(&cd.key.namespace, facts.cluster_name), cluster, host);
        }
        if fleet.has(Kind::ServiceSet) {
            facts.services = Some(services::judge(Site::Cluster(cd), fleet, None));
        }
        facts
    }

    /// Up to v1.8 the summary can come from a Cluster of the same name in another namespace.
    fn may_have_a_namesake_s_summary(&self) -> bool {
        let (cd, Some(host)) = (self.cd, self.host) else { return false };
        let has_namesake = host.clusters.namesakes(&cd.key.name).any(|(other, _)| other != cd.key);
        has_namesake && (self.cluster.is_some() || self.is_within(self.clock.timeout, cd.created))
    }

    /// Whether `time` is less than `span` ago.
    pub fn is_within(&self, span: SignedDuration, time: Option<Time>) -> bool {
        time.is_some_and(|time| self.clock.now < time + span)
    }

    /// Whether a kind can be read where this cluster's objects are.
    pub fn can_read(&self, kind: Kind) -> bool {
        self.host.is_some_and(|host| self.fleet.has_in(host, kind))
    }

    pub fn available(&self) -> Option<&'a Condition> {
        self.cluster?.available.as_ref()
    }

    pub fn is_available(&self) -> bool {
        self.available().is_some_and(Condition::is_true)
    }

    /// The HelmRelease's own Ready, and kcm's copy of it.
    pub fn helm(&self) -> impl Iterator<Item = &'a Condition> {
        self.release.and_then(|release| release.ready.as_ref()).into_iter().chain(&self.cd.release)
    }

    /// When Helm last began or ended some work.
    fn helm_transition(&self) -> Option<Time> {
        self.helm().filter_map(|condition| condition.since).max()
    }

    /// When the last Helm upgrade ended.
    pub fn upgraded(&self) -> Option<Time> {
        let upgrades = self.helm().filter(|ready| ready.is_true() && ready.reason() != "InstallSucceeded");
        upgrades.filter_map(|ready| ready.since).max()
    }

    /// Where SveltosClusters cannot be read, a chart that has made no Cluster is taken to have adopted one.
    pub fn trusted_from(&self) -> Option<Time> {
        let has_other_evidence = self.cluster.is_some() || self.summary.is_some() || self.host.is_none();
        let helm_is_ready = self.cd.release.is_some() && self.helm().all(Condition::is_true);
        if has_other_evidence || self.can_read(Kind::SveltosCluster) || !helm_is_ready {
            return None;
        }
        match self.helm_transition() {
            Some(installed) if !self.cd.looks_adopted => Some(installed + SUMMARY_LAG),
            _ => Some(self.clock.now),
        }
    }

    /// Whether it is adopted into a region that is out of sight, so that only its services can speak for it.
    pub fn is_adopted_out_of_sight(&self) -> bool {
        let is_installed = self.cd.release.as_ref().is_some_and(Condition::is_true);
        self.host.is_none() && self.cd.looks_adopted && self.summary.is_none() && is_installed
    }

    // What is wrong?

    /// The reason, and the causes.
    pub fn set_up_failure(&self) -> Option<(Reason, Vec<Cause>)> {
        let has_failed = |condition: &&Condition| condition.is_false() && !WAITS.contains(&condition.reason());
        let mut causes: Vec<Cause> = self.set_up_steps().filter(has_failed).map(Condition::cause).collect();
        let helm = self.helm().find(has_failed);
        let reason = if causes.is_empty() && helm.is_some() { Reason::HelmFailed } else { Reason::SetupFailed };
        // Helm's timeout says only that it waited, and the Cluster may say for what.
        let has_timed_out =
            |helm: &Condition| ["timeout", "timed out", "deadline"].iter().any(|s| helm.message().contains(s));
        if helm.is_some_and(has_timed_out) {
            causes.extend(self.obstacle());
        }
        causes.extend(helm.map(Condition::cause));
        let summary = self.summary.filter(|summary| matches!(summary.reason(), "Failed" | "CAPIClusterMissing"));
        causes.extend(summary.map(Condition::cause));
        if causes.is_empty() { None } else { Some((reason, causes)) }
    }

    /// A fault that the Cluster names and the summary leaves out.
    pub fn obstacle(&self) -> Option<Cause> {
        Some(Cause::new(self.cluster?.obstacle.as_deref()?, None))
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
        if self.cluster.is_some() || self.sveltos.is_some() || !self.can_read(kind) {
            return None;
        }
        Some(Cause::new(format!("There is no {kind:?} for it"), None))
    }

    /// For a cluster that has been up: in a start the probe fails too.
    pub fn unreachable(&self) -> Option<Cause> {
        if let Some(cluster) = self.cluster {
            return cluster.failed_probe.as_ref().map(Condition::cause);
        }
        if let Some(sveltos) = self.sveltos {
            return if sveltos.down || !sveltos.ready { Some(sveltos_cause(sveltos)) } else { None };
        }
        if self.cd.probe_fails { self.summary.map(Condition::cause) } else { None }
    }

    /// The signs that machines are missing. The summary alone will not do: up to v1.10 it stays True once it is.
    pub fn machine_faults(&self) -> Vec<Cause> {
        let mut causes = Vec::new();
        for condition in self.summary.into_iter().chain(self.available()).filter(|condition| !condition.is_true()) {
            causes.push(condition.cause());
        }
        if let Some((ready, desired)) = self.nodes.total()
            && ready < desired
        {
            causes.push(Cause::new(format!("{} nodes are ready", text::ratio(ready, desired)), None));
        }
        causes
    }

    /// The conditions that no other rule reads, and that are not True.
    pub fn other_conditions(&self) -> impl Iterator<Item = &'a Condition> {
        let has_service_sets = *self.fleet.presence(Kind::ServiceSet as usize) != Presence::Missing;
        let is_retired = move |condition: &Condition| has_service_sets && RETIRED.contains(&condition.r#type());
        self.cd.unmet.iter().filter(move |condition| !is_retired(condition))
    }

    // What is under way, and when did it last move?

    pub fn start_waits(&self) -> Vec<Cause> {
        let mut causes = Vec::from_iter(self.obstacle());
        causes.extend(self.set_up_waits());
        // Nodes do not come up without the cloud's credentials.
        let faults = self.services.iter().flat_map(|services| services.faults(Whose::Cluster));
        causes.extend(faults.filter(|fault| fault.reason == Reason::ResourcesFailed).map(|fault| fault.cause));
        causes.extend(self.machine_faults());
        causes.extend(self.sveltos.map(sveltos_cause));
        if causes.is_empty() {
            let message = match self.cd.release {
                None => "k0rdent has made no HelmRelease; an unbound IPAM claim or a missing Region can stop it",
                Some(_) if self.cluster.is_some() => "The Cluster does not say that it is up",
                Some(_) if self.host.is_none() => "Helm is done, and the region reports no Cluster",
                Some(_) => "Helm is done, and there is no Cluster or SveltosCluster for it",
            };
            causes.push(Cause::new(message, None));
        }
        causes
    }

    pub fn start_progress(&self) -> Option<Time> {
        let mut times = vec![self.cd.created, self.cd.set_up, self.helm_transition(), self.change_transition()];
        if let Some(cluster) = self.cluster {
            times.extend([cluster.created, cluster.advanced]);
        }
        times.extend(self.sveltos.map(|sveltos| sveltos.created));
        latest(times)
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
    pub fn change_transition(&self) -> Option<Time> {
        let cluster = self.cluster?;
        let transition = cluster.change_transition?;
        let Some(remediated) = cluster.remediated else { return Some(transition) };
        // The condition first appears when the Cluster does, and that is no remediation.
        let is_remediation = cluster.created.is_none_or(|created| remediated > created + ONE_EVENT);
        if is_remediation && transition <= remediated + ONE_EVENT { None } else { Some(transition) }
    }

    pub fn machine_change(&self) -> Option<&'a Condition> {
        self.cluster?.change.as_ref()
    }

    /// The last sign of a change that explains why machines are missing.
    pub fn machine_progress(&self) -> Option<Time> {
        latest([self.upgraded(), self.current_transition(), self.unannounced_change(), self.resumed()])
    }

    fn were_nodes_changing(&self) -> bool {
        self.clock.memory.is_some_and(|memory| memory.reason == Reason::NodesChanging)
    }

    /// The last transition of a change, unless that was over when the cells last settled.
    fn current_transition(&self) -> Option<Time> {
        let transition = match self.cluster {
            Some(_) => self.change_transition()?,
            // Of a rollout in a region that is out of sight, only the summary's going back and forth shows here.
            None if self.were_nodes_changing() => self.summary?.since?,
            None => return None,
        };
        let has_settled_since = self
            .clock
            .memory
            .is_some_and(|memory| !matches!(memory.word, Word::Updating | Word::Paused) && transition <= memory.since);
        let is_under_way = self.machine_change().is_some() || self.is_within(ONE_EVENT, Some(transition));
        if has_settled_since && !is_under_way { None } else { Some(transition) }
    }

    /// When a change began that only the counters show. Pools and hosted control planes have no conditions for one, and
    /// others have them a moment late.
    fn unannounced_change(&self) -> Option<Time> {
        let desired = self.nodes.total().map(|(_, desired)| desired);
        let is_resized = self.desired_before.zip(desired).is_some_and(|(was, is)| was != is);
        let is_changing = is_resized || self.nodes.lacks_machines || self.were_nodes_changing();
        if !is_changing || self.machine_change().is_some() {
            return None;
        }
        let faults =
            [Reason::NodesNotReady, Reason::ClusterUnavailable, Reason::RolloutStuck, Reason::ClusterUnreachable];
        self.clock.start_of(Word::Updating, &faults, None)
    }

    /// When a change went on that a pause had held up.
    fn resumed(&self) -> Option<Time> {
        let cluster = self.cluster?;
        if cluster.change.is_some() && !cluster.paused { cluster.pause_transition } else { None }
    }

    /// Until when the last Helm upgrade may still be on its way through Cluster API, although all is up.
    pub fn settles_at(&self) -> Option<Time> {
        let upgraded = self.upgraded()?;
        let reaction = latest([
            self.cluster.and_then(|cluster| cluster.change_transition),
            self.summary.and_then(|summary| summary.since),
        ]);
        // Helm 3 does not wait until Cluster API has seen what it changed.
        let is_unseen = self.clock.memory.is_some_and(|memory| {
            memory.word == Word::Updating && reaction.is_none_or(|reaction| reaction < memory.since)
        });
        let wait = match self.cluster {
            _ if self.nodes.is_unsettled => self.clock.timeout,
            Some(_) if is_unseen => MOMENT,
            None if is_unseen && self.summary.is_some() => SUMMARY_LAG,
            _ => return None,
        };
        let end = upgraded + wait;
        if self.clock.now < end { Some(end) } else { None }
    }

    /// From when the services' reports count as old. They are not collected for some seconds of a healthy start too.
    pub fn reports_are_stale_from(&self) -> Option<Time> {
        Some(self.services.as_ref()?.uncollected()?.since? + ONE_EVENT)
    }

    /// When a rule may come out otherwise, although no object changes and no timeout ends.
    pub fn next_look(&self) -> Option<Time> {
        let times = [self.trusted_from(), self.settles_at(), self.reports_are_stale_from()];
        times.into_iter().flatten().filter(|time| self.clock.now < *time).min()
    }

    /// When the cluster itself last came right, before which no service could.
    pub fn up_since(&self) -> Option<Time> {
        latest([
            self.cd.created,
            self.summary.and_then(|summary| summary.since),
            self.available().and_then(|available| available.since),
            self.sveltos.and_then(|sveltos| sveltos.created),
        ])
    }

    /// The last time at which something came right.
    pub fn ready_since(&self) -> Option<Time> {
        let of_services = self.services.as_ref().and_then(|services| services.ready_since(Whose::Cluster));
        latest([self.up_since(), self.cd.set_up, self.helm_transition(), of_services])
    }
}

fn sveltos_cause(sveltos: &SveltosCluster) -> Cause {
    Cause::new(if sveltos.failure.is_empty() { "Sveltos has no connection to it" } else { &sveltos.failure }, None)
}
