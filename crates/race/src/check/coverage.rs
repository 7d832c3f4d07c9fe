//! What one engine did with some boards.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use gridrace_core::{Answer, Counters, Guarantee, Stop};
use gridrace_harness::{Attempt, CostRatios, Exchange, Gap, Precision, RAISE_BUDGET, Replayed, SearchCounts};
use gridrace_system::{bytes, counted, grouped, share_of};
use itertools::chain;
use serde::{Deserialize, Serialize};

/// What one engine did with the boards of one puzzle and variant.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Coverage {
    pub puzzle: String,
    pub engine: String,
    /// Boards that it answered.
    pub covered: u64,
    /// Boards on which it was at fault.
    pub wrong: u64,
    pub declined: u64,
    pub out_of_budget: u64,
    /// Paths too long to replay to their end.
    pub not_replayed: u64,
    /// None if an external engine did not give it for every board, or a plug-in counts nothing.
    pub expanded: Option<u64>,
    /// Why it first declined.
    pub reason: Option<String>,
    #[serde(with = "gridrace_harness::guarantee")]
    pub guarantee: Guarantee,
    #[serde(flatten)]
    pub ratios: CostRatios,
    #[serde(skip)]
    pub totals: Totals,
}

/// What only tables, rows and verdicts need of a [`Coverage`].
#[derive(Clone, Debug, Default)]
pub struct Totals {
    pub counters: Counters,
    pub counts: Option<SearchCounts>,
    /// Whether an external engine left `expanded`, or `generated`, out of some reply.
    lacks_expanded: bool,
    pub lacks_generated: bool,
    is_plug_in: bool,
    /// The boards that the user wanted it to answer, and that it declined or had too small a budget for.
    pub missed: u64,
    /// Whether the user asked for it on the boards of one workload, and the sum of its answers there.
    pub is_required: bool,
    pub cost: Option<f64>,
    /// The boards that it answered rightly.
    pub solved: u64,
    /// The time of its answers in the check.
    pub time: Duration,
    /// How many of an external engine's right answers were printed in each way.
    precisions: BTreeMap<Precision, u64>,
    pub shortage: Option<MemoryShortage>,
}

/// The searches that ran out of memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MemoryShortage {
    boards: u64,
    /// What the last of them had.
    bytes: u64,
    expanded: u64,
    generated: u64,
}

impl MemoryShortage {
    pub(crate) fn plus(self, later: Self) -> Self {
        Self {
            boards: self.boards.saturating_add(later.boards),
            bytes: later.bytes,
            expanded: self.expanded.saturating_add(later.expanded),
            generated: self.generated.saturating_add(later.generated),
        }
    }

    /// Where the engine ran out of memory and how far it got, as words that follow "out of budget".
    pub(crate) fn describe(self) -> String {
        let [expanded, generated] = [self.expanded, self.generated].map(grouped);
        let (boards, memory) = (counted(self.boards, "board"), bytes(self.bytes));
        format!(
            "on {boards} as its {memory} of memory filled, with {expanded} expanded and {generated} generated"
        )
    }
}

impl Coverage {
    pub fn new(puzzle: String, engine: &str, guarantee: Guarantee) -> Self {
        Self { puzzle, engine: engine.to_owned(), guarantee, ..Self::default() }
    }

    /// For the same engine, on no board yet.
    pub(crate) fn blank(&self) -> Self {
        let totals = Totals { is_required: self.totals.is_required, ..Totals::default() };
        Self { totals, ..Self::new(self.puzzle.clone(), &self.engine, self.guarantee) }
    }

    /// Counts the engine's attempt at one board, whose answer is `optimal`, or as near as a file gives it.
    pub fn add(&mut self, attempt: &Attempt, optimal: Option<Answer>, is_wrong: bool) {
        let totals = &mut self.totals;
        self.wrong += u64::from(is_wrong);
        self.not_replayed += u64::from(attempt.path == Replayed::TooLong);
        totals.is_plug_in = attempt.is_plug_in;
        if attempt.external.is_none() {
            self.expanded.get_or_insert(0);
        }
        match &attempt.outcome {
            Ok(Ok(_)) => {
                self.covered += 1;
                totals.solved += u64::from(!is_wrong);
                totals.time = totals.time.saturating_add(attempt.time);
                if let Some(Exchange { answer: Ok(reply), .. }) = attempt.external.as_deref() {
                    totals.lacks_expanded |= reply.expanded.is_none();
                    totals.lacks_generated |= reply.generated.is_none();
                }
                if let Some((claim, optimal)) = attempt.claim().zip(optimal).filter(|_| !is_wrong) {
                    *totals.precisions.entry(claim.precision(optimal, attempt.guarantee)).or_default() += 1;
                }
                totals.counters += attempt.counters;
                self.expanded = (!totals.lacks_expanded).then_some(totals.counters.expanded);
                totals.counts =
                    chain(totals.counts.take(), attempt.counts.clone()).reduce(SearchCounts::plus);
                self.ratios = self.ratios.plus(CostRatios::of(attempt.answer(), optimal));
            }
            Ok(Err(Stop::Declined(reason))) => {
                self.declined += 1;
                self.reason.get_or_insert_with(|| reason.clone());
            }
            Ok(Err(_)) => {
                self.out_of_budget += 1;
                if let Some(bytes) = attempt.exhausted_memory {
                    let Counters { expanded, generated, .. } = attempt.counters;
                    let new = MemoryShortage { boards: 1, bytes, expanded, generated };
                    totals.shortage = Some(totals.shortage.unwrap_or_default().plus(new));
                }
            }
            Err(_) => {}
        }
    }

    pub fn memory_note(&self) -> Option<String> {
        Some(format!("{} ran out of budget {}", self.engine, self.totals.shortage?.describe()))
    }

    /// Whether it is a plug-in that has reported no work on any board, so that its 0 is no count.
    pub fn counts_nothing(&self) -> bool {
        self.totals.is_plug_in && self.totals.counters == Counters::default()
    }

    /// The lengths that had few digits, and would have looked the same had they been wrong.
    pub fn short_lengths(&self) -> u64 {
        [Precision::Terse, Precision::Coarse].iter().filter_map(|own| self.totals.precisions.get(own)).sum()
    }

    /// The ways in which it printed its lengths.
    pub(crate) fn precisions(&self) -> BTreeSet<Precision> {
        self.totals.precisions.keys().copied().collect()
    }

    pub fn gaps(&self) -> impl Iterator<Item = Gap> {
        let Self { puzzle, engine, covered, declined, out_of_budget, totals, .. } = self;
        let (all, noun) = (covered + declined + out_of_budget, format!("{puzzle} board"));
        let share = |&count: &u64| share_of(count, all, &noun);
        let (is_required, reason) = (totals.missed > 0, self.reason.as_deref().unwrap_or_default());
        let declines = share(declined).filter(|_| is_required).map(|own| decline_gap(engine, &own, reason));
        let budget = share(out_of_budget).map(|share| budget_gap(engine, &share, is_required));
        let coarse = is_too_coarse(&self.precisions()).then(|| coarse_gap(engine, self.short_lengths()));
        [declines, budget, coarse].into_iter().flatten()
    }
}

/// Whether an engine's short lengths leave doubt. They do not if it shows elsewhere that it only drops trailing zeros.
pub(crate) fn is_too_coarse(precisions: &BTreeSet<Precision>) -> bool {
    let has = |precision| precisions.contains(&precision);
    has(Precision::Coarse) || (has(Precision::Terse) && !has(Precision::Fine))
}

/// For an engine that the user named. `share` is such as "3 of 160 boards".
pub(crate) fn decline_gap(engine: &str, share: &str, reason: &str) -> Gap {
    let remedy = format!("choose boards that it accepts (it says: {reason})");
    Gap::partial(format!("{engine} declined {share}"), remedy)
}

pub(crate) fn budget_gap(engine: &str, share: &str, is_required: bool) -> Gap {
    Gap::partial(format!("{engine} ran out of budget on {share}"), RAISE_BUDGET).if_asked_for(is_required)
}

pub(crate) fn coarse_gap(engine: &str, count: u64) -> Gap {
    let what = format!("{engine} printed {} too coarsely to tell right from wrong", counted(count, "length"));
    Gap::partial(what, "have it print two decimals or more (more still for costs below 1), or its path")
}
