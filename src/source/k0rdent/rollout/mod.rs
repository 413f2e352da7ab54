//! The view of MultiClusterServices, as a source.

mod fields;
mod rules;
mod tally;

use std::{sync::Arc, time::Duration};

pub use self::fields::overlay;
use self::{fields::RolloutFields, tally::Tally};
use super::{
    clock::Clock,
    explain,
    fields::to_fields,
    kinds::Kind,
    objects::{MultiClusterService, Time},
    reasons::Reason,
    store::Store,
    view::clock,
};
use crate::{
    api::{self, meta::Key},
    overlay::Overlay,
    related::{self, Related, RelatedSet},
    source::{
        Computed, Pass, Postponed, Source, Subject,
        explanation::{Explanation, Section},
    },
};

/// In a rollout every cluster's change touches the one row.
const PACE: Duration = Duration::from_secs(1);
/// A count takes a few microseconds a cluster, so this keeps it near 1% of a core on a fleet of any size.
const PACE_A_CLUSTER: Duration = Duration::from_micros(500);
/// The fleet is locked for so many clusters at a time, so that its watches never wait long.
const CLUSTERS_A_TURN: usize = 100;
/// In units of the budget. Admission then counts a fleet of up to 3,000, and leaves a larger one to the writer.
const COST_OF_A_CLUSTER: usize = 20;

pub struct RolloutView {
    related: Arc<RelatedSet<Store>>,
    overlay: Overlay,
}

struct Row {
    view: Arc<RolloutView>,
    mcs: Result<MultiClusterService, String>,
}

impl RolloutView {
    pub fn new(related: Arc<RelatedSet<Store>>) -> Self {
        Self { overlay: fields::overlay(related.store.timeout), related }
    }

    /// A change between two turns touches the row, so a mixed count is soon counted again.
    fn tally(&self, mcs: &MultiClusterService, clock: &Clock) -> Result<Tally, Postponed> {
        let mut tally = Tally::default();
        let mut last: Option<Key> = None;
        loop {
            let fleet = self.related.read();
            if fleet.is_loading(&Kind::ALL) {
                return Err(Postponed::Loading);
            }
            let turn: Vec<_> = fleet.deployments.after(last.as_ref()).take(CLUSTERS_A_TURN).collect();
            for cd in &turn {
                tally.add_cluster(mcs, cd, &fleet, clock);
            }
            last = turn.last().map(|cd| cd.key.clone());
            if last.is_none() {
                if mcs.manages_self {
                    tally.add_management_cluster(mcs, &fleet);
                }
                return Ok(tally);
            }
        }
    }
}

impl Source for RolloutView {
    fn overlay(&self) -> &Overlay {
        &self.overlay
    }

    fn related(&self) -> Option<Arc<dyn Related>> {
        Some(self.related.clone())
    }

    fn read(self: Arc<Self>, _: &Key, json: &str, _: &related::Kind) -> Box<dyn Subject> {
        let mcs = api::decode(json).map(|mcs| MultiClusterService::trim(mcs, self.related.store.detail));
        Box::new(Row { mcs: mcs.map_err(|error| error.to_string()), view: self })
    }

    fn pace(&self) -> Duration {
        let clusters = self.related.read().deployments.parents();
        PACE.max(PACE_A_CLUSTER.saturating_mul(clusters.try_into().unwrap_or(u32::MAX)))
    }
}

impl Subject for Row {
    fn compute(&self, pass: &mut Pass, computed: &mut Computed) -> Result<(), Postponed> {
        let store = &self.view.related.store;
        let clock = clock(store, pass);
        let Ok(mcs) = &self.mcs else {
            computed.fields = to_fields(&RolloutFields::unknown(Reason::Unreadable, &clock));
            return Ok(());
        };
        if !pass.budget.spend(self.view.related.read().deployments.parents() * COST_OF_A_CLUSTER) {
            return Err(Postponed::TooCostly);
        }
        let tally = self.view.tally(mcs, &clock)?;
        let verdict = rules::decide(mcs, &tally, &clock).not_before(mcs.created);
        computed.fields = to_fields(&RolloutFields::new(mcs, &tally, &verdict, &clock));
        computed.expire(verdict.expires.map(Time::timestamp));

        let fleet = self.view.related.read();
        if Kind::ALL.into_iter().any(|kind| fleet.is_out_of_reach(kind)) {
            computed.held = self.view.overlay.fields.iter().map(|field| field.name.clone()).collect();
        }
        if !fleet.has(Kind::ServiceSet) {
            computed.fields = to_fields(&RolloutFields::unknown(Reason::ServiceReportsStale, &clock));
        }
        Ok(())
    }

    fn unreadable(&self) -> Option<&str> {
        self.mcs.as_ref().err().map(String::as_str)
    }

    fn explain(&self, pass: &mut Pass, _: &Computed, explanation: &mut Explanation) {
        let clock = clock(&self.view.related.store, pass);
        let mcs = match &self.mcs {
            Ok(mcs) => mcs,
            Err(error) => return explain::unreadable(error, explanation),
        };
        let Ok(tally) = self.view.tally(mcs, &clock) else { return };
        let verdict = rules::decide(mcs, &tally, &clock);
        let fields = RolloutFields::new(mcs, &tally, &verdict, &clock);
        explain::verdict(verdict, explanation);

        let waiting = tally.total - tally.ready - tally.failed;
        let summary = format!("{} ready, {} failed, {waiting} under way", fields.clusters_ratio, tally.failed);
        explanation.sections.push(Section::new("Clusters", summary, &[]));
        let mut services = Section::new("Services", fields.services_ratio, &["SERVICE", "WANTED", "READY"]);
        for service in &mcs.services {
            let state =
                if tally.total == 0 || tally.unready.contains(&service.id) { "not everywhere" } else { "everywhere" };
            services.rows.push(vec![service.id.to_string(), service.template.to_string(), state.to_owned()]);
        }
        explanation.sections.push(services);
    }
}
