use super::{Word::*, *};

const UP: &str = "HelmReleaseReady=True CAPIClusterSummary=True";
const SHORT: &str =
    "status: {initialization: {controlPlaneInitialized: true}, workers: {readyReplicas: 1, desiredReplicas: 2}}";

#[track_caller]
fn assert_rule(scene: Scene, rule: u8, word: Word) {
    let verdict = scene.verdict_at(now());
    assert_eq!((verdict.rule, verdict.word), (rule, word));
}

#[test]
fn rule_1_deleting_comes_before_everything() {
    assert_rule(
        scene().conditions("Paused=True").cd("metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}"),
        1,
        Deleting,
    );
}

#[test]
fn rule_2_paused_true_hides_a_failure_and_paused_false_is_healthy() {
    assert_rule(scene().conditions("Paused=True TemplateReady=False/Failed"), 2, Paused);
    assert_rule(scene().conditions("Paused=False HelmReleaseReady=True"), 16, Ready);
}

#[test]
fn rule_3_no_conditions_is_pending_even_for_a_dry_run() {
    assert_rule(scene().cd("{status: null, spec: {dryRun: true}}"), 3, Pending);
}

#[test]
fn rule_4_each_set_up_condition_can_fail_but_not_while_progressing() {
    let steps = "TemplateReady HelmChartReady HelmReleaseReady CredentialReady DataSourceReady ClusterDataSourceReady \
        ClusterAuthenticationReady ClusterAuditPolicyReady PredeclaredSecretsExist ServicesDependencyValidation";
    for step in steps.split(' ') {
        assert_rule(scene().conditions(&format!("{step}=False/Anything")).cd("spec: {dryRun: true}"), 4, Failed);
        assert_rule(scene().conditions(&format!("{step}=False/Progressing")), 10, Provisioning);
    }
}

#[test]
fn rule_4_the_summary_fails_by_its_reason() {
    for summary in ["False/Failed", "Unknown/CAPIClusterMissing"] {
        assert_rule(scene().conditions(&format!("CAPIClusterSummary={summary}")).cluster(1, "", "{}"), 4, Failed);
    }
}

#[test]
fn rule_5_a_dry_run_is_not_ready_although_kcm_says_so() {
    assert_rule(scene().conditions("Ready=True TemplateReady=True").cd("spec: {dryRun: true}"), 5, DryRun);
}

#[test]
fn rule_6_each_sign_of_missing_machines_means_provisioning_while_young() {
    assert_rule(scene().conditions("CAPIClusterSummary=Unknown").cluster(29, "Available=True", "{}"), 6, Provisioning);
    assert_rule(scene().conditions(UP).cluster(29, "Available=True", SHORT), 6, Provisioning);
    assert_rule(scene().cluster(29, "Available=False", "{}"), 6, Provisioning);
}

#[test]
fn rule_6_gives_way_at_the_timeout_with_no_event() {
    let scene = scene().conditions("CAPIClusterSummary=False@10").cluster(10, "", "{}");
    let end = now() + SignedDuration::from_mins(20);
    assert_eq!(scene.verdict_at(now()).expires, Some(end));
    assert_eq!(scene.verdict_at(end - SignedDuration::from_secs(1)).word, Provisioning);
    assert_eq!((scene.verdict_at(end).word, scene.verdict_at(end).expires), (Failed, None));
}

#[test]
fn with_no_cluster_age_runs_from_the_install_or_else_from_the_deployment() {
    assert_rule(
        scene().conditions("CAPIClusterSummary=False@5 HelmReleaseReady=True/InstallSucceeded@5"),
        6,
        Provisioning,
    );
    assert_rule(scene().conditions("CAPIClusterSummary=False@5 HelmReleaseReady=True/UpgradeSucceeded@5"), 9, Degraded);
    let young = format!("metadata: {{creationTimestamp: '{}'}}", ago(5));
    assert_rule(scene().conditions("CAPIClusterSummary=False").cd(&young), 6, Provisioning);
}

#[test]
fn rule_7_a_cluster_that_never_came_up_has_failed() {
    let never = "status: {initialization: {controlPlaneInitialized: false}}";
    assert_rule(scene().conditions("CAPIClusterSummary=False@1").cluster(60, "ScalingUp=True", never), 7, Failed);
    assert_rule(scene().conditions("CAPIClusterSummary=False@31").cluster(60, "ScalingUp=True", SHORT), 7, Failed);
    assert_rule(scene().conditions("CAPIClusterSummary=False@29").cluster(60, "", SHORT), 9, Degraded);
}

#[test]
fn rule_8_a_recent_rollout_or_scaling_is_updating_until_the_timeout() {
    for change in ["RollingOut", "ScalingUp", "ScalingDown"] {
        let recent = scene().conditions(UP).cluster(600, &format!("{change}=True@29"), SHORT);
        assert_eq!(recent.verdict_at(now()).expires, Some(now() + SignedDuration::from_mins(1)));
        assert_rule(recent, 8, Updating);
        assert_rule(scene().conditions(UP).cluster(600, &format!("{change}=True@30"), SHORT), 9, Degraded);
        assert_rule(scene().conditions(UP).cluster(600, &format!("{change}=False@1"), SHORT), 9, Degraded);
    }
}

#[test]
fn rule_9_a_lost_node_shows_although_the_summary_is_stale() {
    let fields = scene().conditions(UP).cluster(600, "Available=True", SHORT).fields();
    assert_eq!(
        (fields.short_status.as_str(), fields.error_summary.as_deref()),
        ("Degraded", Some("1/2 nodes are ready"))
    );
}

#[test]
fn rules_10_and_11_a_release_that_is_not_ready_is_provisioning_or_updating() {
    assert_rule(scene().conditions("TemplateReady=True"), 10, Provisioning);
    assert_rule(scene().conditions("HelmReleaseReady=Unknown"), 10, Provisioning);
    assert_rule(scene().conditions("HelmReleaseReady=Unknown CAPIClusterSummary=True"), 11, Updating);
    assert_rule(scene().cd("status: {observedGeneration: 1}").wanting("[{name: a}]"), 11, Updating);
}

#[test]
fn rule_12_a_wanted_service_that_failed_everywhere_degrades() {
    let failed = || scene().reporting("one", "[{name: a, state: Failed, failureMessage: no chart}]");
    assert_eq!(failed().wanting("[{name: a}]").fields().error_summary.unwrap(), "Service default/a: no chart");
    assert_rule(failed().wanting("[{name: a}, {name: b}]"), 12, Degraded);
    assert_rule(failed().wanting("[{name: a}]").reporting("two", "[{name: a, state: Deployed}]"), 16, Ready);
    assert_rule(failed(), 16, Ready);
}

#[test]
fn rule_12_a_set_that_cannot_be_built_degrades() {
    let set = |specs| json!({"spec": {"cluster": "cd"}, "status": {"conditions": conditions(specs)}}).to_string();
    assert_rule(
        scene().with(Kind::ServiceSet, "s", &set("ServiceSetProfile=False/ServiceSetHelmChartsBuildFailed")),
        12,
        Degraded,
    );
    assert_rule(scene().with(Kind::ServiceSet, "s", &set("ServiceSetProfile=False/NotReady")), 16, Ready);
}

#[test]
fn rule_13_missing_services_are_deploying_whatever_kcm_says() {
    assert_rule(
        scene().conditions("Ready=True HelmReleaseReady=True Other=False").wanting("[{name: a}]"),
        13,
        Deploying,
    );
}

#[test]
fn rules_14_and_15_any_other_condition_counts() {
    assert_rule(scene().conditions("HelmReleaseReady=True A=Unknown B=False"), 14, Degraded);
    assert_rule(scene().conditions("HelmReleaseReady=True A=Unknown"), 15, Unknown);
}

#[test]
fn rule_16_an_adopted_cluster_is_ready_and_kcm_s_own_verdicts_are_no_input() {
    assert_rule(scene().conditions("HelmReleaseReady=True Ready=False/Failed ServicesInReadyState=False"), 16, Ready);
}

#[test]
fn retired_conditions_count_only_where_there_are_no_service_sets() {
    for retired in
        ["SveltosProfileReady", "SveltosClusterReady", "FetchServicesStatusSuccess", "ServicesReferencesValidation"]
    {
        let specs = format!("HelmReleaseReady=True {retired}=False");
        assert_rule(scene().conditions(&specs), 16, Ready);
        assert_rule(scene().conditions(&specs).without(Kind::ServiceSet), 14, Degraded);
    }
}

#[test]
fn the_error_summary_is_the_first_cause_on_one_short_line_and_only_for_errors() {
    let mut scene =
        scene().conditions("CredentialReady=False/Failed TemplateReady=False/Failed HelmReleaseReady=False/Failed");
    assert_eq!(scene.fields().error_summary.unwrap(), "TemplateReady: Failed (+2 more)");
    scene.cd["status"]["conditions"][1]["message"] = json!("\u{1b}[1mbäd\r\n".repeat(5000));
    let summary = scene.fields().error_summary.unwrap();
    assert!(summary.starts_with("bäd bäd") && summary.ends_with("... (+2 more)"), "{summary}");
    assert_eq!(summary.chars().count(), 160);
    assert_eq!(scene.conditions("HelmReleaseReady=True A=Unknown").fields().error_summary, None);
}

#[test]
fn the_description_of_short_status_explains_every_word() {
    let fields = overlay().fields;
    let description = &fields.iter().find(|field| field.name == "shortStatus").unwrap().description;
    assert!(Word::ALL.iter().all(|word| description.contains(&format!("\n{word}: "))), "{description}");
    assert_eq!(fields.iter().filter(|field| !field.description.is_empty()).count(), 8);
}
