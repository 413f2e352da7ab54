//! One target: plan, keep the overlay, run the writer, report.

use std::{sync::Arc, time::Duration};

use jiff::Timestamp;
use tokio::{
    task::JoinError,
    time::{Instant, sleep, sleep_until},
};
use tokio_util::task::AbortOnDropHandle;
use tracing::{info, warn};

use super::{
    Context, Writer,
    keeper::{Keeper, Kept},
    reporter::Reporter,
};
use crate::{
    api::policy::{DisplayPolicy, DisplayPolicySpec},
    client::{self, Error, crds},
    plan::{Choice, Plan},
    source::policy::report::{Failures, Problem, Report},
    view::View,
    watch::Stamp,
};

/// Gathers a burst of changes to objects into one change to the policy's status.
const REPORT_DELAY: Duration = Duration::from_millis(500);

/// All that a pass depends on. While this stays the same, the CRD is not even read.
#[derive(PartialEq)]
struct Inputs {
    crd: Option<Stamp>,
    /// The policy's UID, its generation, and the spec that its status calls applied.
    policy: Option<(Option<String>, Option<i64>, Option<DisplayPolicySpec>)>,
    keeps: bool,
    /// When the writer runs into trouble, the rights are checked again.
    trouble: bool,
}

struct Running {
    /// The CRD's UID and generation and the policy's spec. A change to any of them means a new list.
    made_for: (String, i64, Option<DisplayPolicySpec>),
    writer: Arc<Writer>,
    task: AbortOnDropHandle<()>,
}

struct Target {
    context: Arc<Context>,
    name: String,
    keeper: Keeper,
    running: Option<Running>,
    report: Report,
    retry_at: Option<Instant>,
    failed_passes: u32,
}

/// Returns only if the writer dies.
pub async fn run(context: Arc<Context>, name: String) -> Result<(), JoinError> {
    let (mut catalog, mut leading) = (context.catalog.subscribe(), context.leading.subscribe());
    let mut reporter = Reporter::default();
    let mut passed = None;
    let mut target = Target {
        context: context.clone(),
        name,
        keeper: Keeper::default(),
        running: None,
        report: Report::default(),
        retry_at: None,
        failed_passes: 0,
    };
    loop {
        let mut report_at = None;
        if let Some((inputs, policy)) = target.inputs() {
            if passed.as_ref() != Some(&inputs) || target.retry_at.is_some_and(|at| at <= Instant::now()) {
                target.pass(&inputs, policy.as_deref()).await;
            }
            if let Some(policy) = policy.filter(|_| inputs.keeps)
                && let Some(report) = target.full_report(&policy)
            {
                report_at = reporter.publish(&context, &policy, &report, Timestamp::now()).await;
            }
            passed = Some(inputs);
            report_at = report_at.into_iter().chain(target.retry_at).min();
        }
        tokio::select! {
            _ = catalog.changed() => {}
            _ = leading.changed() => {}
            () = sleep_until(report_at.unwrap_or_else(Instant::now)), if report_at.is_some() => {}
            Some(result) = async { Some(target.running.as_mut()?.news().await) } => result?,
        }
    }
}

impl Running {
    async fn news(&mut self) -> Result<(), JoinError> {
        tokio::select! {
            result = &mut self.task => result?,
            () = self.writer.news.notified() => sleep(REPORT_DELAY).await,
        }
        Ok(())
    }
}

impl Target {
    /// `None` while the catalog is out of step.
    fn inputs(&self) -> Option<(Inputs, Option<Arc<DisplayPolicy>>)> {
        let keeps = *self.context.leading.borrow() && self.context.settings.keeps_overlays;
        let trouble = self.running.as_ref().is_some_and(|running| running.writer.trouble().is_some());
        let catalog = self.context.catalog.borrow();
        let policy = catalog.policies.items.get(&self.name).cloned();
        let identify = |policy: &Arc<DisplayPolicy>| {
            let applied = policy.status.as_ref().and_then(|status| status.applied.clone());
            (policy.metadata.uid.clone(), policy.metadata.generation, applied)
        };
        let crd = catalog.crds.items.get(&self.name).cloned();
        catalog.is_synced().then(|| (Inputs { crd, policy: policy.as_ref().map(identify), keeps, trouble }, policy))
    }

    async fn pass(&mut self, inputs: &Inputs, policy: Option<&DisplayPolicy>) {
        let plan = Plan::new(&self.name, self.context.settings.built_in, policy);
        let mut report = Report {
            generation: policy.and_then(|policy| policy.metadata.generation),
            rejected: plan.invalid.clone(),
            applied: policy.and_then(|policy| policy.status.as_ref()?.applied.clone()),
            ..Report::default()
        };
        self.retry_at = None;
        let result = self.converge(inputs, &plan, &mut report).await;

        let lacks_rights = report.incomplete.as_ref().is_some_and(|problem| problem.reason == "Forbidden");
        if result.is_err() || lacks_rights {
            let delay = client::backoff(Duration::from_millis(50), self.failed_passes, Duration::from_secs(8));
            self.retry_at = Some(Instant::now() + delay);
            self.failed_passes += 1;
        } else {
            self.failed_passes = 0;
        }
        match result {
            // A conflict or a hiccup is not news.
            Err(error) if error.is(409) || self.failed_passes < 3 => return,
            Err(error) => {
                report.incomplete = Some(Problem::new("OverlayFailed", format!("cannot keep the overlay: {error}")))
            }
            Ok(()) => {}
        }
        self.log_news(&report);
        self.report = report;
    }

    async fn converge(&mut self, inputs: &Inputs, plan: &Plan, report: &mut Report) -> Result<(), Error> {
        let text = if inputs.crd.is_some() { crds::get(&self.context.client, &self.name).await? } else { None };
        let Some(text) = text else {
            report.incomplete = Some(Problem::new("TargetNotFound", format!("there is no CRD named {}", self.name)));
            self.run_writer(None);
            return Ok(());
        };
        let kept = match inputs.keeps {
            true => self.keeper.keep(&self.context, &crds::parse(&text)?, plan).await,
            false => Ok(Kept::default()),
        };
        // Whatever became of the overlay, the fields that the CRD has are kept true.
        let choice = kept.as_ref().ok().and_then(|kept| kept.choice);
        let text = kept.as_ref().ok().and_then(|kept| kept.rewritten.as_ref()).unwrap_or(&text);
        let served = self.follow_schema(text, choice.unwrap_or(plan.proven()))?;

        let kept = kept?;
        self.retry_at = kept.truce;
        report.rejected = report.rejected.take().or(kept.rejected);
        report.incomplete = kept
            .incomplete
            .or((!served).then(|| Problem::new("TargetNotServed", "the CRD does not serve its storage version")));
        report.applied = choice.and_then(|choice| choice.spec.clone()).or(report.applied.take());
        Ok(())
    }

    /// Makes sure that the writer is the one for this CRD and this choice. False if its objects are out of reach.
    fn follow_schema(&mut self, text: &str, choice: &Choice) -> Result<bool, Error> {
        let mut crd = crds::parse(text)?;
        let made_for = (crd.metadata.uid.clone(), crd.metadata.generation, choice.spec.clone());
        if self.running.as_ref().is_some_and(|running| running.made_for == made_for) {
            return Ok(true);
        }
        let shape = crd.shape();
        let served = shape.is_some();
        let view = shape.map(|shape| (View::new(choice.sources.clone(), &shape), shape));
        self.run_writer(view.filter(|(view, _)| view.has_fields()).map(|(view, shape)| {
            let (writer, work) = Writer::new(self.context.clone(), &self.name, view, shape);
            Running { made_for, writer, task: AbortOnDropHandle::new(tokio::spawn(work)) }
        }));
        Ok(served)
    }

    fn run_writer(&mut self, running: Option<Running>) {
        self.context.writers.write().insert(self.name.clone(), running.as_ref().map(|running| running.writer.clone()));
        self.running = running;
    }

    fn log_news(&self, report: &Report) {
        let news = [(&report.rejected, &self.report.rejected), (&report.incomplete, &self.report.incomplete)];
        for Problem { reason, message } in
            news.into_iter().filter(|(new, old)| new != old).filter_map(|(new, _)| new.as_ref())
        {
            match *reason {
                "TargetNotFound" => info!("{message} yet"),
                // It has a report of its own, made once.
                "WriteFight" => {}
                _ => warn!(target = self.name, reason, "{message}"),
            }
        }
    }

    /// `None` while the objects are still being gone through, so that a restart does not change the status.
    fn full_report(&self, policy: &DisplayPolicy) -> Option<Report> {
        let mut report = self.report.clone();
        if let Some(Running { writer, .. }) = &self.running {
            report.incomplete =
                report.incomplete.or(writer.trouble().map(|error| Problem::new("TargetUnreachable", error)));
            report.failures = writer.failures();
        } else if report.applied.is_some() && report.incomplete.is_none() {
            report.failures = Some(Failures::default());
        }
        let is_stuck = report
            .incomplete
            .as_ref()
            .is_some_and(|problem| matches!(problem.reason, "Forbidden" | "TargetUnreachable"));
        // Followers admit by `status.applied`, so a new one cannot wait for every object to be written.
        let is_urgent = report.applied.as_ref() != policy.status.as_ref().and_then(|status| status.applied.as_ref())
            && self.running.as_ref().is_some_and(|running| running.writer.is_synced());
        (self.running.is_none() || report.failures.is_some() || is_stuck || is_urgent).then_some(report)
    }
}
