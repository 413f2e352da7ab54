//! The chart, the kustomize install and the generated files.

mod guards;
mod rights;

use super::*;

fn helm(args: &[&str]) -> Result<String, String> {
    output(Command::new(tool("helm")).env("KUBECONFIG", "/nonexistent").args(args), "")
}

/// With the hooks, as Helm renders it for an install.
pub fn render(sets: &str) -> Result<Vec<Value>, String> {
    let sets = &format!("uninstallHooks=true,{sets}");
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
fn the_uninstall_hook_s_pods_are_labelled_and_placed_like_the_controller_s() {
    let term = "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0]";
    let manifests = render(&format!("podLabels.a=label,podAnnotations.a=note,{term}.matchFields[0].key=key")).unwrap();
    let given = pods(&manifests).into_iter().map(|pod| {
        json!([
            pod["metadata"]["labels"]["a"],
            pod["metadata"]["annotations"]["a"],
            pod["spec"]["affinity"]["nodeAffinity"].is_object()
        ])
    });
    assert_eq!(Vec::from_iter(given), vec![json!(["label", "note", true]); 3]);
}

fn pods(manifests: &[Value]) -> Vec<&Value> {
    let pods = Vec::from_iter(manifests.iter().filter_map(|object| object.pointer("/spec/template")));
    assert_eq!(pods.len(), 3);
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
        // The address that they had stays theirs.
        let sets = format!("bindAddress=0.0.0.0,uninstallHooks=true,{more}");
        let expected = render(&sets).unwrap();
        for release in ["0.1.0", "0.2.0", "0.3.0"] {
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
fn two_renderings_are_the_same() {
    for sets in ["replicas=2", EVERY_OPTION, "admission.certManager.enabled=true", "kof.enabled=true"] {
        assert_eq!(render(sets).unwrap(), render(sets).unwrap(), "{sets}");
    }
}

#[test]
fn on_the_host_s_network_the_defaults_fit_one_node_and_leave_k0s_its_ports() {
    for (sets, expected) in [
        ("hostNetwork=false", json!([2, "RollingUpdate", 8080, 9443])),
        ("hostNetwork=true", json!([1, "Recreate", 18080, 19443])),
        ("hostNetwork=true,replicas=2,httpPort=2000,admission.port=3000", json!([2, "RollingUpdate", 2000, 3000])),
        ("replicas=0", json!([0, "RollingUpdate", 8080, 9443])),
    ] {
        let manifests = render(sets).unwrap();
        let spec = &manifests.iter().find(|object| object["kind"] == "Deployment").unwrap()["spec"];
        let ports = &spec["template"]["spec"]["containers"][0]["ports"];
        let found =
            json!([spec["replicas"], spec["strategy"]["type"], ports[0]["containerPort"], ports[1]["containerPort"]]);
        assert_eq!(found, expected, "{sets}");
    }
}

/// Argo CD up to 3.3 would hang on most kinds of hook, and kubectl would run them at once. It deletes the last wave
/// first, in the foreground, and waits for it.
#[test]
fn rendered_manifests_have_no_hook_and_argo_cd_deletes_the_deployment_first() {
    let rendered =
        helm(&["template", &repository("charts/statline"), "--kube-version=1.30.0", "--set", EVERY_OPTION]).unwrap();
    assert!(!rendered.contains("helm.sh/hook"));
    let mut manifests: Vec<Value> = serde_saphyr::from_multiple(&rendered).unwrap();
    manifests.retain(|object| object["metadata"]["annotations"]["argocd.argoproj.io/sync-wave"].is_string());
    assert_eq!(Vec::from_iter(manifests.iter().map(|object| &object["kind"])), ["Deployment"]);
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
        // The controller's role, and the webhook.
        let mentions = manifests.iter().filter(|object| object.to_string().contains("widgets/status")).count();
        assert_eq!(mentions, if is_written { 2 } else { 0 }, "{spec}");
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
    assert_eq!(specs.len(), 3);
    for mut spec in specs {
        until_eq(Ok(()), || admit(&spec));
        spec["securityContext"].take();
        assert!(admit(&spec).unwrap_err().1.contains("restricted"));
    }
}

#[test]
fn the_kustomize_install_has_admission_and_applying_it_again_blanks_no_cell() {
    let plane = standalone();
    plane.kubectl(&format!("apply -k {}", repository("config")));
    plane.await_crds();
    plane.kubectl(&format!("apply -f {}", repository("config/samples/fleet.yaml")));
    let release = Release { name: "statline".to_owned() };
    let on_loopback = yaml(&release.deployment(&plane).to_string().replace("address=::", "address=$(POD_IP)"));
    let pod = Pod::start(&plane, &on_loopback, &release.cluster_ip(&plane)).synced();
    until_eq(["Pending 0/0", "Pending 0/5", "Pending 0/2"], || {
        plane.get("clusterdeployment").select("STATUS SERVICES")
    });

    // As a GitOps tool does at each sync, with each way of applying.
    let object = format!("{DEPLOYMENTS}/cluster3");
    admission::await_webhook(&plane, &pod, &object);
    let webhooks = || plane.api.get(admission::WEBHOOKS)["webhooks"].take();
    let before = webhooks();
    let rendered =
        helm(&["template", "statline", &repository("charts/statline"), "-n", "statline", "--kube-version=1.30.0"])
            .unwrap();
    for how in ["apply -f -", "apply --server-side --force-conflicts -f -", "apply --server-side -f -"] {
        plane.try_kubectl(&Vec::from_iter(how.split(' ')), &rendered).unwrap();
        assert_eq!(webhooks(), before);
        let reply = owner::replace_status(&plane.api, &plane.api.get(&object), &json!({})).unwrap();
        assert_eq!(reply["status"]["shortStatus"], "Pending");
    }
    assert!(plane.kubectl(&format!("kustomize {}", repository("config/with-admission"))).contains("inject-ca-from"));
}
