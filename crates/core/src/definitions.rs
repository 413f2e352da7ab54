//! The CRDs that statline generates from its own types.

use kube::{CustomResourceExt, core::schema::StructuralSchemaRewriter};
use schemars::{JsonSchema, generate::SchemaSettings};
use serde_json::{Value, json};

use crate::api::policy::DisplayPolicy;

pub const WARNING: &str = "A small stand-in for demos and tests. \
    Never apply it over the real CRD: it would replace the real schema, and data would be lost.";

pub fn display_policy() -> Value {
    let mut crd = json!(DisplayPolicy::crd());
    unwrap_descriptions(&mut crd);
    crd
}

/// What a command assumes of a CRD that it cannot read.
pub fn assumed(name: &str, api_version: &str, kind: &str, namespaced: bool) -> Value {
    let schema = json!({ "type": "object", "properties": { "status": { "type": "object" } } });
    let mut crd = definition(name, api_version, kind, schema);
    if !namespaced {
        crd["spec"]["scope"] = json!("Cluster");
    }
    crd
}

pub fn definition(name: &str, api_version: &str, kind: &str, mut schema: Value) -> Value {
    let (plural, group) = name.split_once('.').unwrap_or((name, ""));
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

pub fn schema<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::openapi3().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let generator = settings.with_transform(StructuralSchemaRewriter).into_generator();
    let mut schema = generator.into_root_schema_for::<T>().to_value();
    loosen_children(&mut schema);
    json_patch::merge(&mut schema, &json!({ "title": null }));
    unwrap_descriptions(&mut schema);
    schema
}

/// Our types are slices, so real manifests hold much more than they name, and defaults are not ours to give.
fn loosen(schema: &mut Value) {
    json_patch::merge(schema, &json!({ "default": null }));
    if schema["type"] == "object" {
        schema["x-kubernetes-preserve-unknown-fields"] = json!(true);
    }
    loosen_children(schema);
}

fn loosen_children(schema: &mut Value) {
    if let Some(items) = schema.get_mut("items") {
        loosen(items);
    }
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.values_mut().for_each(loosen);
    }
}

/// Doc comments break lines where the source does, and `kubectl explain` wraps them again.
fn unwrap_descriptions(value: &mut Value) {
    if let Some(Value::String(text)) = value.get_mut("description") {
        *text = text.replace('\n', " ");
    }
    match value {
        Value::Array(items) => items.iter_mut().for_each(unwrap_descriptions),
        Value::Object(object) => object.values_mut().for_each(unwrap_descriptions),
        _ => {}
    }
}
