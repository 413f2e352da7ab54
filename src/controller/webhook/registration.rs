//! Keeps this replica's part of the MutatingWebhookConfiguration, and knows its token.

use std::{convert::Infallible, io, sync::Arc, time::Duration};

use k8s_openapi::api::admissionregistration::v1::MutatingWebhookConfiguration;
use kube::{
    Api,
    api::{Patch, PatchParams},
    core::ApiResource,
};
use parking_lot::RwLock;
use serde::Deserialize;
use serde_json::{Value, json};
use statline_core::{overlay::ownership::MANAGER, reconcile::retry::Retry};
use subtle::ConstantTimeEq;
use tokio::{
    sync::watch::{Receiver, Sender},
    time::{Instant, sleep, sleep_until, timeout},
};
use tracing::{debug, warn};

use super::webhooks::{self, Replica, TOKEN_BYTES};
use crate::{
    cluster::{
        Class, Error, Listing, Raw, timed,
        watch::{Change, ErrorLog, Watches},
    },
    controller::Context,
};

/// In a rolling upgrade, the Pods of the chart before have stopped by then.
const EARLIER_PODS_GONE: Duration = Duration::from_secs(20);
/// Another writer may keep undoing our change, as cert-manager does while the chart is switched over to it.
const BETWEEN_WRITES: Duration = Duration::from_millis(500);
const LEAVING: Duration = Duration::from_secs(2);

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Configuration {
    metadata: kube::core::ObjectMeta,
    webhooks: Vec<Value>,
}

pub struct Registration {
    context: Arc<Context>,
    api: Api<Raw>,
    name: String,
    replica: Replica,
    token: RwLock<Option<String>>,
    /// True from the first time that the server would call this replica and trust it, or has no such configuration.
    registered: Sender<bool>,
}

impl Registration {
    /// `certificate` is this replica's own, in PEM, if it has made one.
    pub fn new(context: Arc<Context>, name: &str, certificate: Option<String>) -> io::Result<Self> {
        let mut random = [0; TOKEN_BYTES];
        getrandom::getrandom(&mut random).map_err(|error| io::Error::other(format!("cannot make a token: {error}")))?;
        let spare_token = format!("{:032x}", u128::from_be_bytes(random));
        Ok(Self {
            api: Raw::api(&context.client, &resource(), None),
            name: name.to_owned(),
            replica: Replica { name: context.settings.identity.clone(), certificate, spare_token },
            token: RwLock::default(),
            registered: Sender::new(false),
            context,
        })
    }

    pub fn registered(&self) -> Receiver<bool> {
        self.registered.subscribe()
    }

    pub fn is_token(&self, offered: &str) -> bool {
        self.token.read().as_ref().is_some_and(|token| token.as_bytes().ct_eq(offered.as_bytes()).into())
    }

    pub async fn keep(&self) -> Infallible {
        let context = &self.context;
        let latest = Sender::new(None);
        let (mut updates, mut leading) = (latest.subscribe(), context.leading.subscribe());
        let listing = Listing { fields: Some(format!("metadata.name={}", self.name)), ..Listing::all(resource()) };
        let watches = Watches::new(context.client.clone(), context.tasks.clone());
        let _subscription = watches.subscribe(listing, publish_to(latest.clone()));

        let earlier_pods_gone = Instant::now() + EARLIER_PODS_GONE;
        let mut retry = Retry::default();
        loop {
            let live = updates.borrow_and_update().clone();
            let is_early = Instant::now() < earlier_pods_gone;
            let drops_earlier = *leading.borrow_and_update() && !is_early;
            if let Some(live) = live {
                match self.reconcile(&live, drops_earlier).await {
                    Ok(()) => retry = Retry::default(),
                    // The watch brings the version that won.
                    Err(error) if error.class == Class::Conflict => {}
                    Err(error) => {
                        let was_lasting = retry.is_lasting();
                        sleep(retry.failed()).await;
                        if retry.is_lasting() && !was_lasting {
                            warn!("cannot update the MutatingWebhookConfiguration {}: {error}", self.name);
                        }
                        continue;
                    }
                }
            }
            tokio::select! {
                _ = updates.changed() => {}
                _ = leading.changed() => {}
                () = sleep_until(earlier_pods_gone), if is_early => {}
            }
        }
    }

    async fn reconcile(&self, live: &Configuration, drops_earlier: bool) -> Result<(), Error> {
        let mut desired = self.replica.joined(&live.webhooks);
        if drops_earlier {
            desired.retain(|webhook| !webhooks::is_earlier(webhook));
        }
        *self.token.write() = webhooks::token(&desired);
        if desired == live.webhooks {
            self.registered.send_replace(true);
            return Ok(());
        }
        self.write(live, &desired).await?;
        if *self.registered.borrow() {
            sleep(BETWEEN_WRITES).await;
        }
        Ok(())
    }

    /// Takes this replica's certificate out of the bundle. If that fails, no key is left that fits it.
    pub async fn leave(&self) {
        let leave = async {
            loop {
                let live = decode(&timed(self.api.get(&self.name)).await?);
                let desired = self.replica.left(&live.webhooks);
                if desired == live.webhooks {
                    return Ok(());
                }
                match self.write(&live, &desired).await {
                    Err(error) if error.class == Class::Conflict => {}
                    result => return result,
                }
            }
        };
        if let Ok(Err(error)) = timeout(LEAVING, leave).await {
            debug!("this replica's certificate stays in the bundle: {error}");
        }
    }

    async fn write(&self, live: &Configuration, webhooks: &[Value]) -> Result<(), Error> {
        let patch = json!({ "metadata": { "resourceVersion": live.metadata.resource_version }, "webhooks": webhooks });
        timed(self.api.patch(&self.name, &PatchParams::apply(MANAGER), &Patch::Merge(patch))).await.map(drop)
    }
}

/// It is read as JSON, so that a field of a later Kubernetes is written back as it was.
fn resource() -> ApiResource {
    ApiResource::erase::<MutatingWebhookConfiguration>(&())
}

fn decode(object: &Raw) -> Configuration {
    serde_json::from_str(object.json()).unwrap_or_default()
}

/// Publishes the configuration: `None` while it is not known, and one with no webhooks if there is none.
fn publish_to(latest: Sender<Option<Configuration>>) -> impl FnMut(&Change) + Send {
    let mut error_log = ErrorLog::default();
    move |change| {
        error_log.observe("its MutatingWebhookConfiguration", change);
        latest.send_modify(|latest| match change {
            Change::Lost(_) => *latest = None,
            Change::Put(object) => *latest = Some(decode(object)),
            Change::Gone(_) => *latest = Some(Configuration::default()),
            Change::Listed => *latest = Some(latest.take().unwrap_or_default()),
        });
    }
}
