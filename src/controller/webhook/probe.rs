//! Finds out whether the API server can call the webhook. It fails open, so nothing else would tell.
//!
//! The leader makes a dry run of a Lease that only the chart's probe webhook selects. Whichever replica is called adds
//! a label, which shows in the server's reply.

use std::{
    collections::BTreeMap,
    sync::Arc,
    time::{Duration, Instant},
};

use k8s_openapi::api::coordination::v1::Lease;
use kube::{
    Api, ResourceExt,
    api::{ObjectMeta, PostParams},
};
use serde_json::json;
use tokio::time::sleep;
use tracing::{debug, info, warn};

use crate::{
    cluster::{Error, timed},
    controller::{Context, installation::deployment::Deployment},
};

/// The webhook selects by this label, whose value tells the releases of one namespace apart.
const LABEL: &str = "statline.dev/probe";
const ANSWERED: &str = "answered";

const PERIOD: Duration = Duration::from_secs(30);
const AFTER_A_FAILURE: Duration = Duration::from_secs(5);
/// At a first start no Pod is ready, which can last as long as readiness waits for the related kinds.
const PATIENCE: Duration = Duration::from_secs(45);
/// The shortest timeout that a webhook can have.
const TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Cause {
    Timeout,
    Refused,
}

pub struct Probe {
    pub namespace: String,
    /// The name of the release's own Lease.
    pub lease: String,
    pub port: u16,
    /// What an Event is about.
    pub deployment: Option<Deployment>,
}

/// The webhook's answer to a probe.
pub fn answer() -> String {
    json!([{ "op": "add", "path": format!("/metadata/labels/{ANSWERED}"), "value": "true" }]).to_string()
}

impl Probe {
    pub async fn run(self, context: Arc<Context>) {
        let mut leading = context.leading.subscribe();
        loop {
            leading.wait_for(|leads| *leads).await.ok();
            tokio::select! {
                _ = leading.wait_for(|leads| !*leads) => {}
                () = self.while_leading(&context) => {}
            }
            context.metrics.webhook_unreachable.clear();
        }
    }

    async fn while_leading(&self, context: &Context) {
        let mut failing_since = None;
        let mut is_reported = false;
        show(context, None);
        loop {
            let outcome = self.call(context).await;
            match &outcome {
                Ok(None) => {
                    if is_reported {
                        info!("the API server can call the webhook again");
                    }
                    (failing_since, is_reported) = (None, false);
                    show(context, None);
                }
                Ok(Some(cause)) => {
                    if failing_since.get_or_insert_with(Instant::now).elapsed() > PATIENCE && !is_reported {
                        self.report(context, *cause).await;
                        is_reported = true;
                    }
                }
                Err(error) => debug!("cannot probe the webhook: {error}"),
            }
            sleep(if outcome == Ok(None) { PERIOD } else { AFTER_A_FAILURE }).await;
        }
    }

    /// `None` if a replica answered.
    async fn call(&self, context: &Context) -> Result<Option<Cause>, Error> {
        let labels = BTreeMap::from([(LABEL.to_owned(), self.lease.clone())]);
        let name = format!("{}-probe", self.lease);
        let lease = Lease {
            metadata: ObjectMeta { name: Some(name), labels: Some(labels), ..ObjectMeta::default() },
            spec: None,
        };
        let leases: Api<Lease> = Api::namespaced(context.client.clone(), &self.namespace);
        let started = Instant::now();
        let reply = timed(leases.create(&PostParams { dry_run: true, field_manager: None }, &lease)).await?;
        if reply.labels().contains_key(ANSWERED) {
            return Ok(None);
        }
        Ok(Some(if started.elapsed() >= TIMEOUT { Cause::Timeout } else { Cause::Refused }))
    }

    async fn report(&self, context: &Context, cause: Cause) {
        let port = self.port;
        let note = match cause {
            Cause::Timeout => format!(
                "the API server's calls to the webhook time out, so each status write of an owner waits for that and \
                 blanks the cells; allow port {port} from the control plane to statline's Pods"
            ),
            Cause::Refused => format!(
                "the API server's calls to the webhook fail at once, so each status write of an owner blanks the \
                 cells; check that a Pod is ready, that port {port} is open to the control plane, and the certificate"
            ),
        };
        warn!("{note}");
        show(context, Some(cause));
        if let Some(deployment) = &self.deployment
            && let Some(subject) = deployment.as_subject().await
        {
            context.warn("WebhookUnreachable", "Probe", &note, subject).await;
        }
    }
}

fn show(context: &Context, found: Option<Cause>) {
    for cause in [Cause::Timeout, Cause::Refused] {
        let gauge = context.metrics.webhook_unreachable.get_or_create(&[("cause", format!("{cause:?}"))]);
        gauge.set((found == Some(cause)).into());
    }
}
