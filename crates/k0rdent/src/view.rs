//! The view of ClusterDeployments, as a source.

use std::sync::Arc;

use statline_core::{
    api::{self, meta::Key},
    overlay::Overlay,
    related::{self, Query, Related, RelatedSet},
    source::{
        Computed, Pass, Postponed, Purpose, Source, Subject,
        evidence::{self, Answer, Gap, Partial},
        explanation::Explanation,
        status::{Time, Word},
    },
};

use crate::{
    cells::Cells,
    explain,
    facts::Facts,
    fault_age,
    fields::{self, DisplayFields},
    fleet::Fleet,
    kinds::Kind,
    last_wanted::LastWanted,
    nodes::Nodes,
    objects::ClusterDeployment,
    presences::Presences,
    reasons::{Clock, Reason, Verdict},
    region::{self, Link},
    rules,
    store::Store,
};

const SERVICE_COUNTS: [&str; 3] = ["readyServices", "totalServices", "servicesRatio"];
const NODE_COUNTS: [&str; 3] = ["readyNodes", "totalNodes", "nodesRatio"];

pub struct DeploymentView {
    related: Arc<RelatedSet<Store>>,
    overlay: Overlay,
    /// The labels of each cluster, and the MultiClusterServices that select it.
    labels: LastWanted,
    selections: LastWanted,
}

struct Deployment {
    view: Arc<DeploymentView>,
    cd: Result<ClusterDeployment, String>,
}

impl DeploymentView {
    pub fn new(related: Arc<RelatedSet<Store>>) -> Self {
        let overlay = fields::overlay(related.store.timeout);
        Self { overlay, related, labels: LastWanted::default(), selections: LastWanted::default() }
    }

    /// Whether the cluster is now asked for something that its cells, which were computed with all in sight, are not about.
    fn follows_an_edit(&self, cd: &ClusterDeployment, fleet: &Fleet, cells: Cells, purpose: Purpose) -> bool {
        let selecting = fleet.selecting(&cd.key, &cd.labels);
        let selection = Vec::from_iter(selecting.iter().map(|mcs| (&mcs.name, mcs.generation)));
        if fleet.gap(Kind::OF_SERVICES, purpose).is_none() {
            if purpose == Purpose::Write {
                self.labels.remember(&cd.key, &cd.labels);
                self.selections.remember(&cd.key, selection);
            }
            return cells.predate(cd.generation);
        }
        let wants_other_services = if fleet.has(Kind::MultiClusterService) {
            self.selections.has_changed(&cd.key, selection)
        } else {
            self.labels.has_changed(&cd.key, &cd.labels)
        };
        wants_other_services || cells.predate(cd.generation)
    }

    /// The fields that are not counts.
    fn fields_of_the_word(&self) -> impl Iterator<Item = String> {
        let names = self.overlay.fields.iter().map(|field| field.name.clone());
        names.filter(|name| !SERVICE_COUNTS.contains(&name.as_str()) && !NODE_COUNTS.contains(&name.as_str()))
    }

    /// The object that answers for a cluster's fault, so that one cause raises one alert.
    fn blame(&self, facts: &Facts, verdict: &Verdict) -> Option<String> {
        use Reason::{
            ResourcesFailed, ServiceFailed, ServiceProviderDown, ServiceRejected, ServiceRemovalFailed, ServiceStuck,
        };
        match verdict.reason {
            _ if verdict.word != Word::Degraded => None,
            Reason::RegionUnreachable => region::blame(facts.cd),
            ServiceFailed | ServiceRemovalFailed | ResourcesFailed | ServiceRejected | ServiceProviderDown
            | ServiceStuck
                if self.related.store.has_rollouts =>
            {
                Some(format!("MultiClusterService/{}", facts.services.as_ref()?.blame()?))
            }
            _ => None,
        }
    }
}

impl Source for DeploymentView {
    fn overlay(&self) -> &Overlay {
        &self.overlay
    }

    fn related(&self) -> Option<Arc<dyn Related>> {
        Some(self.related.clone())
    }

    fn read(self: Arc<Self>, _: &Key, json: &str, _: &related::Kind) -> Box<dyn Subject> {
        let cd = api::decode(json).map(|cd| ClusterDeployment::trim(cd, self.related.store.detail));
        Box::new(Deployment { cd: cd.map_err(|error| error.to_string()), view: self })
    }

    fn forget(&self, row: &Key) {
        self.labels.forget(row);
        self.selections.forget(row);
    }

    fn is_quick(&self) -> bool {
        true
    }
}

/// A cluster's verdict, once the kinds that are out of reach have been allowed for.
struct Weighed<'a> {
    facts: Facts<'a>,
    verdict: Verdict,
    held: Vec<String>,
    /// What makes the word Unknown.
    gap: Option<Gap>,
}

impl Deployment {
    fn weigh<'a>(
        &self,
        cd: &'a ClusterDeployment,
        fleet: &'a Fleet,
        cells: Cells,
        clock: Clock,
        purpose: Purpose,
    ) -> Weighed<'a> {
        let mut facts = Facts::gather(cd, fleet, cells, clock);
        let mut verdict = rules::decide(&facts).not_before(cd.created);
        let mut held = Vec::new();
        let gap = fleet.gap(Kind::OF_A_CLUSTER, purpose);
        let follows_an_edit = self.view.follows_an_edit(cd, fleet, cells, purpose);
        let partial = Partial { follows_an_edit, ..rules::partial(&verdict) };
        let answer = evidence::weigh(gap.as_ref(), partial, cells.memory.as_ref(), purpose);
        match answer {
            Answer::Show => {}
            Answer::Hold => held.extend(self.view.fields_of_the_word()),
            Answer::Unknown => verdict = rules::unavailable(gap.as_ref()),
        }

        // A follower leaves the counts to the leader for as long as it does the word.
        let is_for_the_leader = gap.is_none() && answer == Answer::Hold;
        for (kinds, counts) in [(Kind::OF_SERVICES, SERVICE_COUNTS), (Kind::OF_NODES, NODE_COUNTS)] {
            match fleet.gap(kinds, purpose) {
                Some(Gap { is_overdue: true, .. }) if counts == NODE_COUNTS => facts.nodes = Nodes::default(),
                Some(Gap { is_overdue: true, .. }) => facts.services = None,
                None if !is_for_the_leader => {}
                _ => held.extend(counts.map(str::to_owned)),
            }
        }
        Weighed { facts, verdict, held, gap: gap.filter(|_| answer == Answer::Unknown) }
    }
}

impl Subject for Deployment {
    fn compute(&self, pass: &mut Pass, computed: &mut Computed) -> Result<(), Postponed> {
        let fleet = self.view.related.read();
        if fleet.is_loading(Kind::OF_A_CLUSTER) {
            return Err(Postponed::Loading);
        }
        let cells = Cells::of(pass.previous);
        let clock = self.view.related.store.clock(pass.now, cells, None);
        let Ok(cd) = &self.cd else {
            computed.fields = fields::to_fields(&DisplayFields::unknown(&clock));
            return Ok(());
        };
        let link = region::link(cd, &fleet);
        if link == Link::Loading || (matches!(pass.purpose, Purpose::Admit { .. }) && link.is_for_the_writer(cells)) {
            return Err(Postponed::Loading);
        }

        let Weighed { facts, verdict, held, gap } = self.weigh(cd, &fleet, cells, clock, pass.purpose);
        rules::age(&facts, &verdict).mark(&verdict, &facts.clock, computed);
        let about = fault_age::generation(&verdict, computed, cells.generation, cd.generation);
        computed.fields = fields::to_fields(&DisplayFields::new(&facts, &verdict, about));
        computed.held = held;
        computed.is_evident = rules::partial(&verdict).is_evident;
        computed.expire(verdict.expires.map(Time::timestamp));
        computed.expire(facts.next_look().map(Time::timestamp));
        computed.caused_by = gap.as_ref().map(Gap::blame).or_else(|| self.view.blame(&facts, &verdict));
        computed.unread_region = region::unread(cd, &fleet);
        Ok(())
    }

    fn is_selected(&self, selector: &Query) -> bool {
        self.cd.as_ref().is_ok_and(|cd| selector.matches(&cd.labels))
    }

    fn unreadable(&self) -> Option<&str> {
        self.cd.as_ref().err().map(String::as_str)
    }

    fn explain(&self, pass: &mut Pass, _: &Computed, explanation: &mut Explanation) {
        let cells = Cells::of(pass.previous);
        let clock = self.view.related.store.clock(pass.now, cells, None);
        match &self.cd {
            Ok(cd) => {
                let fleet = self.view.related.read();
                let Weighed { facts, verdict, .. } = self.weigh(cd, &fleet, cells, clock, pass.purpose);
                explain::cluster(&facts, verdict, explanation);
            }
            Err(error) => explain::unreadable(error, explanation),
        }
    }
}
