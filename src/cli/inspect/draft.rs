//! A first DisplayPolicy for a CRD, made from its schema.

use serde_json::{Value, json};
use statline_core::api::policy::DisplayPolicySpec;
use statline_policy::field_names;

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
    let is_free = |name: &str| type_of("status", name).is_none() || is_ours(crd, name);

    let mut fields = Vec::new();
    let mut columns = Vec::new();
    let ready = READY.into_iter().find(|name| type_of("status", name) == Some("integer"));
    let wanted = WANTED.into_iter().find(|(part, name)| type_of(part, name) == Some("integer"));
    if let (Some(ready), Some((part, wanted))) = (ready, wanted)
        && is_free("readyRatio")
    {
        let expression = format!("self.?{part}.?{wanted}.optMap(n, ratio(self.status.?{ready}.orValue(0), n))");
        fields.push(field("readyRatio", &expression, "How many are ready, out of those wanted."));
        columns.push(json!({"name": "Ready", "field": "readyRatio"}));
    }

    let mut spec = json!({});
    let rules = DisplayPolicySpec { conventions: true, ..DisplayPolicySpec::default() };
    if field_names(&rules).iter().all(|name| is_free(name)) {
        spec = json!(rules);
        columns.push(json!({"name": "Status", "field": "shortStatus"}));
        columns.push(json!({"name": "Since", "field": "shortStatusSince", "wide": true}));
        columns.push(json!({"name": "Errors", "field": "errorSummary", "wide": true}));
    } else if is_free("shortStatus") {
        // Rules would write a field that is the owner's.
        fields.push(field("shortStatus", "shortStatus(self)", "The state in one word."));
        columns.push(json!({"name": "Status", "field": "shortStatus"}));
    }

    // A column that a policy leaves out moves to `-o wide`.
    for owners in version["additionalPrinterColumns"].as_array().into_iter().flatten() {
        let name = owners["name"].as_str().unwrap_or_default();
        let is_replaced = |column: &Value| column["name"].as_str().is_some_and(|ours| ours.eq_ignore_ascii_case(name));
        if owners["priority"].as_i64().unwrap_or(0) == 0 && !columns.iter().any(is_replaced) {
            columns.push(json!({"name": name}));
        }
    }
    spec["columns"] = json!(columns);
    if !fields.is_empty() {
        spec["fields"] = json!(fields);
    }
    if !version["subresources"]["status"].is_object() {
        spec["writeTo"] = json!("Object");
    }
    spec
}

fn field(name: &str, expression: &str, description: &str) -> Value {
    json!({"name": name, "type": "string", "expression": expression, "description": description})
}

fn is_ours(crd: &Value, name: &str) -> bool {
    let text = crd.to_string();
    statline_core::overlay::Crd::parse(&text)
        .is_ok_and(|mut crd| crd.live_fields().iter().any(|field| field.name == name))
}

#[cfg(test)]
mod tests {
    use fixtures::{widgets, yaml};
    use statline_core::{
        api::meta::Key,
        overlay::Crd,
        reconcile::{plan::Choice, view::View},
        source::{Fields, Pass},
    };

    use super::*;

    fn cells(crd: &Value, object: &str) -> Value {
        let choice =
            statline_policy::add(&Choice::default(), "a", &serde_json::from_value(spec(crd)).unwrap()).unwrap();
        let shape = Crd::parse(&crd.to_string()).unwrap().with(&choice.overlay()).unwrap().0.shape().unwrap();
        let (view, key) = (View::new(&choice, shape), Key::new("ns", "a"));
        let (input, _) = view.read(&key, &yaml(object).to_string());
        let computed = view.compute(&input, &mut Pass::new(jiff::Timestamp::UNIX_EPOCH, &Fields::new())).unwrap();
        assert_eq!(computed.failures, [""; 0]);
        computed.fields.into()
    }

    #[test]
    fn a_draft_shows_what_the_schema_has() {
        let mut crd = widgets("properties: {replicas: {type: integer}}");
        let broken =
            "status: {replicas: 3, conditions: [{type: Ready, status: 'False', reason: Failed, message: no disk}]}";
        let failed = cells(&crd, broken);
        assert_eq!(
            [&failed["readyRatio"], &failed["shortStatus"], &failed["errorSummary"]],
            ["0/3", "Failed", "no disk"]
        );
        assert_eq!(cells(&crd, "{}")["shortStatusReason"], "NotReported");
        assert_eq!(spec(&crd).get("writeTo"), None);

        crd["spec"]["versions"][0]["subresources"].take();
        assert_eq!(spec(&crd)["writeTo"], "Object");
    }

    #[test]
    fn a_failure_has_the_message_of_what_is_wrong_whatever_the_shape_of_the_status() {
        for (status, expected) in [
            (
                "conditions: [{type: Ready, status: 'True', message: fine}, {type: Degraded, status: 'True', message: a}]",
                "a",
            ),
            (
                "{phase: Failed, conditions: [7, {type: Stalled, status: 'False', message: b}, {type: Synced, status: false, message: 'a'}]}",
                "a",
            ),
            ("{phase: Failed, conditions: {Ready: 1}, message: a b}", "a b"),
            ("{phase: Failed, error: {code: 7}}", "Failed"),
        ] {
            let cells = cells(&widgets("{}"), &json!({"status": yaml(status)}).to_string());
            assert_eq!(cells["errorSummary"], expected, "{status}");
        }
    }

    #[test]
    fn a_draft_takes_no_name_of_the_owner_s() {
        let crd = widgets("properties: {errorSummary: {type: integer}}");
        assert_eq!(spec(&crd)["columns"], yaml("[{name: Status, field: shortStatus}]"));
    }
}
