//! The controller's listeners, and how they stop.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener},
    path::PathBuf,
    sync::Arc,
    time::Duration,
};

use anyhow::{Context as _, Error, Result, anyhow};
use axum_server::{
    Handle, Server,
    accept::NoDelayAcceptor,
    tls_rustls::{RustlsAcceptor, RustlsConfig},
};
use tokio::{
    task::JoinSet,
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;

use crate::controller::{
    self, Context,
    webhook::{
        self, Registration,
        tls::{self, Certificate},
    },
};

/// The API server goes on calling a stopping replica until it hears that the endpoint is gone.
const DRAIN: Duration = Duration::from_secs(3);
/// For the reviews that are under way after that.
const LAST_REVIEWS: Duration = Duration::from_secs(2);
/// A replica that cannot register its webhook still writes the cells.
const REGISTERING: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
#[group(id = "listeners")]
#[command(group = clap::ArgGroup::new("certificate").args(["tls_cert", "webhook_host"]))]
#[command(next_help_heading = "Listeners")]
pub struct Args {
    /// The address to listen on; :: is every address, of both families
    #[arg(long, value_name = "IP", default_value = "127.0.0.1")]
    bind_address: IpAddr,
    /// Serve /healthz, /startupz, /readyz and /metrics on this port
    #[arg(long, value_name = "PORT")]
    http_port: Option<u16>,
    /// Serve the admission webhook on this port
    #[arg(long, value_name = "PORT", requires = "certificate")]
    pub webhook_port: Option<u16>,
    /// Give this MutatingWebhookConfiguration a secret path, and tell callers without it nothing [default: answer anybody]
    #[arg(long, value_name = "NAME", requires = "webhook_port")]
    pub webhook_configuration: Option<String>,
    /// Make a certificate for this name, and add it to that configuration's caBundle
    #[arg(long, value_name = "HOST", requires = "webhook_configuration")]
    webhook_host: Option<String>,
    /// Or the webhook's certificate, in PEM; reloaded when it changes
    #[arg(long, value_name = "FILE", requires_all = ["webhook_port", "tls_key"])]
    tls_cert: Option<PathBuf>,
    /// The certificate's key, in PEM
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
}

/// They are opened before the cluster is asked anything, so that an early probe waits and is not refused.
pub struct Sockets {
    http: Option<Server<SocketAddr>>,
    webhook: Option<Server<SocketAddr>>,
}

impl Sockets {
    pub fn open(args: &Args) -> Result<Self> {
        let open = |port: Option<u16>| port.map(|port| bind(args.bind_address, port)).transpose();
        Ok(Self { http: open(args.http_port)?, webhook: open(args.webhook_port)? })
    }
}

#[derive(Default)]
pub struct Listeners {
    /// Each runs until it has an error to return.
    tasks: JoinSet<Error>,
    stopping: CancellationToken,
    webhook: Option<Handle<SocketAddr>>,
    registration: Option<Arc<Registration>>,
}

impl Listeners {
    pub async fn start(args: &Args, sockets: Sockets, context: &Arc<Context>) -> Result<Self> {
        let ended = |result: io::Result<()>| result.map_or_else(Into::into, |()| anyhow!("a listener closed"));
        let mut listeners = Self::default();
        if let Some(server) = sockets.webhook {
            let (config, own_certificate) = listeners.certificate(args, context).await?;
            if let Some(name) = &args.webhook_configuration {
                let registration = Arc::new(Registration::new(context.clone(), name, own_certificate)?);
                listeners.registration = Some(registration.clone());
                listeners.tasks.spawn(async move { match registration.keep().await {} });
            }
            let acceptor = RustlsAcceptor::new(config).acceptor(NoDelayAcceptor::new());
            let server = server.acceptor(acceptor).handle(listeners.webhook.insert(Handle::new()).clone());
            let routes = webhook::routes(context.clone(), listeners.registration.clone(), listeners.stopping.clone());
            listeners.tasks.spawn(async move { ended(server.serve(routes.into_make_service()).await) });
        }
        let registered = listeners.registration.as_ref().map(|registration| registration.registered());
        if let Some(server) = sockets.http {
            let routes = controller::routes(context.clone(), registered.clone(), listeners.stopping.clone());
            listeners.tasks.spawn(async move { ended(server.serve(routes.into_make_service()).await) });
        }
        // The keeper's first write to a CRD goes through the webhook if it can.
        if let Some(mut registered) = registered {
            timeout(REGISTERING, registered.wait_for(|registered| *registered)).await.ok();
        }
        Ok(listeners)
    }

    /// What the webhook serves, and the certificate in PEM if it is this replica's own.
    async fn certificate(&mut self, args: &Args, context: &Context) -> Result<(RustlsConfig, Option<String>)> {
        let (Some(cert), Some(key)) = (&args.tls_cert, &args.tls_key) else {
            let host = args.webhook_host.as_deref().unwrap_or_default();
            let made = tls::self_signed(host, &context.settings.identity).await;
            let (config, certificate) = made.with_context(|| format!("cannot make a certificate for {host}"))?;
            return Ok((config, Some(certificate)));
        };
        let certificate = Certificate::load(cert.clone(), key.clone()).await;
        let certificate =
            certificate.with_context(|| format!("cannot load {} and {}", cert.display(), key.display()))?;
        let config = certificate.config.clone();
        self.tasks.spawn(async move { match certificate.reload_on_change().await {} });
        Ok((config, None))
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

    pub async fn drain(mut self) {
        let Some(webhook) = &self.webhook else { return };
        sleep(DRAIN).await;
        webhook.graceful_shutdown(Some(LAST_REVIEWS));
        let closed = async {
            while webhook.connection_count() > 0 {
                sleep(Duration::from_millis(20)).await;
            }
        };
        timeout(LAST_REVIEWS, closed).await.ok();
        // One of them would put the certificate back.
        self.tasks.shutdown().await;
        if let Some(registration) = &self.registration {
            registration.leave().await;
        }
    }
}

fn bind(address: IpAddr, port: u16) -> Result<Server<SocketAddr>> {
    let mut listener = TcpListener::bind((address, port));
    // A kernel that was started without IPv6 has no such sockets.
    let lacks_ipv6 = listener.as_ref().is_err_and(|error| error.raw_os_error() == Some(libc::EAFNOSUPPORT));
    if address == Ipv6Addr::UNSPECIFIED && lacks_ipv6 {
        listener = TcpListener::bind((Ipv4Addr::UNSPECIFIED, port));
    }
    let server = listener.and_then(|listener| {
        listener.set_nonblocking(true)?;
        axum_server::from_tcp(listener)
    });
    server.with_context(|| format!("cannot listen on {address} port {port}"))
}
