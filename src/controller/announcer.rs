//! An Event for each of a target's objects that enters or leaves Failed or Degraded.

use std::time::Instant;

use kube::{
    core::ApiResource,
    runtime::events::{Event, EventType},
};
use parking_lot::Mutex;
use serde::Deserialize;
use tokio::sync::Notify;

use super::{Context, events};
use crate::{
    api::meta::Key,
    client::Raw,
    reconcile::alarms::{Alarm, Alarms},
    source::Fields,
};

/// Beyond so many that wait for a slow server, more are dropped.
const BACKLOG: usize = 100;

#[derive(Default)]
pub struct Announcer {
    alarms: Mutex<Alarms>,
    /// Each with its object's key and UID.
    waiting: Mutex<Vec<(Key, String, Alarm)>>,
    work: Notify,
}

impl Announcer {
    /// It goes by the stored fields, so that it does not matter whether the writer or admission has changed them.
    pub fn notice(&self, key: &Key, object: &Raw, before: &Fields, after: &Fields) {
        #[derive(Deserialize)]
        struct Object {
            metadata: Metadata,
        }
        #[derive(Deserialize)]
        struct Metadata {
            uid: String,
        }
        let Some(alarm) = self.alarms.lock().raise(key, before, after, Instant::now()) else { return };
        let Ok(Object { metadata }) = serde_json::from_str(object.json()) else { return };
        let mut waiting = self.waiting.lock();
        if waiting.len() < BACKLOG {
            waiting.push((key.clone(), metadata.uid, alarm));
            self.work.notify_one();
        }
    }

    pub async fn run(&self, context: &Context, resource: &ApiResource) {
        loop {
            self.work.notified().await;
            let waiting = std::mem::take(&mut *self.waiting.lock());
            for (key, uid, alarm) in waiting {
                let mut about = events::reference(&resource.api_version, &resource.kind, &key.name, &uid);
                about.namespace = Some(key.namespace.to_string()).filter(|namespace| !namespace.is_empty());
                let event = Event {
                    type_: if alarm.is_fault { EventType::Warning } else { EventType::Normal },
                    reason: alarm.reason,
                    action: "Compute".into(),
                    note: Some(alarm.note),
                    secondary: None,
                };
                context.events.publish(&event, &about).await;
            }
        }
    }
}
