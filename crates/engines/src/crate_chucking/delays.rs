//! Holds back the tips that take more than one layer.
//!
//! This is Dial's queue with sets for buckets. A tile keeps what it reached on its last few layers in a ring, and each
//! word that is about to land is read from as far back as its kind of tip costs. Only awake tiles have a ring, so the
//! rings stay in the cache.

use fearless_simd::{Simd, prelude::*, u64x4};

use super::costs::LayerCosts;
use super::placements::{Words, load, pair};
use super::visit::Reached;

/// What one tile [reached](Reached) on one layer.
#[derive(Clone, Debug, Default)]
#[repr(align(64))]
struct Bucket {
    topples: Words,
    lying: Words,
}

/// A pool of rings of buckets. A ring is known by the index of its first bucket.
#[derive(Debug, Default)]
pub(super) struct DelayRings {
    buckets: Vec<Bucket>,
    free: Vec<u32>,
}

impl DelayRings {
    #[inline]
    pub(super) fn clear(&mut self) {
        self.buckets.clear();
        self.free.clear();
    }

    /// An empty ring.
    #[inline(always)]
    pub(super) fn take(&mut self, costs: LayerCosts) -> u32 {
        if let Some(ring) = self.free.pop() {
            self.buckets[ring as usize..][..ring_length(costs)].fill(Bucket::default());
            return ring;
        }
        let ring = self.buckets.len();
        self.buckets.resize(ring + ring_length(costs), Bucket::default());
        ring as u32
    }

    #[inline]
    pub(super) fn give_back(&mut self, ring: u32) {
        self.free.push(ring);
    }

    /// Puts what was `reached` on `layer` in `ring`, and gives that whose tips land on the next layer.
    #[inline(always)]
    pub(super) fn advance<S: Simd>(
        &mut self,
        simd: S,
        ring: u32,
        costs: LayerCosts,
        layer: u32,
        reached: Reached<S>,
    ) -> Reached<S> {
        let ring = &mut self.buckets[ring as usize..][..ring_length(costs)];
        let newest = &mut ring[layer as usize & (ring.len() - 1)];
        reached.topples.store_array(&mut newest.topples);
        reached.lying.store_array(&mut newest.lying);
        let (rolling, standing_up) =
            (before(ring, layer + 1, costs.roll), before(ring, layer + 1, costs.stand));
        Reached {
            topples: load(simd, &before(ring, layer + 1, costs.topple).topples),
            lying: pair::<S, 0, 1>(load(simd, &rolling.lying), load(simd, &standing_up.lying)),
        }
    }

    /// The topples that can be undone by `layer`, and in the second word of each axis the rolls that can.
    #[inline(always)]
    pub(super) fn returning<S: Simd>(
        &self,
        simd: S,
        ring: u32,
        costs: LayerCosts,
        layer: u32,
    ) -> (u64x4<S>, u64x4<S>) {
        let ring = &self.buckets[ring as usize..][..ring_length(costs)];
        let lying = load(simd, &before(ring, layer, 2 * costs.roll).lying);
        (load(simd, &before(ring, layer, costs.topple + costs.stand).topples), pair::<S, 0, 0>(lying, lying))
    }

    /// All in `ring` whose tips may land after `layer`.
    #[inline(always)]
    pub(super) fn pending<S: Simd>(&self, simd: S, ring: u32, costs: LayerCosts, layer: u32) -> u64x4<S> {
        let (ring, mut pending) =
            (&self.buckets[ring as usize..][..ring_length(costs)], u64x4::splat(simd, 0));
        for age in 0..costs.longest_return() {
            let Bucket { topples, lying } = before(ring, layer, age);
            pending |= load(simd, topples) | load(simd, lying);
        }
        pending
    }

    pub(super) fn memory(&self) -> usize {
        self.buckets.capacity() * size_of::<Bucket>() + self.free.capacity() * size_of::<u32>()
    }
}

#[inline(always)]
fn ring_length(costs: LayerCosts) -> usize {
    costs.longest_return().next_power_of_two() as usize
}

/// The bucket of so many `layers` before `layer`.
#[inline(always)]
fn before(ring: &[Bucket], layer: u32, layers: u32) -> &Bucket {
    &ring[layer.wrapping_sub(layers) as usize & (ring.len() - 1)]
}
