//! What had landed when each thing was first reached: enough to walk back from where a search arrived.

use fearless_simd::{Simd, prelude::*, u64x4};
use gridrace_core::{Cell, Direction};

use super::problem::{Arrival, SearchProblem};
use super::tile::landed::Landed;
use super::tile::placements::{STRIDE, States, TOPPLES};
use super::tile::vectors::{Words, load, swap_pairs, swap_words};
use super::tiling::Tiling;
use super::zeroed_table::ZeroedTable;

/// The parents of the states in one tile.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct TileParents {
    /// For the topples of word `w`, the set `k` has [`Landed::stood`] of the word `w ^ k`.
    stood: [Words; 4],
    /// The same for [`Landed::stood_back`] of the word `w ^ 2`.
    stood_back: Words,
    going_high: Words,
    going_low: Words,
}

#[derive(Debug, Default)]
pub(super) struct Parents {
    tiles: ZeroedTable<TileParents>,
}

/// [`Parents`] as a search writes them.
pub(super) struct ParentWriter<'a>(&'a mut [TileParents]);

impl Parents {
    /// Makes room for `tiles`. Nothing is cleared, as only bits that have been recorded are ever used.
    pub(super) fn writer(&mut self, tiles: usize) -> ParentWriter<'_> {
        ParentWriter(self.tiles.entries(tiles))
    }

    /// The tips of the path that made `arrival`, from the last to the first.
    pub(super) fn walk_back(
        &mut self,
        tiling: Tiling<'_>,
        problem: SearchProblem,
        arrival: Arrival,
    ) -> Vec<Direction> {
        let tiles = self.writer(tiling.len()).0;
        let mut walk = Walk { tiles, tiling, repeats: problem.repeats, cell: problem.to, tips: Vec::new() };
        let mut stand = arrival.stand;
        loop {
            let topple = walk.undo_lying(stand);
            if walk.cell == problem.from {
                return walk.tips;
            }
            stand = walk.stand_before(topple);
        }
    }

    pub(super) fn memory(&self) -> usize {
        self.tiles.memory()
    }
}

impl ParentWriter<'_> {
    #[inline(always)]
    pub(super) fn record<S: Simd>(&mut self, tile: usize, landed: &Landed<S>, new: States<S>) {
        let TileParents { stood, stood_back, going_high, going_low } = &mut self.0[tile];
        let ((topples, lying), across) = (new.split(), swap_pairs(landed.stood()));
        overwrite(&mut stood[0], topples, landed.stood());
        overwrite(&mut stood[1], topples, swap_words(landed.stood()));
        overwrite(&mut stood[2], topples, across);
        overwrite(&mut stood[3], topples, swap_words(across));
        overwrite(stood_back, topples, swap_pairs(landed.stood_back()));
        overwrite(going_high, lying, landed.lay_going_high());
        overwrite(going_low, lying, landed.lay_going_low());
    }
}

#[inline(always)]
fn overwrite<S: Simd>(words: &mut Words, mask: u64x4<S>, bits: u64x4<S>) {
    (bits & mask | load(mask.simd, words) & !mask).store_array(words);
}

/// A walk back along a path. It knows a topple or a stand by its index in [`TOPPLES`]. So `index ^ 1` is the opposite
/// direction, `index ^ 2` the same end of the other axis, and `index & 2` and `index | 1` the two words of its own axis.
struct Walk<'a> {
    tiles: &'a [TileParents],
    tiling: Tiling<'a>,
    repeats: bool,
    /// Where the crate stands, or its anchor.
    cell: Cell,
    tips: Vec<Direction>,
}

impl Walk<'_> {
    #[inline(always)]
    fn has(&self, set: impl Fn(&TileParents) -> &Words, word: usize) -> bool {
        let (tile, bit) = self.tiling.locate(self.cell);
        set(&self.tiles[tile])[word % 4] & bit != 0
    }

    /// Undoes `tip`, which moved the bit by so many `cells`.
    #[inline(always)]
    fn undo(&mut self, tip: Direction, cells: usize) {
        let (rows, columns) = tip.delta();
        self.cell = self.cell.offset(-rows * cells as isize, -columns * cells as isize);
        self.tips.push(tip);
    }

    /// Undoes `stand`, the rolls before it and their topple, which it returns.
    fn undo_lying(&mut self, stand: usize) -> usize {
        let (toppled, rolled) = (stand & 2, stand | 1);
        self.undo(TOPPLES[stand].opposite(), if stand == toppled { STRIDE } else { 0 });
        let [roll_high, roll_low] = [toppled ^ 2, rolled ^ 2].map(|word| TOPPLES[word]);
        loop {
            if self.has(|own| &own.going_high, rolled) {
                self.undo(roll_high, 1);
            } else if self.has(|own| &own.going_low, rolled) {
                self.undo(roll_low, 1);
            } else if self.repeats {
                break;
            } else {
                let (rows, columns) = roll_high.delta();
                let there = if self.tiling.fits(self.cell.offset(rows, columns), rolled) {
                    roll_high
                } else {
                    roll_low
                };
                self.tips.extend([there.opposite(), there]);
            }
            if !self.repeats {
                break;
            }
        }
        let topple = if self.has(|own| &own.going_high, toppled) { toppled } else { rolled };
        self.undo(TOPPLES[topple], if topple == toppled { STRIDE } else { 0 });
        topple
    }

    /// The stand that brought the crate here to make `topple`, after any topple that it undid at once.
    fn stand_before(&mut self, mut topple: usize) -> usize {
        loop {
            // The word next to a topple's own has the stand in the same direction.
            let mut allowed = (0..4).filter(|&other| other != 1 || self.repeats);
            if let Some(other) = allowed.find(|&other| self.has(|own| &own.stood[other], topple)) {
                return topple ^ other;
            }
            topple ^= if self.has(|own| &own.stood_back, topple) { 2 } else { 3 };
            self.tips.extend([TOPPLES[topple].opposite(), TOPPLES[topple]]);
        }
    }
}
