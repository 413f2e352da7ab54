//! Finds a kind by asking the server, so that Pods work as CRDs do. Anybody may ask, whatever their rights.
//!
//! Aggregated discovery gives every group's kinds in one answer.

use std::{sync::Arc, time::Instant};

use http::{Request, header::ACCEPT};
use kube::{
    Client,
    core::{
        ApiResource, GroupVersionKind,
        discovery::v2::{ACCEPT_AGGREGATED_DISCOVERY_V2, APIGroupDiscoveryList},
    },
};
use statline_core::api::names;
use tokio::sync::Mutex;

use super::{Error, Listing, read};

/// One version of one kind.
#[derive(Clone)]
pub struct Served {
    pub resource: ApiResource,
    pub namespaced: bool,
    pub has_status_subresource: bool,
    /// Its plural, its singular, its kind and its short names.
    aliases: Vec<String>,
}

impl Served {
    /// The plural and the group.
    pub fn name(&self) -> String {
        full_name(&self.resource.plural, &self.resource.group)
    }

    /// Its objects in `namespace`, if it has namespaces.
    pub fn listing(&self, namespace: Option<&str>) -> Listing {
        let namespace = if self.namespaced { namespace.map(str::to_owned) } else { None };
        Listing { namespace, ..Listing::all(self.resource.clone()) }
    }
}

pub fn full_name(plural: &str, group: &str) -> String {
    if group.is_empty() { plural.to_owned() } else { format!("{plural}.{group}") }
}

/// The kinds below `/api` or `/apis`.
pub struct Kinds {
    asked_at: Instant,
    /// Within a group, the preferred version first.
    pub served: Vec<Served>,
    /// The groups and versions whose aggregated server does not answer.
    stale: Vec<(String, String)>,
}

/// Keeps the last answers, so that many needs share one request.
pub struct Discovery {
    client: Client,
    core: Mutex<Option<Arc<Kinds>>>,
    groups: Mutex<Option<Arc<Kinds>>>,
}

impl Discovery {
    pub fn new(client: Client) -> Self {
        Self { client, core: Mutex::default(), groups: Mutex::default() }
    }

    /// The kinds outside the core group, as of `since` or later.
    pub async fn groups(&self, since: Instant) -> Result<Arc<Kinds>, Error> {
        self.kinds(&self.groups, "/apis", since).await
    }

    /// The kinds of the core group, such as Pods.
    pub async fn core(&self, since: Instant) -> Result<Arc<Kinds>, Error> {
        self.kinds(&self.core, "/api", since).await
    }

    async fn kinds(&self, cache: &Mutex<Option<Arc<Kinds>>>, path: &str, since: Instant) -> Result<Arc<Kinds>, Error> {
        let mut cache = cache.lock().await;
        if let Some(kinds) = cache.as_ref().filter(|kinds| kinds.asked_at >= since) {
            return Ok(kinds.clone());
        }
        let asked_at = Instant::now();
        let request = Request::get(path).header(ACCEPT, ACCEPT_AGGREGATED_DISCOVERY_V2).body(Vec::new());
        let text = read::text(&self.client, &request.map_err(Error::unavailable)?).await?;
        let list: APIGroupDiscoveryList = serde_json::from_str(&text).map_err(Error::unavailable)?;
        if list.items.is_empty() {
            return Err(Error::unavailable("the server has no aggregated discovery, which came with Kubernetes 1.30"));
        }
        Ok(cache.insert(Arc::new(Kinds::new(list, asked_at))).clone())
    }

    /// See [`Kinds::find`].
    pub async fn find(&self, name: &str, versions: &[&str], since: Instant) -> Result<Option<Served>, Error> {
        let kinds = if name.contains('.') { self.groups(since).await } else { self.core(since).await };
        kinds?.find(name, versions)
    }
}

impl Kinds {
    fn new(list: APIGroupDiscoveryList, asked_at: Instant) -> Self {
        let mut kinds = Self { asked_at, served: Vec::new(), stale: Vec::new() };
        for group in list.items {
            let group_name = group.metadata.and_then(|metadata| metadata.name).unwrap_or_default();
            for version in group.versions {
                let version_name = version.version.unwrap_or_default();
                if version.freshness.as_deref() == Some("Stale") {
                    kinds.stale.push((group_name.clone(), version_name));
                    continue;
                }
                for entry in version.resources {
                    let Some((plural, kind)) = entry.resource.zip(entry.response_kind.and_then(|kind| kind.kind))
                    else {
                        continue;
                    };
                    let gvk = GroupVersionKind::gvk(&group_name, &version_name, &kind);
                    let resource = ApiResource::from_gvk_with_plural(&gvk, &plural);
                    let mut aliases = entry.short_names;
                    aliases.extend([plural, kind]);
                    aliases.extend(entry.singular_resource);
                    kinds.served.push(Served {
                        resource,
                        namespaced: entry.scope.as_deref() == Some("Namespaced"),
                        has_status_subresource: entry
                            .subresources
                            .iter()
                            .any(|one| one.subresource.as_deref() == Some("status")),
                        aliases,
                    });
                }
            }
        }
        kinds
    }

    /// Finds `name`, a plural with its group, in the first of `versions` that has it; with none given, in the version
    /// that the server prefers. A version that does not answer matters only if no other has the kind.
    fn find(&self, name: &str, versions: &[&str]) -> Result<Option<Served>, Error> {
        let (plural, group) = name.split_once('.').unwrap_or((name, ""));
        let rank =
            |version: &str| if versions.is_empty() { Some(0) } else { versions.iter().position(|v| *v == version) };
        let candidates = self.served.iter().filter(|served| {
            let resource = &served.resource;
            resource.plural == plural && resource.group == group && rank(&resource.version).is_some()
        });
        if let Some(best) = candidates.min_by_key(|served| rank(&served.resource.version)) {
            return Ok(Some(best.clone()));
        }
        match self.stale.iter().find(|(stale, version)| stale == group && rank(version).is_some()) {
            Some((_, version)) => Err(Error::unavailable(format!("the APIService {version}.{group} does not answer"))),
            None => Ok(None),
        }
    }

    /// The full names of the kinds that kubectl could mean by `given`, such as `cld`, `Certificate` or `mcs.example`.
    pub fn names_for(&self, given: &str) -> Vec<String> {
        let meant = self.served.iter().filter(|served| names::is_meant(given, &served.aliases, &served.resource.group));
        let mut names: Vec<String> = meant.map(Served::name).collect();
        names.sort();
        names.dedup();
        names
    }
}
