//! The tables that papers on search need: counts against the floor, cost ratios, and preparation.

use gridrace_core::Guarantee;
use gridrace_race::{Row, WorkloadRecord, WorkloadRows};
use gridrace_system::{bytes, duration, grouped, ratio};
use itertools::{Itertools, chain};

use crate::{Document, Table, label};

/// The tables that `workloads`, which are of one puzzle and variant, have the figures for.
pub(crate) fn add_search_figures(document: &mut Document, workloads: &[WorkloadRows<'_>]) {
    let title = workloads[0].0.title();
    let rows = workloads.iter().flat_map(|(workload, rows)| rows.iter().map(|&row| (*workload, row)));
    let rows = rows.filter(|(_, row)| row.is_finished()).collect_vec();
    add_counts(document, &title, &rows);
    add_own_counters(document, &title, &rows);
    add_preparation(document, &title, &rows);
}

/// A row that was finished, after its workload.
type Named<'a> = (&'a WorkloadRecord, &'a Row);

/// A table whose lines start with the engine. A workload's name stands once, and an empty column not at all.
fn table_of<const N: usize>(header: [&str; N], lines: Vec<(Named<'_>, [Option<String>; N])>) -> Table {
    let columns =
        (0..N).filter(|&column| lines.iter().any(|(_, cells)| cells[column].is_some())).collect_vec();
    let header = columns.iter().map(|&column| header[column]);
    let (mut table, mut last) = (Table::with_numbers(&["workload", "engine"], header), None);
    for ((workload, row), mut cells) in lines {
        let is_same = last.replace(&workload.name) == Some(&workload.name);
        let name = if is_same { String::new() } else { workload.parts.short_name() };
        let cells = columns.iter().map(|&column| cells[column].take().unwrap_or_default());
        table.add(chain([name, label(&[row])], cells));
    }
    table
}

fn add_counts(document: &mut Document, title: &str, rows: &[Named<'_>]) {
    let any = |holds: fn(&Row) -> bool| rows.iter().any(|(_, row)| holds(row));
    let has_floor = any(|row| row.counts.must_expand.is_some());
    let has_ratios = any(|row| row.guarantee != Guarantee::Optimal);
    let has_reopening = any(|row| row.counts.reexpanded > Some(0));
    if has_floor || has_reopening {
        let cells = |row: &Row| {
            let both = row.counts.necessary.zip(row.counts.must_expand).filter(|&(_, floor)| floor > 0);
            let over_floor = both.map(|(necessary, floor)| ratio(necessary as f64 / floor as f64));
            let counts = [row.expanded, row.counts.reexpanded, row.counts.necessary, row.counts.must_expand];
            let [expanded, reexpanded, necessary, floor] = counts.map(|count| count.map(grouped));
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
            let boards = [row.ratios.cost_ratio_boards.unwrap_or(0), row.boards].map(grouped).join(" of ");
            [row.ratios.cost_ratio.map(cost_ratio), row.ratios.worst_cost_ratio.map(cost_ratio), Some(boards)]
        };
        let suboptimal = rows.iter().filter(|(_, row)| row.guarantee != Guarantee::Optimal);
        let lines = suboptimal.map(|&named| (named, cells(named.1))).collect();
        let table = table_of(["mean", "worst", "boards"], lines);
        document.heading(format!("Cost over the optimal: {title}")).table(table);
    }
}

/// These differ in the third decimal.
pub(crate) fn cost_ratio(ratio: f64) -> String {
    format!("{ratio:.3}x")
}

fn add_own_counters(document: &mut Document, title: &str, rows: &[Named<'_>]) {
    let lines = rows.iter().flat_map(|&named| {
        let counters = named.1.counts.counters.iter().flatten();
        counters.map(move |(name, &total)| (named, [Some(name.clone()), Some(grouped(total))]))
    });
    let lines = lines.collect_vec();
    if !lines.is_empty() {
        let table = table_of(["counter", "total"], lines);
        document.heading(format!("Engines' own counters: {title}")).table(table);
    }
}

fn add_preparation(document: &mut Document, title: &str, rows: &[Named<'_>]) {
    let prepared =
        rows.iter().filter(|(_, row)| row.prepare_ns.or(row.prepared_bytes).is_some()).collect_vec();
    let cells = |row: &Row| {
        let queries = row.break_even_queries.map_or_else(|| "never".to_owned(), grouped);
        let (time, rival) = (row.prepare_ns.map(|ns| duration(ns as f64)), row.break_even_against.clone());
        [time, row.prepared_bytes.map(bytes), rival.as_ref().map(|_| queries), rival]
    };
    if !prepared.is_empty() {
        let lines = prepared.iter().map(|&&named| (named, cells(named.1))).collect();
        let table = table_of(["time", "size", "queries to repay", "against"], lines);
        let lacks_rival =
            prepared.iter().any(|(_, row)| row.median_ns.is_some() && row.break_even_against.is_none());
        let advice = "To see when preparation pays, race an engine that has none and guarantees as much.";
        document.heading(format!("Preparation: {title}")).table(table);
        document.notes(lacks_rival.then(|| advice.to_owned()));
    }
}
