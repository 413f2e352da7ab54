//! A policy's rules: their timeouts, and their reason and cause wherever a word is served.

use super::{
    policies::{apply_policy, await_report},
    related::{WIDGETS, object, plane_with, values},
    *,
};

const RULES: &str = r#"
rules:
  - {when: "self.status.?readyReplicas.orValue(0) > 0", word: Ready, reason: Ready}
  - {word: Pending, reason: WaitingForDisk, message: "'no disk in ' + self.spec.zone", timeout: 4s}
columns: [{name: Status, field: shortStatus}]
"#;
const CAUSE: &str = "Still WaitingForDisk after 4s: no disk in west";

fn restart(plane: &Plane, release: &Release, mut pod: Pod) -> Pod {
    pod.signal("TERM");
    assert!(pod.wait().success(), "{}", pod.log());
    release.pod(plane).synced()
}

/// Shows that statline has worked through all that came before.
fn catch_up_on_widgets(plane: &Plane) {
    let widget = object("Widget", "marker", "spec: {zone: east}");
    plane.api.create(&widget);
    until_eq("Pending", || plane.api.get(&path(&widget))["status"]["shortStatus"].take());
    plane.api.delete(&path(&widget));
}

#[test]
fn a_pending_object_turns_stuck_with_no_event_stays_so_over_a_restart_and_recovers() {
    let plane = plane_with(&["Widget"]);
    let mut values = values(json!([{"name": WIDGETS, "spec": yaml(RULES)}]));
    values["metrics"] = json!({"objects": true});
    let (release, pod) = running(&plane, values);
    await_report(&plane, WIDGETS, "Ready", "");
    let widget = object("Widget", "a", "spec: {zone: west}");
    let stored = || plane.api.get(&path(&widget));
    let watch = plane.api.watch(&collection(&widget));
    plane.api.create(&widget);

    watch.until(|widget| widget["status"]["shortStatusReason"] == "WaitingForDisk");
    let stuck = watch.until(|_| true).remove(0);
    let status = &stuck["status"];
    assert_eq!(
        [&status["shortStatus"], &status["shortStatusReason"], &status["errorSummary"]],
        ["Failed", "Stuck", CAUSE]
    );

    let events = || plane.kubectl("get events.events.k8s.io -o jsonpath={.items[*].note}");
    until("an Event has the cause", || events().contains(&format!("It is Failed (Stuck), and was Pending: {CAUSE}")));
    let why = plane.statline("why widget/a").unwrap();
    assert!(why.contains("default/a is Failed") && why.contains("Stuck") && why.contains(CAUSE), "{why}");

    let pod = restart(&plane, &release, pod);
    until_eq(1.0, || pod.metric("statline_object_status", r#"name="a",status="Failed",reason="Stuck""#));
    catch_up_on_widgets(&plane);
    assert_eq!(stored(), stuck);

    admission::await_webhook(&plane, &pod, &path(&widget));
    owner::replace_status(&plane.api, &stored(), &json!({"readyReplicas": 1})).unwrap();
    let ready = stored();
    assert_eq!(ready["status"]["shortStatus"], "Ready");
    assert_eq!((&ready["status"]["readyGeneration"], &ready["status"]["errorSummary"]), (&json!(1), &Value::Null));
    until("an Event has the recovery", || events().contains("It is Ready, and was Failed"));

    // Past the timeout, which no longer applies.
    let writes = plane.writes("widgets");
    std::thread::sleep(std::time::Duration::from_secs(5));
    assert_eq!((stored(), plane.writes("widgets")), (ready, writes));
}

#[test]
fn wait_on_a_helm_release_with_a_bad_chart_version_fails_with_flux_s_message() {
    let plane = Plane::start(BINARY);
    create(&plane, &[open_crd("HelmRelease", "helm.toolkit.fluxcd.io/v2")]);
    plane.await_crds();
    plane.install(&values(json!(["helmrelease"])));
    let not_ready = |detail: &str| {
        let message = format!("HelmChart 'default/default-app' is not ready: {detail}");
        let mut ready = condition("Ready", "False", "SourceNotReady", &message);
        ready["lastTransitionTime"] = json!(format!("{:.0}", jiff::Timestamp::now()));
        ready["observedGeneration"] = json!(1);
        let mut release = helm_release("app");
        release["status"] = json!({"observedGeneration": -1, "conditions": [ready]});
        release
    };
    plane.api.create(&not_ready("latest generation of object has not been reconciled"));

    let mut wait = Process::start(plane.command(BINARY).args(["wait", "helmrelease/app"]), &plane.file("wait.log"));
    until("it waits", || wait.log().contains("app: Pending"));
    let cause = "invalid chart reference: no 'app' chart with version matching '9.9.9' found";
    plane.api.set_status(&not_ready(cause));
    assert_eq!(wait.wait().code(), Some(1));
    assert!(wait.log().contains("app is Failed") && wait.log().contains(cause), "{}", wait.log());
}

#[test]
fn a_word_that_a_policy_overrides_does_not_become_the_built_in_view_s_memory() {
    let plane = standalone();
    let (release, pod) = running(&plane, json!({"k0rdent": {"provisioningTimeout": "4s"}}));
    apply_policy(&plane, TARGET, r#"fields: [{name: shortStatus, type: string, expression: "'Ready'"}]"#);
    await_report(&plane, TARGET, "Ready", "");

    let mut starting = deployment("a", "");
    starting["status"] = status(&[condition("CAPIClusterSummary", "False", "IssuesReported", "no machine yet")]);
    create(&plane, &[cluster("a", 0, 3), starting.clone()]);
    let stored = || plane.api.get(&path(&starting));
    until("the start times out", || stored()["status"]["errorSummary"].is_string());
    let timed_out = stored();
    assert_eq!(timed_out["status"]["shortStatus"], "Ready");

    let pod = restart(&plane, &release, pod);
    admission::await_webhook(&plane, &pod, &path(&starting));
    let mut versions = Vec::new();
    for _ in 0..3 {
        // shortStatusSince counts whole seconds.
        std::thread::sleep(std::time::Duration::from_millis(1100));
        let written = owner::replace_status(&plane.api, &stored(), &starting["status"]).unwrap();
        assert_eq!(written["status"], timed_out["status"]);
        versions.push(written["metadata"]["resourceVersion"].clone());
    }
    assert!(versions.iter().all(|version| *version == versions[0]), "{versions:?}");
}

#[test]
fn an_upgrade_whose_policies_the_installed_crd_would_cut_stops_with_the_command_to_run() {
    let plane = plane_with(&["Widget"]);
    let policy = |spec: &str| values(json!([{"name": WIDGETS, "spec": yaml(spec)}]));
    let release = plane.install(&values(json!([])));
    let mut old = plane.crd("displaypolicies.statline.dev");
    let schema = &mut old["spec"]["versions"][0]["schema"]["openAPIV3Schema"];
    let added = yaml("{rules: null, variables: null, waitForStatus: null, writeTo: {enum: [Status, Object]}}");
    json_patch::merge(&mut schema["properties"]["spec"]["properties"], &added);
    plane.api.patch(&format!("{CRDS}/displaypolicies.statline.dev"), &json!({"spec": old["spec"]}));

    release.upgrade(&plane, &policy("{writeTo: Status, columns: [{name: Zone, jsonPath: .spec.zone}]}"));
    let chart = repository("charts/statline");
    for (spec, key) in [(RULES, "spec.rules"), ("writeTo: None", "spec.writeTo")] {
        let file = plane.write("new.json", &policy(spec).to_string());
        let error = plane.helm("helm", &["upgrade", "statline", &chart, "-n", "statline", "-f", &file]).unwrap_err();
        assert!(error.contains(key) && error.contains(WIDGETS), "{error}");
        assert!(error.contains("helm show crds CHART | kubectl apply --server-side --force-conflicts -f -"), "{error}");
    }

    let crds = plane.helm("helm", &["show", "crds", &chart]).unwrap();
    plane.try_kubectl(&["apply", "--server-side", "--force-conflicts", "-f", "-"], &crds).unwrap();
    explains(&plane, "displaypolicy.spec.rules", "The first rule that matches");
    release.upgrade(&plane, &policy(RULES));
    assert_eq!(plane.kubectl(&format!("get displaypolicy {WIDGETS} -o jsonpath={{.spec.rules[1].timeout}}")), "4s");
}

#[test]
fn suggest_lists_the_regions_with_values_that_the_chart_takes() {
    let plane = Plane::start(BINARY);
    let mut regions = open_crd("Region", "k0rdent.mirantis.com/v1beta1");
    regions["spec"]["scope"] = json!("Cluster");
    create(&plane, &[regions]);
    plane.await_crds();
    assert!(!plane.statline("suggest").unwrap().contains('#'));
    plane.apply("apiVersion: k0rdent.mirantis.com/v1beta1\nkind: Region\nmetadata: {name: west}");

    let suggested = plane.statline("suggest").unwrap();
    assert_eq!(yaml(&suggested), json!({"policies": ["region"]}));
    let comments: Vec<&str> = suggested.lines().filter_map(|line| line.strip_prefix("# ")).collect();
    let deployment = plane.install(&yaml(&comments[1..].join("\n"))).deployment(&plane).to_string();
    assert!(deployment.contains("west=") && deployment.contains("statline-west"), "{deployment}");
}

#[test]
fn eval_escapes_what_would_steer_a_terminal() {
    let object = json!({"spec": {"note": "a\u{202e}b\u{9b}c"}}).to_string();
    assert_eq!(offline(&["eval", "self.spec", "-f", "-"], &object).unwrap().trim(), r#"{"note":"a\u202eb\u009bc"}"#);

    let error = offline(&["eval", "self['\u{202e}\u{9b}'] + 1", "-f", "-"], &object).unwrap_err();
    assert!(!error.contains(['\u{202e}', '\u{9b}']), "{error:?}");
}
