//! A Helm release of statline's chart.

use serde_json::{Value, json};

use crate::{Plane, Pod, output, repository, tool, until};

pub struct Release {
    /// Also its namespace, and the name of its objects.
    pub name: String,
}

impl Plane {
    /// `helm` is the tool's name: `helm` or `helm3`.
    pub fn helm(&self, helm: &str, args: &[&str]) -> Result<String, String> {
        output(self.command(tool(helm)).args(args), "")
    }

    #[track_caller]
    pub fn install(&self, values: &Value) -> Release {
        let release = Release { name: "statline".to_owned() };
        release.upgrade(self, values);
        release
    }
}

impl Release {
    /// Installs or upgrades.
    #[track_caller]
    pub fn upgrade(&self, plane: &Plane, values: &Value) {
        let (name, chart) = (self.name.as_str(), repository("charts/statline"));
        let values = plane.write("values.json", &values.to_string());
        let args = ["upgrade", "--install", name, &chart, "-n", name, "--create-namespace", "-f", &values];
        // A Pod's own address keeps its listeners on loopback.
        let helm = || plane.helm("helm", &[&args[..], &["--set", "bindAddress=$(POD_IP)"]].concat());
        let result = helm().or_else(|error| {
            // Helm 4 waits for the chart's CRD only with --wait, which needs a kubelet. docs/install.md says the same.
            if !error.contains(r#"no matches for kind "DisplayPolicy""#) {
                return Err(error);
            }
            plane.await_crds();
            helm()
        });
        result.unwrap_or_else(|error| panic!("helm: {error}"));
    }

    fn object(&self, plane: &Plane, api: &str, plural: &str) -> Value {
        plane.api.get(&format!("/{api}/namespaces/{0}/{plural}/{0}", self.name))
    }

    pub fn deployment(&self, plane: &Plane) -> Value {
        self.object(plane, "apis/apps/v1", "deployments")
    }

    pub fn cluster_ip(&self, plane: &Plane) -> String {
        self.object(plane, "api/v1", "services")["spec"]["clusterIP"].as_str().expect("the Service").to_owned()
    }

    /// Starts the replica that the Service leads to.
    pub fn pod(&self, plane: &Plane) -> Pod {
        self.pod_at(plane, &self.cluster_ip(plane))
    }

    pub fn pod_at(&self, plane: &Plane, ip: &str) -> Pod {
        Pod::start(plane, &self.deployment(plane), ip)
    }

    /// Runs `helm uninstall`, and the Job of its hook. Replicas are left running, as ones that are slow to stop.
    pub fn uninstall(&self, plane: &Plane) {
        let job = format!("/apis/batch/v1/namespaces/{0}/jobs/{0}-restore", self.name);
        std::thread::scope(|scope| {
            let helm =
                scope.spawn(|| plane.helm("helm", &["uninstall", &self.name, "-n", &self.name, "--timeout=80s"]));
            until("helm creates the Job or ends", || helm.is_finished() || !plane.api.get(&job).is_null());
            if !helm.is_finished() {
                let mut pod = Pod::start(plane, &plane.api.get(&job), "");
                assert!(pod.wait().success(), "the hook failed: {}", pod.log());
                let now = format!("{:.0}", jiff::Timestamp::now());
                // 1.30 refuses the condition that later servers require.
                let names =
                    ["SuccessCriteriaMet", "Complete"].into_iter().skip(usize::from(plane.minor_version() < 31));
                let conditions = Vec::from_iter(names.map(|name| json!({ "type": name, "status": "True" })));
                let status =
                    json!({ "succeeded": 1, "startTime": now, "completionTime": now, "conditions": conditions });
                plane.api.patch(&format!("{job}/status"), &json!({ "status": status }));
            }
            helm.join().expect("helm ran").unwrap_or_else(|error| panic!("helm uninstall: {error}"));
        });
    }
}
