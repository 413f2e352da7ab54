//! Files, which are taken for the whole cluster.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use anyhow::{Context, Result, ensure};
use kube::core::{ApiResource, GroupVersionKind};
use parking_lot::Mutex;
use serde_json::Value;
use statline_core::{
    api::{meta::Key, policy::DisplayPolicy},
    definitions,
    overlay::Crd,
    reconcile::plan::StoredPolicy,
    related::{Event, Kind, Presence, Related, Targets},
    text,
};
use statline_policy::catalog;

use super::{Definition, Objects, Reader};
use crate::{
    built_in,
    cli::files::{self, Document},
    cluster::discovery::full_name,
};

/// Kubernetes' own kinds that have no namespace, and that a policy might well read.
const CLUSTER_SCOPED: [&str; 4] = ["namespaces", "nodes", "persistentvolumes", "storageclasses.storage.k8s.io"];

pub type Policies = BTreeMap<String, StoredPolicy>;

#[derive(Default)]
pub struct Files {
    pub policies: Policies,
    crds: BTreeMap<String, Value>,
    /// By plural and group.
    kinds: BTreeMap<String, (Kind, Objects)>,
    /// The kinds that have been asked for.
    asked_for: Mutex<BTreeSet<String>>,
}

/// Each of `given` is a file, or else a name in the catalog. Also returns the targets whose policies are from there.
pub fn policies(given: &[PathBuf]) -> Result<(Policies, BTreeSet<String>)> {
    let (mut policies, mut from_catalog) = (Policies::new(), BTreeSet::new());
    let mut paths = Vec::new();
    for path in given {
        let shipped = if path.is_file() { Vec::new() } else { catalog::named(&path.to_string_lossy()) };
        if shipped.is_empty() {
            paths.push(path.clone());
        }
        for shipped in shipped {
            policies.extend([policy(&shipped.policy)?]);
            from_catalog.insert(shipped.target);
        }
    }
    for Document { origin, object } in files::objects(&paths)? {
        let (target, policy) = policy(&object).context(origin)?;
        from_catalog.remove(&target);
        policies.insert(target, policy);
    }
    Ok((policies, from_catalog))
}

fn policy(object: &Value) -> Result<(String, StoredPolicy)> {
    let expected = ApiResource::erase::<DisplayPolicy>(&());
    let is_policy = object["kind"] == expected.kind && object["apiVersion"] == expected.api_version;
    ensure!(is_policy, "expected apiVersion {} and kind {}", expected.api_version, expected.kind);

    let mut unknown = Vec::new();
    let mut name_unknown = |path: serde_ignored::Path| unknown.push(path.to_string().replace(".?", ""));
    let result = serde_path_to_error::deserialize(serde_ignored::Deserializer::new(object, &mut name_unknown));
    // A mistyped key also shows as a missing one, and is the better thing to name.
    unknown.retain(|key| !matches!(key.as_str(), "apiVersion" | "kind") && !key.starts_with("metadata."));
    ensure!(unknown.is_empty(), "the DisplayPolicy has an unknown key: {}", unknown.join(", "));
    let policy: DisplayPolicy = result?;
    let name = policy.metadata.name.clone().filter(|name| name.contains('.'));
    let name = name.context("a DisplayPolicy's metadata.name must be that of its CRD, such as widgets.example.com")?;
    Ok((name, policy.into()))
}

fn text<'a>(object: &'a Value, pointer: &str) -> &'a str {
    object.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
}

impl Files {
    pub fn new(documents: Vec<Document>, default_namespace: &str, given: &Policies) -> Result<Self> {
        // CRDs and policies decide how the other objects are read, wherever they stand in the files.
        let mut files = Self::default();
        let mut objects = Vec::new();
        for Document { origin, object } in documents {
            for path in ["/apiVersion", "/kind", "/metadata/name"] {
                let key = path[1..].replace('/', ".");
                ensure!(
                    object.pointer(path).is_some_and(Value::is_string),
                    "{origin}: {key} is missing or is not a string"
                );
            }
            if object["kind"] == "DisplayPolicy" || text(&object, "/apiVersion").starts_with("statline.dev/") {
                files.policies.extend([policy(&object).context(origin)?]);
            } else if object["kind"] == "CustomResourceDefinition" {
                files.crds.insert(text(&object, "/metadata/name").to_owned(), object);
            } else {
                objects.push(object);
            }
        }

        let mut namespaced = BTreeMap::from(CLUSTER_SCOPED.map(|name| (name.to_owned(), false)));
        for crd in built_in::stand_ins()?.iter().chain(files.crds.values()) {
            namespaced.insert(text(crd, "/metadata/name").to_owned(), crd["spec"]["scope"] != "Cluster");
        }
        for mut object in objects {
            let kind = Kind {
                api_version: text(&object, "/apiVersion").to_owned(),
                name: text(&object, "/kind").to_owned(),
                ..Kind::default()
            };
            let name = files.resource_name(&kind);
            // An object that has been on a server and names no namespace has none.
            let is_dumped =
                object["metadata"]["uid"].is_string() && object["metadata"]["creationTimestamp"].is_string();
            if namespaced.get(&name).copied().unwrap_or(!is_dumped) && text(&object, "/metadata/namespace").is_empty() {
                object["metadata"]["namespace"] = default_namespace.into();
            }
            let key = Key::new(text(&object, "/metadata/namespace"), text(&object, "/metadata/name"));
            let (_, objects) = files.kinds.entry(name).or_insert_with(|| (kind, Objects::new()));
            objects.insert(key, object.to_string().into());
        }
        files.describe_kinds(given);
        Ok(files)
    }

    /// With no CRD to say so, the plural is a guess.
    fn resource_name(&self, kind: &Kind) -> String {
        let group = kind.api_version.split_once('/').map_or("", |(group, _)| group);
        for (name, crd) in &self.crds {
            if crd["spec"]["group"] == group && crd["spec"]["names"]["kind"] == kind.name {
                return name.clone();
            }
        }
        full_name(&ApiResource::from_gvk(&GroupVersionKind::gvk(group, "", &kind.name)).plural, group)
    }

    /// So that an expression sees a related object as it does in the controller.
    fn describe_kinds(&mut self, given: &Policies) {
        let stand_ins = built_in::stand_ins().unwrap_or_default();
        for (name, (kind, _)) in &mut self.kinds {
            let stand_in = stand_ins.iter().find(|crd| crd["metadata"]["name"] == *name);
            for crd in stand_in.into_iter().chain(self.crds.get(name)) {
                let text = crd.to_string();
                let Ok(mut crd) = Crd::parse(&text) else { continue };
                kind.ours.fields.extend(crd.live_fields().into_iter().map(|field| field.name));
                kind.numbers = crd.numbers(kind.api_version.rsplit('/').next().unwrap_or_default());
            }
            if let Some(spec) = given.get(name).or(self.policies.get(name)).and_then(|policy| policy.spec.as_ref()) {
                kind.ours.fields.extend(statline_policy::field_names(spec));
            }
        }
    }

    /// A policy with no objects is still checked.
    pub fn targets(&self, given: &Policies) -> Vec<String> {
        let mut targets: Vec<String> = self.policies.keys().chain(given.keys()).cloned().collect();
        if self.kinds.contains_key(built_in::DEFAULT_TARGET) {
            targets.push(built_in::DEFAULT_TARGET.to_owned());
        }
        targets.sort();
        targets.dedup();
        targets
    }

    pub fn has(&self, name: &str) -> bool {
        self.kinds.contains_key(name)
    }

    pub fn kind_names(&self) -> BTreeSet<String> {
        self.kinds.keys().cloned().collect()
    }

    pub fn crd_names(&self) -> BTreeSet<String> {
        self.crds.keys().cloned().collect()
    }

    pub fn definition(&self, name: &str, stand_in: Option<Value>) -> Definition {
        if let Some(crd) = self.crds.get(name).or(stand_in.as_ref()) {
            return Definition { text: crd.to_string(), assumed: false };
        }
        let crd = match self.kinds.get(name) {
            Some((kind, objects)) => {
                let namespaced = objects.keys().any(|key| !key.namespace.is_empty());
                definitions::assumed(name, &kind.api_version, &kind.name, namespaced)
            }
            None => definitions::assumed(name, "v1", "Object", true),
        };
        Definition { text: crd.to_string(), assumed: true }
    }

    /// The kinds that nothing has read, such as `ClusterSumary (config.projectsveltos.io/v1beta1)`.
    pub fn unread(&self) -> Vec<String> {
        let asked_for = self.asked_for.lock();
        // A kind that has a CRD is not misspelt.
        let is_known = |name: &String| {
            asked_for.contains(name) || self.crds.contains_key(name) || built_in::LOOKED_UP.contains(&name.as_str())
        };
        let unread = self.kinds.iter().filter(|(name, _)| !is_known(name));
        unread.map(|(_, (kind, _))| text::one_line(&format!("{} ({})", kind.name, kind.api_version), 200)).collect()
    }

    pub fn objects(&self, name: &str, namespace: Option<&str>) -> Objects {
        self.asked_for.lock().insert(name.to_owned());
        let mut objects = self.kinds.get(name).map(|(_, objects)| objects.clone()).unwrap_or_default();
        objects.retain(|key, _| namespace.is_none_or(|wanted| key.namespace == wanted));
        objects
    }

    /// Gives `related` the events that lists of these objects would.
    pub fn load(&self, reader: &Reader, related: &dyn Related, targets: &Targets) -> Result<()> {
        for (index, need) in related.needs().iter().enumerate() {
            related.apply(index, Event::Lost(Presence::Loading));
            self.asked_for.lock().insert(need.resource.clone());
            let mut presence = Presence::Listed;
            if let Some((kind, objects)) = self.kinds.get(&need.resource) {
                for (key, json) in objects {
                    let Some(error) = related.apply(index, Event::Put { kind, key, json }).unreadable else { continue };
                    // To a built-in source that is a mistake in the file. An expression may just not suit every object.
                    ensure!(need.for_expressions, "{} {key}: {error}", kind.name);
                    reader.say(format!("warning: {} {key} cannot be read, and does not count: {error}", kind.name));
                }
            } else if !self.crds.contains_key(&need.resource) && !targets.objects.is_empty() {
                // Files cannot say that there are no objects of a kind, except by having its CRD.
                let (assumed, remark) = related.absent_from_files(index, targets);
                remark.into_iter().for_each(|remark| reader.say(remark));
                presence = assumed;
            }
            related.apply(index, if presence == Presence::Listed { Event::Listed } else { Event::Lost(presence) });
            if let Presence::TooLarge(limit) = related.presence(index) {
                reader.say(format!("warning: {need}: {limit}, so {}.", need.consequence()));
            }
        }
        Ok(())
    }
}
