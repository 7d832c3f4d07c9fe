//! The rows of `--per-board`: one for each board and engine.

use std::collections::HashMap;

use gridrace_harness::Verdict;
use gridrace_race::{BoardRow, Results};
use gridrace_system::{grouped, json};
use itertools::{Itertools, chain};
use serde::Serialize;

use crate::{
    COUNTS, Document, Table, View, coverage_cautions, has_few_samples, interval, median, or_failure,
    shown_timing, with_guarantee, with_timing,
};

/// Those of some files of results, each with its name.
pub struct EachBoard<'a>(pub &'a [(&'a str, &'a Results)]);

#[derive(Default, Serialize)]
struct Exported<'a> {
    #[serde(flatten)]
    row: BoardRow,
    file: &'a str,
}

impl EachBoard<'_> {
    fn rows(&self) -> Vec<Exported<'_>> {
        let rows = self.0.iter().flat_map(|&(file, own)| {
            own.per_board.iter().map(move |row| Exported { row: row.clone(), file })
        });
        rows.collect()
    }
}

impl View for EachBoard<'_> {
    fn document(&self) -> Document {
        let mut document = Document::default();
        for (_, results) in self.0 {
            add_each_board(&mut document, results);
            document.warnings(coverage_cautions(results)).findings(&results.findings);
        }
        document
    }

    fn csv_table(&self) -> Table {
        Table::of_records(&self.rows())
    }

    fn json(&self, _: &Verdict) -> String {
        json(&self.rows())
    }
}

/// A table for each workload.
pub(crate) fn add_each_board(document: &mut Document, results: &Results) {
    // Each board gets as many samples as `--samples` asks for, or else enough.
    let (has_intervals, counts_only) = (!has_few_samples(results), results.counts_only);
    let figures: &[&str] = if counts_only { &COUNTS } else { &["median", "95% interval", "expanded"] };
    let guarantees: HashMap<_, _> =
        results.results.iter().map(|row| ((&row.puzzle, &row.engine), row.guarantee)).collect();
    for rows in results.per_board.chunk_by(|a, b| (&a.puzzle, &a.workload) == (&b.puzzle, &b.workload)) {
        let place = if ends(&rows[0]).is_some() { "from, to" } else { "size" };
        let has_costs = rows.iter().any(|row| row.cost_ratio > Some(1.0));
        let numbers = chain!(&["answer"], has_costs.then_some(&"own cost"), figures);
        let mut table = Table::with_numbers(&["board", place, "engine"], numbers);
        for row in rows {
            let engine = with_guarantee(&row.engine, guarantees[&(&row.puzzle, &row.engine)]);
            let engine = with_timing(engine, shown_timing(row.timed_by, row.median_ns));
            let expanded = row.expanded.map(grouped);
            let figures = if counts_only {
                vec![or_failure(expanded, row.status), row.generated.map(grouped).unwrap_or_default()]
            } else {
                let ends = row.low_ns.zip(row.high_ns).filter(|_| has_intervals);
                vec![median(row.median_ns, row.status), interval(ends), expanded.unwrap_or_default()]
            };
            let (place, answer) =
                (ends(row).unwrap_or_else(|| row.size.clone()), row.answer.clone().unwrap_or_default());
            let cost = has_costs.then(|| row.cost.iter().join(""));
            table.add(chain!([row.board.to_string(), place, engine, answer], cost, figures));
        }
        document.heading(format!("Each board: {} {}", rows[0].puzzle, rows[0].workload)).table(table);
    }
}

fn ends(row: &BoardRow) -> Option<String> {
    Some(format!("{},{} {},{}", row.start_x?, row.start_y?, row.goal_x?, row.goal_y?))
}
