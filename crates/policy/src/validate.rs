//! What makes a DisplayPolicy's spec unusable, whatever its target looks like.

use std::collections::BTreeSet;

use statline_cel::{self, CompileError};
use statline_core::{
    api::policy::{Column, DisplayPolicySpec, RelatedKind, Rule, WriteTo},
    jsonpath::{self, JsonPath},
    overlay::{self, Overlay},
    source::status::OVERRIDDEN,
    text,
};

use crate::rules;

pub const MOST_ENTRIES: usize = 32;
pub const MOST_RULES: usize = 64;
pub const MOST_RELATED: usize = 8;
/// `status.applied` holds a copy of the spec, and etcd takes 1.5 MiB for both.
const LARGEST_SPEC: usize = 780_000;
const LONGEST_NAME: usize = 63;
const LONGEST_PATH: usize = 1024;
const DEEPEST_PATH: usize = 24;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Invalid {
    #[error("{0} {1}: {2}")]
    Expression(&'static str, String, CompileError),
    #[error("column {0}: the jsonPath does not parse: {1}")]
    JsonPath(String, jsonpath::Error),
    #[error("{0} {1:?}: {2}")]
    Entry(&'static str, String, &'static str),
    #[error(
        "a policy takes at most {MOST_ENTRIES} fields, {MOST_ENTRIES} columns, {MOST_ENTRIES} variables, \
         {MOST_RULES} rules and {MOST_RELATED} related kinds"
    )]
    TooMany,
    #[error("the spec takes {0} bytes, and the limit is {LARGEST_SPEC}; drop some descriptions")]
    TooLarge(usize),
}

pub fn validate(spec: &DisplayPolicySpec, built_in: &Overlay) -> Result<(), Invalid> {
    let refuse = |kind, name: &str, problem: Option<&'static str>| {
        problem.map_or(Ok(()), |problem| Err(Invalid::Entry(kind, text::one_line(name, 80), problem)))
    };
    let most_entries = spec.fields.len().max(spec.columns.len()).max(spec.variables.len());
    if most_entries > MOST_ENTRIES || spec.rules.len() > MOST_RULES || spec.related.len() > MOST_RELATED {
        return Err(Invalid::TooMany);
    }
    let size = overlay::stored_size(&serde_json::to_string(spec).unwrap_or_default());
    if size > LARGEST_SPEC {
        return Err(Invalid::TooLarge(size));
    }

    if !built_in.fields.is_empty() {
        if spec.write_to == Some(WriteTo::None) {
            refuse("writeTo", "None", Some("this kind has a built-in view, whose fields are stored"))?;
        }
        if spec.wait_for_status {
            refuse("waitForStatus", "true", Some("this kind has a built-in view, which does not wait"))?;
        }
    }

    if spec.for_group && spec.write_to == Some(WriteTo::Object) {
        refuse("writeTo", "Object", Some("a group's policy covers only kinds that have a status subresource"))?;
    }

    let mut lists = BTreeSet::new();
    if !spec.variables.is_empty() {
        lists.insert("variables");
    }
    for related in &spec.related {
        refuse("related", &related.name, related_problem(related, &mut lists))?;
    }
    let mut variables = BTreeSet::new();
    for variable in &spec.variables {
        refuse("variable", &variable.name, variable_problem(&variable.name, &mut variables))?;
    }
    for (index, rule) in spec.rules.iter().enumerate() {
        if let Some(problem) = rule_problem(rule, &spec.rules[..index]) {
            return Err(Invalid::Entry("rule", rules::label(index, rule), problem));
        }
    }

    let mut fields = BTreeSet::new();
    for field in &spec.fields {
        if spec.has_rules() && rules::FIELDS.contains(&field.name.as_str()) {
            refuse("field", &field.name, Some("the rules write a field of this name"))?;
        }
        if field.name == "statlineDigest" || (field.name == OVERRIDDEN && !built_in.fields.is_empty()) {
            refuse("field", &field.name, Some("statline keeps values of its own under this name"))?;
        }
        refuse("field", &field.name, field_problem(&field.name, &mut fields))?;
    }
    fields.extend(rules::field_names(spec));
    fields.extend(built_in.fields.iter().map(|field| field.name.as_str()));
    let mut headings = BTreeSet::new();
    for column in &spec.columns {
        refuse("column", &column.name, column_problem(column, &fields, &mut headings))?;
        if let Some(Err(error)) = column.json_path.as_deref().map(str::parse::<JsonPath>) {
            return Err(Invalid::JsonPath(column.name.clone(), error));
        }
    }
    spec.descriptions.iter().try_for_each(|(path, text)| refuse("description", path, description_problem(path, text)))
}

fn name_problem(name: &str) -> Option<&'static str> {
    let is_identifier =
        name.starts_with(|c: char| c.is_ascii_alphabetic()) && name.chars().all(|c| c.is_ascii_alphanumeric());
    if !is_identifier || name.len() > LONGEST_NAME {
        return Some("a name is a letter, then letters and digits, 63 at most");
    }
    None
}

fn related_problem<'a>(related: &'a RelatedKind, taken: &mut BTreeSet<&'a str>) -> Option<&'static str> {
    if statline_cel::is_reserved(&related.name) || !taken.insert(&related.name) {
        return Some("CEL or another related kind has the name");
    }
    let is_part = |part: &str| !part.is_empty() && part.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-'));
    if !related.resource.split('.').all(is_part) {
        return Some("a resource is a plural and its group, such as pods or nodeclaims.karpenter.sh");
    }
    if related.resource == "secrets" {
        return Some("Secrets are never a related kind");
    }
    let links = [related.owned, related.selector.is_some(), related.r#match.is_some()];
    if links.iter().filter(|given| **given).count() != 1 {
        return Some("give one of owned, selector and match");
    }
    name_problem(&related.name)
}

fn variable_problem<'a>(name: &'a str, taken: &mut BTreeSet<&'a str>) -> Option<&'static str> {
    if !taken.insert(name) {
        return Some("another variable has the name");
    }
    if matches!(name, "in" | "true" | "false" | "null") {
        return Some("CEL has the name");
    }
    name_problem(name)
}

fn rule_problem(rule: &Rule, before: &[Rule]) -> Option<&'static str> {
    if before.iter().any(|earlier| earlier.when.is_none()) {
        return Some("it is never reached, because a rule before it has no when");
    }
    if name_problem(&rule.reason).is_some() {
        return Some("a reason is a letter, then letters and digits, 63 at most");
    }
    if rules::RESERVED_REASONS.contains(&rule.reason.as_str()) {
        return Some("statline gives this reason by itself, so choose another");
    }
    None
}

fn field_problem<'a>(name: &'a str, taken: &mut BTreeSet<&'a str>) -> Option<&'static str> {
    if !taken.insert(name) {
        return Some("another field of this policy has the name");
    }
    name_problem(name)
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
    if text.is_empty() { Some("the text is empty") } else { None }
}
