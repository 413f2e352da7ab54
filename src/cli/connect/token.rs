//! The bearer token of each request.

use std::{
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use futures::future::BoxFuture;
use http::{HeaderValue, Request, header::AUTHORIZATION};
use kube::{client::Body, config::AuthInfo};
use secrecy::ExposeSecret;
use tokio::sync::Mutex;
use tower::{BoxError, filter::AsyncPredicate};

use super::oidc::Oidc;

/// The kubelet replaces a Pod's token minutes before it expires.
const REREAD_AFTER: Duration = Duration::from_secs(50);

#[derive(Clone)]
pub struct Token(Arc<Mutex<Source>>);

enum Source {
    Fixed(HeaderValue),
    File { path: String, header: HeaderValue, read_at: Instant },
    Oidc(Oidc),
}

impl Token {
    /// Leaves in `user` only the credentials that kube is to handle. `user_file` is the kubeconfig that it is from.
    pub fn take_from(user: &mut AuthInfo, user_file: Option<&Path>) -> Result<Option<Self>> {
        let oidc = user.auth_provider.take_if(|provider| provider.name == "oidc");
        let source = match (user.token_file.take(), user.token.take(), oidc) {
            (Some(path), fixed, _) => {
                let header = match (read(&path), fixed) {
                    (Err(_), Some(token)) => bearer(token.expose_secret())?,
                    (header, _) => header?,
                };
                Source::File { path, header, read_at: Instant::now() }
            }
            (None, Some(token), _) => Source::Fixed(bearer(token.expose_secret())?),
            (None, None, Some(provider)) => Source::Oidc(Oidc::new(provider.config, user_file)),
            (None, None, None) => return Ok(None),
        };
        user.exec = None;
        user.auth_provider = None;
        user.username = None;
        Ok(Some(Self(Arc::new(Mutex::new(source)))))
    }
}

impl Source {
    async fn header(&mut self) -> Result<HeaderValue> {
        match self {
            Self::Fixed(header) => Ok(header.clone()),
            Self::File { path, header, read_at } => {
                if read_at.elapsed() > REREAD_AFTER
                    && let Ok(newer) = read(path)
                {
                    *header = newer;
                    *read_at = Instant::now();
                }
                Ok(header.clone())
            }
            Self::Oidc(oidc) => bearer(&oidc.id_token().await.context("cannot refresh the OIDC token")?),
        }
    }
}

impl AsyncPredicate<Request<Body>> for Token {
    type Future = BoxFuture<'static, Result<Request<Body>, BoxError>>;
    type Request = Request<Body>;

    fn check(&mut self, mut request: Request<Body>) -> Self::Future {
        let source = self.0.clone();
        Box::pin(async move {
            // As one text, since of a failed call only the innermost cause is shown.
            let header = source.lock().await.header().await.map_err(|error| format!("{error:#}"))?;
            request.headers_mut().insert(AUTHORIZATION, header);
            Ok(request)
        })
    }
}

fn read(path: &str) -> Result<HeaderValue> {
    let header = std::fs::read_to_string(path).map_err(Into::into).and_then(|token| bearer(&token));
    header.with_context(|| format!("the tokenFile {path}"))
}

fn bearer(token: &str) -> Result<HeaderValue> {
    let token = token.trim();
    ensure!(!token.is_empty(), "the token is empty");
    let header = HeaderValue::try_from(format!("Bearer {token}"));
    let mut header = header.ok().context("the token holds a line break or another control character")?;
    header.set_sensitive(true);
    Ok(header)
}
