//! Single states, with no memory of earlier cells.

use super::{
    super::{fields, reasons},
    *,
};

const SHORT: &str =
    "status: {initialization: {controlPlaneInitialized: true}, workers: {readyReplicas: 1, desiredReplicas: 2}}";
const STARTING: &str = "status: {initialization: {controlPlaneInitialized: false}}";

fn young(minutes: i64) -> Scene {
    scene().no_cluster().cd(&format!("metadata: {{creationTimestamp: '{}'}}", ago(minutes)))
}

fn adopted(status: &str) -> Scene {
    let metadata =
        format!("metadata: {{creationTimestamp: '{}', labels: {{helm.toolkit.fluxcd.io/name: cd}}}}", ago(1400));
    let scene = scene().no_cluster().conditions("HelmReleaseReady=True/InstallSucceeded@1400");
    scene.with(Kind::SveltosCluster, "cd", &format!("{{{metadata}, status: {status}}}"))
}

#[track_caller]
fn assert_reads(scene: Scene, verdict: &str) {
    assert_eq!(scene.verdict(), verdict, "{:?}", scene.fields());
}

#[test]
fn deletion_and_a_pause_come_before_any_fault() {
    let deleted = |minutes| format!("metadata: {{deletionTimestamp: '{}'}}", ago(minutes));
    assert_reads(scene().and("Paused=True").cd(&deleted(1)), "Deleting/Deleting");
    assert_reads(scene().and("Deleting=True/Failed").cd(&deleted(1)), "Deleting/DeletionBlocked");
    assert_reads(scene().and("Deleting=True/Waiting").cd(&deleted(31)), "Deleting/DeletionBlocked");
    assert_reads(scene().and("Paused=True TemplateReady=False/Failed"), "Paused/Paused");
    assert_reads(scene().and("Paused=False"), "Ready/Ready");
}

#[test]
fn a_set_up_step_fails_a_new_cluster_and_degrades_one_that_is_up() {
    let steps = "TemplateReady HelmChartReady CredentialReady DataSourceReady ClusterDataSourceReady \
        ClusterAuthenticationReady ClusterAuditPolicyReady PredeclaredSecretsExist ServicesDependencyValidation";
    for step in steps.split(' ') {
        assert_reads(
            young(1).conditions(&format!("{step}=False/Anything")).cd("spec: {dryRun: true}"),
            "Failed/SetupFailed",
        );
        assert_reads(young(1).conditions(&format!("{step}=False/Progressing")), "Provisioning/Starting");
        assert_reads(scene().and(&format!("{step}=False/Anything")), "Degraded/SetupFailed");
    }
    for wait in ["SourceNotReady", "DependencyNotReady"] {
        assert_reads(young(1).conditions(&format!("HelmReleaseReady=False/{wait}")), "Provisioning/Starting");
    }
    assert_reads(young(1).conditions("HelmReleaseReady=False/InstallFailed"), "Failed/HelmFailed");
}

#[test]
fn a_word_began_when_its_cause_did_but_not_before_the_object() {
    assert_eq!(young(60).conditions("TemplateReady=False/Failed@5").cell("shortStatusSince"), ago(5));
    assert_eq!(young(60).conditions("TemplateReady=False/Failed@90").cell("shortStatusSince"), ago(60));
}

#[test]
fn a_dry_run_is_not_ready_although_kcm_says_so() {
    assert_reads(young(600).conditions("Ready=True TemplateReady=True").cd("spec: {dryRun: true}"), "DryRun/DryRun");
    assert_reads(scene().cd("spec: {dryRun: true}"), "DryRun/DryRunOnLiveCluster");
}

#[test]
fn a_start_times_out_from_its_last_sign_of_progress() {
    assert_reads(young(1).conditions(""), "Pending/NotReported");
    assert_reads(young(31).conditions(""), "Failed/StartTimedOut");
    let start = |specs| {
        let scene = young(90).conditions("HelmReleaseReady=True/InstallSucceeded@90 CAPIClusterSummary=False@89");
        scene.cluster(90, specs, STARTING)
    };
    assert_reads(start("Available=False@90"), "Failed/StartTimedOut");
    let moving = start("Available=False@90 InfrastructureReady=True@10");
    let expires = moving.compute(Kind::ClusterDeployment, &Key::new("ns", "cd"), now()).expires;
    assert_eq!(expires, Some(now() + SignedDuration::from_mins(20)));
    assert_reads(moving, "Provisioning/Starting");
}

#[test]
fn a_young_cluster_that_has_been_up_is_degraded_by_an_outage() {
    let scene = young(9).conditions("HelmReleaseReady=True/InstallSucceeded@9 CAPIClusterSummary=False@1");
    let lost = "ControlPlaneInitialized=True@7 Available=False@1 RemoteConnectionProbe=False@1 ScalingUp=False@2";
    assert_reads(scene.cluster(9, lost, "{}"), "Degraded/ClusterUnreachable");
}

#[test]
fn a_change_explains_missing_nodes_until_the_timeout() {
    for change in ["RollingOut", "ScalingUp", "ScalingDown"] {
        let after = |spec: &str| scene().cluster(1400, &format!("Available=True@1390 {change}={spec}"), SHORT);
        assert_reads(after("True@29"), "Updating/NodesChanging");
        assert_reads(after("False@29"), "Updating/NodesChanging");
        assert_reads(after("True@30"), "Degraded/RolloutStuck");
        assert_reads(after("False@30"), "Degraded/NodesNotReady");
    }
    assert_eq!(scene().cluster(1400, "Available=True@1390", SHORT).cell("errorSummary"), "1/2 nodes are ready");
}

#[test]
fn a_summary_that_may_be_a_namesake_s_gives_way_to_the_cluster() {
    let namesake = "metadata: {namespace: other, labels: {helm.toolkit.fluxcd.io/name: cd}}";
    let scene = || scene().conditions("HelmReleaseReady=True/InstallSucceeded@1400 CAPIClusterSummary=False@60");
    assert_reads(scene(), "Degraded/ClusterUnavailable");
    assert_reads(scene().with(Kind::Cluster, "cd", namesake), "Ready/Ready");
}

#[test]
fn an_adopted_cluster_is_up_while_sveltos_reaches_it() {
    assert_reads(adopted("{ready: true, connectionStatus: Healthy}"), "Ready/Ready");
    assert_reads(adopted("{ready: true, connectionStatus: Healthy, failureMessage: one miss}"), "Ready/Ready");
    assert_reads(adopted("{ready: true, connectionStatus: Down}"), "Degraded/ClusterUnreachable");
    assert_reads(adopted("{connectionStatus: Down, failureMessage: refused}"), "Failed/StartTimedOut");
}

#[test]
fn the_view_goes_on_without_the_optional_kinds_and_holds_its_cells_without_the_others() {
    for presence in [Presence::Missing, Presence::Forbidden] {
        let scene =
            adopted("{}").presence(Kind::SveltosCluster, presence.clone()).presence(Kind::HelmRelease, presence);
        assert_eq!(scene.compute(Kind::ClusterDeployment, &Key::new("ns", "cd"), now()).held, [""; 0]);
        assert_reads(scene, "Ready/Ready");
    }
    let scene = scene().presence(Kind::Cluster, Presence::Forbidden);
    let held = scene.compute(Kind::ClusterDeployment, &Key::new("ns", "cd"), now()).held.join(" ");
    assert!(held.contains("nodesRatio") && held.contains("shortStatus") && !held.contains("servicesRatio"));
}

#[test]
fn any_other_condition_counts_but_not_kcm_s_own_verdicts() {
    assert_reads(scene().and("A=Unknown B=False"), "Degraded/ConditionFalse");
    assert_reads(scene().and("A=Unknown"), "Unknown/ConditionUnknown");
    assert_reads(scene().and("Ready=False/Failed ServicesInReadyState=False"), "Ready/Ready");
    for retired in
        ["SveltosProfileReady", "SveltosClusterReady", "FetchServicesStatusSuccess", "ServicesReferencesValidation"]
    {
        let scene = || scene().and(&format!("{retired}=False"));
        assert_reads(scene(), "Ready/Ready");
        assert_reads(scene().presence(Kind::ServiceSet, Presence::Missing), "Degraded/ConditionFalse");
    }
}

#[test]
fn a_fault_of_the_services_degrades_and_a_pause_does_not() {
    let set = |patch: &str| scene().wanting("[{name: a}]").reporting("s", "[]").with(Kind::ServiceSet, "s", patch);
    let with = |specs| set(&json!({"status": {"conditions": conditions(specs)}}).to_string());
    assert_reads(with("ServiceSetProfile=False/ServiceSetHelmChartsBuildFailed"), "Degraded/ServiceFailed");
    assert_reads(
        with("ServiceSetProfile=False/ServiceSetProfileNotReady ServiceSetStatusesCollected=False"),
        "Deploying/ServicesDeploying",
    );
    assert_reads(set("status: {provider: {}}"), "Degraded/ServiceProviderDown");
    assert_reads(set("status: {provider: {suspended: true}}"), "Paused/ServicesPaused");
    assert_reads(
        set("metadata: {annotations: {k0rdent.mirantis.com/service-set-paused: 'true'}}"),
        "Paused/ServicesPaused",
    );

    let failed = || set("status: {services: [{name: a, state: Failed, failureMessage: no chart}]}");
    assert_eq!(failed().cell("errorSummary"), "Service default/a: no chart");
    assert_reads(failed().reporting("two", "[{name: a, state: Deployed}]"), "Ready/Ready");
    assert_reads(failed().wanting("[]"), "Ready/Ready");
}

#[test]
fn a_service_whose_time_is_rewritten_on_every_pass_still_times_out() {
    let mut scene = scene().wanting("[{name: a}]");
    let mut words = Vec::new();
    for minutes in [0, 20, 31, 32, 90] {
        let at = now() + SignedDuration::from_mins(minutes);
        let report = json!({"name": "a", "state": "Provisioning", "lastStateTransitionTime": at, "conditions": conditions("ServiceHealthPods=False")});
        scene = scene.reporting("s", &json!([report]).to_string());
        words.push(text(&scene.settle(Kind::ClusterDeployment, &Key::new("ns", "cd"), at), "shortStatus").to_owned());
    }
    assert_eq!(words, ["Deploying", "Deploying", "Degraded", "Degraded", "Degraded"]);
}

#[test]
fn the_error_summary_is_the_first_cause_on_one_short_line() {
    let mut all = conditions("CredentialReady=False/Failed TemplateReady=False/Failed HelmReleaseReady=False/Failed");
    let summary = |all: &Value| scene().cd(&json!({"status": {"conditions": all}}).to_string()).cell("errorSummary");
    assert_eq!(summary(&all), "TemplateReady: Failed (+2 more)");
    all[1]["message"] = json!("\u{1b}[1mbäd\r\n".repeat(5000));
    let long = summary(&all);
    assert!(long.starts_with("bäd bäd") && long.ends_with("... (+2 more)") && long.chars().count() == 160, "{long}");
    assert_eq!(scene().and("A=Unknown").cell("errorSummary"), "");
}

#[test]
fn kubectl_explain_and_the_docs_have_every_word_and_reason() {
    let overlay = fields::overlay(SignedDuration::from_mins(90));
    let description = |name: &str| overlay.fields.iter().find(|field| field.name == name).unwrap().description.clone();
    for word in reasons::Word::OF_A_CLUSTER {
        assert!(description("shortStatus").contains(&format!("\n{word}: ")), "{word}");
    }
    let docs = [
        include_str!("../../../../docs/clusterdeployments.md"),
        include_str!("../../../../docs/multiclusterservices.md"),
    ];
    for (reason, _) in reasons::MEANINGS {
        assert!(docs.concat().contains(&format!("`{reason}`")), "{reason}");
    }
    assert!(description("shortStatusReason").contains("\nClusterUnreachable: "));
    let on_the_crd = json!(description("shortStatusReason")).to_string();
    assert_eq!(fields::installed_timeout(&on_the_crd), Some(SignedDuration::from_mins(90)));
}
