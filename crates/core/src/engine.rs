//! The three things that a researcher can plug in to solve a puzzle.

use crate::{Cost, Observer, Outcome, Puzzle, Run, Sink, Space, State};

/// A shortest-path algorithm for any [`Space`].
///
/// An instance is reused from board to board, on one thread at a time, so it can keep scratch memory.
pub trait Search: Default + Send + 'static {
    /// Finds the least cost from the start of `space` to a goal.
    ///
    /// Call [`Run::expand`] before asking for a state's edges, and pass its error on. When the board is
    /// solved and `path` is given, it arrives empty: fill it with the states from the start to the goal.
    fn search(
        &mut self,
        space: &mut impl Space,
        run: &mut Run<impl Observer>,
        path: Option<&mut Vec<State>>,
    ) -> Outcome;

    /// The bytes that this instance holds.
    fn memory(&self) -> usize {
        0
    }
}

/// A solver that works on the boards of one puzzle, in any way it likes.
///
/// An instance is reused from board to board, on one thread at a time, so it can keep scratch memory.
pub trait Engine<P: Puzzle>: Default + Send + 'static {
    /// Finds the least cost of solving `board`.
    ///
    /// When the board is solved and `moves` is given, send it a best path, move by move, until it returns
    /// `Break`.
    fn solve(
        &mut self,
        puzzle: &P,
        board: &P::Board,
        run: &mut Run<impl Observer>,
        moves: Option<Sink<'_, P::Move>>,
    ) -> Outcome;

    /// The bytes that this instance holds.
    fn memory(&self) -> usize {
        0
    }
}

/// A lower bound for A* on one puzzle, in place of the space's own.
pub trait Heuristic<P: Puzzle>: Default + Send + 'static {
    /// Prepares for `board`. The time this takes counts as the engine's.
    fn load(&mut self, puzzle: &P, board: &P::Board);

    /// A consistent lower bound, as [`Space::to_goal`] defines it.
    fn to_goal(&self, space: &P::Space, state: State) -> Cost;

    /// The bytes that this instance holds.
    fn memory(&self) -> usize {
        0
    }
}
