//! The table that the API server builds from printer columns, as kubectl prints it.

mod cell;

use jiff::Timestamp;
use serde_json::Value;
use statline_core::{jsonpath::JsonPath, overlay::PrinterColumn, text};

use self::cell::cell;

const GAP: usize = 3;
const NARROWEST: usize = 3;

#[derive(Default)]
pub struct Layout {
    pub wide: bool,
    pub with_namespace: bool,
}

/// The columns that kubectl shows.
pub struct Columns(Vec<(PrinterColumn, JsonPath)>);

impl Columns {
    pub fn new(columns: &[PrinterColumn], layout: &Layout) -> Self {
        let mut names = Vec::new();
        if layout.with_namespace {
            names.push(PrinterColumn::new("Namespace", "string", ".metadata.namespace"));
        }
        names.push(PrinterColumn::new("Name", "string", ".metadata.name"));

        let mut shown = Vec::new();
        for column in names.iter().chain(columns) {
            // The server stops at a path that does not parse, even that of a wide column.
            let Some(path) = JsonPath::of_column(&column.json_path) else { break };
            if layout.wide || column.priority == 0 {
                shown.push((column.clone(), path));
            }
        }
        Self(shown)
    }

    pub fn headings(&self) -> Vec<String> {
        self.0.iter().map(|(column, _)| heading(&column.name)).collect()
    }

    pub fn row(&self, object: &Value, now: Timestamp) -> Vec<String> {
        let cells = self.0.iter().map(|(column, path)| cell(path.first(object)?, &column.r#type, now));
        cells.map(Option::unwrap_or_default).collect()
    }
}

/// Go keeps a letter such as ß, whose capital is several letters.
fn heading(name: &str) -> String {
    let mut heading = String::new();
    for letter in name.chars() {
        match letter.to_uppercase() {
            capital if capital.len() == 1 => heading.extend(capital),
            _ => heading.push(letter),
        }
    }
    heading
}

/// Pads cells into columns as kubectl does.
pub fn align(rows: &[Vec<String>]) -> String {
    let rows: Vec<Vec<String>> = rows.iter().map(|row| row.iter().map(|cell| printable(cell)).collect()).collect();
    let mut widths = vec![NARROWEST; rows.first().map_or(0, Vec::len)];
    for row in &rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = cell.chars().count().max(*width);
        }
    }

    let mut table = String::new();
    for row in &rows {
        for (at, (cell, width)) in row.iter().zip(&widths).enumerate() {
            table.push_str(cell);
            if at + 1 < row.len() {
                table.push_str(&" ".repeat(width + GAP - cell.chars().count()));
            }
        }
        table.push('\n');
    }
    table
}

/// Like kubectl, it cuts a cell at a line break and spells out ESC. Unlike kubectl, it blanks whatever else
/// would steer the terminal, such as a tab, which would push the rest of the row under the wrong headings.
fn printable(cell: &str) -> String {
    let line = match cell.split_once(['\n', '\r', '\x0c']) {
        Some((first, _)) => format!("{first}..."),
        None => cell.to_owned(),
    };
    line.replace('\x1b', "^[").replace(text::steers_terminal, " ")
}
