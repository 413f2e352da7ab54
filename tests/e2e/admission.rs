//! The webhook, called by the real server through the chart's Service.

use std::time::Duration;

use base64::{Engine, prelude::BASE64_STANDARD};

use super::*;

pub const WEBHOOKS: &str = "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/statline";

/// Waits until the server has begun to call the webhook for `object`, which it does a moment after `helm install`.
pub fn await_webhook(plane: &Plane, pod: &Pod, object: &str) {
    let before = pod.metric("statline_admissions_total", r#"of="status""#);
    until("the webhook is called", || {
        plane.api.patch(&format!("{object}/status?dryRun=All"), &json!({}));
        pod.metric("statline_admissions_total", r#"of="status""#) > before
    });
}

/// The owner replaces the status 100 times. `turn` gives each status, and the value that `field` must then have.
pub fn assert_no_blank_row(
    plane: &Plane,
    pod: &Pod,
    object: &Value,
    field: &str,
    turn: impl Fn(u32) -> (Value, String),
) {
    let (path, resource) = (path(object), collection(object).rsplit('/').next().unwrap().to_owned());
    await_webhook(plane, pod, &path);
    let unchanged = |read: &Value, status: &Value| {
        let reply = owner::replace_status(&plane.api, read, status).unwrap();
        assert_eq!(reply["metadata"], read["metadata"], "a replacement that changes nothing must be no change");
    };
    // Here the fields are still managed by statline, and at the end by nobody.
    let mut read = plane.api.get(&path);
    unchanged(&read, &object["status"]);

    let (writes, watch) = (plane.writes(&resource), plane.api.watch(&collection(object)));
    for n in 0..100 {
        read = owner::replace_status(&plane.api, &read, &turn(n).0).unwrap();
    }
    let seen = watch.until(|row| row["metadata"] == read["metadata"]);
    let cells: Vec<&str> = seen.iter().map(|row| row["status"][field].as_str().unwrap_or("blank")).collect();
    assert_eq!(cells, (0..100).map(|n| turn(n).1).collect::<Vec<_>>());
    unchanged(&read, &turn(99).0);
    assert_eq!(plane.writes(&resource), writes);
}

/// The CRD has its overlay from the start. A change to it would make the server end statline's watch at some later
/// moment, and what a new list finds wrong is written with no grace.
fn one_cluster(values: Value) -> (Plane, Release, Pod) {
    let plane = standalone_with_overlay();
    create(&plane, &[deployment("a", "dns"), service_set("a", "", "dns"), cluster("a", 3, 3)]);
    let (release, pod) = running(&plane, values);
    until_eq(["a Ready 1/1 3/3"], || rows(&plane));
    assert_eq!(plane.writes("customresourcedefinitions"), 0);
    (plane, release, pod)
}

fn write_as_owner(plane: &Plane, changes: &[Value]) -> Value {
    loop {
        match owner::replace_status(&plane.api, &plane.api.get(&format!("{DEPLOYMENTS}/a")), &status(changes)) {
            Err((409, _)) => {}
            reply => return reply.unwrap()["status"].take(),
        }
    }
}

#[test]
fn a_hundred_replacements_give_no_blank_or_stale_row_and_no_write_of_ours() {
    let (plane, _, pod) = one_cluster(json!({}));
    assert_no_blank_row(&plane, &pod, &deployment("a", "dns"), "shortStatus", |n| {
        let (holds, word) = if n % 2 == 0 { ("False", "Degraded") } else { ("True", "Ready") };
        (status(&[condition("CredentialReady", holds, "Checked", &n.to_string())]), word.to_owned())
    });
    let writes = plane.writes("clusterdeployments");
    catch_up(&plane, "marker");
    until_eq(writes + 1, || plane.writes("clusterdeployments"));

    // The server keeps only the status of such a write, so only that may count.
    let mut read = plane.api.get(&format!("{DEPLOYMENTS}/a"));
    read["spec"] = json!({"dryRun": true});
    assert_eq!(owner::replace_status(&plane.api, &read, &status(&[])).unwrap()["status"]["shortStatus"], "Ready");
}

#[test]
fn an_owner_that_takes_half_a_second_gets_no_conflict_and_one_that_never_answers_is_not_needed() {
    let (plane, _, pod) = one_cluster(json!({}));
    let path = format!("{DEPLOYMENTS}/a");
    await_webhook(&plane, &pod, &path);
    // A row leaves Ready with no grace, so this one always lacks a node.
    plane.api.set_status(&cluster("a", 2, 3));
    until_eq(["2/3"], || plane.get("clusterdeployment").select("NODES"));
    until_eq(2, || plane.writes("clusterdeployments"));
    for n in 0..50 {
        let (state, ratio) = if n % 2 == 0 { ("dns=Provisioning", "0/1") } else { ("dns", "1/1") };
        plane.api.set_status(&service_set("a", "", state));
        let read = plane.api.get(&path);
        // The owner's pass.
        std::thread::sleep(Duration::from_millis(500));
        let reply = owner::replace_status(&plane.api, &read, &status(&[])).expect("no conflict");
        assert_eq!(reply["status"]["servicesRatio"], ratio);
    }
    assert_eq!(plane.writes("clusterdeployments"), 2);
    plane.api.set_status(&service_set("a", "", "dns=Failed"));
    until_eq(["a Degraded 0/1 2/3"], || rows(&plane));
}

#[test]
fn owner_writes_succeed_while_the_webhook_is_hung_down_or_not_synced() {
    let (plane, release, mut pod) = one_cluster(json!({"admission": {"timeoutSeconds": 2}}));
    let crd = format!("{CRDS}/{TARGET}");
    await_webhook(&plane, &pod, &format!("{DEPLOYMENTS}/a"));

    pod.signal("STOP");
    assert_eq!(write_as_owner(&plane, &[]).get("shortStatus"), None);
    plane.api.patch(&crd, &json!({"metadata": {"labels": {"while": "hung"}}}));
    pod.signal("CONT");
    until_eq(["a Ready 1/1 3/3"], || rows(&plane));

    pod.signal("TERM");
    assert!(pod.wait().success());
    let stored = plane.api.get(&format!("{DEPLOYMENTS}/a"))["status"].take();
    assert_eq!(write_as_owner(&plane, &[]).get("shortStatus"), None);
    plane.api.patch(&crd, &json!({"metadata": {"labels": {"while": "down"}}}));
    plane.api.patch(&format!("{DEPLOYMENTS}/a/status"), &json!({"status": stored}));

    let restore_right = recovery::take_right(&plane, "servicesets");
    let pod = release.pod(&plane);
    until("the webhook knows its target", || {
        plane.api.patch(&format!("{DEPLOYMENTS}/a/status?dryRun=All"), &json!({}));
        pod.metric("statline_admissions_total", "carried") > 0.0
    });
    assert!(!pod.answers("/readyz") && pod.answers("/healthz"));
    until("a kubelet would let the calls through", || pod.answers("/readyz"));
    let carried = write_as_owner(&plane, &[condition("Paused", "True", "Paused", "")]);
    assert_eq!((&carried["shortStatus"], &carried["servicesRatio"]), (&json!("Paused"), &json!("1/1")));
    assert_eq!(pod.metric("statline_synced", ""), 0.0);
    restore_right();
    until_eq(["a Paused 1/1 3/3"], || rows(&plane));
}

#[test]
fn owner_writes_succeed_with_an_unreadable_object_a_taken_name_and_a_crd_too_full_for_the_overlay() {
    let (plane, _, pod) = one_cluster(json!({}));
    await_webhook(&plane, &pod, &format!("{DEPLOYMENTS}/a"));
    let (crd, status_schema) =
        (format!("{CRDS}/{TARGET}"), "/spec/versions/0/schema/openAPIV3Schema/properties/status");
    let set = |at: &str, value: Value| {
        plane.api.patch(&crd, &json!([{"op": "add", "path": format!("{status_schema}/{at}"), "value": value}]))
    };
    let replace =
        |status: Value| owner::replace_status(&plane.api, &plane.api.get(&format!("{DEPLOYMENTS}/a")), &status);

    set("properties/region", json!({"type": "integer"}));
    until_eq("Unknown", || replace(json!({"region": 7})).unwrap_or_default()["status"]["shortStatus"].take());

    set("properties/nodesRatio", json!({"type": "number"}));
    until_eq(1, || mentions(&pod, "status.nodesRatio is in the owner's schema"));
    until_eq(json!(0.5), || replace(json!({"nodesRatio": 0.5})).unwrap_or_default()["status"]["nodesRatio"].take());
    until_eq(["a Updating 1/1 0.5"], || rows(&plane));

    set("description", json!("x".repeat(1_520_000)));
    until("the size is reported", || mentions(&pod, "OverlayTooLarge") > 0);
    until_eq("NAME READY SERVICES TEMPLATE MESSAGES AGE", || plane.get("clusterdeployment").headings());
    assert_eq!(write_as_owner(&plane, &[]).get("shortStatus"), None);
}

#[test]
fn a_caller_without_the_token_learns_nothing_but_what_it_sent() {
    let (plane, _, pod) = one_cluster(json!({}));
    plane.api.set_status(&service_set("a", "", "dns=Failed"));
    until_eq(["a Degraded 0/1 3/3"], || rows(&plane));
    let webhook = Api::new(&format!("https://{}:9443", pod.ip), "");
    let patch = |path: &str, request: &Value| {
        let reply = webhook.must("POST", path, &json!({"request": request}));
        assert_eq!(reply["response"]["allowed"], true);
        let patch = BASE64_STANDARD.decode(reply["response"]["patch"].as_str().unwrap_or_default()).unwrap();
        String::from_utf8(patch).unwrap()
    };
    let mut of_object = json!({
        "name": "a", "namespace": "default", "subResource": "status",
        "resource": {"group": "k0rdent.mirantis.com", "version": "v1beta1", "resource": "clusterdeployments"},
        "object": deployment("a", "dns"), "oldObject": deployment("a", "dns"),
    });
    let of_crd = json!({"name": TARGET, "object": crd("ClusterDeployment", "k0rdent.mirantis.com")});

    let configuration = plane.api.get(WEBHOOKS);
    let secret_path = |at: usize| configuration["webhooks"][at]["clientConfig"]["service"]["path"].as_str().unwrap();
    assert!(patch(secret_path(0), &of_object).contains("install timed out"));
    assert!(patch(secret_path(1), &of_crd).contains("shortStatus"));
    for guess in ["", "/0", &format!("/{}", "0".repeat(32))] {
        assert_eq!(patch(&format!("/status{guess}"), &of_object), "");
        assert_eq!(patch(&format!("/crd{guess}"), &of_crd), "");
    }
    of_object["oldObject"]["status"]["shortStatus"] = json!("Mine");
    assert_eq!(yaml(&patch("/status", &of_object)), yaml("[{op: add, path: /status/shortStatus, value: Mine}]"));
}

#[test]
fn a_replica_puts_back_what_a_tool_takes_out_of_its_webhooks_and_takes_its_certificate_with_it() {
    let (plane, _, mut pod) = one_cluster(json!({}));
    let client = || plane.api.get(WEBHOOKS)["webhooks"][0]["clientConfig"].take();
    let before = client();
    let remove = |field: &str| json!({"op": "remove", "path": format!("/webhooks/0/clientConfig/{field}")});
    plane.api.patch(WEBHOOKS, &json!([remove("caBundle"), remove("service/path")]));
    until_eq(before, client);
    await_webhook(&plane, &pod, &format!("{DEPLOYMENTS}/a"));
    assert!(pod.answers("/startupz"));

    pod.signal("TERM");
    assert!(pod.wait().success());
    assert_eq!(client().get("caBundle"), None);
}

#[test]
fn a_certificate_from_cert_manager_is_served_and_renewed_without_a_restart() {
    let plane = standalone_with_overlay();
    create(&plane, &["Issuer", "Certificate"].map(|kind| open_crd(kind, "cert-manager.io/v1")));
    plane.await_crds();
    plane.api.create(&deployment("a", ""));
    let release = plane.install(&json!({"admission": {"certManager": {"enabled": true}}}));
    // As cert-manager does.
    let issue = || {
        let identity = rcgen::generate_simple_self_signed(["statline.statline.svc".to_owned()]).unwrap();
        let data = json!({"tls.crt": identity.cert.pem(), "tls.key": identity.signing_key.serialize_pem()});
        let metadata = json!({"name": "statline-tls", "namespace": "statline"});
        plane.apply(
            &json!({"apiVersion": "v1", "kind": "Secret", "metadata": metadata, "stringData": data}).to_string(),
        );
        let bundle = BASE64_STANDARD.encode(identity.cert.pem());
        plane
            .api
            .patch(WEBHOOKS, &json!([{"op": "add", "path": "/webhooks/0/clientConfig/caBundle", "value": bundle}]));
    };
    issue();
    let pod = release.pod(&plane).synced();
    await_webhook(&plane, &pod, &format!("{DEPLOYMENTS}/a"));

    issue();
    until("the old certificate is refused", || write_as_owner(&plane, &[]).get("shortStatus").is_none());
    pod.remount(&plane);
    await_webhook(&plane, &pod, &format!("{DEPLOYMENTS}/a"));
    assert!(write_as_owner(&plane, &[])["shortStatus"].is_string());
    assert_eq!(mentions(&pod, "reloaded the webhook's certificate"), 1);
}
