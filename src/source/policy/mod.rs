//! A DisplayPolicy, checked and compiled.

pub mod report;
#[cfg(test)]
mod tests;
mod validate;

use jiff::Timestamp;
use serde_json::{Map, Value};

pub use self::validate::Invalid;
use crate::{
    api::policy::{DisplayPolicySpec, FieldType},
    expr::{Bindings, Budget, Program, Reads},
    overlay::{FieldSchema, Overlay},
    text,
};

/// The longest text in a field. kubectl has no limit of its own.
const TEXT_LIMIT: usize = 256;

/// Having one proves that the spec is valid.
#[derive(Debug)]
pub struct Policy {
    pub overlay: Overlay,
    pub reads: Reads,
    programs: Vec<Program>,
}

/// The values of a policy's fields for one object.
#[derive(Debug, Default, PartialEq)]
pub struct Evaluation {
    pub fields: Map<String, Value>,
    /// Why each missing field is missing. An expression that gives no value is no failure.
    pub failures: Vec<String>,
}

impl Policy {
    /// `built_in` is the overlay that the target has with no policy.
    pub fn compile(spec: &DisplayPolicySpec, built_in: &Overlay) -> Result<Self, Invalid> {
        validate::validate(spec, built_in)?;
        let programs = spec.fields.iter().map(|field| {
            Program::compile(&field.expression, &["self"])
                .map_err(|error| Invalid::Expression(field.name.clone(), error))
        });
        let programs: Vec<Program> = programs.collect::<Result<_, _>>()?;
        let mut reads = Reads::default();
        programs.iter().filter_map(|program| program.reads("self")).for_each(|read| reads.merge(read));

        let fields = spec.fields.iter().map(|field| FieldSchema {
            name: field.name.clone(),
            r#type: field.r#type,
            description: (field.description.clone().filter(|text| !text.trim().is_empty()))
                .unwrap_or_else(|| format!("Computed by statline as {}", text::one_line(&field.expression, 400))),
            selectable: field.selectable,
        });
        let mut descriptions = spec.descriptions.clone();
        if let Some(text) = spec.description.as_ref().filter(|text| !text.is_empty()) {
            descriptions.insert(String::new(), text.clone());
        }
        let overlay = Overlay {
            fields: fields.collect(),
            layouts: (!spec.columns.is_empty()).then(|| spec.columns.clone()).into_iter().collect(),
            descriptions,
        };
        Ok(Self { overlay, reads, programs })
    }

    pub fn evaluate(&self, object: Value) -> Evaluation {
        let mut bindings = Bindings::new(Timestamp::now());
        bindings.set("self", object);
        let mut evaluation = Evaluation::default();
        for (field, program) in self.overlay.fields.iter().zip(&self.programs) {
            let result = program.evaluate(&bindings, &mut Budget::new(Budget::EXPRESSION));
            match result.map_err(|error| error.to_string()).and_then(|v| conform(v, field.r#type)) {
                Ok(Value::Null) => {}
                Ok(value) => drop(evaluation.fields.insert(field.name.clone(), value)),
                Err(error) => evaluation.failures.push(format!("{}: {error}", field.name)),
            }
        }
        evaluation
    }
}

/// A value of the wrong type would fail the write that carries it, which may be the owner's.
fn conform(value: Value, r#type: FieldType) -> Result<Value, String> {
    let found = match (r#type, &value) {
        (_, Value::Null) | (FieldType::Boolean, Value::Bool(_)) => return Ok(value),
        (FieldType::Integer, _) if value.is_i64() => return Ok(value),
        (FieldType::String, Value::String(text)) => return Ok(text::one_line(text, TEXT_LIMIT).into()),
        (FieldType::Date, Value::String(text)) => match text.parse::<Timestamp>() {
            Ok(time) => return Ok(format!("{time:.0}").into()),
            Err(_) => "a string that is not an RFC 3339 time",
        },
        (_, Value::String(_)) => "a string",
        (_, Value::Bool(_)) => "a boolean",
        (_, Value::Number(_)) if value.is_i64() => "an integer",
        (_, Value::Number(_)) => "a double",
        (_, Value::Array(_)) => "a list",
        (_, Value::Object(_)) => "a map",
    };
    Err(format!("the expression gives {found}, and the field's type is {}", r#type.name()))
}
