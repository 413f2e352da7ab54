//! The parts of Sveltos's kinds that the rules read.

use jiff::Timestamp;
use serde::Deserialize;
use statline_core::api::meta::{Object, Unread, lenient_time};

pub type SveltosCluster = Object<SveltosClusterSpec, SveltosClusterStatus>;
/// A Profile or a ClusterProfile.
pub type Profile = Object<ProfileSpec, Unread>;
pub type ClusterSummary = Object<SummarySpec, SummaryStatus>;
pub type ClusterConfiguration = Object<Unread, ConfigurationStatus>;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct SveltosClusterSpec {
    pub paused: bool,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SveltosClusterStatus {
    pub ready: bool,
    /// Healthy or Down.
    pub connection_status: String,
    pub failure_message: String,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ProfileSpec {
    pub helm_charts: Vec<HelmChart>,
    pub kustomization_refs: Vec<Reference>,
    pub policy_refs: Vec<Reference>,
    /// Continuous, ContinuousWithDriftDetection, OneTime or DryRun.
    pub sync_mode: String,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct HelmChart {
    pub release_name: String,
    pub release_namespace: String,
    #[serde(rename = "repositoryURL")]
    pub repository_url: String,
    pub chart_name: String,
    pub chart_version: String,
    pub values: String,
    pub values_from: Vec<Reference>,
    /// Install or Uninstall.
    pub helm_chart_action: String,
}

/// An object that has manifests or values.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Reference {
    pub kind: String,
    pub name: String,
    pub path: String,
    pub values_from: Vec<Reference>,
    #[serde(rename = "remoteURL")]
    pub remote_url: Option<RemoteUrl>,
}

/// Manifests that Sveltos polls.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(default)]
pub struct RemoteUrl {
    pub url: String,
    /// Five minutes when left out.
    pub interval: String,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SummarySpec {
    pub cluster_name: String,
    pub cluster_profile_spec: ProfileSpec,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SummaryStatus {
    pub feature_summaries: Vec<FeatureSummary>,
    pub helm_release_summaries: Vec<ReleaseSummary>,
    /// The cluster was paused at Sveltos's last pass.
    pub reconciliation_suspended: bool,
    /// Set when a pass has ended early, and by v1.12 for the next poll of a `remoteURL`.
    #[serde(deserialize_with = "lenient_time")]
    pub next_reconcile_time: Option<Timestamp>,
}

/// The state of all the charts, all the kustomizations or all the plain resources of one profile.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct FeatureSummary {
    /// Helm, Kustomize or Resources.
    #[serde(rename = "featureID")]
    pub feature_id: String,
    /// Provisioning, Provisioned, Failed, FailedNonRetriable, Removing or Removed.
    pub status: String,
    /// It stays until the next success, even for a new spec.
    pub failure_message: String,
    /// A new spec sets it back to 0.
    pub consecutive_failures: u64,
    /// When it last succeeded or failed.
    #[serde(deserialize_with = "lenient_time")]
    pub last_applied_time: Option<Timestamp>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ReleaseSummary {
    pub release_name: String,
    pub release_namespace: String,
    /// Managing or Conflict.
    pub status: String,
    pub conflict_message: String,
    pub failure_message: String,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ConfigurationStatus {
    pub profile_resources: Vec<ProfileResources>,
    pub cluster_profile_resources: Vec<ProfileResources>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ProfileResources {
    #[serde(alias = "clusterProfileName")]
    pub profile_name: String,
    #[serde(rename = "Features")]
    pub features: Vec<DeployedFeature>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct DeployedFeature {
    pub charts: Vec<DeployedChart>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct DeployedChart {
    pub release_name: String,
    pub namespace: String,
    pub chart_version: String,
}
