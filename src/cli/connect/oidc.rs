//! The `oidc` auth-provider.
//!
//! kube's own ignores the issuer's certificate authority, needs a client secret, and forgets a new refresh token.
//! Many issuers take a refresh token only once, so that would log the user out of kubectl.

use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use base64::{
    Engine,
    prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD},
};
use http::{
    Request,
    header::{AUTHORIZATION, CONTENT_TYPE},
};
use http_body_util::BodyExt;
use jiff::Timestamp;
use kube::{Config, client::Body};
use serde_json::Value;
use url::form_urlencoded;

use super::{origin::Origin, proxy, tls, transport};
use crate::cli::note;

const ID_TOKEN: &str = "id-token";
const REFRESH_TOKEN: &str = "refresh-token";
const SECONDS_TO_SPARE: f64 = 10.0;

pub struct Oidc {
    settings: HashMap<String, String>,
    origin: Origin,
    /// The kubeconfig's tokens are older than ours, since ours could not be stored.
    is_ahead: bool,
}

impl Oidc {
    pub fn new(settings: HashMap<String, String>, origin: Origin) -> Self {
        Self { settings, origin, is_ahead: false }
    }

    pub async fn id_token(&mut self) -> Result<String> {
        // kubectl may have refreshed it since we read it, and so spent our refresh token.
        if self.has_expired()
            && !self.is_ahead
            && let Some((_, stored)) = self.origin.read()
        {
            self.settings = stored;
        }
        if self.has_expired() {
            let reply = self.refresh().await?;
            // The old refresh token is spent, whatever else the reply has.
            self.keep(&reply).await;
            reply["id_token"].as_str().context("the issuer gave no id_token")?;
        }
        Ok(self.require(ID_TOKEN)?.to_owned())
    }

    fn has_expired(&self) -> bool {
        let soon = Timestamp::now().as_second() as f64 + SECONDS_TO_SPARE;
        self.get(ID_TOKEN).and_then(expiry).is_none_or(|expiry| expiry <= soon)
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.settings.get(key).map(String::as_str).filter(|value| !value.is_empty())
    }

    fn require(&self, key: &str) -> Result<&str> {
        self.get(key).with_context(|| format!("the kubeconfig has no {key}"))
    }

    async fn refresh(&self) -> Result<Value> {
        let mut form = format!("grant_type=refresh_token&refresh_token={}", escape(self.require(REFRESH_TOKEN)?));
        let (id, secret) = (self.require("client-id")?, self.get("client-secret"));
        let issuer = self.require("idp-issuer-url")?.trim_end_matches('/');
        let discovery = Request::get(format!("{issuer}/.well-known/openid-configuration")).body(Body::empty())?;
        let discovered = self.call(discovery).await?;
        let endpoint = discovered["token_endpoint"].as_str().context("the issuer names no token_endpoint")?;
        let post = || Request::post(endpoint).header(CONTENT_TYPE, "application/x-www-form-urlencoded");

        // Some issuers want the client in a header, and others in the form.
        let basic = BASE64_STANDARD.encode(format!("{}:{}", escape(id), escape(secret.unwrap_or_default())));
        let with_header = post().header(AUTHORIZATION, format!("Basic {basic}"));
        if let Ok(reply) = self.call(with_header.body(form.clone().into_bytes().into())?).await {
            return Ok(reply);
        }
        form.push_str(&format!("&client_id={}", escape(id)));
        if let Some(secret) = secret {
            form.push_str(&format!("&client_secret={}", escape(secret)));
        }
        self.call(post().body(form.into_bytes().into())?).await
    }

    async fn call(&self, request: Request<Body>) -> Result<Value> {
        let uri = request.uri().clone();
        let mut config = Config::new(uri.clone());
        let authority = tls::load(self.get("idp-certificate-authority-data"), self.get("idp-certificate-authority"));
        if let Some(pem) = authority.context("the idp-certificate-authority")? {
            config.root_cert = Some(tls::authorities(&pem).context("the idp-certificate-authority")?);
        }
        let transport = transport::new(&config, proxy::choose(None, &uri)?)?;
        let response = transport.request(request).await.with_context(|| uri.to_string())?;
        let status = response.status();
        let body = response.into_body().collect().await?.to_bytes();
        let reply: Value = serde_json::from_slice(&body).unwrap_or_default();
        if !status.is_success() {
            let reason = reply["error_description"].as_str().or(reply["error"].as_str());
            bail!("{uri} answered {status}: {}", reason.unwrap_or("it gave no reason"));
        }
        Ok(reply)
    }

    /// Keeps the tokens of a reply, in the kubeconfig too.
    async fn keep(&mut self, reply: &Value) {
        let mut tokens = Vec::new();
        for (key, key_in_reply) in [(REFRESH_TOKEN, "refresh_token"), (ID_TOKEN, "id_token")] {
            if let Some(token) = reply[key_in_reply].as_str().filter(|token| !token.is_empty()) {
                self.settings.insert(key.to_owned(), token.to_owned());
                tokens.push((key, token));
            }
        }
        let stored = self.origin.store(&tokens).await;
        self.is_ahead = stored.is_err();
        if let Err(error) = stored {
            note(format_args!("warning: cannot keep the new OIDC tokens in the kubeconfig: {error:#}"));
        }
    }
}

fn expiry(token: &str) -> Option<f64> {
    let claims = BASE64_URL_SAFE_NO_PAD.decode(token.split('.').nth(1)?.trim_end_matches('=')).ok()?;
    serde_json::from_slice::<Value>(&claims).ok()?["exp"].as_f64()
}

fn escape(text: &str) -> String {
    form_urlencoded::byte_serialize(text.as_bytes()).collect()
}
