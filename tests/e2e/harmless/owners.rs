//! Owners that our fields keep busy, and owners that only look so.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use harness::chaos::Replicas;

use super::*;

const STAND_BACK: &str = "statline.dev/stand-back";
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
    fn run(&self, mut pause: impl FnMut() -> Duration, mut reconcile: impl FnMut() -> bool) {
        while !self.is_stopped.load(SeqCst) {
            self.passes.fetch_add(usize::from(reconcile()), SeqCst);
            std::thread::sleep(pause());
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

pub(super) fn has_event(plane: &Plane, reason: &str, name: &str) -> bool {
    let events = plane.api.get("/api/v1/events");
    let mut events = events["items"].as_array().into_iter().flatten();
    events.any(|event| event["reason"] == reason && event["involvedObject"]["name"] == name)
}

/// The time between an owner's writes: steady, at random, or in bursts.
fn pauses(name: &str, seed: u64) -> impl FnMut() -> Duration {
    let (mut rng, mut writes) = (fastrand::Rng::with_seed(seed), 0);
    move || {
        writes += 1;
        Duration::from_millis(match name {
            "steady" => 400,
            "random" => rng.u64(50..3000),
            _ if writes % 40 == 0 => 5000,
            _ => 350,
        })
    }
}

#[test]
fn loops_come_to_rest_while_progress_keeps_its_cells_and_a_heartbeat_is_probed_once() {
    let plane = standalone();
    let [drifting, slow, beating, working, rerunning] =
        ["Broker", "Sluggard", "Beacon", "Worker", "Runner"].map(Kind::typed);
    let mut values = chaos::install(&plane, &[&drifting, &slow, &beating, &working]);
    values["k0rdent"]["enabled"] = json!(true);
    let mut crd = rerunning.crd();
    crd["spec"]["versions"][0]["subresources"] = json!({});
    plane.apply(&crd.to_string());
    await_served(&plane, &rerunning);
    let counts_children = yaml(
        "{writeTo: Object, related: [{name: runs, resource: configmaps, owned: true}],
          fields: [{name: runs, type: integer, expression: size(runs)}]}",
    );
    values["policies"].as_array_mut().unwrap().push(json!({"name": rerunning.target(), "spec": counts_children}));
    let runner = rerunning.object("runner");
    plane.api.must("POST", &collection(&runner), &runner);
    let [broker, sluggard, beacon] = [&drifting, &slow, &beating].map(|kind| kind.object(&kind.name.to_lowercase()));
    let workers = ["steady", "random", "bursty"].map(|name| working.object(name));
    let cd = deployment("busy", "");
    create(
        &plane,
        &[&workers[..], &[broker.clone(), sluggard.clone(), beacon.clone(), cd.clone(), cluster("busy", 3, 3)]]
            .concat(),
    );
    let [runner, broker, sluggard, beacon] = [runner, broker, sluggard, beacon].map(|object| path(&object));

    let release = plane.install(&values);
    let mut replicas = Replicas::start(&plane, &release);
    for kind in [&drifting, &slow, &beating, &working] {
        show(&plane, kind, RATIO);
    }
    until_eq(["busy Ready 0/0 3/3"], || rows(&plane));
    until("the webhook answers", || {
        owner::replace_status(&plane.api, &plane.api.get(&beacon), &json!({"ready": 3}))
            .is_ok_and(|one| one["status"]["ratio"] == "3/3")
    });
    let [beats, work] = [&beating, &working].map(|kind| plane.api.watch(&collection(&kind.object(""))));
    let clusters = plane.api.watch(DEPLOYMENTS);
    let progress = |path: &str, step: usize| {
        let status = json!({"ready": 3, "phase": format!("step {step} at {}", jiff::Timestamp::now())});
        owner::replace_status(&plane.api, &plane.api.get(path), &status).is_ok()
    };

    let owners: [Owner; 8] = Default::default();
    std::thread::scope(|scope| {
        let _stopper = Stopper(&owners);
        let (plane, owners) = (&plane, &owners);
        let drifts = |path: &str| {
            let read = plane.api.get(path);
            !read["status"]["ratio"].is_null() && stamp(plane, &read)
        };
        let (broker, sluggard) = (&broker, &sluggard);
        // A harmless burst comes before the loop.
        let after_a_burst =
            move || if owners[0].passes() < 45 { progress(broker, owners[0].passes()) } else { drifts(broker) };
        scope.spawn(move || owners[0].run(|| Duration::from_millis(300), after_a_burst));
        scope.spawn(move || owners[1].run(|| Duration::from_secs(6), || drifts(sluggard)));
        scope.spawn(|| owners[2].run(|| Duration::from_millis(200), reruns(plane, &runner)));
        scope.spawn(|| owners[3].run(|| Duration::from_millis(500), || stamp(plane, &plane.api.get(&beacon))));
        scope.spawn(|| {
            let ready = || condition("Ready", "True", "Succeeded", &jiff::Timestamp::now().to_string());
            let write = || owner::replace_status(&plane.api, &plane.api.get(&path(&cd)), &status(&[ready()])).is_ok();
            owners[4].run(|| Duration::from_millis(400), write)
        });
        for ((seed, owner), worker) in (0..).zip(&owners[5..]).zip(&workers) {
            let pauses = pauses(worker["metadata"]["name"].as_str().unwrap(), seed);
            scope.spawn(move || owner.run(pauses, || progress(&path(worker), owner.passes())));
        }

        await_report(plane, &rerunning.target(), "OwnerRestless", "default/runner");
        await_report(plane, &drifting.target(), "OwnerRestless", "default/broker");
        await_report(plane, &slow.target(), "OwnerRestless", "default/sluggard");
        until("each has an Event", || {
            ["broker", "sluggard", "runner"].iter().all(|name| has_event(plane, "OwnerRestless", name))
        });
        assert_eq!(replicas.all[0].pod.metric("statline_standing_back", "OwnerRestless"), 3.0);
        let passes = |count: usize| Vec::from_iter(owners[..count].iter().map(Owner::passes));
        let heartbeats = |count: usize| {
            let before = owners[3].passes();
            until("the heartbeat has gone on", || owners[3].passes() > before + count);
        };
        let at_rest = passes(3);
        heartbeats(15);
        assert_eq!(passes(3), at_rest);

        // The new leader neither probes the heartbeat again, nor tries the verdicts.
        replicas.replace(plane, &release, 0);
        until("the other replica leads", || replicas.all[1].leads());
        heartbeats(35);
        assert_eq!(passes(2), at_rest[..2]);
        await_report(plane, &drifting.target(), "OwnerRestless", "kubectl annotate crd");

        // The owner is mended, and the verdict runs out.
        owners[0].is_stopped.store(true, SeqCst);
        let mut verdict = yaml(plane.crd(&drifting.target())["metadata"]["annotations"][STAND_BACK].as_str().unwrap());
        verdict["since"] = json!(jiff::Timestamp::now() - jiff::SignedDuration::from_mins(61));
        let aged = json!({"metadata": {"annotations": {STAND_BACK: verdict.to_string()}}});
        plane.api.patch(&format!("{CRDS}/{}", drifting.target()), &aged);
        until_eq(NONE, || drifting.wrong_cells(&plane.api, RATIO));
    });

    let has = |watch: &Watch, cell: &str| Vec::from_iter(watch.0.try_iter().map(|one| one["status"][cell].is_string()));
    for (versions, least) in [(has(&work, "ratio"), 300), (has(&clusters, "shortStatus"), 100)] {
        assert!(versions.len() >= least && versions.iter().all(|has_cell| *has_cell), "{versions:?}");
    }
    let has_cell = has(&beats, "ratio");
    let probes: Vec<&[bool]> = has_cell.split(|has| *has).filter(|blank| !blank.is_empty()).collect();
    assert!(probes.len() == 1 && probes[0].len() < 30 && has_cell.ends_with(&[true]), "{has_cell:?}");

    plane.kubectl(&format!("delete displaypolicy {}", beating.target()));
    until("the finding has gone with the overlay", || {
        !plane.crd(&beating.target()).to_string().contains("statline.dev")
    });
}

/// An owner that starts a run for each generation of its object.
fn reruns(plane: &Plane, runner: &str) -> impl FnMut() -> bool {
    let mut done = Value::Null;
    move || {
        let read = plane.api.get(runner)["metadata"].take();
        if read["generation"] == done {
            return false;
        }
        let owner = json!({"apiVersion": "example.com/v1", "kind": "Runner", "name": "runner", "uid": read["uid"]});
        plane.api.must("POST", CHILDREN, &json!({"metadata": {"generateName": "run-", "ownerReferences": [owner]}}));
        done = read["generation"].clone();
        true
    }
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
