//! Rows of text, and the forms that they print in.

use std::collections::HashSet;

use gridrace_system::{escape, json, printable};
use itertools::{Itertools, chain};
use maud::{Markup, html};
use serde::Serialize;
use serde_json::Value;
use unicode_width::UnicodeWidthStr;

use super::latex;
use crate::{Line, Part, strong};

/// The columns of a terminal that output stays within.
pub const WIDTH: usize = 100;

/// The first column has no padding, so it is added to the width.
const TERMINAL: Line = Line { width: WIDTH as f64 + 2.0, padding: 2.0, measure: |text| text.width() as f64 };

#[derive(Default)]
pub struct Table {
    header: Vec<String>,
    /// A row may be short. In a page its last cell then fills the rest of the line.
    rows: Vec<Vec<String>>,
    /// The indices of the rows that are [subheadings](Self::add_subheading).
    subheadings: HashSet<usize>,
    /// The row and the column of each cell that is [the best](Self::mark_best).
    pub(crate) best: HashSet<(usize, usize)>,
    /// This column and all after it are aligned right.
    first_number: usize,
}

impl Table {
    pub fn new(header: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let header = header.into_iter().map(Into::into).collect();
        Self { header, first_number: usize::MAX, ..Self::default() }
    }

    /// A row for each record and a column for each field that every record has and that is no list. A null is an empty cell.
    pub fn of_records<R: Serialize + Default>(records: &[R]) -> Self {
        let fields = |record: &R| match serde_json::to_value(record) {
            Ok(Value::Object(fields)) => fields,
            _ => unreachable!("a record is a struct"),
        };
        let names =
            fields(&R::default()).into_iter().filter(|(_, value)| !value.is_array()).map(|(name, _)| name);
        let names = names.collect_vec();
        let mut table = Self::new(&names);
        for mut record in records.iter().map(fields) {
            table.add(names.iter().map(|name| match record[name].take() {
                Value::String(text) => text,
                Value::Null => String::new(),
                other => other.to_string(),
            }));
        }
        table
    }

    /// The columns of `numbers` come after the `labels`, and are aligned right.
    pub fn with_numbers(labels: &[&str], numbers: impl IntoIterator<Item: ToString>) -> Self {
        let header =
            chain(labels.iter().map(|&name| name.into()), numbers.into_iter().map(|own| own.to_string()));
        Self { first_number: labels.len(), ..Self::new(header) }
    }

    pub fn add(&mut self, row: impl IntoIterator<Item = impl Into<String>>) {
        self.rows.push(row.into_iter().map(Into::into).collect());
    }

    /// Marks a cell of the last row as its best: in bold, or in brackets where there is no bold.
    pub fn mark_best(&mut self, column: usize) {
        self.best.insert((self.rows.len() - 1, column));
    }

    /// Starts a group of rows, with a title and the arguments of a command.
    pub fn add_subheading(&mut self, title: String, arguments: String) {
        self.subheadings.insert(self.rows.len());
        self.add([title, arguments]);
    }

    /// For a terminal, within 100 columns. Control characters are shown and not obeyed.
    pub fn text(&self) -> String {
        let first_marked = self.best.iter().map(|&(_, column)| column).min().unwrap_or(usize::MAX);
        let shown = |(column, (text, is_best)): (usize, (&str, bool))| match printable(text) {
            text if is_best => format!("[{text}]"),
            // The digits stay under those in brackets.
            text if column >= first_marked => text + " ",
            text => text,
        };
        let rows = self.cells().map(|row| row.enumerate().map(shown).collect_vec()).collect_vec();
        let header = self.header.iter().map(|name| printable(name)).collect_vec();
        let widest = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0) as f64;
        let parts = TERMINAL.fit(&header, &(0..header.len()).map(widest).collect_vec(), self.labels());
        let part = |part: &Part| {
            let pad = |(piece, &(column, width)): (&String, &(usize, f64))| {
                let space = " ".repeat((width as usize).saturating_sub(piece.width()));
                if column < self.first_number { format!("{piece}{space}") } else { format!("{space}{piece}") }
            };
            let line =
                |pieces: &Vec<String>| pieces.iter().zip(part).map(pad).join("  ").trim_end().to_owned();
            let lines = |row: &Vec<String>| TERMINAL.wrap_row(row, part).iter().map(line).collect_vec();
            chain(lines(&header).iter().map(|line| strong(line)), rows.iter().flat_map(lines)).join("\n")
                + "\n"
        };
        parts.iter().map(part).join("\n")
    }

    pub fn markdown(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let cell = |(text, is_best): (&str, bool)| match escape::markdown(text) {
            text if is_best => format!("**{text}**"),
            text => text,
        };
        let header = line(self.header.iter().map(|name| escape::markdown(name)).collect());
        let rule = |column| if column < self.first_number { ":--" } else { "--:" }.to_owned();
        let rule = line((0..self.header.len()).map(rule).collect());
        chain([header, rule], self.cells().map(|row| line(row.map(cell).collect()))).collect()
    }

    pub fn latex(&self) -> String {
        let rows = self.cells().map(|row| row.map(|(text, is_best)| (text.trim(), is_best)).collect());
        latex::table(&self.header, &rows.collect_vec(), self.labels())
    }

    /// `icon` gives what goes before the first cell of a row.
    pub fn html(&self, icon: &dyn Fn(&str) -> Markup) -> Markup {
        let (columns, is_number) = (self.header.len(), |column| column >= self.first_number);
        html! {
            table {
                thead { tr {
                    @for (column, name) in (0..).zip(&self.header) { th.number[is_number(column)] { (name) } }
                } }
                @for (index, row) in self.rows.iter().enumerate() {
                    tr {
                        @if self.subheadings.contains(&index) {
                            th colspan=(columns) { (row[0]) code { (row[1]) } }
                        } @else {
                            td { (icon(&row[0])) (row[0]) }
                            @for (column, cell) in row.iter().enumerate().skip(1) {
                                @if column + 1 == row.len() && row.len() < columns {
                                    td.reason colspan=(columns - column) { (cell) }
                                } @else {
                                    td.number[is_number(column)].best[self.best.contains(&(index, column))] {
                                        (cell)
                                    }
                                }
                            }
                        }
                    }
                }
            }
        }
    }

    /// Each row at its full length, with whether each cell is the best.
    fn cells(&self) -> impl Iterator<Item = impl Iterator<Item = (&str, bool)>> {
        self.rows.iter().enumerate().map(move |(index, row)| {
            let text = |column: usize| row.get(column).map_or("", String::as_str);
            (0..self.header.len()).map(move |column| (text(column), self.best.contains(&(index, column))))
        })
    }

    /// How many columns come before the numbers.
    fn labels(&self) -> usize {
        self.first_number.min(self.header.len())
    }

    /// An object for each row, whose keys are the header. An empty cell is null.
    pub fn json(&self) -> String {
        let value = |text: &str| match text.parse() {
            Ok(number) => Value::Number(number),
            Err(_) => Some(text).filter(|text| !text.is_empty()).into(),
        };
        let labels =
            |row: &[String]| row.iter().take(self.labels()).map(|text| Value::from(&**text)).collect_vec();
        let object = |row: &Vec<String>| {
            let values = chain(labels(row), row.iter().skip(self.labels()).map(|text| value(text)));
            Value::Object(self.header.iter().cloned().zip(values).collect())
        };
        json(&self.rows.iter().map(object).collect_vec())
    }

    /// A cell that a spreadsheet would take for a formula gets a leading `'`. No escape reaches a terminal.
    pub fn csv(&self) -> String {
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
        let mut table = Table::with_numbers(&["file"], ["boards"]);
        table.add(["x".repeat(300), "1,000".to_owned()]);
        assert!(table.text().lines().skip(1).all(|line| line.len() <= 100));
    }
}
