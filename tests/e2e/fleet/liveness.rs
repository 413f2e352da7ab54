//! `statline wait` believes stored cells only while it sees that the controller lives.

use super::*;

#[test]
fn a_tenant_and_a_regional_cluster_pass_on_stored_cells_only_while_statline_runs() {
    let plane = standalone();
    let mut regional = deployment("far", "dns");
    regional["status"]["region"] = json!("west");
    create(&plane, &[deployment("near", ""), cluster("near", 3, 3), regional, service_set("far", "", "dns")]);
    // The tenant has to find a release that has neither the default name nor the default namespace.
    let release = Release { name: "ops-statline".to_owned() };
    release.upgrade(&plane, &json!({}));
    let mut pod = release.pod(&plane).synced();
    until_eq(["far Ready", "near Ready"], || plane.get("cld").select("NAME STATUS"));

    plane.kubectl("create serviceaccount tenant");
    plane.kubectl("create role tenant --verb=get,list,watch --resource=clusterdeployments");
    plane.kubectl("create rolebinding tenant --role=tenant --serviceaccount=default:tenant");
    let tenant =
        format!("--kubeconfig {}", plane.kubeconfig_for("tenant", &plane.token("default", "tenant")).display());
    until("the role is in force", || plane.statline(&format!("why near {tenant}")).is_ok());
    let waits = |flags: &str| {
        [format!("near {tenant}"), "far".to_owned()].map(|args| start_waiting(&plane, &format!("{args} {flags}")))
    };
    for mut wait in waits("--stable 0") {
        assert!(wait.wait().success(), "{}", wait.log());
    }

    pod.signal("KILL");
    pod.wait();
    for mut wait in waits("--stable 0 --timeout 12s") {
        assert!(!wait.wait().success() && wait.log().contains("a sign that statline is running"), "{}", wait.log());
    }

    // The cells still say Ready, and each can see a fault for itself.
    plane.api.set_status(&service_set("far", "", "dns=Failed"));
    let broken = json!({"status": status(&[condition("CredentialReady", "False", "Failed", "no such credential")])});
    plane.api.patch(&format!("{DEPLOYMENTS}/near/status"), &broken);
    assert_eq!(plane.get("cld").select("STATUS"), ["Ready"; 2]);
    for mut wait in waits("--stable 0 --fail-on Degraded") {
        assert!(!wait.wait().success() && wait.log().contains("is Degraded: "), "{}", wait.log());
    }
}
