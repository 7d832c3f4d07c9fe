//! Sets several files of results side by side. Rows meet only if they are on the same boards.

use std::collections::{BTreeMap, HashMap};

use gridrace_core::Guarantee;
use indexmap::IndexSet;
use itertools::Itertools;

use crate::{BoardRow, Results, Row, RowStatus, WorkloadRecord, grouped_in_order, match_workloads};

/// The rows of every file, each in one workload and one column.
#[derive(Default)]
pub struct Joined<'a> {
    pub columns: Vec<EngineColumn<'a>>,
    pub workloads: Vec<JoinedWorkload<'a>>,
    /// The rows that are left out, as another file has the same, each with the name of its file.
    pub repeats: Vec<(&'a str, &'a Row)>,
}

/// An engine has a column for each run of it. Files make one run if they add to each other's workloads, and agree on any
/// that they share.
#[derive(Default)]
pub struct EngineColumn<'a> {
    pub engine: &'a str,
    pub guarantee: Guarantee,
    /// From 1.
    pub run: usize,
    pub files: IndexSet<&'a str>,
    /// By the indices of their workloads, each with the name of its file.
    sources: BTreeMap<usize, (&'a str, &'a Row)>,
}

impl<'a> EngineColumn<'a> {
    pub fn rows(&self) -> impl Iterator<Item = &'a Row> {
        self.sources.values().map(|&(_, row)| row)
    }

    /// Whether `rows`, each with the index of its workload, belong to this run and not to another.
    fn is_continued_by(&self, rows: &[(usize, &Row)]) -> bool {
        let shared = rows.iter().filter_map(|(index, row)| Some([self.sources.get(index)?.1, row]));
        let agree = |rows: [&Row; 2]| {
            rows.iter().any(|row| !row.is_finished())
                || (rows[0].expanded, rows[0].generated) == (rows[1].expanded, rows[1].generated)
        };
        shared.clone().count() < rows.len().max(self.sources.len()) && shared.clone().all(agree)
    }
}

pub struct JoinedWorkload<'a> {
    /// As the first file that has these boards describes them.
    pub record: &'a WorkloadRecord,
    /// How many earlier workloads have this name and other boards.
    pub namesakes: usize,
    /// The index and the name of each file that has it.
    pub files: BTreeMap<usize, &'a str>,
    /// By their columns.
    pub cells: BTreeMap<usize, JoinedRow<'a>>,
}

pub struct JoinedRow<'a> {
    /// The name of the file that it is from.
    pub file: &'a str,
    pub row: &'a Row,
    /// Empty without `--per-board`.
    pub boards: Vec<&'a BoardRow>,
}

impl<'a> Joined<'a> {
    /// `files` are each one's name and contents.
    pub fn of(files: &[(&'a str, &'a Results)]) -> Self {
        let mut joined = Self::default();
        let mut namesakes = HashMap::<_, usize>::new();
        for (number, &(file, results)) in files.iter().enumerate() {
            let known = joined.workloads.iter().map(|workload| workload.record).collect_vec();
            let indices = match_workloads(&results.workloads.iter().collect_vec(), &known);
            let mut placed = Vec::new();
            for ((record, rows), index) in results.by_workload().into_iter().zip(indices) {
                let index = index.unwrap_or_else(|| {
                    let earlier = namesakes.entry((&record.puzzle, &record.name)).or_default();
                    let (files, cells) = (BTreeMap::new(), BTreeMap::new());
                    joined.workloads.push(JoinedWorkload { record, namesakes: *earlier, files, cells });
                    *earlier += 1;
                    joined.workloads.len() - 1
                });
                joined.workloads[index].files.insert(number, file);
                placed.extend(rows.into_iter().map(|row| (index, row)));
            }
            let runs = grouped_in_order(placed, |(_, row)| (&row.engine, row.guarantee.to_string()));
            runs.values().for_each(|rows| joined.add(file, rows));
        }
        let boards = files.iter().unique_by(|(file, _)| file).flat_map(|&(file, results)| {
            results.per_board.iter().map(move |own| ([file, &own.puzzle, &own.workload, &own.engine], own))
        });
        let boards = boards.into_group_map();
        for JoinedRow { file, row, boards: own } in
            joined.workloads.iter_mut().flat_map(|own| own.cells.values_mut())
        {
            *own = boards.get(&[*file, &row.puzzle, &row.workload, &row.engine]).cloned().unwrap_or_default();
        }
        joined
    }

    /// Puts the `rows` of one engine in one column. Each comes with the index of its workload.
    fn add(&mut self, file: &'a str, rows: &[(usize, &'a Row)]) {
        let Row { engine, guarantee, .. } = rows[0].1;
        let is_own = |column: &EngineColumn<'_>| column.engine == engine && column.guarantee == *guarantee;
        let own = self.columns.iter().positions(is_own).collect_vec();
        let continued = own.iter().copied().find(|&column| self.columns[column].is_continued_by(rows));
        let column_index = continued.unwrap_or_else(|| {
            let (guarantee, run) = (*guarantee, own.len() + 1);
            self.columns.push(EngineColumn { engine, guarantee, run, ..EngineColumn::default() });
            self.columns.len() - 1
        });
        let column = &mut self.columns[column_index];
        column.files.insert(file);
        for &(index, row) in rows {
            let mut both = column.sources.remove(&index).into_iter().chain([(file, row)]).collect_vec();
            // A run with a larger budget fills a gap, and none hides a wrong answer.
            both.sort_by_key(|(_, row)| (row.status != RowStatus::Wrong, row.status));
            self.repeats.extend(both.drain(1..));
            column.sources.insert(index, both[0]);
            let (file, row) = both[0];
            self.workloads[index].cells.insert(column_index, JoinedRow { file, row, boards: Vec::new() });
        }
    }
}
