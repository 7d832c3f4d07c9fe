//! What a cross-check covered and found.

use itertools::chain;
use serde::{Deserialize, Serialize};

use super::coverage::Coverage;
use super::finding::{Finding, count_findings};
use super::verdict::{Gap, RAISE_BUDGET, Verdict};
use crate::system::units::{counted, grouped};

#[derive(Default, Serialize)]
pub(crate) struct CheckSummary {
    pub(crate) boards: u64,
    pub(crate) proved: u64,
    /// Boards whose answer was compared with one that came with them.
    pub(crate) held_to_expected: u64,
    #[serde(flatten)]
    pub(crate) board_gaps: BoardGaps,
    pub(crate) interrupted: bool,
    pub(crate) engines: Vec<Coverage>,
    pub(crate) findings: Vec<Finding>,
    /// Boards whose proof or audit ran out of budget.
    pub(crate) unproved: u64,
    /// Whether the user asked for a proof or an audit of every board.
    #[serde(skip)]
    pub(crate) needs_proofs: bool,
    /// Whether other shards have boards, so that this one need have none.
    #[serde(skip)]
    pub(crate) is_shared_out: bool,
}

/// How many boards lack the usual evidence for their answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct BoardGaps {
    /// No engine answered them.
    pub(crate) unanswered: u64,
    /// Neither a proof, nor a second optimal engine, nor the file confirms the answers.
    pub(crate) unconfirmed: u64,
    /// The engines were held to the file's answer, as no proof finished.
    pub(crate) held_without_proof: u64,
}

impl BoardGaps {
    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            unanswered: self.unanswered.saturating_add(other.unanswered),
            unconfirmed: self.unconfirmed.saturating_add(other.unconfirmed),
            held_without_proof: self.held_without_proof.saturating_add(other.held_without_proof),
        }
    }

    /// Out of `boards` in all. `reason` is why the engines declined, if none ran out of budget.
    pub(super) fn gaps(self, boards: u64, reason: Option<&str>) -> impl Iterator<Item = Gap> + use<> {
        let share =
            |count: u64| (count > 0).then(|| format!("{} of {}", grouped(count), counted(boards, "board")));
        let remedy = reason.map_or(format!("{RAISE_BUDGET}, or name other engines"), |reason| {
            format!("name other engines (one says: {reason})")
        });
        let unanswered = match share(self.unanswered) {
            Some(_) if self.unanswered == boards => {
                Some(Gap::essential("no engine answered any board", remedy))
            }
            share => share.map(|share| Gap::partial(format!("no engine answered {share}"), remedy)),
        };
        let unconfirmed = share(self.unconfirmed)
            .map(|share| Gap::partial(format!("no answer could be proved on {share}"), let_proofs_finish()));
        chain(unanswered, unconfirmed)
    }
}

fn let_proofs_finish() -> String {
    format!("{RAISE_BUDGET}, or free memory, so that a proof can finish")
}

pub(super) fn no_board_gap() -> Gap {
    Gap::essential(
        "there is no board to check",
        "give files that have boards, in the --buckets if you name any",
    )
}

impl CheckSummary {
    pub(crate) fn verdict(&self) -> Verdict {
        let Self { boards, board_gaps, unproved, .. } = *self;
        let counts = [
            (self.proved, "proved"),
            (self.held_to_expected, "held to an expected answer"),
            (unproved, "too large to prove or audit within the budget"),
        ];
        let counts = counts.into_iter().filter(|&(count, _)| count > 0);
        let evidence: String = counts.map(|(count, what)| format!(", {} {what}", grouped(count))).collect();
        let tested = format!("Checked {}{evidence}", counted(boards, "board"));
        let verdict = Verdict::new(tested, &count_findings(self.findings.len()), !self.findings.is_empty());
        if self.interrupted {
            return verdict.with_gaps([Gap::interrupted()]);
        }
        let has_budget_left = self.engines.iter().all(|row| row.out_of_budget == 0);
        let reason = self.engines.iter().find_map(|row| row.reason.as_deref()).filter(|_| has_budget_left);
        let unfinished = format!("a proof or an audit did not finish on {}", counted(unproved, "board"));
        let proofs =
            (self.needs_proofs && unproved > 0).then(|| Gap::partial(unfinished, let_proofs_finish()));
        verdict.with_gaps(chain!(
            (boards == 0 && !self.is_shared_out).then(no_board_gap),
            self.engines.iter().flat_map(Coverage::gaps),
            board_gaps.gaps(boards, reason),
            proofs,
        ))
    }
}
