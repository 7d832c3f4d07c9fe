//! How many boards lack the usual evidence for their answers.

use gridrace_system::share_of;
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
        chain(unanswered, unconfirmed)
    }
}

pub const LET_PROOFS_FINISH: &str =
    "raise --timeout or --max-expanded, or free memory, so that a proof can finish";
