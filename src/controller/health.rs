//! `/healthz`, `/startupz`, `/readyz` and `/metrics`.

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
use statline_core::related::{Cluster, Presence};
use tokio::{sync::watch::Receiver, time::sleep};
use tokio_util::sync::CancellationToken;

use super::{
    Context,
    telemetry::{
        objects::ObjectMetrics,
        scrape::{self, Page},
    },
};

/// A rolling upgrade should wait for the related kinds. But only a ready Pod gets webhook calls, and if one cannot be
/// listed, to carry the old values over beats blank cells.
const PATIENCE: Duration = Duration::from_secs(30);

/// `/startupz` is answered after so long whatever the state, and `/readyz` then says what is wrong.
const LONGEST_START: Duration = Duration::from_secs(50);
const POLL: Duration = Duration::from_millis(100);

struct Readiness {
    context: Arc<Context>,
    registered: Option<Receiver<bool>>,
    stopping: CancellationToken,
    /// A watch that is down later does not end readiness, since admission still carries the old values over.
    has_started: AtomicBool,
}

impl Readiness {
    fn problem(&self) -> Option<&'static str> {
        let context = &self.context;
        if knows_every_target(context) && (context.started.elapsed() > PATIENCE || has_every_related_kind(context)) {
            self.has_started.store(true, Relaxed);
        }
        if self.stopping.is_cancelled() {
            Some("this replica is stopping\n")
        } else if context.link.is_down() {
            Some("the API server does not answer\n")
        } else if !self.has_started.load(Relaxed) {
            Some("the caches have not synced; the log says why\n")
        } else if self.registered.as_ref().is_some_and(|registered| !*registered.borrow()) {
            Some("the webhook configuration does not lead to this replica yet; the log says why\n")
        } else {
            None
        }
    }
}

/// `registered` says whether the API server would trust this replica's webhook. `stopping` is cancelled when the
/// process begins to drain.
pub fn routes(context: Arc<Context>, registered: Option<Receiver<bool>>, stopping: CancellationToken) -> Router {
    let readiness = Arc::new(Readiness { context: context.clone(), registered, stopping, has_started: false.into() });
    let starting = readiness.clone();
    // The kubelet reports each probe that fails, so this one waits and never does.
    let started = async move || {
        while starting.problem().is_some() && starting.context.started.elapsed() < LONGEST_START {
            sleep(POLL).await;
        }
        "ok\n"
    };
    let ready = async move || match readiness.problem() {
        Some(problem) => (StatusCode::SERVICE_UNAVAILABLE, problem),
        None => (StatusCode::OK, "ok\n"),
    };
    Router::new()
        .route("/healthz", get(async || "ok\n"))
        .route("/startupz", get(started))
        .route("/readyz", get(ready))
        .route("/metrics", get(async move || scrape(context.clone()).await))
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

async fn scrape(context: Arc<Context>) -> impl IntoResponse {
    let body = scrape::body(move |page| write_metrics(&context, page)).await;
    ([(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], body)
}

fn write_metrics(context: &Context, page: &mut Page) -> std::fmt::Result {
    let mut is_synced = knows_every_target(context) && has_every_related_kind(context) && !context.link.is_down();
    let mut objects = ObjectMetrics::new(context.settings.object_metrics);
    let writers = context.writers.read().clone();
    context.metrics.standing_back.clear();
    for (target, writer) in &writers {
        context.metrics.stand_back(target, writer.harm());
        let is_listed = writer.rows().is_listed();
        is_synced &= is_listed;
        if is_listed {
            let word_gauge = context.built_in.get(target).and_then(|built_in| built_in.word_gauge.as_ref());
            objects.add(target, word_gauge, writer);
        }
    }
    context.metrics.synced.set(is_synced.into());
    context.metrics.leader.set((*context.leading.borrow()).into());
    context.metrics.encode(objects, page)
}
