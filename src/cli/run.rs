//! `statline run`: starts the tasks, and ends the process when one of them ends.

use std::time::Duration;

use anyhow::{Result, anyhow};
use jiff::SignedDuration;
use tokio::{
    signal::unix::{SignalKind, signal},
    time::timeout,
};
use tracing::info;

use super::{
    flags::{Views, duration},
    listen::{self, Listeners, Sockets},
    restore,
};
use crate::{
    allocator,
    cluster::{
        connect::{self, Connection, Trust},
        watch::region::Region,
    },
    controller::{
        self, Context, Settings,
        installation::{cleanup_role, deployment::Deployment},
        leader::Election,
        telemetry::{self, LogFormat},
        webhook::probe::Probe,
    },
};

/// A replica that is cut off from the API server must not be slow to stop.
const LAST_LOOK: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    connection: Connection,
    #[command(flatten)]
    views: Views,
    /// How log lines look; RUST_LOG sets the level
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    log_format: LogFormat,
    /// Add a few series for each object that has a shortStatus to /metrics
    #[arg(long)]
    object_metrics: bool,

    /// Only objects in this namespace
    #[arg(short, long, help_heading = "Scope")]
    namespace: Option<String>,
    /// Only target objects that match this label selector
    #[arg(short = 'l', long, help_heading = "Scope")]
    selector: Option<String>,
    /// Write the CRDs and the policies' status. Of several scoped instances, one does
    #[arg(long, value_name = "BOOL", default_value_t = true, action = clap::ArgAction::Set, help_heading = "Scope")]
    keep_overlays: bool,

    #[command(flatten)]
    listeners: listen::Args,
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

    /// The Deployment that this runs in, beside the Lease. If it is deleted in the foreground, the leader runs `restore`
    #[arg(long, value_name = "NAME", help_heading = "Cleaning up")]
    deployment: Option<String>,
    /// Keep the rights to take each overlay off in this ClusterRole, so that they outlast a policy's own
    #[arg(long, value_name = "NAME", help_heading = "Cleaning up")]
    cleanup_role: Option<String>,
}

pub async fn run(args: Args) -> Result<()> {
    telemetry::init_logs(args.log_format);
    let mut regions = Vec::new();
    for flag in args.views.view_flags.regions()? {
        // Whoever can write the mounted Secret must not get to run a program here, or to read the Pod's own token.
        let connect = |path: &_| connect::from_file(path, Trust::SelfContained);
        regions.push(Region { name: flag.name.clone(), kubeconfig: flag.kubeconfig.clone(), connect });
    }
    let sockets = Sockets::open(&args.listeners)?;
    let (client, minor) = args.connection.open().await?;
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let lease_namespace = args.lease_namespace.as_deref().unwrap_or(client.default_namespace()).to_owned();
    let settings = args.settings(minor);
    let is_scoped = settings.namespace.is_some() || settings.selector.is_some();
    let context = Context::new(client, settings, crate::built_in::views(args.views.options(is_scoped)), regions);
    info!(version = env!("CARGO_PKG_VERSION"), admission = context.settings.admission, "starting");

    let mut listeners = Listeners::start(&args.listeners, sockets, &context).await?;
    // It goes on while the webhook drains, which needs its caches.
    let _trimming = context.tasks.spawn(allocator::keep_trimming());
    let mut controller = context.tasks.spawn(controller::run(context.clone()));
    let deployment = args.deployment.as_ref().map(|name| Deployment::new(&context.client, &lease_namespace, name));
    let _probing =
        args.probe(&lease_namespace, &deployment).map(|probe| context.tasks.spawn(probe.run(context.clone())));
    let _keeping_rights = args.cleanup_role.map(|name| context.tasks.spawn(cleanup_role::keep(context.clone(), name)));
    let mut election = args.lease.map(|name| Election::new(&context, &lease_namespace, &name, deployment.clone()));
    context.leading.send_replace(election.is_none());

    let death = tokio::select! {
        error = listeners.failure() => Some(error),
        _ = &mut controller => Some(anyhow!("it panicked")),
        Some(_) = async { Some(election.as_mut()?.campaign(&context).await) } => None,
        _ = terminate.recv() => None,
        _ = interrupt.recv() => None,
    };
    info!("stopping");
    listeners.begin_to_drain();
    let was_leading = context.leading.send_replace(false);
    if let Some(election) = election {
        election.resign().await;
    }
    if let Some(error) = death {
        return Err(error.context("a task died"));
    }
    listeners.drain().await;
    controller.abort();

    // Argo CD before 3.3 runs no hook ahead of a deletion, so this is the only moment that it gives us.
    if was_leading
        && context.settings.keeps_overlays
        && let Some(deployment) = deployment
        && timeout(LAST_LOOK, deployment.is_being_deleted()).await == Ok(Ok(true))
    {
        info!("the Deployment is being deleted, so the overlays come off");
        restore::everywhere(&context.client).await?;
    }
    Ok(())
}

impl Args {
    /// `None` unless the webhooks are the chart's, which has one for this.
    fn probe(&self, namespace: &str, deployment: &Option<Deployment>) -> Option<Probe> {
        self.listeners.webhook_configuration.as_ref()?;
        Some(Probe {
            namespace: namespace.to_owned(),
            lease: self.lease.clone()?,
            port: self.listeners.webhook_port?,
            deployment: deployment.clone(),
        })
    }

    fn settings(&self, server_minor: u32) -> Settings {
        let admission = self.listeners.webhook_port.is_some();
        let made_up = || format!("statline-{}-{}", std::process::id(), jiff::Timestamp::now().subsec_nanosecond());
        Settings {
            object_metrics: self.object_metrics,
            namespace: self.namespace.clone().filter(|namespace| !namespace.is_empty()),
            selector: self.selector.clone().filter(|selector| !selector.is_empty()),
            keeps_overlays: self.keep_overlays,
            admission,
            is_a_release: self.cleanup_role.is_some(),
            grace: if admission { self.grace_period.unsigned_abs() } else { Duration::ZERO },
            identity: self.identity.clone().unwrap_or_else(made_up),
            // Until 1.32 a feature gate decides.
            drops_selectable: server_minor < 32,
        }
    }
}
