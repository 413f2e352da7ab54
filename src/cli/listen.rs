//! The controller's listeners, and how they stop.

use std::{
    net::{IpAddr, SocketAddr, TcpListener},
    path::PathBuf,
    sync::Arc,
    time::Duration,
};

use anyhow::{Context as _, Error, Result, anyhow};
use axum_server::{Handle, Server, accept::NoDelayAcceptor, tls_rustls::RustlsAcceptor};
use tokio::{task::JoinSet, time::sleep};
use tokio_util::sync::CancellationToken;

use crate::{
    admission::{self, tls::Certificate},
    controller::{self, Context},
};

/// The API server goes on calling a stopping replica until it hears that the endpoint is gone.
const DRAIN: Duration = Duration::from_secs(3);
/// For the reviews that are under way after that.
const LAST_REVIEWS: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
#[group(id = "listeners")]
#[command(next_help_heading = "Listeners")]
pub struct Args {
    /// The address to listen on
    #[arg(long, value_name = "IP", default_value = "127.0.0.1")]
    bind_address: IpAddr,
    /// Serve /healthz, /readyz and /metrics on this port
    #[arg(long, value_name = "PORT")]
    http_port: Option<u16>,
    /// Serve the admission webhook on this port
    #[arg(long, value_name = "PORT", requires_all = ["tls_cert", "tls_key"])]
    pub webhook_port: Option<u16>,
    /// The webhook's certificate, in PEM; reloaded when it changes
    #[arg(long, value_name = "FILE", requires = "webhook_port")]
    tls_cert: Option<PathBuf>,
    /// The certificate's key, in PEM
    #[arg(long, value_name = "FILE", requires = "webhook_port")]
    tls_key: Option<PathBuf>,
}

#[derive(Default)]
pub struct Listeners {
    /// Each runs until it has an error to return.
    tasks: JoinSet<Error>,
    stopping: CancellationToken,
    webhook: Option<Handle<SocketAddr>>,
}

impl Listeners {
    pub async fn start(args: &Args, context: &Arc<Context>) -> Result<Self> {
        let ended = |result: std::io::Result<()>| result.map_or_else(Into::into, |()| anyhow!("a listener closed"));
        let mut listeners = Self::default();
        if let Some(port) = args.http_port {
            let routes = controller::routes(context.clone(), listeners.stopping.clone());
            let server = bind(args.bind_address, port)?.serve(routes.into_make_service());
            listeners.tasks.spawn(async move { ended(server.await) });
        }
        if let (Some(port), Some(cert), Some(key)) = (args.webhook_port, &args.tls_cert, &args.tls_key) {
            let certificate = Certificate::load(cert.clone(), key.clone()).await;
            let certificate =
                certificate.with_context(|| format!("cannot load {} and {}", cert.display(), key.display()))?;
            let acceptor = RustlsAcceptor::new(certificate.config.clone()).acceptor(NoDelayAcceptor::new());
            let handle = listeners.webhook.insert(Handle::new()).clone();
            let routes = admission::routes(context.clone(), listeners.stopping.clone());
            let server = bind(args.bind_address, port)?.acceptor(acceptor).handle(handle);
            listeners.tasks.spawn(async move { ended(server.serve(routes.into_make_service()).await) });
            listeners.tasks.spawn(async move { match certificate.reload_on_change().await {} });
        }
        Ok(listeners)
    }

    pub async fn failure(&mut self) -> Error {
        match self.tasks.join_next().await {
            Some(result) => result.unwrap_or_else(Into::into),
            None => std::future::pending().await,
        }
    }

    /// From now on the replica is not ready, and each answer of the webhook closes its connection.
    pub fn begin_to_drain(&self) {
        self.stopping.cancel();
    }

    pub async fn drain(self) {
        let Some(webhook) = &self.webhook else { return };
        sleep(DRAIN).await;
        webhook.graceful_shutdown(Some(LAST_REVIEWS));
        let closed = async {
            while webhook.connection_count() > 0 {
                sleep(Duration::from_millis(20)).await;
            }
        };
        tokio::time::timeout(LAST_REVIEWS, closed).await.ok();
    }
}

fn bind(address: IpAddr, port: u16) -> Result<Server<SocketAddr>> {
    let listener = TcpListener::bind((address, port)).and_then(|listener| {
        listener.set_nonblocking(true)?;
        axum_server::from_tcp(listener)
    });
    listener.with_context(|| format!("cannot listen on {address} port {port}"))
}
