//! The tables of `bench` and `merge`.

use serde::Serialize;

use super::document::Document;
use super::table::Table;
use super::{View, json};
use crate::records::{
    BoardRow, Growth, Ranking, Results, Row, RowStatus, TimedBy, WorkloadRecord, growths, rankings,
};
use crate::system::units::{bytes, counted, duration, grouped, ratio};

const PROCESS_NOTE: &str = "* Timed as a whole process, with its start and its reading.";

impl View for Results {
    /// A table for each puzzle and variant, then the findings, and last the growth and the rankings.
    fn document(&self) -> Document {
        let mut document = Document::default();
        document.paragraph(format!("gridrace {} on {}", self.build.version, self.machine));
        document.notes(self.shard.map(|shard| format!("Only shard {shard} of the boards.")));
        for workloads in self.workloads.chunk_by(|one, other| one.game() == other.game()) {
            add_times(&mut document, self, workloads);
        }
        for rows in self
            .per_board
            .chunk_by(|one, other| (&one.puzzle, &one.workload) == (&other.puzzle, &other.workload))
        {
            add_boards(&mut document, rows);
        }
        document.findings(&self.findings);
        for growths in growths(self).chunk_by(|one, other| one.game == other.game) {
            add_growth(&mut document, growths);
        }
        rankings(self).iter().for_each(|ranking| add_ranking(&mut document, ranking));
        if self.partial {
            document.paragraph("These results are partial: the run was cut short, or a shard is missing.");
        }
        document
    }

    fn records(&self) -> Table {
        if self.per_board.is_empty() {
            Table::of_records(&self.results)
        } else {
            Table::of_records(&self.per_board)
        }
    }

    /// The fits follow from the rest, so they are written and never read.
    fn json(&self) -> String {
        #[derive(Serialize)]
        struct Fitted<'a> {
            #[serde(flatten)]
            results: &'a Results,
            growth: Vec<Growth>,
        }
        json(&Fitted { results: self, growth: growths(self) })
    }
}

/// An engine that declined is named once below the table, and not in a row of every workload.
fn add_times(document: &mut Document, results: &Results, workloads: &[WorkloadRecord]) {
    let mut table =
        Table::new(["workload", "engine", "median", "95% interval", "ratio", "expanded", "memory"])
            .numbers_from(2);
    let mut notes = Vec::new();
    for workload in workloads {
        let mut rows: Vec<&Row> = results.rows_of(workload).collect();
        notes.extend(rows.iter().filter_map(|row| note(row)));
        rows.retain(|row| row.status != RowStatus::Declined);
        rows.sort_by_key(|row| row.median_ns.unwrap_or(u64::MAX));
        let fastest = rows.first().and_then(|row| row.median_ns).unwrap_or(1).max(1);
        let labels = [workload.short_name().to_owned(), format!("  {}", counted(workload.boards, "board"))];
        for (place, row) in rows.iter().enumerate() {
            table.add([
                labels.get(place).cloned().unwrap_or_default(),
                marked(&row.engine, row.timed_by),
                median(row.median_ns, row.status),
                interval(row.low_ns, row.high_ns),
                row.median_ns.map(|median| ratio(median as f64 / fastest as f64)).unwrap_or_default(),
                row.expanded.map(grouped).unwrap_or_default(),
                row.memory_bytes.map(bytes).unwrap_or_default(),
            ]);
        }
    }
    notes.sort();
    document.heading(workloads[0].game()).table(table).notes(notes);
}

fn note(row: &Row) -> Option<String> {
    match (row.status, &row.reason) {
        (RowStatus::Declined, Some(reason)) => Some(format!("{} declined: {reason}.", row.engine)),
        (RowStatus::Timed, Some(reason)) => Some(format!("No times: {reason}.")),
        _ => (row.timed_by == TimedBy::Process).then(|| PROCESS_NOTE.to_owned()),
    }
}

fn add_boards(document: &mut Document, rows: &[BoardRow]) {
    let mut table = Table::new(["board", "size", "engine", "answer", "median", "95% interval", "expanded"])
        .numbers_from(3);
    for row in rows {
        table.add([
            row.board.to_string(),
            row.size.clone(),
            marked(&row.engine, row.timed_by),
            row.answer.clone().unwrap_or_default(),
            median(row.median_ns, row.status),
            interval(row.low_ns, row.high_ns),
            row.expanded.map(grouped).unwrap_or_default(),
        ]);
    }
    document.heading(format!("Each board: {} {}", rows[0].puzzle, rows[0].workload)).table(table);
}

fn marked(engine: &str, timed_by: TimedBy) -> String {
    format!("{engine}{}", if timed_by == TimedBy::Process { " *" } else { "" })
}

fn median(nanoseconds: Option<u64>, status: RowStatus) -> String {
    nanoseconds.map_or_else(|| status.name().to_owned(), |time| duration(time as f64))
}

fn interval(low: Option<u64>, high: Option<u64>) -> String {
    let span = |(low, high): (u64, u64)| format!("{} - {}", duration(low as f64), duration(high as f64));
    low.zip(high).map(span).unwrap_or_default()
}

fn add_growth(document: &mut Document, growths: &[Growth]) {
    let mut table = Table::new(["family", "engine", "sizes", "time", "expanded"]).numbers_from(2);
    let power = |exponent: Option<f64>| exponent.map(|exponent| format!("{exponent:.2}")).unwrap_or_default();
    for Growth { family, engine, points, time_exponent, expanded_exponent, .. } in growths {
        let figures = [points.len().to_string(), power(*time_exponent), power(*expanded_exponent)];
        table.add([family.clone(), engine.clone()].into_iter().chain(figures));
    }
    document.heading(format!("Growth: {} (the exponent k in cells^k)", growths[0].game)).table(table);
}

fn add_ranking(document: &mut Document, ranking: &Ranking) {
    let Ranking { game, workloads, places, unranked } = ranking;
    let mut table = Table::new(["rank", "engine", "time"]).numbers_from(2);
    for (place, (engine, time)) in places.iter().enumerate() {
        table.add([(place + 1).to_string(), engine.clone(), ratio(*time)]);
    }
    document
        .heading(format!("Ranking: {game} (geometric mean over {})", counted(*workloads as u64, "workload")))
        .table(table)
        .notes((!unranked.is_empty()).then(|| format!("Finished too few to rank: {}.", unranked.join(", "))));
}
