//! A way to a plane's server that can be counted and cut.

use std::fs;

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use crate::{Plane, relay::Relay};

pub struct Link<'a> {
    plane: &'a Plane,
    pub relay: Relay,
}

impl<'a> Link<'a> {
    pub fn to(plane: &'a Plane) -> Self {
        Self { plane, relay: Relay::start("127.0.0.1:0", &[plane.url().replace("https://", "")]) }
    }

    /// The text of a kubeconfig that leads through it, and names no file.
    pub fn kubeconfig(&self, token: &str) -> String {
        let direct = fs::read_to_string(self.plane.kubeconfig_for("linked", token)).expect("it has just been written");
        let mut config: Value = direct.parse().expect("it is JSON");
        let authority = fs::read(self.plane.file("certs/apiserver.crt")).expect("the server has made it");
        config["clusters"][0]["cluster"] = json!({
            "server": format!("https://{}", self.relay.address),
            "certificate-authority-data": BASE64_STANDARD.encode(authority),
            "tls-server-name": "kubernetes",
        });
        config.to_string()
    }

    /// That kubeconfig as a file, for the administrator.
    pub fn file(&self) -> String {
        self.plane.write(&format!("link-{}.kubeconfig", self.relay.address.port()), &self.kubeconfig("admin"))
    }

    pub fn statline(&self, args: &str) -> Result<String, String> {
        self.plane.statline(&format!("{args} --kubeconfig {}", self.file()))
    }
}
