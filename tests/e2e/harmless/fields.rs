//! A field's type changes, its name changes, or its name becomes the owner's.

use super::*;

#[test]
fn fields_change_their_types_their_names_and_their_owners_and_no_write_fails() {
    let plane = Plane::start(BINARY);
    let [retyped, renamed, taken, dropped, left] = ["Widget", "Gadget", "Gizmo", "Sprocket", "Cog"].map(Kind::typed);
    let (release, _pod) = running(&plane, chaos::install(&plane, &[&retyped, &renamed, &taken, &dropped, &left]));
    side_by_side(&[
        &|| a_type_is_edited_on_300_objects(&plane, &retyped),
        &|| a_field_is_renamed_and_one_dropped_under_strict_owners(&plane, &renamed),
        &|| the_owner_takes_a_name_that_is_in_use(&plane, &taken),
        &|| the_owner_takes_the_name_of_a_deleted_policy_s_field(&plane, &dropped),
        &|| the_documented_patch_removes_a_value_that_was_left_behind(&plane, &Kind::typed("Relic")),
    ]);

    let objects = left.populate(&plane.api, 5);
    show(&plane, &left, RATIO);
    release.uninstall(&plane);
    take_the_name(&plane, &left);
    assert_no_value_is_left(&plane, &left, &objects);
}

fn a_type_is_edited_on_300_objects(plane: &Plane, kind: &Kind) {
    let objects = kind.populate(&plane.api, 300);
    show(plane, kind, RATIO);
    let owners = Owners::start(&plane.api, &objects, Habits { thinks: Duration::from_millis(50), ..Habits::default() });
    owners.write_more(50);
    let as_integer = &[("ratio", "integer")];
    kind.show(&plane.api, as_integer);
    await_report(plane, &kind.target(), "ChangingType", "status.ratio");
    await_report(plane, &kind.target(), "Ready", "");
    owners.write_more(200);
    assert_eq!(owners.stop().failures, NONE);
    until_eq(NONE, || kind.wrong_cells(&plane.api, as_integer));
}

fn a_field_is_renamed_and_one_dropped_under_strict_owners(plane: &Plane, kind: &Kind) {
    let objects = kind.populate(&plane.api, 8);
    show(plane, kind, &[("ratio", "string"), ("count", "integer")]);
    let styles = &[Style::ReadModifyWrite, Style::ApplyWhatWasRead, Style::UpdateSpec];
    let habits = Habits { styles, always_strict: true, thinks: Duration::from_millis(300), seed: 1 };
    let owners = Owners::start(&plane.api, &objects, habits);
    owners.write_more(8);
    let renamed = &[("share", "string")];
    kind.show(&plane.api, renamed);
    until_eq(["share"], || kind.display_fields(plane));
    owners.write_more(20);
    assert_eq!(owners.stop().failures, NONE);
    until_eq(NONE, || kind.wrong_cells(&plane.api, renamed));
}

fn the_owner_takes_a_name_that_is_in_use(plane: &Plane, kind: &Kind) {
    let mut objects = kind.populate(&plane.api, 5);
    show(plane, kind, RATIO);
    // This value comes from admission, so it has no manager.
    write(plane, Style::Replace, &objects[0]);
    take_the_name(plane, kind);
    await_report(plane, &kind.target(), "FieldOwned", "status.ratio");
    until("our values are gone", || kind.list(&plane.api).iter().all(|object| object["status"]["ratio"].is_null()));
    assert_no_value_is_left(plane, kind, &objects);

    objects[0]["status"]["ratio"] = json!(7);
    for style in [Style::Apply, Style::Replace] {
        assert_eq!(write(plane, style, &objects[0])["status"]["ratio"], 7);
    }
}

fn the_owner_takes_the_name_of_a_deleted_policy_s_field(plane: &Plane, kind: &Kind) {
    let objects = kind.populate(&plane.api, 5);
    show(plane, kind, RATIO);
    plane.kubectl(&format!("delete displaypolicy {}", kind.target()));
    until("the overlay is off", || !plane.crd(&kind.target()).to_string().contains("statline"));
    take_the_name(plane, kind);
    assert_no_value_is_left(plane, kind, &objects);
}

fn the_documented_patch_removes_a_value_that_was_left_behind(plane: &Plane, kind: &Kind) {
    kind.clone().with_property("ratio", "string").apply(&plane.api).unwrap();
    await_served(plane, kind);
    let objects = kind.populate(&plane.api, 2);
    for object in &objects {
        plane.api.patch(&format!("{}/status", path(object)), &json!({"status": {"ratio": "3/3"}}));
    }
    kind.apply(&plane.api).unwrap();
    until("the values are hidden", || plane.api.get(&path(&objects[0]))["status"]["ratio"].is_null());

    let remove = |name: &str| {
        plane.kubectl(&format!(
            r#"patch relic {name} --subresource=status --type=merge -p {{"status":{{"ratio":null}}}}"#
        ))
    };
    remove("n0");
    take_the_name(plane, kind);
    let (code, _) = Style::ApplySpec.write(&plane.api, &objects[1], false, Duration::ZERO).unwrap_err();
    assert_eq!(code, 500);
    remove("n1");
    assert_no_value_is_left(plane, kind, &objects);
}

/// Upgrades the CRD to one with an integer `status.ratio`, and waits until the server goes by it.
fn take_the_name(plane: &Plane, kind: &Kind) {
    kind.clone().with_property("ratio", "integer").apply(&plane.api).unwrap();
    let status = format!("{}/status?dryRun=All", path(&kind.object("n0")));
    until_eq(json!(1), || {
        let reply = plane.api.call("PATCH", &status, &json!({"status": {"ratio": 1}}));
        reply.unwrap_or_default()["status"]["ratio"].take()
    });
}

fn assert_no_value_is_left(plane: &Plane, kind: &Kind, objects: &[Value]) {
    for stored in kind.list(&plane.api) {
        assert_eq!(stored["status"].get("ratio"), None, "{stored}");
    }
    for object in objects {
        write(plane, Style::ApplySpec, object);
        write(plane, Style::Apply, object);
    }
}
