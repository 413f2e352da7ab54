//! Finds the cluster as kubectl does.
//!
//! kube reads the files, runs exec plugins, sends tokens and passwords, impersonates, and follows a Pod's
//! ServiceAccount. The modules here are for kubeconfigs that kubectl takes and kube does not, which
//! tests/e2e/connection shows. kube's builder takes no TLS settings of ours, so the client is made from its layers.

mod kubeconfig;
mod oidc;
mod origin;
mod proxy;
mod tls;
mod token;
mod transport;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use kube::{
    Client, Config,
    client::{AuthError, ConfigExt, middleware::AuthLayer},
};
use tower::{BoxError, ServiceBuilder, filter::AsyncFilterLayer};

use self::{kubeconfig::Files, proxy::Proxy, token::Token};
use crate::client;

#[derive(clap::Args, Default)]
pub struct Connection {
    /// The kubeconfig to use [default: $KUBECONFIG, ~/.kube/config, or the Pod's ServiceAccount]
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// The kubeconfig context to use
    #[arg(long, value_name = "NAME")]
    context: Option<String>,
}

/// What a kubeconfig may make this process do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trust {
    /// All that it may make kubectl do.
    User,
    /// It may neither run a program nor name another file, such as the Pod's own token.
    SelfContained,
}

/// All that it takes to make a client.
struct Settings {
    config: Config,
    proxy: Option<Proxy>,
    /// `None` leaves the credentials to kube.
    token: Option<Token>,
}

impl Connection {
    /// A client that has had an answer, and the server's minor version.
    pub async fn open(&self) -> Result<(Client, u32)> {
        let settings = self.find().context("cannot find a cluster")?;
        let mut place = settings.config.cluster_url.to_string();
        if let Some(proxy) = &settings.proxy {
            place = format!("{place} through the proxy {}", proxy.uri());
        }
        let client = settings.client().context("cannot use the kubeconfig")?;
        let version = client::timed(client.apiserver_version()).await;
        let minor = version.with_context(|| format!("cannot reach the cluster at {place}"))?.minor;
        Ok((client, minor.trim_end_matches('+').parse().unwrap_or(0)))
    }

    /// A kubeconfig that is named and unusable is an error. `Config::infer` would go on to the Pod's own cluster.
    fn find(&self) -> Result<Settings> {
        let context = self.context.as_deref().filter(|name| !name.is_empty());
        if let Some(files) = Files::find(self.kubeconfig.as_deref(), context)? {
            return files.select(context, Trust::User);
        }
        if std::env::var_os("KUBERNETES_SERVICE_HOST").is_none() {
            bail!("KUBECONFIG is not set, ~/.kube/config has no cluster, and this is not a Pod");
        }
        let config = Config::incluster().map_err(|error| anyhow!("the Pod's ServiceAccount: {error}"))?;
        Ok(Settings { config, proxy: None, token: None })
    }
}

/// A client for the current context of one kubeconfig. It reads the file once, and does not call the server.
pub fn from_file(path: &Path, trust: Trust) -> Result<Client> {
    Files::read([path.to_owned()])?.select(None, trust)?.client()
}

/// The contexts in the user's kubeconfig.
pub fn context_names() -> Vec<String> {
    let Ok(Some(files)) = Files::find(None, None) else { return Vec::new() };
    files.merged.contexts.into_iter().map(|context| context.name).collect()
}

impl Settings {
    /// It makes no retries, since kube's would hide a failure for hours.
    fn client(self) -> Result<Client> {
        let Self { mut config, proxy, token } = self;
        let credentials = credentials(&config)?;
        if credentials.is_some() {
            // A plugin that gave a token need not be run again for a certificate.
            config.auth_info.exec = None;
        }
        let service = ServiceBuilder::new()
            .layer(config.base_uri_layer())
            .option_layer(token.map(AsyncFilterLayer::new))
            .option_layer(credentials)
            .layer(config.extra_headers_layer().map_err(client::Error::from)?)
            .map_err(BoxError::from)
            .service(transport::new(&config, proxy)?);
        Ok(Client::new(service, config.default_namespace))
    }
}

/// kube's layer for a token or a password. Its error for a failed plugin would show the plugin's standard output,
/// which may hold a token.
fn credentials(config: &Config) -> Result<Option<AuthLayer>> {
    let (error, plugin) = match (config.auth_layer(), &config.auth_info.exec) {
        (Err(kube::Error::Auth(error)), Some(plugin)) => (error, plugin),
        (layer, _) => return Ok(layer.map_err(client::Error::from)?),
    };
    let name = plugin.command.as_deref().unwrap_or_default();
    let hint = plugin.install_hint.as_deref().unwrap_or_default();
    let message = match error {
        AuthError::AuthExecStart(error) => format!("cannot be run: {error}. {hint}"),
        AuthError::AuthExecRun { out, .. } => {
            format!("ended with {}. {}", out.status, String::from_utf8_lossy(&out.stderr))
        }
        AuthError::AuthExecParse(_) => "did not print an ExecCredential".to_owned(),
        error => format!("failed: {error}"),
    };
    bail!("the exec plugin {name} {}", message.trim_end())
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
