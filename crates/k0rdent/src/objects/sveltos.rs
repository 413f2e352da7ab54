//! Sveltos's record of a ServiceSet: the Profile that kcm writes, the ClusterSummary that Sveltos copies that into and
//! reports in, and the ClusterConfiguration that lists what Helm calls deployed.
//!
//! There are several for each cluster, and nearly all of each is the same across a fleet, so that part is interned.

use compact_str::CompactString;
use internment::ArcIntern;
use jiff::SignedDuration;
use statline_core::{
    api::meta::{Key, Metadata},
    source::status::Time,
};

use super::{
    condition::Detail,
    service::{self, Digest},
    set::ServiceType,
};
use crate::api::sveltos as api;

/// The name and the namespace that Sveltos has for the management cluster.
pub const MANAGEMENT: &str = "mgmt";
pub const CLUSTER_NAME_LABEL: &str = "projectsveltos.io/cluster-name";
const FLUX_SOURCES: [&str; 3] = ["gitrepository://", "ocirepository://", "bucket://"];
/// Sveltos reports these as failures in ordinary work, and gets past them by itself.
const PASSING: [&str; 4] =
    ["the object has been modified", "cluster is not ready", "yielded to lower-tier profile", DRY_RUN];
/// What Sveltos reports as the failure of every feature under `syncMode: DryRun`.
pub const DRY_RUN: &str = "mode is DryRun";
/// Sveltos comes back within so long to a pass that has ended early.
const RETRY: SignedDuration = SignedDuration::from_secs(12);

/// Sveltos lets one profile manage a release, and fails the others.
pub fn is_conflict(message: &str) -> bool {
    message.contains("cannot manage") || message.contains("managing it")
}

/// What Sveltos is asked to deploy.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Profile {
    pub charts: Box<[Chart]>,
    /// The kustomizations and plain resources, which do not say what service they are.
    pub others: Digest,
    pub has_policy_refs: bool,
    pub mode: SyncMode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SyncMode {
    Continuous,
    /// An edit never reaches an existing ClusterSummary.
    OneTime,
    DryRun,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Chart {
    pub id: Key,
    /// Empty for a chart from a Flux source, which has whatever version the source has.
    pub version: CompactString,
    /// The repository, the chart and the version: all that comes from the template.
    pub origin: Digest,
    pub values: Digest,
    pub uninstall: bool,
    /// Sveltos renders values as Go templates, and these have one or may have.
    pub may_have_templates: bool,
}

impl Profile {
    pub fn trim(mut spec: api::ProfileSpec) -> ArcIntern<Self> {
        let mut charts: Vec<Chart> = spec.helm_charts.iter().map(Chart::new).collect();
        charts.sort();
        spec.kustomization_refs.sort();
        spec.policy_refs.sort();
        ArcIntern::new(Self {
            charts: charts.into(),
            has_policy_refs: !spec.policy_refs.is_empty(),
            others: Digest::of((spec.kustomization_refs, spec.policy_refs)),
            mode: match spec.sync_mode.as_str() {
                "OneTime" => SyncMode::OneTime,
                "DryRun" => SyncMode::DryRun,
                _ => SyncMode::Continuous,
            },
        })
    }

    /// The chart of a service. Where a ServiceSet gives no namespace, kcm takes the service's name for one.
    pub fn chart(&self, service: &Key) -> Option<&Chart> {
        let mut named = self.charts.iter().filter(|chart| chart.id.name == service.name);
        let exact = named.clone().find(|chart| chart.id.namespace == service.namespace);
        exact.or_else(|| named.find(|chart| service.namespace == "default" && chart.id.namespace == service.name))
    }
}

impl Chart {
    fn new(chart: &api::HelmChart) -> Self {
        let url = chart.repository_url.to_lowercase();
        let is_from_flux = FLUX_SOURCES.iter().any(|scheme| url.starts_with(scheme));
        let sources = chart.values_from.iter().map(|source| (&source.kind, &source.name));
        Self {
            id: service::id(&chart.release_namespace, &chart.release_name),
            version: if is_from_flux { "" } else { &chart.chart_version }.into(),
            origin: Digest::of((&chart.repository_url, &chart.chart_name, &chart.chart_version)),
            values: Digest::of_values(&chart.values, sources),
            uninstall: chart.helm_chart_action == "Uninstall",
            may_have_templates: chart.values.contains("{{") || !chart.values_from.is_empty(),
        }
    }
}

#[derive(Debug, PartialEq)]
pub struct ClusterSummary {
    /// Its profile has the name of the ServiceSet.
    pub set: CompactString,
    pub spec: ArcIntern<Profile>,
    pub status: ArcIntern<SummaryStatus>,
    /// When Sveltos last succeeded or failed with it.
    pub applied: Option<Time>,
}

/// It has no generation, so for a moment after a change it is about the spec before.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct SummaryStatus {
    pub terminating: bool,
    /// The cluster was paused at Sveltos's last pass.
    pub suspended: bool,
    /// Sveltos's passes end before they deploy anything, as when values cannot be rendered. The features are old then.
    pub is_blocked: bool,
    helm: Feature,
    kustomize: Feature,
    resources: Feature,
    troubles: Box<[(Key, ReleaseTrouble)]>,
}

/// The state of all of a profile's services of one type.
#[derive(Debug, PartialEq, Eq, Hash)]
pub enum Feature {
    AtWork,
    Provisioned,
    /// One of the releases has failed or is held by another profile. This can outlast the release's own trouble.
    ReleaseFailed(String),
    /// Something else has failed, such as an uninstall or the connection.
    Failed(String),
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ReleaseTrouble {
    Conflict(String),
    /// This stays while Sveltos tries a new spec.
    Failure(String),
}

impl ClusterSummary {
    /// The summary with its cluster. `None` for that of a ClusterProfile, which kcm makes only for self-management.
    pub fn trim(
        api::ClusterSummary { metadata, spec, status }: api::ClusterSummary,
        detail: Detail,
    ) -> Option<(Key, Self)> {
        let cluster = metadata.labels.get(CLUSTER_NAME_LABEL).unwrap_or(&spec.cluster_name);
        let cluster = Key::new(&metadata.namespace, cluster);
        let set = match metadata.labels.get("projectsveltos.io/profile-name") {
            Some(profile) => profile,
            None if is_management(&cluster) => metadata.labels.get("projectsveltos.io/cluster-profile-name")?,
            None => return None,
        };

        let mut troubles = Vec::new();
        for release in &status.helm_release_summaries {
            let id = service::id(&release.release_namespace, &release.release_name);
            if release.status == "Conflict" {
                troubles.push((id, ReleaseTrouble::Conflict(release.conflict_message.clone())));
            } else if !release.failure_message.is_empty() {
                troubles.push((id, ReleaseTrouble::Failure(detail.keep(&release.failure_message))));
            }
        }

        let profile = &spec.cluster_profile_spec;
        let is_dry_run = profile.sync_mode == "DryRun";
        let find = |id: &str| status.feature_summaries.iter().find(|feature| feature.feature_id == id && !is_dry_run);
        let feature = |id: &str| find(id).map_or(Feature::AtWork, |feature| Feature::new(feature, detail));
        let mut helm = feature("Helm");
        if let (Feature::Failed(kept), Some(reported)) = (&helm, find("Helm")) {
            if troubles.is_empty() {
                troubles = named_failures(&reported.failure_message, profile, detail);
            }
            let has_failed_release = troubles.iter().any(|(_, trouble)| matches!(trouble, ReleaseTrouble::Failure(_)));
            if has_failed_release && !reported.failure_message.contains("delete release") {
                helm = Feature::ReleaseFailed(kept.clone());
            }
        }
        troubles.sort();

        let is_blocked = is_blocked(&metadata, profile, &status);
        let summary = Self {
            set: set.into(),
            spec: Profile::trim(spec.cluster_profile_spec),
            status: ArcIntern::new(SummaryStatus {
                terminating: metadata.deletion_timestamp.is_some(),
                suspended: status.reconciliation_suspended,
                is_blocked,
                helm,
                kustomize: feature("Kustomize"),
                resources: feature("Resources"),
                troubles: troubles.into(),
            }),
            applied: Time::of(status.feature_summaries.iter().filter_map(|feature| feature.last_applied_time).max()),
        };
        Some((cluster, summary))
    }
}

/// Before v1.8 Sveltos keeps no failure for each release, so only Helm's own words can name one.
fn named_failures(message: &str, profile: &api::ProfileSpec, detail: Detail) -> Vec<(Key, ReleaseTrouble)> {
    let chart_name = |chart: &api::HelmChart| chart.chart_name.rsplit('/').next().unwrap_or_default().to_owned();
    let mut failures = Vec::new();
    for chart in profile.helm_charts.iter().filter(|chart| chart.helm_chart_action != "Uninstall") {
        let (release, name) = (&chart.release_name, chart_name(chart));
        let mut signs = vec![format!("release: {release},"), format!("release {release} failed")];
        if profile.helm_charts.iter().filter(|other| chart_name(other) == name).count() == 1 {
            signs.extend([format!("({name}/templates/"), format!(" {name}/templates/"), format!("\n{name}:\n")]);
        }
        let names_it = |text: &&str| signs.iter().any(|sign| text.contains(sign));
        // With `continueOnError` the message has a line for each release.
        let own_line = message.lines().filter(|line| line.starts_with("chart: ")).find(names_it);
        if let Some(text) = own_line.or(Some(message).filter(names_it)) {
            failures.push((service::id(&chart.release_namespace, release), ReleaseTrouble::Failure(detail.keep(text))));
        }
    }
    failures
}

/// The one sign is a time for the next pass while no feature has work or a failure to explain it.
fn is_blocked(metadata: &Metadata, profile: &api::ProfileSpec, status: &api::SummaryStatus) -> bool {
    let Some(next_pass) = status.next_reconcile_time else { return false };
    let is_at_rest = |feature: &api::FeatureSummary| matches!(feature.status.as_str(), "Provisioned" | "Removed");
    if status.reconciliation_suspended || !status.feature_summaries.iter().all(is_at_rest) {
        return false;
    }
    let polls = profile.policy_refs.iter().filter_map(|reference| reference.remote_url.as_ref());
    let Some(interval) = polls.map(|url| url.interval.parse().unwrap_or(SignedDuration::from_mins(5))).min() else {
        return true;
    };
    // The next poll is set in the same field, but it is further from the write that set it than a retry is.
    let writes = metadata.managed_fields.iter().flatten().filter(|entry| entry.subresource == "status");
    let written = writes.filter_map(|entry| entry.time).max();
    interval > RETRY * 2 && written.is_some_and(|written| next_pass.duration_since(written) <= RETRY)
}

fn is_management(cluster: &Key) -> bool {
    cluster.namespace == MANAGEMENT && cluster.name == MANAGEMENT
}

impl SummaryStatus {
    pub fn feature(&self, r#type: ServiceType) -> &Feature {
        match r#type {
            ServiceType::Helm => &self.helm,
            ServiceType::Kustomize => &self.kustomize,
            ServiceType::Resource => &self.resources,
        }
    }

    pub fn trouble(&self, release: &Key) -> Option<&ReleaseTrouble> {
        self.troubles.iter().find(|(id, _)| id == release).map(|(_, trouble)| trouble)
    }

    pub fn has_troubles(&self) -> bool {
        !self.troubles.is_empty()
    }
}

impl Feature {
    fn new(feature: &api::FeatureSummary, detail: Detail) -> Self {
        if feature.status == "Provisioned" {
            return Self::Provisioned;
        }
        // A retry reads Provisioning, as a new spec does. Only the count of failures tells them apart.
        let has_failed = feature.status.starts_with("Failed") || feature.consecutive_failures > 0;
        let message = &feature.failure_message;
        if !has_failed || feature.status == "Removed" || PASSING.iter().any(|part| message.contains(part)) {
            Self::AtWork
        } else if message.contains("releaseNamespace") || is_conflict(message) {
            Self::ReleaseFailed(detail.keep(message))
        } else if message.is_empty() {
            Self::Failed("Sveltos reports a failure".to_owned())
        } else {
            Self::Failed(detail.keep(message))
        }
    }
}

/// The releases that Helm calls deployed on one cluster, by profile.
#[derive(Debug, PartialEq)]
pub struct ClusterConfiguration(Box<[(CompactString, ArcIntern<Vec<Deployed>>)]>);

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Deployed {
    pub id: Key,
    pub version: CompactString,
}

impl ClusterConfiguration {
    /// The configuration with its cluster.
    pub fn trim(api::ClusterConfiguration { metadata, status, .. }: api::ClusterConfiguration) -> (Key, Self) {
        let named = metadata.name.split_once("--").map_or(metadata.name.as_str(), |(_, cluster)| cluster);
        let cluster = metadata.labels.get(CLUSTER_NAME_LABEL).map_or(named, String::as_str);
        let cluster = Key::new(&metadata.namespace, cluster);
        let mut profiles = status.profile_resources;
        if is_management(&cluster) {
            profiles.extend(status.cluster_profile_resources);
        }

        let mut by_profile = Vec::new();
        for profile in profiles {
            let mut releases = Vec::new();
            for chart in profile.features.into_iter().flat_map(|feature| feature.charts) {
                let id = service::id(&chart.namespace, &chart.release_name);
                releases.push(Deployed { id, version: chart.chart_version.into() });
            }
            releases.sort();
            if !releases.is_empty() {
                by_profile.push((profile.profile_name.as_str().into(), ArcIntern::new(releases)));
            }
        }
        by_profile.sort();
        (cluster, Self(by_profile.into()))
    }

    pub fn of(&self, profile: &str) -> Option<&[Deployed]> {
        self.0.iter().find(|(name, _)| name == profile).map(|(_, releases)| releases.as_slice())
    }
}
