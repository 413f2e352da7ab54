//! Short errors that never quote an object. The crate's own can run to 30 KB of its values.

use std::collections::BTreeSet;

use cel::{ExecutionError, ParseErrors};

use super::{LENGTH_LIMIT, NESTING_LIMIT};
use crate::text;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum CompileError {
    #[error("syntax error at line {line}, column {column}: {message}")]
    Syntax { line: isize, column: isize, message: String },
    #[error("syntax error")]
    Unparsable,
    #[error("the CEL library failed on this expression")]
    Panicked,
    #[error("the expression is longer than {LENGTH_LIMIT} characters")]
    TooLong,
    #[error("the expression is nested too deeply: the limit is {NESTING_LIMIT} brackets or chained operations")]
    TooDeep,
    #[error("unknown function {0}")]
    UnknownFunction(String),
    #[error("unknown name {0}; here you can use {1}")]
    UnknownName(String, String),
    #[error("a loop variable cannot be named self")]
    HidesSelf,
    #[error("{0} takes {1} argument(s)")]
    Arity(String, usize),
    #[error("matches: {0}")]
    Pattern(String),
}

impl From<ParseErrors> for CompileError {
    fn from(errors: ParseErrors) -> Self {
        if errors.errors.iter().any(|error| error.msg.to_lowercase().contains("recursion limit")) {
            return Self::TooDeep;
        }
        errors.errors.first().map_or(Self::Unparsable, |error| {
            let message = error.msg.trim_start_matches("Syntax error: ");
            // What follows is a list of every token that could have come.
            let message = message.split(" expecting {").next().unwrap_or(message);
            Self::Syntax { line: error.pos.0, column: error.pos.1, message: text::one_line(message, 120) }
        })
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum EvalError {
    #[error("the expression does too much work on this object")]
    TooCostly,
    #[error("no such field: {0}; for a default, write {access}.orValue(...)", access = optional_access(.0))]
    NoSuchField(String),
    #[error("no such key")]
    NoSuchKey,
    #[error("{0} does not apply to ({1})")]
    Overload(String, String),
    #[error("{0} does not apply to an optional; add .orValue(...) to it")]
    Optional(String),
    #[error("{0} failed on this object's value")]
    Function(String),
    #[error("{0}")]
    Value(&'static str),
    #[error("a value of type {0} has no JSON form")]
    NotJson(String),
    #[error("the expression cannot be evaluated on this object")]
    Other,
    #[error("the CEL library failed on this object")]
    Panicked,
}

impl EvalError {
    pub(super) fn from_cel(error: &ExecutionError, written: &BTreeSet<String>) -> Self {
        use ExecutionError as E;
        let name = |function: &str| text::one_line(function.trim_matches(['_', '@']), 40);
        match error {
            // A computed key is one of the object's values.
            E::NoSuchKey(key) if written.contains(key.as_str()) => Self::NoSuchField(text::one_line(key, 63)),
            E::NoSuchKey(_) => Self::NoSuchKey,
            E::NoSuchOverload(overload) if overload.argument_types().iter().any(|r#type| r#type == "optional_type") => {
                Self::Optional(name(overload.function()))
            }
            E::UnsupportedBinaryOperator(operator, cel::Value::Opaque(_), _)
            | E::UnsupportedBinaryOperator(operator, _, cel::Value::Opaque(_)) => Self::Optional(name(operator)),
            E::NoSuchOverload(overload) => {
                Self::Overload(name(overload.function()), text::one_line(&overload.argument_types().join(", "), 80))
            }
            E::UnsupportedBinaryOperator(operator, left, right) => {
                Self::Overload(name(operator), format!("{}, {}", left.type_of(), right.type_of()))
            }
            E::FunctionError { function, .. } => Self::Function(name(function)),
            E::DivisionByZero(_) | E::RemainderByZero(_) => Self::Value("division by zero"),
            E::Overflow(..) => Self::Value("a number or a time is out of range"),
            E::IndexOutOfBounds(_) => Self::Value("an index is out of range"),
            E::UnexpectedType { .. } | E::ValuesNotComparable(..) | E::UnsupportedKeyType(_) => {
                Self::Value("a value has the wrong type")
            }
            _ => Self::Other,
        }
    }
}

fn optional_access(key: &str) -> String {
    let is_name =
        key.starts_with(|c: char| !c.is_ascii_digit()) && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_name { format!(".?{key}") } else { format!("[?{key:?}]") }
}
