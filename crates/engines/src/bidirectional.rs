//! Search from both ends, in layers of equal cost.

use gridrace_core::{Cost, Observer, Outcome, Run, Space, State, Stop};

use crate::heap::Heap;
use crate::labels::{Label, search_by_label_width};
use crate::two_ends::{Node, Side, TwoEnds};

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
    ends: TwoEnds<L>,
    frontiers: [Frontier; 2],
}

#[derive(Clone, Debug, Default)]
struct Frontier {
    heap: Heap<State>,
    size: usize,
}

impl Frontier {
    #[inline]
    fn push(&mut self, node: Node) {
        self.heap.push(node.g, node.state);
        self.size += 1;
    }
}

impl<L: Label> Scratch<L> {
    fn search(
        &mut self,
        space: &mut impl Space,
        run: &mut Run<impl Observer>,
        path: Option<&mut Vec<State>>,
    ) -> Outcome {
        for frontier in &mut self.frontiers {
            frontier.heap.clear();
            frontier.size = 0;
        }
        self.ends.begin(space, path.is_some(), run, |side, node| self.frontiers[side as usize].push(node))?;

        while let [Some(forward), Some(backward)] =
            self.frontiers.each_mut().map(|frontier| frontier.heap.peek())
            && forward + backward < self.ends.best
        {
            run.lower_bound(forward + backward);
            if self.frontiers[0].size <= self.frontiers[1].size {
                self.expand_layer::<true>(forward, backward, space, run)?;
            } else {
                self.expand_layer::<false>(backward, forward, space, run)?;
            }
        }
        Ok(self.ends.finish(path))
    }

    /// Expands the layer at `radius`, or as much of it as could still beat the best meeting.
    fn expand_layer<const FORWARD: bool>(
        &mut self,
        radius: Cost,
        other_radius: Cost,
        space: &mut impl Space,
        run: &mut Run<impl Observer>,
    ) -> Result<(), Stop> {
        let side = if FORWARD { Side::Forward } else { Side::Backward };
        let frontier = &mut self.frontiers[side as usize];
        while radius + other_radius < self.ends.best
            && frontier.heap.peek() == Some(radius)
            && let Some((g, state)) = frontier.heap.pop()
        {
            run.pop();
            frontier.size -= 1;
            if !self.ends.is_stale(side, Node { state, g }) {
                self.ends.expand(side, Node { state, g }, space, run, |_, next| frontier.push(next))?;
            }
        }
        Ok(())
    }

    fn memory(&self) -> usize {
        self.ends.memory() + self.frontiers.iter().map(|frontier| frontier.heap.memory()).sum::<usize>()
    }
}
