//! A ClusterDeployment.

use internment::ArcIntern;
use statline_core::{api::meta::Key, related::Tags, source::status::Time};

use super::{
    condition::{Condition, Detail},
    service::{self, Service},
};
use crate::{api::k0rdent as api, cells::Cells, times::latest};

/// kcm's own verdicts. Ready is True for a dry run and between waves of services, and up to v1.8 it says Failed while
/// a cluster starts.
const VERDICTS: [&str; 2] = ["Ready", "ServicesInReadyState"];
const SUMMARY: &str = "CAPIClusterSummary";
const RELEASE: &str = "HelmReleaseReady";

#[derive(Debug, PartialEq)]
pub struct ClusterDeployment {
    pub key: Key,
    pub labels: Tags,
    pub generation: Option<i64>,
    pub created: Option<Time>,
    pub deleted: Option<Time>,
    pub dry_run: bool,
    /// kcm has not acted on the latest spec yet.
    pub behind: bool,
    /// The region that has its Cluster API and Sveltos objects, unless they are here.
    pub region: Option<ArcIntern<String>>,
    pub credential: ArcIntern<String>,
    /// Going by the name of its template, which counts only where there is no other evidence.
    pub looks_adopted: bool,
    pub services: Box<[Service]>,
    /// Whether kcm has written any condition but its verdicts.
    pub is_reported_on: bool,
    /// When a set-up step last succeeded.
    pub set_up: Option<Time>,
    pub summary: Option<Condition>,
    /// The summary says that Cluster API cannot reach the cluster.
    pub probe_fails: bool,
    /// kcm's copy of the HelmRelease's Ready.
    pub release: Option<Condition>,
    pub paused: Option<Condition>,
    pub deleting: Option<Condition>,
    /// Every other condition that is not True, by type.
    pub unmet: Box<[Condition]>,
    /// What its own cells say, for the view of MultiClusterServices.
    pub cells: Cells,
}

impl ClusterDeployment {
    pub fn trim(api::ClusterDeployment { metadata, spec, status }: api::ClusterDeployment, detail: Detail) -> Self {
        let mut conditions = status.conditions;
        conditions.retain(|condition| !VERDICTS.contains(&condition.r#type.as_str()));
        let find = |r#type: &str| Condition::find(&conditions, r#type, detail);

        let mut unmet = Vec::new();
        let mut set_up = None;
        let mut probe_fails = false;
        for condition in &conditions {
            match condition.r#type.as_str() {
                SUMMARY => probe_fails = !condition.is_true() && condition.message.contains("RemoteConnectionProbe"),
                RELEASE | "Paused" | "Deleting" => {}
                _ if condition.is_true() => set_up = latest([set_up, Time::of(condition.last_transition_time)]),
                _ => unmet.push(Condition::new(condition, detail)),
            }
        }
        unmet.sort();
        Self {
            key: Key::new(&metadata.namespace, &metadata.name),
            labels: Tags::of_labels(&metadata.labels),
            generation: metadata.generation,
            created: Time::of(metadata.creation_timestamp),
            deleted: metadata.deletion_timestamp.map(Time::from),
            dry_run: spec.dry_run,
            behind: metadata.is_ahead_of(status.observed_generation),
            region: if status.region.is_empty() { None } else { Some(ArcIntern::new(status.region)) },
            credential: ArcIntern::new(spec.credential),
            looks_adopted: spec.template.contains("adopted"),
            services: service::list(&spec.service_spec.services),
            is_reported_on: !conditions.is_empty(),
            set_up,
            summary: find(SUMMARY),
            probe_fails,
            release: find(RELEASE),
            paused: find("Paused").filter(Condition::is_true),
            deleting: find("Deleting").filter(Condition::is_true),
            unmet: unmet.into(),
            cells: Cells::default(),
        }
    }
}
