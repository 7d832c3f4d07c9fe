//! What every kind of chart is drawn from, and what it gives.

use std::collections::BTreeMap;

use itertools::Itertools;
use maud::Markup;

use crate::records::{Results, Row, WorkloadRecord};
use crate::render::report::series_styles::SeriesStyles;

pub(crate) struct Chart {
    /// What its file is named after.
    pub(crate) name: String,
    pub(crate) svg: Markup,
}

/// The results of one puzzle and variant. Engines are compared only within these.
pub(super) struct PuzzleResults<'a> {
    pub(super) puzzle: String,
    pub(super) workloads: Vec<(&'a WorkloadRecord, Vec<&'a Row>)>,
}

impl<'a> PuzzleResults<'a> {
    pub(super) fn all(results: &'a Results) -> Vec<Self> {
        let of_puzzle = |puzzle: String| {
            let own = results.workloads.iter().filter(|workload| workload.title() == puzzle);
            Self {
                workloads: own.map(|workload| (workload, results.rows_of(workload).collect())).collect(),
                puzzle,
            }
        };
        results.workloads.iter().map(WorkloadRecord::title).unique().map(of_puzzle).collect()
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = &'a Row> + Clone {
        self.workloads.iter().flat_map(|(_, rows)| rows).copied()
    }

    /// The engines with a row that `is_drawn`, each once.
    pub(super) fn engines(&self, styles: &SeriesStyles, is_drawn: impl Fn(&Row) -> bool) -> Vec<&'a str> {
        let engines =
            self.rows().filter(|row| is_drawn(row)).map(|row| (styles.place(&row.engine), &*row.engine));
        BTreeMap::from_iter(engines).into_values().collect()
    }
}

/// A legend of names alone.
pub(super) fn names<'a>(engines: &[&'a str]) -> impl Iterator<Item = (&'a str, String)> {
    engines.iter().map(|&engine| (engine, String::new()))
}
