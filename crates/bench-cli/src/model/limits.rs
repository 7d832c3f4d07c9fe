//! The budget and the vector level of a search.

use gridrace_core::{Budget, Observer, Run, Size, VectorLevel};

use crate::system::{interrupt, memory};

/// What each search of a command may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SearchLimits {
    pub(crate) budget: Budget,
    pub(crate) vector_level: VectorLevel,
}

impl SearchLimits {
    /// Only Ctrl-C stops the search.
    pub(crate) fn unbounded(vector_level: VectorLevel) -> Self {
        let mut budget = Budget::default();
        budget.interrupt = Some(&interrupt::REQUESTED);
        Self { budget, vector_level }
    }

    /// With a limit on memory, if a board of `size` is large enough to need one.
    pub(crate) fn for_board(mut self, size: Size) -> Self {
        self.budget.max_memory = memory::limit_for(size.area());
        self
    }

    pub(crate) fn start<O: Observer>(&self, observer: O) -> Run<O> {
        Run::new(observer, self.budget).with_vector_level(self.vector_level)
    }
}
