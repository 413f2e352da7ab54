//! Follows a fault down from an object to what it owns.

use std::{
    collections::{BTreeMap, BTreeSet, btree_map::Entry},
    rc::Rc,
};

use anyhow::Result;
use futures::{StreamExt, stream};
use statline_core::{
    api::{meta::Key, names},
    related::Selection,
};
use statline_policy::catalog;

use super::{Backend, Objects, Query, Reader, Target, cluster, is_forbidden, rules::RulesFor, survey::has_status};
use crate::{
    cli::inspect::{
        lineage::{Identity, Lineage},
        report::Report,
    },
    cluster::{Error, Listing},
};

/// It is only the way from a Deployment to its Pods.
pub(super) const REPLICA_SETS: &str = "replicasets.apps";
const PODS: &str = "pods";
const CLAIMS: &str = "persistentvolumeclaims";
const KINDS_AT_ONCE: usize = 6;
const DEEPEST: usize = 10;

/// A kind, and a namespace or `None` for all. The empty namespace has the kinds with no namespace.
type Place = (String, Option<String>);

/// An object that a command has judged.
pub struct Owner {
    pub resource: String,
    pub key: Key,
    pub lineage: Lineage,
    pub is_ready: bool,
}

#[derive(Clone)]
struct Child {
    resource: String,
    key: Key,
    lineage: Lineage,
}

pub struct Search<'a> {
    reader: &'a Reader,
    /// Each kind is listed once for all namespaces, and not once for each.
    is_wide: bool,
    /// The kinds that the command shows anyway.
    shown: BTreeSet<String>,
    /// For each kind, those that it may own.
    kinds_below: BTreeMap<String, Rc<[String]>>,
    custom_kinds: Option<BTreeSet<String>>,
    /// The places whose objects have been looked below, and those that have been listed for that.
    entered: BTreeSet<Place>,
    listed: BTreeSet<Place>,
    by_owner: BTreeMap<Identity, Vec<Child>>,
    /// `None` for a kind that cannot be judged.
    targets: BTreeMap<Place, Option<Target>>,
    seen: BTreeSet<(String, Key)>,
    pub forbidden: BTreeSet<String>,
}

impl Reader {
    /// Adds to `report` what its object owns and is not Ready, each with what that owns in turn.
    pub async fn add_owned(&self, target: &str, report: &mut Report) -> Result<()> {
        let mut search = Search { is_wide: false, ..self.search(BTreeSet::new()) };
        let (key, lineage, is_ready) = (report.key(), report.lineage.clone(), report.standing.is_ready());
        report.owns = search.unready_below(&Owner { resource: target.to_owned(), key, lineage, is_ready }).await?;
        self.say_forbidden(&Vec::from_iter(search.forbidden), "so what it owns of those is left out");
        Ok(())
    }

    /// For many owners, which then share their lists. It passes over the kinds that are `shown`.
    pub fn search(&self, shown: BTreeSet<String>) -> Search<'_> {
        Search {
            reader: self,
            is_wide: self.namespace.is_none(),
            shown,
            kinds_below: BTreeMap::new(),
            custom_kinds: None,
            entered: BTreeSet::new(),
            listed: BTreeSet::new(),
            by_owner: BTreeMap::new(),
            targets: BTreeMap::new(),
            seen: BTreeSet::new(),
            forbidden: BTreeSet::new(),
        }
    }

    /// One line, however many kinds there are.
    pub fn say_forbidden(&self, kinds: &[String], consequence: &str) {
        const SHOWN: usize = 5;
        let names = kinds[..kinds.len().min(SHOWN)].join(", ");
        match kinds.len() {
            0 => {}
            1..=SHOWN => self.say(format!("warning: you may not list {names}, {consequence}.")),
            all => {
                self.say(format!("warning: you may not list {names} and {} more kinds, {consequence}.", all - SHOWN))
            }
        }
    }

    async fn metadata(&self, (kind, namespace): &Place) -> Result<Objects, Error> {
        let namespace = namespace.as_deref();
        let servers = match &self.backend {
            Backend::Files(files) => return Ok(files.objects(kind, namespace)),
            Backend::Cluster(servers) => servers,
        };
        let Some(served) = cluster::find(servers, kind).await? else { return Ok(Objects::new()) };
        if namespace.is_some_and(|namespace| served.namespaced == namespace.is_empty()) {
            return Ok(Objects::new());
        }
        let listing = Listing { metadata_only: true, ..served.listing(namespace) };
        Ok(cluster::list(&servers.local, &listing, &Selection::All).await?.0)
    }
}

impl Search<'_> {
    /// What `owner` owns and is not Ready, each with what that owns in turn.
    pub async fn unready_below(&mut self, owner: &Owner) -> Result<Vec<Report>> {
        // A built-in view has followed its own objects already.
        if self.reader.is_built_in(&owner.resource) {
            return Ok(Vec::new());
        }
        self.seen.insert((owner.resource.clone(), owner.key.clone()));
        self.below(&owner.resource, &owner.lineage, owner.is_ready, 0).await
    }

    async fn below(&mut self, kind: &str, owner: &Lineage, is_ready: bool, depth: usize) -> Result<Vec<Report>> {
        // A workload that is well may have Pods that failed and were replaced.
        if depth == DEEPEST || (is_ready && !names::is_custom(kind)) {
            return Ok(Vec::new());
        }
        let mut unready = Vec::new();
        for Child { resource, key, lineage } in self.children(kind, owner).await? {
            if !self.seen.insert((resource.clone(), key.clone())) {
                continue;
            }
            let report = if resource == REPLICA_SETS { None } else { self.report(&resource, &key).await? };
            let is_ready = report.as_ref().is_some_and(|report| report.standing.is_ready());
            let lineage = report.as_ref().map_or(&lineage, |report| &report.lineage);
            let owns = Box::pin(self.below(&resource, lineage, is_ready, depth + 1)).await?;
            match report.filter(|_| !is_ready) {
                Some(report) => unready.push(Report { owns, ..report }),
                None => unready.extend(owns),
            }
        }
        unready.sort_by_key(|report| !report.has_a_fault());
        Ok(unready)
    }

    async fn kinds_below(&mut self, kind: &str) -> Result<Rc<[String]>> {
        if let Some(kinds) = self.kinds_below.get(kind) {
            return Ok(kinds.clone());
        }
        let mut kinds: Vec<String> = match kind {
            "deployments.apps" => vec![REPLICA_SETS.to_owned()],
            "cronjobs.batch" => vec!["jobs.batch".to_owned()],
            PODS | CLAIMS => Vec::new(),
            _ if !names::is_custom(kind) => vec![PODS.to_owned()],
            _ => catalog::workloads().chain([REPLICA_SETS]).map(str::to_owned).collect(),
        };
        if names::is_custom(kind) {
            if self.custom_kinds.is_none() {
                self.custom_kinds = Some(self.reader.custom_kinds().await?);
            }
            kinds.extend(self.custom_kinds.iter().flatten().cloned());
        }
        kinds.retain(|below| !self.shown.contains(below));
        Ok(self.kinds_below.entry(kind.to_owned()).or_insert(kinds.into()).clone())
    }

    async fn children(&mut self, kind: &str, owner: &Lineage) -> Result<Vec<Child>> {
        let kinds = self.kinds_below(kind).await?;
        let mut places = Vec::new();
        for namespace in &owner.namespaces {
            let namespace = if self.is_wide { None } else { Some(namespace.clone()) };
            if self.entered.insert((kind.to_owned(), namespace.clone())) {
                places.extend(kinds.iter().map(|below| (below.clone(), namespace.clone())));
            }
        }
        self.list(places).await;

        let rank = |child: &Child| kinds.iter().position(|kind| *kind == child.resource);
        let owned = owner.identities.iter().filter_map(|identity| self.by_owner.get(identity)).flatten();
        let mut children = Vec::from_iter(owned.filter(|child| rank(child).is_some()).cloned());
        children.retain(|child| owner.namespaces.contains(child.key.namespace.as_str()));
        if let Some(namespace) = owner.namespaces.first().filter(|_| kind == PODS && !self.shown.contains(CLAIMS)) {
            for name in &owner.claims {
                let key = Key::new(namespace, name);
                children.push(Child { resource: CLAIMS.to_owned(), key, lineage: Lineage::default() });
            }
        }
        // A claim is best shown under the Pod that waits for it.
        children.sort_by_cached_key(|child| (child.resource == CLAIMS, rank(child), child.key.clone()));
        Ok(children)
    }

    async fn list(&mut self, mut places: Vec<Place>) {
        let reader = self.reader;
        places.retain(|place| self.listed.insert(place.clone()));
        let lists = stream::iter(places).map(async |place| (reader.metadata(&place).await, place.0));
        let mut lists = lists.buffer_unordered(KINDS_AT_ONCE);
        while let Some((result, resource)) = lists.next().await {
            let objects = result.unwrap_or_else(|error| {
                self.leave_out(&resource, &error.into());
                Objects::new()
            });
            for (key, json) in objects {
                let child = Child { resource: resource.clone(), key, lineage: Lineage::of(&json) };
                for owner in &child.lineage.owners {
                    self.by_owner.entry(owner.clone()).or_default().push(child.clone());
                }
            }
        }
    }

    fn leave_out(&mut self, kind: &str, error: &anyhow::Error) {
        if is_forbidden(error) {
            self.forbidden.insert(kind.to_owned());
        } else {
            self.reader.say(format!("warning: {kind} are left out: {error:#}"));
        }
    }

    /// `None` for an object that is not there, or that says nothing of itself.
    async fn report(&mut self, kind: &str, key: &Key) -> Result<Option<Report>> {
        let reader = self.reader;
        // All the Pods of a cluster are too many to hold whole.
        let namespace = if self.is_wide && kind != PODS { None } else { Some(key.namespace.to_string()) };
        let place = (kind.to_owned(), namespace.clone());
        if let Entry::Vacant(entry) = self.targets.entry(place.clone()) {
            match reader.target(kind, &Query { namespace, ..Query::default() }, RulesFor::Word).await {
                Ok(target) => drop(entry.insert(Some(target))),
                Err(error) => {
                    entry.insert(None);
                    self.leave_out(kind, &error);
                }
            }
        }
        let Some(target) = &self.targets[&place] else { return Ok(None) };
        let Some(json) = target.objects.get(key).filter(|json| !target.has_conventions || has_status(json)) else {
            return Ok(None);
        };
        Ok(Some(target.report(key, json, target.cells(reader, key, json, None, reader.now)?, reader.now)))
    }
}
