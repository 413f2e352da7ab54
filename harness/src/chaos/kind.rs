//! Made-up kinds, whose owners report how many of `spec.replicas` are ready.

use serde_json::{Value, json};

use crate::{Api, Plane, Reply};

const CRDS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const POLICIES: &str = "/apis/statline.dev/v1alpha1/displaypolicies";

#[derive(Clone)]
pub struct Kind {
    pub name: &'static str,
    /// The schema of its status.
    pub status: Value,
}

impl Kind {
    pub fn typed(name: &'static str) -> Self {
        let properties = json!({ "ready": { "type": "integer" }, "phase": { "type": "string" } });
        Self { name, status: json!({ "type": "object", "properties": properties }) }
    }

    pub fn schemaless(name: &'static str) -> Self {
        Self { name, status: json!({ "type": "object", "x-kubernetes-preserve-unknown-fields": true }) }
    }

    pub fn with_rule(mut self, rule: &str) -> Self {
        self.status["x-kubernetes-validations"] = json!([{ "rule": rule }]);
        self
    }

    /// Nothing in its status may change once that says Done.
    pub fn frozen_when_done(name: &'static str) -> Self {
        Self::typed(name).with_rule("!has(oldSelf.phase) || oldSelf.phase != 'Done' || self == oldSelf")
    }

    pub fn with_property(mut self, name: &str, r#type: &str) -> Self {
        self.status["properties"][name] = json!({ "type": r#type });
        self
    }

    pub fn plural(&self) -> String {
        self.name.to_lowercase() + "s"
    }

    /// The name of its CRD, and of its policy.
    pub fn target(&self) -> String {
        self.plural() + ".example.com"
    }

    pub fn crd(&self) -> Value {
        let spec = json!({ "type": "object", "properties": { "replicas": { "type": "integer" } } });
        let version = json!({
            "name": "v1",
            "served": true,
            "storage": true,
            "subresources": { "status": {} },
            "schema": { "openAPIV3Schema": { "type": "object", "properties": { "spec": spec, "status": self.status } } },
        });
        json!({
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": { "name": self.target() },
            "spec": {
                "group": "example.com",
                "scope": "Namespaced",
                "names": { "kind": self.name, "plural": self.plural() },
                "versions": [version],
            },
        })
    }

    /// Installs or upgrades its CRD by a server-side apply, with no force.
    pub fn apply(&self, api: &Api) -> Reply {
        api.apply(&format!("{CRDS}/{}?fieldManager=owner", self.target()), &self.crd())
    }

    pub fn object(&self, name: &str) -> Value {
        json!({
            "apiVersion": "example.com/v1",
            "kind": self.name,
            "metadata": { "name": name, "namespace": "default" },
            "spec": { "replicas": 3 },
            "status": { "ready": 3, "phase": "Running" },
        })
    }

    /// Creates `count` objects, and returns them.
    pub fn populate(&self, api: &Api, count: usize) -> Vec<Value> {
        let objects: Vec<Value> = (0..count).map(|n| self.object(&format!("n{n}"))).collect();
        for object in &objects {
            api.create(object);
        }
        objects
    }

    pub fn list(&self, api: &Api) -> Vec<Value> {
        let list = api.must("GET", &crate::collection(&self.object("")), &Value::Null);
        list["items"].as_array().cloned().unwrap_or_default()
    }

    /// Gives it a policy that has a column for each field. A `string` is like `2/3`, and an `integer` like 203.
    pub fn show(&self, api: &Api, fields: &[(&str, &str)]) {
        let (mut definitions, mut columns) = (Vec::new(), Vec::new());
        for (name, r#type) in fields {
            let expression = match *r#type {
                "string" => "ratio(self.status.ready, self.spec.replicas)",
                _ => "self.status.ready * 100 + self.spec.replicas",
            };
            definitions.push(json!({ "name": name, "type": r#type, "expression": expression }));
            columns.push(json!({ "name": name, "field": name }));
        }
        let policy = json!({
            "apiVersion": "statline.dev/v1alpha1",
            "kind": "DisplayPolicy",
            "metadata": { "name": self.target() },
            "spec": { "fields": definitions, "columns": columns },
        });
        api.apply(&format!("{POLICIES}/{}?fieldManager=admin", self.target()), &policy).expect("the policy is valid");
    }

    /// The objects whose cells are not those that [`Kind::show`] asks for.
    pub fn wrong_cells(&self, api: &Api, fields: &[(&str, &str)]) -> Vec<String> {
        let mut wrong = Vec::new();
        for object in self.list(api) {
            let ready = object["status"]["ready"].as_i64().unwrap_or_default();
            let replicas = object["spec"]["replicas"].as_i64().unwrap_or_default();
            for (name, r#type) in fields {
                let right = match *r#type {
                    "string" => json!(format!("{ready}/{replicas}")),
                    _ => json!(ready * 100 + replicas),
                };
                let found = &object["status"][name];
                if *found != right {
                    wrong.push(format!("{} {}: {name} is {found}, not {right}", self.name, object["metadata"]["name"]));
                }
            }
        }
        wrong
    }

    /// The reason in its policy's Ready condition. Empty until that is about the latest spec.
    pub fn reason(&self, api: &Api) -> String {
        let policy = api.get(&format!("{POLICIES}/{}", self.target()));
        let ready = &policy["status"]["conditions"][0];
        if ready["observedGeneration"] != policy["metadata"]["generation"] {
            return String::new();
        }
        ready["reason"].as_str().unwrap_or_default().to_owned()
    }

    /// The names of the display fields in its schema, retiring ones included.
    pub fn display_fields(&self, plane: &Plane) -> Vec<String> {
        let crd = plane.crd(&self.target());
        let status = &crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["status"];
        let mut names = Vec::new();
        for (name, property) in status["properties"].as_object().into_iter().flatten() {
            if property["example"] == "statline.dev/v2/field" {
                names.push(name.clone());
            }
        }
        names
    }
}

/// Installs the kinds, and returns chart values with the rights for their policies.
pub fn install(plane: &Plane, kinds: &[&Kind]) -> Value {
    let mut policies = Vec::new();
    for kind in kinds {
        kind.apply(&plane.api).expect("the CRD is valid");
        policies.push(json!({ "name": kind.target() }));
    }
    plane.await_crds();
    json!({ "k0rdent": { "enabled": false }, "policies": policies })
}
