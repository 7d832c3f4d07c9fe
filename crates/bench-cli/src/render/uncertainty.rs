//! What the samples leave in doubt, in the same words for tables and for pages.

use itertools::{Itertools, chain};

use crate::records::{RISK, Ranking, Results, Row, fewest_samples};
use crate::system::units::{counted, ratio};

/// A row is noisy if its interval is wider than its median.
const NOISY_WIDTH: f64 = 1.0;

pub(super) fn has_few_samples(results: &Results) -> bool {
    results.results.iter().any(|row| row.median_ns.is_some() && row.interval().is_none())
}

pub(super) fn few_samples_warning(results: &Results) -> Option<String> {
    let fewest = fewest_samples(RISK);
    has_few_samples(results)
        .then(|| format!("Too few samples for an interval or a rank: give --samples {fewest} or more."))
}

/// The symptom, the likely cause, and what to try.
pub(super) fn noise_warning(results: &Results) -> Option<String> {
    let width = |row: &Row| {
        row.interval()
            .zip(row.median_ns)
            .map(|((low, high), median)| (high - low) as f64 / median.max(1) as f64)
    };
    let timed = results.results.iter().filter_map(|row| Some((width(row)?, row))).collect_vec();
    let noisy = timed.iter().filter(|(width, _)| *width > NOISY_WIDTH).count();
    let (width, row) = timed.iter().max_by(|one, other| one.0.total_cmp(&other.0)).filter(|_| noisy > 0)?;
    // The interval of so few samples is their whole range, so one disturbed sample widens it.
    let cause = if row.samples_ns.len() <= 8 {
        "other programs using the CPU"
    } else {
        "other work on the machine, or a solver whose time varies"
    };
    Some(format!(
        "Noisy times: in {noisy} of {} rows the interval is wider than the median, and for {} on {} \
         it is {} as wide. The likely cause is {cause}. \
         Use an idle machine, or raise --seconds or --samples.",
        timed.len(),
        row.engine,
        row.workload,
        ratio(*width)
    ))
}

/// `2`, `2=` for a tie, or `?` if there are too few samples.
pub(super) fn rank_label(ranking: &Ranking, place: usize) -> String {
    let Some(ranks) = &ranking.ranks else { return "?".to_owned() };
    let is_tied = ranks.iter().filter(|&&rank| rank == ranks[place]).count() > 1;
    format!("{}{}", ranks[place], if is_tied { "=" } else { "" })
}

/// What the `figures` of the ranked engines were taken on, and who has none.
pub(super) fn ranking_basis(figures: &str, ranking: &Ranking) -> Vec<String> {
    let basis = format!("{figures}, on {}.", counted(ranking.workloads as u64, "workload"));
    chain([basis], unranked_note(ranking)).collect()
}

pub(super) fn unranked_note(Ranking { unranked, .. }: &Ranking) -> Option<String> {
    (!unranked.is_empty()).then(|| format!("Timed on too few workloads to rank: {}.", unranked.join(", ")))
}

pub(super) fn ties_note(ranking: &Ranking) -> Option<String> {
    let has_ties = ranking.ranks.as_ref().is_some_and(|ranks| !ranks.iter().all_unique());
    has_ties.then(|| "= marks a tie: the intervals overlap.".to_owned())
}
