//! The heuristic that knows nothing.

use gridrace_core::{Cost, Heuristic, Puzzle, State};

/// Bounds every cost by 0, in both directions. Under it A* is Dijkstra's algorithm, and MM is the papers' MM0.
#[derive(Clone, Copy, Debug, Default)]
pub struct Zero;

impl<P: Puzzle> Heuristic<P> for Zero {
    fn load(&mut self, _: &P, _: &P::Board) {}

    #[inline]
    fn to_goal(&self, _: &P::Space, _: State) -> Cost {
        0
    }

    #[inline]
    fn from_start(&self, _: &P::Space, _: State) -> Cost {
        0
    }
}
