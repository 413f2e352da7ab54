//! The chart, the kustomize install and the generated files.

use super::*;

fn helm(args: &[&str]) -> Result<String, String> {
    output(Command::new(tool("helm")).env("KUBECONFIG", "/nonexistent").args(args), "")
}

fn render(sets: &str) -> Result<Vec<Value>, String> {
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
    let chart = yaml(&read(&repository("charts/statline/Chart.yaml")));
    assert_eq!(chart["appVersion"], env!("CARGO_PKG_VERSION"));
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
        ("policies={lws}", "the chart has certificate, helmrelease, leaderworkerset"),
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
    let pods = manifests.iter().filter_map(|object| object.pointer("/spec/template"));
    let given = pods.map(|pod| {
        json!([
            pod["metadata"]["labels"]["a"],
            pod["metadata"]["annotations"]["a"],
            pod["spec"]["affinity"].is_object()
        ])
    });
    assert_eq!(Vec::from_iter(given), vec![json!(["label", "note", true]); 2]);
}

#[test]
fn the_roles_have_no_wildcard_and_no_right_to_secrets_or_webhooks() {
    let manifests = render(EVERY_OPTION).unwrap();
    let rules: Vec<String> = manifests.iter().filter_map(|object| object.get("rules")).map(Value::to_string).collect();
    assert_eq!(rules.len(), 3);
    assert!(
        rules.iter().all(|rules| !["*", "secrets", "webhook", "delete"].iter().any(|word| rules.contains(word))),
        "{rules:?}"
    );
}

#[test]
fn the_packaged_chart_installs_and_its_pods_pass_the_restricted_check() {
    let plane = Plane::start(BINARY);
    plane.kubectl("create namespace statline");
    plane.kubectl("label namespace statline pod-security.kubernetes.io/enforce=restricted");
    let folder = plane.file("packaged").display().to_string();
    plane.helm("helm", &["package", &repository("charts/statline"), "-d", &folder]).unwrap();
    let package = format!("{folder}/statline-{}.tgz", env!("CARGO_PKG_VERSION"));
    let notes =
        plane.helm("helm3", &["install", "statline", &package, "-n", "statline", "--set", EVERY_OPTION]).unwrap();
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
