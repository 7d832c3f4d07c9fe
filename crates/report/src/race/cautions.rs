//! What a reader should know before trusting saved results.

use gridrace_core::Guarantee;
use gridrace_harness::trusted_reference;
use gridrace_race::{RISK, Results, Row, RowStatus, WorkloadRows, fewest_samples};
use gridrace_system::{counted, grouped, ratio};
use itertools::{Itertools, chain};

const PARTIAL: &str = "These results are partial: the run was cut short, or a shard is missing.";
pub(crate) const COUNTS_ONLY: &str = "Nothing was timed: these are counts alone.";

/// Those that hold for any figure.
pub(crate) fn coverage_cautions(results: &Results) -> impl Iterator<Item = String> {
    let shard = results.shard.map(|_| "This is one shard of the boards. Merge the shards to see them all.");
    shard.map(str::to_owned).into_iter().chain(answer_cautions(results))
}

/// Those on the boards that were run and their answers.
pub(crate) fn answer_cautions(results: &Results) -> impl Iterator<Item = String> {
    let reference = results.workloads.iter().find_map(|own| Some(trusted_reference(own.reference.as_ref()?)));
    let left = results.resume.as_ref().map(|own| own.boards_left).filter(|&left| left > 0);
    let unfinished = left.zip(results.workloads.last()).map(|(left, last)| {
        let (done, all) = (grouped(last.boards), counted(last.boards.saturating_add(left), "board"));
        format!("Only the first {done} of {all} of {} were run, and those may be its easiest.", last.name)
    });
    chain!(results.partial.then(|| PARTIAL.to_owned()), unfinished, unproved_warning(results), reference)
}

/// Those that hold for the times.
pub(crate) fn timing_cautions(results: &Results) -> impl Iterator<Item = String> {
    let is_debug = results.build.profile == "debug" && !results.counts_only;
    let debug = is_debug.then(|| "A debug build took these times, so they mean little.".to_owned());
    let fewest = fewest_samples(RISK);
    let few = format!("Too few samples for an interval or a rank: give --samples {fewest} or more.");
    chain!(debug, has_few_samples(results).then_some(few), noise_warning(results), caching_warning(results))
}

/// A sentence for each engine and each reason that it declined for.
pub(crate) fn declines<'a>(rows: impl Iterator<Item = &'a Row>) -> Vec<String> {
    let declined = rows.filter(|row| row.status == RowStatus::Declined);
    let counts = declined.counts_by(|row| (&row.engine, row.reason.as_deref().unwrap_or_default()));
    let line = |((engine, why), count)| format!("{engine} declined {}: {why}.", counted(count, "workload"));
    counts.into_iter().sorted().map(line).collect()
}

fn unproved_warning(results: &Results) -> Option<String> {
    let is_unchecked = |row: &&Row| row.is_finished() && row.guarantee != Guarantee::Optimal;
    let workloads = results.by_workload().into_iter().filter(|(_, rows)| rows.iter().any(is_unchecked));
    let unknown = |(workload, _): WorkloadRows<'_>| {
        let lacking = workload.answers.iter().filter(|own| own.answer.is_none()).count();
        lacking.saturating_sub(workload.gaps.held_without_proof as usize)
    };
    let boards: usize = workloads.map(unknown).sum();
    let effect = "so no guarantee was checked there and the cost ratios leave that out";
    let what = format!("The optimum of {} is not known, {effect}", counted(boards, "board"));
    (boards > 0).then(|| what + ". Raise --timeout or --max-expanded.")
}

/// The symptom, the likely cause, and what to do.
fn caching_warning(results: &Results) -> Option<String> {
    let rows = results.results.iter().filter(|row| row.is_caching || row.slow_first_pass_ns.is_some());
    let (first, engines) = (rows.clone().next()?, rows.clone().map(|row| &row.engine).unique().join(", "));
    let evidence = first.reason.as_deref().unwrap_or("its first pass was far slower than the later ones");
    let (rows, Row { engine, workload, .. }) = (counted(rows.count(), "row"), first);
    Some(format!(
        "{engines} may be caching, and is not ranked in {rows}. For {engine} on {workload}, {evidence}. \
         A repeated query would time the cache and not the search. Build a map's tables when it is prepared, \
         and remember nothing from a query."
    ))
}

pub(crate) fn has_few_samples(results: &Results) -> bool {
    results.results.iter().any(|row| row.median_ns.is_some() && row.interval().is_none())
}

/// The symptom, the likely cause, and what to try.
pub(crate) fn noise_warning(results: &Results) -> Option<String> {
    let span = |row: &Row| row.interval().map(|(low, high)| (high - low) as f64);
    let width = |row: &Row| Some(span(row)? / row.median_ns?.max(1) as f64);
    let timed = results.results.iter().filter_map(|row| Some((width(row)?, row))).collect_vec();
    let noisy = timed.iter().filter(|(width, _)| *width > 1.0).count();
    let (width, row) = timed.iter().max_by(|one, other| one.0.total_cmp(&other.0)).filter(|_| noisy > 0)?;
    // The interval of so few samples is their whole range, so one disturbed sample widens it.
    let cause = if row.samples_ns.len() <= 8 {
        "other programs using the CPU"
    } else {
        "other work on the machine, or a solver whose time varies"
    };
    let (all, Row { engine, workload, .. }, width) = (timed.len(), row, ratio(*width));
    Some(format!(
        "Noisy times: in {noisy} of {all} rows the interval is wider than the median, and for {engine} on {workload} \
         it is {width} the median. The likely cause is {cause}. Use an idle machine, or raise --seconds or --samples."
    ))
}
