//! Works through a stream on all threads, in bounded memory, and delivers the results in order.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, PoisonError};

use anyhow::Result;

/// How many finished items, for each thread, may wait for an earlier one. It bounds the memory.
const MOST_AHEAD: usize = 4;

struct Delivery<U, D> {
    next: usize,
    waiting: BTreeMap<usize, U>,
    deliver: D,
    result: Result<()>,
}

/// Each thread takes an item, `work`s on it with its own `S`, and hands the result over. Reading the next
/// item overlaps the others' work, which matters when solving is nearly as fast as reading. The first error
/// of `deliver` ends the run.
pub fn in_order<T, S: Default, U: Send>(
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(&mut S, T) -> U + Sync,
    deliver: impl FnMut(U) -> Result<()> + Send,
) -> Result<()> {
    let items = Mutex::new(items.fuse().enumerate());
    let delivery = Mutex::new(Delivery { next: 0, waiting: BTreeMap::new(), deliver, result: Ok(()) });
    let progressed = Condvar::new();
    rayon::broadcast(|threads| {
        let mut state = S::default();
        while let Some((index, item)) = items.lock().ok().and_then(|mut items| items.next()) {
            let done = work(&mut state, item);
            let mut locked = delivery.lock().unwrap_or_else(PoisonError::into_inner);
            let Delivery { next, waiting, deliver, result } = &mut *locked;
            waiting.insert(index, done);
            while result.is_ok()
                && let Some(done) = waiting.remove(next)
            {
                *result = deliver(done);
                *next += 1;
            }
            progressed.notify_all();
            let is_ahead = |state: &mut Delivery<U, _>| {
                state.result.is_ok() && index >= state.next + MOST_AHEAD * threads.num_threads()
            };
            if progressed.wait_while(locked, is_ahead).is_ok_and(|state| state.result.is_err()) {
                return;
            }
        }
    });
    delivery.into_inner().unwrap_or_else(PoisonError::into_inner).result
}
