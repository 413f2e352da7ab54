//! The `oidc` auth-provider.
//!
//! kube's own ignores the issuer's certificate authority, needs a client secret, and forgets a new refresh token.
//! Many issuers take a refresh token only once, so that would log the user out of kubectl.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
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
use kube::{Config, client::Body, config::Kubeconfig};
use regex::{Captures, Regex};
use serde_json::{Value, json};
use url::form_urlencoded;

use super::{proxy, tls, transport};
use crate::cli::note;

const ID_TOKEN: &str = "id-token";
const REFRESH_TOKEN: &str = "refresh-token";
const SECONDS_TO_SPARE: f64 = 10.0;

pub struct Oidc {
    settings: HashMap<String, String>,
    kubeconfig: Option<PathBuf>,
}

impl Oidc {
    pub fn new(settings: HashMap<String, String>, kubeconfig: Option<&Path>) -> Self {
        Self { settings, kubeconfig: kubeconfig.map(Path::to_owned) }
    }

    pub async fn id_token(&mut self) -> Result<String> {
        let soon = Timestamp::now().as_second() as f64 + SECONDS_TO_SPARE;
        if let Some(token) = self.get(ID_TOKEN)
            && expiry(token).is_some_and(|expiry| expiry > soon)
        {
            return Ok(token.to_owned());
        }
        let reply = self.refresh().await?;
        // First, because the old one is spent whatever else the reply has.
        if let Some(token) = reply["refresh_token"].as_str().filter(|token| !token.is_empty()) {
            self.keep(REFRESH_TOKEN, token);
        }
        let token = reply["id_token"].as_str().context("the issuer gave no id_token")?;
        self.keep(ID_TOKEN, token);
        Ok(token.to_owned())
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.settings.get(key).map(String::as_str).filter(|value| !value.is_empty())
    }

    fn require(&self, key: &str) -> Result<&str> {
        self.get(key).with_context(|| format!("the kubeconfig has no {key}"))
    }

    async fn refresh(&self) -> Result<Value> {
        let grant = [("grant_type", "refresh_token"), ("refresh_token", self.require(REFRESH_TOKEN)?)];
        let (id, secret) = (self.require("client-id")?, self.get("client-secret"));
        let issuer = self.require("idp-issuer-url")?.trim_end_matches('/');
        let discovery = Request::get(format!("{issuer}/.well-known/openid-configuration")).body(Body::empty())?;
        let discovered = self.call(discovery).await?;
        let endpoint = discovered["token_endpoint"].as_str().context("the issuer names no token_endpoint")?;
        let post = || Request::post(endpoint).header(CONTENT_TYPE, "application/x-www-form-urlencoded");

        // Some issuers want the client in a header, and others in the form.
        let mut form = form(&grant);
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

    /// Puts a new token in the kubeconfig too, as kubectl does.
    fn keep(&mut self, key: &str, token: &str) {
        let old = self.settings.insert(key.to_owned(), token.to_owned()).filter(|old| !old.is_empty() && old != token);
        if let (Some(old), Some(path)) = (old, &self.kubeconfig)
            && let Err(error) = replace(path, key, &old, token)
        {
            note(format_args!("warning: cannot keep the new {key} in {}: {error:#}", path.display()));
        }
    }
}

/// Changes that value alone, so the file keeps its comments and its layout.
fn replace(path: &Path, key: &str, old: &str, new: &str) -> Result<()> {
    let text = fs::read_to_string(path)?;
    let entry = Regex::new(&format!(r#"({key}["']?\s*:\s*)["']?{}["']?([\s,}}]|$)"#, regex::escape(old)));
    // The error would show the token.
    let entry = entry.ok().context("the old one is too long")?;
    let changed = entry.replace_all(&text, |found: &Captures| format!("{}{}{}", &found[1], json!(new), &found[2]));
    ensure!(changed != text && Kubeconfig::from_yaml(&changed).is_ok(), "the old one is not there as plain text");
    Ok(fs::write(path, changed.as_bytes())?)
}

fn expiry(token: &str) -> Option<f64> {
    let claims = BASE64_URL_SAFE_NO_PAD.decode(token.split('.').nth(1)?.trim_end_matches('=')).ok()?;
    serde_json::from_slice::<Value>(&claims).ok()?["exp"].as_f64()
}

fn form(pairs: &[(&str, &str)]) -> String {
    form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish()
}

fn escape(text: &str) -> String {
    form_urlencoded::byte_serialize(text.as_bytes()).collect()
}
