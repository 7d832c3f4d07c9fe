//! An engine's name and rank in tables and charts, with a mark on whatever makes a comparison unequal.

use gridrace_core::Guarantee;
use gridrace_race::{Place, Ranking, Row, TimedBy};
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

/// The engine of `rows`, with the weakest of their guarantees and any mark on their timing.
pub(crate) fn label(rows: &[&Row]) -> String {
    let weakest =
        rows.iter().fold(rows[0], |one, other| if other.guarantee > one.guarantee { other } else { one });
    with_timing(with_guarantee(&weakest.engine, weakest.guarantee), timing(rows))
}

/// The most that was timed in any of `rows`.
pub(crate) fn timing(rows: &[&Row]) -> TimedBy {
    rows.iter().map(|row| shown_timing(row.timed_by, row.median_ns)).max().unwrap_or_default()
}

/// The notes on the marks of `rows`.
pub(crate) fn timing_notes<'a>(rows: impl IntoIterator<Item = &'a Row>) -> impl Iterator<Item = String> {
    rows.into_iter().filter_map(|row| timing_note(shown_timing(row.timed_by, row.median_ns))).unique()
}

/// `2`, `2=` for a tie, or `?` if there are too few samples.
pub(crate) fn rank_label(ranking: &Ranking, place: &Place) -> String {
    let is_tied = ranking.places.iter().filter(|other| other.rank == place.rank).count() > 1;
    place.rank.map_or("?".to_owned(), |rank| format!("{rank}{}", if is_tied { "=" } else { "" }))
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
    let has_ties = !ranking.places.iter().filter_map(|place| place.rank).all_unique();
    has_ties.then(|| "= marks a tie: the intervals overlap.".to_owned())
}
