//! A* on a binary heap.

use gridrace_core::{Answer, Cost, Observer, Outcome, Run, Search, Space, State, Stop};

use crate::heap::Heap;
use crate::labels::{Label, Labels, check_state_count, fits_narrow};

/// Expands states in order of their cost from the start plus a lower bound on the rest.
///
/// Ties go to the newest entry. Where the bound is exact the search dives straight to the goal, and does
/// not fill the plateau of equally good paths.
///
/// - **Needs:** a consistent [`Space::to_goal`], so that no state is expanded twice.
/// - **Time:** O(E log E) for the E edges that leave states whose sum is at most the answer.
/// - **Memory:** a label for each state, and a heap entry for each improvement.
#[derive(Clone, Debug, Default)]
pub struct AStar {
    narrow: Scratch<u32>,
    wide: Scratch<u64>,
}

impl AStar {
    /// Searches under `to_goal` in place of the space's own bound.
    pub(crate) fn search_with<S: Space>(
        &mut self,
        space: &mut S,
        to_goal: impl Fn(&S, State) -> Cost,
        run: &mut Run<impl Observer>,
        path: Option<&mut Vec<State>>,
    ) -> Outcome {
        check_state_count(space.shape().states())?;
        if fits_narrow(space.shape()) {
            self.narrow.search(space, to_goal, run, path)
        } else {
            self.wide.search(space, to_goal, run, path)
        }
    }
}

impl Search for AStar {
    fn search(
        &mut self,
        space: &mut impl Space,
        run: &mut Run<impl Observer>,
        path: Option<&mut Vec<State>>,
    ) -> Outcome {
        if !space.shape().has_to_goal() {
            return Err(Stop::declined("the puzzle gives no lower bound to the goal"));
        }
        self.search_with(
            space,
            #[inline(always)]
            |space, state| space.to_goal(state),
            run,
            path,
        )
    }

    fn memory(&self) -> usize {
        self.narrow.memory() + self.wide.memory()
    }
}

#[derive(Clone, Debug, Default)]
struct Scratch<L: Label> {
    labels: Labels<L>,
    heap: Heap<(State, L)>,
}

impl<L: Label> Scratch<L> {
    fn search<S: Space>(
        &mut self,
        space: &mut S,
        to_goal: impl Fn(&S, State) -> Cost,
        run: &mut Run<impl Observer>,
        path: Option<&mut Vec<State>>,
    ) -> Outcome {
        let Self { labels, heap } = self;
        run.require_memory(Labels::<L>::memory_for(space.shape().states(), path.is_some()))?;
        labels.reset(space.shape().states(), path.is_some());
        heap.clear();
        labels.improve(space.start(), 0, space.start());
        heap.push(0, (space.start(), L::of(0)));
        run.push();

        while let Some((_, (state, label))) = heap.pop() {
            run.pop();
            let cost = label.into();
            if !labels.is_current(state, cost) {
                continue;
            }
            if space.is_goal(state) {
                labels.trace(state, path);
                return Ok(Answer::Solved(cost));
            }
            run.expand(space, state)?;
            space.successors(state, |space, next, edge| {
                run.generate();
                if labels.improve(next, cost + edge, state) {
                    heap.push((cost + edge).saturating_add(to_goal(space, next)), (next, L::of(cost + edge)));
                    run.push();
                }
            });
        }
        Ok(Answer::Unsolvable)
    }

    fn memory(&self) -> usize {
        self.labels.memory() + self.heap.memory()
    }
}
