//! Calls to the API server that the controller and the commands share.

pub mod crds;
pub mod discovery;
mod list;
pub mod objects;
mod raw;
mod read;

use std::{error::Error as _, time::Duration};

pub use self::{
    list::{Listing, Pages},
    raw::Raw,
};
pub use crate::api::error::{Class, Error};

/// Watches end sooner than this by themselves, so only a dead connection is silent for so long.
pub const READ_TIMEOUT: Duration = Duration::from_secs(75);
/// A server that has not answered for so long counts as down, and what is cached of it is not trusted.
pub const SILENCE: Duration = Duration::from_secs(6);
const CALL_TIMEOUT: Duration = Duration::from_secs(20);

impl From<kube::Error> for Error {
    fn from(error: kube::Error) -> Self {
        if let kube::Error::Api(status) = error {
            let seconds = status.details.as_ref().map_or(0, |details| details.retry_after_seconds);
            let retry_after = if seconds > 0 { Some(Duration::from_secs(seconds.into())) } else { None };
            return Self::answered(status.code, &status.message, retry_after);
        }
        // The layers above the innermost error say only "client error (Connect)".
        let root = std::iter::successors(error.source(), |&cause| cause.source()).last();
        Self::unavailable(root.map_or_else(|| error.to_string(), ToString::to_string))
    }
}

/// The client has no timeout for a whole call.
pub async fn timed<T, E: Into<Error>>(call: impl Future<Output = Result<T, E>>) -> Result<T, Error> {
    match tokio::time::timeout(CALL_TIMEOUT, call).await {
        Ok(result) => result.map_err(Into::into),
        Err(_) => Err(Error::unavailable(format!("no answer from the API server in {CALL_TIMEOUT:?}"))),
    }
}

/// Whether the server answers, and takes our credentials.
pub async fn ping(client: &kube::Client) -> Result<(), Error> {
    match tokio::time::timeout(SILENCE, client.apiserver_version()).await {
        Ok(answer) => answer.map(drop).map_err(Error::from),
        Err(_) => Err(Error::unavailable(format!("no answer from the API server in {SILENCE:?}"))),
    }
}

/// Turns "not found" into `None`.
pub fn found<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(error) if error.class == Class::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// A JSON Patch operation that makes the write fail with a conflict if the object has changed.
pub fn unchanged_since(resource_version: &str) -> serde_json::Value {
    serde_json::json!({ "op": "replace", "path": "/metadata/resourceVersion", "value": resource_version })
}
