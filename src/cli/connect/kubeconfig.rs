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
use secrecy::ExposeSecret;

use super::{Found, proxy, tls};

/// Of several files, the first that has a name decides what it means.
struct Files(Vec<(PathBuf, Kubeconfig)>);

/// `None` only if nothing asks for a cluster. A kubeconfig that is named and unusable is an error, or a mistake would
/// aim the command at the cluster that it runs in.
pub fn find(flag: Option<&Path>, context: Option<&str>) -> Result<Option<Found>> {
    let listed = env::var_os("KUBECONFIG").filter(|list| !list.is_empty());
    let files = match (flag, &listed) {
        (Some(path), _) => Files::read([path.to_owned()])?,
        (None, Some(list)) => {
            let files = Files::read(env::split_paths(list).filter(|path| may_exist(path)))?;
            ensure!(!files.0.is_empty(), "no file in KUBECONFIG exists: {}", list.display());
            files
        }
        (None, None) => {
            let default = env::home_dir().map(|home| home.join(".kube/config"));
            let files = Files::read(default.filter(|path| may_exist(path)))?;
            let says_nothing = files.0.iter().all(|(_, file)| file.clusters.is_empty());
            if says_nothing && context.or(files.current_context()).is_none() {
                return Ok(None);
            }
            files
        }
    };
    files.select(context).map(Some)
}

fn may_exist(path: &Path) -> bool {
    path.try_exists().unwrap_or(true)
}

impl Files {
    fn read(paths: impl IntoIterator<Item = PathBuf>) -> Result<Self> {
        let mut files = Vec::new();
        for path in paths {
            // Relative to the file means relative to its folder, even once an exec plugin is looked for on the PATH.
            let file = Kubeconfig::read_from(std::path::absolute(&path)?).map_err(|error| match error {
                KubeconfigError::ReadConfig(error, _) => anyhow!("{}: {error}", path.display()),
                // The snippet would show the lines around the mistake, and so perhaps a token.
                KubeconfigError::Parse(error) => anyhow!("{}: {}", path.display(), error.without_snippet()),
                error => anyhow!("{}: {error}", path.display()),
            })?;
            files.push((path, file));
        }
        Ok(Self(files))
    }

    fn current_context(&self) -> Option<&str> {
        self.0.iter().filter_map(|(_, file)| file.current_context.as_deref()).find(|name| !name.is_empty())
    }

    fn first<'a, T>(&'a self, entry: impl Fn(&'a Kubeconfig) -> Option<T>) -> Option<(&'a Path, T)> {
        self.0.iter().find_map(|(path, file)| Some((path.as_path(), entry(file)?)))
    }

    fn select(&self, context: Option<&str>) -> Result<Found> {
        let paths = Vec::from_iter(self.0.iter().map(|(path, _)| path.display().to_string())).join(", ");
        let paths = if paths.is_empty() { "any kubeconfig" } else { &paths };
        let Some(name) = context.or(self.current_context()) else {
            bail!("there is no current-context in {paths}; name one with --context");
        };
        let context = self.first(|file| file.contexts.iter().find(|entry| entry.name == name)?.context.as_ref());
        let (_, context) = context.with_context(|| format!("there is no context {name:?} in {paths}"))?;
        let name = &context.cluster;
        let cluster = self.first(|file| file.clusters.iter().find(|entry| entry.name == *name)?.cluster.clone());
        let (_, cluster) = cluster.with_context(|| format!("there is no cluster {name:?} in {paths}"))?;
        let user = self.first(|file| {
            let entry = file.auth_infos.iter().find(|entry| Some(&entry.name) == context.user.as_ref())?;
            entry.auth_info.clone()
        });
        let (user_file, user) = user.unzip();

        let cluster = tidy_cluster(cluster);
        let user = tidy_user(user.unwrap_or_default());
        let mut config = config(&cluster, user).with_context(|| format!("the cluster {name:?}"))?;
        if let Some(namespace) = context.namespace.clone().filter(|name| !name.is_empty()) {
            config.default_namespace = namespace;
        }
        let proxy = proxy::choose(cluster.proxy_url.as_deref(), &config.cluster_url)?;
        Ok(Found { config, proxy, user_file: user_file.map(Path::to_owned) })
    }
}

/// To kubectl an empty value is no value, and base64 may be broken into lines.
fn tidy_cluster(mut cluster: Cluster) -> Cluster {
    if let Some(data) = &mut cluster.certificate_authority_data {
        data.retain(|c| !c.is_whitespace());
    }
    for value in [
        &mut cluster.server,
        &mut cluster.certificate_authority,
        &mut cluster.certificate_authority_data,
        &mut cluster.proxy_url,
        &mut cluster.tls_server_name,
    ] {
        value.take_if(|value| value.is_empty());
    }
    cluster.certificate_authority.take_if(|path| is_folder(path));
    cluster
}

fn tidy_user(mut user: AuthInfo) -> AuthInfo {
    for value in
        [&mut user.username, &mut user.client_certificate_data, &mut user.impersonate, &mut user.impersonate_uid]
    {
        value.take_if(|value| value.is_empty());
    }
    for path in [&mut user.token_file, &mut user.client_certificate, &mut user.client_key] {
        path.take_if(|path| is_folder(path));
    }
    for secret in [&mut user.token, &mut user.client_key_data] {
        secret.take_if(|secret| secret.expose_secret().is_empty());
    }
    user
}

/// kube has joined the kubeconfig's folder to each path, so that is what an empty one has become.
fn is_folder(path: &str) -> bool {
    path.ends_with('/')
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

/// To kubectl an address with no scheme is plain HTTP, as `kubectl proxy` serves.
fn server(text: &str) -> Result<Uri> {
    let url = if text.contains("://") { text.to_owned() } else { format!("http://{text}") };
    match url.parse::<Uri>() {
        Ok(uri) if matches!(uri.scheme_str(), Some("http" | "https")) && uri.host() != Some("") => Ok(uri),
        _ => bail!("its server is {text:?}, and must be a URL such as https://HOST:6443"),
    }
}
