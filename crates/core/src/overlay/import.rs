//! Turns a JSON Schema, an OpenAPI document or a CRD into a policy's descriptions.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::{
    overlay::{self, Crd, Fit},
    text,
};

const DEFINITIONS: [&str; 3] = ["/definitions", "/$defs", "/components/schemas"];
/// What a description costs in a CRD beyond its text and its name: a typeless property, or a mark.
const OVERHEAD: usize = 85;
const LONGEST_TEXT: usize = 600;
const DEEPEST_PATH: usize = 16;
const REPEAT_HANDICAP: usize = 2;
/// Bounds the walk where the CRD describes nearly everything, so that the budget never ends it.
const MOST_VISITS: usize = 100_000;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the schema has no definition {0}; it has {1}")]
    NoRoot(String, String),
    #[error("{0} could be any of {1}")]
    AmbiguousRoot(String, String),
    #[error("the definition {0} has no properties")]
    NoProperties(String),
    #[error("the file has no CustomResourceDefinition of {0}; it has {1}")]
    NoCrd(String, String),
    #[error("the CustomResourceDefinition of {0} has no schema")]
    NoSchema(String),
}

#[derive(Debug, Default)]
pub struct Import {
    /// The text of the kind itself.
    pub description: Option<String>,
    pub descriptions: BTreeMap<String, String>,
    /// The paths that were left out, each with all that is below it, by reason.
    pub left_out: BTreeMap<&'static str, Vec<String>>,
}

/// The order in which fields get a share of the budget. A field never comes before its parent.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// Inside one of Kubernetes' own types, which are documented elsewhere.
    embedded: bool,
    /// The depth, plus a handicap if it is `repeated`.
    distance: usize,
    /// Of two uses of a type at one depth, the shorter path tends to be the usual one.
    length: usize,
    path: String,
    depth: usize,
    /// Inside a type that is already described elsewhere.
    repeated: bool,
}

/// A field's schema with its references followed and its lists and maps looked through.
#[derive(Default)]
struct Resolved<'a> {
    description: Option<&'a str>,
    r#type: String,
    references: Vec<&'a str>,
    properties: BTreeMap<&'a str, &'a Value>,
    dangling: bool,
}

/// The schema of the CRD that has `name` as its name or its kind: of `version` if it has that, else of the one stored.
pub fn schema_of_crd<'a>(crds: &[&'a Value], name: &str, version: Option<&str>) -> Result<&'a Value, Error> {
    let names = |crds: Vec<&Value>| {
        let names: Vec<_> = crds.iter().filter_map(|crd| crd["metadata"]["name"].as_str()).collect();
        text::one_line(&names.join(", "), 300)
    };
    let is_named = |crd: &&Value| crd["metadata"]["name"] == name || crd["spec"]["names"]["kind"] == name;
    let found: Vec<_> = crds.iter().copied().filter(is_named).collect();
    let spec = match found.as_slice() {
        [crd] => &crd["spec"],
        [] => return Err(Error::NoCrd(name.to_owned(), names(crds.to_vec()))),
        _ => return Err(Error::AmbiguousRoot(name.to_owned(), names(found))),
    };
    let mut versions: Vec<_> = spec["versions"].as_array().into_iter().flatten().collect();
    versions.sort_by_key(|candidate| (candidate["name"].as_str() != version, candidate["storage"] != true));
    // In apiextensions.k8s.io/v1beta1 the versions may share one schema.
    let holders = versions.into_iter().map(|version| &version["schema"]).chain([&spec["validation"]]);
    let mut schemas = holders.filter_map(|holder| holder.get("openAPIV3Schema"));
    schemas.find(|schema| schema["properties"].is_object()).ok_or_else(|| Error::NoSchema(name.to_owned()))
}

/// With `crd`, spends nothing on fields that the owner describes or that the CRD has no place for.
pub fn import(document: &Value, root: &str, mut crd: Option<Crd>, budget: usize) -> Result<Import, Error> {
    let (root_reference, root_schema) = find_root(document, root)?;
    let is_embedded = |reference: &&str| is_kubernetes(reference) && !is_kubernetes(&root_reference);

    let mut import = Import::default();
    let mut leave_out = |reason: &'static str, path: String| import.left_out.entry(reason).or_default().push(path);
    let mut queue = BTreeMap::from([(Rank::default(), (root_schema, vec![root_reference.as_str()]))]);
    let mut described: BTreeSet<&str> = BTreeSet::new();
    let (mut spent, mut visits) = (0, 0);

    while let Some((rank, (schema, ancestors))) = queue.pop_first() {
        visits += 1;
        let mut field = Resolved::default();
        field.resolve(document, schema, 0);
        if rank.depth == 0 && field.properties.is_empty() {
            return Err(Error::NoProperties(root.to_owned()));
        }
        if rank.depth == 0 {
            let is_wanted = crd.as_mut().is_none_or(|crd| overlay::fit(crd, "") == Fit::Added);
            let text = text::one_line(schema["description"].as_str().unwrap_or_default(), LONGEST_TEXT);
            if is_wanted && !text.is_empty() && text.len() + OVERHEAD <= budget {
                spent += text.len() + OVERHEAD;
                import.description = Some(text);
            }
        } else {
            let text = field.text();
            let name = rank.path.rsplit('.').next().unwrap_or_default();
            // The policy holds the whole path, and the CRD only the name.
            let cost = text.len() + rank.path.len().max(OVERHEAD + name.len());
            if spent + cost > budget || visits > MOST_VISITS {
                // Nothing of a later rank may take the place of this.
                for rank in std::iter::once(rank).chain(queue.into_keys()) {
                    leave_out("over the budget", rank.path);
                }
                break;
            }
            match crd.as_mut().map_or(Fit::Added, |crd| overlay::fit(crd, &rank.path)) {
                Fit::Added => {
                    spent += cost;
                    import.descriptions.insert(rank.path.clone(), text);
                }
                Fit::Described => {}
                Fit::Nowhere => {
                    leave_out("not in the CRD", rank.path);
                    continue;
                }
            }
        }
        if field.dangling {
            leave_out("below a $ref that is not in the file", rank.path.clone());
        }
        if field.references.iter().any(|reference| ancestors.contains(reference)) || rank.depth == DEEPEST_PATH {
            leave_out("below a type that contains itself, or too deep", rank.path);
            continue;
        }

        let embedded = rank.embedded || field.references.iter().any(is_embedded);
        let repeated = rank.repeated || field.references.last().is_some_and(|name| !described.insert(name));
        let (depth, distance) = (rank.depth + 1, rank.depth + 1 + if repeated { REPEAT_HANDICAP } else { 0 });
        for (name, schema) in field.properties {
            let path = if rank.depth == 0 { name.to_owned() } else { format!("{}.{name}", rank.path) };
            if name.is_empty() || name.contains('.') {
                leave_out("with a dot in the name", path);
            } else if rank.depth > 0 || !matches!(name, "apiVersion" | "kind" | "metadata") {
                let ancestors = [ancestors.as_slice(), &field.references].concat();
                queue.insert(
                    Rank { embedded, distance, length: path.len(), path, depth, repeated },
                    (schema, ancestors),
                );
            }
        }
    }
    Ok(import)
}

fn is_kubernetes(reference: &str) -> bool {
    reference.rsplit('/').next().is_some_and(|name| name.starts_with("io.k8s.api"))
}

/// Finds a definition by its whole name, by the end of it, or by a reference such as `#`.
fn find_root<'a>(document: &'a Value, root: &str) -> Result<(String, &'a Value), Error> {
    if let Some(schema) = root.strip_prefix('#').and_then(|pointer| document.pointer(pointer)) {
        return Ok((root.to_owned(), schema));
    }
    let all: Vec<(&String, String, &Value)> = (DEFINITIONS.iter())
        .filter_map(|place| Some((place, document.pointer(place)?.as_object()?)))
        .flat_map(|(place, all)| all.iter().map(move |(name, schema)| (name, format!("#{place}/{name}"), schema)))
        .collect();
    let having = |test: &dyn Fn(&str) -> bool| all.iter().filter(|(name, ..)| test(name)).collect::<Vec<_>>();
    let names = |found: Vec<&(&String, String, &Value)>| match found.as_slice() {
        [] => "none".to_owned(),
        _ => text::one_line(&found.iter().map(|(name, ..)| name.as_str()).collect::<Vec<_>>().join(", "), 300),
    };

    let exact = having(&|name| name == root);
    let found = if exact.is_empty() { having(&|name| name.ends_with(&format!(".{root}"))) } else { exact };
    match found.as_slice() {
        [(_, reference, schema)] => Ok((reference.clone(), schema)),
        [] => {
            let similar = having(&|name| name.to_lowercase().contains(&root.to_lowercase()));
            Err(Error::NoRoot(root.to_owned(), names(if similar.is_empty() { having(&|_| true) } else { similar })))
        }
        _ => Err(Error::AmbiguousRoot(root.to_owned(), names(found))),
    }
}

impl<'a> Resolved<'a> {
    fn resolve(&mut self, document: &'a Value, schema: &'a Value, depth: usize) {
        if depth > 32 {
            return;
        }
        self.description = self.description.or(schema["description"].as_str()).or(schema["title"].as_str());
        let properties = schema["properties"].as_object().into_iter().flatten();
        self.properties.extend(properties.map(|(name, schema)| (name.as_str(), schema)));

        if let Some(reference) = schema["$ref"].as_str() {
            match reference.strip_prefix('#').and_then(|pointer| document.pointer(pointer)) {
                Some(_) if self.references.contains(&reference) => {}
                Some(target) => {
                    self.references.push(reference);
                    self.resolve(document, target, depth + 1);
                }
                None => self.dangling = true,
            }
        }
        let mut types = BTreeSet::new();
        for part in ["allOf", "anyOf", "oneOf"].iter().filter_map(|key| schema[key].as_array()).flatten() {
            self.resolve(document, part, depth + 1);
            types.insert(std::mem::take(&mut self.r#type));
        }
        let named = schema["type"].as_array().map_or(std::slice::from_ref(&schema["type"]), Vec::as_slice);
        types.extend(named.iter().filter_map(Value::as_str).map(str::to_owned));
        if schema["x-kubernetes-int-or-string"] == true {
            types.extend(["integer", "string"].map(str::to_owned));
        }
        types.insert(std::mem::take(&mut self.r#type));
        types.retain(|r#type| !matches!(r#type.as_str(), "" | "null"));
        self.r#type = Vec::from_iter(types).join(" or ");

        for (key, prefix) in [("items", "[]"), ("additionalProperties", "map[string]")] {
            if schema[key].is_object() && !schema["properties"].is_object() {
                self.r#type.clear();
                self.resolve(document, &schema[key], depth + 1);
                self.r#type = format!("{prefix}{}", self.type_name());
            }
        }
    }

    fn type_name(&self) -> &str {
        match self.r#type.as_str() {
            "" if self.properties.is_empty() => "any",
            "" => "object",
            name => name,
        }
    }

    /// In a schemaless part `kubectl explain` has no type to show, so the text states it.
    fn text(&self) -> String {
        let description = text::one_line(self.description.unwrap_or_default(), LONGEST_TEXT);
        format!("{description} (Type: {})", self.type_name()).trim_start().to_owned()
    }
}

#[cfg(test)]
mod tests {
    use fixtures::yaml;
    use serde_json::json;

    use super::*;

    fn schema() -> Value {
        yaml(
        "components:
          schemas:
            io.example.Tree:
              properties: {kind: {type: string}, spec: {allOf: [{$ref: '#/components/schemas/io.example.Node'}]}}
            io.example.Node:
              description: A node.
              type: object
              properties:
                affinity: {$ref: '#/components/schemas/io.k8s.api.core.v1.Affinity'}
                children: {type: array, description: Those below., items: {$ref: '#/components/schemas/io.example.Node'}}
                loop: {$ref: '#/components/schemas/Loop'}
                outside: {$ref: 'other.json#/Thing'}
                port: {anyOf: [{type: integer}, {type: string}]}
                tags: {type: object, additionalProperties: {properties: {deep: {properties: {value: {type: [string, 'null']}}}}}}
            io.k8s.api.core.v1.Affinity: {type: object, properties: {zone: {type: string}}}
            Loop: {$ref: '#/components/schemas/Loop'}",
    )
    }

    #[test]
    fn an_import_follows_references_survives_recursion_and_states_types() {
        let imported = import(&schema(), "Tree", None, 100_000).unwrap();
        let expected = yaml(
            "{spec: 'A node. (Type: object)', spec.affinity: '(Type: object)', spec.affinity.zone: '(Type: string)',
          spec.children: 'Those below. (Type: []object)', spec.loop: '(Type: any)', spec.outside: '(Type: any)',
          spec.port: '(Type: integer or string)', spec.tags: '(Type: map[string]object)',
          spec.tags.deep: '(Type: object)', spec.tags.deep.value: '(Type: string)'}",
        );
        assert_eq!(json!(imported.descriptions), expected);
        assert_eq!(imported.left_out.into_values().collect::<Vec<_>>(), [["spec.outside"], ["spec.children"]]);
    }

    #[test]
    fn a_crd_gives_the_schema_of_the_version_asked_for_or_else_of_the_stored_one() {
        let crds = [
            yaml(
                "{metadata: {name: notes.a.io}, spec: {names: {kind: Note}, versions: [
                {name: v1, schema: {openAPIV3Schema: {description: One., properties: {spec: {}}}}},
                {name: v2, storage: true, schema: {openAPIV3Schema: {description: Two., properties: {spec: {}}}}}]}}",
            ),
            yaml(
                "{metadata: {name: notes.b.io}, spec: {names: {kind: Note}, validation: {openAPIV3Schema: {description: Old., properties: {spec: {}}}}}}",
            ),
            yaml("{metadata: {name: walls.b.io}, spec: {names: {kind: Wall}}}"),
        ];
        for (name, version, expected) in [
            ("notes.a.io", Some("v1"), "One."),
            ("notes.a.io", Some("v3"), "Two."),
            ("notes.a.io", None, "Two."),
            ("notes.b.io", None, "Old."),
            ("Note", None, "Note could be any of notes.a.io, notes.b.io"),
            ("Wall", None, "the CustomResourceDefinition of Wall has no schema"),
            ("Pin", None, "the file has no CustomResourceDefinition of Pin; it has notes.a.io, notes.b.io, walls.b.io"),
        ] {
            let imported =
                schema_of_crd(&crds.each_ref(), name, version).and_then(|schema| import(schema, "#", None, 1000));
            assert_eq!(imported.map_or_else(|error| error.to_string(), |import| import.description.unwrap()), expected);
        }
    }

    #[test]
    fn a_tight_budget_goes_to_the_project_s_own_types_first() {
        let imported = import(&schema(), "io.example.Tree", None, 1020).unwrap();
        assert!(imported.descriptions.contains_key("spec.tags.deep.value"));
        assert_eq!(imported.left_out["over the budget"], ["spec.affinity.zone"]);
        assert!(import(&schema(), "tree", None, 1).unwrap_err().to_string().ends_with("it has io.example.Tree"));
    }
}
