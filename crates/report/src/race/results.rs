//! Results in full, as `bench --verbose` prints them, and the parts that their summary shares.

use gridrace_harness::Verdict;
use gridrace_race::{
    Growth, PuzzleResults, Ranking, Results, Row, RowStatus, WorkloadRows, growths, rankings,
};
use gridrace_system::{bytes, counted, duration, grouped, ratio, shell};
use itertools::{Itertools, chain};

use crate::{
    COUNTS_ONLY, Document, Table, View, add_each_board, add_folder_means, add_search_figures,
    answer_cautions, label, rank_label, ties_note, timing_cautions, timing_notes, unranked_note,
};

/// The figures of a row. Results that have only counts show [`COUNTS`] in their place.
const TIMES: [&str; 5] = ["median", "95% interval", "ratio", "expanded", "memory"];
const SAMPLED_TIMES: [&str; 6] = ["median", "95% interval", "ratio", "samples", "expanded", "memory"];
pub(crate) const COUNTS: [&str; 2] = ["expanded", "generated"];

impl View for Results {
    fn document(&self) -> Document {
        let mut document = opening(self);
        for PuzzleResults { workloads, .. } in &self.by_puzzle() {
            add_rows(&mut document, workloads, self.counts_only);
            add_search_figures(&mut document, workloads);
        }
        add_folder_means(&mut document, self);

        add_each_board(&mut document, self);
        add_growths(&mut document, self);
        rankings(self).iter().for_each(|ranking| add_ranking(&mut document, ranking));
        add_cautions_and_findings(&mut document, self);
        document
    }

    fn csv_table(&self) -> Table {
        let Self { results, per_board, .. } = self;
        if per_board.is_empty() { Table::of_records(results) } else { Table::of_records(per_board) }
    }

    fn json(&self, _: &Verdict) -> String {
        self.to_json()
    }
}

/// Where the results are from, and what was run.
pub(crate) fn opening(results: &Results) -> Document {
    let mut document = Document::default();

    let (engines, boards) = (counted(results.engine_count(), "engine"), counted(results.boards(), "board"));
    let workloads = counted(results.workloads.len(), "workload");
    let verb = if results.counts_only { "Checked" } else { "Checked and timed" };
    document.paragraph(format!("gridrace {} on {}", results.build.version, results.machine));
    document.notes([format!("{verb} {engines} on {boards}, in {workloads}.")]);
    document.notes(results.shard.map(|shard| format!("Only shard {shard} of the boards.")));
    document
}

pub(crate) fn add_cautions_and_findings(document: &mut Document, results: &Results) {
    document.warnings(chain(timing_cautions(results), answer_cautions(results)));
    if results.counts_only {
        document.paragraph(COUNTS_ONLY);
    }
    document.findings(&results.findings);
}

/// An engine that declined is named once below the table, and not in a row of every workload.
pub(crate) fn add_rows(document: &mut Document, workloads: &[WorkloadRows<'_>], counts_only: bool) {
    let figures: &[&str] = if counts_only { &COUNTS } else { &TIMES };
    let mut table = Table::with_numbers(&["workload", "engine"], figures);
    let mut notes = Vec::new();
    for (workload, rows) in workloads {
        notes.extend(rows.iter().filter_map(|row| row_note(row, counts_only)));
        let shown = best_first(rows, counts_only).filter(|(row, _)| row.status != RowStatus::Declined);
        let labels = [workload.parts.short_name(), format!("  {}", counted(workload.boards, "board"))];
        for (index, (row, figures)) in shown.enumerate() {
            table.add(chain([labels.get(index).cloned().unwrap_or_default(), label(&[row])], figures));
            notes.extend(timing_notes([row]));
        }
    }
    notes.sort();
    document.heading(workloads[0].0.title()).table(table).notes(notes);
}

/// Every row with its workload's arguments, its number of samples, and the reason if it did not finish.
pub(crate) fn full_table(results: &Results) -> Table {
    let figures: &[&str] = if results.counts_only { &COUNTS } else { &SAMPLED_TIMES };
    let mut table = Table::with_numbers(&["engine"], figures);
    for (workload, rows) in results.by_workload() {
        let title = format!("{}, {}", workload.title(), workload.parts.short_name());
        table.add_subheading(title, shell::command(&workload.arguments));
        for (row, mut figures) in best_first(&rows, results.counts_only) {
            if !row.is_finished() {
                figures = vec![chain([row.status.to_string()], row.reason.clone()).join(": ")];
            } else if !results.counts_only {
                figures.insert(3, grouped(row.samples_ns.len()));
            }
            table.add(chain([label(&[row])], figures));
        }
    }
    table
}

/// The `rows` of a workload by time or else by expansions, each with its [`TIMES`] or its [`COUNTS`].
fn best_first<'a>(rows: &[&'a Row], counts_only: bool) -> impl Iterator<Item = (&'a Row, Vec<String>)> {
    let fastest = rows.iter().filter_map(|row| row.median_ns).min().unwrap_or(1).max(1);
    let order = |row: &&&Row| if counts_only { row.expanded } else { row.median_ns }.unwrap_or(u64::MAX);
    rows.iter().sorted_by_key(order).map(move |&row| {
        let expanded = row.expanded.map(grouped);
        if counts_only {
            let generated = row.generated.map(grouped).unwrap_or_default();
            return (row, vec![or_failure(expanded, row.status), generated]);
        }
        let figures = vec![
            median(row.median_ns, row.status),
            interval(row.interval()),
            row.median_ns.map(|median| ratio(median as f64 / fastest as f64)).unwrap_or_default(),
            expanded.unwrap_or_default(),
            row.memory_bytes.map(bytes).unwrap_or_default(),
        ];
        (row, figures)
    })
}

pub(crate) fn row_note(row: &Row, counts_only: bool) -> Option<String> {
    let reason = row.reason.as_ref()?;
    let lacks_times = row.is_finished() && !counts_only && !row.is_caching;
    let declined = (row.status == RowStatus::Declined).then(|| format!("{} declined: {reason}.", row.engine));
    declined.or(lacks_times.then(|| format!("No times: {reason}.")))
}

pub(crate) fn median(nanoseconds: Option<u64>, status: RowStatus) -> String {
    or_failure(nanoseconds.map(|time| duration(time as f64)), status)
}

/// A row's first figure, or the reason that it has none.
pub(crate) fn or_failure(figure: Option<String>, status: RowStatus) -> String {
    if status == RowStatus::Timed { figure.unwrap_or_else(|| "-".to_owned()) } else { status.to_string() }
}

pub(crate) fn interval(ends: Option<(u64, u64)>) -> String {
    let span = |(low, high): (u64, u64)| format!("{} - {}", duration(low as f64), duration(high as f64));
    ends.map(span).unwrap_or_default()
}

/// The tables of a sweep of sizes.
pub(crate) fn add_growths(document: &mut Document, results: &Results) {
    let time = (!results.counts_only).then_some("time");
    let power = |exponent: Option<f64>| exponent.map(|exponent| format!("{exponent:.2}")).unwrap_or_default();
    for growths in growths(results).chunk_by(|one, other| one.puzzle == other.puzzle) {
        let mut table = Table::with_numbers(&["family", "engine"], chain!(["sizes"], time, ["expanded"]));
        for Growth { family, points, time_exponent, expanded_exponent, .. } in growths {
            let engine = label(&points.iter().map(|point| point.row).collect_vec());
            let labels = [family.clone(), engine, points.len().to_string()];
            table.add(chain!(labels, time.map(|_| power(*time_exponent)), [power(*expanded_exponent)]));
        }
        document.heading(format!("Growth: {} (the exponent k in cells^k)", growths[0].puzzle)).table(table);
    }
}

fn add_ranking(document: &mut Document, ranking: &Ranking) {
    let Ranking { puzzle, workloads, places, .. } = ranking;
    let mut table = Table::with_numbers(&["rank", "engine"], ["time"]);
    places.iter().for_each(|own| table.add([rank_label(ranking, own), label(&own.rows), ratio(own.time)]));
    let workloads = counted(*workloads, "workload");
    document.heading(format!("Ranking: {puzzle} (geometric mean over {workloads})")).table(table);
    document.notes(ties_note(ranking)).notes(unranked_note(ranking));
}
