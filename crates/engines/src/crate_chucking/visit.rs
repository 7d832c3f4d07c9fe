//! What the kernel does to one tile on one layer.

use fearless_simd::{Simd, prelude::*, u64x4};
use gridrace_core::Direction;

use super::costs::LayerCosts;
use super::delays::DelayRings;
use super::placements::{HIGH, LOW, MOVES, along_moves, is_empty, land, load, other_axis, other_word, pair};
use super::tile_list::{Around, Tile};

/// The parities of a layer, which index [`Tile::due`].
pub(super) const EVEN: usize = 0;
pub(super) const ODD: usize = 1;

/// The tips that land in a tile on one layer.
#[derive(Clone, Copy)]
pub(super) struct Landed<S: Simd> {
    /// For each axis, the anchors that a topple and a roll reach by going high.
    pub(super) from_low: u64x4<S>,
    /// The same by going low.
    pub(super) from_high: u64x4<S>,
    /// In the second word of each axis, the anchors that a roll there and back reaches.
    pub(super) rolled_back: u64x4<S>,
    /// The cells that it stands up on, in the direction opposite to each of the topples.
    pub(super) stood: u64x4<S>,
    /// The same, straight after that topple.
    pub(super) stood_back: u64x4<S>,
}

/// What a tile reaches for the first time on one layer.
#[derive(Clone, Copy)]
pub(super) struct Reached<S: Simd> {
    pub(super) topples: u64x4<S>,
    /// For each axis, the anchors where it may roll, and those where it may stand up.
    pub(super) lying: u64x4<S>,
}

/// An awake tile on one layer, with all that its visit touches.
pub(super) struct Visit<'a> {
    pub(super) tile: &'a mut Tile,
    pub(super) around: Around<&'a Tile>,
    pub(super) rings: &'a mut DelayRings,
    pub(super) costs: LayerCosts,
    pub(super) layer: u32,
}

impl Visit<'_> {
    #[inline(always)]
    pub(super) fn landed<S: Simd, const PARITY: usize>(&self, simd: S) -> Landed<S> {
        let (due, last) = (&self.tile.due[PARITY], &self.tile.due[1 - PARITY]);
        let (high, low) = (self.moved::<S, PARITY, HIGH>(simd), self.moved::<S, PARITY, LOW>(simd));
        let (stood_back, rolled_back) = match self.costs {
            LayerCosts::UNIT => (load(simd, &last.topples), load(simd, &last.moving[HIGH])),
            costs => self.rings.returning(simd, self.tile.ring, costs, self.layer),
        };
        Landed {
            from_low: high,
            from_high: pair::<S, 1, 0>(load(simd, &due.topples), low),
            rolled_back: rolled_back & load(simd, &self.tile.can_roll),
            stood: pair::<S, 1, 1>(low, load(simd, &due.moving[LOW])),
            stood_back,
        }
    }

    #[inline(always)]
    fn moved<S: Simd, const PARITY: usize, const WAY: usize>(&self, simd: S) -> u64x4<S> {
        let [vertical, horizontal] = self.around[WAY];
        let (vertical, horizontal) = (&vertical.due[PARITY].moving[WAY], &horizontal.due[PARITY].moving[WAY]);
        let behind = along_moves::<S, WAY>(load(simd, vertical), load(simd, horizontal));
        land::<S, WAY>(load(simd, &self.tile.due[PARITY].moving[WAY]), behind)
    }

    /// Reaches what is `allowed`, legal and new, and returns that.
    #[inline(always)]
    pub(super) fn reach<S: Simd, const PARITY: usize>(&mut self, simd: S, allowed: Reached<S>) -> Reached<S> {
        let (topples, lying) =
            (load(simd, &self.tile.unmade_topples), load(simd, &self.tile.unreached_lying));
        let reached = Reached { topples: topples & allowed.topples, lying: lying & allowed.lying };
        (topples ^ reached.topples).store_array(&mut self.tile.unmade_topples);
        (lying ^ reached.lying).store_array(&mut self.tile.unreached_lying);
        let Reached { topples, lying } = match self.costs {
            LayerCosts::UNIT => reached,
            costs => self.rings.advance(simd, self.tile.ring, costs, self.layer, reached),
        };
        let next = &mut self.tile.due[1 - PARITY];
        topples.store_array(&mut next.topples);
        pair::<S, 0, 0>(topples, lying).store_array(&mut next.moving[HIGH]);
        lying.store_array(&mut next.moving[LOW]);
        reached
    }

    /// The directions, if any, in which a tip lands in a sleeping tile on this layer or the next.
    #[inline(always)]
    pub(super) fn ways_into_sleeping<S: Simd>(
        &self,
        simd: S,
    ) -> Option<impl Iterator<Item = Direction> + use<S>> {
        let (high, low) = (self.waking::<S, HIGH>(simd), self.waking::<S, LOW>(simd));
        if is_empty(high | low) {
            return None;
        }
        std::hint::cold_path();
        // One loop over bits is mispredicted less often than four tests.
        let mut words = high.simd_ne(0).to_bitmask() | low.simd_ne(0).to_bitmask() << 4;
        Some(std::iter::from_fn(move || {
            let word = (words != 0).then(|| words.trailing_zeros() as usize % 8)?;
            // Words 0 and 3 of a vector move the same way, and so do 1 and 2.
            words &= !(1 << word | 1 << (word ^ 3));
            Some(MOVES.as_flattened()[word].0)
        }))
    }

    #[inline(always)]
    fn waking<S: Simd, const WAY: usize>(&self, simd: S) -> u64x4<S> {
        let (Tile { due: [even, odd], can_leave, .. }, [vertical, horizontal]) =
            (&*self.tile, self.around[1 - WAY]);
        let leaving =
            (load(simd, &even.moving[WAY]) | load(simd, &odd.moving[WAY])) & load(simd, &can_leave[WAY]);
        leaving & !along_moves::<S, WAY>(load(simd, &vertical.is_woken), load(simd, &horizontal.is_woken))
    }

    /// Whether no tip from this tile lands after this layer, which is even.
    #[inline(always)]
    pub(super) fn is_idle<S: Simd>(&self, simd: S) -> bool {
        let [last, next] = &self.tile.due;
        is_empty(match self.costs {
            LayerCosts::UNIT => {
                let returning = load(simd, &last.topples) | load(simd, &last.moving[HIGH]);
                returning | load(simd, &next.topples) | load(simd, &next.moving[LOW])
            }
            costs => self.rings.pending(simd, self.tile.ring, costs, self.layer),
        })
    }
}

impl<S: Simd> Landed<S> {
    /// What the crate may do next.
    #[inline(always)]
    pub(super) fn allowed(&self, repeats: bool) -> Reached<S> {
        let standing = self.stood | self.stood_back;
        let (this_axis, lying) =
            (standing | other_word(standing), self.from_low | self.from_high | self.rolled_back);
        match repeats {
            true => Reached { topples: this_axis | other_axis(this_axis), lying: lying | other_word(lying) },
            false => Reached { topples: standing | other_axis(this_axis), lying },
        }
    }
}
