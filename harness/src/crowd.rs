//! A cluster with 300 CRDs, each in a group of its own. Five have objects, one is forbidden, and one has a conversion
//! webhook that is dead.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::{
    Plane,
    fixtures::{condition, crd, open_crd},
    until,
};

const CRDS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const FORBIDDEN: usize = 4;
const UNCONVERTIBLE: usize = 5;

/// The kind, the word, the objects, and whether that is a guess.
pub const BROKEN: [&str; 4] = [
    r#""Certificate" "Failed" ["default/broken"] null"#,
    r#""Thing0" "Failed" ["default/broken"] true"#,
    r#""Thing1" "Failed" ["default/broken"] true"#,
    r#""Thing2" "Failed" ["default/broken"] true"#,
];
pub const UNREADABLE: [&str; 2] = [r#""thing4s.g4.example.com""#, r#""thing5s.g5.example.com""#];

/// Each kind's name and group.
pub fn kinds() -> Vec<(String, String)> {
    let made_up = (0..299).map(|n| (format!("Thing{n}"), format!("g{n}.example.com")));
    made_up.chain([("Certificate".to_owned(), "cert-manager.io".to_owned())]).collect()
}

fn object((kind, group): &(String, String), name: &str, ready: &Value) -> Value {
    let metadata = json!({ "name": name, "namespace": "default" });
    json!({ "apiVersion": format!("{group}/v1"), "kind": kind, "metadata": metadata, "spec": {}, "status": { "conditions": [ready] } })
}

pub fn install(plane: &Plane) {
    let kinds = kinds();
    for (kind, group) in &kinds {
        plane.api.create(&open_crd(kind, &format!("{group}/v1")));
    }
    plane.await_crds();

    let (fine, broken) = (condition("Ready", "True", "Ready", ""), condition("Ready", "False", "Failed", "no disk"));
    for index in [0, 1, 2, 299, FORBIDDEN, UNCONVERTIBLE] {
        plane.api.create(&object(&kinds[index], "fine", &fine));
        plane.api.create(&object(&kinds[index], "broken", &broken));
    }
    let silent = object(&kinds[3], "silent", &fine);
    plane.api.must("POST", &crate::collection(&silent), &silent);

    // Its objects are stored in a version that is no longer served.
    let (kind, group) = &kinds[UNCONVERTIBLE];
    let mut definition = crd(kind, group);
    let mut old = definition["spec"]["versions"][0].take();
    let mut new = old.clone();
    (old["served"], old["storage"], new["name"]) = (json!(false), json!(false), json!("v2"));
    let dead = json!({ "conversionReviewVersions": ["v1"], "clientConfig": { "url": format!("https://{}:1", plane.address(9)) } });
    let spec = json!({ "versions": [old, new], "conversion": { "strategy": "Webhook", "webhook": dead } });
    plane.api.patch(
        &format!("{CRDS}/{}", definition["metadata"]["name"].as_str().unwrap_or_default()),
        &json!({ "spec": spec }),
    );
    plane.await_crds();
}

/// For a user who may read all but one kind.
pub fn kubeconfig(plane: &Plane) -> PathBuf {
    let mut groups: Vec<String> = kinds().into_iter().map(|(_, group)| group).collect();
    groups[FORBIDDEN] = "apiextensions.k8s.io".to_owned();
    let rules = json!([{ "apiGroups": groups, "resources": ["*"], "verbs": ["get", "list"] }]);
    let role = json!({ "metadata": { "name": "surveyor" }, "rules": rules });
    plane.api.must("POST", "/apis/rbac.authorization.k8s.io/v1/clusterroles", &role);
    plane.kubectl("create serviceaccount surveyor");
    plane.kubectl("create clusterrolebinding surveyor --clusterrole=surveyor --serviceaccount=default:surveyor");
    let token = plane.token("default", "surveyor");
    until("the role is in force", || !crate::Api::new(&plane.url(), &token).get(&format!("{CRDS}?limit=1")).is_null());
    plane.kubeconfig_for("surveyor", &token)
}
