//! Keeps the display fields of one target's objects: a status patch where they differ, and nothing where they do not.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::Duration,
};

use futures::{StreamExt, channel::mpsc};
use jiff::Timestamp;
use k8s_openapi::api::core::v1::ObjectReference;
use kube::{
    Resource,
    api::{Patch, PatchParams},
    runtime::scheduler::{ScheduleRequest, scheduler},
};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::{
    sync::Notify,
    time::{Instant, sleep},
};
use tracing::{debug, warn};

use super::{
    Context, fight,
    row::{Outcome, Row, Step},
};
use crate::{
    api::meta::Key,
    client::{self, Error, Raw},
    overlay::{Shape, ownership::MANAGER},
    source::k0rdent::{Touched, Word},
    source::policy::report::Failures,
    telemetry::Written,
    view::{Fields, View},
    watch::{self, Change},
};

const CONCURRENT_WRITES: usize = 8;
/// A timer runs on the monotonic clock, and the time it stands for is on the wall clock.
const LONGEST_TIMER: Duration = Duration::from_secs(600);

pub struct Writer {
    target: String,
    pub view: View,
    pub shape: Shape,
    state: Mutex<State>,
    queue: mpsc::UnboundedSender<ScheduleRequest<Key>>,
    /// Fires when there may be something new to say in the policy's status.
    pub(super) news: Notify,
}

#[derive(Default)]
struct State {
    rows: BTreeMap<Key, Box<Row>>,
    synced: bool,
    /// Why the objects cannot be listed.
    trouble: Option<Error>,
    /// The last write, if it was forbidden and is still needed.
    refused: Option<(Key, Error)>,
    reported_errors: BTreeSet<Option<u16>>,
    reported_fight: bool,
}

struct Write {
    version: String,
    fields: Fields,
    /// Our fields that should not be there.
    absent: Vec<String>,
    wrong_since: Instant,
}

impl Writer {
    /// The writer, and the future that drives it.
    pub(super) fn new(
        context: Arc<Context>,
        target: &str,
        view: View,
        shape: Shape,
    ) -> (Arc<Self>, impl Future<Output = ()> + use<>) {
        let (queue, requests) = mpsc::unbounded();
        let writer = Arc::new(Self {
            target: target.to_owned(),
            view,
            shape,
            state: Mutex::default(),
            queue,
            news: Notify::new(),
        });
        (writer.clone(), async move {
            let settings = &context.settings;
            let namespace = settings.namespace.as_deref().filter(|_| writer.shape.namespaced);
            let api = Raw::api(&context.client, &writer.shape.resource, namespace);
            tokio::select! {
                biased;
                () = writer.wake_on_related_changes(&context) => {}
                () = writer.wake_when_allowed_to_write(&context) => {}
                _ = watch::follow(api, settings.selector.as_deref(), &writer.target, |change| writer.observe(change)) => {}
                () = scheduler(requests).for_each_concurrent(CONCURRENT_WRITES, |key| writer.reconcile(&context, key)) => {}
            }
        })
    }

    fn observe(&self, change: Change<Raw>) {
        let state = &mut *self.state.lock();
        match change {
            Change::Lost(trouble) => {
                (state.rows, state.synced, state.trouble, state.refused) = (BTreeMap::new(), false, trouble, None)
            }
            Change::Gone(object) => {
                state.rows.remove(&object.key());
                state.refused.take_if(|(key, _)| *key == object.key());
            }
            Change::Put(object) => {
                let (key, input) = (object.key(), self.view.trim(object.json()));
                let stored = text(&self.view.stored(&input, object.json()));
                match state.rows.get_mut(&key) {
                    Some(row) => row.update(object.version(), input, stored),
                    None => drop(
                        state.rows.insert(key.clone(), Row::new(object.version(), input, stored, !state.synced).into()),
                    ),
                }
                return self.wake(state, &Touched::One(key));
            }
            Change::Synced => {
                (state.synced, state.trouble) = (true, None);
                self.wake(state, &Touched::All);
            }
        }
        self.news.notify_one();
    }

    async fn wake_on_related_changes(&self, context: &Context) {
        if !self.view.joins() {
            return std::future::pending().await;
        }
        let mut changes = context.related.touched.subscribe();
        loop {
            let touched = changes.recv().await.unwrap_or(Touched::All);
            self.wake(&mut self.state.lock(), &touched);
        }
    }

    async fn wake_when_allowed_to_write(&self, context: &Context) {
        let (mut leading, mut catalog) = (context.leading.subscribe(), context.catalog.subscribe());
        loop {
            let was_synced = catalog.borrow().is_synced();
            tokio::select! {
                _ = leading.changed() => {}
                _ = catalog.wait_for(|catalog| catalog.is_synced() != was_synced) => {}
            }
            self.wake(&mut self.state.lock(), &Touched::All);
        }
    }

    fn wake(&self, state: &mut State, touched: &Touched) {
        let rows = match touched {
            _ if !state.synced => return,
            Touched::One(key) => state.rows.range_mut(key..=key),
            _ => state.rows.range_mut::<Key, _>(..),
        };
        for (key, row) in rows.filter(|(_, row)| !row.queued && row.input.is_among(touched)) {
            row.queued = true;
            self.schedule(key, Instant::now());
        }
    }

    /// Of several times for one key the earliest wins, so each look at a row schedules the next one anew.
    fn schedule(&self, key: &Key, run_at: Instant) {
        self.queue.unbounded_send(ScheduleRequest { message: key.clone(), run_at }).ok();
    }

    async fn reconcile(&self, context: &Context, key: Key) {
        // A costly policy must not keep the thread from other targets.
        tokio::task::yield_now().await;
        let Some((write, fighting)) = self.decide(context, &key) else { return };
        if fighting {
            let first = !std::mem::replace(&mut self.state.lock().reported_fight, true);
            let example = if first { self.reference(context, &key).await } else { None };
            fight::report(context, &self.target, Written::Status, example).await;
        }
        if let Some(write) = write {
            self.write(context, &key, write).await;
        }
    }

    fn decide(&self, context: &Context, key: &Key) -> Option<(Option<Write>, bool)> {
        let may_write = context.may_write();
        let state = &mut *self.state.lock();
        let row = state.rows.get_mut(key).filter(|_| state.synced)?;
        row.queued = false;
        let (wall_clock, now) = (Timestamp::now(), Instant::now());
        let computed = self.view.compute(&row.input, &context.related.fleet.read(), wall_clock)?;

        let outcome = Outcome { word: computed.word, failure: computed.failures.first().map(|f| f.as_str().into()) };
        if row.outcome.as_ref().is_none_or(|before| before.failure != outcome.failure) {
            self.news.notify_one();
        }
        row.outcome = Some(outcome);
        if let Some(expires) = computed.expires {
            self.schedule(key, now + expires.duration_since(wall_clock).unsigned_abs().min(LONGEST_TIMER));
        }

        let (step, fighting) = row.step(&text(&computed.fields), context.settings.grace, may_write, now);
        if state.refused.take_if(|(refused, _)| refused == key && row.is_right()).is_some() {
            self.news.notify_one();
        }
        let write = match step {
            Step::Rest => None,
            Step::Wait(until) => {
                self.schedule(key, until);
                None
            }
            Step::Write { wrong_since } => {
                let names = self.view.fields(&row.input).map(|field| field.name.clone());
                let absent = names.filter(|name| !computed.fields.contains_key(name)).collect();
                Some(Write { version: row.version.to_string(), fields: computed.fields, absent, wrong_since })
            }
        };
        Some((write, fighting))
    }

    async fn write(&self, context: &Context, key: &Key, write: Write) {
        let mut status = write.fields.clone();
        status.extend(write.absent.into_iter().map(|name| (name, Value::Null)));
        // With the version, neither a stale cache nor a second leader can put old values over new ones.
        let patch = Patch::Merge(json!({ "metadata": { "resourceVersion": write.version }, "status": status }));
        let api = Raw::api(&context.client, &self.shape.resource, Some(&key.namespace));
        let result = client::timed(api.patch_status(&key.name, &PatchParams::apply(MANAGER), &patch)).await;
        context.metrics.write(&self.target, Written::Status, &result);
        debug!(object = %key, fields = %text(&write.fields), ok = result.is_ok(), "wrote");
        if result.is_ok() {
            context.metrics.lag.observe(write.wrong_since.elapsed().as_secs_f64());
        }

        let is_general = result.as_ref().is_err_and(|error| matches!(error.code, None | Some(401 | 403 | 429 | 500..)));
        self.settle(key, &write.version, &write.fields, result);
        if is_general {
            // The other objects would fail alike. Holding the slot keeps a whole fleet from retrying at full speed.
            sleep(Duration::from_secs(1)).await;
        }
    }

    fn settle(&self, key: &Key, version: &str, sent: &Fields, result: Result<Raw, Error>) {
        let state = &mut *self.state.lock();
        let Some(row) = state.rows.get_mut(key) else { return };
        let forbidden = result.as_ref().err().filter(|error| error.is(403) && !row.is_right());
        let refused = forbidden.map(|error| (key.clone(), error.clone()));
        if std::mem::replace(&mut state.refused, refused).is_some() != state.refused.is_some() {
            self.news.notify_one();
        }
        let failed_writes = std::mem::take(&mut row.failed_writes);
        let error = match result {
            // The watch has brought a newer version, or is about to.
            _ if row.version != version => return,
            Ok(reply) if reply.version() != version => return,
            Err(error) if error.is(409) => return,
            Err(error) => error,
            Ok(reply) if self.view.stored(&row.input, reply.json()) == *sent => {
                row.unsent(Some(text(sent)));
                return self.schedule(key, Instant::now());
            }
            // The server prunes unknown fields with a mere warning, and takes a moment to load a new schema.
            Ok(_) => Error::answered(200, "the API server dropped the fields"),
        };
        row.unsent(None);
        row.failed_writes = failed_writes + 1;
        // An invalid status, such as one that lacks the owner's required fields, stays so until the owner writes.
        let first = if error.is(422) { LONGEST_TIMER } else { Duration::from_millis(250) };
        self.schedule(key, Instant::now() + client::backoff(first, failed_writes, first.max(Duration::from_secs(15))));
        let is_hiccup = failed_writes < 2 && matches!(error.code, Some(200 | 404));
        if !is_hiccup && state.reported_errors.insert(error.code) {
            warn!(target = self.target, object = %key, "cannot write the display fields: {error}");
        }
    }

    /// An Event needs the object's UID, which is not worth caching.
    async fn reference(&self, context: &Context, key: &Key) -> Option<ObjectReference> {
        let api = Raw::api(&context.client, &self.shape.resource, Some(&key.namespace));
        let by_name = kube::api::ListParams::default().fields(&format!("metadata.name={}", key.name));
        let found =
            client::timed(api.list_metadata(&by_name)).await.ok().and_then(|list| list.items.into_iter().next());
        found.map(|object| object.object_ref(&self.shape.resource))
    }

    pub fn has(&self, key: &Key) -> bool {
        self.state.lock().rows.contains_key(key)
    }

    pub(super) fn is_synced(&self) -> bool {
        self.state.lock().synced
    }

    pub(super) fn trouble(&self) -> Option<Error> {
        let state = self.state.lock();
        state.trouble.as_ref().or(state.refused.as_ref().map(|(_, error)| error)).cloned()
    }

    /// `None` until every object has been looked at.
    pub(super) fn failures(&self) -> Option<Failures> {
        let state = self.state.lock();
        let mut failures = state.synced.then(Failures::default)?;
        for (key, row) in state.rows.iter().rev() {
            if let Some(failure) = &row.outcome.as_ref()?.failure {
                failures = Failures { count: failures.count + 1, example: format!("{key}: {failure}") };
            }
        }
        Some(failures)
    }

    pub(super) fn words(&self) -> Option<Vec<Word>> {
        let state = self.state.lock();
        state.synced.then(|| state.rows.values().filter_map(|row| row.outcome.as_ref()?.word).collect())
    }
}

/// Keys are sorted, so equal fields give equal text.
fn text(fields: &Fields) -> Box<str> {
    serde_json::to_string(fields).unwrap_or_default().as_str().into()
}
