//! `statline why`.

use anyhow::{Result, bail};
use jiff::Timestamp;

use super::{print, snapshot::Source};
use crate::{
    api::{self, k0rdent::ClusterDeployment},
    render::table,
    source::k0rdent::{self, Assessment, Deployment, DisplayFields, Nodes, Services},
    text,
};

#[derive(clap::Args)]
pub struct Args {
    /// The ClusterDeployment
    name: String,
    #[command(flatten)]
    source: Source,
}

pub async fn run(Args { name, source }: Args) -> Result<()> {
    let snapshot = source.snapshot(Some(k0rdent::TARGET), &[]).await?;
    let all = snapshot.targets.values().flat_map(|target| &target.objects);
    let object = match all.filter(|(key, _)| key.name == name).collect::<Vec<_>>().as_slice() {
        [(_, object)] => object.to_string(),
        [] => {
            let place =
                snapshot.namespace.map(|namespace| format!(" in the namespace {namespace}")).unwrap_or_default();
            bail!("there is no ClusterDeployment {name}{place}")
        }
        several => {
            let namespaces: Vec<&str> = several.iter().map(|(key, _)| key.namespace.as_str()).collect();
            bail!("{name} is in the namespaces {}; choose one with -n", namespaces.join(", "))
        }
    };
    let cd = Deployment::from(api::decode::<ClusterDeployment>(&object)?);
    let assessment = k0rdent::assess(&cd, &snapshot.fleet, source.rules.built_in().timeout, Timestamp::now());
    print(explain(&cd, &assessment))
}

fn explain(cd: &Deployment, assessment: &Assessment) -> String {
    let (fields, Assessment { services, nodes, verdict }) = (DisplayFields::from(assessment), assessment);
    let mut lines =
        vec![format!("{} is {}", cd.key, verdict.word), format!("  Rule {}: {}.", verdict.rule, verdict.because)];
    lines.extend(verdict.causes.iter().map(|cause| format!("  - {}", text::one_line(cause, 400))));
    lines.extend(verdict.expires.map(|time| format!("  The timeout ends at {time:.0}.")));
    lines.push(format!("\nServices: {}", fields.services_ratio));
    lines.extend(services.as_ref().map_or(vec!["  This k0rdent has no ServiceSets.".to_owned()], service_lines));
    lines.push(format!("\nNodes: {}", fields.nodes_ratio));
    lines.extend(node_lines(cd, nodes));
    lines.join("\n") + "\n"
}

fn service_lines(services: &Services) -> Vec<String> {
    let rows = services.wanted.iter().map(|(id, service)| {
        let mut sources: Vec<String> = (service.sources.iter())
            .map(|source| source.map_or("ClusterDeployment".to_owned(), |name| format!("MultiClusterService/{name}")))
            .collect();
        sources.sort();
        sources.dedup();
        let (state, message) =
            service.report.map_or(("Waiting", "no ServiceSet reports on it yet"), |r| (&r.state, &r.failure));
        [id.to_string(), state.to_owned(), sources.join(", "), message.to_owned()]
    });
    indented_table(["SERVICE", "STATE", "SOURCE", "MESSAGE"], rows)
}

fn node_lines(cd: &Deployment, nodes: &Nodes) -> Vec<String> {
    let reason = match nodes.cluster {
        None if cd.regional => "Its Cluster is in a regional cluster.".to_owned(),
        None => "There is no Cluster API Cluster for it: it is adopted, or not created yet.".to_owned(),
        Some((key, _)) if nodes.parts.is_empty() => format!("The Cluster {key} does not say how many there should be."),
        Some((key, _)) => {
            let rows = nodes.parts.iter().map(|part| {
                let source = part.name.map_or(format!("Cluster/{}", key.name), |name| format!("{}/{name}", part.role));
                let role = if part.name.is_some() { "workers" } else { part.role };
                [role.to_owned(), text::ratio(part.ready, part.desired), source]
            });
            return indented_table(["ROLE", "READY", "SOURCE"], rows);
        }
    };
    vec![format!("  {reason}")]
}

fn indented_table<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> Vec<String> {
    let rows: Vec<Vec<String>> = std::iter::once(header.map(str::to_owned)).chain(rows).map(Vec::from).collect();
    let lines = if rows.len() > 1 { table::align(&rows) } else { String::new() };
    lines.lines().map(|line| format!("  {}", line.trim_end())).collect()
}
