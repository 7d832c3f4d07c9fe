//! What a search keeps for each tile.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Simd, prelude::*};

use super::placements::{Moves, States, moves_of};
use super::vectors::{Halves, Words, is_wide, load, load_halves, store_halves};

/// The parities of a layer.
pub(crate) const EVEN: usize = 0;
pub(crate) const ODD: usize = 1;

/// What a search knows about a tile. Each vector is a cache line.
///
/// Its neighbours read the first three, which are zeros until the search enters the tile. Until then the rest mean nothing.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Tile {
    /// For each parity, the moves from this tile that have landed by the current or next layer of that parity.
    moves: [Halves; 2],
    /// The moves from its neighbours that need not wake it. That is all of them if it is awake or has been dropped, and
    /// those that lead to nothing new if it sleeps.
    pub(crate) ignored: Halves,
    /// For each word that moves, the bits that it can take into the next tile.
    pub(crate) can_leave: Halves,
    /// For each parity, the states whose tips have landed. The second half equals that of `moves`, so only a wide register
    /// stores it again.
    states: [Halves; 2],
    /// The topples that are legal, and the anchors where the crate can lie.
    pub(crate) legal: Halves,
    pub(crate) returns: Returns,
}

impl Tile {
    /// Makes it a tile that the search has not entered.
    #[inline(always)]
    pub(crate) fn forget(&mut self) {
        (self.moves, self.ignored) = Default::default();
    }

    /// Any tile that has been entered ignores the bits that never cross an edge, and the first word has some. A tile that
    /// wakes this one has just read that word, so it is in the cache.
    #[inline(always)]
    pub(crate) fn is_entered(&self) -> bool {
        self.ignored[0][0] != 0
    }

    #[inline(always)]
    pub(crate) fn clear_states(&mut self) {
        self.states = Default::default();
    }

    #[inline(always)]
    pub(crate) fn moves<S: Simd>(&self, simd: S, parity: usize) -> Moves<S> {
        load_halves(simd, &self.moves[parity])
    }

    #[inline(always)]
    pub(crate) fn states<S: Simd>(&self, simd: S, parity: usize) -> States<S> {
        match is_wide::<S>() {
            true => load_halves(simd, &self.states[parity]),
            false => load(simd, &self.states[parity][0]).combine(load(simd, &self.moves[parity][1])),
        }
    }

    /// Notes that the tips from `states` land by the next layer of this `parity`.
    #[inline(always)]
    pub(crate) fn set_states<S: Simd>(&mut self, parity: usize, states: States<S>) {
        store_halves(moves_of(states), &mut self.moves[parity]);
        match is_wide::<S>() {
            true => store_halves(states, &mut self.states[parity]),
            false => self.set_topples(parity, states),
        }
    }

    /// Notes the topples of `states` as made, but not as moving.
    #[inline(always)]
    pub(crate) fn set_topples<S: Simd>(&mut self, parity: usize, states: States<S>) {
        states.split().0.store_array(&mut self.states[parity][0]);
    }

    /// Forgets the moves that land on the next odd layer. Its neighbours go on reading both parities of a dropped tile in
    /// turn, and what they read must never shrink.
    #[inline(always)]
    pub(crate) fn freeze(&mut self) {
        self.moves[ODD] = self.moves[EVEN];
    }

    /// Whether the tile, which has been entered, is past the limit on `layer`.
    #[inline(always)]
    pub(crate) fn has_expired(&self, layer: u32) -> bool {
        layer >= self.returns.expiry
    }
}

/// A vector of the states from which the crate can tip and come back. A spare word holds two numbers, which saves a cache
/// line. Their bits do no harm in the mask, as that word only lets through states that are already reached.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Returns {
    /// The cells that the crate can leave by a topple along the other axis.
    topples: Words,
    /// The first layer on which the tile is past the limit.
    pub(crate) expiry: u32,
    /// While the tile is awake, its ring of delayed tips.
    pub(crate) ring: u32,
    /// The anchors that the crate can leave by a roll.
    vertical_rolls: u64,
    unused: u64,
    horizontal_rolls: u64,
}
