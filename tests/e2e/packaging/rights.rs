//! What the chart's roles grant, to the controller and to k0rdent's users.

use super::*;

#[test]
fn the_roles_have_no_wildcard_no_right_to_secrets_and_name_each_object_of_kubernetes_that_they_may_change() {
    let manifests = render(EVERY_OPTION).unwrap();
    let rules = Vec::from_iter(manifests.iter().filter_map(|object| object["rules"].as_array()).flatten());
    assert!(rules.len() > 20);
    for rule in rules {
        let text = rule.to_string();
        assert!(!["*", "secrets", "escalate", "bind"].iter().any(|word| text.contains(word)), "{rule}");
        let group = rule["apiGroups"][0].as_str().unwrap_or_default();
        let is_kubernetes = group.ends_with(".k8s.io") || !group.contains('.');
        let changes = ["patch", "update", "delete"].iter().any(|verb| rule["verbs"].to_string().contains(verb));
        assert!(!(is_kubernetes && changes) || rule["resourceNames"].is_array(), "{rule}");
    }
}

#[test]
fn only_the_global_admin_gains_the_kinds_that_hold_helm_values_or_a_region_s_address() {
    let private = [
        "helmreleases",
        "servicesets",
        "multiclusterservices",
        "profiles",
        "clusterprofiles",
        "clustersummaries",
        "regions",
    ];
    let manifests = render("k0rdent.aggregateRoles=true").unwrap();
    for role in ["namespace-viewer", "namespace-editor", "namespace-admin", "global-viewer", "global-admin"] {
        let label = format!("k0rdent.mirantis.com/aggregate-to-{role}");
        let mut parts = manifests.clone();
        parts.retain(|object| object["metadata"]["labels"][&label] == "true");
        let readable = granted(&parts, "list");
        assert!(readable.contains(&"machines".to_owned()), "{role}");
        for kind in private {
            assert_eq!(readable.contains(&kind.to_owned()), role == "global-admin", "{role} and {kind}");
        }
    }
    assert!(!json!(render("replicas=2").unwrap()).to_string().contains("aggregate-to"));
}

#[test]
fn a_tenant_who_may_read_only_clusters_can_still_wait_and_ask_why() {
    let plane = standalone();
    create(&plane, &sample_fleet());
    let _running = running(&plane, json!({}));
    until_eq(SAMPLE_ROWS, || rows(&plane));
    plane.kubectl("create serviceaccount tenant");
    plane.kubectl("create role tenant --verb=get,list,watch --resource=clusterdeployments");
    plane.kubectl("create rolebinding tenant --role=tenant --serviceaccount=default:tenant");
    let kubeconfig = plane.kubeconfig_for("tenant", &plane.token("default", "tenant"));
    let as_tenant = |args: &str| plane.statline(&format!("{args} --kubeconfig {}", kubeconfig.display()));

    until("the role is in force", || as_tenant("why cluster1").is_ok());
    assert!(as_tenant("why cluster1").unwrap().contains("Credential not found"));
    as_tenant("wait cluster3 --timeout 60s").unwrap();
    let error = as_tenant("wait cluster1 --timeout 2s").unwrap_err();
    assert!(error.contains("Credential not found"), "{error}");
}
