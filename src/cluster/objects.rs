//! Reads one target object, and writes display fields.

use futures::{StreamExt, stream};
use kube::{
    Client, Resource,
    api::{GetParams, Patch, PatchParams},
    core::{ApiResource, Request},
};
use serde_json::{Value, json};
use statline_core::{
    api::meta::Key,
    overlay::{Shape, ownership::MANAGER},
    reconcile::claims::Sweep,
    source::Fields,
};

use super::{Class, Error, Listing, Pages, Raw, found, read, timed};

pub const CONCURRENT_WRITES: usize = 8;

/// Twice what one kind may take, so that none starves the others.
pub static WRITES: crate::tasks::Turns = crate::tasks::Turns::new(2 * CONCURRENT_WRITES);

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
    let params = &PatchParams::apply(MANAGER);
    let api = Raw::api(client, &shape.resource, Some(&key.namespace));
    let write = async {
        if shape.status_subresource {
            timed(api.patch_status(&key.name, params, &Patch::Merge(patch))).await
        } else {
            timed(api.patch(&key.name, params, &Patch::Merge(patch))).await
        }
    };
    WRITES.in_turn(write).await
}

/// What one pass over the objects came to.
#[derive(Default)]
pub struct Swept {
    /// How many objects had values to remove.
    pub found: usize,
    /// Why some of them still have.
    pub error: Option<Error>,
}

/// Goes through all objects once, and removes the values that `sweep` picks. One that has changed meanwhile keeps
/// them, so go on until none is found.
pub async fn sweep(client: &Client, shape: &Shape, sweep: &Sweep) -> Result<Swept, Error> {
    let listing = Listing::all(shape.resource.clone());
    let mut pages = Pages::new(client, &listing);
    let mut swept = Swept::default();
    while let Some(page) = pages.next().await? {
        let removals = page.iter().map(|object| remove(client, shape, sweep, object));
        let results: Vec<_> =
            stream::iter(Vec::from_iter(removals)).buffer_unordered(CONCURRENT_WRITES).collect().await;
        let results: Vec<_> = results.into_iter().flatten().collect();
        swept.found += results.len();
        let has_removed_any = results.iter().any(Result::is_ok);
        for error in results.into_iter().filter_map(Result::err) {
            match error.class {
                Class::Conflict | Class::NotFound => {}
                // The other pages would fare no better.
                Class::Forbidden | Class::Throttled | Class::Unavailable if !has_removed_any => return Err(error),
                _ => swept.error = Some(error),
            }
        }
    }
    Ok(swept)
}

/// Removes the values that `sweep` picks from one object. `None` if it has none.
pub async fn remove(client: &Client, shape: &Shape, sweep: &Sweep, object: &Raw) -> Option<Result<(), Error>> {
    let nulls: Fields = sweep.names_in(object.json()).into_iter().map(|name| (name, Value::Null)).collect();
    if nulls.is_empty() {
        return None;
    }
    Some(patch(client, shape, &object.key(), object.version(), &nulls).await.map(drop))
}
