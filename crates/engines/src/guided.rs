//! A* under a heuristic that is plugged in.

use gridrace_core::audit::{SpaceFault, audit_bound};
use gridrace_core::{Engine, Heuristic, Observer, Outcome, Puzzle, Run, Sink};

use crate::{AStar, OnSpace};

/// [`AStar`] on the puzzle `P`, with the heuristic `H` in place of the space's own lower bound.
pub struct Guided<P: Puzzle, H> {
    astar: OnSpace<P, AStar>,
    heuristic: H,
}

impl<P: Puzzle, H: Heuristic<P>> Default for Guided<P, H> {
    fn default() -> Self {
        Self { astar: OnSpace::default(), heuristic: H::default() }
    }
}

impl<P: Puzzle, H: Heuristic<P>> Guided<P, H> {
    /// Checks that the heuristic is consistent on `board`, and 0 at its goals.
    pub fn audit(&mut self, puzzle: &P, board: &P::Board) -> Result<(), SpaceFault> {
        self.heuristic.load(puzzle, board);
        puzzle.load(board, &mut self.astar.space);
        audit_bound(&mut self.astar.space, |space, state| self.heuristic.to_goal(space, state))
    }
}

impl<P: Puzzle, H: Heuristic<P>> Engine<P> for Guided<P, H> {
    fn solve(
        &mut self,
        puzzle: &P,
        board: &P::Board,
        run: &mut Run<impl Observer>,
        moves: Option<Sink<'_, P::Move>>,
    ) -> Outcome {
        self.heuristic.load(puzzle, board);
        self.astar.solve_by(puzzle, board, moves, |astar, space, path| {
            astar.search_with(space, |space, state| self.heuristic.to_goal(space, state), run, path)
        })
    }

    fn memory(&self) -> usize {
        self.astar.memory() + self.heuristic.memory()
    }
}
