//! The list of policies in docs/catalog.md.

use super::*;

const MARK: &str = "<!-- The rest is written by `make generate`. -->\n";

fn list(kinds: &[Kind]) -> String {
    let mut list = String::new();
    for project in projects(kinds) {
        list += &format!("\n### `{project}`\n\n| name | CRD | columns | STATUS |\n|---|---|---|---|\n");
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
        if column["wide"] != true && column["name"] != "Age" {
            columns.push(text(&column["name"]).to_uppercase());
        }
    }
    let mut target = format!("`{}`", kind.target());
    if spec["writeTo"] == "Object" {
        target += ", written as a whole";
    }
    for related in spec["related"].as_array().into_iter().flatten() {
        target += &format!(", reads `{}`", text(&related["resource"]));
    }
    let word = spec["fields"].as_array().unwrap().iter().find(|field| field["name"] == "shortStatus").unwrap();
    let meaning = text(&word["description"]).strip_prefix("The state in one word. ").unwrap();
    format!("| `{}` | {target} | {} | {meaning} |\n", kind.stem, columns.join(", "))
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
