//! Removes values of ours that must not stay in a target's objects, and says when a field's schema may follow them.

use std::{sync::Arc, time::Duration};

use statline_core::{
    overlay::Shape,
    reconcile::{claims::Sweep, keeper::Progress, retry::Retry},
};
use tokio::{sync::watch, time::sleep};
use tracing::{info, warn};

use super::{Context, published::SCHEMA_LAG};
use crate::{
    cluster::{self, Class, objects},
    tasks::Task,
};

/// An owner may still hold a value that it read before the sweep. And a replica that is cut off goes on adding values
/// until it notices.
const LINGER: Duration = cluster::SILENCE.saturating_add(Duration::from_secs(2));
pub struct Sweeper {
    pub sweep: Sweep,
    pub progress: watch::Receiver<Progress>,
    _task: Task,
}

impl Sweeper {
    pub fn start(context: &Arc<Context>, target: &str, shape: Shape, sweep: Sweep) -> Self {
        let (sender, progress) = watch::channel(Progress::Sweeping);
        let task = context.tasks.spawn(run(context.clone(), target.to_owned(), shape, sweep.clone(), sender));
        Self { sweep, progress, _task: task }
    }
}

/// Done after two sweeps in a row that find nothing, with a wait between them.
async fn run(context: Arc<Context>, target: String, shape: Shape, sweep: Sweep, progress: watch::Sender<Progress>) {
    let wait = if sweep.retiring.is_empty() { SCHEMA_LAG } else { LINGER };
    let mut has_waited = false;
    let mut rounds = Retry::default();
    let mut retry = Retry::default();
    loop {
        let swept = objects::sweep(&context.client, &shape, &sweep).await;
        match swept.and_then(|swept| swept.error.map_or(Ok(swept.found), Err)) {
            Ok(0) if has_waited => break,
            Ok(0) => {
                sleep(wait).await;
                has_waited = true;
            }
            Ok(count) => {
                if rounds.failures() == 0 {
                    info!(target, "removing values that are no longer statline's to keep from {count} object(s)");
                }
                has_waited = false;
                // Something may keep putting a value back.
                sleep(rounds.failed()).await;
            }
            Err(error) => {
                let delay = retry.failed();
                let is_refusal = matches!(error.class, Class::Forbidden | Class::Invalid | Class::Denied);
                if is_refusal && retry.is_lasting() && *progress.borrow() == Progress::Sweeping {
                    warn!(target, "cannot remove old values of display fields: {error}");
                    progress.send_replace(Progress::Refused(error));
                }
                sleep(delay).await;
            }
        }
    }
    progress.send_replace(Progress::Done);
    // A dropped sender would wake the target's task for ever.
    std::future::pending().await
}
