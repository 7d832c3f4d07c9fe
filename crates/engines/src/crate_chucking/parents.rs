//! The parent of each tip, which is the tip before it: enough to walk back from where a search arrived.

use fearless_simd::Simd;
use gridrace_core::puzzles::crate_chucking::Pose;
use gridrace_core::{Cell, Direction};

use super::costs::LayerCosts;
use super::placements::{PAIRS, TipVectors, Tips, each_pair, load, other_axis, select, store, word};
use super::problem::Arrival;
use super::tiling::Tiling;
use super::zeroed_table::ZeroedTable;

/// Two bits for each tip: which pair the tip before it is in, and whether that is along the other axis.
#[derive(Debug, Default)]
pub(super) struct Parents {
    planes: ZeroedTable<[Tips; 2]>,
}

/// [`Parents`] as a search writes them: for each tile, a set for each of the two bits.
pub(super) struct ParentWriter<'a>(&'a mut [[Tips; 2]]);

impl Parents {
    /// Makes room for `tiles`. Nothing is cleared, as only bits that have been recorded are ever used.
    pub(super) fn writer(&mut self, tiles: usize) -> ParentWriter<'_> {
        ParentWriter(self.planes.entries(tiles))
    }

    /// The tips of the path that made `arrival` on `cell`, from the last to the first.
    pub(super) fn walk_back(
        &mut self,
        tiling: Tiling<'_>,
        costs: LayerCosts,
        mut cell: Cell,
        arrival: Arrival,
    ) -> impl Iterator<Item = Direction> {
        let ParentWriter(planes) = self.writer(tiling.len());
        let (mut pose, mut layer) = (Pose::Standing, arrival.layer);
        std::iter::successors(Some(arrival.last), move |&tip| {
            let (earlier, rows, columns) = pose.tipped(tip.opposite());
            (cell, pose, layer) = (cell.offset(rows, columns), earlier, layer - costs.of(earlier, tip));
            let (tile, bit) = tiling.locate(cell);
            let [is_second_pair, turns] =
                planes[tile].each_ref().map(|plane| word(plane, tip, pose) & bit != 0);
            (layer > 0).then_some(PAIRS[usize::from(is_second_pair)][usize::from(tip.is_vertical() == turns)])
        })
    }

    pub(super) fn memory(&self) -> usize {
        self.planes.memory()
    }
}

impl ParentWriter<'_> {
    /// Records as the parent of each tip `made` one that `landed` on its placement, in another direction if
    /// there is one.
    #[inline(always)]
    pub(super) fn record<S: Simd>(
        &mut self,
        simd: S,
        tile: usize,
        landed: TipVectors<S>,
        made: TipVectors<S>,
    ) {
        // A tip along the other axis is preferred, and then the opposite tip.
        let (turns, turns_from_second) = (other_axis(landed[0] | landed[1]), other_axis(landed[1]));
        let second_pair =
            [turns_from_second | (landed[1] & !turns), turns_from_second | !(landed[0] | turns)];
        for (plane, bits) in self.0[tile].iter_mut().zip([second_pair, [turns; 2]]) {
            let earlier = load(simd, plane);
            store(each_pair!(pair => select(made[pair], bits[pair], earlier[pair])), plane);
        }
    }
}
