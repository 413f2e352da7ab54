//! The display fields of a ClusterDeployment, and the overlay that shows them.

use schemars::{JsonSchema, generate::SchemaSettings};
use serde::Serialize;

use super::{Assessment, MESSAGE_LIMIT, Verdict, Word};
use crate::{
    api::policy::{Column, FieldType},
    overlay::{FieldSchema, Overlay},
    text,
};

const UNKNOWN: &str = "<unknown>";

#[derive(Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DisplayFields {
    /// The state of the cluster in one word. Run `statline why NAME` for the reason.
    ///
    /// Ready: the machines are up and every wanted service is deployed.
    /// Pending: k0rdent has not reported on it yet.
    /// DryRun: the configuration is only validated; no cluster is created.
    /// Provisioning: the cluster is coming up for the first time.
    /// Deploying: the machines are up, and some services are not ready yet.
    /// Updating: a change to the spec, a rollout or scaling is under way.
    /// Degraded: it came up, and now a machine, a service or a check is failing.
    /// Failed: a set-up step failed, or the cluster did not come up in time.
    /// Paused: reconciliation is paused.
    /// Deleting: the cluster is being deleted.
    /// Unknown: a condition is Unknown, or the object cannot be read.
    pub short_status: String,
    /// How many of the wanted services are deployed. Absent before k0rdent v1.3.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ready_services: Option<usize>,
    /// How many services this ClusterDeployment and the MultiClusterServices that select it want, each counted once.
    /// Absent before k0rdent v1.3.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total_services: Option<usize>,
    /// Deployed services out of wanted services, such as 3/5; `<unknown>` before k0rdent v1.3.
    pub services_ratio: String,
    /// How many of the desired nodes are ready. Absent when not known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ready_nodes: Option<i64>,
    /// How many control plane and worker nodes there should be. Absent when not known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total_nodes: Option<i64>,
    /// Ready nodes out of desired nodes, such as 4/5; `<unknown>` for adopted and regional clusters, and until
    /// Cluster API reports.
    pub nodes_ratio: String,
    /// When Failed or Degraded: the first cause, and how many more there are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error_summary: Option<String>,
}

impl DisplayFields {
    /// For an object that cannot be read.
    pub fn unknown() -> Self {
        Self::new(Word::Unknown, None, None, None)
    }

    fn new(word: Word, services: Option<(usize, usize)>, nodes: Option<(i64, i64)>, error: Option<String>) -> Self {
        Self {
            short_status: word.to_string(),
            ready_services: services.map(|(ready, _)| ready),
            total_services: services.map(|(_, total)| total),
            services_ratio: services.map_or(UNKNOWN.to_owned(), |(ready, total)| text::ratio(ready, total)),
            ready_nodes: nodes.map(|(ready, _)| ready),
            total_nodes: nodes.map(|(_, total)| total),
            nodes_ratio: nodes.map_or(UNKNOWN.to_owned(), |(ready, total)| text::ratio(ready, total)),
            error_summary: error,
        }
    }
}

impl From<&Assessment<'_>> for DisplayFields {
    fn from(Assessment { services, nodes, verdict }: &Assessment) -> Self {
        let services = services.as_ref().map(|services| (services.ready(), services.total()));
        Self::new(verdict.word, services, nodes.total(), error_summary(verdict))
    }
}

fn error_summary(verdict: &Verdict) -> Option<String> {
    let (first, rest) =
        verdict.causes.split_first().filter(|_| matches!(verdict.word, Word::Failed | Word::Degraded))?;
    let more = if rest.is_empty() { String::new() } else { format!(" (+{} more)", rest.len()) };
    Some(text::one_line(first, MESSAGE_LIMIT - more.len()) + &more)
}

pub fn overlay() -> Overlay {
    let settings = SchemaSettings::openapi3();
    let schema = settings.into_generator().into_root_schema_for::<DisplayFields>().to_value();
    let fields = schema["properties"].as_object().into_iter().flatten().map(|(name, property)| FieldSchema {
        name: name.clone(),
        r#type: if property["type"] == "integer" { FieldType::Integer } else { FieldType::String },
        description: property["description"].as_str().unwrap_or_default().to_owned(),
        selectable: name == "shortStatus",
    });
    let column = |name: &str, field: Option<&str>, wide: bool| Column {
        name: name.to_owned(),
        field: field.map(str::to_owned),
        wide,
        ..Column::default()
    };
    let columns = vec![
        column("Ready", None, false),
        column("Status", Some("shortStatus"), false),
        column("Services", Some("servicesRatio"), false),
        column("Nodes", Some("nodesRatio"), false),
        column("Template", None, false),
        column("Age", None, false),
        column("Errors", Some("errorSummary"), true),
        column("DryRun", None, true),
        column("Messages", None, true),
    ];
    Overlay { fields: fields.collect(), layouts: vec![columns], ..Overlay::default() }
}
