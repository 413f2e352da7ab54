//! Where a cell cannot be had, the owner is unharmed and the policy says why.

use super::*;

const POLICIES: &str = "/apis/statline.dev/v1alpha1/displaypolicies";
const FIELD: &str = "fields: [{name: ratio, type: string, expression: 'ratio(3, self.spec.replicas)'}]";

#[test]
fn what_stands_in_a_policy_s_way_is_reported_and_harms_no_owner() {
    let plane = Plane::start(BINARY);
    let guarded = Kind::frozen_when_done("Task");
    let ordered = Kind::typed("Step").with_rule("has(oldSelf.phase)");
    let schemaless = Kind::schemaless("Gadget");
    let mut required = Kind::typed("Lane");
    required.status["required"] = json!(["phase"]);
    let [denied, large, unreadable] = ["Vault", "Tome", "Riddle"].map(Kind::typed);
    let mut values =
        chaos::install(&plane, &[&guarded, &ordered, &schemaless, &required, &denied, &large, &unreadable]);
    let [converted, whole, migrated] = ["Ticket", "Archive", "Widget"].map(Kind::typed);
    for kind in [&converted, &whole, &migrated] {
        values["policies"].as_array_mut().unwrap().push(json!({"name": kind.target()}));
    }
    values["admission"] = json!({"gracePeriod": "0s"});
    let (release, pod) = running(&plane, values);

    side_by_side(&[
        &|| a_rule_on_the_whole_status_gets_no_fields(&plane, &guarded),
        &|| a_transition_rule_lets_the_owner_write_first(&plane, &ordered),
        &|| in_a_schemaless_status_the_cell_follows_whoever_wrote_it_back(&plane, &schemaless),
        &|| objects_that_lack_a_required_field_are_counted(&plane, &required),
        &|| a_denial_is_counted_spares_the_owner_and_ends(&plane, &denied),
        &|| the_preferred_version_gets_what_can_work_there(&plane, &converted),
        &|| without_its_fields_a_layout_hides_nothing(&plane, &whole),
        &|| a_first_server_side_apply_needs_force_once(&plane, &migrated),
    ]);
    a_policy_too_large_for_its_status_is_refused(&plane, &large);
    a_policy_that_cannot_be_read_is_no_deletion(&plane, &release, pod, &unreadable);
}

fn failing(plane: &Plane, kind: &Kind) -> Value {
    plane.api.get(&format!("{POLICIES}/{}", kind.target()))["status"]["failingObjects"].take()
}

fn create_without_status(plane: &Plane, object: &Value) {
    plane.api.must("POST", &collection(object), object);
}

fn a_rule_on_the_whole_status_gets_no_fields(plane: &Plane, kind: &Kind) {
    let mut object = kind.object("a");
    object["status"]["phase"] = json!("Done");
    plane.api.create(&object);
    kind.show(&plane.api, RATIO);
    await_report(plane, &kind.target(), "StatusGuarded", "a rule of the owner's");
    for style in Style::ALL {
        assert_eq!(write(plane, style, &object)["status"], object["status"]);
    }
}

/// The rule passes on a first status, since there is no old one. It would fail after a status of ours.
fn a_transition_rule_lets_the_owner_write_first(plane: &Plane, kind: &Kind) {
    let object = kind.object("a");
    create_without_status(plane, &object);
    apply_policy(plane, &kind.target(), FIELD);
    await_report(plane, &kind.target(), "WriteRefused", "its owner has written no status");
    write(plane, Style::Replace, &object);
    await_report(plane, &kind.target(), "Ready", "");
    until_eq(NONE, || kind.wrong_cells(&plane.api, RATIO));
}

fn in_a_schemaless_status_the_cell_follows_whoever_wrote_it_back(plane: &Plane, kind: &Kind) {
    let mut applied = kind.populate(&plane.api, 1).remove(0);
    show(plane, kind, RATIO);
    let mut restored = kind.object("restored");
    create_without_status(plane, &restored);
    restored["status"] = plane.api.get(&path(&applied))["status"].take();
    write(plane, Style::Replace, &restored);
    write(plane, Style::ApplyWhatWasRead, &applied);
    for object in [&restored, &applied] {
        plane.api.patch(&path(object), &json!({"spec": {"replicas": 5}}));
    }
    until_eq(["3/5", "3/5"], || plane.get(&kind.plural()).select("RATIO"));

    // What the owner has written back is still ours after an edit that gives the field another form.
    applied["status"]["ready"] = json!(4);
    write(plane, Style::ApplyWhatWasRead, &applied);
    let as_integer = &[("ratio", "integer")];
    show(plane, kind, as_integer);

    applied["status"]["ratio"] = json!("golden");
    assert_eq!(write(plane, Style::Apply, &applied)["status"]["ratio"], "golden");
    await_report(plane, &kind.target(), "FieldOwned", "default/n0: another manager writes status.ratio");
    assert_eq!(plane.api.get(&path(&applied))["status"]["ratio"], "golden");
}

fn objects_that_lack_a_required_field_are_counted(plane: &Plane, kind: &Kind) {
    let objects = ["a", "b"].map(|name| kind.object(name));
    for object in &objects {
        create_without_status(plane, object);
    }
    apply_policy(plane, &kind.target(), FIELD);
    let field = if plane.minor_version() < 31 { "phase" } else { "status.phase" };
    await_report(plane, &kind.target(), "WriteRefused", &format!("{field}: Required value"));
    until_eq(2, || failing(plane, kind));
    for object in &objects {
        write(plane, Style::Replace, object);
    }
    await_report(plane, &kind.target(), "Ready", "");
    until_eq(NONE, || kind.wrong_cells(&plane.api, RATIO));
    assert_eq!(failing(plane, kind), 0);
}

fn a_denial_is_counted_spares_the_owner_and_ends(plane: &Plane, kind: &Kind) {
    let objects = kind.populate(&plane.api, 3);
    show(plane, kind, RATIO);
    plane.apply(
        "
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: no-ratio}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [example.com], apiVersions: [v1], resources: [vaults/status], operations: [UPDATE]}]
  validations: [{expression: '!has(object.status.ratio)', message: no ratios here, reason: Invalid}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: no-ratio}
spec: {policyName: no-ratio, validationActions: [Deny]}
",
    );
    let dry_run = format!("{}/status?dryRun=All", path(&objects[0]));
    until("it denies", || plane.api.call("PATCH", &dry_run, &json!({"status": {"ready": 0}})).is_err());
    for object in &objects {
        plane.api.patch(&path(object), &json!({"spec": {"replicas": 5}}));
    }
    await_report(plane, &kind.target(), "WriteDenied", "no ratios here");
    until_eq(3, || failing(plane, kind));
    until("the owner's write passes", || Style::Replace.write(&plane.api, &objects[0], true, Duration::ZERO).is_ok());

    plane.kubectl("delete validatingadmissionpolicybinding no-ratio");
    let recovered_in = until_eq(NONE, || kind.wrong_cells(&plane.api, RATIO));
    assert!(recovered_in < Duration::from_secs(60), "{recovered_in:?}");
    await_report(plane, &kind.target(), "Ready", "");
}

fn the_preferred_version_gets_what_can_work_there(plane: &Plane, kind: &Kind) {
    let mut crd = kind.crd();
    let mut stored = crd["spec"]["versions"][0].clone();
    stored["name"] = json!("v1beta1");
    crd["spec"]["versions"][0]["storage"] = json!(false);
    crd["spec"]["versions"].as_array_mut().unwrap().push(stored);
    crd["spec"]["conversion"] = conversion::start(&plane.address(9));
    plane.apply(&crd.to_string());
    await_served(plane, kind);
    kind.populate(&plane.api, 1);

    let columns = "columns: [{name: Ratio, field: ratio}, {name: Wanted, jsonPath: .spec.replicas}]";
    apply_policy(
        plane,
        &kind.target(),
        &format!("{FIELD}\n{columns}\ndescriptions: {{spec.replicas: How many seats.}}"),
    );
    await_report(plane, &kind.target(), "NotInPreferredVersion", "plain kubectl shows v1, where");
    until_eq(["(no RATIO) 3"], || plane.get("tickets").select("RATIO WANTED"));
    until_eq(["3/3 3"], || plane.get("tickets.v1beta1.example.com").select("RATIO WANTED"));
    explains(plane, "tickets.spec.replicas", "How many seats.");

    let preview = plane.command(BINARY).args(["preview", &kind.target()]).output().unwrap();
    let [table, notes] = [preview.stdout, preview.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(notes.contains("plain kubectl shows v1, where"), "{notes}{table}");
}

fn without_its_fields_a_layout_hides_nothing(plane: &Plane, kind: &Kind) {
    let mut crd = kind.crd();
    crd["spec"]["versions"][0]["subresources"] = json!({});
    crd["spec"]["versions"][0]["additionalPrinterColumns"] =
        yaml("[{name: Phase, type: string, jsonPath: .status.phase}]");
    plane.apply(&crd.to_string());
    await_served(plane, kind);
    plane.api.must("POST", &collection(&kind.object("a")), &kind.object("a"));

    let columns = "columns: [{name: Ratio, field: ratio}, {name: Wanted, jsonPath: .spec.replicas}]";
    apply_policy(plane, &kind.target(), &format!("{FIELD}\n{columns}"));
    await_report(plane, &kind.target(), "NoStatusSubresource", "writeTo: Object");
    until_eq(["a 3 Running"], || plane.get("archives").select("NAME WANTED PHASE"));
}

/// The server forgives such a change of tools only while the CRD is as it was last applied.
fn a_first_server_side_apply_needs_force_once(plane: &Plane, kind: &Kind) {
    let apply = |kind: &Kind, flags: &[&str]| {
        plane.try_kubectl(&[&["apply", "-f", "-"], flags].concat(), &kind.crd().to_string())
    };
    apply(kind, &[]).unwrap();
    await_served(plane, kind);
    kind.populate(&plane.api, 1);
    show(plane, kind, RATIO);
    until("the list is handed back", || !plane.crd(&kind.target()).to_string().contains("hand-back"));

    let refusal = apply(kind, &["--server-side"]).unwrap_err();
    assert!(refusal.contains("conflict") && refusal.contains(".spec.versions"), "{refusal}");
    apply(kind, &["--server-side", "--force-conflicts"]).unwrap();
    apply(&kind.clone().with_property("since", "string"), &["--server-side"]).unwrap();
    assert!(plane.crd(&kind.target())["spec"].to_string().contains("since"));
    assert_eq!(kind.display_fields(plane), ["ratio"]);
}

fn a_policy_too_large_for_its_status_is_refused(plane: &Plane, kind: &Kind) {
    let describe = |bytes: usize| {
        let text = "x".repeat(bytes / 2);
        let spec = json!({"descriptions": {"spec.replicas": text, "status.ready": text}});
        apply_policy(plane, &kind.target(), &spec.to_string());
    };
    let size = || plane.crd(&kind.target())["spec"].to_string().len();
    let bare = size();
    describe(850_000);
    await_report(plane, &kind.target(), "OverlayTooLarge", "780000");
    assert_eq!(size(), bare);

    describe(770_000);
    await_report(plane, &kind.target(), "Ready", "");
    assert!(size() > 770_000);
    // The webhook hears of the new status a moment after we do.
    let upgrade = json!({"spec": kind.clone().with_property("since", "string").crd()["spec"]});
    until("an upgrade would keep the overlay", || {
        plane.api.patch(&format!("{CRDS}/{}?dryRun=All", kind.target()), &upgrade).to_string().len() > 770_000
    });
    plane.kubectl(&format!("delete displaypolicy {}", kind.target()));
}

/// As after a rollback from a later release, whose policies have another form.
fn a_policy_that_cannot_be_read_is_no_deletion(plane: &Plane, release: &Release, mut pod: Pod, kind: &Kind) {
    let object = kind.populate(&plane.api, 1).remove(0);
    show(plane, kind, RATIO);
    let overlaid = plane.crd(&kind.target())["spec"].take();
    let anything = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
    let loosen = json!([{"op": "add", "path": "/spec/versions/0/schema/openAPIV3Schema", "value": anything}]);
    plane.api.patch(&format!("{CRDS}/displaypolicies.statline.dev"), &loosen);
    let policy = format!("{POLICIES}/{}", kind.target());
    until("the server takes it", || plane.api.call("PATCH", &policy, &json!({"spec": {"columns": 7}})).is_ok());
    await_report(plane, &kind.target(), "InvalidSpec", "it cannot be read");
    plane.api.patch(&path(&object), &json!({"spec": {"replicas": 5}}));
    until_eq(NONE, || kind.wrong_cells(&plane.api, RATIO));

    pod.signal("TERM");
    plane.api.patch(&format!("{policy}/status"), &json!({"status": {"applied": {"columns": 7}}}));
    pod.wait();
    let pod = release.pod(plane).synced();
    until("it leads", || pod.metric("statline_leader", "") == 1.0);
    // By the time that it has dealt with a later change, it has been through this policy.
    plane.kubectl("delete displaypolicy archives.example.com");
    until("that overlay is off", || !plane.crd("archives.example.com").to_string().contains("statline"));
    assert!(mentions(&pod, "it cannot be read") > 0);
    assert_eq!(plane.crd(&kind.target())["spec"], overlaid);
}
