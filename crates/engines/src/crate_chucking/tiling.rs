//! A board cut into tiles, inside a ring of solid ones that takes the place of edge cases.

use fearless_simd::{Simd, prelude::*, u64x8};
use gridrace_core::{BitGrid, Cell};

use super::placements::{Placements, SIDE, TipVectors, fitting, join, land};

/// The storage behind [`Tiling`], kept from board to board.
#[derive(Debug, Default)]
pub(super) struct TilingMemory {
    floor: Vec<u64>,
    fitting: Vec<Placements>,
}

impl TilingMemory {
    /// Cuts up `walls`.
    #[inline(always)]
    pub(super) fn cut<S: Simd>(&mut self, simd: S, walls: &BitGrid) -> Tiling<'_> {
        let size = walls.size();
        let stride = size.width.div_ceil(SIDE) + 1;
        let tiles = (size.height.div_ceil(SIDE) + 2) * stride;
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
        self.fitting.resize(tiles, [0; 4]);
        let [floor, right, below] = [0, 1, stride].map(|offset| &self.floor[offset..][..tiles]);
        for (tile, placements) in self.fitting[..tiles].iter_mut().enumerate() {
            *placements = fitting(floor[tile], right[tile], below[tile]);
        }
        Tiling { stride, fitting: &self.fitting }
    }

    pub(super) fn memory(&self) -> usize {
        self.floor.capacity() * size_of::<u64>() + self.fitting.capacity() * size_of::<Placements>()
    }
}

/// Where the crate fits on a board, tile by tile in reading order. It is passed by value, so that the kernel
/// can hold it in registers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tiling<'a> {
    /// The tiles in a row, with one solid tile that also ends the row before.
    stride: usize,
    fitting: &'a [Placements],
}

impl Tiling<'_> {
    /// The number of tiles, the ring included.
    pub(super) fn len(self) -> usize {
        self.fitting.len()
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

    /// The next tile in a direction of `pair`: the vertical one for `half` 0, and the horizontal one for 1.
    #[inline(always)]
    pub(super) fn beside(self, tile: usize, pair: usize, half: usize) -> usize {
        let step = if half == 0 { self.stride } else { 1 };
        if pair == 0 { tile - step } else { tile + step }
    }

    /// The legal tips of `tile`: those that undo a tip from where the crate fits.
    #[inline(always)]
    pub(super) fn legal_tips<S: Simd>(self, simd: S, tile: usize) -> TipVectors<S> {
        let Self { stride, fitting } = self;
        let here = join(simd, &fitting[tile], &fitting[tile]);
        let behind = [
            join(simd, &fitting[tile + stride], &fitting[tile + 1]),
            join(simd, &fitting[tile - stride], &fitting[tile - 1]),
        ];
        let [up_and_left, down_and_right] = land(simd, [here; 2], behind);
        [down_and_right, up_and_left]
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
