//! Writes a DisplayPolicy's status, when it differs.

use std::time::Duration;

use jiff::Timestamp;
use kube::{
    Api, Resource, ResourceExt,
    api::{Patch, PatchParams},
};
use serde_json::json;
use tokio::time::Instant;
use tracing::warn;

use super::{
    Context,
    fight::{self, Fight},
};
use crate::{
    api::policy::{DisplayPolicy, DisplayPolicyStatus},
    client,
    overlay::ownership::MANAGER,
    source::policy::report::Report,
    telemetry::Written,
};

const RETRY: Duration = Duration::from_secs(5);

pub struct Reporter {
    /// The version that we last wrote on top of, and what we wrote.
    sent: Option<(String, DisplayPolicyStatus)>,
    fight: Fight,
    failing: bool,
}

impl Default for Reporter {
    fn default() -> Self {
        Self { sent: None, fight: Fight::over(Written::Policy), failing: false }
    }
}

impl Reporter {
    /// Returns when to call again, if that should not wait for a change.
    pub async fn publish(
        &mut self,
        context: &Context,
        policy: &DisplayPolicy,
        report: &Report,
        now: Timestamp,
    ) -> Option<Instant> {
        let (name, version) = (policy.name_any(), policy.resource_version()?);
        let stored = policy.status.clone().unwrap_or_default();
        let status = report.status(&stored, now);
        let awaits_watch = self.sent.as_ref().is_some_and(|(sent_on, _)| *sent_on == version);
        if status == stored || awaits_watch || report.generation != policy.metadata.generation {
            return None;
        }
        if policy.status.is_some() && self.sent.as_ref().is_some_and(|(_, sent)| *sent != stored) {
            if self.fight.undone(Instant::now()) {
                fight::report(context, &name, Written::Policy, Some(policy.object_ref(&()))).await;
            }
            if let Some(end) = self.fight.truce(Instant::now()) {
                return Some(end);
            }
        }

        // A merge patch would merge the old descriptions into the new.
        let operations =
            json!([client::unchanged_since(&version), { "op": "add", "path": "/status", "value": status }]);
        let patch = Patch::<()>::Json(serde_json::from_value(operations).ok()?);
        let api: Api<DisplayPolicy> = Api::all(context.client.clone());
        let result = client::timed(api.patch_status(&name, &PatchParams::apply(MANAGER), &patch)).await;
        context.metrics.write(&name, Written::Policy, &result);
        match result {
            Ok(_) => {
                self.fight.wrote(Instant::now());
                (self.sent, self.failing) = (Some((version, status)), false);
                None
            }
            Err(error) if error.is(409) || error.is(404) => None,
            Err(error) => {
                if !std::mem::replace(&mut self.failing, true) {
                    warn!(policy = name, "cannot write the policy's status: {error}");
                }
                Some(Instant::now() + RETRY)
            }
        }
    }
}
