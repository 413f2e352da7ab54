//! What a replica wants its MutatingWebhookConfiguration to hold. [`super::registration`] makes it so.
//!
//! The API server brings no credential to a webhook, unless its own flags give it one. So the path is the credential:
//! it ends in a token, which only those who may read webhook configurations know.
//!
//! Each replica has a key that never leaves its memory, and the `caBundle` lists their certificates. A replica is not
//! ready before its own is there, so there is no moment at which a certificate and the bundle disagree.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

pub const TOKEN_BYTES: usize = 16;
const STATUS: (&str, &str) = ("cells.statline.dev", "/status/");
const CRD: (&str, &str) = ("overlay.statline.dev", "/crd/");
const PROBE: (&str, &str) = ("probe.statline.dev", "/probe/");
/// The chart keeps these through an upgrade, for Pods that know no token.
const EARLIER: &str = "earlier-";

/// A replica that is killed leaves its certificate behind. This is room for the most replicas, twice, and for those.
const MOST_CERTIFICATES: usize = 32;
const END_OF_CERTIFICATE: &str = "-----END CERTIFICATE-----\n";

pub struct Replica {
    pub name: String,
    /// In PEM. `None` if somebody else makes the certificate, and keeps the bundle.
    pub certificate: Option<String>,
    /// For a configuration that has none yet.
    pub spare_token: String,
}

pub fn token(webhooks: &[Value]) -> Option<String> {
    for webhook in webhooks {
        let path = webhook["clientConfig"]["service"]["path"].as_str().unwrap_or_default();
        if let Some(token) = prefix(webhook).and_then(|prefix| path.strip_prefix(prefix))
            && token.len() == 2 * TOKEN_BYTES
        {
            return Some(token.to_owned());
        }
    }
    None
}

fn prefix(webhook: &Value) -> Option<&'static str> {
    [STATUS, CRD, PROBE].into_iter().find(|(name, _)| webhook["name"] == *name).map(|(_, prefix)| prefix)
}

pub fn is_earlier(webhook: &Value) -> bool {
    webhook["name"].as_str().is_some_and(|name| name.starts_with(EARLIER))
}

impl Replica {
    /// The webhooks, with their paths and with this replica's certificate.
    pub fn joined(&self, webhooks: &[Value]) -> Vec<Value> {
        let token = token(webhooks).unwrap_or_else(|| self.spare_token.clone());
        let mut webhooks = webhooks.to_vec();
        for webhook in &mut webhooks {
            if let Some(prefix) = prefix(webhook) {
                let service = json!({ "clientConfig": { "service": { "path": format!("{prefix}{token}") } } });
                json_patch::merge(webhook, &service);
            }
            let mut bundle = bundle(webhook);
            if let Some(own) = self.entry().filter(|own| !bundle.contains(own)) {
                // A container that has started again has its Pod's name, and another key.
                bundle.retain(|entry| !entry.starts_with(&self.heading()));
                bundle.push(own);
                set_bundle(webhook, &bundle[bundle.len().saturating_sub(MOST_CERTIFICATES)..]);
            }
        }
        webhooks
    }

    /// The webhooks, without this replica's certificate.
    pub fn left(&self, webhooks: &[Value]) -> Vec<Value> {
        let mut webhooks = webhooks.to_vec();
        for webhook in &mut webhooks {
            let mut bundle = bundle(webhook);
            if let Some(at) = bundle.iter().position(|entry| Some(entry) == self.entry().as_ref()) {
                bundle.remove(at);
                set_bundle(webhook, &bundle);
            }
        }
        webhooks
    }

    /// PEM allows any text between certificates.
    fn heading(&self) -> String {
        format!("# {}\n", self.name)
    }

    fn entry(&self) -> Option<String> {
        Some(self.heading() + self.certificate.as_ref()?)
    }
}

/// Each certificate with the text before it, the oldest first.
fn bundle(webhook: &Value) -> Vec<String> {
    let encoded = webhook["clientConfig"]["caBundle"].as_str().unwrap_or_default();
    let bytes = BASE64_STANDARD.decode(encoded).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes) + "\n";
    let entries = text.split_inclusive(END_OF_CERTIFICATE).filter(|entry| entry.ends_with(END_OF_CERTIFICATE));
    entries.map(|entry| entry.trim_start().to_owned()).collect()
}

fn set_bundle(webhook: &mut Value, entries: &[String]) {
    let encoded = if entries.is_empty() { None } else { Some(BASE64_STANDARD.encode(entries.concat())) };
    json_patch::merge(webhook, &json!({ "clientConfig": { "caBundle": encoded } }));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn replica(name: &str, key: &str) -> Replica {
        let certificate = format!("-----BEGIN CERTIFICATE-----\n{key}\n{END_OF_CERTIFICATE}");
        Replica { name: name.to_owned(), certificate: Some(certificate), spare_token: format!("{key:0>32}") }
    }

    fn as_rendered() -> Vec<Value> {
        [STATUS, CRD].map(|(name, _)| json!({ "name": name, "clientConfig": { "service": { "port": 1 } } })).into()
    }

    fn keys(webhook: &Value) -> Vec<String> {
        bundle(webhook).iter().filter_map(|entry| Some(entry.lines().rev().nth(1)?.to_owned())).collect()
    }

    #[test]
    fn the_first_replica_sets_the_token_and_each_adds_its_certificate_once() {
        let (a, b) = (replica("a", "1"), replica("b", "2"));
        let both = b.joined(&a.joined(&as_rendered()));
        assert_eq!(both[1]["clientConfig"]["service"], json!({ "port": 1, "path": format!("/crd/{}", a.spare_token) }));
        assert_eq!(token(&both), Some(a.spare_token.clone()));
        assert_eq!([keys(&both[0]), keys(&both[1])], [["1", "2"]; 2]);
        assert_eq!([a.joined(&both), b.joined(&both)], [both.clone(), both.clone()]);
        assert_eq!(keys(&a.left(&both)[0]), ["2"]);
        assert_eq!(b.left(&a.left(&both))[0]["clientConfig"].get("caBundle"), None);
    }

    #[test]
    fn a_restarted_container_replaces_its_certificate_and_the_oldest_make_room() {
        let mut webhooks = replica("a", "2").joined(&replica("a", "1").joined(&as_rendered()));
        assert_eq!(keys(&webhooks[0]), ["2"]);
        for n in 10..50 {
            webhooks = replica(&format!("pod-{n}"), &n.to_string()).joined(&webhooks);
        }
        assert_eq!(keys(&webhooks[0]), Vec::from_iter((18..50).map(|n| n.to_string())));
    }

    #[test]
    fn an_earlier_webhook_keeps_its_path_and_its_authority() {
        let authority = BASE64_STANDARD.encode("-----BEGIN CERTIFICATE-----\nca\n-----END CERTIFICATE-----");
        let client = json!({ "caBundle": authority, "service": { "path": "/status" } });
        let earlier = [json!({ "name": "earlier-status.statline.dev", "clientConfig": client })];
        let joined = replica("a", "1").joined(&earlier);
        assert!(is_earlier(&joined[0]) && token(&joined).is_none());
        assert_eq!(joined[0]["clientConfig"]["service"]["path"], "/status");
        assert_eq!(keys(&joined[0]), ["ca", "1"]);
    }

    #[test]
    fn a_replica_with_a_mounted_certificate_leaves_the_bundle_alone() {
        let mounted = Replica { certificate: None, ..replica("a", "1") };
        let others = replica("b", "2").joined(&as_rendered());
        assert_eq!([mounted.joined(&others), mounted.left(&others)], [others.clone(), others.clone()]);
        assert_eq!(token(&mounted.joined(&as_rendered())), Some(mounted.spare_token));
    }
}
