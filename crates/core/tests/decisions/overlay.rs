use fixtures::yaml;
use serde_json::{Value, json};
use statline_core::{
    overlay::{ownership::*, *},
    reconcile::plan::Choice,
};

const VERSION: &str = "/spec/versions/0";
const ROOT: &str = "/spec/versions/0/schema/openAPIV3Schema";
const STATUS: &str = "/spec/versions/0/schema/openAPIV3Schema/properties/status";

fn owners() -> Value {
    yaml(include_str!("../../../../tests/formats/v1/owner.yaml"))
}

fn changed(pointer: &str, patch: &str) -> Value {
    let mut crd = owners();
    json_patch::merge(crd.pointer_mut(pointer).unwrap(), &yaml(patch));
    crd
}

fn overlay(spec: &str) -> Overlay {
    statline_policy::add(&Choice::default(), "a", &super::spec(spec)).unwrap().overlay()
}

fn ratio() -> Overlay {
    overlay(
        "{fields: [{name: ratio, type: string, expression: '1', selectable: true}], columns: [{name: Ready, field: ratio}]}",
    )
}

/// The CRD as the server would have it after our patch.
fn patched(crd: &Value, overlay: &Overlay) -> (Value, Vec<Omission>) {
    let (text, mut result) = (crd.to_string(), crd.clone());
    let live = Crd::parse(&text).unwrap();
    let (desired, omissions) = live.with(overlay).unwrap();
    json_patch::patch(&mut result, &serde_json::from_str::<json_patch::Patch>(&live.patch_to(&desired, &[])).unwrap())
        .unwrap();
    (result, omissions.into_iter().collect())
}

fn stripped(crd: &Value) -> Value {
    patched(crd, &Overlay::default()).0
}

/// Wide columns are in brackets.
fn headings(crd: &Value) -> String {
    let columns = Crd::parse(&crd.to_string()).unwrap().columns("v1");
    let names = columns.iter().map(|c| if c.priority > 0 { format!("[{}]", c.name) } else { c.name.clone() });
    names.collect::<Vec<_>>().join(" ")
}

fn live_fields(crd: &Value) -> Vec<String> {
    Crd::parse(&crd.to_string()).unwrap().shape().unwrap().fields.into_iter().map(|field| field.name).collect()
}

#[test]
fn marks_and_policies_of_format_v1_open_whole() {
    let stored = yaml(include_str!("../../../../tests/formats/v1/overlaid.yaml"));
    let policy: statline_core::api::policy::DisplayPolicy =
        serde_json::from_value(yaml(include_str!("../../../../tests/formats/v1/policy.yaml"))).unwrap();
    assert_eq!(json!(policy), yaml(include_str!("../../../../tests/formats/v1/policy.yaml")));
    assert_eq!(stripped(&stored), owners());
    let overlay = statline_policy::add(&Choice::default(), "a", &policy.spec).unwrap().overlay();
    let (taken_over, omissions) = patched(&stored, &overlay);
    assert_eq!((&taken_over, omissions), (&patched(&owners(), &overlay).0, vec![]));
    assert_eq!((live_fields(&taken_over), headings(&taken_over)), (live_fields(&stored), headings(&stored)));
}

#[test]
fn marks_of_format_v2_open_whole() {
    let [owners, stored] = [
        include_str!("../../../../tests/formats/v2/owner.yaml"),
        include_str!("../../../../tests/formats/v2/overlaid.yaml"),
    ]
    .map(yaml);
    assert_eq!(stripped(&stored), owners);
    let text = stored.to_string();
    let mut crd = Crd::parse(&text).unwrap();
    let fields = Vec::from_iter(crd.live_fields().into_iter().map(|field| (field.name, field.retiring)));
    assert_eq!(fields, [("old".to_owned(), true), ("ratio".to_owned(), false)]);
    assert_eq!(json!(crd.settings()), json!({"timeout": "45m"}));
}

/// Each value of `key` anywhere in a CRD.
fn values_of<'a>(key: &str, node: &'a Value) -> Vec<&'a Value> {
    match node {
        Value::Object(object) => {
            node.get(key).into_iter().chain(object.values().flat_map(|v| values_of(key, v))).collect()
        }
        Value::Array(items) => items.iter().flat_map(|item| values_of(key, item)).collect(),
        _ => Vec::new(),
    }
}

#[test]
fn marks_are_nowhere_that_explain_prints_and_leave_the_owner_s_links_and_examples_alone() {
    let mut overlay = ratio();
    overlay.descriptions = ["", "spec.size", "spec.free.a"].map(|path| (path.to_owned(), "Text.".to_owned())).into();
    overlay.settings = [("timeout".to_owned(), "45m".to_owned())].into();
    for owners_keys in [
        "{}",
        "externalDocs: {url: 'https://example.com/size'}",
        "example: {size: 3}",
        "example: statline.dev/project",
        "title: Size",
        r#"{example: 3, title: "Two\nlines\n", externalDocs: {url: 'https://example.com/size'}}"#,
    ] {
        let mut crd = changed(ROOT, owners_keys);
        let size = format!("{ROOT}/properties/spec/properties/size");
        json_patch::merge(crd.pointer_mut(&size).unwrap(), &yaml(owners_keys));
        let (result, omissions) = patched(&crd, &overlay);
        assert_eq!((omissions, live_fields(&result)), (vec![], vec!["ratio".to_owned()]));
        assert_eq!(Crd::parse(&result.to_string()).unwrap().settings(), overlay.settings);
        assert_eq!(values_of("externalDocs", &result), values_of("externalDocs", &crd));
        assert!(!json!(values_of("description", &result)).to_string().contains("statline.dev"));
        for place in [ROOT, &size] {
            let (before, after) = (crd.pointer(place).unwrap(), result.pointer(place).unwrap());
            assert_eq!(after["description"], "Text.");
            let untouched = if before["example"].is_null() { "title" } else { "example" };
            assert_eq!(after[untouched], before[untouched], "{owners_keys}");
        }
        assert_eq!(patched(&result, &overlay).0, result);
        assert_eq!(stripped(&result), crd, "{owners_keys}");
    }
}

/// 0.2.0 takes our parts for the owner's, as it does after a rollback that skipped `restore`.
#[test]
fn an_overlay_of_format_v1_on_top_of_ours_comes_off_with_it() {
    let mut crd = patched(&owners(), &ratio()).0;
    let columns = crd["spec"]["versions"][0]["additionalPrinterColumns"].clone();
    let on_top = PrinterColumn::new("Old", "string", ".old");
    let record = json!({"ownerColumns": columns, "columns": [["Old", ".old"]], "externalDocs": {"url": "https://example.com/widgets"}});
    crd["spec"]["versions"][0]["additionalPrinterColumns"] = json!([on_top]);
    crd.pointer_mut(ROOT).unwrap()["externalDocs"] =
        json!({"url": "statline.dev/v1/record", "description": record.to_string()});
    crd["metadata"]["annotations"][ANNOTATION] = json!("v1");
    assert_eq!(stripped(&crd), owners());
}

#[test]
fn the_note_of_standing_back_outlasts_a_new_overlay_and_goes_with_the_last() {
    let noted = changed("/metadata/annotations", "statline.dev/stand-back: '{}'");
    let overlaid = patched(&noted, &ratio()).0;
    assert_eq!(overlaid["metadata"]["annotations"][STAND_BACK], "{}");
    assert_eq!(patched(&overlaid, &Overlay::default()).0, owners());
    let text = noted.to_string();
    let live = Crd::parse(&text).unwrap();
    let restored = live.strip().unwrap();
    assert!(restored.annotation(STAND_BACK).is_none() && !live.is(&restored, false));
}

#[test]
fn an_overlay_replaces_the_one_before_it_and_comes_off_without_a_trace() {
    let other = overlay(
        "{fields: [{name: count, type: integer, expression: '1'}], descriptions: {spec.size: Text., spec.free.a.b: Text.}}",
    );
    let (first, second) = (patched(&owners(), &ratio()).0, patched(&owners(), &other).0);
    assert_eq!(patched(&first, &ratio()).0, first);
    assert_eq!(patched(&first, &other).0, second);
    assert_eq!([stripped(&first), stripped(&second)], [owners(), owners()]);
}

#[test]
fn columns_left_out_go_wide_and_age_ends_the_default_view() {
    for (columns, expected) in [
        ("[]", "Ready Age Size [Note]"),
        ("[{name: size}]", "Size Age [Ready] [Note]"),
        (
            "[{name: READY, jsonPath: .a}, {name: Note}, {name: New, jsonPath: .b, wide: true}]",
            "READY Note Age [New] [Size]",
        ),
        ("[{name: Age}, {name: Ready}]", "Age Ready [Size] [Note]"),
    ] {
        assert_eq!(headings(&patched(&owners(), &overlay(&format!("columns: {columns}"))).0), expected);
    }
    let bare = changed(VERSION, "additionalPrinterColumns: null");
    let (overlaid, omissions) = patched(&bare, &overlay("columns: [{name: A, jsonPath: .a}, {name: Size}]"));
    assert_eq!((headings(&overlaid).as_str(), omissions), ("A Age", vec![Omission::ColumnNotFound("Size".into())]));
    assert_eq!(stripped(&overlaid), bare);
}

#[test]
fn a_column_that_somebody_adds_to_ours_survives_as_the_owner_s() {
    let mut crd = patched(&owners(), &ratio()).0;
    crd["spec"]["versions"][0]["additionalPrinterColumns"]
        .as_array_mut()
        .unwrap()
        .push(json!(PrinterColumn::new("Mine", "string", ".a")));
    assert_eq!(headings(&stripped(&crd)), "Ready Age Size [Note] Mine");
}

#[test]
fn a_field_that_the_owner_has_or_takes_is_left_alone() {
    let mut crd = patched(&owners(), &ratio()).0;
    crd.pointer_mut(STATUS).unwrap()["properties"]["ratio"] = json!({"type": "number"});
    let (result, omissions) = patched(&crd, &ratio());
    assert_eq!(omissions, [Omission::FieldOwned("ratio".into())]);
    assert_eq!(stripped(&result).pointer(STATUS).unwrap()["properties"]["ratio"], json!({"type": "number"}));
    assert_eq!(live_fields(&result), [""; 0]);
}

#[test]
fn fields_are_left_out_where_they_could_not_be_written_or_would_break_the_crd() {
    for (crd, omission) in [
        (changed(VERSION, "subresources: null"), Omission::NoStatusSubresource),
        (changed(STATUS, "{properties: null, additionalProperties: {type: string}}"), Omission::StatusClosed),
        (changed(STATUS, "maxProperties: 2"), Omission::StatusClosed),
        (changed(STATUS, "anyOf: [{maxProperties: 2}]"), Omission::StatusClosed),
        (changed(STATUS, "x-kubernetes-validations: [{rule: self == oldSelf}]"), Omission::StatusGuarded),
        (changed(ROOT, "x-kubernetes-validations: [{rule: self.status == oldSelf.status}]"), Omission::StatusGuarded),
        (
            changed(STATUS, "{x-kubernetes-preserve-unknown-fields: true, x-kubernetes-validations: [{rule: 'true'}]}"),
            Omission::StatusClosed,
        ),
    ] {
        let (result, omissions) = patched(&crd, &ratio());
        assert_eq!((omissions, live_fields(&result)), (vec![omission], vec![]));
        assert_eq!(headings(&result), "Ready Size Age [Note]", "the table is no worse than the owner's");
        assert_eq!(stripped(&result), crd);
    }
    let full = changed(VERSION, &format!("selectableFields: [{}]", "{jsonPath: .spec.x},".repeat(8)));
    assert_eq!(patched(&full, &ratio()).1, [Omission::TooManySelectable("ratio".into())]);
    assert_eq!(patched(&full, &Overlay { selectable_if_possible: vec!["ratio".into()], ..ratio() }).1, []);
}

#[test]
fn every_served_version_is_decorated_unless_a_webhook_converts() {
    let mut crd = owners();
    let version = |name: &str, served: bool| {
        let mut version = owners()["spec"]["versions"][0].take();
        json_patch::merge(&mut version, &json!({"name": name, "served": served, "storage": name == "v1"}));
        version
    };
    crd["spec"]["versions"] = json!([version("v1alpha1", false), version("v2", true), version("v1", true)]);
    let versions = |crd: &Value| Crd::parse(&patched(crd, &ratio()).0.to_string()).unwrap().shape().unwrap().versions;
    assert_eq!(versions(&crd), ["v1", "v2"]);
    assert_eq!(patched(&crd, &ratio()).0["spec"]["versions"][0], version("v1alpha1", false));
    crd["spec"]["conversion"] = json!({"strategy": "Webhook"});
    assert_eq!(versions(&crd), ["v1"]);
    let expected = Omission::NotInPreferredVersion { preferred: "v2".into(), stored: "v1".into() };
    assert_eq!(patched(&crd, &ratio()).1, [expected]);
    let (result, omissions) = patched(&crd, &overlay("columns: [{name: New, jsonPath: .a}]"));
    assert_eq!(
        (&result["spec"]["versions"][1]["additionalPrinterColumns"][0]["name"], omissions),
        (&json!("New"), vec![])
    );
}

#[test]
fn versions_whose_schemas_differ_never_share_their_selectable_fields() {
    let mut crd = changed(VERSION, "selectableFields: null");
    let mut older = crd["spec"]["versions"][0].clone();
    json_patch::merge(&mut older, &yaml("{name: v1beta1, storage: false, schema: {openAPIV3Schema: {title: Old}}}"));
    crd["spec"]["versions"].as_array_mut().unwrap().push(older);
    let result = patched(&crd, &ratio()).0;
    assert_eq!([0, 1].map(|at| result["spec"]["versions"][at]["selectableFields"].is_array()), [true, false]);
    assert_eq!(stripped(&result), crd);
}

#[test]
fn a_kind_takes_fields_with_no_status_schema_and_with_rules_on_other_fields() {
    let on_a_field =
        "x-kubernetes-validations: [{rule: '!has(oldSelf.status) || self.status.id == oldSelf.status.id'}]";
    for (crd, owner_creates_status) in
        [(changed(ROOT, "properties: {status: null}"), false), (changed(ROOT, on_a_field), true)]
    {
        let (result, omissions) = patched(&crd, &ratio());
        let shape = Crd::parse(&result.to_string()).unwrap().shape().unwrap();
        assert_eq!((omissions, shape.fields.len(), shape.owner_creates_status), (vec![], 1, owner_creates_status));
        assert_eq!(stripped(&result), crd);
    }
}

#[test]
fn descriptions_go_only_where_the_owner_has_none_and_nothing_else_changes() {
    let text = owners().to_string();
    for (path, expected) in [
        ("spec.size", Fit::Added),
        ("spec.parts.name", Fit::Added),
        ("spec.free.any.depth", Fit::Added),
        ("spec", Fit::Described),
        ("spec.typo", Fit::Nowhere),
        ("spec.size.below", Fit::Nowhere),
        ("spec.checked.any", Fit::Nowhere),
        ("metadata", Fit::Nowhere),
    ] {
        assert_eq!(fit(&mut Crd::parse(&text).unwrap(), path), expected, "{path}");
    }
}

#[test]
fn an_overlay_that_would_not_fit_or_a_mark_from_the_future_is_an_error() {
    let error = |crd: Value, overlay: &Overlay| Crd::parse(&crd.to_string()).unwrap().with(overlay).err().unwrap();
    let escaped =
        Overlay { descriptions: [("spec.size".into(), "<".repeat(SIZE_LIMIT / 5))].into(), ..Overlay::default() };
    assert!(matches!(error(owners(), &escaped), Error::TooLarge(_)));
    assert!(matches!(
        error(changed("/metadata", &format!("annotations: {{a: {}}}", "x".repeat(262_130))), &ratio()),
        Error::AnnotationsFull
    ));
    for future in [
        changed("/metadata/annotations", "statline.dev/overlay: v3"),
        changed(ROOT, "example: statline.dev/v3/record"),
        changed(ROOT, "example: statline.dev/v2/record not JSON"),
        changed(ROOT, "externalDocs: {url: statline.dev/v2/record}"),
    ] {
        assert!(matches!(error(future, &ratio()), Error::UnknownMark));
    }
}

#[test]
fn a_server_that_drops_selectable_fields_is_no_difference() {
    let mut crd = patched(&changed(VERSION, "selectableFields: null"), &ratio()).0;
    json_patch::merge(&mut crd["spec"]["versions"][0], &json!({"selectableFields": null}));
    let text = format!("{crd:#}");
    let live = Crd::parse(&text).unwrap();
    let desired = live.with(&ratio()).unwrap().0;
    assert_eq!((live.is(&desired, true), live.is(&desired, false)), (true, false));
}

#[test]
fn ownership_goes_back_to_whoever_had_it_unless_somebody_has_taken_it_since() {
    let entry =
        |manager: &str, fields: &str| json!({"manager": manager, "operation": "Apply", "fieldsV1": yaml(fields)});
    let before = [entry("helm", "f:spec: {f:group: {}, f:versions: {}}"), entry("only", "f:spec: {f:versions: {}}")];
    let between = [entry("helm", "f:spec: {f:group: {}}"), entry(MANAGER, "f:spec: {f:versions: {}}")];
    assert_eq!(hand_back(&between, &note(&before)), before);

    let taken = [entry("flux", "f:spec: {f:versions: {}}"), entry(MANAGER, "f:metadata: {}")];
    assert_eq!(hand_back(&taken, &note(&before)), taken[..1]);
    assert_eq!(hand_back(&between[1..], "not JSON"), [json!({})]);
}
