//! The priority queue for keys that often tie: a binary min-heap whose nodes are stacks of entries with one key.
//!
//! On a grid most entries tie with many others. A push that finds a recent stack for its key joins it
//! without sifting, and ties come out newest first. The stack with the least key
//! stays outside the heap, so most pops do not sift either.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gridrace_core::Cost;

const RECENT: usize = 256;
/// Marks a stack that is not in use. An entry that has this key gets a stack of its own.
const NO_KEY: Cost = Cost::MAX;
/// A larger stack gives its memory back once it is empty, as its next key may have few entries.
const MOST_KEPT: usize = 1 << 16;

#[derive(Clone, Debug)]
struct Stack<T> {
    key: Cost,
    entries: Vec<T>,
    /// For [`Layers::pop_highest_in_layer`]: so many of the first entries are in the order of their ranks.
    sorted: usize,
}

/// Keys may come in any order, and ties mostly come out newest first.
#[derive(Clone, Debug)]
pub(crate) struct Layers<T> {
    /// The key in the high bits and the stack's number in the low 32, so that one comparison orders them.
    nodes: BinaryHeap<Reverse<u128>>,
    stacks: Vec<Stack<T>>,
    spare: Vec<u32>,
    /// The stack being emptied. No key in `nodes` is less. It has left `nodes`, and still takes entries with its key.
    top: usize,
    /// By a hash of the key, the stack that last had it. A miss only costs a second stack with that key.
    recent: [u32; RECENT],
}

impl<T> Default for Layers<T> {
    fn default() -> Self {
        let stacks = vec![Stack { key: NO_KEY, entries: Vec::new(), sorted: 0 }];
        Self { nodes: BinaryHeap::new(), stacks, spare: Vec::new(), top: 0, recent: [0; RECENT] }
    }
}

impl<T> Layers<T> {
    /// Empties the heap, and keeps its memory.
    pub(crate) fn clear(&mut self) {
        for number in self.nodes.drain().map(|Reverse(node)| node as u32).chain([self.top as u32]) {
            self.stacks[number as usize].key = NO_KEY;
            self.stacks[number as usize].entries.clear();
            self.stacks[number as usize].sorted = 0;
        }
        // Stack numbers break ties, so they start over: counters must not depend on earlier boards.
        self.spare.clear();
        self.spare.extend((1..self.stacks.len() as u32).rev());
        (self.top, self.recent) = (0, [0; RECENT]);
    }

    /// Adds `entry`.
    #[inline]
    pub(crate) fn push(&mut self, key: Cost, entry: T) {
        let slot = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as usize;
        match &mut self.stacks[self.recent[slot] as usize] {
            stack if stack.key == key && key != NO_KEY => stack.entries.push(entry),
            _ => self.recent[slot] = self.push_stack(key, entry),
        }
    }

    fn push_stack(&mut self, key: Cost, entry: T) -> u32 {
        if key == self.stacks[self.top].key && key != NO_KEY {
            self.stacks[self.top].entries.push(entry);
            return self.top as u32;
        }
        let number = self.spare.pop().unwrap_or_else(|| {
            self.stacks.push(Stack { key, entries: Vec::new(), sorted: 0 });
            self.stacks.len() as u32 - 1
        });
        self.stacks[number as usize].key = key;
        self.stacks[number as usize].entries.push(entry);
        let mut waiting = number as usize;
        if key < self.stacks[self.top].key {
            std::mem::swap(&mut self.top, &mut waiting);
        }
        match &self.stacks[waiting] {
            Stack { entries, .. } if entries.is_empty() => self.free(waiting),
            &Stack { key, .. } => self.nodes.push(Reverse(u128::from(key) << 32 | waiting as u128)),
        }
        number
    }

    #[inline]
    fn free(&mut self, number: usize) {
        let stack = &mut self.stacks[number];
        (stack.key, stack.sorted) = (NO_KEY, 0);
        if stack.entries.capacity() > MOST_KEPT {
            stack.entries = Vec::new();
        }
        self.spare.push(number as u32);
    }

    /// The least key.
    #[inline(always)]
    pub(crate) fn peek(&mut self) -> Option<Cost> {
        match &self.stacks[self.top] {
            Stack { entries, .. } if entries.is_empty() => self.next_stack(),
            top => Some(top.key),
        }
    }

    /// Moves on from an empty top, and gives the new key.
    #[inline(never)]
    fn next_stack(&mut self) -> Option<Cost> {
        let Reverse(node) = self.nodes.pop()?;
        self.free(self.top);
        self.top = node as u32 as usize;
        Some((node >> 32) as Cost)
    }

    /// The least key, after the entries on top have been dropped for as long as they are stale.
    #[inline]
    pub(crate) fn peek_fresh(&mut self, mut is_stale: impl FnMut(&T) -> bool) -> Option<Cost> {
        loop {
            let key = self.peek()?;
            if self.stacks[self.top].entries.pop_if(|entry| is_stale(entry)).is_none() {
                return Some(key);
            }
        }
    }

    /// An entry with the least key.
    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<(Cost, T)> {
        self.peek().zip(self.stacks[self.top].entries.pop())
    }

    /// Moves on from an empty top as [`peek`](Self::peek) does, and gathers all the entries with the next key in one
    /// stack. Gives their number.
    pub(crate) fn next_layer(&mut self) -> Option<usize> {
        let key = self.next_stack()?;
        while let Some(&Reverse(node)) = self.nodes.peek().filter(|Reverse(node)| (node >> 32) as Cost == key)
        {
            let twin = node as u32 as usize;
            self.nodes.pop();
            let [top, other] =
                self.stacks.get_disjoint_mut([self.top, twin]).expect("the top has left the heap");
            top.entries.append(&mut other.entries);
            self.free(twin);
        }
        Some(self.stacks[self.top].entries.len())
    }

    /// Drops the unsorted entries of the stack that is being emptied, unless they pass `test`. Gives how many remain.
    pub(crate) fn retain_unsorted(&mut self, mut test: impl FnMut(&T) -> bool) -> usize {
        let Stack { entries, sorted, .. } = &mut self.stacks[self.top];
        *sorted = entries.len().min(*sorted);
        let mut kept = *sorted;
        for index in *sorted..entries.len() {
            if test(&entries[index]) {
                entries.swap(kept, index);
                kept += 1;
            }
        }
        entries.truncate(kept);
        kept
    }

    /// The newest entry of the stack that is being emptied.
    #[inline(always)]
    pub(crate) fn pop_in_layer(&mut self) -> Option<(Cost, T)> {
        let top = &mut self.stacks[self.top];
        Some((top.key, top.entries.pop()?))
    }

    /// The newest of the entries of that stack that have the highest `rank`, which must be the same on every call.
    #[inline(always)]
    pub(crate) fn pop_highest_in_layer<R: Ord>(&mut self, rank: impl Fn(&T) -> R) -> Option<(Cost, T)> {
        let Stack { key, entries, sorted } = &mut self.stacks[self.top];
        // Mostly one or two entries are new, and came in order. One test for that is well predicted, and a loop is not.
        let last = entries.len().checked_sub(1)?;
        let [low, middle, high] = [2, 1, 0].map(|depth| rank(&entries[last.saturating_sub(depth)]));
        if (last > *sorted + 1) | (low > middle) | (middle > high) {
            sort_from(entries, *sorted, rank);
        }
        let entry = entries.pop()?;
        *sorted = entries.len();
        Some((*key, entry))
    }

    /// The bytes held.
    pub(crate) fn memory(&self) -> usize {
        let entries: usize = self.stacks.iter().map(|stack| stack.entries.capacity()).sum();
        entries * size_of::<T>() + size_of_val(&self.stacks[..]) + self.nodes.capacity() * size_of::<u128>()
    }
}

/// Sorts `entries`, of which the first `sorted` are in order, and keeps the order of equals.
#[inline(never)]
fn sort_from<T, R: Ord>(entries: &mut [T], sorted: usize, rank: impl Fn(&T) -> R) {
    /// Up to this many are moved into place one by one.
    const FEW: usize = 8;
    if entries.len() > sorted + FEW {
        return entries.sort_by_key(rank);
    }
    for mut index in sorted.max(1)..entries.len() {
        while index > 0 && rank(&entries[index - 1]) > rank(&entries[index]) {
            entries.swap(index - 1, index);
            index -= 1;
        }
    }
}
