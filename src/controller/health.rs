//! `/healthz`, `/readyz` and `/metrics`.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use axum::{
    Router,
    http::{StatusCode, header::CONTENT_TYPE},
    response::IntoResponse,
    routing::get,
};

use super::Context;
use crate::source::k0rdent::{self, Word};

/// A rolling upgrade should wait for the fleet to sync. But only a ready Pod gets webhook calls, and if the fleet
/// cannot be listed, to carry the old values over beats blank cells.
const PATIENCE: Duration = Duration::from_secs(30);

pub fn routes(context: Arc<Context>) -> Router {
    // Once ready, always ready: while a watch is down, admission still carries the old values over.
    let was_ready = Arc::new(AtomicBool::new(false));
    let (cx, started) = (context.clone(), Instant::now());
    let ready = async move || {
        was_ready.fetch_or(can_admit(&cx, started.elapsed() > PATIENCE), Relaxed);
        match was_ready.load(Relaxed) {
            true => (StatusCode::OK, "ok\n"),
            false => (StatusCode::SERVICE_UNAVAILABLE, "the caches have not synced; the log says why\n"),
        }
    };
    Router::new()
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(ready))
        .route("/metrics", get(async move || metrics(&context)))
}

/// A target's own objects need not be listed: admission is handed the one that it computes for.
fn can_admit(context: &Context, may_carry_over: bool) -> bool {
    let Some(targets) = context.targets() else { return false };
    let fleet_will_do = may_carry_over || context.related.fleet.read().is_synced();
    let writers = context.writers.read();
    targets
        .iter()
        .all(|name| writers.get(name).is_some_and(|w| fleet_will_do || w.as_ref().is_none_or(|w| !w.view.joins())))
}

fn metrics(context: &Context) -> impl IntoResponse + use<> {
    let metrics = &context.metrics;
    let listed = context.writers.read().values().flatten().all(|writer| writer.is_synced());
    metrics.synced.set((listed && can_admit(context, false)).into());
    metrics.leader.set((*context.leading.borrow()).into());
    match context.writer(k0rdent::TARGET).and_then(|writer| writer.words()) {
        Some(words) => Word::ALL.into_iter().for_each(|word| {
            let count = words.iter().filter(|counted| **counted == word).count();
            metrics.clusters.get_or_create(&[("status", word.to_string())]).set(count as i64);
        }),
        None => metrics.clusters.clear(),
    }
    let text = metrics.encode().map_err(|_| StatusCode::INTERNAL_SERVER_ERROR);
    ([(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text)
}
