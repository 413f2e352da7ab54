//! Which files are read, and which of their entries apply.

use std::{
    env,
    path::{Path, PathBuf},
};

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use http::Uri;
use kube::{
    Config,
    config::{AuthInfo, Cluster, ExecAuthCluster, Kubeconfig, KubeconfigError},
};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value, json};

use super::{Settings, Trust, origin::Origin, proxy, tls, token::Token};

/// The keys of a cluster or a user whose value is the path of a file.
const PATHS: [&str; 4] = ["certificate-authority", "client-certificate", "client-key", "tokenFile"];
/// The keys of a user that can run a program.
const PROGRAMS: [&str; 2] = ["exec", "auth-provider"];

pub struct Files {
    paths: Vec<PathBuf>,
    pub merged: Kubeconfig,
}

impl Files {
    /// `None` if nothing asks for a cluster.
    pub fn find(flag: Option<&Path>, context: Option<&str>) -> Result<Option<Self>> {
        let may_exist = |path: &PathBuf| path.try_exists().unwrap_or(true);
        if let Some(path) = flag {
            return Self::read([path.to_owned()]).map(Some);
        }
        if let Some(list) = env::var_os("KUBECONFIG").filter(|list| !list.is_empty()) {
            let files = Self::read(env::split_paths(&list).filter(may_exist))?;
            ensure!(!files.paths.is_empty(), "no file in KUBECONFIG exists: {}", list.display());
            return Ok(Some(files));
        }
        let files = Self::read(env::home_dir().map(|home| home.join(".kube/config")).filter(may_exist))?;
        if context.is_none() && files.merged.current_context.is_none() && files.merged.clusters.is_empty() {
            return Ok(None);
        }
        Ok(Some(files))
    }

    pub fn read(paths: impl IntoIterator<Item = PathBuf>) -> Result<Self> {
        let paths = Vec::from_iter(paths);
        let mut merged = Kubeconfig::default();
        for path in &paths {
            // A relative path would make an exec plugin's name relative too, and it would be looked for on the PATH.
            let file = Kubeconfig::read_from(std::path::absolute(path)?);
            merged = file.and_then(|file| merged.merge(file)).map_err(|error| match error {
                KubeconfigError::ReadConfig(error, _) => anyhow!("{}: {error}", path.display()),
                // The snippet would show the lines around the mistake, and so perhaps a token.
                KubeconfigError::Parse(error) => anyhow!("{}: {}", path.display(), error.without_snippet()),
                error => anyhow!("{}: {error}", path.display()),
            })?;
            merged.current_context.take_if(|name| name.is_empty());
        }
        Ok(Self { paths, merged })
    }

    pub(super) fn select(self, context: Option<&str>, trust: Trust) -> Result<Settings> {
        let Kubeconfig { current_context, contexts, clusters, auth_infos, .. } = self.merged;
        let paths = Vec::from_iter(self.paths.iter().map(|path| path.display().to_string())).join(", ");
        let place = if paths.is_empty() { "any kubeconfig" } else { &paths };

        let Some(name) = context.or(current_context.as_deref()) else {
            bail!("there is no current-context in {place}; set one with `kubectl config use-context`");
        };
        let context = contexts.into_iter().find(|entry| entry.name == name).and_then(|entry| entry.context);
        let context = context.with_context(|| format!("there is no context {name:?} in {place}"))?;
        let name = context.cluster;
        let cluster = clusters.into_iter().find(|entry| entry.name == name).and_then(|entry| entry.cluster);
        let cluster = cluster.with_context(|| format!("there is no cluster {name:?} in {place}"))?;
        let user_name = context.user.unwrap_or_default();
        let user = auth_infos.into_iter().find(|entry| entry.name == user_name).and_then(|entry| entry.auth_info);

        let cluster = tidy(cluster, trust)?;
        let user = tidy(user.unwrap_or_default(), trust)?;
        let mut config = config(&cluster, user).with_context(|| format!("the cluster {name:?}"))?;
        if let Some(namespace) = context.namespace.filter(|name| !name.is_empty()) {
            config.default_namespace = namespace;
        }
        let proxy = proxy::choose(cluster.proxy_url.as_deref(), &config.cluster_url)?;
        let token = Token::take_from(&mut config.auth_info, Origin { paths: self.paths, user_name })?;
        Ok(Settings { config, proxy, token })
    }
}

/// A cluster or a user as kubectl reads it: an empty value is no value, and base64 may be broken into lines.
fn tidy<Entry: Serialize + DeserializeOwned>(entry: Entry, trust: Trust) -> Result<Entry> {
    let mut kept = Map::new();
    for (key, mut value) in serde_json::from_value::<Map<String, Value>>(json!(entry))? {
        let is_path = PATHS.contains(&key.as_str());
        if let Value::String(text) = &mut value {
            // kube has joined the kubeconfig's folder to each path, so an empty one now ends in a slash.
            if text.is_empty() || (is_path && text.ends_with('/')) {
                continue;
            }
            if key.ends_with("-data") {
                text.retain(|c| !c.is_whitespace());
            }
        }
        if trust == Trust::SelfContained {
            ensure!(!PROGRAMS.contains(&key.as_str()), "it has `{key}`, and may not run a program; give it a token");
            ensure!(!is_path, "it has `{key}`, and may not name another file; put that file's content in it");
        }
        kept.insert(key, value);
    }
    Ok(serde_json::from_value(kept.into())?)
}

fn config(cluster: &Cluster, mut user: AuthInfo) -> Result<Config> {
    let mut config = Config::new(server(cluster.server.as_deref().context("it has no server")?)?);
    if config.cluster_url.scheme_str() == Some("http") {
        // No credential is sent in the clear.
        config.auth_info.impersonate = user.impersonate;
        config.auth_info.impersonate_uid = user.impersonate_uid;
        config.auth_info.impersonate_groups = user.impersonate_groups;
        config.auth_info.impersonate_user_extra = user.impersonate_user_extra;
        // Nor is there a certificate to check, so the system need have no authorities.
        config.root_cert = Some(Vec::new());
        return Ok(config);
    }

    let loaded = ExecAuthCluster::try_from(cluster).map_err(|error| anyhow!("{error}"))?;
    config.accept_invalid_certs = cluster.insecure_skip_tls_verify == Some(true);
    if let Some(pem) = &loaded.certificate_authority_data {
        ensure!(!config.accept_invalid_certs, "it has both a certificate-authority and insecure-skip-tls-verify");
        config.root_cert = Some(tls::authorities(pem).context("its certificate-authority")?);
    }
    config.tls_server_name = cluster.tls_server_name.clone();
    if user.client_certificate.is_some() || user.client_certificate_data.is_some() {
        user.exec = None;
    }
    if let Some(plugin) = &mut user.exec {
        plugin.cluster = Some(loaded);
    }
    config.auth_info = user;
    Ok(config)
}

/// To kubectl an address with no scheme is plain HTTP, as `kubectl proxy` serves. kube panics on it.
fn server(text: &str) -> Result<Uri> {
    let url = if text.contains("://") { text.to_owned() } else { format!("http://{text}") };
    match url.parse::<Uri>() {
        Ok(uri) if matches!(uri.scheme_str(), Some("http" | "https")) && uri.host() != Some("") => Ok(uri),
        _ => bail!("its server is {text:?}, and must be a URL such as https://HOST:6443"),
    }
}
