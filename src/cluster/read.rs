//! A GET that comes again when the server asks it to, and that can give up on a body that is too large.

use std::time::Duration;

use http::{Request, header::RETRY_AFTER};
use http_body_util::BodyExt;
use kube::{Client, core::Status};
use statline_core::reconcile::retry::Retry;

use super::{CALL_TIMEOUT, Class, Error, classed, within};

/// As many as client-go makes.
const MOST_THROTTLED: u32 = 10;
const LONGEST_WAIT: Duration = Duration::from_secs(60);

pub async fn text(client: &Client, request: &Request<Vec<u8>>) -> Result<String, Error> {
    Ok(up_to(client, request, usize::MAX).await?.unwrap_or_default())
}

/// `None` if the body has more than `limit` bytes.
pub async fn up_to(client: &Client, request: &Request<Vec<u8>>, limit: usize) -> Result<Option<String>, Error> {
    let mut retry = Retry::default();
    loop {
        match within(CALL_TIMEOUT, Box::pin(once(client, request.clone(), limit))).await {
            Err(error) if error.class == Class::Throttled && retry.failures() + 1 < MOST_THROTTLED => {
                let ours = retry.failed();
                tokio::time::sleep(error.retry_after.unwrap_or(ours).min(LONGEST_WAIT)).await;
            }
            result => return result,
        }
    }
}

/// kube's own calls drop the Retry-After header, which is all that the server's flow control sends.
async fn once(client: &Client, request: Request<Vec<u8>>, limit: usize) -> Result<Option<String>, Error> {
    let (head, mut body) = client.send(request.map(Into::into)).await.map_err(classed)?.into_parts();
    let mut bytes = Vec::new();
    while let Some(frame) = body.frame().await {
        if let Some(data) = frame.map_err(classed)?.data_ref() {
            bytes.extend_from_slice(data);
        }
        if bytes.len() > limit {
            return Ok(None);
        }
    }
    let text = String::from_utf8(bytes).map_err(Error::unavailable)?;
    if head.status.is_success() {
        return Ok(Some(text));
    }
    let seconds = head.headers.get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.parse().ok());
    let message = match serde_json::from_str::<Status>(&text) {
        Ok(status) if !status.message.is_empty() => status.message,
        _ => format!("{} {text}", head.status),
    };
    Err(Error::answered(head.status.as_u16(), &message, seconds.map(Duration::from_secs)))
}
