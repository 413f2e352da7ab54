//! Finds a kind by asking the server, so that Pods work as CRDs do. Anybody may ask, whatever their rights.

use http::Request;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{APIGroup, APIGroupList, APIResource, APIResourceList};
use kube::{Client, core::ApiResource};
use serde::de::DeserializeOwned;

use super::{Error, Listing, crds, found, read};
use crate::related::Kind;

pub struct Served {
    pub resource: ApiResource,
    pub namespaced: bool,
}

impl Served {
    /// Its objects in `namespace`, if it has namespaces.
    pub fn listing(&self, namespace: Option<&str>) -> Listing {
        let namespace = namespace.filter(|_| self.namespaced).map(str::to_owned);
        Listing { namespace, ..Listing::all(self.resource.clone()) }
    }

    /// `crd` is its definition, if it has one.
    pub fn kind(&self, crd: Option<&str>) -> Kind {
        let ApiResource { api_version, kind, version, .. } = &self.resource;
        let mut kind = Kind { api_version: api_version.clone(), name: kind.clone(), ..Kind::default() };
        if let Some(mut crd) = crd.and_then(|text| crds::parse(text).ok()) {
            kind.ours = crd.shape().map(|shape| shape.kind().ours).unwrap_or_default();
            kind.numbers = crd.numbers(version);
        }
        kind
    }
}

pub fn full_name(plural: &str, group: &str) -> String {
    if group.is_empty() { plural.to_owned() } else { format!("{plural}.{group}") }
}

/// Finds `name`, a plural with its group, in the first of `versions` that has it; with none given, in the version
/// that the server prefers.
pub async fn find(client: &Client, name: &str, versions: &[&str]) -> Result<Option<Served>, Error> {
    let (plural, group) = name.split_once('.').unwrap_or((name, ""));
    let mut candidates = match group {
        "" => vec!["v1".to_owned()],
        _ => get(client, &format!("/apis/{group}")).await?.map(versions_of).unwrap_or_default(),
    };
    if !versions.is_empty() {
        candidates = versions.iter().map(ToString::to_string).filter(|known| candidates.contains(known)).collect();
    }
    for version in candidates {
        let api_version = if group.is_empty() { version.clone() } else { format!("{group}/{version}") };
        if let Some(served) = resources(client, &api_version).await?.into_iter().find(|kind| kind.name == plural) {
            let resource =
                ApiResource { group: group.to_owned(), version, api_version, kind: served.kind, plural: served.name };
            return Ok(Some(Served { resource, namespaced: served.namespaced }));
        }
    }
    Ok(None)
}

/// The full names of the kinds that kubectl could mean by `given`, such as `cld`, `Certificate` or `mcs.example`.
pub async fn names_for(client: &Client, given: &str) -> Result<Vec<String>, Error> {
    let groups = get::<APIGroupList>(client, "/apis").await?.unwrap_or_default().groups;
    let per_group = groups.into_iter().map(async |group| {
        let mut names = Vec::new();
        let group_name = group.name.clone();
        for version in versions_of(group) {
            // A broken aggregated API must not hide the others.
            for kind in resources(client, &format!("{group_name}/{version}")).await.unwrap_or_default() {
                let mut aliases = kind.short_names.unwrap_or_default();
                aliases.extend([kind.name.clone(), kind.singular_name, kind.kind]);
                if !kind.name.contains('/') && crate::api::names::is_meant(given, &aliases, &group_name) {
                    names.push(full_name(&kind.name, &group_name));
                }
            }
        }
        names
    });
    let mut names = futures::future::join_all(per_group).await.concat();
    names.sort();
    names.dedup();
    Ok(names)
}

/// The preferred version first.
fn versions_of(group: APIGroup) -> Vec<String> {
    let mut versions: Vec<String> = group.versions.into_iter().map(|served| served.version).collect();
    let preferred = group.preferred_version.map(|preferred| preferred.version);
    versions.sort_by_key(|version| Some(version) != preferred.as_ref());
    versions
}

async fn resources(client: &Client, api_version: &str) -> Result<Vec<APIResource>, Error> {
    let root = if api_version.contains('/') { "apis" } else { "api" };
    let list = get::<APIResourceList>(client, &format!("/{root}/{api_version}")).await?;
    Ok(list.unwrap_or_default().resources)
}

async fn get<T: DeserializeOwned>(client: &Client, path: &str) -> Result<Option<T>, Error> {
    let request = Request::get(path).body(Vec::new()).map_err(Error::unavailable)?;
    let Some(text) = found(read::text(client, &request).await)? else { return Ok(None) };
    serde_json::from_str(&text).map_err(Error::unavailable)
}
