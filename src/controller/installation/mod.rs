//! The objects that statline is installed as, where it has to look after them itself.

pub mod cleanup_role;
pub mod deployment;

use k8s_openapi::api::authorization::v1::{
    NonResourceAttributes, ResourceAttributes, SelfSubjectAccessReview, SelfSubjectAccessReviewSpec,
};
use kube::{Api, Client, api::PostParams};

use crate::cluster::{self, Error};

/// Asks the server whether our account has a right.
pub async fn is_allowed(client: &Client, right: ResourceAttributes) -> Result<bool, Error> {
    ask(client, SelfSubjectAccessReviewSpec { resource_attributes: Some(right), non_resource_attributes: None }).await
}

pub async fn may_get_path(client: &Client, path: String) -> Result<bool, Error> {
    let right = NonResourceAttributes { path: Some(path), verb: Some("get".to_owned()) };
    ask(client, SelfSubjectAccessReviewSpec { resource_attributes: None, non_resource_attributes: Some(right) }).await
}

async fn ask(client: &Client, spec: SelfSubjectAccessReviewSpec) -> Result<bool, Error> {
    let reviews: Api<SelfSubjectAccessReview> = Api::all(client.clone());
    let review = SelfSubjectAccessReview { spec, ..SelfSubjectAccessReview::default() };
    let answer = cluster::timed(reviews.create(&PostParams::default(), &review)).await?;
    Ok(answer.status.is_some_and(|status| status.allowed))
}

/// The right to put an overlay on a CRD, and to take it off.
pub fn to_patch_crd(name: &str) -> ResourceAttributes {
    ResourceAttributes {
        verb: Some("patch".to_owned()),
        group: Some("apiextensions.k8s.io".to_owned()),
        resource: Some("customresourcedefinitions".to_owned()),
        name: Some(name.to_owned()),
        ..ResourceAttributes::default()
    }
}
