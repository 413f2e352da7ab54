//! The commands read the cluster as the controller does, and ask it for no more than they need.

use harness::chaos::Kind;

use super::{policies::await_report, recovery::take_right, *};

const POLICY: &str = r#"
related: [{name: parts, resource: parts.example.com, match: {self: self.metadata.name, other: other.spec.of}}]
fields:
  - {name: parts, type: integer, expression: size(parts)}
  - {name: wanted, type: integer, expression: self.spec.replicas}
columns: [{name: Parts, field: parts}, {name: Wanted, field: wanted}]"#;

#[test]
fn the_controller_a_command_and_files_give_the_same_rows_with_a_kind_missing_present_or_forbidden() {
    let plane = standalone();
    let widgets = Kind::typed("Widget");
    let mut values = chaos::install(&plane, &[&widgets]);
    values["k0rdent"]["enabled"] = json!(true);
    values["policies"][0]["spec"] = yaml(POLICY);
    widgets.populate(&plane.api, 1);
    create(&plane, &[deployment("a", ""), cluster("a", 3, 3)]);
    let (release, mut pod) = running(&plane, values);

    // With the controller's own rights, and what they let it see.
    let kubeconfig = plane.kubeconfig_for("same", &plane.token(&release.name, &release.name));
    let policy = json!({"apiVersion": "statline.dev/v1alpha1", "kind": "DisplayPolicy", "metadata": {"name": widgets.target()}, "spec": yaml(POLICY)});
    let policy = plane.write("policy.json", &policy.to_string());
    let assert_all_give = |visible: &str, widget: &str, cluster: &str| {
        for (kind, headings, expected) in
            [("widgets", "PARTS WANTED", widget), ("clusterdeployments", "STATUS NODES", cluster)]
        {
            until_eq([expected], || plane.get(kind).select(headings));
            let dump = plane.write("dump.yaml", &plane.kubectl(&format!("get widgets,cld,clusters{visible} -o yaml")));
            for source in [format!("--kubeconfig {}", kubeconfig.display()), format!("-f {dump}")] {
                let table = plane.statline(&format!("preview {kind} --policy {policy} {source}")).unwrap();
                assert_eq!(Table::parse(&table).select(headings), [expected], "{kind} {source}");
            }
        }
    };
    await_report(&plane, &widgets.target(), "RelatedNotFound", "parts");
    assert_all_give("", " 3", "Ready 3/3");

    create(&plane, &[crd("Part", "example.com"), open_crd("HelmRelease", "helm.toolkit.fluxcd.io/v2")]);
    plane.await_crds();
    let metadata = json!({"name": "wheel", "namespace": "default"});
    let mut suspended = helm_release("a");
    suspended["spec"]["suspend"] = json!(true);
    create(
        &plane,
        &[
            json!({"apiVersion": "example.com/v1", "kind": "Part", "metadata": metadata, "spec": {"of": "n0"}}),
            suspended,
        ],
    );
    assert_all_give(",parts,helmreleases", "1 3", "Paused 3/3");

    // A watch that is open outlives its right.
    drop(take_right(&plane, "parts"));
    pod.signal("TERM");
    pod.wait();
    let _pod = release.pod(&plane);
    await_report(&plane, &widgets.target(), "Forbidden", "parts");
    assert_all_give(",helmreleases", " 3", "Paused 3/3");
}

#[test]
fn a_question_about_one_cluster_reads_one_cluster_and_a_list_that_expires_starts_again() {
    let plane = standalone();
    plane.api.create(&multi_cluster_service("base", &json!({"matchLabels": {"env": "prod"}}), "logs"));
    for name in (0..120).map(|n| format!("c{n:03}")) {
        create(&plane, &[deployment(&name, "dns"), cluster(&name, 3, 3)]);
        create(&plane, &[service_set(&name, "", "dns"), service_set(&name, "base", "logs=Failed")]);
    }

    let link = Link::to(&plane);
    let one: Value = link.statline("why c119 -o json").unwrap().parse().unwrap();
    assert_eq!([&one["status"], &one["fields"]["servicesRatio"]], ["Degraded", "1/2"]);
    let for_one = link.relay.bytes();
    let all: Value = link.statline("preview -o json").unwrap().parse().unwrap();
    assert!(for_one * 4 < link.relay.bytes() - for_one, "{for_one} of {}", link.relay.bytes());
    for name in ["shortStatus", "shortStatusReason", "servicesRatio", "nodesRatio", "errorSummary"] {
        assert_eq!(one["fields"][name], all["items"][119]["status"][name]);
    }

    let proxy = Throttle::expiring(&plane, "admin");
    let again = plane.statline(&format!("why -A --kubeconfig {}", proxy.kubeconfig)).unwrap();
    assert!(again.starts_with("ClusterDeployment: 0/120 Ready") && again.contains("120 x"), "{again}");
    assert_eq!(proxy.served_and_refused("/apis/k0rdent.mirantis.com/v1beta1/servicesets").1, 1);
}

#[test]
fn among_300_groups_one_kind_takes_few_connections_and_all_that_is_broken_is_found() {
    let plane = Plane::start(BINARY);
    crowd::install(&plane);
    let link = Link::to(&plane);

    // Its group has another version, whose server is down.
    let service = json!({"namespace": "default", "name": "nobody"});
    let spec = json!({"group": "g0.example.com", "version": "v2", "service": service, "insecureSkipTLSVerify": true, "groupPriorityMinimum": 1000, "versionPriority": 200});
    let services = "/apis/apiregistration.k8s.io/v1/apiservices";
    plane.api.must("POST", services, &json!({"metadata": {"name": "v2.g0.example.com"}, "spec": spec}));
    until("discovery has it", || plane.api.get("/apis").to_string().contains("g0.example.com/v2"));
    let word = "fields: [{name: shortStatus, type: string, expression: shortStatus(self)}]";
    let policy = json!({"apiVersion": "statline.dev/v1alpha1", "kind": "DisplayPolicy", "metadata": {"name": "thing0s.g0.example.com"}, "spec": yaml(word)});
    let why = link.statline(&format!("why thing0/broken --policy {}", plane.write("policy.json", &policy.to_string())));
    assert!(why.as_ref().unwrap().contains("broken is Failed"), "{why:?}");
    // The search for what it owns lists six kinds at a time.
    assert!(link.relay.connections() <= 5 + 6, "{}", link.relay.connections());

    let kubeconfig = crowd::kubeconfig(&plane);
    let output = plane
        .command(BINARY)
        .args(["why", "-A", "--all", "-o", "json", "--kubeconfig"])
        .arg(&kubeconfig)
        .output()
        .unwrap();
    let notes = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{notes}");
    let triage: Value = serde_json::from_slice(&output.stdout).unwrap();
    let texts = |list: &Value, text: fn(&Value) -> String| Vec::from_iter(list.as_array().unwrap().iter().map(text));
    let mut found = texts(&triage["groups"], |group| {
        format!("{} {} {} {}", group["kind"], group["status"], group["objects"], group["guess"])
    });
    found.sort();
    assert_eq!(found, crowd::BROKEN, "{notes}");
    assert_eq!(texts(&triage["skipped"], |kind| kind["resource"].to_string()), crowd::UNREADABLE);
    assert!(
        triage["groups"].as_array().unwrap().iter().all(|group| group["cause"].to_string().contains("no disk")),
        "{triage}"
    );
    assert_eq!(triage["withoutStatus"], json!(["thing3s.g3.example.com"]));
    assert!(notes.contains("you may not list thing4s") && notes.contains("1 kind(s) report no status"), "{notes}");
}
