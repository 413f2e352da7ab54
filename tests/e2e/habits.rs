//! The forms that a user of kubectl types, and files as they really are.

use super::*;

fn widget(name: &str, ready: &str, reason: &str) -> Value {
    let status = json!({"conditions": [{"type": "Ready", "status": ready, "reason": reason, "message": "no disk"}]});
    json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": name, "namespace": "default"}, "status": status})
}

fn first_column(table: &str) -> Vec<&str> {
    table.lines().filter_map(|line| line.split_whitespace().next()).collect()
}

#[test]
fn the_commands_take_kubectl_s_forms_where_there_is_no_k0rdent() {
    let plane = Plane::start(BINARY);
    create(&plane, &[crd("Widget", "example.com"), crd("Gadget", "example.com")]);
    plane.await_crds();
    let mut gadget = widget("g", "True", "Fine");
    gadget["kind"] = json!("Gadget");
    create(&plane, &[widget("a", "True", "Fine"), widget("b", "False", "InstallFailed"), gadget]);
    let run = |args: &str| plane.statline(args).unwrap_or_else(|error| panic!("{args}: {error}"));

    for form in
        ["why widget b", "why widgets/b", "-n default --context plane why widget b", "--namespace=default why Widget/b"]
    {
        let why = run(form);
        assert!(
            why.starts_with("Widget default/b is Failed (InstallFailed)") && why.contains("(a guess)\n  - no disk"),
            "{why}"
        );
    }
    for form in ["why", "why --all", "why widget", "why widget,gadget", "why widget/"] {
        assert!(run(form).contains("Widget: 1/2 Ready (a guess)"), "{form}");
    }
    assert_eq!(run("why -o name"), "widget.example.com/b\n");
    assert_eq!(yaml(&run("why widget/b -o yaml"))["judgedBy"], "conventions");
    assert!(plane.statline("why --all --exit-code").is_err() && plane.statline("why gadget --exit-code").is_ok());
    assert!(plane.statline("why b").unwrap_err().contains("type KIND/b"));

    assert_eq!(Table::parse(&run("preview widget/b")).select("NAME STATUS"), ["b Failed"]);
    assert_eq!(first_column(&run("preview widget,gadget --no-headers")), ["a", "b", "g"]);
    assert_eq!(run("preview widget a b -o name"), plane.kubectl("get widget a b -o name"));
    let [as_yaml, as_json] =
        ["yaml", "json"].map(|format| yaml(&run(&format!("preview widgets -o {format} --now 2030-01-01T00:00:00Z"))));
    assert!(as_yaml == as_json && as_yaml["items"][1]["status"]["errorSummary"] == "no disk", "{as_yaml}");
    assert!(plane.statline("preview widget/c").unwrap_err().contains("there is no Widget c"));

    run("wait gadget --all --stable 0");
    run("wait widget a --stable 0");
    assert!(plane.statline("wait widget --all").unwrap_err().contains("b is Failed: no disk"));
    assert!(plane.statline("wait widget").unwrap_err().contains("--all"));

    assert!(plane.statline("--as nobody preview widgets").unwrap_err().contains("forbidden"));
    assert_eq!(first_column(&run("preview widgets --as nobody --as-group system:masters")), ["NAME", "a", "b"]);

    let values = plane.write("values.yaml", &run("suggest"));
    assert_eq!(yaml(&read(&values)), json!({"policies": [{"group": "example.com"}]}));
    assert_eq!(first_column(&run(&format!("preview --policy {values} --no-headers"))), ["g", "a", "b"]);
}

#[test]
fn wait_takes_what_kubectl_apply_took_and_waits_for_what_is_not_there_yet() {
    let plane = Plane::start(BINARY);
    create(&plane, &[crd("Widget", "example.com")]);
    plane.await_crds();
    let settings = json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings"}});
    let folder = plane.file("manifests");
    plane.write("manifests/a.yaml", &format!("{settings}\n---\n{}", widget("a", "False", "Creating")));
    let mut command = plane.command(BINARY);
    let mut wait = Process::start(command.args(["wait", "--stable=0", "-f"]).arg(&folder), &plane.file("wait.log"));
    until("it says what is missing", || wait.log().contains("ConfigMap settings: not there yet"));
    plane.api.create(&widget("a", "False", "Creating"));
    until("it has seen the Widget", || wait.log().contains("a: Pending"));
    plane.api.set_status(&widget("a", "True", "Fine"));
    until("it has seen it Ready", || wait.log().contains("a: Ready"));
    fleet::hold(2, &[&wait]);
    plane.apply(&settings.to_string());
    assert!(wait.wait().success(), "{}", wait.log());
}

#[test]
fn a_hundred_names_share_the_watches_of_one_and_ten_clusters_take_few_lists() {
    let plane = standalone();
    let names = Vec::from_iter((0..100).map(|n| format!("c{n}")));
    create(&plane, &Vec::from_iter(names.iter().map(|name| deployment(name, ""))));
    create(&plane, &Vec::from_iter((0..20).map(|n| multi_cluster_service(&format!("m{n}"), &json!({}), "logs"))));
    let of_k0rdent = |metric: &str, verb: &str| {
        let page = plane.api.get("/metrics");
        let lines = page
            .as_str()
            .unwrap()
            .lines()
            .filter(|line| line.contains("k0rdent.mirantis.com") || line.contains("cluster.x-k8s.io"));
        sum_series(&Vec::from_iter(lines).join("\n"), metric, &format!(r#"verb="{verb}""#))
    };
    let watches = || of_k0rdent("apiserver_longrunning_requests", "WATCH");
    let idle = watches();
    let opened_by = |names: &[String]| {
        let wait = Process::start(
            plane.command(BINARY).arg("wait").args(names),
            &plane.file(&format!("wait-{}.log", names.len())),
        );
        until("it watches", || wait.log().contains("c0:") && watches() > idle);
        fleet::hold(2, &[&wait]);
        let opened = watches() - idle;
        drop(wait);
        until_eq(idle, watches);
        opened
    };
    assert!(opened_by(&names) <= opened_by(&names[..1]));

    let lists = || of_k0rdent("apiserver_request_total", "LIST");
    let before = lists();
    plane.statline(&format!("why {}", names[..10].join(" "))).unwrap();
    assert!(lists() - before <= 15.0, "{}", lists() - before);
}

#[test]
fn doubtful_files_are_refused_with_the_cause() {
    let preview = |input: String| offline(&["preview", "-f", "-"], &input);
    let (good, bad) = (widget("a", "True", "Fine"), widget("a", "False", "InstallFailed"));
    assert!(preview(format!("{good}{good}")).unwrap().contains("Ready"));
    assert!(preview(format!("{good}{bad}")).unwrap_err().contains("two different copies of Widget default/a"));
    let at = |mut object: Value, version: &str| {
        object["metadata"]["resourceVersion"] = json!(version);
        object
    };
    assert!(preview(format!("{}{}", at(bad, "10"), at(good, "9"))).unwrap().contains("Failed"));
    for empty in ["", "# nothing\n", "---\n"] {
        assert!(preview(empty.to_owned()).unwrap_err().contains("standard input: it is empty"), "{empty:?}");
    }
}

#[test]
fn a_region_in_a_file_with_no_crd_has_no_namespace() {
    let mut regional = deployment("a", "");
    regional["status"]["region"] = json!("west");
    let status = json!({"conditions": [condition("Ready", "False", "ConfigurationError", "no route")]});
    let region = json!({"apiVersion": "k0rdent.mirantis.com/v1beta1", "kind": "Region", "metadata": {"name": "west"}, "status": status});
    let why = offline(&["why", "a", "-f", "-"], &format!("{regional}{region}")).unwrap();
    assert!(why.contains("(RegionUnreachable)"), "{why}");
}

#[test]
fn a_policy_that_fails_everywhere_fails_preview_and_no_start_is_made_up() {
    let mut object = widget("a", "True", "Fine");
    object["status"] = json!({"phase": "Scaling"});
    let why = offline(&["why", "widget/a", "-f", "-"], &object.to_string()).unwrap();
    assert!(why.starts_with("Widget default/a is Pending (Scaling) (a guess)\n"), "{why}");

    let policy = "{apiVersion: statline.dev/v1alpha1, kind: DisplayPolicy, metadata: {name: widgets.example.com},
        spec: {fields: [{name: count, type: integer, expression: self.status.count}]}}";
    let error = offline(&["preview", "-f", "-"], &format!("{policy}\n---\n{object}")).unwrap_err();
    assert!(error.contains("the policy fails on every object"), "{error}");
}

#[test]
fn an_object_with_no_status_is_never_guessed_to_have_failed() {
    let mut object = widget("a", "True", "Fine");
    object.as_object_mut().unwrap().remove("status");
    object["metadata"]["creationTimestamp"] = json!("2020-01-01T00:00:00Z");
    let why = offline(&["why", "widget/a", "--exit-code", "-f", "-"], &object.to_string()).unwrap();
    assert!(why.starts_with("Widget default/a is Pending (NotReported)") && !why.contains("times out"), "{why}");
}
