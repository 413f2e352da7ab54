//! `why` and `preview` on dumps.

use super::*;

fn dump(objects: &[Value]) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, json!({"apiVersion": "v1", "kind": "List", "items": objects}).to_string()).unwrap();
    file
}

fn on(file: &tempfile::NamedTempFile, args: &[&str]) -> Command {
    let mut command = Command::new(BINARY);
    command.env_clear().args(args).arg("-f").arg(file.path());
    command
}

#[test]
fn a_dump_with_no_multi_cluster_services_counts_what_the_sets_show_and_warns() {
    let sets = [service_set("a", "", "dns ingress"), service_set("a", "gone", "logs=Failed")];
    let file = dump(&[&sets[..], &[deployment("a", "dns ingress"), cluster("a", 1, 1)]].concat());
    let (table, warnings) = both_outputs(&mut on(&file, &["preview"]));
    assert_eq!(Table::parse(&table).select("STATUS SERVICES"), ["Degraded 2/3"]);
    assert!(warnings.contains("no multiclusterservices"), "{warnings}");
}

#[test]
fn kinds_and_selectors_are_as_in_kubectl() {
    let file = dump(&sample_fleet());
    let names = |args: &[&str]| Table::parse(&both_outputs(&mut on(&file, args)).0).select("NAME").join(" ");
    assert_eq!(names(&["preview", "mcs"]), "observability");
    assert_eq!(names(&["preview", "ClusterDeployment", "-l", "env in (dev)"]), "cluster1 cluster3");
    assert_eq!(
        names(&["preview", "cld", "-l", "env=dev", "--field-selector", "status.shortStatus!=Ready"]),
        "cluster1"
    );
    let error = output(&mut on(&file, &["why", "--field-selector", "status.word!=Ready"]), "").unwrap_err();
    assert!(error.contains("field label not supported: status.word"), "{error}");
}

#[test]
fn the_triage_puts_the_worst_first_and_is_coloured_only_on_request() {
    let file = dump(&sample_fleet());
    let triage: Value = both_outputs(&mut on(&file, &["why", "-o", "json"])).0.parse().unwrap();
    assert_eq!(
        triage["kinds"][0],
        json!({"kind": "ClusterDeployment", "resource": "clusterdeployments.k0rdent.mirantis.com", "judgedBy": "builtInView", "ready": 1, "total": 3})
    );
    assert_eq!(
        (&triage["groups"][0]["status"], &triage["groups"][0]["cause"]),
        (&json!("Failed"), &json!("Credential not found"))
    );

    let is_coloured = |variables: &[&str]| {
        let variables = variables.iter().map(|name| (name, "1"));
        both_outputs(on(&file, &["why"]).envs(variables)).0.contains('\x1b')
    };
    assert_eq!([&[][..], &["CLICOLOR_FORCE"], &["CLICOLOR_FORCE", "NO_COLOR"]].map(is_coloured), [false, true, false]);
}

#[test]
fn a_shipped_policy_is_known_by_its_project() {
    let (table, _) = both_outputs(&mut on(&dump(&[helm_release("a")]), &["preview", "--policy", "flux"]));
    assert_eq!(Table::parse(&table).select("NAME STATUS"), ["a Ready"]);
}

/// Each file in tests/cases/k0rdent/commands says in its comments what to run on it, and what is right.
#[test]
fn every_case_reads_as_its_comments_say() {
    let files = Vec::from_iter(std::fs::read_dir(repository("tests/cases/k0rdent/commands")).unwrap());
    assert!(files.len() >= 10);
    for file in files.into_iter().map(|file| file.unwrap().path()) {
        let text = std::fs::read_to_string(&file).unwrap();
        let comments = |prefix: &'static str| text.lines().filter_map(move |line| line.strip_prefix(prefix));
        let mut command = Command::new(BINARY);
        command.env_clear().args(comments("# run: ").next().unwrap().split(' '));
        let (printed, _) = both_outputs(command.args(["--now", "2026-01-10T12:00:00Z", "-f"]).arg(&file));
        for claim in comments("# right: ") {
            let cell = |column: &str| Table::parse(&printed).select(column).remove(0);
            let holds = match claim.splitn(3, ' ').collect::<Vec<_>>()[..] {
                ["output", "has", part] => printed.contains(part),
                [column, "has", part] => cell(column).contains(part),
                [column, "is", words] => words.split(" or ").any(|word| word == cell(column)),
                _ => panic!("{claim}"),
            };
            assert!(holds, "{}: {claim}:\n{printed}", file.display());
        }
    }
}

#[test]
fn valid_files_get_no_warning_of_a_plural_or_of_a_workload() {
    let app =
        yaml("{apiVersion: example.com/v1, kind: App, metadata: {name: a, namespace: team}, status: {ready: true}}");
    let pod = yaml("{apiVersion: v1, kind: Pod, metadata: {name: a, namespace: team}, status: {phase: Pending}}");
    let (_, notes) = both_outputs(&mut on(&dump(&[app, pod]), &["preview", "app", "-n", "other"]));
    assert!(!notes.contains("plural") && !notes.contains("Pod"), "{notes}");
}
