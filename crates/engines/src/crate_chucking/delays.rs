//! Holds back the tips that take more than one layer.
//!
//! This is Dial's queue with sets for buckets. A tile keeps the tips that it made on its last few layers in a
//! ring, and each lane of the tips that are about to land is read from as far back as its kind of tip costs.
//! Only awake tiles have a ring, so the rings stay in the cache.

use fearless_simd::Simd;
use gridrace_core::Direction;
use gridrace_core::puzzles::crate_chucking::Pose;

use super::costs::LayerCosts;
use super::placements::{TipVectors, Tips, each_pair, load, select, store, tips_from};

const TOPPLES: Tips = tips_from!(|_way, pose| if matches!(pose, Pose::Standing) { u64::MAX } else { 0 });
const STANDS: Tips =
    tips_from!(|way, pose| if matches!(pose.tipped(way).0, Pose::Standing) { u64::MAX } else { 0 });

/// The tips that one tile made on one layer.
#[derive(Clone, Debug, Default)]
#[repr(align(64))]
struct Bucket(Tips);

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

    /// Puts the tips `made` on `layer` in `ring`, and gives those that land on the next layer.
    #[inline(always)]
    pub(super) fn advance<S: Simd>(
        &mut self,
        simd: S,
        ring: u32,
        costs: LayerCosts,
        layer: u32,
        made: TipVectors<S>,
    ) -> TipVectors<S> {
        let ring = &mut self.buckets[ring as usize..][..ring_length(costs)];
        store(made, &mut ring[layer as usize & (ring.len() - 1)].0);
        let topples = due(simd, ring, layer, costs.topple);
        let rolls = due(simd, ring, layer, costs.roll);
        let stands = due(simd, ring, layer, costs.stand);
        let (is_topple, is_stand) = (load(simd, &TOPPLES), load(simd, &STANDS));
        each_pair!(pair => {
            select(is_topple[pair], topples[pair], select(is_stand[pair], stands[pair], rolls[pair]))
        })
    }

    /// The tips in `ring` that may land after `layer`.
    #[inline(always)]
    pub(super) fn pending<S: Simd>(
        &self,
        simd: S,
        ring: u32,
        costs: LayerCosts,
        layer: u32,
    ) -> TipVectors<S> {
        let ring = &self.buckets[ring as usize..][..ring_length(costs)];
        let mut pending = due(simd, ring, layer, 1);
        for cost in 2..costs.longest() + 1 {
            let due = due(simd, ring, layer, cost);
            pending = each_pair!(pair => pending[pair] | due[pair]);
        }
        pending
    }

    pub(super) fn memory(&self) -> usize {
        self.buckets.capacity() * size_of::<Bucket>() + self.free.capacity() * size_of::<u32>()
    }
}

#[inline(always)]
fn ring_length(costs: LayerCosts) -> usize {
    costs.longest().next_power_of_two() as usize
}

/// The tips in `ring` that land just after `layer` if they cost `cost`.
#[inline(always)]
fn due<S: Simd>(simd: S, ring: &[Bucket], layer: u32, cost: u32) -> TipVectors<S> {
    load(simd, &ring[(layer + 1).wrapping_sub(cost) as usize & (ring.len() - 1)].0)
}
