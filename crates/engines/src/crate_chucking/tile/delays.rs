//! Holds back the tips that take more than one layer.
//!
//! This is Dial's queue with sets for buckets. A tile keeps what it had reached by each of its last few layers in a ring,
//! and each word that is about to land is read from as far back as its kind of tip costs. Only awake tiles have a ring, so
//! the rings stay in the cache.

use fearless_simd::{Simd, prelude::*};

use super::placements::States;
use super::vectors::{Halves, load, load_halves, pair, store_halves};
use crate::crate_chucking::costs::{LONGEST_RETURN, LayerCosts};

const MOST_BUCKETS: usize = LONGEST_RETURN.next_power_of_two() as usize;

/// The [`States`] that one tile had reached by each of its last layers. Cheap tips use only the first few buckets.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(crate) struct Ring {
    /// The spare one spreads the rings over the sets of the cache.
    buckets: [Halves; MOST_BUCKETS + 1],
}

/// A pool of rings, each known by its index.
#[derive(Debug, Default)]
pub(crate) struct DelayRings {
    rings: Vec<Ring>,
    /// How many this search has used.
    used: u32,
    /// Those of them that it has given back.
    free: Vec<u32>,
}

impl DelayRings {
    #[inline]
    pub(crate) fn give_all_back(&mut self) {
        self.free.clear();
        self.used = 0;
    }

    /// A ring for a tile that has long since `reached` these states.
    #[inline(always)]
    pub(crate) fn take<S: Simd>(&mut self, costs: LayerCosts, reached: States<S>) -> u32 {
        let ring = self.free.pop().unwrap_or_else(|| self.take_unused());
        for bucket in &mut self.get(ring).buckets[..ring_length(costs)] {
            store_halves(reached, bucket);
        }
        ring
    }

    #[cold]
    fn take_unused(&mut self) -> u32 {
        if self.used as usize == self.rings.len() {
            self.rings.push(Ring { buckets: [Halves::default(); _] });
        }
        self.used += 1;
        self.used - 1
    }

    #[inline]
    pub(crate) fn give_back(&mut self, ring: u32) {
        self.free.push(ring);
    }

    #[inline(always)]
    pub(crate) fn get(&mut self, ring: u32) -> &mut Ring {
        &mut self.rings[ring as usize]
    }

    pub(crate) fn memory(&self) -> usize {
        self.rings.capacity() * size_of::<Ring>() + self.free.capacity() * size_of::<u32>()
    }
}

/// A ring on one layer.
pub(crate) struct Delays<'a> {
    pub(crate) ring: &'a mut Ring,
    pub(crate) costs: LayerCosts,
    pub(crate) layer: u32,
}

impl Delays<'_> {
    /// What had been reached by the last layer.
    #[inline(always)]
    pub(crate) fn last<S: Simd>(&self, simd: S) -> States<S> {
        load_halves(simd, self.before(1))
    }

    /// Notes what is `reached` by this layer, and gives the states whose tips have landed by the next.
    #[inline(always)]
    pub(crate) fn advance<S: Simd>(&mut self, reached: States<S>) -> States<S> {
        let (simd, LayerCosts { topple, roll, stand }) = (reached.simd, self.costs);
        store_halves(reached, &mut self.ring.buckets[self.index(0)]);
        let ([topples, _], [_, rolling], [_, standing_up]) =
            (self.before(topple - 1), self.before(roll - 1), self.before(stand - 1));
        load(simd, topples).combine(pair::<S, 0, 1>(load(simd, rolling), load(simd, standing_up)))
    }

    /// The states whose topple or roll has had the time to be undone. No stand is undone, so those come from `due`, which
    /// is the states whose tips have landed.
    #[inline(always)]
    pub(crate) fn returning<S: Simd>(&self, due: States<S>) -> States<S> {
        let (simd, LayerCosts { topple, roll, stand }) = (due.simd, self.costs);
        let ([topples, _], [_, rolling]) = (self.before(topple + stand), self.before(2 * roll));
        load(simd, topples).combine(pair::<S, 0, 1>(load(simd, rolling), due.split().1))
    }

    #[inline(always)]
    fn before(&self, layers: u32) -> &Halves {
        &self.ring.buckets[self.index(layers)]
    }

    #[inline(always)]
    fn index(&self, layers_before: u32) -> usize {
        self.layer.wrapping_sub(layers_before) as usize & ((ring_length(self.costs) - 1) % MOST_BUCKETS)
    }
}

#[inline(always)]
fn ring_length(costs: LayerCosts) -> usize {
    costs.longest_return().next_power_of_two() as usize
}
