//! The parent of each tip, which is the tip before it: enough to walk back from where a search arrived.

use fearless_simd::{Simd, u64x4};
use gridrace_core::puzzles::crate_chucking::Pose;
use gridrace_core::{Cell, Direction};

use super::bfs::Arrival;
use super::placements::{Tips, each_direction, load, store};
use super::tiling::Tiling;
use super::tip_table::TipTable;

/// Two bits for each tip: the index in [`Direction::ALL`] of the tip before it.
#[derive(Debug, Default)]
pub(super) struct Parents {
    planes: TipTable,
}

/// [`Parents`] as a search writes them: for each tile, the low bits and the high bits.
pub(super) struct ParentWriter<'a>(&'a mut [[Tips; 2]]);

impl Parents {
    /// Makes room for `tiles`. Nothing is cleared, as only bits that have been recorded are ever used.
    pub(super) fn writer(&mut self, tiles: usize) -> ParentWriter<'_> {
        if self.planes.len() < 2 * tiles {
            self.planes = TipTable::new(2 * tiles);
        }
        ParentWriter(self.planes.tiles(2 * tiles).as_chunks_mut().0)
    }

    /// The tips of the path that made `arrival` on `cell`, from the last to the first.
    pub(super) fn walk_back(
        &mut self,
        tiling: Tiling<'_>,
        mut cell: Cell,
        arrival: Arrival,
    ) -> impl Iterator<Item = Direction> {
        let ParentWriter(planes) = self.writer(tiling.len());
        let mut pose = Pose::Standing;
        let tip_before = move |&tip: &Direction| {
            let (earlier, rows, columns) = pose.tipped(tip.opposite());
            (cell, pose) = (cell.offset(rows, columns), earlier);
            let (tile, bit) = tiling.locate(cell);
            let [low, high] =
                planes[tile].each_ref().map(|plane| plane[tip as usize][pose as usize] & bit != 0);
            Some(Direction::ALL[usize::from(low) + 2 * usize::from(high)])
        };
        std::iter::successors(Some(arrival.last), tip_before).take(arrival.moves as usize)
    }

    pub(super) fn memory(&self) -> usize {
        self.planes.memory()
    }
}

impl ParentWriter<'_> {
    /// Records as the parent of each tip `made` one that `landed` on its placement, in another direction if
    /// there is one.
    #[inline(always)]
    pub(super) fn record<S: Simd>(&mut self, simd: S, tile: usize, landed: [u64x4<S>; 4], made: &Tips) {
        let [up, down, left, right] = landed;
        let (vertical, horizontal) = (up | down, left | right);
        // A tip along the other axis is preferred, and then the opposite tip.
        let low = [
            right | (down & !horizontal),
            right | !(up | horizontal),
            down | (right & !vertical),
            down | !(left | vertical),
        ];
        let high = [horizontal, horizontal, !vertical, !vertical];
        for (plane, bits) in self.0[tile].iter_mut().zip([low, high]) {
            each_direction!(way => {
                let made = load(simd, &made[way]);
                store((load(simd, &plane[way]) & !made) | (bits[way] & made), &mut plane[way]);
            });
        }
    }
}
