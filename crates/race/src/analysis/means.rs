//! A paper's table: a row for each map or folder, a column for each engine, and means per query.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::{Folders, GroupBy, Joined, JoinedWorkload, Mean, Metric, Row, RowStatus, grouped_in_order};

/// The means of one puzzle and variant.
pub struct MeanTable {
    /// With its variant, and the choice of queries if all rows share it.
    pub puzzle: String,
    pub by: GroupBy,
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

/// A table for each puzzle and variant. Without `by`, rows are folders if there are several, and else maps.
pub fn mean_tables(joined: &Joined<'_>, metric: &Metric, by: Option<GroupBy>) -> Vec<MeanTable> {
    let table = |(puzzle, workloads): (String, Vec<&JoinedWorkload<'_>>)| {
        let folders = Folders::of(workloads.iter().map(|workload| workload.record));
        let by = by.unwrap_or(if folders.are_several() { GroupBy::Folder } else { GroupBy::Map });
        let has_maps = workloads.iter().any(|workload| workload.record.map.is_some());
        let groups = grouped_in_order(workloads, |workload| {
            let columns = workload.rows.keys().copied().collect_vec();
            (folders.group_name(workload.record, by), workload.namesakes, columns)
        });
        let uses = groups.keys().counts_by(|(name, ..)| name);
        let rows = groups.iter().map(|((name, ..), group)| mean_row(name, uses[name] > 1, group, metric));
        MeanTable { puzzle: puzzle + &folders.shared_choice, by, has_maps, rows: rows.collect() }
    };
    grouped_in_order(&joined.workloads, |workload| workload.record.title()).into_iter().map(table).collect()
}

/// All of `group` have the same columns.
fn mean_row(name: &str, is_name_shared: bool, group: &[&JoinedWorkload<'_>], metric: &Metric) -> MeanRow {
    let rows_of = |column: usize| group.iter().map(|workload| workload.rows[&column]).collect_vec();
    let columns = group[0].rows.keys().map(|&column| (column, rows_of(column))).collect_vec();
    let means = columns.iter().filter_map(|(_, rows)| metric.mean(rows.iter().copied()));
    let most_boards = means.map(|mean| mean.boards).max().unwrap_or(0);
    let mut cells: BTreeMap<_, _> =
        columns.iter().map(|(column, rows)| (*column, cell(rows, metric, most_boards))).collect();
    let whole = cells.values_mut().filter_map(|cell| match cell {
        MeanCell::Whole(value, is_best) => Some((*value, is_best)),
        _ => None,
    });
    for (_, is_best) in whole.min_set_by(|one, other| one.0.total_cmp(&other.0)) {
        *is_best = columns.len() > 1;
    }
    let files = group.iter().flat_map(|workload| workload.files.values()).unique();
    MeanRow {
        name: name.to_owned(),
        files: is_name_shared.then(|| files.map(|&file| file.to_owned()).collect()),
        boards: group.iter().map(|workload| workload.record.boards).sum(),
        workloads: group.len(),
        cells,
    }
}

/// `most_boards` is the most that any engine has the figure for. An unsolvable board has no cost ratio for any.
fn cell(rows: &[&Row], metric: &Metric, most_boards: u64) -> MeanCell {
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
