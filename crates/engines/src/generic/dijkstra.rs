//! Dijkstra's algorithm on a binary heap.

use gridrace_core::{Answer, Cost, Observer, Outcome, Run, Shape, Space, State};

use crate::storage::{Label, Labels, Layers, search_by_label_width};

/// Expands states in order of their cost from the start, taken from a binary heap.
///
/// - **Needs:** nothing but successors.
/// - **Time:** O(E log E) for the E edges that leave states cheaper than the answer.
/// - **Memory:** a label for each state, and a heap entry for each improvement.
#[derive(Clone, Debug, Default)]
pub struct Dijkstra {
    narrow: Scratch<u32>,
    wide: Scratch<u64>,
}

search_by_label_width!(Dijkstra);

impl Dijkstra {
    /// The labels that the last search, of a space of `shape`, left behind. They prove its answer to
    /// [`proof::verify`](gridrace_core::proof::verify).
    pub fn labels(&self, shape: Shape) -> impl Fn(State) -> Cost + '_ {
        let is_narrow = shape.has_narrow_costs();
        move |state| {
            if is_narrow { self.narrow.labels.get(state) } else { self.wide.labels.get(state) }
                .unwrap_or(Cost::MAX)
        }
    }
}

#[derive(Clone, Debug, Default)]
struct Scratch<L: Label> {
    labels: Labels<L>,
    heap: Layers<State>,
}

impl<L: Label> Scratch<L> {
    fn search(
        &mut self,
        space: &mut impl Space,
        run: &mut Run<impl Observer>,
        path: Option<&mut Vec<State>>,
    ) -> Outcome {
        let Self { labels, heap } = self;
        labels.reset_for(space.shape(), path.is_some(), run)?;
        heap.clear();
        labels.improve(space.start(), 0, space.start());
        heap.push(0, space.start());
        run.push();

        while let Some((cost, state)) = heap.pop() {
            run.pop();
            if !labels.is_current(state, cost) {
                continue;
            }
            if space.is_goal(state) {
                labels.trace(state, path);
                return Ok(Answer::Solved(cost));
            }
            run.lower_bound(cost);
            run.expand(space, state)?;
            space.successors(state, |_, next, edge| {
                run.generate();
                if labels.improve(next, cost + edge, state) {
                    heap.push(cost + edge, next);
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
