//! An engine as a user names it, with its heuristic chosen and its parameters set, and its instances. Those are reused
//! from board to board, and replaced after a panic.

use std::cell::Cell;
use std::sync::Arc;

use gridrace_core::{Answer, Guarantee};
use gridrace_system::{Caught, catch_panic};
use itertools::Itertools;
use thread_local::ThreadLocal;

use crate::{Board, Case, HeldTables, ParameterSpec, SearchLimits, Solver, Syntax, TableCache};

/// Each thread makes its own instance. All of them share what is prepared.
#[derive(Clone)]
pub struct AnyEngine {
    /// As it was typed.
    pub name: Arc<str>,
    pub summary: &'static str,
    /// Such an engine is known to count its work, so a count of 0 means none.
    pub is_built_in: bool,
    /// Whether its heuristic is built in too, so that its answer can stand for the optimum where there is no proof.
    pub is_trusted: bool,
    /// False if it runs only because the user asked for all engines, or for none.
    pub is_named: bool,
    pub guarantee: Guarantee,
    pub parameters: Vec<ParameterSpec>,
    pub make: Maker<dyn Solver>,
    pub tables: Arc<TableCache>,
}

impl AnyEngine {
    pub fn per_thread(&self) -> PerThread<dyn Solver> {
        PerThread::new(Arc::clone(&self.make), |solver| {
            if solver.can_be_kept() { solver.memory() } else { usize::MAX }
        })
    }

    /// False if it is known to need no preparation.
    pub fn may_prepare(&self) -> bool {
        !self.tables.are_needless()
    }

    /// Prepares each map of `cases` now, and not at its first query. A failure shows when that query comes.
    pub fn prepare(&self, syntax: &dyn Syntax, cases: &[&Case], limits: SearchLimits) -> HeldTables {
        let mut instance = <LazyInstance>::default();
        let boards = cases.iter().map(|case| &case.board).take_while(|_| self.may_prepare());
        let prepare = |(key, board): (u64, &Board)| {
            let mut run = limits.for_board(syntax.size(board)).counting();
            Some((key, instance.run(&self.make, |solver| solver.prepare(board, &mut run)).ok()??))
        };
        // Every query is asked, as `auto` may change to another table within one map.
        let tables = boards.map_while(|board| Some((syntax.map_key(board)?, board))).filter_map(prepare);
        HeldTables(tables.unique_by(|(_, table)| Arc::as_ptr(table)).collect())
    }
}

/// Whether a path that costs `reached` shows that `answer` breaks `guarantee`.
pub(crate) fn is_refuted(answer: Answer, guarantee: Guarantee, reached: Answer) -> bool {
    reached < answer && !guarantee.admits(answer, reached)
}

/// Whether some two of `answers` cannot both keep their engines' guarantees.
pub fn contradict(answers: &[(Answer, Guarantee)]) -> bool {
    let least = answers.iter().map(|&(answer, _)| answer).min().unwrap_or(Answer::Unsolvable);
    answers.iter().any(|&(answer, guarantee)| is_refuted(answer, guarantee, least))
}

/// Makes an instance of an engine or a prover.
pub(crate) type Maker<T> = Arc<dyn Fn() -> Box<T> + Send + Sync>;

/// An instance that is made when first needed, and thrown away when it panics.
pub struct LazyInstance<T: ?Sized = dyn Solver>(Option<Box<T>>);

impl<T: ?Sized> Default for LazyInstance<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: ?Sized> LazyInstance<T> {
    /// Runs `work` on the instance from `make`, which must be the same on every call.
    pub fn run<R>(&mut self, make: &Maker<T>, work: impl FnOnce(&mut T) -> R) -> Caught<R> {
        catch_panic(|| work(self.0.get_or_insert_with(|| make()))).inspect_err(|_| self.0 = None)
    }
}

/// An instance that a large board has grown past this is freed, so that a thread does not keep one for every engine.
pub const MOST_KEPT: usize = 64 << 20;

/// An instance for each thread.
pub struct PerThread<T: ?Sized + Send> {
    make: Maker<T>,
    memory: fn(&T) -> usize,
    instances: ThreadLocal<CacheAligned<LazyInstance<T>>>,
}

/// On a cache line of its own, so that threads do not slow each other.
#[derive(Default)]
#[repr(align(128))]
struct CacheAligned<T>(Cell<T>);

impl<T: ?Sized + Send> PerThread<T> {
    pub fn new(make: Maker<T>, memory: fn(&T) -> usize) -> Self {
        Self { make, memory, instances: ThreadLocal::new() }
    }

    /// Lends this thread's instance to `work`. If `work` waits on rayon and the thread takes up another job
    /// meanwhile, that job gets a fresh instance.
    pub fn run<R>(&self, work: impl FnOnce(&mut T) -> R) -> Caught<R> {
        let slot = &self.instances.get_or_default().0;
        let mut instance = slot.take();
        let result = instance.run(&self.make, work);
        slot.set(LazyInstance(instance.0.filter(|instance| (self.memory)(instance) <= MOST_KEPT)));
        result
    }
}
