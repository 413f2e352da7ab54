//! Finding the cluster. Each case is put to the real kubectl too, which must succeed or fail as statline does.

mod accounts;
mod servers;

use std::{os::unix::fs::PermissionsExt, time::Duration};

use base64::{
    Engine,
    prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD},
};
use rcgen::{BasicConstraints, CertificateParams, DnType, ExtendedKeyUsagePurpose, IsCa, Issuer, KeyPair};

use self::servers::Identity;
use super::{fleet::hold, *};

type Environment<'a> = &'a [(&'a str, &'a str)];

/// Whether `command` lists the cluster that is in the namespace `default`, and otherwise its error.
fn lists(plane: &Plane, program: &str, args: &str, environment: Environment) -> Result<(), String> {
    let mut command = plane.command(program);
    // The system has no authorities, so none can stand in for the kubeconfig's.
    command.env("SSL_CERT_FILE", "/dev/null").current_dir(plane.file("certs"));
    command.envs(environment.iter().copied()).args(args.split(' '));
    output(&mut command, "").map(|table| assert!(table.contains("found-it"), "{table}"))
}

#[track_caller]
fn works(plane: &Plane, environment: Environment) {
    assert_eq!(lists(plane, BINARY, "preview", environment), Ok(()));
    assert_eq!(lists(plane, &tool("kubectl"), "get clusterdeployment", environment), Ok(()), "kubectl differs");
}

#[track_caller]
fn statline_fails(plane: &Plane, environment: Environment, cause: &str) {
    let error = lists(plane, BINARY, "preview", environment).unwrap_err();
    assert!(error.starts_with("error: ") && error.contains(cause) && !error.contains("hunter2"), "{error}");
}

#[track_caller]
fn fails(plane: &Plane, environment: Environment, cause: &str) {
    statline_fails(plane, environment, cause);
    assert!(lists(plane, &tool("kubectl"), "get clusterdeployment", environment).is_err(), "kubectl differs");
}

/// The administrator's kubeconfig, with a merge patch on its cluster and another on its user.
fn kubeconfig(plane: &Plane, cluster: Value, user: Value) -> String {
    let mut config = yaml(&read(&plane.kubeconfig.to_string_lossy()));
    json_patch::merge(&mut config["clusters"][0]["cluster"], &cluster);
    json_patch::merge(&mut config["users"][0]["user"], &user);
    plane.write("case.yaml", &serde_saphyr::to_string(&config).unwrap())
}

/// `Err` has a part of statline's message.
#[track_caller]
fn case(plane: &Plane, cluster: Value, user: Value, expected: Result<(), &str>) {
    let file = kubeconfig(plane, cluster, user);
    match expected {
        Ok(()) => works(plane, &[("KUBECONFIG", &file)]),
        Err(cause) => fails(plane, &[("KUBECONFIG", &file)], cause),
    }
}

/// A form that kubectl takes and statline does not. docs/install.md names each.
#[track_caller]
fn unsupported(plane: &Plane, environment: Environment, remedy: &str) {
    statline_fails(plane, environment, remedy);
    assert_eq!(lists(plane, &tool("kubectl"), "get clusterdeployment", environment), Ok(()), "kubectl fails too");
}

fn parameters(name: &str, is_authority: bool) -> CertificateParams {
    let mut parameters = CertificateParams::new([name.to_owned(), "127.0.0.1".to_owned()]).unwrap();
    parameters.distinguished_name.push(DnType::CommonName, name);
    if is_authority {
        parameters.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    }
    parameters
}

fn self_signed(parameters: &CertificateParams) -> Identity {
    let signing_key = KeyPair::generate().unwrap();
    Identity { cert: parameters.self_signed(&signing_key).unwrap(), signing_key }
}

/// The certificates that the server shows, by the name that it is asked for, and what trusting just that one gives.
fn server_certificates() -> Vec<(&'static str, Identity, Result<(), &'static str>)> {
    let mut expired = parameters("expired", true);
    expired.not_after = rcgen::date_time_ymd(2001, 1, 1);
    let mut for_servers = parameters("for-servers", true);
    for_servers.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
    let for_clients = |name: &str, is_authority: bool| {
        let mut parameters = parameters(name, is_authority);
        parameters.extended_key_usages = vec![ExtendedKeyUsagePurpose::ClientAuth];
        parameters
    };
    let issued = |parameters_of_leaf: CertificateParams| {
        let issuer = Issuer::new(parameters("unknown", true), KeyPair::generate().unwrap());
        let signing_key = KeyPair::generate().unwrap();
        Identity { cert: parameters_of_leaf.signed_by(&signing_key, &issuer).unwrap(), signing_key }
    };
    let mut expired_leaf = parameters("expired-leaf", false);
    expired_leaf.not_after = expired.not_after;
    vec![
        ("authority", self_signed(&parameters("authority", true)), Ok(())),
        ("for-servers", self_signed(&for_servers), Ok(())),
        ("plain", self_signed(&parameters("plain", false)), Ok(())),
        ("leaf", issued(parameters("leaf", false)), Ok(())),
        ("expired", self_signed(&expired), Err("expired")),
        ("expired-leaf", issued(expired_leaf), Err("invalid peer certificate")),
        ("misnamed", self_signed(&parameters("other", true)), Err("hostname mismatch")),
        ("for-clients", self_signed(&for_clients("for-clients", true)), Err("invalid peer certificate")),
        ("client-leaf", issued(for_clients("client-leaf", false)), Err("invalid peer certificate")),
    ]
}

#[test]
fn a_kubeconfig_works_or_fails_as_it_does_for_kubectl() {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, identity: &Identity| {
        let base = folder.path().join(name).display().to_string();
        std::fs::write(format!("{base}.crt"), identity.cert.pem()).unwrap();
        std::fs::write(format!("{base}.key"), identity.signing_key.serialize_pem()).unwrap();
        base
    };
    let authority = self_signed(&parameters("clients", true));
    let clients = save("clients", &authority);
    let certificates = server_certificates();
    let mut flags = vec![format!("--client-ca-file={clients}.crt")];
    for (name, identity, _) in &certificates {
        flags.push(format!("--tls-sni-cert-key={0}.crt,{0}.key:{name}", save(name, identity)));
    }
    let plane = Plane::start_with(BINARY, &Vec::from_iter(flags.iter().map(String::as_str)));
    plane.apply_crds(&repository("crds/standalone"));
    plane.api.create(&deployment("found-it", ""));

    for (name, identity, expected) in &certificates {
        let data = BASE64_STANDARD.encode(identity.cert.pem());
        let cluster =
            json!({"tls-server-name": name, "certificate-authority": null, "certificate-authority-data": data});
        if *name == "leaf" {
            unsupported(&plane, &[("KUBECONFIG", &kubeconfig(&plane, cluster, json!({})))], "must hold the root");
        } else {
            case(&plane, cluster, json!({}), *expected);
        }
    }
    files(&plane);
    addresses_and_authorities(&plane);
    proxies(&plane);
    tokens(&plane);
    client_certificates(&plane, &clients);
    plugins(&plane);
    oidc(&plane);
    short_lived_certificates(&plane, &authority);
}

fn files(plane: &Plane) {
    let good = plane.kubeconfig.display().to_string();
    let missing = plane.file("missing").display().to_string();
    let empty = plane.write("empty", "");
    let no_context =
        plane.write("no-context", r#"{apiVersion: v1, kind: Config, current-context: "", clusters: null}"#);
    for first in [&missing, &empty, &no_context, "", &good] {
        works(plane, &[("KUBECONFIG", &format!("{first}:{good}"))]);
    }
    let wrong_token = kubeconfig(plane, json!({}), json!({"token": "hunter2"}));
    works(plane, &[("KUBECONFIG", &format!("{good}:{wrong_token}"))]);
    fails(plane, &[("KUBECONFIG", &format!("{wrong_token}:{good}"))], "Unauthorized");
    fails(plane, &[("KUBECONFIG", &wrong_token)], "does not take your credentials");
    let twice = plane.write("twice", "current-context: plane\ncurrent-context: plane\n");
    unsupported(plane, &[("KUBECONFIG", &format!("{twice}:{good}"))], "key `current-context` is not allowed here");
    let context = "{name: plane, context: {cluster: plane, user: admin, namespace: ''}}";
    let no_namespace = plane.write("no-namespace", &format!("{{apiVersion: v1, kind: Config, contexts: [{context}]}}"));
    works(plane, &[("KUBECONFIG", &format!("{no_namespace}:{good}"))]);

    // In a Pod too, each of these ends at the kubeconfig. kubectl is not asked, as it would go on to localhost:8080.
    let host = plane.address(126);
    let broken = plane.write("broken", "token: hunter2\nusers: [");
    let lost = plane.write("lost", "current-context: gone");
    for (list, cause) in [
        (missing.clone(), "no file in KUBECONFIG exists"),
        (empty, "there is no current-context in"),
        (format!("{broken}:{good}"), "/broken: "),
        (format!("{lost}:{good}"), r#"there is no context "gone""#),
    ] {
        let pod = [("KUBECONFIG", &*list), ("KUBERNETES_SERVICE_HOST", &host), ("KUBERNETES_SERVICE_PORT", "6443")];
        statline_fails(plane, &pod, cause);
    }
    statline_fails(plane, &[("KUBECONFIG", "")], "this is not a Pod");
    plane.write(".kube/config", "users: [");
    statline_fails(plane, &[("KUBECONFIG", ""), ("KUBERNETES_SERVICE_HOST", &host)], ".kube/config: ");
    plane.write(".kube/config", &read(&good));
    works(plane, &[("KUBECONFIG", "")]);

    let flags = format!("preview --kubeconfig {good} --context plane");
    assert_eq!(lists(plane, BINARY, &flags, &[("KUBECONFIG", &broken)]), Ok(()));
    assert_eq!(lists(plane, BINARY, "preview --context plane", &[("KUBECONFIG", &format!("{lost}:{good}"))]), Ok(()));
    assert!(lists(plane, BINARY, &format!("preview --kubeconfig {missing}"), &[]).unwrap_err().contains(&missing));
}

fn addresses_and_authorities(plane: &Plane) {
    let cluster = |patch: Value, expected: Result<(), &str>| case(plane, patch, json!({}), expected);
    let address = format!("{}:8001", plane.address(1));
    let mut kubectl = plane.command(tool("kubectl"));
    kubectl.args(["proxy", "--address", &plane.address(1), "--accept-hosts=.*", "--api-prefix=/"]);
    let kubectl_proxy = Process::start(&mut kubectl, &plane.file("proxy.log"));
    until("kubectl proxy listens", || kubectl_proxy.log().contains("Starting to serve"));
    // It passes a token on, so this works only if none is sent in the clear.
    case(plane, json!({"server": address}), json!({"token": "hunter2"}), Ok(()));
    cluster(json!({"server": plane.url().replace("https://", "")}), Err("at http://"));
    cluster(json!({"server": format!("{}/", plane.url())}), Ok(()));
    statline_fails(plane, &[("KUBECONFIG", &kubeconfig(plane, json!({"server": "/api"}), json!({})))], "a URL");

    let pem = read(&plane.file("certs/apiserver.crt").to_string_lossy());
    let in_lines = BASE64_STANDARD.encode(pem).replacen("LS0t", "LS0t\n", 1) + "\n";
    cluster(json!({"certificate-authority": "", "certificate-authority-data": in_lines}), Ok(()));
    cluster(json!({"certificate-authority": "certs/apiserver.crt", "certificate-authority-data": ""}), Ok(()));
    cluster(json!({"certificate-authority": "missing.crt"}), Err("missing.crt"));
    cluster(json!({"certificate-authority": "tokens.csv"}), Err("no PEM certificate"));
    cluster(json!({"certificate-authority": null, "insecure-skip-tls-verify": true}), Ok(()));
    cluster(json!({"insecure-skip-tls-verify": true}), Err("both"));
    cluster(json!({"tls-server-name": "unlisted"}), Err("hostname mismatch"));
    cluster(json!({"tls-server-name": "authority"}), Err("self-signed certificate"));
    for name in ["plain", "leaf"] {
        cluster(json!({"tls-server-name": name}), Err("invalid peer certificate"));
    }
}

fn proxies(plane: &Plane) {
    let server = plane.url().replace("https://", "");
    let identity = self_signed(&parameters("kubernetes", false));
    let bundle = read(&plane.file("certs/apiserver.crt").to_string_lossy()) + &identity.cert.pem();
    let bundle = plane.write("bundle.crt", &bundle);
    let http = servers::http_proxy(server.clone(), None);
    let https = servers::http_proxy(server.clone(), Some(&identity));
    let socks = servers::socks_proxy(server);
    // Only a proxy leads from these to the server.
    let (nobody, far) = (format!("https://{}", plane.address(2)), "https://cluster.invalid");

    for url in [format!("http://me:p%40ss@{http}"), format!("https://me:p%40ss@{https}"), format!("socks5://{socks}")] {
        let file =
            kubeconfig(plane, json!({"server": nobody, "proxy-url": url, "certificate-authority": bundle}), json!({}));
        works(plane, &[("KUBECONFIG", &file), ("NO_PROXY", "*")]);
    }
    // An IPv6 address is checked as an address, and not as a name. The tests on a node have one that matches.
    let proxy = format!("http://me:p%40ss@{http}");
    let by_ipv6 = json!({"server": "https://[::1]", "tls-server-name": null, "proxy-url": proxy});
    case(plane, by_ipv6, json!({}), Err("IP address mismatch"));
    let with_password = kubeconfig(plane, json!({"proxy-url": format!("socks5://me:p%40ss@{socks}")}), json!({}));
    unsupported(plane, &[("KUBECONFIG", &with_password)], "kubectl proxy");
    case(plane, json!({"proxy-url": format!("socks5://me:hunter2@{socks}")}), json!({}), Err("with a password"));
    case(plane, json!({"proxy-url": format!("http://me:hunter2@{http}")}), json!({}), Err("through the proxy"));
    case(plane, json!({"proxy-url": format!("ftp://me:hunter2@{http}")}), json!({}), Err("proxy-url must be"));

    let file = kubeconfig(plane, json!({"server": far}), json!({}));
    // kubectl 1.30 takes `socks5h` for the name of a host.
    let scheme = if plane.minor_version() < 31 { "socks5" } else { "socks5h" };
    let socks = format!("{scheme}://{socks}");
    works(plane, &[("KUBECONFIG", &file), ("HTTPS_PROXY", &socks), ("NO_PROXY", "a.example,192.0.2.0/24")]);
    unsupported(plane, &[("KUBECONFIG", &file), ("HTTPS_PROXY", &socks), ("NO_PROXY", "a/b,,[")], "NO_PROXY");
    unsupported(plane, &[("KUBECONFIG", &file), ("HTTPS_PROXY", &socks), ("NO_PROXY", "a,b c")], r#""b c""#);
    for (name, list) in [("NO_PROXY", "a.example,"), ("no_proxy", ",a.example, ,b.example"), ("NO_PROXY", ",")] {
        works(plane, &[("KUBECONFIG", &file), ("HTTPS_PROXY", &socks), ("NO_PROXY", ""), (name, list)]);
    }
    works(plane, &[("KUBECONFIG", &file), ("HTTPS_PROXY", ""), ("https_proxy", &format!("http://me:p%40ss@{http}"))]);
    unsupported(plane, &[("KUBECONFIG", &file), ("HTTPS_PROXY", &format!("me:p%40ss@{http}"))], "HTTPS_PROXY must be");
    works(plane, &[("HTTPS_PROXY", &format!("http://{http}"))]);
}

fn tokens(plane: &Plane) {
    let user = |patch: Value, expected: Result<(), &str>| case(plane, json!({}), patch, expected);
    for ending in ["", "\n", "\r\n", " \n\n"] {
        plane.write("token", &format!("admin{ending}"));
        user(json!({"token": "", "tokenFile": "token"}), Ok(()));
    }
    user(json!({"token": null, "tokenFile": "token"}), Ok(()));
    user(json!({"token": "hunter2", "tokenFile": "token"}), Ok(()));
    user(json!({"tokenFile": "", "client-certificate": "", "client-key-data": "", "as": ""}), Ok(()));
    user(json!({"token": null, "tokenFile": "missing"}), Err("the tokenFile"));
    user(json!({"token": "hunter2\nhunter2"}), Err("line break"));
    for server in [plane.url().replace("://", "://me:hunter2@"), "ftp://me:hunter2@localhost".to_owned()] {
        case(plane, json!({"server": server}), json!({}), Err("a user name in its URL"));
    }
    user(json!({"as": "anyone", "as-groups": ["system:masters"]}), Ok(()));
}

/// As most guides to adding a user do it. Before OpenSSL 3.2, the certificate is of X.509 version 1.
fn client_certificates(plane: &Plane, authority: &str) {
    let openssl = |args: &str| output(Command::new("openssl").current_dir(plane.file("")).args(args.split(' ')), "");
    openssl("req -newkey rsa:2048 -nodes -keyout me.key -out me.csr -subj /CN=me/O=system:masters").unwrap();
    openssl(&format!("x509 -req -in me.csr -CA {authority}.crt -CAkey {authority}.key -set_serial 1 -out me.crt"))
        .unwrap();
    let user = |patch: Value, expected: Result<(), &str>| case(plane, json!({}), patch, expected);
    let data = |name: &str| BASE64_STANDARD.encode(read(&plane.file(name).to_string_lossy()));
    user(json!({"token": null, "client-certificate": "me.crt", "client-key": "me.key"}), Ok(()));
    user(json!({"token": null, "client-certificate-data": data("me.crt"), "client-key-data": data("me.key")}), Ok(()));
    user(json!({"token": null, "client-certificate": "me.crt"}), Err("no client-key"));
    user(json!({"client-certificate": "me.crt", "client-key-data": "hunter2!"}), Err("client-key-data is not base64"));
    user(
        json!({"token": null, "client-certificate": format!("{authority}.crt"), "client-key": "me.key"}),
        Err("system:anonymous"),
    );
}

fn plugins(plane: &Plane) {
    const VERSION: &str = "client.authentication.k8s.io/v1";
    let user = |command: &str| {
        let hint = "Install it from your cloud.";
        let exec = json!({"apiVersion": VERSION, "command": command, "interactiveMode": "Never", "installHint": hint});
        json!({"token": null, "exec": exec})
    };
    let plugin = |script: &str, expected: Result<(), &str>| {
        let file = plane.write("plugin", &format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(file, PermissionsExt::from_mode(0o755)).unwrap();
        case(plane, json!({}), user("./plugin"), expected);
    };
    let printing = |status: Value| {
        format!("printf %s '{}'", json!({"apiVersion": VERSION, "kind": "ExecCredential", "status": status}))
    };
    plugin(&printing(json!({"token": "admin"})), Ok(()));
    plugin(&printing(json!({"token": "admin", "expirationTimestamp": "2999-01-01T00:00:00Z"})), Ok(()));
    // Each run may ask for a login.
    for expiry in [Value::Null, json!("2999-01-01T00:00:00Z")] {
        let runs = plane.write("runs", "");
        let script = printing(json!({"token": "admin", "expirationTimestamp": expiry}));
        plugin(&format!("cat /proc/$PPID/comm >> {runs}; {script}"), Ok(()));
        assert_eq!(read(&runs), "statline\nkubectl\n");
    }
    let me = self_signed(&parameters("me", false));
    let unknown = json!({"clientCertificateData": me.cert.pem(), "clientKeyData": me.signing_key.serialize_pem()});
    plugin(&printing(unknown), Err("Unauthorized"));
    plugin("echo hunter2; echo Log in first. >&2; exit 3", Err("plugin ended with exit status: 3. Log in first."));
    plugin("echo hunter2", Err("did not print an ExecCredential"));
    case(plane, json!({}), user("cloud-login"), Err("the exec plugin cloud-login cannot be run"));
    case(plane, json!({}), user("cloud-login"), Err("Install it from your cloud."));
}

/// The token of an auth-provider is sent while it lasts. statline neither refreshes it nor writes to the kubeconfig.
fn oidc(plane: &Plane) {
    plane.kubectl("create serviceaccount person");
    plane.kubectl("create clusterrolebinding person --clusterrole=cluster-admin --serviceaccount=default:person");
    // A JWT that the server takes.
    let id_token = plane.token("default", "person");
    let identity = self_signed(&parameters("issuer", false));
    let config = json!({
        "idp-issuer-url": format!("https://{}/", servers::issuer(&identity, id_token.clone())),
        "idp-certificate-authority-data": BASE64_STANDARD.encode(identity.cert.pem()),
        "client-id": "public",
        "id-token": format!("e30.{}.x", BASE64_URL_SAFE_NO_PAD.encode(r#"{"exp":1}"#)),
        "refresh-token": "r0",
    });
    let file =
        kubeconfig(plane, json!({}), json!({"token": null, "auth-provider": {"name": "oidc", "config": config}}));
    let before = read(&file);
    statline_fails(plane, &[("KUBECONFIG", &file)], "Run kubectl first, or use kubelogin");
    assert_eq!(read(&file), before);
    assert_eq!(lists(plane, &tool("kubectl"), "get clusterdeployment", &[("KUBECONFIG", &file)]), Ok(()));
    works(plane, &[("KUBECONFIG", &file)]);
}

/// A `wait` goes on after the certificate that a plugin gave it has expired.
fn short_lived_certificates(plane: &Plane, authority: &Identity) {
    const VERSION: &str = "client.authentication.k8s.io/v1";
    let issue = |lifetime: u64| {
        let (mut parameters, key) = (parameters("me", false), KeyPair::generate().unwrap());
        parameters.distinguished_name.push(DnType::OrganizationName, "system:masters");
        let end = jiff::Timestamp::now() + Duration::from_secs(lifetime);
        parameters.not_after = rcgen::date_time_ymd(1970, 1, 1) + Duration::from_secs(end.as_second() as u64);
        let issuer = Issuer::new(self::parameters("clients", true), &authority.signing_key);
        let certificate = parameters.signed_by(&key, &issuer).unwrap().pem();
        let status = json!({"clientCertificateData": certificate, "clientKeyData": key.serialize_pem(), "expirationTimestamp": format!("{end:.0}")});
        plane.write(
            "credential",
            &json!({"apiVersion": VERSION, "kind": "ExecCredential", "status": status}).to_string(),
        )
    };
    plane.api.create(&deployment("slow", ""));
    let exec = json!({"apiVersion": VERSION, "command": "cat", "args": [issue(8)], "interactiveMode": "Never"});
    let file = kubeconfig(plane, json!({}), json!({"token": null, "exec": exec}));
    let mut command = plane.command(BINARY);
    command.args(["wait", "slow", "--stable=0", "--kubeconfig", &file]);
    let mut wait = Process::start(&mut command, &plane.file("wait.log"));
    until("it waits", || wait.log().contains("slow"));
    issue(3600);
    hold(20, &[&wait]);
    plane.api.create(&cluster("slow", 1, 1));
    assert!(wait.wait().success() && !wait.log().contains("does not answer"), "{}", wait.log());
}
