//! The rows of results by workload and by puzzle, in time linear in their number.

use std::hash::Hash;

use gridrace_core::Guarantee;
use indexmap::IndexMap;
use itertools::Itertools;

use super::folders::Folders;
use super::schema::{Results, Row, RowStatus, WorkloadRecord};

impl Results {
    /// Each workload with its rows.
    pub(crate) fn by_workload(&self) -> Vec<WorkloadRows<'_>> {
        let mut rows = self.results.iter().into_group_map_by(|row| (&row.puzzle, &row.workload));
        self.workloads
            .iter()
            .map(|own| (own, rows.remove(&(&own.puzzle, &own.name)).unwrap_or_default()))
            .collect()
    }

    pub(crate) fn boards(&self) -> u64 {
        self.workloads.iter().fold(0, |sum, workload| sum.saturating_add(workload.boards))
    }

    pub(crate) fn engine_count(&self) -> u64 {
        self.results.iter().map(|row| &row.engine).unique().count() as u64
    }

    pub(crate) fn any_row(&self, holds: fn(&Row) -> bool) -> bool {
        self.results.iter().any(holds)
    }

    /// Whether two optimal engines or more finished every workload, so that there were answers to compare. A user's
    /// problem has none: its programs are held to the reference, and may rightly differ.
    pub(super) fn has_two_answers_for_each_board(&self) -> bool {
        let is_answer = |row: &&&Row| row.status == RowStatus::Timed && row.guarantee == Guarantee::Optimal;
        self.by_workload()
            .iter()
            .all(|(workload, rows)| workload.reference.is_none() && rows.iter().filter(is_answer).count() > 1)
    }

    pub(crate) fn by_puzzle(&self) -> Vec<PuzzleResults<'_>> {
        let puzzles = grouped_in_order(self.by_workload(), |(workload, _)| workload.title());
        puzzles.into_iter().map(|(puzzle, workloads)| PuzzleResults { puzzle, workloads }).collect()
    }
}

pub(crate) type WorkloadRows<'a> = (&'a WorkloadRecord, Vec<&'a Row>);

/// `items` by their keys, in the order in which the keys first come.
pub(super) fn grouped_in_order<T, K: Hash + Eq>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> IndexMap<K, Vec<T>> {
    let mut groups = IndexMap::<K, Vec<T>>::new();
    items.into_iter().for_each(|item| groups.entry(key(&item)).or_default().push(item));
    groups
}

/// The results of one puzzle and variant. Engines are compared only within these.
pub(crate) struct PuzzleResults<'a> {
    pub(crate) puzzle: String,
    pub(crate) workloads: Vec<WorkloadRows<'a>>,
}

impl<'a> PuzzleResults<'a> {
    pub(crate) fn has_several_folders(&self) -> bool {
        Folders::of(self.workloads.iter().map(|&(workload, _)| workload)).are_several()
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &'a Row> + Clone {
        self.workloads.iter().flat_map(|(_, rows)| rows).copied()
    }
}
