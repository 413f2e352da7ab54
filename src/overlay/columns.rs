//! Lays out printer columns, and finds the owner's again.

use std::collections::BTreeSet;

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

/// Arranges `existing` by `layout`. `show_field` gives the column for a display field, if the schema has the field.
pub fn lay_out(
    mut existing: Vec<PrinterColumn>,
    layout: &[Column],
    show_field: impl Fn(&str) -> Option<PrinterColumn>,
    omissions: &mut BTreeSet<Omission>,
) -> Vec<PrinterColumn> {
    if existing.is_empty() {
        existing.push(PrinterColumn::age());
    }
    let mut columns = Vec::new();
    for wanted in layout {
        let namesake = existing.iter().position(|column| column.is_named(&wanted.name)).map(|at| existing.remove(at));
        let ours = match (&wanted.field, &wanted.json_path) {
            (Some(field), _) => show_field(field),
            (None, Some(path)) => {
                let r#type = json!(wanted.r#type.unwrap_or(ColumnType::String));
                let description = format!("The value at {path}.");
                Some(PrinterColumn { description, ..PrinterColumn::new("", r#type.as_str().unwrap_or_default(), path) })
            }
            (None, None) => None,
        };
        let Some(column) = ours.map(|ours| PrinterColumn { name: wanted.name.clone(), ..ours }).or(namesake) else {
            omissions.extend(wanted.field.is_none().then(|| Omission::ColumnNotFound(wanted.name.clone())));
            continue;
        };
        columns.push(PrinterColumn { priority: wanted.wide.into(), ..column });
    }
    if let Some(age) = existing.iter().position(|column| column.is_named("Age")) {
        let end_of_default_view = columns.iter().rposition(|column| column.priority == 0).map_or(0, |last| last + 1);
        columns.insert(end_of_default_view, existing.remove(age));
    }
    columns.extend(existing.into_iter().map(|column| PrinterColumn { priority: column.priority.max(1), ..column }));
    columns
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
