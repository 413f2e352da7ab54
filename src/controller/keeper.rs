//! Keeps the overlay on one CRD.

use std::{sync::Arc, time::Instant};

use tracing::info;

use super::{
    Context, events, rights,
    sweeper::{Progress, Sweeper},
};
use crate::{
    client::{Class, Error, crds},
    overlay::{
        Crd, LiveField, Omission, Overlay,
        ownership::{NOTE, NUDGE, NUDGE_EMPTIED},
    },
    reconcile::{
        Written,
        claims::Sweep,
        fight::Fight,
        plan::{Choice, Fitted, Plan},
        report::{Problem, Reason},
    },
    tasks::aside,
};

pub struct Keeper {
    last_written: Option<Overlay>,
    /// The CRD's UID, and the fields that it last had. An owner's upgrade that no webhook sees hides their values,
    /// and does not remove them.
    last_fields: (String, Vec<LiveField>),
    fight: Fight,
    reported_fight: bool,
    sweeper: Option<Sweeper>,
}

/// How a pass over a CRD went. Its problems are in the plan.
#[derive(Default)]
pub struct Kept {
    /// What is on the CRD now. `None` if it was left as it was.
    pub choice: Option<Choice>,
    /// The CRD, if we changed it.
    pub rewritten: Option<String>,
    /// When to make another pass, although nothing has changed.
    pub again_at: Option<Instant>,
}

impl Default for Keeper {
    fn default() -> Self {
        Self {
            last_written: None,
            last_fields: Default::default(),
            fight: Fight::over(Written::Crd),
            reported_fight: false,
            sweeper: None,
        }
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
        self.last_fields = Default::default();
    }

    pub async fn keep(&mut self, context: &Arc<Context>, live: &Crd<'_>, plan: &mut Plan) -> Result<Kept, Error> {
        let name = &live.metadata.name;
        if plan.is_blind {
            return Ok(Kept::default());
        }
        plan.incomplete = rights::missing(context, live, plan.best()).await?;
        let has_rights = plan.incomplete.is_none();
        // An edit that needs more rights must not end the care for the spec that works.
        if !has_rights && (!plan.drop_proposal() || rights::missing(context, live, plan.best()).await?.is_some()) {
            return Ok(Kept::default());
        }
        if live.annotation(NOTE).is_some() {
            let result = crds::hand_back(&context.client, name).await;
            context.metrics.write(name, Written::Crd, &result);
            return result.map(|()| Kept { again_at: Some(Instant::now()), ..Kept::default() });
        }

        let before = self.fields_before(live);
        let emptied = self.is_emptied(&before, plan);
        // The webhook knows only the best choice.
        let mut may_nudge = has_rights;
        while let Some(fitted) = aside(|| plan.fit(live, &before, emptied)) {
            let mut kept = Kept::default();
            if !live.is(&fitted.crd, context.settings.drops_selectable) {
                if let Some(end) = self.hold_back(context, live, &fitted.overlay).await {
                    let message = "another writer keeps taking the overlay off the CRD";
                    plan.incomplete = Some(Problem::new(Reason::WriteFight, message));
                    return Ok(Kept { again_at: Some(end), ..kept });
                }
                let nudge = if emptied { NUDGE_EMPTIED } else { NUDGE };
                match self.write(context, live, &fitted, Some(nudge).filter(|_| may_nudge)).await {
                    Ok(text) => kept.rewritten = Some(text),
                    Err(error) if matches!(error.class, Class::Invalid | Class::Denied) => {
                        plan.rule_out(Problem::new(Reason::OverlayRefused, error));
                        may_nudge = false;
                        continue;
                    }
                    Err(error) => return Err(error),
                }
            }
            plan.incomplete = plan.incomplete.take().or_else(|| self.problem(&fitted));
            kept.choice = Some(fitted.choice.clone());
            self.sweep(context, fitted);
            return Ok(kept);
        }
        Ok(Kept::default())
    }

    fn fields_before(&self, live: &Crd<'_>) -> Vec<LiveField> {
        let fields = live.clone().live_fields();
        let (uid, last_fields) = &self.last_fields;
        if fields.is_empty() && *uid == live.metadata.uid { last_fields.clone() } else { fields }
    }

    /// Whether the retiring fields may leave the schema. One whose values cannot be removed may go too, since that
    /// hides them, but it may not come back with another type.
    fn is_emptied(&self, before: &[LiveField], plan: &Plan) -> bool {
        let retiring: Vec<LiveField> = before.iter().filter(|field| field.retiring).cloned().collect();
        if self.sweeper.as_ref().is_none_or(|sweeper| sweeper.sweep.retiring != retiring) {
            return false;
        }
        let wanted = plan.best().map(Choice::overlay).unwrap_or_default().fields;
        match self.progress() {
            Some(Progress::Done) => true,
            Some(Progress::Refused(_)) => retiring.iter().all(|old| wanted.iter().all(|new| new.name != old.name)),
            Some(Progress::Sweeping) | None => false,
        }
    }

    fn problem(&self, fitted: &Fitted) -> Option<Problem> {
        let problem = fitted.problem()?;
        match self.progress() {
            Some(Progress::Refused(error)) => Some(Problem::new(
                problem.reason,
                format!("{}; old values cannot be removed: {error}", problem.message),
            )),
            _ => Some(problem),
        }
    }

    /// Starts or stops the removal of the values that must not stay under this overlay.
    fn sweep(&mut self, context: &Arc<Context>, Fitted { mut crd, omissions, .. }: Fitted) {
        let fields = crd.live_fields();
        let mut sweep =
            Sweep { retiring: fields.iter().filter(|field| field.retiring).cloned().collect(), taken: Vec::new() };
        self.last_fields = (crd.metadata.uid.clone(), fields);
        for omission in &omissions {
            if let Omission::FieldOwned(name) = omission {
                sweep.taken.extend(crd.owners_field(name));
            }
        }
        if sweep == Sweep::default() {
            self.sweeper = None;
        } else if self.sweeper.as_ref().is_none_or(|sweeper| sweeper.sweep != sweep) {
            self.sweeper = crd.shape().map(|shape| Sweeper::start(context, &crd.metadata.name, shape, sweep));
        }
    }

    /// To need the same overlay written again means that somebody took it off. Returns until when to leave it so.
    async fn hold_back(&mut self, context: &Context, live: &Crd<'_>, overlay: &Overlay) -> Option<Instant> {
        if self.last_written.as_ref() != Some(overlay) {
            return None;
        }
        if self.fight.undone(Instant::now()) {
            let (name, uid) = (&live.metadata.name, &live.metadata.uid);
            let crd = events::reference("apiextensions.k8s.io/v1", "CustomResourceDefinition", name, uid);
            events::report_fight(context, name, Written::Crd, Some(crd).filter(|_| !self.reported_fight)).await;
            self.reported_fight = true;
        }
        self.fight.holds_until(Instant::now())
    }

    async fn write(
        &mut self,
        context: &Context,
        live: &Crd<'_>,
        fitted: &Fitted<'_>,
        nudge: Option<&str>,
    ) -> Result<String, Error> {
        // In a fight the webhook evidently does not work.
        let nudge = nudge.filter(|_| context.settings.admission && !self.fight.is_on());
        let result = write(context, live, &fitted.crd, nudge).await;
        context.metrics.write(&live.metadata.name, Written::Crd, &result);
        if result.is_ok() {
            let state = if fitted.overlay == Overlay::default() { "off" } else { "on" };
            info!(target = live.metadata.name, "the overlay is {state}");
            self.fight.wrote(Instant::now());
            self.last_written = Some(fitted.overlay.clone());
        }
        result
    }
}

/// Through our own webhook if that works, because then the owner never loses `spec.versions`, even for a moment.
async fn write(context: &Context, live: &Crd<'_>, desired: &Crd<'_>, nudge: Option<&str>) -> Result<String, Error> {
    if let Some(manager) = nudge {
        let reply = crds::nudge(&context.client, live, manager).await?;
        if crds::parse(&reply)?.is(desired, context.settings.drops_selectable) {
            return Ok(reply);
        }
    }
    crds::rewrite(&context.client, live, desired).await
}
