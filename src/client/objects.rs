//! Reads one target object, and writes display fields.

use futures::{StreamExt, stream};
use kube::{
    Client, Resource,
    api::{GetParams, Patch, PatchParams},
    core::{ApiResource, Request},
};
use serde_json::{Value, json};

use super::{Class, Error, Listing, Pages, Raw, found, read, timed};
use crate::{
    api::meta::Key,
    overlay::{Shape, ownership::MANAGER},
    reconcile::claims::Sweep,
    source::Fields,
};

pub const CONCURRENT_WRITES: usize = 8;

pub async fn get(client: &Client, resource: &ApiResource, key: &Key) -> Result<Option<Raw>, Error> {
    let namespace = Some(key.namespace.as_str()).filter(|namespace| !namespace.is_empty());
    let request = Request::new(Raw::url_path(resource, namespace)).get(&key.name, &GetParams::default());
    let Some(text) = found(read::text(client, &request.map_err(Error::unavailable)?).await)? else { return Ok(None) };
    serde_json::from_str(&text).map_err(Error::unavailable)
}

/// By a list, because statline has no right to get.
pub async fn read(client: &Client, listing: &Listing, key: &Key) -> Result<Option<Raw>, Error> {
    let namespace = if key.namespace.is_empty() { None } else { Some(key.namespace.to_string()) };
    let one = Listing { namespace, fields: Some(format!("metadata.name={}", key.name)), ..listing.clone() };
    let page = Pages::new(client, &one).next().await?;
    Ok(page.and_then(|mut objects| objects.pop()))
}

/// With the version, neither a stale cache nor a second leader can put old values over new ones.
pub async fn patch(client: &Client, shape: &Shape, key: &Key, version: u64, status: &Fields) -> Result<Raw, Error> {
    let patch = json!({ "metadata": { "resourceVersion": version.to_string() }, "status": status });
    send(client, shape, key, &PatchParams::apply(MANAGER), patch).await
}

/// Asks whether the server would take these fields. Nothing is stored.
pub async fn try_patch(client: &Client, shape: &Shape, key: &Key, status: &Fields) -> Result<(), Error> {
    send(client, shape, key, &PatchParams::apply(MANAGER).dry_run(), json!({ "status": status })).await.map(drop)
}

async fn send(client: &Client, shape: &Shape, key: &Key, params: &PatchParams, patch: Value) -> Result<Raw, Error> {
    let api = Raw::api(client, &shape.resource, Some(&key.namespace));
    if shape.status_subresource {
        timed(api.patch_status(&key.name, params, &Patch::Merge(patch))).await
    } else {
        timed(api.patch(&key.name, params, &Patch::Merge(patch))).await
    }
}

/// Goes through all objects once, and removes the values that `sweep` picks. Returns how many objects had any.
/// One that has changed meanwhile keeps them, so go on until there are none.
pub async fn sweep(client: &Client, shape: &Shape, sweep: &Sweep) -> Result<usize, Error> {
    let listing = Listing::all(shape.resource.clone());
    let mut pages = Pages::new(client, &listing);
    let mut count = 0;
    let mut refusal = None;
    while let Some(page) = pages.next().await? {
        let mut removals = Vec::new();
        for object in page {
            let nulls: Fields = sweep.names_in(object.json()).into_iter().map(|name| (name, Value::Null)).collect();
            if !nulls.is_empty() {
                removals
                    .push(async move { patch(client, shape, &object.key(), object.version(), &nulls).await.map(drop) });
            }
        }
        count += removals.len();
        let results: Vec<_> = stream::iter(removals).buffer_unordered(CONCURRENT_WRITES).collect().await;
        for error in results.into_iter().filter_map(Result::err) {
            match error.class {
                Class::Conflict | Class::NotFound => {}
                // The other objects may still take it.
                Class::Invalid | Class::Denied => refusal = Some(error),
                _ => return Err(error),
            }
        }
    }
    refusal.map_or(Ok(count), Err)
}
