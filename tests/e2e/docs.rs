//! The examples in the docs, run.

use super::*;

fn page(name: &str) -> String {
    read(&repository(&format!("docs/{name}.md")))
}

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language)).map(str::trim).collect()
}

#[test]
fn every_recipe_gives_its_stated_result() {
    let page = page("recipes");
    let rows = page.lines().filter(|line| line.starts_with('|')).skip(2);
    let recipes: Vec<Vec<&str>> = rows.map(|row| row.split('`').rev().skip(1).step_by(2).collect()).collect();
    assert!(recipes.len() > 10);
    for cells in recipes {
        let printed =
            offline(&["eval", cells[1], "-f", "-", "--now", "2026-01-10T12:00:00Z"], blocks(&page, "yaml")[1]);
        assert_eq!(printed.as_deref().map(str::trim), Ok(cells[0]), "{}", cells[1]);
    }
}

#[test]
fn the_recipe_for_rules_times_out_the_sample_that_never_finishes_scaling() {
    let page = page("recipes");
    let blocks = blocks(&page, "yaml");
    let head = "apiVersion: statline.dev/v1alpha1\nkind: DisplayPolicy\nmetadata: {name: widgets.example.com}";
    let input = format!("{head}\n{}\n---\n{}", blocks[2], blocks[1]);
    for (now, row) in
        [("2026-01-02T00:29:00Z", "Pending"), ("2026-01-02T00:30:00Z", "Failed Still InProgress after 30m")]
    {
        let table = offline(&["preview", "-o", "wide", "-f", "-", "--now", now], &input).unwrap();
        assert_eq!(Table::parse(&table).select("STATUS MESSAGE")[0].trim(), row);
    }
}

#[test]
fn the_transcripts_that_need_no_cluster_are_what_the_commands_print() {
    let (commands, policies) = (page("commands"), page("displaypolicy"));
    for page in [&commands, &policies, &page("getting-started")] {
        let (command, expected) = blocks(page, "console")[0].split_once('\n').unwrap();
        let args = command.split(' ').skip(2).map(|arg| if arg == "policy.yaml" { "-" } else { arg });
        let mut statline = Command::new(BINARY);
        let printed = output(statline.args(args).current_dir(repository("")), blocks(&policies, "yaml")[0]);
        assert_eq!(printed.unwrap().trim(), expected);
    }
}
