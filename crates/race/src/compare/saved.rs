//! Compares two saved runs. Answers and counters are exact on any machine, so they decide. Times differ between runs
//! for reasons that no interval shows, so they can only withhold a verdict.

use std::collections::HashMap;

use gridrace_harness::Gap;
use itertools::{Itertools, chain};

use crate::{
    ComparedRow, Comparison, LARGEST_UNSEEN_SLOWDOWN, Overall, RISK, Ratio, Results, Row, RowStatus,
    RowVerdict, WorkloadRecord, WorkloadRows, fewest_samples, match_workloads,
};

/// Times that moved by this factor against the counters show that the counters miss what changed.
const CONTRADICTION: f64 = 1.5;

#[derive(Clone, Copy)]
pub struct SavedThresholds {
    /// The growth that is allowed, in percent.
    pub threshold: f64,
    pub fail_on_time: bool,
}

/// What OLD has, and what NEW has.
type Both<'a, T> = [Option<&'a T>; 2];

struct SavedComparison {
    thresholds: SavedThresholds,
    /// Whether both sides' times are from one kind of machine and build.
    are_alike: bool,
}

/// Compares OLD and NEW, each given with the name of its file. Every row of either gets a verdict.
pub fn compare_saved(files: [(String, Results); 2], thresholds: SavedThresholds) -> Comparison {
    let [(old_name, old), (new_name, new)] = files;
    let are_alike = (&old.machine, &old.build.profile) == (&new.machine, &new.build.profile);
    let saved = SavedComparison { thresholds, are_alike };
    let (old_workloads, new_workloads) = (old.by_workload(), new.by_workload());
    let results =
        pair_up(&old_workloads, &new_workloads).into_iter().flat_map(|both| saved.rows(both)).collect_vec();

    let mut notes = vec![format!(
        "A row fails if an answer changed, or the states expanded grew by more than {}%. Times are from separate runs, {}.",
        thresholds.threshold,
        if thresholds.fail_on_time { "and fail a row as asked" } else { "so they fail no row" }
    )];
    if !are_alike {
        let [old, new] = [&old, &new].map(|side| format!("{} ({} build)", side.machine, side.build.profile));
        notes.push(format!(
            "The times are from unlike machines or builds: OLD ran on {old}, and NEW on {new}."
        ));
    }
    let partial = [(&old_name, &old), (&new_name, &new)].into_iter().filter(|(_, side)| side.partial);
    let partial =
        partial.map(|(name, _)| Gap::partial(format!("{name} is partial"), "run or merge all of it"));
    let time_gap = saved.time_gap(&results).filter(|_| thresholds.fail_on_time);
    let gaps = chain!(partial, new.answer_gaps(), time_gap).collect();
    let is_baseline_wrong = !old.findings.is_empty() || old.any_row(|row| row.status == RowStatus::Wrong);
    let overall = Overall::of_separate_runs(&results);
    let findings = new.findings.clone();
    let rows = Comparison { overall, results, notes, findings, gaps, ..Comparison::default() };
    Comparison { old: old_name, new: new_name, is_baseline_wrong, ..rows }
}

/// Each workload of OLD with NEW's that has its boards, or failing that its name. Then those that only NEW has.
fn pair_up<'a>(old: &'a [WorkloadRows<'a>], new: &'a [WorkloadRows<'a>]) -> Vec<Both<'a, WorkloadRows<'a>>> {
    let [old_records, new_records] = [old, new].map(|side| side.iter().map(|own| own.0).collect_vec());
    let indices = match_workloads(&old_records, &new_records);
    let name = |record: &'a WorkloadRecord| (&record.puzzle, &record.name);
    let mut left: HashMap<_, _> = new_records.iter().map(|record| name(record)).zip(new).collect();
    indices.iter().flatten().for_each(|&index| _ = left.remove(&name(new_records[index])));
    let partner = |(own, index): (&'a WorkloadRows<'a>, Option<usize>)| {
        [Some(own), index.map(|index| &new[index]).or_else(|| left.remove(&name(own.0)))]
    };
    let mut pairs = old.iter().zip(indices).map(partner).collect_vec();
    pairs.extend(new.iter().filter(|own| left.contains_key(&name(own.0))).map(|own| [None, Some(own)]));
    pairs
}

impl SavedComparison {
    /// A row for each engine that either side ran on the workload.
    fn rows(&self, workloads: Both<WorkloadRows<'_>>) -> Vec<ComparedRow> {
        let all = workloads.iter().flatten().flat_map(|(_, rows)| rows).unique_by(|row| &row.engine);
        let compare = |row: &&Row| {
            let rows = workloads.map(|side| side?.1.iter().copied().find(|own| own.engine == row.engine));
            let compared = ComparedRow::new(&row.puzzle, &row.workload, &row.engine);
            self.compare(compared, rows, workloads.map(|side| Some(side?.0)))
        };
        all.map(compare).collect()
    }

    fn compare(&self, row: ComparedRow, rows: Both<Row>, workloads: Both<WorkloadRecord>) -> ComparedRow {
        let in_new = |new: &Row| format!("{} is {} in NEW", new.engine, outcome(new));
        if let Some(new) = rows[1].filter(|new| new.status == RowStatus::Wrong) {
            return row.judged(RowVerdict::Wrong, in_new(new));
        }
        if let [Some(old), Some(new)] = workloads {
            if !old.has_boards_of(new) {
                let [was, is] = [old, new].map(|side| format!("{} (hash {})", side.boards, side.hash));
                let note =
                    format!("{} {} was run on other boards: {was} in OLD, {is} in NEW", old.puzzle, old.name);
                return row.judged(RowVerdict::OtherBoards, note);
            }
            if let Some(change) = changed_answer(old, new) {
                return row.judged(RowVerdict::ChangedAnswer, change);
            }
        }
        let is_unfinished = |new: &Row| {
            new.status == RowStatus::OutOfBudget || new.status == RowStatus::Declined && new.required
        };
        let (old, new) = match rows {
            [Some(old), Some(new)] => (old, new),
            [None, Some(new)] if is_unfinished(new) => {
                return row.judged(RowVerdict::Unfinished, in_new(new));
            }
            [None, _] => return row.only_in_new(),
            [_, None] => return row.only_in_old(),
        };
        if new.guarantee > old.guarantee {
            return row.with_weaker_guarantee(old.guarantee, new.guarantee);
        }
        if let Some((was, is)) = old.ratios.cost_ratio.zip(new.ratios.cost_ratio)
            && old.ratios.cost_ratio_boards == new.ratios.cost_ratio_boards
            && (is - was) * 100.0 > was * self.thresholds.threshold
        {
            let (engine, workload) = (&new.engine, &new.workload);
            let note = format!("The mean cost ratio of {engine} on {workload} was {was:.3} and is {is:.3}");
            return row.judged(RowVerdict::ChangedAnswer, note);
        }
        let (engine, was, is) = (&new.engine, outcome(old), outcome(new));
        let change = format!("{engine} is {was} in OLD, and {is} in NEW");
        let fix = format!("NEW fixes {engine} on {}, which was {was}", new.workload);
        match [old.status, new.status] {
            [RowStatus::Timed, RowStatus::Timed] => self.compare_figures(row, old, new),
            [RowStatus::Wrong, RowStatus::Timed] => row.judged(RowVerdict::Fixed, fix),
            [RowStatus::Declined, RowStatus::Timed] => row.judged(RowVerdict::Added, change),
            [RowStatus::Declined, RowStatus::Declined] => ComparedRow { is_required: new.required, ..row }
                .judged(RowVerdict::Declined, format!("{engine} is {is} on both sides")),
            _ => row.judged(RowVerdict::Unfinished, change),
        }
    }

    fn compare_figures(&self, row: ComparedRow, old: &Row, new: &Row) -> ComparedRow {
        let SavedThresholds { threshold, fail_on_time } = self.thresholds;
        let time = separate_ratio(old, new);
        let advice = time.map(|time| time.verdict(threshold, threshold));
        let grows = |from: u64, to: u64| (to as f64 - from as f64) * 100.0 > from as f64 * threshold;
        let by_counters = old.expanded.zip(new.expanded).map(|(old, new)| match () {
            _ if grows(old, new) => RowVerdict::MoreWork,
            _ if grows(new, old) => RowVerdict::LessWork,
            _ => RowVerdict::Same,
        });
        // Only a move that the intervals bear out counts.
        let moved = |way: RowVerdict, is_far: fn(f64) -> bool| {
            self.are_alike && time.is_some_and(|time| time.verdict(0.0, 0.0) == way && is_far(time.middle))
        };
        let is_far_slower = moved(RowVerdict::Slower, |ratio| ratio >= CONTRADICTION);
        let is_far_faster = moved(RowVerdict::Faster, |ratio| ratio * CONTRADICTION <= 1.0);
        let verdict = match by_counters {
            Some(RowVerdict::MoreWork) if is_far_faster => RowVerdict::TimesDisagree,
            Some(RowVerdict::MoreWork) => RowVerdict::MoreWork,
            _ if fail_on_time && self.are_alike && advice == Some(RowVerdict::Slower) => RowVerdict::Slower,
            Some(_) if is_far_slower => RowVerdict::TimesDisagree,
            Some(verdict) => verdict,
            None if fail_on_time => advice.unwrap_or(RowVerdict::TooNoisy),
            None => RowVerdict::NoCounter,
        };
        let is_bounded = time
            .is_some_and(|time| self.are_alike && time.is_at_most(LARGEST_UNSEEN_SLOWDOWN.max(threshold)));
        let is_unsettled = fail_on_time && by_counters.is_none() && !is_bounded;
        let verdict = if is_unsettled && !self.are_alike { RowVerdict::TooNoisy } else { verdict };
        let (old_ns, new_ns, old_expanded, new_expanded) =
            (old.median_ns, new.median_ns, old.expanded, new.expanded);
        ComparedRow { verdict, advice, old_ns, new_ns, old_expanded, new_expanded, is_unsettled, ..row }
            .with_ratio(time)
    }

    /// Why the times cannot be judged, as `--fail-on-time` asks.
    fn time_gap(&self, rows: &[ComparedRow]) -> Option<Gap> {
        let is_measured =
            |row: &&ComparedRow| row.verdict.is_comparison() && row.verdict != RowVerdict::Fixed;
        let mut rows = rows.iter().filter(is_measured);
        if !self.are_alike {
            let what = "--fail-on-time needs times from one kind of machine and build";
            Some(Gap::partial(what, "save both sides on one"))
        } else if rows.clone().any(|row| row.low.is_none()) {
            let samples = fewest_samples(RISK);
            let remedy = format!(
                "save both sides with `bench --samples {samples}` or more, and merge only shards from one kind of machine"
            );
            Some(Gap::partial("--fail-on-time needs an interval for each row", remedy))
        } else {
            let what = format!("a row with no counter may be {LARGEST_UNSEEN_SLOWDOWN}% slower");
            rows.any(|row| row.is_unsettled)
                .then(|| Gap::partial(what, "save both sides with more --samples, or run them in pairs"))
        }
    }
}

/// `declined (why)`.
fn outcome(row: &Row) -> String {
    let reason = row.reason.as_ref().filter(|_| !row.is_finished());
    format!("{}{}", row.status, reason.map(|reason| format!(" ({reason})")).unwrap_or_default())
}

fn changed_answer(old: &WorkloadRecord, new: &WorkloadRecord) -> Option<String> {
    let both = old.answers.iter().zip(&new.answers);
    let answered = both.filter_map(|(was, is)| Some((was.board, was.answer.as_ref()?, is.answer.as_ref()?)));
    let mut changes = answered.filter(|(_, was, is)| was != is);
    let (board, was, is) = changes.next()?;
    let more = changes.count();
    let others = if more > 0 { format!(", and {more} more changed") } else { String::new() };
    Some(format!("The answer to board {board} of {} {} was {was} and is {is}{others}", old.puzzle, old.name))
}

/// The ratio of times from separate runs. Its interval joins the worst and the best ends of the two rows' own.
fn separate_ratio(old: &Row, new: &Row) -> Option<Ratio> {
    let over = |new: u64, old: u64| new.max(1) as f64 / old.max(1) as f64;
    let ends = |(old, new): ((u64, u64), (u64, u64))| (over(new.0, old.1), over(new.1, old.0));
    let interval = old.interval().zip(new.interval()).map(ends);
    Some(Ratio { middle: over(new.median_ns?, old.median_ns?), interval })
}
