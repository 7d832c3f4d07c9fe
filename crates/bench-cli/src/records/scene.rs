//! What a picture of a board shows, whatever it is drawn on.

use std::sync::Arc;

use gridrace_core::{Cell, GridFormat, Sketch};
use itertools::Itertools;

use super::attempt::Attempt;
use super::path_drawing::PathDrawing;
use crate::model::AnyPuzzle;

/// A board, with a panel for each engine's search of it.
pub(crate) struct Scene {
    pub(crate) puzzle: Arc<AnyPuzzle>,
    pub(crate) title: String,
    pub(crate) format: GridFormat,
    pub(crate) sketch: Sketch,
    pub(crate) traces: Vec<Trace>,
    /// Whether the panels show what was explored, or only the path.
    pub(crate) shows_search: bool,
}

/// An attempt, with what it explored and walked until it ended or went wrong.
pub(crate) struct Trace {
    pub(crate) attempt: Attempt,
    /// In the order of their first visits.
    pub(crate) explored: Vec<Cell>,
    pub(crate) path: PathDrawing,
}

impl Scene {
    /// Whether an engine is seen to be wrong.
    pub(crate) fn has_finding(&self) -> bool {
        let is_faulty = |Trace { attempt, .. }: &Trace| attempt.outcome.is_err() || attempt.has_wrong_path();
        self.has_disagreement() || self.traces.iter().any(is_faulty)
    }

    pub(crate) fn has_disagreement(&self) -> bool {
        !self.traces.iter().filter_map(|trace| trace.attempt.answer()).all_equal()
    }
}

impl Trace {
    /// Each explored cell, with which of `bands` equal parts of the order it is in.
    pub(crate) fn banded(&self, bands: usize) -> impl Iterator<Item = (Cell, usize)> {
        (0..).zip(&self.explored).map(move |(place, &cell)| (cell, place * bands / self.explored.len()))
    }
}
