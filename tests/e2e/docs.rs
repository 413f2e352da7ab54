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

#[test]
fn the_commands_that_make_a_dump_work() {
    let plane = standalone();
    create(&plane, &sveltos_crds());
    let others = [
        ("Machine", "cluster.x-k8s.io/v1beta2"),
        ("HelmRelease", "helm.toolkit.fluxcd.io/v2"),
        ("Region", "k0rdent.mirantis.com/v1beta1"),
        ("SveltosCluster", "lib.projectsveltos.io/v1beta1"),
        ("ClusterProfile", "config.projectsveltos.io/v1beta1"),
    ];
    create(&plane, &others.map(|(kind, version)| open_crd(kind, version)));
    plane.await_crds();
    create(&plane, &sample_fleet());
    let page = page("commands");
    let script = blocks(&page, "sh").into_iter().find(|block| block.contains("> dump.yaml")).unwrap();
    let script =
        script.replace("kubectl ", &format!("{} ", tool("kubectl"))).replace("statline ", &format!("{BINARY} "));
    let table = output(plane.command("/bin/bash").current_dir(plane.file("")).args(["-ec", &script]), "").unwrap();
    assert_eq!(Table::parse(&table).select("NAME NODES"), ["cluster1 0/3", "cluster2 5/5", "cluster3 3/3"]);
}

/// The objects and files that the docs' commands name.
fn set_the_stage(plane: &Plane) {
    plane.kubectl("create namespace team");
    plane.kubectl("create deployment shop --image=shop");
    let fleet = [deployment("prod-7", ""), cluster("prod-7", 3, 3), service_set("prod-7", "observability", "logs")];
    for mut object in fleet {
        object["metadata"]["namespace"] = json!("team");
        plane.api.create(&object);
    }
    plane.api.create(&multi_cluster_service("observability", &json!({"matchLabels": {"env": "prod"}}), "logs"));
    create(plane, &[crd("Widget", "example.com")]);
    let others = [("HelmRelease", "helm.toolkit.fluxcd.io/v2"), ("LeaderWorkerSet", "leaderworkerset.x-k8s.io/v1")];
    create(plane, &others.map(|(kind, version)| open_crd(kind, version)));
    plane.await_crds();

    plane.write("policy.yaml", blocks(&page("displaypolicy"), "yaml")[0]);
    plane.write("objects.yaml", &read(&repository("config/samples/leaderworkerset.yaml")));
    plane.write("manifests/settings.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}");
    plane.kubectl("create configmap settings");
    assert_eq!(plane.kubeconfig_for("west", "admin"), plane.file("west.kubeconfig"));
}

#[test]
fn each_command_in_the_docs_succeeds() {
    // Other tests run these, on the files that they need.
    let elsewhere = ["dump.yaml", "crd.yaml", "samples.yaml", "schema.json"];
    let plane = standalone();
    set_the_stage(&plane);
    let pages = std::fs::read_dir(repository("docs")).unwrap().map(|file| file.unwrap().path());
    let pages = Vec::from_iter(pages.chain([repository("README.md").into()]).map(|file| read(&file.to_string_lossy())));
    let lines = pages.iter().flat_map(|page| blocks(page, "sh")).flat_map(str::lines);
    let commands = lines.filter_map(|line| line.strip_prefix("statline "));
    let commands = Vec::from_iter(commands.filter(|command| !elsewhere.iter().any(|file| command.contains(file))));
    assert!(commands.len() > 15);
    let mut failures = Vec::new();
    for command in commands {
        let mut shell = plane.command("/bin/bash");
        shell.current_dir(plane.file("")).args(["-ec", &format!("{BINARY} {}", command.replace("45m", "1m"))]);
        failures.extend(output(&mut shell, "").err().map(|error| format!("{command}: {error}")));
    }
    assert_eq!(failures, [""; 0]);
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
            let row = format!("`{flag}` \t {}", text.trim()).replace('|', "\\|").replace('\t', "|");
            match flags.iter_mut().find(|(known, _)| *known == row) {
                Some((_, commands)) => commands.push(command),
                None => flags.push((row, vec![command])),
            }
        }
    }
    let rows = String::from_iter(flags.iter().map(|(row, commands)| format!("| {row} | {} |\n", commands.join(", "))));
    let start = "# Flags\n\n`make generate` writes this page from `--help`.\n\n| flag | does | of |\n|---|---|---|";
    assert_is_current("flags", &format!("{start}\n{rows}"));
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
