//! Random choices that are the same for a seed in every release.

use std::ops::RangeInclusive;

use gridrace_core::{Cell, Size};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

/// A stream of random choices. Only the generator's raw words come from `rand`, whose ways of turning them
/// into choices may change between its releases.
#[derive(Clone, Debug)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    /// The stream of `seed`.
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// The stream for item `index` of the work called `name`. Items can be made in any order, on any thread.
    pub fn for_item(seed: u64, name: &str, index: u64) -> Self {
        let mix = |hash: u64, word: u64| Self::new(hash ^ word).word();
        Self::new(mix(name.bytes().map(u64::from).fold(mix(0, seed), mix), index))
    }

    /// 64 random bits.
    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number below `bound`, or 0 if that is 0.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.word()) * bound as u128) >> 64) as usize
    }

    /// A number in `range`, or its start if it is empty.
    pub fn within(&mut self, range: RangeInclusive<usize>) -> usize {
        range.start() + self.below(range.end().saturating_sub(*range.start()) + 1)
    }

    /// A whole number of hundredths in `range`.
    pub(crate) fn percent(&mut self, range: RangeInclusive<usize>) -> f64 {
        self.within(range) as f64 / 100.0
    }

    /// A cell of a grid of `size`.
    pub fn cell(&mut self, size: Size) -> Cell {
        Cell::new(self.below(size.height), self.below(size.width))
    }

    /// True with `probability`.
    pub fn chance(&mut self, probability: f64) -> bool {
        ((self.word() >> 11) as f64) < probability * (1u64 << 53) as f64
    }

    /// One of `items`, unless there are none.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).rev().for_each(|last| items.swap(last, self.below(last + 1)));
    }
}
