//! Which spec a word is about, and what a new spec does to a timeout.

use super::*;

fn settle(scene: &mut Scene, minutes: i64) -> (String, Option<i64>) {
    let at = now() + SignedDuration::from_mins(minutes);
    let fields = scene.settle(Kind::ClusterDeployment, &Key::new("ns", "cd"), at);
    (verdict_in(&fields), fields["shortStatusGeneration"].as_i64())
}

#[test]
fn a_failure_keeps_the_earlier_generation_until_k0rdent_has_acted() {
    let mut scene = scene().and("CredentialReady=False/Failed");
    assert_eq!(settle(&mut scene, 0), ("Degraded/SetupFailed".into(), Some(2)));
    let mut scene = scene.cd("metadata: {generation: 4}");
    assert_eq!(settle(&mut scene, 1), ("Degraded/SetupFailed".into(), Some(2)));
    let mut scene = scene.cd("status: {observedGeneration: 4}");
    assert_eq!(settle(&mut scene, 2), ("Degraded/SetupFailed".into(), Some(4)));
}

#[test]
fn a_new_spec_restarts_a_timeout_that_has_run_out() {
    let starting = scene().no_cluster().conditions("HelmReleaseReady=Unknown/Progressing@1400");
    for (mut scene, under_way, given_up) in [
        (starting, "Provisioning/Starting", "Failed/StartTimedOut"),
        (scene().cd("metadata: {generation: 3}"), "Updating/SpecChanging", "Degraded/UpdateStuck"),
    ] {
        settle(&mut scene, 0);
        assert_eq!(settle(&mut scene, 40).0, given_up);
        let mut scene = scene.cd("metadata: {generation: 5}");
        assert_eq!(settle(&mut scene, 41), (under_way.into(), Some(5)));
        assert_eq!(settle(&mut scene, 70).0, under_way);
        assert_eq!(settle(&mut scene, 71), (given_up.into(), Some(5)));
    }
}
