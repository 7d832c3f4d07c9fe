//! A paper's table: a row for each map or folder, a column for each engine, and means per query.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::{Folders, GroupBy, Joined, JoinedWorkload, Mean, Metric, Row, RowStatus, grouped_in_order};

/// What the rows of a table of means are.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum TableRows {
    /// Folders if there are several, and else maps.
    #[default]
    Usual,
    Groups(GroupBy),
    /// The values of the parameter with this key.
    Values(String),
}

/// The means of one puzzle and variant.
pub struct MeanTable {
    /// With its variant, and the choice of queries if all rows share it.
    pub puzzle: String,
    pub by: GroupBy,
    /// The key of the parameter whose values are the rows, if they are.
    pub parameter: Option<String>,
    /// Whether any workload is known to be on one map.
    pub has_maps: bool,
    pub rows: Vec<MeanRow>,
}

/// Every engine that has a cell here was given the same boards.
pub struct MeanRow {
    pub name: String,
    /// Only if another row has the same name: the files that this one is from.
    pub files: Option<Vec<String>>,
    pub boards: u64,
    /// How many of those the means are over. It is fewer if some engine ran out of budget.
    pub averaged_boards: u64,
    /// Whether the files do not tell on which boards the engines ran out of budget.
    pub lacks_single_boards: bool,
    pub workloads: usize,
    /// By their indices in [`Joined::columns`].
    pub cells: BTreeMap<usize, MeanCell>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MeanCell {
    /// With whether it is the best of its row.
    Whole(f64, bool),
    /// Some boards lack the figure, so it does not compare with the others.
    Incomplete(Mean),
    /// The engine's worst status, and on how many of the workloads.
    Failed(RowStatus, usize),
    NoFigure,
}

/// A table for each puzzle and variant. A sweep has one for each folder.
pub fn mean_tables(joined: &Joined<'_>, metric: &Metric, rows: &TableRows) -> Vec<MeanTable> {
    let tables = |(puzzle, workloads): (String, Vec<&JoinedWorkload<'_>>)| {
        let folders = Folders::of(workloads.iter().map(|workload| workload.record));
        let by = match rows {
            TableRows::Groups(by) => *by,
            _ if folders.are_several() => GroupBy::Folder,
            TableRows::Usual => GroupBy::Map,
            TableRows::Values(_) => GroupBy::Puzzle,
        };
        let has_maps = workloads.iter().any(|workload| workload.record.map.is_some());
        let groups = grouped_in_order(workloads, |workload| {
            let columns = workload.cells.keys().copied().collect_vec();
            (folders.group_name(workload.record, by), workload.namesakes, columns)
        });
        let uses = groups.keys().counts_by(|(name, ..)| name);
        let means = groups.iter().map(|((name, ..), group)| mean_row(name, uses[name] > 1, group, metric));
        let puzzle = puzzle + &folders.shared_choice;
        let table = MeanTable { puzzle, by, parameter: None, has_maps, rows: means.collect() };
        if let TableRows::Values(key) = rows { table.by_parameter(joined, key, metric) } else { vec![table] }
    };
    grouped_in_order(&joined.workloads, |workload| workload.record.title())
        .into_iter()
        .flat_map(tables)
        .collect()
}

/// All of `group` have the same columns.
fn mean_row(name: &str, is_name_shared: bool, group: &[&JoinedWorkload<'_>], metric: &Metric) -> MeanRow {
    let boards = group.iter().map(|workload| workload.record.boards).sum();
    let solved = |column: usize| group.iter().map(|workload| workload.solved(column)).sum::<Option<u64>>();
    // An engine that solved nothing would leave no board to compare the others on.
    let compared = group[0].cells.keys().copied().filter(|&column| solved(column) != Some(0)).collect_vec();
    let is_per_board = *metric != Metric::Solved && !metric.is_per_workload();
    let common = group
        .iter()
        .filter(|_| is_per_board)
        .map(|own| own.common_rows(&compared))
        .collect::<Option<Vec<_>>>();
    let lacks_single_boards = common.is_none();
    let common = common.into_iter().flatten().filter(|rows| !rows.is_empty()).collect_vec();
    let common_boards =
        common.iter().filter_map(|rows| Some(rows.values().next()?.boards)).reduce(u64::saturating_add);

    // With no common board, the engines that finished still have means of their own.
    let rows_of = |column: usize| match common_boards {
        Some(_) if compared.contains(&column) => common.iter().map(|rows| &rows[&column]).collect_vec(),
        _ => group.iter().map(|workload| workload.cells[&column].row).collect_vec(),
    };
    let columns = group[0].cells.keys().map(|&column| (column, rows_of(column))).collect_vec();
    let means = columns.iter().filter_map(|(_, rows)| metric.mean(rows.iter().copied()));
    let most_boards = means.map(|mean| mean.boards).max().unwrap_or(0);
    let cell = |column: usize, rows: &[&Row]| {
        let wrong = group.iter().filter(|own| own.cells[&column].row.status == RowStatus::Wrong).count();
        match solved(column).filter(|_| *metric == Metric::Solved) {
            _ if wrong > 0 => MeanCell::Failed(RowStatus::Wrong, wrong),
            Some(solved) => MeanCell::Whole(solved as f64, false),
            None => mean_cell(rows, metric, most_boards),
        }
    };
    // Under a budget the optimum may be unknown too, and then there is no cost ratio.
    let averaged = common_boards
        .filter(|&common| common < boards)
        .map(|common| if most_boards > 0 { most_boards } else { common });
    let files = group.iter().flat_map(|workload| workload.files.values()).unique();
    MeanRow {
        name: name.to_owned(),
        files: is_name_shared.then(|| files.map(|&file| file.to_owned()).collect()),
        boards,
        averaged_boards: averaged.unwrap_or(boards),
        lacks_single_boards,
        workloads: group.len(),
        cells: columns.iter().map(|(column, rows)| (*column, cell(*column, rows))).collect(),
    }
    .with_best_marked(metric)
}

impl MeanRow {
    /// Its name, with its files if another row has that name.
    pub fn title(&self) -> String {
        let Self { name, files, .. } = self;
        files.as_ref().map_or_else(|| name.clone(), |files| format!("{name} ({})", files.join(", ")))
    }

    pub(crate) fn with_best_marked(mut self, metric: &Metric) -> Self {
        let (has_rivals, sign) = (self.cells.len() > 1, if *metric == Metric::Solved { -1.0 } else { 1.0 });
        let scores = self.cells.values().filter_map(|cell| Some(sign * cell.whole()?));
        let best = scores.min_by(f64::total_cmp);
        for cell in self.cells.values_mut() {
            if let MeanCell::Whole(value, is_best) = cell {
                *is_best = has_rivals && Some(sign * *value) == best;
            }
        }
        self
    }
}

impl MeanCell {
    /// The figure, if it compares with the others of its row.
    pub fn whole(self) -> Option<f64> {
        if let Self::Whole(value, _) = self { Some(value) } else { None }
    }
}

/// `most_boards` is the most that any engine has the figure for. An unsolvable board has no cost ratio for any.
fn mean_cell(rows: &[&Row], metric: &Metric, most_boards: u64) -> MeanCell {
    let worst = rows.iter().map(|row| row.status).max().unwrap_or_default();
    if worst != RowStatus::Timed {
        return MeanCell::Failed(worst, rows.iter().filter(|row| row.status == worst).count());
    }
    let is_in_all = *metric == Metric::CostRatio || rows.iter().all(|&row| metric.mean([row]).is_some());
    match metric.mean(rows.iter().copied()) {
        Some(Mean { value, boards }) if is_in_all && boards == most_boards => MeanCell::Whole(value, false),
        Some(mean) => MeanCell::Incomplete(mean),
        None => MeanCell::NoFigure,
    }
}
