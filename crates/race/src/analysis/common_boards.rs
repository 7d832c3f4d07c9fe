//! Under a budget, engines are compared on the *common* boards: those on which none of them ran out of it.

use std::collections::{BTreeMap, HashSet};

use gridrace_harness::{CostRatios, SearchCounts};
use itertools::Itertools;

use crate::{BoardRow, JoinedWorkload, Row, RowStatus};

impl JoinedWorkload<'_> {
    /// The figures of `columns` on their common boards, and nothing if there are no such boards. None if the files do
    /// not tell which they are.
    pub(crate) fn common_rows(&self, columns: &[usize]) -> Option<BTreeMap<usize, Row>> {
        let cells = || columns.iter().map(|column| (*column, &self.cells[column]));
        let rows = || cells().map(|(column, cell)| (column, cell.row));
        if rows().all(|(_, row)| row.status != RowStatus::OutOfBudget) {
            return Some(rows().map(|(column, row)| (column, row.clone())).collect());
        }
        if cells().all(|(_, cell)| !cell.boards.is_empty()) {
            let boards = cells().flat_map(|(_, cell)| &cell.boards);
            let unsolved: HashSet<_> =
                boards.filter(|own| own.status == RowStatus::OutOfBudget).map(|own| own.board).collect();
            let totals = cells().filter_map(|(column, cell)| {
                let common = cell.boards.iter().copied().filter(|own| !unsolved.contains(&own.board));
                Some((column, total(cell.row, &common.collect_vec())?))
            });
            return Some(totals.collect());
        }
        // A run sets apart the boards that are common to all of its own engines.
        let is_one_run = self
            .cells
            .iter()
            .all(|(column, cell)| columns.contains(column) || cell.row.status != RowStatus::OutOfBudget)
            && cells().map(|(_, cell)| cell.file).all_equal();
        let common = rows().map(|(column, row)| Some((column, *row.common.clone()?)));
        (is_one_run && rows().all(|(_, row)| row.tells_common_boards()))
            .then(|| common.collect::<Option<_>>().unwrap_or_default())
    }

    /// How many boards the engine of `column` answered rightly, if that is known.
    pub(crate) fn solved(&self, column: usize) -> Option<u64> {
        let cell = &self.cells[&column];
        let solved = cell.boards.iter().filter(|own| own.status == RowStatus::Timed).count() as u64;
        if cell.boards.is_empty() { cell.row.solved() } else { Some(solved) }
    }
}

/// What `row` would be on only these of its `boards`, if there are any.
fn total(row: &Row, boards: &[&BoardRow]) -> Option<Row> {
    let sum = |figure: fn(&BoardRow) -> Option<u64>| {
        boards.iter().try_fold(0_u64, |sum, own| Some(sum.saturating_add(figure(own)?)))
    };
    let ratio =
        |cost_ratio| CostRatios { cost_ratio, worst_cost_ratio: cost_ratio, cost_ratio_boards: Some(1) };
    Some(Row {
        status: boards.iter().map(|own| own.status).max()?,
        boards: boards.len() as u64,
        median_ns: sum(|own| own.median_ns),
        expanded: sum(|own| own.expanded),
        // A board on which nothing was generated has no count.
        generated: boards.iter().filter_map(|own| own.generated).reduce(u64::saturating_add),
        queue_operations: boards.iter().filter_map(|own| own.queue_operations).reduce(u64::saturating_add),
        counts: boards.iter().map(|own| own.counts.clone()).reduce(SearchCounts::plus)?,
        ratios: boards.iter().map(|own| ratio(own.cost_ratio)).fold(CostRatios::default(), CostRatios::plus),
        ..row.blank()
    })
}
