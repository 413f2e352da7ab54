//! The controller's own Deployment.

use k8s_openapi::{
    api::{apps::v1, core::v1::ObjectReference},
    apimachinery::pkg::apis::meta::v1::OwnerReference,
};
use kube::{
    Api, Client, Resource,
    api::{DeleteParams, ObjectMeta},
    core::PartialObjectMeta,
};

use crate::cluster::{Error, found, timed};

#[derive(Clone)]
pub struct Deployment {
    api: Api<PartialObjectMeta<v1::Deployment>>,
    name: String,
}

impl Deployment {
    pub fn new(client: &Client, namespace: &str, name: &str) -> Self {
        Self { api: Api::namespaced(client.clone(), namespace), name: name.to_owned() }
    }

    /// `None` if it is gone.
    pub async fn metadata(&self) -> Result<Option<ObjectMeta>, Error> {
        Ok(found(timed(self.api.get(&self.name)).await)?.map(|deployment| deployment.metadata))
    }

    pub async fn as_owner(&self) -> Option<OwnerReference> {
        timed(self.api.get(&self.name)).await.ok()?.owner_ref(&())
    }

    /// For an Event.
    pub async fn as_subject(&self) -> Option<ObjectReference> {
        Some(timed(self.api.get(&self.name)).await.ok()?.object_ref(&()))
    }

    /// Whether somebody has deleted it and waits for its Pods, as Argo CD and the uninstall hook do.
    pub async fn is_being_deleted(&self) -> Result<bool, Error> {
        Ok(self.metadata().await?.is_some_and(|metadata| metadata.deletion_timestamp.is_some()))
    }

    /// It stays until its Pods have gone.
    pub async fn delete(&self) -> Result<(), Error> {
        found(timed(self.api.delete(&self.name, &DeleteParams::foreground())).await).map(drop)
    }
}
