//! The view of MultiClusterServices, as a source.

mod explain;
mod fields;
mod groups;
mod rules;
mod tally;

use std::{sync::Arc, time::Duration};

pub use self::fields::overlay;
use self::{fields::RolloutFields, tally::Tally};
use super::{
    cells::{self, Cells},
    fields::to_fields,
    kinds::Kind,
    objects::{Detail, MultiClusterService},
    reasons::{Clock, Reason, Verdict},
    store::Store,
};
use crate::{
    api::{self, meta::Key},
    overlay::Overlay,
    related::{self, Related, RelatedSet},
    source::{
        Computed, Pass, Postponed, Purpose, Source, Subject,
        explanation::Explanation,
        status::{Time, Word},
    },
};

/// In a rollout every cluster's change touches the one row.
const PACE: Duration = Duration::from_secs(1);
/// A count takes a few microseconds a cluster, so this keeps it near 1% of a core on a fleet of any size.
const PACE_A_CLUSTER: Duration = Duration::from_micros(500);
/// The fleet is locked for so many clusters at a time, so that its watches never wait long.
const CLUSTERS_A_BATCH: usize = 100;
/// In units of the budget. Admission then counts a fleet of up to 3,000, and leaves a larger one to the writer.
const COST_OF_A_CLUSTER: usize = 20;

pub struct RolloutView {
    related: Arc<RelatedSet<Store>>,
    overlay: Overlay,
}

struct Rollout {
    view: Arc<RolloutView>,
    mcs: Result<MultiClusterService, String>,
}

impl RolloutView {
    pub fn new(related: Arc<RelatedSet<Store>>) -> Self {
        Self { overlay: fields::overlay(related.store.timeout), related }
    }

    /// A change between two batches touches the row, so a mixed count is soon counted again.
    fn tally(&self, mcs: &MultiClusterService, clock: &Clock) -> Result<Tally, Postponed> {
        let mut tally = Tally::new(self.related.store.detail == Detail::Full);
        let mut last: Option<Key> = None;
        loop {
            let fleet = self.related.read();
            if fleet.is_loading(&Kind::ALL) {
                return Err(Postponed::Loading);
            }
            let batch: Vec<_> = fleet.deployments.after(last.as_ref()).take(CLUSTERS_A_BATCH).collect();
            for cd in &batch {
                tally.add_cluster(mcs, cd, &fleet, clock);
            }
            last = batch.last().map(|cd| cd.key.clone());
            if last.is_none() {
                tally.finish(mcs, &fleet);
                return if tally.awaits_a_region { Err(Postponed::Loading) } else { Ok(tally) };
            }
        }
    }

    fn decide(&self, mcs: &MultiClusterService, tally: &Tally, pass: &Pass, clock: &Clock) -> Verdict {
        if !self.related.read().has(Kind::ServiceSet) {
            return Verdict::new(Word::Unknown, Reason::ServiceReportsStale);
        }
        let was_ready = mcs.generation.is_some() && cells::ready_generation(pass.previous) == mcs.generation;
        rules::decide(mcs, tally, was_ready, clock).not_before(mcs.created)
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
        Box::new(Rollout { mcs: mcs.map_err(|error| error.to_string()), view: self })
    }

    fn pace(&self) -> Duration {
        let clusters = self.related.read().deployments.parents();
        PACE.max(PACE_A_CLUSTER.saturating_mul(clusters.try_into().unwrap_or(u32::MAX)))
    }
}

impl Subject for Rollout {
    fn compute(&self, pass: &mut Pass, computed: &mut Computed) -> Result<(), Postponed> {
        let clock = self.view.related.store.clock(pass.now, Cells::of(pass.previous));
        let Ok(mcs) = &self.mcs else {
            computed.fields = to_fields(&RolloutFields::unknown(Reason::Unreadable, &clock));
            return Ok(());
        };
        if !pass.budget.spend(self.view.related.read().deployments.parents() * COST_OF_A_CLUSTER) {
            return Err(Postponed::TooCostly);
        }
        let tally = self.view.tally(mcs, &clock)?;
        let was_cut_off = clock.memory.is_some_and(|memory| memory.reason == Reason::RegionUnreachable);
        if pass.purpose == Purpose::Admit && (tally.is_for_the_writer || (tally.has_links && was_cut_off)) {
            return Err(Postponed::Loading);
        }
        let verdict = self.view.decide(mcs, &tally, pass, &clock);
        computed.fields = to_fields(&RolloutFields::new(mcs, &tally, &verdict, &clock));
        computed.expire(verdict.expires.map(Time::timestamp));
        computed.expire(tally.next_look.map(Time::timestamp));
        computed.unread_region = tally.unread_regions.first().cloned();
        if (verdict.word, verdict.reason) == (Word::Degraded, Reason::RegionUnreachable) {
            computed.caused_by = tally.region_to_blame.clone();
        }
        rules::dating(mcs, &tally, &verdict).mark(&verdict, &clock, computed);

        let fleet = self.view.related.read();
        if Kind::ALL.into_iter().any(|kind| fleet.is_out_of_reach(kind as usize)) {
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
        let clock = self.view.related.store.clock(pass.now, Cells::of(pass.previous));
        let mcs = match &self.mcs {
            Ok(mcs) => mcs,
            Err(error) => return super::explain::unreadable(error, explanation),
        };
        let Ok(tally) = self.view.tally(mcs, &clock) else { return };
        let verdict = self.view.decide(mcs, &tally, pass, &clock);
        if verdict.reason != Reason::ServiceReportsStale {
            explanation.sections = explain::sections(mcs, &tally, RolloutFields::new(mcs, &tally, &verdict, &clock));
        }
        super::explain::verdict(verdict, explanation);
    }
}
