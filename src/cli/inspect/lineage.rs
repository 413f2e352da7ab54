//! Who owns an object, and where what it owns may be.

use std::collections::BTreeSet;

use jiff::Timestamp;
use serde_json::Value;
use statline_cel::Reads;
use statline_core::api::meta::Key;

/// Flux sets no owner references. It labels what it applies with the name and the namespace of one of these.
const FLUX: [(&str, &str); 2] =
    [("Kustomization", "kustomize.toolkit.fluxcd.io"), ("HelmRelease", "helm.toolkit.fluxcd.io")];
const ENDS: [&str; 4] = ["completionTime", "completionTimestamp", "endTime", "finishedAt"];
const PATHS: [&str; 17] = [
    "apiVersion",
    "kind",
    "metadata.labels",
    "metadata.name",
    "metadata.namespace",
    "metadata.ownerReferences.uid",
    "metadata.uid",
    "spec.crossplane.resourceRefs.namespace",
    "spec.resourceRefs.namespace",
    "spec.targetNamespace",
    "spec.volumes.persistentVolumeClaim.claimName",
    "status.completionTime",
    "status.completionTimestamp",
    "status.endTime",
    "status.finishedAt",
    "status.history.namespace",
    "status.inventory.entries.id",
];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Identity {
    Uid(String),
    Flux(&'static str, Key),
}

#[derive(Clone, Debug, Default)]
pub struct Lineage {
    /// What its children know it by.
    pub identities: Vec<Identity>,
    pub owners: Vec<Identity>,
    /// Its own, and those that it names.
    pub namespaces: BTreeSet<String>,
    /// The PersistentVolumeClaims of a Pod.
    pub claims: Vec<String>,
    /// When a run ended.
    pub ended: Option<Timestamp>,
}

impl Lineage {
    pub fn of(json: &str) -> Self {
        let object = Reads::of_paths(&PATHS).project(json).unwrap_or_default();
        let (metadata, spec, status) = (&object["metadata"], &object["spec"], &object["status"]);
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let each = |list: &Value, pointer: &str| -> Vec<String> {
            list.as_array().into_iter().flatten().filter_map(|item| item.pointer(pointer)).map(text).collect()
        };

        let mut lineage = Self {
            identities: Vec::from_iter(metadata.get("uid").map(text).map(Identity::Uid)),
            owners: each(&metadata["ownerReferences"], "/uid").into_iter().map(Identity::Uid).collect(),
            namespaces: BTreeSet::from([text(&metadata["namespace"])]),
            claims: each(&spec["volumes"], "/persistentVolumeClaim/claimName"),
            ended: ENDS.iter().find_map(|name| status[name].as_str()?.parse().ok()),
        };
        for (kind, group) in FLUX {
            if object["kind"] == kind && text(&object["apiVersion"]).starts_with(group) {
                lineage
                    .identities
                    .push(Identity::Flux(kind, Key::new(&text(&metadata["namespace"]), &text(&metadata["name"]))));
            }
            let [namespace, name] =
                ["namespace", "name"].map(|part| text(&metadata["labels"][format!("{group}/{part}")]));
            // An operator may copy its object's labels to all that it makes, which is then under that object.
            if !name.is_empty() && lineage.owners.iter().all(|owner| !matches!(owner, Identity::Uid(_))) {
                lineage.owners.push(Identity::Flux(kind, Key::new(&namespace, &name)));
            }
        }
        lineage.namespaces.extend(spec.get("targetNamespace").map(text));
        for list in [&spec["resourceRefs"], &spec["crossplane"]["resourceRefs"], &status["history"]] {
            lineage.namespaces.extend(each(list, "/namespace"));
        }
        for id in each(&status["inventory"]["entries"], "/id") {
            lineage.namespaces.extend(id.split('_').next().map(str::to_owned));
        }
        lineage
    }
}
