//! Small CRDs for the kinds that the k0rdent views read.

use serde_json::{Value, json};

use super::{CLUSTER_DEPLOYMENTS, Kind};
use crate::{
    api::{cluster_api, k0rdent as kinds},
    definitions::{definition, schema},
    overlay::{self, Crd, PrinterColumn},
};

/// Stand-ins for the kinds that the k0rdent view reads. The ClusterDeployment comes with its overlay on.
pub fn all() -> Result<Vec<Value>, overlay::Error> {
    let mut deployments = cluster_deployments();
    let text = deployments.to_string();
    let (overlaid, _) = Crd::parse(&text)?.with(&super::overlay())?;
    deployments["spec"]["versions"] = serde_json::from_str(&overlaid.versions_json())?;
    deployments["metadata"]["annotations"] = json!(overlaid.metadata.annotations);

    let others = Kind::ALL.map(|kind| {
        let schema = match kind {
            Kind::ServiceSet => schema::<kinds::ServiceSet>(),
            Kind::MultiClusterService => schema::<kinds::MultiClusterService>(),
            Kind::Cluster => schema::<cluster_api::Cluster>(),
            Kind::MachinePool | Kind::MachineDeployment => schema::<cluster_api::MachineGroup>(),
        };
        let api_version = format!("{}/{}", kind.group(), kind.versions()[0]);
        let mut crd = definition(&kind.crd(), &api_version, kind.name(), schema);
        if kind == Kind::MultiClusterService {
            crd["spec"]["scope"] = json!("Cluster");
        }
        crd
    });
    Ok(std::iter::once(deployments).chain(others).collect())
}

/// A ClusterDeployment CRD with the columns that k0rdent gives it.
pub fn cluster_deployments() -> Value {
    let mut schema = schema::<kinds::ClusterDeployment>();
    // A closed status, as in k0rdent, is what gives the display fields their types.
    json_patch::merge(&mut schema["properties"]["status"], &json!({ "x-kubernetes-preserve-unknown-fields": null }));
    let mut crd = definition(CLUSTER_DEPLOYMENTS, "k0rdent.mirantis.com/v1beta1", "ClusterDeployment", schema);

    let condition = |r#type: &str, part: &str| format!(r#".status.conditions[?(@.type=="{type}")].{part}"#);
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
