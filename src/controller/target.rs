//! One target: plan, keep the overlay, publish the view, run the writer, report.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use jiff::Timestamp;
use statline_core::{
    api::policy::DisplayPolicySpec,
    reconcile::{
        keeper::Progress,
        passes::{Converged, Passes},
        plan::{Choice, Plan, StoredPolicy},
        report::{Objects, PolicyReport, Problem, Reason},
        view::View,
    },
};
use tokio::{
    sync::Semaphore,
    time::{sleep, sleep_until},
};
use tracing::{info, warn};

use super::{
    Context, Published, Writer,
    keeper::{Keeper, Kept},
    report::Reporter,
};
use crate::{
    cluster::{
        Error, crds,
        watch::{CrdState, Feed},
    },
    tasks::{Task, blocking},
};

/// Gathers a burst of changes to objects into one change to the policy's status.
const REPORT_DELAY: Duration = Duration::from_millis(500);

/// A group may have hundreds of CRDs. A pass holds several copies of one, and its write is costly for the server, so
/// a slow pass keeps its turn: more of them at once would crowd out the Lease and the owners' writes.
static PASSES: Semaphore = Semaphore::const_new(4);

/// All that a pass depends on. While this stays the same, the CRD is not even read.
#[derive(PartialEq)]
struct Inputs {
    crd: Option<CrdState>,
    /// The policy's UID, its generation, and the spec that its status calls applied.
    policy: Option<(String, Option<i64>, Option<DisplayPolicySpec>)>,
    keeps: bool,
    /// When the objects are out of reach, the rights are checked again.
    is_blocked: bool,
    was_forbidden: bool,
    sweep: Option<Progress>,
}

/// The work on the objects, for one CRD and one spec.
struct Running {
    choice: Choice,
    published: Arc<Published>,
    /// There is none while every field is retiring.
    writer: Option<(Arc<Writer>, Task)>,
    feeds: Vec<Arc<Feed>>,
}

struct Target {
    context: Arc<Context>,
    name: String,
    keeper: Keeper,
    running: Option<Running>,
    report: PolicyReport,
    passes: Passes,
    /// See [`View::migrated_at`].
    migrated_at: Option<Timestamp>,
}

pub async fn run(context: Arc<Context>, name: String) {
    let (mut cache, mut leading) = (context.cache.subscribe(), context.leading.subscribe());
    let mut reporter = Reporter::default();
    let mut passed = None;
    context.metrics.start_from_zero(&name, context.settings.admission);
    let mut target = Target {
        context: context.clone(),
        name,
        keeper: Keeper::default(),
        running: None,
        report: PolicyReport::default(),
        passes: Passes::default(),
        migrated_at: None,
    };
    loop {
        let mut wake_at = None;
        if let Some((inputs, policy)) = target.inputs() {
            if passed.as_ref() != Some(&inputs) || target.passes.due.is_some_and(|at| at <= Instant::now()) {
                Box::pin(target.reconcile(&inputs, policy.as_deref())).await;
            }
            if let Some(policy) = policy
                && inputs.keeps
            {
                let report = target.report.clone().with(target.objects(), &policy.status.clone().unwrap_or_default());
                if policy.is_for_group() {
                    let name = target.name.clone();
                    context.group_reports.send_if_modified(|all| all.insert(name, report.clone()) != Some(report));
                } else if let Some(report) = report {
                    wake_at = Box::pin(reporter.publish(&context, &target.name, &policy, report)).await;
                }
            }
            passed = Some(inputs);
            wake_at = wake_at.into_iter().chain(target.passes.due).min();
        }
        let writer = target.writer().cloned();
        tokio::select! {
            _ = cache.changed() => {}
            _ = leading.changed() => {}
            () = target.keeper.progressed() => {}
            () = sleep_until(wake_at.unwrap_or_else(Instant::now).into()), if wake_at.is_some() => {}
            () = report_changed(writer) => {}
        }
    }
}

async fn report_changed(writer: Option<Arc<Writer>>) {
    let Some(writer) = writer else { return std::future::pending().await };
    writer.report_changed.notified().await;
    sleep(REPORT_DELAY).await;
}

impl Target {
    fn writer(&self) -> Option<&Arc<Writer>> {
        self.running.as_ref()?.writer.as_ref().map(|(writer, _)| writer)
    }

    /// `None` if no field is computed.
    fn objects(&self) -> Option<Objects> {
        let mut objects = self.writer()?.rows().summary(&self.name);
        for feed in self.running.iter().flat_map(|running| &running.feeds) {
            for (need, presence) in feed.related.presences() {
                objects.obstacle = objects.obstacle.or_else(|| Problem::of_need(need, &presence));
            }
        }
        Some(objects)
    }

    /// `None` while the cache is out of step.
    fn inputs(&self) -> Option<(Inputs, Option<Arc<StoredPolicy>>)> {
        let keeps = *self.context.leading.borrow() && self.context.settings.keeps_overlays;
        let is_blocked = self.writer().is_some_and(|writer| writer.rows().summary(&self.name).obstacle.is_some());
        let cache = self.context.cache.borrow();
        if !cache.is_synced() {
            return None;
        }
        let policy = cache.policy(&self.name, self.context.built_in.get(&self.name).is_some());
        let inputs = Inputs {
            crd: cache.crd(&self.name),
            policy: policy.as_ref().map(|policy| (policy.uid.clone(), policy.generation, policy.applied().cloned())),
            keeps,
            is_blocked,
            was_forbidden: self.writer().is_some_and(|writer| writer.rows().was_forbidden),
            sweep: self.keeper.progress(),
        };
        Some((inputs, policy))
    }

    async fn reconcile(&mut self, inputs: &Inputs, policy: Option<&StoredPolicy>) {
        let mut plan = blocking(|| statline_policy::plan(&self.name, self.context.built_in.source(&self.name), policy));
        let result = self.converge(inputs, &mut plan).await;
        if let Some(report) = self.passes.finish(plan, result, policy, Instant::now()) {
            self.log_changes(&report);
            self.report = report;
        }
    }

    async fn converge(&mut self, inputs: &Inputs, plan: &mut Plan) -> Result<Converged, Error> {
        let _turn = PASSES.acquire().await;
        let text = if inputs.crd.is_some() { crds::get(&self.context.client, &self.name).await? } else { None };
        if text.is_none() || !inputs.keeps {
            self.keeper.rest();
        }
        let Some(text) = text else {
            plan.incomplete =
                Some(Problem::new(Reason::TargetNotFound, format!("there is no CRD named {}", self.name)));
            self.replace(None);
            return Ok(Converged::default());
        };
        let live = crds::parse(&text)?;
        if live.has_first_marks() {
            self.migrated_at = Some(Timestamp::now());
        }
        let mut kept = Ok(Kept::default());
        if inputs.keeps {
            kept = self.keeper.reconcile(&self.context, &live, plan).await;
        }

        // Whatever became of the overlay, the fields that the CRD has are kept true.
        let succeeded = kept.as_ref().ok();
        let choice = succeeded.and_then(|kept| kept.converged.choice.clone()).unwrap_or_else(|| plan.proven());
        let text = succeeded.and_then(|kept| kept.rewritten.as_ref()).unwrap_or(&text);
        if !blocking(|| self.follow_schema(text, choice))? {
            let message = "the CRD does not serve its storage version";
            plan.incomplete.get_or_insert(Problem::new(Reason::TargetNotServed, message));
        }
        Ok(kept?.converged)
    }

    /// Makes sure that what runs is for this CRD and this choice. False if its objects are out of reach.
    fn follow_schema(&mut self, text: &str, mut choice: Choice) -> Result<bool, Error> {
        let mut crd = crds::parse(text)?;
        let (uid, generation) = (crd.metadata.uid.clone(), crd.metadata.generation);
        if let Some(running) = self.running.as_ref().filter(|running| running.choice.spec == choice.spec) {
            if running.published.is_made_from(&uid, generation) {
                return Ok(true);
            }
            // Its related objects need not be listed again.
            choice = running.choice.clone();
        }
        let shape = crd.shape();
        let is_served = shape.is_some();
        let view = shape.map(|shape| View::new(&choice, shape));
        let view = view.filter(|view| !view.shape.fields.is_empty() || !view.storage.unstored.is_empty());
        let running = view.map(|mut view| {
            view.migrated_at = self.migrated_at;
            let before = self.running.as_ref().map(|running| &running.published.view);
            self.start(choice, Arc::new(Published::new(view, (uid, generation), before)))
        });
        self.replace(running);
        Ok(is_served)
    }

    fn start(&self, choice: Choice, published: Arc<Published>) -> Running {
        let (context, view) = (&self.context, &published.view);
        if view.names().next().is_none() {
            return Running { choice, published, writer: None, feeds: Vec::new() };
        }
        let writer = Writer::new(context.clone(), &self.name, published.clone());
        // From before it computes anything, touches must reach it.
        context.writers.write().insert(self.name.clone(), writer.clone());
        let feeds = view.related().into_iter().map(|related| context.feed(related, view.shape.namespaced)).collect();
        let task = context.tasks.spawn(writer.clone().run());
        Running { choice, published, writer: Some((writer, task)), feeds }
    }

    fn replace(&mut self, running: Option<Running>) {
        let published = running.as_ref().map(|running| running.published.clone());
        self.context.views.write().insert(self.name.clone(), published);
        self.running = running;
        if self.writer().is_none() {
            self.context.writers.write().remove(&self.name);
        }
    }

    fn log_changes(&self, report: &PolicyReport) {
        for (new, old) in [(&report.rejected, &self.report.rejected), (&report.incomplete, &self.report.incomplete)] {
            if new == old {
                continue;
            }
            let Some(Problem { reason, message }) = new else { continue };
            match reason {
                Reason::TargetNotFound => info!("{message} yet"),
                Reason::ChangingType => info!(target = self.name, "{message}"),
                // It has a report of its own, made once.
                Reason::WriteFight => {}
                _ => warn!(target = self.name, %reason, "{message}"),
            }
        }
    }
}

impl Drop for Target {
    fn drop(&mut self) {
        self.context.group_reports.send_if_modified(|all| all.remove(&self.name).is_some());
        self.context.views.write().remove(&self.name);
        self.context.writers.write().remove(&self.name);
    }
}
