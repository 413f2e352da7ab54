//! Owners that our fields keep busy, or get denied.

use std::{
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    time::Instant,
};

use super::*;

const CHILDREN: &str = "/api/v1/namespaces/default/configmaps";

/// A stand-in that reconciles every so often, and counts the passes that did any work.
#[derive(Default)]
struct Owner {
    passes: AtomicUsize,
    is_stopped: AtomicBool,
}

/// Stops its owners also when an assertion fails.
struct Stopper<'a>(&'a [Owner]);

impl Drop for Stopper<'_> {
    fn drop(&mut self) {
        self.0.iter().for_each(|owner| owner.is_stopped.store(true, SeqCst));
    }
}

impl Owner {
    fn run(&self, period: Duration, mut reconcile: impl FnMut() -> bool) {
        while !self.is_stopped.load(SeqCst) {
            self.passes.fetch_add(usize::from(reconcile()), SeqCst);
            std::thread::sleep(period);
        }
    }

    fn passes(&self) -> usize {
        self.passes.load(SeqCst)
    }
}

/// Replaces the status with one that has a new time and none of our fields.
fn stamp(plane: &Plane, read: &Value) -> bool {
    let status = json!({"ready": 3, "phase": jiff::Timestamp::now().to_string()});
    owner::replace_status(&plane.api, read, &status).is_ok()
}

fn has_event(plane: &Plane, reason: &str, name: &str) -> bool {
    let events = plane.api.get("/api/v1/namespaces/default/events");
    let mut events = events["items"].as_array().into_iter().flatten();
    events.any(|event| event["reason"] == reason && event["involvedObject"]["name"] == name)
}

#[test]
fn restless_owners_come_to_rest_and_stay_so_over_a_restart_and_a_heartbeat_keeps_its_cells() {
    let plane = Plane::start(BINARY);
    let [drifting, beating, rerunning] = ["Broker", "Beacon", "Runner"].map(Kind::typed);
    let mut values = chaos::install(&plane, &[&drifting, &beating]);
    let mut crd = rerunning.crd();
    crd["spec"]["versions"][0]["subresources"] = json!({});
    plane.apply(&crd.to_string());
    await_served(&plane, &rerunning);
    let counts_children = yaml(
        "{writeTo: Object, related: [{name: runs, resource: configmaps, owned: true}],
          fields: [{name: runs, type: integer, expression: size(runs)}]}",
    );
    values["policies"].as_array_mut().unwrap().push(json!({"name": rerunning.target(), "spec": counts_children}));
    let [broker, beacon, runner] = [&drifting, &beating, &rerunning].map(|kind| {
        let object = kind.object(&kind.name.to_lowercase());
        plane.api.must("POST", &collection(&object), &object);
        path(&object)
    });
    plane.api.set_status(&drifting.object("broker"));
    plane.api.set_status(&beating.object("beacon"));

    // The webhook is on the follower, so that it has to learn all from the leader.
    let release = plane.install(&values);
    let mut leader = release.pod_at(&plane, &plane.address(1)).synced();
    until("it leads", || leader.metric("statline_leader", "") == 1.0);
    let mut follower = release.pod(&plane).synced();
    show(&plane, &drifting, RATIO);
    show(&plane, &beating, RATIO);
    await_webhook(&plane, &follower, &beacon);
    let beats = plane.api.watch(&collection(&beating.object("")));

    let owners: [Owner; 3] = Default::default();
    std::thread::scope(|scope| {
        let _stopper = Stopper(&owners);
        scope.spawn(|| {
            owners[0].run(Duration::from_millis(300), || {
                let read = plane.api.get(&broker);
                !read["status"]["ratio"].is_null() && stamp(&plane, &read)
            })
        });
        scope.spawn(|| {
            let mut done = Value::Null;
            owners[1].run(Duration::from_millis(200), || {
                let read = plane.api.get(&runner)["metadata"].take();
                if read["generation"] == done {
                    return false;
                }
                let owner =
                    json!({"apiVersion": "example.com/v1", "kind": "Runner", "name": "runner", "uid": read["uid"]});
                plane.api.must(
                    "POST",
                    CHILDREN,
                    &json!({"metadata": {"generateName": "run-", "ownerReferences": [owner]}}),
                );
                done = read["generation"].clone();
                true
            })
        });
        scope.spawn(|| owners[2].run(Duration::from_millis(500), || stamp(&plane, &plane.api.get(&beacon))));

        let started = Instant::now();
        await_report(&plane, &drifting.target(), "OwnerRestless", "default/broker");
        await_report(&plane, &rerunning.target(), "OwnerRestless", "default/runner");
        assert!(started.elapsed() < Duration::from_secs(60), "{:?}", started.elapsed());
        let at_rest = [owners[0].passes(), owners[1].passes()];
        until("both have an Event", || {
            ["broker", "runner"].iter().all(|name| has_event(&plane, "OwnerRestless", name))
        });
        assert_eq!(follower.metric("statline_standing_back", "OwnerRestless"), 2.0);
        await_report(&plane, &beating.target(), "Ready", "");
        let has_cell: Vec<bool> = beats.0.try_iter().map(|beat| beat["status"]["ratio"] == "3/3").collect();
        let probes: Vec<&[bool]> = has_cell.split(|has| *has).filter(|blank| !blank.is_empty()).collect();
        assert!(probes.len() == 1 && probes[0].len() < 15 && has_cell.ends_with(&[true]), "{has_cell:?}");

        for pod in [&mut leader, &mut follower] {
            pod.signal("KILL");
            pod.wait();
        }
        plane.kubectl("delete lease statline -n statline");
        let pod = release.pod(&plane).synced();
        until("it leads", || pod.metric("statline_leader", "") == 1.0);
        let beats_before = owners[2].passes();
        until("the heartbeat has gone on", || owners[2].passes() > beats_before + 8);
        assert_eq!([owners[0].passes(), owners[1].passes()], at_rest);
        assert_eq!(pod.metric("statline_standing_back", "OwnerRestless"), 2.0);
        await_report(&plane, &drifting.target(), "OwnerRestless", "kubectl annotate crd");

        owners[0].is_stopped.store(true, SeqCst);
        plane.kubectl(&format!("annotate crd {} statline.dev/stand-back-", drifting.target()));
        until_eq(NONE, || drifting.wrong_cells(&plane.api, RATIO));
    });
}

#[test]
fn in_a_default_install_a_denial_of_our_fields_soon_spares_the_owner_and_the_cells_come_back() {
    let plane = standalone();
    create(&plane, &sample_fleet());
    let release = plane.install(&json!({}));
    let leader = release.pod_at(&plane, &plane.address(1)).synced();
    until_eq(SAMPLE_ROWS, || rows(&plane));
    let mut follower = release.pod(&plane).synced();
    let cluster = format!("{DEPLOYMENTS}/cluster3");
    await_webhook(&plane, &follower, &cluster);

    // Every cell is right, so statline has nothing to write that would tell it of the denial.
    plane.apply(
        "
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: no-word}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [k0rdent.mirantis.com], apiVersions: ['*'], resources: [clusterdeployments/status], operations: [UPDATE]}
  validations: [{expression: '!has(dyn(object).status.shortStatus)', message: no words here}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: no-word}
spec: {policyName: no-word, validationActions: [Deny]}
",
    );
    let owner_writes = || {
        let status = status(&[condition("Ready", "True", "Succeeded", &jiff::Timestamp::now().to_string())]);
        loop {
            match owner::replace_status(&plane.api, &plane.api.get(&cluster), &status) {
                Err((409, _)) => {}
                reply => return reply.is_ok(),
            }
        }
    };
    until("it denies", || !owner_writes());
    let spared_in = until("the owner's write passes", owner_writes);
    assert!(spared_in < Duration::from_secs(15), "{spared_in:?}");
    until_eq(["", "", ""], || plane.get("clusterdeployment").select("STATUS"));
    assert_eq!(leader.metric("statline_standing_back", "WriteDenied"), 1.0);

    follower.signal("KILL");
    follower.wait();
    let restarted = release.pod(&plane).synced();
    await_webhook(&plane, &restarted, &cluster);
    assert!((0..10).all(|_| owner_writes()));

    plane.kubectl("delete validatingadmissionpolicybinding no-word");
    until_eq(SAMPLE_ROWS, || rows(&plane));
    assert!(!plane.crd(TARGET).to_string().contains("stand-back"));
}

#[test]
fn what_is_stored_follows_the_policy_and_survives_a_backup_and_odd_names() {
    let plane = Plane::start(BINARY);
    let [unstored, waiting, odd] = ["Ghost", "Sloth", "Oddball"].map(Kind::typed);
    let restored = Kind::schemaless("Heirloom");
    let mut values = chaos::install(&plane, &[&unstored, &waiting, &odd, &restored]);
    values["metrics"] = json!({"objects": true});
    let (release, mut pod) = running(&plane, values);
    let word = r#"fields: [{name: shortStatus, type: string, expression: "self.status.?phase.orValue('New')"}]"#;
    let columns = "columns: [{name: Status, field: shortStatus}]";
    let set_phase = |object: &Value, phase: &str| {
        plane.api.patch(&format!("{}/status", path(object)), &json!({"status": {"phase": phase}}))
    };

    let ghost = unstored.populate(&plane.api, 1).remove(0);
    apply_policy(&plane, &unstored.target(), &format!("writeTo: None\n{word}\n{columns}"));
    await_report(&plane, &unstored.target(), "Ready", "");
    set_phase(&ghost, "Failed");
    until_eq(1.0, || pod.metric("statline_object_status", r#"status="Failed""#));
    until("it has an Event", || has_event(&plane, "Failed", "n0"));
    assert!(plane.statline("why ghost/n0").unwrap().contains("n0 is Failed"));
    assert_eq!((plane.writes("ghosts"), plane.get("ghosts").headings()), (0, "NAME AGE".to_owned()));

    let sloth = waiting.object("new");
    plane.api.must("POST", &collection(&sloth), &sloth);
    apply_policy(&plane, &waiting.target(), &format!("waitForStatus: true\n{word}\n{columns}"));
    await_report(&plane, &waiting.target(), "Ready", "");
    assert_eq!(plane.api.get(&path(&sloth)).get("status"), None);
    set_phase(&sloth, "Ready");
    until_eq(["Ready"], || plane.get("sloths").select("STATUS"));

    let long_name = "a".repeat(55) + "." + &"b".repeat(197);
    let oddball = odd.object(&long_name);
    plane.api.create(&oddball);
    apply_policy(&plane, &odd.target(), word);
    await_report(&plane, &odd.target(), "Ready", "");
    set_phase(&oddball, r#"say "a\b""#);
    until_eq(1.0, || pod.metric("statline_object_status", r#"status="say \"a\\b\"""#));
    set_phase(&oddball, "Failed");
    until("the long name has an Event", || has_event(&plane, "Failed", &long_name));

    // A bare number says nothing of whose it is, and the process that reads it has never computed it.
    let count = &[("count", "integer")];
    let heirloom = restored.populate(&plane.api, 1).remove(0);
    show(&plane, &restored, count);
    let backup = plane.api.get(&path(&heirloom))["status"].take();
    pod.signal("TERM");
    pod.wait();
    plane.api.delete(&path(&heirloom));
    let mut from_backup = heirloom.clone();
    (from_backup["spec"]["replicas"], from_backup["status"]) = (json!(5), backup);
    plane.api.create(&from_backup);
    let _pod = release.pod(&plane).synced();
    until_eq(NONE, || restored.wrong_cells(&plane.api, count));
    plane.kubectl(&format!("delete displaypolicy {}", restored.target()));
    until_eq(heirloom["status"].clone(), || plane.api.get(&path(&heirloom))["status"].take());
}
