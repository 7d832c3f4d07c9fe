//! A binary min-heap whose nodes are stacks of entries with one key.
//!
//! On a grid most entries tie with many others. A push that finds a recent stack for its key joins it
//! without sifting, and ties come out newest first, which is the order that A* wants. The stack with the least key
//! stays outside the heap, so most pops do not sift either.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gridrace_core::Cost;

const RECENT: usize = 256;
/// Marks a stack that is not in use. An entry that has this key gets a stack of its own.
const NO_KEY: Cost = Cost::MAX;

#[derive(Clone, Debug)]
struct Stack<T> {
    key: Cost,
    entries: Vec<T>,
}

/// The priority queue of the built-in engines. Keys may come in any order, and ties mostly come out newest first.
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
    /// The key in the high bits and the stack's number in the low 32, so that one comparison orders them.
    nodes: BinaryHeap<Reverse<u128>>,
    stacks: Vec<Stack<T>>,
    spare: Vec<u32>,
    /// The stack being emptied. No key in `nodes` is less. It has left `nodes`, and still takes entries with its key.
    top: usize,
    /// By a hash of the key, the stack that last had it. A miss only costs a second stack with that key.
    recent: [u32; RECENT],
}

impl<T> Default for Heap<T> {
    fn default() -> Self {
        let stacks = vec![Stack { key: NO_KEY, entries: Vec::new() }];
        Self { nodes: BinaryHeap::new(), stacks, spare: Vec::new(), top: 0, recent: [0; RECENT] }
    }
}

impl<T> Heap<T> {
    /// Empties the heap, and keeps its memory.
    pub fn clear(&mut self) {
        for number in self.nodes.drain().map(|Reverse(node)| node as u32).chain([self.top as u32]) {
            self.stacks[number as usize].key = NO_KEY;
            self.stacks[number as usize].entries.clear();
        }
        // Stack numbers break ties, so they start over: counters must not depend on earlier boards.
        self.spare.clear();
        self.spare.extend((1..self.stacks.len() as u32).rev());
        (self.top, self.recent) = (0, [0; RECENT]);
    }

    /// Adds `entry`.
    #[inline]
    pub fn push(&mut self, key: Cost, entry: T) {
        let slot = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as usize;
        match &mut self.stacks[self.recent[slot] as usize] {
            stack if stack.key == key && key != NO_KEY => stack.entries.push(entry),
            _ => self.recent[slot] = self.push_stack(key, entry),
        }
    }

    fn push_stack(&mut self, key: Cost, entry: T) -> u32 {
        let number = self.spare.pop().unwrap_or_else(|| {
            self.stacks.push(Stack { key, entries: Vec::new() });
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
        self.stacks[number].key = NO_KEY;
        self.spare.push(number as u32);
    }

    /// The least key.
    #[inline(always)]
    pub fn peek(&mut self) -> Option<Cost> {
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
    pub fn pop(&mut self) -> Option<(Cost, T)> {
        self.peek().zip(self.stacks[self.top].entries.pop())
    }

    /// The bytes held.
    pub fn memory(&self) -> usize {
        let entries: usize = self.stacks.iter().map(|stack| stack.entries.capacity()).sum();
        entries * size_of::<T>() + size_of_val(&self.stacks[..]) + self.nodes.capacity() * size_of::<u128>()
    }
}
