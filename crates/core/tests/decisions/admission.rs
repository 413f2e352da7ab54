use jiff::Timestamp;
use serde_json::value::to_raw_value;
use statline_core::{
    overlay::{
        Crd,
        ownership::{NUDGE, NUDGE_EMPTIED},
    },
    reconcile::{
        admission::{self, Mode, Write},
        claims::Sweep,
        plan::StoredPolicy,
        view::View,
    },
};

use super::*;

const COMPUTE: Mode = Mode::Compute { leads: true };

const SCHEMALESS: &str = "{properties: null, x-kubernetes-preserve-unknown-fields: true}";

fn object(status: &str) -> Value {
    json!({"metadata": {"name": "a"}, "spec": {"replicas": 3}, "status": yaml(status)})
}

fn managed(mut object: Value, manager: &str) -> Value {
    object["metadata"]["managedFields"] = json!([{"manager": manager, "fieldsV1": {"f:status": {"f:ratio": {}}}}]);
    object
}

fn apply(patch: Option<String>, mut document: Value) -> Value {
    let patch: json_patch::Patch = serde_json::from_str(patch.as_deref().unwrap_or("[]")).unwrap();
    json_patch::patch(&mut document, &patch).unwrap();
    document
}

/// The object as the server would go on with it, and whether its values were only carried over.
fn admitted(view: &View, old: &Value, new: &Value, mode: Mode) -> (Value, bool) {
    let (old_json, new_json) = (to_raw_value(old).unwrap(), to_raw_value(new).unwrap());
    let write = Write { key: key(), old: &old_json, new: &new_json, remembered: &|| None };
    match admission::object(view, &write, mode, Timestamp::UNIX_EPOCH) {
        Some(admitted) => (apply(admitted.patch, new.clone()), admitted.carried),
        None => (new.clone(), false),
    }
}

#[test]
fn the_owner_s_write_gets_the_computed_values_or_else_the_stored_ones() {
    let (view, old) = (view(&widgets("{}"), RATIO), object("{ready: 1, ratio: 1/3}"));
    for (new, mode, expected) in [
        ("{ready: 2}", COMPUTE, "{ready: 2, ratio: 2/3}"),
        ("{ready: 2, ratio: 1/3}", COMPUTE, "{ready: 2, ratio: 2/3}"),
        ("{ratio: 1/3}", COMPUTE, "{}"),
        ("{ready: 2}", Mode::CarryOver, "{ready: 2, ratio: 1/3}"),
        ("{ready: 2, ratio: 1/3}", Mode::Withhold, "{ready: 2}"),
    ] {
        assert_eq!(admitted(&view, &old, &object(new), mode), (object(expected), mode == Mode::CarryOver), "{new}");
    }
    assert_eq!(admitted(&view, &old, &object("null"), COMPUTE).0, object("null"), "no status is made up");
}

#[test]
fn of_a_write_to_the_subresource_only_the_status_counts_and_without_one_all_does() {
    let (old, mut new) = (object("{ready: 1}"), object("{ready: 1}"));
    new["spec"]["replicas"] = json!(5);
    assert_eq!(admitted(&view(&widgets("{}"), RATIO), &old, &new, COMPUTE).0["status"]["ratio"], "1/3");

    let mut crd = widgets("{}");
    crd["spec"]["versions"][0]["subresources"] = json!({});
    let view = view(&crd, &format!("{RATIO}\nwriteTo: Object"));
    assert_eq!(admitted(&view, &old, &new, COMPUTE).0["status"]["ratio"], "1/5");
}

#[test]
fn a_write_that_changes_nothing_keeps_our_managed_fields() {
    let old = managed(object("{ready: 1, ratio: 1/3}"), "statline");
    let mut new = object("{ready: 1}");
    new["metadata"]["managedFields"] = json!([]);
    assert_eq!(admitted(&view(&widgets("{}"), RATIO), &old, &new, COMPUTE).0, old);
}

#[test]
fn a_policy_that_is_too_costly_is_left_to_the_writer() {
    let costly = "fields: [{name: ratio, type: integer, expression: 'size(self.status.l.map(a, self.status.l))'}]";
    let new = object(&format!("l: {:?}", [0; 300]));
    let (result, carried) = admitted(&view(&widgets("{}"), costly), &object("ratio: 7"), &new, COMPUTE);
    assert_eq!((&result["status"]["ratio"], carried), (&json!(7), true));
}

#[test]
fn a_value_that_another_manager_wrote_is_never_replaced_on_its_looks() {
    let words = r#"fields: [{name: ratio, type: string, expression: "self.status.ready > 1 ? 'Up' : 'Down'"}]"#;
    for (policy, written) in
        [(RATIO, json!("3/3")), (RATIO, json!("2/3")), (RATIO, json!(0.25)), (words, json!("Down"))]
    {
        let new = managed(object(&format!("{{ready: 2, ratio: {written}}}")), "owner");
        let status = admitted(&view(&widgets(SCHEMALESS), policy), &object("{}"), &new, COMPUTE).0["status"].take();
        assert_eq!(status, json!({"ready": 2, "ratio": written}));
    }
}

#[test]
fn any_process_knows_a_stale_value_by_its_digest_and_the_sweep_takes_both() {
    let policy = |r#type: &str, expression: &str| {
        view(&widgets(SCHEMALESS), &format!("fields: [{{name: ratio, type: {type}, expression: {expression}}}]"))
    };
    let words = r#""self.status.ready == 1 ? string(self.status.word) : self.metadata.name""#;
    for (r#type, expression, expected) in [("integer", "self.status.ready", json!(2)), ("string", words, json!("a"))] {
        let first = object("{ready: 1, word: anything}");
        let (stored, _) = admitted(&policy(r#type, expression), &first, &first, COMPUTE);
        let mut restored = managed(stored, "velero");
        restored["status"]["ready"] = json!(2);

        let view = policy(r#type, expression);
        assert_eq!(admitted(&view, &first, &restored, COMPUTE).0["status"]["ratio"], expected);
        let sweep = Sweep { retiring: view.fields().to_vec(), taken: Vec::new() };
        assert_eq!(sweep.names_in(&restored.to_string()), ["ratio", "statlineDigest"]);

        restored["status"]["ratio"] = json!(77);
        assert_eq!(admitted(&view, &first, &restored, COMPUTE).0["status"]["ratio"], 77);
    }
}

#[test]
fn a_value_stays_ours_when_a_view_that_does_not_compute_it_writes_the_digest() {
    let with = |names: &[&str]| {
        let field = |name| json!({"name": name, "type": "integer", "expression": "self.status.ready"});
        view(&widgets(SCHEMALESS), &json!({"fields": Vec::from_iter(names.iter().map(field))}).to_string())
    };
    let (both, without) = (with(&["ratio", "other"]), with(&["other"]));
    let first = object("ready: 1");
    let stored = admitted(&both, &first, &first, COMPUTE).0;
    let mut echo = managed(stored.clone(), "owner");
    echo["status"]["ready"] = json!(2);
    let mut with_no_digest = echo.clone();
    with_no_digest["status"].as_object_mut().unwrap().remove("statlineDigest");

    for (write, mode) in [&echo, &with_no_digest]
        .into_iter()
        .flat_map(|write| [COMPUTE, Mode::CarryOver, Mode::Withhold].map(|mode| (write, mode)))
    {
        let after = admitted(&without, &stored, write, mode).0;
        assert_eq!(after["status"]["ratio"], 1);
        assert_eq!(admitted(&both, &after, &after, COMPUTE).0["status"]["ratio"], 2, "{mode:?} {write}");
        let sweep = Sweep { retiring: both.fields().to_vec(), taken: Vec::new() };
        assert!(sweep.names_in(&after.to_string()).contains(&"ratio".to_owned()), "{mode:?} {write}");
    }
}

#[test]
fn a_value_that_is_carried_into_a_write_from_before_it_stays_ours() {
    let (first, before) =
        (object("ready: 1"), view(&widgets(SCHEMALESS), "fields: [{name: other, type: integer, expression: '7'}]"));
    let both = "fields: [{name: other, type: integer, expression: '7'}, {name: ratio, type: integer, expression: self.status.ready}]";
    let both = view(&widgets(SCHEMALESS), both);
    let (read_earlier, stored) =
        (admitted(&before, &first, &first, COMPUTE).0, admitted(&both, &first, &first, COMPUTE).0);
    let mut echo = managed(admitted(&both, &stored, &read_earlier, Mode::CarryOver).0, "owner");
    echo["status"]["ready"] = json!(2);
    assert_eq!(admitted(&both, &echo, &echo, COMPUTE).0["status"]["ratio"], 2);
}

#[test]
fn a_value_from_before_digests_is_taken_over_only_in_the_migration() {
    let mut view = view(&widgets(SCHEMALESS), RATIO);
    view.migrated_at = "2026-01-02T00:00:00Z".parse().ok();
    for (written_at, written, expected) in
        [("2026-01-01", "3/3", "2/3"), ("2026-01-03", "3/3", "3/3"), ("2026-01-01", "high", "high")]
    {
        let mut new = managed(object(&format!("{{ready: 2, ratio: {written}}}")), "velero");
        new["metadata"]["managedFields"][0]["time"] = json!(format!("{written_at}T00:00:00Z"));
        assert_eq!(admitted(&view, &new, &new, COMPUTE).0["status"]["ratio"], expected);
    }
}

#[test]
fn an_owner_s_write_of_its_crd_keeps_a_spec_that_the_crd_has_before_the_policy_s_status_says_so() {
    let spec = yaml(&format!("{RATIO}\ncolumns: [{{name: Ratio, field: ratio}}]"));
    let policy = StoredPolicy::decode(&json!({"metadata": {}, "spec": spec}).to_string());
    let write = |old: &Value, manager: &str| {
        let plan = statline_policy::plan("a", None, Some(&policy));
        let admitted = admission::crd(plan, Some(&old.to_string()), &widgets("{}").to_string(), manager, false);
        apply(admitted.unwrap().patch, widgets("{}"))
    };
    assert_eq!(write(&widgets("{}"), "crossplane"), widgets("{}"), "no server has taken it yet");
    let nudged = write(&widgets("{}"), NUDGE);
    assert_eq!(nudged["spec"]["versions"][0]["additionalPrinterColumns"][0]["name"], "Ratio");
    assert_eq!(write(&nudged, "crossplane"), nudged);
}

#[test]
fn a_field_changes_its_type_only_after_its_values_have_gone() {
    let write = |crd: &Value, r#type: &str, manager: &str| {
        let spec = yaml(&format!("fields: [{{name: ratio, type: {type}, expression: '1'}}]"));
        let policy =
            StoredPolicy::decode(&json!({"metadata": {}, "spec": spec, "status": {"applied": spec}}).to_string());
        let plan = statline_policy::plan("a", None, Some(&policy));
        let admitted = admission::crd(plan, Some(&crd.to_string()), &widgets("{}").to_string(), manager, false);
        let result = apply(admitted.unwrap().patch, widgets("{}"));
        let field = Crd::parse(&result.to_string()).unwrap().live_fields().remove(0);
        (result, (field.r#type.unwrap(), field.retiring))
    };
    let (first, _) = write(&widgets("{}"), "string", "helm");
    let (retiring, state) = write(&first, "integer", NUDGE_EMPTIED);
    assert_eq!(state, ("string".to_owned(), true));
    assert_eq!(write(&retiring, "integer", "helm").1, state, "an owner's upgrade does not hurry it");
    assert_eq!(write(&retiring, "string", NUDGE).1, ("string".to_owned(), false));
    assert_eq!(write(&retiring, "integer", NUDGE_EMPTIED).1, ("integer".to_owned(), false));

    let shape = Crd::parse(&retiring.to_string()).unwrap().shape().unwrap();
    let echo = object("{ready: 1, ratio: 1/3}");
    let view = View::new(&Default::default(), shape);
    assert_eq!(admitted(&view, &echo, &echo, COMPUTE).0, object("ready: 1"));
    assert_eq!(
        admitted(&view, &echo, &echo, Mode::CarryOver).0,
        echo,
        "a view that may be out of date removes nothing"
    );
}

#[test]
fn under_a_name_that_the_owner_has_taken_only_our_values_are_swept() {
    let crd = widgets("properties: {ratio: {type: integer}}").to_string();
    let sweep = Sweep { taken: Vec::from_iter(Crd::parse(&crd).unwrap().owners_field("ratio")), ..Sweep::default() };
    for (object, is_swept) in [
        (object("ratio: 1/3"), true),
        (managed(object("ratio: 1"), "statline"), true),
        (managed(object("ratio: 1"), "owner"), false),
        (object("ratio: 1"), false),
    ] {
        assert_eq!(!sweep.names_in(&object.to_string()).is_empty(), is_swept, "{object}");
    }
}
