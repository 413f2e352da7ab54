//! Sends the page of metrics while it is made, since all of it can take tens of megabytes.

use std::{
    convert::Infallible,
    fmt::{Error, Result, Write},
    time::Duration,
};

use axum::body::Body;
use futures::{StreamExt, stream};
use tokio::{
    runtime::Handle,
    sync::{Semaphore, mpsc},
};

/// hyper queues up to 16 chunks for a scraper that lags.
const CHUNK_BYTES: usize = 16 << 10;
/// A scraper that reads nothing for so long loses its turn.
const PATIENCE: Duration = Duration::from_secs(5);

/// Each takes a thread, and a copy of one kind's rows.
static SCRAPES: Semaphore = Semaphore::const_new(3);

pub struct Page {
    chunk: String,
    sender: mpsc::Sender<String>,
}

/// A page that is cut short lacks its last line, `# EOF`, and so Prometheus refuses it.
pub async fn body(write: impl FnOnce(&mut Page) -> Result + Send + 'static) -> Body {
    let turn = SCRAPES.acquire().await;
    let (sender, mut receiver) = mpsc::channel(1);
    tokio::task::spawn_blocking(move || {
        let (_turn, mut page) = (turn, Page { chunk: String::new(), sender });
        write(&mut page).and_then(|()| page.send())
    });
    Body::from_stream(stream::poll_fn(move |context| receiver.poll_recv(context)).map(Ok::<_, Infallible>))
}

impl Page {
    fn send(&mut self) -> Result {
        let chunk = std::mem::replace(&mut self.chunk, String::with_capacity(CHUNK_BYTES));
        Handle::current().block_on(self.sender.send_timeout(chunk, PATIENCE)).map_err(|_| Error)
    }
}

impl Write for Page {
    fn write_str(&mut self, text: &str) -> Result {
        if self.chunk.len() + text.len() > CHUNK_BYTES {
            self.send()?;
        }
        self.chunk.push_str(text);
        Ok(())
    }
}
