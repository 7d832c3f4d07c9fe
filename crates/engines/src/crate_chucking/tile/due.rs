//! The tips from a tile that have landed by one layer, as the tile and its neighbours read them.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Simd, prelude::*};

use super::placements::{Moves, States, moves_of};
use super::vectors::{Halves, is_wide, load, load_halves, store_halves};

/// The states that those tips are made from, kept in both of the orders in which they are needed.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Due {
    moves: Halves,
    /// Its second half equals that of `moves`, so only a wide register stores it again.
    states: Halves,
}

impl Due {
    #[inline(always)]
    pub(crate) fn moves<S: Simd>(&self, simd: S) -> Moves<S> {
        load_halves(simd, &self.moves)
    }

    #[inline(always)]
    pub(crate) fn states<S: Simd>(&self, simd: S) -> States<S> {
        match is_wide::<S>() {
            true => load_halves(simd, &self.states),
            false => load(simd, &self.states[0]).combine(load(simd, &self.moves[1])),
        }
    }

    #[inline(always)]
    pub(crate) fn set<S: Simd>(&mut self, states: States<S>) {
        store_halves(moves_of(states), &mut self.moves);
        match is_wide::<S>() {
            true => store_halves(states, &mut self.states),
            false => self.set_topples(states),
        }
    }

    /// Notes the topples of `states` as made, but not as moving.
    #[inline(always)]
    pub(crate) fn set_topples<S: Simd>(&mut self, states: States<S>) {
        states.split().0.store_array(&mut self.states[0]);
    }
}
