//! The table that the API server builds from printer columns, as kubectl prints it.

use jiff::Timestamp;
use serde_json::Value;

use crate::{overlay::PrinterColumn, render::jsonpath::JsonPath, text};

pub struct Layout {
    pub wide: bool,
    pub with_namespace: bool,
}

pub fn objects(columns: &[PrinterColumn], objects: &[Value], layout: &Layout, now: Timestamp) -> String {
    let names = [("Namespace", ".metadata.namespace"), ("Name", ".metadata.name")];
    let names = names.map(|(name, path)| PrinterColumn::new(name, "string", path));
    let columns = names.iter().skip(usize::from(!layout.with_namespace)).chain(columns);
    let shown: Vec<(&PrinterColumn, Option<JsonPath>)> = (columns.filter(|column| layout.wide || column.priority == 0))
        .map(|column| (column, column.json_path.parse().ok()))
        .collect();

    let header = shown.iter().map(|(column, _)| column.name.to_uppercase()).collect();
    let rows = objects.iter().map(|object| {
        let cells = shown.iter().map(|(column, path)| cell(path.as_ref()?.first(object)?, &column.r#type, now));
        cells.map(Option::unwrap_or_default).collect()
    });
    align(&std::iter::once(header).chain(rows).collect::<Vec<_>>())
}

/// A value that is not of the column's type gives an empty cell, except in a string column.
fn cell(value: &Value, r#type: &str, now: Timestamp) -> Option<String> {
    match (r#type, value) {
        ("string", Value::String(text)) => Some(text.clone()),
        ("string", Value::Null) => None,
        ("string", _) | ("number", Value::Number(_)) | ("boolean", Value::Bool(_)) => Some(value.to_string()),
        ("integer", Value::Number(n)) => n.as_i64().or(n.as_f64().map(|n| n as i64)).map(|n| n.to_string()),
        ("date", Value::String(text)) => {
            Some(text.parse().map_or("<invalid>".to_owned(), |time| text::age(now.duration_since(time))))
        }
        _ => None,
    }
}

/// Pads cells into columns as kubectl does. Like kubectl, it cuts a cell at a line break and spells out ESC.
pub fn align(rows: &[Vec<String>]) -> String {
    let printable = |cell: &String| {
        let line = cell.split_once(['\n', '\r', '\x0c']).map_or(cell.clone(), |(first, _)| format!("{first}..."));
        line.replace('\x1b', "^[").replace(char::is_control, " ")
    };
    let rows: Vec<Vec<String>> = rows.iter().map(|row| row.iter().map(printable).collect()).collect();
    let width =
        |at: usize| rows.iter().filter_map(|row| row.get(at)).map(|cell| cell.chars().count()).fold(3, usize::max);
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();

    let mut table = String::new();
    for row in &rows {
        for (at, (cell, width)) in row.iter().zip(&widths).enumerate() {
            let padding = if at + 1 == row.len() { 0 } else { width + 3 - cell.chars().count() };
            table.extend(cell.chars().chain(std::iter::repeat_n(' ', padding)));
        }
        table.push('\n');
    }
    table
}
