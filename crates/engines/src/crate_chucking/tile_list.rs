//! A list of tiles that can be visited with no bounds checks.
//!
//! A visit reads five tiles in about 50 instructions, and checking their indices costs it 5%. Instead a tile
//! is checked once, when it is listed.
#![expect(unsafe_code, reason = "a listed tile's neighbours are known to exist")]

use super::tile::state::Tile;

/// A grid of tiles, and a list of some of them.
pub(super) struct TileList<'a> {
    tiles: &'a mut [Tile],
    /// The tiles in a row. It is at least 1.
    stride: usize,
    /// The same in bytes.
    row_bytes: usize,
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
        // If the compiler knows how this is made, it makes it again on every visit.
        let row_bytes = std::hint::black_box(stride * size_of::<Tile>());
        Self { tiles, stride, row_bytes, listed, len: 0 }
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

    /// The number of the tile at `index` in the list.
    #[inline(always)]
    pub(super) fn number(&self, index: usize) -> usize {
        (self.address(index) - self.tiles.as_ptr().addr()) / size_of::<Tile>()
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

    #[inline(always)]
    fn address(&self, index: usize) -> usize {
        assert!(index < self.len);
        // SAFETY: `len` is at most the length of `listed`.
        unsafe { *self.listed.get_unchecked(index) }
    }

    /// The tile at `index` in the list, and those above it, to its left, below it and to its right.
    #[inline(always)]
    pub(super) fn get(&mut self, index: usize) -> (&mut Tile, [&Tile; 4]) {
        let tile = self.tiles.as_mut_ptr().with_addr(self.address(index));
        // SAFETY: by the invariant of `listed`, all five tiles are in `tiles`. As `stride` is not 0, no neighbour is the
        // tile itself.
        unsafe {
            (
                &mut *tile,
                [
                    &*tile.byte_sub(self.row_bytes),
                    &*tile.sub(1),
                    &*tile.byte_add(self.row_bytes),
                    &*tile.add(1),
                ],
            )
        }
    }
}
