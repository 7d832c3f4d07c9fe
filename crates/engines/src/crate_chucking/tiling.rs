//! A board cut into tiles, inside a ring of solid ones that takes the place of edge cases.

use fearless_simd::{Simd, prelude::*, u64x4, u64x8};
use gridrace_core::{BitGrid, Cell, Direction};

use super::tile::placements::{LEAVING, SIDE, anchors_on, land};
use super::tile::state::Tile;
use super::tile::vectors::{load_halves, pair, store_halves, swap_pairs, swap_words};

/// The storage behind [`Tiling`], kept from board to board.
#[derive(Debug, Default)]
pub(super) struct TilingMemory {
    floor: Vec<u64>,
    anchors: [Vec<u64>; 2],
}

impl TilingMemory {
    /// Cuts up `walls`.
    #[inline(always)]
    pub(super) fn cut<S: Simd>(&mut self, simd: S, walls: &BitGrid) -> Tiling<'_> {
        let size = walls.size();
        // Anchors take one more row and column.
        let stride = (size.width + 1).div_ceil(SIDE) + 1;
        let tiles = ((size.height + 1).div_ceil(SIDE) + 2) * stride;
        self.floor.clear();
        self.floor.resize(tiles + stride + SIDE, 0);
        for (band, top) in (0..size.height).step_by(SIDE).enumerate() {
            let mut rows = [walls.row(top); SIDE];
            for (row, words) in rows.iter_mut().enumerate() {
                *words = walls.row((top + row).min(size.height - 1));
            }
            let rows_on_board = u64::MAX >> (SIDE * (top + SIDE).saturating_sub(size.height));
            for (word, left) in (0..size.width).step_by(64).enumerate() {
                let columns_on_board = u64::MAX >> (left + 64).saturating_sub(size.width);
                let floor = !u64x8::from_fn(simd, |row| rows[row][word]) & columns_on_board;
                // Tiles past the end of the band are solid, and the next band overwrites its own.
                let first = (band + 1) * stride + 1 + word * SIDE;
                (transpose_bytes(floor) & rows_on_board).store_slice(&mut self.floor[first..][..SIDE]);
            }
        }
        for anchors in &mut self.anchors {
            anchors.resize(tiles, 0);
            anchors[..stride].fill(0);
        }
        let [floor, above, left] =
            [stride, 0, stride - 1].map(|first| &self.floor[first..][..tiles - stride]);
        let [vertical, horizontal] = self.anchors.each_mut().map(|own| &mut own[stride..][..tiles - stride]);
        for tile in 0..tiles - stride {
            [vertical[tile], horizontal[tile]] = anchors_on(floor[tile], above[tile], left[tile]);
        }
        Tiling {
            stride,
            floor: &self.floor[..tiles],
            anchors: self.anchors.each_ref().map(|own| &own[..tiles]),
        }
    }

    pub(super) fn memory(&self) -> usize {
        (self.floor.capacity() + 2 * self.anchors[0].capacity()) * size_of::<u64>()
    }
}

/// The floor of a board, tile by tile in reading order. It is passed by value, so that the kernel
/// can hold it in registers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tiling<'a> {
    /// The tiles in a row, with one solid tile that also ends the row before.
    stride: usize,
    floor: &'a [u64],
    /// For each axis, where the crate can lie.
    anchors: [&'a [u64]; 2],
}

impl Tiling<'_> {
    /// The number of tiles, the ring included.
    pub(super) fn len(self) -> usize {
        self.floor.len()
    }

    /// The tiles in a row.
    #[inline]
    pub(super) fn stride(self) -> usize {
        self.stride
    }

    /// The tile that holds `cell`, and the cell's bit in it.
    #[inline]
    pub(super) fn locate(self, cell: Cell) -> (usize, u64) {
        let tile = (cell.row / SIDE + 1) * self.stride + cell.column / SIDE + 1;
        (tile, 1 << (cell.row % SIDE * SIDE + cell.column % SIDE))
    }

    /// The top left cell of `tile`.
    #[inline]
    pub(super) fn corner(self, tile: usize) -> Cell {
        let (row, column) = (tile as u32 / self.stride as u32, tile as u32 % self.stride as u32);
        Cell::new((row as usize - 1) * SIDE, (column as usize - 1) * SIDE)
    }

    /// What a step towards `direction` adds to the number of a tile.
    #[inline(always)]
    pub(super) fn step(self, direction: Direction) -> isize {
        let (rows, columns) = direction.delta();
        rows * self.stride as isize + columns
    }

    /// Whether the crate fits at `anchor`, along the axis of this `word`.
    pub(super) fn fits(self, anchor: Cell, word: usize) -> bool {
        let (tile, bit) = self.locate(anchor);
        self.anchors[word / 2][tile] & bit != 0
    }

    /// For each axis, the floor of `tile` and the anchors where the crate can lie.
    #[inline(always)]
    fn fitting<S: Simd>(self, simd: S, tile: usize) -> u64x4<S> {
        // With equal lengths, one bounds check serves all three.
        let (floor, [vertical, horizontal]) =
            (self.floor[tile], self.anchors.map(|own| own[..self.len()][tile]));
        u64x4::load_array(simd, [floor, vertical, floor, horizontal])
    }

    /// Gives the tile with this `number` its legal tips: those that undo a tip from where the crate fits.
    #[inline(always)]
    pub(super) fn set_legal_tips<S: Simd>(self, simd: S, number: usize, tile: &mut Tile) {
        let (here, above, left) = (
            self.fitting(simd, number),
            self.fitting(simd, number - self.stride),
            self.fitting(simd, number - 1),
        );
        let (below, right) = (self.fitting(simd, number + self.stride), self.fitting(simd, number + 1));
        let (floor, lying) = (pair::<S, 0, 0>(here, here), pair::<S, 1, 1>(here, here));
        let (below, right) = (pair::<S, 1, 1>(below, below), pair::<S, 1, 1>(right, right));
        let around = [above.combine(above), left.combine(left), below.combine(below), right.combine(right)];
        // For each axis, where it can stand up and roll by going low, and where it can roll and topple by going high.
        let (low, high) = land(here.combine(lying), around).split();
        let topples = floor & pair::<S, 1, 1>(high, lying);
        let rolls = pair::<S, 0, 1>(u64x4::splat(simd, 0), low | pair::<S, 0, 0>(high, high));
        store_halves(topples.combine(lying), &mut tile.legal);
        store_halves(
            swap_pairs(topples | swap_words(topples)).combine(rolls),
            bytemuck::cast_mut(&mut tile.returns),
        );
        store_halves(swap_words(high.combine(low)) & load_halves(simd, &LEAVING), &mut tile.can_leave);
    }
}

/// Turns eight rows of 64 cells into eight tiles. Each perfect shuffle rotates a byte's index by one bit.
#[inline(always)]
fn transpose_bytes<S: Simd>(rows: u64x8<S>) -> u64x8<S> {
    let (mut low, mut high) = rows.to_bytes().split();
    for _ in 0..SIDE.ilog2() {
        (low, high) = low.interleave(high);
    }
    u64x8::from_bytes(low.combine(high))
}
