//! One instance of an engine, for boards of any puzzle.

use std::fmt::Display;
use std::ops::ControlFlow;

use anyhow::Result;
use gridrace_core::audit::SpaceFault;
use gridrace_core::{
    Answer, Budget, Cell, Cost, Observer, Outcome, PathFault, Puzzle, Quiet, Replay, Run, Sink, Tally,
    VectorLevel,
};

use super::board::Board;
use super::engine::{AnyRun, DynEngine};
use crate::system::interrupt;

/// The most moves that are replayed. A path can have 10^11.
pub(crate) const LONGEST_REPLAY: u64 = 50_000_000;

/// What every run of a command is held to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SearchLimits {
    pub(crate) budget: Budget,
    pub(crate) vector_level: VectorLevel,
}

impl SearchLimits {
    /// No budget but the user's patience.
    pub(crate) fn unbounded(vector_level: VectorLevel) -> Self {
        let mut budget = Budget::default();
        budget.interrupt = Some(&interrupt::REQUESTED);
        Self { budget, vector_level }
    }

    pub(crate) fn start<O: Observer>(&self, observer: O) -> Run<O> {
        Run::new(observer, self.budget).with_vector_level(self.vector_level)
    }
}

/// What the literal rules made of a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Replayed {
    /// The engine claimed no solution.
    NoPath,
    Legal(Cost),
    /// Legal for its first [`LONGEST_REPLAY`] moves, or until the user interrupted.
    TooLong,
    Faulty(PathFault),
}

/// Takes each move of a path, with the cells under the piece after it.
pub(crate) type MoveVisitor<'a> = &'a mut dyn FnMut(&dyn Display, &[Cell]) -> ControlFlow<()>;

pub(crate) trait Solver: Send {
    /// Solves with no counting and no path. This is what is timed.
    fn solve(&mut self, board: &Board, run: &mut Run<Quiet>) -> Outcome;

    fn count(&mut self, board: &Board, run: &mut Run<Tally>) -> Outcome;

    /// Counts, and holds the path to the literal rules.
    fn replay(&mut self, board: &Board, run: &mut Run<Tally>) -> (Outcome, Replayed);

    /// Counts, and shows the path to `visit` for as long as it is legal and `visit` wants more.
    fn walk(&mut self, board: &Board, run: &mut Run<Tally>, visit: MoveVisitor<'_>) -> (Outcome, Replayed);

    /// Audits the heuristic that the engine brings, if it brings one.
    fn audit(&mut self, board: &Board) -> Result<(), SpaceFault>;

    fn memory(&self) -> usize;

    /// Solves as fast as `limits` allow: only a counting run can stop at a number of expansions.
    fn answer(&mut self, board: &Board, limits: &SearchLimits) -> Outcome {
        match limits.budget.max_expanded {
            None => self.solve(board, &mut limits.start(Quiet)),
            Some(_) => self.count(board, &mut limits.start(Tally::default())),
        }
    }
}

pub(super) struct Bound<P> {
    pub(super) puzzle: P,
    pub(super) engine: Box<dyn DynEngine<P>>,
}

impl<P: Puzzle> Solver for Bound<P> {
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

pub(super) fn within_replay_limit<P: Puzzle>(_: P::Move, replay: &Replay<'_, P>) -> ControlFlow<()> {
    if replay.moves() < LONGEST_REPLAY && !interrupt::is_requested() {
        ControlFlow::Continue(())
    } else {
        ControlFlow::Break(())
    }
}

/// Plays the moves that `solve` sends, and asks `go_on` after each.
pub(super) fn replay<P: Puzzle>(
    puzzle: &P,
    board: &P::Board,
    solve: impl FnOnce(Sink<'_, P::Move>) -> Outcome,
    mut go_on: impl FnMut(P::Move, &Replay<'_, P>) -> ControlFlow<()>,
) -> (Outcome, Replayed) {
    let mut replay = Replay::new(puzzle, board);
    let mut cut_short = None;
    let outcome = solve(&mut |step| {
        if cut_short.is_none() {
            cut_short = match replay.play(step) {
                Ok(()) => go_on(step, &replay).break_value().map(|()| Replayed::TooLong),
                Err(fault) => Some(Replayed::Faulty(fault)),
            };
        }
        if cut_short.is_none() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    let replayed = match outcome {
        Ok(Answer::Solved(_)) => {
            cut_short.unwrap_or_else(|| replay.finish().map_or_else(Replayed::Faulty, Replayed::Legal))
        }
        _ => Replayed::NoPath,
    };
    (outcome, replayed)
}
