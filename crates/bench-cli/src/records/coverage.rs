//! What one engine did with some boards.

use std::time::Duration;

use gridrace_core::{Answer, Counters, Guarantee, Stop};
use serde::Serialize;

use super::attempt::Attempt;
use super::search_counts::{CostRatios, SearchCounts};
use super::verdict::{Gap, RAISE_BUDGET};
use crate::model::{Precision, Replayed};
use crate::system::units::{counted, grouped};

/// What one engine did with the boards of one puzzle and variant.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Coverage {
    pub(crate) puzzle: String,
    pub(crate) engine: String,
    /// Boards that it answered.
    pub(crate) covered: u64,
    /// Boards on which it was at fault.
    pub(crate) wrong: u64,
    pub(crate) declined: u64,
    pub(crate) out_of_budget: u64,
    /// Paths too long to replay to their end.
    pub(crate) not_replayed: u64,
    /// None if an outside engine did not give it for every board, or a plug-in counts nothing.
    pub(crate) expanded: Option<u64>,
    /// Why it first declined.
    pub(crate) reason: Option<String>,
    #[serde(with = "super::guarantee")]
    pub(crate) guarantee: Guarantee,
    /// The mean of `cost_ratios`.
    pub(crate) cost_ratio: Option<f64>,
    pub(crate) worst_cost_ratio: Option<f64>,
    #[serde(skip)]
    pub(crate) cost_ratios: CostRatios,
    #[serde(skip)]
    pub(crate) counters: Counters,
    #[serde(skip)]
    pub(crate) counts: Option<SearchCounts>,
    /// Whether an outside engine left `expanded`, or `generated`, out of some reply.
    #[serde(skip)]
    lacks_expanded: bool,
    #[serde(skip)]
    pub(crate) lacks_generated: bool,
    #[serde(skip)]
    is_plug_in: bool,
    /// The boards that the user wanted it to answer, and that it declined or had too small a budget for.
    #[serde(skip)]
    pub(crate) missed: u64,
    /// The time of an outside engine's answers.
    #[serde(skip)]
    pub(crate) time: Duration,
    /// How many of an outside engine's right answers were printed in each way.
    #[serde(skip)]
    fine: u64,
    #[serde(skip)]
    terse: u64,
    #[serde(skip)]
    coarse: u64,
}

impl Coverage {
    pub(crate) fn new(puzzle: String, engine: &str, guarantee: Guarantee) -> Self {
        Self { puzzle, engine: engine.to_owned(), guarantee, ..Self::default() }
    }

    /// Counts the engine's attempt at one board, whose answer is `optimal`, or as near as a file gives it.
    pub(crate) fn add(&mut self, attempt: &Attempt, optimal: Option<Answer>, is_wrong: bool) {
        self.wrong += u64::from(is_wrong);
        self.not_replayed += u64::from(attempt.path == Replayed::TooLong);
        self.is_plug_in = attempt.is_plug_in;
        if attempt.outside.is_none() {
            self.expanded.get_or_insert(0);
        }
        match &attempt.outcome {
            Ok(Ok(_)) => {
                self.covered += 1;
                if let Some(outside) = &attempt.outside {
                    self.lacks_expanded |= !outside.has_expanded;
                    self.lacks_generated |= !outside.has_generated;
                    self.time = self.time.saturating_add(outside.time);
                }
                let claim = attempt.claim().zip(optimal).filter(|_| !is_wrong);
                match claim.map(|(claim, optimal)| claim.precision(optimal, attempt.guarantee)) {
                    Some(Precision::Fine) => self.fine += 1,
                    Some(Precision::Terse) => self.terse += 1,
                    Some(Precision::Coarse) => self.coarse += 1,
                    Some(Precision::Unambiguous) | None => {}
                }
                self.counters += attempt.counters;
                self.expanded = (!self.lacks_expanded).then_some(self.counters.expanded);
                self.counts =
                    self.counts.take().into_iter().chain(attempt.counts.clone()).reduce(SearchCounts::plus);
                self.cost_ratios = self.cost_ratios.plus(CostRatios::of(attempt.answer(), optimal));
                (self.cost_ratio, self.worst_cost_ratio) = (self.cost_ratios.mean(), self.cost_ratios.worst);
            }
            Ok(Err(Stop::Declined(reason))) => {
                self.declined += 1;
                self.reason.get_or_insert_with(|| reason.clone());
            }
            Ok(Err(_)) => self.out_of_budget += 1,
            Err(_) => {}
        }
    }

    /// Whether it is a plug-in that has reported no work on any board, so that its 0 is no count.
    pub(crate) fn counts_nothing(&self) -> bool {
        self.is_plug_in && self.counters == Counters::default()
    }

    /// The lengths that had few digits, and would have looked the same had they been wrong.
    pub(crate) fn short_lengths(&self) -> u64 {
        self.terse + self.coarse
    }

    /// Whether those leave doubt. They do not if the engine shows elsewhere that it only drops trailing zeros.
    pub(crate) fn is_too_coarse(&self) -> bool {
        self.coarse > 0 || (self.terse > 0 && self.fine == 0)
    }

    pub(super) fn gaps(&self) -> impl Iterator<Item = Gap> {
        let Self { puzzle, engine, covered, declined, out_of_budget, missed, .. } = self;
        let all = counted(covered + declined + out_of_budget, &format!("{puzzle} board"));
        let share = |count: &u64| (*count > 0).then(|| format!("{} of {all}", grouped(*count)));
        let is_required = *missed > 0;
        let reason = self.reason.as_deref().unwrap_or_default();
        let declines =
            share(declined).filter(|_| is_required).map(|share| decline_gap(engine, &share, reason));
        let budget = share(out_of_budget).map(|share| budget_gap(engine, &share, is_required));
        let coarse = self.is_too_coarse().then(|| coarse_gap(engine, self.short_lengths()));
        [declines, budget, coarse].into_iter().flatten()
    }
}

/// For an engine that the user named. `share` is such as "3 of 160 boards".
pub(super) fn decline_gap(engine: &str, share: &str, reason: &str) -> Gap {
    Gap::partial(
        format!("{engine} declined {share}"),
        format!("choose boards that it accepts (it says: {reason})"),
    )
}

pub(super) fn budget_gap(engine: &str, share: &str, is_required: bool) -> Gap {
    let what = format!("{engine} ran out of budget on {share}");
    if is_required { Gap::partial(what, RAISE_BUDGET) } else { Gap::incidental(what) }
}

pub(super) fn coarse_gap(engine: &str, lengths: u64) -> Gap {
    Gap::partial(
        format!("{engine} printed {} too coarsely to tell right from wrong", counted(lengths, "length")),
        "have it print two decimals or more, or its path",
    )
}
