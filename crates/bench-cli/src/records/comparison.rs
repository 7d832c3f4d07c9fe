//! What `compare` found: a verdict for each engine and workload.

use std::ops::Add;

use gridrace_core::Guarantee;
use itertools::chain;
use serde::Serialize;

use super::finding::Finding;
use super::ratio::{Pair, Ratio, weighted_ratios};
use super::verdict::Verdict;

#[derive(Debug, Default, Serialize)]
pub(crate) struct Comparison {
    pub(crate) old: String,
    pub(crate) new: String,
    pub(crate) method: Method,
    pub(crate) passed: bool,
    pub(crate) results: Vec<ComparedRow>,
    /// How to read the rows, and what limits them.
    pub(crate) notes: Vec<String>,
    pub(crate) findings: Vec<Finding>,
    /// If nothing failed but there were too few samples for a verdict: what the comparison would need.
    pub(crate) no_verdict: Option<String>,
    pub(crate) overall: Overall,
    /// Only paired runs have one.
    pub(crate) measured: Option<Clock>,
    /// Whether OLD, or the source of the right answers, has a finding.
    #[serde(skip)]
    pub(crate) is_baseline_wrong: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Clock {
    #[serde(rename = "wall time")]
    Wall,
    /// The CPU time and a side's own sleeping and waiting.
    #[serde(rename = "wall time less queueing")]
    LessQueueing,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Method {
    /// Two files, from separate runs.
    #[default]
    Saved,
    /// Both sides run now, in pairs.
    Paired,
}

/// One engine on one workload, on both sides.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct ComparedRow {
    pub(crate) puzzle: String,
    pub(crate) workload: String,
    pub(crate) engine: String,
    pub(crate) verdict: Verdict,
    pub(crate) fails: bool,
    /// The verdict on times from separate runs, which fails no row unless the user asks.
    pub(crate) advice: Option<Verdict>,
    pub(crate) old_ns: Option<u64>,
    pub(crate) new_ns: Option<u64>,
    /// NEW's time over OLD's.
    pub(crate) ratio: Option<f64>,
    /// The ends of the ratio's interval.
    pub(crate) low: Option<f64>,
    pub(crate) high: Option<f64>,
    pub(crate) pairs: Option<u64>,
    pub(crate) old_expanded: Option<u64>,
    pub(crate) new_expanded: Option<u64>,
    pub(crate) note: Option<String>,
}

impl ComparedRow {
    pub(crate) fn new(puzzle: &str, workload: &str, engine: &str) -> Self {
        Self { puzzle: puzzle.into(), workload: workload.into(), engine: engine.into(), ..Self::default() }
    }

    pub(crate) fn judged(self, verdict: Verdict, note: impl Into<String>) -> Self {
        Self { verdict, note: Some(note.into()), ..self }
    }

    pub(crate) fn with_ratio(self, ratio: Option<Ratio>) -> Self {
        let (low, high) = ratio.and_then(|ratio| ratio.interval).unzip();
        Self { ratio: ratio.map(|ratio| ratio.middle), low, high, ..self }
    }

    pub(crate) fn with_weaker_guarantee(self, old: Guarantee, new: Guarantee) -> Self {
        let note = format!("The guarantee of {} was {old} and is {new}", self.engine);
        self.judged(Verdict::ChangedAnswer, note)
    }

    pub(crate) fn only_in_old(self) -> Self {
        self.judged(Verdict::Missing, "A missing row is only in OLD")
    }

    pub(crate) fn only_in_new(self) -> Self {
        self.judged(Verdict::Added, "An added row is missing from OLD")
    }
}

/// All rows together.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Overall {
    /// That of the worst row that fails, or else that of the ratio.
    pub(crate) verdict: Verdict,
    /// The geometric mean of the ratios of `rows` rows.
    pub(crate) ratio: Option<f64>,
    pub(crate) low: Option<f64>,
    pub(crate) high: Option<f64>,
    pub(crate) rows: u64,
    /// Whether a slowdown that would not be called the same fits the interval, or could hide in what that leaves out.
    #[serde(skip)]
    pub(crate) may_be_slower: bool,
}

impl Overall {
    /// From the pairs of each of `rows`. `risk`, `floor` and `margin` are as for one row.
    pub(crate) fn of_pairs(rows: &[&[Pair]], risk: f64, floor: f64, margin: f64) -> Self {
        let ratios = weighted_ratios(rows, risk);
        let mean = Ratio::mean(&ratios, f64::hypot);
        let verdict = mean.map_or(Verdict::TooNoisy, |mean| mean.verdict(floor, margin));
        let counted = ratios.iter().map(|(_, rows)| rows).sum();
        let has_left_out = counted < rows.iter().filter(|pairs| !pairs.is_empty()).count();
        let may_be_slower = has_left_out || !mean.is_some_and(|mean| mean.is_at_most(margin));
        Self { verdict, may_be_slower, ..Self::with_mean(mean, counted) }
    }

    /// What differed between the two runs fell on every row, so no error cancels, and the ratio is only advice.
    pub(crate) fn of_separate_runs(rows: &[ComparedRow]) -> Self {
        let ratio =
            |row: &ComparedRow| Some((Ratio { middle: row.ratio?, interval: row.low.zip(row.high) }, 1));
        let ratios: Vec<_> = rows.iter().filter_map(ratio).collect();
        let has_less_work = rows.iter().any(|row| row.verdict == Verdict::LessWork);
        let verdict = if has_less_work { Verdict::LessWork } else { Verdict::Same };
        Self { verdict, ..Self::with_mean(Ratio::mean(&ratios, f64::add), ratios.len()) }
    }

    fn with_mean(mean: Option<Ratio>, rows: usize) -> Self {
        let (low, high) = mean.and_then(|mean| mean.interval).unzip();
        Self { ratio: mean.map(|mean| mean.middle), low, high, rows: rows as u64, ..Self::default() }
    }
}

impl Comparison {
    /// Decides what fails. A gate that compared nothing has shown nothing, and fails too.
    pub(crate) fn conclude(mut self, is_strict: bool) -> Self {
        self.results.iter_mut().for_each(|row| row.fails = row.verdict.fails(is_strict));
        let is_empty = !self.results.iter().any(|row| row.verdict.is_comparison());
        self.notes.extend(is_empty.then(|| "No row could be compared.".to_owned()));
        let failures = chain!(
            self.results.iter().filter(|row| row.fails).map(|row| row.verdict),
            Some(self.overall.verdict).filter(|&verdict| verdict == Verdict::Slower),
            self.findings.first().map(|_| Verdict::Wrong),
            is_empty.then_some(Verdict::Unfinished),
        );
        let failure = failures.min();
        self.no_verdict.take_if(|_| failure.is_some());
        let undecided = self.no_verdict.as_ref().map(|_| Verdict::TooNoisy);
        self.overall.verdict = failure.or(undecided).unwrap_or(self.overall.verdict);
        self.passed = failure.or(undecided).is_none();
        self
    }

    /// Whether NEW is worse than OLD, for `git bisect`. None if that cannot be told.
    pub(crate) fn is_regression(&self) -> Option<bool> {
        let has = |verdict| self.results.iter().any(|row| row.verdict == verdict);
        match self.overall.verdict {
            _ if self.is_baseline_wrong => None,
            verdict if verdict <= Verdict::Slower => Some(true),
            _ => (self.passed && !self.overall.may_be_slower && !has(Verdict::Unfinished)).then_some(false),
        }
    }
}
