//! One engine's real search of one board, recorded for drawing.

use std::fmt::Display;
use std::num::NonZeroU8;
use std::sync::Arc;

use gridrace_core::{Cell, Run, Size, Tally};
use gridrace_system::catch_panic;

use crate::{AnyEngine, AnyPuzzle, Attempt, Board, LONGEST_REPLAY, PathDrawing};

/// More than any shortest path of the 24-puzzle.
const MOST_LISTED_MOVES: usize = 240;

/// An attempt, with what it explored and walked until it ended or went wrong.
pub struct Trace {
    pub puzzle: Arc<AnyPuzzle>,
    pub attempt: Attempt,
    pub explored: Explored,
    pub path: PathDrawing,
    /// The first moves of the path, as they print.
    pub first_moves: Vec<String>,
}

impl Trace {
    pub fn of(puzzle: &Arc<AnyPuzzle>, engine: &AnyEngine, board: &Board, mut run: Run<Tally>) -> Self {
        let size = puzzle.format.size(board);
        let mut path = PathDrawing::starting_on(size, &puzzle.engines.rules.first_footprint(board));
        let mut first_moves = Vec::new();
        let mut follow = |step: &dyn Display, footprint: &[Cell]| {
            first_moves.extend((first_moves.len() < MOST_LISTED_MOVES).then(|| step.to_string()));
            path.follow(footprint);
            path.moves < LONGEST_REPLAY
        };
        let replayed = catch_panic(|| (engine.make)().replay(board, &mut run, Some(&mut follow)));
        let attempt = Attempt::new(engine, replayed, &run);
        let explored = Explored::new(size, &run.into_trace());
        Self { puzzle: Arc::clone(puzzle), attempt, explored, path, first_moves }
    }
}

/// When a search first came to each cell, in a byte a cell.
pub struct Explored {
    width: usize,
    /// Which of [`Self::STAGES`] equal parts of the order each cell is in, from 1. It is empty if none was explored.
    stages: Vec<Option<NonZeroU8>>,
}

impl Explored {
    /// The number of bands in each kind of picture divides it.
    const STAGES: usize = 144;

    /// `order` has cells of a board of `size`, each once.
    pub fn new(size: Size, order: &[Cell]) -> Self {
        let mut stages = vec![None; if order.is_empty() { 0 } else { size.area() }];
        for (index, cell) in order.iter().enumerate() {
            let stage = index * Self::STAGES / order.len() + 1;
            stages[cell.row * size.width + cell.column] = NonZeroU8::new(stage as u8);
        }
        Self { width: size.width, stages }
    }

    pub fn is_empty(&self) -> bool {
        self.stages.is_empty()
    }

    /// Which of `bands` equal parts of the order `cell` is in, if it was explored.
    pub fn band(&self, cell: Cell, bands: usize) -> Option<usize> {
        let stage = (*self.stages.get(cell.row * self.width + cell.column)?)?;
        Some(usize::from(stage.get() - 1) * bands / Self::STAGES)
    }
}
