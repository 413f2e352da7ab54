//! The mutating webhook. It always allows, and [`statline_core::reconcile::admission`] decides what it adds.

pub mod probe;
mod registration;
pub mod tls;
mod webhooks;

use std::sync::Arc;

use axum::{
    Router,
    body::Bytes,
    extract::{DefaultBodyLimit, Path},
    http::{
        HeaderValue, StatusCode,
        header::{CONNECTION, CONTENT_TYPE},
    },
    middleware::map_response,
    response::{IntoResponse, Response},
    routing::post,
};
use jiff::Timestamp;
use k8s_openapi::ByteString;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use statline_core::{
    api::meta::Key,
    overlay::ownership::{self, MANAGER},
    reconcile::{
        Written,
        admission::{self, Admitted, Mode, Write},
    },
};
use tokio_util::sync::CancellationToken;

pub use self::registration::Registration;
use crate::{
    controller::{Context, OwnersWrite, telemetry::Admission},
    tasks::blocking,
};

/// A review holds the object twice, and the server takes objects of up to 3 MiB.
const BODY_LIMIT: usize = 8 << 20;

/// kube's own type would parse both objects in full.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Request<'a> {
    uid: String,
    name: String,
    namespace: String,
    resource: GroupVersionResource,
    sub_resource: String,
    dry_run: bool,
    options: Option<Options>,
    #[serde(borrow)]
    object: Option<&'a RawValue>,
    #[serde(borrow)]
    old_object: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct GroupVersionResource {
    group: String,
    version: String,
    resource: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Options {
    field_manager: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Review<'a> {
    api_version: &'a str,
    kind: &'a str,
    response: Answer<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Answer<'a> {
    uid: &'a str,
    allowed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    patch_type: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    patch: Option<ByteString>,
}

/// The target's name, and what is added to the write. `None` if the write is none of our business.
type Admit = fn(&Context, &Request) -> Option<(String, Admitted)>;

impl Request<'_> {
    fn manager(&self) -> &str {
        self.options.as_ref().map_or("", |options| &options.field_manager)
    }
}

/// With a `registration`, only a caller that has its token is answered from the caches.
///
/// `stopping` is cancelled when the process begins to drain.
pub fn routes(context: Arc<Context>, registration: Option<Arc<Registration>>, stopping: CancellationToken) -> Router {
    let handler = |of: Written, admit: Admit| {
        let (context, registration) = (context.clone(), registration.clone());
        post(async move |token: Option<Path<String>>, body: Bytes| {
            let token = token.as_ref().map_or("", |Path(token)| token);
            if registration.as_ref().is_none_or(|registration| registration.is_token(token)) {
                answer(&body, |request| review(&context, request, of, admit))
            } else {
                answer(&body, |request| carry_over(&context, request))
            }
        })
    };
    let status = handler(Written::Status, admit_object);
    let crd = handler(Written::Crd, |context, request| blocking(|| admit_crd(context, request)));
    // The server keeps using a pooled connection after the Pod's endpoint has gone, unless it is told not to.
    let close_when_stopping = move |mut response: Response| {
        if stopping.is_cancelled() {
            response.headers_mut().insert(CONNECTION, HeaderValue::from_static("close"));
        }
        std::future::ready(response)
    };
    Router::new()
        .route("/status", status.clone())
        .route("/status/{token}", status)
        .route("/crd", crd.clone())
        .route("/crd/{token}", crd)
        .route("/probe/{token}", post(async |body: Bytes| answer(&body, |_| Some(probe::answer()))))
        .layer(DefaultBodyLimit::max(BODY_LIMIT))
        .layer(map_response(close_when_stopping))
}

fn admit_object(context: &Context, request: &Request) -> Option<(String, Admitted)> {
    let target = format!("{}.{}", request.resource.resource, request.resource.group);
    let write = OwnersWrite {
        key: Key::new(&request.namespace, &request.name),
        version: &request.resource.version,
        is_to_status: request.sub_resource == "status",
        is_dry_run: request.dry_run,
        old: request.old_object?,
        new: request.object?,
    };
    let admitted = context.admit(&target, &write)?;
    Some((target, admitted))
}

fn admit_crd(context: &Context, request: &Request) -> Option<(String, Admitted)> {
    // The leader knows the policy better than a replica that is cut off, and then writes the overlay itself.
    if context.link.is_down() && ownership::is_nudge(request.manager()) {
        return None;
    }
    let target = &request.name;
    let policy = {
        // While a watch is down these are the policies as last known, which is what is on the CRD.
        let cache = context.cache.borrow();
        if !cache.policies.ever_synced {
            return None;
        }
        cache.policy(target, context.built_in.get(target).is_some())
    };
    let built_in = context.built_in.source(target);
    // A name from a request is no metric label unless it is a target's.
    let label = if policy.is_some() || built_in.is_some() { target.clone() } else { String::new() };
    let plan = statline_policy::plan(target, built_in, policy.as_deref());
    let (old, new) = (request.old_object.map(RawValue::get), request.object?.get());
    Some((label, admission::crd(plan, old, new, request.manager(), context.settings.drops_selectable)?))
}

/// For a caller that may be anybody: keeps a write from erasing the cells, with no value that the request does not have.
fn carry_over(context: &Context, request: &Request) -> Option<String> {
    let published = context.published(&format!("{}.{}", request.resource.resource, request.resource.group))?;
    let shape = &published.view.shape;
    if request.manager() == MANAGER
        || !shape.versions.contains(&request.resource.version)
        || shape.status_subresource != (request.sub_resource == "status")
    {
        return None;
    }
    let key = Key::new(&request.namespace, &request.name);
    let write = Write { key, old: request.old_object?, new: request.object?, remembered: &|| None };
    blocking(|| admission::object(&published.view, &write, Mode::CarryOver, Timestamp::now()))?.patch
}

fn review(context: &Context, request: &Request, of: Written, admit: Admit) -> Option<String> {
    let admitted = if request.manager() == MANAGER { None } else { admit(context, request) };
    let (target, outcome) = match &admitted {
        Some((target, Admitted { carried: true, .. })) => (target.as_str(), Admission::Carried),
        Some((target, Admitted { patch: Some(_), .. })) => (target.as_str(), Admission::Patched),
        Some((target, _)) => (target.as_str(), Admission::Unchanged),
        None => ("", Admission::Skipped),
    };
    context.metrics.admissions(target, of, outcome).inc();
    admitted?.1.patch
}

/// Allows the write in an AdmissionReview, with the JSON Patch that `decide` gives.
fn answer(body: &[u8], decide: impl FnOnce(&Request) -> Option<String>) -> Response {
    #[derive(Deserialize)]
    struct Incoming<'a> {
        #[serde(borrow)]
        request: Request<'a>,
    }
    let Ok(Incoming { request }) = serde_json::from_slice(body) else {
        // With no UID to answer to, the server falls back on the failure policy, which allows.
        return (StatusCode::BAD_REQUEST, "not an AdmissionReview").into_response();
    };
    let patch = decide(&request).map(|patch| ByteString(patch.into_bytes()));
    let response = Answer { uid: &request.uid, allowed: true, patch_type: patch.as_ref().map(|_| "JSONPatch"), patch };
    let review = serde_json::to_vec(&Review { api_version: "admission.k8s.io/v1", kind: "AdmissionReview", response });
    ([(CONTENT_TYPE, "application/json")], review.map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)).into_response()
}
