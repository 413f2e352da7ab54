//! The list of policies in docs/catalog.md.

use super::*;

const MARK: &str = "<!-- The rest is written by `make generate`. -->\n";

fn list(kinds: &[Kind]) -> String {
    let mut list = String::new();
    for project in projects(kinds) {
        list += &format!("\n### `{project}`\n\n");
        for kind in kinds.iter().filter(|kind| kind.project() == project) {
            list += &line(kind);
        }
    }
    list
}

fn line(kind: &Kind) -> String {
    let spec = &kind.policy["spec"];
    let mut columns = Vec::new();
    for column in spec["columns"].as_array().unwrap() {
        if column["wide"] != true && column["name"] != "Age" && (kind.is_stored() || column["field"].is_null()) {
            columns.push(text(&column["name"]).to_uppercase());
        }
    }
    let mut target = format!("`{}`", kind.target());
    if spec["writeTo"] == "Object" {
        target += ", written as a whole";
    }
    if !kind.is_stored() {
        target += ", never written";
    }
    for related in spec["related"].as_array().into_iter().flatten() {
        target += &format!(", reads `{}`", text(&related["resource"]));
    }
    format!("- `{}` ({target}): {}\n", kind.stem, columns.join(", "))
}

#[test]
fn the_docs_list_the_shipped_policies() {
    let file = repository("docs/catalog.md");
    let page = read(&file);
    let (written, _) = page.split_once(MARK).unwrap();
    let current = format!("{written}{MARK}{}", list(&catalog()));
    if std::env::var_os("STATLINE_GENERATE").is_some() {
        std::fs::write(&file, &current).unwrap();
    }
    assert!(read(&file) == current, "docs/catalog.md is stale: run `make generate`");
}
