//! Leader election by Lease.
//!
//! It only spares the server duplicate writes: each write is guarded by a resource version, so two leaders for a
//! moment do no harm. kube-lease-manager will not do, as its followers sleep until the Lease expires even if it is
//! released, and its leader does not step down when it cannot renew.

use std::{convert::Infallible, time::Duration};

use futures::TryFutureExt;
use jiff::Timestamp;
use k8s_openapi::{
    api::coordination::v1::{Lease, LeaseSpec},
    apimachinery::pkg::apis::meta::v1::MicroTime,
};
use kube::{
    Api,
    api::{ObjectMeta, PostParams},
};
use tokio::time::{Instant, sleep, timeout};
use tracing::{info, warn};

use super::Context;
use crate::{
    cluster::{Class, Error, classed},
    controller::installation::deployment::Deployment,
};

const LEASE_SECONDS: i32 = 12;
const RENEW: Duration = Duration::from_secs(4);
const POLL: Duration = Duration::from_secs(2);
const CALL_TIMEOUT: Duration = Duration::from_secs(3);
/// A leader that has not renewed for so long stops, before another can start.
const STEP_DOWN: Duration = Duration::from_secs(7);

pub struct Election {
    api: Api<Lease>,
    name: String,
    identity: String,
    /// The Lease goes when this does.
    owner: Option<Deployment>,
    /// The Lease as last seen, and since when. Expiry is by our own clock, which need not agree with the holder's.
    seen: Option<(LeaseSpec, Instant)>,
}

impl Election {
    pub fn new(context: &Context, namespace: &str, name: &str, owner: Option<Deployment>) -> Self {
        let api = Api::namespaced(context.client.clone(), namespace);
        Self { api, name: name.to_owned(), identity: context.settings.identity.clone(), owner, seen: None }
    }

    pub async fn campaign(&mut self, context: &Context) -> Infallible {
        let mut renewed: Option<Instant> = None;
        let mut failures = 0;
        loop {
            let started = Instant::now();
            let attempt = timeout(CALL_TIMEOUT, self.claim().map_err(classed))
                .await
                .unwrap_or_else(|_| Err(Error::unavailable("no answer")));
            match &attempt {
                Ok(held) => {
                    renewed = if *held { Some(started) } else { None };
                    failures = 0;
                }
                Err(error) if error.class == Class::Conflict => {}
                Err(error) => {
                    failures += 1;
                    // The first may be only a right that is not in force yet.
                    if failures == 2 {
                        warn!("cannot claim the Lease {}: {error}", self.name);
                    }
                }
            }
            let leading = renewed.is_some_and(|at| at.elapsed() < STEP_DOWN);
            if leading != *context.leading.borrow() {
                context.leading.send_replace(leading);
                info!("this replica is now {}", if leading { "the leader" } else { "a follower" });
            }
            sleep(if attempt == Ok(true) { RENEW } else { POLL }).await;
        }
    }

    async fn claim(&mut self) -> kube::Result<bool> {
        let named =
            || Lease { metadata: ObjectMeta { name: Some(self.name.clone()), ..ObjectMeta::default() }, spec: None };
        let mut lease = self.api.get_opt(&self.name).await?.unwrap_or_else(named);
        let spec = lease.spec.get_or_insert_default();
        self.seen.take_if(|(seen, _)| seen != spec);
        let (_, unchanged_since) = self.seen.get_or_insert_with(|| (spec.clone(), Instant::now()));

        let now = Some(MicroTime(Timestamp::now()));
        let holder = spec.holder_identity.as_deref().unwrap_or_default();
        if holder != self.identity {
            let lasts = u64::try_from(spec.lease_duration_seconds.unwrap_or(0)).unwrap_or(0);
            if !holder.is_empty() && unchanged_since.elapsed().as_secs() < lasts {
                return Ok(false);
            }
            spec.holder_identity = Some(self.identity.clone());
            spec.lease_transitions = Some(spec.lease_transitions.map_or(0, |count| count.saturating_add(1)));
            spec.acquire_time.clone_from(&now);
        }
        spec.renew_time = now;
        spec.lease_duration_seconds = Some(LEASE_SECONDS);
        if let (None, Some(owner)) = (&lease.metadata.owner_references, &self.owner) {
            lease.metadata.owner_references = owner.as_owner().await.map(|owner| vec![owner]);
        }
        match lease.metadata.resource_version {
            Some(_) => self.api.replace(&self.name, &PostParams::default(), &lease).await?,
            None => self.api.create(&PostParams::default(), &lease).await?,
        };
        Ok(true)
    }

    /// Lets a follower take over at once.
    pub async fn resign(&self) {
        let release = async {
            let mut lease = self.api.get(&self.name).await?;
            if lease.spec.get_or_insert_default().holder_identity.take_if(|holder| *holder == self.identity).is_some() {
                self.api.replace(&self.name, &PostParams::default(), &lease).await?;
            }
            Ok::<(), kube::Error>(())
        };
        if let Ok(Err(error)) = timeout(CALL_TIMEOUT, release).await {
            info!("the Lease is left to expire: {error}");
        }
    }
}
