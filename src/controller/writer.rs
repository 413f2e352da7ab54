//! Drives one target's [`Rows`]: feeds them the watch, computes what is due, and carries out their effects.

use std::{
    collections::BTreeSet,
    sync::Arc,
    time::{Duration, Instant},
};

use jiff::Timestamp;
use k8s_openapi::api::core::v1::ObjectReference;
use kube::Resource;
use parking_lot::{Mutex, MutexGuard};
use statline_core::{
    api::{self, meta::Key},
    reconcile::{
        Written,
        denial::Denials,
        report::{Problem, Reason},
        stand_back::StandBack,
        view::View,
        writer::{Computation, Effect, Job, Now, Rows, Seen, Settings, Write},
    },
    related::Touched,
    source::{Pass, Purpose, WORD},
};
use tokio::{
    sync::Notify,
    task::{JoinSet, coop, yield_now},
    time::{MissedTickBehavior, interval_at, sleep, sleep_until},
};
use tracing::{debug, warn};

use super::{Context, Published, alarms::Announcer, departures::Departures, events};
use crate::{
    cluster::{
        Class, Error, Listing, Raw,
        objects::{self, CONCURRENT_WRITES, WRITES},
        watch::{Change, ErrorLog},
    },
    tasks::{blocking_unless, spawn_boxed},
};

/// Every row is computed again so often, in case a wake-up was lost or the wall clock has jumped.
const LOOK_AT_ALL: Duration = Duration::from_secs(120);
/// A computation that takes longer is followed by as long a rest, which leaves the CPU to the webhook.
const COSTLY: Duration = Duration::from_millis(20);

pub struct Writer {
    pub(super) context: Arc<Context>,
    pub(super) target: String,
    published: Arc<Published>,
    pub(super) listing: Listing,
    /// Never held while anything is computed.
    rows: Mutex<Rows>,
    reported: Mutex<Reported>,
    pub(super) announcer: Announcer,
    departures: Departures,
    pub(super) denials: Mutex<Denials>,
    /// What a probe has found, if that could not be put on the CRD.
    pub(super) unrecorded: Mutex<Option<StandBack>>,
    /// Fires when an object calls for a probe.
    pub(super) suspicion: Notify,
    /// Fires when a row may be due.
    work: Notify,
    /// Fires when there may be something new to say in the policy's status.
    pub report_changed: Notify,
}

/// What the log has said already.
#[derive(Default)]
struct Reported {
    errors: BTreeSet<Class>,
    fight: bool,
}

impl Writer {
    pub fn new(context: Arc<Context>, target: &str, published: Arc<Published>) -> Arc<Self> {
        let (view, settings) = (&published.view, &context.settings);
        let listing = Listing {
            namespace: settings.namespace_of(view.shape.namespaced),
            labels: settings.selector.clone(),
            ..Listing::all(view.shape.resource.clone())
        };
        let rows = Rows::new(Settings {
            grace: settings.grace,
            owner_creates_status: view.shape.owner_creates_status,
            storage: view.storage.clone(),
            may_probe: context.built_in.get(target).is_none(),
            writes_to_object: !view.shape.status_subresource,
        });
        let writer = Arc::new(Self {
            context,
            target: target.to_owned(),
            published,
            listing,
            rows: Mutex::new(rows),
            reported: Mutex::default(),
            announcer: Announcer::default(),
            departures: Departures::default(),
            denials: Mutex::default(),
            unrecorded: Mutex::default(),
            suspicion: Notify::new(),
            work: Notify::new(),
            report_changed: Notify::new(),
        });
        // From before its first write.
        let in_force = writer.verdict();
        writer.rows().stand_back(in_force, Instant::now());
        writer
    }

    pub(super) fn view(&self) -> &View {
        &self.published.view
    }

    pub fn rows(&self) -> MutexGuard<'_, Rows> {
        self.rows.lock()
    }

    pub fn has(&self, key: &Key) -> bool {
        self.rows().has(key)
    }

    pub fn touch(&self, touched: &Touched) {
        self.change(|rows| rows.touch(touched, Instant::now()));
        // A related kind's presence goes into the report, and touches all.
        if *touched == Touched::All {
            self.report_changed.notify_one();
        }
    }

    pub(super) fn change<T>(&self, change: impl FnOnce(&mut Rows) -> T) -> T {
        let mut rows = self.rows();
        let result = change(&mut rows);
        if std::mem::take(&mut rows.report_changed) {
            self.report_changed.notify_one();
        }
        self.work.notify_one();
        result
    }

    pub async fn run(self: Arc<Self>) {
        let writer = self.clone();
        let mut error_log = ErrorLog::default();
        let _subscription = self.context.server.watches.subscribe(self.listing.clone(), move |change| {
            error_log.observe(&writer.target, change);
            writer.observe(change);
        });
        tokio::select! {
            () = self.work_through_rows() => {}
            () = self.wake_all_when_called_for() => {}
            () = self.announcer.run(&self) => {}
            () = self.departures.run(&self) => {}
            () = self.guard_the_owner() => {}
        }
    }

    fn observe(&self, change: &Change) {
        match change {
            Change::Lost(cause) => {
                for key in self.change(|rows| rows.lose(cause.cloned())) {
                    self.forget(&key);
                }
            }
            Change::Put(object) => blocking_unless(self.view().is_quick(), || self.put(object, true)),
            Change::Gone(object) => {
                if self.listing.labels.is_some() {
                    self.departures.note(object.key());
                }
                self.remove(&object.key());
            }
            Change::Listed => self.change(|rows| rows.finish_list(Instant::now())),
        }
    }

    /// An object that does not come from the watch may have been deleted since, so it makes no new row.
    fn put(&self, object: &Raw, is_from_the_watch: bool) {
        let (key, version) = (object.key(), object.version());
        if is_from_the_watch && self.rows().version(&key) >= Some(version) {
            return;
        }
        let (input, stored) = self.view().read(&key, object.json());
        self.note_stored(&key, version, !stored.is_empty());
        let seen = Seen { version, input, stored: stored.clone() };
        let before = self.change(|rows| {
            if !is_from_the_watch && !rows.has(&key) {
                return None;
            }
            let was_probing = rows.unrest.is_probing();
            let before = rows.put(&key, seen, Instant::now());
            if !was_probing && rows.unrest.is_probing() {
                self.suspicion.notify_one();
            }
            before
        });
        // By the stored fields, so that it does not matter whether the writer or admission has changed them.
        if let Some(before) = before
            && self.context.may_write()
        {
            self.announcer.notice(&key, &before, &stored);
        }
    }

    fn remove(&self, key: &Key) {
        self.change(|rows| rows.remove(key));
        self.forget(key);
    }

    fn forget(&self, key: &Key) {
        self.view().forget(key);
        self.denials.lock().forget(key);
    }

    /// Tells the judge of denials that a version was stored.
    pub(super) fn note_stored(&self, key: &Key, version: u64, has_fields: bool) {
        if self.denials.lock().stored(key, version, has_fields, Instant::now()) {
            let message = "a write of its owner's was not stored with statline's fields, and the next was without them. \
                           Look for an admission policy or webhook that denies those fields";
            self.announcer.warn(&self.target, key, Problem::new(Reason::WriteDenied, message));
        }
    }

    async fn wake_all_when_called_for(&self) {
        let (mut leading, mut cache) = (self.context.leading.subscribe(), self.context.cache.subscribe());
        let mut ticks = interval_at(tokio::time::Instant::now() + LOOK_AT_ALL, LOOK_AT_ALL);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            let was_synced = cache.borrow().is_synced();
            tokio::select! {
                _ = ticks.tick() => {}
                _ = leading.changed() => {}
                _ = cache.wait_for(|cache| cache.is_synced() != was_synced) => {}
            }
            self.touch(&Touched::All);
        }
    }

    async fn work_through_rows(self: &Arc<Self>) {
        let mut calls = JoinSet::new();
        loop {
            // A write that only waits for its turn takes memory too, and there may be hundreds of kinds.
            let has_room = calls.is_empty() || (calls.len() < CONCURRENT_WRITES && !WRITES.are_all_taken());
            let due = if has_room { self.rows().next_due() } else { None };
            if due.is_some_and(|due| due <= Instant::now()) {
                self.start_next_job(&mut calls).await;
                continue;
            }
            tokio::select! {
                () = self.work.notified() => {}
                () = sleep_until(due.unwrap_or_else(Instant::now).into()), if due.is_some() => {}
                Some(ended) = calls.join_next() => if let Err(error) = ended && error.is_panic() {
                    std::panic::resume_unwind(error.into_panic());
                }
            }
        }
    }

    async fn start_next_job(self: &Arc<Self>, calls: &mut JoinSet<()>) {
        let started = Instant::now();
        let (is_quick, pace) = (self.view().is_quick(), self.view().pace());
        let job = self.rows().next_job(started, pace);
        match job {
            Some(Job::Compute(job)) => {
                for effect in blocking_unless(is_quick, || self.compute(job)) {
                    spawn_boxed(calls, self.clone().carry_out(effect));
                }
            }
            Some(Job::Read(key)) => spawn_boxed(calls, self.clone().read_again(key)),
            None => {}
        }
        match started.elapsed() {
            _ if is_quick => coop::consume_budget().await,
            took if took > COSTLY => sleep(took).await,
            _ => yield_now().await,
        }
    }

    fn compute(&self, job: Computation) -> Vec<Effect> {
        let now = Now { instant: Instant::now(), wall: Timestamp::now() };
        let mut pass = Pass { purpose: Purpose::Write, ..Pass::new(now.wall, &job.previous) };
        let computed = self.view().compute(&job.input, &mut pass);
        if !self.has(&job.key) {
            self.view().forget(&job.key);
        }
        let Ok(computed) = computed else { return Vec::new() };
        let may_write = self.context.may_write();
        self.change(|rows| rows.computed(job, computed, may_write, now))
    }

    async fn carry_out(self: Arc<Self>, effect: Effect) {
        match effect {
            Effect::Write(write) => self.write(write).await,
            Effect::Announce { key, before, after } => {
                if self.context.may_write() && !self.view().fields().iter().any(|field| field.name == WORD) {
                    self.announcer.notice(&key, &before, &after);
                }
            }
            Effect::ReportHarm(key, problem) => self.announcer.warn(&self.target, &key, problem),
            Effect::ReportFight(key) => {
                let is_first = !std::mem::replace(&mut self.reported.lock().fight, true);
                let example = if is_first { self.reference(&key).await } else { None };
                events::report_fight(&self.context, &self.target, Written::Status, example).await;
            }
        }
    }

    async fn write(&self, Write { key, version, status, wrong_since }: Write) {
        let context = &self.context;
        let result = objects::patch(&context.client, &self.view().shape, &key, version, &status).await;
        context.metrics.write(&self.target, Written::Status, &result);
        debug!(object = %key, fields = %serde_json::Value::Object(status.clone()), ok = result.is_ok(), "wrote");

        let answer = result.as_ref().map(Raw::version).map_err(Error::clone);
        let was_denied = self.rows().is_denied(&key);
        match self.change(|rows| rows.answered(&key, version, answer, Instant::now())) {
            Some(error) if error.class == Class::Denied && !was_denied => {
                self.announcer.warn(&self.target, &key, Problem::of_write(&error));
            }
            Some(error) if error.class != Class::Denied && self.reported.lock().errors.insert(error.class) => {
                warn!(target = self.target, object = %key, "cannot write the display fields: {error}");
            }
            _ => {}
        }
        match result {
            Ok(object) => {
                context.metrics.lag.observe(wrong_since.elapsed().as_secs_f64());
                self.put(&object, false);
            }
            // The other objects would fare no better. To hold the slot spares the server a whole fleet's tries.
            Err(error) if matches!(error.class, Class::Throttled | Class::Unavailable | Class::Forbidden) => {
                sleep(Duration::from_secs(1)).await;
            }
            Err(_) => {}
        }
    }

    async fn read_again(self: Arc<Self>, key: Key) {
        match objects::read(&self.context.client, &self.listing, &key).await {
            Ok(Some(object)) => self.put(&object, false),
            Ok(None) => self.remove(&key),
            Err(error) => debug!(object = %key, %error, "cannot read the object again"),
        }
        self.touch(&Touched::One(key));
    }

    /// An Event needs the object's UID, which is not worth caching.
    pub(super) async fn reference(&self, key: &Key) -> Option<ObjectReference> {
        let listing = Listing { metadata_only: true, ..self.listing.clone() };
        let object = Box::pin(objects::read(&self.context.client, &listing, key)).await.ok()??;
        let object: kube::core::DynamicObject = api::decode(object.json()).ok()?;
        Some(object.object_ref(&self.listing.resource))
    }
}
