//! Calls to the API server that the controller and the commands share.

pub mod connect;
pub mod crds;
pub mod discovery;
mod list;
pub mod objects;
mod raw;
mod read;
pub mod watch;

use std::{error::Error as _, time::Duration};

pub use statline_core::api::error::{Class, Error};

use futures::TryFutureExt;

pub use self::{
    list::{Listing, Pages},
    raw::Raw,
};

/// Watches end sooner than this by themselves, so only a dead connection is silent for so long.
pub const READ_TIMEOUT: Duration = Duration::from_secs(75);
/// A server that has not answered for so long counts as down, and what is cached of it is not trusted.
pub const SILENCE: Duration = Duration::from_secs(6);
const CALL_TIMEOUT: Duration = Duration::from_secs(20);

/// Classes a failed call by what happens next.
pub fn classed(error: kube::Error) -> Error {
    if let kube::Error::Api(status) = error {
        let seconds = status.details.as_ref().map_or(0, |details| details.retry_after_seconds);
        let retry_after = if seconds > 0 { Some(Duration::from_secs(seconds.into())) } else { None };
        return Error::answered(status.code, &status.message, retry_after);
    }
    // The layers above the innermost error say only "client error (Connect)".
    let mut message = error.to_string();
    for cause in std::iter::successors(error.source(), |&cause| cause.source()) {
        if let Some(error) = cause.downcast_ref::<kube::client::AuthError>() {
            return Error::unavailable(format!("the credential {}", connect::credentials::plugin_failure(error)));
        }
        message = cause.to_string();
        // OpenSSL gives the reason last, and the errors below it do not have it.
        if message.contains("certificate verify failed") {
            return Error::unavailable(format!(
                "invalid peer certificate: {}",
                message.rsplit(": ").next().unwrap_or_default()
            ));
        }
    }
    Error::unavailable(message)
}

/// The client has no timeout for a whole call. A call takes kilobytes, and in a box it does so only while it runs.
pub fn timed<T>(call: impl Future<Output = kube::Result<T>>) -> impl Future<Output = Result<T, Error>> {
    within(CALL_TIMEOUT, Box::pin(call).map_err(classed))
}

pub async fn within<T>(limit: Duration, call: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
    let late = |_| Error::unavailable(format!("no answer from the API server in {limit:.0?}"));
    tokio::time::timeout(limit, call).await.map_err(late)?
}

/// The one liveness probe: whether the server answers in time, and takes our credentials. Its flow control exempts
/// this path. A server that fails a check of its own is still there, but a gateway's error is no answer.
pub async fn ping(client: &kube::Client, patience: Duration) -> Result<(), Error> {
    let mut request = http::Request::new(kube::client::Body::empty());
    *request.uri_mut() = http::Uri::from_static("/livez");
    let status = within(patience, async { client.send(request).await.map_err(classed) }).await?.status();
    match status.as_u16() {
        401 | 502..=504 => Err(Error::unavailable(status.canonical_reason().unwrap_or_default())),
        _ => Ok(()),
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
