//! An Event for each of a target's objects that enters or leaves Failed or Degraded, or that statline stands back from.

use std::time::Instant;

use parking_lot::Mutex;
use statline_core::{
    api::meta::Key,
    reconcile::{
        alarms::{Alarm, Alarms},
        report::Problem,
    },
    source::Fields,
};
use tokio::sync::Notify;
use tracing::warn;

use super::{Writer, events::Event};

/// Beyond so many that wait for a slow server, more are dropped.
const BACKLOG: usize = 100;

#[derive(Default)]
pub struct Announcer {
    alarms: Mutex<Alarms>,
    /// Apart from the others, so that a word that flaps hides no harm.
    warnings: Mutex<Alarms>,
    waiting: Mutex<Vec<(Key, Alarm)>>,
    work: Notify,
}

impl Announcer {
    pub fn notice(&self, key: &Key, before: &Fields, after: &Fields) {
        let Some(alarm) = self.alarms.lock().raise(key, before, after, Instant::now()) else { return };
        self.enqueue(key, alarm);
    }

    pub fn warn(&self, target: &str, key: &Key, problem: Problem) {
        let Some(alarm) = self.warnings.lock().of_problem(key, problem, Instant::now()) else { return };
        warn!(target, object = %key, reason = alarm.reason, "{}", alarm.note);
        self.enqueue(key, alarm);
    }

    fn enqueue(&self, key: &Key, alarm: Alarm) {
        let mut waiting = self.waiting.lock();
        if waiting.len() < BACKLOG {
            waiting.push((key.clone(), alarm));
            self.work.notify_one();
        }
    }

    pub async fn run(&self, writer: &Writer) {
        loop {
            self.work.notified().await;
            let waiting = std::mem::take(&mut *self.waiting.lock());
            for (key, Alarm { is_fault, reason, note }) in waiting {
                let Some(about) = writer.reference(&key).await else { continue };
                let event = Event { is_warning: is_fault, reason, action: "Compute", note };
                Box::pin(writer.context.events.publish(event, about)).await;
            }
        }
    }
}
