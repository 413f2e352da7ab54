//! Keeps the rights to take each overlay off, for as long as it is on.
//!
//! An upgrade or a rollback that drops a policy drops its rights at the same moment. So the leader copies the few that
//! the removal takes into a ClusterRole whose rules the chart leaves out. The server lets an account add to a role only
//! what it already has.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use k8s_openapi::api::{
    authorization::v1::ResourceAttributes,
    rbac::v1::{ClusterRole, PolicyRule},
};
use kube::{
    Api, Client,
    api::{Patch, PatchParams},
};
use serde_json::json;
use statline_core::{
    overlay::{Shape, ownership::MANAGER},
    reconcile::retry::Retry,
};
use tokio::time::{Instant, sleep_until};
use tracing::warn;

use super::{is_allowed, to_patch_crd};
use crate::{
    cluster::{Error, crds, timed},
    controller::Context,
};

/// A tool that replaces the role empties it, and nothing watches for that.
const RECHECK: Duration = Duration::from_secs(60);

/// The UID and the generation of each CRD that has something of ours, by its name.
type Marked = BTreeMap<String, (String, i64)>;

/// The rights that each of those CRDs takes, and the version that they were worked out from.
type Needs = BTreeMap<String, ((String, i64), Vec<ResourceAttributes>)>;

pub async fn keep(context: Arc<Context>, name: String) {
    let (mut cache, mut leading) = (context.cache.subscribe(), context.leading.subscribe());
    let mut needs = Needs::new();
    let mut last_seen = None;
    let mut due = Instant::now();
    let mut retry = Retry::default();
    loop {
        let marked = marked(&context);
        if let Some(crds) = &marked
            && (marked != last_seen || due <= Instant::now())
        {
            match reconcile(&context.client, &name, crds, &mut needs).await {
                Ok(()) => {
                    retry = Retry::default();
                    due = Instant::now() + RECHECK;
                }
                Err(error) => {
                    let was_lasting = retry.is_lasting();
                    due = Instant::now() + retry.failed();
                    if retry.is_lasting() && !was_lasting {
                        warn!("cannot update the ClusterRole {name}, so a dropped policy may leave its cells: {error}");
                    }
                }
            }
        }
        last_seen = marked;
        tokio::select! {
            _ = cache.changed() => {}
            _ = leading.changed() => {}
            () = sleep_until(due), if last_seen.is_some() => {}
        }
    }
}

/// `None` on a follower, and while the CRDs are not known.
fn marked(context: &Context) -> Option<Marked> {
    let cache = context.cache.borrow();
    if !*context.leading.borrow() || !cache.crds.synced {
        return None;
    }
    let mut marked = Marked::new();
    for name in cache.marked_crds() {
        if let Some(crd) = cache.crd(&name) {
            marked.insert(name, (crd.uid, crd.generation));
        }
    }
    Some(marked)
}

async fn reconcile(client: &Client, name: &str, marked: &Marked, needs: &mut Needs) -> Result<(), Error> {
    needs.retain(|crd, (version, _)| marked.get(crd) == Some(version));
    for (crd, version) in marked {
        if !needs.contains_key(crd)
            && let Some(text) = crds::get(client, crd).await?
        {
            let shape = crds::parse(&text)?.shape();
            needs.insert(crd.clone(), (version.clone(), rights_to_remove(crd, shape.as_ref())));
        }
    }

    let roles: Api<ClusterRole> = Api::all(client.clone());
    let role = timed(roles.get(name)).await?;
    let kept = role.rules.unwrap_or_default();
    let mut rules = Vec::new();
    for right in needs.values().flat_map(|(_, rights)| rights) {
        let rule = as_rule(right);
        // One right that we lack would have the server refuse them all.
        if kept.contains(&rule) || is_allowed(client, right.clone()).await? {
            rules.push(rule);
        }
    }
    if rules != kept {
        let patch = json!({ "metadata": { "resourceVersion": role.metadata.resource_version }, "rules": rules });
        timed(roles.patch(name, &PatchParams::apply(MANAGER), &Patch::Merge(patch))).await?;
    }
    Ok(())
}

/// What it takes to remove the values from a CRD's objects, and then its overlay.
fn rights_to_remove(crd: &str, shape: Option<&Shape>) -> Vec<ResourceAttributes> {
    let mut rights = vec![to_patch_crd(crd)];
    if let Some(shape) = shape.filter(|shape| !shape.fields.is_empty()) {
        let to = |verb: &str| ResourceAttributes {
            verb: Some(verb.to_owned()),
            group: Some(shape.resource.group.clone()),
            resource: Some(shape.resource.plural.clone()),
            ..ResourceAttributes::default()
        };
        let subresource = if shape.status_subresource { Some("status".to_owned()) } else { None };
        rights.extend([to("list"), ResourceAttributes { subresource, ..to("patch") }]);
    }
    rights
}

fn as_rule(right: &ResourceAttributes) -> PolicyRule {
    let resource: Vec<String> = right.resource.iter().chain(&right.subresource).cloned().collect();
    PolicyRule {
        verbs: Vec::from_iter(right.verb.clone()),
        api_groups: Some(Vec::from_iter(right.group.clone())),
        resources: Some(vec![resource.join("/")]),
        resource_names: right.name.clone().map(|name| vec![name]),
        non_resource_urls: None,
    }
}
