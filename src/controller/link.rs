//! Notices when this replica is cut off from the API server, which a silent watch does not show for over a minute.
//!
//! The server may still call its webhook then, and values from its caches would go over the leader's right ones.

use std::{
    convert::Infallible,
    time::{Duration, Instant},
};

use kube::Client;
use parking_lot::Mutex;
use tokio::time::sleep;
use tracing::{info, warn};

use crate::cluster::{SILENCE, watch::Watches};

const PERIOD: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Link {
    /// `None` before the first probe.
    last_answer: Mutex<Option<Instant>>,
}

impl Link {
    pub fn is_down(&self) -> bool {
        self.last_answer.lock().is_some_and(|at| at.elapsed() > SILENCE)
    }

    /// How long until the link counts as down, unless an answer comes.
    fn time_left(&self) -> Duration {
        self.last_answer.lock().map_or(SILENCE, |at| SILENCE.saturating_sub(at.elapsed()))
    }

    pub(super) async fn probe(&self, client: &Client, watches: &Watches) -> Infallible {
        *self.last_answer.lock() = Some(Instant::now());
        let mut is_reported = false;
        loop {
            // The probe ends as the link goes down. A late answer would bring it up again with the old caches.
            let patience = if is_reported { SILENCE } else { self.time_left() };
            if crate::cluster::ping(client, patience).await.is_ok() {
                *self.last_answer.lock() = Some(Instant::now());
                if is_reported {
                    info!("the API server answers again");
                    is_reported = false;
                }
            } else if self.is_down() && !is_reported {
                warn!("the API server does not answer, so this replica is not ready and only carries cells over");
                is_reported = true;
                watches.relist_all();
            }
            sleep(PERIOD).await;
        }
    }
}
