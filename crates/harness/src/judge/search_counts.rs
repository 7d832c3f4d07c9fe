//! What papers count and `Counters` does not, on one board or as totals over many.

use std::collections::BTreeMap;

use gridrace_core::{Answer, Run, Tally};

/// Each is None if any of the boards lacks it.
#[derive(Clone, Debug, Default)]
pub struct SearchCounts {
    pub necessary: Option<u64>,
    pub reexpanded: Option<u64>,
    pub must_expand: Option<u64>,
    /// The engine's own counters. A board that lacks one counts as 0.
    pub own: BTreeMap<String, u64>,
}

impl SearchCounts {
    /// Those of a detailed `run`, on a board whose answer is `optimal`.
    pub fn of(run: &Run<Tally>, optimal: Option<Answer>, must_expand: Option<u64>) -> Self {
        let own = run.own_counters().iter().map(|&(name, count)| (name.to_owned(), count)).collect();
        let necessary = optimal.and_then(|optimal| run.necessary(optimal));
        Self { necessary, reexpanded: run.reexpanded(), must_expand, own }
    }

    pub fn plus(mut self, other: Self) -> Self {
        let sum = |own: Option<u64>, other: Option<u64>| Some(own?.saturating_add(other?));
        for (name, count) in other.own {
            let total = self.own.entry(name).or_default();
            *total = total.saturating_add(count);
        }
        Self {
            necessary: sum(self.necessary, other.necessary),
            reexpanded: sum(self.reexpanded, other.reexpanded),
            must_expand: sum(self.must_expand, other.must_expand),
            own: self.own,
        }
    }
}

/// The costs that an engine found over the optimal ones.
#[derive(Clone, Copy, Debug, Default)]
pub struct CostRatios {
    /// The boards that have a ratio.
    pub boards: u64,
    /// In whole billionths, so that the mean is the same however the boards are split into shards.
    sum: f64,
    pub worst: Option<f64>,
}

const BILLION: f64 = 1e9;

impl CostRatios {
    /// Of one board. An unsolvable one has no ratio, and nor has a cost above an optimal 0.
    pub fn of(found: Option<Answer>, optimal: Option<Answer>) -> Self {
        let ratio = match [found, optimal].map(|answer| answer.and_then(Answer::cost)) {
            [Some(found), Some(optimal)] if found == optimal => 1.0,
            [Some(found), Some(optimal @ 1..)] => found as f64 / optimal as f64,
            _ => return Self::default(),
        };
        Self::with_mean(1, ratio, Some(ratio))
    }

    pub fn with_mean(boards: u64, mean: f64, worst: Option<f64>) -> Self {
        let worst = worst.map(|worst| (worst * BILLION).round() / BILLION);
        Self { boards, sum: (mean * boards as f64 * BILLION).round(), worst }
    }

    pub fn mean(self) -> Option<f64> {
        (self.boards > 0).then(|| self.sum / (BILLION * self.boards as f64))
    }

    pub fn plus(self, other: Self) -> Self {
        let worst = self.worst.into_iter().chain(other.worst).reduce(f64::max);
        Self { boards: self.boards.saturating_add(other.boards), sum: self.sum + other.sum, worst }
    }
}
