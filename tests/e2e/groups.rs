//! One entry for a whole group, and the policies that a CRD's authors ship beside it.

use harness::chaos::Kind;

use super::{
    policies::{apply_policy, await_report},
    *,
};

const GROUP: &str = "example.com";

fn values(policies: Value) -> Value {
    json!({"k0rdent": {"enabled": false}, "admission": {"gracePeriod": "1h"}, "policies": policies})
}

fn kind(name: &'static str) -> Kind {
    let mut kind = Kind::typed(name);
    let open = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
    kind.status["properties"]["conditions"] = json!({"type": "array", "items": open});
    kind
}

fn reporting(kind: &Kind, name: &str, conditions: &[Value]) -> Value {
    let mut object = kind.object(name);
    object["status"] = json!({"conditions": conditions});
    object
}

fn ready() -> Value {
    condition("Ready", "True", "Available", "")
}

fn failing(request: u8) -> [Value; 2] {
    let message = format!(
        "create failed: {}RequestID: 77aa-{request}000-4c1d, api error: no quota",
        "cannot call the cloud: ".repeat(9)
    );
    [condition("Ready", "False", "Creating", ""), condition("Synced", "False", "ReconcileError", &message)]
}

#[test]
fn a_group_s_kinds_get_their_cells_now_and_later_and_are_left_as_they_were_found() {
    let plane = Plane::start(BINARY);
    let [disks, later, settings] = ["Disk", "Subnet", "Setting"].map(kind);
    let mut with_columns = disks.crd();
    with_columns["spec"]["versions"][0]["additionalPrinterColumns"] = json!([
        {"name": "Size", "type": "integer", "jsonPath": ".spec.replicas"},
        {"name": "Age", "type": "date", "jsonPath": ".metadata.creationTimestamp"},
    ]);
    let mut with_no_subresource = settings.crd();
    with_no_subresource["spec"]["versions"][0]["subresources"] = json!({});
    create(&plane, &[with_columns, with_no_subresource, crd("Stranger", "other.example")]);
    plane.await_crds();
    let untouched = [settings.target(), "strangers.other.example".to_owned()];
    let state = |names: &[String]| Vec::from_iter(names.iter().map(|name| owners_part(&plane, name)));
    let before = (state(&untouched), owners_part(&plane, &disks.target()));
    create(
        &plane,
        &[reporting(&disks, "good", &[ready()]), reporting(&disks, "bad", &failing(1)), disks.object("guessed")],
    );
    plane.api.must("POST", &collection(&disks.object("new")), &disks.object("new"));

    let (release, _pod) = running(&plane, values(json!([{"group": GROUP}])));
    await_report(&plane, GROUP, "Ready", "");
    assert_eq!(plane.get("disks -o wide").headings(), "NAME SIZE STATUS AGE MESSAGE");
    assert_eq!(plane.get("disks").select("NAME STATUS"), ["bad Failed", "good Ready", "guessed Ready", "new"]);
    let status = |name: &str| plane.api.get(&path(&disks.object(name)))["status"].take();
    let bad = status("bad");
    assert!(
        bad["shortStatusReason"] == "ReconcileError" && bad["errorSummary"].as_str().unwrap().ends_with("no quota"),
        "{bad}"
    );
    assert_eq!(
        [status("good")["readyGeneration"].take(), status("guessed")["readyGeneration"].take()],
        [json!(1), Value::Null]
    );
    assert!(plane.statline("wait disk/good --stable 0").is_ok());
    assert!(plane.statline("wait disk/guessed --stable 0").unwrap_err().contains("a guess passes no gate"));

    // With an hour's grace, only admission can have put these cells there.
    later.apply(&plane.api).unwrap();
    plane.await_crds();
    let subnet = reporting(&later, "a", &[ready()]);
    plane.api.create(&subnet);
    let replace = |status: Value| {
        owner::replace_status(&plane.api, &plane.api.get(&path(&subnet)), &status).map(|mut one| one["status"].take())
    };
    let mut summary = Value::Null;
    until("the owner's write has the cells", || {
        summary = replace(json!({"conditions": failing(1)})).unwrap_or_default()["errorSummary"].take();
        summary.is_string()
    });
    assert_eq!(replace(json!({"conditions": failing(2)})).unwrap()["errorSummary"], summary);

    apply_policy(
        &plane,
        &disks.target(),
        "{rules: [{word: Paused, reason: Theirs}], columns: [{name: Mine, field: shortStatus}]}",
    );
    await_report(&plane, &disks.target(), "Ready", "");
    until_eq(["Paused"; 4], || plane.get("disks").select("MINE"));
    plane.kubectl(&format!("delete displaypolicy {}", disks.target()));
    until_eq(["bad Failed", "good Ready"], || plane.get("disks").select("NAME STATUS")[..2].to_vec());

    let as_statline =
        ["annotate", "crd", &untouched[1], "statline.dev/overlay=v2", "--as=system:serviceaccount:statline:statline"];
    assert!(plane.try_kubectl(&as_statline, "").unwrap_err().contains("only the CRDs that its release covers"));
    apply_policy(&plane, &untouched[1], "conventions: true");
    await_report(&plane, &untouched[1], "NotEnabled", "{group: other.example, spec: {}}");
    assert_eq!(state(&untouched), before.0);

    release.upgrade(&plane, &values(json!([])));
    until_eq(before.1, || owners_part(&plane, &disks.target()));
    until("the later kind is bare", || !plane.crd(&later.target()).to_string().contains("statline"));
    assert_eq!(status("good"), json!({"conditions": [ready()]}));
}

#[test]
fn an_author_s_policy_needs_only_the_group_s_rights_and_a_ci_account_can_wait_on_it() {
    let plane = Plane::start(BINARY);
    let kinds = ["Disk", "Subnet", "Route", "Volume", "Zone", "Key", "Queue"].map(kind);
    kinds.iter().for_each(|kind| drop(kind.apply(&plane.api).unwrap()));
    plane.await_crds();
    let disks = &kinds[0];
    let before = owners_part(&plane, &disks.target());
    plane.api.create(&disks.object("a"));
    let (release, _pod) = running(&plane, values(json!([{"group": GROUP, "spec": {}}])));
    let rules = "rules: [{when: self.status.ready == 3, word: Ready, reason: Whole}, {word: Failed, reason: Short, message: \"'too few'\"}]";
    apply_policy(&plane, &disks.target(), rules);
    await_report(&plane, &disks.target(), "Ready", "");
    assert_eq!(kinds[1].display_fields(&plane), [""; 0]);

    plane.kubectl("create serviceaccount ci");
    plane.kubectl("create role ci --verb=get,list,watch --resource=disks");
    plane.kubectl("create rolebinding ci --role=ci --serviceaccount=default:ci");
    let as_ci = |args: &str| {
        let output =
            plane.command(BINARY).args(args.split(' ')).arg("--as=system:serviceaccount:default:ci").output().unwrap();
        (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };
    until("the role is in force", || as_ci("why disk/a").0);
    let (has_passed, said) = as_ci("wait disk/a --stable 0");
    assert!(has_passed && said.contains("their stored cells"), "{said}");
    let (_, said) = as_ci("why --all");
    assert!(said.matches("may not list").count() == 1 && said.contains("Disk: 1/1 Ready"), "{said}");

    let mut short = disks.object("a");
    short["status"]["ready"] = json!(1);
    plane.api.set_status(&short);
    until("the wait fails with the cause", || as_ci("wait disk/a --stable 0").1.contains("is Failed: too few"));

    release.upgrade(&plane, &values(json!([])));
    await_report(&plane, &disks.target(), "NotEnabled", "");
    until_eq(before.clone(), || owners_part(&plane, &disks.target()));
    release.upgrade(&plane, &values(json!([{"group": GROUP}])));
    await_report(&plane, GROUP, "Ready", "");
    await_report(&plane, &disks.target(), "Ready", "");
    release.uninstall(&plane);
    assert_eq!(owners_part(&plane, &disks.target()), before);
    assert!(!plane.api.get(CRDS).to_string().contains("statline.dev/v2/"));
}

#[test]
fn the_chart_refuses_kubernetes_own_groups() {
    let render = |group: &str| {
        let set = format!("policies[0].group={group}");
        output(
            Command::new(tool("helm")).args([
                "template",
                &repository("charts/statline"),
                "--kube-version=1.34.0",
                "--set",
                &set,
            ]),
            "",
        )
    };
    for group in
        ["apps", "networking.k8s.io", "rbac.authorization.k8s.io", "flowcontrol.apiserver.k8s.io", "statline.dev"]
    {
        assert!(render(group).unwrap_err().contains("Kubernetes' or statline's own"), "{group}");
    }
    assert!(render("*").is_err());
    for group in ["gateway.networking.k8s.io", "cluster.x-k8s.io", "keda.sh"] {
        assert!(render(group).unwrap().contains("forGroup: true"), "{group}");
    }
}

#[test]
fn an_owner_that_puts_its_crd_back_at_every_change_has_no_fight_with_a_new_entry() {
    let (plane, disks) = (Plane::start(BINARY), kind("Disk"));
    disks.apply(&plane.api).unwrap();
    plane.await_crds();
    let (release, _pod) = running(&plane, values(json!([{"group": GROUP, "spec": {}}])));
    let crd = format!("{CRDS}/{}", disks.target());
    let first_generation = plane.api.get(&crd)["metadata"]["generation"].as_i64().unwrap();
    // As Crossplane does with the CRD of an XRD.
    let put_back = || {
        let mut own = disks.crd();
        own["metadata"]["resourceVersion"] = plane.api.get(&crd)["metadata"]["resourceVersion"].take();
        plane.api.call("PUT", &format!("{crd}?fieldManager=crossplane"), &own)
    };
    std::thread::scope(|scope| {
        let entry = scope.spawn(|| {
            release.upgrade(&plane, &values(json!([{"group": GROUP}])));
            await_report(&plane, GROUP, "Ready", "");
        });
        let mut seen = json!(first_generation);
        while !entry.is_finished() {
            if plane.api.get(&crd)["metadata"]["generation"] != seen
                && let Ok(mut stored) = put_back()
            {
                seen = stored["metadata"]["generation"].take();
            }
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
    });
    assert_eq!(put_back().unwrap()["metadata"]["generation"], first_generation + 1);
    assert!(plane.crd(&disks.target()).to_string().contains(".status.shortStatus"));
}

#[test]
fn a_slow_server_gets_four_crd_writes_at_a_time() {
    const WRITE_SECONDS: u64 = 8;
    let plane = Plane::start(BINARY);
    create(&plane, &Vec::from_iter((0..12).map(|n| crd(&format!("Kind{n}"), GROUP))));
    plane.await_crds();
    // Another's webhook never answers, so each write of a CRD waits for its timeout, on a connection of its own.
    let listener = std::net::TcpListener::bind((plane.address(9), 0)).unwrap();
    listener.set_nonblocking(true).unwrap();
    let webhook = json!({
        "name": "slow.example.com",
        "clientConfig": {"url": format!("https://{}", listener.local_addr().unwrap())},
        "rules": [{
            "apiGroups": ["apiextensions.k8s.io"], "apiVersions": ["v1"],
            "resources": ["customresourcedefinitions"], "operations": ["UPDATE"],
        }],
        "timeoutSeconds": WRITE_SECONDS,
        "failurePolicy": "Ignore",
        "sideEffects": "None",
        "admissionReviewVersions": ["v1"],
    });
    let configurations = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations";
    plane.api.must("POST", configurations, &json!({"metadata": {"name": "slow"}, "webhooks": [webhook]}));
    let release = plane.install(&values(json!([{"group": GROUP}])));

    let started = std::time::Instant::now();
    let _pod = release.pod(&plane);
    let mut writes = Vec::new();
    until("a fifth write has begun", || {
        writes.extend(listener.accept().ok());
        writes.len() == 5
    });
    assert!(started.elapsed().as_secs() >= WRITE_SECONDS, "it began before any of the first four had ended");
}
