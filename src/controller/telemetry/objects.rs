//! The series that describe target objects. They are made from the rows at each scrape, so none outlives its object.

use std::{
    fmt::{Debug, Error, Formatter},
    sync::Arc,
};

use jiff::Timestamp;
use prometheus_client::{collector::Collector, encoding::DescriptorEncoder, metrics::MetricType};
use statline_core::{
    api::meta::Key,
    source::{Fields, REASON, SINCE, WORD, built_in::WordGauge},
};

use crate::controller::Writer;

pub struct ObjectMetrics {
    per_object: bool,
    gauges: Vec<Counted>,
    targets: Vec<(String, Arc<Writer>)>,
}

impl Debug for ObjectMetrics {
    fn fmt(&self, formatter: &mut Formatter) -> Result<(), Error> {
        formatter.debug_struct("ObjectMetrics").finish_non_exhaustive()
    }
}

struct Counted {
    metric: &'static str,
    help: &'static str,
    counts: Vec<(String, i64)>,
}

struct Object {
    key: Key,
    /// As JSON.
    fields: Box<str>,
    caused_by: Option<Box<str>>,
}

impl ObjectMetrics {
    pub fn new(per_object: bool) -> Self {
        Self { per_object, gauges: Vec::new(), targets: Vec::new() }
    }

    pub fn add(&mut self, target: &str, word_gauge: Option<&WordGauge>, writer: &Arc<Writer>) {
        if let Some(WordGauge { metric, help, words }) = word_gauge {
            let mut counts: Vec<(String, i64)> = words.iter().map(|word| (word.clone(), 0)).collect();
            for (_, evaluation, _) in writer.rows().evaluations() {
                if let Some((_, count)) = counts.iter_mut().find(|(word, _)| evaluation.word == word) {
                    *count += 1;
                }
            }
            self.gauges.push(Counted { metric, help, counts });
        }
        self.targets.push((target.to_owned(), writer.clone()));
    }

    /// One gauge. `samples` gives each of an object's values, with its further labels.
    fn encode_each(
        &self,
        encoder: &mut DescriptorEncoder,
        (name, help): (&str, &str),
        samples: impl for<'a> Fn(&'a Object, &'a Fields) -> Vec<(Vec<(&'static str, &'a str)>, i64)>,
    ) -> Result<(), Error> {
        let mut gauge = encoder.encode_descriptor(name, help, None, MetricType::Gauge)?;
        for (target, writer) in &self.targets {
            for object in &copy_rows(writer) {
                let fields: Fields = serde_json::from_str(&object.fields).unwrap_or_default();
                let Key { namespace, name } = &object.key;
                for (more, value) in samples(object, &fields) {
                    let identity = [("target", target.as_str()), ("namespace", namespace), ("name", name)];
                    let labels: Vec<_> = identity.into_iter().chain(more).collect();
                    gauge.encode_family(&labels)?.encode_gauge(&value)?;
                }
            }
        }
        Ok(())
    }
}

/// Admission needs the rows' lock, and must not wait for a scraper.
fn copy_rows(writer: &Writer) -> Vec<Object> {
    let mut objects = Vec::new();
    for (key, evaluation, fields) in
        writer.rows().evaluations().filter(|(_, evaluation, _)| !evaluation.word.is_empty())
    {
        objects.push(Object { key: key.clone(), fields: fields.into(), caused_by: evaluation.caused_by.clone() });
    }
    objects
}

fn text<'a>(fields: &'a Fields, name: &str) -> &'a str {
    fields.get(name).and_then(|value| value.as_str()).unwrap_or_default()
}

impl Collector for ObjectMetrics {
    fn encode(&self, mut encoder: DescriptorEncoder) -> Result<(), Error> {
        for Counted { metric, help, counts } in &self.gauges {
            let mut gauge = encoder.encode_descriptor(metric, help, None, MetricType::Gauge)?;
            for (word, count) in counts {
                gauge.encode_family(&[("status", word.as_str())])?.encode_gauge(count)?;
            }
        }
        if !self.per_object {
            return Ok(());
        }
        self.encode_each(&mut encoder, ("object_status", "1 for each object, with its word"), |object, fields| {
            let (word, caused_by) = (text(fields, WORD), object.caused_by.as_deref().unwrap_or_default());
            let labels = vec![("status", word), ("reason", text(fields, REASON)), ("caused_by", caused_by)];
            if word.is_empty() { Vec::new() } else { vec![(labels, 1)] }
        })?;
        self.encode_each(&mut encoder, ("object_status_since_seconds", "When the word began"), |_, fields| {
            let since = text(fields, SINCE).parse::<Timestamp>();
            since.into_iter().map(|since| (Vec::new(), since.as_second())).collect()
        })?;
        self.encode_each(&mut encoder, ("object_count", "Each integer display field"), |_, fields| {
            fields.iter().filter_map(|(name, value)| Some((vec![("field", name.as_str())], value.as_i64()?))).collect()
        })
    }
}
