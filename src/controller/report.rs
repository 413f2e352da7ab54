//! Writes a DisplayPolicy's status, when it differs.

use std::time::{Duration, Instant};

use jiff::Timestamp;
use kube::{
    Resource,
    api::{Patch, PatchParams},
    core::ApiResource,
};
use serde_json::json;
use statline_core::{
    api::policy::{DisplayPolicy, DisplayPolicyStatus},
    overlay::ownership::MANAGER,
    reconcile::{Written, fight::Fight, plan::StoredPolicy, report::PolicyReport},
};
use tracing::warn;

use super::{Context, events};
use crate::cluster::{self, Class, Error, Raw};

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
        name: &str,
        policy: &StoredPolicy,
        report: PolicyReport,
    ) -> Option<Instant> {
        let awaits_watch = self.sent.as_ref().is_some_and(|(sent_on, _)| *sent_on == policy.version);
        // A status that cannot be read may be a later release's, and holds the spec that works.
        let is_unreadable = policy.unreadable.is_some() && policy.status.is_none();
        if awaits_watch || is_unreadable || report.generation != policy.generation {
            return None;
        }
        let stored = policy.status.clone().unwrap_or_default();
        let status = report.status(&stored, Timestamp::now());
        if status == stored {
            return None;
        }
        if policy.status.is_some() && self.sent.as_ref().is_some_and(|(_, sent)| *sent != stored) {
            if self.fight.undone(Instant::now()) {
                let (api_version, kind) = (DisplayPolicy::api_version(&()), DisplayPolicy::kind(&()));
                let example = events::reference(&api_version, &kind, name, &policy.uid);
                events::report_fight(context, name, Written::Policy, Some(example)).await;
            }
            if let Some(end) = self.fight.holds_until(Instant::now()) {
                return Some(end);
            }
        }

        let result = write(context, name, &policy.version, &status).await;
        context.metrics.write(name, Written::Policy, &result);
        let Err(error) = result else {
            self.fight.wrote(Instant::now());
            self.sent = Some((policy.version.clone(), status));
            self.failing = false;
            return None;
        };
        if !self.failing && !matches!(error.class, Class::Conflict | Class::NotFound) {
            warn!(policy = name, "cannot write the policy's status: {error}");
            self.failing = true;
        }
        Some(Instant::now() + RETRY)
    }
}

async fn write(context: &Context, name: &str, version: &str, status: &DisplayPolicyStatus) -> Result<Raw, Error> {
    // A merge patch would merge the old descriptions into the new.
    let operations = json!([cluster::unchanged_since(version), { "op": "add", "path": "/status", "value": status }]);
    let patch = Patch::<()>::Json(serde_json::from_value(operations).map_err(Error::unavailable)?);
    let api = Raw::api(&context.client, &ApiResource::erase::<DisplayPolicy>(&()), None);
    cluster::timed(api.patch_status(name, &PatchParams::apply(MANAGER), &patch)).await
}
