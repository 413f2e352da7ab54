//! Takes the cells off an object that no longer matches the release's selector, since nothing would keep them true.

use std::collections::BTreeSet;

use parking_lot::Mutex;
use statline_core::{
    api::meta::Key,
    reconcile::{Written, claims::Sweep, retry::Retry},
};
use tokio::{sync::Notify, time::sleep};
use tracing::warn;

use super::Writer;
use crate::cluster::{Class, Error, Listing, objects};

#[derive(Default)]
pub struct Departures {
    /// A watch reports these as deleted, which most of them are.
    waiting: Mutex<BTreeSet<Key>>,
    work: Notify,
}

impl Departures {
    pub fn note(&self, key: Key) {
        self.waiting.lock().insert(key);
        self.work.notify_one();
    }

    pub async fn run(&self, writer: &Writer) {
        loop {
            self.work.notified().await;
            let waiting = std::mem::take(&mut *self.waiting.lock());
            for key in waiting {
                let mut retry = Retry::default();
                while let Err(error) = Box::pin(remove_cells(writer, &key)).await {
                    if retry.is_lasting() && error.class != Class::Conflict {
                        warn!(target = writer.target, object = %key, "it has left the scope, and keeps its cells: {error}");
                        break;
                    }
                    sleep(retry.failed()).await;
                }
            }
        }
    }
}

/// If another release has taken the object over, that one writes them anew.
async fn remove_cells(writer: &Writer, key: &Key) -> Result<(), Error> {
    let (context, shape) = (&writer.context, &writer.view().shape);
    if !context.may_write() || writer.has(key) {
        return Ok(());
    }
    let unselected = Listing { labels: None, ..writer.listing.clone() };
    let Some(object) = objects::read(&context.client, &unselected, key).await? else { return Ok(()) };
    let sweep = Sweep { retiring: shape.fields.clone(), taken: Vec::new() };
    let Some(result) = objects::remove(&context.client, shape, &sweep, &object).await else { return Ok(()) };
    context.metrics.write(&writer.target, Written::Status, &result);
    result
}
