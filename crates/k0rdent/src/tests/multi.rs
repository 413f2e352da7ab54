//! The view of MultiClusterServices.

use super::*;

const WANTS_WEB: &str =
    "spec: {clusterSelector: {matchLabels: {env: prod}}, serviceSpec: {services: [{name: web, template: web-2}]}}";

/// One healthy cluster for each state of `web`, which is a ServiceSet's report or `-` for no set.
fn rollout(reports: &[&str]) -> Scene {
    let healthy = scene();
    let mut scene = Scene::empty().with(Kind::MultiClusterService, "m", WANTS_WEB);
    for (n, report) in reports.iter().enumerate() {
        let name = format!("c{n}");
        let mut cluster = healthy.get(Kind::Cluster, "cd").unwrap().clone();
        cluster["metadata"]["labels"]["helm.toolkit.fluxcd.io/name"] = json!(name);
        scene.put(Kind::Cluster, &name, cluster);
        scene.put(Kind::ClusterDeployment, &name, healthy.get(Kind::ClusterDeployment, "cd").unwrap().clone());
        if *report != "-" {
            let set = format!(
                "{{spec: {{cluster: {name}, multiClusterService: m}}, status: {{services: [{{name: web, {report}}}]}}}}"
            );
            scene = scene.with(Kind::ServiceSet, &name, &set);
        }
    }
    scene
}

fn row_at(scene: &mut Scene, minutes: i64) -> String {
    let fields =
        scene.settle(Kind::MultiClusterService, &Key::new("", "m"), now() + SignedDuration::from_mins(minutes));
    let cells = ["shortStatus", "shortStatusReason", "clustersRatio", "servicesRatio", "errorSummary"]
        .map(|name| text(&fields, name));
    format!("{} {}", fields["failedClusters"], cells.join(" ")).trim_end().to_owned()
}

fn row(mut scene: Scene) -> String {
    row_at(&mut scene, 0)
}

const DONE: &str = "state: Deployed, template: web-2";
const OLD: &str = "state: Deployed, template: web-1";

#[test]
fn it_counts_clusters_at_the_wanted_template_and_names_the_most_common_cause() {
    assert_eq!(row(rollout(&[])), "0 NoClusters NoClusters 0/0 0/1");
    assert_eq!(row(rollout(&[DONE, DONE])), "0 Ready Ready 2/2 1/1");
    assert_eq!(row(rollout(&[DONE, OLD, "-"])), "0 Deploying ServicesDeploying 1/3 0/1");
    let [rare, common] = ["state: Failed, failureMessage: a quota", "state: Failed, failureMessage: no chart"];
    assert_eq!(
        row(rollout(&[DONE, rare, common, common, "-"])),
        "3 Degraded ServiceFailed 1/5 0/1 2 clusters: Service default/web: no chart (+1 more)"
    );
}

#[test]
fn its_own_spec_decides_before_its_clusters_do() {
    let with = |reports, patch: &str| row(rollout(reports).with(Kind::MultiClusterService, "m", patch));
    let rejected = json!({"status": {"conditions": conditions("ServicesReferencesValidation=False/Failed")}});
    assert!(with(&[DONE], &rejected.to_string()).starts_with("0 Failed ServiceRejected 1/1"));
    assert!(with(&[DONE], "{metadata: {generation: 2}, status: {observedGeneration: 1}}").starts_with("0 Deploying"));
    assert!(with(&[DONE, "-"], "spec: {dependsOn: [other]}").starts_with("0 Waiting WaitingForDependency 1/2"));
    assert!(with(&[DONE], "spec: {serviceSpec: {provider: {selfManagement: true}}}").contains(" 1/2 "));
}

#[test]
fn a_cluster_that_is_being_deleted_does_not_count() {
    let deleted = format!("metadata: {{deletionTimestamp: '{}'}}", ago(1));
    assert_eq!(row(rollout(&[DONE, "-"]).with(Kind::ClusterDeployment, "c1", &deleted)), "0 Ready Ready 1/1 1/1");
}

#[test]
fn a_dry_run_does_not_count() {
    let mut scene = rollout(&[DONE, "-"]).with(Kind::ClusterDeployment, "c1", "spec: {dryRun: true}");
    assert!(row_at(&mut scene, 0).contains("Deploying 1/2"), "it is a cluster, and it is up");
    scene.remove(Kind::Cluster, &Key::new("ns", "c1"));
    assert_eq!(row_at(&mut scene, 60), "0 Ready Ready 1/1 1/1");
}

#[test]
fn k0rdent_v1_3_leaving_its_generation_behind_does_not_hold_it_up() {
    let behind = |observed: Value| {
        let mut validation = conditions("ServicesReferencesValidation=True");
        validation[0]["observedGeneration"] = observed;
        let mcs = json!({"metadata": {"generation": 2}, "status": {"observedGeneration": 1, "conditions": validation}});
        row(rollout(&[DONE]).with(Kind::MultiClusterService, "m", &mcs.to_string()))
    };
    assert!(behind(json!(1)).starts_with("0 Deploying"));
    assert!(behind(json!(null)).starts_with("0 Ready"));
}

#[test]
fn a_deletion_gives_what_blocks_it_and_the_clusters_that_are_left() {
    let deleted = || {
        let deletion = format!("metadata: {{deletionTimestamp: '{}'}}", ago(1));
        rollout(&[DONE, DONE, "-"]).with(Kind::MultiClusterService, "m", &deletion)
    };
    assert!(row(deleted()).contains("Deleting Deleting 2/3 0/1 2 clusters: Its ServiceSet is not gone"));
    assert!(row_at(&mut deleted(), 30).contains("Deleting DeletionBlocked"));

    let refused = json!({"status": {"conditions": conditions("MultiClusterServiceDependencyValidation=False")}});
    let blocked = deleted().with(Kind::MultiClusterService, "m", &refused.to_string());
    let blocked = blocked.with(Kind::MultiClusterService, "logs", "spec: {dependsOn: [m]}");
    assert_eq!(blocked.explain(Kind::MultiClusterService, &Key::new("", "m")).causes[1].objects, ["ns/c0", "ns/c1"]);
    let row = row(blocked);
    assert!(row.contains("DeletionBlocked") && row.contains("depend on it: logs; clusters left: 2"), "{row}");
}

#[test]
fn a_rollout_that_stands_still_ends_degraded_and_stays_so() {
    let mut scene = rollout(&[DONE, OLD]);
    for (minutes, word) in [(0, "Deploying"), (29, "Deploying"), (31, "Degraded"), (32, "Degraded"), (200, "Degraded")]
    {
        // The controller stores each cluster's cells, and the view of rollouts reads them.
        let cells =
            scene.settle(Kind::ClusterDeployment, &Key::new("ns", "c1"), now() + SignedDuration::from_mins(minutes));
        scene.patch(Kind::ClusterDeployment, "c1", &json!({"status": cells}));
        assert_eq!(text(&cells, "shortStatus"), word);
        assert_eq!(row_at(&mut scene, minutes).split(' ').nth(1), Some(word), "{minutes}");
    }
}

#[test]
fn a_cluster_names_the_rollout_that_answers_for_its_fault() {
    let scene = rollout(&["state: Failed"]);
    let blamed = |scene: &Scene| scene.compute(Kind::ClusterDeployment, &Key::new("ns", "c0"), now()).caused_by;
    assert_eq!(blamed(&scene).as_deref(), Some("MultiClusterService/m"));
    let own = "{spec: {cluster: c0}, status: {services: [{name: dns, state: Failed}]}}";
    let scene = scene.with(Kind::ClusterDeployment, "c0", "spec: {serviceSpec: {services: [{name: dns}]}}");
    assert_eq!(blamed(&scene.with(Kind::ServiceSet, "own", own)), None);
}

proptest::proptest! {
    #![proptest_config(fixtures::seeded(100))]

    #[test]
    fn its_counts_equal_those_from_the_clusters_own_cells(seed: u64) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let states = [DONE, DONE, OLD, "-", "state: Failed", "state: Provisioning", "state: Failed, failureMessage: cannot manage it"];
        let reports: Vec<&str> = (0..rng.usize(..12)).map(|_| rng.choice(states).unwrap()).collect();
        let mut scene = rollout(&reports);
        let (mut ready, mut failed, mut total) = (0, 0, 0);
        for name in (0..reports.len()).map(|n| format!("c{n}")) {
            if rng.u8(..4) == 0 {
                scene = scene.with(Kind::ClusterDeployment, &name, "metadata: {labels: {env: dev}}");
            }
            let cells = scene.compute(Kind::ClusterDeployment, &Key::new("ns", &name), now()).fields;
            total += cells["totalServices"].as_u64().unwrap();
            ready += cells["readyServices"].as_u64().unwrap();
            failed += u64::from(cells["shortStatus"] == "Degraded");
        }
        let cells = scene.compute(Kind::MultiClusterService, &Key::new("", "m"), now()).fields;
        let counts = ["readyClusters", "failedClusters", "totalClusters"].map(|name| cells[name].as_u64().unwrap());
        proptest::prop_assert_eq!(counts, [ready, failed, total]);
    }
}

#[test]
fn a_large_fleet_is_counted_less_often() {
    let seconds = |clusters: usize| rollout(&vec!["-"; clusters]).rollouts.pace().as_secs_f64();
    assert_eq!([0, 2000, 3000].map(seconds), [1.0, 1.0, 1.5]);
}
