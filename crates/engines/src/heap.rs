//! A binary min-heap whose nodes are stacks of entries with one key.
//!
//! On a grid most entries tie with many others. A push that finds a recent stack for its key joins it
//! without sifting, and ties come out newest first, which is the order that A* wants.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gridrace_core::Cost;

const RECENT: usize = 256;
/// No path costs this much, so it marks a stack that is not in the heap.
const NO_KEY: Cost = Cost::MAX;

#[derive(Clone, Debug)]
struct Stack<T> {
    key: Cost,
    entries: Vec<T>,
}

/// Keys may not fall below the last one popped.
#[derive(Clone, Debug)]
pub(crate) struct Heap<T> {
    /// The key in the high bits and the stack's number in the low 32, so that one comparison orders them.
    nodes: BinaryHeap<Reverse<u128>>,
    stacks: Vec<Stack<T>>,
    spare: Vec<u32>,
    /// The stack being emptied. It has left `nodes`, and still takes entries with its key.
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
    pub(crate) fn clear(&mut self) {
        for number in self.nodes.drain().map(|Reverse(node)| node as u32).chain([self.top as u32]) {
            self.stacks[number as usize].key = NO_KEY;
            self.stacks[number as usize].entries.clear();
        }
        // Stack numbers break ties, so they start over: counters must not depend on earlier boards.
        self.spare.clear();
        self.spare.extend((1..self.stacks.len() as u32).rev());
        (self.top, self.recent) = (0, [0; RECENT]);
    }

    #[inline]
    pub(crate) fn push(&mut self, key: Cost, entry: T) {
        let slot = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as usize;
        match &mut self.stacks[self.recent[slot] as usize] {
            stack if stack.key == key => stack.entries.push(entry),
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
        self.nodes.push(Reverse(u128::from(key) << 32 | u128::from(number)));
        number
    }

    /// The least key.
    #[inline]
    pub(crate) fn peek(&mut self) -> Option<Cost> {
        if self.stacks[self.top].entries.is_empty() {
            let Reverse(node) = self.nodes.pop()?;
            self.stacks[self.top].key = NO_KEY;
            self.spare.push(self.top as u32);
            self.top = node as u32 as usize;
        }
        Some(self.stacks[self.top].key)
    }

    /// An entry with the least key.
    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<(Cost, T)> {
        self.peek().zip(self.stacks[self.top].entries.pop())
    }

    pub(crate) fn memory(&self) -> usize {
        let entries: usize = self.stacks.iter().map(|stack| stack.entries.capacity()).sum();
        entries * size_of::<T>() + size_of_val(&self.stacks[..]) + self.nodes.capacity() * size_of::<u128>()
    }
}
