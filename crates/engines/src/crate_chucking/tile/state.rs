//! What a search keeps for each tile.

use bytemuck::{Pod, Zeroable};

use super::due::Due;
use super::vectors::{Halves, Words};

/// What a search knows about a tile. Each vector is a cache line. Until the search enters the tile, `due` and
/// `ignored` are zeros, and the rest means nothing.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Tile {
    /// By an even layer, and by an odd one.
    pub(crate) due: [Due; 2],
    /// The topples that are legal, and the anchors where the crate can lie.
    pub(crate) legal: Halves,
    pub(crate) returns: Returns,
    /// For each word that moves, the bits that it can take into the next tile.
    pub(crate) can_leave: Halves,
    /// The moves from its neighbours that need not wake it. That is all of them if it is awake or has been dropped, and
    /// those that lead to nothing new if it sleeps.
    pub(crate) ignored: Halves,
}

impl Tile {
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
