//! A release's replicas behind their Service, each with a link to the API server that can be cut.

use serde_json::{Value, json};

use crate::{Plane, Pod, Release, relay::Relay, until};

const WEBHOOK_PORT: u16 = 9443;

pub struct Replica {
    pub pod: Pod,
    pub link: Relay,
}

impl Replica {
    pub fn start(plane: &Plane, release: &Release, ip: &str) -> Self {
        let link = Relay::start(&format!("{ip}:0"), &[plane.url().replace("https://", "")]);
        let name = format!("relayed-{}", link.address.port());
        let direct = plane.kubeconfig_for(&name, &plane.token(&release.name, &release.name));
        let config = std::fs::read_to_string(direct).expect("it has just been written");
        let relayed = config.replace(&plane.url(), &format!("https://{}", link.address));

        let mut deployment = release.deployment(plane);
        let variable = json!({ "name": "KUBECONFIG", "value": plane.write(&format!("{name}.kubeconfig"), &relayed) });
        if let Value::Array(env) = &mut deployment["spec"]["template"]["spec"]["containers"][0]["env"] {
            env.push(variable);
        }
        Self { pod: Pod::start(plane, &deployment, ip).synced(), link }
    }

    pub fn leads(&self) -> bool {
        self.pod.metric("statline_leader", "") == 1.0
    }

    fn endpoint(&self) -> String {
        format!("{}:{WEBHOOK_PORT}", self.pod.ip)
    }
}

/// Two of them, of which the first leads at the start.
pub struct Replicas {
    pub all: [Replica; 2],
    service: Relay,
}

impl Replicas {
    pub fn start(plane: &Plane, release: &Release) -> Self {
        let first = Replica::start(plane, release, &plane.address(1));
        until("the first replica leads", || first.leads());
        let all = [first, Replica::start(plane, release, &plane.address(2))];
        let service = Relay::start(&format!("{}:{WEBHOOK_PORT}", release.cluster_ip(plane)), &[]);
        let replicas = Self { all, service };
        replicas.serve_by(&[0, 1]);
        replicas
    }

    /// Sets the Service's endpoints.
    pub fn serve_by(&self, indices: &[usize]) {
        let endpoints: Vec<String> = indices.iter().map(|index| self.all[*index].endpoint()).collect();
        self.service.lead_to(&endpoints);
    }

    /// Deletes a Pod as Kubernetes does, and starts its successor. The endpoint goes a moment after the signal.
    pub fn replace(&mut self, plane: &Plane, release: &Release, index: usize) {
        let pod = &self.all[index].pod;
        pod.signal("TERM");
        until("the replica is not ready", || !pod.answers("/readyz"));
        self.serve_by(&[1 - index]);
        let pod = &mut self.all[index].pod;
        assert!(pod.wait().success(), "{}", pod.log());
        let ip = pod.ip.clone();
        self.all[index] = Replica::start(plane, release, &ip);
        self.serve_by(&[0, 1]);
    }
}
