//! What makes a DisplayPolicy's spec unusable, whatever its target looks like.

use std::collections::BTreeSet;

use crate::{
    api::policy::{Column, DisplayPolicySpec},
    expr::CompileError,
    overlay::Overlay,
    render::jsonpath::{self, JsonPath},
    text,
};

const MOST_ENTRIES: usize = 32;
const LONGEST_NAME: usize = 63;
const LONGEST_PATH: usize = 1024;
const DEEPEST_PATH: usize = 24;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Invalid {
    #[error("field {0}: {1}")]
    Expression(String, CompileError),
    #[error("column {0}: the jsonPath does not parse: {1}")]
    JsonPath(String, jsonpath::Error),
    #[error("{0} {1:?}: {2}")]
    Entry(&'static str, String, &'static str),
    #[error("a policy takes at most {MOST_ENTRIES} fields and {MOST_ENTRIES} columns")]
    TooMany,
}

impl Invalid {
    pub fn reason(&self) -> &'static str {
        match self {
            Self::Expression(..) => "InvalidExpression",
            Self::JsonPath(..) => "InvalidJSONPath",
            Self::Entry(..) | Self::TooMany => "InvalidSpec",
        }
    }
}

pub fn validate(spec: &DisplayPolicySpec, built_in: &Overlay) -> Result<(), Invalid> {
    let refuse = |kind, name: &str, problem: Option<&'static str>| {
        problem.map_or(Ok(()), |problem| Err(Invalid::Entry(kind, text::one_line(name, 80), problem)))
    };
    if spec.fields.len().max(spec.columns.len()) > MOST_ENTRIES {
        return Err(Invalid::TooMany);
    }

    let mut fields: BTreeSet<&str> = built_in.fields.iter().map(|field| field.name.as_str()).collect();
    for field in &spec.fields {
        refuse("field", &field.name, field_problem(&field.name, &mut fields))?;
    }
    let mut headings = BTreeSet::new();
    for column in &spec.columns {
        refuse("column", &column.name, column_problem(column, &fields, &mut headings))?;
        if let Some(Err(error)) = column.json_path.as_deref().map(str::parse::<JsonPath>) {
            return Err(Invalid::JsonPath(column.name.clone(), error));
        }
    }
    spec.descriptions.iter().try_for_each(|(path, text)| refuse("description", path, description_problem(path, text)))
}

fn field_problem<'a>(name: &'a str, taken: &mut BTreeSet<&'a str>) -> Option<&'static str> {
    let is_identifier =
        name.starts_with(|c: char| c.is_ascii_alphabetic()) && name.chars().all(|c| c.is_ascii_alphanumeric());
    if !is_identifier || name.len() > LONGEST_NAME {
        return Some("a name is a letter, then letters and digits, 63 at most");
    }
    (!taken.insert(name)).then_some("another field, of this policy or built in, has the name")
}

fn column_problem(column: &Column, fields: &BTreeSet<&str>, taken: &mut BTreeSet<String>) -> Option<&'static str> {
    if column.name.is_empty() || text::one_line(&column.name, LONGEST_NAME) != column.name {
        return Some("a name is one line of 1 to 63 characters");
    }
    if column.name.eq_ignore_ascii_case("name") || !taken.insert(column.name.to_lowercase()) {
        return Some("another column has the name");
    }
    match (&column.field, &column.json_path) {
        (Some(_), Some(_)) => Some("give either field or jsonPath"),
        (Some(field), _) if !fields.contains(field.as_str()) => Some("its field is not in spec.fields"),
        (_, None) if column.r#type.is_some() => Some("type goes only with jsonPath"),
        (_, Some(path)) if path.len() > LONGEST_PATH => Some("a jsonPath has at most 1024 characters"),
        _ => None,
    }
}

fn description_problem(path: &str, text: &str) -> Option<&'static str> {
    if path.split('.').any(str::is_empty) || path.split('.').count() > DEEPEST_PATH {
        return Some("a path is up to 24 names with dots between them, such as spec.replicas");
    }
    text.is_empty().then_some("the text is empty")
}
