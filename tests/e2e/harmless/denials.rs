//! Somebody's admission policy denies our fields, or statline's writes.

use harness::chaos::Replicas;

use super::{owners::has_event, *};

const HAS_NO_RATIO: &str = "!has(object.status.ratio)";
const BY_STATLINE: &str = "request.userInfo.username.startsWith('system:serviceaccount:statline:')";

/// Denies each write to a status for which `allowed` is false. Returns the way to lift that.
pub fn deny<'a>(plane: &'a Plane, (group, plural): (&str, &str), allowed: &str) -> impl FnOnce() + use<'a> {
    let rule = json!({"apiGroups": [group], "apiVersions": ["*"], "resources": [format!("{plural}/status")], "operations": ["UPDATE"]});
    // The second check shows when the first is in force, whomever that binds.
    let checks = json!([
        {"expression": allowed, "message": "not here"},
        {"expression": "request.options.?fieldManager.orValue('') != 'canary'", "message": "in force"},
    ]);
    let object = |kind: &str, spec: Value| json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind, "metadata": {"name": plural}, "spec": spec});
    let binding =
        object("ValidatingAdmissionPolicyBinding", json!({"policyName": plural, "validationActions": ["Deny"]}));
    let policy = object(
        "ValidatingAdmissionPolicy",
        json!({"matchConstraints": {"resourceRules": [rule]}, "validations": checks}),
    );
    create(plane, &[policy, binding.clone()]);
    let version = if group == "example.com" { "v1" } else { "v1beta1" };
    let any = plane.api.get(&format!("/apis/{group}/{version}/{plural}"))["items"][0].take();
    let canary = format!("{}/status?dryRun=All&fieldManager=canary", path(&any));
    until("it denies", || plane.api.call("PATCH", &canary, &json!({})).is_err_and(|(code, _)| code == 422));
    move || {
        plane.api.delete(&path(&binding));
        until("it is lifted", || plane.api.call("PATCH", &canary, &json!({})).is_ok());
    }
}

/// One change of the owner's, tried until it is stored. Returns how many tries were denied.
fn denied_tries(plane: &Plane, object: &Value, merges: bool) -> usize {
    let status = json!({"ready": 3, "phase": fastrand::u64(..).to_string()});
    let mut denied = 0;
    loop {
        let reply = match merges {
            true => plane.api.call("PATCH", &format!("{}/status", path(object)), &json!({"status": status})),
            false => owner::replace_status(&plane.api, &plane.api.get(&path(object)), &status),
        };
        match reply {
            Ok(_) => return denied,
            Err((409, _)) => {}
            Err(_) => denied += 1,
        }
        assert!(denied < 3, "{} is locked out", path(object));
    }
}

fn in_namespace(kind: &Kind, namespace: &str, name: &str) -> Value {
    let mut object = kind.object(name);
    object["metadata"]["namespace"] = json!(namespace);
    object["metadata"]["labels"] = json!({"team": namespace});
    object
}

#[test]
fn no_denial_locks_an_owner_out_or_costs_another_object_its_cells() {
    let plane = standalone();
    plane.kubectl("create namespace strict");
    let kinds = ["Exempt", "Spaced", "Labelled", "Whole"].map(Kind::typed);
    let mut values = chaos::install(&plane, &kinds.each_ref());
    values["k0rdent"]["enabled"] = json!(true);
    create(&plane, &sample_fleet());
    let release = plane.install(&values);
    let replicas = Replicas::start(&plane, &release);
    for kind in &kinds {
        kind.populate(&plane.api, 5);
        plane.api.create(&in_namespace(kind, "strict", &kind.plural()));
        show(&plane, kind, RATIO);
    }
    until_eq(SAMPLE_ROWS, || rows(&plane));
    until("the webhook answers", || {
        write(&plane, Style::Replace, &kinds[0].object("n0"))["status"]["ratio"].is_string()
    });

    let check = |kind: &Kind, spares: &str, merges: bool| an_owner_gets_through(&plane, kind, spares, merges);
    side_by_side(&[
        &|| check(&kinds[0], BY_STATLINE, false),
        &|| check(&kinds[1], "request.namespace != 'strict'", true),
        &|| check(&kinds[2], "object.metadata.?labels.?team.orValue('') != 'strict'", false),
        &|| check(&kinds[3], "false", true),
        &|| admission_keeps_a_row_true_that_only_its_owner_may_write(&plane, &replicas),
    ]);
}

/// Our fields are denied in every write for which `spares` is false.
fn an_owner_gets_through(plane: &Plane, kind: &Kind, spares: &str, merges: bool) {
    let object = in_namespace(kind, "strict", &kind.plural());
    let idle = || Vec::from_iter((0..5).map(|n| plane.api.get(&path(&kind.object(&format!("n{n}"))))));
    let before = idle();
    let lift = deny(plane, ("example.com", &kind.plural()), &format!("{spares} || {HAS_NO_RATIO}"));

    let denied: Vec<usize> = (0..100).map(|_| denied_tries(plane, &object, merges)).collect();
    assert!(denied[0] > 0 && denied[20..].iter().sum::<usize>() <= 8, "{spares}: {denied:?}");
    until("an Event names the object", || has_event(plane, "WriteDenied", &kind.plural()));
    for n in 0..10 {
        let short_lived = in_namespace(kind, "strict", &format!("short-{n}"));
        plane.api.must("POST", &collection(&short_lived), &short_lived);
        denied_tries(plane, &short_lived, merges);
        plane.api.delete(&path(&short_lived));
    }
    assert_eq!(idle(), before, "{spares}");

    lift();
    until("the owner's writes have the cells again", || {
        denied_tries(plane, &object, merges) == 0
            && (0..3).all(|_| write(plane, Style::Replace, &object)["status"]["ratio"].is_string())
    });
    await_report(plane, &kind.target(), "Ready", "");
}

fn admission_keeps_a_row_true_that_only_its_owner_may_write(plane: &Plane, replicas: &Replicas) {
    let target = ("k0rdent.mirantis.com", "clusterdeployments");
    let lift = deny(plane, target, &format!("request.name != 'cluster3' || !{BY_STATLINE}"));
    plane.api.set_status(&cluster("cluster3", 2, 3));
    until("an Event names the cluster", || has_event(plane, "WriteDenied", "cluster3"));
    assert_eq!(replicas.all[0].pod.metric("statline_standing_back", &format!(r#"{TARGET}",reason="WriteDenied"#)), 1.0);
    assert_eq!(rows(plane), SAMPLE_ROWS);

    let cd = format!("{DEPLOYMENTS}/cluster3");
    let broken = status(&[condition("CredentialReady", "False", "Failed", "no such credential")]);
    owner::replace_status(&plane.api, &plane.api.get(&cd), &broken).unwrap();
    assert_eq!(rows(plane), [SAMPLE_ROWS[0], SAMPLE_ROWS[1], "cluster3 Degraded 2/2 2/3"]);

    lift();
    plane.api.set_status(&cluster("cluster3", 3, 3));
    until_eq("cluster3 Degraded 2/2 3/3", || rows(plane).remove(2));
}
