//! BAE*, bidirectional A* with error (Sadhukhan 2013; Alcázar, Riddle and Barley 2020).

use gridrace_core::{Cost, Observer, Outcome, Parameter, Run, Search, Space, State};

use super::two_ends::{Node, Queue, Side, TwoEnds};
use crate::storage::Labels;

const ALTERNATE: &str = "alternate";
const SMALLER: &str = "smaller";

/// Searches from both ends in order of b = f + d, where d = g - h' is how far the bound h' on the way already
/// travelled falls short of its true cost.
///
/// Under consistent bounds b never falls along a path, and the two sides' b of any state add up to twice the cost
/// of the path through it. So any path yet unseen costs at least half the sum of the two least b.
///
/// As in the authors' code, a state is not opened if its f cannot beat the best path so far, and is not expanded if
/// the other side has expanded it, since the best path through it is then known.
///
/// - **Needs:** [`Space::predecessors`], [`Space::goals`] and consistent bounds.
/// - **Time:** O(E log E) for the E edges that it looks at.
/// - **Memory:** four labels for each state, and a heap entry for each improvement.
#[derive(Clone, Debug)]
pub struct Bae {
    side_rule: &'static str,
    ends: TwoEnds,
    open: [Open; 2],
}

impl Default for Bae {
    fn default() -> Self {
        Self { side_rule: ALTERNATE, ends: TwoEnds::default(), open: Default::default() }
    }
}

/// One side's open states.
#[derive(Clone, Debug, Default)]
struct Open {
    by_b: Queue,
    /// 1 for a state that is open, and 0 for one that is closed.
    marks: Labels<u32>,
    /// The open states, without the queue's stale entries.
    count: usize,
}

impl Open {
    fn clear(&mut self, states: usize) {
        self.by_b.clear();
        self.marks.reset(states, false);
        self.count = 0;
    }

    /// Opens `node`, unless it cannot beat a path that costs `best`.
    #[inline]
    fn push(&mut self, side: Side, space: &impl Space, node: Node, best: Cost) {
        let f = side.f(space, node);
        if f < best {
            let error = node.g.saturating_sub(side.opposite().h(space, node.state));
            self.by_b.push(f.saturating_add(error), node);
            self.count += usize::from(self.marks.improve(node.state, 1, node.state));
        }
    }

    /// Closes the node whose key has just been seen.
    #[inline]
    fn take(&mut self, run: &mut Run<impl Observer>) -> Node {
        let node = self.by_b.take(run);
        self.marks.close(node.state);
        self.count -= 1;
        node
    }

    #[inline]
    fn is_closed(&self, state: State) -> bool {
        self.marks.get(state) == Some(0)
    }
}

impl Search for Bae {
    fn search(
        &mut self,
        space: &mut impl Space,
        run: &mut Run<impl Observer>,
        path: Option<&mut Vec<State>>,
    ) -> Outcome {
        let (alternates, Self { ends, open, .. }) = (self.side_rule == ALTERNATE, self);
        let mut roots = Vec::new();
        ends.begin(space, path.is_some(), run, |side, node| roots.push((side, node)))?;
        open.iter_mut().for_each(|open| open.clear(space.shape().states()));
        roots.into_iter().for_each(|(side, node)| open[side as usize].push(side, space, node, Cost::MAX));

        let mut side = Side::Backward;
        while let [Some(forward), Some(backward)] =
            Side::BOTH.map(|side| open[side as usize].by_b.least(side, ends, run))
        {
            // Costs are whole, so half of an odd sum rounds up.
            let lower_bound = forward.saturating_add(backward).div_ceil(2);
            if ends.best <= lower_bound {
                break;
            }
            run.lower_bound(lower_bound);
            let smaller = if open[0].count <= open[1].count { Side::Forward } else { Side::Backward };
            let next_side = if alternates { side.opposite() } else { smaller };
            let node = open[next_side as usize].take(run);
            if open[next_side.opposite() as usize].is_closed(node.state) {
                continue;
            }
            side = next_side;
            let (open, best) = (&mut open[side as usize], ends.best);
            ends.expand(side, node, space, run, |space, next| open.push(side, space, next, best))?;
        }
        Ok(ends.finish(path))
    }

    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        let help = "Which end is expanded next: each in turn, or the one with fewer open states";
        vec![Parameter::choice("side", help, &mut self.side_rule, &[ALTERNATE, SMALLER])]
    }

    fn memory(&self) -> usize {
        self.ends.memory()
            + self.open.iter().map(|open| open.by_b.memory() + open.marks.memory()).sum::<usize>()
    }
}
