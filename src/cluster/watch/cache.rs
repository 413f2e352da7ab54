//! Which CRDs and DisplayPolicies the cluster has: a `watcher` and a `reflector` for each.

use std::{collections::BTreeSet, convert::Infallible, fmt::Debug, pin::pin, sync::Arc, time::Instant};

use futures::StreamExt;
use kube::{
    Api, CustomResourceExt, Resource, ResourceExt,
    api::ObjectMeta,
    runtime::{
        WatchStreamExt,
        reflector::{self, ObjectRef, Store},
        watcher,
    },
};
use serde::{Deserialize, de::DeserializeOwned};
use statline_core::{
    api::policy::DisplayPolicy,
    overlay::{ANNOTATION, STAND_BACK, ownership::NOTE},
    reconcile::{plan::StoredPolicy, retry::Retry, stand_back::StandBack},
};
use tokio::{sync::watch::Sender, time::sleep};

use super::{Change, ErrorLog, Watches};
use crate::cluster::{Error, classed, crds};

/// An annotation can hold a copy of a whole CRD, so a page is kept short.
const PAGE_SIZE: u32 = 20;
/// A watch ends before its silence would look like a dead connection.
const WATCH_SECONDS: u32 = 55;

#[derive(Default)]
pub struct Cache {
    pub crds: Reflected<crds::Metadata>,
    pub policies: Reflected<WatchedPolicy>,
}

/// A reflector's store. It outlasts a lost watch, so that a gap in our knowledge never reads as a deletion.
pub struct Reflected<K: Resource<DynamicType = ()> + 'static> {
    store: Option<Store<K>>,
    pub synced: bool,
    pub ever_synced: bool,
}

/// A policy that cannot be read must not fail the list of all the others.
#[derive(Clone, Debug, Deserialize, Resource)]
#[resource(inherit = DisplayPolicy)]
#[serde(from = "serde_json::Value")]
pub struct WatchedPolicy {
    metadata: ObjectMeta,
    policy: Arc<StoredPolicy>,
}

/// The part of a CRD's metadata that changes whenever the CRD does in a way that concerns us.
#[derive(Clone, Debug, PartialEq)]
pub struct CrdState {
    pub uid: String,
    pub generation: i64,
    handing_back: bool,
    pub marked: bool,
    pub stand_back: Option<StandBack>,
}

impl From<serde_json::Value> for WatchedPolicy {
    fn from(object: serde_json::Value) -> Self {
        let metadata = ObjectMeta::deserialize(&object["metadata"]).unwrap_or_default();
        Self { metadata, policy: Arc::new(StoredPolicy::decode(&object.to_string())) }
    }
}

impl<K: Resource<DynamicType = ()>> Default for Reflected<K> {
    fn default() -> Self {
        Self { store: None, synced: false, ever_synced: false }
    }
}

impl<K: Resource<DynamicType = ()> + Clone> Reflected<K> {
    fn listed(store: Option<Store<K>>) -> Self {
        Self { store, synced: true, ever_synced: true }
    }

    fn get(&self, name: &str) -> Option<Arc<K>> {
        self.store.as_ref()?.get(&ObjectRef::new(name))
    }

    fn all(&self) -> Vec<Arc<K>> {
        self.store.as_ref().map(Store::state).unwrap_or_default()
    }
}

impl Cache {
    pub fn is_synced(&self) -> bool {
        self.crds.synced && self.policies.synced
    }

    pub fn crd(&self, name: &str) -> Option<CrdState> {
        let crd = self.crds.get(name)?;
        Some(CrdState {
            uid: crd.uid().unwrap_or_default(),
            generation: crd.metadata.generation.unwrap_or_default(),
            handing_back: crd.annotations().contains_key(NOTE),
            marked: crds::is_marked(&crd),
            stand_back: crd.annotations().get(STAND_BACK).and_then(|text| serde_json::from_str(text).ok()),
        })
    }

    /// The names of the CRDs that have an overlay.
    pub fn marked_crds(&self) -> Vec<String> {
        self.crds.all().iter().filter(|crd| crds::is_marked(crd)).map(|crd| crd.name_any()).collect()
    }

    fn policy_named(&self, name: &str) -> Option<Arc<StoredPolicy>> {
        self.policies.get(name).map(|watched| watched.policy.clone())
    }

    /// A kind's own policy, or else its group's, unless it has a built-in view.
    pub fn policy(&self, target: &str, is_built_in: bool) -> Option<Arc<StoredPolicy>> {
        let own = self.policy_named(target).filter(|policy| !policy.is_for_group());
        if own.is_some() || is_built_in {
            return own;
        }
        self.group_policy(statline_policy::group_of(target)?)
    }

    pub fn group_policy(&self, group: &str) -> Option<Arc<StoredPolicy>> {
        self.policy_named(group).filter(|policy| policy.is_for_group())
    }

    /// The groups that have a policy.
    pub fn groups(&self) -> BTreeSet<String> {
        self.policies.all().iter().filter(|watched| watched.policy.is_for_group()).map(|one| one.name_any()).collect()
    }

    /// The kinds that a policy names, and the CRDs of the groups that one does.
    pub fn policy_targets(&self) -> BTreeSet<String> {
        let groups = self.groups();
        let mut targets = BTreeSet::from_iter(self.policies.all().iter().map(|watched| watched.name_any()));
        targets.retain(|name| !groups.contains(name));
        if !groups.is_empty() {
            let crds = self.crds.all().into_iter().map(|crd| crd.name_any());
            targets
                .extend(crds.filter(|crd| statline_policy::group_of(crd).is_some_and(|group| groups.contains(group))));
        }
        targets
    }

    /// Keeps `cache` current.
    pub async fn follow(cache: &Sender<Self>, watches: &Watches) -> Infallible {
        tokio::select! {
            never = reflect(cache, watches, |cache| &mut cache.crds) => never,
            never = follow_policies(cache, watches) => never,
        }
    }
}

/// DisplayPolicies are watched for as long as their own CRD is installed.
async fn follow_policies(cache: &Sender<Cache>, watches: &Watches) -> Infallible {
    let uid = |cache: &Cache| cache.crd(DisplayPolicy::crd_name()).map(|crd| crd.uid);
    let mut updates = cache.subscribe();
    loop {
        let installed = updates.wait_for(|cache| cache.crds.synced).await.ok().and_then(|cache| uid(&cache));
        if installed.is_none() {
            cache.send_modify(|cache| cache.policies = Reflected::listed(None));
        }
        tokio::select! {
            _ = reflect(cache, watches, |cache| &mut cache.policies), if installed.is_some() => {}
            () = async { drop(updates.wait_for(|cache| uid(cache) != installed).await) } => {}
        }
    }
}

async fn reflect<K>(cache: &Sender<Cache>, watches: &Watches, part: fn(&mut Cache) -> &mut Reflected<K>) -> Infallible
where
    K: Resource<DynamicType = ()> + Clone + Debug + DeserializeOwned + Send,
{
    let name = format!("{}.{}", K::plural(&()), K::group(&()));
    let (mut retry, mut error_log) = (Retry::default(), ErrorLog::default());
    loop {
        cache.send_modify(|cache| part(cache).synced = false);
        let started = Instant::now();
        let on_listed = |store| {
            error_log.observe(&name, &Change::Listed);
            cache.send_modify(|cache| *part(cache) = Reflected::listed(Some(store)));
        };
        let error = tokio::select! {
            error = watch_until_lost(Api::all(watches.client.clone()), cache, part, on_listed) => error,
            () = watches.distrusted.notified() => continue,
        };
        cache.send_modify(|cache| part(cache).synced = false);
        if started.elapsed().as_secs() > WATCH_SECONDS.into() {
            retry = Retry::default();
        }
        let delay = retry.failed().max(error.retry_after.unwrap_or_default());
        if retry.is_lasting() {
            error_log.observe(&name, &Change::Lost(Some(&error)));
        }
        sleep(delay).await;
    }
}

/// A watcher gives no sign when it has recovered from a failed call, so such a failure ends it, and the next one lists.
async fn watch_until_lost<K>(
    api: Api<K>,
    cache: &Sender<Cache>,
    part: fn(&mut Cache) -> &mut Reflected<K>,
    mut on_listed: impl FnMut(Store<K>),
) -> Error
where
    K: Resource<DynamicType = ()> + Clone + Debug + DeserializeOwned + Send,
{
    let (store, writer) = reflector::store();
    let config = watcher::Config::default().page_size(PAGE_SIZE).timeout(WATCH_SECONDS);
    let mut events = pin!(watcher(api, config).modify(|object| trim(object.meta_mut())).reflect(writer));
    while let Some(event) = events.next().await {
        match event {
            Ok(watcher::Event::Init) => cache.send_modify(|cache| part(cache).synced = false),
            Ok(watcher::Event::InitApply(_)) => {}
            Ok(watcher::Event::InitDone) => on_listed(store.clone()),
            Ok(watcher::Event::Apply(_) | watcher::Event::Delete(_)) => cache.send_modify(|_| {}),
            // The connection has broken, and the watcher goes on from its resource version.
            Err(watcher::Error::WatchFailed(kube::Error::ReadEvents(_))) => {}
            Err(
                watcher::Error::InitialListFailed(error)
                | watcher::Error::WatchStartFailed(error)
                | watcher::Error::WatchFailed(error),
            ) => return classed(error),
            Err(watcher::Error::WatchError(status)) => return classed(kube::Error::Api(status)),
            Err(error) => return Error::unavailable(error),
        }
    }
    Error::unavailable("the watch has ended")
}

fn trim(metadata: &mut ObjectMeta) {
    metadata.managed_fields = None;
    metadata.labels = None;
    if let Some(annotations) = &mut metadata.annotations {
        annotations.retain(|key, _| [ANNOTATION, NOTE, STAND_BACK].contains(&key.as_str()));
    }
}
