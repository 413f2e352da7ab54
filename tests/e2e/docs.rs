//! The examples in the docs, run.

mod commands;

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

#[test]
#[ignore = "needs STATLINE_UPSTREAM"]
fn the_guide_takes_a_crd_s_author_from_a_draft_to_a_policy_in_their_own_chart() {
    let (plane, page) = (Plane::start(BINARY), page("writing-a-policy"));
    let ([policy, samples, values], [suggest, test]) =
        (blocks(&page, "yaml").try_into().unwrap(), blocks(&page, "sh").try_into().unwrap());
    let crd = plane.write("crd.yaml", &read(&upstream("others/leaderworkersets.yaml")));
    let run = |line: &str| output(plane.command(BINARY).current_dir(plane.file("")).args(line.split(' ').skip(1)), "");
    plane.write("samples.yaml", samples);
    plane.write("draft.yaml", &run(suggest).unwrap());
    assert!(read(&plane.file("draft.yaml").to_string_lossy()).contains("conventions: true"));
    run("statline preview -f crd.yaml --policy draft.yaml").unwrap();

    plane.write("policy.yaml", &policy.replace("readyReplicas", "readyReplica"));
    let failed = plane.command(BINARY).current_dir(plane.file("")).args(test.split(' ').skip(1)).output().unwrap();
    let said = String::from_utf8(failed.stdout).unwrap();
    assert_eq!(failed.status.code(), Some(1));
    assert!(
        said.contains("reads status.readyReplica,") && said.contains(r#"healthy: READY: expected "3/3", found "0/3""#),
        "{said}"
    );
    plane.write("policy.yaml", policy);
    assert_eq!(run(test).unwrap(), "ok   samples.yaml: 3 sample(s)\n");

    plane.apply_crds(&crd);
    plane.write("theirs/Chart.yaml", "{apiVersion: v2, name: theirs, version: 1.0.0}");
    plane.write("theirs/templates/policy.yaml", &blocks(&page, "text")[0].replace('\n', &format!("\n{policy}\n")));
    let install =
        || plane.helm("helm", &["upgrade", "--install", "theirs", &plane.file("theirs").to_string_lossy()]).unwrap();
    install();
    let _running = running(&plane, yaml(values));
    install();
    let mut set = yaml(samples)["object"].take();
    json_patch::merge(
        &mut set,
        &yaml(
            "{metadata: {name: a, namespace: default}, spec: {leaderWorkerTemplate: {workerTemplate: {}}}, status: {readyReplicas: 3}}",
        ),
    );
    plane.api.create(&set);
    until_eq(["3/3 Ready"], || plane.get("leaderworkerset").select("READY STATUS"));
}

/// With `STATLINE_GENERATE` set, it writes the page first.
fn assert_is_current(name: &str, current: &str) {
    if std::env::var_os("STATLINE_GENERATE").is_some() {
        std::fs::write(repository(&format!("docs/{name}.md")), current).unwrap();
    }
    assert!(page(name) == current, "docs/{name}.md is stale: run `make generate`");
}

#[test]
fn the_docs_list_the_chart_s_values() {
    let values = read(&repository("charts/statline/values.yaml"));
    let start = "# The chart's values\n\nThese are the defaults. `make generate` writes this page from the chart.";
    assert_is_current("values", &format!("{start}\n\n```yaml\n{values}```\n"));
}

#[test]
fn the_docs_list_each_flag() {
    let mut flags: Vec<(String, Vec<&str>)> = Vec::new();
    for command in
        ["preview", "why", "wait", "suggest", "test", "eval", "import-descriptions", "run", "restore", "crds"]
    {
        let help = offline(&[command, "-h"], "").unwrap().replace("\n          ", "  ");
        for line in help.lines().map(str::trim).filter(|line| line.starts_with('-') && !line.contains("--help")) {
            let (flag, text) = line.split_once("  ").unwrap();
            let text = text.trim().replace(" [possible values: true, false]", "");
            let row = format!("- `{flag}`: {text}\n");
            match flags.iter_mut().find(|(known, _)| *known == row) {
                Some((_, commands)) => commands.push(command),
                None => flags.push((row, vec![command])),
            }
        }
    }
    let mut page = "# Flags\n\n`make generate` writes this page from `--help`.\n".to_owned();
    // Those that the most commands share come first.
    flags.sort_by_key(|(_, commands)| (std::cmp::Reverse(commands.len()), commands.clone()));
    for shared in flags.chunk_by(|a, b| a.1 == b.1) {
        page += &format!("\n## {}\n\n", shared[0].1.join(", "));
        page.extend(shared.iter().map(|(row, _)| row.as_str()));
    }
    assert_is_current("flags", &page);
}

#[test]
fn each_link_in_the_docs_leads_to_a_file_and_a_heading() {
    let pages = std::fs::read_dir(repository("docs")).unwrap().map(|file| file.unwrap().path());
    let at_the_top =
        ["README.md", "CHANGELOG.md", "CONTRIBUTING.md", "SECURITY.md"].map(|name| repository(name).into());
    let anchor = |heading: &str| {
        heading
            .trim_start_matches(['#', ' '])
            .to_lowercase()
            .replace(' ', "-")
            .replace(['`', '?', ',', '\'', '.', '(', ')'], "")
    };
    let mut broken = Vec::new();
    for file in pages.chain(at_the_top) {
        let text = std::fs::read_to_string(&file).unwrap();
        for link in text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next())
            .filter(|link| !link.starts_with("https:"))
        {
            let (path, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if path.is_empty() { file.clone() } else { file.with_file_name("").join(path) };
            let has_heading = || {
                std::fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            if !target.exists() || !(heading.is_empty() || has_heading()) {
                broken.push(format!("{}: {link}", file.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}
