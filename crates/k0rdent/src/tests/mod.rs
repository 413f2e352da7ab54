//! Objects in, cells out.

mod cases;
mod evidence;
mod generations;
mod hops;
mod multi;
mod nodes;
mod properties;
mod recordings;
mod regions;
mod rollouts;
mod services;
mod stories;
mod words;

use std::{collections::BTreeMap, sync::Arc};

use fixtures::yaml;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use statline_core::{
    api::meta::Key,
    related::{self, Event, Presence, Related, RelatedSet, Touch, Touched},
    source::{Computed, Fields, Pass, Postponed, Purpose, Source, Subject, explanation::Explanation},
};

use crate::{Options, kinds::Kind, rollout::RolloutView, store::Store, view::DeploymentView};

/// Sveltos's record of the services.
const SVELTOS: [Kind; 4] = [Kind::Profile, Kind::ClusterProfile, Kind::ClusterSummary, Kind::ClusterConfiguration];
/// Those that have a kubeconfig.
const REGIONS: [&str; 2] = ["west", "north"];
const UP: &str = "HelmReleaseReady=True/InstallSucceeded@1400 CAPIClusterSummary=True@1390";

fn now() -> Timestamp {
    "2026-06-01T12:00:00Z".parse().unwrap()
}

fn ago(minutes: i64) -> String {
    (now() - SignedDuration::from_mins(minutes)).to_string()
}

/// From `Type=Status/Reason@minutes ago`, of which the last two parts are optional.
fn conditions(specs: &str) -> Value {
    let condition = |spec: &str| {
        let (spec, minutes) = spec.split_once('@').unwrap_or((spec, "1"));
        let (spec, reason) = spec.split_once('/').unwrap_or((spec, ""));
        let (r#type, status) = spec.split_once('=').unwrap();
        json!({"type": r#type, "status": status, "reason": reason, "lastTransitionTime": ago(minutes.parse().unwrap())})
    };
    specs.split_whitespace().map(condition).collect()
}

fn text<'a>(fields: &'a Fields, name: &str) -> &'a str {
    fields.get(name).and_then(Value::as_str).unwrap_or_default()
}

/// `Word/Reason`.
fn verdict_in(fields: &Fields) -> String {
    format!("{}/{}", text(fields, "shortStatus"), text(fields, "shortStatusReason"))
}

fn time(value: &Value) -> Timestamp {
    value.as_str().unwrap().parse().unwrap()
}

/// The lines of each recording in a folder beside `STATLINE_UPSTREAM`, by the file's name.
fn recorded(folder: &str) -> BTreeMap<String, Vec<Value>> {
    let mut files = BTreeMap::new();
    for file in std::fs::read_dir(fixtures::upstream(&format!("../{folder}"))).unwrap().map(|file| file.unwrap().path())
    {
        if file.extension().is_some_and(|extension| extension == "jsonl") {
            let lines = std::fs::read_to_string(&file).unwrap().lines().map(|line| line.parse().unwrap()).collect();
            files.insert(file.file_name().unwrap().display().to_string(), lines);
        }
    }
    files
}

/// Both views on some objects. Each row remembers its last fields, as it does with admission.
struct Scene {
    store: Arc<RelatedSet<Store>>,
    clusters: Arc<DeploymentView>,
    rollouts: Arc<RolloutView>,
    objects: BTreeMap<(usize, Key), Value>,
    /// The ClusterDeployments and MultiClusterServices, as their views have read them.
    subjects: BTreeMap<(usize, Key), Box<dyn Subject>>,
    remembered: BTreeMap<(usize, Key), Fields>,
    /// The region that it puts ClusterDeployments in, and their Cluster API and Sveltos objects.
    region: Option<&'static str>,
}

/// The ClusterDeployment `ns/cd`, a day old and healthy until a test says otherwise.
fn scene() -> Scene {
    healthy(Scene::empty())
}

fn healthy(mut scene: Scene) -> Scene {
    let metadata = json!({"generation": 2, "creationTimestamp": ago(1440), "labels": {"env": "prod"}});
    scene.put(Kind::ClusterDeployment, "cd", json!({"metadata": metadata, "status": {"observedGeneration": 2}}));
    scene.conditions(UP).cluster(1400, "Available=True@1390", "{}")
}

fn kind_of(object: &Value) -> Option<Kind> {
    Kind::ALL.into_iter().find(|kind| object["kind"] == format!("{kind:?}"))
}

fn is_namespaced(kind: Kind) -> bool {
    !matches!(kind, Kind::MultiClusterService | Kind::Region | Kind::ClusterProfile)
}

fn key_of(object: &Value) -> Key {
    Key::new(object["metadata"]["namespace"].as_str().unwrap_or_default(), object["metadata"]["name"].as_str().unwrap())
}

impl Scene {
    fn empty() -> Self {
        let options = Options { regions: REGIONS.map(str::to_owned).into(), ..Options::default() };
        let store = Arc::new(Store::related(&options));
        for need in 0..store.needs().len() {
            store.apply(need, Event::Listed);
        }
        Self {
            clusters: Arc::new(DeploymentView::new(store.clone())),
            rollouts: Arc::new(RolloutView::new(store.clone())),
            store,
            objects: BTreeMap::new(),
            subjects: BTreeMap::new(),
            remembered: BTreeMap::new(),
            region: None,
        }
    }

    fn in_region(region: &'static str) -> Self {
        Self { region: Some(region), ..Self::empty() }
    }

    fn without_sveltos(self) -> Self {
        SVELTOS.into_iter().fold(self, |scene, kind| scene.presence(kind, Presence::Missing))
    }

    fn need(&self, kind: Kind) -> usize {
        let cluster = match self.region {
            Some(region) if Kind::HOSTED.contains(&kind) => related::Cluster::Region(region.to_owned()),
            _ => related::Cluster::Local,
        };
        self.store.needs().iter().position(|need| *need == kind.need(cluster.clone())).unwrap()
    }

    /// The same objects and memories, as after a restart.
    fn copy(&self) -> Self {
        let mut copy = Self { remembered: self.remembered.clone(), region: self.region, ..Self::empty() };
        for (need, (_, presence)) in self.store.presences().into_iter().enumerate() {
            if presence != Presence::Listed {
                copy.store.apply(need, Event::Lost(presence));
            }
        }
        for ((kind, _), object) in &self.objects {
            copy.apply(Kind::ALL[*kind], object.clone());
        }
        copy
    }

    fn apply(&mut self, kind: Kind, mut object: Value) -> Vec<Touch> {
        if kind == Kind::ClusterDeployment && self.region.is_some() {
            object["status"]["region"] = json!(self.region);
        }
        let (key, json, its_kind) = (key_of(&object), object.to_string(), related::Kind::default());
        let view: Option<Arc<dyn Source>> = match kind {
            Kind::ClusterDeployment => Some(self.clusters.clone()),
            Kind::MultiClusterService => Some(self.rollouts.clone()),
            _ => None,
        };
        if let Some(view) = view {
            self.subjects.insert((kind as usize, key.clone()), view.read(&key, &json, &its_kind));
        }
        let event = Event::Put { kind: &its_kind, key: &key, json: &json };
        let related::Applied { touches, unreadable } = self.store.apply(self.need(kind), event);
        assert_eq!(unreadable, None);
        self.objects.insert((kind as usize, key), object);
        touches
    }

    fn remove(&mut self, kind: Kind, key: &Key) -> Vec<Touch> {
        self.objects.remove(&(kind as usize, key.clone()));
        self.remembered.remove(&(kind as usize, key.clone()));
        self.store.apply(self.need(kind), Event::Gone(key)).touches
    }

    /// In the namespace `ns`, unless it names another or has none.
    fn put(&mut self, kind: Kind, name: &str, mut object: Value) -> Vec<Touch> {
        object["metadata"]["name"] = json!(name);
        if is_namespaced(kind) && object["metadata"]["namespace"].is_null() {
            object["metadata"]["namespace"] = json!("ns");
        }
        self.apply(kind, object)
    }

    fn get(&self, kind: Kind, name: &str) -> Option<&Value> {
        let namespace = if is_namespaced(kind) { "ns" } else { "" };
        self.objects.get(&(kind as usize, Key::new(namespace, name)))
    }

    fn patch(&mut self, kind: Kind, name: &str, patch: &Value) -> Vec<Touch> {
        let mut object = self.get(kind, name).cloned().unwrap_or(json!({}));
        json_patch::merge(&mut object, patch);
        self.put(kind, name, object)
    }

    fn subject(&self, kind: Kind, key: &Key) -> (&dyn Subject, Fields) {
        let place = (kind as usize, key.clone());
        (&*self.subjects[&place], self.remembered.get(&place).cloned().unwrap_or_default())
    }

    fn try_to(&self, purpose: Purpose, kind: Kind, key: &Key, now: Timestamp) -> Result<Computed, Postponed> {
        let (subject, previous) = self.subject(kind, key);
        let mut computed = Computed::default();
        subject.compute(&mut Pass { purpose, ..Pass::new(now, &previous) }, &mut computed)?;
        Ok(computed)
    }

    fn compute(&self, kind: Kind, key: &Key, now: Timestamp) -> Computed {
        self.try_to(Purpose::Write, kind, key, now).unwrap()
    }

    fn explain(&self, kind: Kind, key: &Key) -> Explanation {
        let (subject, previous) = self.subject(kind, key);
        let mut explanation = Explanation::default();
        subject.explain(&mut Pass::new(now(), &previous), &Computed::default(), &mut explanation);
        explanation
    }

    fn keys(&self, kind: Kind) -> Vec<Key> {
        self.objects.keys().filter(|(of, _)| *of == kind as usize).map(|(_, key)| key.clone()).collect()
    }

    /// Settles every row. The clusters' cells are stored in them, where the view of rollouts reads them.
    fn settle_all(&mut self, now: Timestamp) -> BTreeMap<Key, Fields> {
        let mut rows = BTreeMap::new();
        for key in self.keys(Kind::ClusterDeployment) {
            let cells = self.settle(Kind::ClusterDeployment, &key, now);
            let stored = &self.objects[&(Kind::ClusterDeployment as usize, key.clone())];
            if cells.iter().any(|(name, value)| stored["status"][name] != *value) {
                let mut cd = stored.clone();
                json_patch::merge(&mut cd, &json!({"status": cells}));
                self.apply(Kind::ClusterDeployment, cd);
            }
            rows.insert(key, cells);
        }
        for key in self.keys(Kind::MultiClusterService) {
            rows.insert(key.clone(), self.settle(Kind::MultiClusterService, &key, now));
        }
        rows
    }

    /// Applies a recorded watch event.
    fn replay(&mut self, event: &Value) {
        let Some(kind) = kind_of(&event["object"]) else { return };
        match event["type"].as_str() {
            Some("DELETED") => self.remove(kind, &key_of(&event["object"])),
            _ => self.apply(kind, event["object"].clone()),
        };
    }

    /// Computes a row and stores the result. To compute it again must change nothing, or writes would never end.
    fn settle(&mut self, kind: Kind, key: &Key, now: Timestamp) -> Fields {
        let fields = self.compute(kind, key, now).fields;
        let before = self.remembered.insert((kind as usize, key.clone()), fields.clone());
        if before.as_ref() != Some(&fields) {
            assert_eq!(self.compute(kind, key, now).fields, fields, "the row does not settle at {now}");
        }
        fields
    }

    fn fields(&self) -> Fields {
        self.compute(Kind::ClusterDeployment, &Key::new("ns", "cd"), now()).fields
    }

    fn cell(&self, name: &str) -> String {
        text(&self.fields(), name).to_owned()
    }

    fn verdict(&self) -> String {
        verdict_in(&self.fields())
    }

    fn cd(self, patch: &str) -> Self {
        self.with(Kind::ClusterDeployment, "cd", patch)
    }

    fn conditions(self, specs: &str) -> Self {
        self.cd(&json!({"status": {"conditions": conditions(specs)}}).to_string())
    }

    fn and(self, specs: &str) -> Self {
        self.conditions(&format!("{specs} {UP}"))
    }

    fn with(mut self, kind: Kind, name: &str, patch: &str) -> Self {
        self.patch(kind, name, &yaml(patch));
        self
    }

    fn presence(self, kind: Kind, presence: Presence) -> Self {
        self.store.apply(self.need(kind), Event::Lost(presence));
        self
    }

    fn no_cluster(mut self) -> Self {
        self.remove(Kind::Cluster, &Key::new("ns", "cd"));
        self
    }

    fn wanting(self, services: &str) -> Self {
        self.cd(&format!("spec: {{serviceSpec: {{services: {services}}}}}"))
    }

    fn reporting(self, set: &str, states: &str) -> Self {
        self.with(Kind::ServiceSet, set, &format!("{{spec: {{cluster: cd}}, status: {{services: {states}}}}}"))
    }

    /// Replaces the Cluster with one that is `age` minutes old.
    fn cluster(self, age: i64, specs: &str, patch: &str) -> Self {
        let metadata = json!({"creationTimestamp": ago(age), "labels": {"helm.toolkit.fluxcd.io/name": "cd"}});
        let mut cluster = json!({"metadata": metadata, "status": {"conditions": conditions(specs)}});
        json_patch::merge(&mut cluster, &yaml(patch));
        let name = cluster["metadata"]["name"].as_str().unwrap_or("cd").to_owned();
        let mut scene = self.no_cluster();
        scene.put(Kind::Cluster, &name, cluster);
        scene
    }
}

/// The rows of ClusterDeployments among `touches`.
fn of_clusters(touches: Vec<Touch>) -> Vec<Touched> {
    touches.into_iter().filter(|touch| touch.target == super::CLUSTER_DEPLOYMENTS).map(|touch| touch.rows).collect()
}

fn includes_cd(touched: &Touched) -> bool {
    match touched {
        Touched::One(key) => *key == Key::new("ns", "cd"),
        Touched::Selected(query) => query.matches(&related::Tags::of_labels(&[("env".into(), "prod".into())].into())),
        Touched::All => true,
    }
}
