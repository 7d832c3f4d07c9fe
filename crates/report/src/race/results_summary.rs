//! What `bench` and `merge` print by default: a line for each workload, the ranking, and what to try next.

use gridrace_core::Guarantee;
use gridrace_harness::Verdict;
use gridrace_race::{Folders, Metric, Place, Ranking, Results, Row, RowStatus, rankings};
use gridrace_system::{ratio, shell};
use itertools::{Itertools, chain};

use crate::{
    Document, Table, add_cautions_and_findings, add_each_board, add_growths, add_means, add_rows,
    add_search_figures, label, opening, row_note, ties_note,
};

/// `program` is gridrace's name, and `saved` the file that the results are in.
pub fn results_summary(results: &Results, verdict: &Verdict, program: &str, saved: Option<&str>) -> String {
    let (mut document, puzzles) = (opening(results), results.by_puzzle());
    let is_sweep = !results.sweeps.is_empty();
    // A single workload has room for all of its figures.
    let is_abridged = results.workloads.len() > 1 || is_sweep;
    if is_abridged {
        add_means(&mut document, results, Metric::default_for(&[results]));
        let note = |row: &Row| Some(format!("{}: {}", row.puzzle, row_note(row, results.counts_only)?));
        document.notes(results.results.iter().filter_map(note).sorted());
    } else {
        puzzles.iter().for_each(|puzzle| add_rows(&mut document, &puzzle.workloads, results.counts_only));
    }
    if is_sweep && !results.counts_only {
        add_means(&mut document, results, Metric::Expanded);
    }
    if results.any_row(|row| row.status == RowStatus::OutOfBudget && row.solved > Some(0)) {
        add_means(&mut document, results, Metric::Solved);
    }
    if is_sweep
        || puzzles
            .iter()
            .any(|own| Folders::of(own.workloads.iter().map(|(record, _)| *record)).are_several())
    {
        search_metrics(results).for_each(|metric| add_means(&mut document, results, metric));
    } else {
        puzzles.iter().for_each(|puzzle| add_search_figures(&mut document, &puzzle.workloads));
    }
    // Those who save each board's figures want them for charts, and may have thousands.
    if saved.is_none() {
        add_each_board(&mut document, results);
    }
    add_growths(&mut document, results);
    add_rankings(&mut document, &rankings(results));
    add_cautions_and_findings(&mut document, results);
    if results.findings.is_empty() && results.shard.is_none() {
        document.table(next_steps(program, saved, is_abridged));
    }
    document.verdict(verdict).text()
}

/// What stands in for the papers' tables, where a line for each map would be too many.
fn search_metrics(results: &Results) -> impl Iterator<Item = Metric> {
    let has_floor = results.any_row(|row| row.counts.must_expand.is_some());
    let metrics = [
        has_floor.then_some(Metric::Necessary),
        has_floor.then_some(Metric::MustExpand),
        results.any_row(|row| row.guarantee != Guarantee::Optimal).then_some(Metric::CostRatio),
        results.any_row(|row| row.prepare_ns.is_some()).then_some(Metric::PreparationTime),
    ];
    metrics.into_iter().flatten()
}

fn add_rankings(document: &mut Document, rankings: &[Ranking]) {
    if rankings.iter().all(|ranking| ranking.places.len() < 2) {
        return;
    }
    let mut table = Table::new(["puzzle", "fastest first, with the geometric mean of the time ratios"]);
    rankings.iter().for_each(|ranking| table.add([ranking.puzzle.clone(), ranking_line(ranking)]));
    document.heading("Ranking").table(table).notes(rankings.iter().filter_map(ties_note));
}

/// `bitboard < astar 20.0x = bucket 21.0x`, with commas if there are too few samples to rank.
fn ranking_line(Ranking { places, unranked, .. }: &Ranking) -> String {
    let entry = |(before, place): (&Place, &Place)| {
        let separator = place.rank.map_or(",", |_| if place.rank == before.rank { " =" } else { " <" });
        format!("{separator} {} {}", label(&place.rows), ratio(place.time))
    };
    let unranked = (!unranked.is_empty()).then(|| format!("; not ranked: {}", unranked.join(", ")));
    chain!([label(&places[0].rows)], places.iter().tuple_windows().map(entry), unranked).collect()
}

fn next_steps(program: &str, saved: Option<&str>, is_abridged: bool) -> Table {
    let mut table = Table::new(["Try next", ""]);
    if is_abridged {
        table.add(["add --verbose", "for every figure of each engine on each workload"]);
    }
    let command = |words: &[&str]| shell::command(chain(&[program], words));
    let later = "to chart the results with `report`, or `compare` them later";
    match saved {
        Some(file) => table.add([&command(&["report", file, "--out", "race.html"]), "for charts"]),
        None => table.add(["add --save race.json", later]),
    }
    table.add([&command(&["bench", "--help"]), "to race your own engines, programs and boards"]);
    table
}
