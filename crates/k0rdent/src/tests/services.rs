use super::*;

fn ratio(scene: Scene) -> String {
    scene.cell("servicesRatio")
}

fn mcs(scene: Scene, selector: &str, more: &str) -> Scene {
    let services = "serviceSpec: {services: [{name: a}, {name: b}]}";
    scene.with(Kind::MultiClusterService, "m", &format!("spec: {{clusterSelector: {selector}, {services}, {more}}}"))
}

fn with_its_set(scene: Scene) -> Scene {
    let spec = "{cluster: cd, multiClusterService: m, services: [{name: a}, {name: gone, helmAction: Uninstall}]}";
    scene.with(
        Kind::ServiceSet,
        "s",
        &format!("{{spec: {spec}, status: {{services: [{{name: a, state: Deployed}}]}}}}"),
    )
}

#[test]
fn nothing_wanted_is_zero_of_zero() {
    assert_eq!(ratio(scene().reporting("s", "[{name: leftover, state: Deployed}]")), "0/0");
}

#[test]
fn what_is_held_back_and_in_no_set_yet_still_counts() {
    let scene = scene()
        .wanting("[{name: c}, {name: d, dependsOn: [{name: c}]}]")
        .reporting("s", "[{name: c, state: Deployed}]");
    assert_eq!(ratio(mcs(scene, "{matchLabels: {env: prod}}", "dependsOn: [other]")), "1/4");
}

#[test]
fn a_selector_matches_by_labels_and_expressions() {
    for (selector, expected) in [
        ("{matchLabels: {env: prod}}", "0/2"),
        ("{matchLabels: {env: dev}}", "0/0"),
        ("{matchLabels: {env: prod, zone: a}}", "0/0"),
        ("{matchExpressions: [{key: env, operator: In, values: [dev, prod]}]}", "0/2"),
        ("{matchExpressions: [{key: env, operator: NotIn, values: [prod]}]}", "0/0"),
        ("{matchExpressions: [{key: zone, operator: NotIn, values: [a]}]}", "0/2"),
        ("{matchExpressions: [{key: env, operator: Exists}]}", "0/2"),
        ("{matchExpressions: [{key: example.com/zone, operator: DoesNotExist}]}", "0/2"),
        ("{matchLabels: {env: prod}, matchExpressions: [{key: env, operator: DoesNotExist}]}", "0/0"),
    ] {
        assert_eq!(ratio(mcs(scene(), selector, "")), expected, "{selector}");
    }
}

#[test]
fn an_empty_or_bad_selector_counts_only_what_its_set_lists() {
    for selector in [
        "{}",
        "{matchLabels: {}}",
        "{matchExpressions: [{key: env, operator: Near, values: [prod]}]}",
        "{matchExpressions: [{key: env, operator: NotIn, values: []}]}",
        "{matchExpressions: [{key: env, operator: Exists, values: [prod]}]}",
        "{matchExpressions: [{key: 'no such key!', operator: DoesNotExist}]}",
    ] {
        assert_eq!(ratio(mcs(scene(), selector, "")), "0/0", "{selector}");
        assert_eq!(ratio(with_its_set(mcs(scene(), selector, ""))), "1/1", "{selector}");
    }
}

#[test]
fn a_set_outlives_its_match_only_if_it_is_kept() {
    let keep = "keepServicesOnSelectorMismatch: true";
    assert_eq!(ratio(with_its_set(mcs(scene(), "{matchLabels: {env: dev}}", ""))), "0/0");
    assert_eq!(ratio(with_its_set(mcs(scene(), "{matchLabels: {env: dev}}", keep))), "1/1");
    assert_eq!(ratio(with_its_set(mcs(scene(), "{matchLabels: {env: prod}}", keep))), "1/2");
    assert_eq!(ratio(mcs(scene(), "{matchLabels: {env: dev}}", keep)), "0/0");
}

#[test]
fn what_is_terminating_does_not_count() {
    let terminating = "metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}";
    let mcs = format!(
        "{{{terminating}, spec: {{clusterSelector: {{matchLabels: {{env: prod}}}}, serviceSpec: {{services: [{{name: a}}]}}}}}}"
    );
    assert_eq!(ratio(with_its_set(scene().with(Kind::MultiClusterService, "m", &mcs))), "0/0");
    let set = format!("{{{terminating}, spec: {{cluster: cd}}, status: {{services: [{{name: a, state: Deployed}}]}}}}");
    assert_eq!(ratio(scene().wanting("[{name: a}]").with(Kind::ServiceSet, "s", &set)), "0/1");
}

#[test]
fn disabled_and_uninstalled_services_are_left_out() {
    assert_eq!(
        ratio(
            scene().wanting(
                "[{name: a, disable: true}, {name: b, helmAction: Uninstall}, {name: c, helmAction: Install}]"
            )
        ),
        "0/1"
    );
}

#[test]
fn a_service_is_its_namespace_and_name_and_counts_once() {
    let scene = scene()
        .wanting("[{name: a}, {name: a, namespace: default}, {name: a, namespace: other}]")
        .reporting("winner", "[{name: a, namespace: default, state: Deployed}]")
        .reporting("also", "[{name: a, state: Deployed}]")
        .reporting("loser", "[{name: a, state: Failed}]");
    assert_eq!(ratio(mcs(scene, "{matchLabels: {env: prod}}", "")), "1/3");
}

#[test]
fn only_deployed_is_ready() {
    for state in ["Provisioning", "Pending", "Failed", "Deleting", "Deleted", "SomethingNew"] {
        assert_eq!(
            ratio(scene().wanting("[{name: a}]").reporting("s", &format!("[{{name: a, state: {state}}}]"))),
            "0/1"
        );
    }
}

#[test]
fn sets_of_other_clusters_other_namespaces_and_the_management_cluster_never_count() {
    for head in
        ["spec: {cluster: other}", "spec: {cluster: ''}", "metadata: {namespace: elsewhere}, spec: {cluster: cd}"]
    {
        let set = format!("{{{head}, status: {{services: [{{name: a, state: Deployed}}]}}}}");
        assert_eq!(ratio(scene().wanting("[{name: a}]").with(Kind::ServiceSet, "cd", &set)), "0/1", "{head}");
    }
}

#[test]
fn deployed_counts_only_at_a_wanted_template_and_a_confirmed_version() {
    for (report, expected) in [
        ("template: a-2, version: '2', type: Helm", "1/1"),
        ("template: a-2, type: Helm", "1/1"),
        ("template: a-2, version: '1', type: Kustomize", "1/1"),
        ("template: a-2, version: '1', type: Helm", "0/1"),
        ("template: a-1, version: '2', type: Helm", "0/1"),
    ] {
        let scene = scene()
            .wanting("[{name: a, template: a-2}]")
            .reporting("s", &format!("[{{name: a, state: Deployed, {report}}}]"));
        let released = "spec: {services: [{name: a, template: a-2, version: '2'}]}";
        assert_eq!(ratio(scene.with(Kind::ServiceSet, "s", released)), expected, "{report}");
    }
}

#[test]
fn where_multi_cluster_services_are_out_of_sight_their_sets_say_what_is_wanted() {
    assert_eq!(ratio(with_its_set(scene())), "0/0");
    assert_eq!(ratio(with_its_set(scene()).presence(Kind::MultiClusterService, Presence::Missing)), "1/1");
}

#[test]
fn before_service_sets_the_count_is_unknown_and_the_word_does_without() {
    let scene = scene().wanting("[{name: a}]").presence(Kind::ServiceSet, Presence::Missing);
    assert_eq!((scene.cell("servicesRatio"), scene.fields().get("totalServices")), ("<unknown>".to_owned(), None));
    assert_eq!(scene.cell("shortStatus"), "Ready");
}

#[test]
fn a_change_touches_just_the_clusters_concerned() {
    let (mut scene, one) = (scene(), |name| Touched::One(Key::new("ns", name)));
    let mut put = |set| of_clusters(scene.put(Kind::ServiceSet, "s", yaml(set)));
    assert_eq!(put("spec: {cluster: a}"), [one("a")]);
    assert_eq!(put("{spec: {cluster: a}, status: {deployed: true}}"), []);
    assert_eq!(put("spec: {cluster: b}"), [one("a"), one("b")]);

    let mut concerns = |env: &str| {
        let mcs = json!({"spec": {"clusterSelector": {"matchLabels": {"env": env}}}});
        of_clusters(scene.put(Kind::MultiClusterService, "m", mcs)).iter().any(includes_cd)
    };
    assert_eq!(["dev", "prod", "prod", "dev", "test"].map(&mut concerns), [false, true, false, true, false]);
}
