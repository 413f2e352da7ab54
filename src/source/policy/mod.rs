//! A DisplayPolicy, checked and compiled.

mod conform;
#[cfg(test)]
mod join_tests;
mod joins;
mod probe;
mod subject;
#[cfg(test)]
mod tests;
mod validate;

use std::sync::Arc;

use self::{joins::Joins, subject::Object};
pub use self::{probe::Probe, validate::Invalid};
use super::{Source, Subject};
use crate::{
    api::{
        meta::Key,
        policy::{DisplayPolicySpec, Field, WriteTo},
    },
    expr::{Budget, Program, Reads},
    overlay::{FieldSchema, Overlay},
    related::{Kind, Related},
    text,
};

/// The bound for one object: each field, and each related kind's link and objects, may take an expression's budget.
pub const BUDGET: usize = (validate::MOST_ENTRIES + 2 * validate::MOST_RELATED + 1) * Budget::EXPRESSION;

/// Having one proves that the spec is valid.
pub struct Policy {
    overlay: Overlay,
    /// One for each of the overlay's fields.
    programs: Vec<Program>,
    /// What is read of `self`.
    reads: Reads,
    joins: Arc<Joins>,
}

impl Policy {
    /// `built_in` is the overlay that the target has with no policy.
    pub fn compile(target: &str, spec: &DisplayPolicySpec, built_in: &Overlay) -> Result<Self, Invalid> {
        validate::validate(spec, built_in)?;
        let mut variables = vec!["self"];
        variables.extend(spec.related.iter().map(|related| related.name.as_str()));
        let mut programs = Vec::new();
        for field in &spec.fields {
            let program = Program::compile(&field.expression, &variables);
            programs.push(program.map_err(|error| Invalid::Expression("field", field.name.clone(), error))?);
        }
        let joins = Joins::compile(target, &spec.related, &programs)?;
        let mut reads = reads_of("self", &programs).unwrap_or_default();
        reads.merge(&joins.reads_of_self());
        Ok(Self { overlay: overlay(spec), programs, reads, joins: Arc::new(joins) })
    }
}

/// `None` if no program mentions the variable.
fn reads_of(variable: &str, programs: &[Program]) -> Option<Reads> {
    let mut all: Option<Reads> = None;
    for reads in programs.iter().filter_map(|program| program.reads(variable)) {
        all.get_or_insert_default().merge(reads);
    }
    all
}

fn overlay(spec: &DisplayPolicySpec) -> Overlay {
    let mut overlay = Overlay {
        fields: spec.fields.iter().map(schema).collect(),
        descriptions: spec.descriptions.clone(),
        writes_to_object: spec.write_to == Some(WriteTo::Object),
        ..Overlay::default()
    };
    if !spec.columns.is_empty() {
        overlay.layouts.push(spec.columns.clone());
    }
    if let Some(text) = spec.description.as_ref().filter(|text| !text.is_empty()) {
        overlay.descriptions.insert(String::new(), text.clone());
    }
    overlay
}

fn schema(field: &Field) -> FieldSchema {
    let description = match &field.description {
        Some(text) if !text.trim().is_empty() => text.clone(),
        _ => format!("Computed by statline as {}", text::one_line(&field.expression, 400)),
    };
    FieldSchema { name: field.name.clone(), r#type: field.r#type, description, selectable: field.selectable }
}

impl Source for Policy {
    fn overlay(&self) -> &Overlay {
        &self.overlay
    }

    fn related(&self) -> Option<Arc<dyn Related>> {
        if self.joins.needs().is_empty() { None } else { Some(self.joins.clone()) }
    }

    fn read(self: Arc<Self>, key: &Key, json: &str, kind: &Kind) -> Box<dyn Subject> {
        Box::new(Object::read(self, key, json, kind))
    }

    fn forget(&self, row: &Key) {
        self.joins.forget(row);
    }
}
