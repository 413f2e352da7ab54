//! The ServiceAccounts that statline runs as: its Pod's, and a region's.

use super::super::*;

/// A token that is valid for as long as a Secret of that name exists, as a Pod's is for as long as the Pod does.
fn bound_token(plane: &Plane, secret: &str) -> String {
    plane.kubectl(&format!("create secret generic {secret} -n statline"));
    plane.kubectl(&format!("create token statline -n statline --bound-object-kind=Secret --bound-object-name={secret}"))
}

/// The files have a fixed path, so the process gets a mount namespace of its own.
#[test]
fn in_a_pod_it_uses_the_service_account_s_files_and_follows_a_new_token() {
    let plane = standalone();
    let release = plane.install(&without_admission());
    let first = bound_token(&plane, "first");
    plane.write("account/token", first.trim());
    plane.write("account/namespace", "statline");
    // The server's certificate names the address of the Service `kubernetes`, and not the one that it listens on.
    let authority = read(&plane.file("certs/apiserver.crt").to_string_lossy());
    plane.write("account/ca.crt", &authority);
    let service = plane.api.get("/api/v1/namespaces/default/services/kubernetes")["spec"]["clusterIP"].take();
    let address = super::servers::forwarder(service.as_str().unwrap(), plane.url().replace("https://", ""));

    let mount = r#"folder=/var/run/secrets/kubernetes.io && mount -t tmpfs tmpfs /var/run && mkdir -p $folder &&
        ln -s "$0" $folder/serviceaccount && exec "$@""#;
    let mut command = Command::new("unshare");
    command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", plane.file("account"));
    command.env("KUBERNETES_SERVICE_HOST", address.ip().to_string());
    command.env("KUBERNETES_SERVICE_PORT", address.port().to_string());
    command.args(["--user", "--map-root-user", "--mount", "sh", "-c", mount]).arg(plane.file("account"));
    command.args([BINARY, "run", "--lease", &release.name, "--lease-namespace=statline", "--identity=pod"]);
    let _process = Process::start(&mut command, &plane.file("pod.log"));
    catch_up(&plane, "before");

    std::fs::rename(plane.write("account/next", bound_token(&plane, "second").trim()), plane.file("account/token"))
        .unwrap();
    plane.kubectl("delete secret first -n statline");
    until("the first token is refused", || Api::new(&plane.url(), first.trim()).get(DEPLOYMENTS).is_null());
    catch_up(&plane, "after");
}

#[test]
fn one_command_makes_a_region_s_kubeconfig_which_can_only_read() {
    let plane = standalone();
    plane.api.create(&cluster("found-it", 1, 1));
    let kubectl = std::path::PathBuf::from(tool("kubectl"));
    let path = format!("{}:/usr/bin:/bin", kubectl.parent().unwrap().display());
    let script =
        || output(plane.command(repository("scripts/region-kubeconfig")).env("PATH", &path).arg("--context=plane"), "");
    assert!(script().unwrap_err().contains("apply config/region.yaml"));

    let _manager = plane.start_token_controller();
    plane.kubectl(&format!("apply -f {}", repository("config/region.yaml")));
    let kubeconfig = script().unwrap();
    assert!(!kubeconfig.contains("admin") && !kubeconfig.contains("apiserver.crt"), "{kubeconfig}");

    let file = plane.write("region.kubeconfig", &kubeconfig);
    let as_reader = |args: &str| plane.try_kubectl(&Vec::from_iter(args.split(' ').chain(["--kubeconfig", &file])), "");
    assert!(as_reader("get clusters -A").unwrap().contains("found-it"));
    for refused in ["get secrets -A", "delete cluster found-it"] {
        assert!(as_reader(refused).unwrap_err().contains("Forbidden"), "{refused}");
    }
    plane.kubectl("delete secret reader-token -n statline-region");
    until("the token is revoked", || as_reader("get clusters -A").is_err());
}
