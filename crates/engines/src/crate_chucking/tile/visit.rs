//! What the kernel does to one tile on one layer.

use fearless_simd::{Simd, prelude::*, u64x8};

use super::delays::Delays;
use super::landed::Landed;
use super::placements::{Moves, States, by_direction, land, moves_of};
use super::state::{EVEN, Tile};
use super::vectors::{is_empty, load_halves};

/// What a visit has changed.
#[derive(Clone, Copy)]
pub(crate) struct Progress<S: Simd> {
    /// All that has been reached.
    pub(crate) reached: States<S>,
    /// What is reached for the first time.
    pub(crate) new: States<S>,
    /// The moves that first land on this layer or the next.
    landing: Moves<S>,
}

/// An awake tile on one layer, with all that its visit touches.
pub(crate) struct Visit<'a> {
    pub(crate) tile: &'a mut Tile,
    /// The tiles above it, to its left, below it and to its right.
    pub(crate) around: [&'a Tile; 4],
    /// Unless every tip takes one layer.
    pub(crate) delays: Option<Delays<'a>>,
}

impl Visit<'_> {
    /// Stands the crate on the cell `bit`, on layer 0, and returns the topples that it makes.
    #[inline(always)]
    pub(crate) fn start<S: Simd>(&mut self, simd: S, bit: u64) -> States<S> {
        let topples = self.reach::<S, EVEN>(u64x8::load_array(simd, [bit, bit, bit, bit, 0, 0, 0, 0])).new;
        // No tip leads to these topples. They stay in the set only because each layer keeps the topples of two layers
        // before, so the layer before the first must have them too.
        self.tile.set_topples(EVEN, topples);
        topples
    }

    #[inline(always)]
    pub(crate) fn landed<S: Simd, const PARITY: usize>(&self, simd: S) -> Landed<S> {
        let (tile, [above, left, below, right]) = (&*self.tile, self.around);
        let behind = [
            above.moves(simd, PARITY),
            left.moves(simd, PARITY),
            below.moves(simd, PARITY),
            right.moves(simd, PARITY),
        ];
        Landed {
            moved: land(tile.moves(simd, PARITY), behind),
            unmoved: tile.states(simd, PARITY),
            returning: match &self.delays {
                None => tile.states(simd, 1 - PARITY),
                Some(delays) => delays.returning(tile.states(simd, PARITY)),
            },
            can_return: load_halves(simd, bytemuck::cast_ref(&tile.returns)),
        }
    }

    /// Reaches what is `allowed` and legal.
    #[inline(always)]
    pub(crate) fn reach<S: Simd, const PARITY: usize>(&mut self, allowed: States<S>) -> Progress<S> {
        let simd = allowed.simd;
        let legal = allowed & load_halves(simd, &self.tile.legal);
        let (last, reached, next) = match &mut self.delays {
            None => (self.tile.states(simd, PARITY), legal, legal),
            Some(delays) => {
                // No tip leads to the topples from the start.
                let last = delays.last(simd);
                (last, legal | last, delays.advance(legal | last))
            }
        };
        let landing = moves_of(next) ^ self.tile.moves(simd, 1 - PARITY);
        self.tile.set_states(1 - PARITY, next);
        Progress { reached, new: reached ^ last, landing }
    }

    /// A word of [`Moves`] for each direction, if any, in which a tip lands in a sleeping tile on this layer
    /// or the next.
    #[inline(always)]
    pub(crate) fn ways_into_sleeping<S: Simd>(
        &self,
        progress: Progress<S>,
    ) -> Option<impl Iterator<Item = usize> + use<S>> {
        let (simd, [above, left, below, right]) = (progress.landing.simd, self.around);
        let ignored = by_direction([
            load_halves(simd, &below.ignored),
            load_halves(simd, &right.ignored),
            load_halves(simd, &above.ignored),
            load_halves(simd, &left.ignored),
        ]);
        let waking = progress.landing & load_halves(simd, &self.tile.can_leave) & !ignored;
        if is_empty(waking) {
            return None;
        }
        std::hint::cold_path();
        // One loop over bits is mispredicted less often than four tests.
        let mut words = waking.simd_ne(0).to_bitmask();
        Some(std::iter::from_fn(move || {
            let word = (words != 0).then(|| words.trailing_zeros() as usize % 8)?;
            // Words 0 and 3 of each half move the same way, and so do 1 and 2.
            words &= !(1 << word | 1 << (word ^ 3));
            Some(word)
        }))
    }
}
