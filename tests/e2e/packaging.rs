//! The chart, the kustomize install and the generated files.

use super::*;

fn helm(args: &[&str]) -> Result<String, String> {
    output(Command::new(tool("helm")).env("KUBECONFIG", "/nonexistent").args(args), "")
}

pub fn render(sets: &str) -> Result<Vec<Value>, String> {
    let manifests =
        helm(&["template", "statline", &repository("charts/statline"), "--kube-version=1.30.0", "--set", sets])?;
    Ok(serde_saphyr::from_multiple(&manifests).unwrap())
}

const EVERY_OPTION: &str = "podDisruptionBudget.enabled=true,networkPolicy.enabled=true,priorityClassName=system-cluster-critical,\
    nodeSelector.a=b,podLabels.a=b,policies={certificate,helmrelease,leaderworkerset,rollout,rolloutmanager}";

#[test]
fn the_generated_files_match_their_sources() {
    let folder = tempfile::tempdir().unwrap();
    output(Command::new(repository("scripts/generate")).arg(BINARY).arg(folder.path()), "").unwrap();
    let files = output(Command::new("find").args([".", "-type", "f"]).current_dir(&folder), "").unwrap();
    assert_eq!(files.lines().count(), 5);
    for file in files.lines() {
        assert!(
            read(&folder.path().join(file).to_string_lossy()) == read(&repository(file)),
            "{file} is stale: run make generate"
        );
    }
}

#[test]
fn every_generated_field_has_a_description() {
    fn undescribed(schema: &Value, path: &str) -> Vec<String> {
        let properties = schema["properties"].as_object().into_iter().flatten();
        let below = properties.flat_map(|(name, property)| {
            let path = format!("{path}.{name}");
            let missing = property["description"].as_str().is_none_or(str::is_empty).then(|| path.clone());
            missing.into_iter().chain(undescribed(property, &path))
        });
        below.chain(schema.get("items").map(|items| undescribed(items, path)).unwrap_or_default()).collect()
    }
    let printed = offline(&["crds"], "").unwrap() + &offline(&["crds", "--standalone"], "").unwrap();
    let crds: Vec<Value> = serde_saphyr::from_multiple(&printed).unwrap();
    assert_eq!(crds.len(), 7);
    for crd in crds {
        let schema = &crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"];
        assert!(schema["properties"]["spec"]["properties"].is_object());
        assert_eq!(undescribed(schema, ""), [""; 0], "{}", crd["metadata"]["name"]);
    }
}

#[test]
fn the_chart_lints_and_names_a_mistake_in_its_values() {
    for sets in
        ["replicas=1", EVERY_OPTION, "admission.certManager.enabled=true,serviceMonitor.enabled=true,hostNetwork=true"]
    {
        helm(&["lint", "--strict", &repository("charts/statline"), "--kube-version=1.34.0", "--set", sets]).unwrap();
    }
    for (sets, named) in [
        ("admision.enabled=false", "admision"),
        ("policies[0].name=a.example.com,policies[0].spec.related[0].resource=pods", "name"),
        ("policies[0].name=a.example.com,policies[0].spec.description=a,policies[0].writeTo=Object", "writeTo"),
        ("image.digest=abc", "digest"),
        ("prometheusRule.enabled=true,prometheusRule.disabled={Statline}", "there is no alert \"Statline\""),
        ("policies={leaderworker}", "leaderworkerset"),
        ("policies={rollout,rollout}", "listed twice"),
        ("policies[0].name=a.example.com,policies[0].spec.colums=x", "colums"),
    ] {
        let error = render(sets).unwrap_err();
        assert!(error.contains(named), "{error}");
    }
    let with_cert_manager = render("admission.certManager.enabled=true,serviceMonitor.enabled=true").unwrap();
    let has = |kind: &str| with_cert_manager.iter().any(|object| object["kind"] == kind);
    assert_eq!(["Certificate", "Issuer", "ServiceMonitor", "Secret"].map(has), [true, true, true, false]);
}

#[test]
fn the_uninstall_hook_s_pod_is_labelled_and_placed_like_the_controller_s() {
    let term = "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0]";
    let manifests = render(&format!("podLabels.a=label,podAnnotations.a=note,{term}.matchFields[0].key=key")).unwrap();
    let given = pods(&manifests).into_iter().map(|pod| {
        json!([
            pod["metadata"]["labels"]["a"],
            pod["metadata"]["annotations"]["a"],
            pod["spec"]["affinity"].is_object()
        ])
    });
    assert_eq!(Vec::from_iter(given), vec![json!(["label", "note", true]); 2]);
}

fn pods(manifests: &[Value]) -> Vec<&Value> {
    let pods = Vec::from_iter(manifests.iter().filter_map(|object| object.pointer("/spec/template")));
    assert_eq!(pods.len(), 2);
    pods
}

const MONITORING: &str = "serviceMonitor.enabled=true,prometheusRule.enabled=true,dashboard.enabled=true";

#[test]
fn the_image_takes_a_mirror_and_a_digest() {
    let digest = format!("sha256:{}", "0".repeat(64));
    for (sets, expected) in [
        ("global.registry=mirror.example/", "mirror.example/statline:1"),
        ("global.registry=mirror.example/a,image.repository=b/statline", "mirror.example/a/b/statline:1"),
        ("global.registry=mirror.example,image.repository=other.example:5000/b/c", "mirror.example/b/c:1"),
        ("global.registry=mirror.example/a,image.repository=mirror.example/a/b", "mirror.example/a/b:1"),
        ("global.other=a,image.repository=localhost/statline", "localhost/statline:1"),
        (&format!("image.digest={digest}"), &format!("statline:1@{digest}")),
    ] {
        for pod in pods(&render(&format!("{sets},image.tag=v1")).unwrap()) {
            assert_eq!(pod["spec"]["containers"][0]["image"], expected.replace(":1", ":v1"));
        }
    }
}

#[test]
fn the_usual_values_reach_every_object_and_pod() {
    let sets = [
        r"commonLabels.team=a,commonLabels.app\.kubernetes\.io/name=other,serviceMonitor.labels.team=b",
        "extraEnv[0].name=RUST_LOG,extraEnv[0].value=debug,serviceMonitor.interval=15s",
        "serviceAccount.annotations.role=arn,podSecurityContext.runAsUser=null,securityContext.runAsGroup=7",
        MONITORING,
        EVERY_OPTION,
    ];
    let manifests = render(&sets.join(",")).unwrap();
    for object in &manifests {
        let labels = &object["metadata"]["labels"];
        assert_eq!(labels["team"], if object["kind"] == "ServiceMonitor" { "b" } else { "a" }, "{object}");
        assert_eq!(labels["app.kubernetes.io/name"], "statline");
    }
    for pod in pods(&manifests) {
        let container = &pod["spec"]["containers"][0];
        assert_eq!(pod["metadata"]["labels"]["team"], "a");
        let levels = container["env"].as_array().unwrap().iter().filter(|variable| variable["name"] == "RUST_LOG");
        assert_eq!(Vec::from_iter(levels.map(|variable| &variable["value"])), ["debug"]);
        let (context, own) = (&pod["spec"]["securityContext"], &container["securityContext"]);
        let given =
            json!([context["runAsUser"], context["runAsNonRoot"], own["runAsGroup"], own["readOnlyRootFilesystem"]]);
        assert_eq!(given, json!([null, true, 7, true]));
    }
    let account = manifests.iter().find(|object| object["kind"] == "ServiceAccount").unwrap();
    assert_eq!(account["metadata"]["annotations"], json!({"role": "arn"}));
    let monitor = manifests.iter().find(|object| object["kind"] == "ServiceMonitor").unwrap();
    assert_eq!(monitor["spec"]["endpoints"][0]["interval"], "15s");
}

#[test]
fn the_controller_is_told_only_what_differs_from_its_defaults() {
    for (sets, expected) in [
        ("replicas=1", ""),
        ("k0rdent.multiClusterServices=false", "--multi-cluster-services=false"),
        ("metrics.objects=true", "--object-metrics"),
        ("prometheusRule.enabled=true", "--object-metrics"),
        ("dashboard.enabled=true", "--object-metrics"),
    ] {
        let manifests = render(sets).unwrap();
        let args = pods(&manifests)[0]["spec"]["containers"][0]["args"].as_array().unwrap();
        let mut args = args.iter().filter_map(Value::as_str);
        assert_eq!(args.find(|arg| arg.contains("--multi") || arg.contains("--object")).unwrap_or_default(), expected);
    }
}

/// `helm upgrade --reuse-values` puts the old chart's defaults in the place of the new one's.
#[test]
fn the_values_of_each_earlier_release_give_what_today_s_defaults_give() {
    let folder = tempfile::tempdir().unwrap();
    let chart = folder.path().join("chart").display().to_string();
    output(Command::new("cp").args(["-R", &repository("charts/statline"), &chart]), "").unwrap();
    for more in ["replicas=1", MONITORING, EVERY_OPTION, "kof.enabled=true", REGIONS] {
        // The chart's own certificate is random.
        let sets = format!("admission.certManager.enabled=true,{more}");
        let expected = render(&sets).unwrap();
        for release in ["0.1.0", "0.2.0"] {
            let defaults = repository(&format!("tests/formats/{release}/default-values.yaml"));
            std::fs::copy(defaults, format!("{chart}/values.yaml")).unwrap();
            let reused = helm(&["template", "statline", &chart, "--kube-version=1.30.0", "--set", &sets]).unwrap();
            assert_eq!(serde_saphyr::from_multiple::<Value>(&reused).unwrap(), expected, "{release} with {more}");
        }
    }
}

const REGIONS: &str = "k0rdent.regions[0].name=west,k0rdent.regions[0].kubeconfigSecret.name=a,\
    k0rdent.regions[1].name=east,k0rdent.regions[1].kubeconfigSecret.name=b,k0rdent.regions[1].kubeconfigSecret.key=value";

#[test]
fn each_region_s_kubeconfig_is_mounted_so_that_it_may_change_or_be_missing() {
    for admission in [true, false] {
        let manifests = render(&format!("admission.enabled={admission},{REGIONS}")).unwrap();
        let pod = &pods(&manifests)[0]["spec"];
        let container = &pod["containers"][0];
        let args = container["args"].as_array().unwrap().iter().filter_map(Value::as_str);
        assert_eq!(
            Vec::from_iter(args.filter(|arg| arg.starts_with("--region"))),
            ["--region=west=/etc/statline/regions/west", "--region=east=/etc/statline/regions/east"]
        );
        // The kubelet never updates a file that is mounted with a subPath.
        let mount = container["volumeMounts"].as_array().unwrap().last().unwrap();
        assert_eq!(*mount, yaml("{name: regions, mountPath: /etc/statline/regions, readOnly: true}"));
        let sources = "[{secret: {name: a, optional: true, items: [{key: kubeconfig, path: west}]}},
            {secret: {name: b, optional: true, items: [{key: value, path: east}]}}]";
        assert_eq!(pod["volumes"].as_array().unwrap().last().unwrap()["projected"]["sources"], yaml(sources));
    }
    for (sets, named) in [
        ("k0rdent.regions[1].name=west", "west is listed twice"),
        ("k0rdent.regions[1].name=../tls", "name"),
        ("k0rdent.enabled=false", "needs k0rdent.enabled"),
    ] {
        let error = render(&format!("{REGIONS},{sets}")).unwrap_err();
        assert!(error.contains(named), "{error}");
    }
}

#[test]
fn the_roles_have_no_wildcard_and_no_right_to_secrets_or_webhooks() {
    let manifests = render(EVERY_OPTION).unwrap();
    let rules: Vec<String> = manifests.iter().filter_map(|object| object.get("rules")).map(Value::to_string).collect();
    assert_eq!(rules.len(), 3);
    for word in ["*", "secrets", "webhook", "delete"] {
        assert!(rules.iter().all(|rules| !rules.contains(word)), "{word} is in {rules:?}");
    }
}

/// The resources on which any role has `verb`, once for each rule.
fn granted(manifests: &[Value], verb: &str) -> Vec<String> {
    let mut resources = Vec::new();
    for rule in manifests.iter().filter_map(|object| object["rules"].as_array()).flatten() {
        if rule["verbs"].as_array().unwrap().contains(&json!(verb)) {
            resources.extend(serde_json::from_value::<Vec<String>>(rule["resources"].clone()).unwrap());
        }
    }
    resources
}

#[test]
fn a_policy_gets_the_right_to_write_and_a_status_webhook_only_if_it_stores_fields() {
    for (spec, is_read, is_written) in [
        ("spec.columns[0].name=Age", false, false),
        ("spec.rules[0].word=Ready,policies[0].spec.rules[0].reason=Up", true, true),
        ("spec.rules[0].word=Ready,policies[0].spec.rules[0].reason=Up,policies[0].spec.writeTo=None", true, false),
        ("writeTo=None", true, false),
    ] {
        let sets = format!("k0rdent.enabled=false,policies[0].name=widgets.example.com,policies[0].{spec}");
        let manifests = render(&sets).unwrap();
        assert_eq!(granted(&manifests, "watch").contains(&"widgets".to_owned()), is_read, "{spec}");
        // The controller's role, the uninstall hook's, and the webhook.
        let mentions = manifests.iter().filter(|object| object.to_string().contains("widgets/status")).count();
        assert_eq!(mentions, if is_written { 3 } else { 0 }, "{spec}");
    }
}

#[test]
fn the_packaged_chart_installs_and_its_pods_pass_the_restricted_check() {
    let plane = Plane::start(BINARY);
    plane.kubectl("create namespace statline");
    plane.kubectl("label namespace statline pod-security.kubernetes.io/enforce=restricted");
    let folder = plane.file("packaged").display().to_string();
    plane.helm("helm", &["package", &repository("charts/statline"), "-d", &folder]).unwrap();
    let package = format!("{folder}/statline-{}.tgz", env!("CARGO_PKG_VERSION"));
    let sets = format!("{EVERY_OPTION},{REGIONS}");
    let notes = plane.helm("helm3", &["install", "statline", &package, "-n", "statline", "--set", &sets]).unwrap();
    assert!(notes.contains("kubectl get clusterdeployment"));
    assert_eq!(plane.get("displaypolicy").rows.len(), 5);

    let admit = |spec: &Value| {
        let mut pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p"}, "spec": spec});
        pod["spec"]["serviceAccountName"] = json!("statline");
        plane.api.call("POST", "/api/v1/namespaces/statline/pods?dryRun=All", &pod).map(drop)
    };
    let specs: Vec<Value> = render("replicas=1")
        .unwrap()
        .iter()
        .filter_map(|object| object.pointer("/spec/template/spec").cloned())
        .collect();
    assert_eq!(specs.len(), 2);
    for mut spec in specs {
        until_eq(Ok(()), || admit(&spec));
        spec["securityContext"].take();
        assert!(admit(&spec).unwrap_err().1.contains("restricted"));
    }
}

#[test]
fn the_kustomize_install_runs_and_the_samples_apply() {
    let plane = standalone();
    plane.kubectl(&format!("apply -k {}", repository("config")));
    plane.await_crds();
    plane.kubectl(&format!("apply -f {}", repository("config/samples/fleet.yaml")));
    let mut deployment = plane.api.get("/apis/apps/v1/namespaces/statline/deployments/statline");
    deployment = yaml(&deployment.to_string().replace("0.0.0.0", "$(POD_IP)"));
    let _pod = Pod::start(&plane, &deployment, &plane.address(1)).synced();
    until_eq(["Pending 0/0", "Pending 0/5", "Pending 0/2"], || {
        plane.get("clusterdeployment").select("STATUS SERVICES")
    });
    assert!(plane.kubectl(&format!("kustomize {}", repository("config/with-admission"))).contains("inject-ca-from"));
}
