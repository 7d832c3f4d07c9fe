//! Runs long work on other threads, so that the caller's can look for Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use gridrace::Budget;
use parking_lot::Mutex;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(50);

thread_local! {
    /// Engines take a flag that lives for good, so each of Python's threads keeps one.
    static INTERRUPT: &'static AtomicBool = Box::leak(Box::default());
}

/// Does `work` without the GIL, where it may use all cores. If a signal's handler raises an exception, the budget of the
/// work runs out, and that exception is the result.
pub(crate) fn interruptibly<T: Send>(py: Python<'_>, work: impl FnOnce(Budget) -> T + Send) -> PyResult<T> {
    let (pool, flag, mut budget) = (pool()?, INTERRUPT.with(|flag| *flag), Budget::default());
    flag.store(false, Ordering::Relaxed);
    budget.interrupt = Some(flag);
    py.detach(|| {
        pool.in_place_scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            scope.spawn(move |_| _ = sender.send(work(budget)));
            loop {
                match receiver.recv_timeout(TIME_BETWEEN_LOOKS) {
                    Ok(result) => return Ok(result),
                    Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())
                        .inspect_err(|_| flag.store(true, Ordering::Relaxed))?,
                    // The scope passes the panic on in place of this.
                    Err(panicked) => return Err(PyOSError::new_err(panicked.to_string())),
                }
            }
        })
    })
}

/// A child that `multiprocessing` has forked lacks its parent's threads, so each process makes its own pool.
fn pool() -> PyResult<&'static ThreadPool> {
    static POOL: Mutex<Option<(u32, &'static ThreadPool)>> = Mutex::new(None);
    let (mut kept, process) = (POOL.lock(), std::process::id());
    if let Some((_, pool)) = kept.filter(|own| own.0 == process) {
        return Ok(pool);
    }
    let pool = ThreadPoolBuilder::new().build().map_err(|error| PyOSError::new_err(error.to_string()))?;
    Ok(kept.insert((process, Box::leak(Box::new(pool)))).1)
}
