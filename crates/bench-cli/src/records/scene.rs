//! What a picture of a board shows, whatever it is drawn on.

use std::num::NonZeroU8;
use std::sync::Arc;

use gridrace_core::{Cell, GridFormat, Size, Sketch, Stop};
use itertools::Itertools;

use super::attempt::Attempt;
use super::path_drawing::PathDrawing;
use super::verdict::{Gap, Verdict};
use crate::model::{AnyPuzzle, contradict};

/// A board, with a panel for each engine's search of it.
pub(crate) struct Scene {
    pub(crate) puzzle: Arc<AnyPuzzle>,
    pub(crate) title: String,
    pub(crate) format: GridFormat,
    pub(crate) sketch: Sketch,
    /// A problem has no engine, and so none.
    pub(crate) traces: Vec<Trace>,
    /// Whether the panels show what was explored, or only the path.
    pub(crate) shows_search: bool,
}

/// An attempt, with what it explored and walked until it ended or went wrong.
pub(crate) struct Trace {
    pub(crate) attempt: Attempt,
    pub(crate) explored: Explored,
    pub(crate) path: PathDrawing,
}

impl Scene {
    /// The trace of each panel. With none, there is one panel of the bare board.
    pub(crate) fn panels(&self) -> Vec<Option<&Trace>> {
        if self.traces.is_empty() { vec![None] } else { self.traces.iter().map(Some).collect() }
    }

    /// An engine may be seen to be wrong, or have declined to search. One that ran out of budget is drawn as far as it
    /// got, which is what a budget asks of a picture.
    pub(crate) fn verdict(&self) -> Verdict {
        let is_faulty = |Trace { attempt, .. }: &Trace| attempt.outcome.is_err() || attempt.has_wrong_path();
        let declines = self.traces.iter().filter_map(|Trace { attempt, .. }| match &attempt.outcome {
            Ok(Err(Stop::Declined(reason))) => Some(Gap::essential(
                format!("{} declined the board", attempt.engine),
                format!("name another engine (it says: {reason})"),
            )),
            _ => None,
        });
        Verdict::finding_if(self.has_disagreement() || self.traces.iter().any(is_faulty)).with_gaps(declines)
    }

    pub(crate) fn has_disagreement(&self) -> bool {
        let claim = |Trace { attempt, .. }: &Trace| Some((attempt.answer()?, attempt.guarantee));
        contradict(&self.traces.iter().filter_map(claim).collect_vec())
    }
}

/// When a search first came to each cell, in a byte a cell.
pub(crate) struct Explored {
    width: usize,
    /// Which of [`Self::STAGES`] equal parts of the order each cell is in, from 1. It is empty if none was explored.
    stages: Vec<Option<NonZeroU8>>,
}

impl Explored {
    /// The number of bands in each kind of picture divides it.
    const STAGES: usize = 144;

    /// `order` has cells of a board of `size`, each once.
    pub(crate) fn new(size: Size, order: &[Cell]) -> Self {
        let mut stages = vec![None; if order.is_empty() { 0 } else { size.area() }];
        for (place, cell) in order.iter().enumerate() {
            stages[cell.row * size.width + cell.column] =
                NonZeroU8::new((place * Self::STAGES / order.len() + 1) as u8);
        }
        Self { width: size.width, stages }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.stages.is_empty()
    }

    /// Which of `bands` equal parts of the order `cell` is in, if it was explored.
    pub(crate) fn band(&self, cell: Cell, bands: usize) -> Option<usize> {
        let stage = (*self.stages.get(cell.row * self.width + cell.column)?)?;
        Some(usize::from(stage.get() - 1) * bands / Self::STAGES)
    }
}
