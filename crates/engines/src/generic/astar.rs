//! A* on a binary heap.

use gridrace_core::{Cost, Observer, Outcome, Run, Search, Space, State};

use super::best_first::{BestFirst, Priority};

/// Expands states in order of g + h: their cost from the start plus a lower bound on the rest.
///
/// Ties go to the newest entry. Where the bound is exact the search dives straight to the goal, and does
/// not fill the plateau of equally good paths.
///
/// - **Needs:** [`Space::to_goal`]. If that is consistent no state is expanded twice, and otherwise one is
///   reopened whenever a cheaper way to it turns up.
/// - **Time:** under a consistent bound, O(E log E) for the E edges that leave states whose sum is at most the
///   answer.
/// - **Memory:** a label for each state, and a heap entry for each improvement.
#[derive(Clone, Debug, Default)]
pub struct AStar {
    narrow: BestFirst<u32>,
    wide: BestFirst<u64>,
}

#[derive(Clone, Copy)]
struct Sum;

impl Priority for Sum {
    const BOUNDS_THE_ANSWER: bool = true;

    #[inline]
    fn key(self, g: Cost, h: Cost) -> Cost {
        g.saturating_add(h)
    }

    #[inline]
    fn reopens(self) -> bool {
        true
    }
}

impl Search for AStar {
    fn search(
        &mut self,
        space: &mut impl Space,
        run: &mut Run<impl Observer>,
        path: Option<&mut Vec<State>>,
    ) -> Outcome {
        if space.shape().has_narrow_costs() {
            self.narrow.search(Sum, space, run, path)
        } else {
            self.wide.search(Sum, space, run, path)
        }
    }

    fn needs_consistency(&self) -> bool {
        false
    }

    fn memory(&self) -> usize {
        self.narrow.memory() + self.wide.memory()
    }
}
