//! A first DisplayPolicy for a CRD, made from its schema.

use serde_json::{Value, json};

/// Where kinds usually keep what is ready and what is wanted, the most telling first.
const READY: [&str; 4] = ["readyReplicas", "availableReplicas", "readyInstances", "numberReady"];
const WANTED: [(&str, &str); 5] = [
    ("spec", "replicas"),
    ("spec", "instances"),
    ("status", "desiredNumberScheduled"),
    ("status", "desiredReplicas"),
    ("status", "replicas"),
];

/// The policy's spec.
pub fn spec(crd: &Value) -> Value {
    let mut versions = crd["spec"]["versions"].as_array().into_iter().flatten();
    let version = versions.find(|version| version["storage"] == true).unwrap_or(&Value::Null);
    let schema = &version["schema"]["openAPIV3Schema"]["properties"];
    let type_of = |part: &str, name: &str| schema[part]["properties"][name]["type"].as_str();

    let (mut fields, mut columns) = (Vec::new(), Vec::new());
    let mut add = |column: &str, name: &str, expression: String, description: &str| {
        if type_of("status", name).is_some() && !is_ours(crd, name) {
            return;
        }
        fields.push(json!({"name": name, "type": "string", "expression": expression, "description": description}));
        columns.push(json!({"name": column, "field": name}));
        if column == "Errors"
            && let Some(column) = columns.last_mut()
        {
            column["wide"] = json!(true);
        }
    };

    let ready = READY.into_iter().find(|name| type_of("status", name) == Some("integer"));
    let wanted = WANTED.into_iter().find(|(part, name)| type_of(part, name) == Some("integer"));
    if let (Some(ready), Some((part, wanted))) = (ready, wanted) {
        let expression = format!("self.?{part}.?{wanted}.optMap(n, ratio(self.status.?{ready}.orValue(0), n))");
        add("Ready", "readyRatio", expression, "How many are ready, out of those wanted.");
    }
    add("Status", "shortStatus", "shortStatus(self)".to_owned(), "The state in one word.");
    if type_of("status", "conditions") == Some("array") {
        let expression = "condition(self, 'Ready').?status.orValue('') == 'False' \
            ? condition(self, 'Ready').?message : optional.none()";
        add("Errors", "errorSummary", expression.to_owned(), "Why it is not ready.");
    }

    // A column that a policy leaves out moves to `-o wide`.
    for owners in version["additionalPrinterColumns"].as_array().into_iter().flatten() {
        let name = owners["name"].as_str().unwrap_or_default();
        let is_replaced = |column: &Value| column["name"].as_str().is_some_and(|ours| ours.eq_ignore_ascii_case(name));
        if owners["priority"].as_i64().unwrap_or(0) == 0 && !columns.iter().any(is_replaced) {
            columns.push(json!({"name": name}));
        }
    }
    let mut spec = json!({"fields": fields, "columns": columns});
    if !version["subresources"]["status"].is_object() {
        spec["writeTo"] = json!("Object");
    }
    spec
}

fn is_ours(crd: &Value, name: &str) -> bool {
    let text = crd.to_string();
    crate::overlay::Crd::parse(&text).is_ok_and(|mut crd| crd.live_fields().iter().any(|field| field.name == name))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        api::meta::Key,
        source::{Fields, Pass},
        testing::{view, widgets, yaml},
    };

    fn cells(crd: &Value, object: &str) -> Value {
        let (view, key) = (view(crd, &spec(crd).to_string()), Key::new("ns", "a"));
        let (input, _) = view.read(&key, &yaml(object).to_string());
        let computed = view.compute(&key, &input, &mut Pass::new(jiff::Timestamp::UNIX_EPOCH, &Fields::new())).unwrap();
        assert_eq!(computed.failures, [""; 0]);
        computed.fields.into()
    }

    #[test]
    fn a_draft_shows_what_the_schema_has() {
        let mut crd = widgets("properties: {replicas: {type: integer}}");
        let broken =
            "status: {replicas: 3, conditions: [{type: Ready, status: 'False', reason: Failed, message: no disk}]}";
        assert_eq!(cells(&crd, broken), yaml("{readyRatio: 0/3, shortStatus: Failed, errorSummary: no disk}"));
        assert_eq!(cells(&crd, "{}").as_object().unwrap().len(), 1);
        assert_eq!(spec(&crd).get("writeTo"), None);

        crd["spec"]["versions"][0]["subresources"].take();
        assert_eq!(spec(&crd)["writeTo"], "Object");
    }

    #[test]
    fn a_draft_takes_no_name_of_the_owner_s() {
        let crd = widgets("properties: {errorSummary: {type: integer}}");
        assert_eq!(spec(&crd)["columns"], yaml("[{name: Status, field: shortStatus}]"));
    }
}
