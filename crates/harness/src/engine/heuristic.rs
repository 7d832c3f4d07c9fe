//! Any heuristic of a puzzle as one type, so that each search is compiled once for all of them.

use anyhow::Result;
use gridrace_core::{
    Cost, Heuristic, Observer, Parameter, Preparation, Prepared, Puzzle, Run, State, Stop, Tally,
};
use gridrace_engines::{Landmarks, Zero};

/// A bound costs a branch if every puzzle has it, and otherwise a dynamic call.
pub(crate) enum AnyHeuristic<P: Puzzle> {
    Zero(Zero),
    Landmarks(Landmarks),
    Boxed(Box<dyn ErasedHeuristic<P>>),
}

impl<P: Puzzle> Default for AnyHeuristic<P> {
    fn default() -> Self {
        Self::Zero(Zero)
    }
}

/// A [`Heuristic`] that can prepare as a `dyn` too.
pub(crate) trait ErasedHeuristic<P: Puzzle>: Heuristic<P> {
    fn prepare_counting(&mut self, puzzle: &P, map: &P::Board, run: &mut Run<Tally>) -> Preparation;
}

impl<P: Puzzle, H: Heuristic<P>> ErasedHeuristic<P> for H {
    fn prepare_counting(&mut self, puzzle: &P, map: &P::Board, run: &mut Run<Tally>) -> Preparation {
        self.prepare(puzzle, map, run)
    }
}

impl<P: Puzzle> AnyHeuristic<P> {
    /// For all that is called once a board or less.
    fn erased(&self) -> &dyn ErasedHeuristic<P> {
        match self {
            Self::Zero(zero) => zero,
            Self::Landmarks(landmarks) => landmarks,
            Self::Boxed(boxed) => boxed.as_ref(),
        }
    }

    fn erased_mut(&mut self) -> &mut dyn ErasedHeuristic<P> {
        match self {
            Self::Zero(zero) => zero,
            Self::Landmarks(landmarks) => landmarks,
            Self::Boxed(boxed) => boxed.as_mut(),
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
            Self::Boxed(boxed) => boxed.to_goal(space, state),
        }
    }

    #[inline]
    fn from_start(&self, space: &P::Space, state: State) -> Cost {
        match self {
            Self::Zero(zero) => Heuristic::<P>::from_start(zero, space, state),
            Self::Landmarks(landmarks) => Heuristic::<P>::from_start(landmarks, space, state),
            Self::Boxed(boxed) => boxed.from_start(space, state),
        }
    }

    fn is_consistent(&self) -> bool {
        self.erased().is_consistent()
    }

    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        self.erased_mut().parameters()
    }

    fn prepare(&mut self, puzzle: &P, map: &P::Board, run: &mut Run<impl Observer>) -> Preparation {
        run.aside(|run| self.erased_mut().prepare_counting(puzzle, map, run))
    }

    fn adopt(&mut self, prepared: &Prepared) {
        self.erased_mut().adopt(prepared);
    }

    fn memory(&self) -> usize {
        self.erased().memory()
    }
}
