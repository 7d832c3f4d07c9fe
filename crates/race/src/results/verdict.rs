//! Whether results cover all that was asked for. It follows from the file alone, so `bench`, `merge` and `compare` agree.

use gridrace_core::Guarantee;
use gridrace_harness::{BoardGaps, Gap, RAISE_BUDGET, Verdict, count_findings};
use gridrace_system::{counted, grouped, share_of};
use itertools::{Itertools, chain};

use crate::{Results, Row, RowStatus, budget_gap, coarse_gap, decline_gap, grouped_in_order, no_board_gap};

impl Results {
    /// The caller adds the gap for partial results, as only it knows the cause. A shard `may_be_empty` if other shards
    /// have the boards.
    pub fn verdict(&self, may_be_empty: bool) -> Verdict {
        let (held, sources) = (self.board_gaps().held_without_proof, self.board_gaps().sources_of_optima());
        let held =
            (held > 0).then(|| format!(", {} held to the file's optimum with no proof", grouped(held)));
        let tested =
            format!("Checked {}{}{sources}", counted(self.boards(), "board"), held.unwrap_or_default());
        let is_empty = self.workloads.is_empty() && !may_be_empty;
        let by_workload = self.by_workload();
        let is_unfinished = |rows: &[&Row]| {
            rows.iter().all(|row| !row.is_finished())
                && rows.iter().any(|row| row.status == RowStatus::OutOfBudget || row.required)
        };
        let unfinished = by_workload.iter().filter(|(_, rows)| is_unfinished(rows)).count();
        let unfinished = share_of(unfinished as u64, by_workload.len() as u64, "workload").map(|share| {
            let what = format!("no engine finished {share}");
            let remedy = format!("{RAISE_BUDGET}, or choose other engines");
            // A problem's answers are its reference's, so they say nothing of the programs.
            let has_answers =
                self.workloads.iter().any(|own| own.reference.is_none() && own.gaps.unanswered < own.boards);
            let is_all = self.results.iter().all(|row| !row.is_finished());
            if is_all && !has_answers { Gap::essential(what, remedy) } else { Gap::partial(what, remedy) }
        });
        let engines = grouped_in_order(&self.results, |row| &row.engine);
        Verdict::new(tested, &self.outcome(), !self.findings.is_empty()).with_gaps(chain!(
            is_empty.then(no_board_gap),
            engines.iter().flat_map(|(engine, rows)| engine_gaps(engine, rows)),
            self.answer_gaps(),
            unfinished,
        ))
    }

    /// The answers that are missing, or that could be wrong unseen.
    pub fn answer_gaps(&self) -> Vec<Gap> {
        let has_budget_left = self.results.iter().all(|row| row.status != RowStatus::OutOfBudget);
        let declined = self.results.iter().find(|row| row.status == RowStatus::Declined && has_budget_left);
        let coarse = self.results.iter().filter(|row| row.coarse_lengths > 0);
        let coarse = grouped_in_order(coarse, |row| &row.engine).into_iter().map(|(engine, rows)| {
            coarse_gap(engine, rows.iter().map(|row| row.coarse_lengths).fold(0, u64::saturating_add))
        });
        let reason = declined.and_then(|row| row.reason.as_deref());
        self.board_gaps().gaps(self.boards(), reason).chain(coarse).collect()
    }

    fn board_gaps(&self) -> BoardGaps {
        self.workloads.iter().map(|workload| workload.gaps).sum()
    }

    fn outcome(&self) -> String {
        if !self.findings.is_empty() {
            return count_findings(self.findings.len());
        }
        if self.workloads.is_empty() || !self.has_two_answers_for_each_board() {
            return "no wrong answer was found".to_owned();
        }
        let given = if self.any_row(|row| !row.is_finished()) { " that they gave" } else { "" };
        if self.any_row(|row| row.guarantee != Guarantee::Optimal) {
            format!("the optimal engines agreed on every answer{given}, and the others kept their guarantees")
        } else {
            format!("the engines agreed on every answer{given}")
        }
    }
}

/// `rows` are all those of `engine`.
fn engine_gaps(engine: &str, rows: &[&Row]) -> impl Iterator<Item = Gap> + use<> {
    let picked = |holds: fn(&Row) -> bool| {
        let own = rows.iter().filter(|row| holds(row)).collect_vec();
        Some((share_of(own.len() as u64, rows.len() as u64, "workload")?, *own[0]))
    };
    let declined = picked(|row| row.required && row.status == RowStatus::Declined)
        .map(|(share, first)| decline_gap(engine, &share, first.reason.as_deref().unwrap_or_default()));
    let is_required = rows.iter().any(|row| row.required && row.status == RowStatus::OutOfBudget);
    let budget = picked(|row| row.status == RowStatus::OutOfBudget)
        .map(|(share, _)| budget_gap(engine, &share, is_required));
    let caching = picked(|row| row.is_caching).map(|(share, first)| {
        let what = format!("{engine} is caching, so it is not ranked on {share}");
        Gap::partial(what, "let it keep nothing from one query to the next").if_asked_for(first.required)
    });
    [declined, budget, caching].into_iter().flatten()
}
