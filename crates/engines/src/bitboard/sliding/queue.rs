//! A priority queue for keys that never fall, and mostly rise by little.
//!
//! The next 64 keys each have a stack, and one word says which stacks are in use. Farther keys wait in a heap.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gridrace_core::Cost;

const NEAR: Cost = 64;

#[derive(Clone, Debug)]
pub(super) struct Queue<T> {
    /// The key last taken.
    now: Cost,
    /// Bit `i` is set if the stack for `now + i` has an entry.
    used: u64,
    stacks: [Vec<T>; NEAR as usize],
    /// Keys of `now + NEAR` or more.
    far: BinaryHeap<Reverse<(Cost, T)>>,
}

impl<T: Ord> Default for Queue<T> {
    fn default() -> Self {
        Self { now: 0, used: 0, stacks: std::array::from_fn(|_| Vec::new()), far: BinaryHeap::new() }
    }
}

impl<T: Ord> Queue<T> {
    pub(super) fn clear(&mut self) {
        while self.used != 0 {
            self.stack(self.now + Cost::from(self.used.trailing_zeros())).clear();
            self.used &= self.used - 1;
        }
        self.far.clear();
        self.now = 0;
    }

    #[inline(always)]
    fn stack(&mut self, key: Cost) -> &mut Vec<T> {
        &mut self.stacks[(key % NEAR) as usize]
    }

    /// Adds an entry whose `key` is no less than the last one taken.
    #[inline(always)]
    pub(super) fn push(&mut self, key: Cost, entry: T) {
        if key - self.now < NEAR {
            self.used |= 1 << (key - self.now);
            self.stack(key).push(entry);
        } else {
            self.far.push(Reverse((key, entry)));
        }
    }

    /// Takes the newest entry of the least key.
    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<T> {
        loop {
            if let Some(entry) = self.stack(self.now).pop() {
                return Some(entry);
            }
            self.advance()?;
        }
    }

    /// Moves on from an empty stack to the next key, if there is one.
    fn advance(&mut self) -> Option<()> {
        self.used &= !1;
        if self.used == 0 {
            self.now = self.far.peek()?.0.0;
        } else {
            self.now += Cost::from(self.used.trailing_zeros());
            self.used >>= self.used.trailing_zeros();
        }
        while self.far.peek().is_some_and(|least| least.0.0 - self.now < NEAR) {
            let Reverse((key, entry)) = self.far.pop()?;
            self.push(key, entry);
        }
        Some(())
    }

    pub(super) fn memory(&self) -> usize {
        let stacked: usize = self.stacks.iter().map(Vec::capacity).sum();
        stacked * size_of::<T>() + self.far.capacity() * size_of::<(Cost, T)>()
    }
}
