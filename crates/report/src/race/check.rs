//! The table of `check`.

use gridrace_core::Guarantee;
use gridrace_harness::{LONGEST_REPLAY, Verdict};
use gridrace_race::CheckSummary;
use gridrace_system::{counted, grouped};
use serde_json::json;

use crate::{Document, Table, View, cost_ratio, with_guarantee};

impl View for CheckSummary {
    fn csv_table(&self) -> Table {
        Table::of_records(&self.engines)
    }

    fn document(&self) -> Document {
        let figures = ["covered", "wrong", "declined", "out of budget", "expanded"];
        let mut table = Table::with_numbers(&["puzzle", "engine"], figures);
        let (mut notes, mut ratios) = (Vec::new(), Vec::new());
        for row in &self.engines {
            let counts = [row.covered, row.wrong, row.declined, row.out_of_budget].map(grouped);
            let expanded = row.expanded.map_or("-".to_owned(), grouped);
            let engine = with_guarantee(&row.engine, row.guarantee);
            table.add([row.puzzle.clone(), engine.clone()].into_iter().chain(counts).chain([expanded]));
            if let Some((mean, worst)) = row.ratios.cost_ratio.zip(row.ratios.worst_cost_ratio)
                && row.guarantee != Guarantee::Optimal
            {
                let [mean, worst] = [mean, worst].map(cost_ratio);
                let (boards, puzzle) =
                    (counted(row.ratios.cost_ratio_boards.unwrap_or(0), "board"), &row.puzzle);
                let figures = format!("{mean} the optimal cost over {boards}, {worst} at worst");
                ratios.push(format!("{engine} on {puzzle}: {figures}."));
            }
            notes.extend(row.reason.iter().map(|reason| format!("{} declined: {reason}.", row.engine)));
            notes.extend(row.memory_note().map(|note| note + "."));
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
        let mut fields = json!(self);
        (fields["verdict"], fields["gaps"]) = (json!(verdict.ruling()), json!(verdict.gaps()));
        gridrace_system::json(&fields)
    }
}
