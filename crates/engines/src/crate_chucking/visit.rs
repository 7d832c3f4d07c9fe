//! What the kernel does to one tile on one layer.

use fearless_simd::{Simd, prelude::*};

use super::costs::LayerCosts;
use super::delays::DelayRings;
use super::placements::{TipVectors, each_pair, is_empty, join, land, leaving, load, store};
use super::tile_list::{Around, Tile};

/// The parities of a layer, which index [`Tile::landing`].
pub(super) const EVEN: usize = 0;
pub(super) const ODD: usize = 1;

/// An awake tile on one layer, with all that its visit touches.
pub(super) struct Visit<'a> {
    pub(super) tile: &'a mut Tile,
    pub(super) around: Around<&'a Tile>,
    pub(super) rings: &'a mut DelayRings,
    pub(super) costs: LayerCosts,
    pub(super) layer: u32,
}

impl Visit<'_> {
    /// For each direction, the placements of this tile on which a tip lands now.
    #[inline(always)]
    pub(super) fn landed<S: Simd, const PARITY: usize>(&self, simd: S) -> TipVectors<S> {
        let behind = each_pair!(pair => {
            let [vertical, horizontal] = self.around[1 - pair];
            let (vertical, horizontal) = (&vertical.landing[PARITY][pair], &horizontal.landing[PARITY][pair]);
            join(simd, &vertical.as_chunks().0[0], &horizontal.as_chunks().0[1])
        });
        land(simd, load(simd, &self.tile.landing[PARITY]), behind)
    }

    /// Makes the tips that are `allowed`, legal and new, and returns them.
    #[inline(always)]
    pub(super) fn make<S: Simd, const PARITY: usize>(
        &mut self,
        simd: S,
        allowed: TipVectors<S>,
    ) -> TipVectors<S> {
        let unmade = load(simd, &self.tile.unmade);
        let made = each_pair!(pair => unmade[pair] & allowed[pair]);
        let landing_next = match self.costs {
            LayerCosts::UNIT => made,
            costs => self.rings.advance(simd, self.tile.ring, costs, self.layer, made),
        };
        store(landing_next, &mut self.tile.landing[1 - PARITY]);
        store(each_pair!(pair => unmade[pair] ^ made[pair]), &mut self.tile.unmade);
        made
    }

    /// The directions, if any, in which a tip lands in a sleeping tile on this layer or the next. Each is a
    /// pair and a half of it.
    #[inline(always)]
    pub(super) fn ways_into_sleeping<S: Simd>(
        &self,
        simd: S,
    ) -> Option<impl Iterator<Item = (usize, usize)> + use<S>> {
        let (even, odd) = (load(simd, &self.tile.landing[EVEN]), load(simd, &self.tile.landing[ODD]));
        let leaving = leaving(simd, each_pair!(pair => even[pair] | odd[pair]));
        let waking = each_pair!(pair => {
            let [vertical, horizontal] = self.around[pair];
            leaving[pair] & !join(simd, &vertical.is_woken, &horizontal.is_woken)
        });
        if is_empty(waking) {
            return None;
        }
        std::hint::cold_path();
        // One loop over bits is mispredicted less often than four tests.
        let [first, second] = each_pair!(pair => waking[pair].simd_ne(0).to_bitmask());
        let mut lanes = first | second << 8;
        Some(std::iter::from_fn(move || {
            let way = (lanes != 0).then(|| lanes.trailing_zeros() as usize / 4)?;
            lanes &= !(0b1111 << (4 * way));
            Some((way / 2, way % 2))
        }))
    }

    /// Whether no tip from this tile lands after this layer, which is even.
    #[inline(always)]
    pub(super) fn is_idle<S: Simd>(&self, simd: S) -> bool {
        is_empty(match self.costs {
            LayerCosts::UNIT => load(simd, &self.tile.landing[ODD]),
            costs => self.rings.pending(simd, self.tile.ring, costs, self.layer),
        })
    }
}
