//! A* (Hart, Nilsson and Raphael 1968).

use gridrace_core::{Cost, Observer, Outcome, Parameter, Run, Search, Space, State};

use super::best_first::{BestFirst, Priority};
use super::ties::{HIGH_G, TIE_RULES, TiedQueue};

/// Expands states in order of g + h: their cost from the start plus a lower bound on the rest.
///
/// Ties go towards the highest g, as in the papers. Where the bound is exact the search then dives straight to the goal,
/// and does not fill the plateau of equally good paths.
///
/// - **Needs:** [`Space::to_goal`]. If that is consistent no state is expanded twice, and otherwise one is
///   reopened whenever a cheaper way to it turns up.
/// - **Time:** under a consistent bound, O(E log E) for the E edges that leave states whose sum is at most the
///   answer.
/// - **Memory:** a label for each state, and a queue entry for each improvement.
#[derive(Clone, Debug)]
pub struct AStar {
    ties: &'static str,
    narrow: BestFirst<u32, TiedQueue<u32>>,
    wide: BestFirst<u64, TiedQueue<u64>>,
}

impl Default for AStar {
    fn default() -> Self {
        Self { ties: HIGH_G, narrow: BestFirst::default(), wide: BestFirst::default() }
    }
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
            self.narrow.open.choose(self.ties, space.shape());
            self.narrow.search(Sum, space, run, path)
        } else {
            self.wide.open.choose(self.ties, space.shape());
            self.wide.search(Sum, space, run, path)
        }
    }

    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        vec![Parameter::choice(
            "ties",
            "Which of the states with equal g + h goes first",
            &mut self.ties,
            &TIE_RULES,
        )]
    }

    /// A label and a parent, and an entry in a stack that may have just doubled.
    fn bytes_per_state(&self) -> usize {
        24
    }

    fn needs_consistency(&self) -> bool {
        false
    }

    fn memory(&self) -> usize {
        self.narrow.memory() + self.wide.memory()
    }
}
