//! The display fields of a MultiClusterService, and the overlay that shows them.

use jiff::SignedDuration;
use schemars::JsonSchema;
use serde::Serialize;
use statline_core::{
    overlay::Overlay,
    source::{
        ERRORS, REASON, SINCE, WORD,
        status::{Standing, Word},
    },
    text,
};

use super::tally::Tally;
use crate::{
    fields::{UNKNOWN, column, error_summary, overlay_of},
    objects::MultiClusterService,
    reasons::{Clock, Reason, ShownOn, Verdict},
};

#[derive(Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RolloutFields {
    /// The state of the rollout in one word. Run `statline why mcs/NAME` for its clusters, grouped by cause.
    ///
    /// Ready: each service is deployed on every cluster, at the wanted template and with the wanted values.
    /// Deploying: some are not yet.
    /// Waiting: it waits for a MultiClusterService that it depends on.
    /// Degraded: on some cluster a service has failed, is stuck, is held by another source, or cannot be deployed or
    /// uninstalled.
    /// Paused: all that is left to do is on clusters or ServiceSets that are paused.
    /// DryRun: the services that are not ready have syncMode DryRun.
    /// Failed: it fails validation, so k0rdent goes no further with it.
    /// NoClusters: it selects no cluster.
    /// Deleting: it is being deleted.
    /// Unknown: the evidence is out of reach, the object cannot be read, or k0rdent is older than v1.3.
    pub short_status: String,
    #[serde(flatten)]
    pub standing: Standing,
    /// When Failed or Degraded: the most common cause, on how many clusters, and how many other causes there are. When
    /// Deleting: what it waits for.
    pub error_summary: Option<String>,
    /// Ready clusters out of all that it has, such as 277/300.
    pub clusters_ratio: String,
    /// On how many clusters each of its services is deployed as it is wanted, and each that it had is gone.
    pub ready_clusters: Option<usize>,
    /// On how many clusters one of its services has failed, is stuck or cannot be deployed.
    pub failed_clusters: Option<usize>,
    /// How many ClusterDeployments it selects that are neither being deleted nor dry runs, plus the management cluster
    /// under self-management.
    pub total_clusters: Option<usize>,
    /// Services that are ready on every cluster, out of those wanted.
    pub services_ratio: String,
}

impl RolloutFields {
    pub fn unknown(reason: Reason, clock: &Clock) -> Self {
        let verdict = Verdict::new(Word::Unknown, reason);
        Self {
            short_status: verdict.word.to_string(),
            standing: Standing::new(&verdict, clock, None, None),
            error_summary: None,
            clusters_ratio: UNKNOWN.to_owned(),
            ready_clusters: None,
            failed_clusters: None,
            total_clusters: None,
            services_ratio: UNKNOWN.to_owned(),
        }
    }

    pub fn forget_counts(&mut self) {
        (self.ready_clusters, self.failed_clusters, self.total_clusters) = (None, None, None);
        (self.clusters_ratio, self.services_ratio) = (UNKNOWN.to_owned(), UNKNOWN.to_owned());
    }

    /// `about` is the generation that the verdict is about.
    pub fn new(mcs: &MultiClusterService, tally: &Tally, verdict: &Verdict, clock: &Clock, about: Option<i64>) -> Self {
        let mut wanted: Vec<_> = mcs.wanted().map(|service| &service.id).collect();
        wanted.dedup();
        let everywhere = wanted.iter().filter(|id| tally.total > 0 && !tally.unready.contains(id)).count();
        Self {
            short_status: verdict.word.to_string(),
            standing: Standing::new(verdict, clock, about, mcs.generation),
            error_summary: error_summary(verdict),
            clusters_ratio: text::ratio(tally.ready, tally.total),
            ready_clusters: Some(tally.ready),
            failed_clusters: Some(tally.failed),
            total_clusters: Some(tally.total),
            services_ratio: text::ratio(everywhere, wanted.len()),
        }
    }
}

pub fn overlay(timeout: SignedDuration) -> Overlay {
    let columns = vec![
        column("Status", Some(WORD), false),
        column("Clusters", Some("clustersRatio"), false),
        column("Failed", Some("failedClusters"), false),
        column("Services", Some("servicesRatio"), false),
        column("Since", Some(SINCE), true),
        column("Reason", Some(REASON), true),
        column("Errors", Some(ERRORS), true),
    ];
    overlay_of::<RolloutFields>(ShownOn::Rollouts, columns, timeout)
}
