//! The priority queue for keys that seldom tie.
//!
//! The keys of a search lie close together, and drift slowly. So a window of keys is cut into far more buckets than
//! there are entries, as in a calendar queue (Brown 1988). A push then nearly always goes to the front of its bucket,
//! and a pop finds the first bucket in a tree of bits. Neither compares more than one key.
//!
//! An entry that falls outside the window, or deep into a bucket, goes to [`Layers`] instead, which bounds the time
//! for any keys. When enough have done so, the window is laid afresh round the keys that it holds.

use gridrace_core::Cost;

use super::bit_tree::BitTree;
use super::layers::Layers;

const FEWEST_BUCKETS: usize = 1 << 14;
const BUCKETS_PER_ENTRY: usize = 128;
/// A push passes at most so many entries of its bucket.
const LONGEST_WALK: usize = 6;
/// Laying the window afresh moves every entry, so it waits for one miss for each so many of them.
const ENTRIES_PER_MISS: usize = 16;
/// Link 0 ends every list, and has the highest key.
const END: u32 = 0;

/// The priority queue for your own search. Keys may come in any order, and ties mostly come out newest first.
///
/// For a key that is a real number and not negative, push [`f64::to_bits`], which keeps the order.
///
/// ```
/// let mut heap = gridrace_engines::Heap::default();
/// heap.push(5, "far");
/// heap.push(7, "farther");
/// assert_eq!(heap.pop(), Some((5, "far")));
/// heap.push(2, "near");
/// assert_eq!(heap.pop(), Some((2, "near")));
/// ```
#[derive(Clone, Debug)]
pub struct Heap<T> {
    /// The lists of all the buckets, each in the order of its keys, and a list of the links that are free.
    links: Vec<Link<T>>,
    free: u32,
    /// The entries in the buckets.
    count: usize,
    /// The first link of each bucket.
    heads: Vec<u32>,
    occupied: BitTree,
    /// The window has so many buckets from the key `base` on, each as wide as 2 to the power of `shift`.
    buckets: Cost,
    base: Cost,
    shift: u32,
    others: Layers<T>,
    /// No key of `others` is less. None if it is empty.
    least_other: Option<Cost>,
    misses: usize,
}

#[derive(Clone, Debug)]
struct Link<T> {
    key: Cost,
    next: u32,
    entry: Option<T>,
}

impl<T> Default for Heap<T> {
    fn default() -> Self {
        Self {
            links: vec![Link { key: Cost::MAX, next: END, entry: None }],
            free: END,
            count: 0,
            heads: Vec::new(),
            occupied: BitTree::default(),
            buckets: 0,
            base: 0,
            shift: 0,
            others: Layers::default(),
            least_other: None,
            misses: 0,
        }
    }
}

impl<T> Heap<T> {
    /// Empties the heap, and keeps its memory.
    pub fn clear(&mut self) {
        self.occupied.drain(|bucket| self.heads[bucket] = END);
        self.links.truncate(1);
        self.others.clear();
        // The window decides some ties, so it starts over: counters must not depend on earlier boards.
        (self.free, self.count, self.buckets, self.least_other, self.misses) = (END, 0, 0, None, 0);
    }

    /// Adds `entry`.
    #[inline(always)]
    pub fn push(&mut self, key: Cost, entry: T) {
        let bucket = key.wrapping_sub(self.base) >> self.shift;
        if bucket >= self.buckets {
            return self.miss(key, entry);
        }
        let (bucket, first) = (bucket as usize, self.heads[bucket as usize]);
        if key > self.links[first as usize].key {
            return self.insert_after(first, key, entry);
        }
        self.heads[bucket] = self.link(key, first, entry);
        self.occupied.insert(bucket);
    }

    #[inline(always)]
    fn link(&mut self, key: Cost, next: u32, entry: T) -> u32 {
        if self.free == END {
            self.add_links();
        }
        let (index, link) = (self.free, &mut self.links[self.free as usize]);
        (self.free, self.count) = (link.next, self.count + 1);
        *link = Link { key, next, entry: Some(entry) };
        index
    }

    /// Many at a time, so that the test for a free link is well predicted.
    #[cold]
    fn add_links(&mut self) {
        let first = self.links.len();
        let end = u32::try_from(first + first.min(1024) + 8).expect("a heap holds fewer than 2^32 entries");
        self.free = first as u32;
        self.links.extend((self.free + 1..end).chain([END]).map(|next| Link { key: 0, next, entry: None }));
    }

    #[inline]
    fn insert_after(&mut self, mut earlier: u32, key: Cost, entry: T) {
        for _ in 0..LONGEST_WALK {
            let next = self.links[earlier as usize].next;
            if key <= self.links[next as usize].key {
                self.links[earlier as usize].next = self.link(key, next, entry);
                return;
            }
            earlier = next;
        }
        self.miss(key, entry);
    }

    #[cold]
    fn miss(&mut self, key: Cost, entry: T) {
        self.misses += 1;
        if self.misses * ENTRIES_PER_MISS > self.count {
            return self.lay_window(key, entry);
        }
        self.others.push(key, entry);
        self.least_other = Some(self.least_other.map_or(key, |least| least.min(key)));
    }

    /// Puts the buckets' entries and the new one in the middle of a window that is a few times as wide.
    fn lay_window(&mut self, key: Cost, entry: T) {
        // From the highest key down, and the oldest first among ties, each goes to the front of its bucket.
        let new = self.link(key, END, entry);
        let mut order = Vec::with_capacity(self.count);
        self.occupied.drain(|bucket| {
            let mut link = std::mem::replace(&mut self.heads[bucket], END);
            while link != END {
                order.push(link);
                link = self.links[link as usize].next;
            }
        });
        let key_of = |link: u32| self.links[link as usize].key;
        order.insert(order.partition_point(|&link| key_of(link) < key), new);
        let (least, most) = (key_of(order[0]), key_of(order[order.len() - 1]));

        let buckets =
            (self.count * BUCKETS_PER_ENTRY).next_power_of_two().clamp(FEWEST_BUCKETS, BitTree::MOST);
        self.heads.resize(self.heads.len().max(buckets), END);
        self.occupied.make_room(buckets);
        let wanted = (most - least).saturating_mul(if self.count < 64 { 16 } else { 4 });
        self.shift = (Cost::BITS - wanted.leading_zeros()).saturating_sub(buckets.ilog2());
        let last_offset = (((buckets as u128) << self.shift) - 1) as Cost;
        self.base = least.saturating_sub((last_offset - (most - least)) / 2).min(Cost::MAX - last_offset);
        (self.buckets, self.misses) = (buckets as Cost, 0);
        for index in order.into_iter().rev() {
            let link = &mut self.links[index as usize];
            let bucket = ((link.key - self.base) >> self.shift) as usize;
            link.next = std::mem::replace(&mut self.heads[bucket], index);
            self.occupied.insert(bucket);
        }
    }

    /// The least key.
    #[inline]
    pub fn peek(&mut self) -> Option<Cost> {
        let own = self.occupied.first().map(|bucket| self.links[self.heads[bucket] as usize].key);
        own.into_iter().chain(self.least_other).min()
    }

    /// An entry with the least key.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(Cost, T)> {
        let Some(bucket) = self.occupied.first() else { return self.pop_other() };
        let first = self.heads[bucket];
        let link = &mut self.links[first as usize];
        if self.least_other.is_some_and(|other| other < link.key) {
            return self.pop_other();
        }
        let next = std::mem::replace(&mut link.next, self.free);
        (self.heads[bucket], self.free, self.count) = (next, first, self.count - 1);
        self.occupied.remove_first_if(next == END);
        Some((link.key, link.entry.take()?))
    }

    #[inline(never)]
    fn pop_other(&mut self) -> Option<(Cost, T)> {
        let popped = self.others.pop();
        self.least_other = self.others.peek();
        popped
    }

    /// The bytes held.
    pub fn memory(&self) -> usize {
        self.links.capacity() * size_of::<Link<T>>() + size_of_val(&self.heads[..]) + self.others.memory()
    }
}
