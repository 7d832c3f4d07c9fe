//! An engine's name and rank in tables and charts, with a mark on whatever makes a comparison unequal.

use std::collections::HashMap;

use gridrace_core::Guarantee;
use gridrace_race::{Ranking, Results, Row, TimedBy};
use gridrace_system::counted;
use itertools::{Itertools, chain};

/// `wastar (within 1.5)`, and the bare name of an optimal engine.
pub(crate) fn with_guarantee(engine: &str, guarantee: Guarantee) -> String {
    if guarantee == Guarantee::Optimal { engine.to_owned() } else { format!("{engine} ({guarantee})") }
}

/// With a star if the whole process was timed, and a dagger if a round trip was.
pub(crate) fn with_timing(engine: String, timed_by: TimedBy) -> String {
    match timed_by {
        TimedBy::Engine => engine,
        TimedBy::Process => engine + " *",
        TimedBy::RoundTrip => engine + " †",
    }
}

/// What the mark of [`with_timing`] means.
pub(crate) fn timing_note(timed_by: TimedBy) -> Option<String> {
    let note = match timed_by {
        TimedBy::Engine => return None,
        TimedBy::Process => "* Timed as a whole process, with its start and its reading.",
        TimedBy::RoundTrip => "† Timed from the request to the reply, as the engine gave no time of its own.",
    };
    Some(note.to_owned())
}

/// A round trip is marked only on a row that has a time.
pub(crate) fn shown_timing(timed_by: TimedBy, median_ns: Option<u64>) -> TimedBy {
    if timed_by == TimedBy::RoundTrip && median_ns.is_none() { TimedBy::Engine } else { timed_by }
}

pub(crate) fn label(row: &Row) -> String {
    with_timing(with_guarantee(&row.engine, row.guarantee), shown_timing(row.timed_by, row.median_ns))
}

/// The notes on the marks of `rows`.
pub(crate) fn timing_notes<'a>(rows: impl IntoIterator<Item = &'a Row>) -> impl Iterator<Item = String> {
    rows.into_iter().filter_map(|row| timing_note(shown_timing(row.timed_by, row.median_ns))).unique()
}

/// The marks of each puzzle's engines, for records that have only their names.
pub(crate) struct EngineMarks<'a>(HashMap<(String, &'a str), (Guarantee, TimedBy)>);

impl<'a> EngineMarks<'a> {
    pub(crate) fn of(results: &'a Results) -> Self {
        let marks = |row: &Row| (row.guarantee, shown_timing(row.timed_by, row.median_ns));
        // A later row replaces an earlier one, so those that timed more than the engine come last.
        let rows = results.by_workload().into_iter().flat_map(|(workload, rows)| {
            let names = [workload.puzzle.clone(), workload.title()];
            names.into_iter().cartesian_product(rows)
        });
        let rows = rows.sorted_by_key(|(_, row)| marks(row).1 != TimedBy::Engine);
        Self(rows.map(|(title, row)| ((title, &*row.engine), marks(row))).collect())
    }

    /// `title` is the puzzle's name, and perhaps its variant.
    pub(crate) fn with_guarantee(&self, title: &str, engine: &str) -> String {
        with_guarantee(engine, self.get(title, engine).0)
    }

    /// With its guarantee and its timing.
    pub(crate) fn label(&self, title: &str, engine: &str) -> String {
        with_timing(self.with_guarantee(title, engine), self.get(title, engine).1)
    }

    fn get(&self, title: &str, engine: &str) -> (Guarantee, TimedBy) {
        self.0.get(&(title.to_owned(), engine)).copied().unwrap_or_default()
    }
}

/// `2`, `2=` for a tie, or `?` if there are too few samples.
pub(crate) fn rank_label(ranking: &Ranking, index: usize) -> String {
    let Some(ranks) = &ranking.ranks else { return "?".to_owned() };
    let is_tied = ranks.iter().filter(|&&rank| rank == ranks[index]).count() > 1;
    format!("{}{}", ranks[index], if is_tied { "=" } else { "" })
}

/// What the `figures` of the ranked engines were taken on, and who has none.
pub(crate) fn ranking_basis(figures: &str, ranking: &Ranking) -> Vec<String> {
    let basis = format!("{figures}, on {}.", counted(ranking.workloads, "workload"));
    chain([basis], unranked_note(ranking)).collect()
}

pub(crate) fn unranked_note(Ranking { unranked, .. }: &Ranking) -> Option<String> {
    (!unranked.is_empty()).then(|| format!("Timed on too few workloads to rank: {}.", unranked.join(", ")))
}

pub(crate) fn ties_note(ranking: &Ranking) -> Option<String> {
    let has_ties = ranking.ranks.as_ref().is_some_and(|ranks| !ranks.iter().all_unique());
    has_ties.then(|| "= marks a tie: the intervals overlap.".to_owned())
}
