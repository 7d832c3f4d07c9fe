//! What every search from both ends keeps: the labels of each direction, and the best meeting of the two.

use gridrace_core::{Answer, Cost, Observer, Run, Space, State, Stop};

use crate::storage::{Label, Labels, Layers, check_state_count};

/// The direction of a search. As a `usize` it indexes a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Forward,
    Backward,
}

impl Side {
    pub(crate) const BOTH: [Self; 2] = [Self::Forward, Self::Backward];

    #[inline]
    pub(crate) fn opposite(self) -> Self {
        if self == Self::Forward { Self::Backward } else { Self::Forward }
    }

    /// The papers' h: a lower bound on the cost between `state` and the end that this side is heading for.
    #[inline]
    pub(crate) fn h(self, space: &impl Space, state: State) -> Cost {
        if self == Self::Forward { space.to_goal(state) } else { space.from_start(state) }
    }

    /// The papers' f, which is g + h.
    #[inline]
    pub(crate) fn f(self, space: &impl Space, node: Node) -> Cost {
        node.g.saturating_add(self.h(space, node.state))
    }
}

/// A state, with the cost at which one side reached it from its own end.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Node {
    pub(crate) state: State,
    pub(crate) g: Cost,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct TwoEnds<L: Label = u64> {
    labels: [Labels<L>; 2],
    /// The cost of the cheapest path seen so far, or [`Cost::MAX`].
    pub(crate) best: Cost,
    /// A state on that path that both sides have labelled.
    meeting: Option<State>,
}

impl<L: Label> TwoEnds<L> {
    /// Forgets the last search, and gives `open` the start and every goal.
    pub(crate) fn begin(
        &mut self,
        space: &impl Space,
        keeps_path: bool,
        run: &mut Run<impl Observer>,
        mut open: impl FnMut(Side, Node),
    ) -> Result<(), Stop> {
        if !space.shape().has_predecessors() {
            return Err(Stop::declined("the puzzle gives no predecessors"));
        }
        check_state_count(space.shape().states())?;
        run.require_memory(2 * Labels::<L>::memory_for(space.shape().states(), keeps_path))?;
        self.labels.iter_mut().try_for_each(|labels| labels.reset_for(space.shape(), keeps_path, run))?;
        (self.best, self.meeting) = (Cost::MAX, None);
        let mut begin_at = |side, state| {
            if self.improve(side, Node { state, g: 0 }, state) {
                open(side, Node { state, g: 0 });
                run.push();
            }
        };
        begin_at(Side::Forward, space.start());
        space.goals(|goal| begin_at(Side::Backward, goal));
        Ok(())
    }

    /// Expands `node`, and gives `open` each neighbour that this makes cheaper.
    #[inline(always)]
    pub(crate) fn expand<S: Space>(
        &mut self,
        side: Side,
        node: Node,
        space: &mut S,
        run: &mut Run<impl Observer>,
        mut open: impl FnMut(&S, Node),
    ) -> Result<(), Stop> {
        match side {
            Side::Forward => run.expand(space, node.state)?,
            Side::Backward => run.expand_backward(space, node.state)?,
        }
        let mut relax = |side, space: &S, state, edge| {
            run.generate();
            let next = Node { state, g: node.g + edge };
            if self.improve(side, next, node.state) {
                open(space, next);
                run.push();
            }
        };
        match side {
            Side::Forward => {
                space.successors(node.state, |space, next, edge| relax(Side::Forward, space, next, edge))
            }
            Side::Backward => {
                space.predecessors(node.state, |space, next, edge| relax(Side::Backward, space, next, edge))
            }
        }
        Ok(())
    }

    #[inline]
    fn improve(&mut self, side: Side, Node { state, g }: Node, parent: State) -> bool {
        let is_better = self.labels[side as usize].improve(state, g, parent);
        if is_better
            && let Some(rest) = self.labels[side.opposite() as usize].get(state)
            && g + rest < self.best
        {
            (self.best, self.meeting) = (g + rest, Some(state));
        }
        is_better
    }

    /// Whether `side` has since found a cheaper way to the state of `node`.
    #[inline]
    pub(crate) fn is_stale(&self, side: Side, node: Node) -> bool {
        !self.labels[side as usize].is_current(node.state, node.g)
    }

    /// The best meeting as the answer, with its path.
    pub(crate) fn finish(&self, path: Option<&mut Vec<State>>) -> Answer {
        let Some(meeting) = self.meeting else { return Answer::Unsolvable };
        if let Some(path) = path {
            let [forward, backward] = &self.labels;
            forward.trace(meeting, Some(path));
            path.extend(backward.ancestors(meeting).skip(1));
        }
        Answer::Solved(self.best)
    }

    pub(crate) fn memory(&self) -> usize {
        self.labels.iter().map(Labels::memory).sum()
    }
}

/// Nodes of one side, in the order of some key. Where the key is g, an entry need only be the state.
#[derive(Clone, Debug, Default)]
pub(crate) struct Queue<T = Node> {
    heap: Layers<T>,
    /// With the stale nodes that have not come to the top yet.
    pub(crate) length: usize,
}

impl<T> Queue<T> {
    pub(crate) fn clear(&mut self) {
        self.heap.clear();
        self.length = 0;
    }

    #[inline]
    pub(crate) fn push(&mut self, key: Cost, node: T) {
        self.heap.push(key, node);
        self.length += 1;
    }

    /// The least key, which may be that of a stale node.
    #[inline]
    pub(crate) fn peek(&mut self) -> Option<Cost> {
        self.heap.peek()
    }

    /// Takes the node whose key has just been seen.
    #[inline]
    pub(crate) fn take(&mut self, run: &mut Run<impl Observer>) -> T {
        run.pop();
        self.length -= 1;
        self.heap.pop().expect("the queue has a least node").1
    }

    pub(crate) fn memory(&self) -> usize {
        self.heap.memory()
    }
}

impl Queue {
    /// The least key of a node that is not stale.
    #[inline]
    pub(crate) fn least(&mut self, side: Side, ends: &TwoEnds, run: &mut Run<impl Observer>) -> Option<Cost> {
        self.heap.peek_fresh(|&node| {
            let is_stale = ends.is_stale(side, node);
            if is_stale {
                run.pop();
                self.length -= 1;
            }
            is_stale
        })
    }
}
