//! Stands in for the kubelet: runs the binary as a Pod template says.

use std::{
    ops::{Deref, DerefMut},
    process::Command,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::Value;

use crate::{Api, Plane, Process, output, until};

pub struct Pod {
    pub name: String,
    pub ip: String,
    workload: Value,
    process: Process,
    http: Api,
}

/// What a plane remembers of a Pod, to stop it when its workload is deleted.
#[derive(Clone)]
pub(crate) struct Started {
    pub(crate) workload_uid: Value,
    name: String,
    id: u32,
}

impl Started {
    /// A process that has ended has no environment, and one that has since got its ID has another.
    pub(crate) fn is_running(&self) -> bool {
        let environment = std::fs::read(format!("/proc/{}/environ", self.id)).unwrap_or_default();
        String::from_utf8_lossy(&environment).split('\0').any(|entry| entry == format!("POD_NAME={}", self.name))
    }

    pub(crate) fn terminate(&self) {
        if self.is_running() {
            output(Command::new("sh").args(["-c", &format!("kill -TERM {}", self.id)]), "").ok();
        }
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

impl Pod {
    /// With the template's own arguments, environment, mounted Secrets and ServiceAccount. Only mount paths change.
    pub fn start(plane: &Plane, workload: &Value, ip: &str) -> Self {
        static STARTED: AtomicUsize = AtomicUsize::new(0);
        let (namespace, spec) = (text(&workload["metadata"]["namespace"]), &workload["spec"]["template"]["spec"]);
        let name = format!("{}-{}", text(&workload["metadata"]["name"]), STARTED.fetch_add(1, Relaxed));
        let container = &spec["containers"][0];
        let mut args: Vec<String> = items(&container["args"]).map(|arg| text(arg).to_owned()).collect();
        let mut substitute = |from: &str, to: &str| args.iter_mut().for_each(|arg| *arg = arg.replace(from, to));

        let mut command = plane.command(&plane.binary);
        command
            .env("KUBECONFIG", plane.kubeconfig_for(&name, &plane.token(namespace, text(&spec["serviceAccountName"]))));
        for variable in items(&container["env"]) {
            let value = match text(&variable["valueFrom"]["fieldRef"]["fieldPath"]) {
                "metadata.name" => &name,
                "metadata.namespace" => namespace,
                "status.podIP" => ip,
                _ => text(&variable["value"]),
            };
            command.env(text(&variable["name"]), value);
            substitute(&format!("$({})", text(&variable["name"])), value);
        }
        mount_volumes(plane, workload, &name);
        for mount in items(&container["volumeMounts"]) {
            let folder = format!("{name}/{}", text(&mount["name"]));
            substitute(text(&mount["mountPath"]), &plane.file(&folder).to_string_lossy());
        }

        let port = items(&container["ports"]).find(|port| port["name"] == "http").map(|port| &port["containerPort"]);
        let http = Api::new(&format!("http://{ip}:{}", port.unwrap_or(&Value::Null)), "");
        let process = Process::start(command.args(args), &plane.file(&format!("{name}.log")));
        let started =
            Started { workload_uid: workload["metadata"]["uid"].clone(), name: name.clone(), id: process.id() };
        plane.pods.lock().expect("no test has panicked with it").push(started);
        Self { name, ip: ip.to_owned(), workload: workload.clone(), process, http }
    }

    /// Updates the mounted files, as the kubelet does after a Secret has changed.
    pub fn remount(&self, plane: &Plane) {
        mount_volumes(plane, &self.workload, &self.name);
    }

    pub fn answers(&self, path: &str) -> bool {
        !self.http.get(path).is_null()
    }

    /// Waits until every cache is in step.
    pub fn synced(self) -> Self {
        until("the Pod is ready and synced", || self.answers("/readyz") && self.metric("statline_synced", "") == 1.0);
        self
    }

    pub fn metric(&self, name: &str, labels: &str) -> f64 {
        sum_series(text(&self.http.get("/metrics")), name, labels)
    }
}

/// The sum of the series of a metric whose labels contain `labels`.
pub fn sum_series(page: &str, name: &str, labels: &str) -> f64 {
    let series = page.lines().filter(|line| line.split(['{', ' ']).next() == Some(name) && line.contains(labels));
    series.filter_map(|line| line.rsplit(' ').next()?.parse::<f64>().ok()).sum::<f64>() + 0.0
}

/// Writes the files of each Secret and projected volume to a folder of the volume's name.
fn mount_volumes(plane: &Plane, workload: &Value, pod: &str) {
    let secrets = format!("/api/v1/namespaces/{}/secrets", text(&workload["metadata"]["namespace"]));
    let data_of = |name: &Value| plane.api.get(&format!("{secrets}/{}", text(name)))["data"].take();
    for volume in items(&workload["spec"]["template"]["spec"]["volumes"]) {
        let folder = format!("{pod}/{}", text(&volume["name"]));
        if let Some(secret) = volume.get("secret") {
            for (file, content) in data_of(&secret["secretName"]).as_object().expect("the Secret exists") {
                put_file(plane, &format!("{folder}/{file}"), content);
            }
        }
        for secret in items(&volume["projected"]["sources"]).map(|source| &source["secret"]) {
            let data = data_of(&secret["name"]);
            for item in items(&secret["items"]) {
                let file = format!("{folder}/{}", text(&item["path"]));
                match data.get(text(&item["key"])) {
                    Some(content) => put_file(plane, &file, content),
                    None if secret["optional"] == true => drop(std::fs::remove_file(plane.file(&file))),
                    None => panic!("the Pod cannot start without {secret}"),
                }
            }
        }
    }
}

/// As under the kubelet, a reader never sees half a file.
fn put_file(plane: &Plane, file: &str, base64: &Value) {
    let content = BASE64_STANDARD.decode(text(base64)).expect("base64");
    let next = plane.write(&format!("{file}.next"), &String::from_utf8_lossy(&content));
    std::fs::rename(next, plane.file(file)).expect("it can be renamed");
}

impl Deref for Pod {
    type Target = Process;

    fn deref(&self) -> &Process {
        &self.process
    }
}

impl DerefMut for Pod {
    fn deref_mut(&mut self) -> &mut Process {
        &mut self.process
    }
}
