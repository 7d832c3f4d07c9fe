//! What a cross-check covered and found.

use gridrace_harness::{BoardGaps, Finding, Gap, LET_PROOFS_FINISH, Verdict, count_findings};
use gridrace_system::{counted, grouped};
use itertools::chain;
use serde::Serialize;

use crate::Coverage;

#[derive(Default, Serialize)]
pub struct CheckSummary {
    pub boards: u64,
    pub proved: u64,
    /// Boards whose answer was compared with one that came with them.
    pub held_to_expected: u64,
    #[serde(flatten)]
    pub board_gaps: BoardGaps,
    pub interrupted: bool,
    pub engines: Vec<Coverage>,
    pub findings: Vec<Finding>,
    /// Boards whose proof or audit ran out of budget.
    pub unproved: u64,
    /// Boards with too many states for a proof or an audit to be tried.
    #[serde(skip)]
    pub unprovable: u64,
    /// Whether the user asked for a proof or an audit of every board.
    #[serde(skip)]
    pub needs_proofs: bool,
    /// Whether other shards have boards, so that this one need have none.
    #[serde(skip)]
    pub is_shared_out: bool,
}

pub(crate) fn no_board_gap() -> Gap {
    let remedy = "give files that have boards, in the --buckets if you name any";
    Gap::essential("there is no board to check", remedy)
}

impl CheckSummary {
    pub fn verdict(&self) -> Verdict {
        let Self { boards, board_gaps, unproved, .. } = *self;
        let counts = [
            (self.proved, "proved"),
            (self.held_to_expected, "held to an expected answer"),
            (unproved, "too large to prove or audit within the budget"),
        ];
        let counts = counts.into_iter().filter(|&(count, _)| count > 0);
        let evidence: String = counts.map(|(count, what)| format!(", {} {what}", grouped(count))).collect();
        let tested =
            format!("Checked {}{evidence}{}", counted(boards, "board"), board_gaps.sources_of_optima());
        let verdict = Verdict::new(tested, &count_findings(self.findings.len()), !self.findings.is_empty());
        if self.interrupted {
            return verdict.with_gaps([Gap::interrupted()]);
        }
        let has_budget_left = self.engines.iter().all(|row| row.out_of_budget == 0);
        let reason = self.engines.iter().find_map(|row| row.reason.as_deref()).filter(|_| has_budget_left);
        let unfinished = format!("a proof or an audit did not finish on {}", counted(unproved, "board"));
        let lacks_proofs = self.needs_proofs && unproved > 0;
        verdict.with_gaps(chain!(
            (boards == 0 && !self.is_shared_out).then(no_board_gap),
            self.engines.iter().flat_map(Coverage::gaps),
            board_gaps.gaps(boards, reason),
            lacks_proofs.then(|| Gap::partial(unfinished, LET_PROOFS_FINISH)),
            (self.needs_proofs && self.unprovable > 0).then(|| {
                let what = format!(
                    "there are too many states for a proof or an audit on {}",
                    counted(self.unprovable, "board")
                );
                Gap::partial(what, "choose smaller boards, or leave out --prove and --audit")
            }),
        ))
    }
}
