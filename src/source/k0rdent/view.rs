//! The view of ClusterDeployments, as a source.

use std::sync::Arc;

use super::{
    clock::{Clock, Memory},
    explain,
    facts::Facts,
    fields::{self, DisplayFields},
    fleet::Fleet,
    kinds::Kind,
    objects::{ClusterDeployment, Time},
    reasons::{Reason, Word},
    rules,
    store::Store,
};
use crate::{
    api::{self, meta::Key},
    overlay::Overlay,
    related::{self, Query, Related, RelatedSet},
    source::{Computed, Pass, Postponed, Source, Subject, explanation::Explanation},
};

/// All but ClusterDeployments themselves.
pub const KINDS: &[Kind] = Kind::ALL.split_at(Kind::ALL.len() - 1).0;

pub struct DeploymentView {
    related: Arc<RelatedSet<Store>>,
    overlay: Overlay,
}

struct Row {
    view: Arc<DeploymentView>,
    cd: Result<ClusterDeployment, String>,
}

impl DeploymentView {
    pub fn new(related: Arc<RelatedSet<Store>>) -> Self {
        Self { overlay: fields::overlay(related.store.timeout), related }
    }

    /// The fields that read a kind that cannot be listed. The word reads them all.
    fn held(&self, fleet: &Fleet) -> Vec<String> {
        let lacks = |kinds: &[Kind]| kinds.iter().any(|kind| fleet.is_out_of_reach(*kind));
        let is_held = |name: &str| match name {
            "readyServices" | "totalServices" | "servicesRatio" => {
                lacks(&[Kind::ServiceSet, Kind::MultiClusterService])
            }
            "readyNodes" | "totalNodes" | "nodesRatio" => {
                lacks(&[Kind::Cluster, Kind::MachinePool, Kind::MachineDeployment])
            }
            _ => lacks(KINDS),
        };
        self.overlay.fields.iter().filter(|field| is_held(&field.name)).map(|field| field.name.clone()).collect()
    }
}

pub fn clock(store: &Store, pass: &Pass) -> Clock {
    Clock { now: pass.now.into(), timeout: store.timeout, memory: Memory::of(pass.previous) }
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
        Box::new(Row { cd: cd.map_err(|error| error.to_string()), view: self })
    }

    fn is_quick(&self) -> bool {
        true
    }
}

impl Subject for Row {
    fn compute(&self, pass: &mut Pass, computed: &mut Computed) -> Result<(), Postponed> {
        let store = &self.view.related.store;
        let (fleet, clock) = (self.view.related.read(), clock(store, pass));
        if fleet.is_loading(KINDS) {
            return Err(Postponed::Loading);
        }
        let Ok(cd) = &self.cd else {
            computed.fields = fields::to_fields(&DisplayFields::unknown(&clock));
            return Ok(());
        };
        let facts = Facts::gather(cd, &fleet, clock);
        let verdict = rules::decide(&facts).not_before(cd.created);
        computed.fields = fields::to_fields(&DisplayFields::new(&facts, &verdict));
        computed.held = self.view.held(&fleet);
        computed.expire(verdict.expires.map(Time::timestamp));

        let of_services =
            [Reason::ServiceFailed, Reason::ServiceRejected, Reason::ServiceProviderDown, Reason::ServiceStuck];
        if store.has_rollouts && verdict.word == Word::Degraded && of_services.contains(&verdict.reason) {
            let blamed = facts.services.as_ref().and_then(|services| services.blame());
            computed.caused_by = blamed.map(|name| format!("MultiClusterService/{name}"));
        }
        Ok(())
    }

    fn is_selected(&self, selector: &Query) -> bool {
        self.cd.as_ref().is_ok_and(|cd| selector.matches(&cd.labels))
    }

    fn unreadable(&self) -> Option<&str> {
        self.cd.as_ref().err().map(String::as_str)
    }

    fn explain(&self, pass: &mut Pass, _: &Computed, explanation: &mut Explanation) {
        let store = &self.view.related.store;
        match &self.cd {
            Ok(cd) => explain::cluster(&Facts::gather(cd, &self.view.related.read(), clock(store, pass)), explanation),
            Err(error) => explain::unreadable(error, explanation),
        }
    }
}
