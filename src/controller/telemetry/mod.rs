//! Logs and metrics.

pub mod objects;
pub mod scrape;

use std::fmt::Write;

use std::io::IsTerminal;

use prometheus_client::{
    encoding::text,
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};
use statline_core::reconcile::{Written, fight::Remedy, stand_back::Cause};
use tracing_subscriber::EnvFilter;

use self::objects::ObjectMetrics;
use crate::cluster::{Class, Error};

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

pub fn init_logs(format: LogFormat) {
    // kube logs every failed call. We say once what it means.
    let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| EnvFilter::new("statline=info"));
    let logs = tracing_subscriber::fmt().with_env_filter(filter).with_target(false).with_writer(std::io::stderr);
    match format {
        LogFormat::Text => logs.with_ansi(std::io::stderr().is_terminal()).init(),
        LogFormat::Json => logs.json().flatten_event(true).init(),
    }
}

type Labels<const N: usize> = [(&'static str, String); N];

/// What became of an admission review.
#[derive(Clone, Copy, Debug)]
pub enum Admission {
    Patched,
    Unchanged,
    Carried,
    Skipped,
}

fn of(target: &str, written: Written) -> Labels<2> {
    [("target", target.to_owned()), ("of", format!("{written:?}").to_lowercase())]
}

fn with(labels: Labels<2>, name: &'static str, value: &str) -> Labels<3> {
    let [target, of] = labels;
    [target, of, (name, value.to_lowercase())]
}

pub struct Metrics {
    registry: Registry,
    writes: Family<Labels<2>, Counter>,
    conflicts: Family<Labels<2>, Counter>,
    errors: Family<Labels<2>, Counter>,
    fights: Family<Labels<3>, Counter>,
    admissions: Family<Labels<3>, Counter>,
    pub standing_back: Family<Labels<2>, Gauge>,
    pub webhook_unreachable: Family<Labels<1>, Gauge>,
    pub lag: Histogram,
    pub leader: Gauge,
    pub synced: Gauge,
}

impl Default for Metrics {
    fn default() -> Self {
        fn add<M: prometheus_client::registry::Metric + Clone + Default>(
            to: &mut Registry,
            name: &str,
            help: &str,
        ) -> M {
            let metric = M::default();
            to.register(name, help, metric.clone());
            metric
        }
        let mut registry = Registry::with_prefix("statline");
        let lag = Histogram::new(exponential_buckets(0.005, 2.0, 15));
        registry.register("lag_seconds", "Time from finding a cell wrong to having written it", lag.clone());
        let to = &mut registry;
        Self {
            writes: add(to, "writes", "Writes that the API server took"),
            conflicts: add(to, "write_conflicts", "Writes refused because the object had changed"),
            errors: add(to, "write_errors", "Writes that failed for another reason"),
            fights: add(to, "write_fights", "Times that another writer kept undoing statline's writes"),
            admissions: add(to, "admissions", "Admission reviews, all of them allowed"),
            standing_back: add(
                to,
                "standing_back",
                "1 while some of a target's objects go without cells, for this reason",
            ),
            webhook_unreachable: add(
                to,
                "webhook_unreachable",
                "1 while the API server's calls do not reach the webhook",
            ),
            leader: add(to, "leader", "1 on the replica that writes"),
            synced: add(to, "synced", "1 while every cache is in step with the API server"),
            lag,
            registry,
        }
    }
}

impl Metrics {
    /// Prometheus sees no rise in a counter whose first sample is already 1.
    pub fn start_from_zero(&self, target: &str, admission: bool) {
        for written in [Written::Status, Written::Crd, Written::Policy] {
            for family in [&self.writes, &self.conflicts, &self.errors] {
                family.get_or_create(&of(target, written)).inc_by(0);
            }
            let remedy = Remedy::of(written, admission).label();
            self.fights.get_or_create(&with(of(target, written), "remedy", remedy)).inc_by(0);
        }
        for written in [Written::Status, Written::Crd] {
            for outcome in [Admission::Patched, Admission::Unchanged, Admission::Carried] {
                self.admissions(target, written, outcome).inc_by(0);
            }
            self.admissions("", written, Admission::Skipped).inc_by(0);
        }
    }

    pub fn write<T>(&self, target: &str, to: Written, result: &Result<T, Error>) {
        let family = match result {
            Ok(_) => &self.writes,
            Err(error) if error.class == Class::Conflict => &self.conflicts,
            Err(_) => &self.errors,
        };
        family.get_or_create(&of(target, to)).inc();
    }

    pub fn stand_back(&self, target: &str, in_force: Option<Cause>) {
        for cause in [Cause::OwnerRestless, Cause::WriteDenied] {
            let labels = [("target", target.to_owned()), ("reason", format!("{cause:?}"))];
            self.standing_back.get_or_create(&labels).set((in_force == Some(cause)).into());
        }
    }

    pub fn fight(&self, target: &str, over: Written, remedy: Remedy) {
        self.fights.get_or_create(&with(of(target, over), "remedy", remedy.label())).inc();
    }

    pub fn admissions(&self, target: &str, written: Written, outcome: Admission) -> Counter {
        self.admissions.get_or_create(&with(of(target, written), "outcome", &format!("{outcome:?}"))).clone()
    }

    pub fn encode(&self, objects: ObjectMetrics, page: &mut impl Write) -> std::fmt::Result {
        // The families are locked while they are encoded, and `page` may be slow.
        let mut own = String::new();
        text::encode_registry(&mut own, &self.registry)?;
        page.write_str(&own)?;
        let mut of_objects = Registry::with_prefix("statline");
        of_objects.register_collector(Box::new(objects));
        text::encode(page, &of_objects)
    }
}
