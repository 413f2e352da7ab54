//! Asks the server what we may do, so that a missing right is reported as the rule to add.

use k8s_openapi::api::authorization::v1::ResourceAttributes;
use statline_core::{
    overlay::Crd,
    reconcile::{
        plan::Choice,
        report::{Problem, Reason},
    },
};

use super::Context;
use crate::{
    cluster::Error,
    controller::installation::{is_allowed, may_get_path, to_patch_crd},
};

/// `None` if we may do all that `choice` takes. Columns whose fields we could not write would only be blank.
pub async fn missing(context: &Context, live: &Crd<'_>, choice: Option<&Choice>) -> Result<Option<Problem>, Error> {
    let target = live.metadata.name.as_str();
    let namespaced = live.is_namespaced();
    let overlay = choice.map(Choice::overlay).unwrap_or_default();
    let (plural, group) = target.split_once('.').unwrap_or_default();
    let on = |group: &str, resource: &str| ResourceAttributes {
        group: Some(group.to_owned()),
        resource: Some(resource.to_owned()),
        ..ResourceAttributes::default()
    };
    let objects = ResourceAttributes { namespace: context.settings.namespace_of(namespaced), ..on(group, plural) };
    let mut written = objects.clone();
    if !overlay.writes_to_object || live.clone().shape().is_some_and(|shape| shape.status_subresource) {
        written.subresource = Some("status".into());
    }

    let mut checks = vec![rule(context, to_patch_crd(target), &["patch"])];
    let sources = choice.map(|choice| choice.sources.as_slice()).unwrap_or_default();
    if !overlay.fields.is_empty() || sources.iter().any(|source| !source.storage().unstored.is_empty()) {
        checks.push(rule(context, objects, &["list", "watch"]));
    }
    if !overlay.fields.is_empty() {
        checks.push(rule(context, written, &["patch"]));
    }
    let rules: Vec<String> = futures::future::try_join_all(checks).await?.into_iter().flatten().collect();
    if rules.is_empty() {
        return Ok(None);
    }
    Ok(Some(Problem::new(Reason::Forbidden, format!("statline's role lacks these RBAC rules: {}", rules.join(", ")))))
}

/// A kind that the release does not cover has no webhook rules, so with rights alone its owner would erase the cells
/// with every write. The chart grants a path for each of its entries, which is how a change reaches a running Pod.
pub async fn not_enabled(
    context: &Context,
    target: &str,
    choice: Option<&Choice>,
    has_rights: bool,
) -> Result<Option<Problem>, Error> {
    let has_policy = choice.is_some_and(|choice| choice.spec.is_some());
    if !has_policy || !context.settings.is_a_release || (has_rights && !context.settings.admission) {
        return Ok(None);
    }
    let (_, group) = target.split_once('.').unwrap_or_default();
    if may_get_path(&context.client, format!("/statline.dev/policies/{group}/{target}")).await? {
        return Ok(None);
    }
    let message = format!(
        "the release does not cover this kind; add {{name: {target}}} or {{group: {group}, spec: {{}}}} to the chart's policies"
    );
    Ok(Some(Problem::new(Reason::NotEnabled, message)))
}

/// The rule, in YAML, for those of `verbs` that are denied.
async fn rule(context: &Context, on: ResourceAttributes, verbs: &[&str]) -> Result<Option<String>, Error> {
    let mut denied = Vec::new();
    for verb in verbs {
        if !is_allowed(&context.client, ResourceAttributes { verb: Some(verb.to_string()), ..on.clone() }).await? {
            denied.push(*verb);
        }
    }
    if denied.is_empty() {
        return Ok(None);
    }
    let resource: Vec<String> = on.resource.into_iter().chain(on.subresource).collect();
    let names = on.name.map(|name| format!("resourceNames: [{name}], ")).unwrap_or_default();
    let (group, resource) = (on.group.unwrap_or_default(), resource.join("/"));
    let rule = format!("{{apiGroups: [{group}], resources: [{resource}], {names}verbs: [{}]}}", denied.join(", "));
    Ok(Some(rule))
}
