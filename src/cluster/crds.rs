//! Reads and writes CRDs that are not ours, without keeping ownership of anything in them.

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::{
    Api, Client, Resource, ResourceExt,
    api::{GetParams, Patch, PatchParams},
    core::{ApiResource, PartialObjectMeta, Request},
};
use serde_json::json;
use statline_core::{
    overlay::{
        ANNOTATION, Crd,
        ownership::{self, MANAGER, NOTE},
    },
    reconcile::retry::Retry,
};

use super::{Class, Error, Listing, found, read, timed, unchanged_since};

/// CRDs are listed and watched without their schemas, which can take tens of megabytes.
pub type Metadata = PartialObjectMeta<CustomResourceDefinition>;

pub fn listing() -> Listing {
    Listing { metadata_only: true, ..Listing::all(ApiResource::erase::<CustomResourceDefinition>(&())) }
}

/// Whether a CRD has an overlay, or an unfinished hand-back.
pub fn is_marked(crd: &Metadata) -> bool {
    [ANNOTATION, NOTE].iter().any(|key| crd.annotations().contains_key(*key))
}

fn requests() -> Request {
    Request::new(CustomResourceDefinition::url_path(&(), None))
}

pub fn parse(text: &str) -> Result<Crd<'_>, Error> {
    Crd::parse(text).map_err(Error::unavailable)
}

pub async fn get(client: &Client, name: &str) -> Result<Option<String>, Error> {
    let request = requests().get(name, &GetParams::default()).map_err(Error::unavailable)?;
    found(read::text(client, &request).await)
}

/// Writes nothing itself. What the webhook adds on the way is not recorded as ours.
pub async fn nudge(client: &Client, live: &Crd<'_>, manager: &str) -> Result<String, Error> {
    let unchanged = Patch::Merge(json!({ "metadata": { "resourceVersion": live.metadata.resource_version } }));
    let request = requests().patch(&live.metadata.name, &PatchParams::apply(manager), &unchanged);
    timed(client.request_text(request.map_err(Error::unavailable)?)).await
}

/// Sets an annotation, or with `None` removes it.
pub async fn annotate(client: &Client, name: &str, key: &str, value: Option<String>) -> Result<(), Error> {
    let api: Api<Metadata> = Api::all(client.clone());
    let patch = Patch::Merge(json!({ "metadata": { "annotations": { key: value } } }));
    timed(api.patch(name, &PatchParams::apply(MANAGER), &patch)).await.map(drop)
}

/// Changes `live` into `desired`, and returns the result.
pub async fn rewrite(client: &Client, live: &Crd<'_>, desired: &Crd<'_>) -> Result<String, Error> {
    let metadata = &live.metadata;
    let mut desired = desired.clone();
    let annotations = desired.metadata.annotations.get_or_insert_default();
    annotations.insert(NOTE.to_owned(), ownership::note(&metadata.managed_fields));

    let empty = Patch::<()>::Json(json_patch::Patch::default());
    let mut request =
        requests().patch(&metadata.name, &PatchParams::apply(MANAGER), &empty).map_err(Error::unavailable)?;
    *request.body_mut() = live.patch_to(&desired, &[unchanged_since(&metadata.resource_version)]).into_bytes();
    let result = timed(client.request_text(request)).await?;
    hand_back(client, &metadata.name).await.map(|()| result)
}

/// Finishes what [`rewrite`] began, in this process or in one that crashed.
pub async fn hand_back(client: &Client, name: &str) -> Result<(), Error> {
    let api: Api<Metadata> = Api::all(client.clone());
    // The server updates a changed CRD's status at about the same moment, so a conflict is to be expected.
    let mut retry = Retry::default();
    loop {
        let crd = timed(api.get(name)).await?;
        let Some(note) = crd.annotations().get(NOTE) else { return Ok(()) };
        let managed: Vec<_> = crd.managed_fields().iter().map(|entry| json!(entry)).collect();
        let patch = Patch::Merge(json!({ "metadata": {
            "resourceVersion": crd.resource_version(),
            "managedFields": ownership::hand_back(&managed, note),
            "annotations": { NOTE: null },
        }}));
        match timed(api.patch(name, &PatchParams::apply(MANAGER), &patch)).await {
            Err(error) if error.class == Class::Conflict && !retry.is_lasting() => {
                tokio::time::sleep(retry.failed()).await
            }
            result => return result.map(drop),
        }
    }
}
