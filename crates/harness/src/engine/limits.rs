//! The budget and the vector level of a search.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use gridrace_core::{Budget, Observer, Run, Size, Tally, VectorLevel};
use gridrace_system::{Context, memory};
use itertools::chain;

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
        self.budget.max_memory = chain(self.budget.max_memory, memory::limit_for(size.area())).min();
        self
    }

    /// For one of so many searches at once. On a stored space each gets an equal share of the memory.
    pub fn shared_among(mut self, searches: usize) -> Self {
        self.budget.searches_beside = searches.min(rayon::current_num_threads()).saturating_sub(1) as u16;
        self
    }

    /// The limits for a search that has run out of memory, if it would get more by running alone.
    pub fn alone(self) -> Option<Self> {
        let share = memory::available() / (u64::from(self.budget.searches_beside) + 1);
        let gains = self.budget.searches_beside > 0 && self.budget.max_memory.is_none_or(|most| most > share);
        gains.then(|| self.shared_among(1))
    }

    /// With at most so many `expansions`, unless the user has set a budget of time or of expansions.
    pub fn by_default_within(mut self, expansions: u64) -> Self {
        if self.budget.timeout.is_none() {
            self.budget.max_expanded.get_or_insert(expansions);
        }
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
