//! The queue of Dial's algorithm.

use gridrace_core::{Cost, Shape, Stop};

/// More than the largest sliding board needs.
const MOST_BUCKETS: Cost = 1 << 24;
/// A ring of at most this many buckets is scanned, and each keeps its memory. That is quicker on a thin frontier.
const SHORT_RING: usize = 8;

/// Buckets whose width and number are powers of two, so that a cost finds its own by a shift and a mask.
#[derive(Clone, Debug, Default)]
pub(crate) struct BucketRing<T> {
    buckets: Vec<Vec<T>>,
    /// A bit for each bucket that has entries. A short ring leaves stale bits, so `reset` clears them.
    occupied: Vec<u64>,
    /// Emptied vectors, warm in the cache, for the next buckets that fill.
    spare: Vec<Vec<T>>,
    width_bits: u32,
    mask: usize,
    cursor: usize,
}

impl<T> BucketRing<T> {
    /// What the last search left passes through `scratch`, so that no bucket's memory is freed.
    pub(crate) fn reset(&mut self, shape: Shape, scratch: &mut Vec<T>) -> Result<(), Stop> {
        while !self.buckets.is_empty() && self.take_next(scratch) {}
        self.width_bits = shape.cheapest_edge().max(1).ilog2();
        let span = shape.costliest_edge() >> self.width_bits;
        if span >= MOST_BUCKETS {
            return Err(Stop::declined(
                "the most expensive move costs millions of times as much as the cheapest",
            ));
        }
        let count = (span as usize + 2).next_power_of_two();
        if self.buckets.len() < count {
            self.buckets.resize_with(count, Vec::new);
        }
        if count > SHORT_RING {
            let kept = self.buckets[..SHORT_RING].iter_mut().map(std::mem::take);
            self.spare.extend(kept.filter(|bucket| bucket.capacity() > 0));
        }
        self.occupied.clear();
        self.occupied.resize(count.div_ceil(64), 0);
        (self.mask, self.cursor) = (count - 1, 0);
        Ok(())
    }

    #[inline]
    fn index(&self, cost: Cost) -> usize {
        (cost >> self.width_bits) as usize & self.mask
    }

    /// Whether `cost` belongs to the bucket that was taken last.
    #[inline]
    pub(crate) fn is_current(&self, cost: Cost) -> bool {
        self.index(cost) == self.cursor
    }

    #[inline]
    pub(crate) fn are_in_one_bucket(&self, one: Cost, other: Cost) -> bool {
        (one ^ other) >> self.width_bits == 0
    }

    #[inline]
    pub(crate) fn push(&mut self, cost: Cost, entry: T) {
        let index = self.index(cost);
        let bucket = &mut self.buckets[index];
        // In a long ring an empty bucket owns no memory, so one test covers both a first entry and a full vector.
        if bucket.len() < bucket.capacity() {
            bucket.push(entry);
        } else {
            self.grow_and_push(index, entry);
        }
    }

    #[cold]
    fn grow_and_push(&mut self, index: usize, entry: T) {
        let bucket = &mut self.buckets[index];
        if bucket.is_empty() {
            self.occupied[index / 64] |= 1 << (index % 64);
            *bucket = self.spare.pop().unwrap_or_default();
        }
        bucket.push(entry);
    }

    /// Replaces `entries` with the next bucket that has any. Edges of cost 0 can refill the same bucket.
    #[inline]
    pub(crate) fn take_next(&mut self, entries: &mut Vec<T>) -> bool {
        entries.clear();
        if self.mask < SHORT_RING {
            let mut indices = (self.cursor..self.cursor + self.mask + 1).map(|index| index & self.mask);
            let Some(index) = indices.find(|&index| !self.buckets[index].is_empty()) else { return false };
            self.cursor = index;
            std::mem::swap(entries, &mut self.buckets[index]);
            return true;
        }
        let Some(index) = self.next_occupied() else { return false };
        self.cursor = index;
        self.occupied[index / 64] &= !(1 << (index % 64));
        let emptied = std::mem::replace(entries, std::mem::take(&mut self.buckets[index]));
        if emptied.capacity() > 0 {
            self.spare.push(emptied);
        }
        true
    }

    fn next_occupied(&self) -> Option<usize> {
        let word = self.cursor / 64;
        let ahead = self.occupied[word] >> (self.cursor % 64);
        if ahead != 0 {
            return Some(self.cursor + ahead.trailing_zeros() as usize);
        }
        let word = (word + 1..self.occupied.len()).chain(0..=word).find(|&word| self.occupied[word] != 0)?;
        Some(word * 64 + self.occupied[word].trailing_zeros() as usize)
    }

    pub(crate) fn memory(&self) -> usize {
        let entries: usize = self.buckets.iter().chain(&self.spare).map(Vec::capacity).sum();
        entries * size_of::<T>() + size_of_val(&self.buckets[..]) + size_of_val(&self.occupied[..])
    }
}
