//! What `why` says about a cluster.

use std::collections::BTreeSet;

use statline_core::{
    source::{
        Purpose,
        explanation::{Cause, Explanation, Section},
    },
    text,
};

use crate::{
    facts::Facts,
    fields::DisplayFields,
    kinds::Kind,
    lookups,
    nodes::Role,
    presences::Presences,
    reasons::{Reason, Verdict},
    region,
    services::{DesiredService, Services, State},
};

pub fn verdict(verdict: Verdict, explanation: &mut Explanation) {
    let meaning = verdict.reason.properties().meaning;
    verdict.explain(Some(meaning), explanation);
    drop_repeats(&mut explanation.causes);
}

/// kcm's summary and the Cluster's Available are lists of much the same items.
fn drop_repeats(causes: &mut Vec<Cause>) {
    let mut said = BTreeSet::new();
    for cause in causes.iter_mut().filter(|cause| cause.objects.is_empty()) {
        let message = std::mem::take(&mut cause.message);
        let mut items: Vec<&str> = message.trim_start_matches("* ").split("\n* ").collect();
        items.retain(|item| said.insert(item.to_string()));
        if !items.is_empty() {
            cause.message = format!("{}{}", if message.starts_with("* ") { "* " } else { "" }, items.join("\n* "));
        }
    }
    causes.retain(|cause| !cause.message.is_empty());
}

pub fn unreadable(error: &str, explanation: &mut Explanation) {
    explanation.because = Some(Reason::Unreadable.properties().meaning.to_owned());
    explanation.causes.push(Cause::new(error, None));
}

pub fn cluster(facts: &Facts, decided: Verdict, explanation: &mut Explanation) {
    let fields = DisplayFields::new(facts, &decided, None);
    verdict(decided, explanation);
    explanation.sections.push(services(facts, fields.services_ratio));
    explanation.sections.push(nodes(facts, fields.nodes_ratio));
    explanation.sections.extend(region::unread(facts.cd, facts.fleet).as_deref().map(unread_region));
    explanation.lookups = lookups::of(facts);
}

pub fn unread_region(name: &str) -> Section {
    let note = format!(
        "Its Cluster API and Sveltos objects are out of sight. To see them, add --region {name}=KUBECONFIG,\n\
         and for the table name it in the chart's k0rdent.regions."
    );
    Section { note: Some(note), ..Section::new("Region", name, &[]) }
}

pub const UNTRACED: &str =
    "Some go by k0rdent's reports alone, since Sveltos's objects are out of sight or another provider deploys them.";

fn services(facts: &Facts, ratio: String) -> Section {
    let mut section = Section::new("Services", ratio, &["SERVICE", "STATE", "WANTED", "DEPLOYED", "SOURCE", "MESSAGE"]);
    let Some(services) = &facts.services else {
        let note =
            if facts.outage.is_some() { OUTAGE } else { "The ServiceSets, or what confirms them, cannot be read." };
        section.note = Some(note.to_owned());
        return section;
    };
    for entries in services.by_service() {
        section.rows.extend(service_row(entries));
    }
    section.rows.extend(removal_rows(services));
    if services.entries.iter().any(|entry| entry.finding.set.is_some() && !entry.finding.is_traced) {
        section.note = Some(UNTRACED.to_owned());
    }
    section
}

const OUTAGE: &str = "Nothing is known of them while the region does not answer.";

fn service_row(entries: &[DesiredService]) -> Option<Vec<String>> {
    let DesiredService { service, finding, .. } = entries.iter().max_by_key(|entry| entry.finding.state)?;
    let state = match finding.state {
        State::Ready => "Deployed".to_owned(),
        state => format!("{state:?}"),
    };
    let templates = distinct(entries.iter().map(|entry| entry.service.template.to_string()));
    let sources = distinct(entries.iter().map(|entry| source_name(entry.source)));
    let running = finding.running().unwrap_or("-".to_owned());
    Some(vec![service.id.to_string(), state, templates, running, sources, finding.remark.to_string()])
}

fn removal_rows(services: &Services) -> Vec<Vec<String>> {
    let mut rows = Vec::new();
    for removal in &services.removals {
        let state = if removal.failure.is_some() { "RemovalFailed" } else { "Removing" };
        let source = source_name(&removal.delivery.set.source);
        for release in &removal.releases {
            let cells = [&release.to_string(), state, "-", "-", &source, removal.failure.unwrap_or_default()];
            rows.push(cells.map(str::to_owned).into());
        }
    }
    rows
}

fn source_name(source: &str) -> String {
    match source {
        "" => "ClusterDeployment".to_owned(),
        name => format!("MultiClusterService/{name}"),
    }
}

fn distinct(texts: impl Iterator<Item = String>) -> String {
    Vec::from_iter(BTreeSet::from_iter(texts)).join(", ")
}

fn nodes(facts: &Facts, ratio: String) -> Section {
    let mut section = Section::new("Nodes", ratio, &["ROLE", "READY", "SOURCE"]);
    let note = match facts.cluster {
        _ if facts.outage.is_some() => OUTAGE,
        None if facts.host.is_none() => "Its Cluster is in a regional cluster.",
        None if facts.sveltos.is_some() => "It is adopted, so nothing here counts its nodes.",
        None => "No Cluster is in sight for it.",
        Some(_) if facts.fleet.gap(Kind::OF_NODES, Purpose::Show).is_some() => "Its machines cannot be listed.",
        Some(_) if facts.nodes.parts.is_empty() => "The Cluster does not say how many there should be.",
        Some(_) => {
            let cluster = facts.cluster_name;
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
