//! One state of a grid, and the best method that has been prepared for it so far.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use gridrace_core::{Budget, Stop};
use parking_lot::RwLock;

use super::GridError;
use super::method::{Method, ReadyMethod};
use super::scaled_map::ScaledMap;
use crate::break_even::FEWEST_QUERIES_FOR_TABLES;

pub(super) struct PreparedMap {
    pub(super) map: ScaledMap,
    best: RwLock<Arc<ReadyMethod>>,
    /// Those that have been asked so far.
    queries: AtomicU64,
    /// In the order of [`Method::ALL`].
    candidates: [Candidate; Method::ALL.len()],
}

#[derive(Default)]
struct Candidate {
    break_even: OnceLock<u64>,
    has_declined: AtomicBool,
}

impl PreparedMap {
    pub(super) fn new(map: ScaledMap) -> Self {
        let best = RwLock::new(Arc::new(ReadyMethod::astar()));
        Self { map, best, queries: AtomicU64::new(0), candidates: Default::default() }
    }

    /// The method for `more` queries. The caller waits for large tables only if those queries alone repay them.
    pub(super) fn method_for(&self, more: u64, budget: Budget) -> Result<Arc<ReadyMethod>, GridError> {
        let before = self.queries.fetch_add(more, Ordering::Relaxed);
        // The question is asked again each time that the count doubles, and so by one thread of many.
        if more > 1 || (before + 1).is_power_of_two() {
            self.prepare(|method| if method.has_large_tables() { more } else { before + more }, budget)?;
        }
        Ok(self.best())
    }

    /// Prepares the best method that accepts the map and is repaid by the `queries` that it can expect.
    ///
    /// No lock is held meanwhile. Other threads go on with the earlier method, and a preparation that uses rayon may run
    /// their work on this thread.
    pub(super) fn prepare(&self, queries: impl Fn(Method) -> u64, budget: Budget) -> Result<(), GridError> {
        let current = self.best.read().method;
        let candidates = Method::ALL.into_iter().zip(&self.candidates).rev();
        for (method, Candidate { break_even, has_declined }) in candidates.take_while(|own| own.0 > current) {
            let may_repay = !method.has_large_tables() || queries(method) >= FEWEST_QUERIES_FOR_TABLES;
            let repays = || {
                let needed = *break_even.get_or_init(|| method.break_even(&self.map));
                needed < u64::MAX && needed <= queries(method)
            };
            if has_declined.load(Ordering::Relaxed) || !may_repay || !repays() {
                continue;
            }
            match ReadyMethod::prepare(method, &self.map, budget) {
                Ok(ready) => {
                    let mut best = self.best.write();
                    if method > best.method {
                        *best = Arc::new(ready);
                    }
                    break;
                }
                Err(Stop::Declined(_)) => has_declined.store(true, Ordering::Relaxed),
                Err(_) => return Err(GridError::Stopped),
            }
        }
        Ok(())
    }

    pub(super) fn best(&self) -> Arc<ReadyMethod> {
        Arc::clone(&self.best.read())
    }
}
