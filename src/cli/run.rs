//! `statline run`: starts the tasks, and ends the process when one of them ends.

use std::{
    net::{IpAddr, TcpListener},
    path::PathBuf,
    sync::Arc,
    time::Duration,
};

use anyhow::{Context as _, Result, anyhow};
use axum_server::{accept::NoDelayAcceptor, tls_rustls::RustlsAcceptor};
use jiff::SignedDuration;
use tokio::{
    signal::unix::{SignalKind, signal},
    task::JoinSet,
};
use tracing::info;

use super::{Rules, connect::Connection, duration};
use crate::{
    admission::{self, tls::Certificate},
    controller::{self, Context, Settings, leader::Election},
    telemetry::{self, LogFormat},
};

/// The API server goes on calling a stopping replica until it hears that the endpoint is gone.
const DRAIN: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    connection: Connection,
    #[command(flatten)]
    rules: Rules,
    /// Show the built-in view of k0rdent's ClusterDeployments
    #[arg(long, value_name = "BOOL", default_value_t = true, action = clap::ArgAction::Set)]
    k0rdent: bool,
    /// How log lines look; RUST_LOG sets the level
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    log_format: LogFormat,

    /// Only objects in this namespace
    #[arg(short, long, help_heading = "Scope")]
    namespace: Option<String>,
    /// Only target objects that match this label selector
    #[arg(short = 'l', long, help_heading = "Scope")]
    selector: Option<String>,
    /// Write the CRDs and the policies' status. Of several scoped instances, one does
    #[arg(long, value_name = "BOOL", default_value_t = true, action = clap::ArgAction::Set, help_heading = "Scope")]
    keep_overlays: bool,

    /// The address to listen on
    #[arg(long, value_name = "IP", default_value = "127.0.0.1", help_heading = "Listeners")]
    bind_address: IpAddr,
    /// Serve /healthz, /readyz and /metrics on this port
    #[arg(long, value_name = "PORT", help_heading = "Listeners")]
    http_port: Option<u16>,
    /// Serve the admission webhook on this port
    #[arg(long, value_name = "PORT", requires_all = ["tls_cert", "tls_key"], help_heading = "Listeners")]
    webhook_port: Option<u16>,
    /// The webhook's certificate, in PEM; reloaded when it changes
    #[arg(long, value_name = "FILE", requires = "webhook_port", help_heading = "Listeners")]
    tls_cert: Option<PathBuf>,
    /// The certificate's key, in PEM
    #[arg(long, value_name = "FILE", requires = "webhook_port", help_heading = "Listeners")]
    tls_key: Option<PathBuf>,
    /// With the webhook: how long to wait for the owner's own write to carry a change
    #[arg(long, value_name = "DURATION", default_value = "2s", value_parser = duration, help_heading = "Listeners")]
    grace_period: SignedDuration,

    /// Write only while holding the Lease of this name
    #[arg(long, value_name = "NAME", help_heading = "Leader election")]
    lease: Option<String>,
    /// The Lease's namespace [default: the kubeconfig's]
    #[arg(long, value_name = "NAMESPACE", env = "POD_NAMESPACE", help_heading = "Leader election")]
    lease_namespace: Option<String>,
    /// This replica's name in the Lease [default: made up]
    #[arg(long, value_name = "NAME", env = "POD_NAME", help_heading = "Leader election")]
    identity: Option<String>,
}

pub async fn run(args: Args) -> Result<()> {
    telemetry::init_logs(args.log_format);
    let (client, minor) = args.connection.open().await?;
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let lease_namespace = args.lease_namespace.as_deref().unwrap_or(client.default_namespace()).to_owned();
    let context = Context::new(client, args.settings(minor));
    info!(version = env!("CARGO_PKG_VERSION"), admission = context.settings.admission, "starting");

    let mut tasks = listen(&args, &context).await?;
    let cx = context.clone();
    tasks.spawn(async move { anyhow!(controller::run(cx).await) });
    let mut election = args.lease.as_ref().map(|name| Election::new(&context, &lease_namespace, name));
    context.leading.send_replace(election.is_none());

    let death = tokio::select! {
        Some(result) = tasks.join_next() => Some(result.unwrap_or_else(Into::into)),
        Some(_) = async { Some(election.as_mut()?.campaign(&context).await) } => None,
        _ = terminate.recv() => None,
        _ = interrupt.recv() => None,
    };
    info!("stopping");
    context.leading.send_replace(false);
    if let Some(election) = election {
        election.resign().await;
    }
    if let Some(error) = death {
        return Err(error.context("a task died"));
    }
    if context.settings.admission {
        tokio::time::sleep(DRAIN).await;
    }
    Ok(())
}

impl Args {
    fn settings(&self, server_minor: u32) -> Settings {
        let admission = self.webhook_port.is_some();
        let made_up = || format!("statline-{}-{}", std::process::id(), jiff::Timestamp::now().subsec_nanosecond());
        Settings {
            built_in: self.k0rdent.then(|| self.rules.built_in()),
            namespace: self.namespace.clone().filter(|namespace| !namespace.is_empty()),
            selector: self.selector.clone().filter(|selector| !selector.is_empty()),
            keeps_overlays: self.keep_overlays,
            admission,
            grace: if admission { self.grace_period.unsigned_abs() } else { Duration::ZERO },
            identity: self.identity.clone().unwrap_or_else(made_up),
            // Until 1.32 a feature gate decides.
            drops_selectable: server_minor < 32,
        }
    }
}

/// Each task runs until it has an error to return.
async fn listen(args: &Args, context: &Arc<Context>) -> Result<JoinSet<anyhow::Error>> {
    let bind = |port: u16| {
        let listener = TcpListener::bind((args.bind_address, port)).and_then(|listener| {
            listener.set_nonblocking(true)?;
            axum_server::from_tcp(listener)
        });
        listener.with_context(|| format!("cannot listen on {} port {port}", args.bind_address))
    };
    let ended = |result: std::io::Result<()>| result.map_or_else(Into::into, |()| anyhow!("a listener closed"));

    let mut tasks = JoinSet::new();
    if let Some(port) = args.http_port {
        let server = bind(port)?.serve(controller::routes(context.clone()).into_make_service());
        tasks.spawn(async move { ended(server.await) });
    }
    if let (Some(port), Some(cert), Some(key)) = (args.webhook_port, &args.tls_cert, &args.tls_key) {
        let certificate = Certificate::load(cert.clone(), key.clone()).await;
        let certificate =
            certificate.with_context(|| format!("cannot load {} and {}", cert.display(), key.display()))?;
        let acceptor = RustlsAcceptor::new(certificate.config.clone()).acceptor(NoDelayAcceptor::new());
        let server = bind(port)?.acceptor(acceptor).serve(admission::routes(context.clone()).into_make_service());
        tasks.spawn(async move { ended(server.await) });
        tasks.spawn(async move { match certificate.reload_on_change().await {} });
    }
    Ok(tasks)
}
