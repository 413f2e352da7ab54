//! Asks the server what we may do, so that a missing right is reported as the rule to add.

use k8s_openapi::api::authorization::v1::{ResourceAttributes, SelfSubjectAccessReview, SelfSubjectAccessReviewSpec};
use kube::{Api, api::PostParams};

use super::Context;
use crate::{
    client::{self, Error},
    source::policy::report::Problem,
};

/// `None` if we may do all that `target` takes. Columns whose fields we could not write would only be blank.
pub async fn missing(
    context: &Context,
    target: &str,
    has_fields: bool,
    namespaced: bool,
) -> Result<Option<Problem>, Error> {
    let (plural, group) = target.split_once('.').unwrap_or_default();
    let on = |group: &str, resource: &str| ResourceAttributes {
        group: Some(group.to_owned()),
        resource: Some(resource.to_owned()),
        ..ResourceAttributes::default()
    };
    let crd =
        ResourceAttributes { name: Some(target.into()), ..on("apiextensions.k8s.io", "customresourcedefinitions") };
    let objects = ResourceAttributes {
        namespace: context.settings.namespace.clone().filter(|_| namespaced),
        ..on(group, plural)
    };
    let status = ResourceAttributes { subresource: Some("status".into()), ..objects.clone() };

    let mut checks = vec![rule(context, crd, &["patch"])];
    if has_fields {
        checks.extend([rule(context, objects, &["list", "watch"]), rule(context, status, &["patch"])]);
    }
    let rules: Vec<String> = futures::future::try_join_all(checks).await?.into_iter().flatten().collect();
    let message = format!("statline's role lacks these RBAC rules: {}", rules.join(", "));
    Ok((!rules.is_empty()).then(|| Problem::new("Forbidden", message)))
}

/// The rule, in YAML, for those of `verbs` that are denied.
async fn rule(context: &Context, on: ResourceAttributes, verbs: &[&str]) -> Result<Option<String>, Error> {
    let reviews: Api<SelfSubjectAccessReview> = Api::all(context.client.clone());
    let mut denied = Vec::new();
    for verb in verbs {
        let resource_attributes = Some(ResourceAttributes { verb: Some(verb.to_string()), ..on.clone() });
        let spec = SelfSubjectAccessReviewSpec { resource_attributes, non_resource_attributes: None };
        let review = SelfSubjectAccessReview { spec, ..SelfSubjectAccessReview::default() };
        let answer = client::timed(reviews.create(&PostParams::default(), &review)).await?;
        denied.extend(answer.status.is_none_or(|status| !status.allowed).then_some(*verb));
    }
    let resource: Vec<String> = on.resource.into_iter().chain(on.subresource).collect();
    let names = on.name.map(|name| format!("resourceNames: [{name}], ")).unwrap_or_default();
    let (group, resource) = (on.group.unwrap_or_default(), resource.join("/"));
    let rule = format!("{{apiGroups: [{group}], resources: [{resource}], {names}verbs: [{}]}}", denied.join(", "));
    Ok((!denied.is_empty()).then_some(rule))
}
