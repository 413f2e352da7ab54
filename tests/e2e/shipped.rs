//! The policies that the chart ships, on their projects' real CRDs.

use super::*;

const LEADER_WORKER_SETS: &str = "leaderworkersets.leaderworkerset.x-k8s.io";

fn object(api_version: &str, kind: &str, spec: &str) -> Value {
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a", "namespace": "default"}, "spec": yaml(spec)})
}

/// Checks the row before the owner has reported, and after it has written the object's status.
fn assert_rows(policy: &str, object: &Value, headings: &str, [before, after]: [&str; 2]) -> (Plane, Pod) {
    let (plane, crd) = (Plane::start(BINARY), upstream(&format!("others/{policy}s.yaml")));
    plane.apply_crds(&crd);
    plane.api.must("POST", &collection(object), object);
    let (_, pod) = running(&plane, json!({"k0rdent": {"enabled": false}, "policies": [policy]}));
    until_eq([before], || plane.get(policy).select(headings));
    assert_eq!(plane.get(policy).headings(), format!("NAME {headings} AGE"));
    until_eq(["True 0"], || plane.get("displaypolicy").select("READY FAILING"));

    plane.api.set_status(object);
    until_eq([after], || plane.get(policy).select(headings));
    let dump = plane.write("dump.yaml", &plane.kubectl(&format!("get {policy} -o yaml")));
    let shipped = repository(&format!("charts/statline/policies/{policy}.yaml"));
    let preview = plane.statline(&format!("preview -f {dump} -f {shipped} -f {crd}")).unwrap();
    assert_eq!(Table::parse(&preview).select(headings), [after]);
    (plane, pod)
}

#[test]
#[ignore = "needs STATLINE_UPSTREAM"]
fn a_leader_worker_set_shows_a_ratio_that_its_owner_s_writes_never_blank() {
    let spec = "{replicas: 3, leaderWorkerTemplate: {workerTemplate: {}}}";
    let mut set = object("leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet", spec);
    let available = condition("Available", "True", "AllGroupsReady", "");
    set["status"] = json!({"replicas": 3, "readyReplicas": 3, "updatedReplicas": 3, "conditions": [available]});
    let (plane, pod) = assert_rows("leaderworkerset", &set, "READY STATUS UP-TO-DATE", ["0/3 Pending", "3/3 Ready 3"]);
    assert_eq!(plane.get("lws").select("READY"), ["3/3"]);
    admission::assert_no_blank_row(&plane, &pod, &set, "replicasRatio", |n| {
        (json!({"readyReplicas": n % 4}), format!("{}/3", n % 4))
    });
}

fn leader_worker_set_upgrade(helm: &str, admission: bool) {
    let (folder, new) = (tempfile::tempdir().unwrap(), upstream("others/leaderworkersets.yaml"));
    let mut earlier = yaml(&read(&new));
    earlier["spec"]["versions"][0]["additionalPrinterColumns"].as_array_mut().unwrap().remove(1);
    earlier["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["description"] = json!("An earlier release.");
    let old = folder.path().join("leaderworkersets.yaml");
    std::fs::write(&old, earlier.to_string()).unwrap();
    let values =
        json!({"k0rdent": {"enabled": false}, "policies": ["leaderworkerset"], "admission": {"enabled": admission}});
    upgrades::assert_upgrade_and_uninstall(
        helm,
        values,
        LEADER_WORKER_SETS,
        [vec![old.display().to_string()], vec![new]],
    );
}

#[test]
#[ignore = "needs STATLINE_UPSTREAM"]
fn leader_worker_set_upgrades_with_helm_4_and_is_restored() {
    [true, false].into_iter().for_each(|admission| leader_worker_set_upgrade("helm", admission));
}

#[test]
#[ignore = "needs STATLINE_UPSTREAM"]
fn leader_worker_set_upgrades_with_helm_3_and_is_restored() {
    [true, false].into_iter().for_each(|admission| leader_worker_set_upgrade("helm3", admission));
}

#[test]
#[ignore = "needs STATLINE_UPSTREAM"]
fn a_rollout_shows_its_pods_its_word_its_step_and_its_weight() {
    let spec = "{replicas: 5, strategy: {canary: {steps: [{setWeight: 20}, {pause: {}}, {setWeight: 100}]}}}";
    let mut rollout = object("argoproj.io/v1alpha1", "Rollout", spec);
    rollout["status"] =
        yaml("{phase: Paused, readyReplicas: 5, availableReplicas: 5, updatedReplicas: 1, currentStepIndex: 1}");
    assert_rows(
        "rollout",
        &rollout,
        "READY STATUS STEP WEIGHT UP-TO-DATE AVAILABLE",
        // It has waitForStatus.
        ["", "5/5 Paused 1/3 20% 1 5"],
    );
}

#[test]
#[ignore = "needs STATLINE_UPSTREAM"]
fn a_rollout_manager_which_has_no_columns_gets_some() {
    let mut manager = object("argoproj.io/v1alpha1", "RolloutManager", "{namespaceScoped: true}");
    let reconciled = condition("Reconciled", "True", "Success", "");
    manager["status"] = json!({"phase": "Available", "rolloutController": "Available", "conditions": [reconciled]});
    assert_rows("rolloutmanager", &manager, "STATUS SCOPE", ["Pending Namespace", "Ready Namespace"]);
}

#[test]
#[ignore = "needs STATLINE_UPSTREAM"]
fn a_helm_release_shows_its_word_and_its_chart() {
    let mut release = object(
        "helm.toolkit.fluxcd.io/v2",
        "HelmRelease",
        "{interval: 1m, chartRef: {kind: OCIRepository, name: web}}",
    );
    let latest = yaml(
        "{chartName: web, chartVersion: 1.2.3, configDigest: a, digest: b, name: a, namespace: default, status: failed,
          version: 2, firstDeployed: '2026-01-01T00:00:00Z', lastDeployed: '2026-01-01T00:00:00Z'}",
    );
    let ready = condition("Ready", "False", "UpgradeFailed", "timed out");
    release["status"] = json!({"observedGeneration": 1, "history": [latest], "conditions": [ready]});
    assert_rows("helmrelease", &release, "READY STATUS CHART", [" Pending <none>", "False Failed web@1.2.3"]);
}

#[test]
#[ignore = "needs STATLINE_UPSTREAM"]
fn a_certificate_shows_its_names_its_lifetime_and_the_time_left() {
    let spec = "{secretName: tls, issuerRef: {name: ca}, dnsNames: [a.example, b.example, c.example]}";
    let mut certificate = object("cert-manager.io/v1", "Certificate", spec);
    let ready = condition("Ready", "True", "Ready", "");
    let now = jiff::Timestamp::now();
    let [start, end] = [-60, 30].map(|days| format!("{:.0}", now + jiff::SignedDuration::from_hours(24 * days)));
    certificate["status"] = json!({"notBefore": start, "notAfter": end, "conditions": [ready]});
    let rows = [" Pending tls a.example +2 <none> <none>", "True Ready tls a.example +2 90d 29d"];
    assert_rows("certificate", &certificate, "READY STATUS SECRET DNS LIFETIME EXPIRES", rows);
}
