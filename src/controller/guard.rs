//! Stands back from a kind whose owner our fields harm, and comes back when they no longer do.
//!
//! [`crate::reconcile::unrest`] and [`crate::reconcile::denial`] weigh the evidence. This carries out their probes and
//! dry runs, and keeps the [`StandBack`] on the CRD.

use std::time::{Duration, Instant};

use jiff::Timestamp;
use parking_lot::Mutex;
use tokio::{sync::Notify, time::sleep};
use tracing::{info, warn};

use super::{Writer, events::Event};
use crate::{
    api::meta::Key,
    client::{Class, crds, objects},
    overlay::STAND_BACK,
    reconcile::{
        Written,
        denial::{Sample, Suspects},
        stand_back::{Cause, StandBack},
        unrest::Finding,
    },
    source::Fields,
};

/// Between two looks at the evidence, while there is any to look at.
const PERIOD: Duration = Duration::from_millis(250);
/// Nothing tells us when a denial ends, so a dry run asks so often.
const DENIAL_CHECK: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Guard {
    suspects: Mutex<Suspects>,
    /// What this replica has found, and could not put on the CRD.
    unrecorded: Mutex<Option<StandBack>>,
    /// Fires when there is new evidence.
    pub wake: Notify,
}

impl Guard {
    pub fn admitted(&self, key: &Key, version: u64, sample: impl FnOnce() -> Sample) {
        let mut suspects = self.suspects.lock();
        if suspects.is_empty() {
            self.wake.notify_one();
        }
        suspects.admitted(key, version, sample, Instant::now());
    }

    pub fn denied(&self, key: &Key, version: u64, fields: Fields) {
        self.suspects.lock().denied(key, version, fields, Instant::now());
        self.wake.notify_one();
    }
}

impl Writer {
    /// What is in force.
    pub fn stand_back(&self) -> Option<StandBack> {
        self.recorded().filter(|record| record.holds(&self.view().spec_hash, Timestamp::now()))
    }

    fn recorded(&self) -> Option<StandBack> {
        let on_the_crd = || self.context.catalog.borrow().crds.items.get(&self.target)?.stand_back.as_deref().cloned();
        self.guard.unrecorded.lock().clone().or_else(on_the_crd)
    }

    pub(super) async fn guard_the_owner(&self) {
        let mut catalog = self.context.catalog.subscribe();
        let mut leading = self.context.leading.subscribe();
        let mut denial_checked = Instant::now();
        loop {
            match self.stand_back() {
                Some(record) if record.cause == Cause::WriteDenied => {
                    if self.context.may_write() && denial_checked.elapsed() >= DENIAL_CHECK {
                        denial_checked = Instant::now();
                        self.end_a_lifted_denial(&record.object()).await;
                    }
                }
                Some(record) if record.cause == Cause::OwnerRestless => {}
                probe => {
                    self.probe(probe).await;
                    self.look_for_a_denial().await;
                }
            }

            let in_force = self.stand_back();
            let is_pending = in_force.as_ref().is_some_and(|record| record.cause != Cause::OwnerRestless);
            let has_suspects = in_force.is_none() && !self.guard.suspects.lock().is_empty();
            let is_probing = self.change(|rows| {
                rows.stand_back(in_force, Instant::now());
                rows.unrest.is_probing()
            });
            tokio::select! {
                () = sleep(PERIOD), if is_pending || has_suspects || is_probing => {}
                () = self.guard.wake.notified() => {}
                _ = catalog.changed() => {}
                _ = leading.changed() => {}
            }
        }
    }

    /// Withholds one object's fields or gives them back, as the evidence calls for.
    async fn probe(&self, under_way: Option<StandBack>) {
        if !self.context.may_write() || self.context.link.is_down() {
            return self.rows().unrest.interrupt();
        }
        let (was_probing, finding) = {
            let unrest = &mut self.rows().unrest;
            (unrest.is_probing(), unrest.conclude(Instant::now()))
        };
        match (finding, under_way) {
            (Finding::Withhold(_), Some(_)) => {}
            (Finding::Withhold(key), None) => self.record(Some(self.cause(Cause::Probe, &key, ""))).await,
            (Finding::Restless(key), _) if self.has_really_rested(&key).await => {
                self.report(self.cause(Cause::OwnerRestless, &key, "")).await;
            }
            // An instance with another scope may be in the middle of it.
            (_, Some(probe)) if !was_probing && !self.has(&probe.object()) => {}
            _ if self.recorded().is_some() => self.record(None).await,
            _ => {}
        }
    }

    /// A watch that has died is silent too.
    async fn has_really_rested(&self, key: &Key) -> bool {
        match objects::read(&self.context.client, &self.listing, key).await {
            Ok(Some(object)) => self.rows().version(key) >= Some(object.version()),
            Ok(None) | Err(_) => false,
        }
    }

    async fn look_for_a_denial(&self) {
        let due = self.guard.suspects.lock().due(|key| self.rows().version(key), Instant::now());
        let Some((key, fields)) = due else { return };
        let Some(message) = self.denial_of(&key, &fields).await else { return };

        // A policy that denies every write to the object, or every write of statline's, is not about our fields.
        let without: Fields = fields.keys().map(|name| (name.clone(), serde_json::Value::Null)).collect();
        for control in [without, Fields::new()] {
            if self.denial_of(&key, &control).await.is_none() {
                return self.report(self.cause(Cause::WriteDenied, &key, &message)).await;
            }
        }
    }

    async fn denial_of(&self, key: &Key, fields: &Fields) -> Option<String> {
        let error = objects::try_patch(&self.context.client, &self.view().shape, key, fields).await.err()?;
        if error.class == Class::Denied { Some(error.to_string()) } else { None }
    }

    async fn end_a_lifted_denial(&self, key: &Key) {
        let fields = self.rows().remembered(key).map(|fields| self.view().only_stored(fields));
        let is_known = fields.is_some();
        let shape = &self.view().shape;
        let is_lifted = match objects::try_patch(&self.context.client, shape, key, &fields.unwrap_or_default()).await {
            Ok(()) => is_known,
            // These come before an admission policy is asked. If the denial stands, another object soon shows it.
            Err(error) => matches!(error.class, Class::NotFound | Class::Invalid),
        };
        if is_lifted {
            info!(target = self.target, "statline's fields are no longer denied, and are stored again");
            self.record(None).await;
        }
    }

    fn cause(&self, cause: Cause, key: &Key, message: &str) -> StandBack {
        StandBack::new(cause, key, &self.view().spec_hash, message, Timestamp::now())
    }

    async fn report(&self, record: StandBack) {
        self.record(Some(record.clone())).await;
        let Some(problem) = record.problem(&self.target) else { return };
        warn!(target = self.target, reason = %problem.reason, "{}", problem.message);
        if let Some(about) = self.reference(&record.object()).await {
            let event = Event::warning(&problem.reason.to_string(), "StandBack", &problem.message);
            self.context.events.publish(event, about).await;
        }
    }

    /// Returns once this replica goes by it.
    async fn record(&self, record: Option<StandBack>) {
        let text = record.as_ref().and_then(|record| serde_json::to_string(record).ok());
        let result = crds::annotate(&self.context.client, &self.target, STAND_BACK, text).await;
        self.context.metrics.write(&self.target, Written::Crd, &result);
        if let Err(error) = result {
            warn!(
                target = self.target,
                "cannot annotate the CRD, so other replicas must find out for themselves: {error}"
            );
            *self.guard.unrecorded.lock() = record;
            return sleep(DENIAL_CHECK / 2).await;
        }
        *self.guard.unrecorded.lock() = None;
        let mut catalog = self.context.catalog.subscribe();
        let has_arrived = catalog.wait_for(|catalog| {
            catalog.crds.items.get(&self.target).is_none_or(|crd| crd.stand_back.as_deref() == record.as_ref())
        });
        // Somebody else may have changed it again.
        tokio::time::timeout(DENIAL_CHECK / 2, has_arrived).await.ok();
    }
}
