//! The table of `check`.

use gridrace_core::Guarantee;
use serde::Serialize;

use super::document::{Document, View};
use super::labels::with_guarantee;
use super::search_figures::cost_ratio;
use super::table::Table;
use crate::model::LONGEST_REPLAY;
use crate::records::{CheckSummary, Ruling, Verdict};
use crate::system::output::json;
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
            let counts = [row.covered, row.wrong, row.declined, row.out_of_budget].map(grouped);
            let expanded = row.expanded.map_or("-".to_owned(), grouped);
            let engine = with_guarantee(&row.engine, row.guarantee);
            table.add([row.puzzle.clone(), engine.clone()].into_iter().chain(counts).chain([expanded]));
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
        document
    }

    fn json(&self, verdict: &Verdict) -> String {
        #[derive(Serialize)]
        struct WithVerdict<'a> {
            #[serde(flatten)]
            summary: &'a CheckSummary,
            verdict: Ruling,
            gaps: Vec<String>,
        }
        json(&WithVerdict { summary: self, verdict: verdict.ruling(), gaps: verdict.gaps() })
    }
}
