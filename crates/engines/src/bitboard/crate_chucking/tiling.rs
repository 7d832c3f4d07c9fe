//! A board cut into tiles, inside a ring of solid ones that takes the place of edge cases.

use fearless_simd::Simd;
use gridrace_core::{BitGrid, Cell};

use super::placements::{Placements, SIDE, TIPS, Tips, each_direction, fitting, load, store};

/// The floor of a board, tile by tile in reading order. It is passed by value, so that the kernel can hold it
/// in registers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tiling<'a> {
    /// The tiles in a row, with one solid tile that also ends the row before.
    stride: usize,
    floor: &'a [u64],
}

impl<'a> Tiling<'a> {
    /// Cuts up `walls`, using `floor` as memory.
    #[inline(always)]
    pub(super) fn new(walls: &BitGrid, floor: &'a mut Vec<u64>) -> Self {
        let size = walls.size();
        let stride = size.width.div_ceil(SIDE) + 1;
        floor.clear();
        // `fitting` looks one tile past the ring.
        floor.resize((size.height.div_ceil(SIDE) + 3) * stride, 0);
        let bands = floor.chunks_exact_mut(stride).skip(1);
        for (top, band) in (0..size.height).step_by(SIDE).zip(bands) {
            for (word, tiles) in band[1..].chunks_mut(SIDE).enumerate() {
                let on_board = u64::MAX >> 64usize.saturating_sub(size.width - word * 64);
                let mut rows = [0; SIDE];
                for (bits, row) in rows.iter_mut().zip(top..size.height) {
                    *bits = !walls.row(row)[word] & on_board;
                }
                tiles.copy_from_slice(&transpose_bytes(rows)[..tiles.len()]);
            }
        }
        Self { stride, floor }
    }

    /// The number of tiles, the ring included.
    pub(super) fn len(self) -> usize {
        self.floor.len()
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
        Cell::new((tile / self.stride - 1) * SIDE, (tile % self.stride - 1) * SIDE)
    }

    /// The next tile in direction number `way`.
    #[inline(always)]
    pub(super) fn beside(self, tile: usize, way: usize) -> usize {
        let step = if way < 2 { self.stride } else { 1 };
        if way.is_multiple_of(2) { tile - step } else { tile + step }
    }

    /// Writes the legal tips of `tile`: those that undo a tip from where the crate fits.
    #[inline(always)]
    pub(super) fn legal_tips<S: Simd>(self, simd: S, tile: usize, tips: &mut Tips) {
        let here = load(simd, &self.fitting(tile));
        each_direction!(way => {
            let ahead = load(simd, &self.fitting(self.beside(tile, way)));
            store(TIPS[way ^ 1].land(simd, here, ahead), &mut tips[way]);
        });
    }

    #[inline(always)]
    fn fitting(self, tile: usize) -> Placements {
        fitting(self.floor[tile], self.floor[tile + 1], self.floor[tile + self.stride])
    }
}

/// Turns eight rows of 64 cells into eight tiles.
#[inline(always)]
fn transpose_bytes(rows: [u64; SIDE]) -> [u64; SIDE] {
    let rows = rows.map(u64::to_le_bytes);
    std::array::from_fn(|tile| u64::from_le_bytes(rows.map(|row| row[tile])))
}
