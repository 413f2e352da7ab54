//! A snapshot made of files, which are taken for the whole cluster.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use anyhow::{Context, Result, ensure};
use kube::core::{ApiResource, GroupVersionKind};
use serde_json::Value;

use super::{Snapshot, Source, Target};
use crate::{
    api::{self, k0rdent::ClusterDeployment, meta::Key, policy::DisplayPolicy},
    cli::{
        files::{self, Document},
        note,
    },
    definitions,
    source::k0rdent::{self, Kind, Presence},
};

pub fn policies(paths: &[PathBuf]) -> Result<BTreeMap<String, DisplayPolicy>> {
    files::objects(paths)?.iter().map(|document| policy(&document.object).context(document.origin.clone())).collect()
}

fn policy(object: &Value) -> Result<(String, DisplayPolicy)> {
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
    Ok((name.context("a DisplayPolicy's metadata.name must be that of its CRD, such as widgets.example.com")?, policy))
}

pub fn read(source: &Source, only: Option<&str>, given: BTreeMap<String, DisplayPolicy>) -> Result<Snapshot> {
    let mut reader =
        Reader { default_namespace: source.namespace.as_deref().unwrap_or("default"), ..Reader::default() };
    reader.snapshot.namespace = source.namespace.clone().filter(|_| !source.all_namespaces);
    Kind::ALL.into_iter().for_each(|kind| reader.snapshot.fleet.set_presence(kind, Presence::Synced));

    let mut objects = Vec::new();
    for document in files::objects(&source.files)? {
        objects.extend(reader.set_definitions_aside(document)?);
    }
    reader.policies.extend(given);
    for Document { origin, object } in objects {
        reader.take_in(object).context(origin)?;
    }
    reader.finish(only)
}

#[derive(Default)]
struct Reader<'a> {
    default_namespace: &'a str,
    snapshot: Snapshot,
    policies: BTreeMap<String, DisplayPolicy>,
    crds: BTreeMap<String, Value>,
    /// The CRD names of all the objects met.
    met: BTreeSet<String>,
}

impl Reader<'_> {
    /// CRDs and policies decide how the other objects are read, wherever they stand in the files.
    fn set_definitions_aside(&mut self, document: Document) -> Result<Option<Document>> {
        let Document { origin, object } = &document;
        for path in ["/apiVersion", "/kind", "/metadata/name"] {
            let key = path[1..].replace('/', ".");
            ensure!(
                object.pointer(path).is_some_and(Value::is_string),
                "{origin}: {key} is missing or is not a string"
            );
        }
        if object["kind"] == "DisplayPolicy" || text(object, "/apiVersion").starts_with("statline.dev/") {
            self.policies.extend([policy(object).context(origin.clone())?]);
        } else if object["kind"] == "CustomResourceDefinition" {
            self.crds.insert(text(object, "/metadata/name").to_owned(), document.object);
        } else {
            return Ok(Some(document));
        }
        Ok(None)
    }

    fn take_in(&mut self, mut object: Value) -> Result<()> {
        let (api_version, kind) = (text(&object, "/apiVersion").to_owned(), text(&object, "/kind").to_owned());
        let name = self.crd_name(&api_version, &kind);
        let related = Kind::ALL.into_iter().find(|related| related.crd() == name);
        let is_cluster_scoped = related == Some(Kind::MultiClusterService)
            || self.crds.get(&name).is_some_and(|crd| crd["spec"]["scope"] == "Cluster");
        if !is_cluster_scoped && text(&object, "/metadata/namespace").is_empty() {
            object["metadata"]["namespace"] = self.default_namespace.into();
        }
        let key = Key::new(text(&object, "/metadata/namespace"), text(&object, "/metadata/name"));
        self.met.insert(name.clone());

        if let Some(related) = related {
            self.snapshot
                .fleet
                .apply(related, &key, Some(&object.to_string()))
                .with_context(|| format!("{kind} {key}"))?;
        }
        if name == k0rdent::TARGET {
            api::decode::<ClusterDeployment>(&object.to_string()).with_context(|| format!("{kind} {key}"))?;
        } else if !self.policies.contains_key(&name) {
            return Ok(());
        }
        let target = self.snapshot.targets.entry(name.clone()).or_insert_with(|| {
            let known =
                self.crds.get(&name).cloned().or((name == k0rdent::TARGET).then(definitions::cluster_deployments));
            let assumed = known.is_none();
            let crd = known.unwrap_or_else(|| definitions::assumed(&name, &api_version, &kind)).to_string();
            Target { crd, assumed, policy: self.policies.get(&name).cloned(), objects: BTreeMap::new() }
        });
        if is_cluster_scoped || self.snapshot.namespace.as_ref().is_none_or(|wanted| key.namespace == wanted) {
            target.objects.insert(key, object);
        }
        Ok(())
    }

    /// With no CRD to say so, the plural is a guess.
    fn crd_name(&self, api_version: &str, kind: &str) -> String {
        let group = api_version.split_once('/').map_or("", |(group, _)| group);
        let defining =
            self.crds.iter().find(|(_, crd)| crd["spec"]["group"] == group && crd["spec"]["names"]["kind"] == kind);
        let guess = || format!("{}.{group}", ApiResource::from_gvk(&GroupVersionKind::gvk(group, "", kind)).plural);
        defining.map_or_else(guess, |(name, _)| name.clone())
    }

    fn finish(mut self, only: Option<&str>) -> Result<Snapshot> {
        // A policy with no objects is still checked.
        for (name, policy) in self.policies.into_iter().filter(|(name, _)| !self.met.contains(name)) {
            let crd = self.crds.remove(&name);
            let (assumed, crd) = (crd.is_none(), crd.unwrap_or_else(|| definitions::assumed(&name, "v1", "Object")));
            let target = Target { crd: crd.to_string(), assumed, policy: Some(policy), objects: BTreeMap::new() };
            self.snapshot.targets.insert(name, target);
        }
        if let Some(only) = only.filter(|only| *only != k0rdent::TARGET) {
            let names = Vec::from_iter(self.snapshot.targets.keys().map(String::as_str));
            ensure!(
                names.contains(&only),
                "the files have no policy for a CRD named {only}; they can show [{}]",
                names.join(", ")
            );
        }
        self.snapshot.targets.retain(|name, _| only.is_none_or(|only| only == name));

        let deployments = self.snapshot.targets.get(k0rdent::TARGET).map(|target| &target.objects);
        if let Some(deployments) =
            deployments.filter(|all| !all.is_empty() && !self.met.contains(&Kind::ServiceSet.crd()))
        {
            if deployments.values().any(predates_service_sets) {
                self.snapshot.fleet.set_presence(Kind::ServiceSet, Presence::Absent);
            } else {
                note("The files have no ServiceSets, so no service counts as ready.");
            }
        }
        Ok(self.snapshot)
    }
}

/// Files cannot say that a kind does not exist, but an old k0rdent, or statline beside one, leaves traces.
fn predates_service_sets(deployment: &Value) -> bool {
    deployment["status"]["servicesRatio"] == "<unknown>"
        || deployment.pointer("/status/services/0/clusterName").is_some()
}

fn text<'a>(object: &'a Value, pointer: &str) -> &'a str {
    object.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
}
