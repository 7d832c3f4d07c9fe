//! The table of `check`.

use gridrace_core::Guarantee;

use super::document::{Document, View};
use super::finding::count_findings;
use super::labels::with_guarantee;
use super::search_figures::cost_ratio;
use super::style::VerdictColour;
use super::table::Table;
use crate::model::LONGEST_REPLAY;
use crate::records::CheckSummary;
use crate::system::units::{counted, grouped};

impl View for CheckSummary {
    fn csv_table(&self) -> Table {
        Table::of_records(&self.engines)
    }

    fn document(&self) -> Document {
        let mut table =
            Table::new(["puzzle", "engine", "covered", "wrong", "declined", "out of budget", "expanded"])
                .numbers_from(2);
        let (mut notes, mut ratios) = (Vec::new(), Vec::new());
        for row in &self.engines {
            let counts = [row.covered, row.wrong, row.declined, row.out_of_budget, row.expanded].map(grouped);
            let engine = with_guarantee(&row.engine, row.guarantee);
            table.add([row.puzzle.clone(), engine.clone()].into_iter().chain(counts));
            if let Some((mean, worst)) = row.cost_ratio.zip(row.worst_cost_ratio)
                && row.guarantee != Guarantee::Optimal
            {
                let [mean, worst] = [mean, worst].map(cost_ratio);
                let (boards, puzzle) = (counted(row.cost_ratios.boards, "board"), &row.puzzle);
                ratios.push(format!(
                    "{engine} on {puzzle}: {mean} the optimal cost over {boards}, {worst} at worst."
                ));
            }
            notes.extend(row.reason.iter().map(|reason| format!("{} declined: {reason}.", row.engine)));
            if row.not_replayed > 0 {
                let (paths, most) = (counted(row.not_replayed, "path"), grouped(LONGEST_REPLAY));
                notes.push(format!("{}: did not replay {paths} past {most} moves.", row.engine));
            }
        }
        let mut document = Document::default();
        document.table(table).notes(notes).notes(ratios).findings(&self.findings);
        let is_conclusive = self.why_no_verdict().is_none() && !self.interrupted;
        document.verdict(VerdictColour::of(!self.findings.is_empty(), is_conclusive), self.verdict());
        document
    }
}

impl CheckSummary {
    fn verdict(&self) -> String {
        let mut parts = vec![format!("Checked {}", counted(self.boards, "board"))];
        let counts = [
            (self.proved, "proved"),
            (self.held_to_expected, "held to an expected answer"),
            (self.unproved, "too large to prove or audit within the budget"),
            (self.unanswered, "answered by no engine"),
        ];
        let counts = counts.into_iter().filter(|&(count, _)| count > 0);
        parts.extend(counts.map(|(count, what)| format!("{} {what}", grouped(count))));
        parts.extend(self.interrupted.then(|| "then interrupted".to_owned()));
        let outcome =
            self.why_no_verdict().map_or(count_findings(self.findings.len()), |_| "no verdict".to_owned());
        format!("{}: {outcome}.", parts.join(", "))
    }
}
