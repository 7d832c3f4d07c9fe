//! Sets several files of results side by side. Rows meet only if they are on the same boards.

use std::collections::{BTreeMap, HashMap};

use gridrace_core::Guarantee;
use indexmap::IndexSet;
use itertools::Itertools;

use super::grouping::grouped_in_order;
use super::matching::match_workloads;
use super::schema::{Results, Row, RowStatus, WorkloadRecord};

/// The rows of every file, each in one workload and one column.
#[derive(Default)]
pub(crate) struct Joined<'a> {
    pub(crate) columns: Vec<EngineColumn<'a>>,
    pub(super) workloads: Vec<JoinedWorkload<'a>>,
    /// The rows that are left out, as another file has the same, each with the name of its file.
    pub(crate) repeats: Vec<(&'a str, &'a Row)>,
}

/// An engine has a column for each run of it. Files make one run if they add to each other's workloads, and agree on any
/// that they share.
pub(crate) struct EngineColumn<'a> {
    pub(crate) engine: &'a str,
    pub(crate) guarantee: Guarantee,
    /// From 1.
    pub(crate) run: usize,
    pub(crate) files: IndexSet<&'a str>,
    /// By the places of their workloads, each with the name of its file.
    sources: BTreeMap<usize, (&'a str, &'a Row)>,
}

impl<'a> EngineColumn<'a> {
    pub(crate) fn rows(&self) -> impl Iterator<Item = &'a Row> {
        self.sources.values().map(|&(_, row)| row)
    }

    /// Whether `rows`, each with the place of its workload, belong to this run and not to another.
    fn is_continued_by(&self, rows: &[(usize, &Row)]) -> bool {
        let shared =
            rows.iter().filter_map(|(place, row)| Some([self.sources.get(place)?.1, row])).collect_vec();
        let agree = |rows: &[&Row; 2]| {
            rows.iter().any(|row| row.status != RowStatus::Timed)
                || (rows[0].expanded, rows[0].generated) == (rows[1].expanded, rows[1].generated)
        };
        shared.len() < rows.len().max(self.sources.len()) && shared.iter().all(agree)
    }
}

pub(super) struct JoinedWorkload<'a> {
    /// As the first file that has these boards describes them.
    pub(super) record: &'a WorkloadRecord,
    /// How many earlier workloads have this name and other boards.
    pub(super) namesakes: usize,
    /// The place and the name of each file that has it.
    pub(super) files: BTreeMap<usize, &'a str>,
    /// By their columns.
    pub(super) rows: BTreeMap<usize, &'a Row>,
}

impl<'a> Joined<'a> {
    /// `files` are each one's name and contents.
    pub(crate) fn of(files: &[(&'a str, &'a Results)]) -> Self {
        let mut joined = Self::default();
        let mut namesakes = HashMap::<_, usize>::new();
        for (number, &(file, results)) in files.iter().enumerate() {
            let known = joined.workloads.iter().map(|workload| workload.record).collect_vec();
            let places = match_workloads(&results.workloads.iter().collect_vec(), &known);
            let mut placed = Vec::new();
            for ((record, rows), place) in results.by_workload().into_iter().zip(places) {
                let place = place.unwrap_or_else(|| {
                    let earlier = namesakes.entry((&record.puzzle, &record.name)).or_default();
                    let (files, rows) = (BTreeMap::new(), BTreeMap::new());
                    joined.workloads.push(JoinedWorkload { record, namesakes: *earlier, files, rows });
                    *earlier += 1;
                    joined.workloads.len() - 1
                });
                joined.workloads[place].files.insert(number, file);
                placed.extend(rows.into_iter().map(|row| (place, row)));
            }
            let runs = grouped_in_order(placed, |(_, row)| (&row.engine, row.guarantee.to_string()));
            runs.values().for_each(|rows| joined.add(file, rows));
        }
        joined
    }

    /// Puts the `rows` of one engine in one column. Each comes with the place of its workload.
    fn add(&mut self, file: &'a str, rows: &[(usize, &'a Row)]) {
        let Row { engine, guarantee, .. } = rows[0].1;
        let is_own = |column: &EngineColumn<'_>| column.engine == engine && column.guarantee == *guarantee;
        let own = self.columns.iter().positions(is_own).collect_vec();
        let continued = own.iter().copied().find(|&column| self.columns[column].is_continued_by(rows));
        let place_of_column = continued.unwrap_or_else(|| {
            let (files, sources) = (IndexSet::new(), BTreeMap::new());
            self.columns.push(EngineColumn {
                engine,
                guarantee: *guarantee,
                run: own.len() + 1,
                files,
                sources,
            });
            self.columns.len() - 1
        });
        let column = &mut self.columns[place_of_column];
        column.files.insert(file);
        for &(place, row) in rows {
            let mut both = column.sources.remove(&place).into_iter().chain([(file, row)]).collect_vec();
            // A run with a larger budget fills a gap, and none hides a wrong answer.
            both.sort_by_key(|(_, row)| (row.status != RowStatus::Wrong, row.status));
            self.repeats.extend(both.drain(1..));
            column.sources.insert(place, both[0]);
            self.workloads[place].rows.insert(place_of_column, both[0].1);
        }
    }
}
