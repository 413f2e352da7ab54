//! Rows while a related kind cannot be listed.

use statline_core::related::Delay;

use super::*;

/// A Ready cluster with a service from the MultiClusterService `m`, which then loses sight of `kind`.
fn blind_to(kind: Kind, presence: Presence, delay: Delay) -> Scene {
    let entry = "{metadata: {generation: 1}, status: {observedGeneration: 1},
        spec: {clusterSelector: {matchLabels: {env: prod}}, serviceSpec: {services: [{name: web}]}}}";
    let scene = scene().with(Kind::MultiClusterService, "m", entry).reporting("s", "[{name: web, state: Deployed}]");
    let mut scene = scene.with(Kind::ServiceSet, "s", "spec: {multiClusterService: m}");
    assert!(scene.settle_all(now()).values().all(|row| verdict_in(row) == "Ready/Ready"));
    let scene = scene.presence(kind, presence);
    scene.store.apply(scene.need(kind), Event::Delayed(delay));
    scene
}

fn failures() -> [Presence; 3] {
    [Presence::Unreachable("the webhook is down".into()), Presence::Forbidden, Presence::Loading]
}

fn rows() -> [(Kind, Key); 2] {
    [(Kind::ClusterDeployment, Key::new("ns", "cd")), (Kind::MultiClusterService, Key::new("", "m"))]
}

fn holds_the_word(computed: &Computed) -> bool {
    computed.held.iter().any(|name| name == "shortStatus")
}

#[test]
fn whichever_kind_is_out_of_reach_ready_is_held_and_then_unknown() {
    for (kind, presence) in Kind::OF_A_CLUSTER.iter().flat_map(|kind| failures().map(|presence| (*kind, presence))) {
        for (row, key) in rows() {
            let stalled = blind_to(kind, presence.clone(), Delay::Stalled).compute(row, &key, now());
            assert!(holds_the_word(&stalled), "{kind:?} {presence:?} {row:?}");

            let overdue = blind_to(kind, presence.clone(), Delay::Overdue);
            let computed = overdue.compute(row, &key, now());
            assert_eq!(verdict_in(&computed.fields), "Unknown/EvidenceUnavailable", "{kind:?} {presence:?} {row:?}");
            assert!(computed.held.is_empty() && !computed.fields.contains_key("readyGeneration"));
            assert_eq!(computed.caused_by, Some(format!("Kind/{}", kind.crd())));

            let admit = |leads| overdue.try_to(Purpose::Admit { leads }, row, &key, now()).unwrap();
            assert!(holds_the_word(&admit(false)) && !holds_the_word(&admit(true)));
        }
    }
}

#[test]
fn a_deletion_and_the_owner_s_own_failures_show_at_once() {
    for (kind, presence) in Kind::OF_A_CLUSTER.iter().flat_map(|kind| failures().map(|presence| (*kind, presence))) {
        let blind = || blind_to(kind, presence.clone(), Delay::Stalled);
        for (scene, expected) in [
            (blind().and("CredentialReady=False/Failed"), "Degraded/SetupFailed"),
            (
                blind().conditions("HelmReleaseReady=True/InstallSucceeded@1400 CAPIClusterSummary=False"),
                "Degraded/ClusterUnavailable",
            ),
            (blind().cd(&format!("metadata: {{deletionTimestamp: '{}'}}", ago(1))), "Deleting/Deleting"),
        ] {
            let computed = scene.compute(Kind::ClusterDeployment, &Key::new("ns", "cd"), now());
            assert_eq!(
                (verdict_in(&computed.fields).as_str(), holds_the_word(&computed)),
                (expected, false),
                "{kind:?}"
            );
        }
    }
}

#[test]
fn only_the_counts_that_need_the_kind_are_given_up() {
    let counts = |kind| {
        let scene = blind_to(kind, Presence::Forbidden, Delay::Overdue);
        let scene =
            scene.cluster(1400, "Available=True@1390", "status: {workers: {readyReplicas: 2, desiredReplicas: 2}}");
        [scene.cell("servicesRatio"), scene.cell("nodesRatio")]
    };
    assert_eq!(counts(Kind::MachinePool), ["1/1", "<unknown>"]);
    assert_eq!(counts(Kind::ClusterSummary), ["<unknown>", "2/2"]);
}

#[test]
fn an_edit_of_what_is_wanted_ends_a_ready_at_once_though_the_services_are_out_of_reach() {
    type Edit = fn(Scene) -> Scene;
    let new_spec: Edit = |scene| scene.cd("{metadata: {generation: 3}, status: {observedGeneration: 3}}");
    let new_label: Edit = |scene| scene.cd("metadata: {labels: {env: test}}");
    let new_values: Edit = |scene| {
        scene.with(Kind::MultiClusterService, "m", "{metadata: {generation: 9}, status: {observedGeneration: 9}}")
    };
    let [cluster, multi] = rows();
    for (edit, concerned) in
        [(new_spec, vec![&cluster]), (new_label, vec![&cluster, &multi]), (new_values, vec![&cluster, &multi])]
    {
        for kind in [Kind::ServiceSet, Kind::ClusterSummary] {
            let scene = edit(blind_to(kind, Presence::Forbidden, Delay::Stalled));
            for (row, key) in &concerned {
                let computed = scene.compute(*row, key, now());
                assert!(!holds_the_word(&computed), "{kind:?} {row:?}");
                assert!(!computed.fields.contains_key("readyGeneration"), "{kind:?} {row:?} {:?}", computed.fields);
            }
        }
    }
    let other_label = |kind| blind_to(kind, Presence::Forbidden, Delay::Stalled).cd("metadata: {labels: {owner: a}}");
    assert!(holds_the_word(&other_label(Kind::ServiceSet).compute(cluster.0, &cluster.1, now())));
    assert!(!holds_the_word(&other_label(Kind::MultiClusterService).compute(cluster.0, &cluster.1, now())));
}
