//! Instances of engines and provers: reused from board to board, and replaced after a panic.

use std::cell::Cell;
use std::sync::Arc;

use thread_local::ThreadLocal;

use super::solver::Solver;
use crate::system::panics::{Caught, catch_panic};

/// Makes an instance of an engine or a prover.
pub(crate) type Maker<T> = Arc<dyn Fn() -> Box<T> + Send + Sync>;

/// An instance that is made when first needed, and thrown away when it panics.
pub(crate) struct LazyInstance<T: ?Sized = dyn Solver>(Option<Box<T>>);

impl<T: ?Sized> Default for LazyInstance<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: ?Sized> LazyInstance<T> {
    /// Runs `work` on the instance from `make`, which must be the same on every call.
    pub(crate) fn run<R>(&mut self, make: &Maker<T>, work: impl FnOnce(&mut T) -> R) -> Caught<R> {
        catch_panic(|| work(self.0.get_or_insert_with(|| make()))).inspect_err(|_| self.0 = None)
    }
}

/// An instance for each thread.
pub(crate) struct PerThread<T: ?Sized + Send> {
    make: Maker<T>,
    memory: fn(&T) -> usize,
    instances: ThreadLocal<CacheAligned<LazyInstance<T>>>,
}

/// On a cache line of its own, so that threads do not slow each other.
#[derive(Default)]
#[repr(align(128))]
struct CacheAligned<T>(Cell<T>);

impl<T: ?Sized + Send> PerThread<T> {
    pub(crate) fn new(make: &Maker<T>, memory: fn(&T) -> usize) -> Self {
        Self { make: Arc::clone(make), memory, instances: ThreadLocal::new() }
    }

    /// Lends this thread's instance to `work`. If `work` waits on rayon and the thread takes up another job
    /// meanwhile, that job gets a fresh instance.
    pub(crate) fn run<R>(&self, work: impl FnOnce(&mut T) -> R) -> Caught<R> {
        // One that a large board has grown is freed, so that a thread does not keep one for every engine.
        const MOST_KEPT: usize = 64 << 20;
        let slot = &self.instances.get_or_default().0;
        let mut instance = slot.take();
        let result = instance.run(&self.make, work);
        slot.set(LazyInstance(instance.0.filter(|instance| (self.memory)(instance) <= MOST_KEPT)));
        result
    }
}
