//! Search from both ends, in layers of equal cost.

use gridrace_core::{Cost, Observer, Outcome, Run, Space, State, Stop};

use super::two_ends::{Node, Queue, Side, TwoEnds};
use crate::storage::{Label, search_by_label_width};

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
    frontiers: [Queue<State>; 2],
}

impl<L: Label> Scratch<L> {
    fn search(
        &mut self,
        space: &mut impl Space,
        run: &mut Run<impl Observer>,
        path: Option<&mut Vec<State>>,
    ) -> Outcome {
        self.frontiers.iter_mut().for_each(Queue::clear);
        self.ends.begin(space, path.is_some(), run, |side, node| {
            self.frontiers[side as usize].push(node.g, node.state)
        })?;

        while let [Some(forward), Some(backward)] = self.frontiers.each_mut().map(Queue::peek)
            && forward + backward < self.ends.best
        {
            run.lower_bound(forward + backward);
            if self.frontiers[0].length <= self.frontiers[1].length {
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
        while radius + other_radius < self.ends.best && frontier.peek() == Some(radius) {
            let node = Node { state: frontier.take(run), g: radius };
            if !self.ends.is_stale(side, node) {
                self.ends.expand(side, node, space, run, |_, next| frontier.push(next.g, next.state))?;
            }
        }
        Ok(())
    }

    fn memory(&self) -> usize {
        self.ends.memory() + self.frontiers.iter().map(Queue::memory).sum::<usize>()
    }
}
