//! `/healthz`, `/readyz` and `/metrics`.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use axum::{
    Router,
    http::{StatusCode, header::CONTENT_TYPE},
    response::IntoResponse,
    routing::get,
};
use tokio_util::sync::CancellationToken;

use super::Context;
use crate::{
    related::{Cluster, Presence},
    tasks::blocking,
    telemetry::objects::ObjectMetrics,
};

/// A rolling upgrade should wait for the related kinds. But only a ready Pod gets webhook calls, and if one cannot be
/// listed, to carry the old values over beats blank cells.
const PATIENCE: Duration = Duration::from_secs(30);

/// `stopping` is cancelled when the process begins to drain.
pub fn routes(context: Arc<Context>, stopping: CancellationToken) -> Router {
    // A watch that is down later does not end readiness, since admission still carries the old values over.
    let has_started = Arc::new(AtomicBool::new(false));
    let cx = context.clone();
    let ready = async move || {
        if knows_every_target(&cx) && (cx.started.elapsed() > PATIENCE || has_every_related_kind(&cx)) {
            has_started.store(true, Relaxed);
        }
        let problem = if stopping.is_cancelled() {
            "this replica is stopping\n"
        } else if cx.link.is_down() {
            "the API server does not answer\n"
        } else if !has_started.load(Relaxed) {
            "the caches have not synced; the log says why\n"
        } else {
            return (StatusCode::OK, "ok\n");
        };
        (StatusCode::SERVICE_UNAVAILABLE, problem)
    };
    Router::new()
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(ready))
        .route("/metrics", get(async move || blocking(|| metrics(&context))))
}

/// A target's own objects need not be listed: admission is handed the one that it computes for.
fn knows_every_target(context: &Context) -> bool {
    let Some(targets) = context.targets() else { return false };
    let views = context.views.read();
    targets.iter().all(|name| views.contains_key(name))
}

/// A region holds back only its own rows, and a kind that is missing or too large is the policy's to report.
fn has_every_related_kind(context: &Context) -> bool {
    let feeds: Vec<_> = context.feeds.lock().iter().filter_map(|feed| feed.upgrade()).collect();
    for feed in feeds {
        for (need, presence) in feed.related.presences() {
            let is_settled = need.is_met_by(&presence) || matches!(presence, Presence::Missing | Presence::TooLarge(_));
            if !is_settled && need.cluster == Cluster::Local {
                return false;
            }
        }
    }
    true
}

fn metrics(context: &Context) -> impl IntoResponse + use<> {
    let mut is_synced = knows_every_target(context) && has_every_related_kind(context) && !context.link.is_down();
    let mut objects = ObjectMetrics::new(context.settings.object_metrics);
    let writers = context.writers.read().clone();
    context.metrics.standing_back.clear();
    for (target, writer) in &writers {
        context.metrics.stand_back(target, writer.stand_back().map(|record| record.cause));
        let rows = writer.rows();
        is_synced &= rows.is_listed();
        if rows.is_listed() {
            let word_gauge = context.built_in.get(target).and_then(|built_in| built_in.word_gauge.as_ref());
            objects.add(target, word_gauge, &rows);
        }
    }
    context.metrics.synced.set(is_synced.into());
    context.metrics.leader.set((*context.leading.borrow()).into());
    let text = context.metrics.encode(objects).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR);
    ([(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text)
}
