//! The loop that A* and its relatives share. They differ in the key, and in whether a state may be reopened.

use gridrace_core::{Answer, Cost, Observer, Outcome, Run, Space, State, Stop};

use crate::storage::{Heap, Label, Labels};

/// A wide label, a parent, and a link of the heap in a list that may have just doubled.
pub(crate) const BYTES_PER_STATE_ON_HEAP: usize = 96;

/// The order of a best-first search.
pub(crate) trait Priority: Copy {
    /// Whether the least key is a lower bound on the answer.
    const BOUNDS_THE_ANSWER: bool = false;

    /// The key of a state that is reached at cost `g` and is at least `h` from a goal.
    fn key(self, g: Cost, h: Cost) -> Cost;

    /// Whether a state is expanded again if a cheaper way to it turns up.
    fn reopens(self) -> bool;
}

/// The queue of a best-first search, which decides among equal keys. An entry is a state and its g.
pub(crate) trait Open<L> {
    fn clear(&mut self);
    fn push(&mut self, key: Cost, entry: (State, L));
    /// On the way it may drop entries that are not fresh.
    fn pop(&mut self, is_fresh: impl FnMut(&(State, L)) -> bool) -> Option<(Cost, (State, L))>;
    fn memory(&self) -> usize;
}

impl<L> Open<L> for Heap<(State, L)> {
    fn clear(&mut self) {
        self.clear();
    }

    #[inline(always)]
    fn push(&mut self, key: Cost, entry: (State, L)) {
        self.push(key, entry);
    }

    #[inline(always)]
    fn pop(&mut self, _: impl FnMut(&(State, L)) -> bool) -> Option<(Cost, (State, L))> {
        self.pop()
    }

    fn memory(&self) -> usize {
        self.memory()
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct BestFirst<L: Label = u64, Q = Heap<(State, L)>> {
    labels: Labels<L>,
    pub(crate) open: Q,
}

impl<L: Label, Q: Open<L>> BestFirst<L, Q> {
    /// Expands the open state with the least key until that is a goal.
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

        while let Some((key, (state, label))) = open.pop(|&(state, g)| is_kept(labels, state, g.into(), run))
        {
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

/// Whether an entry is fresh. If not it is dropped, which counts as a pop.
#[inline]
fn is_kept<L: Label>(labels: &Labels<L>, state: State, g: Cost, run: &mut Run<impl Observer>) -> bool {
    let is_fresh = labels.is_current(state, g);
    if !is_fresh {
        run.pop();
    }
    is_fresh
}
