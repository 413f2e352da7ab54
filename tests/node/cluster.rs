//! The cluster that scripts/test-node names, and statline's release on it.

use std::process::Command;

use harness::{Api, Table, fixtures, output, path, repository, tool, until, until_eq};
use serde_json::{Value, json};
use tempfile::TempDir;

const CRDS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const PODS: &str = "/api/v1/namespaces/statline/pods?labelSelector=app.kubernetes.io/component%3Dcontroller";
pub const WIDGETS: &str = "widgets.example.com";

pub fn setting(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set: run make test-node"))
}

pub fn items(list: &Value) -> Vec<Value> {
    list["items"].as_array().cloned().unwrap_or_default()
}

pub fn name(object: &Value) -> String {
    object["metadata"]["name"].as_str().unwrap().to_owned()
}

pub fn is_ready(pod: &Value) -> bool {
    let mut conditions = pod["status"]["conditions"].as_array().into_iter().flatten();
    conditions.any(|condition| condition["type"] == "Ready" && condition["status"] == "True")
}

pub struct Cluster {
    pub api: Api,
    home: TempDir,
    /// Each CRD as its owner has it.
    owners_crds: Vec<Value>,
}

impl Cluster {
    /// With k0rdent's kinds, the ClusterDeployment `a`, a Widget, and an empty namespace at this Pod Security level.
    pub fn prepare(level: &str) -> Self {
        let mut cluster = Self { api: Api::new("", ""), home: tempfile::tempdir().unwrap(), owners_crds: Vec::new() };
        cluster.connect();
        // An earlier test may have failed.
        cluster.helm("uninstall statline --no-hooks --ignore-not-found").unwrap();
        cluster.kubectl("delete namespace statline --ignore-not-found");
        cluster.kubectl("delete crd --all");

        cluster.kubectl("create namespace statline");
        cluster.kubectl(&format!("label namespace statline pod-security.kubernetes.io/enforce={level}"));
        cluster.kubectl(&format!("apply --server-side -f {}", repository("crds/standalone")));
        cluster.api.create(&fixtures::crd("Widget", "example.com"));
        cluster.statline("restore");
        let widget = json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a", "namespace": "default"}});
        for object in [fixtures::deployment("a", ""), fixtures::cluster("a", 3, 3), widget] {
            until("its kind is served", || !cluster.api.get(&harness::collection(&object)).is_null());
            cluster.api.create(&object);
        }
        cluster.owners_crds = cluster.crds();
        cluster
    }

    /// The harness's client takes only a token.
    fn connect(&mut self) {
        self.try_kubectl("create serviceaccount tests").ok();
        self.try_kubectl("create clusterrolebinding tests --clusterrole=cluster-admin --serviceaccount=default:tests")
            .ok();
        let server = self.kubectl("config view --minify -o jsonpath={.clusters[0].cluster.server}");
        self.api = Api::new(&server, self.kubectl("create token tests").trim());
        until("the token is taken", || !self.api.get(CRDS).is_null());
    }

    /// The arguments are split at spaces.
    fn run(&self, program: &str, args: &str) -> Result<String, String> {
        let mut command = Command::new(program);
        command.env_clear().env("HOME", self.home.path()).env("TMPDIR", self.home.path());
        output(command.env("KUBECONFIG", setting("STATLINE_NODE_KUBECONFIG")).args(args.split_whitespace()), "")
    }

    pub fn try_kubectl(&self, args: &str) -> Result<String, String> {
        self.run(&tool("kubectl"), args)
    }

    #[track_caller]
    pub fn kubectl(&self, args: &str) -> String {
        self.try_kubectl(args).unwrap_or_else(|error| panic!("kubectl {args}: {error}"))
    }

    pub fn helm(&self, args: &str) -> Result<String, String> {
        self.run(&tool("helm"), &format!("{args} -n statline"))
    }

    #[track_caller]
    pub fn statline(&self, args: &str) -> String {
        self.try_statline(args).unwrap()
    }

    pub fn try_statline(&self, args: &str) -> Result<String, String> {
        self.run(env!("CARGO_BIN_EXE_statline"), args)
    }

    /// Runs a program on the node itself.
    pub fn on_the_node(&self, args: &str) -> Result<String, String> {
        let line = format!("{} {args}", setting("STATLINE_NODE_EXEC"));
        let (program, args) = line.split_once(' ').unwrap();
        output(Command::new(program).args(args.split(' ')), "")
    }

    /// Installs or upgrades to this chart and image.
    #[track_caller]
    pub fn install(&self, flags: &str) {
        let image = "--set image.repository=localhost/statline,image.tag=test";
        self.helm(&format!("upgrade --install statline {} {image} {flags}", repository("charts/statline"))).unwrap();
    }

    /// Those of the controller, with the ones that are stopping.
    pub fn pods(&self) -> Vec<Value> {
        items(&self.api.get(PODS))
    }

    /// Waits until there are so many Pods, all ready, of which none is among `gone`.
    #[track_caller]
    pub fn await_pods(&self, count: usize, gone: &[Value]) {
        let is_new = |pod: &Value| gone.iter().all(|old| name(old) != name(pod));
        until_eq(vec![true; count], || Vec::from_iter(self.pods().iter().map(|pod| is_ready(pod) && is_new(pod))));
    }

    /// Waits until one of the Pods leads.
    #[track_caller]
    pub fn leader(&self) -> Value {
        let mut leader = None;
        until("a Pod leads", || {
            leader = self.pods().into_iter().find(|pod| self.metric(pod, "statline_leader", "") == 1.0);
            leader.is_some()
        });
        leader.unwrap()
    }

    pub fn metric(&self, pod: &Value, metric: &str, labels: &str) -> f64 {
        let port = &pod["spec"]["containers"][0]["ports"][0]["containerPort"];
        let page = self.api.get(&format!("/api/v1/namespaces/statline/pods/{}:{port}/proxy/metrics", name(pod)));
        harness::sum_series(page.as_str().unwrap_or_default(), metric, labels)
    }

    pub fn events(&self, reason: &str) -> Vec<Value> {
        items(&self.api.get(&format!("/api/v1/namespaces/statline/events?fieldSelector=reason%3D{reason}")))
    }

    pub fn rows(&self, kind: &str, headings: &str) -> Vec<String> {
        Table::parse(&self.try_kubectl(&format!("get {kind}")).unwrap_or_default()).select(headings)
    }

    /// Waits for the cells, and until an owner's write keeps them.
    #[track_caller]
    pub fn await_admission(&self) {
        until_eq(["a Ready 3/3"], || self.rows("clusterdeployments", "NAME STATUS NODES"));
        until("each Pod knows the cluster", || {
            self.pods().iter().filter(|pod| is_ready(pod)).all(|pod| self.metric(pod, "statline_clusters", "") == 1.0)
        });
        let status = format!("{}/status?dryRun=All", path(&fixtures::deployment("a", "")));
        let replace = json!([{"op": "replace", "path": "/status", "value": fixtures::status(&[])}]);
        until_eq("Ready", || self.api.patch(&status, &replace)["status"]["shortStatus"].take());
    }

    /// The spec, the annotations and the field ownership of each CRD but statline's own.
    pub fn crds(&self) -> Vec<Value> {
        let mut crds = Vec::new();
        for crd in items(&self.api.get(CRDS)).iter().filter(|crd| crd["spec"]["group"] != "statline.dev") {
            let entries = crd["metadata"]["managedFields"].as_array().unwrap().iter();
            let entries = entries.filter(|entry| entry["subresource"] != "status");
            let mut ownership =
                Vec::from_iter(entries.map(|e| json!([e["manager"], e["operation"], e["fieldsV1"]]).to_string()));
            ownership.sort();
            crds.push(json!([name(crd), crd["spec"], crd["metadata"]["annotations"], ownership]));
        }
        crds
    }

    pub fn has_as_its_owner_left_it(&self, crd: &str) -> bool {
        self.crds().iter().any(|found| found[0] == crd && self.owners_crds.contains(found))
    }

    #[track_caller]
    pub fn assert_nothing_is_left(&self) {
        assert_eq!(self.crds(), self.owners_crds);
        let kinds = "deployments,pods,jobs,leases,secrets,services,serviceaccounts,roles,clusterroles,clusterrolebindings,\
            mutatingwebhookconfigurations,validatingadmissionpolicies,validatingadmissionpolicybindings";
        until_eq([""; 0], || {
            let names = self.kubectl(&format!("get {kinds} -n statline -o name"));
            Vec::from_iter(names.lines().filter(|name| name.contains("statline")).map(str::to_owned))
        });
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let logs = "logs -l app.kubernetes.io/name=statline --prefix --tail=30";
            for args in ["get pods -o wide", "get events --sort-by=.metadata.resourceVersion", logs] {
                eprintln!("{}", self.try_kubectl(&format!("{args} -n statline")).unwrap_or_else(|error| error));
            }
        }
    }
}
