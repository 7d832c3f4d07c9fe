//! The tables that papers on search need: counts against the floor, cost ratios, and preparation.

use gridrace_core::Guarantee;
use itertools::{Itertools, chain};

use super::document::Document;
use super::labels::label;
use super::table::Table;
use crate::records::{Row, RowStatus, WorkloadRows};
use crate::system::units::{bytes, duration, grouped, ratio};

/// The tables that `workloads`, which are of one puzzle and variant, have the figures for.
pub(super) fn add_search_figures(document: &mut Document, workloads: &[WorkloadRows<'_>]) {
    let title = workloads[0].0.title();
    let rows =
        workloads.iter().flat_map(|(workload, rows)| rows.iter().map(|&row| (workload.short_name(), row)));
    let rows = rows.filter(|(_, row)| row.status == RowStatus::Timed).collect_vec();
    add_counts(document, &title, &rows);
    add_own_counters(document, &title, &rows);
    add_preparation(document, &title, &rows);
}

/// A row that was finished, after the name of its workload.
type Named<'a> = (&'a str, &'a Row);

/// A table whose lines start with the engine. A workload's name stands once, and an empty column not at all.
fn table_of<const N: usize>(header: [&str; N], lines: Vec<(Named<'_>, [Option<String>; N])>) -> Table {
    let columns =
        (0..N).filter(|&column| lines.iter().any(|(_, cells)| cells[column].is_some())).collect_vec();
    let header = chain(["workload", "engine"], columns.iter().map(|&column| header[column]));
    let (mut table, mut last) = (Table::new(header).numbers_from(2), None);
    for ((workload, row), mut cells) in lines {
        let name = if last.replace(workload) == Some(workload) { "" } else { workload };
        let cells = columns.iter().map(|&column| cells[column].take().unwrap_or_default());
        table.add(chain([name.to_owned(), label(row)], cells));
    }
    table
}

fn add_counts(document: &mut Document, title: &str, rows: &[Named<'_>]) {
    let any = |holds: fn(&Row) -> bool| rows.iter().any(|(_, row)| holds(row));
    let has_floor = any(|row| row.must_expand.is_some());
    let has_ratios = any(|row| row.guarantee != Guarantee::Optimal);
    let has_reopening = any(|row| row.reexpanded > Some(0));
    if has_floor || has_reopening {
        let cells = |row: &Row| {
            let both = row.necessary.zip(row.must_expand).filter(|&(_, floor)| floor > 0);
            let over_floor = both.map(|(necessary, floor)| ratio(necessary as f64 / floor as f64));
            let [expanded, reexpanded, necessary, floor] =
                [row.expanded, row.reexpanded, row.necessary, row.must_expand]
                    .map(|count| count.map(grouped));
            [expanded, reexpanded.filter(|_| has_reopening), necessary, floor, over_floor]
        };
        let header = ["expanded", "reexpanded", "necessary", "floor", "over floor"];
        let lines = rows.iter().map(|&named| (named, cells(named.1))).collect();
        document.heading(format!("Expansions: {title}")).table(table_of(header, lines));
        let floor = "The floor is the fewest necessary expansions of an optimal search that relies only on that engine's \
                     heuristic being admissible. One that also relies on its being consistent, as bae does, can go below \
                     the floor, and so can one that is not optimal.";
        document.notes(has_floor.then(|| floor.to_owned()));
    }
    if has_ratios {
        let cells = |row: &Row| {
            let boards = [row.cost_ratio_boards.unwrap_or(0), row.boards].map(grouped).join(" of ");
            [row.cost_ratio.map(cost_ratio), row.worst_cost_ratio.map(cost_ratio), Some(boards)]
        };
        let suboptimal = rows.iter().filter(|(_, row)| row.guarantee != Guarantee::Optimal);
        let lines = suboptimal.map(|&named| (named, cells(named.1))).collect();
        document
            .heading(format!("Cost over the optimal: {title}"))
            .table(table_of(["mean", "worst", "boards"], lines));
    }
}

/// These differ in the third decimal.
pub(super) fn cost_ratio(ratio: f64) -> String {
    format!("{ratio:.3}x")
}

fn add_own_counters(document: &mut Document, title: &str, rows: &[Named<'_>]) {
    let lines = rows.iter().flat_map(|&named| {
        let counters = named.1.counters.iter().flatten();
        counters.map(move |(name, &total)| (named, [Some(name.clone()), Some(grouped(total))]))
    });
    let lines = lines.collect_vec();
    if !lines.is_empty() {
        document
            .heading(format!("Engines' own counters: {title}"))
            .table(table_of(["counter", "total"], lines));
    }
}

fn add_preparation(document: &mut Document, title: &str, rows: &[Named<'_>]) {
    let prepared =
        rows.iter().filter(|(_, row)| row.prepare_ns.or(row.prepared_bytes).is_some()).collect_vec();
    let cells = |row: &Row| {
        let queries = row.break_even_queries.map_or_else(|| "never".to_owned(), grouped);
        [
            row.prepare_ns.map(|time| duration(time as f64)),
            row.prepared_bytes.map(bytes),
            row.break_even_against.as_ref().map(|_| queries),
            row.break_even_against.clone(),
        ]
    };
    if !prepared.is_empty() {
        let lines = prepared.iter().map(|&&named| (named, cells(named.1))).collect();
        let table = table_of(["time", "size", "queries to repay", "against"], lines);
        let lacks_rival =
            prepared.iter().any(|(_, row)| row.median_ns.is_some() && row.break_even_against.is_none());
        let advice = "To see when preparation pays, race an engine that has none and guarantees as much.";
        document
            .heading(format!("Preparation: {title}"))
            .table(table)
            .notes(lacks_rival.then(|| advice.to_owned()));
    }
}
