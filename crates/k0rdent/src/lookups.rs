//! The last hop of `why`: objects that no watch caches, or caches only in part.

use statline_core::{
    api::{self, meta},
    related::{Cluster, Filter},
    source::explanation::{Lookup, Section},
};

use crate::{
    api::{cluster_api, flux, k0rdent},
    facts::Facts,
    gist,
    kinds::Kind,
    objects::{Condition, Detail},
    selection::CLUSTER_LABEL,
};

const CONDITIONS: [&str; 4] = ["CONDITION", "STATUS", "SINCE", "MESSAGE"];
/// A Cluster's conditions that are False when all is well.
const WORK: [&str; 6] = ["RollingOut", "ScalingUp", "ScalingDown", "Remediating", "Deleting", "Paused"];

pub fn of(facts: &Facts) -> Vec<Lookup> {
    let key = &facts.cd.key;
    let by_name = |resource: String, versions, name: &str, describe| Lookup {
        resource,
        versions,
        cluster: Cluster::Local,
        namespace: key.namespace.to_string(),
        filter: Filter::Name(name.to_owned()),
        describe,
    };
    let mut lookups = Vec::new();
    if let Some(host) = facts.host
        && facts.cluster.is_some()
    {
        let (name, versions) = (facts.cluster_name, Kind::Cluster.versions());
        lookups
            .push(Lookup { cluster: host.location.clone(), ..by_name(Kind::Cluster.crd(), versions, name, cluster) });
        lookups.push(Lookup {
            cluster: host.location.clone(),
            filter: Filter::Labels(format!("{CLUSTER_LABEL}={name}")),
            ..by_name(format!("machines.{}", Kind::Cluster.group()), versions, name, machines)
        });
    }
    if facts.release.is_some() {
        lookups.push(by_name(Kind::HelmRelease.crd(), Kind::HelmRelease.versions(), &key.name, release));
    }
    // kcm says only that the Credential is not ready.
    if facts.cd.unmet.iter().any(|condition| condition.r#type() == "CredentialReady") && !facts.cd.credential.is_empty()
    {
        let resource = format!("credentials.{}", Kind::Region.group());
        lookups.push(by_name(resource, Kind::Region.versions(), &facts.cd.credential, credential));
    }
    lookups
}

fn condition_row(name: &str, state: &str, condition: &meta::Condition) -> Vec<String> {
    let since = condition.last_transition_time.map(|time| format!("{time:.0}")).unwrap_or_default();
    let message = if !condition.is_true() && condition.message.is_empty() {
        Condition::new(condition, Detail::Full).message()
    } else if gist::names_a_fault(&condition.reason) && !gist::names_a_fault(&condition.message) {
        format!("{}: {}", condition.reason, condition.message.trim())
    } else {
        condition.message.trim().to_owned()
    };
    vec![name.to_owned(), state.to_owned(), since, message]
}

fn conditions<'a>(title: &'static str, summary: String, shown: impl Iterator<Item = &'a meta::Condition>) -> Section {
    let rows = shown.map(|condition| condition_row(&condition.r#type, &condition.status, condition)).collect();
    Section { rows, ..Section::new(title, summary, &CONDITIONS) }
}

fn cluster(objects: &[&str]) -> Option<Section> {
    let cluster_api::Cluster { metadata, status, .. } = api::decode(objects.first()?).ok()?;
    let is_telling = |condition: &&meta::Condition| match condition.r#type.as_str() {
        // It repeats the others.
        "Available" => false,
        r#type if WORK.contains(&r#type) => condition.is_true() || !condition.message.is_empty(),
        _ => !condition.is_true(),
    };
    let current = status.v1beta2.as_deref().unwrap_or(&status);
    let section = conditions("Cluster", metadata.name, current.conditions.iter().filter(is_telling));
    if section.rows.is_empty() { None } else { Some(section) }
}

fn machines(objects: &[&str]) -> Option<Section> {
    let mut section = Section::new("Machines", "", &["MACHINE", "PHASE", "SINCE", "MESSAGE"]);
    for machine in objects.iter().filter_map(|json| api::decode::<cluster_api::Machine>(json).ok()) {
        let (name, status) = (&machine.metadata.name, &machine.status);
        let conditions = &status.v1beta2.as_deref().unwrap_or(status).conditions;
        let failure = &status.deprecated.v1beta1.as_deref().unwrap_or(status).failure_message;
        let plain_row = |message: &str| vec![name.clone(), status.phase.clone(), String::new(), message.to_owned()];
        match conditions.iter().find(|condition| condition.r#type == "Ready") {
            _ if !failure.is_empty() => section.rows.push(plain_row(failure)),
            Some(ready) if ready.is_true() => {}
            Some(ready) => section.rows.push(condition_row(name, &status.phase, ready)),
            None => section.rows.push(plain_row("It has no conditions yet.")),
        }
    }
    section.summary = format!("{} not ready", section.rows.len());
    if section.rows.is_empty() { None } else { Some(section) }
}

fn release(objects: &[&str]) -> Option<Section> {
    let flux::HelmRelease { metadata, spec, status } = api::decode(objects.first()?).ok()?;
    let (latest, observed) = (metadata.generation.unwrap_or(0), status.observed_generation.unwrap_or(0).max(0));
    let summary = if spec.suspend {
        format!("{}, suspended", metadata.name)
    } else {
        format!("{}, at generation {observed} of {latest}", metadata.name)
    };
    let shown = status.conditions.iter().filter(|condition| matches!(condition.r#type.as_str(), "Ready" | "Stalled"));
    Some(conditions("HelmRelease", summary, shown))
}

fn credential(objects: &[&str]) -> Option<Section> {
    let k0rdent::Conditioned { metadata, status, .. } = api::decode(objects.first()?).ok()?;
    Some(conditions("Credential", metadata.name, status.conditions.iter().filter(|condition| !condition.is_true())))
}
