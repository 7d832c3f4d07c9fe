//! Which tip came before each tip: enough to walk back from the goal.

use fearless_simd::{Simd, u64x4};
use gridrace_core::puzzles::crate_chucking::Pose;
use gridrace_core::{Cell, Direction};

use super::placements::Placements;
use super::tiling::Tiling;

/// For each tile and tip, the place in [`Direction::ALL`] of the tip before it, in two planes of bits.
#[derive(Debug, Default)]
pub(super) struct Trail {
    planes: Vec<[[Placements; 2]; 4]>,
}

impl Trail {
    /// Makes room for `tiles`. Nothing is cleared, as only bits that have been noted are ever read.
    pub(super) fn prepare(&mut self, tiles: usize) {
        if self.planes.len() < tiles {
            self.planes.resize(tiles, Default::default());
        }
    }

    /// Notes for each tip `made` one that `landed` on its placement, in another direction if there is one.
    #[inline(always)]
    pub(super) fn note<S: Simd>(&mut self, simd: S, tile: usize, landed: [u64x4<S>; 4], made: [u64x4<S>; 4]) {
        let [up, down, left, right] = landed;
        let (vertical, horizontal) = (up | down, left | right);
        // A tip along the other axis is preferred, and then the opposite tip.
        let before = [
            [right | (down & !horizontal), horizontal],
            [right | !(up | horizontal), horizontal],
            [down | (right & !vertical), !vertical],
            [down | !(left | vertical), !vertical],
        ];
        for ((planes, made), before) in self.planes[tile].iter_mut().zip(made).zip(before) {
            for (plane, bits) in planes.iter_mut().zip(before) {
                plane.store((plane.load(simd) & !made) | (bits & made));
            }
        }
    }

    /// The path of `moves` tips that stands up on `goal` with `last`, from its end to its beginning.
    pub(super) fn walk_back(
        &self,
        tiling: &Tiling,
        goal: Cell,
        last: Direction,
        moves: u32,
    ) -> Vec<Direction> {
        let (mut cell, mut pose) = (goal, Pose::Standing);
        let tip_before = |&tip: &Direction| {
            let (earlier, rows, columns) = pose.tipped(tip.opposite());
            (cell, pose) = (cell.offset(rows, columns), earlier);
            let (tile, bit) = tiling.locate(cell);
            let [low, high] = self.planes[tile][tip as usize].map(|plane| plane.0[pose as usize] & bit != 0);
            Some(Direction::ALL[usize::from(low) + 2 * usize::from(high)])
        };
        std::iter::successors(Some(last), tip_before).take(moves as usize).collect()
    }

    pub(super) fn memory(&self) -> usize {
        self.planes.capacity() * size_of::<[[Placements; 2]; 4]>()
    }
}
