//! The tables of `bench`, `merge` and `report`.

use itertools::{Itertools, chain};

use super::document::{Document, View};
use super::labels::{Guarantees, label, starred};
use super::search_figures::{add_search_figures, caching_warning, unproved_warning};
use super::table::Table;
use super::uncertainty::{few_samples_warning, has_few_samples, noise_warning, rank_label, ties_note};
use crate::records::{
    BoardRow, Growth, Ranking, Results, Row, RowStatus, TimedBy, WorkloadRows, growths, rankings,
};
use crate::system::shell;
use crate::system::units::{bytes, counted, duration, grouped, ratio};

const PROCESS_NOTE: &str = "* Timed as a whole process, with its start and its reading.";

impl View for Results {
    /// A table for each puzzle and variant, then the findings, and last the growth and the rankings.
    fn document(&self) -> Document {
        let mut document = Document::default();
        document.paragraph(format!("gridrace {} on {}", self.build.version, self.machine));
        document.notes(self.shard.map(|shard| format!("Only shard {shard} of the boards.")));
        for workloads in self.by_workload().chunk_by(|one, other| one.0.title() == other.0.title()) {
            add_times(&mut document, workloads);
            add_search_figures(&mut document, workloads);
        }
        // Each board gets as many samples as `--samples` asks for, or else enough.
        let (has_intervals, guarantees) = (!has_few_samples(self), &Guarantees::of(self));
        let is_same = |a: &BoardRow, b: &BoardRow| (&a.puzzle, &a.workload) == (&b.puzzle, &b.workload);
        self.per_board
            .chunk_by(is_same)
            .for_each(|rows| add_boards(&mut document, rows, has_intervals, guarantees));
        document.findings(&self.findings);
        for growths in growths(self).chunk_by(|one, other| one.puzzle == other.puzzle) {
            add_growth(&mut document, growths, guarantees);
        }
        rankings(self).iter().for_each(|ranking| add_ranking(&mut document, ranking, guarantees));
        document
            .warning(few_samples_warning(self))
            .warning(noise_warning(self))
            .warning(caching_warning(self));
        document.warning(unproved_warning(self));
        if self.partial {
            document.paragraph("These results are partial: the run was cut short, or a shard is missing.");
        }
        document
    }

    fn csv_table(&self) -> Table {
        if self.per_board.is_empty() {
            Table::of_records(&self.results)
        } else {
            Table::of_records(&self.per_board)
        }
    }

    fn json(&self) -> String {
        self.to_json()
    }
}

/// An engine that declined is named once below the table, and not in a row of every workload.
fn add_times(document: &mut Document, workloads: &[WorkloadRows<'_>]) {
    let mut table =
        Table::new(["workload", "engine", "median", "95% interval", "ratio", "expanded", "memory"])
            .numbers_from(2);
    let mut notes = Vec::new();
    for (workload, rows) in workloads {
        notes.extend(rows.iter().copied().filter_map(note));
        let shown = fastest_first(rows).filter(|(row, _)| row.status != RowStatus::Declined);
        let labels = [workload.short_name().to_owned(), format!("  {}", counted(workload.boards, "board"))];
        for (place, (row, [median, interval, ratio, expanded, memory])) in shown.enumerate() {
            let name = labels.get(place).cloned().unwrap_or_default();
            table.add([name, label(row), median, interval, ratio, expanded, memory]);
        }
    }
    notes.sort();
    document.heading(workloads[0].0.title()).table(table).notes(notes);
}

/// Every row with its workload's arguments, its number of samples, and the reason if it did not finish.
pub(super) fn full_table(results: &Results) -> Table {
    let mut table =
        Table::new(["engine", "median", "95% interval", "ratio", "samples", "expanded", "memory"])
            .numbers_from(1);
    for (workload, rows) in results.by_workload() {
        let title = format!("{}, {}", workload.title(), workload.short_name());
        table.add_subheading(title, shell::command(&workload.arguments));
        for (row, [median, interval, ratio, expanded, memory]) in fastest_first(&rows) {
            let (engine, samples) = (label(row), grouped(row.samples_ns.len() as u64));
            if row.status == RowStatus::Timed {
                let median = row.median_ns.map(|_| median).unwrap_or_default();
                table.add([engine, median, interval, ratio, samples, expanded, memory]);
            } else {
                table.add([engine, chain([row.status.to_string()], row.reason.clone()).join(": ")]);
            }
        }
    }
    table
}

/// The `rows` of a workload, each with its median, interval, ratio to the fastest, expansions and memory.
fn fastest_first<'a>(rows: &[&'a Row]) -> impl Iterator<Item = (&'a Row, [String; 5])> {
    let fastest = rows.iter().filter_map(|row| row.median_ns).min().unwrap_or(1).max(1);
    rows.iter().sorted_by_key(|row| row.median_ns.unwrap_or(u64::MAX)).map(move |&row| {
        let figures = [
            median(row.median_ns, row.status),
            interval(row.interval()),
            row.median_ns.map(|median| ratio(median as f64 / fastest as f64)).unwrap_or_default(),
            row.expanded.map(grouped).unwrap_or_default(),
            row.memory_bytes.map(bytes).unwrap_or_default(),
        ];
        (row, figures)
    })
}

fn note(row: &Row) -> Option<String> {
    match (row.status, &row.reason) {
        (RowStatus::Declined, Some(reason)) => Some(format!("{} declined: {reason}.", row.engine)),
        (RowStatus::Timed, Some(reason)) => Some(format!("No times: {reason}.")),
        _ => (row.timed_by == TimedBy::Process).then(|| PROCESS_NOTE.to_owned()),
    }
}

fn add_boards(document: &mut Document, rows: &[BoardRow], has_intervals: bool, guarantees: &Guarantees<'_>) {
    let mut table = Table::new(["board", "size", "engine", "answer", "median", "95% interval", "expanded"])
        .numbers_from(3);
    for row in rows {
        table.add([
            row.board.to_string(),
            row.size.clone(),
            starred(guarantees.mark(&row.puzzle, &row.engine), row.timed_by),
            row.answer.clone().unwrap_or_default(),
            median(row.median_ns, row.status),
            interval(row.low_ns.zip(row.high_ns).filter(|_| has_intervals)),
            row.expanded.map(grouped).unwrap_or_default(),
        ]);
    }
    document.heading(format!("Each board: {} {}", rows[0].puzzle, rows[0].workload)).table(table);
}

fn median(nanoseconds: Option<u64>, status: RowStatus) -> String {
    nanoseconds.map_or_else(|| status.to_string(), |time| duration(time as f64))
}

fn interval(ends: Option<(u64, u64)>) -> String {
    let span = |(low, high): (u64, u64)| format!("{} - {}", duration(low as f64), duration(high as f64));
    ends.map(span).unwrap_or_default()
}

fn add_growth(document: &mut Document, growths: &[Growth], guarantees: &Guarantees<'_>) {
    let mut table = Table::new(["family", "engine", "sizes", "time", "expanded"]).numbers_from(2);
    let power = |exponent: Option<f64>| exponent.map(|exponent| format!("{exponent:.2}")).unwrap_or_default();
    for Growth { puzzle, family, engine, points, time_exponent, expanded_exponent } in growths {
        let figures = [points.len().to_string(), power(*time_exponent), power(*expanded_exponent)];
        table.add([family.clone(), guarantees.mark(puzzle, engine)].into_iter().chain(figures));
    }
    document.heading(format!("Growth: {} (the exponent k in cells^k)", growths[0].puzzle)).table(table);
}

fn add_ranking(document: &mut Document, ranking: &Ranking, guarantees: &Guarantees<'_>) {
    let Ranking { puzzle, workloads, places, unranked, .. } = ranking;
    let mut table = Table::new(["rank", "engine", "time"]).numbers_from(2);
    for (place, (engine, time)) in places.iter().enumerate() {
        table.add([rank_label(ranking, place), guarantees.mark(puzzle, engine), ratio(*time)]);
    }
    let workloads = counted(*workloads as u64, "workload");
    document.heading(format!("Ranking: {puzzle} (geometric mean over {workloads})")).table(table);
    document.notes(ties_note(ranking));
    document
        .notes((!unranked.is_empty()).then(|| format!("Finished too few to rank: {}.", unranked.join(", "))));
}
