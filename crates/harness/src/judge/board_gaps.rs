//! How many boards lack the usual evidence for their answers.

use gridrace_system::{grouped, share_of};
use itertools::chain;
use serde::{Deserialize, Serialize};

use crate::{Gap, RAISE_BUDGET};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, derive_more::Add, derive_more::Sum, Serialize, Deserialize,
)]
#[serde(default)]
pub struct BoardGaps {
    /// No engine answered them.
    pub unanswered: u64,
    /// Neither a proof, nor a second optimal engine, nor the file confirms the answers.
    pub unconfirmed: u64,
    /// The engines were held to the file's answer, as no proof finished.
    pub held_without_proof: u64,
    /// These three count boards with too many states for a proof. The optimum is the one that optimal engines agree on.
    #[serde(skip_serializing_if = "is_zero")]
    pub optimum_by_agreement: u64,
    /// The optimum is the answer of one built-in optimal engine.
    #[serde(skip_serializing_if = "is_zero")]
    pub optimum_by_one_engine: u64,
    /// Engines answered, and nothing tells the optimum.
    #[serde(skip_serializing_if = "is_zero")]
    pub optimum_unknown: u64,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl BoardGaps {
    /// Out of `boards` in all. `reason` is why the engines declined, if none ran out of budget.
    pub fn gaps(self, boards: u64, reason: Option<&str>) -> impl Iterator<Item = Gap> + use<> {
        let share = |count: u64| share_of(count, boards, "board");
        let declined = reason.map(|reason| format!("name other engines (one says: {reason})"));
        let remedy = declined.unwrap_or(format!("{RAISE_BUDGET}, or name other engines"));
        let unanswered = share(self.unanswered).map(|share| match self.unanswered == boards {
            true => Gap::essential("no engine answered any board", remedy),
            false => Gap::partial(format!("no engine answered {share}"), remedy),
        });
        let unconfirmed = share(self.unconfirmed)
            .map(|share| Gap::partial(format!("no answer could be proved on {share}"), LET_PROOFS_FINISH));
        let remedy = "put the optimal costs in an `.ans` file, or give a higher --timeout or --max-expanded";
        let unknown = share(self.optimum_unknown)
            .map(|share| Gap::partial(format!("the optimum of {share} is not known"), remedy));
        chain!(unanswered, unconfirmed, unknown)
    }

    /// Where the optima come from that no proof and no file gave, as phrases that each begin with a comma.
    pub fn sources_of_optima(self) -> String {
        let counts = [
            (self.optimum_by_agreement, "from optimal engines that agree"),
            (self.optimum_by_one_engine, "from one built-in engine"),
        ];
        let counts = counts.into_iter().filter(|&(count, _)| count > 0);
        counts.map(|(count, source)| format!(", {} with the optimum {source}", grouped(count))).collect()
    }
}

pub const LET_PROOFS_FINISH: &str =
    "raise --timeout or --max-expanded, or free memory, so that a proof can finish";
