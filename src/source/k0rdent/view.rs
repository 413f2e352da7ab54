//! The view of ClusterDeployments, as a source.

use std::sync::Arc;

use super::{
    cells::Cells,
    explain,
    facts::Facts,
    fields::{self, DisplayFields},
    fleet::Fleet,
    kinds::Kind,
    objects::ClusterDeployment,
    reasons::{Reason, Verdict},
    region::{self, Link},
    rules,
    store::Store,
};
use crate::{
    api::{self, meta::Key},
    overlay::Overlay,
    related::{self, Query, Related, RelatedSet},
    source::{
        Computed, Pass, Postponed, Purpose, Source, Subject,
        explanation::Explanation,
        status::{Time, Word},
    },
};

pub struct DeploymentView {
    related: Arc<RelatedSet<Store>>,
    overlay: Overlay,
}

struct Deployment {
    view: Arc<DeploymentView>,
    cd: Result<ClusterDeployment, String>,
}

impl DeploymentView {
    pub fn new(related: Arc<RelatedSet<Store>>) -> Self {
        Self { overlay: fields::overlay(related.store.timeout), related }
    }

    /// The fields that read a kind that cannot be listed. The word reads them all.
    fn held(&self, fleet: &Fleet) -> Vec<String> {
        let lacks = |kinds: &[Kind]| kinds.iter().any(|kind| fleet.is_out_of_reach(*kind as usize));
        let is_held = |name: &str| match name {
            "readyServices" | "totalServices" | "servicesRatio" => {
                lacks(&[Kind::ServiceSet, Kind::MultiClusterService, Kind::ClusterSummary, Kind::ClusterConfiguration])
            }
            "readyNodes" | "totalNodes" | "nodesRatio" => {
                lacks(&[Kind::Cluster, Kind::MachinePool, Kind::MachineDeployment])
            }
            _ => lacks(Kind::OF_A_CLUSTER),
        };
        self.overlay.fields.iter().filter(|field| is_held(&field.name)).map(|field| field.name.clone()).collect()
    }

    /// The object that answers for a cluster's fault, so that one cause raises one alert.
    fn blame(&self, facts: &Facts, verdict: &Verdict) -> Option<String> {
        use Reason::{ServiceFailed, ServiceProviderDown, ServiceRejected, ServiceRemovalFailed, ServiceStuck};
        match verdict.reason {
            _ if verdict.word != Word::Degraded => None,
            Reason::RegionUnreachable => region::blame(facts.cd),
            ServiceFailed | ServiceRemovalFailed | ServiceRejected | ServiceProviderDown | ServiceStuck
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

    fn is_quick(&self) -> bool {
        true
    }
}

impl Subject for Deployment {
    fn compute(&self, pass: &mut Pass, computed: &mut Computed) -> Result<(), Postponed> {
        let fleet = self.view.related.read();
        if fleet.is_loading(Kind::OF_A_CLUSTER) {
            return Err(Postponed::Loading);
        }
        let cells = Cells::of(pass.previous);
        let clock = self.view.related.store.clock(pass.now, cells);
        let Ok(cd) = &self.cd else {
            computed.fields = fields::to_fields(&DisplayFields::unknown(&clock));
            return Ok(());
        };
        let link = region::link(cd, &fleet);
        if link == Link::Loading || (pass.purpose == Purpose::Admit && link.is_for_the_writer(cells)) {
            return Err(Postponed::Loading);
        }

        let facts = Facts::gather(cd, &fleet, cells, clock);
        let verdict = rules::decide(&facts).not_before(cd.created);
        computed.fields = fields::to_fields(&DisplayFields::new(&facts, &verdict));
        computed.held = self.view.held(&fleet);
        computed.expire(verdict.expires.map(Time::timestamp));
        computed.expire(facts.next_look().map(Time::timestamp));
        computed.caused_by = self.view.blame(&facts, &verdict);
        computed.unread_region = region::unread(cd, &fleet);
        rules::dating(&facts, &verdict).mark(&verdict, &clock, computed);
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
        let clock = self.view.related.store.clock(pass.now, cells);
        match &self.cd {
            Ok(cd) => explain::cluster(&Facts::gather(cd, &self.view.related.read(), cells, clock), explanation),
            Err(error) => explain::unreadable(error, explanation),
        }
    }
}
