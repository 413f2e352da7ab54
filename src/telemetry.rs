//! Logs and metrics. No metric has a label per object.

use std::io::IsTerminal;

use prometheus_client::{
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};
use tracing_subscriber::EnvFilter;

use crate::client;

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

/// What a write is to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Written {
    Status,
    Crd,
    Policy,
}

impl Written {
    pub fn label(self) -> &'static str {
        match self {
            Self::Status => "status",
            Self::Crd => "crd",
            Self::Policy => "policy",
        }
    }
}

pub struct Metrics {
    registry: Registry,
    writes: Family<Labels<2>, Counter>,
    conflicts: Family<Labels<2>, Counter>,
    errors: Family<Labels<2>, Counter>,
    fights: Family<Labels<3>, Counter>,
    admissions: Family<Labels<3>, Counter>,
    pub lag: Histogram,
    pub clusters: Family<Labels<1>, Gauge>,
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
            clusters: add(to, "clusters", "ClusterDeployments by their STATUS"),
            leader: add(to, "leader", "1 on the replica that writes"),
            synced: add(to, "synced", "1 while every cache is in step with the API server"),
            lag,
            registry,
        }
    }
}

impl Metrics {
    pub fn write<T>(&self, target: &str, to: Written, result: &Result<T, client::Error>) {
        let family = match result {
            Ok(_) => &self.writes,
            Err(error) if error.is(409) => &self.conflicts,
            Err(_) => &self.errors,
        };
        family.get_or_create(&[("target", target.into()), ("of", to.label().into())]).inc();
    }

    pub fn fight(&self, target: &str, over: Written, remedy: &str) {
        self.fights
            .get_or_create(&[("target", target.into()), ("of", over.label().into()), ("remedy", remedy.into())])
            .inc();
    }

    pub fn admission(&self, target: &str, of: Written, outcome: &str) {
        let labels = [("target", target.into()), ("of", of.label().into()), ("outcome", outcome.into())];
        self.admissions.get_or_create(&labels).inc();
    }

    pub fn encode(&self) -> Result<String, std::fmt::Error> {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry).map(|()| text)
    }
}
