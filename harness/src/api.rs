//! A bare JSON client.

use std::{
    io::{BufRead, BufReader},
    sync::mpsc::{Receiver, channel},
    time::Duration,
};

use serde_json::{Value, json};
use ureq::{
    Agent,
    http::{Request, Response},
    tls::TlsConfig,
};

/// The object, or the status code and the message.
pub type Reply = Result<Value, (u16, String)>;

#[derive(Clone)]
pub struct Api {
    agent: Agent,
    url: String,
    token: String,
}

/// The URL path of an object's kind, within its namespace.
pub fn collection(object: &Value) -> String {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let api_version = text(&object["apiVersion"]);
    let root = if api_version.contains('/') { "apis" } else { "api" };
    let namespace =
        object["metadata"]["namespace"].as_str().map(|name| format!("/namespaces/{name}")).unwrap_or_default();
    let plural = fixtures::plural(&text(&object["kind"]));
    format!("/{root}/{api_version}{namespace}/{plural}")
}

pub fn path(object: &Value) -> String {
    format!("{}/{}", collection(object), object["metadata"]["name"].as_str().unwrap_or_default())
}

impl Api {
    pub fn new(url: &str, token: &str) -> Self {
        #[expect(deprecated, reason = "statline uses ring, and Cargo gives both crates the same features")]
        rustls::crypto::ring::default_provider().install_default().ok();
        let config = Agent::config_builder()
            .tls_config(TlsConfig::builder().disable_verification(true).build())
            .http_status_as_error(false)
            .proxy(None)
            .max_idle_connections(32)
            .max_idle_connections_per_host(32);
        Self { agent: config.build().into(), url: url.to_owned(), token: token.to_owned() }
    }

    fn send(
        &self,
        method: &str,
        path: &str,
        content_type: &str,
        body: String,
    ) -> Result<(u16, ureq::Body), ureq::Error> {
        let mut request =
            Request::builder().method(method).uri(format!("{}{path}", self.url)).header("Content-Type", content_type);
        if !self.token.is_empty() {
            request = request.header("Authorization", format!("Bearer {}", self.token));
        }
        let response = match method {
            "GET" => self.agent.run(request.body(())?),
            _ => self.agent.run(request.body(body)?),
        }?;
        Ok((response.status().as_u16(), response.into_body()))
    }

    /// Sends another client's request as our own. Its URI is a path.
    pub(crate) fn forward(&self, mut request: Request<Vec<u8>>) -> Result<Response<ureq::Body>, ureq::Error> {
        *request.uri_mut() = format!("{}{}", self.url, request.uri()).parse().expect("a path");
        request.headers_mut().insert("Authorization", format!("Bearer {}", self.token).parse().expect("a token"));
        if request.body().is_empty() { self.agent.run(request.map(drop)) } else { self.agent.run(request) }
    }

    /// The body, or the status code and the body. The code is 0 if there was no answer.
    pub fn text(&self, method: &str, path: &str, content_type: &str, body: String) -> Result<String, (u16, String)> {
        let send = || self.send(method, path, content_type, body.clone());
        let mut reply = send();
        // Just after a change to its CRD, a kind asks clients to come again, which client-go does by itself.
        for _ in 0..20 {
            if !matches!(reply, Ok((429 | 503, _))) || !path.starts_with("/apis/") {
                break;
            }
            std::thread::sleep(Duration::from_millis(100));
            reply = send();
        }
        let (code, mut body) = reply.map_err(|error| (0, error.to_string()))?;
        let text = body.with_config().limit(u64::MAX).read_to_string().map_err(|error| (0, error.to_string()))?;
        if code < 300 { Ok(text) } else { Err((code, text)) }
    }

    pub fn call(&self, method: &str, path: &str, body: &Value) -> Reply {
        let content_type = match method {
            "PATCH" if body.is_array() => "application/json-patch+json",
            "PATCH" => "application/merge-patch+json",
            _ => "application/json",
        };
        let body = if body.is_null() { String::new() } else { body.to_string() };
        self.text(method, path, content_type, body)
            .map(|text| serde_json::from_str(&text).unwrap_or(Value::String(text)))
    }

    /// A server-side apply. `path` names the field manager.
    pub fn apply(&self, path: &str, object: &Value) -> Reply {
        let text = self.text("PATCH", path, "application/apply-patch+yaml", object.to_string())?;
        Ok(serde_json::from_str(&text).unwrap_or_default())
    }

    #[track_caller]
    pub fn must(&self, method: &str, path: &str, body: &Value) -> Value {
        self.call(method, path, body).unwrap_or_else(|(code, message)| panic!("{method} {path}: {code} {message}"))
    }

    /// Null if there is no such object, or no answer.
    pub fn get(&self, path: &str) -> Value {
        self.call("GET", path, &Value::Null).unwrap_or_default()
    }

    /// A merge patch, or with a list a JSON Patch.
    #[track_caller]
    pub fn patch(&self, path: &str, patch: &Value) -> Value {
        self.must("PATCH", path, patch)
    }

    #[track_caller]
    pub fn delete(&self, path: &str) {
        self.must("DELETE", path, &Value::Null);
    }

    /// Creates an object, and then gives it its status.
    #[track_caller]
    pub fn create(&self, object: &Value) {
        self.must("POST", &collection(object), object);
        self.set_status(object);
    }

    /// Writes the status that `object` has, if any, as its owner would.
    #[track_caller]
    pub fn set_status(&self, object: &Value) {
        if let Some(status) = object.get("status") {
            let replace = json!([{ "op": "add", "path": "/status", "value": status }]);
            self.patch(&format!("{}/status?fieldManager=owner", path(object)), &replace);
        }
    }

    /// Watches a collection from now on.
    pub fn watch(&self, collection: &str) -> Watch {
        let list = self.must("GET", &format!("{collection}?limit=1"), &Value::Null);
        let version = list["metadata"]["resourceVersion"].as_str().unwrap_or_default();
        let mut body = None;
        // Just after a change to its CRD, a kind refuses watches.
        crate::until("the watch starts", || {
            let reply = self.send("GET", &format!("{collection}?watch=1&resourceVersion={version}"), "", String::new());
            body = reply.ok().filter(|(code, _)| *code == 200).map(|(_, body)| body);
            body.is_some()
        });
        let (sender, receiver) = channel();
        std::thread::spawn(move || {
            let lines =
                body.into_iter().flat_map(|body| BufReader::new(body.into_reader()).lines().map_while(Result::ok));
            let mut events = lines.filter_map(|line| serde_json::from_str::<Value>(&line).ok());
            events.try_for_each(|mut event| sender.send(event["object"].take()))
        });
        Watch(receiver)
    }
}

/// Every version of the objects, as `kubectl get -w` would see them.
pub struct Watch(pub Receiver<Value>);

impl Watch {
    /// The versions up to and including the first that `is_last`.
    #[track_caller]
    pub fn until(&self, mut is_last: impl FnMut(&Value) -> bool) -> Vec<Value> {
        let mut seen: Vec<Value> = Vec::new();
        while !seen.last().is_some_and(&mut is_last) {
            let next = self.0.recv_timeout(Duration::from_secs(60));
            seen.push(next.unwrap_or_else(|error| panic!("{error}, after {:#}", seen.last().unwrap_or(&Value::Null))));
        }
        seen
    }
}
