//! One instance of an engine, for boards of any puzzle.

use std::fmt::Display;
use std::ops::ControlFlow;

use anyhow::Result;
use gridrace_core::audit::SpaceFault;
use gridrace_core::{Cell, Outcome, Puzzle, Quiet, Run, Sink, Tally};

use super::board::Board;
use super::dyn_engine::{AnyRun, DynEngine};
use super::limits::SearchLimits;
use super::replay::{Replayed, replay, within_replay_limit};

/// Takes each move of a path, with the cells under the piece after it.
pub(crate) type MoveVisitor<'a> = &'a mut dyn FnMut(&dyn Display, &[Cell]) -> ControlFlow<()>;

/// One instance of an engine, with its scratch memory.
pub(crate) trait Solver: Send {
    /// Solves with no counting and no path. This is what is timed.
    fn solve(&mut self, board: &Board, run: &mut Run<Quiet>) -> Outcome;

    /// Solves with counters and no path.
    fn count(&mut self, board: &Board, run: &mut Run<Tally>) -> Outcome;

    /// Counts, and replays the path under the literal rules.
    fn replay(&mut self, board: &Board, run: &mut Run<Tally>) -> (Outcome, Replayed);

    /// Counts, and shows the path to `visit` for as long as it is legal and `visit` wants more.
    fn walk(&mut self, board: &Board, run: &mut Run<Tally>, visit: MoveVisitor<'_>) -> (Outcome, Replayed);

    /// Audits the engine's own heuristic, if it has one.
    fn audit(&mut self, board: &Board) -> Result<(), SpaceFault>;

    fn memory(&self) -> usize;

    /// Solves without counting, unless `limits` cap the expansions, which only a counting run can enforce.
    fn answer(&mut self, board: &Board, limits: &SearchLimits) -> Outcome {
        match limits.budget.max_expanded {
            None => self.solve(board, &mut limits.start(Quiet)),
            Some(_) => self.count(board, &mut limits.start(Tally::default())),
        }
    }
}

pub(super) struct EngineWithPuzzle<P> {
    pub(super) puzzle: P,
    pub(super) engine: Box<dyn DynEngine<P>>,
}

impl<P: Puzzle> Solver for EngineWithPuzzle<P> {
    fn solve(&mut self, board: &Board, run: &mut Run<Quiet>) -> Outcome {
        self.engine.solve(&self.puzzle, board.typed(), &mut AnyRun::Quiet(run), None)
    }

    fn count(&mut self, board: &Board, run: &mut Run<Tally>) -> Outcome {
        self.engine.solve(&self.puzzle, board.typed(), &mut AnyRun::Tally(run), None)
    }

    fn replay(&mut self, board: &Board, run: &mut Run<Tally>) -> (Outcome, Replayed) {
        let solve = |moves: Sink<'_, P::Move>| {
            self.engine.solve(&self.puzzle, board.typed(), &mut AnyRun::Tally(run), Some(moves))
        };
        replay(&self.puzzle, board.typed(), solve, within_replay_limit)
    }

    fn walk(&mut self, board: &Board, run: &mut Run<Tally>, visit: MoveVisitor<'_>) -> (Outcome, Replayed) {
        let solve = |moves: Sink<'_, P::Move>| {
            self.engine.solve(&self.puzzle, board.typed(), &mut AnyRun::Tally(run), Some(moves))
        };
        let mut cells = Vec::new();
        replay(&self.puzzle, board.typed(), solve, |step, replay| {
            cells.clear();
            self.puzzle.footprint(replay.position(), |cell| cells.push(cell));
            visit(&step, &cells)
        })
    }

    fn audit(&mut self, board: &Board) -> Result<(), SpaceFault> {
        self.engine.audit(&self.puzzle, board.typed())
    }

    fn memory(&self) -> usize {
        self.engine.memory()
    }
}
