//! What a release publishes, and the ways to install it, with a registry on loopback.

use super::*;

const VERSION: &str = env!("CARGO_PKG_VERSION");

fn run(command: &mut Command) -> String {
    output(command, "").unwrap_or_else(|error| panic!("{command:?}: {error}"))
}

fn documents(file: &str) -> Vec<Value> {
    serde_saphyr::from_multiple(&read(file)).unwrap()
}

fn start_registry(plane: &Plane, host: &str) -> Process {
    let config = json!({"version": "0.1", "storage": {"inmemory": {}}, "http": {"addr": host}});
    let config = plane.write("registry.yaml", &config.to_string());
    let mut registry = plane.command(tool("docker-registry"));
    let registry = Process::start(registry.args(["serve", &config]), &plane.file("registry.log"));
    until("the registry answers", || !Api::new(&format!("http://{host}"), "").get("/v2/").is_null());
    registry
}

#[test]
fn a_release_installs_from_a_registry_and_its_archive_is_a_kubectl_plugin() {
    let plane = standalone();
    create(&plane, &sample_fleet());
    let host = format!("{}:5000", plane.address(1));
    let _registry = start_registry(&plane, &host);

    // Compressing the debug information would take longer than all the rest.
    let binary = plane.file("stripped");
    run(Command::new("strip").arg(BINARY).arg("-o").arg(&binary));
    let dist = plane.file("dist").display().to_string();
    let mut script = Command::new(repository("scripts/dist"));
    script.env("IMAGE", format!("{host}/statline")).env("DOWNLOAD_URL", "https://example.com/download");
    run(script.arg(&dist).arg(&binary).arg(format!("darwin-arm64={}", plane.write("other", "another platform's"))));
    let checked = run(Command::new("sha256sum").args(["--check", "checksums.txt"]).current_dir(&dist));
    assert_eq!(checked.lines().count() + 1, std::fs::read_dir(&dist).unwrap().count());

    let krew = yaml(&read(&format!("{dist}/statline.yaml")));
    assert_eq!(krew["spec"]["version"], format!("v{VERSION}"));
    let platforms = krew["spec"]["platforms"].as_array().unwrap();
    assert_eq!(platforms[1]["selector"]["matchLabels"], json!({"os": "darwin", "arch": "arm64"}));
    let archive = platforms[0]["uri"].as_str().unwrap().strip_prefix("https://example.com/download/").unwrap();
    let checksum = format!("{}  {archive}\n", platforms[0]["sha256"].as_str().unwrap());
    assert!(read(&format!("{dist}/checksums.txt")).contains(&checksum));
    let bin = plane.file("bin");
    std::fs::create_dir(&bin).unwrap();
    run(Command::new("tar").args(["-xzf", &format!("{dist}/{archive}"), "-C"]).arg(&bin));
    for file in platforms[0]["files"].as_array().unwrap() {
        assert!(bin.join(file["from"].as_str().unwrap()).symlink_metadata().unwrap().is_file());
    }
    let why = run(plane.command(tool("kubectl")).env("PATH", &bin).args(["statline", "why", "cluster1"]));
    assert!(why.contains("Credential not found"), "{why}");
    let kubectl = |args: &[&str]| run(plane.command(tool("kubectl")).env("PATH", &bin).args(args));
    assert!(kubectl(&["statline", "why", "--help"]).contains("Usage: kubectl statline why"));
    assert!(kubectl(&["__complete", "statline", "prev"]).starts_with("preview\n"));
    assert!(kubectl(&["__complete", "statline", "preview", "-o", ""]).starts_with("wide\njson\n"));
    assert!(kubectl(&["__complete", "statline", "why", "-n", ""]).starts_with(":4\n"));
    assert!(kubectl(&["__complete", "statline", "why", "--context", ""]).starts_with("plane\n:4\n"));
    assert!(kubectl(&["__complete", "statline", "why", "-f", ""]).starts_with(":0\n"));
    assert_eq!(run(plane.command(bin.join("statline")).arg("--version")).trim(), format!("statline {VERSION}"));

    let image = format!("{host}/statline:{VERSION}");
    for manifest in ["install.yaml", "install-with-admission.yaml"] {
        let objects = documents(&format!("{dist}/{manifest}"));
        let images = objects.iter().filter_map(|object| object.pointer("/spec/template/spec/containers/0/image"));
        assert_eq!(Vec::from_iter(images), [&json!(image)]);
    }

    let charts = format!("oci://{host}/statline/charts");
    plane.helm("helm", &["push", &format!("{dist}/statline-{VERSION}.tgz"), &charts, "--plain-http"]).unwrap();
    let install = format!("install statline {charts}/statline -n statline --create-namespace --plain-http");
    plane.helm("helm", &Vec::from_iter(install.split(' ').chain(["--set=bindAddress=$(POD_IP)"]))).unwrap();
    let release = Release { name: "statline".to_owned() };
    assert_eq!(release.deployment(&plane)["spec"]["template"]["spec"]["containers"][0]["image"], image);
    let _pod = release.pod(&plane).synced();
    until_eq(SAMPLE_ROWS, || rows(&plane));
    plane.kubectl(&format!("apply --server-side --force-conflicts -f {dist}/crds.yaml"));
}

#[test]
fn with_no_address_for_the_archives_a_release_has_no_krew_manifest() {
    let folder = tempfile::tempdir().unwrap();
    run(Command::new(repository("scripts/dist")).env_remove("DOWNLOAD_URL").arg(folder.path()).arg("/bin/true"));
    assert_eq!(["statline.yaml", "region.yaml"].map(|name| folder.path().join(name).exists()), [false, true]);
}

#[test]
fn bash_offers_files_only_after_a_flag_that_takes_one() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("script"), offline(&["completions", "bash"], "").unwrap()).unwrap();
    for (flag, expected) in [("-n", "s"), ("--context", "s"), ("-f", "script"), ("--kubeconfig", "script")] {
        let complete = format!(
            "source ./script; COMP_WORDS=(statline why {flag} s); COMP_CWORD=3; _statline statline s {flag}; echo ${{COMPREPLY[*]}}"
        );
        let offers = run(Command::new("bash").args(["-c", &complete]).current_dir(&folder));
        assert_eq!(offers.trim(), expected, "after {flag}");
    }
}

#[test]
fn the_crate_the_chart_the_image_and_the_examples_have_one_version() {
    assert_eq!(run(&mut Command::new(repository("scripts/version"))).trim(), VERSION);
    let chart = yaml(&read(&repository("charts/statline/Chart.yaml")));
    assert_eq!([&chart["version"], &chart["appVersion"]], [VERSION; 2]);
    for folder in ["default", "with-admission"] {
        assert!(
            read(&repository(&format!("config/{folder}/statline.yaml"))).contains(&format!("\"statline:{VERSION}\""))
        );
    }
    assert_eq!(documents(&repository("config/examples/flux.yaml"))[0]["spec"]["ref"]["tag"], VERSION);
    let k0rdent = documents(&repository("config/examples/k0rdent.yaml"));
    assert_eq!(k0rdent[1]["spec"]["helm"]["chartSpec"]["version"], VERSION);
    assert_eq!(k0rdent[1]["metadata"]["name"], format!("statline-{}", VERSION.replace('.', "-")));
    assert_eq!(k0rdent[1]["metadata"]["name"], k0rdent[2]["spec"]["serviceSpec"]["services"][0]["template"]);
    assert!(read(&repository("docs/install.md")).contains(&format!("statline:{VERSION}")));
}

#[test]
fn the_workflows_and_the_scripts_pass_their_linters() {
    let mut shellcheck = Command::new(tool("shellcheck"));
    shellcheck.arg(repository(".ci/run"));
    shellcheck.args(std::fs::read_dir(repository("scripts")).unwrap().map(|file| file.unwrap().path()));
    let mut actionlint = Command::new(tool("actionlint"));
    actionlint.args(["-shellcheck", &tool("shellcheck")]).current_dir(repository(""));
    actionlint.args([".github/workflows/ci.yaml", ".github/workflows/release.yaml"]);
    for mut linter in [shellcheck, actionlint] {
        let result = linter.output().unwrap();
        assert!(result.status.success(), "{}", String::from_utf8_lossy(&[result.stdout, result.stderr].concat()));
    }
}

#[test]
#[ignore = "needs STATLINE_UPSTREAM"]
fn the_examples_are_valid_for_the_real_crds() {
    let plane = Plane::start(BINARY);
    for crd in [
        "catalog/ocirepositories.source.toolkit.fluxcd.io.json",
        "catalog/helmrepositories.source.toolkit.fluxcd.io.json",
        "others/helmreleases.yaml",
        "k0rdent-others/servicetemplates.yaml",
        "k0rdent-v1.11.4/multiclusterservices.yaml",
    ] {
        plane.apply_crds(&upstream(crd));
    }
    plane.kubectl("create namespace flux-system");
    plane.kubectl("create namespace kcm-system");
    let [flux, k0rdent] = ["flux", "k0rdent"].map(|name| repository(&format!("config/examples/{name}.yaml")));
    let applied = plane.kubectl(&format!("apply --validate=strict -f {flux} -f {k0rdent}"));
    assert_eq!(applied.lines().count(), 5);
}

#[test]
fn the_examples_upgrade_our_crd_and_their_values_are_valid_for_the_chart() {
    let flux = documents(&repository("config/examples/flux.yaml"));
    let k0rdent = documents(&repository("config/examples/k0rdent.yaml"));
    let service = &k0rdent[2]["spec"]["serviceSpec"]["services"][0];
    assert_eq!(flux[1]["spec"]["upgrade"]["crds"], "CreateReplace");
    assert_eq!(service["helmOptions"]["upgradeOptions"]["upgradeCRDs"], true);
    for values in [&flux[1]["spec"]["values"].to_string(), service["values"].as_str().unwrap_or_default()] {
        assert!(!values.contains("aggregateRoles"), "an example must widen nobody's rights");
        let mut helm = Command::new(tool("helm"));
        helm.env("KUBECONFIG", "/nonexistent").args(["template", &repository("charts/statline")]);
        output(helm.args(["--kube-version=1.30.0", "-f", "-"]), values).unwrap();
    }
}

fn frozen(release: &str, name: &str) -> Vec<Value> {
    documents(&repository(&format!("tests/formats/{release}/{name}.yaml")))
}

/// A plane that holds what an install of an earlier release left in its cluster.
fn as_left_by(release: &str) -> Plane {
    let as_new = |mut object: Value| {
        // Helm would not own the label here, and so could not change it.
        let labels = json!({"app.kubernetes.io/version": null});
        json_patch::merge(&mut object, &json!({"metadata": {"uid": null, "resourceVersion": null, "labels": labels}}));
        object
    };
    let plane = standalone();
    for definition in frozen(release, "overlaid-crds") {
        let name = definition["metadata"]["name"].as_str().unwrap().to_owned();
        if !plane.crd(&name).is_null() {
            plane.api.delete(&format!("{CRDS}/{name}"));
            until("the CRD has gone", || plane.crd(&name).is_null());
        }
        plane.api.must("POST", CRDS, &as_new(definition));
    }
    plane.apply_crds(&repository("crds/displaypolicies.yaml"));
    for object in frozen(release, "objects").into_iter().map(as_new) {
        // A kind with no status subresource takes the status at once.
        if plane.api.must("POST", &collection(&object), &object)["status"].is_null() {
            plane.api.set_status(&object);
        }
    }
    plane
}

fn assert_comes_off_whole(plane: &Plane, installed: &Release, release: &str) {
    installed.uninstall(plane);
    for owners in frozen(release, "owners-crds") {
        let crd = plane.crd(owners["metadata"]["name"].as_str().unwrap());
        assert_eq!(crd["spec"], owners["spec"]);
        assert!(!crd["metadata"]["annotations"].to_string().contains("statline"));
    }
}

#[test]
fn what_0_1_0_stored_is_taken_over_and_comes_off_again() {
    let plane = as_left_by("0.1.0");
    plane.kubectl("patch widget w --type=merge -p {\"spec\":{\"replicas\":4}}");
    plane.kubectl("patch gadget g --type=merge -p {\"spec\":{\"replicas\":4}}");
    plane.api.set_status(&cluster("cluster3", 2, 3));

    let (release, _pod) = running(&plane, frozen("0.1.0", "values").remove(0));
    until_eq(["2/4 Ready 4 lid"], || plane.get("widgets -o wide").select("READY STATUS WANTED PART"));
    until_eq(["8"], || plane.get("gadgets").select("SIZE"));
    until_eq(["2/2 2/3"], || plane.get("clusterdeployment cluster3").select("SERVICES NODES"));
    until_eq(["True"; 2], || plane.get("displaypolicy widgets.example.com gadgets.example.com").select("READY"));
    until("no mark of format v1 is left", || !plane.api.get(CRDS).to_string().contains("statline.dev/v1/"));
    assert_comes_off_whole(&plane, &release, "0.1.0");
}

#[test]
fn what_0_2_0_stored_is_taken_over_with_no_blank_cell_and_comes_off_again() {
    let plane = as_left_by("0.2.0");
    let cells = || {
        let clusters = plane.get("clusterdeployment cluster3").select("STATUS SERVICES NODES");
        [clusters, plane.get("widgets").select("STATUS GADGETS"), plane.get("gadgets").select("SIZE")].concat()
    };
    let expected = ["Ready 2/2 3/3", "Ready 1", "4"];
    assert_eq!(cells(), expected);
    let definitions = plane.api.watch(CRDS);

    let release = plane.install(&frozen("0.2.0", "values")[0]);
    let pod = release.pod(&plane);
    until("no mark of format v1 is left", || {
        assert_eq!(cells(), expected);
        let crds = plane.api.get(CRDS).to_string();
        !crds.contains("statline.dev/v1/") && !crds.contains("hand-back")
    });
    let _pod = pod.synced();
    until_eq(["True"; 2], || plane.get("displaypolicy widgets.example.com gadgets.example.com").select("READY"));
    assert_eq!(cells(), expected);
    // No step between the two formats lacked a field or had one retiring.
    let steps = Vec::from_iter(definitions.0.try_iter().filter(|crd| crd["spec"]["group"] == "example.com"));
    assert!(steps.len() >= 2);
    for step in steps.iter().map(Value::to_string) {
        assert!(step.contains("statline.dev/v2/field") && !step.contains("retiring"), "{step}");
    }
    let root = plane.crd("widgets.example.com")["spec"]["versions"][0]["schema"]["openAPIV3Schema"].take();
    assert_eq!(root["externalDocs"], json!({"url": "https://example.com/widgets"}));
    assert_eq!(root["example"], json!({"spec": {"replicas": 3}}));
    assert_comes_off_whole(&plane, &release, "0.2.0");
}

#[test]
fn what_0_3_0_stored_is_taken_over_whole_and_comes_off_again() {
    let plane = as_left_by("0.3.0");
    let cells = || {
        let clusters = plane.get("clusterdeployment cluster3").select("STATUS SERVICES NODES");
        [clusters, plane.get("widgets").select("STATUS"), plane.get("gadgets").select("READY")].concat()
    };
    let widgets = || plane.api.get("/apis/example.com/v1/widgets")["items"].take();
    let times =
        || Vec::from_iter(widgets().as_array().unwrap().iter().map(|one| one["status"]["shortStatusSince"].clone()));
    let (expected, before) = (["Ready 2/2 3/3", "Failed", "Ready", "3/3"], times());
    assert_eq!(cells(), expected);

    let (release, _pod) = running(&plane, frozen("0.3.0", "values").remove(0));
    until_eq(1, || widgets()[1]["status"]["shortStatusGeneration"].take());
    assert_eq!((cells(), times()), (expected.map(str::to_owned).into(), before));
    // Another manager has written this value back, so only its digest shows that it is ours.
    plane.kubectl("patch gadget n0 --type=merge -p {\"spec\":{\"replicas\":4}}");
    until_eq(["3/4"], || plane.get("gadgets").select("READY"));
    assert_comes_off_whole(&plane, &release, "0.3.0");
}
