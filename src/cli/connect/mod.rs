//! Finds the cluster as kubectl does.
//!
//! kube's own client differs from kubectl in how it merges files, chooses a proxy, trusts a certificate and gets a
//! token, so each of those has a module here, and the client is put together from kube's layers.

mod kubeconfig;
mod oidc;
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

use self::{proxy::Proxy, token::Token};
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

struct Found {
    config: Config,
    proxy: Option<Proxy>,
    /// The kubeconfig that the user is from.
    user_file: Option<PathBuf>,
}

impl Connection {
    /// A client that has had an answer, and the server's minor version.
    pub async fn open(&self) -> Result<(Client, u32)> {
        let Found { config, proxy, user_file } = self.find().context("cannot find a cluster")?;
        let mut place = config.cluster_url.to_string();
        if let Some(proxy) = &proxy {
            place = format!("{place} through the proxy {}", proxy.uri());
        }
        let client = build(config, proxy, user_file.as_deref()).context("cannot use the kubeconfig")?;
        let version = client::timed(client.apiserver_version()).await;
        let minor = version.with_context(|| format!("cannot reach the cluster at {place}"))?.minor;
        Ok((client, minor.trim_end_matches('+').parse().unwrap_or(0)))
    }

    fn find(&self) -> Result<Found> {
        let context = self.context.as_deref().filter(|name| !name.is_empty());
        if let Some(found) = kubeconfig::find(self.kubeconfig.as_deref(), context)? {
            return Ok(found);
        }
        if std::env::var_os("KUBERNETES_SERVICE_HOST").is_none() {
            bail!("KUBECONFIG is not set, ~/.kube/config has no cluster, and this is not a Pod");
        }
        let config = Config::incluster().map_err(|error| anyhow!("the Pod's ServiceAccount: {error}"))?;
        Ok(Found { config, proxy: None, user_file: None })
    }
}

/// It makes no retries, since kube's would hide a failure for hours.
fn build(mut config: Config, proxy: Option<Proxy>, user_file: Option<&Path>) -> Result<Client> {
    let token = Token::take_from(&mut config.auth_info, user_file)?;
    let other_credentials = other_credentials(&config)?;
    if other_credentials.is_some() {
        // It gave a token, and need not be run again for a certificate.
        config.auth_info.exec = None;
    }
    let service = ServiceBuilder::new()
        .layer(config.base_uri_layer())
        .option_layer(token.map(AsyncFilterLayer::new))
        .option_layer(other_credentials)
        .layer(config.extra_headers_layer().map_err(client::Error::from)?)
        .map_err(BoxError::from)
        .service(transport::new(&config, proxy)?);
    Ok(Client::new(service, config.default_namespace))
}

/// A password, or an exec plugin's token.
fn other_credentials(config: &Config) -> Result<Option<AuthLayer>> {
    let (error, plugin) = match (config.auth_layer(), &config.auth_info.exec) {
        (Err(kube::Error::Auth(error)), Some(plugin)) => (error, plugin),
        (layer, _) => return Ok(layer.map_err(client::Error::from)?),
    };
    let name = plugin.command.as_deref().unwrap_or_default();
    let hint = plugin.install_hint.as_deref().unwrap_or_default();
    let message = match error {
        AuthError::AuthExecStart(error) => format!("cannot be run: {error}. {hint}"),
        // Its standard output may hold a token.
        AuthError::AuthExecRun { out, .. } => {
            format!("ended with {}. {}", out.status, String::from_utf8_lossy(&out.stderr))
        }
        AuthError::AuthExecParse(_) => "did not print an ExecCredential".to_owned(),
        error => format!("failed: {error}"),
    };
    bail!("the exec plugin {name} {}", message.trim_end())
}
