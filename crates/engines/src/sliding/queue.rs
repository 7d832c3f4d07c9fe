//! A priority queue for keys that never fall, and mostly rise by little.
//!
//! The next 64 keys each have a bucket, which is a stack, and one word says which buckets are in use. Farther
//! keys wait in a heap.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gridrace_core::Cost;

const NEAR: Cost = 64;

#[derive(Clone, Debug)]
pub(super) struct BucketQueue<T> {
    /// The key last taken.
    current_key: Cost,
    /// Bit `i` is set if the bucket for `current_key + i` has an entry.
    used: u64,
    buckets: [Vec<T>; NEAR as usize],
    /// Keys of `current_key + NEAR` or more.
    far: BinaryHeap<Reverse<(Cost, T)>>,
}

impl<T: Ord> Default for BucketQueue<T> {
    fn default() -> Self {
        Self { current_key: 0, used: 0, buckets: std::array::from_fn(|_| Vec::new()), far: BinaryHeap::new() }
    }
}

impl<T: Ord> BucketQueue<T> {
    pub(super) fn clear(&mut self) {
        while self.used != 0 {
            self.bucket(self.current_key + Cost::from(self.used.trailing_zeros())).clear();
            self.used &= self.used - 1;
        }
        self.far.clear();
        self.current_key = 0;
    }

    #[inline(always)]
    fn bucket(&mut self, key: Cost) -> &mut Vec<T> {
        &mut self.buckets[(key % NEAR) as usize]
    }

    /// Adds an entry whose `key` is no less than the last one taken.
    #[inline(always)]
    pub(super) fn push(&mut self, key: Cost, entry: T) {
        if key - self.current_key < NEAR {
            self.used |= 1 << (key - self.current_key);
            self.bucket(key).push(entry);
        } else {
            self.far.push(Reverse((key, entry)));
        }
    }

    /// Takes the newest entry of the least key.
    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<T> {
        loop {
            if let Some(entry) = self.bucket(self.current_key).pop() {
                return Some(entry);
            }
            self.advance()?;
        }
    }

    /// Moves on from an empty bucket to the next key, if there is one.
    #[inline(always)]
    fn advance(&mut self) -> Option<()> {
        self.used &= !1;
        if self.used == 0 {
            self.current_key = self.far.peek()?.0.0;
        } else {
            self.current_key += Cost::from(self.used.trailing_zeros());
            self.used >>= self.used.trailing_zeros();
        }
        while self.far.peek().is_some_and(|least| least.0.0 - self.current_key < NEAR) {
            let Reverse((key, entry)) = self.far.pop()?;
            self.push(key, entry);
        }
        Some(())
    }

    pub(super) fn memory(&self) -> usize {
        let in_buckets: usize = self.buckets.iter().map(Vec::capacity).sum();
        in_buckets * size_of::<T>() + self.far.capacity() * size_of::<(Cost, T)>()
    }
}
