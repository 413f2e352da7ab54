//! Kubernetes Events.

use jiff::Timestamp;
use k8s_openapi::{
    api::{core::v1::ObjectReference, events::v1},
    apimachinery::pkg::apis::meta::v1::MicroTime,
};
use kube::{
    Api, Client,
    api::{ObjectMeta, PostParams},
};
use statline_core::reconcile::{Written, fight::Remedy};
use tracing::warn;

use super::Context;
use crate::cluster;

/// The server's limits, in bytes.
const NOTE_LIMIT: usize = 1024;
const INSTANCE_LIMIT: usize = 128;
/// The server adds a few characters to so many.
const NAME_LIMIT: usize = 56;

pub struct Events {
    client: Client,
    identity: String,
}

pub struct Event {
    pub is_warning: bool,
    pub reason: String,
    pub action: &'static str,
    pub note: String,
}

impl Event {
    pub fn warning(reason: &str, action: &'static str, note: &str) -> Self {
        Self { is_warning: true, reason: reason.to_owned(), action, note: note.to_owned() }
    }
}

fn start_of(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

impl Events {
    pub fn new(client: Client, identity: &str) -> Self {
        Self { client, identity: start_of(identity, INSTANCE_LIMIT).to_owned() }
    }

    /// kube's `Recorder` adds to the object's whole name, which the server refuses for a long one.
    pub async fn publish(&self, event: Event, about: ObjectReference) {
        let name = start_of(about.name.as_deref().unwrap_or_default(), NAME_LIMIT).trim_end_matches(['.', '-']);
        let api: Api<v1::Event> = Api::namespaced(self.client.clone(), about.namespace.as_deref().unwrap_or("default"));
        let event = v1::Event {
            metadata: ObjectMeta { generate_name: Some(format!("{name}-")), ..ObjectMeta::default() },
            type_: Some(if event.is_warning { "Warning" } else { "Normal" }.to_owned()),
            reason: Some(event.reason),
            action: Some(event.action.to_owned()),
            note: Some(start_of(&event.note, NOTE_LIMIT).to_owned()),
            regarding: Some(about),
            event_time: Some(MicroTime(Timestamp::now())),
            reporting_controller: Some("statline".to_owned()),
            reporting_instance: Some(self.identity.clone()),
            ..v1::Event::default()
        };
        if let Err(error) = cluster::timed(api.create(&PostParams::default(), &event)).await {
            warn!("cannot record the Event: {error}");
        }
    }
}

impl Context {
    /// Records a Warning Event.
    pub async fn warn(&self, reason: &str, action: &'static str, note: &str, about: ObjectReference) {
        Box::pin(self.events.publish(Event::warning(reason, action, note), about)).await;
    }
}

pub fn reference(api_version: &str, kind: &str, name: &str, uid: &str) -> ObjectReference {
    ObjectReference {
        api_version: Some(api_version.to_owned()),
        kind: Some(kind.to_owned()),
        name: Some(name.to_owned()),
        uid: Some(uid.to_owned()),
        ..ObjectReference::default()
    }
}

/// Counts a fight, and given an `example`, reports it in the log and as an Event.
pub async fn report_fight(context: &Context, target: &str, over: Written, example: Option<ObjectReference>) {
    let remedy = Remedy::of(over, context.settings.admission);
    context.metrics.fight(target, over, remedy);
    let Some(example) = example else { return };
    let note = remedy.advice(over);
    warn!(target, object = example.name, "{note}");
    context.warn("WriteFight", "BackOff", &note, example).await;
}
