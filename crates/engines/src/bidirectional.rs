//! Search from both ends, in layers of equal cost.

use gridrace_core::{Answer, Cost, Observer, Outcome, Run, Space, State, Stop};

use crate::heap::Heap;
use crate::labels::{Label, Labels, search_by_label_width};

/// Runs Dijkstra forwards from the start and backwards from the goals, always expanding a layer of the half
/// with the smaller frontier.
///
/// The first meeting is not the answer when moves have different costs. Each meeting is a candidate, and the
/// search stops once the two radii (the least costs in the two queues) add up to the best: any path yet
/// unseen has a state that neither half has expanded, and so costs at least their sum.
///
/// - **Needs:** [`Space::predecessors`] and [`Space::goals`].
/// - **Time:** O(E log E) for the E edges within the two radii.
/// - **Memory:** two labels for each state, and an entry for each improvement.
#[derive(Clone, Debug, Default)]
pub struct Bidirectional {
    narrow: Scratch<u32>,
    wide: Scratch<u64>,
}

search_by_label_width!(Bidirectional);

#[derive(Clone, Debug, Default)]
struct Scratch<L: Label> {
    forward: HalfSearch<L>,
    backward: HalfSearch<L>,
}

/// The cheapest path seen so far, and a state on it that both sides have labelled.
struct Meeting {
    cost: Cost,
    state: Option<State>,
}

impl<L: Label> Scratch<L> {
    fn search(
        &mut self,
        space: &mut impl Space,
        run: &mut Run<impl Observer>,
        path: Option<&mut Vec<State>>,
    ) -> Outcome {
        if !space.shape().has_predecessors() {
            return Err(Stop::declined("the puzzle gives no predecessors"));
        }
        let Self { forward, backward } = self;
        run.require_memory(2 * Labels::<L>::memory_for(space.shape().states(), path.is_some()))?;
        forward.reset(space.shape().states(), path.is_some());
        backward.reset(space.shape().states(), path.is_some());
        let mut best = Meeting { cost: Cost::MAX, state: None };
        forward.relax(space.start(), 0, space.start(), backward, &mut best, run);
        space.goals(|goal| backward.relax(goal, 0, goal, forward, &mut best, run));

        while let (Some(forward_radius), Some(backward_radius)) = (forward.heap.peek(), backward.heap.peek())
            && forward_radius + backward_radius < best.cost
        {
            if forward.frontier_size <= backward.frontier_size {
                forward.expand_layer::<true>(
                    forward_radius,
                    backward,
                    backward_radius,
                    &mut best,
                    space,
                    run,
                )?;
            } else {
                backward.expand_layer::<false>(
                    backward_radius,
                    forward,
                    forward_radius,
                    &mut best,
                    space,
                    run,
                )?;
            }
        }

        let Some(meeting) = best.state else { return Ok(Answer::Unsolvable) };
        if let Some(path) = path {
            forward.labels.trace(meeting, Some(path));
            path.extend(backward.labels.ancestors(meeting).skip(1));
        }
        Ok(Answer::Solved(best.cost))
    }

    fn memory(&self) -> usize {
        [&self.forward, &self.backward].iter().map(|half| half.labels.memory() + half.heap.memory()).sum()
    }
}

/// The search from one end.
#[derive(Clone, Debug, Default)]
struct HalfSearch<L: Label> {
    labels: Labels<L>,
    heap: Heap<State>,
    frontier_size: usize,
}

impl<L: Label> HalfSearch<L> {
    fn reset(&mut self, states: usize, keeps_path: bool) {
        self.labels.reset(states, keeps_path);
        self.heap.clear();
        self.frontier_size = 0;
    }

    /// Expands the layer at `radius`, or as much of it as could still beat the best meeting.
    fn expand_layer<const FORWARD: bool>(
        &mut self,
        radius: Cost,
        other: &Self,
        other_radius: Cost,
        best: &mut Meeting,
        space: &mut impl Space,
        run: &mut Run<impl Observer>,
    ) -> Result<(), Stop> {
        while radius + other_radius < best.cost
            && self.heap.peek() == Some(radius)
            && let Some((_, state)) = self.heap.pop()
        {
            run.pop();
            self.frontier_size -= 1;
            if !self.labels.is_current(state, radius) {
                continue;
            }
            run.expand(space, state)?;
            let visit = |_: &_, next, edge| {
                run.generate();
                self.relax(next, radius + edge, state, other, best, run);
            };
            if FORWARD { space.successors(state, visit) } else { space.predecessors(state, visit) }
        }
        Ok(())
    }

    #[inline]
    fn relax(
        &mut self,
        state: State,
        cost: Cost,
        parent: State,
        other: &Self,
        best: &mut Meeting,
        run: &mut Run<impl Observer>,
    ) {
        if self.labels.improve(state, cost, parent) {
            self.heap.push(cost, state);
            self.frontier_size += 1;
            run.push();
            if let Some(rest) = other.labels.get(state)
                && cost + rest < best.cost
            {
                *best = Meeting { cost: cost + rest, state: Some(state) };
            }
        }
    }
}
