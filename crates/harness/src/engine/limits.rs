//! The budget and the vector level of a search.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use gridrace_core::{Budget, Observer, Run, Size, Tally, VectorLevel};
use gridrace_system::{Context, memory};

/// What each search of a command may use.
#[derive(Clone, Copy, Debug)]
pub struct SearchLimits {
    pub budget: Budget,
    pub vector_level: VectorLevel,
}

impl SearchLimits {
    /// Only Ctrl-C stops the search.
    pub fn unbounded(cx: &Context, vector_level: VectorLevel) -> Self {
        let mut budget = Budget::default();
        budget.interrupt = Some(cx.host.interrupt);
        Self { budget, vector_level }
    }

    /// With a limit on memory, if a board of `size` is large enough to need one.
    pub fn for_board(mut self, size: Size) -> Self {
        self.budget.max_memory = memory::limit_for(size.area());
        self
    }

    /// With a `timeout` too, if that is the shorter.
    pub fn within(mut self, timeout: Duration) -> Self {
        self.budget.timeout = Some(self.budget.timeout.map_or(timeout, |own| own.min(timeout)));
        self
    }

    pub fn start<O: Observer>(&self, observer: O) -> Run<O> {
        Run::new(observer, self.budget).with_vector_level(self.vector_level)
    }

    pub fn counting(&self) -> Run<Tally> {
        self.start(Tally::default())
    }
}

pub(crate) fn is_set(interrupt: Option<&AtomicBool>) -> bool {
    interrupt.is_some_and(|flag| flag.load(Ordering::Relaxed))
}
