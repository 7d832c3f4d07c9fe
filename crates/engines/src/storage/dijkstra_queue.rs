//! The labels and the queue of Dijkstra's search, for loops that bring their own edges.

use gridrace_core::{Cost, State};

use super::labels::Labels;
use super::layers::Layers;

#[derive(Debug, Default)]
pub(crate) struct DijkstraQueue {
    pub(crate) labels: Labels,
    open: Layers<State>,
}

impl DijkstraQueue {
    /// Forgets the last search, as [`Labels::reset`] does.
    pub(crate) fn reset(&mut self, states: usize, keeps_parents: bool) {
        self.labels.reset(states, keeps_parents);
        self.open.clear();
    }

    /// Queues `state`, if `cost` beats what is known. A source is its own `parent`.
    #[inline(always)]
    pub(crate) fn reach(&mut self, state: State, cost: Cost, parent: State) {
        if self.labels.improve(state, cost, parent) {
            self.open.push(cost, state);
        }
    }

    /// Takes the cheapest state from the queue, with its cost, which is now final.
    #[inline(always)]
    pub(crate) fn settle(&mut self) -> Option<(State, Cost)> {
        loop {
            let (cost, state) = self.open.pop()?;
            if self.labels.is_current(state, cost) {
                return Some((state, cost));
            }
        }
    }

    pub(crate) fn memory(&self) -> usize {
        self.labels.memory() + self.open.memory()
    }
}
