//! The view of MultiClusterServices, as a source.

mod explain;
mod fields;
mod groups;
mod rules;
mod tally;

use std::{hash::Hasher, sync::Arc, time::Duration};

use statline_core::{
    api::{self, meta::Key},
    overlay::Overlay,
    related::{self, Related, RelatedSet},
    source::{
        Computed, Pass, Postponed, Purpose, Source, Subject,
        evidence::{self, Answer, Gap, Partial},
        explanation::Explanation,
        status::{Time, Word},
    },
};

pub use self::fields::overlay;
use self::{fields::RolloutFields, tally::Tally};
use crate::{
    cells::{self, Cells},
    fault_age,
    fields::to_fields,
    fleet::Fleet,
    kinds::Kind,
    last_wanted::LastWanted,
    objects::{Detail, MultiClusterService},
    presences::Presences,
    reasons::{Clock, Reason, Verdict},
    rules::{partial, unavailable},
    store::Store,
};

/// In a rollout every cluster's change touches the one row.
const PACE: Duration = Duration::from_secs(1);
/// A count takes a few microseconds a cluster, so this keeps it near 1% of a core on a fleet of any size.
const PACE_A_CLUSTER: Duration = Duration::from_micros(500);
/// The fleet is locked for so many clusters at a time, so that its watches never wait long.
const CLUSTERS_A_BATCH: usize = 100;
/// In units of the budget. Admission then counts a fleet of up to 3,000, and leaves a larger one to the writer.
const COST_OF_A_CLUSTER: usize = 20;

const COUNTED_FROM: &[Kind] = &[
    Kind::ClusterDeployment,
    Kind::ServiceSet,
    Kind::MultiClusterService,
    Kind::Profile,
    Kind::ClusterProfile,
    Kind::ClusterSummary,
    Kind::ClusterConfiguration,
];

pub struct RolloutView {
    related: Arc<RelatedSet<Store>>,
    overlay: Overlay,
    /// The clusters that each one selects.
    selections: LastWanted,
}

struct Rollout {
    view: Arc<RolloutView>,
    mcs: Result<MultiClusterService, String>,
}

impl RolloutView {
    pub fn new(related: Arc<RelatedSet<Store>>) -> Self {
        Self { overlay: fields::overlay(related.store.timeout), related, selections: LastWanted::default() }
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

    fn weigh(&self, mcs: &MultiClusterService, tally: &Tally, fleet: &Fleet, verdict: &Verdict, pass: &Pass) -> Answer {
        let (row, cells) = (Key::new("", &mcs.name), Cells::of(pass.previous));
        let mut partial = Partial { follows_an_edit: cells.predate(mcs.generation), ..partial(verdict) };
        if fleet.gap(COUNTED_FROM, pass.purpose).is_some() {
            partial.follows_an_edit |=
                fleet.has(Kind::ClusterDeployment) && self.selections.has_changed(&row, tally.selected.finish());
            // With no count of its clusters, only what the object itself reports is a word.
            if !partial.is_evident {
                partial.word = None;
            }
        } else if pass.purpose == Purpose::Write {
            self.selections.remember(&row, tally.selected.finish());
        }
        let gap = fleet.gap(&Kind::ALL, pass.purpose);
        evidence::weigh(gap.as_ref(), partial, cells.memory.as_ref(), pass.purpose)
    }

    fn decide(&self, mcs: &MultiClusterService, tally: &Tally, pass: &Pass, clock: &Clock) -> Verdict {
        let has_own_verdict = mcs.deleted.is_some() || mcs.rejection.is_some();
        if !self.related.read().has(Kind::ServiceSet) && !has_own_verdict {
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

    fn forget(&self, row: &Key) {
        self.selections.forget(row);
    }

    fn pace(&self) -> Duration {
        let clusters = self.related.read().deployments.parents();
        PACE.max(PACE_A_CLUSTER.saturating_mul(clusters.try_into().unwrap_or(u32::MAX)))
    }
}

impl Rollout {
    fn clock(&self, pass: &Pass) -> Clock {
        let generation = self.mcs.as_ref().ok().and_then(|mcs| mcs.generation);
        self.view.related.store.clock(pass.now, Cells::of(pass.previous), generation)
    }
}

impl Subject for Rollout {
    fn compute(&self, pass: &mut Pass, computed: &mut Computed) -> Result<(), Postponed> {
        let clock = self.clock(pass);
        let Ok(mcs) = &self.mcs else {
            computed.fields = to_fields(&RolloutFields::unknown(Reason::Unreadable, &clock));
            return Ok(());
        };
        if !pass.budget.spend(self.view.related.read().deployments.parents() * COST_OF_A_CLUSTER) {
            return Err(Postponed::TooCostly);
        }
        let tally = self.view.tally(mcs, &clock)?;
        let was_cut_off = clock.memory.is_some_and(|memory| memory.reason == Reason::RegionUnreachable);
        if matches!(pass.purpose, Purpose::Admit { .. })
            && (tally.is_for_the_writer || (tally.has_links && was_cut_off))
        {
            return Err(Postponed::Loading);
        }
        let mut verdict = self.view.decide(mcs, &tally, pass, &clock);
        let (cells, fleet) = (Cells::of(pass.previous), self.view.related.read());
        let gap = fleet.gap(&Kind::ALL, pass.purpose);
        match self.view.weigh(mcs, &tally, &fleet, &verdict, pass) {
            Answer::Show => {}
            Answer::Hold => computed.held = self.view.overlay.fields.iter().map(|field| field.name.clone()).collect(),
            Answer::Unknown => {
                verdict = unavailable(gap.as_ref());
                computed.caused_by = gap.as_ref().map(Gap::blame);
            }
        }
        rules::age(mcs, &tally, &verdict).mark(&verdict, &clock, computed);
        let about = fault_age::generation(&verdict, computed, cells.generation, mcs.generation);
        let mut fields = RolloutFields::new(mcs, &tally, &verdict, &clock, about);
        if !fleet.has(Kind::ServiceSet) || fleet.gap(COUNTED_FROM, pass.purpose).is_some() {
            fields.forget_counts();
        }
        computed.fields = to_fields(&fields);
        computed.is_evident = partial(&verdict).is_evident;
        computed.expire(verdict.expires.map(Time::timestamp));
        computed.expire(tally.next_look.map(Time::timestamp));
        computed.unread_region = tally.unread_regions.first().cloned();
        if (verdict.word, verdict.reason) == (Word::Degraded, Reason::RegionUnreachable) {
            computed.caused_by = tally.region_to_blame.clone();
        }
        Ok(())
    }

    fn unreadable(&self) -> Option<&str> {
        self.mcs.as_ref().err().map(String::as_str)
    }

    fn explain(&self, pass: &mut Pass, _: &Computed, explanation: &mut Explanation) {
        let clock = self.clock(pass);
        let mcs = match &self.mcs {
            Ok(mcs) => mcs,
            Err(error) => return super::explain::unreadable(error, explanation),
        };
        let Ok(tally) = self.view.tally(mcs, &clock) else { return };
        let mut verdict = self.view.decide(mcs, &tally, pass, &clock);
        let fleet = self.view.related.read();
        if self.view.weigh(mcs, &tally, &fleet, &verdict, pass) == Answer::Unknown {
            verdict = unavailable(fleet.gap(&Kind::ALL, pass.purpose).as_ref());
        } else if verdict.reason != Reason::ServiceReportsStale {
            let fields = RolloutFields::new(mcs, &tally, &verdict, &clock, None);
            explanation.sections = explain::sections(mcs, &tally, fields);
        }
        super::explain::verdict(verdict, explanation);
    }
}
