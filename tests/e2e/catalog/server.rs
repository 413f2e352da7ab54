//! The whole catalog at once, from the chart, on its projects' real CRDs.

use super::*;

/// Stores a sample and its related objects, as their owners would.
fn store(plane: &Plane, kind: &Kind, sample: &Sample, has_status_subresource: bool) {
    let mut object = sample.object.clone();
    object["metadata"].as_object_mut().unwrap().remove("uid");
    let stored = plane.api.must("POST", &kind.collection(), &object);
    if let Some(status) = object.get("status")
        && has_status_subresource
    {
        let path = format!("{}/{}/status?fieldManager=owner", kind.collection(), sample.name);
        plane.api.patch(&path, &json!([{"op": "add", "path": "/status", "value": status}]));
    }
    create(plane, &sample.related_to(&stored));
}

fn has_status_subresource(plane: &Plane, kind: &Kind) -> bool {
    let crd = plane.crd(kind.target());
    crd["spec"]["versions"].as_array().unwrap().iter().any(|version| version["subresources"]["status"].is_object())
}

fn stored_samples(kind: &Kind, now: Timestamp) -> Vec<Sample> {
    kind.samples(now).into_iter().filter(|sample| !sample.offline).collect()
}

fn await_rows(plane: &Plane, kind: &Kind, now: Timestamp) {
    let samples = stored_samples(kind, now);
    until_eq(kind.expected(&samples), || kind.found(&plane.get(kind.target()), &samples));
}

fn await_ready_policies(plane: &Plane, kinds: &[Kind]) {
    let ready_and_others = || {
        let rows = plane.get("displaypolicy -o wide").select("READY FAILING REASON NAME MESSAGE");
        let (ready, others): (Vec<String>, Vec<String>) = rows.into_iter().partition(|row| row.starts_with("True 0 "));
        (ready.len(), others)
    };
    // On a busy machine, the server needs longer for all of these CRDs than one wait allows.
    for count in (10..kinds.len()).step_by(10) {
        until(&format!("{count} policies are Ready"), || ready_and_others().0 >= count);
    }
    until_eq((kinds.len(), Vec::new()), ready_and_others);
}

fn assert_selectable(plane: &Plane, kind: &Kind) {
    let selected = format!("{}?fieldSelector=status.shortStatus%3DReady", kind.collection());
    until(&format!("{selected} finds the healthy sample, and not the broken one"), || {
        let list = plane.api.get(&selected);
        let names: Vec<&str> = list["items"].as_array().into_iter().flatten().map(name).collect();
        names.contains(&"healthy") && !names.contains(&"broken")
    });
}

fn name(object: &Value) -> &str {
    text(&object["metadata"]["name"])
}

/// With no status subresource, the owner replaces the whole object, and with it the cells.
fn assert_cells_ride_in_the_owner_s_writes(plane: &Plane, kind: &Kind, now: Timestamp) {
    let path = format!("{}/healthy", kind.collection());
    let replace = |read: &Value, sample: &Sample, query: &str| {
        let mut object = read.clone();
        object["status"] = sample.object["status"].clone();
        plane.api.must("PUT", &format!("{path}?fieldManager=owner{query}"), &object)
    };
    let turns = ["busy", "broken", "healthy"].map(|name| kind.sample(name, now));
    until("the webhook is called", || {
        replace(&plane.api.get(&path), &turns[0], "&dryRun=All")["status"]["shortStatus"] == "Pending"
    });

    let (writes, watch) = (plane.real_writes(kind.plural()), plane.api.watch(&kind.collection()));
    let mut read = plane.api.get(&path);
    let mut expected = Vec::new();
    for sample in turns.iter().cycle().take(30) {
        read = replace(&read, sample, "");
        expected.push(json!(kind.word(sample)));
    }
    let seen = watch.until(|object| object["metadata"] == read["metadata"]);
    let words: Vec<Value> = seen.iter().map(|object| object["status"]["shortStatus"].clone()).collect();
    assert_eq!(words, expected);
    assert_eq!(replace(&read, &turns[2], "")["metadata"], read["metadata"], "the same status again is no change");

    // Past the grace period, in which a write of statline's would still be waiting.
    std::thread::sleep(std::time::Duration::from_secs(3));
    assert_eq!(plane.real_writes(kind.plural()), writes);
}

fn assert_statline_may_change_only_the_status(plane: &Plane, kind: &Kind, spec: Value) {
    let statline = Api::new(&plane.url(), &plane.token("statline", "statline"));
    let path = format!("{}/healthy?dryRun=All", kind.collection());
    let changes = [
        json!({"spec": spec}),
        json!({"metadata": {"labels": {"a": "b"}}}),
        json!({"metadata": {"annotations": {"a": "b"}}}),
        json!({"metadata": {"finalizers": ["example.com/a"]}}),
    ];
    for change in changes {
        plane.api.patch(&path, &change);
        until(&format!("the server refuses statline {change}"), || {
            statline.call("PATCH", &path, &change).is_err_and(|(_, why)| why.contains("ValidatingAdmissionPolicy"))
        });
    }
    statline.patch(&path, &json!({"status": {"shortStatus": "Unknown"}}));
}

#[test]
#[ignore = "needs STATLINE_UPSTREAM"]
fn every_shipped_policy_is_ready_and_gives_its_rows_on_a_real_server() {
    let (plane, kinds) = (Plane::start(BINARY), catalog());
    for kind in &kinds {
        plane.api.must("POST", CRDS, &yaml(&read(&kind.crd_file())));
    }
    plane.await_crds();
    let now = Timestamp::now();
    for kind in &kinds {
        let has_status_subresource = has_status_subresource(&plane, kind);
        for sample in stored_samples(kind, now) {
            store(&plane, kind, &sample, has_status_subresource);
        }
    }

    let stems: Vec<&str> = kinds.iter().map(|kind| kind.stem.as_str()).collect();
    let (_, _pod) = running(&plane, json!({"k0rdent": {"enabled": false}, "policies": stems}));
    await_ready_policies(&plane, &kinds);
    for kind in &kinds {
        await_rows(&plane, kind, now);
        if kind.stem != "workflow" && kind.is_stored() && plane.minor_version() >= 31 {
            assert_selectable(&plane, kind);
        }
    }

    for (stem, spec) in [("workflow", json!({"entrypoint": "other"})), ("application", json!({"project": "other"}))] {
        let Some(kind) = kinds.iter().find(|kind| kind.stem == stem && kind.is_stored()) else { continue };
        assert_cells_ride_in_the_owner_s_writes(&plane, kind, now);
        assert_statline_may_change_only_the_status(&plane, kind, spec);
    }

    let Some(workflows) = kinds.iter().find(|kind| kind.stem == "workflow") else { return };
    // Argo also publishes the Workflow CRD with a full schema.
    let mut full = yaml(&read(&upstream("others/workflows-full.yaml")));
    full["metadata"] = plane.crd(workflows.target())["metadata"].take();
    plane.api.must("PUT", &format!("{CRDS}/{}", workflows.target()), &full);
    explains(&plane, "workflows.status.storedTemplates", "FIELD: storedTemplates");
    await_rows(&plane, workflows, now);
    await_ready_policies(&plane, &kinds);
}
