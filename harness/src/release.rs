//! A Helm release of statline's chart.

use serde_json::{Value, json};

use crate::{Plane, Pod, output, pod::Started, repository, tool, until};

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
        let mut values = values.clone();
        // On a busy machine, a debug build can need more than the default time for a large CRD.
        if cfg!(debug_assertions) && values["admission"]["timeoutSeconds"].is_null() {
            values["admission"]["timeoutSeconds"] = json!(10);
        }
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

    /// Runs `helm uninstall` and the Jobs of its hooks. Those stop the release's Pods.
    #[track_caller]
    pub fn uninstall(&self, plane: &Plane) {
        self.try_uninstall(plane).unwrap_or_else(|error| panic!("helm uninstall: {error}"));
    }

    /// The error has the log of a hook that failed.
    pub fn try_uninstall(&self, plane: &Plane) -> Result<(), String> {
        let helm = || plane.helm("helm", &["uninstall", &self.name, "-n", &self.name, "--timeout=80s"]);
        self.run_beside_its_hooks(plane, helm)
    }

    /// Runs `command`, and meanwhile stands in for the kubelet and the garbage collector that an uninstall needs.
    pub fn run_beside_its_hooks(
        &self,
        plane: &Plane,
        command: impl FnOnce() -> Result<String, String> + Send,
    ) -> Result<(), String> {
        std::thread::scope(|scope| {
            let command = scope.spawn(command);
            let mut hooks = Ok(());
            for hook in ["pull-image", "restore"] {
                let job = format!("/apis/batch/v1/namespaces/{0}/jobs/{0}-{hook}", self.name);
                until("helm creates the Job or the command ends", || {
                    self.collect_garbage(plane);
                    command.is_finished() || !plane.api.get(&job).is_null()
                });
                if !command.is_finished() {
                    hooks = self.run_job(plane, &job);
                }
            }
            hooks.and(command.join().expect("the command ran").map(drop))
        })
    }

    fn run_job(&self, plane: &Plane, job: &str) -> Result<(), String> {
        let mut pod = Pod::start(plane, &plane.api.get(job), "");
        until("the hook ends", || {
            self.collect_garbage(plane);
            pod.has_ended()
        });
        let now = format!("{:.0}", jiff::Timestamp::now());
        let succeeded = pod.wait().success();
        let (mut status, names) = if succeeded {
            (json!({ "succeeded": 1, "completionTime": now }), ["SuccessCriteriaMet", "Complete"])
        } else {
            (json!({ "failed": 1 }), ["FailureTarget", "Failed"])
        };
        // 1.30 refuses the condition that later servers require.
        let names = names.into_iter().skip(usize::from(plane.minor_version() < 31));
        status["conditions"] = names.map(|name| json!({ "type": name, "status": "True" })).collect();
        status["startTime"] = json!(now);
        plane.api.patch(&format!("{job}/status"), &json!({ "status": status }));
        if succeeded { Ok(()) } else { Err(pod.log()) }
    }

    /// Finishes a deletion of the Deployment in the foreground, if there is one, as the controllers and the kubelet do.
    pub fn collect_garbage(&self, plane: &Plane) {
        let deployment = self.deployment(plane);
        if deployment["metadata"]["deletionTimestamp"].is_null() {
            return;
        }
        let mut pods = plane.pods.lock().expect("no test has panicked with it").clone();
        pods.retain(|pod| pod.workload_uid == deployment["metadata"]["uid"]);
        pods.iter().for_each(Started::terminate);
        until("the Pods have ended", || !pods.iter().any(Started::is_running));
        plane.api.patch(&crate::path(&deployment), &json!({ "metadata": { "finalizers": null } }));
    }
}
