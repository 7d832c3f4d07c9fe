//! Keeps an instance of something that may panic, and a set of them for each thread.

use std::cell::RefCell;
use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, Once, PoisonError};

use anyhow::Result;

use super::AnyEngine;
use super::rules::{Prover, Rules};
use super::solver::Solver;

/// What a panic said, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Panic(String);

impl fmt::Display for Panic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Panic {}

thread_local! {
    /// `Some` while this thread's panics are being caught.
    static CAUGHT: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Runs `work`, and turns its panic into a value that is printed with the finding and not before.
fn catch<T>(work: impl FnOnce() -> T) -> Result<T, Panic> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            let keep = |caught: &mut String| *caught = panic.to_string().replace('\n', " ");
            CAUGHT.with_borrow_mut(|caught| caught.as_mut().map(keep)).unwrap_or_else(|| usual(panic));
        }));
    });
    CAUGHT.set(Some(String::new()));
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    let message = CAUGHT.take();
    result.map_err(|_| {
        Panic(message.filter(|message| !message.is_empty()).unwrap_or_else(|| "panicked".to_owned()))
    })
}

/// An instance that is made when first needed, and thrown away when it panics.
pub(crate) struct Worker<T: ?Sized>(Option<Box<T>>);

impl<T: ?Sized> Default for Worker<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: ?Sized> Worker<T> {
    fn with<R>(&mut self, make: impl FnOnce() -> Box<T>, work: impl FnOnce(&mut T) -> R) -> Result<R, Panic> {
        catch(|| work(self.0.get_or_insert_with(make))).inspect_err(|_| self.0 = None)
    }

    /// Frees an instance that a large board has swollen, so that a thread holds one such at a time.
    pub(crate) fn shed(&mut self, memory: impl FnOnce(&T) -> usize) {
        const MOST_KEPT: usize = 64 << 20;
        self.0.take_if(|instance| memory(instance) > MOST_KEPT);
    }
}

impl Worker<dyn Solver> {
    /// Runs `work` on this worker's instance of `racer`, which must be the same on every call.
    pub(crate) fn run<R>(
        &mut self,
        racer: &AnyEngine,
        work: impl FnOnce(&mut dyn Solver) -> R,
    ) -> Result<R, Panic> {
        self.with(|| racer.instance(), |solver| work(solver))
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

/// One `T` for each thread of the current rayon pool.
pub(crate) struct PerThread<T>(Vec<Slot<T>>);

/// On a cache line of its own, so that threads do not slow each other.
#[derive(Default)]
#[repr(align(128))]
struct Slot<T>(Mutex<T>);

impl<T: Default> Default for PerThread<T> {
    fn default() -> Self {
        Self(std::iter::repeat_with(Slot::default).take(rayon::current_num_threads()).collect())
    }
}

impl<T: Default> PerThread<T> {
    /// Lends this thread's value to `work`. If `work` waits on rayon and the thread takes up another job
    /// meanwhile, that job gets a fresh value.
    pub(crate) fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        let slot = &self.0[rayon::current_thread_index().unwrap_or(0) % self.0.len()].0;
        let lock = || slot.lock().unwrap_or_else(PoisonError::into_inner);
        let mut value = std::mem::take(&mut *lock());
        let result = work(&mut value);
        *lock() = value;
        result
    }
}
