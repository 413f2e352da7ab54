//! Files, which are taken for the whole cluster.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use kube::core::{ApiResource, GroupVersionKind};
use parking_lot::Mutex;
use serde_json::Value;
use statline_core::{
    definitions,
    overlay::Crd,
    related::{Event, Kind, Presence, Related, Targets},
    text,
};
use statline_policy::group_of;

use super::{
    Definition, Objects, Reader,
    given::{Policies, policy},
};
use crate::{
    built_in,
    cli::{
        files::{Document, Head},
        note,
    },
    cluster::discovery::full_name,
};

/// The kinds that have no namespace and that a policy might well read, or that a shipped one is for.
const CLUSTER_SCOPED: [&str; 12] = [
    "clusterexternalsecrets.external-secrets.io",
    "clusterissuers.cert-manager.io",
    "clusterqueues.kueue.x-k8s.io",
    "gatewayclasses.gateway.networking.k8s.io",
    "managements.k0rdent.mirantis.com",
    "namespaces",
    "nodeclaims.karpenter.sh",
    "nodepools.karpenter.sh",
    "nodes",
    "persistentvolumes",
    "statemanagementproviders.k0rdent.mirantis.com",
    "storageclasses.storage.k8s.io",
];

#[derive(Default)]
pub struct Files {
    pub policies: Policies,
    crds: BTreeMap<String, Value>,
    /// By plural and group.
    kinds: BTreeMap<String, (Kind, Objects)>,
    /// The kinds that have been asked for.
    asked_for: Mutex<BTreeSet<String>>,
}

fn text<'a>(object: &'a Value, pointer: &str) -> &'a str {
    object.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
}

impl Files {
    pub fn new(documents: Vec<Document>, default_namespace: &str, given: &Policies) -> Result<Self> {
        // CRDs and policies decide how the other objects are read, wherever they stand in the files.
        let mut files = Self::default();
        let mut objects = Vec::new();
        for document in documents {
            let head = Head::of(&document)?;
            if head.kind == "DisplayPolicy" || head.api_version.starts_with("statline.dev/") {
                files.policies.extend([policy(&document.object()).context(document.origin)?]);
            } else if head.kind == "CustomResourceDefinition" {
                files.crds.insert(head.key.name.into(), document.object());
            } else {
                objects.push((head, document));
            }
        }

        let cluster_scoped = CLUSTER_SCOPED.iter().chain(&built_in::CLUSTER_SCOPED);
        let mut namespaced = BTreeMap::from_iter(cluster_scoped.map(|name| (name.to_string(), false)));
        for crd in built_in::stand_ins()?.iter().chain(files.crds.values()) {
            namespaced.insert(text(crd, "/metadata/name").to_owned(), crd["spec"]["scope"] != "Cluster");
        }
        for (Head { api_version, kind, mut key, is_dumped, .. }, mut document) in objects {
            let kind = Kind { api_version, name: kind, ..Kind::default() };
            let name = files.resource_name(&kind);
            // An object that has been on a server and names no namespace has none.
            if namespaced.get(&name).copied().unwrap_or(!is_dumped) && key.namespace.is_empty() {
                let mut object = document.object();
                object["metadata"]["namespace"] = default_namespace.into();
                document = Document::new(document.origin, &object);
                key.namespace = default_namespace.into();
            }
            let (kind, objects) = files.kinds.entry(name).or_insert_with(|| (kind, Objects::new()));
            if let Some(json) = objects.get(&key).filter(|json| **json != document.json) {
                let other = Document { origin: String::new(), json: json.clone() };
                let what = format!("{}: the files have two different copies of {} {key}", document.origin, kind.name);
                let versions = Head::of(&other)?.version.zip(Head::of(&document)?.version);
                let (before, this) = versions.filter(|(a, b)| a != b).with_context(|| format!("{what}; drop one"))?;
                note(format_args!("warning: {what}, and the newer one counts."));
                if this < before {
                    continue;
                }
            }
            objects.insert(key, document.json);
        }
        files.describe_kinds(given);
        Ok(files)
    }

    /// With no CRD to say so, the plural is a guess.
    pub fn resource_name(&self, kind: &Kind) -> String {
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
        let mut targets = Vec::new();
        for (name, policy) in self.policies.iter().chain(given) {
            if policy.is_for_group() {
                targets.extend(self.kinds.keys().filter(|kind| group_of(kind) == Some(name)).cloned());
            } else {
                targets.push(name.clone());
            }
        }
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
            return Definition { text: crd.to_string(), assumed: false, is_hidden: false };
        }
        let crd = match self.kinds.get(name) {
            Some((kind, objects)) => {
                let namespaced = objects.keys().any(|key| !key.namespace.is_empty());
                definitions::assumed(name, &kind.api_version, &kind.name, namespaced)
            }
            None => definitions::assumed(name, "v1", "Object", true),
        };
        Definition { text: crd.to_string(), assumed: true, is_hidden: false }
    }

    /// The kinds that nothing has read, such as `ClusterSumary (config.projectsveltos.io/v1beta1)`.
    pub fn unread(&self) -> Vec<String> {
        let asked_for = self.asked_for.lock();
        // A kind that has a CRD, or that is one of the workloads, is not misspelt.
        let is_known = |name: &String| {
            let is_workload = statline_policy::catalog::workloads()
                .chain([super::owned::REPLICA_SETS])
                .any(|workload| workload == name);
            is_workload
                || asked_for.contains(name)
                || self.crds.contains_key(name)
                || built_in::LOOKED_UP.contains(&name.as_str())
        };
        let unread = self.kinds.iter().filter(|(name, _)| !is_known(name));
        unread.map(|(_, (kind, _))| text::one_line(&format!("{} ({})", kind.name, kind.api_version), 200)).collect()
    }

    pub fn objects(&self, name: &str, namespace: Option<&str>) -> Objects {
        self.asked_for.lock().insert(name.to_owned());
        let all = self.kinds.get(name).into_iter().flat_map(|(_, objects)| objects);
        let within = all.filter(|(key, _)| namespace.is_none_or(|wanted| key.namespace == wanted));
        within.map(|(key, json)| (key.clone(), json.clone())).collect()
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
