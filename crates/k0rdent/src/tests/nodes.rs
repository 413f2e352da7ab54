use super::*;

const COUNTERS: &str =
    "controlPlane: {readyReplicas: 2, desiredReplicas: 3}, workers: {readyReplicas: 4, desiredReplicas: 5}";

fn with_cluster(patch: &str) -> Scene {
    scene().cluster(600, "Available=True", &format!("{{{patch}}}"))
}

fn ratio(scene: Scene) -> String {
    scene.cell("nodesRatio")
}

#[test]
fn both_api_versions_give_control_plane_plus_workers() {
    let fields = with_cluster(&format!("status: {{{COUNTERS}}}")).fields();
    assert_eq!(
        (text(&fields, "nodesRatio"), &fields["readyNodes"], &fields["totalNodes"]),
        ("6/8", &json!(6), &json!(8))
    );
    assert_eq!(ratio(with_cluster(&format!("status: {{v1beta2: {{{COUNTERS}}}}}"))), "6/8");
}

#[test]
fn v1beta1_keeps_its_conditions_in_two_places() {
    let nested = conditions("Available=False ScalingUp=True@5");
    let patch = format!("status: {{v1beta2: {{conditions: {nested}}}}}");
    assert_eq!(scene().cluster(600, "Ready=True ControlPlaneInitialized=True", &patch).cell("shortStatus"), "Updating");
    assert_eq!(scene().cluster(600, "Ready=True", "{}").cell("shortStatus"), "Ready");
}

#[test]
fn any_counter_may_be_absent() {
    for (status, expected) in [
        ("{}", "<unknown>"),
        ("{workers: {desiredReplicas: 2}}", "0/2"),
        ("{controlPlane: {readyReplicas: 1, desiredReplicas: 1}}", "1/1"),
        ("{controlPlane: {readyReplicas: 1, desiredReplicas: 1}, workers: {readyReplicas: 2}}", "<unknown>"),
        ("{workers: {readyReplicas: 0, desiredReplicas: 0}}", "0/0"),
    ] {
        assert_eq!(ratio(with_cluster(&format!("status: {status}"))), expected, "{status}");
    }
}

#[test]
fn a_surplus_worker_does_not_hide_a_missing_controller() {
    let status = "status: {controlPlane: {readyReplicas: 2, desiredReplicas: 3}, workers: {readyReplicas: 3, desiredReplicas: 2}}";
    assert_eq!(ratio(with_cluster(status)), "4/5");
}

#[test]
fn hosted_and_managed_control_planes_are_not_nodes() {
    for kind in
        ["K0smotronControlPlane", "AWSManagedControlPlane", "AzureASOManagedControlPlane", "GCPManagedControlPlane"]
    {
        assert_eq!(
            ratio(with_cluster(&format!("spec: {{controlPlaneRef: {{kind: {kind}}}}}, status: {{{COUNTERS}}}"))),
            "4/5"
        );
    }
}

#[test]
fn with_pools_the_pools_and_deployments_replace_workers() {
    let group = |cluster, ready, desired| {
        format!("{{spec: {{clusterName: {cluster}, replicas: {desired}}}, status: {{readyReplicas: {ready}}}}}")
    };
    let deployments = || {
        let cluster = with_cluster(&format!("metadata: {{name: renamed}}, status: {{{COUNTERS}}}"));
        cluster.with(Kind::MachineDeployment, "md", &group("renamed", 1, 1)).with(
            Kind::MachinePool,
            "other",
            &group("cd", 9, 9),
        )
    };
    assert_eq!(ratio(deployments()), "6/8");
    let mut scene = deployments();
    assert_eq!(
        of_clusters(scene.put(Kind::MachinePool, "mp", yaml(&group("renamed", 10, 20)))),
        [Touched::One(Key::new("ns", "cd"))]
    );
    assert_eq!(ratio(scene), "13/24");
}

#[test]
fn the_cluster_is_found_by_its_label_in_the_same_namespace() {
    for (metadata, expected) in [
        ("{name: renamed}", "6/8"),
        ("{labels: null}", "<unknown>"),
        ("{labels: {helm.toolkit.fluxcd.io/name: other}}", "<unknown>"),
        ("{namespace: elsewhere}", "<unknown>"),
    ] {
        assert_eq!(
            ratio(with_cluster(&format!("metadata: {metadata}, status: {{{COUNTERS}}}"))),
            expected,
            "{metadata}"
        );
    }
}

#[test]
fn a_regional_cluster_has_unknown_nodes_whatever_cluster_has_its_name_here() {
    let scene = with_cluster(&format!("status: {{{COUNTERS}}}")).cd("status: {region: eu}");
    assert_eq!((scene.cell("nodesRatio"), scene.fields().get("totalNodes")), ("<unknown>".to_owned(), None));
    assert_eq!(scene.cell("shortStatus"), "Ready");
}

#[test]
fn a_pool_is_counted_by_its_nodes_in_both_api_versions() {
    let gke = "template: {spec: {infrastructureRef: {kind: GCPManagedMachinePool}}}";
    for (spec, status, expected) in [
        ("", "replicas: 3, readyReplicas: 3, deprecated: {v1beta1: {readyReplicas: 1}}", "1/3"),
        ("", "replicas: 3, readyReplicas: 2, deprecated: {v1beta1: {readyReplicas: 3}}", "2/3"),
        ("", "replicas: 3, readyReplicas: 1, v1beta2: {readyReplicas: 3}", "1/3"),
        (gke, "replicas: 3, readyReplicas: 0, deprecated: {v1beta1: {readyReplicas: 3}}", "3/3"),
        (gke, "replicas: 5, readyReplicas: 5, v1beta2: {readyReplicas: 0}", "5/5"),
        (gke, "replicas: 0", "0/3"),
    ] {
        let pool = format!("{{spec: {{clusterName: cd, replicas: 3, {spec}}}, status: {{{status}}}}}");
        assert_eq!(ratio(scene().with(Kind::MachinePool, "mp", &pool)), expected, "{pool}");
    }
}
