//! Stands in for the owner of a target: its status writes and its Helm chart.

use std::{fs, path::Path};

use serde_json::Value;

use crate::{Api, Plane, Reply};

/// Writes as kcm does: the object as it was `read`, with a whole new status that has none of our fields.
pub fn replace_status(api: &Api, read: &Value, status: &Value) -> Reply {
    let mut object = read.clone();
    object["status"] = status.clone();
    api.call("PUT", &format!("{}/status?fieldManager=owner", crate::path(read)), &object)
}

/// Installs or upgrades a chart whose ordinary templates are the CRDs in `files`, as kcm's are.
pub fn upgrade_chart(plane: &Plane, helm: &str, files: &[String]) -> Result<String, String> {
    let chart = plane.file("owner");
    fs::remove_dir_all(&chart).ok();
    plane.write("owner/Chart.yaml", "{apiVersion: v2, name: owner, version: 1.0.0}");
    for file in files {
        let name = Path::new(file).file_name().expect("a file").to_string_lossy();
        plane.write(&format!("owner/files/{name}"), &fs::read_to_string(file).expect("the CRD can be read"));
        plane.write(&format!("owner/templates/{name}"), &format!("{{{{ .Files.Get \"files/{name}\" }}}}"));
    }
    plane.helm(helm, &["upgrade", "--install", "owner", &chart.to_string_lossy()])
}
