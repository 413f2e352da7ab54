//! What stays and what goes in an owner's objects.

use super::{denials::deny, *};

#[test]
fn an_owner_s_value_is_kept_and_restore_keeps_the_schema_until_every_value_is_gone() {
    let plane = Plane::start(BINARY);
    let (typed, schemaless) = (Kind::typed("Widget"), Kind::schemaless("Gadget"));
    let values = chaos::install(&plane, &[&typed, &schemaless]);
    let (_, mut pod) = running(&plane, values);
    typed.populate(&plane.api, 42);
    show(&plane, &typed, RATIO);

    let mut gadget = schemaless.object("a");
    gadget["status"] = json!({"ready": 0, "phase": "Running"});
    plane.api.create(&gadget);
    let phase = r#"fields: [{name: phase, type: string, expression: "self.status.ready > 0 ? 'Running' : 'Stopped'"}]"#;
    apply_policy(&plane, &schemaless.target(), phase);
    await_report(&plane, &schemaless.target(), "FieldOwned", "status.phase");
    plane.api.set_status(&gadget);
    assert_eq!(plane.api.get(&path(&gadget))["status"], gadget["status"]);
    pod.signal("TERM");
    pod.wait();

    let with_a_value = || typed.list(&plane.api).iter().filter(|one| one["status"]["ratio"].is_string()).count();
    let lift = deny(&plane, ("example.com", "widgets"), "request.name != 'n7'");
    let error = plane.statline("restore").unwrap_err();
    assert!(error.contains("widgets.example.com keeps its overlay") && error.contains("not here"), "{error}");
    assert_eq!((with_a_value(), typed.display_fields(&plane)), (1, vec!["ratio".to_owned()]));
    assert_eq!(schemaless.display_fields(&plane), NONE);

    // The denial ends while the second run is under way.
    plane.api.patch(&format!("{}/status", path(&typed.object("n8"))), &json!({"status": {"ratio": "3/3"}}));
    let mut again = Process::start(plane.command(BINARY).arg("restore"), &plane.file("restore.log"));
    until_eq(1, with_a_value);
    lift();
    assert!(again.wait().success(), "{}", again.log());
    assert_eq!(typed.display_fields(&plane), NONE);
    typed.clone().with_property("ratio", "string").apply(&plane.api).unwrap();
    until("the owner has taken the name", || {
        let dry_run = format!("{}/status?dryRun=All", path(&typed.object("n0")));
        plane.api.patch(&dry_run, &json!({"status": {"ratio": "theirs"}}))["status"]["ratio"] == "theirs"
    });
    assert_eq!((with_a_value(), plane.api.get(&path(&gadget))["status"].take()), (0, gadget["status"].take()));
}
