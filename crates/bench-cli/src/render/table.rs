//! Rows of text, and the forms that they print in.

use std::collections::HashSet;

use comfy_table::{CellAlignment, ContentArrangement, presets};
use itertools::{Itertools, chain};
use maud::{Markup, html};
use serde::Serialize;
use serde_json::Value;

use super::escape::{self, strong};
use crate::system::output::printable;

/// The columns of a terminal that output stays within.
pub(super) const WIDTH: u16 = 100;

pub(crate) struct Table {
    header: Vec<String>,
    /// A row may be short. In a page its last cell then fills the rest of the line.
    rows: Vec<Vec<String>>,
    /// The places of the rows that are [subheadings](Self::add_subheading).
    subheadings: HashSet<usize>,
    /// This column and all after it are aligned right.
    first_number: usize,
}

impl Table {
    pub(crate) fn new(header: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let header = header.into_iter().map(Into::into).collect();
        Self { header, rows: Vec::new(), subheadings: HashSet::new(), first_number: usize::MAX }
    }

    /// A row for each record and a column for each field that is no list. A null is an empty cell.
    pub(crate) fn of_records<R: Serialize + Default>(records: &[R]) -> Self {
        let fields = |record: &R| match serde_json::to_value(record) {
            Ok(Value::Object(fields)) => fields.into_iter().filter(|(_, value)| !value.is_array()),
            _ => unreachable!("a record is a struct"),
        };
        let mut table = Self::new(fields(&R::default()).map(|(name, _)| name));
        for record in records {
            table.add(fields(record).map(|(_, value)| match value {
                Value::String(text) => text,
                Value::Null => String::new(),
                other => other.to_string(),
            }));
        }
        table
    }

    pub(crate) fn numbers_from(self, column: usize) -> Self {
        Self { first_number: column, ..self }
    }

    pub(crate) fn add(&mut self, row: impl IntoIterator<Item = impl Into<String>>) {
        self.rows.push(row.into_iter().map(Into::into).collect());
    }

    /// Starts a group of rows, with a title and the arguments of a command.
    pub(super) fn add_subheading(&mut self, title: String, arguments: String) {
        self.subheadings.insert(self.rows.len());
        self.add([title, arguments]);
    }

    /// For a terminal, within 100 columns. Control characters are shown and not obeyed.
    pub(crate) fn text(&self) -> String {
        let escaped = |cell: &String| printable(cell);
        let mut table = comfy_table::Table::new();
        table.load_style(presets::NOTHING).set_content_arrangement(ContentArrangement::Dynamic);
        table.set_width(WIDTH).set_header(&self.header);
        table.add_rows(self.rows.iter().map(|row| row.iter().map(escaped)));
        for (index, column) in table.column_iter_mut().enumerate() {
            column.set_padding((if index == 0 { 0 } else { 2 }, 0));
            if index >= self.first_number {
                column.set_cell_alignment(CellAlignment::Right);
                column.set_constraint(comfy_table::ColumnConstraint::ContentWidth);
            }
        }
        let mut lines = table.lines().map(|line| line.trim_end().to_owned());
        chain(lines.next().map(|header| strong(&header)), lines).map(|line| line + "\n").collect()
    }

    pub(super) fn markdown(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let row = |row: &Vec<String>| line(row.iter().map(|cell| escape::markdown(cell)).collect());
        let rule = line(self.alignments(":--", "--:").map(str::to_owned).collect());
        [row(&self.header), rule].into_iter().chain(self.rows.iter().map(row)).collect()
    }

    pub(super) fn latex(&self) -> String {
        let row =
            |row: &Vec<String>| row.iter().map(|cell| escape::latex(cell.trim())).join(" & ") + " \\\\\n";
        format!(
            "\\begin{{tabular}}{{{}}}\n\\hline\n{}\\hline\n{}\\hline\n\\end{{tabular}}\n",
            self.alignments("l", "r").collect::<String>(),
            row(&self.header),
            self.rows.iter().map(row).collect::<String>()
        )
    }

    /// `icon` gives what goes before the first cell of a row.
    pub(super) fn html(&self, icon: &dyn Fn(&str) -> Markup) -> Markup {
        let (columns, is_number) = (self.header.len(), |column| column >= self.first_number);
        html! {
            table {
                thead { tr {
                    @for (column, name) in (0..).zip(&self.header) { th.number[is_number(column)] { (name) } }
                } }
                @for (place, row) in self.rows.iter().enumerate() {
                    tr {
                        @if self.subheadings.contains(&place) {
                            th colspan=(columns) { (row[0]) code { (row[1]) } }
                        } @else {
                            td { (icon(&row[0])) (row[0]) }
                            @for (column, cell) in row.iter().enumerate().skip(1) {
                                @if column + 1 == row.len() && row.len() < columns {
                                    td.reason colspan=(columns - column) { (cell) }
                                } @else {
                                    td.number[is_number(column)] { (cell) }
                                }
                            }
                        }
                    }
                }
            }
        }
    }

    fn alignments(&self, left: &'static str, right: &'static str) -> impl Iterator<Item = &'static str> {
        (0..self.header.len()).map(move |column| if column < self.first_number { left } else { right })
    }

    /// A cell that a spreadsheet would take for a formula gets a leading `'`. No escape reaches a terminal.
    pub(crate) fn csv(&self) -> String {
        let escaped = |cell: &String| {
            let is_formula =
                cell.starts_with(['=', '+', '-', '@', '\t', '\r']) && cell.parse::<f64>().is_err();
            let cell = cell.replace(|c: char| c.is_control() && !c.is_ascii_whitespace(), "\u{fffd}");
            format!("{}{cell}", if is_formula { "'" } else { "" })
        };
        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in [&self.header].into_iter().chain(&self.rows) {
            writer.write_record(row.iter().map(escaped)).expect("every row has the header's length");
        }
        String::from_utf8_lossy(&writer.into_inner().expect("a vector takes any bytes")).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formula_stays_text_and_a_negative_number_stays_a_number() {
        let mut table = Table::new(["file", "answer"]);
        table.add(["=SUM(A1),\"x\"", "-1"]);
        assert_eq!(table.csv(), "file,answer\n\"'=SUM(A1),\"\"x\"\"\",-1\n");
    }

    #[test]
    fn a_long_name_wraps_within_the_width() {
        let mut table = Table::new(["file", "boards"]).numbers_from(1);
        table.add(["x".repeat(300), "1,000".to_owned()]);
        assert!(table.text().lines().skip(1).all(|line| line.len() <= 100));
    }
}
