//! Instances of engines and provers: reused from board to board, and replaced after a panic.

use anyhow::Result;
use thread_local::ThreadLocal;

use super::engine::AnyEngine;
use super::prover::Prover;
use super::rules::Rules;
use super::solver::Solver;
use crate::system::panics::{Panic, catch_panic};

/// An instance that is made when first needed, and thrown away when it panics.
pub(crate) struct Worker<T: ?Sized>(Option<Box<T>>);

impl<T: ?Sized> Default for Worker<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: ?Sized> Worker<T> {
    fn with<R>(&mut self, make: impl FnOnce() -> Box<T>, work: impl FnOnce(&mut T) -> R) -> Result<R, Panic> {
        catch_panic(|| work(self.0.get_or_insert_with(make))).inspect_err(|_| self.0 = None)
    }

    /// Frees an instance that a large board has grown, so that a thread does not keep one for every engine.
    pub(crate) fn free_if_large(&mut self, memory: impl FnOnce(&T) -> usize) {
        const MOST_KEPT: usize = 64 << 20;
        self.0.take_if(|instance| memory(instance) > MOST_KEPT);
    }
}

impl Worker<dyn Solver> {
    /// Runs `work` on this worker's instance of `engine`, which must be the same on every call.
    pub(crate) fn run<R>(
        &mut self,
        engine: &AnyEngine,
        work: impl FnOnce(&mut dyn Solver) -> R,
    ) -> Result<R, Panic> {
        self.with(|| engine.instance(), |solver| work(solver))
    }
}

impl Worker<dyn Prover> {
    pub(crate) fn run<R>(
        &mut self,
        rules: &dyn Rules,
        work: impl FnOnce(&mut dyn Prover) -> R,
    ) -> Result<R, Panic> {
        self.with(|| rules.prover(), |prover| work(prover))
    }
}

/// One `T` for each thread.
#[derive(Default)]
pub(crate) struct PerThread<T: Send>(ThreadLocal<CacheAligned<T>>);

/// On a cache line of its own, so that threads do not slow each other.
#[derive(Default)]
#[repr(align(128))]
struct CacheAligned<T>(std::cell::Cell<T>);

impl<T: Default + Send> PerThread<T> {
    /// Lends this thread's value to `work`. If `work` waits on rayon and the thread takes up another job
    /// meanwhile, that job gets a fresh value.
    pub(crate) fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        let slot = &self.0.get_or_default().0;
        let mut value = slot.take();
        let result = work(&mut value);
        slot.set(value);
        result
    }
}
