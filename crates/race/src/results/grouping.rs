//! The rows of results by workload and by puzzle, and the same workloads in two files. All take linear time.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use gridrace_core::Guarantee;
use indexmap::IndexMap;
use itertools::{Itertools, chain};

use crate::{Results, Row, WorkloadRecord};

impl Results {
    /// Each workload with its rows.
    pub fn by_workload(&self) -> Vec<WorkloadRows<'_>> {
        let mut rows = self.results.iter().into_group_map_by(|row| (&row.puzzle, &row.workload));
        let workloads = self.workloads.iter();
        workloads.map(|own| (own, rows.remove(&(&own.puzzle, &own.name)).unwrap_or_default())).collect()
    }

    pub fn boards(&self) -> u64 {
        self.workloads.iter().fold(0, |sum, workload| sum.saturating_add(workload.boards))
    }

    pub fn engine_count(&self) -> u64 {
        self.results.iter().map(|row| &row.engine).unique().count() as u64
    }

    pub fn any_row(&self, holds: fn(&Row) -> bool) -> bool {
        self.results.iter().any(holds)
    }

    /// Whether two optimal engines or more finished every workload, so that there were answers to compare. A user's
    /// problem has none: its programs are held to the reference, and may rightly differ.
    pub fn has_two_answers_for_each_board(&self) -> bool {
        let is_answer = |row: &&&Row| row.is_finished() && row.guarantee == Guarantee::Optimal;
        let mut workloads = self.by_workload().into_iter();
        workloads.all(|(own, rows)| own.reference.is_none() && rows.iter().filter(is_answer).count() > 1)
    }

    pub fn by_puzzle(&self) -> Vec<PuzzleResults<'_>> {
        let puzzles = grouped_in_order(self.by_workload(), |(workload, _)| workload.title());
        puzzles.into_iter().map(|(puzzle, workloads)| PuzzleResults { puzzle, workloads }).collect()
    }
}

pub type WorkloadRows<'a> = (&'a WorkloadRecord, Vec<&'a Row>);

/// `items` by their keys, in the order in which the keys first come.
pub fn grouped_in_order<T, K: Hash + Eq>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> IndexMap<K, Vec<T>> {
    let mut groups = IndexMap::<K, Vec<T>>::new();
    items.into_iter().for_each(|item| groups.entry(key(&item)).or_default().push(item));
    groups
}

/// The results of one puzzle and variant. Engines are compared only within these.
pub struct PuzzleResults<'a> {
    pub puzzle: String,
    pub workloads: Vec<WorkloadRows<'a>>,
}

impl<'a> PuzzleResults<'a> {
    pub fn rows(&self) -> impl Iterator<Item = &'a Row> + Clone {
        self.workloads.iter().flat_map(|(_, rows)| rows).copied()
    }
}

/// For each of `wanted`, the index of the one of `known` that has its boards and rules. None is taken twice, and where
/// several would do, a namesake is preferred. A workload is known by its boards, wherever they lay.
pub(crate) fn match_workloads(wanted: &[&WorkloadRecord], known: &[&WorkloadRecord]) -> Vec<Option<usize>> {
    let with_hashes = (0..).zip(known).flat_map(|(index, own)| hashes(own).map(move |hash| (hash, index)));
    let by_hash: HashMap<_, Vec<usize>> = with_hashes.into_group_map();
    let (mut indices, mut taken) = (vec![None; wanted.len()], HashSet::new());
    for needs_name in [true, false] {
        for (record, index) in wanted.iter().zip(&mut indices).filter(|(_, index)| index.is_none()) {
            let mut candidates = hashes(record).filter_map(|hash| by_hash.get(hash)).flatten().copied();
            *index = candidates.find(|&index| {
                let other = known[index];
                (!needs_name || other.name == record.name)
                    && other.has_boards_of(record)
                    && other.title() == record.title()
                    && taken.insert(index)
            });
        }
    }
    indices
}

fn hashes(record: &WorkloadRecord) -> impl Iterator<Item = &String> {
    chain([&record.hash], &record.text_hash)
}
