//! Straight scans of a map, 56 cells at a time.
//!
//! For each straight step the map is kept as one string of bits, turned so that the step leads to the next bit. A
//! bit is set where a scan that way must stop. So all four directions share one loop: load a word, and count its
//! trailing zeros.

use gridrace_core::{Cell, Size};

use super::grid::Grid;
use super::steps::{DOWN, LEFT, RIGHT, UP, ahead, allows, opposite, sides};

/// A word that is loaded from any byte has at least this many bits left after a shift within that byte.
const CELLS_PER_LOAD: usize = 56;

/// The bit of a cell is `origin + row * per_row + column * per_column`, in wrapping arithmetic.
#[derive(Clone, Copy, Debug, Default)]
struct Layout {
    origin: usize,
    per_row: usize,
    per_column: usize,
}

#[derive(Debug)]
pub(super) struct Rays {
    stops: Vec<u8>,
    layouts: [Layout; 4],
}

impl Rays {
    /// `is_target(cuts_corners, step, legal)` says whether a scan by `step` stops on a cell with these `legal` steps.
    pub(super) fn of(grid: &Grid, is_target: impl Fn(bool, usize, u8) -> bool) -> Self {
        // Each rule gets loops of its own, which are then simple enough to use vector instructions.
        match grid.cuts_corners {
            true => Self::with_targets(
                grid,
                #[inline(always)]
                |step, legal| is_target(true, step, legal),
            ),
            false => Self::with_targets(
                grid,
                #[inline(always)]
                |step, legal| is_target(false, step, legal),
            ),
        }
    }

    fn with_targets(&Grid { size, legal, .. }: &Grid, is_target: impl Fn(usize, u8) -> bool) -> Self {
        let is_stop = |step, legal| !allows(legal, opposite(step)) | is_target(step, legal);
        let mut rays = Self { stops: Vec::new(), layouts: Default::default() };
        rays.add(UP, by_columns(size, legal, |legal| is_stop(UP, legal)));
        rays.add(DOWN, by_columns(size, legal, |legal| is_stop(DOWN, legal)));
        rays.add(LEFT, by_rows(size, legal, |legal| is_stop(LEFT, legal)));
        rays.add(RIGHT, by_rows(size, legal, |legal| is_stop(RIGHT, legal)));
        rays
    }

    /// Adds the string for `step`, mirrored if that leads to lower bits, and a wall after it.
    fn add(&mut self, step: usize, (mut bytes, layout): (Vec<u8>, Layout)) {
        let origin = self.stops.len() * 8;
        self.layouts[step] = if step == UP || step == LEFT {
            bytes.reverse();
            bytes.iter_mut().for_each(|byte| *byte = byte.reverse_bits());
            let (per_row, per_column) = (layout.per_row.wrapping_neg(), layout.per_column.wrapping_neg());
            Layout { origin: origin + bytes.len() * 8 - 1, per_row, per_column }
        } else {
            Layout { origin, ..layout }
        };
        self.stops.extend(bytes);
        self.stops.extend([u8::MAX; 8]);
    }

    /// The place of `cell` in the string of `step`. It grows by 1 with each such step.
    #[inline(always)]
    pub(super) fn position(&self, cell: Cell, step: usize) -> usize {
        let Layout { origin, per_row, per_column } = self.layouts[step % 4];
        origin.wrapping_add(cell.row.wrapping_mul(per_row)).wrapping_add(cell.column.wrapping_mul(per_column))
    }

    /// The ray that repeats the straight `step` from the cell `from`.
    #[inline(always)]
    pub(super) fn ray<'a>(&'a self, grid: &Grid<'a>, from: Cell, step: usize) -> Ray<'a> {
        let (size, position) = (grid.size, self.position(from, step));
        let offset = [size.width.wrapping_neg(), size.width, usize::MAX, 1][step % 4];
        Ray { stops: &self.stops, legal: grid.legal, index: grid.index_of(from), position, step, offset }
    }

    /// For each cell that legal steps of `diagonal` lead to, the two rays that leave it by the sides of that step.
    #[inline(always)]
    pub(super) fn along<'a>(
        &'a self,
        grid: &Grid<'a>,
        from: Cell,
        diagonal: usize,
    ) -> impl Iterator<Item = [Ray<'a>; 2]> {
        let [vertical, horizontal] = sides(diagonal);
        let mut rays = [self.ray(grid, from, vertical), self.ray(grid, from, horizontal)];
        let stride = |ray: &Ray| self.position(ahead(from, diagonal, 1), ray.step).wrapping_sub(ray.position);
        let (strides, offset) =
            ([stride(&rays[0]), stride(&rays[1])], rays[0].offset.wrapping_add(rays[1].offset));
        std::iter::from_fn(
            #[inline(always)]
            move || {
                allows(rays[0].legal_steps(), diagonal).then(|| {
                    let index = rays[0].index.wrapping_add(offset);
                    for (ray, stride) in rays.iter_mut().zip(strides) {
                        (ray.index, ray.position) = (index, ray.position.wrapping_add(stride));
                    }
                    rays
                })
            },
        )
    }

    pub(super) fn memory(&self) -> usize {
        self.stops.len()
    }
}

/// A cell and a straight step from it.
#[derive(Clone, Copy)]
pub(super) struct Ray<'a> {
    stops: &'a [u8],
    legal: &'a [u8],
    /// The [index](Grid::index_of) of the cell.
    pub(super) index: usize,
    /// Its [position](Rays::position).
    pub(super) position: usize,
    pub(super) step: usize,
    /// What the step adds to an index.
    offset: usize,
}

impl Ray<'_> {
    #[inline(always)]
    pub(super) fn legal_steps(self) -> u8 {
        self.legal[self.index]
    }

    /// How often the step can be taken before the next cell is an obstacle or a target.
    #[inline(always)]
    pub(super) fn clearance(self) -> usize {
        let (first, mut clearance) = (self.position + 1, 0);
        loop {
            let bytes = &self.stops[(first + clearance) / 8..][..8];
            let stops = u64::from_le_bytes(bytes.try_into().expect("a word has 8 bytes")) >> (first % 8);
            if stops != 0 {
                return clearance + stops.trailing_zeros() as usize;
            }
            clearance += CELLS_PER_LOAD;
        }
    }

    /// The index of the cell that stopped it after `clearance`, and whether that is a target.
    #[inline(always)]
    pub(super) fn stop(self, clearance: usize) -> (usize, bool) {
        let last_free = self.index.wrapping_add(clearance.wrapping_mul(self.offset));
        (last_free.wrapping_add(self.offset), allows(self.legal[last_free], self.step))
    }
}

/// A bit for each cell, with each row from a new byte. The cells that fill a row's last byte have no legal step.
#[inline(always)]
fn by_rows(size: Size, legal: &[u8], is_set: impl Fn(u8) -> bool) -> (Vec<u8>, Layout) {
    let pitch = size.width.div_ceil(8);
    let mut bits = vec![0; size.height * pitch];
    for (row, bytes) in legal.chunks(size.width).zip(bits.chunks_mut(pitch)) {
        pack_flags(row, &is_set, bytes);
    }
    (bits, Layout { origin: 0, per_row: pitch * 8, per_column: 1 })
}

/// As [`by_rows`], for the map's transpose.
#[inline(always)]
fn by_columns(size: Size, legal: &[u8], is_set: impl Fn(u8) -> bool) -> (Vec<u8>, Layout) {
    let pitch = size.height.div_ceil(8);
    let (mut bits, mut band) = (vec![0; size.width * pitch], vec![0; size.width]);
    for (number, rows) in legal.chunks(8 * size.width).enumerate() {
        band.fill(if is_set(0) { u8::MAX } else { 0 });
        for row in rows.chunks(size.width).rev() {
            band.iter_mut().zip(row).for_each(|(byte, &legal)| *byte = *byte << 1 | u8::from(is_set(legal)));
        }
        bits.chunks_exact_mut(pitch).zip(&band).for_each(|(column, &byte)| column[number] = byte);
    }
    (bits, Layout { origin: 0, per_row: 1, per_column: pitch * 8 })
}

/// Writes a bit for each of the cells with these `legal` steps, as if cells with none followed them.
#[inline(always)]
pub(super) fn pack_flags(legal: &[u8], is_set: impl Fn(u8) -> bool, bits: &mut [u8]) {
    /// A product with this gathers the low bits of a word's bytes in its top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    for (cells, bytes) in legal.chunks(256).zip(bits.chunks_mut(32)) {
        let mut flags = [u8::from(is_set(0)); 256];
        flags.iter_mut().zip(cells).for_each(|(flag, &legal)| *flag = u8::from(is_set(legal)));
        for (byte, &eight) in bytes.iter_mut().zip(flags.as_chunks().0) {
            *byte = (u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56) as u8;
        }
    }
}
