//! The tables of `compare`.

use gridrace_harness::Verdict;
use gridrace_race::{Clock, ComparedRow, Comparison, Method, Overall, RowVerdict};
use gridrace_system::{counted, duration, grouped, json};
use itertools::{Itertools, chain};

use crate::{Document, Table, View};

const LESS_QUEUEING: &str = "Measured: the wall time less the time spent queueing for a core. That leaves the CPU time, and \
    any sleeping or waiting that OLD or NEW does itself.";
const WALL_TIME: &str = "Measured: the wall time, as this system cannot tell the time spent queueing for a core. Other \
    work on the machine makes it noisy.";
const LABELS: &[&str] = &["workload", "engine", "verdict"];

impl View for Comparison {
    fn document(&self) -> Document {
        let mut document = Document::default();
        document.paragraph(format!("OLD: {}", self.old)).notes([format!("NEW: {}", self.new)]);
        for puzzle in self.results.iter().map(|row| &row.puzzle).unique() {
            let rows = self.results.iter().filter(|row| row.puzzle == *puzzle);
            // What both sides decline is named below the table, and not in a row of every workload.
            let shown = rows.clone().filter(|row| row.verdict != RowVerdict::Declined);
            let table = if self.method == Method::Saved { saved_table(shown) } else { paired_table(shown) };
            let notes = rows.filter_map(|row| Some(format!("{}.", row.note.as_ref()?)));
            document.heading(puzzle).table(table).notes(notes);
        }
        document.findings(&self.findings);
        let clock = self.measured.map(|clock| if clock == Clock::Wall { WALL_TIME } else { LESS_QUEUEING });
        chain!(clock.map(str::to_owned), self.notes.clone(), overall_ratio(self))
            .for_each(|text| _ = document.paragraph(text));
        document
    }

    fn json(&self, _: &Verdict) -> String {
        json(self)
    }

    fn csv_table(&self) -> Table {
        Table::of_records(&self.results)
    }
}

fn saved_table<'a>(rows: impl Iterator<Item = &'a ComparedRow>) -> Table {
    let mut table = Table::with_numbers(LABELS, ["expanded", "change", "time", "advice"]);
    for row in rows {
        let change = |(old, new): (u64, u64)| {
            let percent = (new as f64 / old.max(1) as f64 - 1.0) * 100.0;
            if old == new { "none".to_owned() } else { format!("{percent:+.1}%") }
        };
        let figures = [
            row.new_expanded.map(grouped),
            row.old_expanded.zip(row.new_expanded).map(change),
            row.ratio.map(|ratio| format!("{ratio:.2}x")),
            row.advice.map(|advice| advice.to_string()),
        ];
        table.add(labels(row).into_iter().chain(figures.map(Option::unwrap_or_default)));
    }
    table
}

fn paired_table<'a>(rows: impl Iterator<Item = &'a ComparedRow>) -> Table {
    let mut table = Table::with_numbers(LABELS, ["best OLD", "best NEW", "ratio", "interval", "pairs"]);
    for row in rows {
        let figures = [
            row.old_ns.map(|time| duration(time as f64)),
            row.new_ns.map(|time| duration(time as f64)),
            row.ratio.map(|ratio| format!("{ratio:.3}")),
            row.low.zip(row.high).map(interval),
            row.pairs.map(grouped),
        ];
        table.add(labels(row).into_iter().chain(figures.map(Option::unwrap_or_default)));
    }
    table
}

fn labels(row: &ComparedRow) -> [String; 3] {
    [row.workload.clone(), row.engine.clone(), row.verdict.to_string()]
}

fn overall_ratio(comparison: &Comparison) -> Option<String> {
    let Overall { ratio, low, high, rows, .. } = comparison.overall;
    let interval = low.zip(high).map(|ends| format!(" ({})", interval(ends))).unwrap_or_default();
    let rows =
        if rows > 1 { format!(", as the geometric mean of {}", counted(rows, "row")) } else { String::new() };
    Some(format!("Overall, NEW takes {:.3} times as long as OLD{interval}{rows}.", ratio?))
}

fn interval((low, high): (f64, f64)) -> String {
    format!("{low:.3} - {high:.3}")
}
