//! Carries out the probes of [`statline_core::reconcile::unrest`], and keeps their result on the CRD.

use std::time::{Duration, Instant};

use jiff::Timestamp;
use statline_core::{
    api::meta::Key,
    overlay::STAND_BACK,
    reconcile::{
        Written,
        stand_back::{Cause, StandBack},
        unrest::Finding,
    },
};
use tokio::time::{sleep, timeout};
use tracing::warn;

use super::Writer;
use crate::cluster::{crds, objects};

/// Between two looks at a probe.
const PERIOD: Duration = Duration::from_millis(250);
/// Between two looks at a verdict, which runs out with no event.
const VERDICT_PERIOD: Duration = Duration::from_secs(30);
const WATCH_LAG: Duration = Duration::from_secs(5);

impl Writer {
    /// The probe or the verdict that is in force for the kind.
    pub fn verdict(&self) -> Option<StandBack> {
        self.recorded().filter(|record| record.holds(&self.view().spec_hash, Timestamp::now()))
    }

    /// Why some objects go without their cells.
    pub fn harm(&self) -> Option<Cause> {
        let harm = self.rows().harm();
        harm.or_else(|| self.denials.lock().withholds(Instant::now()).then_some(Cause::WriteDenied))
    }

    fn recorded(&self) -> Option<StandBack> {
        let on_the_crd = || self.context.cache.borrow().crd(&self.target)?.stand_back;
        self.unrecorded.lock().clone().or_else(on_the_crd)
    }

    pub(super) async fn guard_the_owner(&self) {
        let mut cache = self.context.cache.subscribe();
        let mut leading = self.context.leading.subscribe();
        let mut was_probing = false;
        loop {
            if self.context.may_write() && !self.context.link.is_down() {
                Box::pin(self.probe(was_probing)).await;
            } else {
                self.rows().unrest.interrupt();
            }
            let (in_force, recorded) = (self.verdict(), self.recorded());
            let is_probed = in_force.as_ref().is_some_and(|record| record.cause == Cause::Probe);
            was_probing = self.change(|rows| {
                rows.stand_back(in_force, Instant::now());
                rows.unrest.heartbeat = recorded.as_ref().and_then(StandBack::heartbeat);
                rows.unrest.is_probing()
            });
            tokio::select! {
                () = sleep(PERIOD), if was_probing || is_probed => {}
                () = sleep(VERDICT_PERIOD), if recorded.is_some() => {}
                () = self.suspicion.notified() => {}
                _ = cache.changed() => {}
                _ = leading.changed() => {}
            }
        }
    }

    /// Withholds one object's fields or gives them back, as the evidence calls for.
    async fn probe(&self, was_probing: bool) {
        let (before, now, spec) = (self.recorded(), Timestamp::now(), &self.view().spec_hash);
        let under_way = self.verdict().filter(|record| record.cause == Cause::Probe);
        if let Some(probe) = under_way.as_ref().filter(|_| !was_probing && !self.rows().unrest.is_probing()) {
            // An instance with another scope may be in the middle of it. Else the last leader was.
            if self.has(&probe.object()) {
                self.rows().unrest.adopt(probe.object(), probe.period(), Instant::now());
            }
            return;
        }
        let record = |cause, key: &Key, gap| Some(StandBack::new(cause, key, gap, spec, before.as_ref(), now));
        let finding = self.rows().unrest.conclude(Instant::now());
        let wanted = match finding {
            Finding::Withhold(..) if under_way.is_some() => return,
            Finding::Withhold(key, gap) => record(Cause::Probe, &key, gap),
            Finding::Heartbeat(key, gap) => record(Cause::Heartbeat, &key, gap),
            Finding::Restless(key, gap) if self.has_really_rested(&key).await => {
                record(Cause::OwnerRestless, &key, gap)
            }
            Finding::GiveBack => before.as_ref().map(StandBack::given_back),
            _ => before.as_ref().and_then(|before| before.at_rest(spec, now)),
        };
        if wanted == before {
            return;
        }
        self.record(wanted.clone()).await;
        if let Some((record, problem)) =
            wanted.as_ref().and_then(|record| Some((record, record.problem(&self.target)?)))
        {
            self.announcer.warn(&self.target, &record.object(), problem);
        }
    }

    /// A watch that has died is silent too.
    async fn has_really_rested(&self, key: &Key) -> bool {
        match objects::read(&self.context.client, &self.listing, key).await {
            Ok(Some(object)) => self.rows().version(key) >= Some(object.version()),
            Ok(None) | Err(_) => false,
        }
    }

    /// Returns once this replica goes by it.
    async fn record(&self, record: Option<StandBack>) {
        let text = record.as_ref().and_then(|record| serde_json::to_string(record).ok());
        let result = crds::annotate(&self.context.client, &self.target, STAND_BACK, text).await;
        self.context.metrics.write(&self.target, Written::Crd, &result);
        if let Err(error) = result {
            warn!(target = self.target, "cannot annotate the CRD, so other replicas do not know of a probe: {error}");
            *self.unrecorded.lock() = record;
            return sleep(WATCH_LAG).await;
        }
        *self.unrecorded.lock() = None;
        let mut cache = self.context.cache.subscribe();
        let has_arrived = cache.wait_for(|cache| cache.crd(&self.target).is_none_or(|crd| crd.stand_back == record));
        // Somebody else may have changed it again.
        timeout(WATCH_LAG, has_arrived).await.ok();
    }
}
