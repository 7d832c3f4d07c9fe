//! Near-optimal bidirectional search (Chen, Holte, Zilles and Sturtevant 2017).

use gridrace_core::{Cost, Observer, Outcome, Run, Search, Space, State};

use super::two_ends::{Queue, Side, TwoEnds};

/// Expands both states of the pair (u, v), one from each end, with the least max(fF(u), fB(v), gF(u) + gB(v) + ε),
/// where ε is the cheapest edge.
///
/// No path yet unseen through u and v costs less than that. While it is below the answer every admissible search must
/// expand one of the two, so NBS makes at most twice the necessary expansions of the best.
///
/// - **Needs:** [`Space::predecessors`] and [`Space::goals`]. It reopens if the bounds are not consistent.
/// - **Time:** under consistent bounds, O(E log E) for the E edges that it looks at.
/// - **Memory:** two labels for each state, and a heap entry for each improvement.
#[derive(Clone, Debug, Default)]
pub struct Nbs {
    ends: TwoEnds,
    /// By f, the states whose f may be above the lower bound.
    waiting: [Queue; 2],
    /// By g, the others.
    ready: [Queue; 2],
}

impl Nbs {
    /// Raises `lower_bound` until the two ready states with the least g are a pair within it, and gives the bound.
    /// There is none if no pair could beat the best meeting.
    fn prepare_best(
        &mut self,
        mut lower_bound: Cost,
        cheapest_edge: Cost,
        run: &mut Run<impl Observer>,
    ) -> Option<Cost> {
        let Self { ends, waiting, ready } = self;
        while lower_bound < ends.best {
            let mut least =
                |heaps: &mut [Queue; 2]| Side::BOTH.map(|side| heaps[side as usize].least(side, ends, run));
            let (f, g) = (least(waiting), least(ready));
            if (0..2).any(|side| f[side].or(g[side]).is_none()) {
                break;
            }
            let pair =
                g[0].zip(g[1]).map_or(Cost::MAX, |(forward, backward)| forward + backward + cheapest_edge);
            let f = f.map(|f| f.unwrap_or(Cost::MAX));
            let least_f = f[0].min(f[1]);
            // States whose f equals the bound are let in one at a time, so that a pair can be found among a few.
            if least_f >= lower_bound && pair <= lower_bound {
                return Some(lower_bound);
            } else if least_f <= lower_bound {
                for side in (0..2).filter(|&side| f[side] == least_f) {
                    let node = waiting[side].take(run);
                    ready[side].push(node.g, node);
                    run.push();
                }
            } else {
                lower_bound = least_f.min(pair);
            }
        }
        None
    }
}

impl Search for Nbs {
    fn search(
        &mut self,
        space: &mut impl Space,
        run: &mut Run<impl Observer>,
        path: Option<&mut Vec<State>>,
    ) -> Outcome {
        self.waiting.iter_mut().chain(&mut self.ready).for_each(Queue::clear);
        self.ends.begin(space, path.is_some(), run, |side, node| {
            self.waiting[side as usize].push(side.f(space, node), node);
        })?;

        let mut lower_bound = 0;
        while let Some(raised) = self.prepare_best(lower_bound, space.shape().cheapest_edge(), run) {
            lower_bound = raised;
            run.lower_bound(lower_bound);
            for side in Side::BOTH {
                let (node, waiting) = (self.ready[side as usize].take(run), &mut self.waiting[side as usize]);
                self.ends
                    .expand(side, node, space, run, |space, next| waiting.push(side.f(space, next), next))?;
            }
        }
        Ok(self.ends.finish(path))
    }

    fn needs_consistency(&self) -> bool {
        false
    }

    fn memory(&self) -> usize {
        self.ends.memory() + self.waiting.iter().chain(&self.ready).map(Queue::memory).sum::<usize>()
    }
}
