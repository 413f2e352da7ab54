//! The commands that work from files.

use super::*;

fn sample(name: &str) -> String {
    repository(&format!("config/samples/{name}"))
}

fn preview(input: &str) -> Result<Vec<String>, String> {
    offline(&["preview", "-f", "-"], input).map(|table| Table::parse(&table).select("NAME STATUS SERVICES NODES"))
}

#[test]
fn preview_reads_every_form_that_kubectl_reads() {
    let fleet = sample_fleet();
    let lines: Vec<String> = fleet.iter().map(Value::to_string).collect();
    let list = json!({"apiVersion": "v1", "kind": "List", "items": fleet});
    for input in
        [read(&sample("fleet.yaml")), lines.join("\n"), lines.join("\n---\n"), format!("{list:#}").replace("  ", "\t")]
    {
        assert_eq!(preview(&input).unwrap(), SAMPLE_ROWS);
    }
    let folder = tempfile::tempdir().unwrap();
    lines
        .iter()
        .enumerate()
        .for_each(|(n, line)| std::fs::write(folder.path().join(format!("{n}.json")), line).unwrap());
    std::fs::write(folder.path().join("notes.txt"), "[").unwrap();
    let printed = offline(&["preview", "-o", "json", "-f", &folder.path().to_string_lossy()], "").unwrap();
    assert_eq!(printed.parse::<Value>().unwrap()["items"][1]["status"]["readyServices"], 3);
    assert_eq!(offline(&["preview", "-n", "other", "-f", "-"], &lines.join("\n")).unwrap(), "");
}

#[test]
fn ordinary_variations_of_a_file_read_as_the_clean_one() {
    let objects =
        "apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: a\nspec:\n  owner: Zoë 名\n  again: Zoë 名\n";
    let policy = "---\napiVersion: statline.dev/v1alpha1\nkind: DisplayPolicy\nmetadata:\n  name: widgets.example.com\nspec:\n  \
        fields:\n  - name: who\n    type: string\n    expression: |\n      self.spec\n        .again\n  columns:\n  - name: Who\n    field: who\n";
    let schema = "definitions:\n  Widget:\n    properties:\n      owner:\n        description: Zoë 名\n      again:\n        description: Zoë 名\n";
    let variations: [fn(&str) -> Vec<u8>; 7] = [
        |text| text.into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("# ünï\n{}# the end", text.replace(":\n", ":  # why\n")).into(),
        |text| format!("---\n# nothing\n---\n{text}---\n...\n").into(),
        |text| text.replacen("Zoë 名", "&who Zo\u{eb}_名", 1).replace("Zoë 名", "*who").replace('_', " ").into(),
    ];
    let file = tempfile::NamedTempFile::new().unwrap();
    let name = file.path().to_str().unwrap();
    for (clean, args) in [
        (objects.to_owned(), vec!["eval", "self.spec.again", "-f", name]),
        (format!("{objects}{policy}"), vec!["preview", "-f", name]),
        (schema.to_owned(), vec!["import-descriptions", "widgets.example.com", "--root", "Widget", "--schema", name]),
    ] {
        let results = variations.map(|vary| {
            std::fs::write(name, vary(&clean)).unwrap();
            offline(&args, "").unwrap()
        });
        assert!(results[0].contains("Zoë 名") && results.iter().all(|result| *result == results[0]), "{results:#?}");
    }
}

#[test]
fn a_malformed_file_gets_one_line_that_names_the_cause() {
    let cd = "apiVersion: k0rdent.mirantis.com/v1beta1\nkind: ClusterDeployment\nmetadata: {name: a}\n";
    let policy = "apiVersion: statline.dev/v1alpha1\nkind: DisplayPolicy\nmetadata: {name: widgets.example.com}\n";
    let laughs: String = (1..12).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9))).collect();
    for (input, cause) in [
        ("a: [1,\nb: 2".to_owned(), "line"),
        ("a: 1\na: 2".to_owned(), "duplicate"),
        ("just words".to_owned(), "object 1: expected a mapping"),
        (format!("{cd}---\nmetadata: {{name: b}}"), "object 2: apiVersion is missing"),
        (format!("{cd}spec: {{dryRun: maybe}}"), "ClusterDeployment default/a: spec.dryRun: invalid type"),
        (format!("{policy}spec: {{colums: []}}"), "unknown key: spec.colums"),
        (format!("{policy}spce: {{}}"), "unknown key: spce"),
        (
            format!("{policy}spec: {{fields: [{{name: a, type: string, expresion: '1'}}]}}"),
            "unknown key: spec.fields.0.expresion",
        ),
        (
            format!("{policy}spec: {{fields: [{{name: a, type: text, expression: '1'}}]}}"),
            "spec.fields[0].type: unknown variant `text`",
        ),
        (
            format!("{policy}spec: {{fields: [{{name: a, type: string, expression: '1 +'}}]}}"),
            "field a: syntax error at line 1",
        ),
        (format!("a0: &a0 [x]\n{laughs}"), "standard input"),
        ("[".repeat(100_000), "standard input"),
    ] {
        let error = preview(&input).unwrap_err();
        assert!(error.contains(cause) && error.lines().count() == 1, "{error}");
    }
    assert!(offline(&["preview", "-f", "absent.yaml"], "").unwrap_err().contains("absent.yaml: No such file"));
    assert!(offline(&["preview"], "").unwrap_err().contains("cannot find a cluster"));
}

#[test]
fn a_name_that_matches_nothing_is_an_error() {
    let error = offline(&["preview", "cluster-deployment", "-f", &sample("fleet.yaml")], "").unwrap_err();
    assert!(error.contains(&format!("named cluster-deployment; they can show [{TARGET}]")), "{error}");
    let error = offline(&["import-descriptions", "crd.yaml", "--schema", "-", "--root", "#"], "{}").unwrap_err();
    assert!(error.contains("crd.yaml: No such file"), "{error}");
}

#[test]
fn rows_from_several_namespaces_say_which() {
    let mut other = deployment("a", "");
    other["metadata"]["namespace"] = json!("other");
    let table = offline(&["preview", "-f", "-"], &format!("{}{other}", deployment("a", ""))).unwrap();
    assert_eq!(Table::parse(&table).select("NAMESPACE NAME"), ["default a", "other a"]);
}

#[test]
fn yaml_scalars_read_as_they_do_to_kubectl() {
    assert_eq!(
        offline(&["eval", "self.a", "-f", "-"], "a: [0755, 0o17, 0x10, 0, yes, '010']").unwrap(),
        "[493,15,16,0,true,\"010\"]\n"
    );
}

#[test]
fn eval_prints_a_line_for_each_object_and_fails_if_any_does() {
    assert_eq!(
        offline(&["eval", "{'twice': self.x * 2}", "-f", "-"], "x: 1\n---\nx: 2").unwrap(),
        "{\"twice\":2}\n{\"twice\":4}\n"
    );
    let error = offline(&["eval", "self.x", "-f", "-"], "x: 1\n---\nz: 2").unwrap_err();
    assert!(error.contains("object 2: no such field: x") && error.contains("1 of 2"), "{error}");
}

#[test]
fn a_policy_can_be_tried_with_no_cluster() {
    let policy = repository("charts/statline/policies/leaderworkerset.yaml");
    let table = offline(&["preview", "-f", &policy, "-f", &sample("leaderworkerset.yaml")], "").unwrap();
    assert_eq!(Table::parse(&table).select("NAME READY STATUS"), ["inference 2/3 Pending"]);
    assert!(offline(&["why", "cluster1", "-f", &sample("fleet.yaml")], "").unwrap().contains("A set-up step fails"));
}

#[test]
fn the_binary_describes_itself() {
    assert_eq!(offline(&["--version"], "").unwrap().trim(), concat!("statline ", env!("CARGO_PKG_VERSION")));
    assert!(offline(&["run", "--help"], "").unwrap().contains("--grace-period"));
    assert!(
        ["bash", "zsh", "fish"]
            .iter()
            .all(|shell| offline(&["completions", shell], "").unwrap().contains("import-descriptions"))
    );
}
