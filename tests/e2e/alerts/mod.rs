//! The alerts and the dashboard, with a real Prometheus.

use std::collections::BTreeSet;

use super::{packaging::render, *};

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn of_kind(manifests: &[Value], kind: &str) -> Value {
    manifests.iter().find(|object| object["kind"] == kind).unwrap().clone()
}

fn alerts(rule: &Value) -> BTreeSet<&str> {
    let rules = list(&rule["spec"]["groups"]).iter().flat_map(|group| list(&group["rules"]));
    rules.map(|rule| text(&rule["alert"])).collect()
}

const CASES: &str = include_str!("cases.yaml");

/// The name and the namespace differ from those in the chart's file.
fn render_as_fleet(sets: &str) -> Vec<Value> {
    let mut helm = Command::new(tool("helm"));
    helm.env("KUBECONFIG", "/nonexistent").args(["template", "fleet", &repository("charts/statline")]);
    helm.args(["-n", "ops", "--kube-version=1.30.0", "--set", sets]);
    serde_saphyr::from_multiple(&output(&mut helm, "").unwrap()).unwrap()
}

fn assert_promtool_passes(rule_file: &Value, cases: &str) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("rules.yaml"), rule_file.to_string()).unwrap();
    std::fs::write(folder.path().join("cases.yaml"), cases).unwrap();
    let result =
        Command::new(tool("promtool")).args(["test", "rules", "cases.yaml"]).current_dir(&folder).output().unwrap();
    assert!(result.status.success(), "{}", String::from_utf8_lossy(&[result.stdout, result.stderr].concat()));
}

#[test]
fn promtool_sees_each_alert_fire_once_for_its_fault_and_not_before() {
    let rule = of_kind(&render_as_fleet("prometheusRule.enabled=true"), "PrometheusRule");
    assert_promtool_passes(&rule["spec"], CASES);
    let manual = read(&repository("docs/alerts.md"));
    for alert in alerts(&rule) {
        assert!(CASES.contains(&format!("alertname=\"{alert}\"")), "no case has {alert} firing");
        assert!(manual.contains(&format!("| {alert} |")), "docs/alerts.md lacks {alert}");
    }
    let fewer = render("prometheusRule.enabled=true,prometheusRule.disabled={CustomResourceFailed}").unwrap();
    let fewer = of_kind(&fewer, "PrometheusRule");
    assert_eq!(Vec::from_iter(&alerts(&rule) - &alerts(&fewer)), ["CustomResourceFailed"]);
}

/// The rule file that KOF's operator makes of a ConfigMap: a key is a group, and a name within it is an alert.
fn as_kof_reads(config_map: &Value) -> Value {
    let mut groups = Vec::new();
    for (group, rules) in config_map["data"].as_object().unwrap() {
        let mut rules = yaml(text(rules));
        let named = rules.as_object_mut().unwrap().iter_mut().map(|(name, rule)| {
            rule["alert"] = json!(name);
            rule.take()
        });
        groups.push(json!({"name": group, "rules": Vec::from_iter(named)}));
    }
    json!({"groups": groups})
}

#[test]
fn one_value_gives_kof_the_metrics_the_alerts_and_the_dashboard() {
    let manifests = render_as_fleet("kof.enabled=true");
    let rules = of_kind(&manifests, "ConfigMap");
    assert_eq!(rules["metadata"]["labels"]["k0rdent.mirantis.com/kof-alert-rules-cluster-name"], "");
    // A default KOF never scrapes statline, which looks the same as one that never started.
    let (before, never_started) = CASES.split_once("statline never started").unwrap();
    let not_scraped = r#""StatlineNotScraped", severity="warning""#;
    let cases = before.to_owned()
        + "not scraped"
        + &never_started.replacen(r#""StatlineDown", severity="critical""#, not_scraped, 1);
    assert_promtool_passes(&as_kof_reads(&rules), &cases);
    let dashboard = of_kind(&manifests, "GrafanaDashboard");
    assert_eq!([&rules["metadata"]["namespace"], &dashboard["metadata"]["namespace"]], ["kof"; 2]);
    assert_eq!(dashboard["spec"]["instanceSelector"], json!({"matchLabels": {"dashboards": "grafana"}}));
    assert_eq!(
        yaml(text(&dashboard["spec"]["json"])),
        yaml(&read(&repository("charts/statline/monitoring/dashboard.json")))
    );
    assert_eq!(of_kind(&manifests, "ServiceMonitor")["metadata"]["namespace"], "ops");
    assert!(of_kind(&manifests, "Deployment").to_string().contains("--object-metrics"));

    let moved = render_as_fleet("kof.enabled=true,dashboard.namespace=boards");
    assert_eq!(of_kind(&moved, "GrafanaDashboard")["spec"]["allowCrossNamespaceImport"], true);
}

#[test]
fn the_rules_and_the_dashboard_can_each_go_to_another_namespace() {
    let moved = "prometheusRule.namespace=rules,dashboard.namespace=boards";
    for (sets, kinds) in [
        ("kof.enabled=true", ["ConfigMap", "GrafanaDashboard"]),
        ("prometheusRule.enabled=true,dashboard.enabled=true", ["PrometheusRule", "ConfigMap"]),
    ] {
        let manifests = render_as_fleet(&format!("{sets},{moved}"));
        let [rules, dashboard] = kinds.map(|kind| of_kind(&manifests, kind)["metadata"].take());
        assert_eq!([&rules["namespace"], &dashboard["namespace"]], ["rules", "boards"]);
        assert_eq!(dashboard["name"], "fleet-statline-ops");
    }
}

/// KOF has no Grafana unless it is asked for one.
#[test]
fn under_a_kof_with_no_grafana_the_chart_installs_without_its_dashboard() {
    let plane = Plane::start(BINARY);
    plane.kubectl("create namespace kof");
    plane.api.must("POST", CRDS, &open_crd("ServiceMonitor", "monitoring.coreos.com/v1"));
    plane.await_crds();
    let values = json!({"kof": {"enabled": true}});
    let release = plane.install(&values);
    assert_eq!(plane.get("configmap -n kof").select("NAME"), ["statline-alerts"]);
    assert!(plane.helm("helm", &["get", "notes", "statline", "-n", "statline"]).unwrap().contains("not the dashboard"));

    plane.api.must("POST", CRDS, &open_crd("GrafanaDashboard", "grafana.integreatly.org/v1beta1"));
    plane.await_crds();
    release.upgrade(&plane, &values);
    assert_eq!(plane.get("grafanadashboard -n kof").select("NAME"), ["statline"]);
}

struct Prometheus {
    api: Api,
    _process: Process,
}

impl Prometheus {
    /// Scrapes the Pods with the labels that prometheus-operator would give for the ServiceMonitor.
    fn start(plane: &Plane, manifests: &[Value], pods: &[Pod]) -> Self {
        let endpoint = &of_kind(manifests, "ServiceMonitor")["spec"]["endpoints"][0];
        let targets = Vec::from_iter(pods.iter().map(|pod| format!("{}:8080", pod.ip)));
        let config = json!({
            "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
            "rule_files": [plane.write("rules.yaml", &of_kind(manifests, "PrometheusRule")["spec"].to_string())],
            "scrape_configs": [{
                "job_name": "renamed-by-a-collector",
                "metrics_path": endpoint["path"],
                "honor_labels": endpoint["honorLabels"],
                "static_configs": [{"targets": targets, "labels": {"namespace": "default", "service": "statline"}}],
            }],
        });
        let address = format!("{}:9090", plane.address(9));
        let mut command = plane.command(tool("prometheus"));
        command.current_dir(plane.file("")).args(["--web.listen-address", &address]);
        command.args(["--config.file", &plane.write("prometheus.yaml", &config.to_string())]);
        let process = Process::start(&mut command, &plane.file("prometheus.log"));
        Self { api: Api::new(&format!("http://{address}"), ""), _process: process }
    }

    fn query(&self, query: &str) -> Vec<Value> {
        let query = String::from_iter(url::form_urlencoded::byte_serialize(query.as_bytes()));
        list(&self.api.get(&format!("/api/v1/query?query={query}"))["data"]["result"]).to_vec()
    }

    /// Those that are waiting out their `for` too.
    fn alerts(&self) -> Vec<String> {
        let mut alerts = Vec::new();
        for series in self.query("ALERTS") {
            let labels = ["alertname", "namespace", "name"].map(|label| text(&series["metric"][label]));
            alerts.push(labels.join(" ").trim_end().to_owned());
        }
        alerts.sort();
        alerts
    }
}

/// Three clusters on which one MultiClusterService fails, one that lacks a node, and one that is ready.
fn troubled_fleet() -> Vec<Value> {
    let mut objects = vec![multi_cluster_service("logging", &json!({"matchLabels": {"env": "prod"}}), "logs")];
    for (name, ready_nodes, logs) in [
        ("a", 3, "logs=Failed"),
        ("b", 3, "logs=Failed"),
        ("c", 3, "logs=Failed"),
        ("short", 2, "logs"),
        ("well", 3, "logs"),
    ] {
        objects.extend([cluster(name, ready_nodes, 3), service_set(name, "logging", logs), deployment(name, "")]);
    }
    for object in objects.iter_mut().filter(|object| object["metadata"]["namespace"].is_string()) {
        object["metadata"]["namespace"] = json!("team");
    }
    objects
}

#[test]
fn a_real_prometheus_answers_every_query_of_the_dashboard_and_raises_each_fault_once() {
    let plane = standalone();
    plane.api.must("POST", CRDS, &crd("Widget", "example.com"));
    plane.await_crds();
    plane.kubectl("create namespace team");
    let fleet = troubled_fleet();
    create(&plane, &fleet);
    let mut widget = json!({"apiVersion": "example.com/v1", "kind": "Widget", "status": {"readyReplicas": 0}});
    widget["metadata"] = json!({"name": "w", "namespace": "team"});
    plane.api.create(&widget);

    let word = json!({"name": "shortStatus", "type": "string", "expression": "'Failed'"});
    let policy = json!({"name": "widgets.example.com", "spec": {"fields": [word]}});
    let (release, first) = running(&plane, json!({"dashboard": {"enabled": true}, "policies": [policy]}));
    let pods = [first, release.pod_at(&plane, &plane.address(1)).synced()];
    let manifests = render("serviceMonitor.enabled=true,prometheusRule.enabled=true").unwrap();
    let prometheus = Prometheus::start(&plane, &manifests, &pods);
    let expected = [
        "ClusterDeploymentUnhealthy team short",
        "CustomResourceFailed team w",
        "MultiClusterServiceUnhealthy  logging",
    ];
    until_eq(expected, || prometheus.alerts());
    until_eq(2, || prometheus.query("statline_object_status{name='logging', namespace=''}").len());

    // The rates need something to count: a review of an owner's write, and a write of statline's own.
    plane.api.set_status(fleet.last().unwrap());
    catch_up(&plane, "marker");
    let config_map = plane.api.get("/api/v1/namespaces/statline/configmaps/statline");
    assert_eq!(config_map["metadata"]["labels"]["grafana_dashboard"], "1");
    let dashboard: Value = serde_json::from_str(text(&config_map["data"]["statline.json"])).unwrap();
    let queries = Vec::from_iter(list(&dashboard["panels"]).iter().flat_map(|panel| list(&panel["targets"])));
    assert!(queries.len() > 10);
    let mut values = Vec::new();
    for query in queries {
        let query = text(&query["expr"]).replace("$job", ".*").replace("$namespace", ".*");
        let query = query.replace("$__rate_interval", "5m");
        until(&format!("{query} has data"), || {
            let series = prometheus.query(&query);
            !series.is_empty() && series.iter().any(|series| series["value"][1] != "NaN")
        });
        values.push(prometheus.query(&query)[0]["value"][1].clone());
    }
    // The panels at the top count each object once, though two replicas report it.
    assert_eq!(values[1..4], ["4", "1", "2"]);
    for variable in &list(&dashboard["templating"]["list"])[1..] {
        let (metric, label) = text(&variable["query"])["label_values(".len()..].split_once(", ").unwrap();
        assert!(!prometheus.query(&format!("{metric}{{{}!=''}}", label.trim_end_matches(')'))).is_empty());
    }

    drop(pods);
    until_eq(["StatlineDown default"], || prometheus.alerts());
}
