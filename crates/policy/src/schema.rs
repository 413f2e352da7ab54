//! Finds the paths that a policy reads and its CRD lacks. With `.?` and `orValue`, such a slip is no error, only a
//! wrong cell.

use serde_json::Value;
use statline_cel::{EVERY_KEY, Reads};
use statline_core::api::policy::DisplayPolicySpec;

use crate::{field_names, rules::Rules, scope};

/// The dotted paths below `self` that no version of `crd` has a place for.
pub fn paths_not_in(crd: &Value, spec: &DisplayPolicySpec) -> Vec<String> {
    let Ok(scope) = scope(spec) else { return Vec::new() };
    let Ok(rules) = Rules::compile(spec, &scope) else { return Vec::new() };
    let fields = Vec::from_iter(spec.fields.iter().filter_map(|field| scope.compile(&field.expression).ok()));
    let reads = crate::reads_of("self", &Vec::from_iter(fields.iter().chain(rules.programs()))).unwrap_or_default();

    let versions = crd["spec"]["versions"].as_array().into_iter().flatten();
    let schemas = Vec::from_iter(versions.map(|version| &version["schema"]["openAPIV3Schema"]));
    let mut lacking = Vec::new();
    walk("", &reads, &schemas, &mut lacking);
    // The conventions look in every usual place.
    lacking.retain(|path| !crate::conventions::READS.contains(&path.as_str()) || !calls_the_conventions(spec));
    let ours = field_names(spec);
    lacking.retain(|path| path.strip_prefix("status.").is_none_or(|name| ours.iter().all(|field| field != name)));
    lacking
}

fn calls_the_conventions(spec: &DisplayPolicySpec) -> bool {
    let text = serde_json::to_string(spec).unwrap_or_default();
    crate::FUNCTIONS.iter().any(|function| text.contains(&format!("{}(", function.name)))
}

fn walk(path: &str, reads: &Reads, schemas: &[&Value], lacking: &mut Vec<String>) {
    let Reads::Parts(parts) = reads else { return };
    let mut objects = Vec::new();
    for mut schema in schemas.iter().copied() {
        while let Some(items) = schema.get("items") {
            schema = items;
        }
        if schema["x-kubernetes-preserve-unknown-fields"] == true || schema["additionalProperties"] == true {
            return;
        }
        objects.push(schema);
    }
    for (name, below) in parts {
        if name == EVERY_KEY || (path.is_empty() && ["apiVersion", "kind", "metadata"].contains(&name.as_str())) {
            continue;
        }
        let places =
            objects.iter().filter_map(|object| object["properties"].get(name).or(object.get("additionalProperties")));
        let places = Vec::from_iter(places);
        if places.is_empty() {
            lacking.push(format!("{path}{name}"));
        } else {
            walk(&format!("{path}{name}."), below, &places, lacking);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::spec;

    #[test]
    fn only_a_path_that_no_object_can_have_is_named() {
        let crd = fixtures::widgets(
            "properties: {parts: {type: array, items: {type: object, properties: {name: {type: string}}}},
                          byZone: {type: object, additionalProperties: {type: integer}}}",
        );
        for (expression, expected) in [
            ("self.status.?readyReplica.orValue(0)", "status.readyReplica"),
            ("size(self.status.parts.filter(part, part.?nmae.hasValue()))", "status.parts.nmae"),
            ("self.status.readyReplicas + self.status.byZone.a + self.spec.any.thing + size(self.metadata.labels)", ""),
            ("size(conventions(self).reason)", ""),
        ] {
            let policy = spec(&format!("fields: [{{name: count, type: integer, expression: '{expression}'}}]"));
            assert_eq!(paths_not_in(&crd, &policy).join(" "), expected, "{expression}");
        }
    }
}
