//! Short errors that never quote an object. The crate's own can run to 30 KB of its values.

use std::{collections::BTreeSet, ops::RangeInclusive};

use cel::{ExecutionError, ParseErrors};

use crate::{
    env::{LENGTH_LIMIT, NESTING_LIMIT},
    native::ADVICE,
    text,
};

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
    #[error("{0} takes two different names, then an expression")]
    LoopVariables(String),
    #[error("{0} takes {count} argument(s)", count = either(.1))]
    Arity(String, RangeInclusive<usize>),
    #[error("{0}: {1}")]
    Pattern(&'static str, String),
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
    #[error("{0}: {1}")]
    Variable(String, Box<EvalError>),
    #[error("no such key")]
    NoSuchKey,
    #[error("{0} does not apply to ({1}){remedy}", remedy = remedy(.0, .1))]
    Overload(String, String),
    #[error("{0} does not apply to an optional; add .orValue(...) to it")]
    Optional(String),
    #[error("{0} failed on this object's value")]
    Function(String),
    #[error("{0}")]
    Value(&'static str),
    #[error("{0}")]
    Advice(String),
    #[error("a value of type {0} has no JSON form{remedy}", remedy = json_remedy(.0))]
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
            E::FunctionError { function, message } if function == ADVICE => Self::Advice(message.clone()),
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

fn either(counts: &RangeInclusive<usize>) -> String {
    counts.clone().map(|count| count.to_string()).collect::<Vec<_>>().join(" or ")
}

fn remedy(function: &str, types: &str) -> &'static str {
    let is_operator = !function.contains(char::is_alphabetic);
    match types {
        "int, double" | "double, int" if is_operator => "; write both as doubles, as in 2.0 or double(x)",
        "int" if function.starts_with("math.") => "; write double(x)",
        _ if !types.contains("string") => "",
        _ if types.contains("Timestamp") || types.contains("Duration") || function == "-" => {
            "; write timestamp(x) or duration(x)"
        }
        _ if types.contains("quantity") || function.starts_with("as") => "; write quantity(x)",
        _ if types.contains("semver") => "; write semver(x)",
        _ => "",
    }
}

fn json_remedy(r#type: &str) -> &'static str {
    if r#type == "quantity" { "; pass it to humanBytes or percent, or add .asInteger()" } else { "" }
}

fn optional_access(key: &str) -> String {
    let is_name =
        key.starts_with(|c: char| !c.is_ascii_digit()) && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_name { format!(".?{key}") } else { format!("[?{key:?}]") }
}
