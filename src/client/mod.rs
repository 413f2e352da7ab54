//! Calls to the API server that the controller and the commands share.

pub mod crds;
mod raw;

use std::{error::Error as _, time::Duration};

pub use self::raw::Raw;
use crate::text;

/// Watches end sooner than this by themselves, so only a dead connection is silent for so long.
pub const READ_TIMEOUT: Duration = Duration::from_secs(75);
pub const WRITE_TIMEOUT: Duration = Duration::from_secs(20);
/// A page is in memory twice while it is parsed, and several kinds are listed at once.
pub const PAGE_SIZE: u32 = 100;

/// A failed call, with a one-line message that names the cause.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// The HTTP status; `None` if the server did not answer.
    pub code: Option<u16>,
    message: String,
}

impl Error {
    pub fn other(message: impl ToString) -> Self {
        Self { code: None, message: text::one_line(&message.to_string(), 600) }
    }

    pub fn answered(code: u16, message: impl ToString) -> Self {
        Self { code: Some(code), ..Self::other(message) }
    }

    pub fn is(&self, code: u16) -> bool {
        self.code == Some(code)
    }
}

impl From<kube::Error> for Error {
    fn from(error: kube::Error) -> Self {
        if let kube::Error::Api(status) = error {
            return Self::answered(status.code, status.message);
        }
        // The layers above the innermost error say only "client error (Connect)".
        let root = std::iter::successors(error.source(), |&cause| cause.source()).last();
        Self::other(root.map_or_else(|| error.to_string(), ToString::to_string))
    }
}

/// The client has no timeout for a whole call.
pub async fn timed<T>(call: impl Future<Output = kube::Result<T>>) -> Result<T, Error> {
    let result = tokio::time::timeout(WRITE_TIMEOUT, call).await;
    Ok(result.map_err(|_| Error::other(format!("no answer from the API server in {WRITE_TIMEOUT:?}")))??)
}

/// Turns "not found" into `None`.
pub fn found<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(error) if error.is(404) => Ok(None),
        other => other.map(Some),
    }
}

/// A JSON Patch operation that makes the write fail with a conflict if the object has changed.
pub fn unchanged_since(resource_version: &str) -> serde_json::Value {
    serde_json::json!({ "op": "replace", "path": "/metadata/resourceVersion", "value": resource_version })
}

/// Doubles `first` for each earlier failure, up to `longest`.
pub fn backoff(first: Duration, failures: u32, longest: Duration) -> Duration {
    first.saturating_mul(1 << failures.min(20)).min(longest)
}
