//! Follows a fault down from an object to what it owns.

use std::collections::{BTreeMap, BTreeSet, btree_map::Entry};

use anyhow::Result;
use futures::{StreamExt, stream};
use statline_core::{
    api::{meta::Key, names},
    related::Selection,
};
use statline_policy::catalog;

use super::{Backend, Objects, Query, Reader, Target, cluster, rules::Need, survey::has_status};
use crate::{
    cli::inspect::{lineage::Lineage, report::Report},
    cluster::{Class, Error, Listing},
};

/// It is only the way from a Deployment to its Pods.
pub(super) const REPLICA_SETS: &str = "replicasets.apps";
const CLAIMS: &str = "persistentvolumeclaims";
const KINDS_AT_ONCE: usize = 6;
const DEEPEST: usize = 10;

/// A kind, and a namespace. The empty one has the kinds with no namespace.
type Place = (String, String);

struct Search<'a> {
    reader: &'a Reader,
    custom_kinds: Option<BTreeSet<String>>,
    /// The objects that have an owner.
    listed: BTreeMap<Place, Vec<(Key, Lineage)>>,
    /// `None` for a kind that cannot be judged.
    targets: BTreeMap<Place, Option<Target>>,
    seen: BTreeSet<(String, Key)>,
    forbidden: BTreeSet<String>,
}

impl Reader {
    /// Adds to `report` what its object owns and is not Ready, each with what that owns in turn.
    pub async fn add_owned(&self, target: &str, report: &mut Report) -> Result<()> {
        // A built-in view has followed its own objects already.
        if self.is_built_in(target) {
            return Ok(());
        }
        let seen = BTreeSet::from([(target.to_owned(), report.key())]);
        let (custom_kinds, listed, targets, forbidden) = Default::default();
        let mut search = Search { reader: self, custom_kinds, listed, targets, seen, forbidden };
        report.owns = search.below(target, &report.lineage, report.standing.is_ready(), 0).await?;
        self.say_forbidden(&search.forbidden, "so what it owns of those is left out");
        Ok(())
    }

    /// One line, however many kinds there are.
    pub fn say_forbidden(&self, kinds: &BTreeSet<String>, consequence: &str) {
        const SHOWN: usize = 5;
        let names = Vec::from_iter(kinds.iter().take(SHOWN).map(String::as_str)).join(", ");
        match kinds.len() {
            0 => {}
            1..=SHOWN => self.say(format!("warning: you may not list {names}, {consequence}.")),
            all => {
                self.say(format!("warning: you may not list {names} and {} more kinds, {consequence}.", all - SHOWN))
            }
        }
    }

    async fn metadata(&self, (kind, namespace): &Place) -> Result<Objects, Error> {
        let servers = match &self.backend {
            Backend::Files(files) => return Ok(files.objects(kind, Some(namespace))),
            Backend::Cluster(servers) => servers,
        };
        let served = cluster::find(servers, kind).await?.filter(|served| served.namespaced != namespace.is_empty());
        let Some(served) = served else { return Ok(Objects::new()) };
        let listing = Listing { metadata_only: true, ..served.listing(Some(namespace)) };
        Ok(cluster::list(&servers.local, &listing, &Selection::All).await?.0)
    }
}

impl Search<'_> {
    async fn below(&mut self, kind: &str, owner: &Lineage, is_ready: bool, depth: usize) -> Result<Vec<Report>> {
        // A workload that is well may have Pods that failed and were replaced.
        if depth == DEEPEST || (is_ready && !names::is_custom(kind)) {
            return Ok(Vec::new());
        }
        let mut unready = Vec::new();
        for (place, key, lineage) in self.children(kind, owner).await? {
            if !self.seen.insert((place.0.clone(), key.clone())) {
                continue;
            }
            let report = if place.0 == REPLICA_SETS { None } else { self.report(&place, &key).await? };
            let is_ready = report.as_ref().is_some_and(|report| report.standing.is_ready());
            let lineage = report.as_ref().map_or(&lineage, |report| &report.lineage);
            let owns = Box::pin(self.below(&place.0, lineage, is_ready, depth + 1)).await?;
            match report.filter(|_| !is_ready) {
                Some(report) => unready.push(Report { owns, ..report }),
                None => unready.extend(owns),
            }
        }
        unready.sort_by_key(|report| !report.has_a_fault());
        Ok(unready)
    }

    async fn children(&mut self, kind: &str, owner: &Lineage) -> Result<Vec<(Place, Key, Lineage)>> {
        let mut kinds: Vec<String> = match kind {
            "deployments.apps" => vec![REPLICA_SETS.to_owned()],
            "pods" | CLAIMS => Vec::new(),
            _ if !names::is_custom(kind) => vec!["pods".to_owned(), "jobs.batch".to_owned()],
            _ => catalog::workloads().chain([REPLICA_SETS]).map(str::to_owned).collect(),
        };
        kinds.retain(|child| child != "jobs.batch" || kind == "cronjobs.batch" || names::is_custom(kind));
        if names::is_custom(kind) {
            if self.custom_kinds.is_none() {
                self.custom_kinds = Some(self.reader.custom_kinds().await?);
            }
            kinds.extend(self.custom_kinds.iter().flatten().cloned());
        }
        let mut places = Vec::new();
        for kind in kinds {
            places.extend(owner.namespaces.iter().map(|namespace| (kind.clone(), namespace.clone())));
        }
        self.list(&places).await;

        let mut children = Vec::new();
        for place in places {
            let owned = self.listed[&place].iter().filter(|(_, child)| owner.owns(child));
            children.extend(owned.map(|(key, child)| (place.clone(), key.clone(), child.clone())));
        }
        if let Some(namespace) = owner.namespaces.first().filter(|_| kind == "pods") {
            let place = (CLAIMS.to_owned(), namespace.clone());
            children
                .extend(owner.claims.iter().map(|name| (place.clone(), Key::new(namespace, name), Lineage::default())));
        }
        // A claim is best shown under the Pod that waits for it.
        children.sort_by_key(|((kind, _), ..)| kind == CLAIMS);
        Ok(children)
    }

    async fn list(&mut self, places: &[Place]) {
        let reader = self.reader;
        let new = places.iter().filter(|place| !self.listed.contains_key(*place));
        let lists = stream::iter(new).map(async |place| (place.clone(), reader.metadata(place).await));
        for (place, result) in lists.buffer_unordered(KINDS_AT_ONCE).collect::<Vec<_>>().await {
            let objects = result.unwrap_or_else(|error| {
                self.leave_out(&place.0, &error.into());
                Objects::new()
            });
            let all = objects.into_iter().map(|(key, json)| (key, Lineage::of(&json)));
            self.listed.insert(place, all.filter(|(_, lineage)| !lineage.owners.is_empty()).collect());
        }
    }

    fn leave_out(&mut self, kind: &str, error: &anyhow::Error) {
        if error.downcast_ref::<Error>().is_some_and(|error| error.class == Class::Forbidden) {
            self.forbidden.insert(kind.to_owned());
        } else {
            self.reader.say(format!("warning: {kind} are left out: {error:#}"));
        }
    }

    /// `None` for an object that is not there, or that says nothing of itself.
    async fn report(&mut self, place: &Place, key: &Key) -> Result<Option<Report>> {
        let (reader, (kind, namespace)) = (self.reader, place);
        if let Entry::Vacant(entry) = self.targets.entry(place.clone()) {
            let query = Query { namespace: Some(namespace.clone()), ..Query::default() };
            match reader.target(kind, &query, Need::Word).await {
                Ok(target) => drop(entry.insert(Some(target))),
                Err(error) => {
                    entry.insert(None);
                    self.leave_out(kind, &error);
                }
            }
        }
        let Some(target) = &self.targets[place] else { return Ok(None) };
        let Some(json) = target.objects.get(key).filter(|json| !target.has_conventions || has_status(json)) else {
            return Ok(None);
        };
        Ok(Some(target.report(key, json, target.cells(reader, key, json, None, reader.now)?, reader.now)))
    }
}
