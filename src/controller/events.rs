//! Kubernetes Events.

use k8s_openapi::api::core::v1::ObjectReference;
use kube::{
    Client,
    runtime::events::{Event, EventType, Recorder, Reporter},
};
use tracing::warn;

use super::Context;
use crate::{
    client,
    reconcile::{Written, fight::Remedy},
};

pub struct Events {
    client: Client,
    reporter: Reporter,
}

impl Events {
    pub fn new(client: Client, identity: &str) -> Self {
        Self { client, reporter: Reporter { controller: "statline".into(), instance: Some(identity.to_owned()) } }
    }

    pub async fn publish(&self, event: &Event, about: &ObjectReference) {
        // A recorder that is kept would patch repeated Events, which takes another right.
        let recorder = Recorder::new(self.client.clone(), self.reporter.clone());
        if let Err(error) = client::timed(recorder.publish(event, about)).await {
            warn!("cannot record the Event: {error}");
        }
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
    let event = Event {
        type_: EventType::Warning,
        reason: "WriteFight".into(),
        action: "BackOff".into(),
        note: Some(note),
        secondary: None,
    };
    context.events.publish(&event, &example).await;
}
