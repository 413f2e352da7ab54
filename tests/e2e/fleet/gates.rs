//! `kubectl wait` for `readyGeneration`, `statline wait`, and the time of a word.

use super::*;

fn recent(r#type: &str, holds: &str, reason: &str) -> Value {
    let mut condition = condition(r#type, holds, reason, "");
    condition["lastTransitionTime"] = json!(format!("{:.0}", jiff::Timestamp::now()));
    condition
}

#[test]
fn neither_gate_passes_until_each_hop_has_acted_on_a_new_spec() {
    let mut plane = standalone_with_overlay();
    create(&plane, &[open_crd("HelmRelease", "helm.toolkit.fluxcd.io/v2")]);
    plane.await_crds();
    create(&plane, &[deployment("a", ""), cluster("a", 3, 3), helm_release("a")]);
    let _running = running(&plane, json!({}));
    let (cd, release) = (path(&deployment("a", "")), path(&helm_release("a")));
    until_eq(json!(1), || plane.api.get(&cd)["status"]["readyGeneration"].take());
    let as_kcm = |plane: &Plane, changes: &[Value]| {
        let mut status = status(changes);
        status["observedGeneration"] = json!(2);
        until("kcm's write is taken", || owner::replace_status(&plane.api, &plane.api.get(&cd), &status).is_ok());
    };

    plane.api.patch(&cd, &json!({"spec": {"config": {"workers": 3}}}));
    let gate = "wait clusterdeployment/a --for=jsonpath={.status.readyGeneration}=2 --timeout=300s";
    let mut kubectl = Process::start(plane.command(tool("kubectl")).args(gate.split(' ')), &plane.file("gate.log"));
    let mut statline = start_waiting(&plane, "cld/a --stable 1s");
    hold(3, &[&kubectl, &statline]);

    // kcm updates the HelmRelease, and copies its old Ready.
    plane.api.patch(&release, &json!({"spec": {"values": {"workers": 3}}}));
    as_kcm(&plane, &[]);
    hold(3, &[&kubectl, &statline]);

    // Helm 3 is done before Cluster API has seen the change.
    let upgraded =
        json!({"status": {"observedGeneration": 2, "conditions": [recent("Ready", "True", "UpgradeSucceeded")]}});
    plane.api.patch(&format!("{release}/status"), &upgraded);
    hold(3, &[&kubectl, &statline]);

    let mut growing = cluster("a", 3, 4);
    growing["status"]["conditions"].as_array_mut().unwrap().push(recent("ScalingUp", "False", "NotScalingUp"));
    plane.api.set_status(&growing);
    until_eq(["a Updating 0/0 3/4"], || rows(&plane));
    hold(3, &[&kubectl, &statline]);
    growing["status"]["workers"]["readyReplicas"] = json!(3);
    plane.api.set_status(&growing);
    assert!(kubectl.wait().success() && statline.wait().success(), "{}", statline.log());
    assert!(statline.log().contains("a: Updating (SpecChanging)") && statline.log().contains("a: Ready, nodes 4/4"));

    // A pipeline outlasts a restart of the server, and fails with the cause.
    let mut lost = cluster("a", 3, 4);
    lost["status"]["conditions"] = json!([condition("RemoteConnectionProbe", "False", "ProbeFailed", "no route")]);
    plane.api.set_status(&lost);
    let mut statline = start_waiting(&plane, "a --stable 1s");
    until("it has looked", || statline.log().contains("nodes 3/4"));
    plane.kill_server();
    until("it has noticed", || statline.log().contains("trying again"));
    plane.start_server();
    until("another fails at once", || {
        plane.statline("wait a --fail-on degraded --timeout 20s").unwrap_err().contains("a is Degraded: no route")
    });
    plane.api.set_status(&growing);
    assert!(statline.wait().success(), "{}", statline.log());

    let mut broken = deployment("b", "");
    broken["status"] = status(&[
        condition("CredentialReady", "False", "Failed", "no such credential"),
        condition("CAPIClusterSummary", "False", "IssuesReported", "no machine yet"),
    ]);
    create(&plane, &[cluster("b", 0, 3), broken]);
    assert!(plane.statline("wait a b --timeout 20s").unwrap_err().contains("b is Failed: no such credential"));
    assert!(plane.statline("wait a --timeout 1s").unwrap_err().contains("timed out after 1s"));
    assert!(plane.statline("wait c").unwrap_err().contains("there is no ClusterDeployment c"));
}

#[test]
fn the_time_of_a_word_outlasts_the_owner_s_writes_a_new_leader_and_a_restart() {
    let plane = standalone_with_overlay();
    create(&plane, &[open_crd("SveltosCluster", "lib.projectsveltos.io/v1beta1")]);
    plane.await_crds();
    // A SveltosCluster has no times, so only the cells can know since when it is down.
    let mut adopted = deployment("a", "");
    adopted["status"]["conditions"]
        .as_array_mut()
        .unwrap()
        .retain(|condition| condition["type"] != "CAPIClusterSummary");
    let sveltos = json!({
        "apiVersion": "lib.projectsveltos.io/v1beta1", "kind": "SveltosCluster", "metadata": cluster("a", 1, 1)["metadata"],
        "status": {"ready": true, "connectionStatus": "Down", "failureMessage": "no route"},
    });
    create(&plane, &[adopted.clone(), sveltos]);
    let (release, mut leader) = running(&plane, json!({}));
    until_eq(["Degraded ClusterUnreachable no route"], || plane.get("cld -o wide").select("STATUS REASON ERRORS"));
    let since = || plane.api.get(&path(&adopted))["status"]["shortStatusSince"].take();
    let (first, writes) = (since(), plane.writes("clusterdeployments"));
    assert_eq!(mentions(&leader, "helmreleases"), 1, "{}", leader.log());

    admission::await_webhook(&plane, &leader, &path(&adopted));
    until("the clock has moved on", || {
        jiff::Timestamp::now().to_string().as_str() > first.as_str().unwrap().replace('Z', "~").as_str()
    });
    owner::replace_status(&plane.api, &plane.api.get(&path(&adopted)), &adopted["status"]).unwrap();
    let mut follower = release.pod_at(&plane, &plane.address(1)).synced();
    leader.signal("TERM");
    assert!(leader.wait().success());
    catch_up(&plane, "first");
    follower.signal("TERM");
    assert!(follower.wait().success());
    let _restarted = release.pod_at(&plane, &plane.address(1)).synced();
    catch_up(&plane, "second");
    until_eq((first.clone(), writes + 2), || (since(), plane.writes("clusterdeployments")));

    // No replica is behind the webhook now, so the owner's write erases the cells.
    owner::replace_status(&plane.api, &plane.api.get(&path(&adopted)), &adopted["status"]).unwrap();
    until_eq(first, since);
}
