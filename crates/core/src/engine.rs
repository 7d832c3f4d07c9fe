//! What a researcher can plug in: an engine for one puzzle, a search for any state space, or a heuristic.

use crate::{
    Cost, Guarantee, Observer, Outcome, Parameter, Preparation, Prepared, Puzzle, Run, Sink, Space, State,
    Stop,
};

/// A shortest-path algorithm for any [`Space`].
///
/// An instance is reused from board to board, on one thread at a time, so it can keep scratch memory.
pub trait Search: Default + Send + 'static {
    /// Finds the least cost from the start of `space` to a goal, or one as good as it [guarantees](Self::guarantee).
    ///
    /// Call [`Run::expand`] before asking for a state's edges, and pass its error on. When the board is
    /// solved and `path` is given, it arrives empty: fill it with the states from the start to the goal.
    fn search(
        &mut self,
        space: &mut impl Space,
        run: &mut Run<impl Observer>,
        path: Option<&mut Vec<State>>,
    ) -> Outcome;

    /// The fields that a user may set, as `NAME:KEY=VALUE`. They are set once, on a new instance.
    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        Vec::new()
    }

    /// What its answers are held to. It may depend on the parameters, and on nothing else.
    fn guarantee(&self) -> Guarantee {
        Guarantee::Optimal
    }

    /// Whether it must decline lower bounds that are admissible but not [consistent](crate::Shape::is_consistent).
    fn needs_consistency(&self) -> bool {
        true
    }

    /// The most bytes that it holds for each state that it reaches, with its queues. On a [stored](crate::Stored)
    /// space this sets how many states fit in the memory budget. Count a cost as 4 bytes if it is kept in so few
    /// wherever it fits.
    fn bytes_per_state(&self) -> usize {
        crate::packed::USUAL_BYTES_PER_STATE
    }

    /// As [`Engine::prepare`], on the space of a map. Its start and goals mean nothing. A [stored](crate::Stored) space
    /// is never prepared.
    fn prepare(&mut self, _space: &mut impl Space, _run: &mut Run<impl Observer>) -> Preparation {
        Ok(None)
    }

    /// As [`Engine::adopt`].
    fn adopt(&mut self, _prepared: &Prepared) {}

    /// The bytes that this instance holds, apart from what was prepared.
    fn memory(&self) -> usize {
        0
    }
}

/// A solver that works on the boards of one puzzle, in any way it likes.
///
/// An instance is reused from board to board, on one thread at a time, so it can keep scratch memory.
pub trait Engine<P: Puzzle>: Default + Send + 'static {
    /// Finds the least cost of solving `board`, or one as good as it [guarantees](Self::guarantee).
    ///
    /// When the board is solved and `moves` is given, send it the path, move by move, until it returns
    /// `Break`.
    fn solve(
        &mut self,
        puzzle: &P,
        board: &P::Board,
        run: &mut Run<impl Observer>,
        moves: Option<Sink<'_, P::Move>>,
    ) -> Outcome;

    /// As [`Search::parameters`].
    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        Vec::new()
    }

    /// As [`Search::guarantee`].
    fn guarantee(&self) -> Guarantee {
        Guarantee::Optimal
    }

    /// Builds a table from `map`, a [board with no query](Puzzle::without_query), off the queries' clock.
    ///
    /// It is called once for each map, on one instance, and never if the puzzle's boards share no map. Return the
    /// table and keep nothing of it. [Poll](Run::poll) `run`, so that budgets hold. It may use rayon.
    fn prepare(&mut self, _puzzle: &P, _map: &P::Board, _run: &mut Run<impl Observer>) -> Preparation {
        Ok(None)
    }

    /// Takes what [`prepare`](Self::prepare) built for the map of the boards that follow. Every instance gets it.
    fn adopt(&mut self, _prepared: &Prepared) {}

    /// The bytes that this instance holds, apart from what was prepared.
    fn memory(&self) -> usize {
        0
    }
}

/// Lower bounds for any search on one puzzle, in place of the space's own.
pub trait Heuristic<P: Puzzle>: Send + 'static {
    /// Gets ready for `board`. The time this takes counts as the engine's.
    fn load(&mut self, puzzle: &P, board: &P::Board);

    /// Follows [`load`](Self::load), with the board's space. It may decline the board.
    fn load_space(&mut self, _space: &P::Space) -> Result<(), Stop> {
        Ok(())
    }

    /// A lower bound, as [`Space::to_goal`] defines it.
    fn to_goal(&self, space: &P::Space, state: State) -> Cost;

    /// A lower bound, as [`Space::from_start`] defines it. By default it is the space's own.
    #[expect(clippy::wrong_self_convention, reason = "it mirrors `to_goal` and converts nothing")]
    fn from_start(&self, space: &P::Space, state: State) -> Cost {
        space.from_start(state)
    }

    /// Whether the bounds are consistent. If not, they must still never exceed the true costs.
    fn is_consistent(&self) -> bool {
        true
    }

    /// As [`Search::parameters`].
    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        Vec::new()
    }

    /// As [`Engine::prepare`].
    fn prepare(&mut self, _puzzle: &P, _map: &P::Board, _run: &mut Run<impl Observer>) -> Preparation
    where
        Self: Sized,
    {
        Ok(None)
    }

    /// As [`Engine::adopt`].
    fn adopt(&mut self, _prepared: &Prepared) {}

    /// The bytes that this instance holds, apart from what was prepared.
    fn memory(&self) -> usize {
        0
    }
}
