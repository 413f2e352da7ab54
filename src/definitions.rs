//! The CRDs that statline generates from its own types.

use kube::{CustomResourceExt, core::schema::StructuralSchemaRewriter};
use schemars::{JsonSchema, generate::SchemaSettings};
use serde_json::{Value, json};

use crate::{
    api::{cluster_api, k0rdent as kinds, policy::DisplayPolicy},
    overlay::{self, Crd, PrinterColumn},
    source::k0rdent::{self, Kind},
};

pub const WARNING: &str = "A small stand-in for demos, tests and clusters without k0rdent. \
    Never apply it over the real CRD: it would replace the real schema, and data would be lost.";

pub fn display_policy() -> Value {
    let mut crd = json!(DisplayPolicy::crd());
    unwrap_descriptions(&mut crd);
    crd
}

/// Stand-ins for the kinds that the k0rdent view reads. The ClusterDeployment comes with its overlay on.
pub fn standalone() -> Result<Vec<Value>, overlay::Error> {
    let mut deployments = cluster_deployments();
    let text = deployments.to_string();
    let (overlaid, _) = Crd::parse(&text)?.with(&k0rdent::overlay())?;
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
    let mut crd = definition(k0rdent::TARGET, "k0rdent.mirantis.com/v1beta1", "ClusterDeployment", schema);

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

/// What `preview` assumes of a CRD that is not among its files.
pub fn assumed(name: &str, api_version: &str, kind: &str) -> Value {
    definition(name, api_version, kind, json!({ "type": "object", "properties": { "status": { "type": "object" } } }))
}

fn definition(name: &str, api_version: &str, kind: &str, mut schema: Value) -> Value {
    let (plural, group) = name.split_once('.').unwrap_or_default();
    schema["description"] = json!(format!("{kind}. {WARNING}"));
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": { "name": name },
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": { "kind": kind, "plural": plural, "singular": kind.to_lowercase() },
            "versions": [{
                "name": api_version.rsplit('/').next(),
                "served": true,
                "storage": true,
                "subresources": { "status": {} },
                "schema": { "openAPIV3Schema": schema },
            }],
        },
    })
}

fn schema<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::openapi3().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let generator = settings.with_transform(StructuralSchemaRewriter).into_generator();
    let mut schema = generator.into_root_schema_for::<T>().to_value();
    schema["properties"].as_object_mut().into_iter().flat_map(|parts| parts.values_mut()).for_each(loosen);
    json_patch::merge(&mut schema, &json!({ "title": null }));
    unwrap_descriptions(&mut schema);
    schema
}

/// Our types are slices, so real manifests hold much more than they name, and defaults are not ours to give.
fn loosen(schema: &mut Value) {
    let is_object = schema["type"] == "object";
    let open = is_object.then_some(true);
    json_patch::merge(schema, &json!({ "default": null, "x-kubernetes-preserve-unknown-fields": open }));
    schema.get_mut("items").map(loosen);
    schema
        .get_mut("properties")
        .and_then(Value::as_object_mut)
        .into_iter()
        .flat_map(|p| p.values_mut())
        .for_each(loosen);
}

/// Doc comments break lines where the source does, and `kubectl explain` wraps them again.
fn unwrap_descriptions(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(unwrap_descriptions),
        Value::Object(object) => object.iter_mut().for_each(|(key, value)| match value {
            Value::String(text) if key == "description" => *text = text.replace('\n', " "),
            _ => unwrap_descriptions(value),
        }),
        _ => {}
    }
}
