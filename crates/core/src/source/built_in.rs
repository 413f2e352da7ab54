//! The sources that are written in Rust. The binary lists them.

use std::sync::Arc;

use serde_json::Value;

use super::Source;

pub struct BuiltIn {
    pub target: &'static str,
    pub source: Arc<dyn Source>,
    /// The CRD as its owner ships it, in short, for a command that cannot read the real one.
    pub stand_in: fn() -> Value,
    pub word_gauge: Option<WordGauge>,
}

/// A gauge of a target's objects by their word.
pub struct WordGauge {
    pub metric: &'static str,
    pub help: &'static str,
    pub words: Vec<String>,
}

#[derive(Default)]
pub struct Registry(Vec<BuiltIn>);

impl Registry {
    pub fn new(views: Vec<BuiltIn>) -> Self {
        Self(views)
    }

    pub fn all(&self) -> &[BuiltIn] {
        &self.0
    }

    pub fn get(&self, target: &str) -> Option<&BuiltIn> {
        self.0.iter().find(|built_in| built_in.target == target)
    }

    pub fn source(&self, target: &str) -> Option<Arc<dyn Source>> {
        self.get(target).map(|built_in| built_in.source.clone())
    }
}
