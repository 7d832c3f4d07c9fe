//! What an engine reports to, and is stopped by, while it searches.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::observer::Details;
use crate::{Answer, Cell, Cost, Counters, Observer, Quiet, Space, State, Stop, TableFiles, Tally};

/// Polls between two checks of the clock and the interrupt flag. Few enough that the slowest expansions,
/// which flood a whole board, still stop promptly.
const POLLS_PER_CHECK: u32 = 64;

/// One search in progress: its observer, its budget and the vector instructions that it may use.
#[derive(Debug)]
pub struct Run<O: Observer> {
    observer: O,
    timeout: Option<Duration>,
    deadline: Option<Instant>,
    interrupt: Option<&'static AtomicBool>,
    max_expanded: u64,
    max_memory: u64,
    expanded: u64,
    polls_left: u32,
    searches_beside: u16,
    vector_level: VectorLevel,
    is_out_of_memory: bool,
    table_files: Option<&'static dyn TableFiles>,
}

impl Default for Run<Quiet> {
    fn default() -> Self {
        Self::new(Quiet, Budget::default())
    }
}

impl<O: Observer> Run<O> {
    /// Starts a run, and the clock of its time-out.
    pub fn new(observer: O, budget: Budget) -> Self {
        Self {
            observer,
            timeout: budget.timeout,
            deadline: budget.timeout.and_then(|timeout| Instant::now().checked_add(timeout)),
            interrupt: budget.interrupt,
            max_expanded: budget.max_expanded.unwrap_or(u64::MAX),
            max_memory: budget.max_memory.unwrap_or(u64::MAX),
            expanded: 0,
            polls_left: POLLS_PER_CHECK,
            searches_beside: budget.searches_beside,
            vector_level: VectorLevel::Avx512,
            is_out_of_memory: false,
            table_files: None,
        }
    }

    /// Allows no vector instructions above `level`.
    pub fn with_vector_level(self, level: VectorLevel) -> Self {
        Self { vector_level: level, ..self }
    }

    /// The highest level that the engine may use. The machine may not have it.
    pub fn vector_level(&self) -> VectorLevel {
        self.vector_level
    }

    /// Lets a preparation keep its tables in `files`.
    pub fn keep_tables_in(&mut self, files: &'static dyn TableFiles) {
        self.table_files = Some(files);
    }

    /// Where a preparation may keep its tables.
    pub fn table_files(&self) -> Option<&'static dyn TableFiles> {
        self.table_files
    }

    /// Gives `work` a run of its own, with a budget like this one's, and stops this run's clock meanwhile.
    #[doc(hidden)]
    pub fn aside<T>(&mut self, work: impl FnOnce(&mut Run<Tally>) -> T) -> T {
        let budget = Budget {
            timeout: self.timeout,
            max_expanded: Some(self.max_expanded),
            max_memory: Some(self.max_memory),
            interrupt: self.interrupt,
            searches_beside: 0,
        };
        let start = Instant::now();
        let result = work(&mut Run::new(Tally::default(), budget).with_vector_level(self.vector_level));
        self.deadline = self.deadline.and_then(|deadline| deadline.checked_add(start.elapsed()));
        result
    }

    /// Declines the board if the search would hold more than its budget. Ask before allocating `bytes`.
    pub fn require_memory(&self, bytes: u64) -> Result<(), Stop> {
        if bytes <= self.max_memory {
            return Ok(());
        }
        let (needed, limit) = (bytes.div_ceil(1_000_000), self.max_memory / 1_000_000);
        Err(Stop::declined(format!("it needs {needed} MB of memory, and the limit is {limit} MB")))
    }

    /// The bytes that the search may hold, if its budget says.
    pub fn max_memory(&self) -> Option<u64> {
        Some(self.max_memory).filter(|&bytes| bytes < u64::MAX)
    }

    /// Lowers the budget for memory to this search's share of the bytes that are `free`.
    #[doc(hidden)]
    pub fn limit_memory(&mut self, free: u64) {
        self.max_memory = self.max_memory.min(free / (u64::from(self.searches_beside) + 1));
    }

    /// The error for a search that has used up its memory.
    #[cold]
    pub fn out_of_memory(&mut self) -> Stop {
        self.is_out_of_memory = true;
        Stop::OutOfBudget
    }

    /// The bytes that the search had, if it [ran out](Self::out_of_memory) of them.
    pub fn exhausted_memory(&self) -> Option<u64> {
        self.max_memory().filter(|_| self.is_out_of_memory)
    }

    /// Announces that the edges of `state` are about to be asked for.
    #[inline]
    pub fn expand(&mut self, space: &impl Space, state: State) -> Result<(), Stop> {
        self.expand_in(false, space, state)
    }

    /// As [`expand`](Self::expand), for a search from the goals. The same state may be expanded once in each
    /// direction without counting as [reexpanded](Self::reexpanded).
    #[inline]
    pub fn expand_backward(&mut self, space: &impl Space, state: State) -> Result<(), Stop> {
        self.expand_in(true, space, state)
    }

    #[inline]
    fn expand_in(&mut self, is_backward: bool, space: &impl Space, state: State) -> Result<(), Stop> {
        if space.is_full() {
            return Err(self.out_of_memory());
        }
        if let Some(details) = self.details() {
            details.expand(state, is_backward);
        }
        if self.is_tracing()
            && let Some(cell) = space.cell(state)
        {
            self.trace(cell);
        }
        self.expand_many(1)
    }

    /// Counts `states` expansions at once, and [polls](Self::poll). Where the number takes work to find,
    /// pass 0 unless the run [is counting](Self::is_counting).
    #[inline]
    pub fn expand_many(&mut self, states: u64) -> Result<(), Stop> {
        if O::COUNTS {
            self.expanded += states;
            if self.expanded > self.max_expanded {
                return Err(Stop::OutOfBudget);
            }
        }
        self.poll()
    }

    /// The flag of its [`Budget`], for work beside the search that must stop with it.
    pub fn interrupt(&self) -> Option<&'static AtomicBool> {
        self.interrupt
    }

    /// Fails soon after the time runs out or the user interrupts. It is cheap enough for an inner loop.
    #[inline]
    pub fn poll(&mut self) -> Result<(), Stop> {
        self.polls_left -= 1;
        if self.polls_left == 0 && self.must_stop() { Err(Stop::OutOfBudget) } else { Ok(()) }
    }

    #[cold]
    fn must_stop(&mut self) -> bool {
        self.polls_left = POLLS_PER_CHECK;
        self.interrupt.is_some_and(|flag| flag.load(Ordering::Relaxed))
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Counts an edge looked at.
    #[inline]
    pub fn generate(&mut self) {
        if let Some(tally) = self.observer.tally() {
            tally.generated += 1;
        }
    }

    /// Counts an entry put in a queue.
    #[inline]
    pub fn push(&mut self) {
        if let Some(tally) = self.observer.tally() {
            tally.pushes += 1;
        }
    }

    /// Counts an entry taken from a queue, stale or not.
    #[inline]
    pub fn pop(&mut self) {
        if let Some(tally) = self.observer.tally() {
            tally.pops += 1;
        }
    }

    /// Announces that every path not yet found costs at least `bound`. An engine that does so
    /// before each expansion has its [necessary](Self::necessary) ones counted.
    #[inline]
    pub fn lower_bound(&mut self, bound: Cost) {
        let expanded = self.expanded;
        if let Some(details) = self.details() {
            details.raise_bound(bound, expanded);
        }
    }

    /// Adds `amount` to the engine's own counter `name`.
    #[inline]
    pub fn count(&mut self, name: &'static str, amount: u64) {
        if let Some(details) = self.details() {
            details.count(name, amount);
        }
    }

    #[inline]
    fn details(&mut self) -> Option<&mut Details> {
        self.observer.tally()?.details.as_deref_mut()
    }

    /// Whether anything is counted. It is known at compile time.
    #[inline]
    pub fn is_counting(&self) -> bool {
        O::COUNTS
    }

    /// Whether a picture is being drawn of this run.
    #[inline]
    pub fn is_tracing(&self) -> bool {
        O::COUNTS && self.observer.traces()
    }

    /// Notes that the search explored `cell`. [`expand`](Self::expand) does it by itself.
    pub fn trace(&mut self, cell: Cell) {
        if let Some(Tally { trace: Some(trace), .. }) = self.observer.tally() {
            trace.insert(cell);
        }
    }
}

impl Run<Tally> {
    /// What has been counted so far.
    pub fn counters(&self) -> Counters {
        let Tally { generated, pushes, pops, .. } = self.observer;
        Counters { expanded: self.expanded, generated, pushes, pops }
    }

    /// The expansions made while the engine's [lower bound](Self::lower_bound) was below the `optimal` cost.
    /// None unless the tally is [detailed](Tally::detailed), or if the engine expanded with no bound.
    pub fn necessary(&self, optimal: Answer) -> Option<u64> {
        let (bounds, optimal) =
            (&self.observer.details.as_ref()?.bounds, optimal.cost().unwrap_or(Cost::MAX));
        let reached = bounds.iter().find(|&&(bound, _)| bound >= optimal);
        let necessary = reached.map_or(self.expanded, |&(_, expanded)| expanded);
        (!bounds.is_empty() || self.expanded == 0).then_some(necessary)
    }

    /// The expansions of a state that was expanded before. None unless the tally is [detailed](Tally::detailed),
    /// or if the engine's expansions name no state.
    pub fn reexpanded(&self) -> Option<u64> {
        self.observer.details.as_ref()?.reexpanded.or((self.expanded == 0).then_some(0))
    }

    /// The engine's [own counters](Self::count). Empty unless the tally is [detailed](Tally::detailed).
    pub fn own_counters(&self) -> &[(&'static str, u64)] {
        self.observer.details.as_ref().map_or(&[], |details| &details.own)
    }

    /// The cells explored, each once, in the order of their first visit. Empty unless
    /// [tracing](Tally::tracing).
    pub fn into_trace(self) -> Vec<Cell> {
        self.observer.trace.map_or_else(Vec::new, |trace| trace.order)
    }
}

/// When one search must give up. The default is never.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Budget {
    /// The time allowed.
    pub timeout: Option<Duration>,
    /// The expansions allowed. It holds only under a [`Tally`], as nothing else counts them.
    pub max_expanded: Option<u64>,
    /// The bytes that one search may hold. It holds for engines that [ask](Run::require_memory), and for every search
    /// of a [stored](crate::Stored) space, which without it takes up to 4 GB.
    pub max_memory: Option<u64>,
    /// A flag that stops the search once it is set.
    pub interrupt: Option<&'static AtomicBool>,
    /// How many other searches run meanwhile, and get equal shares of the free memory.
    #[doc(hidden)]
    pub searches_beside: u16,
}

/// A set of vector instructions. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum VectorLevel {
    /// Only what every processor of the target has.
    Portable,
    /// AVX2, with the rest of x86-64-v3.
    Avx2,
    /// AVX-512, as from Ice Lake and Zen 4 on.
    Avx512,
}

impl fmt::Display for VectorLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        })
    }
}
