//! What every kind of chart is drawn from, and what it gives.

use std::collections::BTreeMap;

use maud::Markup;

use crate::records::{Results, Row, WorkloadRecord};
use crate::render::report::series_styles::SeriesStyles;

pub(crate) struct Chart {
    /// What its file is named after.
    pub(crate) name: String,
    pub(crate) svg: Markup,
}

/// The results of one puzzle and variant: what engines are compared within.
pub(super) struct PuzzleResults<'a> {
    pub(super) game: String,
    pub(super) workloads: Vec<(&'a WorkloadRecord, Vec<&'a Row>)>,
}

impl<'a> PuzzleResults<'a> {
    pub(super) fn all(results: &'a Results) -> Vec<Self> {
        let mut heats: Vec<Self> = Vec::new();
        for workload in &results.workloads {
            let (game, entry) = (workload.game(), (workload, results.rows_of(workload).collect()));
            match heats.iter_mut().find(|heat| heat.game == game) {
                Some(heat) => heat.workloads.push(entry),
                None => heats.push(Self { game, workloads: vec![entry] }),
            }
        }
        heats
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
