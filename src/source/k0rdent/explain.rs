//! What `why` says about a cluster.

use super::{
    facts::Facts,
    fields::DisplayFields,
    kinds::Kind,
    nodes::Role,
    objects::{Condition, Detail, Time},
    reasons::Reason,
    rules,
    services::{State, Wanted},
    verdict::Verdict,
};
use crate::{
    api::{self, cluster_api, flux},
    source::explanation::{Cause, Explanation, Lead, Section},
    text,
};

pub fn verdict(verdict: Verdict, explanation: &mut Explanation) {
    explanation.because = Some(verdict.reason.meaning().to_owned());
    explanation.times_out_at = verdict.expires.filter(|_| verdict.word.is_work()).map(Time::timestamp);
    explanation.causes = verdict.causes;
}

pub fn unreadable(error: &str, explanation: &mut Explanation) {
    explanation.because = Some(Reason::Unreadable.meaning().to_owned());
    explanation.causes.push(Cause::new(error, None));
}

pub fn cluster(facts: &Facts, explanation: &mut Explanation) {
    let decided = rules::decide(facts);
    let fields = DisplayFields::new(facts, &decided);
    verdict(decided, explanation);
    explanation.sections.push(services(facts, fields.services_ratio));
    explanation.sections.push(nodes(facts, fields.nodes_ratio));

    let key = &facts.cd.key;
    if let Some((name, _)) = facts.cluster {
        explanation.leads.push(Lead {
            resource: "machines.cluster.x-k8s.io".to_owned(),
            versions: Kind::Cluster.versions(),
            namespace: key.namespace.to_string(),
            label: Some(("cluster.x-k8s.io/cluster-name", name.to_owned())),
            name: None,
            describe: machines,
        });
    }
    if facts.release.is_some() {
        explanation.leads.push(Lead {
            resource: Kind::HelmRelease.crd(),
            versions: Kind::HelmRelease.versions(),
            namespace: key.namespace.to_string(),
            label: None,
            name: Some(key.name.to_string()),
            describe: release,
        });
    }
}

fn services(facts: &Facts, ratio: String) -> Section {
    let mut section = Section::new("Services", ratio, &["SERVICE", "STATE", "WANTED", "DEPLOYED", "SOURCE", "MESSAGE"]);
    let Some(services) = &facts.services else {
        section.note = Some("No ServiceSets can be read.".to_owned());
        return section;
    };
    for (id, wanted) in &services.wanted {
        let templates = distinct(wanted.wishes.iter().map(|wish| wish.service.template.to_string()));
        let sources = distinct(wanted.wishes.iter().map(|wish| match wish.source {
            "" => "ClusterDeployment".to_owned(),
            name => format!("MultiClusterService/{name}"),
        }));
        section.rows.push(vec![id.to_string(), state(wanted), templates, deployed(wanted), sources, wanted.remark()]);
    }
    section
}

fn distinct(texts: impl Iterator<Item = String>) -> String {
    let mut texts: Vec<String> = texts.collect();
    texts.sort();
    texts.dedup();
    texts.join(", ")
}

fn state(wanted: &Wanted) -> String {
    match (wanted.state, wanted.report) {
        (State::Waiting | State::Outdated | State::Unconfirmed, _) | (_, None) => format!("{:?}", wanted.state),
        (_, Some((_, report))) => report.state.to_string(),
    }
}

/// A report names the template that kcm is working on, which is on the cluster only once it is Deployed.
fn deployed(wanted: &Wanted) -> String {
    match (wanted.state, wanted.report) {
        (State::Ready | State::Outdated, Some((_, report))) => report.service.template.to_string(),
        (State::Unconfirmed, Some((_, report))) => format!("version {}", report.service.version),
        _ => "-".to_owned(),
    }
}

fn nodes(facts: &Facts, ratio: String) -> Section {
    let mut section = Section::new("Nodes", ratio, &["ROLE", "READY", "SOURCE"]);
    let note = match facts.cluster {
        None if facts.cd.regional => "Its Cluster is in a regional cluster.",
        None if facts.sveltos.is_some() => "It is adopted, so nothing here counts its nodes.",
        None => "No Cluster is in sight for it.",
        Some(_) if facts.nodes.parts.is_empty() => "The Cluster does not say how many there should be.",
        Some((cluster, _)) => {
            for part in &facts.nodes.parts {
                let (role, source) = match part.role {
                    Role::ControlPlane => ("control plane", format!("Cluster/{cluster}")),
                    Role::Workers => ("workers", format!("Cluster/{cluster}")),
                    Role::Pool(name) => ("workers", format!("MachinePool/{name}")),
                    Role::Deployment(name) => ("workers", format!("MachineDeployment/{name}")),
                };
                section.rows.push(vec![role.to_owned(), text::ratio(part.ready, part.desired), source]);
            }
            return section;
        }
    };
    section.note = Some(note.to_owned());
    section
}

fn condition_row(name: &str, condition: &api::meta::Condition, detail: &str) -> Vec<String> {
    let since = condition.last_transition_time.map(|time| format!("{time:.0}")).unwrap_or_default();
    let message =
        if condition.is_true() { condition.message.clone() } else { Condition::new(condition, Detail::Full).message() };
    vec![name.to_owned(), detail.to_owned(), since, message]
}

fn machines(objects: &[&str]) -> Option<Section> {
    let mut section = Section::new("Machines", "", &["MACHINE", "PHASE", "SINCE", "MESSAGE"]);
    for machine in objects.iter().filter_map(|json| api::decode::<cluster_api::Machine>(json).ok()) {
        let (name, status) = (&machine.metadata.name, &machine.status);
        let conditions = &status.v1beta2.as_deref().unwrap_or(status).conditions;
        match conditions.iter().find(|condition| condition.r#type == "Ready") {
            Some(ready) if ready.is_true() => {}
            Some(ready) => section.rows.push(condition_row(name, ready, &status.phase)),
            None => section.rows.push(vec![
                name.clone(),
                status.phase.clone(),
                String::new(),
                "It has no conditions yet.".to_owned(),
            ]),
        }
    }
    section.summary = format!("{} not ready", section.rows.len());
    if section.rows.is_empty() { None } else { Some(section) }
}

fn release(objects: &[&str]) -> Option<Section> {
    let flux::HelmRelease { metadata, status, .. } = api::decode(objects.first()?).ok()?;
    let (latest, observed) = (metadata.generation.unwrap_or(0), status.observed_generation.unwrap_or(0).max(0));
    let summary = format!("{}, at generation {observed} of {latest}", metadata.name);
    let mut section = Section::new("HelmRelease", summary, &["CONDITION", "STATUS", "SINCE", "MESSAGE"]);
    for condition in status.conditions.iter().filter(|c| matches!(c.r#type.as_str(), "Ready" | "Stalled")) {
        section.rows.push(condition_row(&condition.r#type, condition, &condition.status));
    }
    Some(section)
}
