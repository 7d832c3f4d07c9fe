//! Any heuristic of a puzzle as one type, so that each search is compiled once for all of them.

use anyhow::Result;
use gridrace_core::{
    Cost, Heuristic, Observer, Parameter, Preparation, Prepared, Puzzle, Run, State, Stop, Tally,
};
use gridrace_engines::{Landmarks, Zero};

/// A bound costs a branch if it is built in, and a dynamic call if it is plugged in.
pub(crate) enum AnyHeuristic<P: Puzzle> {
    Zero(Zero),
    Landmarks(Landmarks),
    PluggedIn(Box<dyn ErasedHeuristic<P>>),
}

impl<P: Puzzle> Default for AnyHeuristic<P> {
    fn default() -> Self {
        Self::Zero(Zero)
    }
}

/// [`Heuristic`] in a form that can be `dyn`.
pub(crate) trait ErasedHeuristic<P: Puzzle>: Send {
    fn load(&mut self, puzzle: &P, board: &P::Board);
    fn load_space(&mut self, space: &P::Space) -> Result<(), Stop>;
    fn bound_to_goal(&self, space: &P::Space, state: State) -> Cost;
    fn bound_from_start(&self, space: &P::Space, state: State) -> Cost;
    fn is_consistent(&self) -> bool;
    fn parameters(&mut self) -> Vec<Parameter<'_>>;
    fn prepare(&mut self, puzzle: &P, map: &P::Board, run: &mut Run<Tally>) -> Preparation;
    fn adopt(&mut self, prepared: &Prepared);
    fn memory(&self) -> usize;
}

impl<P: Puzzle, H: Heuristic<P>> ErasedHeuristic<P> for H {
    fn load(&mut self, puzzle: &P, board: &P::Board) {
        Heuristic::load(self, puzzle, board);
    }

    fn load_space(&mut self, space: &P::Space) -> Result<(), Stop> {
        Heuristic::load_space(self, space)
    }

    fn bound_to_goal(&self, space: &P::Space, state: State) -> Cost {
        self.to_goal(space, state)
    }

    fn bound_from_start(&self, space: &P::Space, state: State) -> Cost {
        self.from_start(space, state)
    }

    fn is_consistent(&self) -> bool {
        Heuristic::is_consistent(self)
    }

    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        Heuristic::parameters(self)
    }

    fn prepare(&mut self, puzzle: &P, map: &P::Board, run: &mut Run<Tally>) -> Preparation {
        Heuristic::prepare(self, puzzle, map, run)
    }

    fn adopt(&mut self, prepared: &Prepared) {
        Heuristic::adopt(self, prepared);
    }

    fn memory(&self) -> usize {
        Heuristic::memory(self)
    }
}

impl<P: Puzzle> AnyHeuristic<P> {
    /// For all that is called once a board or less.
    fn erased(&self) -> &dyn ErasedHeuristic<P> {
        match self {
            Self::Zero(zero) => zero,
            Self::Landmarks(landmarks) => landmarks,
            Self::PluggedIn(plugged_in) => plugged_in.as_ref(),
        }
    }

    fn erased_mut(&mut self) -> &mut dyn ErasedHeuristic<P> {
        match self {
            Self::Zero(zero) => zero,
            Self::Landmarks(landmarks) => landmarks,
            Self::PluggedIn(plugged_in) => plugged_in.as_mut(),
        }
    }
}

impl<P: Puzzle> Heuristic<P> for AnyHeuristic<P> {
    fn load(&mut self, puzzle: &P, board: &P::Board) {
        self.erased_mut().load(puzzle, board);
    }

    fn load_space(&mut self, space: &P::Space) -> Result<(), Stop> {
        self.erased_mut().load_space(space)
    }

    #[inline]
    fn to_goal(&self, space: &P::Space, state: State) -> Cost {
        match self {
            Self::Zero(zero) => Heuristic::<P>::to_goal(zero, space, state),
            Self::Landmarks(landmarks) => Heuristic::<P>::to_goal(landmarks, space, state),
            Self::PluggedIn(plugged_in) => plugged_in.bound_to_goal(space, state),
        }
    }

    #[inline]
    fn from_start(&self, space: &P::Space, state: State) -> Cost {
        match self {
            Self::Zero(zero) => Heuristic::<P>::from_start(zero, space, state),
            Self::Landmarks(landmarks) => Heuristic::<P>::from_start(landmarks, space, state),
            Self::PluggedIn(plugged_in) => plugged_in.bound_from_start(space, state),
        }
    }

    fn is_consistent(&self) -> bool {
        self.erased().is_consistent()
    }

    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        self.erased_mut().parameters()
    }

    fn prepare(&mut self, puzzle: &P, map: &P::Board, run: &mut Run<impl Observer>) -> Preparation {
        run.aside(|run| self.erased_mut().prepare(puzzle, map, run))
    }

    fn adopt(&mut self, prepared: &Prepared) {
        self.erased_mut().adopt(prepared);
    }

    fn memory(&self) -> usize {
        self.erased().memory()
    }
}
