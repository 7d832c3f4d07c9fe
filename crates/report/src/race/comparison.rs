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
const OWN_TIMES: &str =
    "Measured: the time that each engine gives for its queries, without its start and its maps.";
const ROUND_TRIPS: &str =
    "Measured: the round trips of both engines' queries, as some replies had no `ns`, or only 0.";
const SAVED: &[&str] = &["expanded", "change", "time", "advice"];
const PAIRED: &[&str] = &["best OLD", "best NEW", "ratio", "interval", "pairs"];

impl View for Comparison {
    fn document(&self) -> Document {
        let (mut document, is_saved) = (Document::default(), self.method == Method::Saved);
        document.paragraph(format!("OLD: {}", self.old)).notes([format!("NEW: {}", self.new)]);
        for puzzle in self.results.iter().map(|row| &row.puzzle).unique() {
            let rows = self.results.iter().filter(|row| row.puzzle == *puzzle);
            let mut table = Table::with_numbers(
                &["workload", "engine", "verdict"],
                if is_saved { SAVED } else { PAIRED },
            );
            // What both sides decline is named below the table, and not in a row of every workload.
            for row in rows.clone().filter(|row| row.verdict != RowVerdict::Declined) {
                let labels = [row.workload.clone(), row.engine.clone(), row.verdict.to_string()];
                let figures = if is_saved { saved_figures(row) } else { paired_figures(row) };
                table.add(chain(labels, figures.into_iter().map(Option::unwrap_or_default)));
            }
            let notes = rows.filter_map(|row| Some(format!("{}.", row.note.as_ref()?)));
            document.heading(puzzle).table(table).notes(notes);
        }
        document.findings(&self.findings);
        let clock = self.measured.map(|clock| match clock {
            Clock::Wall => WALL_TIME,
            Clock::LessQueueing => LESS_QUEUEING,
            Clock::OwnTimes => OWN_TIMES,
            Clock::RoundTrips => ROUND_TRIPS,
        });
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

fn saved_figures(row: &ComparedRow) -> Vec<Option<String>> {
    let change = |(old, new): (u64, u64)| {
        let percent = (new as f64 / old.max(1) as f64 - 1.0) * 100.0;
        if old == new { "none".to_owned() } else { format!("{percent:+.1}%") }
    };
    let (change, time) =
        (row.old_expanded.zip(row.new_expanded).map(change), row.ratio.map(|own| format!("{own:.2}x")));
    vec![row.new_expanded.map(grouped), change, time, row.advice.map(|advice| advice.to_string())]
}

fn paired_figures(row: &ComparedRow) -> Vec<Option<String>> {
    let [old, new] = [row.old_ns, row.new_ns].map(|time| Some(duration(time? as f64)));
    let ratio = row.ratio.map(|ratio| format!("{ratio:.3}"));
    vec![old, new, ratio, row.low.zip(row.high).map(interval), row.pairs.map(grouped)]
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
