//! Finds the cluster as kubectl does.

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, Result, anyhow};
use kube::{
    Client, Config,
    api::ListParams,
    config::{KubeConfigOptions, Kubeconfig},
};
use serde::de::DeserializeOwned;

use crate::client;

#[derive(clap::Args)]
pub struct Connection {
    /// The kubeconfig to use [default: $KUBECONFIG, ~/.kube/config, or the Pod's ServiceAccount]
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// The kubeconfig context to use
    #[arg(long, value_name = "NAME")]
    context: Option<String>,
}

impl Connection {
    /// A client that has had an answer, and the server's minor version.
    pub async fn open(&self) -> Result<(Client, u32)> {
        let mut config = self.config().await.map_err(|error| anyhow!("cannot find a cluster: {error}"))?;
        // The built-in retries would hide a failure for hours.
        config.default_retry = false;
        config.read_timeout = Some(client::READ_TIMEOUT);
        config.connect_timeout = Some(Duration::from_secs(10));
        let url = config.cluster_url.clone();
        let client = Client::try_from(config).map_err(client::Error::from).context("cannot use the kubeconfig")?;
        let version = client::timed(client.apiserver_version()).await;
        let minor = version.with_context(|| format!("cannot reach the cluster at {url}"))?.minor;
        Ok((client, minor.trim_end_matches('+').parse().unwrap_or(0)))
    }

    async fn config(&self) -> Result<Config> {
        let options = KubeConfigOptions { context: self.context.clone(), ..KubeConfigOptions::default() };
        Ok(match &self.kubeconfig {
            Some(path) => Config::from_custom_kubeconfig(Kubeconfig::read_from(path)?, &options).await?,
            None if self.context.is_some() => Config::from_kubeconfig(&options).await?,
            None => Config::infer().await?,
        })
    }
}

/// Hands over every object, a page at a time.
pub async fn list<K>(api: &kube::Api<K>, mut each: impl FnMut(K) -> Result<()>) -> Result<()>
where
    K: Clone + DeserializeOwned + std::fmt::Debug + kube::Resource,
{
    let mut params = ListParams::default().limit(client::PAGE_SIZE);
    loop {
        let page = client::timed(api.list(&params)).await?;
        params.continue_token = page.metadata.continue_.filter(|token| !token.is_empty());
        page.items.into_iter().try_for_each(&mut each)?;
        if params.continue_token.is_none() {
            return Ok(());
        }
    }
}
