//! The display fields of a ClusterDeployment, and the overlay that shows them.

use std::collections::BTreeMap;

use jiff::SignedDuration;
use schemars::{JsonSchema, generate::SchemaSettings};
use serde::Serialize;
use serde_json::{Value, json};
use statline_core::{
    api::policy::{Column, FieldType},
    overlay::{FieldSchema, Overlay},
    source::{
        Fields, REASON, SINCE, WORD,
        explanation::Cause,
        status::{Standing, Word},
    },
    text,
};

use crate::{
    facts::Facts,
    gist,
    reasons::{Clock, Reason, ShownOn, Verdict},
    region,
};

pub const UNKNOWN: &str = "<unknown>";
/// The overlay's setting that tells the commands which timeout the installed controller has.
const TIMEOUT_SETTING: &str = "provisioningTimeout";

#[derive(Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DisplayFields {
    /// The state of the cluster in one word. Run `statline why NAME` for the causes.
    ///
    /// Ready: the cluster is up, at the current spec, and every wanted service is deployed.
    /// Pending: k0rdent has not reported on it yet.
    /// DryRun: the configuration is only validated, or its services have syncMode DryRun.
    /// Provisioning: the cluster is coming up for the first time.
    /// Deploying: the machines are up, and some services are not ready yet.
    /// Updating: a change to the spec, a rollout or scaling is under way.
    /// Degraded: it came up, and now something is failing or stuck.
    /// Failed: it never came up, and a set-up step fails or the start is stuck.
    /// Paused: reconciliation is paused, or its HelmRelease is suspended, and nothing has failed.
    /// Deleting: the cluster is being deleted.
    /// Unknown: the evidence is missing or old, its region has just stopped answering, or the object cannot be read.
    pub short_status: String,
    #[serde(flatten)]
    pub standing: Standing,
    /// When Failed or Degraded: the first cause, and how many more there are. When Deleting: what it waits for.
    pub error_summary: Option<String>,
    /// How many of the wanted services are deployed at the wanted template, with the wanted values. Absent when not known.
    pub ready_services: Option<usize>,
    /// How many services this ClusterDeployment and the MultiClusterServices that select it want, each counted once.
    /// Absent when not known.
    pub total_services: Option<usize>,
    /// Deployed services out of wanted services, such as 3/5; `<unknown>` before k0rdent v1.3, and while its region
    /// does not answer.
    pub services_ratio: String,
    /// How many of the desired nodes are ready. Absent when not known.
    pub ready_nodes: Option<i64>,
    /// How many control plane and worker nodes there should be. Absent when not known.
    pub total_nodes: Option<i64>,
    /// Ready nodes out of desired nodes, such as 4/5; `<unknown>` for adopted clusters, for those in a region that
    /// statline cannot read, and until Cluster API reports.
    pub nodes_ratio: String,
}

impl DisplayFields {
    /// For an object that cannot be read.
    pub fn unknown(clock: &Clock) -> Self {
        let verdict = Verdict::new(Word::Unknown, Reason::Unreadable);
        Self::with_counts(&verdict, Standing::new(&verdict, clock, None, None), None, None)
    }

    /// `about` is the generation that the verdict is about.
    pub fn new(facts: &Facts, verdict: &Verdict, about: Option<i64>) -> Self {
        let services = facts.services.as_ref().map(|services| (services.ready(), services.total()));
        let standing = Standing::new(verdict, &facts.clock, about, facts.cd.generation);
        Self::with_counts(verdict, standing, services, facts.nodes.total())
    }

    fn with_counts(
        verdict: &Verdict,
        standing: Standing,
        services: Option<(usize, usize)>,
        nodes: Option<(i64, i64)>,
    ) -> Self {
        Self {
            short_status: verdict.word.to_string(),
            standing,
            error_summary: error_summary(verdict),
            ready_services: services.map(|(ready, _)| ready),
            total_services: services.map(|(_, total)| total),
            services_ratio: services.map_or(UNKNOWN.to_owned(), |(ready, total)| text::ratio(ready, total)),
            ready_nodes: nodes.map(|(ready, _)| ready),
            total_nodes: nodes.map(|(_, total)| total),
            nodes_ratio: nodes.map_or(UNKNOWN.to_owned(), |(ready, total)| text::ratio(ready, total)),
        }
    }
}

/// It has only the gist of the first cause.
pub fn error_summary(verdict: &Verdict) -> Option<String> {
    if !verdict.word.has_error_summary() {
        return None;
    }
    let mut causes = verdict.causes.clone();
    let Cause { message, .. } = causes.first_mut()?;
    *message = gist::of(region::without_details(message));
    Verdict::new(verdict.word, verdict.reason).with(causes).error_summary()
}

/// The fields that have a value.
pub fn to_fields(values: &impl Serialize) -> Fields {
    let Value::Object(mut fields) = json!(values) else { return Fields::new() };
    fields.retain(|_, value| !value.is_null());
    fields
}

pub fn overlay(timeout: SignedDuration) -> Overlay {
    let columns = vec![
        column("Ready", None, false),
        column("Status", Some(WORD), false),
        column("Services", Some("servicesRatio"), false),
        column("Nodes", Some("nodesRatio"), false),
        column("Template", None, false),
        column("Age", None, false),
        column("Since", Some(SINCE), true),
        column("Reason", Some(REASON), true),
        column("Errors", Some("errorSummary"), true),
        column("DryRun", None, true),
        column("Messages", None, true),
    ];
    overlay_of::<DisplayFields>(ShownOn::Clusters, columns, timeout)
}

pub fn column(name: &str, field: Option<&str>, wide: bool) -> Column {
    Column { name: name.to_owned(), field: field.map(str::to_owned), wide, ..Column::default() }
}

/// The overlay of one view, with the fields of `T` as its doc comments describe them.
pub fn overlay_of<T: JsonSchema>(view: ShownOn, columns: Vec<Column>, timeout: SignedDuration) -> Overlay {
    let schema = SchemaSettings::openapi3().into_generator().into_root_schema_for::<T>().to_value();
    let mut fields = Vec::new();
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        let mut description = property["description"].as_str().unwrap_or_default().to_owned();
        if name == REASON {
            description += &format!("\n\nstatline's timeout here is {timeout:#}.\n");
            for reason in Reason::all() {
                let properties = reason.properties();
                if [view, ShownOn::Both].contains(&properties.shown_on) {
                    description += &format!("\n{reason}: {}", properties.meaning);
                }
            }
        }
        let r#type = match property["type"].as_str() {
            Some("integer") => FieldType::Integer,
            _ if name == SINCE => FieldType::Date,
            _ => FieldType::String,
        };
        fields.push(FieldSchema {
            name: name.clone(),
            r#type,
            description,
            selectable: name == WORD || name == REASON,
        });
    }
    let settings = BTreeMap::from([(TIMEOUT_SETTING.to_owned(), format!("{timeout:#}"))]);
    Overlay { fields, layouts: vec![columns], settings, ..Overlay::default() }
}

/// The timeout of the controller that keeps an overlay with these settings.
pub fn installed_timeout(settings: &BTreeMap<String, String>) -> Option<SignedDuration> {
    settings.get(TIMEOUT_SETTING)?.parse().ok()
}
