//! Clusters whose Cluster API and Sveltos objects are in a region.

use super::*;

const DOWN: &str = "dial tcp 192.0.2.9:6443: connection refused";

fn cd() -> Key {
    Key::new("ns", "cd")
}

fn mcs() -> Key {
    Key::new("", "m")
}

/// A healthy cluster with one service, from the MultiClusterService `m`.
fn serving(scene: Scene) -> Scene {
    let entry = "spec: {clusterSelector: {matchLabels: {env: prod}}, serviceSpec: {services: [{name: web}]}}";
    let scene =
        healthy(scene).with(Kind::MultiClusterService, "m", entry).reporting("s", "[{name: web, state: Deployed}]");
    scene.with(Kind::ServiceSet, "s", "spec: {multiClusterService: m}")
}

fn verdicts_after(scene: &mut Scene, seconds: i64) -> [String; 2] {
    let rows = scene.settle_all(now() + SignedDuration::from_secs(seconds));
    [cd(), mcs()].map(|key| verdict_in(&rows[&key]))
}

#[test]
#[ignore = "needs STATLINE_UPSTREAM"]
fn every_recording_gives_the_same_rows_from_a_region() {
    for (folder, has_sveltos) in [("recordings", false), ("rollouts", true)] {
        for (file, lines) in recorded(folder) {
            let mut scenes = [Scene::empty(), Scene::in_region("west")];
            if !has_sveltos {
                scenes = scenes.map(Scene::without_sveltos);
            }
            for line in &lines {
                let [local, regional] = scenes.each_mut().map(|scene| {
                    scene.replay(line);
                    scene.settle_all(time(&line["at"]))
                });
                assert_eq!(local, regional, "{file} at {}", line["at"]);
            }
        }
    }
}

#[test]
fn objects_of_one_name_in_two_regions_never_mix() {
    let mut scene = Scene::empty();
    for (region, nodes) in [(None, 1), (Some("west"), 2), (Some("north"), 3)] {
        scene.region = region;
        let workers = format!("status: {{workers: {{readyReplicas: {nodes}, desiredReplicas: {nodes}}}}}");
        scene = healthy(scene).cluster(1400, "Available=True@1390", &workers);
    }
    scene.region = None;
    for (region, nodes) in [("''", "1/1"), ("west", "2/2"), ("north", "3/3"), ("east", "<unknown>")] {
        scene = scene.cd(&format!("status: {{region: {region}}}"));
        assert_eq!((scene.verdict().as_str(), scene.cell("nodesRatio").as_str()), ("Ready/Ready", nodes));
        let unread = scene.compute(Kind::ClusterDeployment, &cd(), now()).unread_region;
        assert_eq!(unread.is_some(), region == "east");
    }
}

#[test]
fn a_region_that_is_loading_or_down_holds_back_only_its_own_rows() {
    for presence in [Presence::Loading, Presence::Unreachable(DOWN.into())] {
        let mut scene = serving(Scene::in_region("west"));
        scene.region = Some("north");
        let mut scene = scene.presence(Kind::Cluster, presence);
        scene.region = Some("west");
        assert_eq!(verdicts_after(&mut scene, 0), ["Ready/Ready"; 2]);
    }
    let scene = serving(Scene::in_region("west")).presence(Kind::Cluster, Presence::Loading);
    assert_eq!(scene.try_to(Purpose::Write, Kind::ClusterDeployment, &cd(), now()), Err(Postponed::Loading));
    assert_eq!(scene.try_to(Purpose::Write, Kind::MultiClusterService, &mcs(), now()), Err(Postponed::Loading));
}

#[test]
fn an_outage_is_unknown_and_then_degraded_and_the_region_answers_for_it() {
    for presence in [Presence::Unreachable(DOWN.into()), Presence::Forbidden] {
        let mut scene = serving(Scene::in_region("west"));
        assert_eq!(verdicts_after(&mut scene, 0), ["Ready/Ready"; 2]);
        let cluster = scene.get(Kind::Cluster, "cd").unwrap().clone();
        let mut scene = scene.presence(Kind::Cluster, presence);
        for (seconds, word) in [(1, "Unknown"), (60, "Unknown"), (61, "Degraded"), (9000, "Degraded")] {
            assert_eq!(verdicts_after(&mut scene, seconds), [(); 2].map(|()| format!("{word}/RegionUnreachable")));
        }
        for (kind, key) in [(Kind::ClusterDeployment, cd()), (Kind::MultiClusterService, mcs())] {
            let computed = scene.compute(kind, &key, now());
            assert_eq!((computed.caused_by.as_deref(), computed.held.len()), (Some("Region/west"), 0));
            // A tenant reads this, so it has neither the region's address nor its Secret.
            assert!(text(&computed.fields, "errorSummary").ends_with("Region west does not answer"));
            assert!(scene.explain(kind, &key).causes[0].message.contains("Region west does not answer: "));
        }
        assert_eq!([scene.cell("servicesRatio"), scene.cell("nodesRatio")], ["<unknown>"; 2]);

        scene.apply(Kind::Cluster, cluster);
        assert!(!scene.store.apply(scene.need(Kind::Cluster), Event::Listed).touches.is_empty());
        assert_eq!(verdicts_after(&mut scene, 9001), ["Ready/Ready"; 2]);
    }
}

#[test]
fn a_region_with_no_cluster_api_goes_by_the_summary() {
    let mut scene = serving(Scene::in_region("west")).presence(Kind::Cluster, Presence::Missing);
    assert_eq!(verdicts_after(&mut scene, 0), ["Ready/Ready"; 2]);
}

#[test]
fn admission_neither_begins_nor_ends_an_outage_by_its_own_link() {
    let is_carried = |scene: &Scene| {
        let rows = [(Kind::ClusterDeployment, cd()), (Kind::MultiClusterService, mcs())];
        rows.map(|(kind, key)| scene.try_to(Purpose::Admit { leads: true }, kind, &key, now()).is_err())
    };
    let mut connected = serving(Scene::in_region("west"));
    connected.settle_all(now());
    assert_eq!(is_carried(&connected), [false; 2]);

    let mut cut_off = connected.copy().presence(Kind::Cluster, Presence::Unreachable(DOWN.into()));
    assert_eq!(is_carried(&cut_off), [true; 2]);
    cut_off.settle_all(now());
    connected.remembered = cut_off.remembered;
    assert_eq!(is_carried(&connected), [true; 2]);
}

#[test]
fn with_no_kubeconfig_the_region_s_ready_and_flux_s_error_give_the_same_reason() {
    let with = |kind: Kind, name: &str, spec: &str, message: &str| {
        let mut ready = conditions(spec);
        ready[0]["message"] = json!(message);
        let scene = serving(Scene::empty()).no_cluster().cd("status: {region: east}");
        scene.with(kind, name, &json!({"status": {"conditions": ready}}).to_string())
    };
    for (kind, name, ready, message, verdict) in [
        (Kind::Region, "east", "Ready=False/ConfigurationError@0", DOWN, "Unknown/RegionUnreachable"),
        (Kind::Region, "east", "Ready=False/ConfigurationError@5", DOWN, "Degraded/RegionUnreachable"),
        (Kind::Region, "east", "Ready=False/NotAllComponentsHealthy@5", "", "Ready/Ready"),
        (Kind::Region, "south", "Ready=False/ConfigurationError@5", DOWN, "Ready/Ready"),
        (Kind::HelmRelease, "cd", "Ready=False/StateError@5", DOWN, "Degraded/RegionUnreachable"),
        (Kind::HelmRelease, "cd", "Ready=False/StateError@5", "the release is corrupt", "Degraded/HelmFailed"),
        (Kind::HelmRelease, "cd", "Ready=False/UpgradeFailed@5", "timeout", "Degraded/HelmFailed"),
    ] {
        let scene = with(kind, name, ready, message);
        assert_eq!(scene.verdict(), verdict, "{ready}");
        let why = scene.explain(Kind::ClusterDeployment, &cd());
        assert!(why.sections.last().unwrap().note.as_ref().unwrap().contains("--region east=KUBECONFIG"));
    }
}

#[test]
fn a_failed_service_outranks_the_lack_of_evidence() {
    let with = |state: &str| {
        let scene = scene().no_cluster().conditions("HelmReleaseReady=True/InstallSucceeded@1400");
        let scene = scene.cd("{spec: {template: adopted-1}, status: {region: east}}").wanting("[{name: a}]");
        scene.reporting("s", &format!("[{{name: a, state: {state}}}]")).verdict()
    };
    assert_eq!(
        ["Provisioning", "Failed", "Deployed"].map(with),
        ["Unknown/NoEvidence", "Degraded/ServiceFailed", "Ready/Ready"]
    );
}
