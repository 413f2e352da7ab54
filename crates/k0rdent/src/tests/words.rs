//! Single states, with no memory of earlier cells.

use super::*;
use crate::{fields, reasons::Reason, rules};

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
fn deletion_comes_before_all_else() {
    let deleted = |minutes| format!("metadata: {{deletionTimestamp: '{}'}}", ago(minutes));
    assert_reads(scene().and("Paused=True").cd(&deleted(1)), "Deleting/Deleting");
    assert_reads(scene().and("Deleting=True/Failed").cd(&deleted(1)), "Deleting/DeletionBlocked");
    assert_reads(scene().and("Deleting=True/Waiting").cd(&deleted(31)), "Deleting/DeletionBlocked");
}

#[test]
fn a_pause_is_shown_and_hides_no_fault() {
    type Pause = fn(Scene) -> Scene;
    let pauses: [(&str, Pause); 4] = [
        ("Paused", |scene| scene.and("Paused=True")),
        ("ClusterPaused", |scene| scene.with(Kind::Cluster, "cd", "spec: {paused: true}")),
        ("ClusterPaused", |s| s.with(Kind::Cluster, "cd", "metadata: {annotations: {cluster.x-k8s.io/paused: ''}}")),
        ("ReleaseSuspended", |scene| scene.with(Kind::HelmRelease, "cd", "spec: {suspend: true}")),
    ];
    for (reason, pause) in pauses {
        let paused = format!("Paused/{reason}");
        let edited = || scene().cd("metadata: {generation: 3}");
        assert_reads(pause(scene()), &paused);
        assert_reads(pause(edited()), &paused);
        assert_reads(pause(scene().cluster(1400, "Available=True@1390", SHORT)), "Degraded/NodesNotReady");
        // The change that the pause holds up must not stand in front of the failure for ever.
        let failing = edited().wanting("[{name: a}]").reporting("s", "[{name: a, state: Failed}]");
        assert_reads(pause(failing), "Degraded/ServiceFailed");

        let (mut held, key) = (pause(edited()), Key::new("ns", "cd"));
        for minutes in [0, 31, 600] {
            let cells = held.settle(Kind::ClusterDeployment, &key, now() + SignedDuration::from_mins(minutes));
            assert_eq!((verdict_in(&cells), cells.get("readyGeneration")), (paused.clone(), None));
        }
    }
    assert_reads(scene().and("Paused=True TemplateReady=False/Failed"), "Degraded/SetupFailed");
    assert_reads(scene().and("Paused=False"), "Ready/Ready");
    let paused = |status| adopted(status).with(Kind::SveltosCluster, "cd", "spec: {paused: true}");
    assert_reads(paused("{ready: true}"), "Paused/ClusterPaused");
    assert_reads(paused("{ready: true, connectionStatus: Down}"), "Degraded/ClusterUnreachable");
}

#[test]
fn an_adopted_cluster_is_ready_since_sveltos_reached_it_and_not_since_helm_ended() {
    let key = Key::new("ns", "cd");
    let mut scene = adopted("{ready: false}");
    let starting =
        json!({"shortStatus": "Provisioning", "shortStatusReason": "Starting", "shortStatusSince": ago(2000)});
    scene.remembered.insert((Kind::ClusterDeployment as usize, key.clone()), serde_json::from_value(starting).unwrap());
    let mut scene = scene.with(Kind::SveltosCluster, "cd", "status: {ready: true}");
    let cells = scene.settle(Kind::ClusterDeployment, &key, now());
    assert_eq!([text(&cells, "shortStatus"), text(&cells, "shortStatusSince")], ["Ready", &ago(0)]);
}

#[test]
fn a_restored_cluster_remembers_that_it_has_been_up() {
    let key = Key::new("ns", "cd");
    let backed_up = scene().cluster(1400, "Available=True@1390", SHORT).fields();
    let restored = young(1).conditions("HelmReleaseReady=True/InstallSucceeded@1 CAPIClusterSummary=False@1");
    let mut restored = restored.cluster(1, "Available=False@1", STARTING);
    assert_eq!(restored.verdict(), "Provisioning/Starting");
    restored.remembered.insert((Kind::ClusterDeployment as usize, key.clone()), backed_up);
    for minutes in [0, 31, 600] {
        let cells = restored.settle(Kind::ClusterDeployment, &key, now() + SignedDuration::from_mins(minutes));
        assert_eq!(text(&cells, "shortStatus"), "Degraded");
    }
}

#[test]
fn a_failure_of_helm_or_a_set_up_step_says_whether_it_is_about_the_current_spec() {
    let predates = |scene: Scene| scene.compute(Kind::ClusterDeployment, &Key::new("ns", "cd"), now()).predates_spec;
    let release = |generation: i64, ready: &str| {
        let ready = json!({"type": "Ready", "status": ready, "observedGeneration": 2});
        let release = json!({"metadata": {"generation": generation}, "status": {"conditions": [ready]}});
        let scene = scene().conditions("HelmReleaseReady=False/UpgradeFailed CAPIClusterSummary=True@1390");
        scene.with(Kind::HelmRelease, "cd", &release.to_string())
    };
    assert!(!predates(release(2, "False")));
    assert!(predates(release(3, "False")));
    assert!(predates(release(2, "Unknown")));
    assert!(!predates(scene().and("TemplateReady=False/Failed")));
    assert!(predates(scene().and("TemplateReady=False/Failed").cd("metadata: {generation: 3}")));
}

#[test]
fn a_fault_that_only_the_cluster_names_comes_first_and_why_repeats_no_cause() {
    let list = "* InfrastructureReady: 0 of 8 completed\n* WorkersAvailable: none";
    let mut summary = conditions("HelmReleaseReady=True/InstallSucceeded@90 CAPIClusterSummary=False@89");
    let mut own = conditions("Available=False@90 InfrastructureReady=False/QuotaExceeded@90");
    summary[1]["message"] = json!(list);
    own[0]["message"] = json!(list);
    let scene = young(90).cd(&json!({"status": {"conditions": summary}}).to_string());
    let scene = scene.cluster(90, "", &json!({"status": {"conditions": own}}).to_string());
    assert!(scene.cell("errorSummary").starts_with("InfrastructureReady: QuotaExceeded (+"), "{:?}", scene.fields());
    assert_eq!(scene.explain(Kind::ClusterDeployment, &Key::new("ns", "cd")).causes.len(), 2);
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
fn the_view_goes_on_without_a_kind_that_the_cluster_lacks() {
    let scene =
        adopted("{}").presence(Kind::SveltosCluster, Presence::Missing).presence(Kind::HelmRelease, Presence::Missing);
    assert_eq!(scene.compute(Kind::ClusterDeployment, &Key::new("ns", "cd"), now()).held, [""; 0]);
    assert_reads(scene, "Ready/Ready");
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
    for word in rules::WORDS {
        assert!(description("shortStatus").contains(&format!("\n{word}: ")), "{word}");
    }
    let docs = [
        include_str!("../../../../docs/clusterdeployments.md"),
        include_str!("../../../../docs/multiclusterservices.md"),
    ];
    assert!(Reason::all().contains(&Reason::Ready));
    for reason in Reason::all() {
        assert!(docs.concat().contains(&format!("`{reason}`")), "{reason}");
    }
    assert!(description("shortStatusReason").contains("\nClusterUnreachable: "));
    assert_eq!(fields::installed_timeout(&overlay.settings), Some(SignedDuration::from_mins(90)));
}
