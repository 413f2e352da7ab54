//! Keeps the overlay on one CRD.

use k8s_openapi::api::core::v1::ObjectReference;
use tokio::time::Instant;
use tracing::info;

use super::{
    Context,
    fight::{self, Fight},
    rights,
};
use crate::{
    client::{Error, crds},
    overlay::{self, Crd, Overlay, ownership::NOTE},
    plan::{Choice, Plan},
    source::policy::report::Problem,
    telemetry::Written,
};

pub struct Keeper {
    last_written: Option<Overlay>,
    fight: Fight,
    reported_fight: bool,
}

/// How a pass over a CRD went.
#[derive(Default)]
pub struct Kept<'p> {
    /// What is on the CRD now. `None` if it was left as it was.
    pub choice: Option<&'p Choice>,
    /// The CRD, if we changed it.
    pub rewritten: Option<String>,
    /// Why the proposed spec is not on the CRD.
    pub rejected: Option<Problem>,
    /// Why the spec in effect is not wholly on the CRD.
    pub incomplete: Option<Problem>,
    /// We are backing off until then.
    pub truce: Option<Instant>,
}

impl Default for Keeper {
    fn default() -> Self {
        Self { last_written: None, fight: Fight::over(Written::Crd), reported_fight: false }
    }
}

impl Keeper {
    pub async fn keep<'p>(&mut self, context: &Context, live: &Crd<'_>, plan: &'p Plan) -> Result<Kept<'p>, Error> {
        let name = &live.metadata.name;
        let mut kept = Kept::default();
        let missing_for = |choice: &Choice| {
            rights::missing(context, name, !choice.sources.overlay().fields.is_empty(), live.is_namespaced())
        };
        let best = plan.best();
        kept.incomplete = missing_for(best).await?;
        let has_rights = kept.incomplete.is_none();
        // An edit that needs more rights must not end the care for the spec that works.
        if !has_rights && (plan.proposed.is_none() || missing_for(plan.proven()).await?.is_some()) {
            return Ok(kept);
        }
        if live.annotation(NOTE).is_some() {
            let result = crds::hand_back(&context.client, name).await;
            context.metrics.write(name, Written::Crd, &result);
            // What we read is out of date now, which is what a conflict means.
            return result.and(Err(Error::answered(409, "the CRD has changed")));
        }

        for choice in plan.choices(has_rights) {
            let is_best = std::ptr::eq(choice, best);
            let problem = match self.try_choice(context, live, choice, is_best, &mut kept).await? {
                Ok(()) => break,
                Err(problem) => problem,
            };
            let is_proposed = is_best && plan.proposed.is_some();
            (if is_proposed { &mut kept.rejected } else { &mut kept.incomplete }).get_or_insert(problem);
        }
        Ok(kept)
    }

    /// The inner error says why this choice cannot be on the CRD, and the next should be tried.
    async fn try_choice<'p>(
        &mut self,
        context: &Context,
        live: &Crd<'_>,
        choice: &'p Choice,
        is_best: bool,
        kept: &mut Kept<'p>,
    ) -> Result<Result<(), Problem>, Error> {
        let overlay = choice.sources.overlay();
        let (desired, omissions) = match live.with(&overlay) {
            Ok(applied) => applied,
            Err(error @ (overlay::Error::TooLarge(_) | overlay::Error::AnnotationsFull)) => {
                return Ok(Err(Problem::new("OverlayTooLarge", error)));
            }
            Err(error) => return Ok(Err(Problem::new("TargetUnreadable", error))),
        };
        if !live.is(&desired, context.settings.drops_selectable) {
            kept.truce = self.truce(context, live, &overlay).await;
            if kept.truce.is_some() {
                kept.incomplete =
                    Some(Problem::new("WriteFight", "another writer keeps taking the overlay off the CRD"));
                return Ok(Ok(()));
            }
            // The webhook knows only the best choice, and in a fight it evidently does not work.
            let try_webhook = context.settings.admission && is_best && !self.fight.is_on();
            let result = write(context, live, &desired, try_webhook).await;
            context.metrics.write(&live.metadata.name, Written::Crd, &result);
            match result {
                Err(error) if error.is(422) || error.is(413) => return Ok(Err(Problem::new("OverlayRefused", error))),
                result => kept.rewritten = Some(result?),
            }
            info!(
                target = live.metadata.name,
                "the overlay is {}",
                if overlay == Overlay::default() { "off" } else { "on" }
            );
            self.fight.wrote(Instant::now());
            self.last_written = Some(overlay);
        }
        kept.choice = Some(choice);
        if let Some(first) = omissions.first() {
            let all: Vec<String> = omissions.iter().map(ToString::to_string).collect();
            kept.incomplete.get_or_insert(Problem::new(first.reason(), all.join("; ")));
        }
        Ok(Ok(()))
    }

    /// To need the same overlay written again means that somebody took it off.
    async fn truce(&mut self, context: &Context, live: &Crd<'_>, overlay: &Overlay) -> Option<Instant> {
        if self.last_written.as_ref() != Some(overlay) {
            return None;
        }
        if self.fight.undone(Instant::now()) {
            let example = (!std::mem::replace(&mut self.reported_fight, true)).then(|| ObjectReference {
                api_version: Some("apiextensions.k8s.io/v1".into()),
                kind: Some("CustomResourceDefinition".into()),
                name: Some(live.metadata.name.clone()),
                uid: Some(live.metadata.uid.clone()),
                ..ObjectReference::default()
            });
            fight::report(context, &live.metadata.name, Written::Crd, example).await;
        }
        self.fight.truce(Instant::now())
    }
}

/// Through our own webhook if that works, because then the owner never loses `spec.versions`, even for a moment.
async fn write(context: &Context, live: &Crd<'_>, desired: &Crd<'_>, try_webhook: bool) -> Result<String, Error> {
    if try_webhook {
        let reply = crds::nudge(&context.client, &live.metadata.name).await?;
        if crds::parse(&reply)?.is(desired, context.settings.drops_selectable) {
            return Ok(reply);
        }
    }
    crds::rewrite(&context.client, live, desired).await
}
