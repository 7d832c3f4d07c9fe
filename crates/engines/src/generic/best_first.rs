//! The loop that A* and its relatives share. They differ in the key, and in whether a state may be reopened.

use gridrace_core::{Answer, Cost, Observer, Outcome, Run, Space, State, Stop};

use crate::storage::{Heap, Label, Labels};

/// The order of a best-first search.
pub(crate) trait Priority: Copy {
    /// Whether the least key is a lower bound on the answer.
    const BOUNDS_THE_ANSWER: bool = false;

    /// The key of a state that is reached at cost `g` and is at least `h` from a goal.
    fn key(self, g: Cost, h: Cost) -> Cost;

    /// Whether a state is expanded again if a cheaper way to it turns up.
    fn reopens(self) -> bool;
}

#[derive(Clone, Debug, Default)]
pub(crate) struct BestFirst<L: Label = u64> {
    labels: Labels<L>,
    open: Heap<(State, L)>,
}

impl<L: Label> BestFirst<L> {
    /// Expands the open state with the least key, the newest among equals, until that is a goal.
    pub(crate) fn search<P: Priority>(
        &mut self,
        priority: P,
        space: &mut impl Space,
        run: &mut Run<impl Observer>,
        path: Option<&mut Vec<State>>,
    ) -> Outcome {
        if !space.shape().has_to_goal() {
            return Err(Stop::declined("the puzzle gives no lower bound to the goal"));
        }
        let (Self { labels, open }, start) = (self, space.start());
        labels.reset_for(space.shape(), path.is_some(), run)?;
        open.clear();
        labels.improve(start, 0, start);
        open.push(priority.key(0, space.to_goal(start)), (start, L::of(0)));
        run.push();

        while let Some((key, (state, label))) = open.pop() {
            run.pop();
            let cost = label.into();
            if !labels.is_current(state, cost) {
                continue;
            }
            if space.is_goal(state) {
                labels.trace(state, path);
                return Ok(Answer::Solved(cost));
            }
            if P::BOUNDS_THE_ANSWER {
                run.lower_bound(key);
            }
            if !priority.reopens() {
                labels.close(state);
            }
            run.expand(space, state)?;
            space.successors(state, |space, next, edge| {
                run.generate();
                if labels.improve(next, cost + edge, state) {
                    open.push(priority.key(cost + edge, space.to_goal(next)), (next, L::of(cost + edge)));
                    run.push();
                }
            });
        }
        Ok(Answer::Unsolvable)
    }

    pub(crate) fn memory(&self) -> usize {
        self.labels.memory() + self.open.memory()
    }
}
