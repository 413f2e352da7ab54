//! A change to a service on its way through kcm and Sveltos, with each hop stalling in turn.

mod story;

use proptest::prelude::*;

use self::story::{
    HOPS,
    Hop::{self, *},
    NEW_TEMPLATE, NEW_VALUES, OLD, Source, Spec, Story,
};
use super::*;

const SOURCES: [Source; 3] = [Source::Own, Source::Multi, Source::SelfManagement];

fn without_profiles() -> Scene {
    Scene::empty().presence(Kind::Profile, Presence::Missing).presence(Kind::ClusterProfile, Presence::Missing)
}

fn forbidden() -> Scene {
    SVELTOS.into_iter().fold(Scene::empty(), |scene, kind| scene.presence(kind, Presence::Missing))
}

/// Stalls a change after each hop in turn, and gives those after which it reads Ready. After any other it must end
/// Degraded, and stay so.
fn ready_after(scene: fn() -> Scene, source: Source, spec: Spec) -> Vec<Hop> {
    let mut ready = Vec::new();
    for last in HOPS {
        let mut story = Story::new(scene(), source);
        story.ship(spec, ..=last);
        if story.is_ready() {
            ready.push(last);
            continue;
        }
        assert!(["Updating", "Deploying"].contains(&text(&story.row(), "shortStatus")), "{source:?} {last:?}");
        for minutes in [31, 1, 600] {
            story.wait(minutes);
            assert!(story.verdict().ends_with("Stuck") && !story.errors().is_empty(), "{source:?} {last:?}");
        }
        story.ship(spec, (std::ops::Bound::Excluded(last), std::ops::Bound::Unbounded));
        assert!(story.is_ready(), "{source:?} {last:?}: {:?}", story.row());
    }
    ready
}

#[test]
fn with_sveltos_in_sight_a_change_is_ready_once_it_is_applied() {
    for source in SOURCES {
        for scene in [Scene::empty, without_profiles] {
            assert_eq!(ready_after(scene, source, NEW_TEMPLATE), [Provisioned, ReportDeployed]);
            // A ClusterSummary's status has no generation, and nothing else records the values.
            assert_eq!(ready_after(scene, source, NEW_VALUES), [SummarySpec, Provisioned, ReportDeployed]);
        }
    }
    let in_a_region = || Scene::in_region("west");
    assert_eq!(ready_after(in_a_region, Source::Multi, NEW_TEMPLATE), [Provisioned, ReportDeployed]);
    assert_eq!(ready_after(in_a_region, Source::Own, NEW_VALUES), [SummarySpec, Provisioned, ReportDeployed]);
}

#[test]
fn without_sveltos_it_goes_as_far_as_the_service_set_allows() {
    for source in SOURCES {
        for scene in [forbidden, || Scene::empty().without_sveltos()] {
            for spec in [NEW_TEMPLATE, NEW_VALUES] {
                assert_eq!(ready_after(scene, source, spec), [SetObserved, SummarySpec, Provisioning, ReportDeployed]);
            }
        }
    }
}

proptest! {
    #![proptest_config(fixtures::seeded(200))]

    /// Each kind has its own watch, so only the events of one object keep their order.
    #[test]
    fn no_order_of_events_is_ready_before_sveltos_has_applied_the_change(seed: u64) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let spec = rng.choice([NEW_TEMPLATE, NEW_VALUES]).unwrap();
        let mut story = Story::new(Scene::empty(), rng.choice(SOURCES).unwrap());
        let mut watches = vec![
            vec![SourceObserved],
            vec![SetSpec, SetObserved, ReportProvisioning, ReportDeployed],
            vec![Profile],
            vec![SummarySpec, Provisioning, Provisioned],
            vec![Configuration],
        ];
        story.write(Edit, spec);
        let mut seen = Vec::new();
        while !watches.is_empty() {
            let has = |hop| seen.contains(&hop);
            let is_applied = has(Provisioned) && (has(Configuration) || spec == NEW_VALUES);
            // The two gaps that the docs name.
            let version_agrees = spec == NEW_VALUES || has(Configuration);
            let has_an_old_status = version_agrees && has(SummarySpec) && !has(Provisioning);
            let has_an_old_profile = spec == NEW_TEMPLATE && has(SetObserved) && !has(Profile) && !has(SummarySpec);
            prop_assert!(!story.is_ready() || is_applied || has_an_old_status || has_an_old_profile, "{seen:?}");
            prop_assert!(!story.verdict().starts_with("Degraded"), "{seen:?}");

            let watch = rng.usize(..watches.len());
            let hop = watches[watch].remove(0);
            watches.retain(|events| !events.is_empty());
            story.write(hop, spec);
            seen.push(hop);
        }
        prop_assert!(story.is_ready());
    }
}

#[test]
fn a_failure_ends_a_wait_until_its_fix_is_shipped() {
    for source in SOURCES {
        for scene in [Scene::empty, forbidden] {
            let mut story = Story::new(scene(), source);
            story.ship(NEW_VALUES, ..=ReportProvisioning);
            story.fail("execution error at (web/templates/a.yaml:1:2): too large");
            assert!(story.ends_a_wait() && story.errors().ends_with("Service default/web: too large"));
            // A retry is no progress.
            story.feature(json!({"status": "Provisioning"}));
            assert_eq!(story.verdict(), "Degraded/ServiceFailed");

            story.wait(10);
            for hop in HOPS {
                story.ship(OLD, hop..=hop);
                assert!(!story.ends_a_wait(), "{source:?} {hop:?}");
            }
            assert!(story.is_ready());
        }
    }
}

#[test]
fn a_fix_that_fails_too_ends_the_wait() {
    let mut story = Story::new(Scene::empty(), Source::Multi);
    story.fail("too large");
    story.ship(NEW_VALUES, ..=Provisioning);
    story.fail("still too large");
    assert!(story.ends_a_wait());
}

#[test]
fn a_write_of_sveltos_s_that_lost_a_race_is_no_fault() {
    let mut story = Story::new(Scene::empty(), Source::Multi);
    story.fail_feature("Operation cannot be fulfilled: the object has been modified");
    assert_eq!(story.verdict(), "Deploying/ServicesDeploying");
    story.fail_feature("dial tcp 192.0.2.1:6443: connection refused");
    assert_eq!(story.verdict(), "Degraded/ServiceFailed");
}

#[test]
fn sveltos_outranks_a_stalled_kcm_but_not_its_health_checks() {
    let mut story = Story::new(Scene::empty(), Source::Multi);
    story.ship(NEW_TEMPLATE, ..=Provisioned);
    story.report(json!({"state": "Deployed", "version": "1.0.0"}));
    assert!(story.is_ready());
    story.report(json!({"state": "Provisioning", "conditions": conditions("ServiceHealthPods=False/CrashLoop")}));
    assert_eq!(story.verdict(), "Deploying/ServicesDeploying");
    story.wait(31);
    assert!(story.ends_a_wait() && story.errors().contains("CrashLoop"));
}

#[test]
fn a_version_that_a_user_made_up_is_never_held_against_the_chart() {
    for scene in [Scene::empty, without_profiles] {
        for version in ["stable", "7.7.7", "web-1-0-0", "v1.0.0", ">=1"] {
            let mut story = Story::new(scene(), Source::Multi);
            let service = json!({"name": "web", "template": "web-1-0-0", "values": OLD.values, "version": version});
            story.set(json!({"spec": {"services": [service]}}));
            assert!(story.is_ready(), "{version}");
        }
    }
}

#[test]
fn a_chart_from_a_flux_source_and_a_kustomization_have_no_version_to_compare() {
    let mut story = Story::new(Scene::empty(), Source::Multi);
    let ask = |story: &mut Story, profile: Value| {
        story.sveltos(Kind::Profile, "ns", "m", json!({"spec": profile}));
        assert!(!story.is_ready());
        story.summary(json!({"spec": {"clusterProfileSpec": profile}}));
    };
    let chart = json!({"releaseName": "web", "repositoryURL": "GitRepository://ns/web/", "values": OLD.values});
    ask(&mut story, json!({"helmCharts": [chart]}));
    assert!(story.is_ready());

    story.report(json!({"type": "Kustomize"}));
    story.deployed(json!([]));
    ask(&mut story, json!({"helmCharts": [], "kustomizationRefs": [{"name": "web"}]}));
    assert!(!story.is_ready());
    story.summary(json!({"status": {"featureSummaries": [{"featureID": "Kustomize", "status": "Provisioned"}]}}));
    assert!(story.is_ready());
    ask(&mut story, json!({"kustomizationRefs": [{"name": "web", "path": "v2"}]}));
}

#[test]
fn another_provider_goes_by_its_reports_and_why_says_so() {
    let mut story = Story::new(Scene::empty(), Source::Own);
    story.scene.remove(Kind::ClusterSummary, &Key::new("ns", &story.summary_name()));
    assert!(!story.is_ready());
    story.scene.patch(Kind::ServiceSet, "m", &json!({"spec": {"provider": {"name": "flux"}}}));
    assert!(story.is_ready());
    let why = story.scene.explain(Kind::ClusterDeployment, &Key::new("ns", "cd"));
    assert!(why.sections[0].note.as_ref().unwrap().contains("another provider"));
}

#[test]
fn a_service_that_is_taken_off_is_awaited_until_it_is_gone() {
    for source in SOURCES {
        let mut story = Story::new(Scene::empty(), source);
        story.source(json!({"spec": {"serviceSpec": {"services": []}}}));
        assert_eq!(story.verdict(), "Deploying/ServicesDeploying");
        story.set(json!({"spec": {"services": []}, "status": {"services": []}}));
        story.summary(json!({"spec": {"clusterProfileSpec": {"helmCharts": []}}}));
        assert_eq!(story.verdict(), "Deploying/ServicesDeploying");
        story.wait(1);
        story.fail_feature("failed to delete release: web");
        assert_eq!(story.verdict(), "Degraded/ServiceRemovalFailed");
        assert!(story.ends_a_wait() && story.errors().contains("default/web cannot be uninstalled"));
        story.deployed(json!([]));
        story.feature(json!({"status": "Provisioned"}));
        assert!(story.is_ready());
    }
}

#[test]
fn a_cluster_that_a_source_has_left_shows_only_an_uninstall_that_fails() {
    let mut story = Story::new(Scene::empty(), Source::Multi);
    let terminating = json!({"metadata": {"deletionTimestamp": story.now}});
    story.scene.patch(Kind::ClusterDeployment, "cd", &json!({"metadata": {"labels": {"env": "dev"}}}));
    story.set(terminating.clone());
    story.summary(terminating);
    story.feature(json!({"status": "Removing"}));
    assert_eq!(story.scene.verdict(), "Ready/Ready");
    story.fail_feature("denied");
    assert_eq!(story.scene.verdict(), "Degraded/ServiceRemovalFailed");
}

#[test]
fn the_source_that_loses_a_release_names_the_holder_unless_both_want_the_same() {
    for scene in [Scene::empty, forbidden] {
        for (spec, errors) in [
            (OLD, ""),
            (NEW_TEMPLATE, "1 cluster: Service default/web: MultiClusterService m holds it, at web-1-0-0"),
            (NEW_VALUES, "1 cluster: Service default/web: MultiClusterService m holds it, with other values"),
        ] {
            let mut story = Story::new(scene(), Source::Multi);
            let held = format!("ClusterSummary {} managing it", story.summary_name());
            story.name = "rival";
            story.ship(spec, ..=Provisioning);
            story.release(json!({"status": "Conflict", "conflictMessage": held}));
            story.report(json!({"state": "Failed", "failureMessage": held}));
            assert_eq!(story.errors(), errors);
            assert_eq!(story.verdict(), if errors.is_empty() { "Ready/Ready" } else { "Degraded/ServiceConflict" });
            story.name = "m";
            assert_eq!([story.verdict(), story.scene.verdict()], ["Ready/Ready"; 2]);
        }
    }
}

#[test]
fn an_update_that_a_dependency_holds_back_is_waiting() {
    let mut story = Story::new(Scene::empty(), Source::Multi);
    let base = "spec: {clusterSelector: {matchLabels: {env: prod}}, serviceSpec: {services: [{name: certs}]}}";
    story.scene.patch(Kind::MultiClusterService, "base", &yaml(base));
    story.source(json!({"spec": {"dependsOn": ["base"]}}));
    assert!(story.is_ready());
    for hop in [Edit, SourceObserved] {
        story.write(hop, NEW_VALUES);
    }
    assert_eq!(story.verdict(), "Waiting/WaitingForDependency");
    story.ship(NEW_VALUES, SetSpec..=SetSpec);
    assert_eq!(story.verdict(), "Deploying/ServicesDeploying");
}

#[test]
fn a_paused_cluster_confirms_no_change_and_makes_none_time_out() {
    for spec in [NEW_TEMPLATE, NEW_VALUES] {
        let mut story = Story::new(Scene::empty(), Source::Multi);
        story.scene.patch(Kind::Cluster, "cd", &json!({"spec": {"paused": true}}));
        assert!(story.is_ready());
        story.ship(spec, ..=SummarySpec);
        // A wait where no statline is installed has no cells to go by.
        let mut forgetful = story.scene.copy();
        forgetful.remembered.clear();
        assert_eq!(verdict_in(&forgetful.settle_all(story.now)[&story.row_key().1]), "Paused/ClusterPaused");
        for minutes in [0, 31, 600] {
            story.wait(minutes);
            assert_eq!(story.verdict(), "Paused/ClusterPaused");
        }
        story.summary(json!({"status": {"reconciliationSuspended": true}}));
        story.scene.patch(Kind::Cluster, "cd", &json!({"spec": {"paused": false}}));
        assert!(!story.is_ready(), "Sveltos has not looked at it since the pause");
        story.summary(json!({"status": {"reconciliationSuspended": false}}));
        story.ship(spec, Provisioning..);
        assert!(story.is_ready());
    }
}

#[test]
fn a_paused_cluster_whose_service_set_has_never_changed_is_ready_with_no_cells_to_go_by() {
    let mut story = Story { scene: scene(), source: Source::Multi, name: "m", generation: 0, now: now() };
    story.ship(OLD, ..);
    story.scene.patch(Kind::Cluster, "cd", &json!({"spec": {"paused": true}}));
    story.scene.remembered.clear();
    assert!(story.is_ready());
}

#[test]
fn a_release_that_sveltos_has_stopped_listing_is_not_said_to_be_absent() {
    let mut story = Story::new(Scene::empty(), Source::Own);
    story.deployed(json!([]));
    story.fail("too large");
    let why = story.scene.explain(Kind::ClusterDeployment, &Key::new("ns", "cd"));
    assert_eq!(why.sections[0].rows[0][1..4], ["Failed", "web-1-0-0", "unknown"]);
}
