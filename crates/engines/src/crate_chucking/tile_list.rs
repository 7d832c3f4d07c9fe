//! The state of every tile, and a list of tiles that can be visited with no bounds checks.
//!
//! A visit reads five tiles in about 50 instructions, and checking their indices costs it 5%. Instead a tile
//! is checked once, when it is listed.
#![expect(unsafe_code, reason = "a listed tile's neighbours are known to exist")]

use bytemuck::{Pod, Zeroable};

use super::placements::Words;
use super::zeroed_table::CACHE_LINE;

/// The tips from a tile that land on one layer.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Due {
    /// Those that [move](super::placements::MOVES) high, and those that move low.
    pub(super) moving: [Words; 2],
    pub(super) topples: Words,
}

/// What a search knows about a tile. All zeros is a tile that it has not entered.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Tile {
    /// On an even layer, and on an odd one.
    pub(super) due: [Due; 2],
    pub(super) unmade_topples: Words,
    pub(super) unreached_lying: Words,
    /// In the second word of each axis, the anchors from which a roll is legal.
    pub(super) can_roll: Words,
    /// For each word that moves, the bits that it can take into the next tile.
    pub(super) can_leave: [Words; 2],
    /// All ones if a tip that lands here need not wake the tile, as it is awake or has been dropped.
    pub(super) is_woken: Words,
    /// The first layer on which the tile is past the limit, once it has been entered.
    pub(super) expiry: u32,
    /// While it is awake, its ring of delayed tips.
    pub(super) ring: u32,
    /// Its place in the grid, once it has been entered.
    pub(super) number: u32,
    to_cache_line: [u32; 13],
}

const _: () = assert!(size_of::<Tile>().is_multiple_of(CACHE_LINE));

/// What is above a tile and to its left, and what is below it and to its right.
pub(super) type Around<T> = [[T; 2]; 2];

/// A grid of tiles, and a list of some of them.
pub(super) struct TileList<'a> {
    tiles: &'a mut [Tile],
    /// The tiles in a row. It is at least 1.
    stride: usize,
    /// Each of the first `len` is the address of one of `tiles`, at least `stride` from both ends.
    listed: &'a mut [usize],
    /// At most the length of `listed`.
    len: usize,
}

impl<'a> TileList<'a> {
    /// An empty list in the memory `listed`, over `tiles` in rows of `stride`.
    #[inline(always)]
    pub(super) fn new(tiles: &'a mut [Tile], stride: usize, listed: &'a mut [usize]) -> Self {
        assert!((1..tiles.len()).contains(&stride));
        Self { tiles, stride, listed, len: 0 }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// The tile numbered `number`, listed or not.
    #[inline(always)]
    pub(super) fn tile(&mut self, number: usize) -> &mut Tile {
        &mut self.tiles[number]
    }

    /// Lists the tile numbered `number`, which must not be in the first row or the last.
    #[inline(always)]
    pub(super) fn push(&mut self, number: usize) {
        assert!((self.stride..self.tiles.len() - self.stride).contains(&number));
        self.listed[self.len] = self.tiles.as_ptr().wrapping_add(number).addr();
        self.len += 1;
    }

    /// Puts the last tile of the list in place of the one at `index`.
    #[inline(always)]
    pub(super) fn swap_remove(&mut self, index: usize) {
        let listed = &mut self.listed[..self.len];
        listed[index] = listed[self.len - 1];
        self.len -= 1;
    }

    /// The tile at `index` in the list, and its neighbours.
    #[inline(always)]
    pub(super) fn get(&mut self, index: usize) -> (&mut Tile, Around<&Tile>) {
        assert!(index < self.len);
        // SAFETY: by the invariants of the fields, `index` is in `listed` and all five tiles are in `tiles`.
        // As `stride` is not 0, no neighbour is the tile itself.
        unsafe {
            let tile = self.tiles.as_mut_ptr().with_addr(*self.listed.get_unchecked(index));
            let around = [[&*tile.sub(self.stride), &*tile.sub(1)], [&*tile.add(self.stride), &*tile.add(1)]];
            (&mut *tile, around)
        }
    }
}
