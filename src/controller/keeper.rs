//! Keeps the overlay on one CRD.

use std::{sync::Arc, time::Instant};

use statline_core::{
    overlay::{
        Crd, Overlay, STAND_BACK,
        ownership::{NOTE, NUDGE, NUDGE_EMPTIED},
    },
    reconcile::{
        Written,
        claims::Sweep,
        keeper::{self, History, Progress},
        passes::Converged,
        plan::{Fitted, Plan},
        report::{Problem, Reason},
    },
};
use tracing::info;

use super::{Context, events, rights, sweeper::Sweeper};
use crate::{
    cluster::{Class, Error, crds},
    tasks::blocking,
};

#[derive(Default)]
pub struct Keeper {
    history: History,
    reported_fight: bool,
    sweeper: Option<Sweeper>,
}

#[derive(Default)]
pub struct Kept {
    pub converged: Converged,
    /// The CRD, if we changed it.
    pub rewritten: Option<String>,
}

impl Kept {
    fn again_at(time: Instant) -> Self {
        Self { converged: Converged { choice: None, again_at: Some(time) }, rewritten: None }
    }
}

impl Keeper {
    pub fn progress(&self) -> Option<Progress> {
        self.sweeper.as_ref().map(|sweeper| sweeper.progress.borrow().clone())
    }

    pub async fn progressed(&mut self) {
        match &mut self.sweeper {
            Some(sweeper) => drop(sweeper.progress.changed().await),
            None => std::future::pending().await,
        }
    }

    /// For a replica that no longer leads, or a CRD that is gone.
    pub fn rest(&mut self) {
        self.sweeper = None;
        self.history.forget_fields();
    }

    pub async fn reconcile(&mut self, context: &Arc<Context>, live: &Crd<'_>, plan: &mut Plan) -> Result<Kept, Error> {
        let name = &live.metadata.name;
        if plan.is_blind {
            return Ok(Kept::default());
        }
        plan.incomplete = rights::missing(context, live, plan.best()).await?;
        let has_rights = plan.incomplete.is_none();
        if let Some(problem) = rights::not_enabled(context, name, plan.best(), has_rights).await? {
            // An overlay from before the entry was dropped comes off.
            plan.drop_policy();
            plan.incomplete = Some(problem);
            if rights::missing(context, live, plan.best()).await?.is_some() {
                return Ok(Kept::default());
            }
        } else if !has_rights && (!plan.drop_proposal() || rights::missing(context, live, plan.best()).await?.is_some())
        {
            // An edit that needs more rights does not end the care for the spec that works, if there is one.
            return Ok(Kept::default());
        }
        let has_rights = plan.incomplete.is_none();
        if live.annotation(NOTE).is_some() {
            let result = crds::hand_back(&context.client, name).await;
            context.metrics.write(name, Written::Crd, &result);
            return result.map(|()| Kept::again_at(Instant::now()));
        }

        let before = self.history.fields_before(live);
        let progress = self.progress();
        let running = self.sweeper.as_ref().zip(progress.as_ref());
        let emptied =
            running.is_some_and(|(sweeper, progress)| keeper::is_emptied(&before, &sweeper.sweep, progress, plan));
        // The webhook knows only the best choice.
        let mut may_nudge = has_rights && context.settings.admission;
        while let Some(fitted) = blocking(|| plan.fit(live, &before, emptied)) {
            let mut kept = Kept::default();
            if !live.is(&fitted.crd, context.settings.drops_selectable) {
                if let Some(end) = self.hold_back(context, live, &fitted.overlay).await {
                    let message = "another writer keeps taking the overlay off the CRD";
                    plan.incomplete = Some(Problem::new(Reason::WriteFight, message));
                    return Ok(Kept::again_at(end));
                }
                let nudge = if emptied { NUDGE_EMPTIED } else { NUDGE };
                let nudge = if may_nudge && self.history.trusts_the_webhook() { Some(nudge) } else { None };
                match self.write(context, live, &fitted, nudge).await {
                    Ok(text) => kept.rewritten = Some(text),
                    Err(error) if matches!(error.class, Class::Invalid | Class::Denied) => {
                        plan.rule_out(Problem::new(Reason::OverlayRefused, error));
                        may_nudge = false;
                        continue;
                    }
                    Err(error) => return Err(error),
                }
            }
            plan.incomplete = plan.incomplete.take().or_else(|| keeper::problem(&fitted, progress.as_ref()));
            kept.converged.choice = Some(fitted.choice.clone());
            self.sweep(context, fitted);
            return Ok(kept);
        }
        Ok(Kept::default())
    }

    /// Starts or stops the removal of the values that must not stay under this overlay.
    fn sweep(&mut self, context: &Arc<Context>, mut fitted: Fitted) {
        let sweep = self.history.kept(&mut fitted);
        let mut crd = fitted.crd;
        if sweep == Sweep::default() {
            self.sweeper = None;
        } else if self.sweeper.as_ref().is_none_or(|sweeper| sweeper.sweep != sweep) {
            self.sweeper = crd.shape().map(|shape| Sweeper::start(context, &crd.metadata.name, shape, sweep));
        }
    }

    /// Until when to leave the CRD without the overlay, because somebody keeps taking it off.
    async fn hold_back(&mut self, context: &Context, live: &Crd<'_>, overlay: &Overlay) -> Option<Instant> {
        let permission = self.history.may_write(overlay, Instant::now());
        if permission.reports_fight {
            let (name, uid) = (&live.metadata.name, &live.metadata.uid);
            let crd = events::reference("apiextensions.k8s.io/v1", "CustomResourceDefinition", name, uid);
            let example = if self.reported_fight { None } else { Some(crd) };
            events::report_fight(context, name, Written::Crd, example).await;
            self.reported_fight = true;
        }
        permission.not_before
    }

    async fn write(
        &mut self,
        context: &Context,
        live: &Crd<'_>,
        fitted: &Fitted<'_>,
        nudge: Option<&str>,
    ) -> Result<String, Error> {
        let result = write(context, live, &fitted.crd, nudge).await;
        context.metrics.write(&live.metadata.name, Written::Crd, &result);
        if result.is_ok() {
            let state = if fitted.overlay == Overlay::default() { "off" } else { "on" };
            info!(target = live.metadata.name, "the overlay is {state}");
            self.history.wrote(&fitted.overlay, Instant::now());
        }
        result
    }
}

/// Through our own webhook if that works, because then the owner never loses `spec.versions`, even for a moment.
async fn write(context: &Context, live: &Crd<'_>, desired: &Crd<'_>, nudge: Option<&str>) -> Result<String, Error> {
    // What the webhook removes would stay in the managed fields.
    let loses_a_finding = live.annotation(STAND_BACK) != desired.annotation(STAND_BACK);
    if let Some(manager) = nudge.filter(|_| !loses_a_finding) {
        let reply = crds::nudge(&context.client, live, manager).await?;
        if crds::parse(&reply)?.is(desired, context.settings.drops_selectable) {
            return Ok(reply);
        }
    }
    crds::rewrite(&context.client, live, desired).await
}
