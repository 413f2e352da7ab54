//! The mutating webhook. It always allows, and when in doubt it adds nothing.
//!
//! Validation comes after it and `failurePolicy` does not cover that, so a bad patch would fail the owner's write.

mod crd;
mod status;
pub mod tls;

use std::sync::Arc;

use axum::{
    Router,
    body::Bytes,
    extract::{DefaultBodyLimit, State},
    http::{StatusCode, header::CONTENT_TYPE},
    response::{IntoResponse, Response},
    routing::post,
};
use k8s_openapi::ByteString;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{controller::Context, overlay::ownership::MANAGER, telemetry::Written};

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

/// What became of a write to a target.
struct Admitted {
    target: String,
    /// Whether the values were carried over from the stored object, and not computed.
    carried: bool,
    patch: Option<String>,
}

impl Request<'_> {
    fn manager(&self) -> &str {
        self.options.as_ref().map_or("", |options| &options.field_manager)
    }
}

pub fn routes(context: Arc<Context>) -> Router {
    type Cx = State<Arc<Context>>;
    Router::new()
        .route("/status", post(async |State(cx): Cx, body: Bytes| review(&cx, &body, Written::Status, status::admit)))
        .route("/crd", post(async |State(cx): Cx, body: Bytes| review(&cx, &body, Written::Crd, crd::admit)))
        .layer(DefaultBodyLimit::max(BODY_LIMIT))
        .with_state(context)
}

fn review(context: &Context, body: &[u8], of: Written, admit: fn(&Context, &Request) -> Option<Admitted>) -> Response {
    #[derive(Deserialize)]
    struct Incoming<'a> {
        #[serde(borrow)]
        request: Request<'a>,
    }
    let Ok(Incoming { request }) = serde_json::from_slice(body) else {
        // With no UID to answer to, the server falls back on the failure policy, which allows.
        return (StatusCode::BAD_REQUEST, "not an AdmissionReview").into_response();
    };
    let admitted = if request.manager() == MANAGER { None } else { admit(context, &request) };
    match &admitted {
        Some(Admitted { target, carried: true, .. }) => context.metrics.admission(target, of, "carried"),
        Some(Admitted { target, patch: Some(_), .. }) => context.metrics.admission(target, of, "patched"),
        Some(Admitted { target, .. }) => context.metrics.admission(target, of, "unchanged"),
        None => context.metrics.admission("", of, "skipped"),
    }

    let patch = admitted.and_then(|admitted| admitted.patch).map(|patch| ByteString(patch.into_bytes()));
    let response = Answer { uid: &request.uid, allowed: true, patch_type: patch.as_ref().map(|_| "JSONPatch"), patch };
    let review = serde_json::to_vec(&Review { api_version: "admission.k8s.io/v1", kind: "AdmissionReview", response });
    ([(CONTENT_TYPE, "application/json")], review.map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)).into_response()
}
