//! Files of objects whose comments say how to run them, and what is right.

use super::*;

pub fn comments<'a>(case: &'a str, key: &str) -> Vec<&'a str> {
    case.lines().filter_map(|line| line.strip_prefix("# ")?.strip_prefix(key)?.strip_prefix(": ")).collect()
}

/// A claim is `output has TEXT`, or about the first row `COLUMN has TEXT` or `COLUMN is A or B`.
pub fn holds(claim: &str, output: &str) -> bool {
    let (column, rest) = claim.split_once(' ').unwrap();
    let cell = || Table::parse(output).select(column).remove(0);
    match rest.split_once(' ').unwrap() {
        ("has", part) if column == "output" => output.contains(part),
        ("has", part) => cell().contains(part),
        (_, values) => values.split(" or ").any(|value| value == cell()),
    }
}

fn run(args: &str, objects: &str) -> String {
    let args: Vec<&str> = args.split(' ').chain(["--now", "2026-01-10T12:00:00Z", "-f", "-"]).collect();
    offline(&args, objects).unwrap()
}

fn services(name: &str) -> String {
    read(&repository(&format!("tests/cases/services/{name}.yaml")))
}

/// A case, with a merge patch to each object of one kind.
fn varied(name: &str, patches: &[(&str, &str)]) -> String {
    let mut objects: Vec<Value> = services(name).split("\n---\n").map(yaml).collect();
    for (kind, patch) in patches {
        for object in objects.iter_mut().filter(|object| object["kind"] == *kind) {
            json_patch::merge(object, &yaml(patch));
        }
    }
    json!({"apiVersion": "v1", "kind": "List", "items": objects}).to_string()
}

fn row(kind: &str, objects: &str) -> String {
    Table::parse(&run(&format!("preview {kind} -A -o wide"), objects)).select("STATUS REASON SERVICES ERRORS").remove(0)
}

#[test]
fn each_state_of_the_services_reads_right() {
    let mut claims = 0;
    for file in std::fs::read_dir(repository("tests/cases/services")).unwrap() {
        let case = std::fs::read_to_string(file.unwrap().path()).unwrap();
        let output = run(comments(&case, "run")[0], &case);
        for claim in comments(&case, "right") {
            assert!(holds(claim, &output), "{}: {claim}, but:\n{output}", comments(&case, "case")[0]);
            claims += 1;
        }
    }
    assert!(claims >= 15);
}

#[test]
fn each_report_about_another_kind_reads_right() {
    let mut claims = 0;
    for file in std::fs::read_dir(repository("tests/cases/kinds")).unwrap() {
        for case in std::fs::read_to_string(file.unwrap().path()).unwrap().split("# case: ").skip(1) {
            let (name, case) = case.split_once('\n').unwrap();
            let output = run(comments(case, "run")[0], case);
            for claim in comments(case, "right") {
                assert!(holds(claim, &output), "{name}: {claim}, but:\n{output}");
                claims += 1;
            }
        }
    }
    assert!(claims >= 16);
}

#[test]
fn values_that_cannot_be_rendered_point_at_the_template_also_beside_a_remote_url() {
    let why = run("why -n team c", &services("values-template-error"));
    assert!(why.contains("- Service web/web: ") && why.contains("template") && why.contains("log"), "{why}");
    assert!(!why.contains("- Service certs"), "{why}");

    let written = |next: &str| {
        let entry = "{manager: sveltos, subresource: status, time: '2026-01-10T11:59:55Z'}";
        let patch = format!("{{metadata: {{managedFields: [{entry}]}}, status: {{nextReconcileTime: '{next}'}}}}");
        row("cld", &varied("healthy-remote-url", &[("ClusterSummary", &patch)]))
    };
    assert!(written("2026-01-10T12:04:55Z").starts_with("Ready "));
    assert!(written("2026-01-10T12:00:05Z").starts_with("Deploying "));
}

#[test]
fn a_failure_blames_its_release_or_else_its_source() {
    let failing = |message: &str| {
        let helm =
            json!({"featureID": "Helm", "status": "Failed", "consecutiveFailures": 1, "failureMessage": message});
        let patch = json!({"status": {"featureSummaries": [helm]}}).to_string();
        row("cld", &varied("healthy-template-error-reverted", &[("ClusterSummary", &patch)]))
    };
    for (message, expected) in [
        ("error converting YAML to JSON", "0/2 Services of MultiClusterService base: error converting"),
        ("execution error at (web/templates/cm.yaml:5:37): bad level", "1/2 Service web/web: "),
        ("chart: web/web, release: web, timed out\n", "1/2 Service web/web: "),
        ("release certs failed, and has been rolled back due to atomic being set", "1/2 Service certs/certs: "),
    ] {
        let row = failing(message);
        assert!(row.starts_with(&format!("Degraded ServiceFailed {expected}")), "{row}");
    }
}

#[test]
fn failing_resources_degrade_the_cluster_too_and_a_dry_run_is_no_failure() {
    let case = services("policy-ref-missing-beside-charts");
    assert!(row("cld", &case).starts_with("Degraded ResourcesFailed 2/2 policyRefs of MultiClusterService base: "));
    assert_eq!(Table::parse(&run("preview mcs", &case)).select("CLUSTERS FAILED"), ["0/1 1"]);

    // kcm delivers the credentials in the cluster's own set, which may have no service.
    let own = [
        ("MultiClusterService", "spec: {clusterSelector: {matchLabels: {env: other}}}"),
        ("ServiceSet", "{spec: {multiClusterService: null, services: null}, status: {services: null}}"),
        ("ClusterSummary", "{spec: {clusterProfileSpec: {helmCharts: null}}, status: {helmReleaseSummaries: null}}"),
        ("ClusterConfiguration", "status: {profileResources: null}"),
    ];
    let row_of_own = row("cld", &varied("policy-ref-missing-beside-charts", &own));
    assert!(row_of_own.starts_with("Degraded ResourcesFailed 0/0 Credentials or policyRefs"), "{row_of_own}");

    for kind in ["cld", "mcs"] {
        assert_eq!(row(kind, &services("sync-mode-dry-run")).trim(), "DryRun ServicesDryRun 0/2");
    }
}

#[test]
fn a_kind_that_nothing_read_is_named() {
    let warnings = |objects: &str| {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, objects).unwrap();
        let output = Command::new(BINARY).args(["preview", "-f"]).arg(file.path()).output().unwrap();
        String::from_utf8(output.stderr).unwrap()
    };
    let case = services("one-fails-for-good");
    assert!(!warnings(&case).contains("nothing read"));
    let misspelt = warnings(&case.replace("kind: ClusterSummary", "kind: ClusterSumary"));
    assert!(misspelt.contains("nothing read these kinds in the files: ClusterSumary ("), "{misspelt}");
}

#[test]
fn a_machine_s_failure_message_reaches_why() {
    let mut machine = yaml(
        "{apiVersion: cluster.x-k8s.io/v1beta2, kind: Machine,
          metadata: {name: m, namespace: default, labels: {cluster.x-k8s.io/cluster-name: a}}}",
    );
    for status in ["failureMessage: out of quota", "deprecated: {v1beta1: {failureMessage: out of quota}}"] {
        machine["status"] = yaml(status);
        let objects =
            json!({"apiVersion": "v1", "kind": "List", "items": [deployment("a", ""), cluster("a", 1, 3), machine]});
        assert!(run("why a", &objects.to_string()).contains("out of quota"));
    }
}
