//! What the entries of the chart's `policies` value turn on.

use std::collections::BTreeMap;

use super::*;

/// The spec of each DisplayPolicy that the chart renders, by name.
fn rendered(policies: Value) -> Result<BTreeMap<String, Value>, String> {
    let mut helm = Command::new(tool("helm"));
    helm.env_clear().args(["template", "statline", &repository("charts/statline"), "-f", "-"]);
    let manifests = output(&mut helm, &json!({"policies": policies}).to_string())?;
    let mut specs = BTreeMap::new();
    for manifest in manifests.split("\n---\n").filter(|manifest| manifest.contains("\nkind: DisplayPolicy\n")) {
        let policy = yaml(manifest);
        specs.insert(text(&policy["metadata"]["name"]).to_owned(), policy["spec"].clone());
    }
    Ok(specs)
}

fn shipped(stems: &[&str]) -> BTreeMap<String, Value> {
    let kinds = stems.iter().map(|stem| Kind::named(stem));
    kinds.map(|kind| (kind.target().to_owned(), kind.policy["spec"].clone())).collect()
}

#[test]
fn a_project_turns_on_its_kinds_and_may_be_listed_beside_one_of_them() {
    let expected = shipped(&["certificate", "gateway", "grpcroute", "httproute"]);
    assert_eq!(rendered(json!(["gateway-api", "certificate"])), Ok(expected.clone()));
    assert_eq!(rendered(json!(["gateway", "gateway-api", "cert-manager", "certificate"])), Ok(expected));
}

#[test]
fn an_entry_of_the_user_s_wins_over_a_project_s_policy_in_either_order() {
    let spec = json!({"columns": [{"name": "Class"}]});
    let inline = json!({"name": "gateways.gateway.networking.k8s.io", "spec": spec});
    let rights_only = json!({"name": "grpcroutes.gateway.networking.k8s.io"});
    let mut expected = shipped(&["httproute"]);
    expected.insert(text(&inline["name"]).to_owned(), spec);
    assert_eq!(rendered(json!([inline, "gateway-api", rights_only])), Ok(expected.clone()));
    assert_eq!(rendered(json!([rights_only, "gateway-api", inline])), Ok(expected));
}

#[test]
fn a_repeated_or_unknown_entry_is_refused() {
    let cases = [
        (json!(["flux", "flux"]), "flux is listed twice"),
        (json!(["rollout", "argo-rollouts", "rollout"]), "rollouts.argoproj.io is listed twice"),
        (json!(["rollout", {"name": "rollouts.argoproj.io"}]), "rollouts.argoproj.io is listed twice"),
        (json!(["fluxcd"]), "external-secrets, flux, gateway-api"),
    ];
    for (policies, message) in cases {
        let error = rendered(policies).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn no_name_means_two_things() {
    let kinds = catalog();
    let projects = projects(&kinds);
    for kind in &kinds {
        assert!(!projects.contains(kind.stem.as_str()), "{} is a project too", kind.stem);
        assert_eq!(kinds.iter().filter(|other| other.target() == kind.target()).count(), 1, "{}", kind.target());
    }
}
