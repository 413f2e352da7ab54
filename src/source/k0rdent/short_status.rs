//! STATUS: one word, from a published order of rules.

use jiff::{SignedDuration, Timestamp};

use super::{Deployment, Nodes, Services, deployment::Condition};
use crate::text;

/// In the order in which kcm works through them, so that the first cause is the earliest.
const SET_UP: [&str; 10] = [
    "TemplateReady",
    "HelmChartReady",
    "CredentialReady",
    "DataSourceReady",
    "ClusterDataSourceReady",
    "ClusterAuthenticationReady",
    "ClusterAuditPolicyReady",
    "PredeclaredSecretsExist",
    "ServicesDependencyValidation",
    "HelmReleaseReady",
];

/// kcm stopped updating these when ServiceSets came, and never removes them.
const RETIRED: [&str; 4] =
    ["SveltosProfileReady", "SveltosClusterReady", "FetchServicesStatusSuccess", "ServicesReferencesValidation"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    Deleting,
    Paused,
    Pending,
    Failed,
    DryRun,
    Provisioning,
    Updating,
    Degraded,
    Deploying,
    Unknown,
    Ready,
}

#[derive(Debug, PartialEq)]
pub struct Verdict {
    pub word: Word,
    /// The rule's number in docs/clusterdeployments.md.
    pub rule: u8,
    pub because: &'static str,
    /// What made the rule match, the most telling first.
    pub causes: Vec<String>,
    /// When the word may change although no object does.
    pub expires: Option<Timestamp>,
}

/// The first rule that matches wins.
pub fn decide(
    cd: &Deployment,
    services: Option<&Services>,
    nodes: &Nodes,
    timeout: SignedDuration,
    now: Timestamp,
) -> Verdict {
    use Word::*;

    let summary = cd.condition("CAPIClusterSummary");
    let release_ready = cd.condition("HelmReleaseReady").is_some_and(Condition::is_true);
    let cluster = nodes.cluster.map(|(_, cluster)| cluster);
    let deadline = |start: Option<Timestamp>| start.and_then(|start| start.checked_add(timeout).ok());

    if cd.deleting {
        return rule(1, Deleting, "deletionTimestamp is set");
    }
    if cd.condition("Paused").is_some_and(Condition::is_true) {
        return rule(2, Paused, "Paused is True");
    }
    if cd.conditions.is_empty() {
        return rule(3, Pending, "there are no conditions yet, apart from Ready and ServicesInReadyState");
    }
    if let Some(causes) = any(set_up_failures(cd, summary)) {
        return rule(4, Failed, "a set-up step has failed").with(causes);
    }
    if cd.dry_run {
        return rule(5, DryRun, "spec.dryRun is set");
    }
    if let Some(causes) = any(not_all_up(summary, nodes)) {
        let start_up_ends = deadline(started(cd, nodes));
        if start_up_ends.is_some_and(|end| now < end) {
            let because = "the machines are not all up, and the cluster is younger than the timeout";
            return rule(6, Provisioning, because).with(causes).until(start_up_ends);
        }
        let down_since = summary.filter(|summary| !summary.is_true()).and_then(|summary| summary.since);
        let down_from_the_start = down_since.zip(start_up_ends).is_some_and(|(since, end)| since <= end);
        if down_from_the_start || cluster.is_some_and(|cluster| !cluster.initialized) {
            return rule(7, Failed, "the machines are not all up, and the cluster never came up").with(causes);
        }
        let change_ends = deadline(cluster.and_then(|cluster| cluster.changing_since));
        if change_ends.is_some_and(|end| now < end) {
            let because = "the machines are not all up, and the cluster is rolling out or scaling";
            return rule(8, Updating, because).with(causes).until(change_ends);
        }
        return rule(9, Degraded, "the machines are not all up").with(causes);
    }
    if !release_ready && summary.is_none() {
        return rule(10, Provisioning, "HelmReleaseReady is not True, and there is no CAPIClusterSummary");
    }
    if !release_ready || cd.behind {
        return rule(11, Updating, "HelmReleaseReady is not True, or observedGeneration is behind");
    }
    if let Some(causes) = services.map(Services::failures).and_then(any) {
        return rule(12, Degraded, "a wanted service has failed, or a ServiceSet's profile could not be built")
            .with(causes);
    }
    if services.is_some_and(|services| services.ready() < services.total()) {
        return rule(13, Deploying, "fewer services are ready than wanted");
    }
    let others = || cd.conditions.iter().filter(|c| services.is_none() || !RETIRED.contains(&c.r#type.as_str()));
    if let Some(causes) = any(others().filter(|c| c.is_false() && c.r#type != "Paused").map(Condition::cause)) {
        return rule(14, Degraded, "a condition is False").with(causes);
    }
    if let Some(causes) = any(others().filter(|c| c.status.is_none()).map(Condition::cause)) {
        return rule(15, Unknown, "a condition is Unknown").with(causes);
    }
    rule(16, Ready, "no earlier rule matches")
}

fn set_up_failures(cd: &Deployment, summary: Option<&Condition>) -> Vec<String> {
    let steps =
        SET_UP.iter().filter_map(|step| cd.condition(step)).filter(|c| c.is_false() && c.reason != "Progressing");
    let summary = summary.filter(|summary| matches!(summary.reason.as_str(), "Failed" | "CAPIClusterMissing"));
    steps.chain(summary).map(Condition::cause).collect()
}

/// The signs that machines are missing. The summary alone will not do: before v1.11 it goes stale once Ready.
fn not_all_up(summary: Option<&Condition>, nodes: &Nodes) -> Vec<String> {
    let short = nodes.total().filter(|(ready, desired)| ready < desired);
    let unavailable = summary.is_none() && nodes.cluster.is_some_and(|(_, cluster)| !cluster.available);
    let signs = [
        summary.filter(|summary| !summary.is_true()).map(Condition::cause),
        short.map(|(ready, desired)| format!("{} nodes are ready", text::ratio(ready, desired))),
        unavailable.then(|| "The Cluster is not Available".to_owned()),
    ];
    signs.into_iter().flatten().collect()
}

/// Where the cluster's age runs from.
fn started(cd: &Deployment, nodes: &Nodes) -> Option<Timestamp> {
    let installed = || cd.condition("HelmReleaseReady").filter(|c| c.reason == "InstallSucceeded")?.since;
    nodes.cluster.and_then(|(_, cluster)| cluster.created).or_else(installed).or(cd.created)
}

fn any(causes: impl IntoIterator<Item = String>) -> Option<Vec<String>> {
    Some(Vec::from_iter(causes)).filter(|causes| !causes.is_empty())
}

fn rule(rule: u8, word: Word, because: &'static str) -> Verdict {
    Verdict { word, rule, because, causes: Vec::new(), expires: None }
}

impl Verdict {
    fn with(self, causes: Vec<String>) -> Self {
        Self { causes, ..self }
    }

    fn until(self, expires: Option<Timestamp>) -> Self {
        Self { expires, ..self }
    }
}

impl Word {
    pub const ALL: [Self; 11] = [
        Self::Deleting,
        Self::Paused,
        Self::Pending,
        Self::Failed,
        Self::DryRun,
        Self::Provisioning,
        Self::Updating,
        Self::Degraded,
        Self::Deploying,
        Self::Unknown,
        Self::Ready,
    ];
}

impl std::fmt::Display for Word {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Debug::fmt(self, f)
    }
}
