//! Which files are read, and which of their entries apply.

use std::{
    env,
    net::IpAddr,
    path::{Path, PathBuf},
};

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use http::Uri;
use kube::{
    Config,
    config::{AuthInfo, Kubeconfig, KubeconfigError},
};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Map, Value, json};

use super::Trust;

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
                KubeconfigError::Parse(error) => {
                    let cause = error.without_snippet().render_with_formatter(&serde_saphyr::UserMessageFormatter);
                    anyhow!("{}: {cause}", path.display())
                }
                error => anyhow!("{}: {error}", path.display()),
            })?;
            merged.current_context.take_if(|name| name.is_empty());
        }
        Ok(Self { paths, merged })
    }

    pub(super) fn select(self, context: Option<&str>, trust: Trust) -> Result<Config> {
        let mut file = self.merged;
        let paths = Vec::from_iter(self.paths.iter().map(|path| path.display().to_string())).join(", ");
        let place = if paths.is_empty() { "any kubeconfig" } else { &paths };

        let Some(name) = context.map(str::to_owned).or(file.current_context.take()) else {
            bail!("there is no current-context in {place}; set one with `kubectl config use-context`");
        };
        let context =
            file.contexts.iter_mut().find(|entry| entry.name == name).and_then(|entry| entry.context.as_mut());
        let context = context.with_context(|| format!("there is no context {name:?} in {place}"))?;
        context.namespace.take_if(|namespace| namespace.is_empty());
        let cluster = file.clusters.iter_mut().find(|entry| entry.name == context.cluster);
        let cluster = cluster.and_then(|entry| entry.cluster.as_mut());
        let cluster = cluster.with_context(|| format!("there is no cluster {:?} in {place}", context.cluster))?;
        tidy(cluster, trust)?;
        let user = file.auth_infos.iter_mut().find(|entry| Some(&entry.name) == context.user.as_ref());
        if let Some(user) = user.and_then(|entry| entry.auth_info.as_mut()) {
            tidy(user, trust)?;
        }
        cluster.server = Some(server(cluster.server.as_deref().context("the cluster has no server")?)?);
        let proxy_url = cluster.proxy_url.take();

        file.current_context = Some(name);
        let mut config = Config::try_from(file).map_err(|error| match error {
            KubeconfigError::ParseNoProxy(cause) => anyhow!("NO_PROXY: {cause}"),
            error => anyhow!("{error}"),
        })?;
        if let Some(authorities) = &config.root_cert {
            ensure!(!authorities.is_empty(), "the certificate-authority holds no PEM certificate");
            ensure!(!config.accept_invalid_certs, "it has both a certificate-authority and insecure-skip-tls-verify");
        }
        if config.cluster_url.scheme_str() == Some("http") {
            config.auth_info = without_credentials(config.auth_info);
        }
        choose_proxy(&mut config, proxy_url)?;
        Ok(config)
    }
}

/// A cluster or a user as kubectl reads it: an empty value is no value, and base64 may be broken into lines.
fn tidy<Entry: Serialize + DeserializeOwned>(entry: &mut Entry, trust: Trust) -> Result<()> {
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
                ensure!(BASE64_STANDARD.decode(&text).is_ok(), "the kubeconfig's {key} is not base64");
            }
        }
        if trust == Trust::SelfContained {
            ensure!(!PROGRAMS.contains(&key.as_str()), "it has `{key}`, and may not run a program; give it a token");
            ensure!(!is_path, "it has `{key}`, and may not name another file; put that file's content in it");
        }
        kept.insert(key, value);
    }
    *entry = serde_json::from_value(kept.into())?;
    Ok(())
}

/// To kubectl an address with no scheme is plain HTTP, as `kubectl proxy` serves. kube panics on it.
fn server(text: &str) -> Result<String> {
    // Errors name the server, and would show the password.
    ensure!(!text.contains('@'), "the cluster's server has a user name in its URL; give the credentials under `user`");
    let url = if text.contains("://") { text.to_owned() } else { format!("http://{text}") };
    match url.parse::<Uri>() {
        Ok(uri) if matches!(uri.scheme_str(), Some("http" | "https")) && uri.host() != Some("") => Ok(url),
        _ => bail!("the cluster's server is {text:?}, and must be a URL such as https://HOST:6443"),
    }
}

/// Like kubectl, statline sends no credential in the clear.
fn without_credentials(user: AuthInfo) -> AuthInfo {
    AuthInfo {
        impersonate: user.impersonate,
        impersonate_uid: user.impersonate_uid,
        impersonate_groups: user.impersonate_groups,
        impersonate_user_extra: user.impersonate_user_extra,
        ..AuthInfo::default()
    }
}

/// `config` has the environment's proxy. As in kubectl, a `proxy-url` beats it, and it is not for loopback.
fn choose_proxy(config: &mut Config, proxy_url: Option<String>) -> Result<()> {
    const FORM: &str = "must be a URL that starts with http://, https:// or socks5://";
    let host = config.cluster_url.host().unwrap_or_default().trim_matches(['[', ']']);
    let name = if proxy_url.is_some() { "the proxy-url" } else { "HTTPS_PROXY" };
    if let Some(url) = proxy_url {
        config.proxy_url = Some(url.parse().ok().with_context(|| format!("{name} {FORM}"))?);
    } else if host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback()) {
        config.proxy_url = None;
    }
    // kube's own errors would show the URL, and with it any password.
    let Some(proxy) = &config.proxy_url else { return Ok(()) };
    let has_password = proxy.authority().is_some_and(|authority| authority.as_str().contains('@'));
    match proxy.scheme_str() {
        Some("socks5" | "socks5h") if has_password => {
            bail!("{name} names a SOCKS proxy with a password, which is not supported; go through `kubectl proxy`")
        }
        Some("http" | "https" | "socks5" | "socks5h") => Ok(()),
        _ => bail!("{name} {FORM}"),
    }
}
