//! The control plane.

use std::{
    fs,
    net::TcpListener,
    path::{Path, PathBuf},
    process::Command,
    sync::Mutex,
};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Api, Process, Table, output, pod::Started, process::LastWill, tool, until};

const TOKEN: &str = "admin";

pub struct Plane {
    pub api: Api,
    /// The statline binary.
    pub binary: PathBuf,
    pub kubeconfig: PathBuf,
    /// The first three parts of a loopback /24 that is this plane's alone, so that all ports can be the usual ones.
    subnet: String,
    flags: Vec<String>,
    pub(crate) pods: Mutex<Vec<Started>>,
    server: Option<Process>,
    _etcd: Process,
    _claim: TcpListener,
    folder: TempDir,
    _will: LastWill,
}

impl Plane {
    /// A plane that logs the writes of ServiceAccounts, for [`Plane::writes`].
    pub fn start(binary: impl Into<PathBuf>) -> Self {
        Self::start_with(binary, &["--audit-policy-file=audit.json", "--audit-log-path=audit.log"])
    }

    pub fn start_with(binary: impl Into<PathBuf>, server_flags: &[&str]) -> Self {
        let claim = |n: u8| Some((format!("127.96.{n}"), TcpListener::bind(format!("127.96.{n}.254:6442")).ok()?));
        let (subnet, claim) = (1..=254).find_map(claim).expect("all of 127.0.0.0/8 must be loopback, as on Linux");
        let folder = tempfile::Builder::new().prefix("plane-").tempdir().expect("a temporary folder");
        let will = LastWill::new("sleep 1; rm -rf \"$1\"", &folder.path().to_string_lossy());

        let (clients, peers) = (format!("http://{subnet}.254:2379"), format!("http://{subnet}.254:2380"));
        let mut etcd = Command::new(tool("etcd"));
        etcd.current_dir(&folder).args(["--unsafe-no-fsync", "--quota-backend-bytes=8000000000"]);
        etcd.args([
            "--listen-client-urls",
            &clients,
            "--advertise-client-urls",
            &clients,
            "--listen-peer-urls",
            &peers,
        ]);
        let mut plane = Self {
            api: Api::new(&format!("https://{subnet}.254:6443"), TOKEN),
            binary: binary.into(),
            kubeconfig: PathBuf::new(),
            subnet,
            flags: server_flags.iter().map(ToString::to_string).collect(),
            pods: Mutex::default(),
            server: None,
            _etcd: Process::start(&mut etcd, &folder.path().join("etcd.log")),
            _claim: claim,
            folder,
            _will: will,
        };
        plane.write("tokens.csv", &format!("{TOKEN},admin,admin,system:masters\n"));
        let writes = json!({ "level": "Metadata", "userGroups": ["system:serviceaccounts"], "verbs": ["patch", "update", "delete"] });
        let mut with_bodies = writes.clone();
        with_bodies["level"] = json!("RequestResponse");
        with_bodies["resources"] = json!([{ "group": "k0rdent.mirantis.com" }]);
        let policy = json!({ "apiVersion": "audit.k8s.io/v1", "kind": "Policy", "omitStages": ["RequestReceived"], "rules": [with_bodies, writes] });
        plane.write("audit.json", &policy.to_string());
        let key = rcgen::KeyPair::generate().expect("a key");
        plane.write("accounts.key", &key.serialize_pem());
        plane.write("accounts.pub", &key.public_key_pem());
        plane.kubeconfig = plane.kubeconfig_for("admin", TOKEN);
        plane.start_server();
        plane
    }

    pub fn start_server(&mut self) {
        let (subnet, mut server) = (&self.subnet, Command::new(tool("kube-apiserver")));
        server.current_dir(&self.folder).args(&self.flags).args([
            &format!("--bind-address={subnet}.254"),
            &format!("--etcd-servers=http://{subnet}.254:2379"),
            // A process that listens on a ClusterIP gets the Service's webhook calls, with no kube-proxy.
            &format!("--service-cluster-ip-range={subnet}.0/25"),
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            "--shutdown-watch-termination-grace-period=1s",
            "--shutdown-send-retry-after",
            "--cert-dir=certs",
            "--authorization-mode=RBAC",
            "--token-auth-file=tokens.csv",
            "--service-account-issuer=https://kubernetes.default.svc",
            "--service-account-key-file=accounts.pub",
            "--service-account-signing-key-file=accounts.key",
        ]);
        server.env("NO_PROXY", "*");
        self.server = Some(Process::start(&mut server, &self.file("kube-apiserver.log")));
        until("the API server is ready", || {
            self.api.get("/readyz") == "ok" && !self.api.get("/api/v1/namespaces/default").is_null()
        });
    }

    /// The real controller that fills the Secrets of ServiceAccounts' tokens.
    pub fn start_token_controller(&self) -> Process {
        let mut manager = self.command(tool("kube-controller-manager"));
        manager.args(["--controllers=serviceaccount-token", "--secure-port=0", "--leader-elect=false", "--kubeconfig"]);
        manager.arg(&self.kubeconfig).arg("--service-account-private-key-file").arg(self.file("accounts.key"));
        Process::start(&mut manager, &self.file("manager.log"))
    }

    pub fn kill_server(&mut self) {
        self.server = None;
    }

    pub fn stop_server(&mut self) {
        if let Some(mut server) = self.server.take() {
            server.signal("TERM");
            server.wait();
        }
    }

    pub fn minor_version(&self) -> u32 {
        self.api.get("/version")["minor"].as_str().and_then(|minor| minor.parse().ok()).expect("a version")
    }

    /// A loopback address that no Service has.
    pub fn address(&self, n: u8) -> String {
        format!("{}.{}", self.subnet, 128 + n)
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Writes a file in the plane's own folder, and returns its path.
    pub fn write(&self, name: &str, content: &str) -> String {
        let file = self.file(name);
        fs::create_dir_all(file.parent().unwrap_or(Path::new(".")))
            .and_then(|()| fs::write(&file, content))
            .expect("it can be written");
        file.display().to_string()
    }

    pub fn token(&self, namespace: &str, account: &str) -> String {
        let path = format!("/api/v1/namespaces/{namespace}/serviceaccounts/{account}/token");
        let reply = self.api.must("POST", &path, &json!({ "spec": { "expirationSeconds": 86_400 } }));
        reply["status"]["token"].as_str().expect("a token").to_owned()
    }

    pub fn url(&self) -> String {
        format!("https://{}.254:6443", self.subnet)
    }

    /// The JSON gateway of its etcd.
    pub fn etcd(&self) -> Api {
        Api::new(&format!("http://{}.254:2379", self.subnet), "")
    }

    pub fn kubeconfig_for(&self, name: &str, token: &str) -> PathBuf {
        let cluster = json!({ "server": self.url(), "certificate-authority": self.file("certs/apiserver.crt"), "tls-server-name": "kubernetes" });
        let config = json!({
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "plane",
            "clusters": [{ "name": "plane", "cluster": cluster }],
            "users": [{ "name": name, "user": { "token": token } }],
            "contexts": [{ "name": "plane", "context": { "cluster": "plane", "user": name } }],
        });
        self.write(&format!("{name}.kubeconfig"), &config.to_string()).into()
    }

    /// A command that sees this plane and nothing of the user's: no kubeconfig, cache or proxy.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("HOME", self.folder.path()).env("KUBECONFIG", &self.kubeconfig);
        command
    }

    pub fn try_kubectl(&self, args: &[&str], input: &str) -> Result<String, String> {
        output(self.command(tool("kubectl")).args(args), input)
    }

    /// The arguments are split at spaces.
    #[track_caller]
    pub fn kubectl(&self, args: &str) -> String {
        self.try_kubectl(&args.split(' ').collect::<Vec<_>>(), "")
            .unwrap_or_else(|error| panic!("kubectl {args}: {error}"))
    }

    /// What `kubectl get` prints; an empty table if it fails.
    pub fn get(&self, args: &str) -> Table {
        Table::parse(&self.try_kubectl(&format!("get {args}").split(' ').collect::<Vec<_>>(), "").unwrap_or_default())
    }

    #[track_caller]
    pub fn apply(&self, manifest: &str) {
        self.try_kubectl(&["apply", "--server-side", "-f", "-"], manifest).unwrap_or_else(|error| panic!("{error}"));
    }

    /// Applies the CRDs in a file or folder.
    #[track_caller]
    pub fn apply_crds(&self, path: &str) {
        self.try_kubectl(&["apply", "--server-side", "-f", path], "").unwrap_or_else(|error| panic!("{error}"));
        self.await_crds();
    }

    pub fn await_crds(&self) {
        until("the CRDs are served", || {
            let crds = self.api.get("/apis/apiextensions.k8s.io/v1/customresourcedefinitions");
            crds["items"].as_array().is_some_and(|crds| crds.iter().all(|crd| self.serves(&crd["spec"])))
        });
    }

    fn serves(&self, spec: &Value) -> bool {
        let mut served = spec["versions"].as_array().into_iter().flatten().filter(|version| version["served"] == true);
        served.all(|version| {
            let [group, version] = [&spec["group"], &version["name"]].map(|name| name.as_str().unwrap_or_default());
            let discovery = self.api.get(&format!("/apis/{group}/{version}"));
            discovery["resources"].as_array().into_iter().flatten().any(|kind| kind["name"] == spec["names"]["plural"])
        })
    }

    pub fn crd(&self, name: &str) -> Value {
        self.api.get(&format!("/apis/apiextensions.k8s.io/v1/customresourcedefinitions/{name}"))
    }

    /// The arguments are split at spaces.
    pub fn statline(&self, args: &str) -> Result<String, String> {
        output(self.command(&self.binary).args(args.split(' ')), "")
    }

    /// How often a ServiceAccount has tried to write to a resource, by the server's own audit log.
    ///
    /// Compare two such counts, and do not count from zero: just after a CRD has changed or the server has started, it
    /// may drop new fields or end a watch, and a write is then rightly tried again.
    pub fn writes(&self, resource: &str) -> usize {
        self.audited(resource).len()
    }

    /// The [`Plane::writes`] that were no dry run. On a busy machine a watch lags, and statline then checks for a denial.
    pub fn real_writes(&self, resource: &str) -> usize {
        let is_dry_run = |event: &Value| event["requestURI"].as_str().is_some_and(|uri| uri.contains("dryRun="));
        self.audited(resource).iter().filter(|event| !is_dry_run(event)).count()
    }

    /// How many of the [`Plane::writes`] to ClusterDeployments stored a new version.
    pub fn stored_rows(&self) -> usize {
        let stored = |event: &&Value| {
            let [sent, reply] = ["requestObject", "responseObject"].map(|body| &event[body]["metadata"]);
            event["responseStatus"]["code"] == 200 && sent["resourceVersion"] != reply["resourceVersion"]
        };
        self.audited("clusterdeployments").iter().filter(stored).count()
    }

    fn audited(&self, resource: &str) -> Vec<Value> {
        let log = fs::read_to_string(self.file("audit.log")).unwrap_or_default();
        let events = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        events.filter(|event| event["objectRef"]["resource"] == resource).collect()
    }
}
