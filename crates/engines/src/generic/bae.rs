//! BAE*, bidirectional A* with error (Sadhukhan 2013; Alcázar, Riddle and Barley 2020).

use gridrace_core::{Cost, Observer, Outcome, Parameter, Run, Search, Space, State};

use super::two_ends::{Node, Queue, Side, TwoEnds};

const ALTERNATE: &str = "alternate";
const SMALLER: &str = "smaller";

/// Searches from both ends in order of b = f + d, where d = g - h' is how far the bound h' on the way already
/// travelled falls short of its true cost.
///
/// Under consistent bounds b never falls along a path, and the two sides' b of any state add up to twice the cost
/// of the path through it. So any path yet unseen costs at least half the sum of the two least b.
///
/// - **Needs:** [`Space::predecessors`], [`Space::goals`] and consistent bounds.
/// - **Time:** O(E log E) for the E edges that it looks at.
/// - **Memory:** two labels for each state, and a heap entry for each improvement.
#[derive(Clone, Debug)]
pub struct Bae {
    side_rule: &'static str,
    ends: TwoEnds,
    open: [Queue; 2],
}

impl Default for Bae {
    fn default() -> Self {
        Self { side_rule: ALTERNATE, ends: TwoEnds::default(), open: Default::default() }
    }
}

#[inline]
fn b(side: Side, space: &impl Space, node: Node) -> Cost {
    let error = node.g.saturating_sub(side.opposite().h(space, node.state));
    side.f(space, node).saturating_add(error)
}

impl Search for Bae {
    fn search(
        &mut self,
        space: &mut impl Space,
        run: &mut Run<impl Observer>,
        path: Option<&mut Vec<State>>,
    ) -> Outcome {
        let (alternates, Self { ends, open, .. }) = (self.side_rule == ALTERNATE, self);
        open.iter_mut().for_each(Queue::clear);
        ends.begin(space, path.is_some(), run, |side, node| {
            open[side as usize].push(b(side, space, node), node)
        })?;

        let mut side = Side::Backward;
        while let [Some(forward), Some(backward)] =
            Side::BOTH.map(|side| open[side as usize].least(side, ends, run))
        {
            // Costs are whole, so half of an odd sum rounds up.
            let lower_bound = forward.saturating_add(backward).div_ceil(2);
            if ends.best <= lower_bound {
                break;
            }
            run.lower_bound(lower_bound);
            let smaller = if open[0].length <= open[1].length { Side::Forward } else { Side::Backward };
            side = if alternates { side.opposite() } else { smaller };
            let open = &mut open[side as usize];
            let node = open.take(run);
            ends.expand(side, node, space, run, |space, next| open.push(b(side, space, next), next))?;
        }
        Ok(ends.finish(path))
    }

    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        let help = "Which end is expanded next: each in turn, or the one with the shorter queue";
        vec![Parameter::choice("side", help, &mut self.side_rule, &[ALTERNATE, SMALLER])]
    }

    fn memory(&self) -> usize {
        self.ends.memory() + self.open.iter().map(Queue::memory).sum::<usize>()
    }
}
