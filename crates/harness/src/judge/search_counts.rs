//! What papers count and `Counters` does not, on one board or as totals over many. Results save both as they are.

use std::collections::BTreeMap;

use gridrace_core::{Answer, Run, Tally};
use itertools::chain;
use serde::{Deserialize, Serialize};

/// Each is None if any of the boards lacks it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SearchCounts {
    pub necessary: Option<u64>,
    pub reexpanded: Option<u64>,
    pub must_expand: Option<u64>,
    /// The engine's own, if it has any. A board that lacks one counts as 0.
    pub counters: Option<BTreeMap<String, u64>>,
}

impl SearchCounts {
    /// Those of a detailed `run`, on a board whose answer is `optimal`.
    pub fn of(run: &Run<Tally>, optimal: Option<Answer>, must_expand: Option<u64>) -> Self {
        let own = run.own_counters().iter().map(|&(name, count)| (name.to_owned(), count)).collect();
        let necessary = optimal.and_then(|optimal| run.necessary(optimal));
        Self { necessary, reexpanded: run.reexpanded(), must_expand, ..Self::own(own) }
    }

    pub fn own(counters: BTreeMap<String, u64>) -> Self {
        Self { counters: Some(counters).filter(|own| !own.is_empty()), ..Self::default() }
    }

    pub fn plus(mut self, other: Self) -> Self {
        let sum = |own: Option<u64>, other: Option<u64>| Some(own?.saturating_add(other?));
        for (name, count) in other.counters.into_iter().flatten() {
            let total = self.counters.get_or_insert_default().entry(name).or_default();
            *total = total.saturating_add(count);
        }
        self.necessary = sum(self.necessary, other.necessary);
        self.reexpanded = sum(self.reexpanded, other.reexpanded);
        Self { must_expand: sum(self.must_expand, other.must_expand), ..self }
    }
}

/// The costs that an engine found over the optimal ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CostRatios {
    /// The mean, over the `cost_ratio_boards` boards that have a ratio.
    pub cost_ratio: Option<f64>,
    pub worst_cost_ratio: Option<f64>,
    pub cost_ratio_boards: Option<u64>,
}

/// Ratios are added in whole billionths, so that the mean is the same however the boards are split into shards.
const BILLION: f64 = 1e9;

impl CostRatios {
    /// Of one board. An unsolvable one has no ratio, and nor has a cost above an optimal 0.
    pub fn of(found: Option<Answer>, optimal: Option<Answer>) -> Self {
        let ratio = match [found, optimal].map(|answer| answer.and_then(Answer::cost)) {
            [Some(found), Some(optimal)] if found == optimal => 1.0,
            [Some(found), Some(optimal @ 1..)] => (found as f64 / optimal as f64 * BILLION).round() / BILLION,
            _ => return Self::default(),
        };
        Self { cost_ratio: Some(ratio), worst_cost_ratio: Some(ratio), cost_ratio_boards: Some(1) }
    }

    pub fn plus(self, other: Self) -> Self {
        let both = [self, other].into_iter().filter_map(|own| own.cost_ratio.zip(own.cost_ratio_boards));
        let sum: f64 = both.clone().map(|(mean, boards)| (mean * boards as f64 * BILLION).round()).sum();
        let boards = both.map(|(_, boards)| boards).reduce(u64::saturating_add).filter(|&boards| boards > 0);
        let worst_cost_ratio = chain(self.worst_cost_ratio, other.worst_cost_ratio).reduce(f64::max);
        let cost_ratio = boards.map(|boards| sum / (BILLION * boards as f64));
        Self { cost_ratio, worst_cost_ratio, cost_ratio_boards: boards }
    }
}
