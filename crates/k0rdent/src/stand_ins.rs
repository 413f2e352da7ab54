//! Small CRDs for the kinds that the views read.

use serde_json::{Value, json};
use statline_core::{
    definitions::{definition, schema},
    overlay::{self, Crd, Overlay, PrinterColumn},
};

use crate::{
    Options,
    api::{cluster_api, k0rdent},
    fields,
    kinds::Kind,
    rollout,
};

/// The two targets come with their overlays on.
pub fn all() -> Result<Vec<Value>, overlay::Error> {
    let timeout = Options::default().provisioning_timeout;
    Ok(vec![
        with(cluster_deployments(), &fields::overlay(timeout))?,
        of(Kind::ServiceSet, schema::<k0rdent::ServiceSet>()),
        with(multi_cluster_services(), &rollout::overlay(timeout))?,
        of(Kind::Cluster, schema::<cluster_api::Cluster>()),
        of(Kind::MachinePool, schema::<cluster_api::MachineGroup>()),
        of(Kind::MachineDeployment, schema::<cluster_api::MachineGroup>()),
    ])
}

/// With the columns that k0rdent gives it.
pub fn cluster_deployments() -> Value {
    let mut crd = target(Kind::ClusterDeployment, schema::<k0rdent::ClusterDeployment>());
    crd["spec"]["names"]["shortNames"] = json!(["clusterd", "cld"]);
    crd["spec"]["versions"][0]["additionalPrinterColumns"] = json!([
        PrinterColumn::new("Ready", "string", &condition("Ready", "status")),
        PrinterColumn::new("Services", "string", &condition("ServicesInReadyState", "message")),
        PrinterColumn::new("Template", "string", ".spec.template"),
        PrinterColumn::new("Messages", "string", &condition("Ready", "message")),
        PrinterColumn::age(),
        PrinterColumn { priority: 1, ..PrinterColumn::new("DryRun", "string", ".spec.dryRun") },
    ]);
    crd
}

pub fn multi_cluster_services() -> Value {
    let mut crd = target(Kind::MultiClusterService, schema::<k0rdent::MultiClusterService>());
    crd["spec"]["scope"] = json!("Cluster");
    crd["spec"]["names"]["shortNames"] = json!(["mcs"]);
    crd["spec"]["versions"][0]["additionalPrinterColumns"] = json!([
        PrinterColumn::new("Clusters", "string", &condition("ClusterInReadyState", "message")),
        PrinterColumn::new("provider", "string", ".spec.serviceSpec.provider.name"),
        PrinterColumn::new("self-management", "boolean", ".spec.serviceSpec.provider.selfManagement"),
        PrinterColumn::age(),
    ]);
    crd
}

fn condition(r#type: &str, part: &str) -> String {
    format!(r#".status.conditions[?(@.type=="{type}")].{part}"#)
}

fn of(kind: Kind, schema: Value) -> Value {
    definition(&kind.crd(), &format!("{}/{}", kind.group(), kind.versions()[0]), &format!("{kind:?}"), schema)
}

/// A closed status, as in k0rdent, is what gives the display fields their types.
fn target(kind: Kind, mut schema: Value) -> Value {
    json_patch::merge(&mut schema["properties"]["status"], &json!({ "x-kubernetes-preserve-unknown-fields": null }));
    of(kind, schema)
}

fn with(mut crd: Value, overlay: &Overlay) -> Result<Value, overlay::Error> {
    let text = crd.to_string();
    let (overlaid, _) = Crd::parse(&text)?.with(overlay)?;
    crd["spec"]["versions"] = serde_json::from_str(&overlaid.versions_json())?;
    crd["metadata"]["annotations"] = json!(overlaid.metadata.annotations);
    Ok(crd)
}
