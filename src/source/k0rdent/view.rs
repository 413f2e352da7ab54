//! The view of ClusterDeployments, as a source.

use std::sync::Arc;

use jiff::SignedDuration;
use parking_lot::RwLock;
use serde_json::{Value, json};

use super::{CLUSTER_DEPLOYMENTS, Deployment, DisplayFields, Fleet, Kind, Presence, Touched, Word, assess, stand_ins};
use crate::{
    api::{self, k0rdent::ClusterDeployment, meta::Key},
    overlay::Overlay,
    related::{self, Need, Ours, Related, Touch},
    source::{
        Computed, Pass, Postponed, Source, Subject,
        explanation::{Cause, Explanation, Section},
        registry::{BuiltIn, Census, Options},
    },
    text,
};

struct Shared {
    needs: Vec<Need>,
    state: RwLock<(Fleet, [related::Presence; 5])>,
}

struct View {
    shared: Arc<Shared>,
    overlay: Overlay,
    timeout: SignedDuration,
}

struct Row(Arc<View>, Result<Deployment, String>);

pub fn views(options: Options) -> Vec<BuiltIn> {
    let need = |kind: Kind| {
        let without = match kind {
            Kind::ServiceSet => "SERVICES is <unknown>; they came with k0rdent v1.3",
            _ => "the cells do without them",
        };
        Need { resource: kind.crd(), versions: kind.versions(), without: Some(without), ..Need::default() }
    };
    let shared = Arc::new(Shared { needs: Kind::ALL.map(need).into(), state: RwLock::default() });
    let source = Arc::new(View { shared, overlay: super::overlay(), timeout: options.provisioning_timeout });
    let words = Word::ALL.map(|word| word.to_string()).into();
    let census = Some(Census { metric: "clusters", help: "ClusterDeployments by their STATUS", words });
    vec![BuiltIn { target: CLUSTER_DEPLOYMENTS, source, stand_in: stand_ins::cluster_deployments, census }]
}

fn touch(touched: Touched) -> Touch {
    let rows = if let Touched::One(key) = touched { related::Touched::One(key) } else { related::Touched::All };
    Touch { target: CLUSTER_DEPLOYMENTS.into(), rows }
}

impl Shared {
    fn apply(&self, need: usize, key: &Key, json: Option<&str>) -> Result<Vec<Touch>, String> {
        let (fleet, _) = &mut *self.state.write();
        let touched = fleet.apply(Kind::ALL[need], key, json).map_err(|error| error.to_string())?;
        Ok(touched.into_iter().filter(|_| fleet.is_synced()).map(touch).collect())
    }
}

impl Related for Shared {
    fn needs(&self) -> &[Need] {
        &self.needs
    }

    fn presence(&self, need: usize) -> related::Presence {
        self.state.read().1[need].clone()
    }

    fn set_presence(&self, need: usize, presence: related::Presence) -> Vec<Touch> {
        let (fleet, all) = &mut *self.state.write();
        let known = match presence {
            related::Presence::Listed => Presence::Synced,
            related::Presence::Missing => Presence::Absent,
            _ => Presence::Unsynced,
        };
        fleet.set_presence(Kind::ALL[need], known);
        all[need] = presence;
        if fleet.is_synced() { vec![touch(Touched::All)] } else { Vec::new() }
    }

    fn put(&self, need: usize, _: &related::Kind, key: &Key, json: &str) -> Result<Vec<Touch>, String> {
        self.apply(need, key, Some(json))
    }

    fn remove(&self, need: usize, key: &Key) -> Vec<Touch> {
        self.apply(need, key, None).unwrap_or_default()
    }

    fn presence_in_files(&self, need: usize, targets: &[&str]) -> (related::Presence, Option<String>) {
        let predates_sets = |json: &&str| {
            let status = serde_json::from_str::<Value>(json).unwrap_or_default()["status"].take();
            status["servicesRatio"] == "<unknown>" || status.pointer("/services/0/clusterName").is_some()
        };
        match Kind::ALL[need] {
            Kind::ServiceSet if targets.iter().any(predates_sets) => (related::Presence::Missing, None),
            _ => (related::Presence::Listed, None),
        }
    }
}

impl Source for View {
    fn overlay(&self) -> &Overlay {
        &self.overlay
    }

    fn related(&self) -> Option<Arc<dyn Related>> {
        Some(self.shared.clone())
    }

    fn read(self: Arc<Self>, _: &Key, json: &str, _: &Ours) -> Box<dyn Subject> {
        Box::new(Row(self, api::decode::<ClusterDeployment>(json).map(Into::into).map_err(|error| error.to_string())))
    }
}

impl Subject for Row {
    fn compute(&self, pass: &mut Pass, computed: &mut Computed) -> Result<(), Postponed> {
        let (fleet, _) = &*self.0.shared.state.read();
        if !fleet.is_synced() {
            return Err(Postponed::Loading);
        }
        let assessment = self.1.as_ref().ok().map(|cd| assess(cd, fleet, self.0.timeout, pass.now));
        computed.expire(assessment.as_ref().and_then(|assessment| assessment.verdict.expires));
        if let Value::Object(fields) = json!(assessment.as_ref().map_or_else(DisplayFields::unknown, Into::into)) {
            computed.fields = fields;
        }
        Ok(())
    }

    fn unreadable(&self) -> Option<&str> {
        self.1.as_ref().err().map(String::as_str)
    }

    fn explain(&self, pass: &mut Pass, _: &Computed, explanation: &mut Explanation) {
        let Ok(cd) = &self.1 else { return };
        let (fleet, _) = &*self.0.shared.state.read();
        let assessment = assess(cd, fleet, self.0.timeout, pass.now);
        let (fields, verdict) = (DisplayFields::from(&assessment), &assessment.verdict);
        explanation.because = Some(format!("Rule {}: {}.", verdict.rule, verdict.because));
        explanation.causes = verdict.causes.iter().map(|cause| Cause::new(cause, None)).collect();
        explanation.times_out_at = verdict.expires;

        let mut services = Section::new("Services", fields.services_ratio, &["SERVICE", "STATE", "SOURCE", "MESSAGE"]);
        for (id, service) in assessment.services.iter().flat_map(|services| &services.wanted) {
            let name = |source: &Option<&str>| {
                source.map_or("ClusterDeployment".to_owned(), |name| format!("MultiClusterService/{name}"))
            };
            let sources = Vec::from_iter(service.sources.iter().map(name)).join(", ");
            let (state, message) =
                service.report.map_or(("Waiting", "no ServiceSet reports on it yet"), |r| (&r.state, &r.failure));
            services.rows.push(vec![id.to_string(), state.to_owned(), sources, message.to_owned()]);
        }
        let mut nodes = Section::new("Nodes", fields.nodes_ratio, &["ROLE", "READY", "SOURCE"]);
        for part in &assessment.nodes.parts {
            let cluster = assessment.nodes.cluster.map(|(key, _)| key.name.as_str()).unwrap_or_default();
            let source = part.name.map_or(format!("Cluster/{cluster}"), |name| format!("{}/{name}", part.role));
            let role = if part.name.is_some() { "workers" } else { part.role };
            nodes.rows.push(vec![role.to_owned(), text::ratio(part.ready, part.desired), source]);
        }
        explanation.sections.extend([services, nodes]);
    }
}
