//! Every shell block of the docs, run against a release of the chart.

use std::os::unix::fs::symlink;

use super::*;

/// These need a compiler, a registry or a release, and tests/e2e/publishing.rs or tests/node run their like.
const NEEDS_MORE: [&str; 5] = ["cargo ", "make ", "docker ", "tar ", "helm push "];

/// What a reader puts in place of a name, and what a cluster with no kubelet calls for.
const REPLACEMENTS: [(&str, &str); 9] = [
    ("serviceset -n NAMESPACE NAME", "serviceset -n team --all"),
    ("NAMESPACE", "team"),
    ("widget NAME", "widget a"),
    ("YOUR_IMAGE", "registry.example.com/statline"),
    ("REVISION", "1"),
    (" --wait", ""),
    ("45m", "1m"),
    ("multiclusterservice -w", "multiclusterservice -w --request-timeout=1s"),
    ("helm upgrade", "helm upgrade --set 'bindAddress=$(POD_IP)'"),
];

/// Each block with its page. A block in a list is indented.
fn scripts() -> Vec<(String, String)> {
    let docs = std::fs::read_dir(repository("docs")).unwrap().map(|file| file.unwrap().path().display().to_string());
    let mut files = Vec::from_iter(docs.chain(["README.md", "SECURITY.md", "CHANGELOG.md"].map(repository)));
    // The guide has a test of its own, on the real CRD.
    files.retain(|file| !file.ends_with("writing-a-policy.md"));
    files.sort();
    let mut scripts = Vec::new();
    for file in files {
        for block in blocks(&read(&file).replace("\n   ", "\n"), "sh") {
            let lines = block.lines().filter(|line| !NEEDS_MORE.iter().any(|start| line.starts_with(start)));
            let mut script = Vec::from_iter(lines).join("\n");
            for (text, replacement) in REPLACEMENTS {
                script = script.replace(text, replacement);
            }
            scripts.push((file.clone(), script));
        }
    }
    scripts
}

fn create_the_objects(plane: &Plane) {
    create(plane, &sveltos_crds());
    let others = [
        ("Machine", "cluster.x-k8s.io/v1beta2"),
        ("HelmRelease", "helm.toolkit.fluxcd.io/v2"),
        ("Region", "k0rdent.mirantis.com/v1beta1"),
        ("SveltosCluster", "lib.projectsveltos.io/v1beta1"),
        ("ClusterProfile", "config.projectsveltos.io/v1beta1"),
        ("LeaderWorkerSet", "leaderworkerset.x-k8s.io/v1"),
        ("Workflow", "argoproj.io/v1alpha1"),
    ];
    create(plane, &others.map(|(kind, version)| open_crd(kind, version)));
    plane.api.create(&crd("Widget", "example.com"));
    plane.await_crds();

    for line in ["namespace team", "namespace argocd", "configmap argocd-cm -n argocd", "configmap settings"] {
        plane.kubectl(&format!("create {line}"));
    }
    plane.kubectl("create deployment shop --image=shop");
    let widget =
        json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a", "namespace": "default"}});
    plane.api.create(&widget);
    let mut prod = [deployment("prod-7", ""), cluster("prod-7", 3, 3), service_set("prod-7", "observability", "logs")];
    for object in &mut prod {
        object["metadata"]["namespace"] = json!("team");
        // With no provider of Sveltos's, k0rdent's own report is the evidence.
        if object["kind"] == "ServiceSet" {
            object["spec"]["provider"]["name"] = json!("another");
        }
        plane.api.create(object);
    }
    plane.api.create(&multi_cluster_service("observability", &json!({"matchLabels": {"env": "prod"}}), "logs"));
    prod[0].as_object_mut().unwrap().remove("status");
    plane.write("cluster.yaml", &prod[0].to_string());
}

fn write_the_files(plane: &Plane) {
    plane.write("policy.yaml", blocks(&page("displaypolicy"), "yaml")[0]);
    plane.write("objects.yaml", &read(&repository("config/samples/leaderworkerset.yaml")));
    plane.write("manifests/settings.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}");
    plane.write("common.yaml", "{}");
    let mut schema = json!({"type": "string", "description": "The template to run."});
    for name in ["template", "tasks", "dag", "templates", "spec"] {
        schema = json!({"type": "object", "description": "A part.", "properties": {name: schema}});
    }
    plane.write("schema.json", &json!({"definitions": {"Workflow": schema}}).to_string());

    assert_eq!(plane.kubeconfig_for("west", "admin"), plane.file("west.kubeconfig"));
    plane.kubectl("config set-context west-admin --cluster=plane --user=admin");
    for folder in ["charts", "config", "scripts"] {
        symlink(repository(folder), plane.file(folder)).unwrap();
    }
    std::fs::create_dir_all(plane.file(".cargo/bin")).unwrap();
    for (name, file) in [("statline", BINARY.to_owned()), ("kubectl", tool("kubectl")), ("helm", tool("helm"))] {
        symlink(file, plane.file(".cargo/bin").join(name)).unwrap();
    }
}

#[test]
fn each_command_in_the_docs_succeeds() {
    let plane = standalone();
    create_the_objects(&plane);
    write_the_files(&plane);
    let _tokens = plane.start_token_controller();
    let (release, _pod) = running(&plane, json!({}));
    let run = |script: &str| {
        let mut shell = plane.command("/bin/bash");
        shell.env("PATH", format!("{}:/usr/bin:/bin", plane.file(".cargo/bin").display()));
        output(shell.current_dir(plane.file("")).args(["-e", "-o", "pipefail", "-c", script]), "")
    };

    let ends_the_release =
        |(_, script): &(String, String)| ["helm uninstall", "helm rollback"].iter().any(|end| script.contains(end));
    let (last, first): (Vec<_>, Vec<_>) = scripts().into_iter().partition(ends_the_release);
    assert!(first.len() > 25 && last.len() > 3);
    for (page, script) in first {
        // What the controller does for one line may not be there yet for the next.
        until_eq(Ok(()), || run(&script).map(drop).map_err(|error| format!("{page}: {script}: {error}")));
    }
    assert_eq!(
        Table::parse(&run("statline preview -f dump.yaml -f sveltos.yaml -f nodes.yaml").unwrap()).select("NAME NODES"),
        ["prod-7 3/3"]
    );
    for (page, script) in last {
        release.upgrade(&plane, &json!({}));
        release
            .run_beside_its_hooks(&plane, || run(&script))
            .unwrap_or_else(|error| panic!("{page}: {script}: {error}"));
    }
}
