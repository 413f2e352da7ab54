//! Lays out printer columns, and finds the owner's again.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Omission, mark::Record};
use crate::api::policy::{Column, ColumnType};

/// An entry of `additionalPrinterColumns`, written as the server writes it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PrinterColumn {
    pub name: String,
    pub r#type: String,
    pub json_path: String,
    #[serde(skip_serializing_if = "is_zero")]
    pub priority: i32,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub format: String,
}

fn is_zero(priority: &i32) -> bool {
    *priority == 0
}

impl PrinterColumn {
    pub fn new(name: &str, r#type: &str, json_path: &str) -> Self {
        Self { name: name.into(), r#type: r#type.into(), json_path: json_path.into(), ..Self::default() }
    }

    /// The column that the server shows for a CRD with none, and drops once there is any.
    pub fn age() -> Self {
        Self::new("Age", "date", ".metadata.creationTimestamp")
    }

    fn is_named(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    pub(super) fn identity(&self) -> (String, String) {
        (self.name.clone(), self.json_path.clone())
    }
}

/// Arranges `existing` by `layout`. `shown` has the column for each display field that the schema has.
pub fn lay_out(
    mut existing: Vec<PrinterColumn>,
    layout: &[Column],
    shown: &BTreeMap<&str, PrinterColumn>,
    omissions: &mut BTreeSet<Omission>,
) -> Vec<PrinterColumn> {
    if existing.is_empty() {
        existing.push(PrinterColumn::age());
    }
    // A layout that lacks some of its fields must not push aside what those were to replace.
    let is_whole = layout.iter().filter_map(|column| column.field.as_deref()).all(|field| shown.contains_key(field));

    let mut columns = Vec::new();
    for wanted in layout {
        let namesake = take(&mut existing, &wanted.name);
        let was_in_view = namesake.as_ref().is_some_and(|column| column.priority == 0);
        let wide = wanted.wide && (is_whole || !was_in_view);
        let column = match (ours(wanted, shown), namesake) {
            (Some(ours), _) => PrinterColumn { name: wanted.name.clone(), ..ours },
            (None, Some(owners)) => owners,
            (None, None) => {
                if wanted.field.is_none() {
                    omissions.insert(Omission::ColumnNotFound(wanted.name.clone()));
                }
                continue;
            }
        };
        columns.push(PrinterColumn { priority: wide.into(), ..column });
    }

    let age = take(&mut existing, "Age");
    for mut column in existing {
        if is_whole {
            column.priority = column.priority.max(1);
        }
        columns.push(column);
    }
    if let Some(age) = age {
        let end_of_default_view = columns.iter().rposition(|column| column.priority == 0).map_or(0, |last| last + 1);
        columns.insert(end_of_default_view, age);
    }
    columns
}

/// Adds columns before AGE, or the wide ones at the end. Where a heading is taken, the field's name stands in for it.
pub fn add(columns: &mut Vec<PrinterColumn>, added: &[Column], shown: &BTreeMap<&str, PrinterColumn>) {
    for wanted in added {
        let Some(ours) = ours(wanted, shown) else { continue };
        if columns.is_empty() {
            columns.push(PrinterColumn::age());
        }
        if columns.iter().any(|column| column.json_path == ours.json_path) {
            continue;
        }
        let is_taken = columns.iter().any(|column| column.is_named(&wanted.name));
        let name = wanted.field.as_ref().filter(|_| is_taken).unwrap_or(&wanted.name).clone();
        let age = columns.iter().position(|column| column.is_named("Age")).filter(|_| !wanted.wide);
        columns.insert(age.unwrap_or(columns.len()), PrinterColumn { name, priority: wanted.wide.into(), ..ours });
    }
}

fn take(columns: &mut Vec<PrinterColumn>, name: &str) -> Option<PrinterColumn> {
    let at = columns.iter().position(|column| column.is_named(name))?;
    Some(columns.remove(at))
}

fn ours(wanted: &Column, shown: &BTreeMap<&str, PrinterColumn>) -> Option<PrinterColumn> {
    if let Some(field) = &wanted.field {
        return shown.get(field.as_str()).cloned();
    }
    let path = wanted.json_path.as_ref()?;
    let r#type = json!(wanted.r#type.unwrap_or(ColumnType::String));
    let description = format!("The value at {path}.");
    Some(PrinterColumn { description, ..PrinterColumn::new("", r#type.as_str()?, path) })
}

/// The owner's columns. One that somebody has since edited into our list counts as the owner's too.
pub fn owners(current: Vec<PrinterColumn>, record: &Record) -> Vec<PrinterColumn> {
    let mut columns = record.owner_columns.clone();
    for foreign in current.into_iter().filter(|column| !record.columns.contains(&column.identity())) {
        match columns.iter_mut().find(|column| column.is_named(&foreign.name)) {
            Some(column) => *column = foreign,
            None => columns.push(foreign),
        }
    }
    columns
}
