//! What a reader should know before trusting saved results.

use gridrace_core::Guarantee;
use itertools::Itertools;

use super::uncertainty::{few_samples_warning, noise_warning};
use crate::records::{Results, Row, RowStatus, WorkloadRows, trusted_reference};
use crate::system::units::counted;

const PARTIAL: &str = "These results are partial: the run was cut short, or a shard is missing.";
pub(super) const COUNTS_ONLY: &str = "Nothing was timed: these are counts alone.";

/// Those that hold for any figure.
pub(super) fn coverage_cautions(results: &Results) -> impl Iterator<Item = String> {
    let shard = results.shard.map(|_| "This is one shard of the boards. Merge the shards to see them all.");
    shard.map(str::to_owned).into_iter().chain(answer_cautions(results))
}

/// Those on the boards that were run and their answers.
pub(super) fn answer_cautions(results: &Results) -> impl Iterator<Item = String> {
    [results.partial.then(|| PARTIAL.to_owned()), unproved_warning(results), reference_note(results)]
        .into_iter()
        .flatten()
}

fn reference_note(results: &Results) -> Option<String> {
    results.workloads.iter().find_map(|workload| Some(trusted_reference(workload.reference.as_ref()?)))
}

/// Those that hold for the times.
pub(super) fn timing_cautions(results: &Results) -> impl Iterator<Item = String> {
    let is_debug = results.build.profile == "debug" && !results.counts_only;
    let debug = is_debug.then(|| "A debug build took these times, so they mean little.".to_owned());
    [debug, few_samples_warning(results), noise_warning(results), caching_warning(results)]
        .into_iter()
        .flatten()
}

/// A sentence for each engine and each reason that it declined for.
pub(super) fn declines<'a>(rows: impl Iterator<Item = &'a Row>) -> Vec<String> {
    let declined = rows.filter(|row| row.status == RowStatus::Declined);
    let counts = declined.counts_by(|row| (&row.engine, row.reason.as_deref().unwrap_or_default()));
    let sentence = |((engine, reason), count)| {
        format!("{engine} declined {}: {reason}.", counted(count as u64, "workload"))
    };
    counts.into_iter().sorted().map(sentence).collect()
}

fn unproved_warning(results: &Results) -> Option<String> {
    let is_unchecked = |row: &&Row| row.status == RowStatus::Timed && row.guarantee != Guarantee::Optimal;
    let workloads = results.by_workload().into_iter().filter(|(_, rows)| rows.iter().any(is_unchecked));
    let unknown = |(workload, _): WorkloadRows<'_>| {
        let lacking = workload.answers.iter().filter(|own| own.answer.is_none()).count();
        lacking.saturating_sub(workload.gaps.held_without_proof as usize)
    };
    let boards: usize = workloads.map(unknown).sum();
    (boards > 0).then(|| {
        format!(
            "The optimum of {} is not known, so no guarantee was checked there and the cost ratios leave that out. \
             Raise --timeout or --max-expanded.",
            counted(boards as u64, "board")
        )
    })
}

/// The symptom, the likely cause, and what to do.
fn caching_warning(results: &Results) -> Option<String> {
    let rows = results.results.iter().filter(|row| row.is_caching || row.slow_first_pass_ns.is_some());
    let (first, engines) = (rows.clone().next()?, rows.clone().map(|row| &row.engine).unique().join(", "));
    let evidence = first.reason.as_deref().unwrap_or("its first pass was far slower than the later ones");
    Some(format!(
        "{engines} may be caching, and is not ranked in {}. For {} on {}, {evidence}. \
         A repeated query would time the cache and not the search. Build a map's tables when it is prepared, \
         and remember nothing from a query.",
        counted(rows.count() as u64, "row"),
        first.engine,
        first.workload,
    ))
}
