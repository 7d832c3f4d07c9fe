//! One instance of an engine, for boards of any puzzle. `Engine` itself cannot be `dyn`, as it is generic over
//! the puzzle and the observer.

use gridrace_core::audit::SpaceFault;
use gridrace_core::{Engine, Outcome, Puzzle, Quiet, Run, Stop, Tally};

use super::board::Board;
use super::limits::SearchLimits;
use super::replay::{ReplayResult, Replayed, Visitor, replay};

/// One instance of an engine, with its scratch memory.
pub(crate) trait Solver: Send {
    /// Solves with no counting and no path. This is what is timed.
    fn solve(&mut self, board: &Board, run: &mut Run<Quiet>) -> Outcome;

    /// Solves with counters and no path.
    fn count(&mut self, board: &Board, run: &mut Run<Tally>) -> Outcome;

    /// Counts, and replays the path under the literal rules.
    fn replay(&mut self, board: &Board, run: &mut Run<Tally>, visit: Option<&mut Visitor>) -> ReplayResult;

    /// Audits the engine's own heuristic, if it has one.
    fn audit(&mut self, _: &Board) -> Result<(), SpaceFault> {
        Ok(())
    }

    fn memory(&self) -> usize;

    /// Solves without counting, unless `limits` cap the expansions, which only a counting run can enforce.
    fn answer(&mut self, board: &Board, limits: &SearchLimits) -> Outcome {
        match limits.budget.max_expanded {
            None => self.solve(board, &mut limits.start(Quiet)),
            Some(_) => self.count(board, &mut limits.start(Tally::default())),
        }
    }
}

pub(super) struct TypedSolver<P: Puzzle, E> {
    pub(super) puzzle: P,
    pub(super) engine: E,
    pub(super) audit: fn(&mut E, &P, &P::Board) -> Result<(), SpaceFault>,
}

impl<P: Puzzle, E: Engine<P>> Solver for TypedSolver<P, E> {
    fn solve(&mut self, board: &Board, run: &mut Run<Quiet>) -> Outcome {
        self.engine.solve(&self.puzzle, board.typed(), run, None)
    }

    fn count(&mut self, board: &Board, run: &mut Run<Tally>) -> Outcome {
        self.engine.solve(&self.puzzle, board.typed(), run, None)
    }

    fn replay(&mut self, board: &Board, run: &mut Run<Tally>, visit: Option<&mut Visitor>) -> ReplayResult {
        let (puzzle, board) = (&self.puzzle, board.typed());
        replay(puzzle, board, |moves| self.engine.solve(puzzle, board, run, Some(moves)), visit)
    }

    fn audit(&mut self, board: &Board) -> Result<(), SpaceFault> {
        (self.audit)(&mut self.engine, &self.puzzle, board.typed())
    }

    fn memory(&self) -> usize {
        self.engine.memory()
    }
}

/// Tries each engine in turn until one does not decline. If all do, the last one's reason stands.
pub(super) struct FirstThatAccepts(pub(super) Vec<Box<dyn Solver>>);

impl FirstThatAccepts {
    fn try_each(&mut self, mut solve: impl FnMut(&mut dyn Solver) -> Outcome) -> Outcome {
        let mut outcome = Err(Stop::declined("there is no engine"));
        for solver in &mut self.0 {
            outcome = solve(solver.as_mut());
            if !matches!(outcome, Err(Stop::Declined(_))) {
                break;
            }
        }
        outcome
    }
}

impl Solver for FirstThatAccepts {
    fn solve(&mut self, board: &Board, run: &mut Run<Quiet>) -> Outcome {
        self.try_each(|solver| solver.solve(board, run))
    }

    fn count(&mut self, board: &Board, run: &mut Run<Tally>) -> Outcome {
        self.try_each(|solver| solver.count(board, run))
    }

    fn replay(
        &mut self,
        board: &Board,
        run: &mut Run<Tally>,
        mut visit: Option<&mut Visitor>,
    ) -> ReplayResult {
        let mut path = Replayed::NoPath;
        let outcome = self.try_each(|solver| {
            let outcome;
            (outcome, path) = solver.replay(board, run, visit.as_deref_mut());
            outcome
        });
        (outcome, path)
    }

    fn memory(&self) -> usize {
        self.0.iter().map(|solver| solver.memory()).sum()
    }
}
