//! Greedy best-first search (Doran and Michie 1966).

use gridrace_core::{Cost, Guarantee, Observer, Outcome, Run, Search, Space, State};

use super::best_first::{BYTES_PER_STATE_ON_HEAP, BestFirst, Priority};

/// Expands the state that looks nearest to a goal, whatever it cost to get there. It finds a path if there is one.
///
/// An open state takes a cheaper parent when one turns up, and a closed one does not.
///
/// - **Needs:** [`Space::to_goal`].
/// - **Time:** O(E log E) for the E edges that it looks at.
/// - **Memory:** a label for each state, and a heap entry for each improvement.
#[derive(Clone, Debug, Default)]
pub struct Greedy {
    best_first: BestFirst,
}

#[derive(Clone, Copy)]
struct BoundAlone;

impl Priority for BoundAlone {
    #[inline]
    fn key(self, _: Cost, h: Cost) -> Cost {
        h
    }

    #[inline]
    fn reopens(self) -> bool {
        false
    }
}

impl Search for Greedy {
    fn search(
        &mut self,
        space: &mut impl Space,
        run: &mut Run<impl Observer>,
        path: Option<&mut Vec<State>>,
    ) -> Outcome {
        self.best_first.search(BoundAlone, space, run, path)
    }

    fn guarantee(&self) -> Guarantee {
        Guarantee::AnyPath
    }

    fn bytes_per_state(&self) -> usize {
        BYTES_PER_STATE_ON_HEAP
    }

    fn needs_consistency(&self) -> bool {
        false
    }

    fn memory(&self) -> usize {
        self.best_first.memory()
    }
}
