//! Keeps a client's credentials fresh. kube renews a plugin's token by itself, but not a plugin's certificate.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use http::{Request, Response, StatusCode};
use jiff::Timestamp;
use kube::{Client, Config, client::Body};
use serde_json::json;
use tokio::sync::Mutex;
use tower::BoxError;

use super::layers;
use crate::{cluster::classed, tasks::blocking};

struct Renewing {
    config: Config,
    /// `None` once the server has refused its credentials.
    current: Mutex<Option<Client>>,
}

pub fn renewing_client(config: Config) -> Result<Client> {
    let client = build(config.clone())?;
    if config.auth_info.exec.is_none() && config.auth_info.token_file.is_none() {
        return Ok(client);
    }
    let namespace = config.default_namespace.clone();
    let renewing = Arc::new(Renewing { config, current: Mutex::new(Some(client)) });
    Ok(Client::new(tower::service_fn(move |request| renewing.clone().send(request)), namespace))
}

impl Renewing {
    async fn send(self: Arc<Self>, request: Request<Body>) -> Result<Response<Body>, BoxError> {
        let client = self.client().await.map_err(|error| format!("{error:#}"))?;
        let response = client.send(request).await.map_err(classed)?;
        if response.status() == StatusCode::UNAUTHORIZED {
            *self.current.lock().await = None;
        }
        Ok(response)
    }

    async fn client(&self) -> Result<Client> {
        let mut current = self.current.lock().await;
        match &*current {
            Some(client) if client.valid_until().is_none_or(|end| Timestamp::now() < end) => Ok(client.clone()),
            _ => Ok(current.insert(blocking(|| build(self.config.clone()))?).clone()),
        }
    }
}

fn build(mut config: Config) -> Result<Client> {
    let user = &mut config.auth_info;
    let mut token = json!(user)["token"].as_str().map(str::to_owned);
    if let Some(path) = &user.token_file {
        // As in kubectl, the file beats a token beside it.
        match std::fs::read_to_string(path) {
            // kube follows such a file by itself. It cannot send one that ends in a line break.
            Ok(text) if text == text.trim() => token = None,
            Ok(text) => token = Some(text),
            Err(_) if token.is_some() => {}
            Err(error) => return Err(error).context(format!("the tokenFile {path}")),
        }
    }
    user.token = token.as_deref().map(|token| token.trim().into());
    // kube would panic.
    let has_control = token.is_some_and(|token| token.trim().contains(char::is_control));
    ensure!(!has_control, "the token holds a line break or another control character");

    let has_certificate = user.client_certificate.is_some() || user.client_certificate_data.is_some();
    let has_key = user.client_key.is_some() || user.client_key_data.is_some();
    ensure!(has_key || !has_certificate, "it has a client-certificate and no client-key");
    let plugin = user.exec.as_ref().and_then(|plugin| plugin.command.clone());
    match (layers::client(config), plugin) {
        (Ok(client), _) => Ok(client),
        (Err(kube::Error::Auth(error)), Some(name)) => bail!("the exec plugin {name} {}", plugin_failure(&error)),
        (Err(kube::Error::OpensslTls(error)), _) => bail!("its certificates or its client-key: {error}"),
        (Err(error), _) => Err(classed(error).into()),
    }
}

/// kube's own text would show the plugin's standard output, which may hold a token.
pub fn plugin_failure(error: &kube::client::AuthError) -> String {
    use kube::client::AuthError;
    match error {
        AuthError::AuthExecStart(error) => format!("cannot be run: {error}"),
        AuthError::AuthExecRun { out, .. } => {
            format!("ended with {}. {}", out.status, String::from_utf8_lossy(&out.stderr).trim_end())
        }
        AuthError::AuthExecParse(_) => "did not print an ExecCredential".to_owned(),
        error => format!("failed: {error}"),
    }
}
