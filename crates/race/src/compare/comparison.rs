//! What `compare` found: a verdict for each engine and workload.

use std::collections::HashSet;
use std::ops::Add;

use gridrace_core::Guarantee;
use gridrace_harness::{Finding, Gap, Ruling, Verdict};
use gridrace_system::counted;
use itertools::{Itertools, chain};
use serde::Serialize;

use crate::{Pair, Ratio, RowVerdict, weighted_ratios};

/// A row gets no verdict while its interval allows a slowdown of this many percent.
pub(crate) const LARGEST_UNSEEN_SLOWDOWN: f64 = 25.0;

/// A wrong version may be quick by skipping work, so an engine that is fixed may take this many times as much.
const PRICE_OF_A_FIX: f64 = 2.0;

#[derive(Debug, Default, Serialize)]
pub struct Comparison {
    pub old: String,
    pub new: String,
    pub method: Method,
    pub passed: bool,
    pub results: Vec<ComparedRow>,
    /// How to read the rows, and what limits them.
    pub notes: Vec<String>,
    pub findings: Vec<Finding>,
    /// If there is no verdict: what the comparison would need.
    pub no_verdict: Option<String>,
    pub overall: Overall,
    /// Only paired runs have one.
    pub measured: Option<Clock>,
    /// Whether OLD, or the source of the right answers, is wrong.
    #[serde(skip)]
    pub is_baseline_wrong: bool,
    /// What was not tested, besides what the rows' verdicts show.
    #[serde(skip)]
    pub gaps: Vec<Gap>,
}

/// What the user's flags make of a doubt.
#[derive(Clone, Copy)]
pub struct GatePolicy {
    pub is_strict: bool,
    pub allows_partial: bool,
    /// A commit is good only if it is shown to be no slower, and bad only against an OLD that is right.
    pub is_bisecting: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Clock {
    #[serde(rename = "wall time")]
    Wall,
    /// The CPU time and a side's own sleeping and waiting.
    #[serde(rename = "wall time less queueing")]
    LessQueueing,
    /// What two external engines say that they took. These two also leave out queueing, where the system tells it.
    #[serde(rename = "own times")]
    OwnTimes,
    #[serde(rename = "round trips")]
    RoundTrips,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// Two files, from separate runs.
    #[default]
    Saved,
    /// Both sides run now, in pairs.
    Paired,
}

/// One engine on one workload, on both sides.
#[derive(Clone, Debug, Default, Serialize)]
pub struct ComparedRow {
    pub puzzle: String,
    pub workload: String,
    pub engine: String,
    pub verdict: RowVerdict,
    pub fails: bool,
    /// The verdict on times from separate runs, which fails no row unless the user asks.
    pub advice: Option<RowVerdict>,
    pub old_ns: Option<u64>,
    pub new_ns: Option<u64>,
    /// NEW's time over OLD's.
    pub ratio: Option<f64>,
    /// The ends of the ratio's interval.
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub pairs: Option<u64>,
    pub old_expanded: Option<u64>,
    pub new_expanded: Option<u64>,
    pub note: Option<String>,
    /// Whether the user asked for this engine to be compared on these boards.
    #[serde(skip)]
    pub is_required: bool,
    /// Whether its times could hide a large slowdown.
    #[serde(skip)]
    pub is_unsettled: bool,
}

impl ComparedRow {
    pub fn new(puzzle: &str, workload: &str, engine: &str) -> Self {
        Self { puzzle: puzzle.into(), workload: workload.into(), engine: engine.into(), ..Self::default() }
    }

    pub fn judged(self, verdict: RowVerdict, note: impl Into<String>) -> Self {
        Self { verdict, note: Some(note.into()), ..self }
    }

    pub fn with_ratio(self, ratio: Option<Ratio>) -> Self {
        let (low, high) = ratio.and_then(|ratio| ratio.interval).unzip();
        Self { ratio: ratio.map(|ratio| ratio.middle), low, high, ..self }
    }

    pub fn with_weaker_guarantee(self, old: Guarantee, new: Guarantee) -> Self {
        let note = format!("The guarantee of {} was {old} and is {new}", self.engine);
        self.judged(RowVerdict::ChangedAnswer, note)
    }

    pub fn only_in_old(self) -> Self {
        self.judged(RowVerdict::Missing, "A missing row is only in OLD")
    }

    pub fn only_in_new(self) -> Self {
        self.judged(RowVerdict::Added, "An added row is missing from OLD")
    }

    /// What it leaves untested, and the remedy.
    fn gap(&self) -> Option<(&'static str, &'static str)> {
        let in_pairs = "run both sides in pairs, with --builds, --external or --program";
        let by_time =
            "run both sides in pairs, with --builds, --external or --program, or give --fail-on-time";
        let forget = "keep nothing from one query to the next, or compare whole runs with --program";
        Some(match self.verdict {
            RowVerdict::TimesDisagree => ("the times contradict the counters", in_pairs),
            RowVerdict::PassesDisagree => ("the first pass contradicts the later ones", forget),
            RowVerdict::NoCounter => ("there is no counter to compare", by_time),
            RowVerdict::Missing => ("NEW is missing", "run NEW on all of OLD's boards and engines"),
            RowVerdict::OtherBoards => ("the boards differ", "run both sides on the same boards"),
            RowVerdict::Unfinished => ("a side did not finish", "see the note under the table"),
            _ if !self.is_required => return None,
            RowVerdict::Added => ("OLD is missing", "name engines that both sides run"),
            RowVerdict::Declined => ("both sides decline", "choose boards that the engine accepts"),
            _ => return None,
        })
    }
}

/// All rows together.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Overall {
    /// That of the worst row that fails, or else that of the ratio.
    pub verdict: RowVerdict,
    /// The geometric mean of the ratios of `rows` rows.
    pub ratio: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
    pub rows: u64,
    /// Whether a slowdown that would not be called the same fits the interval, or could hide in what that leaves out.
    #[serde(skip)]
    pub may_be_slower: bool,
}

impl Overall {
    /// From the pairs of each of `rows`. `risk`, `floor` and `margin` are as for one row.
    pub fn of_pairs(rows: &[&[Pair]], risk: f64, floor: f64, margin: f64) -> Self {
        let ratios = weighted_ratios(rows, risk);
        let mean = Ratio::mean(&ratios, f64::hypot);
        let verdict = mean.map_or(RowVerdict::TooNoisy, |mean| mean.verdict(floor, margin));
        let counted = ratios.iter().map(|(_, rows)| rows).sum();
        let has_left_out = counted < rows.iter().filter(|pairs| !pairs.is_empty()).count();
        let may_be_slower = has_left_out || !mean.is_some_and(|mean| mean.is_at_most(margin));
        Self { verdict, may_be_slower, ..Self::with_mean(mean, counted) }
    }

    /// What differed between the two runs fell on every row, so no error cancels, and the ratio is only advice.
    pub fn of_separate_runs(rows: &[ComparedRow]) -> Self {
        let ratio =
            |row: &ComparedRow| Some((Ratio { middle: row.ratio?, interval: row.low.zip(row.high) }, 1));
        let ratios: Vec<_> = rows.iter().filter_map(ratio).collect();
        let has_less_work = rows.iter().any(|row| row.verdict == RowVerdict::LessWork);
        let verdict = if has_less_work { RowVerdict::LessWork } else { RowVerdict::Same };
        Self { verdict, ..Self::with_mean(Ratio::mean(&ratios, f64::add), ratios.len()) }
    }

    fn with_mean(mean: Option<Ratio>, rows: usize) -> Self {
        let (low, high) = mean.and_then(|mean| mean.interval).unzip();
        Self { ratio: mean.map(|mean| mean.middle), low, high, rows: rows as u64, ..Self::default() }
    }
}

impl Comparison {
    /// Decides what fails, and whether enough was compared for a pass.
    pub fn conclude(&mut self, policy: GatePolicy) -> Verdict {
        let fails_doubt = policy.is_strict && !policy.is_bisecting;
        self.results.iter_mut().for_each(|row| row.fails = row.verdict.fails(fails_doubt));
        self.excuse_fixed_engines();
        let is_price_of_fix = self.has(RowVerdict::Fixed) && self.overall.ratio <= Some(PRICE_OF_A_FIX);
        if self.overall.verdict == RowVerdict::Slower && is_price_of_fix {
            self.overall.verdict = RowVerdict::Fixed;
        }
        let is_slower = self.overall.verdict == RowVerdict::Slower;
        let failures = chain!(
            self.results.iter().filter(|row| row.fails).map(|row| row.verdict),
            is_slower.then_some(RowVerdict::Slower),
            self.findings.first().map(|_| RowVerdict::Wrong),
        );
        let failure = failures.min();
        let has_finding = failure.is_some() && !(policy.is_bisecting && self.is_baseline_wrong);
        let rows = counted(self.results.len(), "row");
        let verdict = Verdict::new(format!("Compared {rows} ({})", self.counts()), "", has_finding)
            .concluding(format!("{}: {}", self.headline(has_finding, is_slower), self.counts()))
            .with_gaps(chain!(self.gaps.clone(), self.gaps_in_rows(), self.gaps_for_bisection(policy)))
            .allowing_partial(policy.allows_partial);
        let is_compared = |row: &ComparedRow| row.verdict.is_comparison() && !row.is_unsettled;
        let is_empty = !self.results.iter().any(is_compared) && verdict.ruling() == Ruling::Passed;
        let lacks_time = self.results.iter().any(|row| row.is_unsettled);
        let remedy =
            if lacks_time { "raise --seconds" } else { "give both sides the same boards and engines" };
        let nothing = Gap::essential("no row could be compared", remedy);
        let verdict = verdict.with_gaps(is_empty.then_some(nothing));

        (self.passed, self.no_verdict) = (verdict.ruling() == Ruling::Passed, verdict.advice());
        let doubts =
            self.results.iter().map(|row| row.verdict).filter(|own| own.fails(true) && !own.fails(false));
        let doubt = self.no_verdict.as_ref().map(|_| doubts.min().unwrap_or(RowVerdict::Unfinished));
        self.overall.verdict = failure.or(doubt).unwrap_or(self.overall.verdict);
        verdict
    }

    fn excuse_fixed_engines(&mut self) {
        let is_fixed = |row: &&ComparedRow| row.verdict == RowVerdict::Fixed;
        let engine = |row: &ComparedRow| (row.puzzle.clone(), row.engine.clone());
        let fixed: HashSet<_> = self.results.iter().filter(is_fixed).map(engine).collect();
        for row in self.results.iter_mut().filter(|row| fixed.contains(&engine(row))) {
            let work = row.new_expanded.zip(row.old_expanded).map(|(new, old)| new as f64 / old as f64);
            let work = work.filter(|_| row.verdict == RowVerdict::MoreWork);
            let growth = if row.verdict == RowVerdict::Slower { row.ratio } else { work };
            if growth.is_some_and(|growth| growth <= PRICE_OF_A_FIX) {
                let note =
                    format!("OLD is wrong elsewhere, so NEW may take up to {PRICE_OF_A_FIX} times as much");
                (row.fails, row.note) = (false, Some(note));
            }
        }
    }

    fn has(&self, verdict: RowVerdict) -> bool {
        self.results.iter().any(|row| row.verdict == verdict)
    }

    fn headline(&self, has_failed: bool, is_slower: bool) -> &'static str {
        let is_only_together = is_slower && !self.results.iter().any(|row| row.fails);
        match has_failed {
            true if is_only_together => "Failed, as the rows together are slower",
            true => "Failed",
            false if self.has(RowVerdict::TooNoisy) => "No regression shown",
            false => "Passed",
        }
    }

    /// `1 slower, 6 same`.
    fn counts(&self) -> String {
        let counts = self.results.iter().counts_by(|row| row.verdict);
        let rows = counts.iter().sorted().map(|(verdict, count)| format!("{count} {verdict}"));
        let findings = self.findings.len() as u64;
        chain(rows, (findings > 0 || counts.is_empty()).then(|| counted(findings, "finding"))).join(", ")
    }

    fn gaps_in_rows(&self) -> impl Iterator<Item = Gap> {
        let counts = self.results.iter().filter_map(ComparedRow::gap).counts().into_iter().sorted();
        counts.map(|((what, cure), rows)| Gap::partial(format!("{what} in {}", counted(rows, "row")), cure))
    }

    fn gaps_for_bisection(&self, policy: GatePolicy) -> impl Iterator<Item = Gap> {
        let is_in_doubt = policy.is_strict && self.results.iter().any(|row| row.verdict.fails(true));
        let wrong = Gap::essential("OLD is wrong", "bisect against a version that is right");
        let slower = Gap::essential("a slowdown is not ruled out", "give more --seconds");
        let may_be_slower = self.overall.may_be_slower || is_in_doubt;
        let gaps = chain(self.is_baseline_wrong.then_some(wrong), may_be_slower.then_some(slower));
        gaps.filter(move |_| policy.is_bisecting)
    }
}
