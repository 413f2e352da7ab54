//! The bearer tokens that kube cannot send: an OIDC token, and one from a file that ends in a line break.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use futures::future::BoxFuture;
use http::{HeaderValue, Request, header::AUTHORIZATION};
use kube::{client::Body, config::AuthInfo};
use secrecy::ExposeSecret;
use tokio::sync::Mutex;
use tower::{BoxError, filter::AsyncPredicate};

use super::{oidc::Oidc, origin::Origin};

#[derive(Clone)]
pub struct Token(Arc<Mutex<Source>>);

enum Source {
    /// The file is read for each request. `last` is sent while it cannot be.
    File {
        path: String,
        last: HeaderValue,
    },
    Oidc(Oidc),
}

impl Token {
    /// Leaves in `user` only the credentials that kube is to send.
    pub fn take_from(user: &mut AuthInfo, origin: Origin) -> Result<Option<Self>> {
        let oidc = user.auth_provider.take_if(|provider| provider.name == "oidc");
        if user.token_file.is_some() || user.token.is_some() || oidc.is_some() {
            // As in kubectl, a token wins over the others.
            user.exec = None;
            user.auth_provider = None;
            user.username = None;
        }
        let source = match (user.token_file.take(), user.token.take(), oidc) {
            (Some(path), fixed, _) => match (read(&path), fixed) {
                (Err(_), Some(token)) => Source::File { path, last: bearer(token.expose_secret())? },
                (header, _) => Source::File { path, last: header? },
            },
            (None, Some(token), _) => {
                // kube would panic on a token that cannot be a header.
                bearer(token.expose_secret())?;
                user.token = Some(token.expose_secret().trim().into());
                return Ok(None);
            }
            (None, None, Some(provider)) => Source::Oidc(Oidc::new(provider.config, origin)),
            (None, None, None) => return Ok(None),
        };
        Ok(Some(Self(Arc::new(Mutex::new(source)))))
    }
}

impl Source {
    async fn header(&mut self) -> Result<HeaderValue> {
        match self {
            Self::File { path, last } => {
                if let Ok(header) = read(path) {
                    *last = header;
                }
                Ok(last.clone())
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
