//! MM, which meets in the middle (Holte, Felner, Sharon and Sturtevant 2016).

use gridrace_core::{Cost, Observer, Outcome, Run, Search, Space, State};

use super::two_ends::{Node, Queue, Side, TwoEnds};
use crate::storage::Layers;

/// Searches from both ends, and expands the state of either with the least priority max(g + h, 2g + ε), where ε is
/// the cheapest edge. So neither side expands a state more than half the answer from its end.
///
/// Any path yet unseen costs at least the least priority, the least f of each side, and the sum of ε and the two
/// least g. The search stops when the best meeting is no costlier than the largest of these. Ties go forward, and then to
/// the newest state.
///
/// - **Needs:** [`Space::predecessors`] and [`Space::goals`]. It reopens if the bounds are not consistent.
/// - **Time:** under consistent bounds, O(E log E) for the E edges that it looks at.
/// - **Memory:** two labels for each state, and three heap entries for each improvement.
#[derive(Clone, Debug, Default)]
pub struct Mm {
    ends: TwoEnds,
    open: [Open; 2],
}

/// One side's open states, in three orders.
#[derive(Clone, Debug, Default)]
struct Open {
    by_priority: Queue,
    by_f: Layers<Node>,
    by_g: Layers<Node>,
    cheapest_edge: Cost,
    /// Only the states that this search has reached are up to date, so it is never cleared.
    is_closed: Vec<bool>,
}

/// The least of each key among one side's open states.
#[derive(Clone, Copy)]
struct Least {
    priority: Cost,
    f: Cost,
    g: Cost,
}

impl Open {
    fn clear(&mut self, cheapest_edge: Cost) {
        self.cheapest_edge = cheapest_edge;
        self.by_priority.clear();
        self.by_f.clear();
        self.by_g.clear();
    }

    #[inline]
    fn push(&mut self, side: Side, space: &impl Space, node: Node) {
        let (f, state) = (side.f(space, node), node.state as usize);
        self.by_priority.push(f.max(2 * node.g + self.cheapest_edge), node);
        self.by_f.push(f, node);
        self.by_g.push(node.g, node);
        self.is_closed.resize(self.is_closed.len().max(state + 1), false);
        self.is_closed[state] = false;
    }

    #[inline]
    fn least(&mut self, side: Side, ends: &TwoEnds, run: &mut Run<impl Observer>) -> Option<Least> {
        let has_left = |&node: &Node| self.is_closed[node.state as usize] || ends.is_stale(side, node);
        Some(Least {
            priority: self.by_priority.least(side, ends, run)?,
            f: self.by_f.peek_fresh(has_left)?,
            g: self.by_g.peek_fresh(has_left)?,
        })
    }

    fn memory(&self) -> usize {
        self.by_priority.memory() + self.by_f.memory() + self.by_g.memory() + self.is_closed.capacity()
    }
}

impl Search for Mm {
    fn search(
        &mut self,
        space: &mut impl Space,
        run: &mut Run<impl Observer>,
        path: Option<&mut Vec<State>>,
    ) -> Outcome {
        let (Self { ends, open }, cheapest_edge) = (self, space.shape().cheapest_edge());
        open.iter_mut().for_each(|open| open.clear(cheapest_edge));
        ends.begin(space, path.is_some(), run, |side, node| open[side as usize].push(side, space, node))?;

        while let [Some(forward), Some(backward)] =
            Side::BOTH.map(|side| open[side as usize].least(side, ends, run))
        {
            let priority = forward.priority.min(backward.priority);
            let lower_bound =
                priority.max(forward.f).max(backward.f).max(forward.g + backward.g + cheapest_edge);
            if ends.best <= lower_bound {
                break;
            }
            run.lower_bound(lower_bound);
            let side = if forward.priority == priority { Side::Forward } else { Side::Backward };
            let open = &mut open[side as usize];
            let node = open.by_priority.take(run);
            open.is_closed[node.state as usize] = true;
            ends.expand(side, node, space, run, |space, next| open.push(side, space, next))?;
        }
        Ok(ends.finish(path))
    }

    fn needs_consistency(&self) -> bool {
        false
    }

    fn memory(&self) -> usize {
        self.ends.memory() + self.open.iter().map(Open::memory).sum::<usize>()
    }
}
