//! Finds the cluster as kubectl does, and has kube make the connection.

pub(super) mod credentials;
mod kubeconfig;
mod layers;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, anyhow, bail};
use kube::{Client, Config};

use self::kubeconfig::Files;
use super::{READ_TIMEOUT, timed};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(clap::Args, Default)]
pub struct Connection {
    /// The kubeconfig to use [default: $KUBECONFIG, ~/.kube/config, or the Pod's ServiceAccount]
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// The kubeconfig context to use
    #[arg(long, value_name = "NAME")]
    context: Option<String>,
    /// Act as this user, or as system:serviceaccount:NAMESPACE:NAME
    #[arg(long = "as", value_name = "USER")]
    as_user: Option<String>,
    /// With --as: act as a member of this group. Repeat it for each
    #[arg(long, value_name = "GROUP", requires = "as_user")]
    as_group: Vec<String>,
}

/// What a kubeconfig may make this process do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trust {
    /// All that it may make kubectl do.
    User,
    /// It may neither run a program nor name another file, such as the Pod's own token.
    SelfContained,
}

impl Connection {
    /// A client that has had an answer, and the server's minor version.
    pub async fn open(&self) -> Result<(Client, u32)> {
        let mut config = self.find().context("cannot find a cluster")?;
        if self.as_user.is_some() {
            config.auth_info.impersonate.clone_from(&self.as_user);
            config.auth_info.impersonate_groups = Some(self.as_group.clone());
        }
        let client = client(config.clone()).map_err(|error| with_remedy(error, &config));
        let client = client.context("cannot use the kubeconfig")?;
        let version = timed(client.apiserver_version()).await.map_err(|error| with_remedy(error.into(), &config));
        let minor = version.with_context(|| format!("cannot reach the cluster at {}", place(&config)))?.minor;
        Ok((client, minor.trim_end_matches('+').parse().unwrap_or(0)))
    }

    /// A kubeconfig that is named and unusable is an error. `Config::infer` would go on to the Pod's own cluster.
    fn find(&self) -> Result<Config> {
        let context = self.context.as_deref().filter(|name| !name.is_empty());
        if let Some(files) = Files::find(self.kubeconfig.as_deref(), context)? {
            return files.select(context, Trust::User);
        }
        if std::env::var_os("KUBERNETES_SERVICE_HOST").is_none() {
            bail!("KUBECONFIG is not set, ~/.kube/config has no cluster, and this is not a Pod");
        }
        Config::incluster().map_err(|error| anyhow!("the Pod's ServiceAccount: {error}"))
    }
}

/// A client for the current context of one kubeconfig. It reads the file once, and does not call the server.
pub fn from_file(path: &Path, trust: Trust) -> Result<Client> {
    client(Files::read([path.to_owned()])?.select(None, trust)?)
}

/// The contexts in the user's kubeconfig.
pub fn context_names() -> Vec<String> {
    let Ok(Some(files)) = Files::find(None, None) else { return Vec::new() };
    files.merged.contexts.into_iter().map(|context| context.name).collect()
}

/// `NO_PROXY=host,$NO_PROXY` often leaves an empty entry. kubectl passes over it. kube refuses it, and reads the
/// variable itself.
///
/// # Safety
///
/// No other thread may exist.
pub unsafe fn drop_empty_no_proxy_entries() {
    for name in ["NO_PROXY", "no_proxy"] {
        let Ok(list) = std::env::var(name) else { continue };
        let entries = Vec::from_iter(list.split(',').filter(|entry| !entry.trim().is_empty()));
        // SAFETY: the caller's promise.
        unsafe { std::env::set_var(name, entries.join(",")) };
    }
}

fn client(mut config: Config) -> Result<Client> {
    // kube's retries would hide a failure for hours.
    config.default_retry = false;
    config.connect_timeout = Some(CONNECT_TIMEOUT);
    config.read_timeout = Some(READ_TIMEOUT);
    if config.root_cert.is_none() {
        // The OpenSSL that is built in does not know where this system keeps its authorities.
        let authorities = rustls_native_certs::load_native_certs().certs;
        config.root_cert = Some(authorities.iter().map(|authority| authority.to_vec()).collect());
    }
    if config.tls_server_name.is_none() {
        // hyper-openssl would take an IPv6 address, with its brackets, for a host's name.
        let address = config.cluster_url.host().and_then(|host| host.strip_prefix('[')?.strip_suffix(']'));
        config.tls_server_name = address.map(str::to_owned);
    }
    credentials::renewing_client(config)
}

fn place(config: &Config) -> String {
    match config.proxy_url.as_ref().and_then(|proxy| proxy.host()) {
        Some(proxy) => format!("{} through the proxy {proxy}", config.cluster_url),
        None => config.cluster_url.to_string(),
    }
}

/// Says what to do about the forms of kubeconfig that kubectl takes and kube does not.
fn with_remedy(error: anyhow::Error, config: &Config) -> anyhow::Error {
    let (user, cause) = (&config.auth_info, format!("{error:#}"));
    let hint = user.exec.as_ref().and_then(|plugin| plugin.install_hint.as_deref());
    let lacks_the_root = ["unable to get local issuer certificate", "self-signed certificate in certificate chain"];
    let remedy = if lacks_the_root.iter().any(|text| cause.contains(text)) {
        "The certificate-authority must hold the root that signed the server's certificate."
    } else if user.auth_provider.is_some() && (cause.contains("Unauthorized") || cause.contains("id-token")) {
        "statline does not refresh the token of an auth-provider. Run kubectl first, or use kubelogin."
    } else if cause.contains("Unauthorized") {
        "The server does not take your credentials."
    } else if let Some(hint) = hint.filter(|_| cause.contains("cannot be run")) {
        hint
    } else {
        return error;
    };
    anyhow!("{cause}. {remedy}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_self_contained_kubeconfig_runs_no_program_and_names_no_file() {
        let folder = tempfile::tempdir().unwrap();
        let (path, trace) = (folder.path().join("west"), folder.path().join("trace"));
        let exec = format!("exec: {{command: touch, args: [{}]}}", trace.display());
        let provider =
            format!("auth-provider: {{name: gcp, config: {{cmd-path: touch, cmd-args: {}}}}}", trace.display());
        for (cluster, user, refused) in [
            ("", "token: a, tokenFile: '', client-key: ''", None),
            ("", exec.as_str(), Some("exec")),
            ("", provider.as_str(), Some("auth-provider")),
            ("", "token: a, tokenFile: west", Some("tokenFile")),
            ("", "client-certificate: west", Some("client-certificate")),
            ("", "client-key: west", Some("client-key")),
            ("certificate-authority: west", "token: a", Some("certificate-authority")),
        ] {
            let kubeconfig = format!(
                "{{current-context: c, contexts: [{{name: c, context: {{cluster: c, user: u}}}}],
                clusters: [{{name: c, cluster: {{server: 'https://127.0.0.1', insecure-skip-tls-verify: true, {cluster}}}}}],
                users: [{{name: u, user: {{{user}}}}}]}}"
            );
            std::fs::write(&path, kubeconfig).unwrap();
            let error = from_file(&path, Trust::SelfContained).err().map(|error| format!("{error:#}"));
            let key = error.as_deref().map(|error| error.split('`').nth(1).unwrap_or(error));
            assert_eq!(key, refused);
            assert!(!trace.exists(), "{user} was run");
        }
    }
}
