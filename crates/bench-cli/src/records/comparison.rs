//! What `compare` found: a verdict for each engine and workload.

use std::collections::HashSet;
use std::ops::Add;

use gridrace_core::Guarantee;
use itertools::{Itertools, chain};
use serde::Serialize;

use super::finding::Finding;
use super::ratio::{Pair, Ratio, weighted_ratios};
use super::row_verdict::RowVerdict;
use super::verdict::{Gap, Ruling, Verdict};
use crate::system::units::counted;

/// A row gets no verdict while its interval allows a slowdown of this many percent.
pub(crate) const LARGEST_UNSEEN_SLOWDOWN: f64 = 25.0;

/// A wrong version may be quick by skipping work, so an engine that is fixed may take this many times as much.
const PRICE_OF_A_FIX: f64 = 2.0;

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
    /// If there is no verdict: what the comparison would need.
    pub(crate) no_verdict: Option<String>,
    pub(crate) overall: Overall,
    /// Only paired runs have one.
    pub(crate) measured: Option<Clock>,
    /// Whether OLD, or the source of the right answers, is wrong.
    #[serde(skip)]
    pub(crate) is_baseline_wrong: bool,
    /// What was not tested, besides what the rows' verdicts show.
    #[serde(skip)]
    pub(crate) gaps: Vec<Gap>,
}

/// What the user's flags make of a doubt.
#[derive(Clone, Copy)]
pub(crate) struct GatePolicy {
    pub(crate) is_strict: bool,
    pub(crate) allows_partial: bool,
    /// A commit is good only if it is shown to be no slower, and bad only against an OLD that is right.
    pub(crate) is_bisecting: bool,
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
    pub(crate) verdict: RowVerdict,
    pub(crate) fails: bool,
    /// The verdict on times from separate runs, which fails no row unless the user asks.
    pub(crate) advice: Option<RowVerdict>,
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
    /// Whether the user asked for this engine to be compared on these boards.
    #[serde(skip)]
    pub(crate) is_required: bool,
    /// Whether its times could hide a large slowdown.
    #[serde(skip)]
    pub(crate) is_unsettled: bool,
}

impl ComparedRow {
    pub(crate) fn new(puzzle: &str, workload: &str, engine: &str) -> Self {
        Self { puzzle: puzzle.into(), workload: workload.into(), engine: engine.into(), ..Self::default() }
    }

    pub(crate) fn judged(self, verdict: RowVerdict, note: impl Into<String>) -> Self {
        Self { verdict, note: Some(note.into()), ..self }
    }

    pub(crate) fn with_ratio(self, ratio: Option<Ratio>) -> Self {
        let (low, high) = ratio.and_then(|ratio| ratio.interval).unzip();
        Self { ratio: ratio.map(|ratio| ratio.middle), low, high, ..self }
    }

    pub(crate) fn with_weaker_guarantee(self, old: Guarantee, new: Guarantee) -> Self {
        let note = format!("The guarantee of {} was {old} and is {new}", self.engine);
        self.judged(RowVerdict::ChangedAnswer, note)
    }

    pub(crate) fn only_in_old(self) -> Self {
        self.judged(RowVerdict::Missing, "A missing row is only in OLD")
    }

    pub(crate) fn only_in_new(self) -> Self {
        self.judged(RowVerdict::Added, "An added row is missing from OLD")
    }
}

/// All rows together.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Overall {
    /// That of the worst row that fails, or else that of the ratio.
    pub(crate) verdict: RowVerdict,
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
        let verdict = mean.map_or(RowVerdict::TooNoisy, |mean| mean.verdict(floor, margin));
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
    pub(crate) fn conclude(&mut self, policy: GatePolicy) -> Verdict {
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
        let rows = counted(self.results.len() as u64, "row");
        let verdict = Verdict::new(format!("Compared {rows} ({})", self.counts()), "", has_finding)
            .concluding(format!("{}: {}", self.headline(has_finding, is_slower), self.counts()))
            .with_gaps(chain!(self.gaps.clone(), self.gaps_in_rows(), self.gaps_for_bisection(policy)))
            .allowing_partial(policy.allows_partial);
        let is_compared = |row: &ComparedRow| row.verdict.is_comparison() && !row.is_unsettled;
        let is_empty = !self.results.iter().any(is_compared) && verdict.ruling() == Ruling::Passed;
        let nothing =
            Gap::essential("no row could be compared", "give both sides the same boards and engines");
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
            let growth = match row.verdict {
                RowVerdict::Slower => row.ratio,
                RowVerdict::MoreWork => {
                    row.new_expanded.zip(row.old_expanded).map(|(new, old)| new as f64 / old as f64)
                }
                _ => None,
            };
            if growth.is_some_and(|growth| growth <= PRICE_OF_A_FIX) {
                row.fails = false;
                row.note = Some(format!(
                    "OLD is wrong elsewhere, so NEW may take up to {PRICE_OF_A_FIX} times as much"
                ));
            }
        }
    }

    fn has(&self, verdict: RowVerdict) -> bool {
        self.results.iter().any(|row| row.verdict == verdict)
    }

    fn headline(&self, has_failed: bool, is_slower: bool) -> &'static str {
        match has_failed {
            true if is_slower && !self.results.iter().any(|row| row.fails) => {
                "Failed, as the rows together are slower"
            }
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
        let gap = |row: &ComparedRow| match row.verdict {
            RowVerdict::TimesDisagree => Some((
                "the times contradict the counters",
                "run both sides in pairs, with --builds or --program",
            )),
            RowVerdict::PassesDisagree => Some((
                "the first pass contradicts the later ones",
                "keep nothing from one query to the next, or compare whole runs with --program",
            )),
            RowVerdict::NoCounter => Some((
                "there is no counter to compare",
                "run both sides in pairs, with --builds or --program, or give --fail-on-time",
            )),
            RowVerdict::Missing => Some(("NEW is missing", "run NEW on all of OLD's boards and engines")),
            RowVerdict::OtherBoards => Some(("the boards differ", "run both sides on the same boards")),
            RowVerdict::Unfinished => Some(("a side did not finish", "see the note under the table")),
            RowVerdict::Added if row.is_required => {
                Some(("OLD is missing", "name engines that both sides run"))
            }
            RowVerdict::Declined if row.is_required => {
                Some(("both sides decline", "choose boards that the engine accepts"))
            }
            _ => None,
        };
        let counts = self.results.iter().filter_map(gap).counts().into_iter().sorted();
        counts.map(|((what, remedy), rows)| {
            Gap::partial(format!("{what} in {}", counted(rows as u64, "row")), remedy)
        })
    }

    fn gaps_for_bisection(&self, policy: GatePolicy) -> impl Iterator<Item = Gap> {
        let is_in_doubt = policy.is_strict && self.results.iter().any(|row| row.verdict.fails(true));
        let gaps = [
            self.is_baseline_wrong
                .then(|| Gap::essential("OLD is wrong", "bisect against a version that is right")),
            (self.overall.may_be_slower || is_in_doubt)
                .then(|| Gap::essential("a slowdown is not ruled out", "give more --seconds")),
        ];
        gaps.into_iter().flatten().filter(move |_| policy.is_bisecting)
    }
}
