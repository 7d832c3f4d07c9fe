//! Erases an engine's type and keeps its puzzle's. `Engine` itself cannot be `dyn`, as it is generic over
//! the observer.

use anyhow::Result;
use gridrace_core::audit::SpaceFault;
use gridrace_core::{Engine, Outcome, Puzzle, Quiet, Run, Sink, Stop, Tally};

/// A run under either observer.
pub(super) enum AnyRun<'a> {
    Quiet(&'a mut Run<Quiet>),
    Tally(&'a mut Run<Tally>),
}

pub(super) trait DynEngine<P: Puzzle>: Send {
    fn solve(
        &mut self,
        puzzle: &P,
        board: &P::Board,
        run: &mut AnyRun<'_>,
        moves: Option<Sink<'_, P::Move>>,
    ) -> Outcome;

    fn memory(&self) -> usize;

    fn audit(&mut self, _: &P, _: &P::Board) -> Result<(), SpaceFault> {
        Ok(())
    }
}

/// Checks the heuristic of an engine of type `E` on one board.
pub(super) type Audit<P, E> = fn(&mut E, &P, &<P as Puzzle>::Board) -> Result<(), SpaceFault>;

pub(super) struct Audited<P: Puzzle, E> {
    pub(super) engine: E,
    pub(super) audit: Audit<P, E>,
}

impl<P: Puzzle, E: Engine<P>> DynEngine<P> for Audited<P, E> {
    fn solve(
        &mut self,
        puzzle: &P,
        board: &P::Board,
        run: &mut AnyRun<'_>,
        moves: Option<Sink<'_, P::Move>>,
    ) -> Outcome {
        match run {
            AnyRun::Quiet(run) => self.engine.solve(puzzle, board, run, moves),
            AnyRun::Tally(run) => self.engine.solve(puzzle, board, run, moves),
        }
    }

    fn memory(&self) -> usize {
        self.engine.memory()
    }

    fn audit(&mut self, puzzle: &P, board: &P::Board) -> Result<(), SpaceFault> {
        (self.audit)(&mut self.engine, puzzle, board)
    }
}

/// Tries each engine in turn until one does not decline.
pub(super) struct FirstThatAccepts<P>(pub(super) Vec<Box<dyn DynEngine<P>>>);

impl<P: Puzzle> DynEngine<P> for FirstThatAccepts<P> {
    fn solve(
        &mut self,
        puzzle: &P,
        board: &P::Board,
        run: &mut AnyRun<'_>,
        mut moves: Option<Sink<'_, P::Move>>,
    ) -> Outcome {
        let mut outcomes = self.0.iter_mut().map(|engine| {
            engine.solve(puzzle, board, run, moves.as_mut().map(|moves| &mut **moves as Sink<'_, P::Move>))
        });
        let accepted = outcomes.find(|outcome| !matches!(outcome, Err(Stop::Declined(_))));
        accepted.unwrap_or_else(|| Err(Stop::declined("no engine accepts the board")))
    }

    fn memory(&self) -> usize {
        self.0.iter().map(|engine| engine.memory()).sum()
    }
}
